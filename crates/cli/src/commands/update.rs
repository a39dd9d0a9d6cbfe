use std::{
    thread,
    time::{Duration, Instant},
};

use agentboard_client::Client;
use agentboard_model::{Error, Result, release::UpdateStatus};
use clap::Args;

use super::{Context, connect};
use crate::output::{self, Progress};

const RESTART_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Args)]
pub struct Update {
    /// Only say whether there is a newer one
    #[arg(long)]
    check: bool,
}

impl Update {
    pub fn run(self, context: &Context) -> Result<()> {
        let (client, progress) = (connect()?, Progress::new("Looking for a newer agentboard."));
        let mut status = client.check_updates()?;
        let before = status.version.clone();
        if status.newer.as_ref().is_some_and(|newer| newer.by_hand.is_none() && !self.check) {
            progress.set("Installing it.");
            status = client.install_update()?;
            if let Some(newer) = status.newer.take_if(|newer| newer.installed && newer.restarts) {
                status.version = await_restart(newer.version)?;
            }
        }
        drop(progress);
        context.show(&status, |UpdateStatus { version, newer, .. }| match newer {
            Some(newer) => output::say(newer),
            None if *version == before => output::say(format!("agentboard {version} is the latest.")),
            None => output::say(format!("Updated from {before} to {version}. Sessions have kept running.")),
        });
        Ok(())
    }
}

fn await_restart(version: String) -> Result<String> {
    let began = Instant::now();
    let running = || Client::find(drop).ok()??.daemon().ok();
    while running().is_none_or(|daemon| daemon.version != version) {
        if began.elapsed() > RESTART_PATIENCE {
            return Err(Error::failed(format!(
                "agentboard {version} is installed, but its daemon has not started."
            ))
            .hint("`agentboard daemon restart` says why."));
        }
        thread::sleep(Duration::from_millis(50));
    }
    Ok(version)
}
