//! The state that each real CLI's recorded hooks, screen and files come to. `RECORD=1` has the journeys
//! record them again.

use std::{collections::BTreeMap, fs, path::PathBuf, time::Duration};

use agentboard_agents::Agent;
use agentboard_config::Settings;
use agentboard_journal::SessionRecord;
use agentboard_model::{State, Time};
use agentboard_os::environment::Environment;
use agentboard_terminal::{Look, Screen, Signal, SignalKind};
use serde::Deserialize;

use super::{
    observe::{hear, weigh},
    outbox::Outbox,
    witnesses::gather,
};

const HOOKS: &[&str] = &["claude", "codex", "gemini"];
const ALL: &[&str] = &["claude", "codex", "gemini", "copilot", "opencode", "qwen"];

#[derive(Deserialize)]
struct Recording {
    at: Time,
    signals: Vec<Signal>,
    screen: Screen,
    files: BTreeMap<PathBuf, String>,
}

/// As a daemon finds it that has been away until a few seconds after the recording.
fn replayed(name: &str, scene: &str, change: impl Fn(&mut Recording)) -> SessionRecord {
    let home = tempfile::tempdir().unwrap();
    let text = fs::read_to_string(format!("{}/recordings/{name}/{scene}.json", env!("CARGO_MANIFEST_DIR")));
    let text = text.unwrap_or_else(|_| panic!("{name} has no recording of `{scene}`"));
    let mut recording =
        serde_json::from_str(&text.replace("/home/user", home.path().to_str().unwrap())).unwrap();
    change(&mut recording);
    let Recording { at, signals, screen, files } = recording;
    for (path, content) in files {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let (agent, mut outbox) = (Agent::named(name, &Settings::default()), Outbox::new(Vec::new()));
    let (mut record, mut environment) = (SessionRecord::default(), Environment::default());
    environment.set("HOME", home.path());
    for signal in &signals {
        hear(&mut record, &agent, &mut outbox, signal);
        match &signal.kind {
            SignalKind::Answered { hook, label } if label.starts_with('{') => {
                record.heard.settle(*hook, signal.at)
            }
            SignalKind::Answered { hook, .. } => record.heard.release(*hook, signal.at),
            _ => {}
        }
    }
    let (look, now) = (Look { screen, ..Look::default() }, at + Duration::from_secs(25));
    let mut evidence = gather(&mut record, &agent, &look, &environment, None, now);
    weigh(&mut record, &mut evidence, &mut outbox, &look, now);
    record
}

#[track_caller]
fn expect(agents: &[&str], scene: &str, state: State, reason: &str) {
    for name in agents {
        let record = replayed(name, scene, |_| {});
        assert!(
            record.state == state && record.reason.contains(reason),
            "{name} is {}: {}",
            record.state,
            record.reason
        );
    }
}

#[test]
fn one_that_has_had_no_message_is_idle() {
    expect(ALL, "ready", State::Idle, "Ready for a message");
}

#[test]
fn one_that_waits_for_its_model_is_working() {
    expect(ALL, "working", State::Working, "Working");
}

#[test]
fn a_request_needs_a_person() {
    expect(ALL, "request", State::Waiting, "Needs your approval: touch first");
}

#[test]
fn an_answer_typed_in_the_terminal_ends_the_wait() {
    expect(ALL, "answered", State::Working, "Working");
}

#[test]
fn a_question_needs_a_person() {
    expect(&["claude", "codex", "gemini", "qwen"], "question", State::Waiting, "Which colour?");
}

#[test]
fn the_dialog_about_trust_needs_a_person() {
    expect(HOOKS, "trust", State::Waiting, "trust this repository");
}

#[test]
fn a_turn_that_has_ended_shows_its_last_words() {
    expect(ALL, "finished", State::Idle, "DONE: both");
}

#[test]
fn an_interrupt_ends_the_turn() {
    expect(ALL, "interrupted", State::Idle, "Its turn was interrupted");
}

#[test]
fn a_providers_error_fails_the_turn() {
    expect(ALL, "failed", State::Idle, "Its turn failed");
}

#[test]
fn a_usage_limit_is_its_own_state() {
    expect(&["claude", "codex", "gemini", "copilot"], "limited", State::Limited, "Usage limit");
}

#[test]
fn a_version_whose_hooks_we_cannot_read_is_followed_by_its_title_and_says_so() {
    for name in ["codex", "gemini"] {
        let record = replayed(name, "working", |recording| {
            for signal in &mut recording.signals {
                if let SignalKind::Hook { payload, .. } = &mut signal.kind {
                    *payload = payload.replace("hook_event_name", "event");
                }
            }
        });
        assert_eq!(record.reason, "Working, according to its window title.");
        assert!(record.heard.doubt.unwrap().contains("does not know"));
    }
}

#[test]
fn a_version_of_which_we_know_nothing_is_left_to_a_person() {
    for name in HOOKS {
        let record = replayed(name, "working", |recording| {
            (recording.signals, recording.files) = Default::default();
            recording.screen =
                Screen { lines: vec!["A new look".into()], changed: recording.at, ..Screen::default() };
        });
        assert!(
            record.state == State::Waiting && record.reason.contains("not one we know"),
            "{}",
            record.reason
        );
    }
}
