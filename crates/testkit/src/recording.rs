//! Recording what the witnesses of a real CLI's session show, for the engine's status tests.

use std::{collections::BTreeMap, env, fs, path::PathBuf};

use agentboard_model::Time;
use agentboard_terminal::{Holder, Screen};
use serde_json::{Value, json};

use crate::World;

impl World {
    /// With `RECORD` set, writes the session as it is now to `crates/engine/recordings/AGENT/SCENE.json`.
    pub fn record(&self, session: &str, scene: &str) {
        if env::var_os("RECORD").is_none() {
            return;
        }
        let session = self.json(&["session", "show", session]);
        let holder = Holder::at(session["holder"].as_str().unwrap().into());
        let look = tokio::runtime::Runtime::new().unwrap().block_on(holder.look(0)).unwrap();
        let spool = fs::read_to_string(holder.folder().join("signals.jsonl")).unwrap();
        let signals: Vec<Value> = spool.lines().map(|line| serde_json::from_str(line).unwrap()).collect();

        let mut payloads = signals.iter().filter_map(|signal| signal["kind"]["hook"]["payload"].as_str());
        let transcript = payloads
            .next_back()
            .map(|it| serde_json::from_str::<Value>(it).unwrap()["transcript_path"].take());
        let transcript = transcript
            .and_then(|path| path.as_str().map(PathBuf::from))
            .filter(|_| session["agent"] != "claude");
        let status_files =
            fs::read_dir(self.path(".claude/sessions")).into_iter().flatten().flatten().map(|it| it.path());
        let status_files = status_files.filter(|path| path.extension().is_some_and(|it| it == "json"));
        let end_of = |path: PathBuf| {
            let text = fs::read_to_string(&path).ok()?;
            let lines: Vec<&str> = text.lines().filter(|line| line.len() < 1500).collect();
            Some((path, lines[lines.len().saturating_sub(6)..].join("\n")))
        };
        let files: BTreeMap<_, _> = status_files.chain(transcript).filter_map(end_of).collect();

        let screen = Screen { styled_lines: Vec::new(), ..look.screen };
        let recording = json!({"at": Time::now(), "signals": signals, "screen": screen, "files": files});
        let home = self.path("").display().to_string();
        let text = format!("{recording:#}\n")
            .replace(&home, "/home/user")
            .replace(&home.replace('/', "-"), "-home-user");
        let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR"))
            .join("../engine/recordings")
            .join(session["agent"].as_str().unwrap());
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("{scene}.json")), text).unwrap();
    }
}
