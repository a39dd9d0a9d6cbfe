//! Tasks without a worktree, which work in the user's own checkout.

use agentboard_testkit::World;
use serde_json::json;

use crate::support::*;

/// The user has staged, unstaged, untracked and ignored changes.
fn busy_shop(flags: &[&str]) -> World {
    let world = shop(&[&["--worktree", "false"], flags].concat());
    world.sh("echo .env > .gitignore; echo 1 > staged; git add .; echo 2 >> README; echo 3 > untracked; echo 4 > .env");
    world
}

fn state(world: &World) -> String {
    world.sh("git log --format=%H; git branch; git status --porcelain --ignored; git diff; git diff --cached; cat untracked .env")
}

fn files(world: &World, id: &str) -> serde_json::Value {
    world.json(&["task", "diff", id])["files"].clone()
}

#[test]
fn its_diff_is_its_own_nothing_is_committed_and_undo_goes_both_ways() {
    let world = busy_shop(&["--setup", "false", "--check", "test -f new"]);
    let before = state(&world);
    let id = world.ready("echo \"$PROMPT\" > new; echo agent >> README; rm untracked");
    assert_has(world.read("shop/new"), &["my own checkout", "Do not commit"]);
    assert_eq!(files(&world, &id), json!(["README", "new", "untracked"]));
    assert_eq!(world.sh("git log --oneline | wc -l; git diff --cached --name-only"), "1\n.gitignore\nstaged");

    assert_eq!(world.json(&["task", "undo", &id])["run"]["phase"], "discarded");
    assert_eq!(state(&world), before);
    assert_eq!(world.json(&["task", "undo", &id])["run"]["phase"], "ready");
    assert_eq!(world.json(&["task", "merge", &id])["status"], "done");
    assert_eq!(world.sh("git log --oneline | wc -l; tail -n 1 README; ls"), "1\nagent\nREADME\nnew\nstaged");
}

#[test]
fn later_edits_are_not_its_work_and_discarding_keeps_them_or_changes_nothing() {
    let world = busy_shop(&[]);
    let id = world.ready("echo agent >> new");
    world.sh("echo mine > later");
    world.ok(&["task", "comment", &id, "again", "--send"]);
    world.ok(&["task", "wait", &id]);
    assert_eq!(files(&world, &id), json!(["new"]));

    world.sh("echo mine > new");
    assert_has(world.fails(1, &["task", "discard", &id]), &["in the way: new", "Nothing was changed"]);
    assert_eq!(world.read("shop/new"), "mine\n");
    world.sh("printf 'agent\\nagent\\n' > new");
    world.ok(&["task", "discard", &id]);
    assert_eq!(world.sh("ls"), "README\nlater\nstaged\nuntracked");
}

#[test]
fn discarding_never_overwrites_a_file_that_has_become_ignored() {
    let world = busy_shop(&[]);
    let id = world.ready("echo untracked >> .gitignore");
    world.sh("echo precious > untracked");
    assert_has(world.fails(1, &["task", "discard", &id]), &["in the way: untracked"]);
    assert_eq!(world.read("shop/untracked"), "precious\n");
}

#[test]
fn tasks_take_turns_in_the_checkout_and_a_stopped_one_keeps_only_its_own_work() {
    let world = busy_shop(&[]);
    let first = world.add("touch a; gate first");
    let _working = world.reached("first");
    let second = world.add("touch b");
    assert_has(&world.task(&second)["reason"], &["until SHOP-1 is done with your checkout"]);
    world.json(&["add", "touch c", "--worktree"]);
    world.ok(&["task", "wait", "SHOP-3"]);

    world.kill_daemon();
    world.ok(&["task", "stop", &first]);
    world.ok(&["task", "wait", &second]);
    assert_eq!((files(&world, &first), files(&world, &second)), (json!(["a"]), json!(["b"])));
    world.ok(&["task", "discard", &first]);
    assert_eq!(world.sh("ls"), "README\nb\nstaged\nuntracked");
}

#[test]
fn a_retry_carries_its_work_on_and_a_fresh_one_takes_it_back_first() {
    let world = shop(&[]);
    let id = text(&world.json(&["add", "echo x >> a", "--no-worktree"])[0]["id"]);
    for (flags, lines) in [(&[][..], "x\nx\n"), (&["--fresh"], "x\n")] {
        world.ok(&["task", "wait", &id]);
        world.ok(&[&["task", "retry", &id], flags].concat());
        assert_eq!(world.json(&["task", "wait", &id])["run"]["added"], lines.lines().count());
        assert_eq!(world.read("shop/a"), lines);
    }
}
