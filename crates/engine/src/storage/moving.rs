//! Moving the journal between its file and PostgreSQL. The one that it leaves is kept.

use std::fs;

use agentboard_config::{ConfigFile, DATABASE_VARIABLE, Database, Home};
use agentboard_journal::Batch;
use agentboard_model::{Context, Error, Result, Time, Transfer};
use agentboard_os::files;

use super::{MOVED, claim, journal_name, keeper_id, open_at, require_current, require_set, without_daemon};

/// Without `to`, into the home's file. Call it while there is no daemon.
pub async fn move_journal(home: &Home, to: Option<Database>, replace: bool) -> Result<Transfer> {
    let (_alone, config) = (without_daemon(home).await?, ConfigFile::open(home.config())?);
    let from = Home::database(&config.settings())?.filter(|_| home.database_note().exists());
    require_set(home, from.as_ref())?;
    let name = journal_name(home, to.as_ref());
    if from == to {
        return Err(Error::refused(format!("The journal is in {name} already.")));
    }
    let (source, target) = (open_at(home, from.as_ref()).await?, open_at(home, to.as_ref()).await?);
    if let Some(from) = &from {
        require_current(home, &source, from).await?;
    }
    if !replace && target.has_history().await? {
        return Err(Error::refused(format!("{name} holds a journal already, so nothing was moved."))
            .hint("Choose an empty database, or give --replace to overwrite that one."));
    }
    let rows = source.copy_to(&target).await?;
    let mut notes =
        Vec::from_iter(from.as_ref().map(|from| format!("{} is kept, and is no longer used.", from.shown())));
    match &to {
        Some(_) => claim(home, &target).await?,
        None if keeper_id(home)?.is_some() => {
            fs::remove_file(home.database_note()).context("note where the journal is")?
        }
        None => {}
    }
    match Home::database_from_env()? {
        given if given.is_some() && given == to => {}
        given => {
            config.set(&[], [("database", to.as_ref().map(|to| to.to_string().into()))])?;
            files::make_private(config.path()).context("keep the database's password private")?;
            notes.extend(given.map(|_| format!("Unset {DATABASE_VARIABLE}, which still names the old one.")));
        }
    }
    if from.is_some() {
        let mut batch = Batch::default();
        batch.mark(MOVED, &name);
        source.commit(batch).await?;
    }
    source.close().await.and(target.close().await)?;
    if from.is_none() {
        let kept = home.root().join(format!("journal-until-{}.db", Time::now().file_stamp()));
        fs::rename(home.journal(), &kept).context("set the old journal aside")?;
        notes.push(format!("The old one is {}, which you can delete.", kept.display()));
    }
    Ok(Transfer { journal: name, rows, notes })
}
