//! The agents and local models of this machine: installing one, signing in to it, and what we put in its settings.

use std::{path::Path, sync::Arc};

use agentboard_agents::{
    Agent, Probe, local,
    setup::{self, Server},
};
use agentboard_config::Home;
use agentboard_journal::Errand;
use agentboard_model::{
    Ability, AgentChange, AgentStatus, Context, Error, GroundRules, InstructionsFile, ModelServer,
    ModelServerStatus, Result, Session,
};
use agentboard_os::files;
use futures_util::future::join_all;

use crate::{Accounts, Machine, Sessions};

pub struct Agents {
    pub(crate) machine: Arc<Machine>,
    pub(crate) sessions: Sessions,
    pub(crate) accounts: Accounts,
}

impl Agents {
    /// With `ask`, each installed CLI is asked for its version and sign-in, which takes seconds.
    pub async fn list(&self, ask: bool) -> Vec<AgentStatus> {
        join_all(Agent::all(&self.machine.settings()).into_iter().map(|agent| self.status(agent, ask))).await
    }

    /// Registers our MCP server with each of its accounts or installs our skills there, or takes either back.
    pub async fn change(&self, name: &str, change: AgentChange) -> Result<AgentStatus> {
        let settings = self.machine.settings();
        let agent = Agent::find(name, &settings)?;
        for account in agent.accounts(&settings) {
            self.equip(&account, &change).await?;
        }
        let status = self.status(agent, false).await;
        Ok(AgentStatus { connected: change.connected.or(status.connected), ..status })
    }

    pub(crate) async fn equip(
        &self,
        agent: &Agent,
        &AgentChange { connected, skills }: &AgentChange,
    ) -> Result<()> {
        let surroundings = self.machine.surroundings_of(agent).await;
        if connected == Some(true) || skills == Some(true) {
            agent.locate(&surroundings, Path::new("/"))?;
            agent.make_account_folders(&surroundings.environment).context("create the account's folder")?;
        }
        if let Some(wanted) = connected {
            // The server starts the daemon if need be, which must then open the same home and vault.
            let places = [
                ("AGENTBOARD_HOME", Some(self.machine.home.root().into())),
                ("AGENTBOARD_VAULT", Home::vault_from_env()),
            ];
            let variables =
                places.into_iter().filter_map(|(name, path)| Some((name, path?.display().to_string())));
            let server = Server { program: self.machine.lasting_binary(), variables: variables.collect() };
            agent.connect(wanted.then_some(&server), &surroundings).await?;
        }
        skills.map_or(Ok(()), |wanted| agent.set_skills(wanted, &surroundings.environment))
    }

    /// Brings each installed agent's file up to the rules first, as they may have been edited by hand.
    pub async fn ground_rules(&self) -> Result<GroundRules> {
        let text = self.machine.ground_rules()?;
        // Without our file, a block may be another program's.
        let is_ours = self.machine.home.ground_rules().exists();
        let mut files = Vec::new();
        for agent in Agent::on_all_accounts(&self.machine.settings()) {
            let surroundings = self.machine.surroundings_of(&agent).await;
            if agent.locate(&surroundings, Path::new("/")).is_ok() {
                let problem = is_ours
                    .then(|| agent.apply_ground_rules(&text, &surroundings.environment).err())
                    .flatten();
                let path =
                    agent.instructions_file(&surroundings.environment).map(|path| path.display().to_string());
                files.push(InstructionsFile { agent: agent.account, path, problem });
            }
        }
        Ok(GroundRules { text, files })
    }

    pub async fn set_ground_rules(&self, text: &str) -> Result<GroundRules> {
        setup::require_usable(text)?;
        let path = self.machine.home.ground_rules();
        files::write_private(&path, format!("{}\n", text.trim()))
            .context(format!("write {}", path.display()))?;
        self.ground_rules().await
    }

    async fn status(&self, agent: Agent, ask: bool) -> AgentStatus {
        let surroundings = self.machine.surroundings_of(&agent).await;
        let (probe, connected) =
            tokio::join!(agent.probe(&surroundings, ask), agent.is_connected(&surroundings, ask));
        let installed = probe.is_ok();
        let (version, signed_in, problem) = match probe {
            Ok(Probe { version, signed_in, .. }) => {
                (version, signed_in.as_ref().map(Result::is_ok), signed_in.and_then(Result::err))
            }
            Err(error) => (None, None, Some(error)),
        };
        AgentStatus {
            label: agent.label().into(),
            display_name: agent.label().into(),
            available: problem.is_none(),
            reason: problem.as_ref().map(|problem| problem.message.clone()),
            driver: agent.driver,
            abilities: Ability::ALL.iter().copied().filter(|ability| agent.can(*ability)).collect(),
            install: agent.install_command().map(str::to_owned),
            sign_in: agent.sign_in_command().map(str::to_owned),
            skills: agent.has_skills(&surroundings.environment),
            connected,
            name: agent.name,
            installed,
            version,
            signed_in,
            problem,
        }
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

    /// `name` may be an account's.
    pub async fn sign_in(&self, name: &str) -> Result<Session> {
        let agent = Agent::find(name, &self.machine.settings())?;
        let line = agent.sign_in_command().ok_or_else(|| by_hand(&agent, "sign in to"))?;
        let surroundings = self.machine.surroundings_of(&agent).await;
        let mut command = agent.locate(&surroundings, Path::new("/"))?;
        agent.make_account_folders(&surroundings.environment).context("create the account's folder")?;
        command.extend(line.split(' ').skip(1).map(str::to_owned));
        let errand = Errand { command, agent: agent.account.clone() };
        self.sessions.start_errand(format!("Sign in to {}", agent.account_label()), errand).await
    }
}

fn by_hand(agent: &Agent, action: &str) -> Error {
    Error::refused(format!("We know of no command to {action} {}.", agent.label()))
        .hint("Follow its own instructions, in a shell: `agentboard session start --agent shell`.")
}
