//! Setting budgets, and telling how each stands.

use std::sync::Arc;

use agentboard_model::{
    Error, Result, Time,
    budget::{self, Budget, BudgetStatus, Reckoning, Spender},
    calendar::Calendar,
    fields,
};

use crate::{Ledger, Machine, Projects};

#[derive(Clone)]
pub struct Budgets {
    pub(crate) machine: Arc<Machine>,
    pub(crate) projects: Projects,
    pub(crate) ledger: Ledger,
}

impl Budgets {
    pub fn set(&self, name: &str, budget: Budget) -> Result<()> {
        budget.require_amount()?;
        let project = budget.project.map(|name| self.projects.find(&name)).transpose()?;
        let values = [
            ("per", Some(budget.per.to_string().into())),
            ("tokens", budget.tokens.map(|tokens| tokens.cast_signed().into())),
            ("usd", budget.usd.map(Into::into)),
            ("project", project.map(|project| project.slug.into())),
            ("warn", budget.warn.then(|| true.into())),
        ];
        let is_known = self.machine.settings().budgets.contains_key(name);
        self.machine
            .config
            .set(&["budgets", &if is_known { name.into() } else { fields::key("budget", name)? }], values)
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        if !self.machine.settings().budgets.contains_key(name) {
            return Err(Error::not_found(format!("There is no budget `{name:.60}`."))
                .hint("`agentboard budget list` shows them."));
        }
        self.machine.config.set(&["budgets"], [(name, None)])
    }

    /// A budget for each task, session or group is reckoned for these.
    pub(crate) fn statuses(&self, spenders: &[Spender]) -> Vec<BudgetStatus> {
        let settings = self.machine.settings();
        if settings.budgets.is_empty() {
            return Vec::new();
        }
        let usable = settings.budgets.iter().filter(|(_, budget)| budget.require_amount().is_ok());
        let slug = |name: &String| self.projects.find(name).map_or(name.clone(), |project| project.slug);
        let budgets: Vec<_> = usable
            .map(|(name, it)| (name, Budget { project: it.project.as_ref().map(slug), ..it.clone() }))
            .collect();
        let (folders, book) = (self.projects.folders(), self.ledger.book());
        let reckoning =
            Reckoning { book: &book, folders: &folders, calendar: Calendar::local(), now: Time::now() };
        budgets.iter().flat_map(|(name, budget)| reckoning.statuses(name, budget, spenders)).collect()
    }

    /// The same, once what was spent while the daemon was away is known.
    pub(crate) async fn settled_statuses(&self, spenders: &[Spender]) -> Vec<BudgetStatus> {
        if !self.machine.settings().budgets.is_empty() {
            self.ledger.first_reading().await;
        }
        self.statuses(spenders)
    }

    pub(crate) async fn require_room(&self, project: Option<&str>) -> Result<()> {
        self.require_room_for(Spender { project: project.map(str::to_owned), ..Spender::default() }).await
    }

    pub(crate) async fn require_room_for(&self, spender: Spender) -> Result<()> {
        budget::hold(&self.settled_statuses(std::slice::from_ref(&spender)).await, &spender)
            .map_or(Ok(()), Err)
    }

    /// A budget for a project that is not there would hold nothing.
    pub(crate) fn warnings(&self) -> Vec<Error> {
        let warning = |(name, budget): (&String, &Budget)| {
            let error = self.projects.find(budget.project.as_ref()?).err()?;
            Some(Error { message: format!("The budget `{name}` holds nothing. {}", error.message), ..error })
        };
        self.machine.settings().budgets.iter().filter_map(warning).collect()
    }
}
