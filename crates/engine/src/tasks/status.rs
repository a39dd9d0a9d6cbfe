//! A task's status and its needs-input flag, as a person or an agent sets them. A task with a run follows that.

use agentboard_journal::RunRecord;
use agentboard_model::{
    Completion, Deed, Error, LogEntry, NewFlag, NoticedTask, Result, Stage, Token,
    marker::{self, Marker},
    text::{listed, one_line},
};
use agentboard_vault::Edit;

use super::{Tasks, edit::comment};
use crate::{TaskAddress, projects::Located};

const END_YOUR_TURN: &str =
    "Recorded. End your turn now: your work is then checked, and goes to In review for a person.";

impl Tasks {
    /// It starts nothing. An agent that sets the last status hands the task in for review.
    pub async fn set_status(
        &self,
        caller: &Token,
        address: &TaskAddress,
        status: &str,
    ) -> Result<NoticedTask> {
        let notice = self.move_by_hand(caller, address, status, None).await?;
        Ok(NoticedTask { notice, task: self.get(address).await? })
    }

    pub async fn flag(&self, caller: &Token, address: &TaskAddress, new: NewFlag) -> Result<NoticedTask> {
        let (task, words) =
            (self.projects.locate(address)?, new.comment.filter(|text| !text.trim().is_empty()));
        let comments = Vec::from_iter(words.as_ref().map(|words| comment(caller, words)).transpose()?);
        let notice = match self.open_run(&task).await? {
            Some(run) if new.blocked => {
                let need = words.as_deref().or(task.file.body.comments.last().map(|last| last.text.as_str()));
                self.declare(caller, &run, Some(Marker::Blocked(short(need.unwrap_or("it needs input")))))
                    .await?;
                Some("Recorded. End your turn now: the task is then flagged, and the answer comes as a message.".into())
            }
            Some(run) if run.phase.needs_person() => return Err(follows_run(&run)),
            run => {
                if let Some(run) = run.filter(|run| caller.session.is_some() && run.session == caller.session)
                {
                    self.declare(caller, &run, None).await?;
                }
                let edit = Edit { blocked: Some(new.blocked), comments, ..Edit::default() };
                self.write_as_holder(caller, address, edit).await?;
                None
            }
        };
        Ok(NoticedTask { notice, task: self.get(address).await? })
    }

    pub async fn complete(
        &self,
        caller: &Token,
        Completion { summary, blocked, task }: Completion,
    ) -> Result<NoticedTask> {
        if summary.trim().is_empty() {
            return Err(Error::usage("The summary is empty.").hint("Say what you did, or what you need."));
        }
        let address = match task {
            Some(id) => TaskAddress::anywhere(&id),
            None => self.own_task(caller).await?,
        };
        if blocked {
            return self.flag(caller, &address, NewFlag { blocked, comment: Some(summary) }).await;
        }
        let last =
            self.projects.locate(&address)?.project.status_for(Stage::Done).unwrap_or_default().to_owned();
        let notice = self.move_by_hand(caller, &address, &last, Some(&summary)).await?;
        Ok(NoticedTask { notice, task: self.get(&address).await? })
    }

    /// Marks it done: what an agent has handed in, or a run that has nothing to merge.
    pub async fn accept(&self, caller: &Token, address: &TaskAddress) -> Result<()> {
        let Some(task) = self.as_it_is(address).await.ok().filter(|task| task.fields.handed_in.is_some())
        else {
            return self.runs.accept(caller, address).await;
        };
        let status = self.projects.find(&task.project)?.status_for(Stage::Done).map(str::to_owned);
        self.write(caller, address, Edit { status, blocked: Some(false), ..Edit::default() }).await?;
        let entry = LogEntry::new(caller.holder(), Deed::Accepted, &task.fields.title);
        let entry = LogEntry { project: Some(task.project), task: Some(task.fields.id), ..entry };
        self.events.commit(|batch| batch.log(&entry)).await
    }

    /// Returns what the caller should know, if it did not get what it asked for.
    async fn move_by_hand(
        &self,
        caller: &Token,
        address: &TaskAddress,
        status: &str,
        summary: Option<&str>,
    ) -> Result<Option<String>> {
        let task = self.projects.locate(address)?;
        let (project, present) = (&task.project, &task.file.fields.status);
        let status = project.status_named(status).ok_or_else(|| {
            let ids: Vec<&str> = project.statuses.iter().map(|status| status.id.as_str()).collect();
            Error::usage(format!("{} has no status `{}`.", project.name, one_line(status, 60)))
                .hint(format!("It has {}.", listed(&ids)))
        })?;
        if task.file.fields.parallel.is_some() && status != present {
            self.require_at_rest(address).await?;
        }
        let (is_last, review) = (project.is_finished(status), project.status_for(Stage::InReview));
        match self.open_run(&task).await? {
            Some(run) if is_last || (review == Some(status) && run.is_at_work()) => {
                self.declare(caller, &run, Some(Marker::Done(short(summary.unwrap_or_default())))).await?;
                return Ok(Some(END_YOUR_TURN.into()));
            }
            Some(run) if status != present => return Err(follows_run(&run)),
            _ => {}
        }
        let comments = Vec::from_iter(summary.map(|summary| comment(caller, summary)).transpose()?);
        let mut edit = Edit { status: Some(status.into()), comments, ..Edit::default() };
        let mut notice = None;
        if !caller.is_agent() {
            edit.hand_in = Some(false);
        } else if is_last && status != present && !self.projects.settings(&project.slug).agents_finish {
            let given = review.filter(|review| *review != status).unwrap_or(present);
            (edit.status, edit.hand_in) = (Some(given.into()), Some(true));
            notice = Some(format!(
                "It is handed in for review as `{given}`, not `{status}`: in this project a person marks a task done. Go on to the next."
            ));
        } else if status != present && review == Some(status) {
            edit.hand_in = Some(true);
        } else if status != present && project.status_for(Stage::InProgress) == Some(status) {
            edit.claim = Some(Some(caller.holder()));
        }
        self.write_as_holder(caller, address, edit).await.map(|()| notice)
    }

    /// Only a run's own agent may say how it ends.
    async fn declare(&self, caller: &Token, run: &RunRecord, marker: Option<Marker>) -> Result<()> {
        match caller.session.as_ref().filter(|own| run.session.as_ref() == Some(own)) {
            Some(own) => self.sessions.declare(own, marker).await,
            None => Err(follows_run(run)),
        }
    }

    pub(super) async fn open_run(&self, task: &Located) -> Result<Option<RunRecord>> {
        Ok(self.runs.latest(task).await?.filter(RunRecord::is_open))
    }
}

fn short(words: &str) -> String {
    one_line(words, marker::MAX_CHARS)
}

fn follows_run(run: &RunRecord) -> Error {
    Error::refused(format!(
        "The status and the flag of {} follow its run, which is {}.",
        run.task.id, run.phase
    ))
    .hint(run.hint.as_deref().unwrap_or("Comment on it. A person can also merge, stop or discard its run."))
}
