//! The task of a flow's Agent step.

use agentboard_model::{Error, FlowRunId, Issue, NewTask, Result, Task, Token, flow::FlowInput, prompt};

use super::{Todos, issues::task_of, write::Draft};

pub struct StepTask<'a> {
    pub task: NewTask,
    pub step: (FlowRunId, String),
    /// The issue that it resolves, and what set the flow off.
    pub issue: Option<(u64, &'a FlowInput)>,
}

impl Todos {
    pub(crate) async fn for_step(&self, caller: &Token, project: &str, new: StepTask<'_>) -> Result<Task> {
        let StepTask { mut task, step, issue } = new;
        if let Some((number, input)) = issue {
            let mut issue = self.issue(project, number).await?;
            if let Some(other) = &issue.task {
                return Err(Error::refused(format!("#{number} is on the board already, as {other}.")));
            } else if issue.outsider {
                // They may have edited it since it was let in.
                issue = Issue { title: input.subject.clone(), body: input.text.clone(), ..issue };
            }
            let NewTask { title, description, labels, .. } =
                task_of(&self.projects.hosting_of(project).await?.forge, &issue).await?;
            let description = format!("{}\n\n{description}", prompt::request(&task.title, &task.description));
            task = NewTask { title, description, labels, ..task };
        }
        let draft = Draft {
            step: Some(step),
            issue: issue.map(|(number, _)| number),
            ..Draft::new(self.projects.find(project)?, task)
        };
        Ok(self.write_all(caller, vec![draft]).await?.remove(0))
    }
}
