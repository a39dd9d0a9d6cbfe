use std::{
    fs::{self, File},
    io::Write,
};

use agentboard_testkit::{GitHub, World};
use serde_json::{Value, json};

pub fn world() -> World {
    World::new(env!("CARGO_BIN_EXE_agentboard"))
}

/// A world in which `shop` is a project, added with these flags.
pub fn shop(flags: &[&str]) -> World {
    let world = world();
    world.ok(&[&["project", "add", "."], flags].concat());
    world
}

/// A shop that is a clone of one on GitHub.
pub fn hosted_shop(flags: &[&str]) -> (World, GitHub) {
    let mut world = world();
    let github = GitHub::start(&mut world);
    world.ok(&[&["project", "add", "."], flags].concat());
    (world, github)
}

/// Does what someone does on GitHub, with the real `gh`.
#[track_caller]
pub fn on_github(world: &World, method: &str, path: &str, body: Value) -> Value {
    world.write("body.json", &body.to_string());
    serde_json::from_str(&world.sh(&format!("gh api -X {method} repos/team/shop/{path} --input ~/body.json")))
        .unwrap()
}

/// A shop whose tasks go to the test kit's ACP agent, `fake`.
pub fn fake_shop() -> World {
    let world = world();
    world.configure("[agents.fake]\ncommand = ['acp-agent']\nacp = true\nplan = []");
    world.ok(&["project", "add", ".", "--agent", "fake"]);
    world
}

#[track_caller]
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text")).to_owned()
}

#[track_caller]
pub fn assert_has(text: impl ToString, wanted: &[&str]) {
    let text = text.to_string();
    wanted.iter().for_each(|part| assert!(text.contains(part), "`{part}` is not in:\n{text}"));
}

pub trait Board {
    fn add(&self, todo: &str) -> String;
    /// Adds a task and waits until it is ready.
    fn ready(&self, todo: &str) -> String;
    fn task(&self, id: &str) -> Value;
    fn phase(&self, id: &str) -> String;
    fn await_phase(&self, id: &str, phase: &str) -> Value;
    /// Waits until its card says this.
    fn await_reason(&self, id: &str, part: &str) -> Value;
    fn account(&self, id: &str) -> Value;
    /// Appends a response of Claude Code to the log of a session that was opened by hand in `dir`.
    fn log_response(&self, conversation: &str, dir: &str, model: &str, at: &str, output: u64);
    fn worktree(&self, id: &str) -> String;
    fn session_of(&self, id: &str) -> String;
    fn start(&self, agent: &str, prompt: &[&str]) -> String;
    fn await_state(&self, session: &str, state: &str) -> Value;
    fn session(&self, id: &str) -> Value;
    /// Waits until its terminal has this, and returns all that it has.
    fn await_output(&self, session: &str, part: &str) -> String;
    fn await_approval(&self, text: &str) -> Value;
    fn allow(&self, text: &str);
    fn is_alive(&self, pid: impl ToString) -> bool;
}

impl Board for World {
    fn add(&self, todo: &str) -> String {
        text(&self.json(&["add", todo])[0]["id"])
    }

    #[track_caller]
    fn ready(&self, todo: &str) -> String {
        let id = self.add(todo);
        self.ok(&["task", "wait", &id]);
        id
    }

    fn task(&self, id: &str) -> Value {
        self.json(&["task", "show", id])
    }

    fn phase(&self, id: &str) -> String {
        text(&self.task(id)["run"]["phase"])
    }

    #[track_caller]
    fn await_phase(&self, id: &str, phase: &str) -> Value {
        self.until(&["task", "show", id], |task| task["run"]["phase"] == phase)
    }

    #[track_caller]
    fn await_reason(&self, id: &str, part: &str) -> Value {
        self.until(&["task", "show", id], |task| task["reason"].as_str().is_some_and(|it| it.contains(part)))
    }

    #[track_caller]
    fn account(&self, id: &str) -> Value {
        self.json(&["account", "list"]).as_array().unwrap().iter().find(|it| it["id"] == id).unwrap().clone()
    }

    fn log_response(&self, conversation: &str, dir: &str, model: &str, at: &str, output: u64) {
        let path = self.path(format!(".claude/projects/any/{conversation}.jsonl"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut log = File::options().create(true).append(true).open(path).unwrap();
        let (id, usage) = (
            format!("{conversation}{}", log.metadata().unwrap().len()),
            json!({"input_tokens": 0, "output_tokens": output}),
        );
        let message = json!({"id": id, "model": model, "stop_reason": "end_turn", "usage": usage});
        let line = json!({"type": "assistant", "timestamp": at, "sessionId": conversation, "cwd": self.path(dir), "message": message});
        log.write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    fn worktree(&self, id: &str) -> String {
        text(&self.task(id)["run"]["worktree"])
    }

    #[track_caller]
    fn session_of(&self, id: &str) -> String {
        text(&self.until(&["task", "show", id], |task| task["run"]["session"].is_string())["run"]["session"])
    }

    fn start(&self, agent: &str, prompt: &[&str]) -> String {
        text(&self.json(&[&["session", "start", "--agent", agent], prompt].concat())["id"])
    }

    #[track_caller]
    fn await_state(&self, session: &str, state: &str) -> Value {
        self.until(&["session", "show", session], |session| session["state"] == state)
    }

    #[track_caller]
    fn session(&self, id: &str) -> Value {
        self.json(&["session", "show", id])
    }

    #[track_caller]
    fn await_output(&self, session: &str, part: &str) -> String {
        let mut terminal = self.attach(session);
        terminal.await_screen(|screen| screen.replace('\n', "").contains(part));
        terminal.screen().replace('\n', "")
    }

    #[track_caller]
    fn await_approval(&self, wanted: &str) -> Value {
        let find = |list: &Value| {
            list.as_array().unwrap().iter().find(|it| text(&it["text"]).contains(wanted)).cloned()
        };
        find(&self.until(&["approval", "list"], |list| find(list).is_some())).unwrap()
    }

    #[track_caller]
    fn allow(&self, wanted: &str) {
        self.ok(&["approval", "allow", &text(&self.await_approval(wanted)["id"])]);
    }

    fn is_alive(&self, pid: impl ToString) -> bool {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", pid.to_string().trim()));
        stat.is_ok_and(|stat| !stat.contains(") Z "))
    }
}

/// One field of each item, as text.
#[track_caller]
pub fn each(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| text(&item[field])).collect()
}

pub fn now() -> String {
    text(&json!(agentboard_model::Time::now()))
}

/// Makes the next git command that has `words` in it do `instead`.
pub fn break_git_once(world: &World, words: &str, instead: &str) {
    world.sh("mv ~/bin/git ~/git");
    let once = format!("*'{words}'*) mkdir ~/failed 2>/dev/null && {{ {instead}; exit 1; }}");
    world.script("bin/git", &format!("case \"$*\" in {once};; esac; exec ~/git \"$@\""));
}
