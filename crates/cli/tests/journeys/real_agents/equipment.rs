//! The user's own MCP servers and skills, as each CLI takes them.

use super::*;

with_clis! {
    skills_and_servers_of_both_kinds_reach_it: codex gemini, copilot opencode qwen;
}

fn tool(agent: RealAgent, server: &str, name: &str, input: serde_json::Value) -> Step {
    let name = match agent {
        Gemini => format!("mcp_{server}_{name}"),
        Copilot => format!("{server}-{name}"),
        OpenCode => format!("{server}_{name}"),
        _ => format!("mcp__{server}__{name}"),
    };
    Call(name.leak(), input)
}

fn equipped(agent: RealAgent) -> (World, ScriptedModel) {
    let steps = vec![
        tool(agent, "own", "say", json!({"word": "hello"})),
        tool(agent, "far", "whoami", json!({})),
        Say("Called both"),
    ];
    let (world, model) = setup(agent, vec![("use them", steps)]);
    world.write("keys.env", "KEY=sesame");
    world.ok(&["group", "set", "work", "--env-file", "../keys.env"]);
    world.ok(&["mcp", "add", "own", "--pool", "--env", "WORD=${KEY}", "--", "mcp-server"]);
    world.ok(&[
        "mcp",
        "add",
        "far",
        "--url",
        &format!("{}/mcp", model.url),
        "--header",
        "Authorization: Bearer ${KEY}",
    ]);
    world.ok(&["mcp", "add", "unused", "--", "touch", &world.path("ran").display().to_string()]);
    world.write("quince/SKILL.md", "---\nname: quince\ndescription: Boils quinces\n---\nStir.\n");
    world.ok(&["skill", "add", "../quince"]);
    world.ok(&["skill", "attach", "quince", "--group", "work"]);
    (world, model)
}

fn use_them(world: &World, model: &ScriptedModel, session: &str) -> String {
    world.ok(&["session", "send", session, "use them"]);
    while world
        .until(&["session", "show", session], |it| it["atRest"] == true || it["attention"] == "approval")["atRest"]
        == false
    {
        world.allow("");
    }
    assert_has(model.tool_results(), &["hello by", "with sesame", "called with sesame"]);
    let command =
        std::fs::read_to_string(format!("/proc/{}/cmdline", world.session(session)["pid"])).unwrap();
    assert!(!world.path("ran").exists() && !command.contains("sesame"));
    let request = model.await_prompt("use them").body;
    assert_has(&request, &["quince"]);
    request
}

fn skills_and_servers_of_both_kinds_reach_it(agent: RealAgent) {
    let (world, model) = equipped(agent);
    ["own", "far"].iter().for_each(|name| drop(world.ok(&["mcp", "on", name, "--group", "work"])));
    use_them(&world, &model, &world.start(agent.name(), &["--group", "work"]));
}

#[test]
fn claude_gets_a_server_by_a_restart_that_keeps_its_conversation() {
    let (world, model) = equipped(Claude);
    world.ok(&["mcp", "on", "far", "--project", "shop"]);
    let session = world.start("claude", &["--group", "work", "remember marmalade"]);
    world.ok(&["session", "wait", &session]);
    assert_eq!(
        world.json(&["mcp", "on", "own", "--session", &session, "--restart"])["restarted"],
        json!([session])
    );
    assert_has(use_them(&world, &model, &session), &["remember marmalade"]);
}
