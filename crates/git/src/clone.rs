//! Cloning a repository.

use std::path::{Path, PathBuf};

use agentboard_model::{Error, ErrorKind};

use crate::{Failure, Git, Result};

impl Git {
    /// Clones into a new folder under `parent`, named as git would name it. A failure leaves nothing.
    pub async fn clone_into(&self, url: &str, parent: &Path) -> Result<PathBuf> {
        let name = url.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/');
        let name = name.rsplit(['/', ':']).next().filter(|name| !name.chars().all(|c| c == '.'));
        let folder = parent.join(name.ok_or_else(|| {
            Error::usage("That is not the address of a repository.")
                .hint("Give one such as https://example.com/team/shop.git.")
        })?);
        if folder.exists() {
            return Err(Error::refused(format!("{} already exists.", folder.display()))
                .hint("Add that folder as it is, or clone into another place.")
                .into());
        }
        // The `ext` transport would run its address as a command.
        let clone = self.call(parent, ["-c", "protocol.ext.allow=never", "clone", "--quiet", "--", url]);
        let hint = "Check the address. Nothing can ask for a password here, so use an SSH key or a credential helper.";
        let refused = |failure: Failure| {
            let failure = failure.or_hint(hint);
            Failure { error: Error { kind: ErrorKind::Refused, ..failure.error }, ..failure }
        };
        clone.arg(&folder).run("clone it").await.map_err(refused)?;
        Ok(folder)
    }
}
