//! The whole product on a throwaway repository and home. Everything is real but the agent, which is a script.

pub mod agent;
mod board;
mod stage;
mod tour;

use std::io::{self, IsTerminal};

use agentboard_model::{Context, Result};
use agentboard_os::signals::{Signal, Signals};
use clap::Args;
use stage::Stage;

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
        let ending = async { Signals::listen(&[Signal::Interrupt, Signal::Terminate, Signal::Hangup]) };
        let mut ending = runtime.block_on(ending).context("listen for signals")?;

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
            runtime.block_on(ending.next());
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
