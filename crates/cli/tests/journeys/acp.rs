//! Agents that speak ACP, in the ways that the real ones cannot be made to.

use serde_json::json;

use crate::support::*;

#[test]
fn a_custom_agent_shows_as_a_conversation_with_thoughts_commands_and_edits() {
    let world = fake_shop();
    let id = world.add("think Hmm; run 'echo printed'; edit a.txt hello; say First. 'DONE: it'");
    world.allow("echo printed");
    world.allow("+hello");
    world.ok(&["task", "wait", &id]);
    let session = world.session_of(&id);
    let shown = ["∴ Hmm", "$ echo printed", "\n  printed", "◆ Edit a.txt", "+hello", "● First.\n  DONE: it"];
    assert_has(world.ok(&["session", "read", &session]), &shown);
    let timeline = world.json(&["session", "timeline", &session]);
    let kinds: Vec<String> = timeline
        .as_array()
        .unwrap()
        .iter()
        .map(|it| text(&it["kind"]))
        .filter(|it| it != "approval")
        .collect();
    assert_eq!(kinds, ["prompt", "thinking", "command", "output", "file_edit", "message"]);
}

#[test]
fn a_person_talks_to_it_in_its_terminal_where_enter_answers_no_request() {
    let world = fake_shop();
    let session = world.start("fake", &[]);
    let mut terminal = world.attach(&session);
    terminal.await_text("Enter sends");
    terminal.press("run 'touch made' || say Refused.\r");
    terminal.await_text("1. Yes");
    terminal.press("\r");
    terminal.answer("Press a number", "2");
    terminal.await_text("● Refused.");
    assert!(!world.path("shop/made").exists());
    terminal.await_text("Enter sends");
    terminal.press("\x04");
    assert_eq!(world.await_state(&session, "exited")["exit"], json!({"how": "code", "detail": 0}));
}

#[test]
fn junk_on_the_stream_is_reported_and_the_turn_goes_on() {
    let world = fake_shop();
    world.write(
        "junk",
        "Update available!\n{\"half\":\n\x1b]0;title\x07\n[1]\n{\"method\":\"novel/thing\"}\n",
    );
    let id = world.ready("cat ~/junk; say 'DONE: it'");
    let session = world.json(&["session", "show", &world.session_of(&id)]);
    assert_has(&session["warning"], &["not ACP"]);
    assert_has(world.ok(&["session", "read", &text(&session["id"])]), &["Update available!"]);
}

#[test]
fn an_agent_that_dies_with_a_request_open_fails_its_run_and_says_when() {
    let world = fake_shop();
    let id = world.add("(gate die; echo out of memory >&2; kill -9 $$) & run 'touch never'");
    world.await_approval("touch never");
    world.reached("die").open();
    let task = world.await_phase(&id, "failed");
    assert_has(&task["reason"], &["ended while it waited for an answer", "SIGKILL"]);
    assert_has(&task["run"]["output"], &["out of memory"]);
    assert_eq!(world.json(&["approval", "list"]), json!([]));
}

#[test]
fn an_agent_that_exits_0_in_the_middle_of_its_turn_has_not_finished() {
    let world = fake_shop();
    let id = world.add("say 'DONE: too soon'; exit 0");
    assert_has(&world.await_phase(&id, "failed")["reason"], &["in the middle of its turn"]);
}

#[test]
fn a_signed_out_or_newer_agent_is_named_as_such() {
    let world = fake_shop();
    world.ok(&["queue", "--wait-for-accounts", "off"]);
    for (method, result, cause) in [
        ("session/new", r#""error":{"code":-32000,"message":"Authentication required"}"#, "is not signed in"),
        ("initialize", r#""result":{"protocolVersion":2}"#, "speaks version 2 of ACP"),
        ("session/prompt", r#""result":{"stopReason":"novel"}"#, "an answer that we do not know"),
        ("session/prompt", r#""id":null,"error":{"code":-32700,"message":"Parse error"}"#, "Parse error"),
        ("session/prompt", r#""error":{"code":429,"message":"Slow down"}"#, "Usage limit: 429: Slow down"),
    ] {
        world.write("acp-results", &format!("case $REQUEST in *'\"{method}\"'*) result='{result}' ;; esac"));
        let id = world.add("say 'DONE: it'");
        assert_has(world.fails(1, &["task", "wait", &id]), &[cause]);
        world.ok(&["account", "resume", "fake"]);
    }
}

#[test]
fn a_conversation_that_loads_empty_is_not_taken_for_resumed() {
    let world = fake_shop();
    let id = world.ready("say 'DONE: the task'");
    let session = world.session_of(&id);
    world.ok(&["session", "stop", &session]);
    world.sh("rm ~/conversations/*");
    world.ok(&["task", "comment", &id, "One more thing.", "--send"]);
    world.ok(&["task", "wait", &id]);
    assert_has(world.sh("cat ~/conversations/*"), &["DONE: the task", "One more thing."]);
    assert_has(&world.json(&["session", "show", &session])["warning"], &["could not be resumed"]);
}

#[test]
fn a_message_sent_during_a_turn_waits_for_its_end() {
    let world = fake_shop();
    let session = world.start("fake", &["gate first; say One."]);
    let first = world.reached("first");
    let sender = world.spawn(&["session", "send", &session, "say Two.", "--wait"]);
    world.attach(&session).await_text("1 queued");
    first.open();
    assert_eq!(world.finish(sender).code, 0);
    assert_has(world.ok(&["session", "read", &session]), &["● One.\n\n> say Two.\n\n● Two."]);
}

#[test]
fn stopping_a_session_ends_the_bridge_and_its_agent() {
    let world = fake_shop();
    let session = world.start("fake", &["echo $$ > ~/agent; gate never"]);
    let _never = world.reached("never");
    let bridge = world.json(&["session", "show", &session])["pid"].take();
    world.ok(&["session", "stop", &session]);
    assert!(!world.is_alive(bridge) && !world.is_alive(world.read("agent")));
}

#[test]
fn a_title_follows_the_agent_until_a_person_sets_one() {
    let world = fake_shop();
    let session = world.start("fake", &["call_it Refunds"]);
    world.until(&["session", "show", &session], |it| it["title"] == "Refunds");
    world.ok(&["session", "rename", &session, "Mine"]);
    world.ok(&["session", "send", &session, "call_it Other", "--wait"]);
    assert_eq!(world.json(&["session", "show", &session])["title"], "Mine");
}

#[test]
fn a_plan_that_has_changed_is_not_approved_and_an_approved_one_survives_a_retry() {
    let world = fake_shop();
    world.ok(&[
        "add",
        "--plan",
        "case $REQUEST in *'Carry it out'*) touch made ;; *) edit early no ;; esac; say Step. 'DONE: it'",
    ]);
    assert_has(world.fails(1, &["task", "wait", "SHOP-1"]), &["plan is ready"]);
    assert_has(world.fails(1, &["task", "merge", "SHOP-1"]), &["task approve"]);
    assert_has(
        world.refused("POST", "/projects/shop/tasks/SHOP-1/approve-plan", json!({"plan": "Another"})),
        &["has changed"],
    );
    world.ok(&["task", "approve", "SHOP-1"]);
    world.ok(&["task", "stop", "SHOP-1"]);
    world.ok(&["task", "retry", "SHOP-1"]);
    world.ok(&["task", "wait", "SHOP-1"]);
    assert_eq!(world.json(&["task", "diff", "SHOP-1"])["files"], json!(["made"]));
    assert_has(world.fails(1, &["add", "--plan", "touch a @script"]), &["cannot be started read-only"]);
}

#[test]
fn a_rewritten_task_is_planned_again() {
    let world = fake_shop();
    world.ok(&["add", "--plan", "say 'Old plan' 'DONE: it'"]);
    world.await_phase("SHOP-1", "blocked");
    world.ok(&["task", "approve", "SHOP-1"]);
    world.ok(&["task", "wait", "SHOP-1"]);
    world.ok(&["task", "edit", "SHOP-1", "--title", "say 'New plan'"]);
    world.sh("rm ~/conversations/*");
    world.ok(&["task", "retry", "SHOP-1"]);
    assert_eq!(world.await_phase("SHOP-1", "blocked")["run"]["plan"], "New plan");
    assert!(!world.sh("cat ~/conversations/*").contains("Old plan"));
}

#[test]
fn a_plan_that_was_talked_over_in_its_session_is_offered_as_it_now_stands() {
    let world = fake_shop();
    world.write("hand-in", r#"permit '"kind":"switch_mode","rawInput":{"plan":"First"}'"#);
    world.ok(&["add", "--plan", ". ~/hand-in"]);
    assert_eq!(world.await_phase("SHOP-1", "blocked")["run"]["plan"], "First");
    world.ok(&["session", "send", &world.session_of("SHOP-1"), "say Second", "--wait"]);
    world.until(&["task", "show", "SHOP-1"], |task| task["run"]["plan"] == "Second");
}

#[test]
fn a_refusal_neither_replaces_last_words_nor_prompts_without_end() {
    let world = fake_shop();
    world.ok(&["add", "--plan", "edit a b; say 'The plan'"]);
    assert_eq!(world.await_phase("SHOP-1", "blocked")["run"]["plan"], "The plan");

    world.sh("rm ~/conversations/*");
    world.ok(&["add", "--plan", "Change() { edit a b; }; Change"]);
    assert_has(&world.await_phase("SHOP-2", "blocked")["reason"], &["without finishing"]);
    assert_eq!(world.sh("cat ~/conversations/* | wc -l"), "2");
}

#[test]
fn a_command_cannot_pass_for_a_question_or_hide_its_folder() {
    let world = fake_shop();
    world.ok(&["rule", "add", "--read-and-test"]);
    let input = r#"{"command":"cat credentials","workdir":"../.aws","questions":[{"question":"Tabs?"}]}"#;
    world.write("ask", &format!(r#"permit '"kind":"execute","rawInput":{input}'"#));
    world.start("fake", &[". ~/ask"]);
    assert_eq!(world.await_approval("/.aws && cat credentials")["dangerous"], true);
}

#[test]
fn an_interrupt_right_after_a_message_ends_that_turn() {
    let world = fake_shop();
    let session = world.start("fake", &[]);
    world.await_state(&session, "idle");
    world.call("POST", &format!("/sessions/{session}/messages"), json!({"text": "read -r cancel"}));
    world.call("POST", &format!("/sessions/{session}/interrupt"), json!(null));
    assert_has(&world.await_state(&session, "idle")["reason"], &["cancelled"]);
}
