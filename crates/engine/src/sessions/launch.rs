//! Starting a session's program: first on record, then for real.

use std::{collections::BTreeMap, fs, path::PathBuf};

use agentboard_agents::{Agent, Conversation, Launch, Program, setup::Server};
use agentboard_journal::{Batch, SessionRecord};
use agentboard_model::{
    Ability, Change, Context, Driver, Message, MessageId, Result, SHELL, State, Time, port_variables,
};
use agentboard_os::files;
use agentboard_terminal::Spec;

use super::{Sessions, outbox};

impl Sessions {
    /// Its agent, as this session uses it.
    pub(super) async fn agent_of(&self, record: &SessionRecord) -> Result<Agent> {
        let settings = self.machine.settings();
        let mut agent = Agent::on(&record.agent, &record.account, &settings).driven_by(record.driver);
        if let Some(errand) = &record.errand {
            agent.settings.env = Agent::of_account(&errand.agent, &settings).settings.env;
            agent.settings.command = Some(errand.command.clone());
        }
        match &record.local {
            Some(local) => agent.with_local(local, &self.machine.address_of(local.server).await),
            None => Ok(agent),
        }
    }

    /// Records a new launch. The next observation finds that it has no holder, and spawns one.
    /// `afresh` is the message's text for an agent that does not have the conversation so far.
    pub(super) async fn launch(
        &self,
        earlier: SessionRecord,
        mut message: Option<(MessageId, String)>,
        mut afresh: Option<String>,
    ) -> Result<()> {
        let agent = self.agent_of(&earlier).await?;
        let (now, replaced) = (Time::now(), self.holder(&earlier));
        let resumes = agent.can(Ability::Resume) && conversation_to_resume(&earlier).is_some();
        let mut heard = earlier.heard.relaunched();
        let lost = heard.prompted && !resumes;
        if !resumes {
            heard.forget_conversation();
            heard.conversation = agent.name_conversation();
            message = message.map(|(id, text)| (id, afresh.take().unwrap_or(text)));
        }
        let lost =
            lost.then(|| "Its earlier conversation could not be found, so this is a new one.".to_owned());
        let record = SessionRecord {
            launch: earlier.launch + 1,
            opening: message
                .as_ref()
                .filter(|(_, text)| agent.takes_at_launch(text, resumes))
                .map(|(id, _)| id.clone()),
            // Only over ACP does a conversation turn out to be gone after the launch.
            afresh: afresh.filter(|_| agent.driver == Driver::Acp),
            launched: now,
            returns: None,
            pid: None,
            exit: None,
            cleared: false,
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
        let reason = record.reason.clone();
        batch.session(&record).announce(Change::Session {
            session: record.id.clone(),
            state: record.state,
            reason,
        });
        if let Some((id, text)) = message {
            batch.message(&outbox::queued(&record, id, text));
        }
        self.events.commit_batch(batch).await?;
        self.absentees.lock().remove(&record.id);
        let _ = fs::remove_dir_all(replaced.folder());
        self.watch(&record);
        Ok(())
    }

    pub(super) async fn spawn(
        &self,
        record: &SessionRecord,
        agent: &Agent,
        outbox: &[Message],
    ) -> Result<()> {
        if record.agent != SHELL && record.local.is_none() {
            self.accounts.require_allowed(record.project.as_deref(), agent)?;
        }
        let holder = self.holder(record);
        files::create_private_dir(holder.folder()).context("create the session's folder")?;
        let opening = outbox.iter().find(|message| Some(&message.id) == record.opening.as_ref());
        let conversation = match conversation_to_resume(record) {
            Some(id) if Some(id) == record.forks.as_deref() => Conversation::Fork(id),
            Some(id) => Conversation::Resume(id),
            None => Conversation::New(record.heard.conversation.as_deref()),
        };
        let repository =
            if agent.driver == Driver::Hooks { self.repository_of(record).await } else { record.dir.clone() };
        let surroundings = self.machine.surroundings_of(agent).await;
        self.equip_account(agent, &surroundings.environment).await?;
        let server =
            Server { program: self.machine.binary.clone(), variables: self.variables(record).await? };
        let launch = Launch {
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
        let spec = Spec { command, dir: record.dir.clone(), terminal: true };

        environment.set("TERM", "xterm-256color");
        environment.set("COLORTERM", "truecolor");
        server.variables.iter().for_each(|(name, value)| environment.set(name, value));
        record
            .port
            .into_iter()
            .flat_map(port_variables)
            .for_each(|(name, value)| environment.set(name, value));
        self.machine.start_holder(&holder, spec, &environment).await
    }

    /// What tells its program, and the programs that it starts, where they are.
    async fn variables(&self, record: &SessionRecord) -> Result<BTreeMap<&'static str, String>> {
        let home = self.machine.home.root().display().to_string();
        let mut variables =
            BTreeMap::from([("AGENTBOARD_HOME", home), ("AGENTBOARD_SESSION", record.id.to_string())]);
        variables.extend(record.task.as_ref().map(|task| ("AGENTBOARD_TASK", task.to_string())));
        // In a shell it is the owner who types, and their commands find the owner's token.
        if record.agent != SHELL {
            variables.insert("AGENTBOARD_URL", self.machine.url.clone());
            variables.insert("AGENTBOARD_TOKEN", self.tokens.issue_for_agent(&record.id).await?);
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
