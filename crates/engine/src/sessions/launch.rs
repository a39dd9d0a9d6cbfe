//! Starting a session's program: first on record, then for real.

use std::{collections::BTreeMap, path::PathBuf};

use agentboard_agents::{Agent, Conversation, Launch, Program, setup::Server};
use agentboard_journal::{Batch, SessionRecord};
use agentboard_model::{
    Ability, Context, Driver, Message, MessageId, Result, SHELL, State, Time, conductor::CONDUCTOR_VARIABLE,
    port_variables,
};
use agentboard_os::files;
use agentboard_terminal::Spec;

use super::{Sessions, outbox};

impl Sessions {
    /// Its agent, as this session uses it.
    pub(crate) async fn agent_of(&self, record: &SessionRecord) -> Result<Agent> {
        let settings = self.machine.settings();
        let mut agent = Agent::on(&record.agent, &record.account, &settings).driven_by(record.driver);
        // A file that cannot be read stops a start, and not the following of what has been started.
        agent = agent.with_variables(self.machine.session_variables(record).unwrap_or_default(), &settings);
        if !record.args.is_empty() {
            agent.settings.args.get_or_insert_default().extend(record.args.clone());
        }
        if let Some(errand) = &record.errand {
            agent.settings.env = Agent::of_account(&errand.agent, &settings).settings.env;
            agent.settings.command = Some(errand.command.clone());
        }
        match &record.local {
            Some(local) => agent.with_local(local, &self.machine.address_of(local.server).await),
            None => Ok(agent),
        }
    }

    /// Fails if its group's files or its servers' variables are missing.
    pub(super) async fn require_equipment(&self, record: &SessionRecord) -> Result<()> {
        self.machine.session_variables(record)?;
        let agent = self.agent_of(record).await?;
        let environment = self.machine.surroundings_of(&agent).await.environment;
        self.servers(&self.due_servers(record, &agent), &environment).await.map(drop)
    }

    /// The same, and if its agent is missing or it may not spend.
    pub(super) async fn require_startable(&self, record: &SessionRecord) -> Result<()> {
        self.projects.require_allowed(&record.dir)?;
        self.require_equipment(record).await?;
        let agent = self.agent_of(record).await?;
        agent.locate(&self.machine.surroundings_of(&agent).await, &record.dir)?;
        self.require_leave(record).await
    }

    /// Records a new launch. The next observation finds that it has no holder, and spawns one.
    /// `afresh` is the message's text for an agent that does not have the conversation so far.
    pub(super) async fn launch(
        &self,
        mut earlier: SessionRecord,
        mut message: Option<(MessageId, String)>,
        mut afresh: Option<String>,
    ) -> Result<()> {
        let agent = self.agent_of(&earlier).await?;
        earlier.sandboxed = self.is_due_sandbox(&earlier);
        self.plan_set_up(&mut earlier).await?;
        fork_again(&mut earlier);
        let (now, replaced) = (Time::now(), self.holder(&earlier));
        let resumes = agent.can(Ability::Resume) && conversation_to_resume(&earlier).is_some();
        let mut heard = earlier.heard.relaunched();
        let lost = heard.prompted && !resumes && earlier.pane.is_none();
        if let Some(pane) = &earlier.pane {
            heard.sender = Some(pane.pid);
        } else if !resumes {
            heard.forget_conversation();
            (heard.conversation, earlier.forks) = (agent.name_conversation(), None);
            message = message.map(|(id, text)| (id, afresh.take().unwrap_or(text)));
        } else if earlier.forks.is_some() && !agent.reports() {
            heard.conversation = agent.name_conversation();
        }
        let lost =
            lost.then(|| "Its earlier conversation could not be found, so this is a new one.".to_owned());
        let record = SessionRecord {
            launch: earlier.launch + 1,
            opening: message
                .as_ref()
                .filter(|(_, text)| agent.takes_at_launch(text, resumes))
                .filter(|_| earlier.set_up().is_none() && earlier.pane.is_none())
                .map(|(id, _)| id.clone()),
            // Only over ACP does a conversation turn out to be gone after the launch.
            afresh: afresh.filter(|_| agent.driver == Driver::Acp),
            launched: now,
            returns: None,
            pid: None,
            exit: None,
            servers: self.due_servers(&earlier, &agent),
            cleared: false,
            removal: None,
            archived: false,
            turns_seen: heard.turns,
            state: State::Starting,
            reason: "Starting.".into(),
            since: now,
            at_rest: false,
            heard,
            cursor: 0,
            setback: None,
            marker: None,
            declared: None,
            unconfirmed: None,
            unwatched_since: Some(now),
            distrusted: false,
            asks: Vec::new(),
            warning: lost.or(earlier.warning.clone()),
            ..earlier
        };
        let mut batch = Batch::default();
        batch.changed_session(&record);
        if let Some((id, text)) = message {
            batch.message(&outbox::queued(&record, id, text));
        }
        self.events.commit_batch(batch).await?;
        self.absentees.lock().remove(&record.id);
        replaced.remove();
        self.watch(&record);
        Ok(())
    }

    pub(super) async fn spawn(
        &self,
        record: &SessionRecord,
        agent: &Agent,
        outbox: &[Message],
    ) -> Result<()> {
        if let Some(pane) = &record.pane {
            return self.spawn_mirror(pane, &self.holder(record)).await;
        } else if record.agent != SHELL && record.local.is_none() {
            self.accounts.require_allowed(record.project.as_deref(), agent)?;
        }
        let holder = self.holder(record);
        if let Some((own, command)) = record.worktree.as_ref().zip(record.set_up()) {
            return self.spawn_set_up(own, command, &holder, self.bare_cell(record)).await;
        }
        self.machine.session_variables(record)?;
        if record.errand.is_none() {
            self.skills.place(&record.dir).await.iter().for_each(|note| tracing::warn!("{note}"));
        }
        files::create_private_dir(holder.folder()).context("create the session's folder")?;
        let opening = outbox.iter().find(|message| Some(&message.id) == record.opening.as_ref());
        let conversation = match (conversation_to_resume(record), record.forks.as_deref()) {
            (Some(to), Some(from)) if to == from || !agent.reports() => Conversation::Fork { from, to },
            (Some(id), _) => Conversation::Resume(id),
            (None, _) => Conversation::New(record.heard.conversation.as_deref()),
        };
        let repository =
            if agent.driver == Driver::Hooks { self.repository_of(record).await } else { record.dir.clone() };
        let surroundings = self.machine.surroundings_of(agent).await;
        self.equip_account(agent, &surroundings.environment).await?;
        let server =
            Server { program: self.machine.binary.clone(), variables: self.variables(record).await? };
        let settings = self.machine.settings();
        let mut servers = self.servers(&record.servers, &surroundings.environment).await?;
        // A pool runs outside.
        servers.values_mut().filter(|_| record.sandboxed).for_each(|server| server.pool = None);
        let launch = Launch {
            servers: &servers,
            declared_servers: &Vec::from_iter(settings.mcp.keys()),
            files: &self.files(&record.id),
            surroundings: &surroundings,
            lasting_binary: &self.machine.lasting_binary(),
            server: &server,
            dir: &record.dir,
            repository: &repository,
            folder: holder.folder(),
            binary: &self.machine.binary,
            model: record.model,
            permissions: record.permissions,
            planning: record.planning,
            conversation,
            prompt: opening.map(|message| message.text.as_str()),
            afresh: record.afresh.as_deref(),
        };
        let Program { command, mut environment } = agent.program(&launch).await?;
        let spec = Spec { command, dir: record.dir.clone(), terminal: true, ..Spec::default() };

        environment.set("TERM", "xterm-256color");
        environment.set("COLORTERM", "truecolor");
        server.variables.iter().for_each(|(name, value)| environment.set(name, value));
        record
            .port
            .into_iter()
            .flat_map(port_variables)
            .for_each(|(name, value)| environment.set(name, value));
        let cell = record.sandboxed.then(|| self.cell(record, agent, &surroundings.environment));
        let environment = environment.without(|name| record.sandboxed && agent.chooses_folder(name));
        self.machine.start_holder(&holder, spec, &environment, cell).await
    }

    /// What tells its program, and the programs that it starts, where they are.
    async fn variables(&self, record: &SessionRecord) -> Result<BTreeMap<&'static str, String>> {
        let home = self.machine.home.root().display().to_string();
        let mut variables =
            BTreeMap::from([("AGENTBOARD_HOME", home), ("AGENTBOARD_SESSION", record.id.to_string())]);
        variables.extend(record.task.as_ref().map(|task| ("AGENTBOARD_TASK", task.to_string())));
        variables.extend(record.conductor.clone().map(|name| (CONDUCTOR_VARIABLE, name)));
        // In a shell it is the owner who types, and their commands find the owner's token.
        if record.agent != SHELL {
            variables.insert("AGENTBOARD_URL", self.machine.url.clone());
            variables.insert("AGENTBOARD_TOKEN", self.tokens.issue_for_agent(record).await?);
        }
        Ok(variables)
    }

    /// The main checkout of the repository that it runs in, or else its folder.
    pub(super) async fn repository_of(&self, record: &SessionRecord) -> PathBuf {
        let repository = self.machine.git().await.open(&record.dir).await;
        repository.map_or_else(|_| record.dir.clone(), |repository| repository.main_checkout().to_owned())
    }
}

/// A CLI exits when asked to resume a conversation that never had a prompt, or whose transcript is gone.
pub fn conversation_to_resume(record: &SessionRecord) -> Option<&str> {
    let heard = &record.heard;
    heard
        .conversation
        .as_deref()
        .filter(|_| heard.prompted && heard.transcript.as_ref().is_none_or(|path| path.exists()))
}

/// A CLI keeps no fork that has had no prompt, so that is made anew.
pub fn fork_again(record: &mut SessionRecord) {
    let heard = &mut record.heard;
    if record.forks.is_some() && heard.turns == 0 && heard.conversation != record.forks {
        (heard.conversation, heard.transcript, heard.prompted) = (record.forks.clone(), None, true);
    }
}
