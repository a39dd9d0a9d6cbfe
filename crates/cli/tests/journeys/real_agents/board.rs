//! The board's tools, ground rules and skills, in the real CLIs.

use serde_json::Value;

use super::*;

with_clis! {
    a_run_has_the_ground_rules_and_uses_the_tools_without_asking: claude codex gemini, copilot opencode qwen;
    opened_by_hand_it_has_the_tools_only_while_it_is_connected: claude codex, gemini copilot opencode qwen;
}

/// A call of one of our tools, by this CLI's name for it.
pub fn tool(agent: RealAgent, name: &str, arguments: Value) -> Step {
    let prefix = match agent {
        Claude | Pi | Codex | Qwen => "mcp__agentboard__",
        Gemini => "mcp_agentboard_",
        Copilot => "agentboard-",
        OpenCode => "agentboard_",
    };
    Call(format!("{prefix}{name}").leak(), arguments)
}

fn a_run_has_the_ground_rules_and_uses_the_tools_without_asking(agent: RealAgent) {
    let steps = vec![tool(agent, "complete_task", json!({"summary": "By its tool"})), Say("Bye.")];
    let (world, model) = setup(agent, vec![("the job", steps)]);
    world.call("PUT", "/ground-rules", json!({"text": "Never eat quinces."}));
    let takes_skills = matches!(agent, Claude | Codex | Gemini);
    if takes_skills {
        world.ok(&["agent", "skills", agent.name()]);
    }
    let id = world.ready("the job");
    assert_eq!(world.task(&id)["run"]["summary"], "By its tool");
    let prompt = model.await_prompt("the job");
    assert!(prompt.body.contains("Never eat quinces.") && !prompt.text.contains("quinces"));
    assert_eq!(prompt.body.contains("agentboard-hand-off"), takes_skills);
}

fn opened_by_hand_it_has_the_tools_only_while_it_is_connected(agent: RealAgent) {
    let (world, _model) = setup(agent, vec![]);
    let listed = || {
        let output = world.finish(world.command(agent.name()).args(["mcp", "list"]).spawn().unwrap());
        (output.stdout + &output.stderr).to_lowercase()
    };
    for _ in 0..2 {
        world.ok(&["agent", "connect", agent.name()]);
    }
    let connected = listed();
    // These two do not start a server to list it.
    let has_started = matches!(agent, Codex | Copilot)
        || (connected.contains("connected") && !connected.contains("disconnected"));
    assert!(connected.contains("agentboard") && has_started, "{connected}");
    world.ok(&["agent", "disconnect", agent.name()]);
    assert!(!listed().contains("agentboard"));
}

#[test]
fn gemini_opened_by_hand_gets_no_tools_from_our_extension() {
    let (world, model) = setup(Gemini, vec![("the job", vec![Say("DONE: it")])]);
    world.ready("the job");
    world.sh("gemini --yolo --prompt 'by hand'");
    let has_tools = |prompt| model.await_prompt(prompt).body.contains("mcp_agentboard_");
    assert_eq!([has_tools("the job"), has_tools("by hand")], [true, false]);
    world.ok(&["agent", "connect", "gemini"]);
    world.sh("gemini --yolo --prompt 'when connected'");
    assert!(has_tools("when connected"));
}

#[test]
fn claude_takes_the_next_task_writes_a_note_and_has_codex_review_it() {
    let note = json!({"project": "shop", "id": "cents", "title": "Cents", "body": "Round to nearest.", "summary": "Settled.", "sources": ["SHOP-1"]});
    let rules = vec![
        (
            "It holds",
            vec![tool(Claude, "complete_task", json!({"summary": "Reviewed by Codex."})), Say("Handed in.")],
        ),
        (
            "Review the note",
            vec![
                tool(Codex, "get_note", json!({"project": "shop", "id": "cents"})),
                tool(Codex, "send_to_agent", json!({"agent": "claude", "message": "It holds."})),
                Say("Answered."),
            ],
        ),
        (
            "work on the board",
            vec![
                tool(Claude, "get_next_task", json!({"project": "shop", "claim": true})),
                tool(Claude, "upsert_note", note),
                tool(
                    Claude,
                    "send_to_agent",
                    json!({"agent": "codex", "message": "Review the note [[cents]]."}),
                ),
                Say("I wait."),
            ],
        ),
    ];
    let (mut world, model) = (world(), ScriptedModel::start(rules));
    [Claude, Codex].into_iter().for_each(|agent| world.install_agent(agent, &model, true));
    world.ok(&["project", "add", ".", "--permissions", "ask"]);
    world.ok(&["add", "Fix the rounding", "--backlog"]);
    world.start("codex", &[]);
    let claude = world.start("claude", &["work on the board"]);

    let task = world.until(&["task", "show", "SHOP-1"], |task| task["status"] == "in_review");
    assert_eq!(task["comments"][0]["text"], "Reviewed by Codex.");
    assert_has(&task["activity"], &[&format!("Claimed by the session {claude}")]);
    assert_has(model.await_prompt("Review the note").text, &["(claude), and not from your user"]);
    assert_has(model.tool_results(), &["Fix the rounding", "Round to nearest."]);
    assert_eq!(world.json(&["note", "show", "cents"])["history"][0]["author"], "agent");
}
