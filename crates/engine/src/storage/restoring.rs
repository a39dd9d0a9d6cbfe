//! Putting a backup in place. What it replaces is kept, and nothing that was under way then starts by itself.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use agentboard_config::{ConfigFile, Home};
use agentboard_journal::{Batch, Journal};
use agentboard_model::{Context, Error, Exit, Result, State, Time, Transfer};
use agentboard_os::files;
use flate2::read::GzDecoder;
use tempfile::TempDir;

use super::{
    backup::{JOURNAL, ORIGIN, VAULT, settings_of},
    claim, journal_name, open_at, require_set, without_daemon,
};

/// The journal goes where this home keeps its own. Call it while there is no daemon.
pub async fn restore(home: &Home, backup: &Path, replace: bool) -> Result<Transfer> {
    let (_alone, present) = (without_daemon(home).await?, ConfigFile::open(home.config())?.settings());
    let unpacked = TempDir::with_prefix_in(".restoring-", home.root()).context("unpack the backup")?;
    let staged = Home::at(unpacked.path().into());
    unpack(backup, staged.root())?;
    let (saved, config) =
        (Journal::open(&staged.root().join(JOURNAL)).await?, ConfigFile::open(staged.config())?);

    refuse_shared_worktrees(home, &staged, &saved).await?;

    let database = Home::database(&present)?;
    require_set(home, database.as_ref())?;
    let (journal, vault) = (open_at(home, database.as_ref()).await?, home.vault(&config.settings()));
    let has_files = |folder: &Path| {
        walkdir::WalkDir::new(folder).into_iter().flatten().any(|it| !it.file_type().is_dir())
    };
    let keeps_vault = !vault.starts_with(home.root()) && has_files(&vault);
    if !journal.live_sessions().await?.is_empty() && home.sessions().exists() {
        return Err(Error::refused("Sessions are running, which the backup does not know of.")
            .hint("Stop them first; `agentboard session list` shows them."));
    }
    let is_in_use = journal.has_history().await? || (has_files(&vault) && !keeps_vault);
    if is_in_use && !replace {
        return Err(Error::refused("This home has tasks or a history of its own, so nothing was restored.")
            .hint("Give --replace, which sets those aside."));
    }

    let mut notes = Vec::new();
    if bring_to_rest(&saved).await? {
        config.set(&["queue"], [("paused", Some(true.into()))])?;
        notes.push("Work was under way, so all work is paused. `agentboard queue resume` carries on, and `agentboard task retry` takes up a task whose agent was at work.".into());
    }
    notes.extend(keep_revoked(&saved, &journal).await?);
    config.set(&[], [("database", present.database.as_ref().map(|it| it.to_string().into()))])?;
    let aside = home.root().join(format!("before-restore-{}", Time::now().file_stamp()));
    files::create_private_dir(&aside).context(format!("create {}", aside.display()))?;
    if journal.has_history().await? {
        let kept = Journal::open(&aside.join(JOURNAL)).await?;
        journal.copy_to(&kept).await.and(kept.close().await)?;
    }
    let rows = saved.copy_to(&journal).await?;
    if database.is_some() {
        claim(home, &journal).await?;
    }
    journal.close().await.and(saved.close().await)?;

    let vault = match keeps_vault {
        true => {
            let beside = home.root().join("vault-from-backup");
            notes.push(format!(
                "{} is left as it is. The backup's vault is {}.",
                vault.display(),
                beside.display()
            ));
            beside
        }
        false => vault,
    };
    let places = settings_of(&staged).into_iter().zip(settings_of(home));
    for (new, place) in places.chain([(staged.root().join(VAULT), vault)]) {
        let old = aside.join(place.file_name().unwrap_or_default());
        let swapped = if has_files(&place) { fs::rename(&place, old) } else { Ok(()) };
        swapped.and_then(|()| copy_all(&new, &place)).context(format!("restore {}", place.display()))?;
    }
    if fs::remove_dir(&aside).is_err() {
        notes.push(format!("What was here before is in {}.", aside.display()));
    }
    Ok(Transfer { journal: journal_name(home, database.as_ref()), rows, notes })
}

/// Two homes with the same worktrees would land and discard each other's work.
async fn refuse_shared_worktrees(home: &Home, staged: &Home, saved: &Journal) -> Result<()> {
    let origin = files::read_if_present(&staged.root().join(ORIGIN)).context("read the backup")?;
    let is_another = |origin: &Home| {
        origin.owner_token().exists()
            && files::canonicalize(origin.root()).ok() != files::canonicalize(home.root()).ok()
    };
    let Some(origin) = origin.map(|path| Home::at(path.into())).filter(is_another) else { return Ok(()) };
    let (runs, sessions) = (saved.all_unsettled_runs().await?, saved.sessions().await?);
    let of_sessions = sessions.iter().flat_map(|it| &it.worktree).map(|own| &own.workspace);
    match runs.iter().flat_map(|run| &run.workspace).chain(of_sessions).find(|it| it.path.exists()) {
        None => Ok(()),
        Some(workspace) => Err(Error::refused(format!(
            "The backup is of the home {}, which is still there and has its worktrees, such as {}. Nothing was restored.",
            origin.root().display(),
            workspace.path.display()
        ))
        .hint("Restore it into that home, with --replace. For a single file, unpack the backup with tar.")),
    }
}

/// Only files and folders, and only inside `folder`.
fn unpack(backup: &Path, folder: &Path) -> Result<()> {
    let file = File::open(backup).context(format!("read {}", backup.display()))?;
    let mut archive = tar::Archive::new(GzDecoder::new(file));
    let unpacked = archive.entries().and_then(|mut entries| {
        entries.try_for_each(|entry| {
            let mut entry = entry?;
            let kind = entry.header().entry_type();
            if kind.is_file() || kind.is_dir() { entry.unpack_in(folder).map(drop) } else { Ok(()) }
        })
    });
    // Its checksum is at its very end.
    let whole = unpacked.and_then(|()| io::copy(&mut archive.into_inner(), &mut io::sink()));
    let cause = match whole {
        Ok(_) if folder.join(JOURNAL).is_file() => return Ok(()),
        Ok(_) => "it has no journal".into(),
        Err(cause) => cause.to_string(),
    };
    Err(Error::usage(format!("{} is no whole backup of agentboard: {cause}.", backup.display()))
        .hint("Nothing was changed. Give a file that `agentboard backup` has made.")
        .mind_full_disk())
}

/// Ends its sessions, whose terminals are not in it. Returns whether any run was under way.
async fn bring_to_rest(journal: &Journal) -> Result<bool> {
    let mut batch = Batch::default();
    for mut session in journal.live_sessions().await? {
        (session.exit, session.returns, session.state, session.at_rest) =
            (Some(Exit::Stopped), None, State::Exited, true);
        (session.reason, session.asks) = ("It was running when the backup was made.".into(), Vec::new());
        batch.session(&session).forget_token(&crate::tokens::agent_token_name(&session.id));
    }
    for mut approval in journal.pending_approvals().await? {
        (approval.state, approval.settled) = (agentboard_model::ApprovalState::Withdrawn, Some(Time::now()));
        batch.approval(&approval);
    }
    batch.forget_mark(crate::phone::MARK);
    journal.commit(batch).await?;
    Ok(journal.all_unsettled_runs().await?.iter().any(|run| !run.only_awaits_person()))
}

/// A token that this home has revoked since stays so. Returns what to say of the tokens.
async fn keep_revoked(saved: &Journal, present: &Journal) -> Result<Option<String>> {
    let (tokens, standing) = (saved.tokens().await?, present.tokens().await?);
    if !present.has_history().await? {
        let note =
            "Its tokens work again, even one that was revoked later. `agentboard token list` shows them.";
        return Ok((!tokens.is_empty()).then(|| note.into()));
    }
    let mut batch = Batch::default();
    for token in &tokens {
        if !standing.iter().any(|it| (&it.name, it.created) == (&token.name, token.created)) {
            batch.forget_token(&token.name);
        }
    }
    saved.commit(batch).await.map(|_| None)
}

/// `to` may be on another disk.
fn copy_all(from: &Path, to: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(from).into_iter().filter(|_| from.exists()) {
        let entry = entry?;
        let copy = std::path::PathBuf::from_iter(
            to.iter().chain(entry.path().strip_prefix(from).map_err(io::Error::other)?),
        );
        if entry.file_type().is_dir() {
            files::create_private_dir(&copy)?
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
