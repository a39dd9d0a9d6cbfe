//! Limits and other trouble, and the move to another account or agent.

use super::*;

with_clis! {
    at_a_limit_the_task_finishes_on_a_second_account_with_its_conversation_rules_skills_and_tools: claude codex, gemini;
}

fn at_a_limit_the_task_finishes_on_a_second_account_with_its_conversation_rules_skills_and_tools(
    agent: RealAgent,
) {
    let (mut world, _first) =
        setup(agent, vec![("the job", vec![Ask("echo marmalade | tr m M > begun; cat begun"), Limit(3600)])]);
    world.use_claude_plan();
    world.ok(&["daemon", "restart"]);
    world.call("PUT", "/ground-rules", json!({"text": "Never eat quinces."}));
    world.ok(&["agent", "skills", agent.name()]);
    let second = ScriptedModel::start([(
        "Carry on",
        vec![
            board::tool(agent, "complete_task", json!({"summary": "on the second"})),
            Say("A test says: 429, usage limit reached."),
        ],
    )]);
    world.add_account("work", agent, &second);

    let id = world.add(&format!("the job @{}", agent.name()));
    world.allow("echo marmalade");
    let run = world.json(&["task", "wait", &id])["run"].take();
    assert_eq!((&run["summary"], &run["account"]), (&json!("on the second"), &json!("work")));
    assert_has(
        second.await_prompt("Carry on").body,
        &["the job", "MarMalade", "quinces", "agentboard-hand-off"],
    );
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["begun"]));
    assert_eq!(world.account(agent.name())["parked"]["trouble"], "limit");
    assert_eq!(world.account("work")["parked"], json!(null));

    // The copy of its conversation is not counted again.
    let accounts = world.json(&["usage"])["accounts"].take();
    let outputs: Vec<_> = accounts.as_array().unwrap().iter().map(|it| it["outputTokens"].clone()).collect();
    assert_eq!(outputs, [2 * TOKENS[2], TOKENS[2]]);
    let windows = world.account("work")["windows"].take();
    assert!(windows.as_array().unwrap().iter().all(|it| it["used"] != 1.0), "{windows}");
}

#[test]
fn at_a_limit_of_codex_claude_code_takes_over_its_workspace_with_a_hand_off() {
    let (mut world, [codex, claude]) = (
        world(),
        [vec![Run("touch begun"), Limit(3600)], vec![Say("DONE: taken over")]]
            .map(|steps| ScriptedModel::start([("the job", steps)])),
    );
    world.install_agent(Codex, &codex, true);
    world.install_agent(Claude, &claude, true);
    world.ok(&["project", "add", ".", "--agent", "codex", "--route", "false"]);
    let id = world.add("the job");
    let run = world.json(&["task", "wait", &id])["run"].take();
    assert_eq!((&run["summary"], &run["agent"]), (&json!("taken over"), &json!("claude")));
    assert_has(claude.await_prompt("the job").text, &["Codex began this task", "touch begun"]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["begun"]));
    let codex = world.account("codex");
    assert_has(&codex["parked"]["reason"], &["It returns at"]);
    assert_eq!(codex["windows"][0]["used"], 1.0);
}

#[test]
fn claude_code_tells_how_full_its_plan_is_which_decides_when_and_where_tasks_run() {
    let rules = [
        ("Carry on", vec![Say("DONE: after the reset")]),
        ("the job", vec![Limit(6)]),
        ("first", vec![Say("DONE: it")]),
    ];
    let (mut world, model) = (world(), ScriptedModel::start(rules));
    world.install_agent(Claude, &model, true);
    world.use_claude_plan();
    world.write(
        ".claude/settings.json",
        r#"{"statusLine": {"type": "command", "command": "echo my own line"}}"#,
    );
    world.ok(&["project", "add", ".", "--agent", "claude", "--route", "false"]);
    let first = world.ready("first");
    world.until(&["account", "list"], |accounts| accounts[0]["windows"][0]["used"] == 0.25);
    world.attach(&world.session_of(&first)).await_text("my own line");

    let id = world.add("the job");
    world.await_reason(&id, "Claude Code has reached its usage limit. It returns at");
    assert_eq!(world.json(&["task", "wait", &id])["run"]["summary"], "after the reset");

    // With equal room, the agent's own account would get it.
    world.until(&["account", "list"], |accounts| accounts[0]["windows"][0]["used"] == 0.25);
    world.add_account("work", Claude, &model);
    assert_eq!(world.task(&world.ready("first again @auto"))["run"]["account"], "work");
}

#[test]
fn opened_by_hand_each_account_has_the_tools_whether_it_was_added_before_or_after_connecting() {
    let homes = [(Claude, "CLAUDE_CONFIG_DIR"), (Codex, "CODEX_HOME"), (Gemini, "GEMINI_CLI_HOME")];
    for (agent, home) in homes {
        let (world, _model) = setup(agent, vec![]);
        world.ok(&["account", "add", "early", "--agent", agent.name()]);
        world.ok(&["agent", "connect", agent.name()]);
        world.ok(&["account", "add", "late", "--agent", agent.name()]);
        for account in ["early", "late"] {
            let list = format!("{home}=~/.agentboard/accounts/{account} {} mcp list 2>&1", agent.name());
            assert_has(world.sh(&list), &["agentboard"]);
        }
    }
}

#[test]
fn an_outage_and_a_refused_key_each_park_the_account() {
    for (agent, status, trouble) in [(Claude, 500, "outage"), (Codex, 401, "signed_out")] {
        let (world, _model) =
            setup(agent, vec![("Carry on", vec![Say("DONE: it")]), ("the job", vec![Error(status)])]);
        let id = world.add("the job");
        world.until(&["account", "list"], |accounts| accounts[0]["parked"]["trouble"] == trouble);
        world.await_phase(&id, "queued");
        world.ok(&["account", "resume", agent.name()]);
        world.await_phase(&id, "ready");
    }
}
