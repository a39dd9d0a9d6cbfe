//! The queue: which runs start or pause, and seeing to it that every unsettled run has its loop.

mod judging;
mod status;

use std::sync::Arc;

use agentboard_journal::RunRecord;
use agentboard_model::{
    Change, Error, Phase, Result, Time,
    budget::{self, BudgetStatus},
    queue::{self, ALL_IS_PAUSED, Verdict},
};
use futures_util::future::join_all;
use tokio::sync::{Mutex, watch};

use crate::{
    Accounts, Budgets, Events, Ledger, Machine, Projects, Runs,
    events::{RETRY, sleep_until},
    vigil,
};

#[derive(Clone)]
pub struct Queue {
    machine: Arc<Machine>,
    events: Events,
    projects: Projects,
    runs: Runs,
    accounts: Accounts,
    budgets: Budgets,
    ledger: Ledger,
    pub(crate) passing: Arc<Mutex<()>>,
    has_work: watch::Sender<bool>,
}

/// What could make another pass worth taking.
struct Outlook {
    /// An account's return, or the end of a budget's period.
    turning_point: Option<Time>,
    /// When the router's time is up.
    routed: Option<Time>,
    /// A working run reports every tool call, which usually frees no slot and breaks no hold.
    minds_working: bool,
}

impl Queue {
    pub(crate) fn new(
        machine: Arc<Machine>,
        events: Events,
        projects: Projects,
        runs: Runs,
        accounts: Accounts,
        budgets: Budgets,
        ledger: Ledger,
    ) -> Self {
        let has_work = vigil::start(machine.clone());
        Self { machine, events, projects, runs, accounts, budgets, ledger, passing: Arc::default(), has_work }
    }

    pub(crate) async fn run(self) {
        let mut listener = self.events.listen();
        loop {
            let Ok(outlook) =
                self.judge().await.inspect_err(|error| tracing::warn!("The queue did not move: {error}"))
            else {
                tokio::time::sleep(RETRY).await;
                continue;
            };
            let could_move_it = |change: &Change| match change {
                Change::Run { phase, .. } => *phase != Phase::Working || outlook.minds_working,
                Change::Settings
                | Change::Vault
                | Change::Task { .. }
                | Change::Accounts
                | Change::Hosts
                | Change::Usage { .. } => true,
                _ => false,
            };
            tokio::select! {
                () = listener.until(could_move_it) => {}
                () = sleep_until(outlook.routed) => {}
                () = sleep_until(outlook.turning_point) => self.events.announce(Change::Accounts).await,
            }
        }
    }

    /// Starts what may start, and has every other waiting run say what it waits for.
    pub(crate) async fn pass(&self) -> Result<()> {
        self.judge().await.map(drop)
    }

    async fn judge(&self) -> Result<Outlook> {
        let _one_at_a_time = self.passing.lock().await;
        let (runs, now) = (self.runs.unsettled().await?, Time::now());
        for run in runs.iter().filter(|run| !run.is_waiting() || run.has_chores()) {
            self.runs.ensure_loop(run);
        }
        let budgets =
            self.budgets.settled_statuses(&Vec::from_iter(runs.iter().map(RunRecord::spender))).await;
        let held: Vec<_> = runs.iter().filter_map(|run| Some((run, self.hold(run, &budgets)?))).collect();
        let pausing = held
            .iter()
            .filter(|(run, _)| run.is_at_work())
            .map(|(run, why)| self.runs.pause(run, why.message.clone()));
        join_all(pausing).await.into_iter().collect::<Result<()>>()?;

        let slots = self.slots(&runs).await;
        let (queued, waiting) = self.waiting(&runs, &slots, &budgets).await?;
        let changes = slots.accounts.iter().filter_map(|account| account.next_change(now));
        let turning_point = changes.chain(budgets.iter().filter_map(|budget| budget.resets)).min();
        let will_return = |id: &String| {
            slots.accounts.iter().any(|it| it.id == *id && it.returns(now).is_some() && !it.is_signed_out())
        };
        let awaits_account = waiting.iter().any(|it| {
            it.hold.is_none()
                && (slots.enabled || it.resuming)
                && it.accounts.iter().flatten().any(will_return)
        });
        let mut is_busy =
            runs.iter().any(|run| run.uses_time() || (run.phase.is_underway() && run.phase != Phase::Queued));
        for (run, verdict) in queued.iter().zip(queue::decide(&waiting, slots)) {
            is_busy |= matches!(verdict, Verdict::Start { .. });
            self.runs
                .apply(run, self.consent_hold(run).map_or(verdict, |ask| Verdict::Flag(ask.to_string())))
                .await?;
        }
        self.has_work.send_replace(is_busy || awaits_account);
        let routed = queued.iter().filter_map(|run| run.routing).filter(|time| now < *time).min();
        Ok(Outlook { turning_point, routed, minds_working: !is_busy || !held.is_empty() })
    }

    /// Why its agent must not work now.
    fn hold(&self, run: &RunRecord, budgets: &[BudgetStatus]) -> Option<Error> {
        self.machine
            .settings()
            .queue
            .paused
            .then(|| Error::refused(ALL_IS_PAUSED).hint("`agentboard queue resume` carries on."))
            .or_else(|| budget::hold(budgets, &run.spender()))
            .or_else(|| self.accounts.objection(run))
            .or_else(|| self.consent_hold(run))
    }

    /// Without its set-up, an agent's time would be wasted.
    fn consent_hold(&self, run: &RunRecord) -> Option<Error> {
        let (slug, is_new) =
            (&run.task.project, run.is_waiting() && run.checkout.is_none() && run.workspace.is_none());
        is_new.then(|| self.projects.require_answer(slug).err())?
    }
}
