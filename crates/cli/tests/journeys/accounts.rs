//! Adding accounts, and which one a task gets.

use serde_json::json;

use crate::support::*;

#[test]
fn tasks_spread_over_the_accounts_of_their_agent_within_each_limit() {
    let world = shop(&["--agent", "script"]);
    world.ok(&["account", "add", "Work", "--agent", "script", "--parallel", "2", "--env", "PLAN=team"]);
    world.ok(&["account", "limit", "script", "1"]);
    world.ok(&["queue", "--parallel", "9"]);
    let job = |name| format!("echo $PLAN $AGENTBOARD_ACCOUNT_DIR > ~/{name}; gate {name}");
    world.ok(&["add", &["a", "b", "c", "d"].map(job).join("\n")]);
    let [a, _b, _c] = ["a", "b", "c"].map(|name| world.reached(name));
    world.await_reason("SHOP-4", "Waiting for a free slot on one of script, work (script).");
    let work = format!("team {}", world.path(".agentboard/accounts/work").display());
    assert_eq!(world.sh("cat ~/a ~/b ~/c"), format!("\n{work}\n{work}"));
    assert_has(world.ok(&["account", "list"]), &["1 of 1", "2 of 2"]);
    let per_account = |count| world.json(&["queue", "--per-account", count])["perAccount"].take();
    assert_eq!(["5", "0"].map(per_account), [json!(5), json!(null)]);

    // It passes over the own account, although that has room first.
    world.ok(&["task", "stop", "SHOP-4"]);
    let named = world.add("true @work");
    a.open();
    world.await_phase("SHOP-1", "ready");
    world.await_reason(&named, "work (script) runs 2 at a time");
}

#[test]
fn a_project_uses_only_the_accounts_that_it_lists() {
    let world = shop(&["--agent", "script"]);
    for name in ["work", "home"] {
        world.ok(&["account", "add", name, "--agent", "script", "--env", &format!("PLAN={name}")]);
    }
    world.ok(&["project", "set", "shop", "--accounts", "work"]);
    for refused in [&["add", "true @home"][..], &["session", "start", "--agent", "home"]] {
        assert_has(world.fails(1, refused), &["may not use the account home", "It may use work"]);
    }
    for todo in ["echo $PLAN >> ~/used", "echo $PLAN >> ~/used @script"] {
        world.ready(todo);
    }
    assert_eq!(world.read("used"), "work\nwork\n");
    let switch = ["session", "switch-account", &world.session_of("SHOP-1"), "home"];
    assert_has(world.fails(1, &switch), &["may not use the account home"]);
    assert_has(world.fails(1, &["account", "remove", "work"]), &["used by the project shop"]);
}

#[test]
fn a_bad_account_is_refused_and_a_removed_one_keeps_its_folder() {
    let world = shop(&[]);
    let add = |code, args: &[&str]| world.fails(code, &[&["account", "add"], args].concat());
    assert_has(add(1, &["codex", "--agent", "script"]), &["is taken"]);
    assert_has(add(2, &["../up", "--agent", "script"]), &["cannot be the account's name"]);
    assert_has(add(2, &["work", "--agent", "script", "--dir", "README"]), &["not the full path of a folder"]);
    assert_has(add(1, &["work", "--agent", "claude", "--dir", "~/.claude"]), &["Each account needs its own"]);
    assert_has(add(2, &["work", "--agent", "script", "--env", "export A=b"]), &["cannot be a variable"]);
    assert!(!world.read(".agentboard/config.toml").contains("accounts"));

    world.ok(&["account", "add", "work", "--agent", "script"]);
    world.write(".agentboard/accounts/work/sign-in", "kept");
    world.ok(&["queue", "off"]);
    let id = world.add("true @work");
    assert_has(world.run(&["account", "remove", "work"]).stderr, &["stay in"]);
    assert_eq!(world.read(".agentboard/accounts/work/sign-in"), "kept");
    world.ok(&["queue", "on"]);
    world.await_reason(&id, "It names the account work, which takes no tasks.");
    world.ok(&["account", "add", "work", "--agent", "script", "--parallel", "0"]);
    world.ok(&["queue", "--parallel", "2"]);
    assert_eq!(world.phase(&id), "queued");
    world.ok(&["account", "limit", "work"]);
    world.ok(&["task", "wait", &id]);

    world.configure("[accounts.old]\nagent = 'gone'");
    assert_has(world.run(&["task", "list"]).stderr, &["`old`", "which is no agent"]);
}

#[test]
fn a_session_is_moved_by_hand_and_carries_on_in_its_conversation() {
    let world = fake_shop();
    world.ok(&["account", "add", "work", "--agent", "fake"]);
    world.write("acp-results", "You() { echo $AGENTBOARD_ACCOUNT_DIR > ~/where; say 'DONE: carried on'; }");
    let id = world.add("gate long");
    let (_long, session) = (world.reached("long"), world.session_of(&id));
    assert_has(world.fails(1, &["session", "switch-account", &session, "default"]), &["already"]);
    world.ok(&["account", "add", "idle", "--agent", "fake", "--parallel", "0"]);
    assert_has(world.fails(1, &["session", "switch-account", &session, "idle"]), &["gets no tasks"]);

    assert_eq!(world.json(&["session", "switch-account", &session, "work"])["account"], json!("work"));
    assert_eq!(world.json(&["task", "wait", &id])["run"]["summary"], "carried on");
    assert_has(world.read("where"), &["accounts/work"]);
    assert_eq!(world.sh("ls ~/conversations | wc -l"), "1");
}

#[test]
fn once_a_project_rules_an_account_out_its_run_moves_and_its_sessions_take_no_message() {
    let world = fake_shop();
    world.write("acp-results", "You() { say 'DONE: carried on'; }");
    let (id, session) = (world.add("gate long"), world.start("fake", &["say Hello."]));
    let _long = world.reached("long");
    world.ok(&["account", "add", "work", "--agent", "fake"]);
    world.ok(&["project", "set", "shop", "--accounts", "work"]);
    assert_eq!(world.json(&["task", "wait", &id])["run"]["account"], "work");
    for command in ["send", "restart"] {
        assert_has(
            world.fails(1, &["session", command, &session, "more"]),
            &["may not use the account fake"],
        );
    }
}
