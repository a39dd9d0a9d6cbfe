//! Making runs: queueing, retrying, and the queue's verdicts on them.

use std::path::PathBuf;

use agentboard_git::Base;
use agentboard_journal::{Batch, Feedback, Flag, RunRecord};
use agentboard_model::{
    Change, Error, ErrorKind, Phase, Result, Retry, TaskOptions, Time, Token, prompt, queue::Verdict,
    time_limit,
};

use super::{
    Runs, never_ran, not_now,
    record::{Transitions, store},
};
use crate::{TaskAddress, projects::Located, sessions::new_id};

/// What a run will use, checked to be usable.
#[derive(Clone)]
pub struct Plan {
    agent: String,
    repository: PathBuf,
    base: Base,
    warning: Option<String>,
}

impl Runs {
    /// Queues a task that is not under way. One that has run before keeps its workspace.
    pub async fn queue(&self, caller: &Token, address: &TaskAddress) -> Result<()> {
        let (_turn, task, previous) = self.take(address).await?;
        match previous {
            Some(run) if run.phase == Phase::Queued => Ok(()),
            Some(run) if !run.phase.is_over() || run.phase == Phase::Landed => Err(not_now(&run, "queued")),
            previous => self.start_again(caller, task, previous, Retry::default()).await,
        }
    }

    /// A new run with a new conversation, from the task's file as it is now.
    pub async fn retry(&self, caller: &Token, address: &TaskAddress, retry: Retry) -> Result<()> {
        let (_turn, task, previous) = self.take(address).await?;
        match previous.ok_or_else(|| never_ran(address))? {
            run if !run.is_replaceable() => Err(not_now(&run, "retried")),
            run => self.start_again(caller, task, Some(run), retry).await,
        }
    }

    pub(crate) async fn plan(&self, caller: &Token, project: &str, options: &TaskOptions) -> Result<Plan> {
        let (settings, repository) =
            (self.projects.settings(project), self.projects.repository(project).await?);
        let parent = match &caller.session {
            Some(id) => self.events.journal.session(id).await?,
            None => None,
        };
        let named = options
            .agent
            .as_ref()
            .or(parent.as_ref().map(|parent| &parent.agent))
            .or(settings.agent.as_ref());
        let agent = self.machine.agent(named.map(String::as_str), repository.root()).await?;
        let permissions = self.projects.permissions(Some(project), &agent);
        if parent.is_some_and(|parent| parent.agent != agent.name || permissions > parent.permissions) {
            return Err(Error::new(
                ErrorKind::Forbidden,
                "An agent may only queue work for its own kind, with no looser permissions.",
            )
            .hint("Add it with --backlog, for a person to queue."));
        }
        let base = match options.base.as_ref().or(settings.base.as_ref()) {
            Some(name) => repository.base(name).await?,
            None => repository.default_base().await?,
        };
        let warning =
            agent.billing_warning(&self.machine.surroundings_of(&agent).await).await.map(|it| it.to_string());
        Ok(Plan { agent: agent.name, repository: repository.root().to_owned(), base, warning })
    }

    pub(crate) fn new_run(&self, task: &Located, plan: Plan, number: u32) -> Result<RunRecord> {
        let (fields, now) = (&task.file.fields, Time::now());
        Ok(RunRecord {
            id: format!("{}{}", new_id(), new_id()).into(),
            task: self.reference(task),
            number,
            created: now,
            title: fields.title.clone(),
            request: prompt::request(&fields.title, &task.file.body.description),
            prerequisites: fields.blocked_by.clone(),
            priority: fields.priority,
            agent: plan.agent,
            model: fields.options.model.unwrap_or_default(),
            repository: plan.repository,
            base: plan.base.name,
            target: plan.base.target,
            time_limit: time_limit(fields.options.time_limit)?,
            warning: plan.warning,
            since: now,
            reason: "Queued.".into(),
            ..RunRecord::default()
        })
    }

    /// Stores the runs of tasks that were just written, all or none.
    pub(crate) async fn enqueue_new(&self, tasks: &[Located], runs: Vec<RunRecord>) -> Result<()> {
        let mut batch = Batch::default();
        for Located { project, file } in tasks {
            batch.announce(Change::Task { project: project.slug.clone(), task: file.fields.id.clone() });
        }
        runs.iter().for_each(|run| store(&mut batch, run));
        self.events.commit_batch(batch).await
    }

    /// `judged` is the run as the queue saw it. If it has changed since, the queue will see it again.
    pub(crate) async fn apply(&self, judged: &RunRecord, verdict: Verdict) -> Result<()> {
        if matches!(&verdict, Verdict::Wait(reason) | Verdict::Flag(reason) if *reason == judged.reason) {
            return Ok(());
        }
        let _turn = self.turn(&judged.task).await;
        let mut run = self.load(&judged.id).await?;
        if (run.phase, run.flag) != (judged.phase, judged.flag) {
            return Ok(());
        }
        match verdict {
            Verdict::Start if self.is_deleted(&run) => run.enter(Phase::Stopped, "Its task was deleted."),
            Verdict::Start => run.enter(Phase::Preparing, "Preparing its worktree."),
            Verdict::Wait(reason) => run.enter(Phase::Queued, reason),
            Verdict::Flag(reason) => run.block(Flag::Prerequisite, reason, None),
        }
        self.save(&mut run).await
    }

    fn is_deleted(&self, run: &RunRecord) -> bool {
        let address = TaskAddress { project: Some(run.task.project.clone()), id: run.task.id.clone() };
        self.projects
            .locate(&address)
            .map_or_else(|error| error.kind == ErrorKind::NotFound, |task| self.reference(&task) != run.task)
    }

    async fn start_again(
        &self,
        caller: &Token,
        task: Located,
        previous: Option<RunRecord>,
        retry: Retry,
    ) -> Result<()> {
        let mut options = task.file.fields.options.clone();
        options.agent = retry
            .agent
            .or(previous.as_ref().filter(|run| run.workspace.is_some()).map(|run| run.agent.clone()))
            .or(options.agent);
        let kept = previous.as_ref().filter(|run| !retry.fresh && run.workspace.is_some());
        options.base = kept.map(|run| run.base.clone()).or(options.base);
        let plan = self.plan(caller, &task.project.slug, &options).await?;
        let number = self.history(&self.reference(&task)).await?.last().map_or(1, |last| last.number + 1);
        let mut run = self.new_run(&task, plan, number)?;
        run.unwritten = Some(Vec::new());
        if retry.time_limit.is_some() {
            run.time_limit = time_limit(retry.time_limit)?;
        }

        let mut batch = Batch::default();
        if let Some(mut previous) = previous {
            run.feedback = previous.feedback.iter().filter(|feedback| feedback.by_person).cloned().collect();
            if retry.fresh && previous.workspace.is_some() {
                self.discard_run(&mut previous).await?;
            } else if let Some(output) =
                previous.output.as_ref().filter(|_| previous.flag == Some(Flag::Gate))
            {
                run.feedback
                    .push(Feedback { text: prompt::setback(&previous.reason, output), by_person: false });
            }
            self.end_processes(&mut previous).await?;
            if !previous.phase.is_over() {
                previous.enter(Phase::Stopped, "Replaced by a retry.");
            }
            // Only the latest run has the workspace, and only it writes to the task's file.
            run.unwritten = previous.unwritten.take().or(run.unwritten);
            (run.workspace, previous.teardown) = (previous.workspace.take(), None);
            if run.workspace.is_some() {
                run.repository.clone_from(&previous.repository);
                run.inherits_work = previous.inherits_work || previous.given.is_some();
            }
            batch.run(&previous);
        }
        self.save_with(&mut run, batch).await
    }
}
