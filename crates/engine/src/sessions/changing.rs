//! Changing a session: what it is called and where it is listed, or what it runs.

use agentboard_agents::Agent;
use agentboard_journal::SessionRecord;
use agentboard_model::{Error, Result, SHELL, Session, SessionChange, SessionId, Time, text::within_limit};

use super::{Sessions, settings::GIVEN, starting::require_usable, titles};

impl Sessions {
    pub async fn change(&self, id: &SessionId, change: SessionChange) -> Result<Session> {
        if change.title.as_ref().is_some_and(|title| title.trim().is_empty()) {
            return Err(Error::usage("The title is empty.").hint("Say what to call the session."));
        }
        within_limit("The notes", change.notes.as_deref().unwrap_or_default())?;
        let group = change.group.as_ref().map(|it| it.as_deref().map(|it| self.group_name(it)).transpose());
        let group = group.transpose()?;
        if let Some(task) = self.record(id).await?.task.filter(|_| group.is_some()) {
            return Err(
                Error::refused(format!("It is in the group of its task, {task}.")).hint("Edit the task.")
            );
        }
        if change.agent.is_some() || change.dir.is_some() || change.args.is_some() {
            self.change_program(id, &change, group.clone()).await?;
        }
        if change.archived == Some(true) {
            self.stop(id).await?;
        }
        self.amend(id, |record| {
            change.title.iter().for_each(|title| titles::by_hand(record, title));
            record.notes = change.notes.unwrap_or(record.notes.clone());
            record.group = group.unwrap_or(record.group.clone());
            record.private = change.accepts_messages.map_or(record.private, |accepts| !accepts);
            record.critical = change.critical.unwrap_or(record.critical);
            record.archived = change.archived.unwrap_or(record.archived);
            if let Some(unseen) = change.unseen {
                record.note_seen();
                (record.marked_unseen, record.viewer_left) = (unseen, Some(Time::now()));
            }
        })
        .await?;
        self.get(id).await
    }

    /// It is ended only once the new one is known to be able to start.
    async fn change_program(
        &self,
        id: &SessionId,
        change: &SessionChange,
        group: Option<Option<String>>,
    ) -> Result<()> {
        let _turn = self.turns.take(id).await;
        let before = self.observe(id).await?.record;
        let changed = async |mut record: SessionRecord| {
            record.group = group.clone().unwrap_or(record.group);
            self.with_program(record, change).await
        };
        let wanted = changed(before.clone()).await?;
        let program = |it: &SessionRecord| (it.account.clone(), it.dir.clone(), it.args.clone());
        if program(&wanted) == program(&before) {
            return Ok(());
        }
        require_own_program(&before, &wanted)?;
        if wanted.agent == SHELL && before.agent != SHELL && !self.events.journal.outbox(id).await?.is_empty()
        {
            return Err(Error::refused("A message still waits for its agent, and a shell would run it.")
                .hint("Start the shell as another session."));
        }
        self.require_startable(&wanted).await?;
        let ended = self.end(id).await?;
        let mut record = changed(ended.clone()).await?;
        let agent = self.agent_of(&record).await?;
        record.warning = None;
        if record.agent == ended.agent && (record.dir == ended.dir || agent.resumes_anywhere()) {
            record.heard = self.carried_over(&ended, &agent).await?;
        } else {
            let is_lost = ended.heard.prompted && record.agent == ended.agent;
            record.warning = is_lost.then(|| {
                format!("{} keeps a conversation in one folder, so this is a new one.", agent.label())
            });
            record.heard.forget_conversation();
            record.forks = None;
        }
        match before.exit {
            None => self.launch(record, None, None).await,
            Some(_) => self.events.commit(|batch| batch.changed_session(&record)).await,
        }
    }

    async fn with_program(&self, mut record: SessionRecord, change: &SessionChange) -> Result<SessionRecord> {
        if let Some(dir) = change
            .dir
            .as_deref()
            .map(|dir| self.projects.allowed_folder(dir))
            .transpose()?
            .filter(|dir| *dir != record.dir)
        {
            record.project = self.projects.holding(&dir).map(|project| project.slug);
            (record.dir, record.dir_source) = (dir, GIVEN.into());
        }
        if let Some(name) = &change.agent {
            let of_group = self.accounts.of_group(record.group.as_deref(), Some(name))?;
            let agent = match name.eq_ignore_ascii_case(SHELL) {
                true => Agent::named(SHELL, &self.machine.settings()),
                false => {
                    let name = of_group.as_ref().map_or(name, |(_, account)| account);
                    self.accounts.for_project(
                        record.project.as_deref(),
                        self.machine.agent(Some(name), &record.dir).await?,
                    )?
                }
            };
            if agent.name != record.agent {
                // One agent's arguments mean nothing to another.
                (record.args, record.local, record.driver) = (Vec::new(), None, agent.driver);
                record.permissions = self.projects.permissions(record.project.as_deref(), &agent);
            }
            if agent.account != record.account {
                (record.agent, record.account, record.account_source) = (
                    agent.name,
                    agent.account,
                    of_group.map_or(GIVEN.into(), |(group, _)| format!("the group {group}")),
                );
            }
        }
        record.args = change.args.clone().unwrap_or(record.args);
        require_usable(&record.args).map(|()| record)
    }
}

fn require_own_program(before: &SessionRecord, wanted: &SessionRecord) -> Result<()> {
    let (cause, step) = match (&before.task, &before.worktree) {
        (Some(task), _) => {
            (format!("It works on {task}."), "Retry the task with another agent, or fork the session.")
        }
        _ if before.pane.is_some() => ("It runs in tmux.".into(), "Change it there, or duplicate it."),
        _ if before.errand.is_some() => ("It runs one command.".into(), "Start another session."),
        (_, Some(own)) if !wanted.dir.starts_with(&own.workspace.path) => {
            ("It has a worktree of its own.".into(), "Finish or remove it, or change a duplicate.")
        }
        _ => return Ok(()),
    };
    Err(Error::refused(cause).hint(step))
}
