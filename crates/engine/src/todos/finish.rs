//! Landing the work in a session's own worktree. It becomes a task, so it is checked and queued like any work,
//! a conflict goes back to its agent, and the board keeps the record.

use agentboard_journal::Batch;
use agentboard_model::{
    Finish, NewProject, NewTask, Result, SHELL, SessionId, Start, Task, TaskOptions, Token,
};

use super::{Todos, write::Draft};
use crate::{TaskAddress, sessions::own_worktree};

impl Todos {
    /// Returns once the work has landed and its worktree is gone, or with the cause.
    pub async fn finish(&self, caller: &Token, id: &SessionId, Finish { title }: Finish) -> Result<Task> {
        let session = self.sessions.record(id).await?;
        let own = own_worktree(&session)?;
        let known = own.project.as_ref().and_then(|slug| self.projects.find(slug).ok());
        let project = match known {
            Some(project) => project,
            None => {
                self.projects
                    .add(NewProject { path: Some(own.repository.clone()), ..Default::default() })
                    .await?
                    .file
            }
        };
        let task = NewTask {
            title: title.filter(|title| !title.trim().is_empty()).unwrap_or(session.title.clone()),
            options: TaskOptions {
                agent: (session.agent != SHELL && session.local.is_none()).then(|| session.account.clone()),
                group: session.group.clone(),
                base: Some(own.base.clone()),
                worktree: Some(true),
                ..TaskOptions::default()
            },
            start: Start::Now,
            ..NewTask::default()
        };
        let mut planned = self.plan(caller, vec![Draft::new(project, task)]).await?;
        let (turn, session) = self.sessions.give_up_worktree(id).await?;
        planned[0].0.adopts = Some(session);
        let task = self.write_planned(caller, planned, Batch::default()).await?.remove(0);
        drop(turn);
        if let Some(run) = self.runs.latest(&task).await? {
            self.runs.ensure_loop(&run);
            self.runs.await_landing(&run.id).await?;
            // Its branch goes too, unless a pull request still needs it.
            self.runs.clean(&self.runs.latest(&task).await?.unwrap_or(run.clone()), true).await?;
            if let Some(session) = &run.session {
                self.sessions.dismiss(session).await?;
            }
        }
        self.tasks.as_it_is(&TaskAddress::new(&task.project.slug, &task.file.fields.id)).await
    }
}
