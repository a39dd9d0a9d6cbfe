//! Reading what was said out of the transcripts that CLIs keep. Each format is described in its agent's manifest.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::SystemTime,
};

use agentboard_config::Pattern;
use agentboard_model::{Said, Time, Transcript, text::MAX_TEXT_BYTES};
use agentboard_os::environment::Environment;
use serde::Deserialize;
use serde_json::Value;

use crate::{Agent, cli::items};

const MAX_LINE_BYTES: u64 = 32 << 20;
/// One reading ends after so much text.
const PART_BYTES: usize = 8 << 20;

/// Lines of JSON, in which each place is a JSON pointer; or else a database.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Format {
    /// Globs in its folder of settings.
    files: Vec<String>,
    /// Without it, the file's name is the conversation's id.
    id: Option<String>,
    dir: Option<String>,
    /// A file that names the folder, from the transcript's own.
    dir_file: Option<String>,
    person: Lines,
    agent: Lines,
    /// Matches what the CLI has added in the person's name.
    injected: Option<Pattern>,
    database: Option<Database>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Lines {
    when: BTreeMap<String, String>,
    /// Text, or parts that have `text`.
    text: String,
}

#[derive(Debug, Deserialize)]
pub struct Database {
    /// The first whose variable is set.
    paths: Vec<String>,
    /// Gives `[id, folder, time of change]` as JSON for each conversation.
    pub conversations: String,
    /// Gives each message of one as JSON.
    pub said: String,
}

impl Agent {
    /// As they are now, and unread.
    pub fn transcripts(&self, environment: &Environment) -> Vec<Transcript> {
        let Some(home) = self.own_path("", environment) else { return Vec::new() };
        let home = glob::Pattern::escape(&home.to_string_lossy());
        let patterns = self.manifest().transcripts.files.iter();
        let paths = patterns.flat_map(|pattern| glob::glob(&format!("{home}{pattern}"))).flatten().flatten();
        let transcript = |path: PathBuf| {
            let file = path.metadata().ok().filter(|file| file.is_file() && path.to_str().is_some())?;
            let stamp = (file.created().map_or(0, millis), file.len());
            let latest = Time::from_millis(file.modified().map_or(0, millis));
            Some(Transcript {
                path,
                agent: self.name.clone(),
                account: self.account.clone(),
                stamp,
                latest,
                ..Default::default()
            })
        };
        paths.filter_map(transcript).collect()
    }

    pub fn transcript_database(&self, environment: &Environment) -> Option<(PathBuf, &'static Database)> {
        let database = self.manifest().transcripts.database.as_ref()?;
        let path = database.paths.iter().find_map(|path| self.own_path(path, environment))?;
        path.exists().then_some((path, database))
    }

    /// Reads on from the transcript's offset, and moves that. It stays once there is no more.
    pub fn read_transcript(&self, transcript: &mut Transcript) -> io::Result<Vec<Said>> {
        let (format, mut file) = (&self.manifest().transcripts, File::open(&transcript.path)?);
        format.place(transcript);
        // An older kind is one document, which is written anew each time.
        if transcript.path.extension().is_some_and(|it| it == "json") {
            if std::mem::replace(&mut transcript.offset, transcript.stamp.1) == transcript.stamp.1 {
                return Ok(Vec::new());
            }
            let whole: Value =
                serde_json::from_reader(BufReader::new(file.take(MAX_LINE_BYTES))).unwrap_or_default();
            let lines = std::iter::once(&whole).chain(items(&whole["messages"]));
            return Ok(lines.filter_map(|line| format.said(line, transcript)).collect());
        }
        file.seek(SeekFrom::Start(transcript.offset))?;
        let (mut reader, mut line, mut all, mut bytes) = (BufReader::new(file), Vec::new(), Vec::new(), 0);
        while bytes < PART_BYTES && reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
            let is_wanted =
                transcript.conversation.is_empty() || !line.ends_with(b"\n") || format.may_say(&line);
            let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
            let parsed = is_wanted.then(|| serde_json::from_slice::<Value>(json).ok()).flatten();
            // The last line may still be being written.
            if parsed.is_none() && !line.ends_with(b"\n") && (line.len() as u64) < MAX_LINE_BYTES {
                break;
            }
            if let Some(said) = parsed.and_then(|line| format.said(&line, transcript)) {
                bytes += said.text.len();
                all.push(said);
            }
            transcript.offset += line.len() as u64;
            line.clear();
        }
        Ok(all)
    }
}

impl Format {
    fn place(&self, transcript: &mut Transcript) {
        if self.id.is_none() {
            transcript.conversation =
                transcript.path.file_stem().unwrap_or_default().to_string_lossy().into();
        }
        if let Some(name) = self.dir_file.as_ref().filter(|_| transcript.dir.is_none()) {
            let text = fs::read_to_string(transcript.path.with_file_name(name));
            transcript.dir = text.ok().map(|dir| dir.trim().into());
        }
    }

    /// Most lines are of no interest, and finding that out must not cost a parse.
    fn may_say(&self, line: &[u8]) -> bool {
        let mentions =
            |value: &String| memchr::memmem::find(line, format!("\"{value}\"").as_bytes()).is_some();
        [&self.person, &self.agent].iter().any(|lines| lines.when.values().all(mentions))
    }

    fn said(&self, line: &Value, transcript: &mut Transcript) -> Option<Said> {
        let at = |pointer: &Option<String>| line.pointer(pointer.as_ref()?)?.as_str();
        if transcript.conversation.is_empty() {
            transcript.conversation = at(&self.id).unwrap_or_default().into();
        }
        if transcript.dir.is_none() {
            transcript.dir = at(&self.dir).map(|dir| Path::new(dir).to_owned());
        }
        let fits = |lines: &Lines| {
            lines.when.iter().all(|(place, value)| line.pointer(place).is_some_and(|it| it == value))
        };
        let by_person = fits(&self.person);
        let lines = if by_person { &self.person } else { &self.agent };
        let content = line.pointer(&lines.text).filter(|_| fits(lines) && line["isMeta"] != true)?;
        let parts =
            items(content).filter(|part| part["thought"] != true).filter_map(|part| part["text"].as_str());
        let is_own = |text: &&str| !by_person || self.injected.as_ref().is_none_or(|it| !it.0.is_match(text));
        let mut text =
            content.as_str().into_iter().chain(parts).filter(is_own).collect::<Vec<_>>().join("\n");
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        transcript.latest =
            line["timestamp"].as_str().and_then(|it| it.parse().ok()).unwrap_or(transcript.latest);
        (!text.trim().is_empty()).then_some(Said { at: transcript.latest, by_person, text })
    }
}

fn millis(time: SystemTime) -> i64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
