//! Making a task once for a key, however often and however concurrently that is asked.

use agentboard_model::{
    Error, ErrorKind, NewTask, ProjectFile, Result, Start, TaskId, TaskName, Time, Token,
};
use agentboard_os::digest;
use serde::{Deserialize, Serialize};

use super::{Todos, write::Draft};
use crate::{TaskAddress, projects::Located};

/// What a key has been used for. It is stored before the task is written, and again after.
#[derive(Clone, Serialize, Deserialize)]
struct Keyed {
    project: String,
    /// The digest of what was asked.
    request: String,
    since: Time,
    task: Option<(TaskId, Time)>,
}

pub(crate) struct Made {
    pub task: Located,
    /// By an earlier request.
    pub before: bool,
}

impl Todos {
    /// `ready` is asked only if the task has yet to be made. A key is free again once its task has been deleted.
    pub(crate) async fn create_once<E: From<Error>>(
        &self,
        caller: &Token,
        key: &str,
        project: ProjectFile,
        new: NewTask,
        ready: impl Future<Output = Result<(), E>>,
    ) -> Result<Made, E> {
        let (mark, journal) = (mark(key), &self.events.journal);
        let _turn = self.keys.take(&mark).await;
        let request =
            digest(serde_json::json!([project.slug, new.title, new.description, new.options]).to_string());
        let mut keyed = Keyed { project: project.slug.clone(), request, since: Time::now(), task: None };
        if let Some(earlier) = journal.mark::<Option<Keyed>>(&mark).await?
            && let Some(task) = self.made_for(&earlier, &new)?
        {
            if earlier.request != keyed.request {
                return Err(Error::refused(format!(
                    "This key has made {}, for another request.",
                    task.file.fields.id
                ))
                .hint("Give each request a key of its own.")
                .into());
            } else if earlier.task.is_none() {
                // The daemon has died in the middle.
                if new.start != Start::Backlog && self.runs.latest(&task).await?.is_none() {
                    self.runs.queue(caller, &task.name().into(), false).await?;
                }
                keyed.task = Some((task.file.fields.id.clone(), task.file.fields.created));
                self.events.commit(|batch| batch.mark(&mark, &keyed)).await?;
            }
            return Ok(Made { task, before: true });
        }
        ready.await?;
        self.events.commit(|batch| batch.mark(&mark, &keyed)).await?;
        let task = match self.write_all(caller, vec![Draft::new(project, new)]).await {
            Ok(mut tasks) => tasks.remove(0),
            // After a failure of ours the task may be there.
            Err(error) if error.is_passing() => return Err(error.into()),
            Err(error) => {
                return Err(self
                    .events
                    .commit(|batch| batch.forget_mark(&mark))
                    .await
                    .err()
                    .unwrap_or(error)
                    .into());
            }
        };
        keyed.task = Some((task.fields.id.clone(), task.fields.created));
        self.events.commit(|batch| batch.mark(&mark, &keyed)).await?;
        Ok(Made { task: self.projects.locate(&task.name().into())?, before: false })
    }

    /// The task that a key has made.
    pub(crate) async fn keyed(&self, key: &str) -> Result<Option<Located>> {
        let _turn = self.keys.take(mark(key)).await;
        let keyed: Option<Keyed> = self.events.journal.mark(&mark(key)).await?;
        keyed
            .filter(|keyed| keyed.task.is_some())
            .map_or(Ok(None), |it| self.made_for(&it, &NewTask::default()))
    }

    fn made_for(&self, keyed: &Keyed, new: &NewTask) -> Result<Option<Located>> {
        let Some(project) = self.projects.vault.project(&keyed.project)? else { return Ok(None) };
        let found = match &keyed.task {
            Some(task) => Some(task.clone()),
            None => {
                let tasks = self.projects.vault.tasks(&project)?.items;
                let mut later = tasks.iter().map(|it| &it.fields).filter(|it| it.created >= keyed.since);
                let same = later.find(|it| it.title == new.title && it.options == new.options);
                same.map(|fields| (fields.id.clone(), fields.created))
            }
        };
        let Some((id, created)) = found else { return Ok(None) };
        match self.projects.locate(&TaskAddress::from(TaskName { project: project.slug, id })) {
            Err(error) if error.kind == ErrorKind::NotFound => Ok(None),
            task => Ok(Some(task?).filter(|task| task.file.fields.created == created)),
        }
    }
}

fn mark(key: &str) -> String {
    format!("key/{}", digest(key))
}
