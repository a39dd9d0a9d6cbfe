//! Claude Code tells how full a plan is only to its status line. Ours keeps what it is told, and passes that on
//! to the user's own, whose place it takes.

use std::{fs, path::Path, time::UNIX_EPOCH};

use agentboard_model::{Time, Window};
use serde_json::{Value, json};

use crate::{Agent, Launch};

const FILE: &str = "status.json";

pub fn setting(agent: &Agent, launch: &Launch) -> Value {
    // The first that has one wins. A repository's runs, as ours does, only once the repository is trusted.
    let files =
        [launch.dir, launch.repository].map(|dir| dir.join(".claude/settings.local.json")).into_iter();
    let files = files
        .chain([launch.dir.join(".claude/settings.json")])
        .chain(agent.own_path("settings.json", &launch.surroundings.environment));
    let settings = files.filter_map(|file| serde_json::from_slice::<Value>(&fs::read(file).ok()?).ok());
    let own = settings
        .map(|mut settings| settings.get_mut("statusLine").map(Value::take).unwrap_or_default())
        .find(|line| line["command"].is_string());
    let mut line = own.unwrap_or(json!({"type": "command", "command": ":"}));
    let file = shell_words::quote(&launch.folder.join(FILE).to_string_lossy()).into_owned();
    let own = line["command"].as_str().unwrap_or_default();
    line["command"] =
        format!("told=$(cat); printf '%s\\n' \"$told\" >{file}; printf '%s\\n' \"$told\" | {{ {own}\n}}")
            .into();
    line
}

pub fn windows(folder: &Path) -> Option<Vec<Window>> {
    let file = folder.join(FILE);
    let told: Value = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
    let seen = Time::default() + file.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    let window = |(name, minutes): (&str, u32)| {
        let limit = &told["rate_limits"][name];
        let resets = Time::from_millis(limit["resets_at"].as_i64()?.checked_mul(1000)?);
        Some(Window {
            minutes,
            used: (limit["used_percentage"].as_f64()? / 100.0).clamp(0.0, 1.0),
            resets,
            seen,
        })
    };
    Some([("five_hour", 5 * 60), ("seven_day", 7 * 24 * 60)].into_iter().filter_map(window).collect())
}
