//! `agentboard mirror SOCKET PANE PID`: the program in the terminal of a session that runs in tmux. It paints what
//! the pane shows, and passes input on. So that session is read and written to like any other, and ending it ends
//! only the mirror.

use std::{
    io::{self, Read, Write},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use agentboard_os::{process, tty};

use super::control::Control;

const FRAME: Duration = Duration::from_millis(80);
const MAX_HISTORY: usize = 2000;
/// In a row, without a frame in between.
const ATTEMPTS: usize = 3;
const PASTE: [&[u8]; 2] = [b"\x1b[200~", b"\x1b[201~"];

enum Input {
    Changed,
    Typed(Vec<u8>),
}

struct Mirror<'a> {
    pane: &'a str,
    pid: u32,
    /// How many lines the pane had scrolled off at the last frame.
    history: usize,
    frame: String,
    /// What has yet to be passed on. It outlasts a lost connection.
    typed: Vec<u8>,
    failures: usize,
}

/// Returns once the agent is no longer what runs in the pane.
pub fn run(socket: &str, pane: &str, pid: u32) -> io::Result<()> {
    let _raw = tty::Raw::enter()?;
    let (sender, inputs) = mpsc::channel();
    let keyboard = sender.clone();
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = io::stdin().read(&mut buffer) {
            let _ = keyboard.send(Input::Typed(buffer[..count].into()));
        }
    });
    let mut mirror = Mirror { pane, pid, history: 0, frame: String::new(), typed: Vec::new(), failures: 0 };
    // Its client may be detached, or its pane moved to another session.
    while process::is_in_foreground(pid) {
        let sender = sender.clone();
        let control = Control::attach(socket, pane, move || drop(sender.send(Input::Changed)));
        if let Err(cause) = control.and_then(|mut control| mirror.follow(&mut control, &inputs)) {
            mirror.failures += 1;
            thread::sleep(FRAME * 4);
            if mirror.failures >= ATTEMPTS && process::is_in_foreground(pid) {
                return Err(cause);
            }
        }
    }
    Ok(())
}

impl Mirror<'_> {
    fn follow(&mut self, control: &mut Control, inputs: &Receiver<Input>) -> io::Result<()> {
        while process::is_in_foreground(self.pid) {
            self.paint(control)?;
            // Once the agent has gone, the shell behind it would run what is typed.
            while process::is_in_foreground(self.pid) && self.pass_on(control)? {}
            self.failures = 0;
            let first = inputs.recv().map_err(io::Error::other)?;
            if matches!(first, Input::Changed) {
                thread::sleep(FRAME);
            }
            for input in std::iter::once(first).chain(inputs.try_iter()) {
                if let Input::Typed(bytes) = input {
                    self.typed.extend(bytes);
                }
            }
        }
        Ok(())
    }

    fn paint(&mut self, control: &mut Control) -> io::Result<()> {
        let format = "#{session_id} #{pane_width} #{pane_height} #{cursor_x} #{cursor_y} #{cursor_flag} #{history_size} #{pane_title}";
        let facts = control.ask(&format!("display-message -p -t {} '{format}'", self.pane))?.concat();
        let facts: Vec<&str> = facts.splitn(8, ' ').collect();
        let numbers: Vec<usize> = facts.iter().skip(1).take(6).flat_map(|it| it.parse()).collect();
        let (&[cols, rows, x, y, cursor, history], true) = (&numbers[..], facts[0] == control.session) else {
            return Err(io::Error::other("the pane has moved"));
        };
        let scrolled = history.saturating_sub(std::mem::replace(&mut self.history, history)).min(MAX_HISTORY);
        let lines = control.ask(&format!("capture-pane -p -e -t {} -S -{scrolled}", self.pane))?;
        let title = facts.get(7).unwrap_or(&"").replace(char::is_control, "");
        let (lines, cursor) = (lines.join("\r\n\x1b[2K"), if cursor == 1 { 'h' } else { 'l' });
        let frame = format!(
            "\x1b[?2004h\x1b]2;{title}\x07\x1b[0m\x1b[H\x1b[2K{lines}\x1b[{};{}H\x1b[?25{cursor}",
            y + 1,
            x + 1
        );
        if frame != self.frame {
            tty::set_size(cols as u16, rows as u16)?;
            io::stdout().write_all(frame.as_bytes()).and_then(|()| io::stdout().flush())?;
        }
        self.frame = frame;
        Ok(())
    }

    /// One whole paste, or the keys before the next. Returns whether there was either.
    fn pass_on(&mut self, control: &mut Control) -> io::Result<bool> {
        let end = match PASTE.map(|mark| memchr::memmem::find(&self.typed, mark)) {
            [Some(0), Some(end)] => {
                self.write(control, &self.typed[PASTE[0].len()..end], "-p")?;
                end + PASTE[1].len()
            }
            [start, _] => {
                let end = start.unwrap_or(self.typed.len());
                self.press(control, &self.typed[..end]).map(|()| end)?
            }
        };
        Ok(self.typed.drain(..end).count() > 0)
    }

    fn press(&self, control: &mut Control, keys: &[u8]) -> io::Result<()> {
        if keys.iter().all(|byte| *byte == b'\r' || !byte.is_ascii_control()) {
            return self.write(control, keys, "");
        }
        let keys: String = keys.iter().map(|byte| format!(" {byte:x}")).collect();
        control.ask(&format!("send-keys -t {} -H{keys}", self.pane)).map(drop)
    }

    /// Unlike keys, a buffer is neither taken by copy mode nor repeated in synchronised panes.
    fn write(&self, control: &mut Control, text: &[u8], flag: &str) -> io::Result<()> {
        let (buffer, pane) = (format!("agentboard-{}", std::process::id()), self.pane);
        for (at, part) in text.chunks(2000).enumerate() {
            let part: String =
                part.iter().filter(|byte| **byte != 0).map(|byte| format!("\\{byte:03o}")).collect();
            control
                .ask(&format!("set-buffer {} -b {buffer} -- \"{part}\"", if at > 0 { "-a" } else { "" }))?;
        }
        if text.is_empty() {
            Ok(())
        } else {
            control.ask(&format!("paste-buffer -d -r {flag} -b {buffer} -t {pane}")).map(drop)
        }
    }
}
