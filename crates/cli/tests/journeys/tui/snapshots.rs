//! Each screen, cell for cell. With `UPDATE_SNAPSHOTS=1` the files beside this one are written anew.

use std::{
    env, fs,
    time::{Duration, Instant},
};

use regex::Regex;
use serde_json::json;

use super::*;
use crate::support::*;

#[track_caller]
fn snapshot(tui: &mut Terminal, keys: &str, name: &str) {
    let path = format!("{}/tests/journeys/tui/snapshots/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    let times = Regex::new(r"\d\d:\d\d|\d{4}-\d\d-\d\d|\b[0-9a-f]{12}\b").unwrap();
    let timeless = |screen: &str| {
        let zeros = |time: &regex::Captures| time[0].replace(|c: char| c.is_ascii_hexdigit(), "0");
        format!("{}\n", times.replace_all(screen, zeros))
    };
    tui.press(keys);
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        while tui.take_output(Instant::now() + Duration::from_secs(2)) {}
        fs::write(&path, timeless(&tui.screen())).unwrap();
    }
    let wanted = fs::read_to_string(path).unwrap();
    tui.await_screen(|screen| timeless(screen) == wanted);
}

#[test]
fn each_screen_looks_as_it_did() {
    let mut world = world();
    // It is about noon there, so no time in the test is yesterday's.
    let hour: i32 = now()[11..13].parse().unwrap();
    world.set_env("TZ", format!("NOON{:+}", hour - 12));
    world.configure(
        "[agents.fake]\ncommand = ['acp-agent']\nacp = true\n[mcp.docs]\nurl = 'https://example.com/mcp'",
    );
    world.script(
        "bin/Round",
        "printf 'round() {\\n  half_even \"$1\"\\n}\\n' > refund.sh; echo 'Refunds are exact.' >> README",
    );
    world.ok(&["project", "add", ".", "--agent", "fake", "--check", "test -f refund.sh"]);
    world.write(
        "acp-results",
        "case $REQUEST in *refunds*) say 'DONE: Refunds now round half to even.';; esac",
    );
    world.ready("Round refunds correctly #billing");
    world.ok(&["add", "--backlog", "Write the release notes for the spring sale\nRemove the old coupons"]);
    for (title, group, prompt, state) in [
        ("Explore the API", "work", "say 'It has 12 routes.'", "idle"),
        (
            "Migrate the schema",
            "work/database",
            "say 'I will run the migration.'; run 'make migrate'",
            "waiting",
        ),
        ("Speed up the tests", "work", "gate slow", "working"),
        ("Try an idea", "play", "exit 1", "exited"),
    ] {
        let id = world.start("fake", &["--title", title, "--group", group, prompt]);
        world.await_state(&id, state);
    }
    let _gate = world.reached("slow");
    world.log_response("talk", "shop", "claude-sonnet-4-5", &now(), 120_000);
    let said = json!({"type": "user", "timestamp": now(), "cwd": world.path("shop"), "message": {"content": "Why are refunds a cent off?"}});
    world.write(".claude/projects/any/refunds.jsonl", &format!("{said}\n"));

    let mut tui = open(&world);
    snapshot(&mut tui, " ", "sessions-wide");
    tui.resize(80, 24);
    snapshot(&mut tui, "", "sessions");
    for (keys, name) in [
        ("X", "approval"),
        ("n", "new-session"),
        ("/tst", "search"),
        ("Grefund", "conversations"),
        (&format!("m{ENTER}"), "servers"),
        (".", "menu"),
        ("$", "usage"),
        ("?", "help"),
        ("Ijj", "inbox"),
        ("B", "board"),
        ("BnFix the coupons @fake #billing\n> Test them !", "composer"),
    ] {
        snapshot(&mut tui, keys, name);
        tui.escape();
    }
    snapshot(&mut tui, &format!("I{ENTER}\t\tjjjcWhat of negative amounts?{ENTER}"), "review");
    snapshot(&mut tui, "m", "merge");
}
