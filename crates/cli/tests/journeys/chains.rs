//! A task with one prerequisite starts on that one's branch, follows it, and lands after it.

use serde_json::json;

use crate::support::*;

const CHAIN: &str = "echo one > list\n> echo two >> list\n> echo three >> list";

#[test]
fn a_chain_runs_with_nobody_there_and_lands_in_order_however_the_project_merges() {
    for style in ["merge", "squash", "rebase"] {
        let world = shop(&["--merge", style, "--check", "test -f list"]);
        world.ok(&["add", CHAIN]);
        assert_eq!(world.json(&["task", "wait", "SHOP-3"])["run"]["stackedOn"], "SHOP-2");
        let own_work = || assert_has(world.ok(&["task", "diff", "SHOP-3"]), &[" one\n two\n+three\n"]);
        own_work();
        assert_has(world.fails(1, &["task", "merge", "SHOP-2"]), &["built on SHOP-1", "merge SHOP-1 SHOP-2"]);

        world.sh("touch other; git add .; git commit -qm Other");
        world.ok(&["task", "merge", "SHOP-2", "SHOP-1"]);
        assert_eq!(world.read("shop/list"), "one\ntwo\n");
        own_work();
        world.ok(&["task", "merge", "SHOP-3"]);
        own_work();
        assert_eq!(
            world.sh("cat list; git log --first-parent --oneline | wc -l"),
            "one\ntwo\nthree\n5",
            "{style}"
        );
    }
}

#[test]
fn a_chain_lands_by_itself_where_the_project_says_so() {
    let world = shop(&["--auto-merge", "true", "--merge", "squash", "--check", "test -f list"]);
    world.ok(&["add", CHAIN]);
    world.await_phase("SHOP-3", "landed");
    assert_eq!(world.sh("cat list; git rev-list --count main"), "one\ntwo\nthree\n4");
}

#[test]
fn a_task_follows_its_prerequisites_changes_and_loses_what_a_fresh_attempt_drops() {
    let world = shop(&["--check", "echo $AGENTBOARD_TASK $(ls) > ~/checked"]);
    world.write("name", "a");
    world.ok(&["add", "touch $(cat ~/name)\n> touch own"]);
    world.ok(&["task", "wait", "SHOP-2"]);
    let await_files = |files: &str| {
        world.until(&["task", "show", "SHOP-2"], |task| {
            task["run"]["phase"] == "ready" && world.read("checked") == format!("SHOP-2 README {files}\n")
        });
        assert_eq!(world.json(&["task", "diff", "SHOP-2"])["files"], json!(["own"]));
    };
    world.write("name", "b");
    world.ok(&["task", "comment", "SHOP-1", "Again.", "--send"]);
    await_files("a b own");

    world.ok(&["task", "discard", "SHOP-1"]);
    assert_has(world.fails(1, &["task", "merge", "SHOP-2"]), &["must land first", "Undo or retry SHOP-1"]);
    world.write("name", "c");
    world.ok(&["task", "retry", "SHOP-1"]);
    await_files("c own");
    world.ok(&["task", "merge", "SHOP-1", "SHOP-2"]);
    assert_eq!(world.sh("ls"), "README\nc\nown");
}

#[test]
fn a_conflict_with_its_prerequisite_goes_to_its_agent_and_it_waits_if_that_cannot_land() {
    let world = shop(&[]);
    world.write("word", "one");
    world.ok(&[
        "add",
        "cp ~/word list\n> if grep -q '<<<' list; then echo both; else echo two; fi > ~/new; cp ~/new list",
    ]);
    world.ok(&["task", "wait", "SHOP-2"]);
    world.write("word", "uno");
    world.ok(&["task", "comment", "SHOP-1", "Again.", "--send"]);
    world.await_reason("SHOP-2", "It conflicted with agentboard/SHOP-1 in list. Look at");

    world.sh("echo mine > list");
    assert_has(
        world.fails(1, &["task", "merge", "SHOP-1", "SHOP-2"]),
        &["are in the way", "must land first"],
    );
    world.sh("rm list");
    world.ok(&["task", "merge", "SHOP-1", "SHOP-2"]);
    assert_eq!(world.read("shop/list"), "both\n");
}

#[test]
fn a_task_with_two_prerequisites_waits_until_both_have_landed() {
    let world = shop(&[]);
    let ids = [world.ready("touch a"), world.ready("touch b")];
    world.ok(&["add", "cat a b", "--after", &ids[0], "--after", &ids[1]]);
    world.await_reason("SHOP-3", "Waiting for SHOP-1, SHOP-2 to land.");
    world.fails(124, &["task", "wait", "SHOP-3", "--timeout", "0.1"]);
    world.ok(&["task", "merge", &ids[0], &ids[1]]);
    assert_eq!(world.json(&["task", "wait", "SHOP-3"])["run"]["stackedOn"], json!(null));
}

#[test]
fn a_task_lands_without_the_work_of_a_prerequisite_that_came_to_nothing() {
    for style in ["merge", "rebase"] {
        let world = shop(&["--merge", style]);
        world.ok(&["add", "touch a\n> touch b"]);
        world.ok(&["task", "wait", "SHOP-2"]);
        world.sh("rm $(agentboard task path SHOP-1)/a");
        world.ok(&["task", "accept", "SHOP-1"]);
        world.ok(&["task", "merge", "SHOP-2"]);
        assert_eq!(world.sh("ls"), "README\nb", "{style}");
    }
}

#[test]
fn work_that_is_edited_while_it_waits_for_its_prerequisite_does_not_land_by_itself() {
    let world = shop(&["--check", "true"]);
    let first = world.ready("touch a");
    world.ok(&["project", "set", "shop", "--auto-merge", "true"]);
    world.ok(&["add", "touch b", "--after", &first]);
    world.ok(&["task", "wait", "SHOP-2"]);
    world.write(format!("{}/half-done", world.worktree("SHOP-2")), "");
    world.ok(&["task", "merge", &first]);
    world.await_reason("SHOP-2", "edited since it passed, in half-done");
    assert_eq!(world.sh("ls"), "README\na");
}
