//! What was done today, and what is pending.

use agentboard_model::{
    Notice, ProjectFile, Result, Task, Time,
    summary::{self, Summary},
};
use tokio::task::block_in_place;

use super::Tasks;

impl Tasks {
    /// Without a time, since midnight on this machine.
    pub async fn summary(&self, project: Option<&str>, since: Option<Time>) -> Result<Summary> {
        let (now, (tasks, _)) = (Time::now(), self.list(project).await?);
        let (since, mut parts) = (since.unwrap_or(now.local_midnight()), String::new());
        for project in self.projects.named_or_all(project)?.items {
            let (done, open) = self.done_and_open(&project, &tasks, since);
            parts += &summary::of_project(&project.name, &done, &open);
        }
        let parts = if parts.is_empty() { "\nNothing was done, and nothing is pending.\n" } else { &parts };
        let (first, today) = (since.local_date(), now.local_date());
        let days = if first == today { today } else { format!("{first} to {today}") };
        Ok(Summary { since, markdown: format!("# Summary of {days}\n{parts}") })
    }

    /// Today's, for a channel.
    pub(crate) async fn summary_notice(&self, project: Option<&str>) -> Result<Notice> {
        let ((tasks, _), mut all) = (self.list(project).await?, (Vec::new(), Vec::new()));
        for project in self.projects.named_or_all(project)?.items {
            let (done, open) = self.done_and_open(&project, &tasks, Time::now().local_midnight());
            all.0.extend(done);
            all.1.extend(open);
        }
        Ok(summary::notice(&all.0, &all.1))
    }

    fn done_and_open<'a>(
        &self,
        project: &ProjectFile,
        tasks: &'a [Task],
        since: Time,
    ) -> (Vec<&'a Task>, Vec<&'a Task>) {
        // A batch or a race is no work beyond its tasks.
        let (mut done, mut open): (Vec<_>, Vec<_>) = tasks
            .iter()
            .filter(|it| it.project == project.slug && it.batch.is_none())
            .partition(|it| it.finished);
        block_in_place(|| {
            done.retain(|task| task.fields.updated >= since && self.finished_at(project, task) >= since)
        });
        open.retain(|task| !task.fields.archived);
        (done, open)
    }

    /// A later comment moves `updated`, so its activity has the last word.
    fn finished_at(&self, project: &ProjectFile, task: &Task) -> Time {
        let file = self.projects.vault.task(project, &task.fields.id).ok().flatten();
        let (activity, arrival) =
            (file.map(|file| file.body.activity).unwrap_or_default(), format!("→ {}", task.fields.status));
        activity
            .iter()
            .find(|entry| entry.note.ends_with(&arrival))
            .map_or(task.fields.updated, |entry| entry.timestamp)
    }
}
