//! Budgets: how much of each is spent, and what work a spent one holds.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Error, Result, SessionId, TaskName, Time, Usage,
    calendar::{Calendar, Period},
    text::slug,
    usage::{Book, Folders, dollars, rounded, sum},
};

const NEAR: f64 = 0.8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema, ToSchema)]
pub struct Budget {
    /// # For each
    pub per: Per,
    /// # Tokens
    /// Of every kind, cached ones included.
    #[serde(default)]
    pub tokens: Option<u64>,
    /// # Dollars
    /// With both, whichever is reached first counts.
    #[serde(default)]
    pub usd: Option<f64>,
    /// # Project
    /// Without it, it is for all work.
    #[serde(default)]
    pub project: Option<String>,
    /// # Only warn
    /// It holds no work.
    #[serde(default)]
    #[schema(required)]
    pub warn: bool,
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    ToSchema,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Per {
    Task,
    Session,
    Group,
    Day,
    Week,
    Month,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BudgetStatus {
    pub name: String,
    #[serde(flatten)]
    pub budget: Budget,
    /// The task, session or group that these figures are for.
    pub subject: Option<String>,
    pub used: Usage,
    /// From 0, and past 1 once it is overspent.
    pub share: f64,
    /// When its period ends.
    pub resets: Option<Time>,
    /// From 80%: one or two sentences.
    pub notice: Option<String>,
    /// Why it holds work. It has no running figure, since each waiting run stores it.
    #[serde(skip)]
    hold: Option<String>,
}

/// A run or a session, as far as budgets tell them apart.
#[derive(Debug, Clone, Default)]
pub struct Spender {
    pub project: Option<String>,
    pub task: Option<TaskName>,
    pub session: Option<SessionId>,
    pub group: Option<String>,
}

pub struct Reckoning<'a> {
    pub book: &'a Book,
    pub folders: &'a Folders,
    pub calendar: Calendar,
    pub now: Time,
}

impl Budget {
    pub fn require_amount(&self) -> Result<()> {
        let amounts: Vec<f64> = self.tokens.map(|tokens| tokens as f64).into_iter().chain(self.usd).collect();
        if amounts.is_empty() || amounts.iter().any(|amount| !(*amount > 0.0 && *amount < 1e18)) {
            return Err(Error::usage("A budget needs an amount above 0, and of at most 18 digits.")
                .hint("Give a number of tokens or of dollars."));
        }
        Ok(())
    }

    fn is_for(&self, project: Option<&str>) -> bool {
        self.project.is_none() || self.project.as_deref() == project
    }

    fn period(&self) -> Option<Period> {
        match self.per {
            Per::Day => Some(Period::Day),
            Per::Week => Some(Period::Week),
            Per::Month => Some(Period::Month),
            Per::Task | Per::Session | Per::Group => None,
        }
    }

    fn subject(&self, spender: &Spender) -> Option<String> {
        match self.per {
            Per::Task => spender.task.as_ref().map(|task| task.id.to_string()),
            Per::Session => spender.session.as_ref().map(SessionId::to_string),
            Per::Group => spender.group.as_deref().map(slug),
            Per::Day | Per::Week | Per::Month => None,
        }
    }
}

impl Reckoning<'_> {
    /// One for a period. Otherwise one for each of these spenders that is near it, or else for the nearest.
    pub fn statuses(&self, name: &str, budget: &Budget, spenders: &[Spender]) -> Vec<BudgetStatus> {
        if let Some((start, end)) = budget.period().map(|period| self.calendar.around(period, self.now)) {
            let spending = self
                .book
                .since(start, self.folders)
                .filter(|spent| spent.at < end && budget.is_for(spent.project));
            return vec![self.status(name, budget, None, sum(spending.map(|spent| spent.usage)), Some(end))];
        }
        let mut seen = BTreeSet::new();
        let status = |spender: &Spender| {
            let subject = budget.subject(spender).filter(|subject| seen.insert(subject.clone()))?;
            let used = match budget.per {
                Per::Task => self.book.of_task(spender.task.as_ref()?),
                Per::Session => self.book.of_session(spender.session.as_ref()?),
                _ => self.book.of_owners(|owner| {
                    owner.group.as_deref().is_some_and(|it| slug(it) == subject)
                        && budget.is_for(owner.project.as_deref())
                }),
            };
            Some(self.status(name, budget, Some(subject), Some(used?), None))
        };
        let mut all: Vec<_> =
            spenders.iter().filter(|it| budget.is_for(it.project.as_deref())).filter_map(status).collect();
        all.sort_by(|a, b| b.share.total_cmp(&a.share));
        all.push(self.status(name, budget, None, None, None));
        all.truncate(all.partition_point(|it| it.share >= NEAR).max(1));
        all
    }

    fn status(
        &self,
        name: &str,
        budget: &Budget,
        subject: Option<String>,
        used: Option<Usage>,
        resets: Option<Time>,
    ) -> BudgetStatus {
        let used = used.unwrap_or_default();
        let cost = used.cost_usd.unwrap_or(0.0);
        let shares = [
            budget.tokens.map(|most| {
                (
                    used.tokens() as f64 / most as f64,
                    format!("{} of {} tokens", rounded(used.tokens()), rounded(most)),
                )
            }),
            budget.usd.map(|most| (cost / most, format!("{} of {}", dollars(cost), dollars(most)))),
        ];
        let (share, amounts) =
            shares.into_iter().flatten().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let whose = subject.as_ref().map_or(String::new(), |subject| format!(" for {subject}"));
        let until =
            resets.map_or(String::new(), |time| format!(" or it resets at {}", time.local_clock(self.now)));
        let paused = if subject.is_some() { "It" } else { "Work" };
        let notice = (share >= NEAR).then(|| match share {
            ..1.0 => format!("The budget `{name}` is nearly spent{whose}: {amounts}."),
            _ if budget.warn => format!("The budget `{name}` is spent{whose}: {amounts}. It only warns."),
            _ => format!(
                "The budget `{name}` is spent{whose}: {amounts}. {paused} is paused until you raise it{until}."
            ),
        });
        let hold = (share >= 1.0 && !budget.warn).then(|| {
            format!("The budget `{name}` is spent{whose}. {paused} is paused until you raise it{until}.")
        });
        BudgetStatus { name: name.into(), budget: budget.clone(), subject, used, share, resets, notice, hold }
    }
}

/// Why this spender may not work now.
pub fn hold(statuses: &[BudgetStatus], spender: &Spender) -> Option<Error> {
    let covers = |it: &&BudgetStatus| {
        it.budget.is_for(spender.project.as_deref()) && it.subject == it.budget.subject(spender)
    };
    let reason = statuses.iter().filter(covers).find_map(|status| status.hold.clone())?;
    Some(Error::refused(reason).hint("`agentboard budget set` raises it."))
}
