//! Agents that run in the user's tmux. Each gets a session whose program is a mirror of its pane.
//!
//! Nothing announces a new one, so they are looked for when sessions are listed, and while a screen is open.

use std::time::Duration;

use agentboard_agents::Agent;
use agentboard_journal::{SessionRecord, Titled};
use agentboard_model::{Driver, Error, Exit, Pane, Result};
use agentboard_os::process::{self, Running};
use agentboard_terminal::{Holder, Spec, tmux};
use tokio::{sync::watch, task::block_in_place};

use super::Sessions;

const INTERVAL: Duration = Duration::from_secs(3);

impl Sessions {
    pub(crate) async fn discover_while_watched(self, mut open_screens: watch::Receiver<usize>) {
        while open_screens.wait_for(|count| *count > 0).await.is_ok() {
            self.discover().await;
            tokio::time::sleep(INTERVAL).await;
        }
    }

    pub(crate) async fn discover(&self) {
        let (settings, _one_at_a_time) = (self.machine.settings(), self.turns.take("tmux").await);
        if !settings.sessions.tmux {
            return;
        }
        let environment = &self.machine.surroundings().await.environment;
        let panes = tmux::panes(environment).await;
        if panes.is_empty() {
            return;
        }
        let Ok(known) = self.events.journal.sessions().await else { return };
        let families = block_in_place(|| process::families(&Vec::from_iter(panes.iter().map(|it| it.pid))));
        for (pane, family) in panes.iter().zip(families) {
            // A daemon that runs in a pane has its own sessions beneath it.
            let is_users = |it: &&Running| {
                process::is_in_foreground(it.id)
                    && process::variable_of(it.id, "AGENTBOARD_HOOK_SOCKET").is_none()
            };
            let mut agents =
                family.iter().filter_map(|it| Some((it, Agent::running_as(it, &settings, environment)?)));
            if let Some((process, agent)) = agents.find(|(process, _)| is_users(process))
                && let Err(error) = self.adopt(pane, process, agent, &known).await
            {
                tracing::warn!("The pane {} of tmux is not shown: {error}", pane.id);
            }
        }
    }

    async fn adopt(
        &self,
        listed: &tmux::Listed,
        process: &Running,
        agent: Agent,
        known: &[SessionRecord],
    ) -> Result<()> {
        let (socket, id, pid) = (listed.socket.clone(), listed.id.clone(), process.id);
        let attach = shell_words::join(["tmux", "-S", &socket.to_string_lossy(), "attach", "-t", &id]);
        let pane = Pane { socket, id, name: format!("{}:{}", listed.session, listed.place), pid, attach };
        let is_it = |it: &&SessionRecord| match &it.pane {
            Some(own) => (&own.socket, &own.id, own.pid) == (&pane.socket, &pane.id, pid),
            None => {
                it.tmux_name.as_ref() == Some(&listed.session) && it.launch == 0 && it.agent == agent.name
            }
        };
        if let Some(known) = known.iter().find(is_it) {
            let _turn = self.turns.take(&known.id).await;
            // One that a person has stopped or put away stays so.
            let is_back = |it: &SessionRecord| {
                !it.archived && (it.launch == 0 || matches!(it.exit, Some(Exit::Code(0) | Exit::Lost)))
            };
            return match self.record(&known.id).await.ok().filter(is_back) {
                Some(known) => {
                    self.launch(
                        SessionRecord { pane: Some(pane), driver: Driver::Screen, ..known },
                        None,
                        None,
                    )
                    .await
                }
                None => Ok(()),
            };
        }
        let dir = process.dir.clone().filter(|dir| dir.to_str().is_some()).unwrap_or("/".into());
        let record = SessionRecord {
            title: format!("{} in {}", agent.label(), dir.file_name().unwrap_or(dir.as_os_str()).display()),
            titled: Titled::ByPlace,
            agent: agent.name,
            account: agent.account,
            account_source: "tmux".into(),
            dir_source: "tmux".into(),
            project: self.projects.holding(&dir).map(|project| project.slug),
            // Nobody has offered it to other agents.
            private: true,
            pane: Some(pane),
            dir,
            ..SessionRecord::default()
        };
        self.begin(record, None).await.map(drop)
    }

    pub(super) async fn spawn_mirror(&self, pane: &Pane, holder: &Holder) -> Result<()> {
        let (binary, socket) = (self.machine.binary.display().to_string(), pane.socket.display().to_string());
        let command = vec![binary, "mirror".into(), socket, pane.id.clone(), pane.pid.to_string()];
        let spec = Spec { command, dir: "/".into(), terminal: true, own_size: true, ..Spec::default() };
        self.machine.start_holder(holder, spec, &self.machine.surroundings().await.environment, None).await
    }

    /// For a restart. Once its agent has ended in tmux, it carries on as one of ours.
    pub(super) fn leave_tmux(&self, record: &mut SessionRecord) {
        if record.pane.take_if(|pane| !process::is_alive(pane.pid)).is_some() {
            record.driver = Agent::named(&record.agent, &self.machine.settings()).driver;
        }
    }
}

pub fn runs_in_tmux(pane: &Pane) -> Error {
    Error::refused("It runs in your tmux, where we end nothing.")
        .hint(format!("Do that there: `{}`.", pane.attach))
}
