use super::*;

#[test]
fn branches_run_side_by_side_and_a_join_runs_once_with_a_line_on_each_earlier_step() {
    let world = shop(&["--agent", "script"]);
    world.flow("work", r#"
        [steps]
        lint = { kind = "command", run = "gate lint; echo Tidy" }
        test = { kind = "command", run = "gate test; echo 'Refunds are off'; exit 3" }
        ship = { kind = "command", run = "touch shipped", after = "test" }
        later = { kind = "concept", after = "ship" }
        fix = { kind = "agent", prompt = 'echo "$PROMPT" > ~/told; touch fixed', after = ["test.error", "lint"], minutes = 5 }
        again = { kind = "command", run = 'ls fixed; echo "$AGENTBOARD_STEPS"', in = "fix", after = "fix" }
        more = { kind = "agent", prompt = "cp fixed more", in = "fix", after = "again" }
    "#);
    let run = world.spawn(&["flow", "run", "work", "--wait", "--text", "$(touch ~/owned) ```"]);
    let gates = [world.reached("lint"), world.reached("test")];
    gates.into_iter().for_each(|gate| gate.open());
    assert_eq!(world.finish(run).code, 0);
    assert_eq!(
        world.steps("work"),
        "again=passed fix=passed later=skipped lint=passed more=passed ship=skipped test=failed"
    );
    assert_has(
        world.read("told"),
        &[
            "````\n$(touch ~/owned) ```\n````",
            "lint (passed): ",
            "exited with code 3: Refunds are off",
            "output of test",
        ],
    );
    assert_has(world.ok(&["flow", "log", "work", "again"]), &["fixed\n", "fix (passed): SHOP-1"]);
    let task = world.task("SHOP-1");
    assert_eq!((&task["run"]["flow"], &task["run"]["timeLimit"]), (&json!("work"), &json!(5)));
    assert_eq!(world.task("SHOP-2")["run"]["stackedOn"], "SHOP-1");
    assert_eq!(world.sh("git status --short; ls ~ | grep -c owned || true"), "0");
    assert_has(world.deeds(), &["the flow work ran_command: gate lint"]);
    assert_eq!(world.json(&["flow", "show", "work"])["trouble"], json!(null));
}

#[test]
fn a_command_outlives_the_daemon_and_one_that_a_reboot_cuts_off_is_reported_and_not_repeated() {
    let world = shop(&[]);
    world.flow(
        "deploy",
        r#"
        [steps]
        build = { kind = "command", run = "echo build >> ~/ran; gate build" }
        push = { kind = "command", run = "echo push >> ~/ran; gate push", after = "build" }
        undo = { kind = "command", run = "echo undo >> ~/ran", after = ["push", "push.error"] }
    "#,
    );
    world.ok(&["flow", "run", "deploy"]);
    let gate = world.reached("build");
    world.kill_daemon();
    gate.open();
    world.ok(&["daemon", "start"]);
    let gate = world.reached("push");
    world.reboot();
    gate.open();
    assert_has(&world.await_runs("deploy", 1)[0], &["failed", "how far it got is unknown"]);
    assert_eq!(
        (&*world.steps("deploy"), &*world.read("ran")),
        ("build=passed push=unknown undo=skipped", "build\npush\n")
    );

    world.write(".agentboard/flows/deploy.toml", "steps.nothing.kind = 'concept'");
    world.ok(&["flow", "run", "deploy", "--wait"]);
    assert_has(world.ok(&["status"]), &["1 needs you"]);
    world.ok(&["flow", "dismiss", "deploy"]);
    assert_has(world.ok(&["status"]), &["nothing runs"]);
}

#[test]
fn runs_take_turns_and_stopping_ends_the_command_and_keeps_the_tasks_work() {
    let world = shop(&["--agent", "script"]);
    world.flow(
        "slow",
        r#"
        [steps]
        wait = { kind = "command", run = "echo $$ > ~/pid; gate command" }
        work = { kind = "agent", prompt = "touch half; gate agent" }
        tidy = { kind = "command", run = "touch ~/tidied", after = ["wait.error", "work.error"] }
    "#,
    );
    world.ok(&["flow", "run", "slow"]);
    let _gates = [world.reached("command"), world.reached("agent")];
    world.ok(&["flow", "run", "slow"]);
    world.until(&["flow", "runs", "slow"], |runs| runs[0]["reason"] == "Waiting for an earlier run to end.");
    assert_eq!(each(&world.json(&["flow", "stop", "slow"]), "state"), ["stopped", "stopped"]);
    assert!(!world.is_alive(world.read("pid")) && !world.path("tidied").exists());
    assert_eq!((&*world.phase("SHOP-1"), each(&world.json(&["task", "list"]), "id").len()), ("stopped", 1));
    assert!(world.path(world.worktree("SHOP-1")).join("half").exists());
}

#[test]
fn a_command_that_is_past_its_limit_is_ended_and_the_failure_waits_in_the_inbox_until_a_run_passes() {
    let world = shop(&[]);
    world.flow("hang", "steps.it = { kind = 'command', run = 'test -e ~/well || gate hang', minutes = 1 }");
    world.ok(&["flow", "run", "hang"]);
    let _gate = world.reached("hang");
    world.kill_daemon();
    let earlier = "UPDATE flow_runs SET data = json_set(data, '$.steps.it.started', '2026-01-01T00:00:00Z')";
    agentboard_testkit::sqlite(&world.path(".agentboard/journal.db"), earlier);
    assert_has(&world.await_runs("hang", 1)[0], &["did not finish within 1 minute"]);
    assert_has(world.ok(&["flow", "list"]), &["needs you"]);
    world.write("well", "");
    world.ok(&["flow", "run", "hang", "--wait"]);
    assert_has(world.ok(&["status"]), &["nothing runs"]);
}

#[test]
fn a_flow_with_a_problem_runs_nothing_and_one_that_was_on_says_so_in_the_inbox() {
    let world = shop(&[]);
    let sound = "triggers.noon = { kind = 'daily', at = '12:00' }\nsteps.first = { kind = 'command', run = 'touch ~/ran' }\n";
    world.flow("bent", sound);
    for (rest, cause) in [
        (
            "steps.a = { kind = 'concept', after = ['b'] }\nsteps.b = { kind = 'concept', after = ['a'] }",
            "cycle of a, b",
        ),
        ("steps.a = { kind = 'concept', after = ['frist'] }", "`frist`, which is no step"),
        ("steps.a = { kind = 'agent', promt = 'x' }", "Line 3: unknown field `promt`"),
        ("steps.a = { kind = 'agent', prompt = 'x', agent = 'nobody', project = 'shpo' }", "shpo"),
        ("steps.a = { kind = 'command', run = 'x', secrets = ['GONE'] }", "no secret GONE"),
        ("steps.a = { kind = 'command', run = '$AGENTBOARD_CHECK' }", "has no check command"),
    ] {
        world.write(".agentboard/flows/bent.toml", &format!("{sound}{rest}"));
        assert_has(world.fails(1, &["flow", "run", "bent"]), &[cause, "bent.toml"]);
    }
    assert_has(world.ok(&["status"]), &["1 needs you"]);
    assert!(!world.path("ran").exists());
    world.write(".agentboard/flows/bent.toml", &format!("\u{feff}# Mine\r\n{}", sound.replace('\n', "\r\n")));
    world.ok(&["flow", "off", "bent"]);
    world.ok(&["flow", "run", "bent", "--wait"]);
    assert_has(world.read(".agentboard/flows/bent.toml"), &["# Mine", "enabled = false"]);
    assert_has(
        world.refused("PUT", "/flows/bent", json!({"draft": {"text": ""}, "previous": sound})),
        &["has changed since"],
    );
    world.fails(3, &["flow", "show", "../config"]);
    world.ok(&["flow", "remove", "bent"]);
    world.flow("bent", "steps.it = { kind = 'concept' }");
    world.ok(&["flow", "remove", "bent"]);
    assert_eq!(world.sh("ls ~/.agentboard/flows/bent.*removed | wc -l"), "2");
    assert_has(world.refused("PUT", "/flows/bent", json!({"draft": {"text": "[steps.x"}})), &["Line 1"]);
}

#[test]
fn a_model_decides_and_designs_and_its_design_is_saved_only_when_it_is_accepted() {
    let world = world();
    world.script(
        "bin/claude",
        "case $1 in --print) cat >> ~/asked; set -- ~/answers/*; cat $1; rm $1 ;; esac",
    );
    world.ok(&["project", "add", ".", "--agent", "claude"]);
    let flow = "[steps.ask]\nkind = 'decision'\nquestion = 'Is it a bug?'\n[steps.say]\nkind = 'notify'\nmessage = 'A bug'\nafter = ['ask.yes']\n";
    let block = |text: &str| format!("Here it is:\n```toml\n{text}```");
    let answers = [
        &block(&flow.replace("ask.yes", "ask")),
        &block(flow),
        &block(flow),
        "No, a wish.",
        "Perhaps",
        "**Yes**, it crashes.",
    ];
    answers.iter().enumerate().for_each(|(number, answer)| world.write(format!("answers/{number}"), answer));

    let shown = world.ok(&["flow", "design", "sort", "Tell me of bugs"]);
    assert_has(shown, &["ask.yes", "If ask says yes, say sends “A bug”", "If ask fails", "No channel takes"]);
    assert_has(world.read("asked"), &["Tell me of bugs", "Put this right: say: It cannot come after `ask`"]);
    assert_eq!(world.json(&["flow", "list"]), json!([]));
    world.ok(&["flow", "design", "sort", "Tell me of bugs", "--yes"]);
    for (code, steps) in [(0, "ask=no say=skipped"), (1, "ask=failed say=skipped"), (0, "ask=yes say=passed")]
    {
        assert_eq!(
            (
                world.run(&["flow", "run", "sort", "--wait", "--text", "It crashes"]).code,
                &*world.steps("sort")
            ),
            (code, steps)
        );
    }
    assert_has(world.read("asked"), &["Is it a bug?", "```\nIt crashes\n```"]);
    assert_has(&world.json(&["flow", "show", "sort"])["trouble"], &["review", "A bug"]);
}

#[test]
fn one_command_fixes_an_issue_and_opens_its_pull_request_but_an_outsiders_only_as_it_was_read() {
    let (world, _github) = hosted_shop(&["--check", "test -e fixed"]);
    world
        .configure("[agents.fixer]\ncommand = ['sh', '-c', 'echo \"$0\" > ~/told; touch fixed', '{prompt}']");
    world.ok(&["project", "add", ".", "--agent", "fixer"]);
    on_github(
        &world,
        "POST",
        "issues",
        json!({"title": "Refunds", "body": "They are off.", "author_association": "NONE"}),
    );
    assert_has(world.fails(1, &["issue", "fix", "1"]), &["Read it first"]);
    let read = text(&world.json(&["issue", "show", "1"])["version"]);
    let run = world.json(&["issue", "fix", "1", "--read", &read, "--wait"]);
    assert_has(&run["steps"]["publish"]["url"], &["/pulls/2"]);
    assert_has(&on_github(&world, "GET", "pulls/2", json!({}))["body"], &["Closes #1"]);
    assert_has(world.read("told"), &["with a test that shows it", "```\nRefunds\n\nThey are off.\n```"]);
    assert_has(world.deeds(), &["the flow fix-issue-shop opened_pull_request"]);
    assert_has(world.fails(1, &["issue", "fix", "1", "--read", &read, "--wait"]), &["already, as SHOP-1"]);
}

#[test]
fn the_other_templates_run_as_they_are() {
    let (world, _github) = hosted_shop(&["--check", "true"]);
    world.configure("[agents.noter]\ncommand = ['sh', '-c', 'echo \"$0\" >> ~/told; case $0 in Update*) touch lock ;; esac', '{prompt}']");
    world.ok(&["project", "add", ".", "--agent", "noter"]);
    on_github(&world, "POST", "issues", json!({"title": "Refunds are off"}));
    for (template, steps) in [
        ("update-dependencies", "check=passed publish=passed update=passed"),
        ("triage-issues", "issues=passed triage=passed"),
        ("review-changes", "review=passed"),
        ("nightly-tests", "fix=skipped test=passed"),
    ] {
        world.ok(&["flow", "add", template]);
        world.ok(&["flow", "run", template, "--wait"]);
        assert_eq!(world.steps(template), steps);
    }
    assert_eq!(on_github(&world, "GET", "pulls/2", json!({}))["draft"], true);
    assert_has(world.read("told"), &["Refunds are off", "my own checkout"]);
}

#[test]
fn the_terminal_app_runs_and_switches_a_flow_and_dismisses_its_failure() {
    use crate::tui::Tui;
    let world = shop(&[]);
    world.flow(
        "nightly",
        "triggers.night = { kind = 'daily', at = '3:00' }\nsteps.test = { kind = 'command', run = 'exit 7' }",
    );
    let mut tui = crate::tui::open(&world);
    tui.then("w", "daily at 3:00");
    tui.then("\r", "Switch it off");
    tui.then("s", "nightly is off.");
    assert_eq!(world.json(&["flow", "show", "nightly"])["definition"]["enabled"], false);
    tui.then("w\r", "Switch it on");
    tui.then("r", "Running nightly.");
    tui.then("I", "exited with code 7");
    tui.then("\r", "nightly is dismissed.");
    assert!(world.json(&["flow", "show", "nightly"])["trouble"].is_null());
}
