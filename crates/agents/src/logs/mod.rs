//! Reading model calls out of the logs that CLIs keep. A log is read on from where it was left.

mod claude;
mod codex;
mod gemini;
#[cfg(test)]
mod tests;

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use agentboard_model::usage::{Found, Log};
use agentboard_os::environment::Environment;
use serde::Deserialize;
use walkdir::WalkDir;

use crate::Agent;

const CHUNK_BYTES: u64 = 256 << 10;
const MAX_LINE_BYTES: usize = 32 << 20;

#[derive(Debug, Deserialize)]
pub(crate) struct Logs {
    pub format: Format,
    /// In its folder of settings. New logs go in the first.
    folders: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Claude,
    Codex,
    Gemini,
}

/// A line that cannot be understood.
struct Unreadable;

/// What a line adds.
type Line = Result<Option<Found>, Unreadable>;

impl From<serde_json::Error> for Unreadable {
    fn from(_: serde_json::Error) -> Self {
        Self
    }
}

impl Agent {
    pub fn log_format(&self) -> Option<Format> {
        Some(self.manifest().logs.as_ref()?.format)
    }

    pub fn log_folders(&self, environment: &Environment) -> Vec<PathBuf> {
        let folders = self.manifest().logs.iter().flat_map(|logs| &logs.folders);
        folders.filter_map(|folder| self.own_path(folder, environment)).collect()
    }
}

impl Format {
    /// The logs at or under a path.
    pub fn logs_in(self, path: &Path) -> impl Iterator<Item = PathBuf> {
        let is_log = move |path: &PathBuf| match self {
            Self::Gemini => gemini::is_log(path),
            _ => path.extension().is_some_and(|it| it == "jsonl"),
        };
        files_in(path).filter(is_log)
    }

    /// Reads up to `length`, and returns the calls that were there. `log` then says where to go on.
    pub fn read(self, path: &Path, length: u64, log: &mut Log) -> io::Result<Vec<Found>> {
        let (mut file, mut found) = (File::open(path)?, Vec::new());
        log.reading.length = length;
        if self == Self::Gemini {
            gemini::place(path, log);
            if gemini::is_one_document(path) {
                return gemini::read_document(file, log);
            }
        }
        file.seek(SeekFrom::Start(log.reading.offset))?;
        let (mut rest, mut buffer) = (file.take(length.saturating_sub(log.reading.offset)), Vec::new());
        loop {
            let (kept, mut start) = (buffer.len(), 0);
            buffer.reserve(CHUNK_BYTES.min(rest.limit()) as usize);
            if rest.by_ref().take(CHUNK_BYTES).read_to_end(&mut buffer)? == 0 {
                break;
            }
            for end in memchr::memchr_iter(b'\n', &buffer[kept..]).map(|at| kept + at) {
                if !std::mem::take(&mut log.reading.in_huge_line) {
                    let line = self.line(&buffer[start..end], log);
                    note(line, log, &mut found);
                }
                start = end + 1;
            }
            if buffer.len() - start > MAX_LINE_BYTES || log.reading.in_huge_line {
                log.reading.skipped += u64::from(!std::mem::replace(&mut log.reading.in_huge_line, true));
                start = buffer.len();
            }
            log.reading.offset += buffer.drain(..start).len() as u64;
        }
        // A last line without its line break is whole if it is valid. Otherwise it may still be being written.
        if serde_json::from_slice::<serde::de::IgnoredAny>(&buffer).is_ok() {
            let line = self.line(&buffer, log);
            note(line, log, &mut found);
            log.reading.offset += buffer.len() as u64;
        }
        if log.conversation.is_empty() && !found.is_empty() {
            log.conversation = path.file_stem().unwrap_or_default().to_string_lossy().into();
        }
        Ok(found)
    }

    fn line(self, line: &[u8], log: &mut Log) -> Line {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        match (self, line) {
            (_, []) => Ok(None),
            (Self::Claude, [b'{', .., b'}']) => claude::line(line, log),
            (Self::Codex, [b'{', .., b'}']) => codex::line(line, log),
            (Self::Gemini, [b'{', .., b'}']) => gemini::line(line, log),
            _ => Err(Unreadable),
        }
    }

    /// The other files that resuming this transcript needs. `folder` is the one that holds all logs.
    pub(crate) fn companions(self, transcript: &Path, folder: &Path) -> Vec<PathBuf> {
        match self {
            Self::Claude => files_in(&transcript.with_extension("")).collect(),
            Self::Codex => codex::ancestors(transcript, folder),
            Self::Gemini => gemini::project_marker(transcript).filter(|it| it.exists()).into_iter().collect(),
        }
    }
}

fn files_in(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(path).follow_links(true).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

fn note(line: Line, log: &mut Log, found: &mut Vec<Found>) {
    match (line, found.last_mut()) {
        (Ok(Some(new)), Some(last)) if last.call.key == new.call.key => {
            if new.call.outdoes(&last.call) {
                *last = new;
            }
        }
        (Ok(new), _) => found.extend(new),
        (Err(Unreadable), _) => log.reading.skipped += 1,
    }
}

/// Keys are stored, so this must never change.
pub fn key(text: impl AsRef<[u8]>) -> u64 {
    agentboard_os::short_digest(text)
}

/// Most lines are of no interest, and finding that out must not cost a parse.
fn mentions(line: &[u8], word: &str) -> bool {
    memchr::memmem::find(line, word.as_bytes()).is_some()
}
