use std::{fs, sync::LazyLock};

use agentboard_agents::Agent;
use agentboard_config::Settings;
use agentboard_model::{
    Time,
    status::{AgentEvent, Decision, Heard},
};
use serde_json::Value;

use crate::Subject;

pub const SUBJECT: Subject = Subject { name: "hooks", samples, check };

static AGENTS: LazyLock<Vec<Agent>> = LazyLock::new(|| {
    ["claude", "codex", "gemini", "opencode"].map(|name| Agent::named(name, &Settings::default())).into()
});

/// What the real CLIs have sent, a payload in each line.
fn samples() -> Vec<String> {
    let files = glob::glob(concat!(env!("CARGO_MANIFEST_DIR"), "/../engine/recordings/*/*.json"));
    let payloads = |bytes: Vec<u8>| {
        let recording: Value = serde_json::from_slice(&bytes).expect("a recording is JSON");
        let signals = recording["signals"].as_array().into_iter().flatten();
        signals
            .filter_map(|it| Some(format!("{}\n", it["kind"]["hook"]["payload"].as_str()?.trim())))
            .collect()
    };
    files.expect("it is a pattern").flatten().flat_map(fs::read).map(payloads).collect()
}

/// Every request can be answered, and what was heard can be stored and read again.
fn check(input: &[u8]) {
    for agent in &*AGENTS {
        let mut heard = Heard::default();
        for (seq, payload) in (1..).zip(String::from_utf8_lossy(input).lines()) {
            let at = Time::from_millis(1_800_000_000_000 + 1000 * seq as i64);
            let Some(report) = agent.report(payload, at, &heard) else { continue };
            if let AgentEvent::Asks(request) = &report.event {
                let reply = agent.reply(request, &Decision::Allow);
                assert!(reply.is_empty() || serde_json::from_str::<Value>(&reply).is_ok());
            }
            heard.hear(seq, at, 1, report);
        }
        let stored = serde_json::to_string(&heard).expect("it can be stored");
        serde_json::from_str::<Heard>(&stored).expect("it can be read again");
    }
}
