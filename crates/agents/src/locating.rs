//! Finding an agent's program, in the environment that it runs in.

use std::{env, path::Path};

use agentboard_config::expand_tilde;
use agentboard_model::{Context, Error, Result};
use agentboard_os::environment::Environment;

use crate::Agent;

/// The environment in which agents are looked for and run.
#[derive(Debug, Clone, Default)]
pub struct Surroundings {
    pub environment: Environment,
    /// Why the login shell's PATH is not part of it.
    pub login_shell_failure: Option<String>,
}

impl Agent {
    /// The user's surroundings, with this agent's own variables.
    pub fn surroundings(&self, users: &Surroundings) -> Surroundings {
        let (mut surroundings, gateway) = (users.clone(), &self.settings.gateway);
        // As variables, the secrets stay out of the list of processes.
        let switches = [
            ("HERMES_ACCEPT_HOOKS", self.settings.accept_hooks.then_some("1")),
            ("OPENCLAW_GATEWAY_URL", gateway.url.as_deref()),
            ("OPENCLAW_GATEWAY_TOKEN", gateway.token.as_deref()),
            ("OPENCLAW_GATEWAY_PASSWORD", gateway.password.as_deref()),
        ];
        let own = self.settings.env.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        for (name, value) in switches.into_iter().filter_map(|(name, value)| Some((name, value?))).chain(own)
        {
            surroundings.environment.set(name, value);
        }
        surroundings
    }

    /// Its command, with the program's full path. `dir` is where a relative one starts.
    pub fn locate(&self, surroundings: &Surroundings, dir: &Path) -> Result<Vec<String>> {
        self.require_account()?;
        let environment = &surroundings.environment;
        let shell = || self.is_shell().then(|| vec![environment.shell().display().to_string()]);
        let mut command = self.settings.command.clone().or_else(shell).unwrap_or_default();
        let Some(program) = command.first_mut() else {
            return Err(Error::refused(format!("The agent `{}` has no command.", self.name)).hint(format!(
                "Give it one in config.toml: [agents.{}] command = [\"PROGRAM\"].",
                self.name
            )));
        };
        let found = which::which_in(expand_tilde(Path::new(program)), environment.get("PATH"), dir);
        *program = found.map_err(|_| self.missing(program, surroundings))?.display().to_string();
        agentboard_os::shim::unwrapped(command, environment).context(format!("run {}", self.label()))
    }

    fn missing(&self, program: &str, surroundings: &Surroundings) -> Error {
        let path = env::join_paths(surroundings.environment.path()).unwrap_or_default();
        let looked = match &surroundings.login_shell_failure {
            _ if program.contains('/') => "is not a program that can be run".into(),
            None => format!("is not in {}", path.display()),
            Some(failure) => {
                format!("is not in {} (your login shell could not add to that: {failure})", path.display())
            }
        };
        let setting = format!("give its full path as `command` under [agents.{}] in config.toml", self.name);
        let hint = match &self.manifest().install {
            Some(install) => format!("Install it with `{install}`, or {setting}."),
            None => format!("Install it, or {setting}."),
        };
        Error::refused(format!("{} is not installed: `{program}` {looked}.", self.label())).hint(hint)
    }
}
