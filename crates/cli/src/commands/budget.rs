use agentboard_model::{
    Result,
    budget::{Budget, BudgetStatus, Per},
    usage::{dollars, rounded},
};
use clap::{ArgGroup, Subcommand};

use super::{Context, connect};
use crate::output::{self, BAD, BOLD, GOOD, NEEDS_YOU, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// List the budgets, and how much of each is spent
    List,
    /// Set one, for all work or for that of --project
    #[command(group(ArgGroup::new("amount").required(true).multiple(true)))]
    Set {
        /// task, session, group, day, week or month
        per: Per,
        /// Of every kind, cached ones included, such as 500k or 20M
        #[arg(long, group = "amount", value_parser = tokens)]
        tokens: Option<u64>,
        /// In dollars of estimated cost
        #[arg(long, group = "amount")]
        usd: Option<f64>,
        /// Only warn when it is spent, and pause nothing
        #[arg(long)]
        warn: bool,
        /// What to call it [default: PER, or PROJECT-PER]
        #[arg(long)]
        name: Option<String>,
    },
    /// Remove one; what it held carries on
    Remove { name: String },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        let budgets = match self {
            Self::List => client.budgets()?,
            Self::Set { per, tokens, usd, warn, name } => {
                let project =
                    context.project().map(|name| client.project(name)).transpose()?.map(|it| it.file.slug);
                let name =
                    name.unwrap_or(project.as_ref().map_or(per.to_string(), |slug| format!("{slug}-{per}")));
                client.set_budget(&name, &Budget { per, tokens, usd, project, warn })?
            }
            Self::Remove { name } => client.remove_budget(&name)?,
        };
        context.show(&budgets, |budgets| table(budgets));
        Ok(())
    }
}

fn tokens(text: &str) -> Result<u64, &'static str> {
    let text = text.to_lowercase().replace(['_', ','], "");
    let sizes = [("k", 1e3), ("m", 1e6), ("b", 1e9), ("", 1.0)];
    let count =
        sizes.iter().find_map(|(letter, size)| Some(text.strip_suffix(letter)?.parse::<f64>().ok()? * size));
    count
        .filter(|count| *count >= 1.0)
        .map(|count| count.round() as u64)
        .ok_or("give a number such as 500k or 20M")
}

fn table(budgets: &[BudgetStatus]) {
    if budgets.is_empty() {
        return output::hint("There are no budgets. Set one: `agentboard budget set day --usd 20`.");
    }
    let row = |BudgetStatus { name, budget, subject, used, share, notice, .. }: &BudgetStatus| {
        let scope = [
            Some(format!("each {}", budget.per)),
            budget.project.as_ref().map(|it| format!("in {it}")),
            budget.warn.then(|| "(warns)".into()),
        ];
        let amounts = [
            budget.tokens.map(|most| format!("{} of {} tokens", rounded(used.tokens()), rounded(most))),
            budget.usd.map(|most| format!("{} of {}", dollars(used.cost_usd.unwrap_or(0.0)), dollars(most))),
            (budget.usd.is_some() && used.unpriced_tokens > 0)
                .then(|| format!("{} tokens with no price", rounded(used.unpriced_tokens))),
            subject.as_ref().map(|subject| format!("by {subject}")),
        ];
        let filled = ((share * 10.0) as usize).min(10);
        let style = if *share >= 1.0 {
            BAD
        } else if notice.is_some() {
            NEEDS_YOU
        } else {
            GOOD
        };
        let bar =
            format!("{}{} {:.0}%", "█".repeat(filled), "░".repeat(10 - filled), (share * 100.0).floor());
        let joined = |parts: &[Option<String>], between| {
            parts.iter().flatten().cloned().collect::<Vec<_>>().join(between)
        };
        [(BOLD, name.clone()), (PLAIN, joined(&scope, " ")), (style, bar), (PLAIN, joined(&amounts, ", "))]
    };
    output::table(["BUDGET", "FOR", "SPENT", ""], budgets.iter().map(row));
    notices(budgets);
}

pub fn notices(budgets: &[BudgetStatus]) {
    budgets.iter().filter_map(|budget| budget.notice.clone()).for_each(output::warn);
}
