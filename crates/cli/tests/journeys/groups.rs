//! Groups, and what they give their sessions and tasks.

use serde_json::json;

use crate::support::*;

#[test]
fn a_session_takes_its_folder_account_and_variables_from_its_groups_and_explain_says_which() {
    let world = shop(&[]);
    world.write("billing/README", "");
    world.write("outer.env", "\u{feff}# Shared\r\nexport A=outer\r\nB='outer too'\r\nC=file\r\n");
    world.write("inner.env", "A=\"inner\"");
    world.ok(&["account", "add", "firm", "--agent", "script", "--env", "C=account"]);
    world.ok(&["group", "set", "Work", "--account", "firm", "--env-file", "../outer.env", "--dir", "."]);
    world.ok(&["group", "set", "work/billing", "--env-file", "../inner.env", "--dir", "../billing"]);

    let id = text(
        &world.json(&["session", "start", "--group", "WORK/Billing/q1", "echo $A,$B,$C,$PWD > ~/got"])["id"],
    );
    let session = world.await_state(&id, "exited");
    assert_eq!((&session["group"], &session["account"]), (&json!("Work/billing/q1"), &json!("firm")));
    assert_eq!(world.read("got"), format!("inner,outer too,account,{}\n", world.path("billing").display()));
    let explained = world.ok(&["session", "explain", &id]);
    let line = |start: &str| explained.lines().find(|line| line.starts_with(start)).unwrap().to_owned();
    assert!(
        line("Account").ends_with("the group Work") && line("Folder").ends_with("the group Work/billing")
    );
    assert!(line("Variables").contains("A, B, C") && !explained.contains("outer too"), "{explained}");
    assert_eq!(each(&world.json(&["group", "list"]), "name"), ["Work", "Work/billing", "Work/billing/q1"]);

    let task = world.task(&world.ready("echo $A > a #work/billing"));
    assert_eq!(task["run"]["account"], "firm");
    assert_has(world.ok(&["task", "diff", "SHOP-1"]), &["+inner"]);
}

#[test]
fn a_missing_or_broken_environment_file_stops_a_start_by_name_and_ends_nothing() {
    let world = shop(&[]);
    world.write("keys.env", "KEY=one\n");
    world.ok(&["group", "set", "work", "--env-file", "../keys.env"]);
    let shell = world.start("shell", &["--group", "work"]);
    world.write("keys.env", "KEY=one\nOTHER=a secret\n");
    let refusal = world.fails(1, &["session", "restart", &shell]);
    assert!(
        refusal.contains("keys.env of the group work has a mistake in line 2") && !refusal.contains("secret"),
        "{refusal}"
    );
    world.sh("rm ~/keys.env");
    assert_has(
        world.fails(1, &["session", "start", "--agent", "shell", "--group", "work/inner"]),
        &["keys.env", "is missing"],
    );
    assert_has(
        world.fails(1, &["task", "wait", &world.add("touch ~/ran #work")]),
        &["keys.env", "is missing"],
    );
    assert!(world.is_alive(&world.session(&shell)["pid"]) && !world.path("ran").exists());
}

#[test]
fn a_groups_limit_holds_for_those_inside_it_and_follows_a_rename() {
    let world = shop(&[]);
    world.configure("# Ours\n[groups.work]\nparallel = 1 # one licence");
    let shell = world.start("shell", &["--group", "work/a"]);
    let (first, gate) = (world.add("gate first #work/a"), world.reached("first"));
    let second = world.add("true #work/b");
    world.await_reason(&second, "the group work");

    assert_has(world.fails(1, &["group", "rename", "work", "work/a/x"]), &["inside itself"]);
    world.ok(&["group", "rename", "work", "clients/acme"]);
    world.await_reason(&second, "the group clients/acme");
    assert_eq!(
        (&world.session(&shell)["group"], &world.task(&first)["group"]),
        (&json!("clients/acme/a"), &json!("clients/acme/a"))
    );
    assert_has(
        world.read(".agentboard/config.toml"),
        &["# Ours\n[groups.\"clients/acme\"]\nparallel = 1 # one licence"],
    );
    gate.open();
    world.ok(&["task", "wait", &second]);

    assert_has(world.fails(1, &["group", "remove", "clients/acme"]), &["holds clients/acme/a"]);
    world.ok(&["group", "remove", "clients/acme/a"]);
    assert_eq!(world.session(&shell)["group"], "clients/acme");
    world.ok(&["group", "set", "first", "--place", "1"]);
    assert_eq!(each(&world.json(&["group", "list"]), "name")[..2], ["first", "clients"]);
}

#[test]
fn another_home_is_another_profile_and_runs_beside_the_first() {
    let mut world = world();
    world.env.remove(std::ffi::OsStr::new("AGENTBOARD_PORT"));
    let in_home =
        |name: &str, command: &str| world.sh(&format!("AGENTBOARD_HOME=~/{name} agentboard {command}"));
    in_home("one", "session start --agent shell");
    assert_eq!(in_home("two", "session list --json"), "[]");
}

#[test]
fn a_session_keeps_to_its_groups_account_and_variables_through_a_change_a_removal_and_a_rename() {
    let world = world();
    world.configure(
        "[agents.own]\ncommand = ['sh', '-c', 'echo \"key $KEY\"; cat']\n[accounts.firm]\nagent = 'own'",
    );
    world.write("keys.env", "KEY=one");
    world.ok(&["group", "set", "client", "--account", "firm", "--env-file", "../keys.env"]);
    let id = world.start("shell", &["--group", "client"]);
    assert_eq!(world.json(&["session", "set", &id, "--agent", "own"])["account"], "firm");

    world.ok(&["session", "remove", &id, "--stop"]);
    world.ok(&["group", "rename", "client", "acme"]);
    assert_eq!(world.json(&["session", "restore", &id])["group"], "acme");
    world.await_output(&id, "key one");

    world.sh("rm ~/keys.env");
    assert_has(world.fails(1, &["session", "switch-account", &id, "own"]), &["keys.env"]);
    assert!(world.session(&id)["exit"].is_null());
    assert_has(world.fails(2, &["session", "start", "--grup"]), &["no such option"]);
}
