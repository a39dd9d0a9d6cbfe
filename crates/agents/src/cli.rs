//! The part of an agent with hooks that data cannot describe.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    ops::Range,
    path::Path,
    pin::Pin,
};

use agentboard_model::{
    Result, Window,
    status::{AgentEvent, Composer, Decision, Ending, Heard, Published, Request},
};
use agentboard_os::environment::Environment;
use agentboard_terminal::Screen;
use serde_json::Value;

use crate::{Agent, Launch, Program, hooks::Payload, screen};

const TRANSCRIPT_TAIL_BYTES: u64 = 256 << 10;

pub type Pending<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

pub trait Cli: Sync {
    /// The hooks that we register.
    fn events(&self) -> &'static [&'static str];

    /// Adds those hooks to a program that lacks only them and its prompt.
    fn equip<'a>(
        &self,
        agent: &'a Agent,
        launch: &'a Launch,
        program: &'a mut Program,
    ) -> Pending<'a, Result<()>>;

    /// Takes back what `equip` has left in its settings. Returns whether there was anything.
    fn unequip(&self, _environment: &Environment) -> std::io::Result<bool> {
        Ok(false)
    }

    /// What a hook's payload means. None for one that tells us nothing.
    fn event(&self, payload: &Payload, heard: &Heard) -> Option<AgentEvent>;

    /// What a waiting hook prints.
    fn reply(&self, _request: &Request, _decision: &Decision) -> String {
        String::new()
    }

    /// The keys that allow or refuse, if the screen shows that very request.
    fn keys(&self, request: &Request, allow: bool, screen: &[String]) -> Option<&'static str>;

    fn published(&self, heard: &Heard, screen: &Screen, environment: &Environment) -> Option<Published>;

    fn conversation_of(&self, _pid: u32, _environment: &Environment) -> Option<String> {
        None
    }

    /// Why a turn ended without a hook, if the transcript says.
    fn explain(&self, _heard: &Heard) -> Option<Ending> {
        None
    }

    /// Its composer's rows, and what they hold.
    fn composer(&self, sign: &str, screen: &Screen) -> Option<(Range<usize>, Composer)> {
        screen::composer(sign, screen)
    }

    /// What it calls the conversation, if its window title does not say.
    fn title(&self, _heard: &Heard, _environment: &Environment) -> Option<String> {
        None
    }

    /// How full its plan is, if it says so outside its log. `folder` is its launch's.
    fn windows(&self, _folder: &Path) -> Option<Vec<Window>> {
        None
    }

    /// Whether it is signed in, where its settings say so.
    fn is_signed_in(&self, _environment: &Environment) -> Option<bool> {
        None
    }
}

/// The last lines of a file of JSON lines, the latest first.
pub fn latest_lines(path: &Path) -> Option<Vec<Value>> {
    let mut file = File::open(path).ok()?;
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TRANSCRIPT_TAIL_BYTES))).ok()?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail).ok()?;
    Some(tail.rsplit(|byte| *byte == b'\n').flat_map(serde_json::from_slice).collect())
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The folder in which a tool's input asks for its command to be run.
pub fn named_folder(input: &Value) -> Option<String> {
    ["workdir", "directory", "dir_path", "cwd"]
        .iter()
        .find_map(|field| input[field].as_str())
        .map(str::to_owned)
}
