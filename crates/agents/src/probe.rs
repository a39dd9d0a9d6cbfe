//! Asking an agent's CLI about itself. We never read its credentials.

use std::{path::Path, time::Duration};

use agentboard_model::{Error, Result, text::one_line};
use agentboard_os::{
    command::{Command, Output},
    environment::Environment,
};

use crate::{Agent, Surroundings};

const LIMIT: Duration = Duration::from_secs(15);

pub struct Probe {
    pub program: String,
    /// None for a custom agent, which we do not run just to ask.
    pub version: Option<String>,
    /// An error says how to sign in. None where we cannot tell.
    pub signed_in: Option<Result<()>>,
}

impl Agent {
    /// Fails when it is not installed.
    pub async fn probe(&self, surroundings: &Surroundings) -> Result<Probe> {
        let program = self.settings.command.iter().flatten().next();
        if let Some(program) = program.filter(|it| it.contains('/') && !it.starts_with(['/', '~'])) {
            return Ok(Probe {
                program: format!("{program}, in each project"),
                version: None,
                signed_in: None,
            });
        }
        let command = self.locate(surroundings, Path::new("/"))?;
        let (program, environment) = (command[0].clone(), &surroundings.environment);
        let Some(cli) = self.cli else { return Ok(Probe { program, version: None, signed_in: None }) };
        let version = ask(&command, &["--version".into()], environment).await.filter(Output::success);
        let version = version.ok_or_else(|| {
            Error::failed(format!("{program} does not run: `--version` fails."))
                .hint(format!("Install it again with `{}`.", cli.manifest().install))
        })?;
        let status = ask(&command, &cli.manifest().sign_in_status, environment).await;
        let signed_in = status.filter(|status| status.status.is_some()).map(|status| {
            if status.success() || cli.has_own_provider(environment) {
                return Ok(());
            }
            Err(Error::refused(format!("{} is not signed in.", self.label()))
                .hint(format!("Run `{}`.", cli.manifest().sign_in)))
        });
        Ok(Probe { program, version: Some(one_line(&version.text(), 60)), signed_in })
    }

    /// Warns when the user has a sign-in, and an API key that the daemon inherited may be billed instead.
    pub async fn billing_warning(&self, surroundings: &Surroundings) -> Option<Error> {
        let (manifest, environment) = (self.manifest()?, &surroundings.environment);
        let inherited =
            |key: &&String| environment.get(key).is_some() && !self.settings.env.contains_key(*key);
        let key = manifest.api_keys.iter().find(inherited)?;
        let keyless = environment.clone().without(|name| manifest.api_keys.iter().any(|key| key == name));
        let command = self.locate(surroundings, Path::new("/")).ok()?;
        ask(&command, &manifest.sign_in_status, &keyless).await.filter(Output::success)?;
        let warning =
            format!("{key} is set, so {} may bill that API key and not your subscription.", self.label());
        Some(
            Error::failed(warning)
                .hint(format!("To use the subscription, unset {key} and run `agentboard daemon restart`.")),
        )
    }
}

async fn ask(command: &[String], arguments: &[String], environment: &Environment) -> Option<Output> {
    Command::new(&command[0], environment, LIMIT).args(&command[1..]).args(arguments).output().await.ok()
}
