//! What a run will use: its agent, account, repository and base, and what its caller may ask for.

use std::path::PathBuf;

use agentboard_git::Base;
use agentboard_journal::{Checkout, Choice, RunRecord};
use agentboard_model::{Error, ErrorKind, Permissions, Result, SessionId, TaskOptions, Token, time_limit};

use super::Runs;
use crate::{sandboxes::other_project, sessions::ceiling};

/// It has been checked to be usable.
#[derive(Clone)]
pub struct Plan {
    agent: String,
    account: String,
    pub(super) choice: Choice,
    repository: PathBuf,
    folder: PathBuf,
    base: Base,
    in_checkout: bool,
    pub(super) ceiling: Option<Permissions>,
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

    pub(super) async fn plan_as_queued(&self, caller: &Token, run: &RunRecord) -> Result<Plan> {
        let options = TaskOptions {
            agent: Some(run.agent.clone()),
            branch: None,
            on_branch: None,
            ..run.options.clone()
        };
        self.plan(caller, &run.task.project, &options).await
    }
}

/// `options` are the task's own.
pub fn adopt(run: &mut RunRecord, plan: Plan, options: TaskOptions) -> Result<()> {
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
pub fn add_flows(run: &mut RunRecord, mut flows: Vec<String>) {
    flows.retain(|flow| !run.flows.contains(flow));
    run.flows.splice(..0, flows);
}
