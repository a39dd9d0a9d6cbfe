use std::time::Duration;

use agentboard_model::{Key, Size, Viewing};
use agentboard_terminal::{
    Emulator, Guard, Look, Signal, SignalKind, ViewerInput,
    protocol::{HookCall, Request, line, read_line},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::Subject;

pub const SUBJECT: Subject = Subject { name: "holder", samples, check };

const SIZE: Size = Size { cols: 20, rows: 6 };

fn samples() -> Vec<String> {
    let (guard, payload) = (Guard::default(), String::from(r#"{"hook_event_name":"Stop"}"#));
    let hook = SignalKind::Hook { sender: 7, payload: payload.clone() };
    let signals = vec![Signal { seq: 1, at: Default::default(), kind: hook }];
    let samples = [
        line(&Request::Look { after: 3 }),
        line(&Request::Attach(Viewing { size: Some(SIZE), passive: true })),
        line(&Request::Keys(vec![Key::Up, Key::Nine])),
        line(&Request::Type { id: "a1".into(), parts: vec!["Fix the café\n".into()], guard }),
        line(&Request::Answer { seq: 1, reply: "{}".into(), label: "Allowed".into() }),
        line(&ViewerInput::Keys(b"\x1b[A".into())),
        line(&ViewerInput::Resize(Size { cols: 9, rows: 2 })),
        line(&HookCall { sender: 7, payload, wait: Some(Duration::from_secs(60)) }),
        line(&Look { signals, ..Look::default() }),
    ];
    samples.map(|bytes| String::from_utf8_lossy(&bytes).into()).into()
}

/// Any line is read or refused, and a terminal takes any size that a viewer asks for.
fn check(input: &[u8]) {
    passed_on::<HookCall>(input);
    passed_on::<Look>(input);
    let size = match (passed_on(input), passed_on(input)) {
        (Some(Request::Attach(Viewing { size: Some(size), .. })), _)
        | (_, Some(ViewerInput::Resize(size))) => size,
        _ => return,
    };
    let mut emulator = Emulator::new(SIZE);
    emulator.feed("A line that wraps, 横浜\r\n".as_bytes());
    assert_eq!(usize::from(emulator.resize(size).rows), emulator.screen().len());
}

/// What has been read can be sent on as one line, and says the same at the other end.
fn passed_on<T: Serialize + DeserializeOwned>(mut input: &[u8]) -> Option<T> {
    let message = read_line::<T>(&mut input).ok()?;
    let sent = line(&message);
    let mut rest = &sent[..];
    assert_eq!(line(&read_line::<T>(&mut rest).expect("it was just written")), sent);
    assert!(rest.is_empty());
    Some(message)
}
