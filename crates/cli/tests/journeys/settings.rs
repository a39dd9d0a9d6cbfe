//! Showing and changing `config.toml` through the daemon.

use serde_json::json;

use crate::support::*;

const FILE: &str = ".agentboard/config.toml";

#[test]
fn a_setting_is_saved_where_it_stands_applies_at_once_and_is_taken_out_again() {
    let world = world();
    world.configure("[queue]\n# Two cores.\nparallel = 2 # for now");
    world.ok(&["config", "set", "queue.parallel", "5"]);
    assert_has(world.read(FILE), &["# Two cores.\nparallel = 5 # for now\n"]);
    assert_eq!(world.json(&["queue"])["parallel"], 5);
    world.ok(&["config", "unset", "queue.parallel"]);
    assert_has(world.read(FILE), &["# Two cores.\n# for now\n"]);
    assert_eq!(world.ok(&["config", "get", "queue.parallel"]), "3\n");
    assert_has(world.ok(&["config", "unset", "queue.parallel"]), &["has no queue.parallel"]);

    assert_eq!(world.json(&["config", "get", "agents.claude.light"]), json!(["--model", "haiku"]));
    world.ok(&["config", "set", "agents.claude.light", "--model", "small one"]);
    world.ok(&["config", "set", "agents.claude.env.KEY", "12345"]);
    world.ok(&["config", "set", "groups.\"work/billing\".parallel", "1"]);
    assert_eq!(world.json(&["config", "get", "agents.claude.env.KEY"]), "12345");
    let listed = world.ok(&["config", "list"]);
    assert_has(&listed, &["small one", "(hidden)", "groups.\"work/billing\".parallel"]);
    assert!(!listed.contains("12345") && !listed.contains("agents.codex"));

    world.script("bin/own-shell", "echo It is mine; exec sh");
    world.ok(&["config", "set", "agents.shell.command", "own-shell"]);
    world.await_output(&world.start("shell", &[]), "It is mine");
}

#[test]
fn an_invalid_setting_is_explained_and_not_saved_and_an_old_slip_stands_in_no_ones_way() {
    let world = world();
    world.configure("[queue]\nagent = 'gone'\nparalel = 2");
    let before = world.read(FILE);
    for (key, value, cause) in [
        ("queue.parallel", "0", "a whole number from 1"),
        ("queue.parallel", "many", "a whole number from 1"),
        ("queue.route_seconds", "99999999999", "cannot be used"),
        ("queue.route", "yes", "true or false"),
        ("queue.agent", "nobody", "no agent or account"),
        ("queue", "1", "is a table"),
        ("tui.keys.nosuch", "x", "`nosuch` is no command"),
        ("port", "70000", "to 65535"),
        ("appearance.theme", "blue", "automatic, light"),
        ("appearance.size", "500", "from 80 to 150"),
        ("allowed_origins", "board.example", "not an address"),
        ("local.ollama", "localhost:11434", "http://"),
        ("groups.work.dir", "~/missing", "no folder"),
        ("groups.work.mcp", "tracker", "no [mcp.tracker]"),
        ("agents.shell.command", "no-such-shell", "no-such-shell"),
        ("editor", "no-such-editor -n", "`no-such-editor` is not on PATH"),
        ("agents.script.screen.idle", "(", "no regular expression"),
        ("agents.claud.permissions", "ask", "no built-in agent"),
        ("projects.shpo.check", "true", "no project"),
        ("vault", "~/missing", "no folder"),
        ("accounts.work.agent", "claude", "own sign-in"),
        ("shortcuts.board_backlog", "B", "while you type"),
        ("rules.allow", "echo 'open", "allows nothing"),
        ("shortcuts.anywhere_inbox", "Mod+W", "browsers keep"),
    ] {
        assert_has(world.fails(2, &["config", "set", key, value]), &[cause]);
    }
    assert_has(world.fails(3, &["config", "set", "queue.paralel", "2"]), &["no setting"]);
    let both = json!({"queue.parallel": 4, "checks.parallel": 0});
    assert_has(world.refused("PATCH", "/settings", both), &["checks.parallel"]);
    assert_eq!(world.read(FILE), before);
    world.ok(&["config", "set", "queue.parallel", "4"]);
}

#[test]
fn the_whole_file_is_checked_before_it_is_saved_and_can_be_mended_but_no_edit_is_overwritten() {
    let world = world();
    let previous = text(&world.call("GET", "/settings/file", json!({}))["text"]);
    let refusal =
        |text: &str| world.refused("PUT", "/settings/file", json!({"text": text, "previous": previous}));
    assert_has(refusal("[queue]\n\nparallel = 0"), &["line 3", "Nothing was saved."]);
    assert_has(refusal("[qeue]\nparallel = 1"), &["unknown key `qeue`"]);
    world.configure("[queue");
    assert_has(refusal(""), &["changed since"]);
    world.call("PUT", "/settings/file", json!({"text": "# Mended\n", "previous": world.read(FILE)}));
    assert_eq!(world.read(FILE), "# Mended\n");
}

#[test]
fn only_an_admin_reads_the_settings() {
    let mut world = world();
    let token = world.ok(&["token", "create", "wall", "--scope", "read"]);
    world.set_env("AGENTBOARD_TOKEN", token.trim());
    for path in ["/settings", "/settings/file"] {
        assert_has(world.refused("GET", path, json!({})), &["admin"]);
    }
}

#[test]
fn without_background_the_daemon_stops_once_its_work_is_done() {
    let world = shop(&[]);
    let id = world.add("gate work; touch made");
    let gate = world.reached("work");
    world.ok(&["config", "set", "background", "false"]);
    gate.open();
    world.await_unlocked(".agentboard/daemon.lock");
    let log = world.read(".agentboard/daemon.log");
    assert_has(log.split_once("is ready.").unwrap().1, &["`background` is off"]);
    assert_eq!(world.phase(&id), "ready");
}
