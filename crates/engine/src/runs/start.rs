//! Making runs: queueing, retrying, and the queue's verdicts on them.

use std::path::PathBuf;

use agentboard_git::Base;
use agentboard_journal::{Batch, Checkout, Choice, Feedback, Flag, RunRecord};
use agentboard_model::{
    Action, Change, Error, ErrorKind, Permissions, Phase, Result, Retry, SessionId, TaskChange, TaskId,
    TaskOptions, Time, Token, prompt, queue::Verdict, routing::Route, time_limit,
};
use agentboard_vault::{Edit, TaskFile};

use super::{
    Runs, never_ran, not_now,
    record::{Transitions, store},
};
use crate::{
    TaskAddress,
    projects::Located,
    sandboxes::other_project,
    sessions::{ceiling, new_id},
};

/// What a run will use, checked to be usable.
#[derive(Clone)]
pub struct Plan {
    agent: String,
    account: String,
    choice: Choice,
    repository: PathBuf,
    folder: PathBuf,
    base: Base,
    in_checkout: bool,
    ceiling: Option<Permissions>,
    sandboxed: bool,
    queued_by: Option<SessionId>,
    flows: Vec<String>,
    warning: Option<String>,
}

impl Plan {
    /// The router's choice is no marker, so the run may still move to another agent.
    pub(crate) fn route_to(&mut self, agent: &str) {
        self.warning.take_if(|_| agent != self.agent);
        (self.agent, self.account, self.choice) = (agent.into(), agent.into(), Choice::Usual);
    }
}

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

    async fn plan_as_queued(&self, caller: &Token, run: &RunRecord) -> Result<Plan> {
        let options = TaskOptions {
            agent: Some(run.agent.clone()),
            branch: None,
            on_branch: None,
            ..run.options.clone()
        };
        self.plan(caller, &run.task.project, &options).await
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

    pub(crate) async fn plan(&self, caller: &Token, project: &str, options: &TaskOptions) -> Result<Plan> {
        let (settings, repository) =
            (self.projects.settings(project), self.projects.repository(project).await?);
        let parent = self.sessions.of_caller(caller).await?;
        if caller.sandboxed && parent.as_ref().is_none_or(|it| it.project.as_deref() != Some(project)) {
            return Err(other_project().hint("Add it to the backlog, for a person to queue."));
        }
        let usual = parent.as_ref().map(|parent| parent.agent.clone()).or(self.accounts.default_of(project));
        let of_group = self.accounts.of_group(options.group.as_deref(), options.agent.as_deref())?;
        let (name, choice) = match (of_group.map(|(_, account)| account).or(options.agent.clone()), usual) {
            (Some(named), _) => (Some(named), Choice::Named),
            (None, Some(usual)) => (Some(usual), Choice::Usual),
            (None, None) => (self.accounts.usual(project), Choice::Any),
        };
        let agent = match &options.host {
            Some(host) => self.agent_on_host(
                caller,
                project,
                host,
                options,
                name.as_deref().filter(|_| choice != Choice::Any),
            )?,
            None => self.machine.agent(name.as_deref(), repository.root()).await?,
        };
        self.accounts.for_project(Some(project), agent.clone())?;
        agent.require_limits(options.plan)?;
        let permissions = self.projects.permissions(Some(project), &agent);
        let in_checkout = !options
            .worktree
            .or(settings.worktree.filter(|_| options.on_branch.is_none() && options.host.is_none()))
            .unwrap_or(true);
        // In the user's checkout its changes would pass no review.
        let is_looser = (in_checkout && settings.worktree != Some(false))
            || options.on_branch.is_some()
            || parent.as_ref().is_some_and(|it| it.planning && !options.plan);
        if caller.is_agent() && is_looser {
            return Err(Error::new(
                ErrorKind::Forbidden,
                "An agent may only queue work that is reviewed as its own is.",
            )
            .hint("Add it to the backlog, for a person to queue."));
        }
        let ceiling = caller.is_agent().then(|| ceiling(caller, parent.as_ref(), &agent)).transpose()?;
        let base = match &options.base {
            Some(name) => repository.base(name).await?,
            None => self.projects.base(project, &repository).await?,
        };
        if let Some(branch) = options.branch.as_ref().filter(|_| !in_checkout) {
            repository.require_branch_name(branch).await?;
            if *branch == base.target || repository.base(branch).await.is_ok() {
                return Err(Error::refused(format!("There is already a branch {branch}."))
                    .hint("Give the task's branch another name. To work on that one, give it with --on."));
            }
        }
        if let Some(name) = &options.on_branch {
            let own = repository.base(name).await?.target;
            let homes = self.projects.worktree_homes(project);
            let user = repository
                .checkout_of(&own)
                .await?
                .filter(|it| homes.iter().all(|home| !it.starts_with(home)));
            if own == base.target || in_checkout || options.branch.is_some() {
                return Err(Error::usage(
                    "A task that is on an existing branch needs a worktree, and another branch to land on.",
                )
                .hint("Leave out --no-worktree and --branch, or give another --base."));
            } else if let Some(checkout) = user {
                return Err(Error::refused(format!(
                    "The branch {own} is checked out in {}.",
                    checkout.display()
                ))
                .hint("Switch that to another branch first."));
            }
        }
        let billing = agent.billing_warning(&self.machine.surroundings_of(&agent).await).await;
        let warning = billing
            .map(|it| it.to_string())
            .or(agent.permissions_warning(permissions))
            .filter(|_| options.host.is_none());
        Ok(Plan {
            agent: agent.name,
            account: agent.account,
            choice,
            repository: repository.root().to_owned(),
            folder: settings.folder.unwrap_or_default(),
            base,
            in_checkout,
            ceiling,
            sandboxed: caller.sandboxed,
            queued_by: caller.session.clone(),
            flows: caller.flows.clone(),
            warning,
        })
    }

    pub(crate) async fn new_run(&self, task: &Located, plan: Plan, number: u32) -> Result<RunRecord> {
        let (fields, now) = (&task.file.fields, Time::now());
        let address = |id: &TaskId| TaskAddress { project: Some(task.project.slug.clone()), id: id.clone() };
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

    /// `judged` is the run as the queue saw it. If it has changed since, the queue will see it again.
    pub(crate) async fn apply(&self, judged: &RunRecord, verdict: Verdict) -> Result<()> {
        if verdict.reason() == Some(&judged.reason) {
            return Ok(());
        }
        let _turn = self.turn(&judged.task).await;
        let basis = |run: &RunRecord| (run.phase, run.flag, run.account.clone(), run.choice, run.routing);
        let Some(mut run) =
            self.events.journal.run(&judged.id).await?.filter(|run| basis(run) == basis(judged))
        else {
            return Ok(());
        };
        run.awaits_sign_in = matches!(verdict, Verdict::SignIn { .. });
        match verdict {
            Verdict::Start { .. } | Verdict::Place(_) if self.is_deleted(&run) => {
                run.enter(Phase::Stopped, "Its task was deleted.")
            }
            Verdict::Start { agent, account } => {
                run.warning.take_if(|_| agent != run.agent);
                (run.agent, run.account, run.routing) = (agent, account, None);
                let step = if run.checkout.is_some() {
                    "Taking a checkpoint of your checkout."
                } else {
                    "Preparing its worktree."
                };
                run.enter(Phase::Preparing, step)
            }
            Verdict::Place(host) => {
                run.enter(Phase::Preparing, format!("Preparing its worktree, for {host}."));
                (run.host, run.routing, run.warning) = (Some(host), None, None);
            }
            Verdict::Wait(reason) => run.enter(Phase::Queued, reason),
            Verdict::Held(Error { message, hint, .. }) => {
                run.enter(Phase::Queued, message);
                run.hint = hint;
            }
            Verdict::SignIn { account, reason } => {
                run.enter(Phase::Queued, reason);
                run.hint = Some(format!(
                    "Run `agentboard account sign-in {account}`, or sign in by hand and run `agentboard account resume {account}`."
                ));
            }
            Verdict::Flag(reason) => run.block(Flag::Prerequisite, Error::refused(reason), None),
        }
        self.save(&mut run).await
    }

    /// The run, if it still waits for the router. Call it in its task's turn.
    pub(crate) async fn unrouted(&self, run: &RunRecord) -> Result<Option<RunRecord>> {
        Ok(self.events.journal.run(&run.id).await?.filter(|run| run.routing.is_some() && run.is_waiting()))
    }

    pub(crate) async fn take_route(
        &self,
        mut run: RunRecord,
        Route { agent, model, .. }: Route,
    ) -> Result<()> {
        let model = model.filter(|model| *model != run.model);
        let picks =
            agent.iter().cloned().chain(model.map(|model| format!("the {model} model"))).collect::<Vec<_>>();
        if !picks.is_empty() {
            run.note(format!("The router chose {}.", picks.join(" and ")));
        }
        if let Some(agent) = agent {
            run.warning.take_if(|_| agent != run.agent);
            (run.agent, run.account, run.choice) = (agent.clone(), agent, Choice::Usual);
        }
        (run.model, run.routing) = (model.unwrap_or(run.model), None);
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
            if !retry.fresh || !previous.has_work() {
                self.require_recalled(&mut previous).await?;
            }
            previous.visit.iter_mut().for_each(|visit| visit.is_replaced = true);
            let later = std::mem::replace(&mut run.flows, previous.flows.clone());
            add_flows(&mut run, later);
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
            if retry.fresh && previous.has_work() {
                self.discard_run(&mut previous).await?;
            } else if let Some(output) =
                previous.output.as_ref().filter(|_| previous.flag == Some(Flag::Gate))
            {
                run.feedback
                    .push(Feedback { text: prompt::setback(&previous.reason, output), by_person: false });
            }
            self.end_preview(&mut previous).await?;
            self.end_processes(&mut previous).await?;
            if !previous.phase.is_over() {
                previous.enter(Phase::Stopped, "Replaced by a retry.");
            }
            // Only the latest run has the workspace, and only it writes to the task's file.
            run.unwritten = previous.unwritten.take().or(run.unwritten);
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
            batch.run(&previous);
        }
        self.save_with(&mut run, batch).await
    }
}

/// An issue's title is a stranger's text, which its description has inside a fence.
fn request(TaskFile { fields, body }: &TaskFile) -> String {
    match fields.issue {
        Some(_) if body.description.contains("```") => body.description.clone(),
        _ => prompt::request(&fields.title, &body.description),
    }
}

/// `options` are the task's own.
fn adopt(run: &mut RunRecord, plan: Plan, options: TaskOptions) -> Result<()> {
    (run.model, run.time_limit) = (options.model.unwrap_or_default(), time_limit(options.time_limit)?);
    (run.agent, run.repository, run.warning) = (plan.agent, plan.repository, plan.warning);
    (run.account, run.choice, run.routing, run.folder) = (plan.account, plan.choice, None, plan.folder);
    (run.planning, run.ceiling, run.host) = (options.plan, plan.ceiling, options.host.clone());
    run.sandboxed |= plan.sandboxed;
    add_flows(run, plan.flows);
    run.queued_by = run.queued_by.take().or(plan.queued_by);
    (run.base, run.target) = (plan.base.name, plan.base.target);
    (run.checkout, run.options) = (plan.in_checkout.then(Checkout::default), options);
    Ok(())
}

/// The flow that has made its task stays the last.
fn add_flows(run: &mut RunRecord, mut flows: Vec<String>) {
    flows.retain(|flow| !run.flows.contains(flow));
    run.flows.splice(..0, flows);
}
