//! The copies of agentboard under `bin/`. Sessions run from those, so that an upgrade pulls nothing from under them.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use agentboard_model::{Context, Result, VERSION};
use agentboard_os::files::{self, canonicalize};
use serde::{Deserialize, Serialize};

use crate::Home;

pub const PROGRAM: &str = if cfg!(windows) { "agentboard.exe" } else { "agentboard" };
const INSTALLED: &str = "installed.json";

/// Where a copy was made from.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Installed {
    Program(PathBuf),
    /// The program is inside that file, and has a path only while it runs.
    AppImage(PathBuf),
}

impl Installed {
    pub fn of(copy: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(copy.with_file_name(INSTALLED)).ok()?).ok()
    }
}

impl Home {
    /// Returns the copy of the running binary, which is made if need be.
    pub fn install_binary(&self) -> Result<PathBuf> {
        let original = env::current_exe().and_then(canonicalize).context("find the agentboard binary")?;
        if original.starts_with(self.bin()) {
            return Ok(original);
        }
        let folder = self.build_of(&original)?;
        let copy = folder.join(PROGRAM);
        if !copy.exists() {
            let partial = folder.join(format!("partial-{}", std::process::id()));
            let copied = files::create_private_dir(&folder)
                .and_then(|()| fs::copy(&original, &partial))
                .and_then(|_| fs::rename(&partial, &copy));
            let _ = fs::remove_file(&partial);
            copied.context(format!("copy agentboard into {}", folder.display()))?;
        }
        let is_in_image = env::var_os("APPDIR").is_some_and(|mounted| original.starts_with(mounted));
        let image = env::var_os("APPIMAGE").filter(|_| is_in_image);
        let installed = image.map_or(Installed::Program(original), |image| Installed::AppImage(image.into()));
        // Without it, an update is only announced.
        let _ = serde_json::to_vec(&installed).map(|json| fs::write(folder.join(INSTALLED), json));
        Ok(copy)
    }

    /// The folder for the copy of this binary.
    pub fn build_of(&self, binary: &Path) -> Result<PathBuf> {
        let build = files::fingerprint(binary).context("read the agentboard binary")?;
        Ok(self.bin().join(format!("{VERSION}-{build}")))
    }
}
