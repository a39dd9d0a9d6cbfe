//! Tokens, budgets, and the router's call.

use super::*;

with_clis! {
    a_budget_stops_a_run_and_its_tokens_are_those_that_the_model_sent: claude codex, gemini;
    the_router_is_a_light_model_without_tools: claude codex, gemini;
}

fn a_budget_stops_a_run_and_its_tokens_are_those_that_the_model_sent(agent: RealAgent) {
    let rules =
        vec![("Carry on", vec![Say("DONE: it")]), ("the job", vec![Ask("touch a"), Ask("touch b"), Hang])];
    let (world, model) = setup(agent, rules);
    world.ok(&["rule", "add", "touch *"]);
    world.ok(&["budget", "set", "task", "--tokens", &(TOKENS.iter().sum::<u64>() + 1).to_string()]);
    let id = world.add("the job");
    let paused = world.await_reason(&id, "The budget `task` is spent for SHOP-1");
    assert_eq!(paused["run"]["phase"], "queued");
    world.await_state(&world.session_of(&id), "exited");

    world.ok(&["budget", "remove", "task"]);
    world.ok(&["task", "wait", &id]);
    assert_has(model.await_prompt("Carry on").body, &["the job", "touch a"]);
    assert!(world.path(world.worktree(&id)).join("a").exists());
    let tokens = |usage: &serde_json::Value| {
        ["inputTokens", "cacheReadTokens", "outputTokens"].map(|kind| usage[kind].as_u64().unwrap())
    };
    let sent = TOKENS.map(|count| count * 3);
    world.until(&["task", "show", &id], |task| tokens(&task["usage"]) == sent);
    let report = world.json(&["usage"]);
    for list in ["tasks", "sessions", "projects", "accounts"] {
        assert_eq!(tokens(&report[list][0]), sent, "{report:#}");
    }
}

fn the_router_is_a_light_model_without_tools(agent: RealAgent) {
    let steps = vec![
        Run("cat ~/secret"),
        board::tool(agent, "create_task", json!({"title": "By the router"})),
        Say(r#"{"lines": [{"line": 1, "model": "heavy"}]}"#),
    ];
    let (world, model) = setup(agent, vec![(ROUTE, steps)]);
    world.write("secret", "marmalade");
    world.ok(&["agent", "connect", agent.name()]);
    world.ok(&["project", "set", "shop", "--route", "true"]);
    world.ok(&["queue", "off"]);
    let task = world.await_reason(&world.add("the job"), "The queue is off.");
    assert_eq!(task["run"]["model"], "heavy");
    assert_eq!(each(&world.json(&["task", "list"]), "title"), ["the job"]);
    assert!(model.tool_results().lines().count() == 2 && !model.tool_results().contains("marmalade"));
    let asked = model.questions().remove(0).model;
    assert!(["haiku", "luna", "lite"].iter().any(|light| asked.contains(light)), "{asked}");
}

#[test]
fn a_budget_interrupts_a_session_that_has_no_task() {
    let (world, _model) = setup(Claude, vec![("the job", vec![Ask("touch a"), Hang])]);
    world.ok(&["rule", "add", "touch *"]);
    world.ok(&["budget", "set", "session", "--tokens", "1"]);
    let session = world.start("claude", &["the job"]);
    let paused =
        world.until(&["session", "show", &session], |it| it["warning"].is_string() && it["state"] == "idle");
    assert_has(&paused["warning"], &["Its turn was interrupted. The budget `session` is spent"]);
}
