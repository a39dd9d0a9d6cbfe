//! What a holder and its clients say to each other: one line of JSON per message.
//!
//! A new daemon meets old holders. A field may be added if it has a default; anything else raises
//! [`VERSION`].

use std::{
    io::{self, BufRead, Read},
    path::PathBuf,
    process::Stdio,
    time::Duration,
};

use agentboard_model::{Exit, Key, MessageId, Size, Span, Time, Viewing};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub const VERSION: u32 = 1;

/// Names the socket that hooks report to. Every descendant of a holder inherits it.
pub const HOOK_SOCKET_VARIABLE: &str = "AGENTBOARD_HOOK_SOCKET";

pub const MAX_LINE_BYTES: u64 = 32 << 20;

/// What to run. Its environment is the holder's own, so that no secret is written to disk.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Spec {
    pub command: Vec<String>,
    pub dir: PathBuf,
    /// Without one the program gets no input, and its output is a pipe.
    pub terminal: bool,
    /// The program sets the size of its terminal, and viewers have no say.
    #[serde(default)]
    pub own_size: bool,
    /// Variables whose values are taken out of its output, before any of that is kept.
    #[serde(default)]
    pub hidden: Vec<String>,
    /// A command that ends what the program has started and is no descendant of it, such as a container.
    #[serde(default)]
    pub afterwards: Vec<String>,
}

impl Spec {
    /// Whatever comes of it, there is no more that could be done.
    pub fn tidy_up(&self) {
        if let Some((program, args)) = self.afterwards.split_first() {
            let mut command = std::process::Command::new(program);
            command.args(args).stdout(Stdio::null());
            let _ = agentboard_os::command::run_within(&mut command, Duration::from_secs(30));
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Launch {
    pub version: u32,
    pub spec: Spec,
    pub control_socket: PathBuf,
    pub hook_socket: PathBuf,
    /// Programs under this folder are agentboard's own, and outlive the session that started them.
    pub spared: PathBuf,
}

impl Launch {
    pub fn remove_sockets(&self) {
        let _ = [&self.control_socket, &self.hook_socket].map(std::fs::remove_file);
    }
}

/// The first line on the control socket.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Answered by a [`Look`]. Signals up to `after` are forgotten.
    Look {
        after: u64,
    },
    /// Answered by a [`Ping`] byte whenever there is something new to look at.
    Watch,
    /// Answered by a [`Text`].
    Read,
    /// Followed by [`ViewerInput`] lines; answered by a snapshot, then raw output.
    Attach(Viewing),
    /// A person's keys, from outside any viewer. Answered by whether they were taken.
    Keys(Vec<Key>),
    /// Answered by whether the guard held. The parts are pasted one by one, then Enter is pressed.
    Type {
        id: MessageId,
        parts: Vec<String>,
        guard: Guard,
    },
    /// Answered by whether the guard held.
    Press {
        keys: String,
        guard: Guard,
    },
    /// Answered by whether that hook was still waiting. It prints `reply`; `label` goes into the signal.
    Answer {
        seq: u64,
        reply: String,
        label: String,
    },
    Stop,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ViewerInput {
    Keys(Vec<u8>),
    /// The size that the program gets while this viewer is in control.
    Resize(Size),
    /// Withdraws its size.
    Hidden,
    /// Takes control, as typing does.
    Control,
}

/// The only line on the hook socket. It is answered by the text to print.
#[derive(Debug, Serialize, Deserialize)]
pub struct HookCall {
    pub sender: u32,
    pub payload: String,
    /// Hold the answer back until the daemon gives one, or for this long.
    pub wait: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Ping {
    /// Sent once, and then not again until someone has looked.
    Output = b'o',
    Signal = b's',
}

/// Holds while no signal has come and no person has pressed a key since the look that gave it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guard {
    pub(crate) signals: u64,
    pub(crate) keys: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    pub pid: Option<u32>,
    pub exit: Option<Exit>,
    pub signals: Vec<Signal>,
    pub screen: Screen,
    /// The numbers of the hooks that wait for an answer.
    pub waiting_hooks: Vec<u64>,
    /// Hidden ones do not count.
    pub viewers: usize,
    /// When one last left, which may be before anyone has seen it come.
    #[serde(default)]
    pub viewer_left: Option<Time>,
    /// A message is being typed.
    pub typing: bool,
    pub guard: Guard,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Screen {
    pub lines: Vec<String>,
    /// The same with dim text blanked out, which is how programs draw a placeholder.
    pub solid_lines: Vec<String>,
    /// The same with their colours.
    pub styled_lines: Vec<Vec<Span>>,
    /// The cursor's row, unless it is hidden.
    pub cursor_row: Option<usize>,
    /// When the lines last changed.
    pub changed: Time,
    pub title: String,
    pub title_changed: Time,
    /// The program waits for keys.
    pub listening: bool,
    /// A person has typed something and has not yet pressed Enter, or cleared it.
    pub half_typed: bool,
    pub last_key: Time,
    pub resized: Time,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Signal {
    pub seq: u64,
    pub at: Time,
    pub kind: SignalKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SignalKind {
    Hook {
        sender: u32,
        payload: String,
    },
    /// The label is empty when the hook had waited as long as it may.
    Answered {
        hook: u64,
        label: String,
    },
    /// A waiting hook ended before it had an answer.
    Abandoned {
        hook: u64,
    },
    Typing {
        id: MessageId,
    },
    /// `read`: the program took every byte.
    Typed {
        id: MessageId,
        read: bool,
    },
}

/// The terminal's history and screen, as far as it is in memory.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Text {
    pub lines: Vec<String>,
    /// Older lines are only in the log.
    pub cut: bool,
    pub size: Size,
}

/// What a holder leaves behind.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Farewell {
    pub exit: Exit,
    pub screen: Screen,
    pub remains: Remains,
}

/// What a terminal last showed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Remains {
    pub text: Text,
    /// Paints it for a passive viewer.
    pub snapshot: String,
}

pub fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("messages hold only text, numbers and UTF-8 paths");
    line.push(b'\n');
    line
}

pub fn read_line<T: DeserializeOwned>(reader: &mut impl BufRead) -> io::Result<T> {
    let mut line = Vec::new();
    reader.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
    Ok(serde_json::from_slice(&line)?)
}
