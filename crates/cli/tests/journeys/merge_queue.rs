//! The merge queue: the target moves only to what has passed, and what fails goes back to its agent.

use agentboard_testkit::World;
use serde_json::json;

use crate::support::*;

/// Passes while the files `a` and `b` are not both there, and notes the files that it saw.
const NOT_BOTH: &str =
    "echo $(ls) >> ~/checked; test -f a -a -f b && echo a and b clash; test ! -f a -o ! -f b";

/// Each commit that `main` has been moved to, oldest first.
fn tips(world: &World) -> Vec<String> {
    world.sh("git reflog --format=%H main").lines().rev().map(str::to_owned).collect()
}

#[test]
fn of_two_tasks_that_fail_only_together_one_lands_and_the_other_goes_back_to_its_agent() {
    let world = shop(&["--check", NOT_BOTH]);
    let first = world.ready("touch a");
    let second = world.ready("if test -f a; then echo \"$PROMPT\" > ~/prompt; mv b c; else touch b; fi");
    assert_has(
        world.fails(1, &["task", "merge", &first, &second]),
        &["SHOP-2 was not merged", "on its merge with main", "went back to its agent", "a and b clash"],
    );
    assert_eq!(world.sh("ls"), "README\na");

    assert_has(world.ok(&["task", "wait", &second]), &["Look at what its agent then changed"]);
    let news = |id| world.task(id)["run"]["news"].as_str().map(str::to_owned);
    assert!(news(&second).is_some_and(|it| it.contains("Look at what") && !it.contains("Ready for")));
    assert_has(world.read("prompt"), &["together they fail", "a and b clash"]);
    let since =
        world.call("GET", &format!("/projects/shop/tasks/{second}/changes?sinceReview=true"), json!(null));
    assert_eq!((&since["files"][0]["oldPath"], &since["files"][0]["path"]), (&json!("b"), &json!("c")));
    assert_eq!(world.json(&["task", "merge", &second])["run"]["confirmedBy"], "the owner");

    // Each alone, both, the target alone, and the mended work. A tree that has passed is not checked again.
    assert_eq!(world.read("checked"), "README a\nREADME b\nREADME a b\nREADME a\nREADME a c\n");
    assert_eq!(world.sh("git worktree list | wc -l"), "1");
    for tip in tips(&world) {
        world.sh(&format!("git checkout -q {tip}; {NOT_BOTH}"));
    }
}

#[test]
fn when_the_second_of_three_conflicts_it_goes_back_with_the_files_and_the_third_lands() {
    let world = shop(&[]);
    let resolving =
        "if grep -q '<<<' README; then gate resolving; echo both; else echo two; fi > ~/new; cp ~/new README";
    let ids = ["echo one > README", resolving, "touch three"].map(|todo| world.ready(todo));
    let merged = world.run(&["task", "merge", &ids[0], &ids[1], &ids[2]]);
    assert_has(merged.stderr, &["SHOP-2 was not merged. It conflicted with main in README."]);
    assert_eq!(
        (merged.code, world.sh("cat README; ls three; git status --porcelain")),
        (1, "one\nthree".into())
    );

    world.reached("resolving").open();
    world.ok(&["task", "wait", &ids[1]]);
    assert_eq!(world.json(&["task", "diff", &ids[1]])["files"], json!(["README"]));
    world.ok(&["task", "merge", &ids[1]]);
    assert_eq!(world.read("shop/README"), "both\n");
}

#[test]
fn a_failure_that_the_target_has_too_is_not_blamed_on_the_agent() {
    let world = shop(&["--check", "test ! -f broken"]);
    let ids = ["echo $$ >> ~/starts; touch a", "touch b"].map(|todo| world.ready(todo));
    world.sh("touch broken; git add .; git commit -qm Broken");
    for id in &ids {
        assert_has(
            world.fails(1, &["task", "merge", id]),
            &["main fails without this task too", "--override"],
        );
    }
    world.ok(&["task", "check", &ids[1], "--override", "It is known."]);
    world.ok(&["task", "merge", &ids[1]]);

    world.sh("git rm -q broken; git commit -qm Mended");
    world.ok(&["task", "merge", &ids[0]]);
    assert_eq!(world.sh("ls; wc -l < ~/starts"), "README\na\nb\n1");
}

#[test]
fn an_override_of_the_targets_failure_holds_only_while_the_target_fails() {
    let world = shop(&["--check", &format!("test ! -f broken || exit 1; {NOT_BOTH}")]);
    let ids = ["touch c", "touch a"].map(|todo| world.ready(todo));
    world.sh("touch broken; git add .; git commit -qm Broken");
    for id in &ids {
        world.fails(1, &["task", "merge", id]);
        world.ok(&["task", "check", id, "--override", "It is known."]);
    }
    world.sh("git commit -q --allow-empty -m Later");
    world.ok(&["task", "merge", &ids[0]]);
    world.sh("git mv broken b; git commit -qm Mended");
    assert_has(world.fails(1, &["task", "merge", &ids[1]]), &["went back to its agent", "a and b clash"]);
    assert_eq!(world.sh("ls"), "README\nb\nc");
}

#[test]
fn a_task_that_began_on_a_failing_base_says_so_and_passes_once_it_has_the_mended_one() {
    let world = shop(&["--check", "echo $(ls); test ! -f broken"]);
    world.sh("touch broken; git add .; git commit -qm Broken");
    let id = world.add("touch a");
    assert_has(world.fails(1, &["task", "wait", &id]), &["fails without this work too", "task update"]);
    let output = world.call("GET", &format!("/projects/shop/tasks/{id}/output"), json!(null));
    assert_has(&output["text"], &["README a broken"]);
    world.sh("git rm -q broken; git commit -qm Mended");
    world.ok(&["task", "update", &id]);
    world.ok(&["task", "merge", &id]);
}

#[test]
fn a_conflict_that_git_cannot_mark_is_explained_to_the_agent_and_never_lands_by_itself() {
    let world = shop(&["--check", "true", "--auto-merge", "true"]);
    world.script("bin/idle", "test -f logo && echo \"$PROMPT\" > ~/prompt && exit; printf 'a\\0' > logo; echo a > README; gate work");
    let id = world.add("idle");
    let working = world.reached("work");
    world.sh("printf 'b\\0' > logo; git rm -q README; git add .; git commit -qm Mine");
    working.open();
    assert_has(world.ok(&["task", "wait", &id]), &["could not mark the conflict in README, logo"]);
    assert_has(world.read("prompt"), &["no markers", "git show :3:FILE"]);
    assert_eq!((world.phase(&id), world.sh("ls; head -c 1 logo")), ("ready".into(), "logo\nb".into()));
    world.ok(&["task", "merge", &id]);
}

#[test]
fn an_edit_that_comes_too_late_for_its_merge_is_kept_and_named() {
    let world = shop(&["--check", "test ! -f one || gate checking"]);
    let id = world.ready("touch a");
    world.sh("touch one; git add .; git commit -qm One");
    let (merge, checking) = (world.spawn(&["task", "merge", &id]), world.reached("checking"));
    world.write(format!("{}/late", world.worktree(&id)), "");
    checking.open();
    assert_has(world.finish(merge).stdout, &["Later edits have not landed", "late"]);
    assert!(world.path(format!("{}/late", world.worktree(&id))).exists());
}

#[test]
fn work_whose_target_is_renamed_lands_on_the_projects_new_base_after_a_retry() {
    let world = shop(&[]);
    let id = world.ready("echo >> a");
    world.sh("git branch -m trunk");
    assert_has(world.fails(1, &["task", "merge", &id]), &["main no longer exists", "--base BRANCH", "retry"]);
    world.ok(&["project", "set", "shop", "--base", "trunk"]);
    for action in ["retry", "wait", "merge"] {
        world.ok(&["task", action, &id]);
    }
    assert_eq!(world.read("shop/a"), "\n\n");
}

#[test]
fn the_merge_is_set_up_and_checked_afresh_and_again_if_the_target_moves_meanwhile() {
    let check = "test $(cat wanted) = $(cat installed) && test ! -f stray && echo $(ls) >> ~/checked && { test ! -f one || gate checking; }";
    let world = shop(&["--setup", "cp wanted installed", "--check", check]);
    world.sh(
        "printf 'installed\\nstray\\n' > .gitignore; echo 1 > wanted; git add .; git commit -qm Packages",
    );
    let (id, next) = (world.ready("touch a"), world.ready("touch b"));
    world.write(format!("{}/stray", world.worktree(&id)), "");
    world.sh("echo 2 > wanted; touch one; git add .; git commit -qm One");
    let merge = world.spawn(&["task", "merge", &id]);
    let checking = world.reached("checking");
    let waiting = world.spawn(&["task", "merge", &next]);
    world.await_reason(&next, "In the merge queue of main, after SHOP-1.");
    world.ok(&["task", "stop", &next]);
    assert_has(world.finish(waiting).stderr, &["Taken out of the merge queue"]);

    world.sh("git mv one two; git commit -qm Two");
    checking.open();
    assert_eq!(world.finish(merge).code, 0);
    assert_eq!(world.sh("tail -2 ~/checked"), "README a installed one wanted\nREADME a installed two wanted");
    assert_has(&world.task(&id)["comments"], &["main moved before it could land"]);
    assert_eq!((world.phase(&next), world.sh("ls")), ("ready".into(), "README\na\ntwo\nwanted".into()));
}

#[test]
fn a_project_merges_squashes_or_rebases_and_a_person_may_give_the_message() {
    for (style, history) in [
        ("merge", "Merge SHOP-1: two commits\nOther\nStart"),
        ("squash", "two commits\nOther\nStart"),
        ("rebase", "B\nA\nOther\nStart"),
    ] {
        let world = shop(&["--merge", style]);
        world.script("bin/two", "for it in A B; do touch $it; git add $it; git commit -qm $it; done");
        let id = world.ready("two commits");
        world.sh("git config rebase.updateRefs true; touch other; git add .; git commit -qm Other");
        let branch = world.sh("git rev-parse agentboard/SHOP-1");
        world.ok(&["task", "merge", &id]);
        assert_eq!(world.sh("git log --first-parent --format=%s"), history);
        assert_eq!(world.sh("git rev-parse agentboard/SHOP-1"), branch);

        world.ok(&["task", "merge", &world.ready("touch c"), "--message", "#1 is fixed\n\nAt last."]);
        assert_eq!(
            world.sh("git log -1 --format=%B; ls"),
            "#1 is fixed\n\nAt last.\n\nA\nB\nREADME\nc\nother"
        );
    }
}

#[test]
fn work_whose_commits_cannot_be_rebased_one_by_one_lands_as_one() {
    let world = shop(&["--merge", "rebase"]);
    let id =
        world.ready("if grep -q '<<<' README; then echo both; else echo agent; fi > ~/new; cp ~/new README");
    world.sh("echo mine > README; git commit -qam Mine");
    world.fails(1, &["task", "merge", &id]);
    world.ok(&["task", "wait", &id]);
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh("cat README; git rev-list --count main"), "both\n3");
    assert_eq!(world.sh(&format!("git -C $(agentboard task path {id}) status -sb")), "## agentboard/SHOP-1");
}

#[test]
fn a_project_may_land_by_itself_only_what_has_passed_and_gives_up_on_an_agent_that_cannot_mend_it() {
    let world = shop(&["--auto-merge", "true"]);
    assert_eq!(world.phase(&world.ready("touch unchecked")), "ready");
    world.ok(&["project", "set", "shop", "--check", NOT_BOTH]);
    assert_eq!(world.phase(&world.ready("true")), "ready");
    let landed = world.task(&world.ready("touch a"));
    assert_eq!(landed["run"]["confirmedBy"], "its check");
    assert_has(&landed["reason"], &["Merged into main", "confirmed by its check"]);

    // Each time it throws the target's side away, so that it passes alone and conflicts again.
    world.script("bin/stubborn", "git merge --abort; echo agent > README; test -f ~/moved || gate first");
    let id = world.add("stubborn");
    let first = world.reached("first");
    world.sh("echo mine > README; git commit -qam Mine; touch ~/moved");
    first.open();
    assert_has(world.fails(1, &["task", "wait", &id]), &["in README", "3 times already", "task update"]);
    assert_eq!(world.sh("cat README; ls"), "mine\nREADME\na");
}

#[test]
fn a_landed_task_is_reverted_through_the_queue_by_an_agent_only_if_later_work_is_in_the_way() {
    let world = shop(&["--check", "echo $(ls) >> ~/checked", "--merge", "squash"]);
    let (plain, edited) = (world.ready("touch a; rm README"), world.ready("echo one > b"));
    assert_has(world.fails(1, &["task", "revert", &plain]), &["has been merged", "task discard"]);
    world.ok(&["task", "merge", &plain, &edited]);
    let revert = world.json(&["task", "revert", &plain]);
    assert_eq!((&revert["status"], &revert["run"]["session"]), (&json!("done"), &json!(null)));
    assert_eq!(world.sh("ls; tail -1 ~/checked"), "README\nb\nREADME b");
    assert_has(&world.task(&plain)["reason"], &["SHOP-3 was made to revert it"]);

    world.sh("echo two > b; git commit -qam Later");
    world.script("bin/Revert", "echo \"$PROMPT\" > ~/prompt; rm b");
    assert_eq!(world.json(&["task", "revert", &edited])["status"], "in_review");
    assert_has(world.read("prompt"), &["conflicts with later work"]);
    world.ok(&["task", "merge", "SHOP-4"]);
    assert_eq!(world.sh("ls"), "README");
}

#[test]
fn update_from_base_waits_for_a_working_agent_and_checks_the_result() {
    let world = shop(&["--check", "echo $(ls) >> ~/checked"]);
    let id = world.add("touch a; gate working");
    let working = world.reached("working");
    world.sh("touch one; git add .; git commit -qm One");
    assert_has(world.ok(&["task", "update", &id]), &["when its agent has finished"]);
    working.open();
    world.ok(&["task", "wait", &id]);
    assert_has(world.fails(1, &["task", "update", &id]), &["already has all of main"]);

    world.sh("touch two; git add .; git commit -qm Two");
    world.ok(&["task", "update", &id]);
    assert_eq!(world.read("checked"), "README a one\nREADME a one two\n");
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["a"]));
}

#[test]
fn a_batch_merges_its_ready_tasks() {
    let world = shop(&[]);
    world.ok(&["add", "--batch", "Both", "touch a\ntouch b"]);
    world.ok(&["task", "wait", "SHOP-1"]);
    assert_eq!(world.json(&["task", "merge", "SHOP-1"])["status"], "done");
    assert_eq!(world.sh("ls"), "README\na\nb");
}

#[test]
fn twenty_tasks_some_in_conflict_each_land_once_or_say_why_not_while_the_daemon_is_killed_at_random() {
    let world = shop(&["--check", "! grep -qr '<<<' --exclude=.git ."]);
    // Each new daemon would begin with a forecast, and most kills would fall in that.
    world.configure("[git]\nforecast = false");
    world.ok(&["queue", "--parallel", "4"]);
    // Every fifth also adds to one file, and resolves a conflict by keeping both sides.
    let job = "test -f own$1 && exec sed -i '/^[<=>]/d' README; echo $1 >> own$1; test $(($1 % 5)) != 0 || echo $1 >> README";
    world.script("bin/job", job);
    world.ok(&["add", &(1..=20).map(|n| format!("job {n}\n")).collect::<String>()]);
    let ids: Vec<String> = (1..=20).map(|n| format!("SHOP-{n}")).collect();
    ids.iter().for_each(|id| drop(world.ok(&["task", "wait", id])));

    // This git kills the daemon that started it when a seeded die says so, and carries on.
    world.sh("mv ~/bin/git ~/git; : > ~/calls; : > ~/kills");
    let die = "echo >> ~/calls; n=$(wc -l < ~/calls); test $((n * n * 7919 % 499)) -lt 5 && echo >> ~/kills && kill -9 $PPID";
    world.script("bin/git", &format!("test -f ~/spared || {{ {die}; }}; exec ~/git \"$@\""));
    let in_phase = |wanted: fn(&str) -> bool| -> Option<Vec<String>> {
        let tasks: serde_json::Value =
            serde_json::from_str(&world.run(&["task", "list", "--json"]).stdout).ok()?;
        let tasks = tasks.as_array()?.iter().filter(|it| wanted(it["run"]["phase"].as_str().unwrap()));
        Some(tasks.map(|it| text(&it["id"])).collect())
    };
    loop {
        let Some(open) = in_phase(|phase| !matches!(phase, "landed" | "blocked" | "failed")) else {
            continue;
        };
        let Some(first) = open.first() else { break };
        world.run(&["task", "wait", first]);
        world.run(&[vec!["task", "merge"], open.iter().map(String::as_str).collect()].concat());
    }
    world.write("spared", "");

    assert!(world.read("kills").len() >= 10, "it was killed {} times", world.read("kills").len());
    for (n, id) in (1..).zip(&ids) {
        let (task, own) = (world.task(id), world.sh(&format!("cat own{n} 2>/dev/null || true")));
        if task["status"] == "done" {
            assert_eq!(own, n.to_string());
            assert_eq!(world.sh(&format!("git log --first-parent --oneline -- own{n} | wc -l")), "1");
        } else {
            assert_eq!((n % 5, own), (0, String::new()), "{}", task["reason"]);
            assert_has(&task["reason"], &["README"]);
        }
    }
    let open = |tasks: &serde_json::Value| {
        tasks.as_array().unwrap().iter().filter(|it| it["finished"] == false).count()
    };
    let shelved =
        |tasks: &serde_json::Value| tasks.to_string().matches("/worktrees/shop/").count() == open(tasks);
    let left = open(&world.until(&["task", "list"], shelved));
    assert_eq!(world.sh("git status --porcelain; git worktree list | wc -l"), (1 + left).to_string());
    tips(&world).iter().for_each(|tip| drop(world.sh(&format!("! git grep -q '<<<' {tip}"))));
}
