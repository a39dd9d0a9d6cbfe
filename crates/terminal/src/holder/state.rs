//! What a holder's threads share.

use std::{
    collections::{HashMap, VecDeque},
    io::Write,
    panic::{self, AssertUnwindSafe},
    sync::mpsc::SyncSender,
    time::Duration,
};

use agentboard_model::{Exit, Size, Time};
use agentboard_os::{log::CappedLog, socket::Stream, tty::Tty};
use parking_lot::{Condvar, Mutex};
use portable_pty::MasterPty;

use super::{
    keys::Keys,
    program::{Program, pty_size},
    typist::Input,
    viewers::{Viewers, size_notice},
};
use crate::{
    Emulator,
    emulator::without_queries,
    protocol::{self, Farewell, Guard, Launch, Look, Ping, Remains, Screen, Signal, SignalKind, Text},
};

/// Signals wait in memory until the daemon has them. Beyond this the oldest go.
const MAX_SIGNAL_BYTES: usize = 32 << 20;

pub struct Shared {
    pub launch: Launch,
    pub pid: u32,
    pub tty: Option<Tty>,
    /// The program's input. Writing to it may block, so it is never held together with `state`.
    pub input: Mutex<Box<dyn Write + Send>>,
    pub typist: SyncSender<Input>,
    pub state: Mutex<State>,
    /// Notified when a viewer has output to send or has sent it, and when typing ends.
    pub changed: Condvar,
}

pub struct State {
    pub emulator: Emulator,
    pty: Option<Box<dyn MasterPty + Send>>,
    last_output: Time,
    /// As of the last look, except for the title, which is always current.
    screen: Screen,
    pub keys: Keys,
    /// A message is being typed.
    pub typing: bool,

    last_signal: u64,
    /// Each with its size.
    signals: VecDeque<(Signal, usize)>,
    spool: CappedLog,
    pub waiting_hooks: HashMap<u64, Stream>,

    pub watchers: Vec<Stream>,
    output_is_news: bool,
    pub viewers: Viewers,
    viewer_left: Option<Time>,

    /// Set when asked to stop, with the screen of a full-screen program, which it clears as it ends.
    pub stopping: Option<Option<Remains>>,
    exit: Option<Exit>,
}

impl Shared {
    pub fn new(launch: Launch, program: Program, spool: CappedLog, typist: SyncSender<Input>) -> Self {
        let now = Time::now();
        let state = State {
            emulator: Emulator::new(Size::default()),
            pty: program.pty,
            last_output: now,
            screen: Screen::default(),
            keys: Keys::default(),
            typing: false,
            last_signal: 0,
            signals: VecDeque::new(),
            spool,
            waiting_hooks: HashMap::new(),
            watchers: Vec::new(),
            output_is_news: true,
            viewers: Viewers::default(),
            viewer_left: None,
            stopping: None,
            exit: None,
        };
        Self {
            launch,
            pid: program.pid,
            tty: program.tty,
            input: Mutex::new(program.input),
            typist,
            state: Mutex::new(state),
            changed: Condvar::new(),
        }
    }

    pub fn take_output(&self, output: &[u8], log: &mut CappedLog) {
        let state = &mut *self.state.lock();
        if self.launch.spec.own_size
            && let Some(Ok(size)) = state.pty.as_ref().map(|pty| pty.get_size())
        {
            state.resize(Size { cols: size.cols, rows: size.rows });
        }
        // Viewers come first: someone may be waiting for the echo of a key.
        let whole = state.emulator.take_whole(output);
        if !state.viewers.is_empty() && state.viewers.show(&without_queries(&whole)) {
            self.changed.notify_all();
        }
        // A fault in the emulator costs the screen, and a full disk the history; neither costs the session.
        if panic::catch_unwind(AssertUnwindSafe(|| state.emulator.draw(&whole))).is_err() {
            state.emulator = Emulator::new(state.emulator.size());
        }
        let _ = log.write_all(output);

        state.last_output = Time::now();
        if let Some(title) = state.emulator.take_title() {
            (state.screen.title, state.screen.title_changed) = (title, state.last_output);
        }
        let replies = state.emulator.take_replies();
        if !replies.is_empty() {
            // A program that asks without ever reading loses answers; it must not stop us reading.
            let _ = self.typist.try_send(Input::Bytes(replies));
        }
        if std::mem::take(&mut state.output_is_news) {
            state.ping(Ping::Output);
        }
    }

    /// With all that it has started.
    pub fn end_program(&self) {
        agentboard_os::process::end_descendants(
            self.pid,
            &self.launch.spared,
            protocol::HOOK_SOCKET_VARIABLE,
        );
    }

    /// ConPTY's output ends only then. Closing waits for the last of it to be read, so the state is not held meanwhile.
    pub fn close_terminal(&self) {
        let pty = self.state.lock().pty.take();
        drop(pty);
    }

    /// Changes the viewers, and gives the program the size of the one that is then in control.
    pub fn change_viewers(&self, change: impl FnOnce(&mut Viewers)) {
        let state = &mut *self.state.lock();
        let watching = state.viewers.watching();
        change(&mut state.viewers);
        if state.viewers.watching() < watching {
            state.viewer_left = Some(Time::now());
        }
        if let Some(size) = state.viewers.controlling_size().filter(|_| !self.launch.spec.own_size) {
            state.resize(size);
        }
        if state.viewers.watching() != watching {
            state.ping(Ping::Signal);
        }
        self.changed.notify_all();
    }

    /// Gives the program a person's keys, once any message that is being typed has ended.
    pub fn press(&self, keys: &[u8], viewer: Option<u64>) {
        let mut state = self.state.lock();
        let is_typing = state.keys.note(keys);
        self.changed.wait_while(&mut state, |state| state.typing);
        let taking_over = viewer.filter(|id| is_typing && !state.viewers.has_control(*id));
        drop(state);
        if let Some(id) = taking_over {
            self.change_viewers(|viewers| viewers.take_control(id));
        }
        // It fails only once the program has ended.
        let _ = self.input.lock().write_all(keys);
    }

    pub fn look(&self, after: u64) -> Look {
        let listening = self.tty.as_ref().is_some_and(|tty| tty.is_listening(self.pid));
        let state = &mut *self.state.lock();
        state.signals.retain(|(signal, _)| signal.seq > after);
        state.output_is_news = true;
        Look {
            pid: Some(self.pid).filter(|_| state.exit.is_none()),
            exit: state.exit.clone(),
            signals: state.signals.iter().map(|(signal, _)| signal.clone()).collect(),
            screen: Screen { listening, ..state.screen() },
            waiting_hooks: state.waiting_hooks.keys().copied().collect(),
            viewers: state.viewers.watching(),
            viewer_left: state.viewer_left,
            typing: state.typing,
            guard: state.guard(),
        }
    }

    /// Records the end, and says what to leave behind.
    pub fn end(&self, exit: Exit) -> Farewell {
        let state = &mut *self.state.lock();
        let stopping = state.stopping.clone();
        let exit = if stopping.is_some() { Exit::Stopped } else { exit };
        state.exit = Some(exit.clone());
        state.ping(Ping::Signal);
        Farewell {
            exit,
            screen: state.screen(),
            remains: stopping.flatten().unwrap_or_else(|| state.remains()),
        }
    }

    /// A message that the program read just before it ended still deserves its receipt.
    pub fn let_typing_end(&self) {
        self.changed.wait_while_for(&mut self.state.lock(), |state| state.typing, Duration::from_secs(1));
    }

    pub fn let_viewers_catch_up(&self) {
        let any_behind = |state: &mut State| state.viewers.any_behind();
        self.changed.wait_while_for(&mut self.state.lock(), any_behind, Duration::from_secs(1));
    }
}

impl State {
    fn resize(&mut self, size: Size) {
        if size != self.emulator.size() {
            let size = self.emulator.resize(size);
            self.pty.iter().for_each(|pty| drop(pty.resize(pty_size(size))));
            self.viewers.tell_size(size);
            self.screen.resized = Time::now();
        }
    }

    /// Numbers a signal, spools it and tells the watchers.
    pub fn signal(&mut self, kind: SignalKind) -> u64 {
        self.last_signal += 1;
        let signal = Signal { seq: self.last_signal, at: Time::now(), kind };
        let line = protocol::line(&signal);
        // The spool is only read once the holder is gone, so a full disk loses nothing before then.
        let _ = self.spool.write_all(&line);
        self.signals.push_back((signal, line.len()));
        while self.signals.iter().map(|(_, size)| size).sum::<usize>() > MAX_SIGNAL_BYTES {
            self.signals.pop_front();
        }
        self.ping(Ping::Signal);
        self.last_signal
    }

    /// Watchers' sockets do not block. One that is full has pings enough.
    pub fn ping(&mut self, ping: Ping) {
        let gone = |error: std::io::Error| error.kind() != std::io::ErrorKind::WouldBlock;
        self.watchers.retain_mut(|watcher| !watcher.write_all(&[ping as u8]).is_err_and(gone));
    }

    pub fn guard(&self) -> Guard {
        Guard { signals: self.last_signal, keys: self.keys.count }
    }

    pub fn remains(&mut self) -> Remains {
        // With no program to take the mouse, it selects text again.
        const INERT: &str = "\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l\x1b[?25l";
        let (size, snapshot) = (size_notice(self.emulator.size()), self.emulator.snapshot());
        Remains {
            text: self.text(),
            snapshot: format!("{size}{}{INERT}", String::from_utf8_lossy(&snapshot)),
        }
    }

    pub fn text(&mut self) -> Text {
        Text { lines: self.emulator.text(), cut: self.emulator.has_forgotten(), size: self.emulator.size() }
    }

    fn screen(&mut self) -> Screen {
        let lines = self.emulator.screen();
        if lines != self.screen.lines {
            (self.screen.lines, self.screen.changed) = (lines, self.last_output);
        }
        let (half_typed, last_key) = (self.keys.is_half_typed(), self.keys.last);
        let (solid_lines, cursor_row) = (self.emulator.solid_screen(), self.emulator.cursor_row());
        Screen {
            styled_lines: self.emulator.styled_screen(),
            solid_lines,
            cursor_row,
            half_typed,
            last_key,
            ..self.screen.clone()
        }
    }
}
