//! What every subject needs to start a program here: settings, the user's environment, git, holders.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use agentboard_agents::{Agent, Surroundings, local};
use agentboard_config::{ConfigFile, DATABASE_VARIABLE, Home, Settings};
use agentboard_git::Git;
use agentboard_model::{
    CLAIM_LEASE, Context, Error, ModelServer, Result, Time, conductor::CONDUCTOR_VARIABLE,
    flow::FLOWS_VARIABLE, naps::Naps,
};
use agentboard_os::{environment::Environment, files, lock, process, socket};
use agentboard_terminal::{Holder, Spec};
use parking_lot::Mutex;
use tokio::sync::OnceCell;

use crate::sandboxes::Cell;

/// What no child inherits: the way into the journal, and what would tell it that it is in the starter's session.
const OWN_VARIABLES: [&str; 10] = [
    "APPDIR",
    "APPIMAGE",
    DATABASE_VARIABLE,
    "AGENTBOARD_URL",
    "AGENTBOARD_TOKEN",
    "AGENTBOARD_SESSION",
    "AGENTBOARD_TASK",
    "AGENTBOARD_HOOK_SOCKET",
    FLOWS_VARIABLE,
    CONDUCTOR_VARIABLE,
];

pub struct Machine {
    pub home: Home,
    pub config: ConfigFile,
    /// The daemon's address.
    pub url: String,
    /// The copy of agentboard that holders and hooks run.
    pub(crate) binary: PathBuf,
    pub(crate) naps: Mutex<Naps>,
    /// Those of flows, which are work though they are not in the queue.
    pub(crate) commands: crate::attendance::Count,
    surroundings: OnceCell<Surroundings>,
}

impl Machine {
    pub fn new(home: Home, config: ConfigFile, url: String) -> Result<Self> {
        for folder in [home.locks(), home.worktrees()] {
            files::create_private_dir(&folder).context(format!("create {}", folder.display()))?;
        }
        let (binary, current) = (home.install_binary()?, home.current_build());
        // Some file systems have no links.
        if let Err(cause) = files::link(&current, binary.parent().unwrap_or(&binary)) {
            tracing::warn!(
                "Could not link {}: {cause}. Connect your agents again after an upgrade.",
                current.display()
            );
        }
        Ok(Self {
            binary,
            home,
            config,
            url,
            naps: Mutex::default(),
            commands: Default::default(),
            surroundings: OnceCell::new(),
        })
    }

    /// What every caller should hear, whatever they asked.
    pub fn warnings(&self) -> Vec<Error> {
        let full = files::is_full(self.home.root()).then(|| {
            Error::failed("The disk is full, so nothing new can be recorded and states may be out of date.")
                .hint("Runs carry on once there is room.")
        });
        self.config
            .warnings()
            .into_iter()
            .chain(Agent::account_warnings(&self.settings()))
            .chain(full)
            .collect()
    }

    /// The start and end of each time that it has slept since then, while work ran.
    pub(crate) fn naps_since(&self, time: Time) -> Vec<(Time, Time)> {
        self.naps.lock().since(time, Time::now())
    }

    /// When it will have been awake for so long since `start`, unless it sleeps again.
    pub(crate) fn deadline(&self, start: Time, limit: Duration) -> Time {
        self.naps_since(start)
            .into_iter()
            .fold(start + limit, |deadline, (from, to)| deadline + to.since(from))
    }

    /// The binary by a path that outlasts an upgrade.
    pub(crate) fn lasting_binary(&self) -> PathBuf {
        let linked = self.home.current_build().join(agentboard_config::PROGRAM);
        if linked.exists() { linked } else { self.binary.clone() }
    }

    /// Empty if there are none.
    pub(crate) fn ground_rules(&self) -> Result<String> {
        let path = self.home.ground_rules();
        let text = files::read_if_present(&path).context(format!("read {}", path.display()))?;
        Ok(text.unwrap_or_default().trim_start_matches('\u{feff}').trim().replace("\r\n", "\n"))
    }

    pub(crate) fn settings(&self) -> Arc<Settings> {
        self.config.settings()
    }

    /// The starter's environment, less what points at its folder, repository or agent, with the login
    /// shell's PATH appended. The shell is asked once, on first need.
    pub(crate) async fn surroundings(&self) -> &Surroundings {
        let gather = async || {
            let inherited =
                |name: &str| OWN_VARIABLES.contains(&name) || agentboard_agents::is_session_variable(name);
            let mut environment = Environment::current().uprooted().without(inherited);
            environment.set("AGENTBOARD_HOME", self.home.root());
            let login_shell_failure = environment.append_login_path().await.err();
            if cfg!(windows) {
                // Hooks name it without its path there.
                let path = [self.binary.with_file_name("")].into_iter().chain(environment.path());
                environment.set("PATH", std::env::join_paths(path).unwrap_or_default());
            }
            Surroundings { environment, login_shell_failure }
        };
        self.surroundings.get_or_init(gather).await
    }

    pub(crate) async fn surroundings_of(&self, agent: &Agent) -> Surroundings {
        let login_shell_failure = self.surroundings().await.login_shell_failure.clone();
        agent.surroundings(&Surroundings {
            environment: self.environment_without_secrets().await,
            login_shell_failure,
        })
    }

    /// For agents, and for whatever may run their code.
    pub(crate) async fn environment_without_secrets(&self) -> Environment {
        let settings = self.settings();
        let is_secret =
            |name: &str| settings.secrets.values().any(|secret| secret.env.as_deref() == Some(name));
        self.surroundings().await.environment.clone().without(is_secret)
    }

    /// For a project's commands.
    pub(crate) async fn worktree_environment(
        &self,
        repository: &Path,
        worktree: &Path,
        base: &str,
    ) -> Environment {
        let mut environment = self.environment_without_secrets().await;
        environment.set("AGENTBOARD_BASE", base);
        ["AGENTBOARD_REPOSITORY", "AGENT_DECK_REPO_ROOT"]
            .iter()
            .for_each(|name| environment.set(name, repository));
        ["AGENTBOARD_WORKTREE", "AGENT_DECK_WORKTREE_PATH"]
            .iter()
            .for_each(|name| environment.set(name, worktree));
        environment
    }

    /// One question to an agent's light model. None if it fails or takes too long.
    pub(crate) async fn ask(&self, agent: &Agent, question: &str, limit: Duration) -> Option<String> {
        agent.ask_once(question, &self.surroundings_of(agent).await, &self.home.questions(), limit).await
    }

    pub(crate) async fn address_of(&self, server: ModelServer) -> String {
        local::address(server, &self.settings(), &self.surroundings().await.environment)
    }

    pub(crate) async fn git(&self) -> Git {
        // A hook may run an agent's code.
        let environment = Arc::new(self.environment_without_secrets().await);
        Git::new(environment, self.home.locks(), self.settings().git.timeout_seconds.get())
    }

    /// The named agent, else the queue's, else the first that is installed. It fails unless it can run in `dir`.
    pub(crate) async fn agent(&self, name: Option<&str>, dir: &Path) -> Result<Agent> {
        let settings = self.settings();
        if let Some(name) = name.or(settings.queue.agent.as_deref()) {
            let agent = Agent::find(name, &settings)?;
            return agent.locate(&self.surroundings_of(&agent).await, dir).map(|_| agent);
        }
        for agent in Agent::all(&settings) {
            if agent.locate(&self.surroundings_of(&agent).await, dir).is_ok() {
                return Ok(agent);
            }
        }
        Err(no_agent())
    }

    pub(crate) async fn start_holder(
        &self,
        holder: &Holder,
        spec: Spec,
        environment: &Environment,
        sandbox: Option<Cell>,
    ) -> Result<()> {
        let action = format!("start {}", spec.command[0]);
        let (spec, environment) = match sandbox {
            Some(cell) => self.enclose(cell, Some(holder), spec, environment).await?,
            None => (spec, environment.clone()),
        };
        let sockets = socket::private_folder(&self.home.sockets()).context(&action)?;
        holder.start(&self.binary, &sockets, spec, &environment).await.context(action)
    }

    /// Removes copies of agentboard that nothing runs any more, and scratch files that a crash left.
    pub(crate) fn tidy(&self) {
        let running = process::programs();
        let entries = |folder| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let in_use =
            |build: &PathBuf| running.iter().chain([&self.binary]).any(|program| program.starts_with(build));
        let builds = entries(self.home.bin()).filter(|build| !in_use(build) && !build.is_symlink());
        for folder in builds.chain(entries(self.home.locks()).filter(|path| path.is_dir())) {
            let _ = fs::remove_dir_all(folder);
        }
        // That of an agent which was killed is of use only while its claims could last.
        let is_spent = |path: &PathBuf| {
            let is_old =
                |file: &fs::File| Some(file.metadata().ok()?.modified().ok()?.elapsed().ok()? > CLAIM_LEASE);
            fs::File::open(path).is_ok_and(|file| is_old(&file) == Some(true) && !lock::is_held(&file))
        };
        let presences =
            entries(self.home.locks()).filter(|path| path.extension().is_some_and(|it| it == "presence"));
        presences.filter(is_spent).for_each(|path| drop(fs::remove_file(path)));
    }
}

pub(crate) fn no_agent() -> Error {
    Error::refused("No agent is installed.").hint(
        "Install one (`agentboard agent list` shows them), or see it work without one: `agentboard demo`.",
    )
}
