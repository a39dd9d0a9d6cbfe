//! The queue as a person sees and sets it, with its accounts and budgets.

use agentboard_config::Value;
use agentboard_journal::{RunRecord, SessionRecord};
use agentboard_model::{
    Account, Error, QueueChange, QueueStatus, Result, Time,
    budget::BudgetStatus,
    group,
    queue::{self, ALL_IS_PAUSED},
};

use super::Queue;

impl Queue {
    pub async fn status(&self) -> Result<QueueStatus> {
        let (runs, all) = (self.runs.unsettled().await?, self.machine.settings());
        let (settings, groups) = (&all.queue, all.groups.iter());
        Ok(QueueStatus {
            enabled: settings.enabled,
            paused: settings.paused,
            parallel: settings.parallel.get(),
            per_account: settings.per_account.map(usize::from),
            groups: groups.filter_map(|(name, it)| Some((name.clone(), it.parallel?.get()))).collect(),
            max_reviews: settings.max_reviews,
            route: settings.route,
            resume: settings.resume,
            switch_agents: settings.switch_agents,
            keep_awake: settings.keep_awake,
            running: runs.iter().filter(|run| run.holds_slot() && run.host.is_none()).count(),
            queued: runs.iter().filter(|run| run.is_waiting()).count(),
            reason: if settings.paused {
                Some(ALL_IS_PAUSED.into())
            } else {
                self.all_parked(&runs).await.or(self.backed_up(&runs))
            },
        })
    }

    /// Pausing returns once every run's agent has ended.
    pub async fn change(&self, change: QueueChange) -> Result<QueueStatus> {
        if change.parallel == Some(0) {
            return Err(Error::usage("The queue cannot run 0 at a time.")
                .hint("`agentboard queue off` has it start nothing."));
        }
        let group = |(name, count): (&String, &u32)| {
            Ok((self.machine.settings().group_name(&group::name(name)?), *count))
        };
        for (name, count) in change.groups.iter().map(group).collect::<Result<Vec<_>>>()? {
            self.machine.config.set(&["groups", &name], [("parallel", limit(count))])?;
        }
        let switches = [
            ("enabled", change.enabled),
            ("paused", change.paused),
            ("route", change.route),
            ("resume", change.resume),
            ("switch_agents", change.switch_agents),
            ("keep_awake", change.keep_awake),
        ];
        let counts = [("parallel", change.parallel), ("max_reviews", change.max_reviews)];
        let values = (switches.map(|(key, on)| (key, on.map(Value::from))).into_iter())
            .chain(counts.map(|(key, count)| (key, count.map(|count| i64::from(count).into()))));
        let per_account = change.per_account.map(|count| ("per_account", limit(count)));
        self.machine
            .config
            .set(&["queue"], values.filter(|(_, value)| value.is_some()).chain(per_account))?;
        self.pass().await?;
        self.status().await
    }

    pub async fn accounts(&self) -> Result<Vec<Account>> {
        Ok(self.accounts.in_use(&self.runs.unsettled().await?).await)
    }

    /// Has it take runs again now.
    pub async fn resume_account(&self, name: &str) -> Result<Account> {
        let account = self.accounts.resume(name).await?;
        self.pass().await.map(|()| account)
    }

    /// After reading what the logs have gained.
    pub async fn fresh_budgets(&self) -> Result<Vec<BudgetStatus>> {
        let _ = self.ledger.catch_up().await;
        self.budgets().await
    }

    pub(crate) async fn budgets(&self) -> Result<Vec<BudgetStatus>> {
        if self.machine.settings().budgets.is_empty() {
            return Ok(Vec::new());
        }
        let (runs, sessions) = (self.runs.unsettled().await?, self.events.journal.live_sessions().await?);
        let own = sessions.iter().filter(|session| session.task.is_none()).map(SessionRecord::spender);
        Ok(self.budgets.statuses(&Vec::from_iter(runs.iter().map(RunRecord::spender).chain(own))))
    }

    pub fn budget_warnings(&self) -> Vec<Error> {
        self.budgets.warnings()
    }

    /// Says so if every account that a waiting run could use is parked.
    async fn all_parked(&self, runs: &[RunRecord]) -> Option<String> {
        if !self.accounts.has_trouble() {
            return None;
        }
        let slots = self.slots(runs).await;
        let usable: Vec<String> = self
            .waiting(runs, &slots, &[])
            .await
            .ok()?
            .1
            .into_iter()
            .flat_map(|it| it.accounts.concat())
            .collect();
        let is_usable = |account: &&Account| {
            account.parallel != Some(0) && (usable.is_empty() || usable.contains(&account.id))
        };
        queue::all_parked(&slots.accounts.iter().filter(is_usable).collect::<Vec<_>>(), Time::now())
    }
}

/// A limit of 0 is taken out of the settings.
fn limit(count: u32) -> Option<Value> {
    (count > 0).then(|| i64::from(count).into())
}
