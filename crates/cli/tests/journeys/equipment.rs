//! The user's own MCP servers, their pool, and skills.

use agentboard_testkit::{Mcp, World, model::ScriptedModel};
use serde_json::json;

use crate::support::*;

/// A session whose terminal is its side of the server `own`, which it has greeted.
fn talker(world: &World, more: &[&str]) -> String {
    let id = world.start("talker", more);
    world.ok(&["session", "send", &id, r#"{"id":0,"method":"initialize","params":{"protocolVersion":"1"}}"#]);
    world.await_output(&id, "serverInfo");
    id
}

fn call(world: &World, session: &str, word: &str) {
    world.ok(&[
        "session",
        "send",
        session,
        &json!({"id": 1, "method": "tools/call", "params": {"word": word}}).to_string(),
    ]);
}

fn with_talker() -> World {
    let world = shop(&[]);
    world.script("bin/talker", r#"exec $(sed -E 's/.*"own":."command":("[^"]*"),"args":.("[^"]*"),("[^"]*").*/\1 \2 \3/; s/"//g' "$1")"#);
    world.configure("[agents.talker]\ncommand = ['talker']\nmcp = ['{mcp_config}']\nresume = []");
    world
}

#[test]
fn two_sessions_share_a_pooled_server_get_their_own_answers_to_one_id_and_outlast_its_crash() {
    let world = with_talker();
    world.ok(&["mcp", "add", "own", "--pool", "--", "mcp-server"]);
    world.ok(&["mcp", "on", "own"]);
    let (first, second) = (talker(&world, &[]), talker(&world, &[]));
    let server = world.read("servers").trim().to_owned();
    call(&world, &first, "hold");
    let gate = world.reached("hold");
    call(&world, &second, "quick");
    let answer = |word: &str, server: &str| {
        format!(
            r#"{{"jsonrpc":"2.0","id":1,"result":{{"content":[{{"type":"text","text":"{word} by {server} "#
        )
    };
    world.await_output(&second, &answer("quick", &server));
    gate.open();
    assert!(!world.await_output(&first, &answer("hold", &server)).contains("quick"));

    // Neither the session that started it nor the daemon is needed.
    world.ok(&["session", "stop", &first]);
    world.kill_daemon();
    call(&world, &second, "alone");
    assert!(!world.await_output(&second, &answer("alone", &server)).contains("hold"));

    call(&world, &second, "crash");
    world.await_output(&second, "The server ended before it answered");
    call(&world, &second, "again");
    let output = world.await_output(&second, "again by");
    assert_has(output, &[&answer("again", world.read("servers").lines().nth(1).unwrap())]);
}

#[test]
fn sessions_with_other_secrets_share_no_process_and_a_missing_one_stops_the_start() {
    let world = with_talker();
    world.ok(&["mcp", "add", "own", "--pool", "--env", "WORD=${KEY}", "--", "mcp-server"]);
    world.ok(&["mcp", "on", "own", "--project", "shop"]);
    assert_has(
        world.fails(1, &["session", "start", "--agent", "talker"]),
        &["server own needs the variable KEY"],
    );
    for group in ["red", "blue"] {
        world.write(group, &format!("KEY={group}-key"));
        world.ok(&["group", "set", group, "--env-file", &format!("../{group}")]);
        let session = talker(&world, &["--group", group]);
        call(&world, &session, "hello");
        world.await_output(&session, &format!("with {group}-key"));
    }
}

#[test]
fn a_sessions_own_switch_wins_and_only_sessions_at_rest_are_restarted() {
    let world = fake_shop();
    assert_has(world.fails(2, &["mcp", "add", "far", "--url", "example.com"]), &["http://"]);
    assert_has(world.run(&["mcp", "add", "own", "--", "no-such-program"]).stderr, &["is not installed"]);
    let (resting, busy) = (
        world.start("fake", &["--group", "work/inner"]),
        world.start("fake", &["--group", "work", "gate busy"]),
    );
    let (_gate, _) = (world.reached("busy"), world.await_state(&resting, "idle"));
    let switched = world.json(&["mcp", "on", "own", "--group", "work", "--restart"]);
    assert_eq!((&switched["restarted"], &switched["behind"]), (&json!([resting]), &json!([busy])));

    let switching = || world.json(&["mcp", "list", "--session", &resting])[0]["session"].clone();
    assert_eq!(switching(), json!({"on": true, "source": "the group work", "loaded": true}));
    world.ok(&["mcp", "off", "own", "--session", &resting]);
    assert_eq!(switching(), json!({"on": false, "source": "this session", "loaded": true}));
    world.ok(&["mcp", "remove", "own"]);
    assert!(!world.read(".agentboard/config.toml").contains("own"));
}

#[test]
fn skills_are_linked_where_agents_work_never_committed_and_leave_the_users_own_alone() {
    let world = shop(&[]);
    for name in ["deploy", "review", "billing"] {
        world.write(
            format!("mine/{name}/SKILL.md"),
            &format!("---\nname: {name}\ndescription: >\n  How to\n  {name}\n---\n"),
        );
        world.ok(&["skill", "add", &format!("../mine/{name}")]);
    }
    assert_eq!(world.json(&["skill", "list"])[1]["description"], "How to deploy");
    world.write("shop/.claude/skills/review/SKILL.md", "The team's own.");
    world.sh("git add . && git commit -qm Skill");
    let exclude = world.read("shop/.git/info/exclude");
    world.ok(&["skill", "attach", "deploy"]);
    assert_has(world.run(&["skill", "attach", "review"]).stderr, &[".claude/skills/review is not ours"]);
    world.ok(&["skill", "attach", "billing", "--group", "work"]);
    assert_eq!(
        world.sh("echo .claude/skills/* .agents/skills/*; git status --short"),
        ".claude/skills/deploy .claude/skills/review .agents/skills/deploy .agents/skills/review"
    );

    let id = world.ready("cat .agents/skills/*/SKILL.md | grep name > seen #work/inner");
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["seen"]));
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.read("shop/seen"), "name: billing\nname: deploy\nname: review\n");

    world.ok(&["skill", "detach", "deploy"]);
    assert!(world.path(text(&world.json(&["skill", "remove", "review"])["path"])).join("SKILL.md").exists());
    assert_eq!(world.sh("git status --short --ignored; cat .claude/skills/*/SKILL.md"), "The team's own.");
    assert_eq!(world.read("shop/.git/info/exclude"), exclude);
    world.fails(3, &["skill", "attach", "../skills/deploy"]);
}

#[test]
fn switching_off_says_what_keeps_a_server_on_and_removing_it_leaves_no_switch_behind() {
    let world = with_talker();
    world.sh("agentboard mcp add own -- mcp-server; agentboard mcp on own --group work");
    assert_has(world.run(&["mcp", "off", "own", "--group", "work/sub"]).stderr, &["on in the group work"]);
    let id = world.start("talker", &[]);
    world.sh(&format!(
        "agentboard mcp on own --session {id}; agentboard mcp remove own; agentboard mcp add own -- other"
    ));
    assert_eq!(world.json(&["mcp", "list", "--session", &id])[0]["session"]["on"], false);
    world.fails(3, &["skill", "detach", "misspelt"]);
}

#[test]
fn an_agent_that_cannot_resume_is_not_restarted_for_a_server() {
    let world = fake_shop();
    world.write(
        "acp-results",
        r#"case $REQUEST in *'"initialize"'*) result='"result":{"protocolVersion":1}';; esac"#,
    );
    let id = world.start("fake", &["say Hello"]);
    world.ok(&["session", "wait", &id]);
    world.ok(&["mcp", "add", "own", "--", "mcp-server"]);
    assert_eq!(world.json(&["mcp", "on", "own", "--restart"])["behind"], json!([id]));
}

#[test]
fn a_server_over_http_that_has_forgotten_its_session_is_greeted_again() {
    let (world, model) = (shop(&[]), ScriptedModel::start([]));
    let definition = json!({"url": format!("{}/mcp", model.url), "headers": {"authorization": "Bearer key"}});
    world.write("relayed.json", &json!({"definition": definition}).to_string());
    let mut agent = Mcp::start(world.agentboard(&["relay"]).arg(world.path("relayed.json")));
    for _ in 0..3 {
        assert_eq!(agent.texts("whoami", json!({})).unwrap(), ["called with key"]);
        model.forget_mcp_session();
    }
    agent.close();
}
