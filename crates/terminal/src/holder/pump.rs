//! Reading the program's output, into the emulator and the log.

use std::{
    io::{self, Read},
    thread,
    time::{Duration, Instant},
};

use agentboard_os::log::CappedLog;

use super::{mask::Mask, program::Output, state::Shared};

/// This much output within `WINDOW` is a flood. A flood is taken in batches, each gathered for at most
/// `WINDOW`, of which the emulator can skip most. Anything less is passed on the moment it comes.
const FLOOD_BYTES: usize = 32 << 10;
const WINDOW: Duration = Duration::from_millis(20);
const BATCH_BYTES: usize = 512 << 10;
const READ_BYTES: usize = 16 << 10;
/// After so long without output, what can be given back of the memory is.
const QUIET: Duration = Duration::from_secs(2);
/// A terminal hands over 4 KiB at most. After a read of less than half, a pause lets it fill.
const SHORT_READ_BYTES: usize = 2048;
const PAUSE: Duration = Duration::from_micros(50);

pub fn run(shared: &Shared, mut output: Output, mut log: CappedLog) {
    let mut buffer = vec![0; READ_BYTES];
    let mut mask = Mask::new(shared.launch.spec.hidden.iter().flat_map(std::env::var));
    let (mut window_start, mut recent_bytes) = (Instant::now(), 0);
    while let Some(mut filled) = read(&mut output, &mut buffer) {
        if window_start.elapsed() > WINDOW {
            (window_start, recent_bytes) = (Instant::now(), 0);
        }
        if recent_bytes > FLOOD_BYTES {
            buffer.resize(BATCH_BYTES, 0);
            filled += gather(&mut output, &mut buffer[filled..]);
            (window_start, recent_bytes) = (Instant::now(), 0);
        }
        recent_bytes += filled;
        pass_on(shared, &mask.pass(&buffer[..filled]), &mut log);
        if shared.state.lock().emulator.could_rest() && has_more(&output, QUIET) == Some(false) {
            buffer = vec![0; READ_BYTES];
            shared.state.lock().emulator.rest();
        }
    }
    pass_on(shared, &mask.pass(&[]), &mut log);
}

fn pass_on(shared: &Shared, chunk: &[u8], log: &mut CappedLog) {
    if chunk.is_empty() {
        return;
    }
    // A terminal would have put a carriage return before each line feed; a pipe has not.
    let piped = shared
        .tty
        .is_none()
        .then(|| chunk.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]));
    shared.take_output(piped.as_deref().unwrap_or(chunk), log);
}

fn gather(output: &mut Output, room: &mut [u8]) -> usize {
    let (until, mut filled) = (Instant::now() + WINDOW, 0);
    while filled < room.len() && Instant::now() < until && has_more(output, WINDOW / 10) == Some(true) {
        let Some(count) = read(output, &mut room[filled..]) else { break };
        filled += count;
        if count < SHORT_READ_BYTES {
            thread::sleep(PAUSE);
        }
    }
    filled
}

#[cfg(unix)]
fn has_more(output: &Output, wait: Duration) -> Option<bool> {
    Some(agentboard_os::tty::is_readable(output, wait))
}

/// Its pipes cannot tell.
#[cfg(windows)]
fn has_more(_: &Output, _: Duration) -> Option<bool> {
    None
}

/// None at the end, which a terminal reports as an error.
fn read(output: &mut Output, buffer: &mut [u8]) -> Option<usize> {
    loop {
        match output.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            read => return read.ok().filter(|count| *count > 0),
        }
    }
}
