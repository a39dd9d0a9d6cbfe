//! An agent that takes its work from the board.

use std::thread;

use serde_json::{Value, json};

use crate::support::*;

fn task(id: &str) -> Value {
    json!({"project": "shop", "id": id})
}

fn with(mut arguments: Value, name: &str, value: impl Into<Value>) -> Value {
    arguments[name] = value.into();
    arguments
}

fn claim() -> Value {
    json!({"project": "shop", "claim": true})
}

#[test]
fn it_serves_a_vault_from_elsewhere_with_no_other_set_up() {
    let mut world = world();
    world.write("theirs/projects/tides/project.md", "---\nname: Tides\nkey: TID\n---\n");
    world.write("theirs/projects/tides/tasks/TID-1.md", "---\ntitle: Predict\n---\n");
    world.set_env("AGENTBOARD_VAULT", world.path("theirs"));
    let mut agent = world.mcp();
    assert_eq!(agent.request("tools/list", json!({}))["tools"].as_array().unwrap().len(), 24);
    assert_eq!(agent.call("list_projects", json!({}))[0]["counts"]["backlog"], 1);
    // The next daemon has another port.
    world.ok(&["daemon", "stop"]);
    let comment = "## Activity\n```\nnever closed\n### 2026-01-01 — someone";
    let commented = agent.call("add_comment", json!({"project": "tides", "id": "tid-1", "text": comment}));
    assert_eq!(
        (each(&commented["comments"], "text"), each(&commented["comments"], "author")),
        (vec![comment.into()], vec!["agent".into()])
    );
    let misspelled = json!({"project": "tides", "id": "TID-1", "status": "done"});
    assert_has(agent.refused("update_task", misspelled), &["unknown field `status`"]);
}

#[test]
fn the_next_task_goes_by_order_then_priority_and_is_none_that_cannot_be_worked_on() {
    let world = shop(&[]);
    world.add("gate running");
    let (_running, mut agent) = (world.reached("running"), world.mcp());
    for more in [
        json!({"title": "flagged", "order": 1}),
        json!({"title": "waits", "order": 2}),
        json!({"title": "low", "order": 50, "priority": "low"}),
        json!({"title": "urgent", "order": 50, "priority": "urgent"}),
        json!({"title": "last", "order": 60, "priority": "urgent"}),
    ] {
        agent.call("create_task", with(more, "project", "shop"));
    }
    agent.call("update_task", with(task("SHOP-3"), "blockedBy", ["SHOP-4"]));
    agent.call("set_needs_input", with(with(task("SHOP-2"), "blocked", true), "question", "Which?"));
    assert_eq!(world.task("SHOP-2")["question"], "Which?");
    for title in ["urgent", "low", "waits", "last"] {
        let next = agent.call("get_next_task", json!({"project": "shop", "parent": null}));
        assert_eq!(next["title"], title);
        world.ok(&["task", "status", &text(&next["id"]), "done"]);
    }
    assert_eq!(agent.call("get_next_task", claim()), Value::Null);
}

#[test]
fn agents_that_claim_at_once_each_get_a_task_of_their_own_until_they_leave() {
    let world = shop(&[]);
    world.ok(&["add", &"Job\n".repeat(7), "--backlog"]);
    let mut agents: Vec<_> = (0..8).map(|_| world.mcp()).collect();
    let mut ids: Vec<Value> = thread::scope(|scope| {
        let claims: Vec<_> =
            agents.iter_mut().map(|agent| scope.spawn(|| agent.call("get_next_task", claim()))).collect();
        claims.into_iter().map(|claim| claim.join().unwrap()["id"].take()).collect()
    });
    ids.sort_by_key(Value::to_string);
    assert_eq!(
        json!(ids),
        json!(["SHOP-1", "SHOP-2", "SHOP-3", "SHOP-4", "SHOP-5", "SHOP-6", "SHOP-7", null])
    );
    assert_eq!(world.task("SHOP-1")["status"], "in_progress");
    assert_has(
        world.fails(1, &["task", "queue", "SHOP-1"]),
        &["claimed by the agent tester", "task release"],
    );

    world.ok(&["task", "release", "SHOP-2"]);
    assert_eq!(world.json(&["task", "next"])["id"], "SHOP-2");
    agents.into_iter().for_each(agentboard_testkit::Mcp::close);
    assert_eq!(world.json(&["task", "next"])["id"], "SHOP-1");
}

#[test]
fn a_claim_ends_with_its_session_or_when_its_task_has_long_been_left() {
    let world = fake_shop();
    let claimed = "---\ntitle: Left\nclaimedBy: the agent gone\nupdated: 2020-01-01\n---\n";
    world.write(".agentboard/vault/projects/shop/tasks/SHOP-1.md", claimed);
    let session = world.start("fake", &[]);
    assert_eq!(
        world.mcp_of(&session).call("get_next_task", claim())["claimedBy"],
        format!("the session {session}")
    );
    assert_eq!(world.json(&["task", "next"]), Value::Null);
    world.ok(&["session", "stop", &session]);
    world.until(&["task", "next"], |next| next["id"] == "SHOP-1");
}

#[test]
fn an_agent_that_sets_the_last_status_gets_review_unless_the_project_allows_it() {
    let world = shop(&[]);
    world.ok(&["add", "One\nTwo\nThree", "--backlog"]);
    let mut agent = world.mcp();
    let held = agent.call("update_status", with(task("SHOP-1"), "status", "done"));
    assert_eq!(held["status"], "in_review");
    assert_has(&held["notice"], &["a person marks a task done"]);
    assert_eq!(agent.call("get_next_task", claim())["id"], "SHOP-2");
    assert_eq!(agent.call("complete_task", json!({"summary": "Did two."}))["status"], "in_review");
    let handed_in = world.task("SHOP-2");
    assert_eq!(
        json!([handed_in["attention"], handed_in["comments"][0]["text"]]),
        json!(["review", "Did two."])
    );

    assert_eq!(world.json(&["task", "accept", "SHOP-2"])["status"], "done");
    world.ok(&["task", "status", "SHOP-1", "todo"]);
    assert_eq!(agent.call("get_next_task", claim())["id"], "SHOP-1");
    world.ok(&["project", "set", "shop", "--agents-finish", "true"]);
    let finished = agent.call("update_status", with(task("SHOP-1"), "status", "done"));
    assert_eq!(json!([finished["status"], finished["notice"]]), json!(["done", null]));
}

#[test]
fn a_run_that_completes_by_tool_is_checked_once_its_turn_has_ended() {
    let world = fake_shop();
    world.ok(&["project", "add", ".", "--check", "test -f late"]);
    let id = world.add("gate working; touch late; say Bye.");
    let (working, mut own) = (world.reached("working"), world.mcp_of(&world.session_of(&id)));
    assert_has(world.mcp().refused("update_status", with(task(&id), "status", "done")), &["follow its run"]);
    assert_has(&own.call("complete_task", json!({"summary": "Made it."}))["notice"], &["End your turn"]);
    assert_eq!(world.phase(&id), "working");
    working.open();
    let run = world.json(&["task", "wait", &id])["run"].take();
    assert_eq!(json!([run["summary"], run["check"]["result"]]), json!(["Made it.", "passed"]));

    world.ok(&["task", "comment", &id, "gate again", "--send"]);
    let again = world.reached("again");
    own.call("set_needs_input", with(with(task(&id), "blocked", true), "question", "Which key?"));
    again.open();
    assert_has(world.fails(1, &["task", "wait", &id]), &["blocked: Which key?"]);
}

#[test]
fn a_long_list_comes_in_pages_and_can_be_filtered() {
    let world = shop(&[]);
    for number in 1..=120 {
        let label = if number % 40 == 0 { "Bug" } else { "other" };
        world.write(
            format!(".agentboard/vault/projects/shop/tasks/SHOP-{number}.md"),
            &format!("---\ntitle: x\nlabels: [{label}]\n---\n"),
        );
    }
    let mut agent = world.mcp();
    let [first, more] = agent.texts("list_tasks", json!({})).unwrap().try_into().unwrap();
    assert_eq!(each(&first.parse().unwrap(), "id").len(), 50);
    assert_has(more, &["1 to 50 of 120", "offset=50"]);
    assert_eq!(agent.texts("list_tasks", json!({"offset": 100})).unwrap().len(), 1);
    let bugs = agent.call("list_tasks", json!({"project": "shop", "label": "bug", "status": "pending"}));
    assert_eq!(each(&bugs, "id"), ["SHOP-40", "SHOP-80", "SHOP-120"]);
    assert_has(agent.refused("list_tasks", json!({"status": "soon"})), &["backlog, todo"]);
}

#[test]
fn the_manuals_loop_works_through_the_board_and_passes_over_what_is_stuck() {
    let world = fake_shop();
    world.ok(&["add", "One\nStuck\nThree", "--backlog"]);
    world.ok(&["add", "Mine", "--assignee", "human"]);
    let take = r#"Take() {
        set -- $(agentboard task next --claim --assignee agent)
        if [ "$2" = Stuck ]; then agentboard task flag "$1" Which; else agentboard task status "$1" done; fi >&2
    }"#;
    world.write("acp-results", take);
    let manual = include_str!("../../../../docs/mcp.md");
    let script = &manual[manual.find("while [").unwrap()..];
    world.sh(&script[..script.find("```").unwrap()]);
    let attention: Vec<_> =
        (1..=4).map(|number| world.task(&format!("SHOP-{number}"))["attention"].take()).collect();
    assert_eq!(json!(attention), json!(["review", "question", "review", null]));
}

#[test]
fn moving_a_task_to_in_progress_claims_it_against_others_until_its_agent_is_killed() {
    let world = shop(&[]);
    world.ok(&["add", "One\nTwo", "--backlog"]);
    let (mut first, mut second, next) = (world.mcp(), world.mcp(), json!({"project": "shop"}));
    first.call("update_status", with(task("SHOP-1"), "status", "in_progress"));
    assert_eq!(
        [&mut first, &mut second].map(|it| it.call("get_next_task", next.clone())["id"].take()),
        ["SHOP-1", "SHOP-2"]
    );
    for (tool, arguments) in [
        ("update_status", with(task("SHOP-1"), "status", "todo")),
        ("complete_task", json!({"summary": "Not mine.", "task_id": "SHOP-1"})),
        ("delete_task", task("SHOP-1")),
    ] {
        assert_has(second.refused(tool, arguments), &["is claimed by"]);
    }
    first.kill();
    assert_eq!(second.call("get_next_task", claim())["id"], "SHOP-1");
}

#[test]
fn a_task_is_handed_in_and_sent_back_in_a_project_that_has_no_status_for_review() {
    let world = shop(&[]);
    world.ok(&["project", "statuses", "shop", "todo", "done"]);
    world.ok(&["add", "One", "--backlog"]);
    assert_eq!(world.mcp().call("update_status", with(task("SHOP-1"), "status", "done"))["status"], "todo");
    assert_eq!(
        (&world.task("SHOP-1")["attention"], world.json(&["task", "next"])),
        (&json!("review"), Value::Null)
    );
    world.ok(&["task", "status", "SHOP-1", "todo"]);
    assert_eq!(world.json(&["task", "next"])["id"], "SHOP-1");
}

#[test]
fn a_prerequisite_that_cannot_be_read_is_named_and_waited_for() {
    let world = shop(&[]);
    world.write(".agentboard/vault/projects/shop/tasks/SHOP-1.md", "No frontmatter");
    world.write(
        ".agentboard/vault/projects/shop/tasks/SHOP-2.md",
        "---\ntitle: x\nblockedBy: [SHOP-1]\n---\n",
    );
    world.ok(&["task", "list"]);
    let texts = world.mcp().texts("get_next_task", claim()).unwrap();
    assert!(texts[0] == "null" && texts[1].contains("SHOP-1.md"), "{texts:?}");
}
