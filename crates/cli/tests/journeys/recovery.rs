//! `kill -9` of the daemon, in every phase. Each thing still happens exactly once.

use agentboard_testkit::{World, spin};
use serde_json::json;

use crate::support::*;

/// Each step counts itself in `~/steps`, and stands at a gate while the daemon is killed.
fn run_with_a_kill_at(steps: &[&str], restart_first: bool) {
    let step = |name: &str| {
        format!(
            "echo {name} >> ~/steps{}",
            if steps.contains(&name) { format!("; gate {name}") } else { String::new() }
        )
    };
    let world = shop(&["--setup", &step("setup"), "--check", &step("check")]);
    for (hook, name) in [
        ("post-checkout", "checkout"),
        ("pre-commit", "commit"),
        ("pre-merge-commit", "merge"),
        ("post-merge", "advance"),
    ] {
        let in_checkout = if name == "advance" { "test -d .git || exit 0; " } else { "" };
        world.script(format!("shop/.git/hooks/{hook}"), &format!("{in_checkout}{}", step(name)));
    }
    let kill_at = |names: &[&str]| {
        for name in names.iter().filter(|name| steps.contains(name)) {
            let gate = world.reached(name);
            world.kill_daemon();
            // A git command that was cut off is done again, and its hook with it.
            let hooks = world.path("shop/.git/hooks");
            world.sh(&format!("sed -i 's/; gate {name}//' {}/p*", hooks.display()));
            if restart_first {
                world.ok(&["daemon", "start"]);
            }
            gate.open();
            world.ok(&["daemon", "start"]);
        }
    };

    let id = world.add(&format!("{}; echo once >> work", step("agent")));
    kill_at(&["checkout", "setup", "agent", "commit", "check"]);
    world.ok(&["task", "wait", &id]);
    world.kill_daemon();
    world.sh("git commit -q --allow-empty --no-verify -m Moved");
    let merge = world.spawn(&["task", "merge", &id]);
    kill_at(&["merge", "advance"]);
    world.finish(merge);
    world.until(&["task", "show", &id], |it| {
        it["run"]["phase"] == "landed" && it["run"]["worktree"].is_null()
    });

    assert_eq!(
        world.sh("cat work; git status --porcelain; git rev-list --count main; git worktree list | wc -l"),
        "once\n4\n1"
    );
    assert_eq!(world.sh("grep -Ev 'checkout|merge' ~/steps"), "setup\nagent\ncommit\ncheck\nadvance");
    assert_eq!(
        world.sh(&format!("cd $(agentboard task path {id}); git status --porcelain --branch")),
        "## agentboard/SHOP-1"
    );
    let task = world.task(&id);
    assert_eq!((&task["status"], task["comments"].as_array().unwrap().len()), (&json!("done"), 2));
    assert_eq!(world.json(&["session", "list"]).as_array().unwrap().len(), 1);
}

const STEPS: [&str; 7] = ["checkout", "setup", "agent", "commit", "check", "merge", "advance"];

#[test]
fn a_new_daemon_takes_up_each_step_that_is_still_under_way() {
    run_with_a_kill_at(&STEPS, true);
}

#[test]
fn a_new_daemon_takes_up_each_step_that_was_let_go_while_there_was_none() {
    run_with_a_kill_at(&STEPS, false);
}

#[test]
fn a_run_lands_once_whichever_of_its_git_commands_outlives_the_daemon() {
    let world = shop(&["--check", "echo $AGENTBOARD_TASK >> ~/checked"]);
    world.configure("[git]\nforecast = false");
    // This git counts down, and at zero kills the daemon that started it and carries on.
    let countdown = "left=$(($(cat ~/left) - 1)); echo $left > ~/left$$; mv ~/left$$ ~/left; test $left = 0 && kill -9 $PPID";
    world.sh("mv ~/bin/git ~/git; echo 0 > ~/left");
    // To die at a mere question is to die at the command before it, unless it opens a step.
    let questions = [
        "rev-parse",
        "show-ref",
        "merge-base",
        "config",
        "diff-",
        "ls-",
        "var",
        "check-attr",
        "symbolic-ref",
        "write-tree",
    ];
    let questions = questions.map(|it| format!("*' {it}'*")).join("|");
    let sorting = format!("case \" $*\" in *--show-toplevel*) ;; {questions}) exec ~/git \"$@\" ;; esac");
    world.script("bin/git", &format!("{sorting}; {countdown}; exec ~/git \"$@\""));
    let mut runs = 0;
    while runs == 0 || world.read("left").starts_with(['0', '-']) {
        runs += 1;
        world.ok(&["queue", "off"]);
        let id = world.add(&format!("echo once >> work{runs}"));
        world.write("left", &runs.to_string());
        world.run(&["queue", "on"]);
        world.ok(&["task", "wait", &id]);
        world.sh("~/git commit -q --allow-empty -m Moved");
        world.run(&["task", "merge", &id]);
        assert_eq!(
            world.json(&["task", "wait", &id])["run"]["phase"],
            "landed",
            "killed at git command {runs}"
        );
    }
    assert!(runs > 20, "a run takes {runs} git commands");
    assert_eq!(world.sh("cat work*; ~/git status --porcelain"), vec!["once"; runs].join("\n"));
    assert_eq!(world.sh("~/git rev-list --count main"), (1 + 3 * runs).to_string());
    assert_eq!(world.read("checked"), (1..=runs).map(|n| format!("SHOP-{n}\n")).collect::<String>());
}

#[test]
fn a_conflict_goes_back_to_its_agent_though_the_daemon_dies_as_the_merge_begins() {
    for by_itself in ["false", "true"] {
        let world = shop(&["--check", "true", "--auto-merge", by_itself]);
        world.sh("mv ~/bin/git ~/git");
        let once = "*--no-commit*) mkdir ~/killed 2>/dev/null && kill -9 $PPID";
        world.script("bin/git", &format!("case \"$*\" in {once};; esac; exec ~/git \"$@\""));
        let id = world.add(
            "if grep -q '<<<' README; then echo both > README; else gate working; echo two > README; fi",
        );
        let working = world.reached("working");
        world.sh("echo one > README; git commit -qam One");
        working.open();
        if by_itself == "false" {
            world.ok(&["task", "wait", &id]);
            world.run(&["task", "merge", &id]);
            assert_has(world.ok(&["task", "wait", &id]), &["Look at what its agent then changed"]);
            world.ok(&["task", "merge", &id]);
        }
        assert_eq!(world.json(&["task", "wait", &id])["run"]["phase"], "landed");
        assert_eq!(world.sh("cat README; ls -d ~/killed | wc -l"), "both\n1");
    }
}

#[test]
fn files_that_a_failed_merge_has_half_written_do_not_land() {
    let world = shop(&[]);
    let id = world.ready("touch a");
    world.sh("echo new > b; git add .; git commit -qm Moved");
    break_git_once(&world, "--no-commit", &format!("cd {}; : > README; : > b", world.worktree(&id)));
    assert_has(world.fails(1, &["task", "update", &id]), &["start the merge"]);
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh("cat README b; ls a"), "A shop.\nnew\na");
}

#[test]
fn a_checkout_that_git_has_half_changed_is_put_back_and_the_work_then_lands() {
    let world = shop(&[]);
    world.sh(
        "mkdir file; for it in gone mine folder file/a; do echo old > $it; done; git add .; git commit -qm More; echo edited > mine; touch notes",
    );
    let id = world.ready(
        "echo more >> README; rm -r gone folder file; echo whole > file; mkdir folder; echo whole > folder/a; cp folder/a folder/b; ln -s README link",
    );
    let half = "rm -r gone folder file; printf w > file; mkdir folder; echo whole > folder/a; printf wh > folder/b; printf 'A sh' > README; \
                ln -s README link; ~/git add folder";
    break_git_once(&world, "--ff-only", half);
    assert_has(world.fails(1, &["task", "merge", &id]), &["Could not move main"]);
    assert_eq!(world.sh("git status --porcelain --branch"), "## main\n M mine\n?? notes");
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh("cat link folder/b mine"), "A shop.\nmore\nwhole\nedited");
}

#[test]
fn after_a_power_cut_in_the_checkout_only_what_git_wrote_is_put_back() {
    let world = shop(&[]);
    let id = world.ready("echo whole > a; cp a b; echo more >> README");
    break_git_once(&world, "--ff-only", "printf wh > a; rm README; echo mine > b; kill -9 $PPID");
    world.run(&["task", "merge", &id]);
    assert_has(world.ok(&["task", "wait", &id]), &["are in the way: b."]);
    assert_eq!(world.sh("git status --porcelain; cat b"), "?? b\nmine");
}

#[test]
fn a_switch_that_died_with_the_daemon_is_put_back_by_the_next() {
    let world = shop(&[]);
    world.sh("git switch -qc other; echo whole > a; git add a; git commit -qm Other; git switch -q main");
    break_git_once(&world, "switch --quiet", "printf wh > a; kill -9 $PPID");
    world.run(&["branch", "switch", "other"]);
    // Its last step is to look at the index.
    world.script("bin/git", "case \"$*\" in *'diff-index --cached'*) gate undone;; esac; exec ~/git \"$@\"");
    world.ok(&["daemon", "start"]);
    world.reached("undone").open();
    assert_eq!(world.sh("git status --porcelain --branch"), "## main");
}

#[test]
fn a_switch_that_died_before_it_moved_head_is_put_back_though_it_wrote_every_file() {
    let world = shop(&[]);
    world.sh("git switch -qc other; echo whole > a; git add a; git commit -qm Other; git switch -q main");
    break_git_once(&world, "switch --quiet", "echo whole > a; kill -9 $PPID");
    world.run(&["branch", "switch", "other"]);
    world.ok(&["branch", "switch", "other"]);
    world.sh("git switch -q --orphan unborn");
    world.ok(&["branch", "switch", "main"]);
    assert_eq!(world.sh("git status --porcelain --branch"), "## main");
}

#[test]
fn an_edit_after_a_crash_that_looks_half_written_stays_or_is_saved() {
    let world = shop(&[]);
    world.sh("printf '1\\n2\\n' > a; cp a b; git add .; git commit -qm Two; git switch -qc other; echo 3 >> a; cp a b");
    world.sh("git commit -qam Three; git switch -q main");
    break_git_once(&world, "switch --quiet", "kill -9 $PPID");
    world.run(&["branch", "switch", "other"]);
    world.sh("echo 1 > a; cp a b; touch -d '1 hour' b");
    assert_has(world.fails(1, &["branch", "switch", "other"]), &["are in the way: b."]);
    let saved = "$(git for-each-ref --format='%(refname)' refs/agentboard/snapshots/overwritten)";
    assert_eq!(world.sh(&format!("cat b; git show {saved}:a")), "1\n1");
}

#[test]
fn a_filter_that_fails_in_the_checkout_costs_only_its_own_file_and_that_is_named() {
    let world = shop(&[]);
    world.sh("echo '*.bin filter=f' > .gitattributes; echo old > m.bin; cp m.bin z; git add .; git commit -qm More");
    let id = world.ready("echo more >> README; echo new > m.bin; rm z");
    world.script(
        "bin/smudge",
        "[ \"$PWD\" != ~/shop ] && exec cat; printf 'No download\\n\\tat fetch\\n' >&2; exit 1",
    );
    world.sh(
        "git config filter.f.clean cat; git config filter.f.smudge smudge; git config filter.f.required true",
    );
    assert_has(
        world.fails(1, &["task", "merge", &id]),
        &["Could not move main", "m.bin could not be put back"],
    );
    assert_eq!(world.sh("git status --porcelain --branch"), "## main\n D m.bin");
}

#[test]
fn work_lands_on_its_target_though_the_checkout_is_just_leaving_that() {
    let world = shop(&[]);
    world.sh("git branch release; git commit -q --allow-empty -m Later");
    let (id, release) = (world.ready("touch a"), world.sh("git rev-parse release; mv ~/bin/git ~/git"));
    // The second of these opens the checkout in which the target has been found.
    let gates = "*'switch --quiet'*) touch ~/switching; gate switch;; \
                 *--absolute-git-dir*) [ -e ~/switching ] && mkdir ~/once 2>/dev/null && gate landing;;";
    world.script("bin/git", &format!("case \"$*\" in {gates} esac; exec ~/git \"$@\""));
    let switching = world.spawn(&["branch", "switch", "release"]);
    let switch = world.reached("switch");
    let merging = world.spawn(&["task", "merge", &id]);
    world.reached("landing").open();
    switch.open();
    assert_eq!((world.finish(switching).code, world.finish(merging).code), (0, 0));
    assert_eq!(
        world.sh("git rev-parse HEAD; git status --porcelain; git ls-tree --name-only main"),
        format!("{release}\nREADME\na")
    );
}

#[test]
fn what_is_edited_in_a_worktree_while_its_merge_is_made_is_saved() {
    let world = shop(&[]);
    let id = world.ready("touch a");
    world.sh("git commit -q --allow-empty -m Moved");
    world.script("shop/.git/hooks/pre-merge-commit", "echo edited > README");
    world.ok(&["task", "merge", &id]);
    let saved = "$(git for-each-ref --format='%(refname)' refs/agentboard/snapshots/overwritten)";
    assert_eq!(world.sh(&format!("cat README; git show {saved}:README")), "A shop.\nedited");
}

#[test]
fn an_ignored_file_that_is_edited_while_the_merge_is_made_is_saved_too() {
    let world = shop(&[]);
    world.sh("echo .env > .git/info/exclude");
    let id = world.ready("touch a; echo old > .env");
    world.sh("git commit -q --allow-empty -m Moved");
    world.script("shop/.git/hooks/pre-merge-commit", "echo new > .env");
    world.ok(&["task", "merge", &id]);
    let saved = "$(git for-each-ref --format='%(refname)' refs/agentboard/snapshots/overwritten)";
    assert_eq!(world.sh(&format!("git show {saved}:.env")), "new");
}

#[test]
fn a_change_of_the_users_that_looks_like_the_start_of_the_work_stays() {
    let world = shop(&[]);
    let id = world.ready("echo whole > a; printf 'one\\ntwo\\n' >> README");
    world.sh("touch a; echo one >> README");
    assert_has(world.fails(1, &["task", "merge", &id]), &["are in the way"]);
    assert_eq!(world.sh("git status --porcelain --branch"), "## main\n M README\n?? a");
}

#[test]
fn a_queued_task_starts_after_a_restart_and_a_waiting_client_outlasts_it() {
    let world = shop(&[]);
    world.ok(&["queue", "--parallel", "1"]);
    world.ok(&["add", "gate first\ntouch second"]);
    let (waiter, first) = (world.spawn(&["task", "wait", "SHOP-2"]), world.reached("first"));
    world.kill_daemon();
    first.open();
    assert_eq!(world.finish(waiter).code, 0);
}

#[test]
fn three_sessions_keep_their_processes_and_screens_through_a_kill_and_an_upgrade() {
    let world = shop(&[]);
    let shells = ["one", "two", "three"].map(|word| world.start("shell", &[&format!("WORD={word}")]));
    shells.iter().for_each(|shell| drop(world.ok(&["session", "send", shell, "echo is $WORD", "--wait"])));
    let state = |shell: &String| {
        (world.json(&["session", "show", shell])["pid"].clone(), world.ok(&["session", "read", shell]))
    };
    let before = shells.each_ref().map(state);

    world.kill_daemon();
    world.sh("cp ~/bin/agentboard ~/newer; ~/newer daemon start; rm ~/newer");
    assert_eq!(shells.each_ref().map(state), before);
    assert_eq!(world.sh("ls ~/.agentboard/bin | grep -cv current"), "2", "the old build is still in use");
    world.ok(&["session", "send", &shells[2], "echo still $WORD", "--wait"]);
    assert_has(world.ok(&["session", "read", &shells[2]]), &["still three"]);
    world.ok(&["session", "stop", &shells[0], &shells[1], &shells[2]]);
    assert_eq!(each(&world.json(&["session", "list"]), "state"), ["exited"; 3]);
}

fn holder_of(world: &World, session: &str) -> String {
    world.sh(&format!("cut -d' ' -f4 /proc/{}/stat", world.json(&["session", "show", session])["pid"]))
}

/// Kills a session's holder, as a power cut would.
fn kill_holder(world: &World, session: &str) {
    let holder = holder_of(world, session);
    world.kill_daemon();
    world.sh(&format!("kill -9 {holder}"));
    world.await_unlocked(format!(".agentboard/sessions/{session}/1/lock"));
}

#[test]
fn a_request_can_still_be_answered_after_its_holder_stood_still_as_in_a_sleep_of_the_machine() {
    let world = fake_shop();
    let id = world.add("run 'touch made'; say 'DONE: it'");
    world.await_approval("touch made");
    let holder = holder_of(&world, &world.session_of(&id));
    world.sh(&format!("kill -STOP {holder}"));
    spin(|| world.sh(&format!("cut -d' ' -f3 /proc/{holder}/task/*/stat | sort -u")) == "T");
    world.sh(&format!("kill -CONT {holder}"));
    world.allow("touch made");
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["made"]));
}

#[test]
fn after_a_power_cut_the_run_says_what_happened_and_its_work_is_still_there() {
    let world = shop(&[]);
    let id = world.add("trap '' HUP; echo $$ > ~/pid; touch half; echo halfway; gate working");
    let _working = world.reached("working");
    kill_holder(&world, &world.session_of(&id));
    assert_has(world.fails(1, &["task", "wait", &id]), &["the machine restarted", "task retry"]);
    assert!(!world.is_alive(world.read("pid")));
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["half"]));
}

#[test]
fn a_holder_whose_folder_has_gone_takes_its_sockets_with_it() {
    let world = shop(&[]);
    let session = world.start("script", &["gate working"]);
    let working = world.reached("working");
    assert_eq!(world.sh("ls ~/.agentboard/sockets | grep -c 'hook$\\|control$'"), "2");
    world.kill_daemon();
    world.sh(&format!("mv ~/.agentboard/sessions/{session}/1 ~/moved"));
    working.open();
    world.await_unlocked("moved/lock");
    assert_eq!(world.sh("ls ~/.agentboard/sockets"), "");
}

#[test]
fn a_restart_removes_the_sockets_that_the_earlier_holder_has_left() {
    let world = shop(&[]);
    let session = world.start("script", &["gate working"]);
    let working = world.reached("working");
    let sockets = world.sh("echo ~/.agentboard/sockets/*");
    working.open();
    world.await_unlocked(format!(".agentboard/sessions/{session}/1/lock"));
    world.sh(&format!("touch {sockets}"));
    world.ok(&["session", "restart", &session]);
    assert_eq!(Vec::from_iter(sockets.split(' ').map(|it| world.path(it).exists())), [false, false]);
}

#[test]
fn a_git_that_is_killed_flags_the_run_with_the_command_that_tries_again() {
    let world = shop(&[]);
    for (hook, step) in [("pre-commit", "check"), ("pre-merge-commit", "merge")] {
        let once = format!("if mkdir ~/{step} 2>/dev/null; then kill -9 $PPID; fi");
        world.script(format!("shop/.git/hooks/{hook}"), &once);
    }
    let id = world.add("touch a");
    assert_has(world.fails(1, &["task", "wait", &id]), &["SIGKILL", "`agentboard task check SHOP-1`"]);
    world.ok(&["task", "check", &id]);
    world.sh("git commit -q --allow-empty -m Moved");
    assert_has(world.fails(1, &["task", "merge", &id]), &["SIGKILL", "`agentboard task merge SHOP-1`"]);
    world.ok(&["task", "merge", &id]);
    assert!(world.path("shop/a").exists());
}

#[test]
fn a_removal_that_was_cut_short_is_finished_at_the_next_start() {
    let world = shop(&[]);
    let id = world.ready("touch a b");
    let (worktree, head) = (world.worktree(&id), world.sh("git rev-parse HEAD"));
    // This git gets as far as the link and one file.
    let halfway = format!("*'worktree remove'*) rm {worktree}/.git {worktree}/a; gate removing; exit 1");
    world.sh("mv ~/bin/git ~/git");
    world.script("bin/git", &format!("case \"$*\" in {halfway};; esac; exec ~/git \"$@\""));
    let discard = world.spawn(&["task", "discard", &id]);
    let removing = world.reached("removing");
    world.kill_daemon();
    world.sh("mv ~/git ~/bin/git");
    removing.open();
    assert_eq!(world.finish(discard).code, 1);

    world.until(&["task", "show", &id], |task| task["run"]["worktree"].is_null());
    assert!(!world.path(&worktree).exists());
    assert_eq!(world.sh("git rev-parse HEAD; git branch --list 'agentboard/*'"), head);
    world.ok(&["task", "undo", &id]);
    assert_eq!(world.sh(&format!("ls {worktree}")), "README\na\nb");
}

#[test]
fn a_check_lost_to_a_power_cut_runs_again_and_is_not_blamed_on_the_agent() {
    let world = shop(&["--check", "test -f ~/again || { echo $PPID > ~/holder; gate checking; }"]);
    let id = world.add("echo x >> ~/starts");
    let _checking = world.reached("checking");
    let run = text(&world.task(&id)["run"]["id"]);
    world.kill_daemon();
    world.sh("kill -9 $(cat ~/holder); touch ~/again");
    world.await_unlocked(format!(".agentboard/runs/{run}/1/lock"));
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.read("starts"), "x\n");
}
