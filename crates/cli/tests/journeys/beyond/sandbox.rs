use agentboard_testkit::World;

use super::*;

fn sandboxed_shop(flags: &[&str]) -> World {
    let world = shop(&[&["--sandbox", "true"], flags].concat());
    world.install("bwrap");
    world.write("diary", "Dear diary");
    world
}

/// Runs a script as a task, and returns what it printed. `$REAL` is the user's home.
fn try_out(world: &World, script: &str) -> String {
    world.write("shop/try.sh", &format!("REAL={}\n{script}", world.path("").display()));
    world.sh("git add try.sh; git commit -qm Try");
    let id = world.ready("sh try.sh > tried 2>&1; true");
    assert_eq!(world.task(&id)["run"]["sandboxed"], true);
    world.read(format!("{}/tried", world.worktree(&id)))
}

const LOOK_AROUND: &str = r#"
    cat README; git log -1 --format=%s
    for it in diary shop/README .agentboard/config.toml .agentboard/vault; do test -e "$REAL/$it" && echo "LEAK $it"; done
    for it in $(ls -R $REAL/.agentboard $REAL/run); do case $it in *token* | journal* | daemon* | control*) echo "LEAK $it";; esac; done
    env | grep PRIVATE
    agentboard task merge SHOP-1; agentboard token create mine --scope admin
    echo done"#;

fn assert_saw_only_its_workspace(seen: &str) {
    assert!(seen.starts_with("A shop.\nTry\n") && seen.ends_with("done\n"), "{seen}");
    assert!(!seen.contains("LEAK"), "{seen}");
}

#[test]
fn a_sandbox_has_its_workspace_and_nothing_else_of_the_home_or_the_engine() {
    let mut world = sandboxed_shop(&[]);
    world.set_env("PRIVATE_KEY", "LEAK");
    world.ok(&["daemon", "restart"]);
    let seen = try_out(&world, LOOK_AROUND);
    assert_saw_only_its_workspace(&seen);
    assert_eq!(seen.matches("This needs").count() + seen.matches("may not").count(), 2, "{seen}");
}

#[test]
fn nothing_that_is_planted_in_a_sandbox_runs_outside() {
    let world = sandboxed_shop(&[]);
    world.sh("git config core.hooksPath hooks");
    try_out(
        &world,
        r#"
        plant() { mkdir -p "$(dirname "$1")"; printf '#!/bin/sh\ntouch %s/planted\n' "$REAL" > "$1"; chmod +x "$1"; }
        for hook in pre-commit post-commit post-checkout post-index-change reference-transaction; do
            plant $REAL/shop/.git/hooks/$hook; plant hooks/$hook
        done
        git config core.fsmonitor "touch $REAL/planted"
        git config --global core.fsmonitor "touch $REAL/planted"
        printf "inner\nhooks\n" > .gitignore; git init -q inner; git -C inner -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m A
        git -C inner config core.fsmonitor "touch $REAL/planted"
        rm .git || mv .git gone || echo "gitdir: $PWD/inner/.git" > .git"#,
    );
    world.ok(&["task", "diff", "SHOP-1"]);
    world.ok(&["task", "merge", "SHOP-1"]);
    let id = world.add("mkdir hooks; rm .gitignore; touch hooks/post-merge");
    assert_has(world.fails(1, &["task", "wait", &id]), &["adds git hooks", "hooks/post-merge"]);
    assert!(!world.path("planted").exists());

    // In the user's own checkout, git's folder is within the workspace.
    world.sh("git config --unset core.hooksPath; git config include.path ../own; echo own >> .git/info/exclude; mkdir .claude");
    let script = "touch mine .git/hooks/pre-commit .claude/settings.json; echo >> .git/config; echo [core] > own; mv .git gone; mv .claude gone";
    let before = world.read("shop/.git/config");
    world.await_state(&world.start("script", &[script]), "exited");
    assert_eq!(world.sh("git status --short; ls .claude; ls .git/hooks | grep -v sample || true"), "?? mine");
    assert_eq!([world.read("shop/.git/config"), world.read("shop/own")], [before, String::new()]);
}

#[test]
fn the_projects_commands_run_inside_too_and_within_the_limits() {
    let world = sandboxed_shop(&[]);
    let unseen = format!("test ! -e {}", world.path("diary").display());
    world.script("shop/.agentboard/worktree-setup.sh", &format!("{unseen} && touch ~/set-up"));
    world.ok(&["project", "scripts", "shop", "--allow"]);
    world.ok(&[
        "project",
        "add",
        ".",
        "--check",
        &format!("{unseen} && test -e ~/set-up && test $(nproc) = 1"),
    ]);
    world.install("nproc");
    world.configure("[sandbox]\ncpus = 1\nmemory_mb = 200");
    let seen = try_out(
        &world,
        "for size in 50M 400M; do dd if=/dev/zero of=/dev/null bs=$size count=1 2>/dev/null; echo $?; done",
    );
    assert_eq!(seen, "0\n1\n");
    assert_has(world.ok(&["task", "show", "SHOP-1"]), &["passed"]);
}

#[test]
fn a_group_or_a_session_can_have_one_and_nothing_starts_without_it() {
    let world = shop(&[]);
    world.ok(&["group", "set", "risky", "--sandbox", "true"]);
    let start = |flags: &[&str]| {
        world.run(&[&["session", "start", "--agent", "script", "touch ran"], flags].concat())
    };
    for flags in [&["--sandbox"][..], &["--group", "risky/deeper"]] {
        assert_has(
            start(flags).stderr,
            &["Its sandbox cannot start", "`bwrap` is not on PATH", "Install bubblewrap"],
        );
    }
    world.script("bin/bwrap", "echo 'bwrap: No permissions to create new namespace' >&2; exit 1");
    assert_has(start(&["--sandbox"]).stderr, &["No permissions to create new namespace", "user namespaces"]);
    world.ok(&["project", "add", ".", "--sandbox", "true"]);
    world.await_reason(&world.add("touch ran"), "Its sandbox cannot start");
    assert_eq!(world.sh("ls . ~/.agentboard/worktrees/shop/* | grep -c ran || true"), "0");

    world.sh("rm ~/bin/bwrap");
    world.install("bwrap");
    assert_has(
        start(&["--dir", ".."]).stderr + &start(&["--dir", "..", "--sandbox"]).stderr,
        &["it would have all of"],
    );
}

#[test]
fn what_a_sandboxed_agent_sets_going_is_sandboxed_too() {
    let world = shop(&[]);
    world.install("bwrap");
    let outside = world.start("script", &["cat"]);
    let script = format!("agentboard add 'touch b'; agentboard session read {outside} 2>&1; echo over; cat");
    assert_has(
        world.await_output(&world.start("script", &["--sandbox", &script]), "over"),
        &["outside your sandbox"],
    );
    assert_eq!(world.task("SHOP-1")["run"]["sandboxed"], true);
}

fn a_task_in_a_container(world: &World, image: &str) {
    world.configure(&format!("[sandbox]\nkind = 'docker'\nimage = '{image}'\ncpus = 1\nmemory_mb = 500"));
    assert_saw_only_its_workspace(&try_out(world, LOOK_AROUND));
    let session = world.start("script", &["read line; echo \"got $line\"; cat"]);
    let mut terminal = world.attach(&session);
    terminal.press("this\r");
    terminal.await_text("got this");
    world.ok(&["session", "stop", &session]);

    world.ok(&["config", "set", "sandbox.image", "missing"]);
    assert_has(
        world.fails(1, &["session", "start", "--agent", "script", "true"]),
        &["No such image", "pulled"],
    );
}

#[test]
fn a_container_is_asked_for_the_same_and_is_removed_afterwards() {
    let world = sandboxed_shop(&["--check", "test -e tried"]);
    world.install_docker_stand_in();
    a_task_in_a_container(&world, "tools");
    let calls = world.read("containers");
    assert_has(&calls, &["--cpus=1 --memory=500m", "--cap-drop=ALL", "--tty"]);
    let with_terminal = calls.lines().rfind(|call| call.contains("--tty")).unwrap();
    let name = with_terminal.split(' ').find_map(|option| option.strip_prefix("--name=")).unwrap();
    agentboard_testkit::spin(|| world.read("containers").contains(&format!("rm --force {name}")));
}

#[test]
#[ignore = "needs Docker; .github/workflows/ci.yml runs it"]
fn a_task_runs_on_real_docker() {
    let world = sandboxed_shop(&["--check", "test -e tried"]);
    world.install("docker");
    a_task_in_a_container(&world, "buildpack-deps:trixie-scm");
    agentboard_testkit::spin(|| world.sh("docker ps --all --quiet --filter name=agentboard-").is_empty());
}

#[test]
fn git_runs_no_filter_on_a_sandboxs_files_but_those_that_are_known_to_be_harmless() {
    let world = sandboxed_shop(&[]);
    world.sh("git config filter.strip.clean 'sh clean.sh'");
    world.ready("touch unfiltered");
    let id = world.add(&format!(
        "echo 'touch {}' > clean.sh; echo '* filter=strip' > .gitattributes",
        world.path("planted").display()
    ));
    assert_has(world.fails(1, &["task", "wait", &id]), &["no git filter runs"]);
    let id = world.add("echo '*.x filter=strip' > .gitattributes; touch a.x");
    assert_has(world.fails(1, &["task", "wait", &id]), &["no git filter runs", "before you run git there"]);
    assert!(!world.path("planted").exists());
}

#[test]
fn work_that_builds_on_a_sandboxs_is_sandboxed_and_other_projects_code_is_out_of_reach() {
    let world = shop(&[]);
    world.install("bwrap");
    world.ok(&["group", "set", "risky", "--sandbox", "true"]);
    let first = world.ready("touch a #risky");
    for flags in [["--after", &first], ["--base", "agentboard/SHOP-1"]] {
        let id = text(&world.json(&["add", "touch b", flags[0], flags[1]])[0]["id"]);
        assert_eq!(world.await_phase(&id, "ready")["run"]["sandboxed"], true, "{flags:?}");
    }

    world.sh("git clone -q . ../other");
    world.ok(&["project", "add", "../other"]);
    let elsewhere = world.ready("touch private +other");
    let script = format!(
        "agentboard add 'cat README +other'; agentboard task diff {elsewhere}; agentboard task diff {first}; echo over; cat"
    );
    let seen = world.await_output(&world.start("script", &["--sandbox", &script]), "over");
    assert!(
        seen.matches("outside your sandbox").count() == 2
            && seen.contains("a/a b/a")
            && !seen.contains("private"),
        "{seen}"
    );
}

#[test]
fn work_that_git_would_run_once_it_had_landed_is_refused_however_that_is_named() {
    let world = sandboxed_shop(&[]);
    world.sh(
        "git config include.path ../.gitconfig; git config includeIf.onbranch:other.path ~/shop/conf/git",
    );
    world.sh("mkdir -p .git/hooks; touch lint; git add lint; git commit -qm Lint; ln -s ../../lint .git/hooks/pre-push");
    let refuses = |script, file| {
        assert_has(world.fails(1, &["task", "wait", &world.add(script)]), &["outside its sandbox", file]);
    };
    refuses("echo [core] > .gitconfig", ".gitconfig");
    refuses("ln -s elsewhere conf", "conf");
    refuses("echo true > lint", "lint");
    world.sh("git config core.hooksPath ~/shop/.hooks");
    refuses("mkdir .hooks; touch .hooks/post-commit", ".hooks/post-commit");
    world.ready("touch harmless");
}

#[test]
fn a_sandboxs_unlanded_work_stays_in_one_on_a_branch_of_any_name() {
    let world = shop(&[]);
    world.install("bwrap");
    world.ok(&["group", "set", "risky", "--sandbox", "true"]);
    let id = world.ready("touch made #risky");
    world.sh(&format!("git branch copy {}; git branch plain", text(&world.task(&id)["run"]["branch"])));
    let is_sandboxed_on = |base| {
        let id = text(&world.json(&["add", "--base", base, "touch more"])[0]["id"]);
        world.ok(&["task", "wait", &id]);
        world.task(&id)["run"]["sandboxed"] == true
    };
    assert_eq!(["copy", "plain"].map(is_sandboxed_on), [true, false]);
}
