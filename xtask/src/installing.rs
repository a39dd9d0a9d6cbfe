//! Installing what the tests and the measurements need.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail};

use crate::{root, run, sealed};

/// Installs the system packages, by their Debian names, that are not present.
pub fn install(needs: &[(&str, bool)]) -> Result<()> {
    let packages: Vec<&str> =
        needs.iter().filter(|(_, present)| !present).map(|(package, _)| *package).collect();
    if packages.is_empty() {
        return Ok(());
    }
    if which::which("apt-get").is_err() {
        bail!("Install these with your system's package manager, then try again: {}", packages.join(", "));
    }
    eprintln!("Installing {}.", packages.join(", "));
    let apt = |args: &[&str]| {
        let mut command = Command::new(if sealed::user() == Some((0, 0)) { "env" } else { "sudo" });
        run(command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]).args(args))
    };
    apt(&["update"])?;
    apt(&[&["install", "-y", "--no-install-recommends"], &packages[..]].concat())
}

/// Installs the npm packages that are pinned in one folder into another, unless that very set is there.
pub fn install_pinned(pins: &Path, dir: &Path) -> Result<()> {
    let (lock, stamp) = (fs::read(pins.join("package-lock.json"))?, dir.join("installed"));
    if fs::read(&stamp).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    fs::create_dir_all(dir)?;
    for file in ["package.json", "package-lock.json", ".npmrc"] {
        fs::copy(pins.join(file), dir.join(file))?;
    }
    // It keeps to the lock file. `npm ci` would refuse that for lacking optional packages of other systems.
    run(Command::new(which::which("npm")?).arg("install").current_dir(dir))?;
    Ok(fs::write(stamp, lock)?)
}

pub fn install_from_conda_forge(packages: &str, folder: &Path) -> Result<()> {
    let micromamba = which::which("micromamba").context("micromamba, which would install it, is missing")?;
    run(Command::new(micromamba)
        .args(["create", "-qy", "-c", "conda-forge", "-p"])
        .arg(folder)
        .args(packages.split(' ')))
}

/// Where the test kit looks for them.
pub fn clis_dir() -> PathBuf {
    root().join("target/clis")
}

pub fn install_clis() -> Result<()> {
    install_pinned(&root().join("crates/testkit/clis"), &clis_dir()).and_then(|()| install_node())
}

/// The agent CLIs need a newer Node.js than the build does.
fn install_node() -> Result<()> {
    let folder = clis_dir().join("node");
    let is_new_enough =
        "process.exit(process.versions.node.localeCompare('22.19', 'en', {numeric: true}) < 0 ? 1 : 0)";
    if folder.join("bin/node").exists() {
        return Ok(());
    }
    let _ = fs::remove_dir_all(&folder);
    if Command::new("node").args(["--eval", is_new_enough]).status()?.success() {
        fs::create_dir_all(folder.join("bin"))?;
        return run(Command::new("ln").arg("-s").arg(which::which("node")?).arg(folder.join("bin/node")));
    }
    install_from_conda_forge("nodejs=24", &folder).context("the tests need Node.js 22.19 or later")
}

pub fn install_ntfy() -> Result<()> {
    let folder = clis_dir().join("ntfy");
    if which::which("ntfy").is_ok() || folder.join("bin/ntfy").exists() {
        return Ok(());
    }
    install_from_conda_forge("ntfy=2", &folder).context("the tests need the ntfy server on PATH")
}

/// Not the system's packages, which would start them for everyone.
pub fn install_servers() -> Result<()> {
    let folder = clis_dir().join("servers");
    if ["sshd", "nginx", "openssl"].iter().all(|it| which::which(it).is_ok())
        || folder.join("bin/sshd").exists()
    {
        return Ok(());
    }
    install_from_conda_forge("openssh nginx", &folder)
        .context("the tests need sshd, nginx and openssl on PATH")
}
