//! One task on several agents.

use serde_json::json;

use crate::support::*;

fn raced(flags: &[&str]) -> agentboard_testkit::World {
    let world = shop(flags);
    world.configure("[agents.long]\ncommand = ['sh', '-c', 'seq 3 > answer', '{prompt}']");
    world.configure("[agents.broken]\ncommand = ['sh', '-c', 'touch half; exit 3', '{prompt}']");
    let tasks = world.json(&["add", "echo 1 > answer", "--race", "script,long,broken"]);
    assert_eq!(each(&tasks, "id"), ["SHOP-1", "SHOP-2", "SHOP-3", "SHOP-4"]);
    assert_has(world.ok(&["task", "wait", "SHOP-1"]), &["A race: 2 ready, 1 failed.", "task compare"]);
    world
}

#[test]
fn a_race_is_compared_and_a_pick_discards_the_others_until_it_is_undone() {
    let world = raced(&["--check", "test -f answer", "--auto-merge", "true"]);
    let table = world.ok(&["task", "compare", "SHOP-3"]);
    assert_has(table.lines().nth(2).unwrap(), &["SHOP-3", "ready", "long", "passed", "1 file, +3 −0"]);
    assert_has(world.fails(1, &["task", "merge", "SHOP-1"]), &["only one of its tasks can land"]);
    assert_has(world.fails(1, &["task", "pick", "SHOP-4"]), &["failed"]);

    assert_has(world.ok(&["summary"]), &["Needs you (1)", "To review (2)"]);

    let phases = || ["SHOP-2", "SHOP-3", "SHOP-4"].map(|id| world.phase(id));
    world.ok(&["task", "pick", "SHOP-2"]);
    assert_eq!(phases(), ["ready", "discarded", "discarded"]);
    world.ok(&["task", "undo", "SHOP-1"]);
    assert_eq!(phases(), ["ready", "ready", "failed"]);

    world.ok(&["task", "pick", "SHOP-3"]);
    assert_eq!(world.json(&["task", "merge", "SHOP-1"])["status"], "done");
    assert_eq!(world.read("shop/answer"), "1\n2\n3\n");
}

#[test]
fn merging_one_of_a_race_picks_it_and_no_other_can_then_land() {
    let world = raced(&[]);
    assert_has(world.fails(1, &["task", "merge", "SHOP-2", "SHOP-3"]), &["SHOP-2 has won the race SHOP-1"]);
    assert_eq!(
        (world.phase("SHOP-3"), &world.task("SHOP-1")["status"]),
        ("discarded".into(), &json!("done"))
    );
    world.ok(&["task", "undo", "SHOP-3"]);
    assert_has(world.fails(1, &["task", "merge", "SHOP-3"]), &["has won"]);
    assert_eq!(world.read("shop/answer"), "1\n");
}

#[test]
fn a_race_that_cannot_be_run_adds_nothing() {
    let world = shop(&[]);
    for (args, cause) in [
        (&["one", "--race", "script"][..], "2 to 20 agents"),
        (&["one\ntwo", "--race", "script,script"], "for one to-do"),
        (&["one", "--race", "script,nobody"], "nobody"),
        (&["one", "--race", "script,script", "--no-worktree"], "worktree of its own"),
    ] {
        assert_has(world.run(&[&["add"], args].concat()).stderr, &[cause]);
    }
    assert_eq!(world.json(&["task", "list"]), json!([]));
}

#[test]
fn a_task_that_has_not_run_becomes_a_race_only_if_all_its_rivals_can_run() {
    let world = shop(&[]);
    world.ok(&["add", "touch answer", "--backlog"]);
    assert_has(world.run(&["task", "race", "SHOP-1", "script,nobody"]).stderr, &["nobody"]);
    assert_eq!(world.task("SHOP-1")["race"], false);
    assert_eq!(each(&world.json(&["task", "race", "SHOP-1", "script,script"]), "parent"), ["SHOP-1"; 2]);
    assert_has(world.ok(&["task", "wait", "SHOP-1"]), &["A race: 2 ready."]);
    for id in ["SHOP-1", "SHOP-2"] {
        assert_has(world.fails(1, &["task", "race", id, "script,script"]), &["cannot become a race"]);
    }
    world.ok(&["task", "merge", "SHOP-3"]);
    assert_eq!(
        (world.phase("SHOP-2"), &world.task("SHOP-1")["finished"]),
        ("discarded".into(), &json!(true))
    );
}
