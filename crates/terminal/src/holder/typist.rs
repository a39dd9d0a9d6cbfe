//! Typing messages, and whatever else must not make its sender wait. A person's keys wait for a message's end.

use std::{
    io::{self, Write},
    sync::mpsc::Receiver,
    thread,
    time::{Duration, Instant},
};

use agentboard_model::MessageId;

use super::state::Shared;
use crate::protocol::SignalKind;

/// Less than any system's limit on a line of input.
const CHUNK_BYTES: usize = 1000;
/// Lets a program tell one paste from the next.
const BETWEEN_PARTS: Duration = Duration::from_millis(50);
/// Some programs take an Enter that comes sooner for part of the paste.
const BEFORE_ENTER: Duration = Duration::from_millis(250);
/// How long a program may leave its input unread.
const PATIENCE: Duration = Duration::from_secs(30);
/// The same, while a person's keys are waiting behind the message.
const PATIENCE_WITH_KEYS_WAITING: Duration = Duration::from_secs(2);

pub enum Input {
    Bytes(Vec<u8>),
    Message { id: MessageId, parts: Vec<String> },
}

pub fn run(shared: &Shared, inputs: &Receiver<Input>) {
    for input in inputs {
        match input {
            // It fails only once the program has ended.
            Input::Bytes(bytes) => drop(shared.input.lock().write_all(&bytes)),
            Input::Message { id, parts } => {
                let keys = shared.state.lock().keys.count;
                let read = Typist { shared, keys }.message(&parts).is_ok();
                let mut state = shared.state.lock();
                state.typing = false;
                state.signal(SignalKind::Typed { id, read });
                shared.changed.notify_all();
            }
        }
    }
}

struct Typist<'a> {
    shared: &'a Shared,
    /// The person's count of keys when the message began.
    keys: u64,
}

impl Typist<'_> {
    fn message(&self, parts: &[String]) -> io::Result<()> {
        if self.line_flush_byte().is_some() {
            // The system holds a line back until its end, so the program cannot tell a paste from typing.
            return self.write(format!("{}\n", parts.concat()).as_bytes());
        }
        let bracketed = self.shared.state.lock().emulator.takes_bracketed_paste();
        let (open, close) = if bracketed { ("\x1b[200~", "\x1b[201~") } else { ("", "") };
        for part in parts {
            self.write(format!("{open}{part}{close}").as_bytes())?;
            thread::sleep(BETWEEN_PARTS);
        }
        thread::sleep(BEFORE_ENTER);
        self.write(b"\r")
    }

    /// Returns once the program has read it all.
    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        for chunk in bytes.chunks(CHUNK_BYTES) {
            let flush = self.line_flush_byte().filter(|_| !chunk.ends_with(b"\n") && chunk != b"\r");
            self.shared.input.lock().write_all(&[chunk, flush.as_slice()].concat())?;
            self.wait_until_read()?;
        }
        Ok(())
    }

    fn wait_until_read(&self) -> io::Result<()> {
        let tty = self.shared.tty.as_ref().ok_or(io::ErrorKind::Unsupported)?;
        let began = Instant::now();
        while tty.has_unread_input() {
            let keys_waiting = self.shared.state.lock().keys.count != self.keys;
            if began.elapsed() > if keys_waiting { PATIENCE_WITH_KEYS_WAITING } else { PATIENCE } {
                return Err(io::ErrorKind::TimedOut.into());
            }
            thread::sleep(Duration::from_millis(2));
        }
        Ok(())
    }

    fn line_flush_byte(&self) -> Option<u8> {
        self.shared.tty.as_ref()?.line_flush_byte()
    }
}
