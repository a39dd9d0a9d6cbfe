//! Reverting a landed task. The revert is a task of its own, so it is checked and queued like any work, and an
//! agent is at hand if later work is in its way.

use agentboard_model::{
    Action, Error, NewTask, Result, Start, Task, TaskOptions, Token, prompt, text::one_line,
};

use super::{Todos, write::Draft};
use crate::TaskAddress;

impl Todos {
    pub async fn revert(&self, caller: &Token, address: &TaskAddress) -> Result<Task> {
        let (task, id) = (self.projects.locate(address)?, &address.id);
        let run = self.runs.latest(&task).await?.filter(|run| run.offers(Action::Revert));
        let Some(((fork_point, commit), run)) =
            run.and_then(|run| Some((run.fork_point.clone().zip(run.commit.clone())?, run)))
        else {
            return Err(Error::refused(format!("No work of {id} has been merged."))
                .hint(format!("Until it has, `agentboard task discard {id}` takes it back.")));
        };
        let revert = NewTask {
            title: one_line(&format!("Revert {id}: {}", prompt::subject(&run.title, run.issue)), 200),
            description: prompt::revert(id, &fork_point, &commit),
            options: TaskOptions {
                agent: Some(run.agent),
                base: Some(run.target),
                worktree: Some(true),
                ..TaskOptions::default()
            },
            start: Start::Now,
            ..NewTask::default()
        };
        let draft = Draft { reverts: Some((fork_point, commit)), ..Draft::new(task.project, revert) };
        let revert = self.write_all(caller, vec![draft]).await?.remove(0);
        self.runs.note_revert(address, &revert.fields.id).await.map(|()| revert)
    }
}
