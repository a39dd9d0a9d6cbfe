use agentboard_model::{QueueChange, QueueStatus, Result};
use clap::{Args, ValueEnum};

use super::{Context, connect};
use crate::output;

#[derive(Args)]
pub struct Queue {
    /// With the queue off no new task starts; those under way carry on
    switch: Option<Switch>,
    /// How many tasks run at once
    #[arg(long, value_name = "N")]
    parallel: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Switch {
    On,
    Off,
}

impl Queue {
    pub fn run(self, context: &Context) -> Result<()> {
        let status = match (self.switch.map(|switch| switch == Switch::On), self.parallel) {
            (None, None) => connect()?.queue()?,
            (enabled, parallel) => connect()?.change_queue(&QueueChange { enabled, parallel })?,
        };
        context.show(&status, |QueueStatus { enabled, parallel, running, queued }| {
            let switch = if *enabled { "on" } else { "off" };
            output::say(format!("The queue is {switch}: {running} of {parallel} running, {queued} waiting."));
        });
        Ok(())
    }
}
