//! A person's terminal: a program on a PTY, with an emulator that answers queries as a real one does.

use std::{
    io::{Read, Write},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use agentboard_model::Size;
use agentboard_terminal::Emulator;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::{PATIENCE, World};

pub struct Terminal {
    pub emulator: Emulator,
    /// It says that its background is white.
    pub is_light: bool,
    /// All that the program has written.
    pub written: Vec<u8>,
    output: Receiver<Vec<u8>>,
    input: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    pty: Box<dyn MasterPty + Send>,
}

impl World {
    /// Runs a program from this world's PATH in a terminal of 120 by 40.
    pub fn terminal(&self, command: &[&str]) -> Terminal {
        let pair = native_pty_system().openpty(pty_size(Size::default())).unwrap();
        let mut builder = CommandBuilder::from_argv(command.iter().map(Into::into).collect());
        builder.env_clear();
        self.env.iter().for_each(|(name, value)| builder.env(name, value));
        builder.cwd(self.path("shop"));
        let child = pair.slave.spawn_command(builder).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), mpsc::channel());
        thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        let (emulator, input) = (Emulator::new(Size::default()), pair.master.take_writer().unwrap());
        Terminal { emulator, is_light: false, written: Vec::new(), output, input, child, pty: pair.master }
    }

    pub fn attach(&self, session: &str) -> Terminal {
        self.terminal(&["agentboard", "session", "attach", session])
    }
}

impl Terminal {
    pub fn press(&mut self, keys: &str) {
        self.input.write_all(keys.as_bytes()).unwrap();
    }

    /// Presses a key until the dialog that shows `text` has gone. A dialog ignores keys just after it opens.
    #[track_caller]
    pub fn answer(&mut self, text: &str, key: &str) {
        self.await_text(text);
        let deadline = Instant::now() + PATIENCE;
        while self.screen().contains(text) {
            assert!(Instant::now() < deadline, "the key is ignored:\n{}", self.screen());
            self.press(key);
            let ignored = Instant::now() + Duration::from_secs(3);
            while self.screen().contains(text) && self.take_output(ignored) {}
        }
    }

    pub fn resize(&mut self, cols: u16, rows: u16) {
        self.pty.resize(pty_size(self.emulator.resize(Size { cols, rows }))).unwrap();
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn screen(&self) -> String {
        self.emulator.screen().join("\n")
    }

    #[track_caller]
    pub fn await_text(&mut self, text: &str) {
        self.await_screen(|screen| screen.contains(text));
    }

    #[track_caller]
    pub fn await_screen(&mut self, wanted: impl Fn(&str) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !wanted(&self.screen()) {
            assert!(self.take_output(deadline), "gave up waiting on this screen:\n{}", self.screen());
        }
    }

    /// Waits for the next output, and says whether any came.
    pub fn take_output(&mut self, deadline: Instant) -> bool {
        let Some(output) = deadline
            .checked_duration_since(Instant::now())
            .and_then(|left| self.output.recv_timeout(left).ok())
        else {
            return false;
        };
        self.emulator.feed(&output);
        self.written.extend(output);
        let mut replies = String::from_utf8_lossy(&self.emulator.take_replies()).into_owned();
        if self.is_light {
            replies = replies.replace("1010", "ffff").replace("e8e8", "0000");
        }
        let _ = self.input.write_all(replies.as_bytes());
        true
    }

    /// Waits for the program's end, and returns its exit code.
    #[track_caller]
    pub fn finish(&mut self) -> u32 {
        let deadline = Instant::now() + PATIENCE;
        while self.take_output(deadline) {}
        assert!(Instant::now() < deadline, "it did not end:\n{}", self.screen());
        self.child.wait().unwrap().exit_code()
    }

    #[track_caller]
    pub fn detach(mut self) {
        self.press("\x11");
        assert_eq!(self.finish(), 0, "{}", self.screen());
    }
}

impl Drop for Terminal {
    /// The library sends Enter when the input closes, which must not reach a session.
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = (self.child.kill(), self.child.wait());
        }
    }
}

fn pty_size(size: Size) -> PtySize {
    PtySize { rows: size.rows, cols: size.cols, ..PtySize::default() }
}
