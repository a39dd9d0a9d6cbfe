//! Branches and history.

use serde_json::json;

use crate::support::*;

#[test]
fn branches_come_active_first_with_their_tasks_sessions_distance_and_push_state() {
    let world = shop(&[]);
    world.sh("git init -q --bare ~/remote; git remote add origin ~/remote; git branch old; git push -qu origin main old; git push -q origin main:theirs");
    let id = world.ready("touch a");
    world.sh("git push -q origin :old; git commit -q --allow-empty -m '<b>Later'");
    let shell = world.start("shell", &[]);
    let all = world.json(&["branch", "list"])["branches"].take();
    assert_eq!(each(&all, "name"), ["main", "agentboard/SHOP-1", "old", "origin/theirs"]);
    assert_eq!(
        (&all[0]["sessions"], &all[0]["push"]["ahead"], &all[2]["push"]["gone"]),
        (&json!([shell]), &json!(1), &json!(true))
    );
    assert_eq!(
        ["tasks", "ahead", "behind", "worktree"].map(|it| all[1][it].clone()),
        [json!([id]), json!(1), json!(1), json!(world.worktree(&id))]
    );
    assert_has(world.ok(&["branch", "list"]), &["* main", "not pushed", "remote only", " KB", "<b>Later"]);

    let history = world.call("GET", "/projects/shop/commits", json!(null));
    let files = |commit: &serde_json::Value| {
        each(
            &world.call("GET", &format!("/projects/shop/commits/{}", text(&commit["id"])), json!(null)),
            "path",
        )
    };
    assert_eq!(
        (history.as_array().unwrap().len(), files(&history[2]), files(&all[1]["commit"])),
        (3, vec!["README".into()], vec!["a".into()])
    );
    assert_eq!(history[0]["parents"], json!([history[2]["id"]]));
}

#[test]
fn a_branch_is_made_and_switched_to_unless_work_is_in_the_way() {
    let world = shop(&[]);
    world.sh("git init -q --bare ~/remote; git remote add origin ~/remote; git push -q origin main:theirs; echo 2 > README; git commit -qam Two");
    for (name, cause) in [("main", "already"), ("a b", "cannot be the name"), ("@{-1}", "cannot be the name")]
    {
        assert_has(world.run(&["branch", "create", name]).stderr, &[cause]);
    }
    world.ok(&["branch", "create", "fix/it"]);
    world.sh("echo mine > README");
    assert_has(world.ok(&["branch", "switch", "fix/it"]), &["fix/it, with 1 uncommitted change"]);
    assert_has(world.fails(1, &["branch", "switch", "theirs"]), &["in the way: README"]);
    world.sh("git checkout -q README");
    world.ok(&["branch", "switch", "origin/theirs", "--session", &world.start("shell", &[])]);
    assert_eq!(world.sh("git status -sb"), "## theirs...origin/theirs");
    world.ok(&["branch", "switch", "theirs"]);
    world.sh("git worktree add -q ~/other fix/it");
    assert_has(world.fails(1, &["branch", "switch", "fix/it"]), &["fix/it is checked out in", "other"]);

    world.ok(&["add", "gate working", "--no-worktree"]);
    let _working = world.reached("working");
    assert_has(world.fails(1, &["branch", "switch", "main"]), &["SHOP-1 is working in your checkout"]);
}
