//! The files that a session is given. They are copies in a folder of its own, which its agent may read.

use std::{fs, path::PathBuf};

use agentboard_model::{
    Context, Result, SessionId,
    attachment::{self, SessionFile},
};
use agentboard_os::{digest, files};
use tokio::task::block_in_place;

use super::Sessions;

impl Sessions {
    pub async fn add_file(&self, id: &SessionId, name: &str, content: &[u8]) -> Result<SessionFile> {
        let name = attachment::file_name(name);
        attachment::within_size(&name, content.len())?;
        let folder = self.files(&self.record(id).await?.id).join(&digest(content)[..12]);
        let path = folder.join(name);
        let write = || files::create_private_dir(&folder).and_then(|()| files::write_private(&path, content));
        block_in_place(write).context(format!("write {}", path.display()))?;
        Ok(SessionFile { path: path.display().to_string() })
    }

    pub(super) fn files(&self, id: &SessionId) -> PathBuf {
        self.folder(id).join("files")
    }

    /// The text with its links to attachments pointing at copies. A link to one that is gone stays as it is.
    pub(super) fn with_attachments(&self, id: &SessionId, text: &str) -> Result<String> {
        let mut copied = Ok(());
        let text = attachment::relinked(text, |folder, name| {
            let original = self.projects.vault.attachment(folder, name).ok()?;
            let folder = self.files(id).join(folder);
            let copy = folder.join(original.file_name()?);
            let write = || {
                files::create_private_dir(&folder)
                    .and_then(|()| files::write_private(&copy, fs::read(&original)?))
            };
            if copied.is_ok() && !copy.exists() {
                copied = block_in_place(write).context(format!("give the agent {name}"));
            }
            Some(copy.display().to_string())
        });
        copied.map(|()| text)
    }
}
