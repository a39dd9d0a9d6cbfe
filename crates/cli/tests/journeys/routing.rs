//! Route and Split, with programs in the CLIs' places that answer as a test says.

use agentboard_testkit::World;
use serde_json::{Value, json};

use crate::support::*;

/// Nothing starts, and Claude Code and Codex answer a question by running `answer`.
fn shop_that_answers(answer: &str) -> World {
    let world = world();
    for name in ["claude", "codex"] {
        let note = format!("echo \"{name} $CLAUDE_CONFIG_DIR\" >> ~/asked; cat >> ~/questions");
        world.script(format!("bin/{name}"), &format!("case $1 in --print | exec) {note}; {answer} ;; esac"));
    }
    world.write("questions", "");
    world.sh("sed -i '/agents.script/,$d' ~/.agentboard/config.toml");
    world.ok(&["project", "add", "."]);
    world.ok(&["queue", "off"]);
    world
}

#[track_caller]
fn routed(world: &World, id: &str) -> Value {
    world.await_reason(id, "The queue is off.")
}

#[test]
fn plain_lines_are_routed_in_one_call_that_adding_does_not_wait_for_and_markers_win() {
    let world = shop_that_answers("gate answer; cat ~/answer");
    let lines = json!([
        {"line": 1, "agent": "codex", "model": "light"},
        {"line": 2, "agent": "codex", "model": "heavy", "parts": ["mend the roof", "paint the door"]},
    ]);
    world.write("answer", &json!({"lines": lines}).to_string());
    world.ok(&["add", "fix a typo\nchosen by me @claude\nmend the roof, and paint the door\nand mine !!"]);
    let answer = world.reached("answer");
    world.await_reason("SHOP-1", "Choosing its agent and model.");
    answer.open();

    let first = routed(&world, "SHOP-1");
    assert_eq!(
        (&first["title"], &first["run"]["agent"], &first["run"]["model"]),
        (&json!("fix a typo"), &json!("codex"), &json!("light"))
    );
    let whole = world.await_reason("SHOP-3", "A batch: 2 queued.");
    assert_eq!(whole["title"], "mend the roof, and paint the door");
    assert_eq!(each(&whole["subtasks"], "title"), ["mend the roof", "paint the door"]);
    let part = routed(&world, "SHOP-5");
    assert_has(&part["description"], &["mend the roof, and paint the door"]);
    assert_eq!((&part["run"]["agent"], &part["run"]["model"]), (&json!("codex"), &json!("heavy")));
    assert_eq!(world.read("asked"), "claude \n");
    assert!(!world.read("questions").contains("by me") && !world.read("questions").contains("mine !!"));
}

#[test]
fn a_router_that_hangs_fails_or_talks_nonsense_leaves_the_line_as_typed() {
    let world = shop_that_answers(". ~/answer");
    world.sh("sed -i 's/^enabled.*/&\\nroute_seconds = 2/' ~/.agentboard/config.toml");
    let nonsense = r#"echo '{"lines": [{"line": 1, "agent": "shell", "model": 3, "parts": ["only one"]}]}'"#;
    for answer in ["echo $$ > ~/pid; exec gate never", "exit 1", "echo Certainly.", nonsense] {
        world.write("answer", answer);
        let task = routed(&world, &world.add("this and that"));
        assert_eq!((&task["title"], &task["run"]["agent"]), (&json!("this and that"), &json!("claude")));
        assert_eq!(task["run"]["model"], "normal");
    }
    assert!(!world.is_alive(world.read("pid")));

    world.write("answer", "exec gate killed");
    let id = world.add("across a crash");
    let _killed = world.reached("killed");
    world.kill_daemon();
    routed(&world, &id);
    assert_eq!(world.json(&["task", "list"]).as_array().unwrap().len(), 5);
}

#[test]
fn nothing_is_asked_with_route_off_or_of_an_account_that_the_project_may_not_use() {
    let world = shop_that_answers("echo OK");
    world.ok(&["queue", "--route", "off"]);
    routed(&world, &world.add("not routed"));
    assert_eq!(world.read("questions"), "");

    world.ok(&["account", "add", "work", "--agent", "claude"]);
    world.ok(&["project", "set", "shop", "--route", "true", "--accounts", "work"]);
    routed(&world, &world.add("routed"));
    world.sh("echo some text | agentboard split");
    let work = format!("claude {}\n", world.path(".agentboard/accounts/work").display());
    assert_eq!(world.read("asked"), work.repeat(2));
}

#[test]
fn split_proposes_tasks_and_starts_none_and_without_a_model_each_line_is_one() {
    let world = shop_that_answers("cat ~/answer");
    let tasks = json!([{"title": "Mend the roof", "description": "It leaks."}, {"title": "Paint the door"}]);
    world.write("answer", &json!({"tasks": tasks}).to_string());
    world.write("shop/notes", "- The roof leaks. #house\n> The door is bare.\n");
    assert_eq!(world.ok(&["split", "notes"]), "- Mend the roof\n  It leaks.\n- Paint the door\n");
    assert_eq!(world.json(&["task", "list"]), json!([]));
    assert_eq!(each(&world.json(&["split", "notes", "--backlog"]), "status"), ["backlog"; 2]);
    assert_eq!(world.task("SHOP-1")["description"], "It leaks.");

    world.sh("rm ~/bin/claude ~/bin/codex");
    let plain = world.json(&["split", "notes"]);
    assert_eq!(each(&plain["tasks"], "title"), ["The roof leaks. #house", "> The door is bare."]);
    assert_has(&plain["notice"], &["each line is a task"]);
    let written = world.json(&["split", "notes", "--backlog"]);
    assert_eq!((&written[0]["title"], &written[0]["group"]), (&json!("The roof leaks."), &json!("house")));
    assert_eq!(written[1]["blockedBy"], json!([written[0]["id"]]));
}
