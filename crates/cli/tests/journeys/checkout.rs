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
fn a_discard_that_git_has_finished_stands_though_the_daemon_died_and_its_lines_were_edited_since() {
    let world = shop(&["--worktree", "false"]);
    let id = world.ready("echo A sale. > README; touch a");
    break_git_once(&world, "read-tree -m", "~/git \"$@\"; kill -9 $PPID");
    world.run(&["task", "discard", &id]);
    world.sh("echo Mine > README");
    assert_has(world.fails(1, &["task", "undo", &id]), &["in the way: README"]);
    assert_eq!((world.sh("cat README; ls"), world.phase(&id)), ("Mine\nREADME".into(), "discarded".into()));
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

#[test]
fn an_edit_to_its_own_lines_joins_its_work_with_a_warning_and_nothing_else_does() {
    let world = busy_shop(&[]);
    let (first, second) = (world.ready("echo agent > new"), world.ready("touch second"));
    world.ok(&["task", "accept", &second]);
    world.sh("echo mine > new; touch mine");
    assert_has(&world.json(&["task", "check", &first])["run"]["warning"], &["count as its work, in new"]);
    assert_eq!(files(&world, &first), json!(["new"]));
    world.ok(&["task", "discard", &first]);
    assert_eq!(world.sh("ls"), "README\nmine\nsecond\nstaged\nuntracked");
    assert_has(world.fails(1, &["task", "undo", &second]), &["nothing to undo"]);
}

#[test]
fn an_ignored_file_is_never_its_work_even_if_the_agent_stops_git_ignoring_it() {
    let world = busy_shop(&[]);
    let (before, id) = (state(&world), world.ready("echo other > .gitignore"));
    assert_eq!(files(&world, &id), json!([".gitignore"]));
    world.ok(&["task", "discard", &id]);
    assert_eq!(state(&world), before);
    let saved = world.sh(
        "for ref in $(git for-each-ref --format='%(refname)' refs/agentboard); do git ls-tree $ref; done",
    );
    assert!(!saved.contains(".env"), "{saved}");
}

#[test]
fn while_it_waits_for_an_answer_the_checkout_is_free_and_edits_are_not_its_work() {
    let world = busy_shop(&[]);
    let asking = world.add("touch a; echo 'BLOCKED: which one?'");
    world.await_phase(&asking, "blocked");
    world.sh("touch mine");
    world.ready("touch b");
    world.ok(&["task", "discard", &asking]);
    assert_eq!(world.sh("ls"), "README\nb\nmine\nstaged\nuntracked");
}

#[test]
fn what_a_pull_brings_in_the_middle_of_a_run_is_not_its_work() {
    let world = shop(&["--worktree", "false"]);
    world.sh("git switch -qc theirs; echo 1 > feature; echo 2 >> README; git add .; git commit -qm More; git switch -q main");
    let id = world.add("touch a; gate work");
    let working = world.reached("work");
    world.sh("git merge -q theirs");
    working.open();
    assert_has(&world.json(&["task", "wait", &id])["run"]["warning"], &["not in its diff"]);
    assert_eq!(files(&world, &id), json!(["a"]));
    assert_has(world.ok(&["task", "discard", &id]), &["The commits made while it worked stay."]);
    assert_eq!(world.sh("git status --porcelain"), "");
}

#[test]
fn a_failed_check_is_passed_only_by_an_override() {
    let world = busy_shop(&["--check", "false"]);
    let id = world.add("touch a");
    world.await_phase(&id, "blocked");
    for command in ["merge", "accept"] {
        assert_has(world.fails(1, &["task", command, &id]), &["--override"]);
    }
    world.ok(&["task", "check", &id, "--override", "known"]);
    world.ok(&["task", "accept", &id]);
}

#[test]
fn a_task_in_a_worktree_that_waits_for_it_starts_once_its_changes_are_committed() {
    let world = busy_shop(&[]);
    let first = world.ready("echo x > a");
    world.ok(&["task", "accept", &first]);
    world.ok(&["add", "cp a b", "--worktree", "--after", &first]);
    assert_has(world.fails(1, &["task", "wait", "SHOP-2"]), &["Commit its changes to main"]);
    world.sh("git add a; git commit -qm A a");
    world.ok(&["task", "retry", "SHOP-2"]);
    world.ok(&["task", "wait", "SHOP-2"]);
}

#[test]
fn undo_swaps_a_fresh_attempt_with_the_one_that_it_replaced() {
    let world = shop(&["--worktree", "false"]);
    let id = world.ready("ls ~/again && touch second || touch first ~/again");
    world.ok(&["task", "retry", &id, "--fresh"]);
    world.ok(&["task", "wait", &id]);
    for expected in ["README\nfirst", "README\nsecond"] {
        world.ok(&["task", "undo", &id]);
        assert_eq!((world.sh("ls"), world.phase(&id)), (expected.into(), "ready".into()));
    }
}

#[test]
fn a_discard_that_is_cut_short_is_finished_by_the_next_daemon() {
    let world = shop(&["--worktree", "false"]);
    let id = world.ready("touch a");
    let git = world.sh("readlink ~/bin/git; rm ~/bin/git");
    world.script("bin/git", &format!("case \"$*\" in *'read-tree -m'*) mkdir ~/cut 2>/dev/null && gate cut && exit 1;; esac\nexec {git} \"$@\""));
    let discarding = world.spawn(&["task", "discard", &id]);
    let cut = world.reached("cut");
    world.kill_daemon();
    cut.open();
    world.finish(discarding);
    world.ok(&["task", "undo", &id]);
    assert_eq!((world.sh("ls"), world.phase(&id)), ("README\na".into(), "ready".into()));
    assert_eq!(world.sh("git for-each-ref refs/agentboard | grep -c replaced"), "3");
}

#[test]
fn a_discard_or_an_undo_that_has_half_written_a_file_puts_it_back_and_has_not_happened() {
    let world = shop(&["--worktree", "false"]);
    let id = world.ready("echo A sale. > README; touch a");
    break_git_once(&world, "read-tree -m", "rm -f a; printf 'A s' > README");
    assert_has(world.fails(1, &["task", "discard", &id]), &["Could not change the checkout's files"]);
    assert_eq!((world.sh("cat README; ls"), world.phase(&id)), ("A sale.\nREADME\na".into(), "ready".into()));
    world.ok(&["task", "discard", &id]);
    world.sh("rm -r ~/failed");
    world.fails(1, &["task", "undo", &id]);
    assert_eq!(
        (world.sh("cat README; ls"), world.phase(&id)),
        ("A shop.\nREADME".into(), "discarded".into())
    );
    world.ok(&["task", "undo", &id]);
    assert_eq!((world.sh("cat README; ls"), world.phase(&id)), ("A sale.\nREADME\na".into(), "ready".into()));
}

#[test]
fn discarding_never_replaces_an_ignored_folder_or_a_file_where_a_folder_was() {
    let world = shop(&["--worktree", "false"]);
    world.sh("mkdir out; touch build out/a; git add .; git commit -qm More");
    let id = world.ready("rm -r build out");
    world.sh(
        "printf 'build\\nout\\n' > .git/info/exclude; mkdir build; echo mine > build/made; echo mine > out",
    );
    assert_has(world.fails(1, &["task", "discard", &id]), &["in the way: build", "out/a"]);
    assert_eq!(world.sh("cat build/made out"), "mine\nmine");
}
