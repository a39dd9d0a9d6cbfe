//! The conflict forecast.

use agentboard_testkit::World;
use serde_json::Value;

use crate::support::*;

/// Such as `main: a b, SHOP-2: c`.
fn told(task: &Value) -> String {
    let one = |it: &Value| {
        let files: Vec<_> = it["files"].as_array().unwrap().iter().map(text).collect();
        format!("{}: {}", it["task"]["id"].as_str().unwrap_or("main"), files.join(" "))
    };
    task["conflicts"].as_array().unwrap().iter().map(one).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn await_forecast(world: &World, id: &str, wanted: &str) {
    world.until(&["task", "show", id], |task| told(task) == wanted);
}

#[test]
fn working_tasks_name_each_other_and_the_target_as_their_uncommitted_files_change() {
    let world = shop(&[]);
    world.sh("seq 20 > long; git add .; git commit -qm Long");
    let first = world.add("echo one > README; sed -i 1d long; mkdir -p new/deep; gate first");
    let second = world.add("echo two > README; sed -i 20d long; gate second");
    let _working = (world.reached("first"), world.reached("second"));
    await_forecast(&world, &first, "SHOP-2: README");
    assert_has(world.ok(&["task", "list"]), &["It will conflict with SHOP-1 in README."]);

    let (one, two) = (world.worktree(&first), world.worktree(&second));
    world.sh(&format!("cd {two}; git checkout README; mkdir -p new/deep; echo 2 > new/deep/file"));
    await_forecast(&world, &first, "");
    world.write(format!("{one}/new/deep/file"), "1\n");
    await_forecast(&world, &second, "SHOP-1: new/deep/file");
    // This folder came after its worktree was first watched.
    for (content, wanted) in [("1\n", ""), ("2\n", "SHOP-1: new/deep/file")] {
        world.write(format!("{two}/new/deep/file"), content);
        await_forecast(&world, &second, wanted);
    }

    world.sh("echo mine > README; git commit -qam Mine");
    await_forecast(&world, &first, "main: README, SHOP-2: new/deep/file");
    world.kill_daemon();
    await_forecast(&world, &second, "SHOP-1: new/deep/file");
    world.ok(&["task", "stop", &first]);
    await_forecast(&world, &second, "");
}

#[test]
fn a_conflict_with_the_target_is_not_laid_at_a_later_task_and_ends_with_an_update() {
    let world = shop(&[]);
    let first = world.ready("if test -f ~/moved; then echo both; else echo one; fi > README; touch same");
    world.sh("echo mine > README; git commit -qam Mine; touch ~/moved");
    let second = world.ready("touch same; echo 2 > marker");
    let third = world.ready("echo 3 > marker");
    await_forecast(&world, &third, "SHOP-2: marker");
    assert_eq!([first.as_str(), &second].map(|id| told(&world.task(id))), ["main: README", "SHOP-3: marker"]);

    world.ok(&["task", "update", &first]);
    await_forecast(&world, &first, "");
    world.ok(&["task", "merge", &second]);
    await_forecast(&world, &third, "main: marker");
}

#[test]
fn neither_a_chain_nor_a_race_conflicts_with_itself() {
    let world = shop(&[]);
    world.ok(&["add", "echo 1 > a\n> echo 2 > a"]);
    world.ok(&["add", "echo $$ > b", "--race", "script,script"]);
    ["SHOP-2", "SHOP-3"].iter().for_each(|id| drop(world.ok(&["task", "wait", id])));
    let last = world.ready("echo 3 > a; echo 3 > b");
    await_forecast(&world, &last, "SHOP-1: a, SHOP-2: a, SHOP-4: b, SHOP-5: b");
    for (id, file) in [("SHOP-1", "a"), ("SHOP-2", "a"), ("SHOP-4", "b")] {
        assert_eq!(told(&world.task(id)), format!("{last}: {file}"));
    }
}
