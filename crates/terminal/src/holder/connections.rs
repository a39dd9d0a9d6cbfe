//! Serving the control socket and the hook socket. The hook socket can only report; it cannot type or answer.

use std::{
    io::{self, BufReader, Read, Write},
    mem,
    net::Shutdown,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use agentboard_model::Viewing;
use agentboard_os::socket::Stream;

use super::{state::Shared, typist::Input, viewers::size_notice};
use crate::protocol::{HookCall, Ping, Request, SignalKind, ViewerInput, line, read_line};

/// A program reads keys that come together as a paste, or an Escape as the start of the next key.
const BETWEEN_KEYS: Duration = Duration::from_millis(60);

pub fn control(shared: &Arc<Shared>, mut stream: Stream) -> io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let reply = match read_line(&mut reader)? {
        Request::Look { after } => line(&shared.look(after)),
        Request::Read => line(&shared.state.lock().text()),
        Request::Type { id, parts, guard } => {
            let state = &mut *shared.state.lock();
            let message = Input::Message { id: id.clone(), parts };
            let accepted = guard == state.guard() && !state.typing && shared.typist.try_send(message).is_ok();
            if accepted {
                state.typing = true;
                state.signal(SignalKind::Typing { id });
            }
            line(&accepted)
        }
        Request::Press { keys, guard } => {
            let state = shared.state.lock();
            line(&(guard == state.guard() && shared.typist.try_send(Input::Bytes(keys.into())).is_ok()))
        }
        Request::Answer { seq, reply, label } => {
            let state = &mut *shared.state.lock();
            let answered =
                state.waiting_hooks.remove(&seq).map(|mut hook| hook.write_all(&line(&reply)).is_ok());
            match answered {
                Some(true) => state.signal(SignalKind::Answered { hook: seq, label }),
                Some(false) => state.signal(SignalKind::Abandoned { hook: seq }),
                None => 0,
            };
            line(&(answered == Some(true)))
        }
        Request::Watch => {
            stream.set_nonblocking(true)?;
            let state = &mut *shared.state.lock();
            state.watchers.push(stream);
            // Whatever happened before it was listening is news to it.
            state.ping(Ping::Signal);
            return Ok(());
        }
        Request::Attach(viewing) => return attach(shared, viewing, reader, stream),
        Request::Keys(keys) => {
            for key in keys {
                let sequence = key.sequence(shared.state.lock().emulator.takes_application_cursor());
                shared.press(sequence.as_bytes(), None);
                thread::sleep(BETWEEN_KEYS);
            }
            line(&true)
        }
        Request::Stop => {
            let mut state = shared.state.lock();
            let remains = state.emulator.is_full_screen().then(|| state.remains());
            state.stopping.get_or_insert(remains);
            drop(state);
            shared.end_program();
            return Ok(());
        }
    };
    stream.write_all(&reply)
}

pub fn hook(shared: &Arc<Shared>, mut stream: Stream) -> io::Result<()> {
    let HookCall { sender, payload, wait } = read_line(&mut BufReader::new(&stream))?;
    let mut state = shared.state.lock();
    let seq = state.signal(SignalKind::Hook { sender, payload });
    let Some(wait) = wait else {
        // An agent waits for its hook before it runs a tool, so no dialog can open under a message's Enter.
        shared.changed.wait_while(&mut state, |state| state.typing);
        drop(state);
        return stream.write_all(&line(&""));
    };
    state.waiting_hooks.insert(seq, stream.try_clone()?);
    drop(state);
    let time_is_up = stays_for(&stream, wait);
    let mut state = shared.state.lock();
    if state.waiting_hooks.remove(&seq).is_some() {
        let released = time_is_up && stream.write_all(&line(&"")).is_ok();
        state.signal(if released {
            SignalKind::Answered { hook: seq, label: String::new() }
        } else {
            SignalKind::Abandoned { hook: seq }
        });
    }
    Ok(())
}

/// False if the hook ends sooner. It sends nothing more, so only that ends a read early.
fn stays_for(mut hook: &Stream, wait: Duration) -> bool {
    let began = Instant::now();
    while let Some(left) = wait.checked_sub(began.elapsed()).filter(|left| !left.is_zero()) {
        match hook.set_read_timeout(Some(left)).and_then(|()| hook.read(&mut [0])) {
            // Linux breaks off a read with a limit when the process has stood still, as in a sleep of the machine.
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            read => return read.is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock),
        }
    }
    true
}

fn attach(
    shared: &Shared,
    viewing: Viewing,
    mut reader: BufReader<Stream>,
    stream: Stream,
) -> io::Result<()> {
    let (copy, mut id) = (stream.try_clone()?, 0);
    shared.change_viewers(|viewers| id = viewers.join(copy, viewing));
    thread::scope(|scope| {
        scope.spawn(|| show(shared, id, &stream));
        while let Ok(input) = read_line(&mut reader) {
            match input {
                ViewerInput::Keys(keys) => shared.press(&keys, Some(id)),
                ViewerInput::Resize(size) => shared.change_viewers(|viewers| viewers.offer(id, Some(size))),
                ViewerInput::Hidden => shared.change_viewers(|viewers| viewers.offer(id, None)),
                ViewerInput::Control => shared.change_viewers(|viewers| viewers.take_control(id)),
            }
        }
        shared.change_viewers(|viewers| viewers.leave(id));
        stream.shutdown(Shutdown::Both)
    })
}

/// Sends a viewer its output, at whatever pace it takes it.
fn show(shared: &Shared, id: u64, mut stream: &Stream) -> io::Result<()> {
    let mut guard = shared.state.lock();
    loop {
        let state = &mut *guard;
        let Some(viewer) = state.viewers.get_mut(id) else { return Ok(()) };
        let backlog = mem::take(&mut viewer.backlog);
        let output = if mem::replace(&mut viewer.in_step, true) {
            backlog
        } else {
            let size = if viewer.passive { size_notice(state.emulator.size()) } else { String::new() };
            [size.into_bytes(), state.emulator.snapshot()].concat()
        };
        let was_sending = mem::replace(&mut viewer.sending, !output.is_empty());
        if output.is_empty() {
            if was_sending {
                shared.changed.notify_all();
            }
            shared.changed.wait(&mut guard);
        } else {
            parking_lot::MutexGuard::unlocked(&mut guard, || stream.write_all(&output))?;
        }
    }
}
