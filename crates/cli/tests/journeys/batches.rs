//! A parent, and subtasks that run under its limit.

use serde_json::json;

use crate::support::*;

#[test]
fn a_batch_runs_within_its_limit_retries_a_failed_task_and_goes_to_review_when_all_are_ready() {
    let world = shop(&[]);
    world.sh("git checkout -qb next; touch on-next; git add .; git commit -qm Next; git checkout -q main");
    let tasks = json!([
        {"title": "gate one; echo \"$PROMPT\" > ~/told; cp on-next a", "description": "Its own words."},
        {"title": "test -f ~/mended && touch b", "agent": "script"},
        {"title": "touch c"},
    ]);
    let batch = json!({
        "title": "Tidy up", "description": "For all.", "base": "next", "priority": "high", "parallel": 1, "tasks": tasks,
    });
    let made = world.call("POST", "/projects/shop/batches", batch);
    assert_eq!(each(&made, "status"), ["backlog"; 4]);
    assert_eq!(each(&made, "priority"), ["high"; 4]);

    world.ok(&["task", "queue", "SHOP-1"]);
    let one = world.reached("one");
    world.await_reason("SHOP-4", "the batch SHOP-1 runs 1 at a time");
    world.await_reason("SHOP-1", "A batch: 1 working, 2 queued.");
    world.ok(&["task", "edit", "SHOP-1", "--parallel", "2"]);
    world.await_reason("SHOP-1", "A batch: 1 ready, 1 working, 1 failed.");
    one.open();
    assert_has(world.fails(1, &["task", "wait", "SHOP-1"]), &["1 failed"]);
    world.await_phase("SHOP-2", "ready");
    assert_has(world.read("told"), &["Its own words.", "Tidy up", "For all."]);

    world.write("mended", "");
    world.ok(&["task", "retry", "SHOP-1"]);
    assert_eq!(world.json(&["task", "wait", "SHOP-1"])["status"], "in_review");
    ["SHOP-2", "SHOP-3", "SHOP-4"].iter().for_each(|id| drop(world.ok(&["task", "merge", id])));
    assert_eq!(world.sh("git ls-tree --name-only next"), "README\na\nb\nc\non-next");
    let file = ".agentboard/vault/projects/shop/tasks/SHOP-1.md";
    world.until(&["task", "show", "SHOP-1"], |_| world.read(file).contains("status: done"));
}

#[test]
fn a_batch_is_stopped_as_one_and_cannot_be_closed_or_rebased_while_a_task_works() {
    let world = shop(&[]);
    world.ok(&["add", "--batch", "Both", "--parallel", "1", "gate a\ngate b"]);
    let _a = world.reached("a");
    for closing in [&["task", "status", "SHOP-1", "done"][..], &["task", "archive", "SHOP-1"]] {
        assert_has(world.fails(1, closing), &["some are still open"]);
    }
    let rebased = world.refused("PATCH", "/projects/shop/tasks/SHOP-1", json!({"options": {"base": "main"}}));
    assert_has(rebased, &["SHOP-2 has begun"]);
    world.ok(&["task", "stop", "SHOP-1"]);
    assert_eq!([world.phase("SHOP-2"), world.phase("SHOP-3")], ["stopped"; 2]);
    assert_eq!(world.task("SHOP-1")["status"], "backlog");
}

#[test]
fn a_batch_with_any_mistake_writes_no_task() {
    let world = shop(&[]);
    let refused = |tasks, parallel| {
        world.refused(
            "POST",
            "/projects/shop/batches",
            json!({"title": "It", "parallel": parallel, "run": true, "tasks": tasks}),
        )
    };
    let task = json!({"title": "true"});
    assert_has(refused(json!([task]), 1), &["2 to 20 tasks, and this one has 1"]);
    assert_has(refused(json!(vec![&task; 21]), 1), &["this one has 21"]);
    assert_has(refused(json!([task, task]), 0), &["cannot run 0 tasks"]);
    assert_has(refused(json!([task, {"title": " "}]), 1), &["title"]);
    assert_has(refused(json!([task, {"title": "true", "agent": "nobody"}]), 1), &["nobody"]);
    assert_eq!(world.json(&["task", "list"]), json!([]));
}

#[test]
fn a_batch_passes_on_its_priority_and_base_and_can_be_waited_for_but_not_by_its_own_task() {
    let world = shop(&[]);
    world.ok(&["queue", "off"]);
    world.ok(&["add", "--batch", "Both", "touch a\ntouch b"]);
    world.ok(&["task", "edit", "SHOP-1", "--priority", "urgent"]);
    assert_eq!(each(&world.json(&["task", "list"]), "priority"), ["urgent"; 3]);
    world.sh("git branch next");
    let path = "/projects/shop/tasks/SHOP-1";
    assert_has(world.refused("PATCH", path, json!({"options": {"plan": true}})), &["never runs itself"]);
    world.call("PATCH", path, json!({"options": {"base": "next"}}));
    assert_has(world.fails(1, &["task", "edit", "SHOP-2", "--after", "SHOP-1"]), &["cycle"]);
    world.ok(&["add", "cat a b", "--after", "SHOP-1", "--base", "next"]);
    assert_has(world.fails(1, &["task", "edit", "SHOP-1", "--after", &world.add("true")]), &["is a batch"]);

    world.ok(&["queue", "on"]);
    world.ok(&["task", "wait", "SHOP-1"]);
    world.await_reason("SHOP-4", "Waiting for SHOP-1 to land.");
    ["SHOP-2", "SHOP-3"].iter().for_each(|id| drop(world.ok(&["task", "merge", id])));
    world.ok(&["task", "wait", "SHOP-4"]);
}
