//! The agents and local models of this machine, and installing or signing in to an agent in a terminal.

use std::{path::Path, sync::Arc};

use agentboard_agents::{Agent, Probe, local};
use agentboard_journal::Errand;
use agentboard_model::{Ability, AgentStatus, Error, ModelServer, ModelServerStatus, Result, Session};
use futures_util::future::join_all;

use crate::{Machine, Sessions};

pub struct Agents {
    pub(crate) machine: Arc<Machine>,
    pub(crate) sessions: Sessions,
}

impl Agents {
    /// With `ask`, each installed CLI is asked for its version and sign-in, which takes seconds.
    pub async fn list(&self, ask: bool) -> Vec<AgentStatus> {
        let status = async |agent: Agent| {
            let probe = agent.probe(&self.machine.surroundings_of(&agent).await, ask).await;
            let installed = probe.is_ok();
            let (version, signed_in, problem) = match probe {
                Ok(Probe { version, signed_in, .. }) => {
                    (version, signed_in.as_ref().map(Result::is_ok), signed_in.and_then(Result::err))
                }
                Err(error) => (None, None, Some(error)),
            };
            AgentStatus {
                label: agent.label().into(),
                driver: agent.driver,
                abilities: Ability::ALL.iter().copied().filter(|ability| agent.can(*ability)).collect(),
                install: agent.install_command().map(str::to_owned),
                sign_in: agent.sign_in_command().map(str::to_owned),
                name: agent.name,
                installed,
                version,
                signed_in,
                problem,
            }
        };
        join_all(Agent::all(&self.machine.settings()).into_iter().map(status)).await
    }

    pub async fn local_models(&self) -> Vec<ModelServerStatus> {
        let status = async |server| local::status(server, self.machine.address_of(server).await).await;
        join_all([ModelServer::Ollama, ModelServer::LmStudio].map(status)).await
    }

    pub async fn install(&self, name: &str) -> Result<Session> {
        let agent = Agent::find(name, &self.machine.settings())?;
        let line = agent.install_command().ok_or_else(|| by_hand(&agent, "install"))?;
        let command = ["bash", "-o", "pipefail", "-c", r#"echo "\$ $1"; eval "$1""#, "bash", line];
        let errand = Errand { command: command.map(str::to_owned).into(), agent: agent.name.clone() };
        self.sessions.start_errand(format!("Install {}", agent.label()), errand).await
    }

    pub async fn sign_in(&self, name: &str) -> Result<Session> {
        let agent = Agent::find(name, &self.machine.settings())?;
        let line = agent.sign_in_command().ok_or_else(|| by_hand(&agent, "sign in to"))?;
        let mut command = agent.locate(&self.machine.surroundings_of(&agent).await, Path::new("/"))?;
        command.extend(line.split(' ').skip(1).map(str::to_owned));
        let errand = Errand { command, agent: agent.name.clone() };
        self.sessions.start_errand(format!("Sign in to {}", agent.label()), errand).await
    }
}

fn by_hand(agent: &Agent, action: &str) -> Error {
    Error::refused(format!("We know of no command to {action} {}.", agent.label()))
        .hint("Follow its own instructions, in a shell: `agentboard session start --agent shell`.")
}
