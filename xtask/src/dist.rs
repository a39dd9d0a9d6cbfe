//! The packages for this system, in `target/dist`. Their names are those that `model::release` looks for.

use std::{
    env::consts::{ARCH, EXE_SUFFIX, OS},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};

use crate::{cargo, desktop, output, root, target};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Each shell, with the file that it looks for.
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "bash-completion/completions/agentboard"),
    ("zsh", "zsh/site-functions/_agentboard"),
    ("fish", "fish/vendor_completions.d/agentboard.fish"),
];

pub fn run(with_desktop: bool) -> Result<()> {
    crate::run(&mut cargo(&["build", "--locked", "--release"]))?;
    let (program, staged) = (format!("agentboard{EXE_SUFFIX}"), target().join("staged"));
    let built = target().join("release").join(&program);
    let tree = staged.join("agentboard");
    for folder in [&staged, &folder()] {
        let _ = fs::remove_dir_all(folder);
        fs::create_dir_all(folder)?;
    }
    copy(&built, &tree.join(&program))?;
    add_shared(&built, &tree.join("share"))?;
    // GNU tar would take a drive's letter for a host, so it is given no whole path.
    let archive = Path::new("../dist").join(name("agentboard", "tar.gz"));
    crate::run(Command::new("tar").current_dir(&staged).arg("-czf").arg(archive).arg("agentboard"))?;
    if OS == "linux" {
        match which::which("dpkg-deb") {
            Ok(_) => debian(&built, &staged)?,
            Err(_) => eprintln!("There is no dpkg-deb here, so no .deb is built."),
        }
    }
    if with_desktop {
        let bundle = desktop::bundle(&built)?;
        let ending = bundle.extension().unwrap_or_default().to_string_lossy();
        copy(&bundle, &folder().join(name("agentboard-desktop", &ending)))?;
    }
    fs::read_dir(folder())?.try_for_each(|file| file.map(|file| println!("{}", file.path().display())))?;
    Ok(())
}

pub fn folder() -> PathBuf {
    target().join("dist")
}

fn name(product: &str, ending: &str) -> String {
    format!("{product}-{VERSION}-{ARCH}-{OS}.{ending}")
}

fn add_shared(program: &Path, share: &Path) -> Result<()> {
    for (shell, file) in COMPLETIONS {
        write(&share.join(file), output(Command::new(program).env_clear().args(["completions", shell]))?)?;
    }
    fs::create_dir_all(share.join("man/man1"))?;
    crate::run(Command::new(program).env_clear().arg("manual").arg(share.join("man/man1")))?;
    ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT"]
        .iter()
        .try_for_each(|file| copy(&root().join(file), &share.join("doc/agentboard").join(file)))
}

fn debian(program: &Path, staged: &Path) -> Result<()> {
    let (tree, share) = (staged.join("debian/agentboard"), staged.join("debian/agentboard/usr/share"));
    copy(program, &tree.join("usr/bin/agentboard"))?;
    add_shared(program, &share)?;
    fs::rename(share.join("zsh/site-functions"), share.join("zsh/vendor-completions"))?;
    crate::run(Command::new("gzip").arg("-9nr").arg(share.join("man")))?;
    copy(&root().join("LICENSE-MIT"), &share.join("doc/agentboard/copyright"))?;
    let size = output(Command::new("du").args(["-sk", "usr"]).current_dir(&tree))?;
    // It reads that file, and needs nothing of it.
    write(&staged.join("debian/control"), "")?;
    let libraries = output(Command::new("dpkg-shlibdeps").current_dir(staged).arg("-O").arg(program))?;
    let architecture = output(Command::new("dpkg").arg("--print-architecture"))?;
    let control = format!(
        "Package: agentboard\nVersion: {VERSION}\nArchitecture: {}\nInstalled-Size: {}\nMaintainer: agentboard\nSection: devel\nPriority: optional\n\
         Depends: git (>= 1:2.39), {}\nSuggests: bubblewrap, gh\nDescription: board that runs your to-dos on coding agents\n \
         Each task gets a terminal and a git worktree. Its work is checked, reviewed\n and landed.\n",
        architecture.trim(),
        size.split_whitespace().next().unwrap_or_default(),
        libraries.trim().trim_start_matches("shlibs:Depends=")
    );
    write(&tree.join("DEBIAN/control"), control)?;
    crate::run(Command::new("chmod").args(["-R", "u=rwX,go=rX"]).arg(&tree))?;
    let mut build = Command::new("dpkg-deb");
    crate::run(
        build.args(["--root-owner-group", "--build"]).arg(tree).arg(folder().join(name("agentboard", "deb"))),
    )
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::copy(from, to).map(drop).with_context(|| format!("could not copy {}", from.display()))
}

fn write(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(fs::write(path, text)?)
}
