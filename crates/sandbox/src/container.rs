//! A sandbox that is a container of Docker or Podman.

use std::path::Path;

use agentboard_config::SandboxKind;
use agentboard_os::{environment::Environment, process, random_hex};

use crate::{Access, Sandbox, inside::Furnishing, mounts::SYSTEM, text, words};

/// Also returns the command that removes it, since a container outlives a client that is killed.
pub fn line(
    sandbox: &Sandbox,
    engine: &str,
    environment: &Environment,
    variables: &[String],
    (furnishing, terminal): (&Furnishing, bool),
    command: &[String],
) -> (Vec<String>, Vec<String>) {
    let (settings, name) = (sandbox.settings, format!("agentboard-{}", random_hex(6)));
    let mut line = vec![engine.into(), "run".into(), format!("--name={name}")];
    // The model's address and the daemon's may be on this machine's loopback.
    line.extend(words(
        "--rm --init --pull=never --network=host --read-only --tmpfs=/tmp:exec,mode=1777 --cap-drop=ALL \
         --security-opt=no-new-privileges --security-opt=label=disable --pids-limit=4096",
    ));
    line.push(match settings.kind {
        SandboxKind::Podman => "--userns=keep-id".into(),
        _ => format!("--user={}:{}", process::user_id(), process::group_id()),
    });
    // The usual keys would keep Ctrl+P from the agent.
    line.extend(words("--interactive --tty --detach-keys=ctrl-^,ctrl-^").filter(|_| terminal));
    line.extend(settings.cpus.map(|cpus| format!("--cpus={cpus}")));
    line.extend(
        settings.memory_mb.iter().flat_map(|mb| [format!("--memory={mb}m"), format!("--memory-swap={mb}m")]),
    );
    for (path, access) in sandbox.mounts.iter().filter(|(path, _)| !command.is_empty() || path.exists()) {
        // The option is a line of CSV.
        let [source, target] =
            ["source", "target"].map(|key| format!("\"{key}={}\"", text(path).replace('"', "\"\"")));
        match access {
            Access::Read => line.push(format!("--mount=type=bind,{source},{target},readonly")),
            Access::Write => line.push(format!("--mount=type=bind,{source},{target}")),
            Access::Hidden => {}
        }
    }
    // By name, so that no value is in the list of processes.
    line.extend(variables.iter().filter(|name| *name != "PATH").map(|name| format!("--env={name}")));
    line.extend([
        format!("--workdir={}", text(sandbox.dir)),
        format!("--entrypoint={}", text(sandbox.binary)),
    ]);
    line.extend(["--".into()].into_iter().chain(settings.image.clone()));

    // A program that is among this machine's system files is the image's, wherever that has it.
    let in_image = |program: &String| {
        let is_system = SYSTEM.iter().any(|folder| Path::new(program).starts_with(folder));
        Path::new(program)
            .file_name()
            .filter(|_| is_system)
            .map_or(program.clone(), |name| name.display().to_string())
    };
    let command = Vec::from_iter(command.iter().take(1).map(in_image).chain(command.iter().skip(1).cloned()));
    line.extend(Furnishing { path: environment.path(), ..furnishing.clone() }.arguments(&command));
    (line, vec![engine.into(), "rm".into(), "--force".into(), name])
}
