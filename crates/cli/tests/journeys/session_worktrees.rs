//! Sessions in worktrees of their own.

use agentboard_testkit::World;

use crate::support::*;

fn start(world: &World, agent: &str, more: &[&str]) -> (String, String) {
    let session = world.json(&[&["session", "start", "--worktree", "--agent", agent], more].concat());
    (text(&session["id"]), text(&session["dir"]))
}

#[test]
fn set_up_comes_first_and_one_step_checks_merges_and_tidies() {
    let world = shop(&["--setup", "gate setup; touch built", "--check", "test -f a"]);
    let (id, dir) = start(&world, "script", &["--title", "Add a", "test -f built && touch a"]);
    let gate = world.reached("setup");
    assert_has(&world.session(&id)["reason"], &["Running the set-up command"]);
    assert_has(world.fails(1, &["session", "finish", &id]), &["not at rest"]);
    world.kill_daemon();
    gate.open();
    world.await_state(&id, "exited");
    assert!(!world.ok(&["clean", "--json"]).contains("session-"));

    let task = world.json(&["session", "finish", &id]);
    assert_eq!(
        (text(&task["status"]), text(&task["run"]["check"]["result"])),
        ("done".into(), "passed".into())
    );
    assert_eq!(
        world.sh("git ls-files; git branch --format='%(refname:short)'; git status --short"),
        "README\na\nmain"
    );
    assert!(!world.path(dir).exists() && world.json(&["session", "list"]).as_array().unwrap().is_empty());
}

#[test]
fn a_failed_set_up_keeps_the_prompt_for_the_restart() {
    let world = fake_shop();
    world.ok(&["project", "set", "shop", "--setup", "test -f ~/mended"]);
    let (id, _) = start(&world, "fake", &["say 'Hello there'"]);
    assert_has(
        &world.await_state(&id, "exited")["reason"],
        &["set-up command `test -f ~/mended` exited with code 1"],
    );
    world.write("mended", "");
    world.ok(&["session", "restart", &id]);
    world.until(&["session", "show", &id], |it| text(&it["reason"]).contains("Hello there"));

    world.ok(&["project", "set", "shop", "--setup", "gate again"]);
    world.ok(&["session", "restart", &id, "--set-up"]);
    world.reached("again").open();
    world.await_state(&id, "idle");
    assert_has(
        world.fails(1, &["session", "restart", &world.start("fake", &[]), "--set-up"]),
        &["no worktree"],
    );
}

#[test]
fn work_that_fails_the_check_stays_as_a_task_and_a_repository_becomes_a_project_only_to_land() {
    let world = world();
    let (first, dir) = start(&world, "shell", &["--branch", "mine"]);
    world.write(format!("{dir}/a"), "");
    assert_eq!(world.ok(&["project", "list", "--json"]).trim(), "[]");
    world.await_state(&first, "idle");
    world.ok(&["session", "finish", &first]);
    assert!(world.path("shop/a").exists());

    world.ok(&["project", "set", "shop", "--check", "! test -f b"]);
    let (second, dir) = start(&world, "script", &["touch b"]);
    world.await_state(&second, "exited");
    assert_has(world.fails(1, &["session", "finish", &second]), &["SHOP-2 was not merged", "! test -f b"]);
    assert!(
        world.worktree("SHOP-2") == dir
            && world.path(dir).join("b").exists()
            && !world.path("shop/b").exists()
    );
}

#[test]
fn removing_it_saves_its_worktree_and_restoring_brings_all_of_that_back() {
    let world = shop(&["--setup", "true"]);
    let (id, dir) =
        start(&world, "script", &["touch a && git add a && git commit -qm A && touch b c && git add b"]);
    world.await_state(&id, "exited");
    let state = || world.sh(&format!("cd {dir} && git log --format=%s && git status --short --branch"));
    let (before, guest) = (state(), world.start("shell", &["--dir", &dir]));
    assert_has(world.fails(1, &["session", "remove", &id]), &[&guest, "is running in"]);
    world.ok(&["session", "remove", &guest, "--stop"]);
    assert!(world.path(&dir).exists() && world.ok(&["session", "clear"]).contains("0 sessions"));

    assert_has(world.ok(&["session", "remove", &id]), &["saved as refs/agentboard/snapshots/"]);
    assert!(!world.path(&dir).exists() && world.sh("git branch") == "* main");
    world.ok(&["session", "restore", &id]);
    assert_eq!(state(), before);
}
