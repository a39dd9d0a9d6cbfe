//! Asking an agent's CLI about itself. We never read its credentials.

use std::{path::Path, time::Duration};

use agentboard_model::{Error, Result, text::one_line};
use agentboard_os::{
    command::{Command, Output},
    environment::Environment,
};

use crate::{Agent, Surroundings, acp};

const LIMIT: Duration = Duration::from_secs(30);

pub struct Probe {
    pub program: String,
    /// None for a custom agent, which we do not run just to ask.
    pub version: Option<String>,
    /// An error says how to sign in. None where we cannot tell.
    pub signed_in: Option<Result<()>>,
}

impl Agent {
    /// Fails when it is not installed. Without `asking` it is only looked for.
    pub async fn probe(&self, surroundings: &Surroundings, asking: bool) -> Result<Probe> {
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
        if !asking || !self.is_built_in() {
            return Ok(Probe { program, version: None, signed_in: None });
        }
        let version =
            async { ask(&command, &["--version".into()], environment).await.filter(Output::success) };
        let (version, signed_in) = tokio::join!(version, self.is_signed_in(&command, environment));
        let version = version.ok_or_else(|| {
            Error::failed(format!("{program} does not run: `--version` fails."))
                .hint(format!("Install it again with `{}`.", self.install_command().unwrap_or_default()))
        })?;
        let version = one_line(version.text().lines().next().unwrap_or_default(), 60);
        let signed_in = signed_in.map(|is| if is { Ok(()) } else { Err(self.signed_out()) });
        Ok(Probe { program, version: Some(version), signed_in })
    }

    /// A shell command.
    pub fn install_command(&self) -> Option<&'static str> {
        self.manifest().install.as_deref()
    }

    pub fn sign_in_command(&self) -> Option<&'static str> {
        self.manifest().sign_in.as_deref()
    }

    pub(crate) fn signed_out(&self) -> Error {
        let hint = match self.sign_in_command() {
            Some(_) if !self.is_on_own_account() => {
                format!("Run `agentboard account sign-in {}`.", self.account)
            }
            Some(command) => format!("Run `{command}`."),
            None => "Open it by hand, and sign in.".into(),
        };
        Error::refused(format!("{} is not signed in.", self.label())).hint(hint)
    }

    /// Whether that is why it exited.
    pub fn means_signed_out(&self, fault: &str) -> bool {
        fault.starts_with(&self.signed_out().message)
    }

    async fn is_signed_in(&self, command: &[String], environment: &Environment) -> Option<bool> {
        let manifest = self.manifest();
        if let Some(known) = self.built_in?.cli.and_then(|cli| cli.is_signed_in(environment)) {
            Some(known)
        } else if let Some(arguments) = &manifest.sign_in_status {
            Some(ask(command, arguments, environment).await?.status?.success())
        } else {
            let protocol = manifest.protocol.as_ref().filter(|protocol| protocol.tells_sign_in)?;
            let server =
                Command::new(&command[0], environment, LIMIT).args(&command[1..]).args(&protocol.args);
            tokio::time::timeout(LIMIT, acp::opens_a_session(server)).await.ok()?
        }
    }

    /// Warns when the user has a sign-in, and an API key that the daemon inherited may be billed instead.
    pub async fn billing_warning(&self, surroundings: &Surroundings) -> Option<Error> {
        let (manifest, environment) = (self.manifest(), &surroundings.environment);
        let inherited =
            |key: &&String| environment.get(key).is_some() && !self.settings.env.contains_key(*key);
        let key = manifest.api_keys.iter().find(inherited)?;
        let keyless = environment.clone().without(|name| manifest.api_keys.iter().any(|key| key == name));
        let command = self.locate(surroundings, Path::new("/")).ok()?;
        ask(&command, manifest.sign_in_status.as_ref()?, &keyless).await.filter(Output::success)?;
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
