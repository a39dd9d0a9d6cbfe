//! `backup`, `restore` and `journal`.

use std::path::PathBuf;

use agentboard_client::{Client, variable};
use agentboard_config::{ConfigFile, DATABASE_VARIABLE, Home};
use agentboard_engine::storage;
use agentboard_model::{Context as _, Error, NewBackup, Result, Time, Transfer, text::counted};
use clap::{Args, Subcommand};

use super::{Context, absolute, connect};
use crate::output::{self, Progress};

#[derive(Args)]
pub struct Backup {
    /// Where it goes [default: agentboard-TIME.tar.gz]
    file: Option<PathBuf>,
}

#[derive(Args)]
pub struct Restore {
    file: PathBuf,
    /// Do it although this home has tasks or a history; those are set aside
    #[arg(long)]
    replace: bool,
}

#[derive(Subcommand)]
pub enum Journal {
    /// Move it between its file and PostgreSQL; sessions keep running
    Move {
        /// A postgres:// address; `postgres` for the one that is set; or `sqlite`
        to: String,
        /// Overwrite a journal that is there already
        #[arg(long)]
        replace: bool,
    },
}

impl Backup {
    pub fn run(self, context: &Context) -> Result<()> {
        let name = PathBuf::from(format!("agentboard-{}.tar.gz", Time::now().file_stamp()));
        let path = match self.file {
            Some(folder) if folder.is_dir() => folder.join(name),
            file => file.unwrap_or(name),
        };
        let (client, progress) = (connect()?, Progress::new("Saving."));
        let backup = client.back_up(&NewBackup { path: absolute(&path)? })?;
        drop(progress);
        context.show(&backup, |backup| {
            output::say(backup.path.display());
            output::hint("It has your vault, settings and journal. Your repositories have the code, and are not in it.");
        });
        Ok(())
    }
}

impl Restore {
    pub fn run(self, context: &Context) -> Result<()> {
        let done = while_stopped(async |home| storage::restore(home, &self.file, self.replace).await)?;
        context.show(&done, |done| report("Restored", done));
        Ok(())
    }
}

impl Journal {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self::Move { to, replace } = self;
        let usage = |cause: String| Error::usage(cause).hint("Give a postgres:// address, or `sqlite`.");
        let to = match to.to_lowercase().as_str() {
            "sqlite" => None,
            "postgres" | "postgresql" => {
                let set = Home::database(&ConfigFile::open(Home::locate()?.config())?.settings())?;
                Some(set.ok_or_else(|| usage(format!("Neither {DATABASE_VARIABLE} nor `database` is set.")))?)
            }
            _ => Some(to.parse().map_err(|cause| usage(format!("The journal cannot go there: {cause}.")))?),
        };
        let done = while_stopped(async |home| storage::move_journal(home, to, replace).await)?;
        context.show(&done, |done| report("Moved", done));
        Ok(())
    }
}

/// A daemon that was running is started again, whatever comes of it.
fn while_stopped(work: impl AsyncFnOnce(&Home) -> Result<Transfer>) -> Result<Transfer> {
    if variable("AGENTBOARD_TOKEN").is_some() {
        return Err(
            Error::refused("This is for the owner, on the daemon's machine.").hint("Unset AGENTBOARD_TOKEN.")
        );
    }
    let (home, runtime) = (Home::locate()?.create()?, tokio::runtime::Runtime::new().context("start")?);
    let (stopped, _progress) = (Client::stop_daemon(drop)?, Progress::new("Copying."));
    let done = runtime.block_on(work(&home));
    // The journal may still be open after a failure.
    runtime.shutdown_background();
    if let Some(Err(error)) = stopped.map(|_| connect()) {
        output::warn(format!("The daemon has not started again. {error}"));
    }
    done
}

fn report(what: &str, Transfer { journal, rows, notes }: &Transfer) {
    output::say(format!("{what}. The journal is {journal}, with {}.", counted(*rows, "row")));
    notes.iter().for_each(output::say);
}
