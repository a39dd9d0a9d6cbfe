//! Removing a session, undoably. Its agent's transcript is never touched, nor a folder that we did not make.

use std::{fs, path::PathBuf, time::Duration};

use agentboard_journal::{OwnWorktree, Removal, SessionRecord, WorkspaceState};
use agentboard_model::{Change, Error, Result, Session, SessionId, State, Time, text::listed};
use agentboard_os::process;

use super::{Sessions, no_such_session};
use crate::{
    events::{RETRY, sleep_until},
    runs::{furnish, require_unused},
};

/// How long a removal can be undone.
pub const UNDOABLE: Duration = Duration::from_secs(24 * 3600);

impl Sessions {
    /// Its own worktree is saved, and goes too. A task's is only left out of lists: the task still shows its
    /// terminal and timeline, and may carry on its conversation.
    pub async fn remove(&self, id: &SessionId, stop: bool) -> Result<Session> {
        let _turn = self.turns.take(id).await;
        let record = self.observe(id).await?.record;
        let was_live = record.is_live();
        if record.exit.is_none() && !stop && record.pane.is_none() {
            return Err(Error::refused(format!("The session {id} is still running."))
                .hint(format!("`agentboard session remove {id} --stop` ends it first.")));
        }
        if let Some(own) =
            record.worktree.as_ref().filter(|own| own.workspace.path.exists() && own.repository.exists())
        {
            self.require_alone(id, &own.workspace.path).await?;
            self.open_worktree(own).await?.refuse_unsaveable().await?;
        }
        let mut record = self.call_off_return(self.end(id).await?).await?;
        let mut notes = Vec::new();
        if let Some(own) = record.worktree.as_mut().filter(|own| own.repository.exists()) {
            notes.extend(self.save_worktree(id, own).await?);
        }
        (record.cleared, record.removal) = (true, Some(Removal { at: Time::now(), was_live }));
        self.events.commit(|batch| batch.changed_session(&record)).await?;
        if let Some(own) = record.worktree.as_ref().filter(|own| own.repository.exists()) {
            let sandbox = record.sandboxed.then(|| self.sandbox_home(&record));
            notes.extend(
                self.remove_worktree(own, sandbox).await.unwrap_or_else(|error| vec![error.to_string()]),
            );
        }
        // Its group's skills may have been there only for it.
        self.skills.place(&record.dir).await;
        notes.extend(record.pane.as_ref().map(|_| "Nothing was ended in tmux.".into()));
        let reason = std::iter::once("Removed.".into()).chain(notes).collect::<Vec<_>>().join(" ");
        Ok(Session { reason, ..self.view(&record).await? })
    }

    /// Returns what to tell of it.
    async fn save_worktree(&self, id: &SessionId, own: &mut OwnWorktree) -> Result<Vec<String>> {
        let (repository, workspace) = (self.machine.git().await.open(&own.repository).await?, &own.workspace);
        let name = format!("snapshots/session-{id}/{}", Time::now().millis());
        let snapshot = if workspace.path.exists() {
            require_unused(workspace)?;
            let worktree = self.open_worktree(own).await?;
            // Its agent may have been at work since we last looked.
            worktree.refuse_unsaveable().await?;
            Some(worktree.snapshot(&name).await?)
        } else {
            repository.snapshot_branch(&workspace.branch, &name).await?
        };
        let Some(snapshot) = snapshot else { return Ok(Vec::new()) };
        own.saved = Some(snapshot.commit);
        let except = match &snapshot.left_out[..] {
            [] => String::new(),
            files => format!(", except these large ignored files: {}", listed(files)),
        };
        Ok(vec![format!("Its worktree is saved as refs/agentboard/{name}{except}.")])
    }

    async fn remove_worktree(&self, own: &OwnWorktree, sandbox: Option<PathBuf>) -> Result<Vec<String>> {
        let (repository, path) = (self.machine.git().await.open(&own.repository).await?, &own.workspace.path);
        let environment = self.machine.worktree_environment(&own.repository, path, &own.base).await;
        let notes = match &own.project {
            Some(slug) => {
                self.projects.tear_down(slug, &self.projects.dir_in(own), &environment, sandbox).await
            }
            None => Vec::new(),
        };
        repository.remove_worktree(path).await?;
        repository.delete_branch(&own.workspace.branch).await?;
        Ok(notes)
    }

    /// Undoes a removal. One that was running is started again.
    pub async fn restore(&self, id: &SessionId) -> Result<Session> {
        let turn = self.turns.take(id).await;
        let mut record = self.events.journal.session(id).await?.ok_or_else(|| no_such_session(id))?;
        let removal = record.removal.take();
        if let Some(own) = &mut record.worktree
            && let Some(saved) = own.saved.take().filter(|_| !own.workspace.path.exists())
        {
            let mut repository = self.machine.git().await.open(&own.repository).await?;
            let settings = own.project.as_ref().map(|slug| self.projects.settings(slug)).unwrap_or_default();
            (repository.is_sandboxed, repository.skips_lfs) = (record.sandboxed, settings.lfs == Some(false));
            let worktree = repository.restore(&saved, &own.workspace.path, &own.workspace.branch).await?;
            record.warning = furnish(&worktree, &settings.folder.unwrap_or_default(), Some(&saved)).await;
            own.workspace.state = WorkspaceState::Made;
        }
        (record.cleared, record.archived) = (false, record.archived && removal.is_some());
        self.events.commit(|batch| batch.changed_session(&record)).await?;
        drop(turn);
        match removal.filter(|it| it.was_live && record.task.is_none()) {
            Some(_) => self.restart(id, Default::default()).await,
            None => self.view(&record).await,
        }
    }

    /// Removes the sessions that have ended, but for those that are archived or have a worktree.
    pub async fn clear(&self, project: Option<&str>) -> Result<Vec<SessionId>> {
        let project = project.map(|name| self.projects.find(name)).transpose()?.map(|project| project.slug);
        let mut ended = self.listed().await?;
        ended.retain(|it| !it.is_live() && !it.archived && it.worktree.is_none());
        ended.retain(|it| project.is_none() || it.project == project);
        for record in &ended {
            self.remove(&record.id, false).await?;
        }
        Ok(ended.into_iter().map(|record| record.id).collect())
    }

    /// Forgets each removed session, with its output, when its time is up.
    pub(crate) async fn forget_removed(self) {
        let mut listener = self.events.listen();
        loop {
            let next = self.forget_due().await.unwrap_or(Some(Time::now() + RETRY));
            let ended =
                listener.until(|change| matches!(change, Change::Session { state: State::Exited, .. }));
            match next {
                Some(_) => sleep_until(next).await,
                None => ended.await,
            }
        }
    }

    /// Returns when the next is due.
    async fn forget_due(&self) -> Result<Option<Time>> {
        let due = |record: &SessionRecord| {
            Some(record.removal.as_ref().filter(|_| record.is_removed())?.at + UNDOABLE)
        };
        let mut next = None;
        for record in self.events.journal.sessions().await? {
            let Some(time) = due(&record) else { continue };
            // An agent in tmux would be found again.
            let time = if record.pane.is_some_and(|pane| process::is_alive(pane.pid)) {
                time.max(Time::now() + UNDOABLE)
            } else {
                time
            };
            if time > Time::now() {
                next = next.into_iter().chain([time]).min();
                continue;
            }
            let _turn = self.turns.take(&record.id).await;
            if let Some(record) =
                self.events.journal.session(&record.id).await?.filter(|it| due(it) == Some(time))
            {
                self.events.commit(|batch| batch.forget_session(&record)).await?;
                let _ = fs::remove_dir_all(self.folder(&record.id));
            }
        }
        Ok(next)
    }
}
