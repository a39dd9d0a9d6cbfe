//! Having a light model route plain to-do lines.
//!
//! A line's task and run are written first, and the run waits for the router only until a deadline. So a router
//! that hangs, or a daemon that dies, leaves the line as it was typed.

use std::{collections::BTreeMap, pin::Pin};

use agentboard_agents::Agent;
use agentboard_journal::{Batch, Choice, RunRecord};
use agentboard_model::{
    NewTask, Result, Start, TaskChange, TaskOptions, Time, Token, prompt,
    routing::{self, MAX_ROUTED_LINES, Route},
    scoreboard,
};
use agentboard_vault::{Edit, TaskFile};
use tokio::task::block_in_place;

use super::{
    Todos,
    write::{Draft, Role},
};
use crate::TaskAddress;

/// One question, about the lines of one project.
pub struct Routing {
    asked: Agent,
    /// Those that it may choose from.
    agents: Vec<Agent>,
    lines: Vec<(RunRecord, Role)>,
}

impl Todos {
    /// Has the runs of plain lines wait for the router, where there is one.
    pub(super) async fn routings(
        &self,
        caller: &Token,
        runs: impl Iterator<Item = (&mut RunRecord, Role)>,
    ) -> Vec<Routing> {
        let (settings, mut projects) = (self.machine.settings(), BTreeMap::<String, Vec<_>>::new());
        for (run, role) in
            runs.filter(|(_, role)| matches!(role, Role::Line | Role::Page) && !caller.is_agent())
        {
            let is_on = self.projects.settings(&run.task.project).route.unwrap_or(settings.queue.route);
            if is_on && run.options.agent.is_none() && run.options.model.is_none() {
                projects.entry(run.task.project.clone()).or_default().push((run, role));
            }
        }
        let mut routings = Vec::new();
        for (project, mut lines) in projects {
            // Only an account that would get the line anyway is shown it.
            let ids = self.accounts.choices(lines[0].0, &self.accounts.pool(&project).await);
            let usable = |ids: Vec<String>| {
                let agents = ids.iter().map(|id| Agent::of_account(id, &settings));
                Some(agents.filter(|agent| self.accounts.takes_runs(agent)).collect::<Vec<_>>())
                    .filter(|it| !it.is_empty())
            };
            let mut agents = ids.into_iter().find_map(usable).unwrap_or_default();
            let Some(asked) = agents.iter().find(|agent| self.accounts.can_ask(agent)).cloned() else {
                continue;
            };
            agents.dedup_by(|a, b| a.name == b.name);
            lines.truncate(MAX_ROUTED_LINES);
            lines
                .iter_mut()
                .for_each(|(run, _)| run.routing = Some(Time::now() + settings.queue.route_seconds.get()));
            routings.push(Routing {
                asked,
                agents,
                lines: lines.into_iter().map(|(run, role)| (run.clone(), role)).collect(),
            });
        }
        routings
    }

    /// Boxed, since splitting a line writes tasks, and writing tasks starts this.
    pub(super) fn route(self, caller: Token, routing: Routing) -> Pin<Box<dyn Future<Output = ()> + Send>> {
        Box::pin(async move {
            let answer = self.ask_router(&routing).await.unwrap_or_default();
            let names: Vec<&str> = routing.agents.iter().map(|agent| agent.name.as_str()).collect();
            for ((run, role), route) in
                routing.lines.iter().zip(routing::routes(&answer, routing.lines.len(), &names))
            {
                let taken = self.take_route(&caller, run, *role, route).await;
                taken.unwrap_or_else(|error| tracing::warn!("{} runs as it was typed: {error}", run.task.id));
            }
        })
    }

    async fn ask_router(&self, Routing { asked, agents, lines }: &Routing) -> Option<String> {
        let project = &lines[0].0.task.project;
        self.budgets.require_room(Some(project)).await.ok()?;
        let attempts = self.runs.attempts_in(project, &self.budgets.ledger).await.ok()?;
        let rates = scoreboard::pass_rates(scoreboard::scoreboard(&attempts));
        let describe = |agent: &Agent| {
            let record = rates
                .get(&agent.name)
                .map(|rate| format!(", {:.0}% of whose work here passes first time", rate * 100.0));
            format!("{} ({}{})", agent.name, agent.label(), record.unwrap_or_default())
        };
        let titles: Vec<&str> = lines.iter().map(|(run, _)| run.title.as_str()).collect();
        let question = routing::route_question(&titles, &Vec::from_iter(agents.iter().map(describe)));
        self.machine.ask(asked, &question, self.machine.settings().queue.route_seconds.get()).await
    }

    async fn take_route(
        &self,
        caller: &Token,
        asked: &RunRecord,
        role: Role,
        mut route: Route,
    ) -> Result<()> {
        let _turn = self.runs.turn(&asked.task).await;
        let Some(run) = self.runs.unrouted(asked).await? else { return Ok(()) };
        route.agent.take_if(|_| run.choice != Choice::Any);
        // The router has seen only the title, and some ways to run a task are for one run alone.
        let is_all_there_is = role == Role::Line && run.request == run.title && run.feedback.is_empty();
        let is_divisible =
            is_all_there_is && run.checkout.is_none() && run.options.branch.is_none() && run.parent.is_none();
        if is_divisible && !route.parts.is_empty() && self.divide(caller, &run, &route).await.is_ok() {
            return Ok(());
        }
        self.runs.take_route(run, route).await
    }

    /// Makes its task a batch, whose tasks' runs take the place of its own in one commit.
    async fn divide(&self, caller: &Token, run: &RunRecord, route: &Route) -> Result<()> {
        let task = self.projects.locate(&TaskAddress::new(&run.task.project, &run.task.id))?;
        let part = |title: &String| NewTask {
            title: title.clone(),
            description: prompt::part_of(&run.request),
            priority: Some(run.priority),
            labels: task.file.fields.labels.clone(),
            blocked_by: run.prerequisites.clone(),
            parent: Some(run.task.id.clone()),
            order: Some(run.order),
            options: TaskOptions { model: route.model, ..run.options.clone() },
            start: Start::Queue,
            ..NewTask::default()
        };
        let mut planned = self
            .plan(
                caller,
                route.parts.iter().map(|title| Draft::new(task.project.clone(), part(title))).collect(),
            )
            .await?;
        if let Some(agent) = &route.agent {
            planned.iter_mut().flat_map(|(_, plan)| plan).for_each(|plan| plan.route_to(agent));
        }
        // Until its run is gone, this changes nothing.
        let fields = TaskChange { parallel: Some(route.parts.len() as u32), ..TaskChange::default() };
        let edit = Edit { at: Time::now(), author: "agentboard".into(), fields, ..Edit::default() };
        block_in_place(|| {
            self.projects.vault.edit_task(&task.project, &run.task.id, |_: &TaskFile| Ok(edit))
        })?;
        let mut batch = Batch::default();
        batch.forget_run(run);
        self.write_planned(caller, planned, batch).await.map(drop)
    }
}
