//! One session from another: a fork has its conversation, a duplicate only its settings.

use agentboard_agents::Agent;
use agentboard_journal::SessionRecord;
use agentboard_model::{
    Error, Fork, HandedOver, Result, Session, SessionId, status::Heard, text::within_limit,
};

use super::{
    Sessions,
    launch::{conversation_to_resume, fork_again},
    new_id, titles,
    worktrees::Wish,
};

impl Sessions {
    pub async fn duplicate(&self, id: &SessionId) -> Result<Session> {
        let original = self.record(id).await?;
        let record = self.copy_of(&original, &format!("{} (copy)", original.title));
        self.require_startable(&record).await?;
        self.begin(record, None).await
    }

    /// The parent's folder and conversation are only read.
    pub async fn fork(
        &self,
        id: &SessionId,
        Fork { title, prompt, worktree, branch }: Fork,
    ) -> Result<Session> {
        let prompt = prompt.filter(|prompt| !prompt.trim().is_empty());
        within_limit("The prompt", prompt.as_deref().unwrap_or_default())?;
        let mut parent = self.current(id).await?.record;
        let title =
            title.filter(|title| !title.trim().is_empty()).unwrap_or(format!("{} (fork)", parent.title));
        let mut record = self.copy_of(&parent, &title);
        let agent = self.agent_of(&record).await?;
        if !agent.can_fork() {
            return Err(Error::refused(format!("{} has no way to fork a conversation here.", agent.label()))
                .hint(format!("Claude Code, Codex, OpenCode and Pi have. `agentboard session duplicate {id}` starts another.")));
        }
        fork_again(&mut parent);
        let conversation = conversation_to_resume(&parent).ok_or_else(|| {
            Error::refused(format!("The session {id} has no conversation to fork."))
                .hint("Send it a message first, or duplicate it.")
        })?;
        record.forks = Some(conversation.into());
        record.shares_home = parent.home_to_share();
        record.note_handover(id, HandedOver::Forked);
        record.heard = Heard { turns: 0, usage: None, ..parent.heard.relaunched() };
        self.require_startable(&record).await?;
        // The folder of a task that has landed is gone.
        if let Some(dir) =
            parent.project.as_ref().filter(|_| !parent.dir.exists()).and_then(|it| self.projects.dir(it))
        {
            record.dir = dir;
        }
        let source = self.machine.git().await.open(&record.dir).await;
        if worktree.unwrap_or(source.is_ok() || branch.is_some()) {
            let checkout = source?.checkout().await?;
            let base = match &parent.worktree {
                Some(own) => Some(own.base.clone()),
                // A branch of ours goes once its work has landed.
                None if parent.task.is_some() => None,
                None => checkout.current_branch().await?.filter(|branch| !branch.starts_with("agentboard/")),
            };
            let work = match parent.dir.exists() {
                true => Some(checkout.read_uncommitted().await?),
                false => None,
            };
            self.add_worktree(&mut record, Wish { branch, base, work }).await?;
        }
        self.begin(record, prompt).await
    }

    /// With its settings, in its folder, and nothing of its past.
    fn copy_of(&self, original: &SessionRecord, title: &str) -> SessionRecord {
        let (it, source) = (original.clone(), format!("the session {}", original.id));
        let driver = it.pane.map_or(it.driver, |_| Agent::named(&it.agent, &self.machine.settings()).driver);
        let mut record = SessionRecord {
            id: new_id().into(),
            agent: it.agent,
            account: it.account,
            account_source: source.clone(),
            driver,
            model: it.model,
            args: it.args,
            switches: it.switches,
            local: it.local,
            errand: it.errand,
            permissions: it.permissions,
            sandboxed: it.sandboxed,
            private: it.private,
            dir: it.dir,
            dir_source: source,
            project: it.project,
            group: it.group,
            order: Some(original.order() + 0.5),
            ..SessionRecord::default()
        };
        titles::by_hand(&mut record, title);
        record
    }
}
