use std::{fs, path::Path};

use agentboard_client::Client;
use agentboard_config::Home;
use agentboard_model::{Context as _, Error, Result, Uninstalled};
use clap::Args;

use super::{Context, connect};
use crate::output::{self, Progress};

#[derive(Args)]
pub struct Uninstall {
    /// Keep your tasks, notes, settings, history and worktrees
    #[arg(long)]
    keep_data: bool,
    /// Do not ask first
    #[arg(long)]
    yes: bool,
}

impl Uninstall {
    pub fn run(self, context: &Context) -> Result<()> {
        let (Self { keep_data, yes }, home) = (self, Home::locate()?);
        if agentboard_client::variable("AGENTBOARD_SESSION")
            .or(agentboard_client::variable("AGENTBOARD_TOKEN"))
            .is_some()
        {
            return Err(Error::refused("Uninstalling is for the owner, from outside any session.")
                .hint("Run it in a plain terminal."));
        }
        let data = if keep_data {
            String::new()
        } else {
            format!(", and delete the tasks, notes, skills and history in {}", home.root().display())
        };
        if !yes && !output::agrees(&format!("Stop all sessions{data}?"), false) {
            return Err(Error::refused("Nothing was removed.").hint("In a script, give --yes."));
        }
        let (client, progress) = (connect()?, Progress::new("Taking back what agentboard wrote."));
        let vault = client.daemon()?.vault;
        let mut report = client.uninstall(&agentboard_model::Uninstall { keep_data })?;
        Client::stop_daemon(output::warn)?;
        let starter = super::login::uninstall(&home.create()?)?;
        report.removed.extend(starter.map(|file| format!("{}, which started the daemon", file.display())));
        if !keep_data && home.database_note().exists() {
            report.kept.push("The journal in PostgreSQL. Drop its database yourself.".into());
        }
        let data = if keep_data { Vec::new() } else { home.data() };
        home.caches().iter().chain(&data).try_for_each(|path| delete(path))?;
        // Whatever is still there holds something that is not ours to delete.
        let worktrees =
            fs::read_dir(home.worktrees()).into_iter().flatten().flatten().map(|entry| entry.path());
        worktrees
            .chain([home.worktrees(), home.accounts(), home.root().into()])
            .for_each(|it| drop(fs::remove_dir(it)));
        drop(progress);
        report.removed.extend((!keep_data).then(|| {
            format!(
                "The vault, the settings, the history and the pool of skills in {}",
                home.root().display()
            )
        }));
        let kept = [
            (keep_data, home.root(), "your data"),
            (!keep_data, &home.accounts(), "your accounts' sign-ins and conversations"),
            (!keep_data, &home.worktrees(), "folders that no task or session has"),
            (!keep_data, &vault, "your vault, which is not in our home"),
        ];
        let kept = kept.into_iter().filter(|(applies, path, _)| *applies && path.exists());
        report.kept.extend(kept.map(|(_, path, what)| format!("{}: {what}.", path.display())));
        context.show(&report, |Uninstalled { removed, kept }| {
            output::say("Uninstalled.");
            output::section("Removed", &removed.join("\n"));
            output::section("Kept", &kept.join("\n"));
            output::hint("\nSnapshots of discarded work stay in your repositories, under refs/agentboard. Last, delete the agentboard program itself.");
        });
        Ok(())
    }
}

/// A link goes, and what it points at stays.
fn delete(path: &Path) -> Result<()> {
    let deleted = match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => agentboard_os::files::unlink(path),
        Err(_) => Ok(()),
    };
    deleted.context(format!("delete {}", path.display()))
}
