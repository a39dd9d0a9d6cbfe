//! One file with all that cannot be made again, but for what is in git: a gzipped tar archive.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use agentboard_config::Home;
use agentboard_journal::Journal;
use agentboard_model::{Backup, Context, Error, NewBackup, Result};
use agentboard_os::files::canonicalize;
use flate2::{Compression, write::GzEncoder};
use tempfile::{NamedTempFile, TempDir};
use tokio::task::block_in_place;

use crate::{Events, Machine};

/// An SQLite file, wherever the journal is.
pub const JOURNAL: &str = "journal.db";
pub const VAULT: &str = "vault";
/// Has the path of the home that it was made of.
pub const ORIGIN: &str = "origin";

pub struct Backups {
    pub(crate) machine: Arc<Machine>,
    pub(crate) events: Events,
    pub(crate) vault: PathBuf,
}

/// What is saved under the name that it has in the home, beside the journal and the vault.
pub fn settings_of(home: &Home) -> [PathBuf; 5] {
    [home.config(), home.ground_rules(), home.flows(), home.skills(), home.conductors()]
}

impl Backups {
    /// Work goes on meanwhile. The file appears only once it is whole.
    pub async fn make(&self, NewBackup { path }: NewBackup) -> Result<Backup> {
        let (home, action) = (&self.machine.home, format!("write {}", path.display()));
        let folder =
            path.parent().and_then(|folder| canonicalize(folder).ok()).filter(|_| path.is_absolute());
        let mut parts =
            Vec::from_iter(settings_of(home).map(|part| (part.file_name().unwrap_or_default().into(), part)));
        parts.push((PathBuf::from(VAULT), self.vault.clone()));
        let Some(folder) = folder.filter(|folder| parts.iter().all(|(_, part)| !folder.starts_with(part)))
        else {
            return Err(Error::usage(format!("A backup cannot go to {}.", path.display()))
                .hint("Give a file in a folder that exists, outside the vault."));
        };
        if path.symlink_metadata().is_ok() {
            return Err(
                Error::refused(format!("{} exists already.", path.display())).hint("Choose another name.")
            );
        }
        let scratch = TempDir::with_prefix_in("backup-", home.locks()).context("copy the journal")?;
        let copy = Journal::open(&scratch.path().join(JOURNAL)).await?;
        self.events.journal.copy_to(&copy).await?;
        copy.close().await?;
        fs::write(scratch.path().join(ORIGIN), home.root().to_string_lossy().as_bytes()).context(&action)?;
        parts.splice(..0, [JOURNAL, ORIGIN].map(|name| (name.into(), scratch.path().join(name))));

        let file = NamedTempFile::with_prefix_in(".backup-", folder).context(&action)?;
        block_in_place(|| pack(&parts, file.as_file())).context(&action)?;
        let file = file.persist_noclobber(&path).map_err(io::Error::from).context(&action)?;
        Ok(Backup { bytes: file.metadata().context(action)?.len(), path })
    }
}

fn pack(parts: &[(PathBuf, PathBuf)], file: &File) -> io::Result<()> {
    let mut archive = tar::Builder::new(GzEncoder::new(file, Compression::fast()));
    for (name, part) in parts.iter().filter(|(_, part)| part.exists()) {
        for entry in walkdir::WalkDir::new(part).follow_links(true) {
            let added = entry.map_err(io::Error::from).and_then(|entry| {
                let within = entry.path().strip_prefix(part).unwrap_or(Path::new(""));
                let (name, kind) = (PathBuf::from_iter(name.iter().chain(within)), entry.file_type());
                if kind.is_dir() || kind.is_file() {
                    archive.append_path_with_name(entry.path(), name)
                } else {
                    Ok(())
                }
            });
            // A link may lead nowhere, and an editor's scratch file may have gone since it was listed.
            added
                .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })?;
        }
    }
    archive.into_inner()?.finish()?.sync_all()
}
