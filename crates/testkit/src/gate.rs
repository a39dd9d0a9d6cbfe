//! Gates: a script runs `gate NAME` and stands still there until the test lets it through.

use std::fs::File;

use crate::{World, patiently};

pub(crate) const SCRIPT: &str = r#"mkfifo "$HOME/gates/$1" 2>/dev/null; exec cat "$HOME/gates/$1""#;

/// A script is standing at the gate.
#[must_use = "dropping it opens the gate"]
pub struct Gate(File, std::path::PathBuf);

impl World {
    /// Waits until a script reaches this gate.
    #[track_caller]
    pub fn reached(&self, name: &str) -> Gate {
        let path = self.path("gates").join(name);
        self.sh(&format!("mkfifo {} 2>/dev/null || true", path.display()));
        let pipe = path.clone();
        let opened = patiently(|| File::options().write(true).open(pipe).unwrap());
        Gate(opened.unwrap_or_else(|| panic!("nothing reached the gate `{name}`")), path)
    }
}

impl Gate {
    pub fn open(self) {
        // The next script to come makes a new pipe, so it cannot slip through with this one.
        std::fs::remove_file(&self.1).unwrap();
        drop(self.0);
    }
}
