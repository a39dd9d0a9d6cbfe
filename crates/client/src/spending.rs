//! The routes of accounts, usage, prices and budgets.

use agentboard_model::{
    Account, AccountChange, AccountSwitch, NewAccount, Result, Session, SessionId,
    budget::{Budget, BudgetStatus},
    usage::{Overview, Prices, UsageFilter, UsageReport},
};
use reqwest::Method;

use crate::Client;

impl Client {
    pub fn accounts(&self) -> Result<Vec<Account>> {
        self.get(&["accounts"])
    }

    pub fn add_account(&self, new: &NewAccount) -> Result<Account> {
        self.post(&["accounts"], new)
    }

    pub fn change_account(&self, id: &str, change: &AccountChange) -> Result<Account> {
        self.patch(&["accounts", id], change)
    }

    pub fn remove_account(&self, id: &str) -> Result<Account> {
        self.delete(&["accounts", id])
    }

    pub fn resume_account(&self, id: &str) -> Result<Account> {
        self.post(&["accounts", id, "resume"], &())
    }

    pub fn switch_account(&self, session: &SessionId, switch: &AccountSwitch) -> Result<Session> {
        self.post(&["sessions", session.as_str(), "switch-account"], switch)
    }

    pub fn usage(&self, filter: &UsageFilter) -> Result<UsageReport> {
        self.fetch(self.request(Method::GET, &["usage"]).query(filter))
    }

    pub fn overview(&self, project: Option<&str>) -> Result<Overview> {
        self.fetch(self.request(Method::GET, &["usage", "overview"]).query(&[("project", project)]))
    }

    /// `format` is `csv` or `json`.
    pub fn export_usage(&self, filter: &UsageFilter, format: &str) -> Result<String> {
        let request =
            self.request_to(Method::GET, format!("{}.{format}", self.address(&["usage", "export"])));
        let bytes = self.send(request.query(filter))?.bytes();
        Ok(String::from_utf8_lossy(&bytes.map_err(|cause| self.unreachable(&cause))?).into())
    }

    pub fn prices(&self, refresh: bool) -> Result<Prices> {
        if refresh { self.post(&["prices", "refresh"], &()) } else { self.get(&["prices"]) }
    }

    pub fn budgets(&self) -> Result<Vec<BudgetStatus>> {
        self.get(&["budgets"])
    }

    pub fn set_budget(&self, name: &str, budget: &Budget) -> Result<Vec<BudgetStatus>> {
        self.put(&["budgets", name], budget)
    }

    pub fn remove_budget(&self, name: &str) -> Result<Vec<BudgetStatus>> {
        self.delete(&["budgets", name])
    }
}
