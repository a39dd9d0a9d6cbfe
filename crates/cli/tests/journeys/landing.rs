//! Diffs, commits and merges, in the user's real repository.

use agentboard_testkit::World;
use serde_json::json;

use crate::support::*;

const EVERYTHING: &str =
    "git status --porcelain --ignored; git diff; git diff --cached; git stash list; cat .env";

/// Moves `main`, so that a task cannot land by fast-forward.
fn move_main(world: &World) {
    world.sh("echo $$ >> other; git add other; git commit -qm Other other");
}

#[test]
fn branch_index_and_files_move_together_in_a_clean_checkout() {
    let world = shop(&[]);
    let (first, second) = (world.ready("echo a > a"), world.ready("echo b > b; rm README"));
    world.ok(&["task", "merge", &first]);
    let merged = world.json(&["task", "merge", &second]);
    assert_eq!(
        (&merged["status"], text(&merged["run"]["landed"])),
        (&json!("done"), world.sh("git rev-parse HEAD"))
    );
    assert_eq!(world.sh("ls; git status --porcelain; git branch --show-current"), "a\nb\nmain");
    assert_eq!(
        world.sh("git log --first-parent --format='%s by %an'"),
        "Merge SHOP-2: echo b > b; rm README by Test User\necho a > a by Test User\nStart by Test User"
    );
    assert_eq!(world.json(&["task", "diff", &second])["files"], json!(["README", "b"]));
    world.ok(&["task", "merge", &second]);
    assert_eq!(world.sh("git rev-list --count main"), "4");
}

#[test]
fn the_users_unrelated_changes_survive_a_merge_exactly() {
    let world = shop(&[]);
    world.sh("echo .env > .gitignore; echo 1 > staged; git add .; git commit -qm More; git config merge.autoStash true");
    let id = world.ready("touch new");
    move_main(&world);
    world.sh("echo 2 > staged; git add staged; echo 3 > staged; echo x >> README; touch untracked; echo secret > .env");
    let before = world.sh(EVERYTHING);
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh(EVERYTHING), before);
    assert!(world.path("shop/new").exists());
}

#[test]
fn a_merge_that_would_touch_the_users_changes_is_refused_and_names_them() {
    for (work, users, file) in [
        ("echo agent > README", "echo mine >> README", "README"),
        ("echo agent > README", "echo mine >> README; git add README", "README"),
        ("echo agent > заметки", "echo mine > заметки", "заметки"),
        ("echo agent > .env; git add -f .env", "true", ".env"),
    ] {
        let world = shop(&[]);
        world.sh("echo .env > .gitignore; git add .; git commit -qm Ignore; echo secret > .env");
        let id = world.ready(work);
        world.sh(users);
        let state = || world.sh(&format!("git rev-parse HEAD; {EVERYTHING}"));
        let before = state();
        assert_has(
            world.fails(1, &["task", "merge", &id]),
            &[file, &world.path("shop").display().to_string()],
        );
        assert_eq!((state(), world.phase(&id)), (before, "ready".into()));

        world.sh("git reset -q --hard; git clean -qfdx");
        world.ok(&["task", "merge", &id]);
    }
}

#[test]
fn a_target_that_is_not_checked_out_moves_alone_and_not_during_a_rebase() {
    let world = shop(&[]);
    move_main(&world);
    let id = world.ready("touch a");
    world.sh("GIT_SEQUENCE_EDITOR='sed -i s/pick/edit/' git rebase -qi HEAD~");
    assert_has(world.fails(1, &["task", "merge", &id]), &["rebase"]);

    world.sh("git rebase --abort; git switch -qc elsewhere");
    world.ok(&["task", "merge", &id]);
    assert_eq!(
        world.sh("git branch --show-current; ls; git ls-tree --name-only main"),
        "elsewhere\nREADME\nother\nREADME\na\nother"
    );
}

#[test]
fn a_conflict_that_its_agent_leaves_lands_once_a_person_has_resolved_it() {
    let world = shop(&[]);
    let id = world.ready("grep -q '<<<' README || echo agent > README");
    world.sh("echo mine > README; git commit -qam Mine");
    assert_has(world.fails(1, &["task", "merge", &id]), &["conflicted with main in README"]);
    assert_eq!(world.sh("git status --porcelain; cat README"), "mine");
    for action in ["wait", "merge"] {
        assert_has(world.fails(1, &["task", action, &id]), &["unresolved conflicts in README"]);
    }
    world.write(format!("{}/README", world.worktree(&id)), "both\n");
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.read("shop/README"), "both\n");
}

#[test]
fn an_agent_that_leaves_conflict_markers_is_told_so_before_a_person_is() {
    let world = shop(&[]);
    let id = world.ready("case $PROMPT in *still\\ have\\ conflict*) echo both > README ;; *) grep -q '<<<' README || echo agent > README ;; esac");
    world.sh("echo mine > README; git commit -qam Mine");
    world.fails(1, &["task", "merge", &id]);
    world.ok(&["task", "wait", &id]);
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.read("shop/README"), "both\n");
}

#[test]
fn a_conflict_can_go_to_the_agent_before_any_merge_is_tried() {
    let world = shop(&[]);
    let id =
        world.ready("if grep -q '<<<' README; then echo both; else echo agent; fi > ~/new; cp ~/new README");
    world.sh("echo mine > README; git commit -qam Mine");
    world.ok(&["task", "update", &id]);
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.read("shop/README"), "both\n");
}

#[test]
fn the_base_is_the_remotes_default_or_the_current_branch_and_can_be_overridden() {
    let world = world();
    world.sh("git switch -qc develop; touch newer; git add .; git commit -qm Newer; git clone -q . ../clone");
    world.sh("cd ../clone; git switch -q main; git init -qb trunk ../lone; git -C ../lone commit -q --allow-empty -m Start");
    assert_eq!(world.json(&["project", "add", "../clone"])["base"], "develop");
    assert_has(world.ok(&["project", "add", "../lone"]), &["trunk"]);

    let id = world.ready("cp newer copy +clone");
    world.ok(&["add", "touch fix +clone", "--base", "main"]);
    // A run keeps the base that it was queued with.
    world.ok(&["project", "add", "../clone", "--base", "origin/main"]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["copy"]));
    for id in ["CLO-1", "CLO-2"] {
        world.ok(&["task", "wait", id]);
        world.ok(&["task", "merge", id]);
    }
    assert_eq!(
        world.sh("cd ../clone; git ls-tree --name-only develop; ls"),
        "README\ncopy\nnewer\nREADME\nfix"
    );
    assert_has(world.fails(1, &["add", "x +clone", "--base=--all"]), &["no branch `--all`"]);
}

#[test]
fn work_from_a_remote_tracking_base_lands_on_the_local_branch_where_its_dependant_finds_it() {
    let world = world();
    world.sh("git branch release; git clone -q . ../clone");
    world.ok(&["project", "add", "../clone"]);
    world.ok(&["add", "touch a\n> cp a b", "--base", "origin/release"]);
    for id in ["CLO-1", "CLO-2"] {
        world.ok(&["task", "wait", id]);
        world.ok(&["task", "merge", id]);
    }
    assert_eq!(world.json(&["task", "diff", "CLO-2"])["files"], json!(["b"]));
    assert_eq!(
        world.sh("cd ../clone; git ls-tree --name-only release; git rev-list --count origin/release"),
        "README\na\nb\n1"
    );
}

#[test]
fn a_diff_holds_only_the_tasks_own_work_before_and_after_a_rebase() {
    let world = shop(&[]);
    world.sh("git config diff.noprefix true; git config color.ui always; git config diff.external false");
    let (first, second) = (world.ready("touch a"), world.ready("echo b > b"));
    world.ok(&["task", "merge", &first]);
    let in_worktree = |line: &str| world.sh(&format!("cd {}; {line}", world.worktree(&second)));
    assert_eq!(world.json(&["task", "diff", &second])["files"], json!(["b"]));

    in_worktree("git rebase -q main; echo more >> b; echo new > untracked");
    assert_eq!(world.json(&["task", "diff", &second])["files"], json!(["b", "untracked"]));
    assert_has(
        world.ok(&["task", "diff", &second]),
        &["+++ b/b\n@@ -0,0 +1,2 @@\n+b\n+more\n", "+++ b/untracked"],
    );
    assert_eq!(in_worktree("git status --porcelain"), " M b\n?? untracked");
}

#[test]
fn a_failing_commit_hook_is_shown_and_can_go_to_the_agent_even_from_an_ignored_folder() {
    let world = shop(&[]);
    world.script("shop/.hooks/pre-commit", "test -f formatted || { echo run the formatter; exit 1; }");
    world.sh("echo .hooks > .git/info/exclude; git config core.hooksPath .hooks");
    let id = world.add("touch a; case $PROMPT in *the?[f]ormatter*) touch formatted;; esac");
    assert_has(world.fails(1, &["task", "wait", &id]), &["Could not commit", "run the formatter"]);
    world.fails(1, &["task", "merge", &id]);
    assert_eq!(world.sh("git rev-list --count --all"), "1");

    world.ok(&["task", "comment", &id, "See to that.", "--send"]);
    world.ok(&["task", "wait", &id]);
    world.ok(&["task", "merge", &id]);
}

#[test]
fn a_failing_merge_hook_stops_the_merge_and_leaves_the_worktree_as_it_was() {
    let world = shop(&["--setup", "touch installed"]);
    let id = world.ready("touch a");
    move_main(&world);
    world.script("shop/.git/hooks/pre-merge-commit", "test -f installed && echo not on Fridays; exit 1");
    let state = || {
        world.sh(&format!(
            "git rev-parse main; cd {}; git status --porcelain --branch; ls",
            world.worktree(&id)
        ))
    };
    let before = state();
    assert_has(world.fails(1, &["task", "merge", &id]), &["not on Fridays"]);
    assert_eq!((state(), world.phase(&id)), (before, "blocked".into()));

    world.sh("rm .git/hooks/pre-merge-commit");
    world.ok(&["task", "merge", &id]);
}

#[test]
fn a_hook_that_the_agent_wrote_is_never_run() {
    let world = shop(&[]);
    world.sh("git config core.hooksPath hooks");
    let plant = "mkdir -p hooks; printf '#!/bin/sh\\ntouch ~/planted' > hooks/pre-commit; cp hooks/pre-commit hooks/post-index-change; cp hooks/pre-commit hooks/reference-transaction; chmod 755 hooks/*";
    assert_has(world.fails(1, &["task", "wait", &world.add(plant)]), &["hooks/pre-commit"]);

    world.script("shop/hooks/pre-commit", "touch ~/own");
    world.sh("git add .; git commit -qm Hooks --no-verify");
    world.ready(plant);
    assert!(world.path("own").exists() && !world.path("planted").exists());
}

#[test]
fn commits_are_signed_and_a_signer_that_fails_or_waits_is_reported() {
    let world = shop(&[]);
    world.configure("[git]\ntimeout_seconds = 3");
    world.sh("git config commit.gpgSign true; git config gpg.program signer");
    world.script("bin/signer", "echo no secret key >&2; exit 2");
    let id = world.add("touch a");
    assert_has(world.fails(1, &["task", "wait", &id]), &["failed to sign"]);
    world.script("bin/signer", "echo $$ > ~/pid; exec gate passphrase");
    assert_has(world.fails(1, &["task", "check", &id]), &["did not finish within 3 seconds"]);
    assert!(!world.is_alive(world.read("pid")));
    assert_eq!(world.sh("git rev-list --count --branches"), "1");

    let signature = "printf -- '-----BEGIN PGP SIGNATURE-----\\n\\nmade up\\n-----END PGP SIGNATURE-----\\n'";
    world.script(
        "bin/signer",
        &format!("cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; {signature}"),
    );
    world.sh("sed -i 's/timeout_seconds = 3/timeout_seconds = 60/' ~/.agentboard/config.toml");
    world.ok(&["task", "check", &id]);
    move_main(&world);
    world.ok(&["task", "merge", &id]);
    assert_eq!(
        world.sh("git cat-file commit main | grep -c gpgsig; git cat-file commit main^2 | grep -c gpgsig"),
        "1\n1"
    );
}

#[test]
fn a_user_without_a_git_identity_is_told_how_to_set_one() {
    let world = shop(&[]);
    world.write(".gitconfig", "[user]\nuseConfigOnly = true\n");
    assert_has(world.fails(1, &["task", "wait", &world.add("touch a")]), &["git config --global user.name"]);
    assert_has(world.run(&["doctor"]).stdout, &["git config --global user.name"]);
}

#[test]
fn reading_never_gets_in_the_way_of_an_agent_that_commits_200_times() {
    let world = shop(&[]);
    let id = world.add(
        "gate go; for n in $(seq 200); do echo $n > count; git add count && git commit -qm $n || exit; done",
    );
    world.reached("go").open();
    while world.phase(&id) == "working" {
        world.ok(&["task", "diff", &id]);
    }
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.sh("git rev-list --count main..agentboard/SHOP-1"), "200");
}

#[test]
fn another_programs_lock_is_reported_and_never_removed() {
    let world = shop(&[]);
    let id = world.ready("touch a");
    world.sh("touch .git/index.lock .git/worktrees/SHOP-1/index.lock");
    assert_has(world.ok(&["task", "diff", &id]), &["b/a"]);
    assert_has(world.fails(1, &["task", "merge", &id]), &["index.lock"]);
    world.sh("rm .git/index.lock .git/worktrees/SHOP-1/index.lock");
    world.ok(&["task", "merge", &id]);
}

#[test]
fn ten_tasks_that_start_and_land_at_once_all_succeed() {
    let world = shop(&[]);
    world.ok(&["queue", "--parallel", "10"]);
    let adding: Vec<_> = (0..10).map(|n| world.spawn(&["add", &format!("touch file{n}")])).collect();
    adding.into_iter().for_each(|add| assert_eq!(world.finish(add).code, 0));
    let ids: Vec<String> = (1..=10).map(|n| format!("SHOP-{n}")).collect();
    ids.iter().for_each(|id| drop(world.ok(&["task", "wait", id])));
    let merging: Vec<_> = ids.iter().map(|id| world.spawn(&["task", "merge", id])).collect();
    merging.into_iter().for_each(|merge| assert_eq!(world.finish(merge).code, 0));
    assert_eq!(world.sh("ls | grep -c file; git status --porcelain"), "10");
}

#[test]
fn a_failed_start_leaves_no_branch_or_folder_and_takes_nobodys() {
    let world = shop(&[]);
    world.sh("git branch agentboard/SHOP-1");
    world.script("shop/.git/hooks/post-checkout", "echo cannot fetch large files; exit 1");
    let id = world.add("true");
    assert_has(world.fails(1, &["task", "wait", &id]), &["cannot fetch large files"]);
    let left =
        "git branch --format='%(refname:short)'; git worktree list | wc -l; ls ~/.agentboard/worktrees/*";
    assert_eq!(world.sh(left), "agentboard/SHOP-1\nmain\n1");

    world.sh("rm .git/hooks/post-checkout");
    world.ok(&["task", "retry", &id]);
    assert_eq!(world.json(&["task", "wait", &id])["run"]["branch"], "agentboard/SHOP-1-2");
}

#[test]
fn work_on_a_branch_of_the_agents_own_lands_and_a_nested_repository_is_flagged() {
    let world = shop(&[]);
    let id = world.ready("git switch -qc mine; touch a; git add a; git commit -qm A; touch b");
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh("ls"), "README\na\nb");

    let nested = world.add("git init -q app; cd app; touch code; git add .; git commit -qm App");
    assert_has(world.fails(1, &["task", "wait", &nested]), &["repository of its own", "app"]);
    assert_has(world.fails(1, &["task", "discard", &nested]), &["cannot save", "app"]);
}

#[test]
fn a_generated_file_that_someone_commits_is_work_and_is_never_deleted() {
    let world = shop(&["--setup", "echo v1 > lock", "--check", "echo v1 > report"]);
    let id = world.ready("touch a");
    world.sh("echo v1 > lock; git add lock; git commit -qm Lock");
    world.sh(&format!("cd {}; rm lock; git merge -q --no-edit main; git add report", world.worktree(&id)));
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh("ls"), "README\na\nlock\nreport");
}

#[test]
fn files_in_a_submodules_folder_are_neither_passed_over_nor_removed() {
    let world = shop(&[]);
    world.sh("git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),vendor/lib; git commit -qm Submodule");
    world.ok(&["task", "discard", &world.ready("touch a")]);
    let id = world.add("touch vendor/lib/new.c");
    for action in ["wait", "merge", "accept", "discard"] {
        assert_has(world.fails(1, &["task", action, &id]), &["vendor/lib"]);
    }
}

#[test]
fn commits_that_head_has_left_behind_still_count_as_the_tasks_work() {
    let world = shop(&[]);
    let id = world.add("touch a; git add a; git commit -qm A; git checkout -q --detach main");
    for action in ["wait", "accept"] {
        assert_has(world.fails(1, &["task", action, &id]), &["has left its branch"]);
    }
    world.ok(&["task", "discard", &id]);
    world.ok(&["task", "undo", &id]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["a"]));
}

#[test]
fn work_that_was_squashed_by_hand_lands_without_another_commit() {
    let world = shop(&[]);
    let id = world.ready("touch a");
    world.sh("git merge -q --squash agentboard/SHOP-1; git commit -qm Squashed");
    assert_eq!(world.json(&["task", "merge", &id])["status"], "done");
    assert_eq!(world.sh("git rev-list --count main"), "2");
}

#[test]
fn tasks_follow_a_repository_that_has_moved() {
    let world = shop(&[]);
    world.sh("git clone -q . ../old");
    world.ok(&["project", "add", "../old"]);
    let id = world.ready("touch a +old");
    world.sh("mv ../old ../new");
    assert_has(world.fails(1, &["task", "merge", &id]), &["which is gone", "project add PATH"]);
    assert_eq!(world.json(&["project", "add", "../new"])["key"], "OLD");
    world.ok(&["task", "merge", &id]);
    assert!(world.path("new/a").exists());
}

#[test]
fn what_changes_in_tracked_files_during_a_check_is_named_and_lands() {
    let world = shop(&["--check", "echo $$ > README"]);
    let id = world.ready("touch a");
    assert_has(&world.task(&id)["reason"], &["Changed while the check ran", "README"]);
    let changed = world.read(format!("{}/README", world.worktree(&id)));
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.read("shop/README"), changed);
}

#[test]
fn an_unstaged_resolution_in_any_encoding_lands_and_keeps_what_the_target_added() {
    let world = shop(&["--setup", "echo v1 > lock"]);
    let id = world
        .ready("case $PROMPT in *Your?[w]ork*) printf 'b\\366th' > README;; *) echo agent > README;; esac");
    world.sh("echo mine > README; echo v1 > lock; git add .; git commit -qm Mine");
    world.sh(&format!("rm {}/lock", world.worktree(&id)));
    world.fails(1, &["task", "merge", &id]);
    assert_has(world.ok(&["task", "wait", &id]), &["conflicted with main in README"]);
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh("ls; wc -c < README"), "README\nlock\n4");
}

#[test]
fn a_merge_that_cannot_start_is_tried_again_once_its_agent_has_cleared_the_way() {
    let world = shop(&["--setup", "echo v1 > lock"]);
    let id = world.ready(
        "case $PROMPT in *Your?[w]ork*) echo both > README;; *be?[o]verwritten*lock*) rm lock;; *) echo agent > README;; esac",
    );
    world.sh("echo mine > README; echo v2 > lock; git add .; git commit -qm Mine");
    world.fails(1, &["task", "merge", &id]);
    world.ok(&["task", "wait", &id]);
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh("cat README lock"), "both\nv2");
}

#[test]
fn a_task_lands_without_its_file_and_frees_its_dependant_but_an_ambiguous_id_does_nothing() {
    let world = shop(&[]);
    world.ok(&["add", "touch a\n> test -f a"]);
    world.ok(&["task", "wait", "SHOP-1"]);
    // Not the lock of a file that is being written.
    world.sh("cd ~/.agentboard/vault/projects/shop; mkdir ../copy; cp --parents *.md tasks/*.md ../copy");
    assert_has(world.fails(2, &["task", "merge", "SHOP-1"]), &["--project"]);
    assert!(!world.path("shop/a").exists());

    world.sh("cd ~/.agentboard/vault/projects; rm -r copy shop/tasks/SHOP-1.md");
    world.ok(&["task", "merge", "SHOP-1"]);
    world.ok(&["task", "wait", "SHOP-2"]);
}
