//! Files that descriptions and comments link to. Each is in a folder named for its content.

use std::{fs, path::PathBuf};

use agentboard_model::{
    Context, Error, Result,
    attachment::{Attachment, file_name, within_size},
};
use agentboard_os::files::canonicalize;
use agentboard_os::{digest, files};

use crate::Vault;

impl Vault {
    pub fn attach(&self, name: &str, content: &[u8]) -> Result<Attachment> {
        let (name, folder) = (file_name(name), digest(content)[..12].to_owned());
        within_size(&name, content.len())?;
        let dir = self.attachments_dir().join(&folder);
        let written = fs::create_dir_all(&dir).and_then(|()| files::write(&dir.join(&name), content));
        written.context(format!("write {}", dir.join(&name).display()))?;
        Ok(Attachment::new(&folder, name))
    }

    /// A vault may come from anyone, so a symbolic link in it leads to no file elsewhere.
    pub fn attachment(&self, folder: &str, name: &str) -> Result<PathBuf> {
        let path = canonicalize(self.attachments_dir().join(folder).join(name)).ok();
        path.filter(|path| path.starts_with(self.attachments_dir()) && path.is_file()).ok_or_else(|| {
            Error::not_found(format!("The attachment {name} is not in the vault.")).hint("Attach it again.")
        })
    }

    fn attachments_dir(&self) -> PathBuf {
        self.root.join("attachments")
    }
}
