//! A holder's folder. It tells the whole story even when the holder is gone.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use agentboard_os::log::CappedLog;
use serde::de::DeserializeOwned;

use crate::protocol::{Farewell, Launch, Signal};

/// Each log keeps two parts of this size.
pub const PART_BYTES: u64 = 8 << 20;

#[derive(Debug, Clone)]
pub struct Folder(pub PathBuf);

impl Folder {
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Held from before the holder is spawned until it ends.
    pub fn lock(&self) -> PathBuf {
        self.0.join("lock")
    }

    pub fn launch_file(&self) -> PathBuf {
        self.0.join("launch.json")
    }

    /// Made just before the program is spawned, so that it is never spawned twice.
    pub fn started(&self) -> PathBuf {
        self.0.join("started")
    }

    pub fn farewell_file(&self) -> PathBuf {
        self.0.join("ended.json")
    }

    /// As old as our knowing that it has ended without a farewell.
    pub fn lost(&self) -> PathBuf {
        self.path().join("lost")
    }

    pub fn output(&self) -> PathBuf {
        self.0.join("output.log")
    }

    pub fn spool(&self) -> PathBuf {
        self.0.join("signals.jsonl")
    }

    pub fn launch(&self) -> io::Result<Launch> {
        read_json(&self.launch_file())
    }

    /// Of the protocol. Nothing else of a newer one's files can be relied on.
    pub fn version(&self) -> Option<u64> {
        read_json::<serde_json::Value>(&self.launch_file()).ok()?["version"].as_u64()
    }

    pub fn farewell(&self) -> Option<Farewell> {
        read_json(&self.farewell_file()).ok()
    }

    pub fn spooled_after(&self, seq: u64) -> Vec<Signal> {
        let spool = CappedLog::read(&self.spool());
        let signals = spool.split(|byte| *byte == b'\n').flat_map(serde_json::from_slice::<Signal>);
        signals.filter(|signal| signal.seq > seq).collect()
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> io::Result<T> {
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}
