//! Running a command with no network but loopback, so that no real agent CLI can reach out.

use std::{path::PathBuf, process::Command};

use anyhow::{Context, Result, ensure};

/// This process's user and group, on Linux.
pub fn user() -> Option<(u32, u32)> {
    let id = |kind| crate::output(Command::new("id").arg(kind)).ok()?.trim().parse().ok();
    id("-u").zip(id("-g")).filter(|_| cfg!(target_os = "linux"))
}

pub fn ip() -> Option<PathBuf> {
    which::which("ip").or_else(|_| which::which_in("ip", Some("/usr/sbin:/sbin"), "/")).ok()
}

pub fn run(command: &Command) -> Result<()> {
    let (user, group) = user().context("the tests need Linux, for its namespaces")?;
    let ip = ip().context("the tests need `ip`, from iproute2")?;
    let sealed = || {
        let mut unshare = Command::new("unshare");
        // Only root may bring loopback up. Anyone else is root for that moment, and then themselves again.
        let back =
            if user == 0 { String::new() } else { format!("unshare --map-user={user} --map-group={group}") };
        unshare.args((user != 0).then_some("--map-root-user")).args(["--net", "sh", "-ec"]);
        unshare.arg(format!("\"$0\" link set lo up; exec {back} \"$@\"")).arg(&ip).current_dir(crate::root());
        unshare
    };
    ensure!(
        sealed().arg("true").status().is_ok_and(|status| status.success()),
        "could not make a network namespace. Allow user namespaces (on Ubuntu: \
         `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`), or run as root"
    );
    let mut outer = sealed();
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => outer.env(name, value),
            None => outer.env_remove(name),
        };
    }
    crate::run(outer.arg(command.get_program()).args(command.get_args()))
}
