use agentboard_model::{QueueChange, QueueStatus, Result, text::counted};
use clap::{Args, ValueEnum};

use super::{Context, budget, connect};
use crate::output;

#[derive(Args)]
pub struct Queue {
    action: Option<Action>,
    /// How many tasks run at once
    #[arg(long, value_name = "N")]
    parallel: Option<u32>,
    /// How many of them on one account; 0 is 2 for a built-in agent, and no limit for others
    #[arg(long, value_name = "N")]
    per_account: Option<u32>,
    /// How many of them in this group, such as billing=1; 0 is no limit (repeatable)
    #[arg(long, value_name = "NAME=N", value_parser = group_limit)]
    group: Vec<(String, u32)>,
    /// Start nothing new while so many tasks wait for review; 0 is no limit
    #[arg(long, value_name = "N")]
    max_reviews: Option<u32>,
    /// Have a light model pick the agent and model of plain lines
    #[arg(long, value_name = "on|off", value_parser = crate::commands::switch)]
    route: Option<bool>,
    /// Have a task wait for a parked account, and carry on by itself
    #[arg(long, value_name = "on|off", value_parser = crate::commands::switch)]
    wait_for_accounts: Option<bool>,
    /// Let a task that names its agent move to another at a usage limit
    #[arg(long, value_name = "on|off", value_parser = crate::commands::switch)]
    switch_agents: Option<bool>,
    /// Keep this machine awake while work runs
    #[arg(long, value_name = "on|off", value_parser = crate::commands::switch)]
    keep_awake: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Action {
    /// Start new tasks
    On,
    /// Start no new task; those under way carry on
    Off,
    /// Also stop those under way, keeping their work and conversations
    Pause,
    /// Carry on after a pause
    Resume,
    /// Retry every task that has failed
    RetryFailed,
}

impl Queue {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        let either = |yes, no| self.action.filter(|it| [yes, no].contains(it)).map(|it| it == yes);
        let (enabled, paused) = (either(Action::On, Action::Off), either(Action::Pause, Action::Resume));
        let Self {
            parallel,
            per_account,
            max_reviews,
            route,
            wait_for_accounts: resume,
            switch_agents,
            keep_awake,
            ..
        } = self;
        let change = QueueChange {
            enabled,
            paused,
            parallel,
            per_account,
            groups: self.group.into_iter().collect(),
            max_reviews,
            route,
            resume,
            switch_agents,
            keep_awake,
        };
        let status =
            if change == QueueChange::default() { client.queue()? } else { client.change_queue(&change)? };
        if self.action == Some(Action::RetryFailed) {
            context.show(&client.retry_failed(context.project())?, |tasks| {
                output::say(format!("Retrying {}.", counted(tasks.len(), "task")))
            });
            return Ok(());
        }
        budget::notices(&client.budgets()?);
        context.show(
            &status,
            |QueueStatus { enabled, parallel, running, queued, reason, groups, .. }| {
                let switch = if *enabled { "on" } else { "off" };
                output::say(format!(
                    "The queue is {switch}: {running} of {parallel} running, {queued} waiting."
                ));
                groups.iter().for_each(|(name, count)| {
                    output::say(format!("The group {name} runs {count} at a time."))
                });
                reason.iter().for_each(output::say);
            },
        );
        Ok(())
    }
}

fn group_limit(text: &str) -> Result<(String, u32), &'static str> {
    text.rsplit_once('=')
        .and_then(|(name, count)| Some((name.into(), count.parse().ok()?)))
        .ok_or("give NAME=N")
}
