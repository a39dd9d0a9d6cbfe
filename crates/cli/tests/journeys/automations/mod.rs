//! Flows, their triggers, secrets, channels and conductors.

pub mod channels;
mod chat;
mod conductors;
mod flows;
mod secrets;
mod triggers;

use agentboard_testkit::{CHAT, Chats, World};
use serde_json::{Value, json};

use crate::support::*;

trait Automations {
    /// Saves a flow, which must have no problem.
    fn flow(&self, name: &str, text: &str);
    /// Waits until so many of its runs have ended, and returns them all, oldest first.
    fn await_runs(&self, flow: &str, count: usize) -> Value;
    /// The state of each step of its latest run, as `step=state`.
    fn steps(&self, flow: &str) -> String;
    /// Adds a channel with this service's name, whose bot takes commands from the user `U7` or `7`.
    fn add_bot(&self, chats: &Chats, service: &str, flags: &[&str]);
    fn await_listening(&self, channel: &str);
    /// Each entry of the activity log, oldest first.
    fn deeds(&self) -> String;
}

impl Automations for World {
    #[track_caller]
    fn flow(&self, name: &str, text: &str) {
        assert_eq!(
            self.call("PUT", &format!("/flows/{name}"), json!({"draft": {"text": text}}))["problems"],
            json!([])
        );
    }

    #[track_caller]
    fn await_runs(&self, flow: &str, count: usize) -> Value {
        let ended =
            |runs: &Value| runs.as_array().unwrap().iter().filter(|run| run["ended"].is_string()).count();
        self.until(&["flow", "runs", flow], |runs| ended(runs) >= count)
            .as_array()
            .unwrap()
            .iter()
            .rev()
            .cloned()
            .collect()
    }

    fn steps(&self, flow: &str) -> String {
        let steps = self.json(&["flow", "log", flow])["steps"].as_object().unwrap().clone();
        Vec::from_iter(steps.iter().map(|(id, step)| format!("{id}={}", text(&step["state"])))).join(" ")
    }

    fn add_bot(&self, chats: &Chats, service: &str, flags: &[&str]) {
        let own = [
            "channel",
            "add",
            service,
            "--token",
            "CHAT_TOKEN",
            "--chat",
            CHAT,
            "--wait",
            "0",
            "--api",
            &chats.api(service),
        ];
        let users: &[&str] = if service == "slack" {
            &["--users", "U7", "--app-token", "CHAT_TOKEN"]
        } else {
            &["--users", "7"]
        };
        self.ok(&[&own, users, flags].concat());
        self.await_listening(service);
    }

    #[track_caller]
    fn await_listening(&self, channel: &str) {
        self.until(&["channel", "list"], |all| {
            all.as_array().unwrap().iter().any(|it| it["name"] == channel && it["listening"] == true)
        });
    }

    fn deeds(&self) -> String {
        let told =
            |it: &Value| format!("{} {}: {}\n", text(&it["by"]), text(&it["deed"]), text(&it["subject"]));
        self.json(&["activity"]).as_array().unwrap().iter().rev().map(told).collect()
    }
}

/// A shop whose tasks go to `fake`, with the stand-ins for the chat services.
pub fn chatty_shop() -> (World, Chats) {
    let mut world = world();
    let chats = Chats::start(&mut world);
    world.configure("[agents.fake]\ncommand = ['acp-agent']\nacp = true\npermissions = 'ask'");
    world.ok(&["project", "add", ".", "--agent", "fake"]);
    (world, chats)
}
