//! Gathering what the queue's decision rests on.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap, HashSet},
};

use agentboard_agents::Agent;
use agentboard_journal::{Choice, RunRecord};
use agentboard_model::{
    Attention, Error, ErrorKind, Phase, Result, Stage, TaskId, Time, Trouble,
    budget::BudgetStatus,
    host::Host,
    queue::{self, Limit, Prerequisite, Slots, Waiting},
    scoreboard,
};

use super::Queue;
use crate::TaskAddress;

impl Queue {
    pub(super) async fn slots(&self, runs: &[RunRecord]) -> Slots {
        let settings = &self.machine.settings().queue;
        let mut shares = HashMap::<String, Limit>::new();
        for (run, (share, parallel)) in
            runs.iter().flat_map(|run| std::iter::repeat(run).zip(self.shares(run)))
        {
            shares.entry(share).or_insert(Limit { parallel, taken: 0 }).taken +=
                usize::from(run.holds_slot());
        }
        let occupants = runs.iter().filter(|run| run.occupies_checkout());
        let taken_on = |host: Option<&str>| {
            runs.iter().filter(|run| run.holds_slot() && run.host.as_deref() == host).count()
        };
        let with_taken = |host: Host| {
            let taken = taken_on(Some(&host.name));
            (host, taken)
        };
        Slots {
            hosts: self.runs.hosts.list().into_iter().map(with_taken).collect(),
            now: Time::now(),
            enabled: settings.enabled,
            backed_up: self.backed_up(runs),
            overall: Limit { parallel: settings.parallel.get(), taken: taken_on(None) },
            shares,
            accounts: self.accounts.in_use(runs).await,
            checkouts: occupants.map(|run| (run.repository.clone(), run.task.id.clone())).collect(),
        }
    }

    pub(super) fn backed_up(&self, runs: &[RunRecord]) -> Option<String> {
        queue::backed_up(
            runs.iter().filter(|run| run.attention() == Some(Attention::Review)).count(),
            self.machine.settings().queue.max_reviews,
        )
    }

    /// The waiting runs, and each of them as the decision sees it.
    pub(super) async fn waiting<'a>(
        &self,
        runs: &'a [RunRecord],
        slots: &Slots,
        budgets: &[BudgetStatus],
    ) -> Result<(Vec<&'a RunRecord>, Vec<Waiting>)> {
        let mut queued: Vec<&RunRecord> = runs.iter().filter(|run| run.is_waiting()).collect();
        queued
            .sort_by(|left, right| left.order.total_cmp(&right.order).then(left.created.cmp(&right.created)));
        let (mut pools, mut scores) = (HashMap::new(), HashMap::new());
        for project in queued.iter().map(|run| run.task.project.as_str()).collect::<HashSet<_>>() {
            let pool = self.accounts.pool(project).await;
            let has_choice =
                queued.iter().any(|run| run.task.project == project && run.choice == Choice::Any);
            if has_choice
                && slots.overall.taken < slots.overall.parallel
                && pool.iter().any(|it| it.name != pool[0].name)
            {
                let attempts = self.runs.attempts_in(project, &self.ledger).await?;
                scores.insert(project, scoreboard::pass_rates(scoreboard::scoreboard(&attempts)));
            }
            pools.insert(project, pool);
        }
        // Runs that came together mostly differ in nothing that their accounts depend on.
        let mut choices = HashMap::new();
        let mut waiting = Vec::new();
        for (run, place) in queued.iter().zip(places(&queued)) {
            let mut prerequisites = Vec::new();
            for id in run.prerequisites.iter().filter(|_| !run.has_work()) {
                prerequisites.push((id.clone(), self.prerequisite(run, id).await?));
            }
            let (project, is_routing) = (run.task.project.as_str(), run.routing > Some(slots.now));
            let likeness =
                (project, &run.account, run.choice, run.given.is_some(), run.planning, run.ceiling.is_some());
            let pool: &[Agent] = &pools[project];
            waiting.push(Waiting {
                task: run.task.id.clone(),
                priority: run.priority,
                queued: place,
                resuming: run.given.is_some(),
                is_suspect: run.setbacks.ends_with(&[Trouble::Outage; 2]),
                at_once: run.at_once,
                checkout: run.checkout.as_ref().map(|_| run.repository.clone()),
                prerequisites,
                hold:
                    self.hold(run, budgets)
                        .or((is_routing && !run.at_once)
                            .then(|| Error::refused("Choosing its agent and model."))),
                shares: self.shares(run).into_iter().map(|(share, _)| share).collect(),
                accounts: choices.entry(likeness).or_insert_with(|| self.accounts.choices(run, pool)).clone(),
                host: run.host.clone(),
                overflows_as: self.may_overflow(run).then(|| run.agent.clone()),
                scores: scores.get(project).cloned().unwrap_or_default(),
            });
        }
        Ok((queued, waiting))
    }

    /// Nothing ties it to this machine: no conversation, account, attachment, flow or agent that waits for it.
    fn may_overflow(&self, run: &RunRecord) -> bool {
        let is_tied =
            run.given.is_some() || run.follows.is_some() || run.queued_by.is_some() || run.step.is_some();
        let is_special =
            run.planning || run.checkout.is_some() || run.account != run.agent || run.options.group.is_some();
        !is_tied
            && !is_special
            && !run.request.contains("attachments/")
            && self.projects.settings(&run.task.project).accounts.is_empty()
    }

    /// Its batch and its groups, each with its limit, if they have one.
    fn shares(&self, run: &RunRecord) -> Vec<(String, usize)> {
        let batch = run.parent.clone().and_then(|id| {
            let parent = self.projects.locate(&TaskAddress::new(&run.task.project, &id)).ok()?.file.fields;
            Some((format!("the batch {}", parent.id), parent.parallel? as usize))
        });
        let settings = self.machine.settings();
        let groups = settings.lineage(run.options.group.as_deref()).into_iter();
        let groups = groups.filter_map(|(name, it)| Some((format!("the group {name}"), it.parallel?.get())));
        batch.into_iter().chain(groups).collect()
    }

    async fn prerequisite(&self, waiting: &RunRecord, id: &TaskId) -> Result<Prerequisite> {
        let address = TaskAddress::anywhere(id);
        let task = match self.projects.locate(&address) {
            Ok(task) => task,
            Err(error) if error.kind == ErrorKind::NotFound => {
                let landed = self.runs.orphan(&address).await?.is_some_and(|run| run.phase == Phase::Landed);
                return Ok(if landed { Prerequisite::Met } else { Prerequisite::Deleted });
            }
            // Someone may be in the middle of editing its file.
            Err(_) => return Ok(Prerequisite::Open),
        };
        let latest = self.runs.latest(&task).await?;
        let stacks = waiting.may_stack() && latest.as_ref().is_some_and(|it| it.lands_beside(waiting));
        Ok(match latest.map(|run| run.phase) {
            Some(Phase::Ready | Phase::Landing) if stacks => Prerequisite::Met,
            Some(Phase::Landed) => Prerequisite::Met,
            Some(Phase::Failed) => Prerequisite::Failed,
            Some(Phase::Discarded) => Prerequisite::Discarded,
            None if task.project.is_finished(&task.file.fields.status) => Prerequisite::Met,
            None if task.file.fields.parallel.is_some()
                && task.project.status_for(Stage::Backlog) != Some(&task.file.fields.status) =>
            {
                Prerequisite::Open
            }
            None | Some(Phase::Stopped) => Prerequisite::NotQueued,
            Some(_) if stacks => Prerequisite::Unready,
            Some(_) => Prerequisite::Open,
        })
    }
}

/// When each run counts as queued. Projects take turns by age, and within one the board's order decides,
/// so a project's times are dealt out to its runs in that order. `runs` are sorted by it.
fn places(runs: &[&RunRecord]) -> Vec<Time> {
    let mut times: HashMap<&str, BinaryHeap<Reverse<Time>>> = HashMap::new();
    for run in runs {
        times.entry(&run.task.project).or_default().push(Reverse(run.created));
    }
    runs.iter().filter_map(|run| Some(times.get_mut(run.task.project.as_str())?.pop()?.0)).collect()
}
