//! The whole product on a throwaway repository and home. Everything is real but the agent, which is a script.

pub mod agent;
mod board;
mod stage;
mod tour;

use std::io::{self, IsTerminal};

use agentboard_model::{Context, Result};
use clap::Args;
use stage::Stage;
use tokio::signal::unix::{SignalKind, signal};

use super::url::open_in_browser;
use crate::output::{self, Progress};

#[derive(Args)]
pub struct Demo {
    /// Serve a full board until Ctrl+C [the default in a terminal]
    #[arg(long)]
    web: bool,
    /// Take one task to a merge with the CLI, and end [the default in a script]
    #[arg(long, conflicts_with = "web")]
    cli: bool,
    /// Keep the repository and the home, to look around in
    #[arg(long)]
    keep: bool,
}

impl Demo {
    pub fn run(self) -> Result<()> {
        // From here on a signal ends the demo by way of its clean-up.
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().build().context("start the demo")?;
        let listen = |kind| runtime.block_on(async { signal(kind) }).context("listen for signals");
        let (mut interrupt, mut terminate, mut hangup) = (
            listen(SignalKind::interrupt())?,
            listen(SignalKind::terminate())?,
            listen(SignalKind::hangup())?,
        );

        let folder = tempfile::Builder::new().prefix("agentboard-demo-").disable_cleanup(self.keep).tempdir();
        let folder = folder.context("make a folder for the demo")?;
        output::say("This demo uses a throwaway repository and a scripted agent. No AI model is involved,");
        output::say("and nothing of yours is read or changed. Everything else is real.");
        let stage = Stage::build(folder.path())?;
        if self.web || (io::stdout().is_terminal() && !self.cli) {
            let progress = Progress::new("Running a few tasks, to fill the board.");
            let link = board::fill(&stage)?;
            drop(progress);
            open_in_browser(&link);
            output::say(
                "Answer the question in the inbox, review the finished task, and merge it. Ctrl+C ends the demo.",
            );
            runtime.block_on(async {
                tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {}, _ = hangup.recv() => {} }
            });
        } else {
            tour::play(&stage)?;
            output::say(
                "\n`agentboard demo --web` shows the web app, on a board with something in every column.",
            );
        }

        if self.keep {
            output::say(format!(
                "\nKept. Look around with AGENTBOARD_HOME={} agentboard",
                stage.home().display()
            ));
        }
        output::say("\nNow with a real agent: run `agentboard` in a repository of your own.");
        Ok(())
    }
}
