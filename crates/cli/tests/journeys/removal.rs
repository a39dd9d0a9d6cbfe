//! Discard, undo and clean-up: never the only copy of work.

use agentboard_testkit::World;
use serde_json::json;

use crate::support::*;

fn safe(world: &World, flags: &[&str]) -> Vec<String> {
    let leftovers = world.json(&[&["clean"], flags].concat());
    leftovers.as_array().unwrap().iter().filter(|it| it["safe"] == true).map(|it| text(&it["task"])).collect()
}

#[test]
fn undo_restores_commits_index_files_and_small_ignored_files_and_discard_lists_the_rest() {
    let world = shop(&[]);
    world.sh("printf '.env\\nbuild/\\n*.log\\n' > .gitignore; git add .; git commit -qm Ignore");
    let id = world.ready("echo a > committed");
    let worktree = world.worktree(&id);
    assert!(worktree.starts_with(world.path(".agentboard/worktrees").to_str().unwrap()));
    let inside = |line: &str| world.sh(&format!("cd {worktree}; {line}"));
    inside(
        "echo 1 > staged; git add staged; echo 2 > staged; rm README; echo secret > .env; ln -s nowhere link",
    );
    inside(
        "touch 'run me'; chmod +x 'run me'; mkdir build logs; head -c 2000000 /dev/zero > build/big; echo x > logs/a.log",
    );
    let state = "git rev-parse HEAD; git status --porcelain --branch; git diff; git diff --cached; cat .env logs/a.log; readlink link; test -x 'run me'";
    let before = inside(state);

    let discarded = world.json(&["task", "discard", &id]);
    assert_eq!((&discarded["status"], &discarded["run"]["leftOut"]), (&json!("backlog"), &json!(["build/"])));
    assert_has(&discarded["reason"], &["build/"]);
    assert!(!world.path(&worktree).exists());
    assert_eq!(
        world.sh(
            "git branch --list 'agentboard/*'; git reflog expire --expire=now --all; git gc -q --prune=now"
        ),
        ""
    );

    world.kill_daemon();
    assert_eq!(world.json(&["task", "undo", &id])["status"], "in_review");
    assert_eq!(inside(state), before);
    assert_has(world.fails(1, &["task", "undo", &id]), &["nothing to undo"]);
    world.ok(&["task", "merge", &id]);
}

#[test]
fn a_fresh_retry_starts_from_the_base_and_undo_swaps_the_attempts() {
    let world = shop(&[]);
    let id = world.ready("echo x >> ~/count; touch attempt$(wc -l < ~/count)");
    world.ok(&["task", "retry", &id, "--fresh"]);
    world.ok(&["task", "wait", &id]);
    for attempt in ["attempt2", "attempt1", "attempt2"] {
        assert_eq!(world.json(&["task", "diff", &id])["files"], json!([attempt]));
        assert_has(world.ok(&["task", "undo", &id]), &["undo again swaps them. Ready"]);
    }
}

#[test]
fn a_folder_that_something_else_uses_or_git_protects_is_not_removed() {
    let world = shop(&[]);
    let id = world.ready("touch work");
    let worktree = world.worktree(&id);
    let shell = world.start("shell", &["--dir", &worktree]);
    assert_has(world.fails(1, &["task", "discard", &id]), &[&shell]);
    world.ok(&["session", "stop", &shell]);
    world.ok(&["session", "remove", &shell]);

    let mut editor =
        world.command(world.path("bin/gate")).arg("editor").current_dir(&worktree).spawn().unwrap();
    let editing = world.reached("editor");
    assert_has(world.fails(1, &["task", "discard", &id]), &[&editor.id().to_string()]);
    editing.open();
    editor.wait().unwrap();

    world.sh(&format!("git worktree lock {worktree}"));
    assert_has(world.fails(1, &["task", "discard", &id]), &["locked"]);
    assert_eq!((world.phase(&id).as_str(), world.path(&worktree).join("work").exists()), ("ready", true));
}

#[test]
fn removing_a_session_leaves_the_users_checkout_alone() {
    let world = shop(&[]);
    let shell = world.start("shell", &[]);
    world.ok(&["session", "send", &shell, "touch mine", "--wait"]);
    world.fails(1, &["session", "remove", &shell]);
    world.ok(&["session", "stop", &shell]);
    world.ok(&["session", "remove", &shell]);
    assert_eq!((world.sh("ls"), world.json(&["session", "list"])), ("README\nmine".into(), json!([])));
}

#[test]
fn clean_removes_only_what_is_on_the_target_however_it_got_there() {
    let world = shop(&[]);
    let ids = ["merged", "squashed", "picked", "unmerged", "edited", "busy"]
        .map(|name| world.ready(&format!("echo 1 > {name}")));
    let [merged, squashed, picked, unmerged, edited, busy] = ids.each_ref().map(String::as_str);
    [merged, edited, busy].iter().for_each(|id| drop(world.ok(&["task", "merge", id])));
    world.sh("git merge -q --squash agentboard/SHOP-2; git commit -qm Squashed; echo 2 > squashed; git commit -qam Later");
    world.sh("git cherry-pick agentboard/SHOP-3");
    [edited, busy].iter().for_each(|id| drop(world.ok(&["task", "path", id])));
    world.write(format!("{}/afterthought", world.worktree(edited)), "x");
    world.start("shell", &["--dir", &world.worktree(busy)]);

    assert_eq!(safe(&world, &[]), [merged, squashed, picked]);
    assert_eq!(world.sh("ls ~/.agentboard/worktrees/shop | wc -l"), "5");
    assert_eq!(safe(&world, &["--yes"]), [merged, squashed, picked]);
    assert_eq!(world.sh("ls ~/.agentboard/worktrees/shop"), [unmerged, edited, busy].join("\n"));
    assert_eq!(world.sh("git branch --list 'agentboard/*' | wc -l"), "3");
    assert_eq!(
        (world.task(squashed)["status"].clone(), world.phase(unmerged)),
        (json!("done"), "ready".into())
    );
}

#[test]
fn clean_leaves_a_branch_whose_merge_is_still_waiting() {
    let world = shop(&[]);
    let id = world.ready("touch a");
    world.sh("git commit -q --allow-empty -m Moved");
    world.script("shop/.git/hooks/pre-merge-commit", "gate merging");
    let merge = world.spawn(&["task", "merge", &id]);
    let merging = world.reached("merging");
    assert_eq!(safe(&world, &["--yes"]), [""; 0]);
    assert_eq!(world.task(&id)["status"], "in_review");
    merging.open();
    assert_eq!(world.finish(merge).code, 0);
    assert!(world.path("shop/a").exists());
}

#[test]
fn a_worktree_without_its_link_is_reported_and_no_other_repository_is_touched() {
    let world = shop(&[]);
    // With the home in a repository, git would find that one from the unlinked folder.
    world.sh("cd; git init -q; git commit -q --allow-empty -m Dotfiles");
    let (landed, open) = (world.ready("touch a"), world.ready("touch b"));
    world.ok(&["task", "merge", &landed]);
    world.ok(&["task", "path", &landed]);
    world.sh("rm ~/.agentboard/worktrees/shop/*/.git");
    let state = || {
        world.sh(
            "for repository in . ~; do git -C $repository show-ref --head; git -C $repository ls-files; done",
        )
    };
    let before = state();

    assert_has(world.run(&["clean", "--yes"]).stderr, &["no longer linked"]);
    for action in ["diff", "discard", "merge"] {
        assert_has(world.fails(1, &["task", action, &open]), &["no longer linked", "git worktree repair"]);
    }
    assert_eq!(state(), before);

    world.sh("git worktree repair || true");
    world.ok(&["task", "merge", &open]);
    assert_eq!(safe(&world, &["--yes"]), [landed, open]);
}

#[test]
fn a_rebase_must_end_before_a_discard_and_a_merge_comes_back_with_its_conflicts() {
    let world = shop(&[]);
    let id = world.ready("echo agent > README; cp README 'é b'");
    world.sh("echo mine > README; cp README 'é b'; touch other; git add .; git commit -qm Mine");
    let git = |line: &str| world.sh(&format!("cd {}; git {line}", world.worktree(&id)));
    git("rebase main || true");
    assert_has(world.fails(1, &["task", "discard", &id]), &["under way", "--abort"]);
    git("rebase --abort; git merge main || true");
    let state = || git("status --porcelain; git rev-parse MERGE_HEAD; cat README");
    let before = state();
    world.ok(&["task", "discard", &id]);
    world.ok(&["task", "undo", &id]);
    assert_eq!(state(), before);
    assert_has(world.fails(1, &["task", "merge", &id]), &["unresolved conflicts in README, é b"]);
}

#[test]
fn a_run_whose_task_file_is_deleted_stays_listed_and_can_be_discarded() {
    let world = shop(&[]);
    let id = world.add("touch a; gate working");
    let _working = world.reached("working");
    world.sh("rm ~/.agentboard/vault/projects/shop/tasks/SHOP-1.md");
    assert_has(world.ok(&["task", "list"]), &["SHOP-1", "file is missing"]);
    assert_eq!(world.add("true"), "SHOP-2");
    assert_eq!(world.json(&["task", "discard", &id])["run"]["phase"], "discarded");
    assert!(!world.ok(&["task", "list"]).contains("SHOP-1"));
}

#[test]
fn a_squashed_task_is_cleaned_up_though_the_target_has_changed_its_lines_since() {
    let world = shop(&["--merge", "squash"]);
    world.sh("seq 5 > lines; git add .; git commit -qm Lines");
    let id = world.ready("sed -i s/3/three/ lines");
    world.sh("sed -i s/1/one/ lines; git commit -qam One");
    world.ok(&["task", "merge", &id]);
    world.sh("sed -i s/three/THREE/ lines; git commit -qam Loud");
    world.until(&["task", "show", &id], |task| task["run"]["worktree"].is_null());
    world.ok(&["clean", "--yes"]);
    assert_eq!(world.sh("git branch --list 'agentboard/*'"), "");
}
