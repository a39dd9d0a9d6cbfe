//! Having the daemon start when the user logs in.

use std::{env, path::PathBuf};

use agentboard_client::variable;
use agentboard_config::{DATABASE_VARIABLE, Home};
use agentboard_model::{Context as _, Error, Result};
use agentboard_os::files::canonicalize;
use agentboard_os::login::{Service, Starter};

use super::Context;
use crate::output;

pub fn install(context: &Context) -> Result<()> {
    let home = Home::locate()?.create()?;
    if Starter::HERE == Starter::Systemd && which::which("systemctl").is_err() {
        return Err(Error::refused("This machine has no systemd.")
            .hint("Have whatever starts your programs run `agentboard daemon run`."));
    }
    // The one on PATH outlasts an upgrade that puts the next version in another folder.
    let own = env::current_exe().context("find the agentboard binary")?;
    let program = which::which("agentboard")
        .ok()
        .filter(|it| canonicalize(it).ok().as_ref() == Some(&own))
        .unwrap_or(own);
    let paths = [("AGENTBOARD_HOME", Some(home.root().into())), ("AGENTBOARD_VAULT", Home::vault_from_env())];
    let paths =
        paths.map(|(name, path): (_, Option<PathBuf>)| (name, path.map(|it| it.display().to_string())));
    let variables = paths
        .into_iter()
        .chain(["PATH", "AGENTBOARD_PORT", DATABASE_VARIABLE].map(|name| (name, variable(name))));
    let service = Service {
        command: vec![program.display().to_string(), "daemon".into(), "run".into(), "--at-login".into()],
        variables: variables.filter_map(|(name, value)| Some((name.into(), value?))).collect(),
    };
    let file = Starter::HERE.install(&name(&home), &service).context("have the daemon start at login")?;
    context.show(&serde_json::json!({"file": file}), |_| {
        output::say(format!("The daemon will start when you log in, by {}.", file.display()));
        output::hint(
            "It will not have this terminal's other variables. Give an agent's keys to its account.",
        );
        if Starter::HERE == Starter::Systemd {
            output::hint("On a server, `loginctl enable-linger` has it start at boot.");
        }
    });
    Ok(())
}

/// Returns the file that started it, if there was one.
pub fn uninstall(home: &Home) -> Result<Option<PathBuf>> {
    Starter::HERE.uninstall(&name(home)).context("keep the daemon from starting at login")
}

/// Each home has its own.
fn name(home: &Home) -> String {
    match home.is_usual() {
        true => "agentboard".into(),
        false => {
            format!("agentboard-{:.8}", agentboard_os::digest(home.root().as_os_str().as_encoded_bytes()))
        }
    }
}
