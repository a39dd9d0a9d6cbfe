//! A sandbox of Linux's namespaces, with this machine's own system folders.

use std::{fs, path::Path};

use agentboard_os::environment::Environment;

use crate::{Access, Sandbox, inside::Furnishing, mounts::SYSTEM, text, words};

pub fn line(
    sandbox: &Sandbox,
    bwrap: &str,
    environment: &Environment,
    furnishing: &Furnishing,
    command: &[String],
) -> Vec<String> {
    let (mut line, mut furnishing) = (Vec::new(), furnishing.clone());
    let (cpus, memory_mb) = (sandbox.settings.cpus, sandbox.settings.memory_mb);
    match systemd(environment).filter(|_| cpus.is_some() || memory_mb.is_some()) {
        Some(program) => {
            line.extend([program].into_iter().chain(words("--user --scope --quiet --collect")));
            line.extend(cpus.map(|cpus| format!("--property=CPUQuota={}%", u64::from(cpus.get()) * 100)));
            line.extend(
                memory_mb.iter().flat_map(|mb| {
                    [format!("--property=MemoryMax={mb}M"), "--property=MemorySwapMax=0".into()]
                }),
            );
            // It would put a variable's value in place of a `$NAME` in the prompt.
            line.push("--expand-environment=no".into());
        }
        None => (furnishing.cpus, furnishing.memory_mb) = (cpus.map(u32::from), memory_mb.map(u32::from)),
    }
    line.push(bwrap.into());
    line.extend(words(
        "--unshare-user-try --unshare-pid --unshare-ipc --unshare-uts --unshare-cgroup-try --cap-drop ALL \
         --proc /proc --dev /dev --tmpfs /tmp --tmpfs /var/tmp",
    ));
    // It is often a link into /run.
    let resolver = fs::canonicalize("/etc/resolv.conf").ok().filter(|real| !real.starts_with("/etc"));
    let system = SYSTEM.iter().map(Path::new).chain(resolver.as_deref()).filter(|path| path.exists());
    for (path, access) in system.map(|path| (path, Access::Read)).chain(sandbox.mounts.iter()) {
        line.extend(match access {
            Access::Read => vec!["--ro-bind".into(), text(path), text(path)],
            Access::Write if command.is_empty() && !path.exists() => continue,
            Access::Write => vec!["--bind".into(), text(path), text(path)],
            Access::Hidden => vec!["--tmpfs".into(), text(path)],
        });
    }
    line.extend(["--chdir".into(), text(sandbox.dir), "--".into(), text(sandbox.binary)]);
    line.into_iter().chain(furnishing.arguments(command)).collect()
}

/// Only the user's own systemd can limit a group of processes as a whole.
fn systemd(environment: &Environment) -> Option<String> {
    let runs = Path::new(environment.get("XDG_RUNTIME_DIR")?).join("systemd").exists();
    environment.find("systemd-run").filter(|_| runs).map(|path| text(&path))
}
