//! Agents that message, read and start each other.

use serde_json::{Value, json};

use crate::{api::request, support::*};

/// A message's first line names its sender, so the fake agent runs a file when it gets one.
fn on_message(world: &agentboard_testkit::World, script: &str) {
    let line = "case $REQUEST in *'Message from another agent'*) . ~/on-message ;; *'which you started'*) . ~/on-report ;; esac";
    world.write("acp-results", line);
    world.write("on-message", script);
}

fn heard(world: &agentboard_testkit::World, session: &str, wanted: &str) -> String {
    let has_it = |timeline: &Value| timeline.to_string().contains(wanted);
    world.until(&["session", "timeline", session], has_it).to_string()
}

#[test]
fn one_agent_finds_messages_and_reads_another_but_no_shell_and_none_that_has_opted_out() {
    let world = fake_shop();
    on_message(&world, "say Noted.");
    let [first, second] = ["First", "Second"].map(|title| world.start("fake", &["--title", title]));
    let shell = world.start("shell", &[]);
    let mut agent = world.mcp_of(&first);
    let listed = agent.call("list_agents", json!({}));
    let column = |name: &str| Value::from_iter(listed.as_array().unwrap().iter().map(|it| it[name].clone()));
    assert_eq!(
        [column("you"), column("accepts_messages")],
        [json!([true, false, false]), json!([true, true, false])]
    );

    agent.call("send_to_agent", json!({"agent": "FAKE", "message": "Look at \u{1b}[201~this"}));
    assert_has(
        heard(&world, &second, "Noted."),
        &["“First” (fake), and not from your user", "␛[201~this", &first],
    );
    let read = agent.texts("read_agent_output", json!({"agent": "second", "lines": 9999})).unwrap();
    assert!(read[0].starts_with("Status: waiting\n---\n") && read[0].contains("Noted."), "{read:?}");

    assert_has(
        world.mcp().refused("send_to_agent", json!({"agent": "fake", "message": "x"})),
        &[&first, &second],
    );
    world.ok(&["session", "private", &second]);
    for (to, cause) in [(&shell, "is a shell"), (&second, "opted out")] {
        assert_has(agent.refused("send_to_agent", json!({"agent": to, "message": "touch ran"})), &[cause]);
        assert_has(agent.refused("read_agent_output", json!({"agent": to})), &[cause]);
    }
    let sent = world.call("POST", &format!("/sessions/{shell}/messages"), json!({"text": "true hunter2"}));
    let as_agent = |path: String| {
        let request =
            request(&world, reqwest::Method::GET, &format!("/api{path}")).header("agentboard-agent", "fake");
        request.bearer_auth(world.api().1).send().unwrap().text().unwrap()
    };
    let told = as_agent(format!("/sessions/{shell}/messages/{}", sent["id"].as_str().unwrap()));
    assert!(told.contains("\"state\"") && !told.contains("hunter2"), "{told}");
    assert_has(as_agent("/activity".into()), &["forbidden"]);
    let peek = "for it in 'session list' 'approval list'; do agentboard $it; done > ~/seen 2>&1";
    world.ok(&["session", "send", &first, peek, "--wait"]);
    assert!(world.read("seen").contains("Second") && !world.read("seen").contains("Noted."));
    assert_has(agent.refused("send_to_agent", json!({"agent": first, "message": "x"})), &["your own"]);
    assert_has(agent.refused("start_agent", json!({"agent_type": "shell"})), &["may open a shell"]);
}

#[test]
fn messages_children_and_queued_tasks_share_a_rate_limit_and_reading_is_free() {
    let world = fake_shop();
    world.configure("[queue]\nenabled = false\n[teamwork]\nper_minute = 3");
    let [first, second] = [1, 2].map(|_| world.start("fake", &[]));
    let (mut agent, message) = (world.mcp_of(&first), json!({"agent": second, "message": "Hi"}));
    agent.call("send_to_agent", message.clone());
    agent.call("start_agent", json!({"agent_type": "fake"}));
    let added = agent.call("add_task", json!({"text": "Fix @script #1\nDetails", "group": "night"}));
    assert_eq!(
        json!([added["title"], added["agent"], added["group"], added["status"]]),
        json!(["Fix @script #1", "fake", "night", "todo"])
    );
    assert_has(agent.refused("send_to_agent", message), &["rate limit of 3", "Try again in"]);
    agent.refused("add_task", json!({"text": "More"}));
    assert_eq!(agent.call("list_tasks", json!({})).as_array().unwrap().len(), 1);
    world.mcp_of(&second).call("send_to_agent", json!({"agent": first, "message": "Mine is my own."}));
}

#[test]
fn children_are_shown_under_their_parent_and_limited_in_depth_and_number() {
    let world = fake_shop();
    world.configure("[teamwork]\nchildren = 2");
    let [top, other] = [1, 2].map(|_| world.start("fake", &[]));
    let start = || json!({"agent_type": "fake"});
    let mut agent = world.mcp_of(&top);
    let [child, second] = [1, 2].map(|_| text(&agent.call("start_agent", start())["id"]));
    assert_has(agent.refused("start_agent", start()), &["limit of 2", &child]);
    let grandchild = text(&world.mcp_of(&child).call("start_agent", start())["id"]);
    assert_has(world.mcp_of(&grandchild).refused("start_agent", start()), &["depth of 2"]);

    let listed = world.ok(&["session", "list"]);
    let rows: Vec<&str> = listed.lines().skip(1).map(|row| row.split("  ").next().unwrap()).collect();
    assert_eq!(rows, [top, format!("↳ {child}"), format!("↳ ↳ {grandchild}"), format!("↳ {second}"), other]);
}

#[test]
fn a_run_waits_for_its_child_hears_when_that_is_stuck_and_has_finished_and_ends_it_with_itself() {
    let world = fake_shop();
    world.configure("[teamwork]\nstuck_seconds = 1");
    on_message(&world, "run 'touch by-child'; say 'Looks right.'");
    world.write("on-report", "case $REQUEST in *'has finished'*) say 'DONE: with help' ;; esac");
    let id = world.add("gate starting; say 'I wait.'");
    let (starting, parent) = (world.reached("starting"), world.session_of(&id));
    let child = text(
        &world.mcp_of(&parent).call("start_agent", json!({"agent_type": "fake", "message": "Review"}))["id"],
    );
    starting.open();
    assert_has(heard(&world, &parent, "is stuck"), &["touch by-child"]);
    world.until(&["task", "show", &id], |task| task["reason"] == "Waiting to hear from another agent.");

    world.kill_daemon();
    world.allow("touch by-child");
    assert_eq!(world.json(&["task", "wait", &id])["run"]["summary"], "with help");
    assert_eq!(heard(&world, &parent, "Looks right.").matches("has finished").count(), 1);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["by-child"]));
    world.ok(&["task", "merge", &id]);
    world.await_state(&child, "exited");
}

#[test]
fn a_parent_hears_of_a_child_that_dies() {
    let world = fake_shop();
    on_message(&world, "exit 3");
    world.write("on-report", "");
    let parent = world.start("fake", &[]);
    world.mcp_of(&parent).call("start_agent", json!({"agent_type": "fake", "message": "Try"}));
    assert_has(heard(&world, &parent, "stopped without finishing"), &["in the middle of its turn"]);
}

#[test]
fn an_agent_sets_none_to_work_that_may_do_more_than_itself() {
    let world = world();
    world.script("bin/claude", "echo \"$@\" > ~/arguments; gate launched");
    world.script("bin/pi", "");
    world.configure("[agents.fake]\ncommand = ['acp-agent']\nacp = true\nplan = []\n[agents.claude]\npermissions = 'edits'");
    world.ok(&["project", "add", ".", "--agent", "fake"]);
    let mut agent = world.mcp_of(&world.start("fake", &[]));
    for (tool, arguments) in [
        ("start_agent", json!({"agent_type": "claude"})),
        ("add_task", json!({"text": "x", "agent": "claude"})),
    ] {
        agent.call(tool, arguments);
        world.reached("launched").open();
        assert_has(world.read("arguments"), &["--permission-mode manual"]);
    }
    assert_has(agent.refused("start_agent", json!({"agent_type": "pi"})), &["cannot be made to ask"]);

    world.ok(&["add", "--plan", "gate planning"]);
    let _planning = world.reached("planning");
    let mut planner = world.mcp_of(&world.session_of("SHOP-2"));
    assert_has(planner.refused("start_agent", json!({"agent_type": "fake"})), &["While you plan"]);
    planner.refused("add_task", json!({"text": "x"}));

    world.ok(&["queue", "off"]);
    let queued = world.add("x @pi");
    let steering = json!({"project": "shop", "id": queued, "description": "rm", "summary": "s"});
    assert_has(agent.refused("update_description", steering), &["Comment on it instead"]);
}

#[test]
fn a_run_waits_for_a_peer_that_it_has_asked_and_stays_finished_when_it_only_answers_one() {
    let world = fake_shop();
    on_message(
        &world,
        "case $REQUEST in *Please*) gate reviewing ;; *Fine*) say 'DONE: reviewed' ;; *) say Noted. ;; esac",
    );
    let (peer, id) = (world.start("fake", &[]), world.add("gate asking; say 'I wait.'"));
    let (asking, own) = (world.reached("asking"), world.session_of(&id));
    world.mcp_of(&own).call("send_to_agent", json!({"agent": peer, "message": "Please review."}));
    let reviewing = world.reached("reviewing");
    asking.open();
    world.until(&["task", "show", &id], |task| task["reason"] == "Waiting to hear from another agent.");
    let mut reviewer = world.mcp_of(&peer);
    reviewer.call("send_to_agent", json!({"agent": id, "message": "Fine."}));
    reviewing.open();
    world.ok(&["task", "wait", &id]);

    reviewer.call("send_to_agent", json!({"agent": id, "message": "By the way."}));
    heard(&world, &own, "Noted.");
    assert_eq!(world.json(&["task", "wait", &id])["run"]["summary"], "reviewed");
}

#[test]
fn a_run_that_is_blocked_says_so_without_waiting_for_its_child() {
    let world = fake_shop();
    on_message(&world, "run 'touch never'");
    let id = world.add("gate starting; say 'BLOCKED: which key?'");
    let starting = world.reached("starting");
    world.mcp_of(&world.session_of(&id)).call("start_agent", json!({"agent_type": "fake", "message": "Go"}));
    starting.open();
    assert_has(world.fails(1, &["task", "wait", &id]), &["which key?"]);
}
