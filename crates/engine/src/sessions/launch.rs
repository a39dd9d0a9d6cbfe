//! Starting a session's program: first on record, then for real.

use std::fs;

use agentboard_agents::{Agent, Launch};
use agentboard_journal::{Batch, SessionRecord};
use agentboard_model::{Change, Context, Message, MessageId, Result, State, Time};
use agentboard_os::files;
use agentboard_terminal::Spec;

use super::{Sessions, outbox};

impl Sessions {
    /// Records a new launch. The next observation finds that it has no holder, and spawns one.
    pub(super) async fn launch(
        &self,
        earlier: SessionRecord,
        message: Option<(MessageId, String)>,
    ) -> Result<()> {
        let agent = Agent::named(&earlier.agent, &self.machine.settings());
        let (now, replaced) = (Time::now(), self.holder(&earlier));
        let resumes = conversation_to_resume(&earlier).is_some();
        let mut heard = earlier.heard.relaunched();
        let lost = heard.prompted && !resumes;
        if !resumes {
            (heard.conversation, heard.transcript, heard.prompted) = (None, None, false);
        }
        let lost =
            lost.then(|| "Its earlier conversation could not be found, so this is a new one.".to_owned());
        let record = SessionRecord {
            launch: earlier.launch + 1,
            opening: message
                .as_ref()
                .filter(|(_, text)| agent.takes_at_launch(text))
                .map(|(id, _)| id.clone()),
            pid: None,
            exit: None,
            cleared: false,
            state: State::Starting,
            reason: "Starting.".into(),
            since: now,
            at_rest: false,
            heard,
            cursor: 0,
            marker: None,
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
        let holder = self.holder(record);
        files::create_private_dir(holder.folder()).context("create the session's folder")?;
        let mut surroundings = self.machine.surroundings_of(agent).await;
        let opening = outbox.iter().find(|message| Some(&message.id) == record.opening.as_ref());
        let resume = conversation_to_resume(record);
        let launch = Launch {
            files: &self.files(&record.id),
            surroundings: &surroundings,
            dir: &record.dir,
            folder: holder.folder(),
            binary: &self.machine.binary,
            model: record.model,
            permissions: record.permissions,
            resume,
            fork: resume.is_some() && resume == record.forks.as_deref(),
            prompt: opening.map(|message| message.text.as_str()),
        };
        let spec =
            Spec { command: agent.command_line(&launch).await?, dir: record.dir.clone(), terminal: true };

        let environment = &mut surroundings.environment;
        environment.set("TERM", "xterm-256color");
        environment.set("COLORTERM", "truecolor");
        environment.set("AGENTBOARD_SESSION", record.id.as_str());
        if let Some(task) = &record.task {
            environment.set("AGENTBOARD_TASK", task.as_str());
        }
        // In a shell it is the owner who types, and their commands find the owner's token.
        if !agent.is_shell() {
            environment.set("AGENTBOARD_URL", &self.machine.url);
            environment.set("AGENTBOARD_TOKEN", self.tokens.issue_for_agent(&record.id).await?);
        }
        self.machine.start_holder(&holder, spec, environment).await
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
