//! Moving a run between phases, and storing it.
//!
//! A row and a file share no transaction. So the journal is written first, with what the task's file has
//! yet to be told; then the file; then the journal again, to say that it has been.

use std::time::Duration;

use agentboard_git::Failure;
use agentboard_journal::{Batch, Flag, RunRecord, Teardown};
use agentboard_model::{
    Change, CheckResult, Comment, Deed, Error, LogEntry, Phase, Result, ReviewVerdict, Time, text::fenced,
};
use agentboard_vault::{Edit, TaskFile};
use tokio::task::block_in_place;

use super::Runs;

const AUTHOR: &str = "agentboard";
/// While we wait for a locked file the run cannot follow its agent, so its loop tries again instead.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);

/// Changes to a run, which take effect when it is saved.
pub trait Transitions {
    fn enter_at(&mut self, phase: Phase, reason: String, at: Time);
    /// Adds a comment to its task's file.
    fn note(&mut self, text: String);
    /// The same, and shows it on the run.
    fn warn(&mut self, warning: String);
    /// Adds an entry to the activity log.
    fn log(&mut self, deed: Deed, subject: &str);
    fn enter(&mut self, phase: Phase, reason: impl Into<String>) {
        self.enter_at(phase, reason.into(), Time::now());
    }
    /// Ready, for a reason that tells the `usual` and then the `news`.
    fn rest(&mut self, usual: String, news: impl IntoIterator<Item = String>);
    /// The cause's message becomes the run's reason, and its hint the run's.
    fn block(&mut self, flag: Flag, cause: Error, output: Option<String>);
    fn block_at_gate(&mut self, failure: Failure);
    fn fail(&mut self, cause: Error, output: Option<String>);
    /// Back to its agent after it had finished, with its time limit and its check's rounds anew.
    fn queue_again(&mut self, reason: String);
}

impl Transitions for RunRecord {
    fn enter_at(&mut self, phase: Phase, reason: String, at: Time) {
        self.news = (phase == Phase::Ready).then(|| reason.clone());
        (self.reason, self.hint, self.approval, self.turn_failed) = (reason, None, None, false);
        if phase == self.phase {
            return;
        }
        let stage = phase.stage().unwrap_or(self.stage);
        if stage != self.stage || phase.needs_person() != self.phase.needs_person() {
            self.unwritten.get_or_insert_default();
        }
        let at = at.max(self.since);
        self.worked = self.worked_until(at);
        (self.phase, self.stage, self.since, self.flag, self.output) = (phase, stage, at, None, None);
        self.at_once &= phase == Phase::Queued;
        self.failure = None;
        if phase != Phase::Checking {
            self.check.take_if(|check| check.result == CheckResult::Running);
            self.cross_review.take_if(|review| review.verdict == ReviewVerdict::Pending);
            (self.checked_on_request, self.overriding) = (false, None);
        }
        if phase != Phase::Landing {
            self.landing = None;
            self.merge_check.take_if(|check| check.result == CheckResult::Running);
        }
        if !matches!(phase, Phase::Checking | Phase::Ready) {
            self.lands_by = None;
        }
        if phase.is_over() {
            self.teardown = Some(Teardown::Processes);
        }
    }

    fn rest(&mut self, usual: String, news: impl IntoIterator<Item = String>) {
        let news = news.into_iter().reduce(|all, more| format!("{all} {more}"));
        self.enter(Phase::Ready, news.iter().fold(usual, |usual, news| format!("{usual} {news}")));
        self.news = news;
    }

    fn note(&mut self, text: String) {
        let notes = self.unwritten.get_or_insert_default();
        // The time is what tells a comment that has been written from one that has not.
        let timestamp = notes
            .last()
            .map_or(Time::now(), |last| Time::now().max(Time::from_millis(last.timestamp.millis() + 1)));
        notes.push(Comment { timestamp, author: AUTHOR.into(), text });
    }

    fn warn(&mut self, warning: String) {
        self.note(warning.clone());
        self.warning = Some(warning);
    }

    fn log(&mut self, deed: Deed, subject: &str) {
        let (project, task) = (Some(self.task.project.clone()), Some(self.task.id.clone()));
        self.deeds.push(LogEntry { project, task, ..LogEntry::new(&self.decider, deed, subject) });
    }

    fn block(&mut self, flag: Flag, Error { message, hint, .. }: Error, output: Option<String>) {
        if matches!(flag, Flag::Unfinished | Flag::Gate) {
            self.note(with_output(&message, output.as_deref()));
        }
        self.enter(Phase::Blocked, message);
        (self.flag, self.hint, self.output) = (Some(flag), hint, output);
    }

    fn block_at_gate(&mut self, Failure { mut error, output }: Failure) {
        let command = if self.phase == Phase::Landing { "merge" } else { "check" };
        error.hint.get_or_insert(format!("Try again with `agentboard task {command} {}`.", self.task.id));
        self.block(Flag::Gate, error, output);
    }

    fn fail(&mut self, Error { message, hint, .. }: Error, output: Option<String>) {
        self.note(with_output(&format!("Failed: {message}"), output.as_deref()));
        self.enter(Phase::Failed, message);
        (self.hint, self.output) = (hint, output);
    }

    fn queue_again(&mut self, reason: String) {
        self.enter(Phase::Queued, reason);
        self.worked_earlier += std::mem::take(&mut self.worked);
        self.rounds = 0;
    }
}

pub fn with_output(text: &str, output: Option<&str>) -> String {
    let output = output.filter(|output| !output.trim().is_empty());
    output.map_or(text.to_owned(), |output| format!("{text}\n\n{}", fenced(output)))
}

pub fn store(batch: &mut Batch, run: &RunRecord) {
    let (project, task) = (run.task.project.clone(), run.task.id.clone());
    batch.run(run).announce(Change::Run { project, task, phase: run.phase, reason: run.reason.clone() });
}

impl Runs {
    /// Does nothing if it has not changed.
    pub(super) async fn save(&self, run: &mut RunRecord) -> Result<()> {
        self.save_with(run, Batch::default()).await
    }

    pub(super) async fn save_with(&self, run: &mut RunRecord, mut batch: Batch) -> Result<()> {
        run.deeds.drain(..).fold(&mut batch, |batch, deed| batch.log(&deed));
        let stored = self.events.journal.run(&run.id).await?;
        if stored.as_ref() != Some(run) {
            store(&mut batch, run);
        }
        self.events.commit_batch(batch).await?;
        if stored.is_none_or(|stored| stored.phase != run.phase) {
            tracing::info!("{} (run {}) is {}.", run.task.id, run.id, run.phase);
        }
        // A file that is damaged or locked must not stop the run. Its loop tries again.
        if let Err(error) = self.write_to_file(run).await {
            tracing::warn!("The file of {} is behind its run: {error}", run.task.id);
        }
        Ok(())
    }

    async fn write_to_file(&self, run: &mut RunRecord) -> Result<()> {
        let Some(comments) = run.unwritten.clone() else { return Ok(()) };
        let vault = &self.projects.vault;
        if let Some(project) = vault.project(&run.task.project)? {
            let (status, blocked) =
                (project.status_for(run.stage).map(str::to_owned), Some(run.phase.needs_person()));
            let edit =
                Edit { at: Time::now(), author: AUTHOR.into(), status, blocked, comments, ..Edit::default() };
            // Another task may have its id by now.
            let if_same = |task: &TaskFile| {
                Ok(if task.fields.created == run.task.created { edit } else { Edit::default() })
            };
            block_in_place(|| vault.edit_task_within(&project, &run.task.id, LOCK_PATIENCE, if_same))?;
        }
        let written = RunRecord { unwritten: None, ..run.clone() };
        self.events.commit(|batch| batch.run(&written)).await?;
        *run = written;
        Ok(())
    }
}
