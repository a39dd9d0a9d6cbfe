//! The slow checks: building every package as a release does, and running the journeys that install one.

use std::{path::Path, process::Command};

use anyhow::Result;

use crate::{
    cargo, desktop, dist, installing::install, installing::install_from_conda_forge, root, sealed, target,
    test::linting,
};

pub fn test(filters: &[String]) -> Result<()> {
    let has = |program| which::which(program).is_ok();
    install(&[
        ("curl", has("curl")),
        ("dpkg-dev", has("dpkg-shlibdeps")),
        ("dbus-daemon", has("dbus-daemon")),
        ("gnome-keyring", has("gnome-keyring-daemon")),
        ("iproute2", sealed::ip().is_some()),
        ("openbox", has("openbox")),
        ("xdotool", has("xdotool")),
        ("xvfb", has("Xvfb")),
    ])?;
    lint_workflows()?;
    dist::run(false)?;
    install_from_git()?;
    crate::run(&mut linting(&["test", "--locked", "--workspace", "--no-run"]))?;
    desktop::build()?;
    let mut journeys = linting(&["test", "--frozen", "--workspace", "--test", "journeys", "--", "--ignored"]);
    let all = ["packages::".to_owned()];
    sealed::run(journeys.args(if filters.is_empty() { &all } else { filters }))
}

fn lint_workflows() -> Result<()> {
    let folder = target().join("linters");
    let find = |name| which::which_in(name, Some(folder.join("bin")), "/").or(which::which(name));
    if find("actionlint").and(find("shellcheck")).is_err() {
        install_from_conda_forge("actionlint shellcheck", &folder)?;
    }
    let shellcheck = find("shellcheck")?;
    crate::run(Command::new(find("actionlint")?).arg("-shellcheck").arg(&shellcheck).current_dir(root()))?;
    crate::run(
        Command::new(shellcheck).args(["packaging/index.sh", "packaging/install.sh"]).current_dir(root()),
    )
}

/// Of what is committed. It is a debug build, since `dist` has just made a release.
fn install_from_git() -> Result<()> {
    let (url, to) = (format!("file://{}", root().display()), target().join("installed"));
    let mut install =
        cargo(&["install", "--locked", "--force", "--debug", "--git", &url, "agentboard", "--root"]);
    crate::run(install.arg(&to).arg("--target-dir").arg(to.join("build")).current_dir(Path::new("/")))
}
