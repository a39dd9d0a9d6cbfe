//! Parsing YAML is nearly all the cost of listing tasks, so what each file's frontmatter came to is kept.
//! The file is still read every time, and only the very same text is not parsed again.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;

use crate::{frontmatter, task::Written};

#[derive(Debug, Clone, Default)]
pub struct Memo(Arc<Mutex<HashMap<PathBuf, (String, Written)>>>);

impl Memo {
    pub fn parse(&self, path: &Path, text: &str) -> Result<Written, String> {
        if let Some((_, written)) = self.0.lock().get(path).filter(|(head, _)| text.starts_with(head)) {
            return Ok(written.clone());
        }
        let (written, head): (Written, _) =
            (frontmatter::parse(text)?, &text[..frontmatter::locate(text)?.1]);
        // Without its line break, the closing `---` could yet turn out to be something longer.
        if head.ends_with('\n') {
            self.0.lock().insert(path.to_owned(), (head.to_owned(), written.clone()));
        }
        Ok(written)
    }
}
