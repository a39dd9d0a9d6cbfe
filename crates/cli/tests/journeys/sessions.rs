//! Managing sessions: changing, copying, putting away and bringing back.

use serde_json::json;

use crate::support::*;

#[test]
fn a_removed_session_comes_back_running_and_an_archived_one_stays_out_of_the_way() {
    let world = world();
    let shell = world.start("shell", &["--title", "Mine"]);
    let pid = world.session(&shell)["pid"].clone();
    assert_has(world.fails(1, &["session", "remove", &shell]), &["--stop"]);
    world.ok(&["session", "remove", &shell, "--stop"]);
    assert!(!world.is_alive(pid));
    world.fails(3, &["session", "show", &shell]);
    world.kill_daemon();
    let back = world.json(&["session", "restore", &shell]);
    assert!(back["title"] == "Mine" && world.is_alive(&back["pid"]));

    world.ok(&["session", "archive", &shell]);
    assert_eq!((world.json(&["session", "clear"]), world.json(&["session", "list"])), (json!([]), json!([])));
    assert_eq!(each(&world.json(&["session", "list", "--archived"]), "state"), ["exited"]);
    world.ok(&["session", "restore", &shell]);
    assert_eq!(each(&world.json(&["session", "list"]), "title"), ["Mine"]);
}

#[test]
fn a_change_of_agent_folder_or_arguments_restarts_it_and_a_duplicate_has_them_too() {
    let world = world();
    world.script("bin/teller", r#"echo "$PWD: $*" >> ~/told; gate told; cat"#);
    world.configure("[agents.teller]\ncommand = ['teller']");
    let id = world.start("shell", &[]);
    let pid = world.session(&id)["pid"].clone();
    world.fails(3, &["session", "set", &id, "--agent", "nobody"]);
    world.fails(1, &["session", "set", &id, "--dir", "/nowhere"]);
    assert_eq!(world.session(&id)["pid"], pid);

    world.ok(&[
        "session",
        "set",
        &id,
        "--agent",
        "teller",
        "--dir",
        "../tmp",
        "--args",
        "--name 'a b'",
        "--group",
        "work",
    ]);
    world.reached("told").open();
    let copy = world.json(&["session", "duplicate", &id]);
    world.reached("told").open();
    assert_eq!(world.read("told"), format!("{}: --name a b\n", world.path("tmp").display()).repeat(2));
    assert_eq!((&copy["group"], &copy["args"]), (&json!("work"), &json!(["--name", "a b"])));
}

#[test]
fn a_reply_is_unseen_until_someone_looks_and_can_be_sent_to_another_agent_but_no_shell() {
    let world = fake_shop();
    let (asked, other, shell) =
        (world.start("fake", &["say 'It is 42'"]), world.start("fake", &[]), world.start("shell", &[]));
    world.ok(&["session", "wait", &asked]);
    world.await_state(&shell, "idle");
    world.await_state(&other, "idle");
    assert_eq!(world.ok(&["status"]), "◐ 1 unseen  ○ 2 idle\n");
    world.await_output(&asked, "It is 42");
    world.until(&["session", "show", &asked], |it| it["unseen"] == false);

    assert_has(world.fails(1, &["session", "forward", &asked, &shell]), &["would run"]);
    let sent = world.json(&["session", "forward", &asked, &other, "--note", "say Checked"]);
    assert_has(text(&sent["text"]), &["say Checked\n\nThis is output of the session", "```\nIt is 42\n```"]);
    world.ok(&["daemon", "stop"]);
    assert_eq!(world.ok(&["status"]), "■ not running\n");
}

#[test]
fn a_project_that_is_named_decides_where_a_session_starts_and_which_are_listed() {
    let world = shop(&[]);
    world.sh("git clone -q . ~/site");
    world.ok(&["project", "add", "../site"]);
    let (here, there) = (world.start("shell", &[]), world.start("shell", &["--project", "site"]));
    assert_eq!(world.json(&["session", "show", &there])["dir"], json!(world.path("site")));
    assert_eq!(each(&world.json(&["session", "list", "--project", "shop"]), "id"), [here]);
}
