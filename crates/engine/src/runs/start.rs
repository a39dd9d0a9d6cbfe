//! Making runs: queueing and retrying.

use agentboard_journal::{Batch, Choice, Feedback, Flag, RunRecord};
use agentboard_model::{
    Action, Change, Error, Phase, Result, Retry, TaskChange, TaskId, Time, Token, prompt, time_limit,
};
use agentboard_vault::{Edit, TaskFile};

use super::{
    Runs, never_ran, not_now,
    plan::{Plan, add_flows, adopt},
    record::{Transitions, store},
};
use crate::{TaskAddress, projects::Located, sessions::new_id};

impl Runs {
    /// Queues a task that is not under way, or starts it at once. One that has run before keeps its workspace.
    pub async fn queue(&self, caller: &Token, address: &TaskAddress, at_once: bool) -> Result<()> {
        self.refuse_archived(address)?;
        let (_turn, task, previous) = self.take(address).await?;
        match previous {
            Some(mut run) if run.phase == Phase::Queued => {
                run.at_once = at_once;
                self.save(&mut run).await
            }
            Some(run) if !run.offers(Action::Queue) => Err(not_now(&run, "queued")),
            previous => self.start_again(caller, task, previous, Retry::default(), at_once).await,
        }
    }

    /// A run that is still waiting takes up an edit, so an agent may only make one if it could have queued that run.
    pub(crate) async fn require_steerable(&self, caller: &Token, task: &Located) -> Result<()> {
        match self.latest(task).await?.filter(|run| caller.is_agent() && run.is_waiting()) {
            Some(run) => self
                .plan_as_queued(caller, &run)
                .await
                .map(drop)
                .map_err(|error| error.hint("Comment on it instead.")),
            None => Ok(()),
        }
    }

    /// Has a run that is still waiting take up an edit that has just been made to its task. Whatever else the
    /// file now says may be anyone's, and stays out.
    pub(crate) async fn refresh(&self, caller: &Token, address: &TaskAddress, edit: &Edit) -> Result<()> {
        let (_turn, task, run) = self.take(address).await?;
        let Some(mut run) = run.filter(RunRecord::is_waiting) else { return Ok(()) };
        let TaskChange { title, priority, order, options, blocked_by, parent, .. } = edit.fields.clone();
        if caller.is_agent() && (title.is_some() || edit.description.is_some()) {
            let own = self.plan_as_queued(caller, &run).await?.ceiling;
            run.ceiling = run.ceiling.into_iter().chain(own).min();
        }
        run.sandboxed |= caller.sandboxed;
        run.parent = parent.unwrap_or(run.parent);
        run.prerequisites = blocked_by.unwrap_or(run.prerequisites);
        (run.priority, run.order) = (priority.unwrap_or(run.priority), order.unwrap_or(run.order));
        if run.given.is_none() && (title.is_some() || edit.description.is_some()) {
            run.routing = None;
            (run.title, run.request) = (task.file.fields.title.clone(), request(&task.file));
        }
        if let Some(options) = options.filter(|options| *options != run.options && !run.has_work()) {
            let plan = self.plan(caller, &task.project.slug, &options).await?;
            adopt(&mut run, plan, options)?;
        }
        self.save(&mut run).await
    }

    /// A new run with a new conversation, from the task's file as it is now.
    pub async fn retry(&self, caller: &Token, address: &TaskAddress, retry: Retry) -> Result<()> {
        self.refuse_archived(address)?;
        let (_turn, task, previous) = self.take(address).await?;
        match previous.ok_or_else(|| never_ran(address))? {
            run if !run.is_replaceable() => Err(not_now(&run, "retried")),
            run => self.start_again(caller, task, Some(run), retry, false).await,
        }
    }

    /// Its first run, or one more unless it has one that moves on by itself.
    pub(crate) async fn run_once_more(
        &self,
        caller: &Token,
        address: &TaskAddress,
        retry: Retry,
    ) -> Result<()> {
        self.refuse_archived(address)?;
        let (_turn, task, previous) = self.take(address).await?;
        match previous {
            Some(run) if !run.offers(Action::Retry) || run.is_at_work() => Err(not_now(&run, "retried")),
            previous => self.start_again(caller, task, previous, retry, false).await,
        }
    }

    pub(crate) async fn new_run(&self, task: &Located, plan: Plan, number: u32) -> Result<RunRecord> {
        let (fields, now) = (&task.file.fields, Time::now());
        let address = |id: &TaskId| TaskAddress::new(&task.project.slug, id);
        let followed = match fields.follows.as_ref().map(address) {
            Some(earlier) => self.require_run(&earlier).await.ok(),
            None => None,
        };
        let mut run = RunRecord {
            id: format!("{}{}", new_id(), new_id()).into(),
            task: self.reference(task),
            number,
            created: now,
            title: fields.title.clone(),
            request: request(&task.file),
            issue: fields.issue,
            prerequisites: fields.blocked_by.clone(),
            priority: fields.priority,
            order: fields.order,
            parent: fields.parent.clone(),
            // The conversation that it carries on is in a sandbox's home.
            sandboxed: followed.as_ref().is_some_and(|run| run.sandboxed),
            follows: followed.and_then(|run| run.session),
            since: now,
            reason: "Queued.".into(),
            ..RunRecord::default()
        };
        adopt(&mut run, plan, fields.options.clone()).map(|()| run)
    }

    /// Stores the runs of tasks that were just written, all or none.
    pub(crate) async fn enqueue_new(
        &self,
        tasks: &[Located],
        runs: Vec<RunRecord>,
        mut batch: Batch,
    ) -> Result<()> {
        for Located { project, file } in tasks {
            batch.announce(Change::Task { project: project.slug.clone(), task: file.fields.id.clone() });
        }
        runs.iter().for_each(|run| store(&mut batch, run));
        self.events.commit_batch(batch).await
    }

    async fn start_again(
        &self,
        caller: &Token,
        task: Located,
        previous: Option<RunRecord>,
        retry: Retry,
        at_once: bool,
    ) -> Result<()> {
        let fields = &task.file.fields;
        if let Some(holder) = fields.claimant(Time::now()) {
            return Err(Error::refused(format!("{} is claimed by {holder}.", fields.id))
                .hint(format!("`agentboard task release {}` frees it.", fields.id)));
        }
        self.projects.refuse_cycle(&task.project, &fields.id, &fields.blocked_by)?;
        let mut options = fields.options.clone();
        let begun = previous.as_ref().filter(|run| run.has_work());
        // The agent that has begun carries on, unless the task has been given another since.
        let is_unchanged = |run: &&RunRecord| {
            run.options.agent == options.agent && options.agent.as_ref() != Some(&run.account)
        };
        let carrying_on = begun.filter(is_unchanged).map(|run| run.agent.clone());
        let is_named = retry.agent.is_some()
            || options.agent.is_some()
            || self.accounts.of_group(options.group.as_deref(), None)?.is_some();
        options.agent = retry.agent.or(carrying_on).or(options.agent);
        if let Some(kept) = begun.filter(|_| !retry.fresh) {
            options.worktree = Some(kept.checkout.is_none());
            // One that has been renamed gives way to the task's or the project's.
            if self.repository(kept).await?.base(&kept.base).await.is_ok() {
                options.base = Some(kept.base.clone());
            }
        }
        let request = request(&task.file);
        let plan_holds = |run: &&RunRecord| !run.planning && !retry.fresh && run.request == request;
        let approved = previous.as_ref().filter(plan_holds).and_then(|run| run.plan.clone());
        options.plan &= approved.is_none();
        // Its branch has this name, or is about to give it up.
        options.branch.take_if(|_| begun.is_some());
        let mut plan = self.plan(caller, &task.project.slug, &options).await?;
        if plan.choice == Choice::Named && !is_named {
            plan.choice = Choice::Usual;
        }
        let number = self.history(&self.reference(&task)).await?.last().map_or(1, |last| last.number + 1);
        let mut run = self.new_run(&task, plan, number).await?;
        (run.unwritten, run.at_once) = (Some(Vec::new()), at_once);
        (run.planning, run.plan) = (run.planning && approved.is_none(), approved);
        if retry.time_limit.is_some() {
            run.time_limit = time_limit(retry.time_limit)?;
        }

        let mut batch = Batch::default();
        if let Some(mut previous) = previous {
            self.take_over(&mut run, &mut previous, retry.fresh).await?;
            batch.run(&previous);
        }
        self.save_with(&mut run, batch).await
    }

    /// Ends the previous run, and gives the new one what lasts of it. `fresh` discards its work.
    async fn take_over(&self, run: &mut RunRecord, previous: &mut RunRecord, fresh: bool) -> Result<()> {
        if !fresh || !previous.has_work() {
            self.require_recalled(previous).await?;
        }
        previous.visit.iter_mut().for_each(|visit| visit.is_replaced = true);
        let later = std::mem::replace(&mut run.flows, previous.flows.clone());
        add_flows(run, later);
        run.step.clone_from(&previous.step);
        // Its limits are those of the board that has placed it here, and that board's request is not in its file.
        if self.machine.home.guests() == previous.repository.parent().unwrap_or(&previous.repository) {
            (run.request, run.folder, run.relayed) =
                (previous.request.clone(), previous.folder.clone(), previous.relayed);
            (run.ceiling, run.sandboxed) = (previous.ceiling, previous.sandboxed);
        }
        run.feedback = previous.feedback.iter().filter(|feedback| feedback.by_person).cloned().collect();
        if let (None, Some(lapsed)) = (&run.plan, &previous.plan) {
            run.feedback.retain(|feedback| feedback.text != prompt::approved_plan(lapsed));
        }
        if fresh && previous.has_work() {
            self.discard_run(previous).await?;
        } else if let Some(output) = previous.output.as_ref().filter(|_| previous.flag == Some(Flag::Gate)) {
            run.feedback.push(Feedback { text: prompt::setback(&previous.reason, output), by_person: false });
        }
        self.end_preview(previous).await?;
        self.end_processes(previous).await?;
        if !previous.phase.is_over() {
            previous.enter(Phase::Stopped, "Replaced by a retry.");
        }
        // Only the latest run has the workspace, and only it writes to the task's file.
        run.unwritten = previous.unwritten.take().or(run.unwritten.take());
        previous.teardown = None;
        if previous.has_work() {
            (run.workspace, run.stack) = (previous.workspace.take(), previous.stack.clone());
            (run.pull, run.lands_on_remote) = (previous.pull.clone(), previous.lands_on_remote);
            if let Some(checkout) = &mut previous.checkout {
                run.checkout = Some(std::mem::take(checkout));
                (run.fork_point, run.commit) = (previous.fork_point.clone(), previous.commit.clone());
            }
            (run.repository, run.reviewed) = (previous.repository.clone(), previous.reviewed.clone());
            run.unmarked = std::mem::take(&mut previous.unmarked);
            run.sandboxed |= previous.sandboxed;
            run.inherits_work = previous.inherits_work || previous.given.is_some();
        }
        Ok(())
    }
}

/// An issue's title is a stranger's text, which its description has inside a fence.
fn request(TaskFile { fields, body }: &TaskFile) -> String {
    match fields.issue {
        Some(_) if body.description.contains("```") => body.description.clone(),
        _ => prompt::request(&fields.title, &body.description),
    }
}
