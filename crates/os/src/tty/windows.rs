//! ConPTY tells nothing about the program's side, and keeps whatever is typed until that is read.

#![expect(unsafe_code)]

use std::{io, os::windows::io::AsRawHandle, time::Duration};

use windows_sys::Win32::{
    Foundation::WAIT_OBJECT_0,
    System::{
        Console::{
            DISABLE_NEWLINE_AUTO_RETURN, ENABLE_ECHO_INPUT, ENABLE_LINE_INPUT, ENABLE_PROCESSED_INPUT,
            ENABLE_VIRTUAL_TERMINAL_INPUT, ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode,
            GetNumberOfConsoleInputEvents, INPUT_RECORD, KEY_EVENT, PeekConsoleInputW, ReadConsoleInputW,
            SetConsoleMode,
        },
        Threading::WaitForSingleObject,
    },
};

use crate::process::check;

pub struct Tty;

impl Tty {
    pub fn line_flush_byte(&self) -> Option<u8> {
        None
    }

    pub fn has_unread_input(&self) -> bool {
        false
    }

    pub fn is_listening(&self, _: u32) -> bool {
        true
    }
}

/// Whether a key has been typed at this console, or is within `wait`. Other events, such as a key's release, are dropped.
pub fn has_keys(wait: Duration) -> bool {
    let (input, mut event, mut count) = (io::stdin().as_raw_handle(), INPUT_RECORD::default(), 0);
    // SAFETY: there is room for the one event that is asked for, and its union is read as the type that it names.
    unsafe {
        while GetNumberOfConsoleInputEvents(input, &mut count) != 0
            && WaitForSingleObject(input, wait.as_millis() as u32) == WAIT_OBJECT_0
            && PeekConsoleInputW(input, &mut event, 1, &mut count) != 0
        {
            let key = (u32::from(event.EventType) == KEY_EVENT).then_some(event.Event.KeyEvent);
            if key.is_some_and(|key| key.bKeyDown != 0 && key.uChar.UnicodeChar != 0) {
                return true;
            }
            ReadConsoleInputW(input, &mut event, 1, &mut count);
        }
    }
    false
}

/// While it is kept, each key arrives at once, as the bytes that a terminal sends, and output is passed on unchanged.
pub struct Raw([u32; 2]);

impl Raw {
    pub fn enter() -> io::Result<Self> {
        let mut modes = [0; 2];
        for (stream, mode) in streams().into_iter().zip(&mut modes) {
            // SAFETY: it fails on a handle that is no console's.
            check(unsafe { GetConsoleMode(stream, mode) })?;
        }
        let cooked = ENABLE_ECHO_INPUT | ENABLE_LINE_INPUT | ENABLE_PROCESSED_INPUT;
        let input = modes[0] & !cooked | ENABLE_VIRTUAL_TERMINAL_INPUT;
        set([input, modes[1] | ENABLE_VIRTUAL_TERMINAL_PROCESSING | DISABLE_NEWLINE_AUTO_RETURN])?;
        Ok(Self(modes))
    }
}

impl Drop for Raw {
    fn drop(&mut self) {
        let _ = set(self.0);
    }
}

/// Only a mirror of tmux sets its own.
pub fn set_size(_cols: u16, _rows: u16) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

fn set(modes: [u32; 2]) -> io::Result<()> {
    // SAFETY: it fails on a handle that is no console's.
    streams()
        .into_iter()
        .zip(modes)
        .try_for_each(|(stream, mode)| check(unsafe { SetConsoleMode(stream, mode) }))
}

fn streams() -> [std::os::windows::io::RawHandle; 2] {
    [io::stdin().as_raw_handle(), io::stdout().as_raw_handle()]
}
