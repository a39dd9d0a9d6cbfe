//! Following a session, and coming back to it.

use super::*;

with_clis! {
    a_turn_cut_short_by_an_error_a_limit_or_escape_is_noticed_and_explained: claude codex qwen, gemini copilot opencode;
    the_timeline_and_the_preview_tell_what_the_agent_did: claude codex opencode, gemini copilot;
    a_nested_cli_changes_neither_status_nor_conversation: claude codex;
    feedback_resumes_the_conversation_of_an_agent_that_was_stopped_when_idle: claude codex copilot;
    a_session_restarted_in_the_middle_of_a_run_carries_on_in_its_conversation: claude codex, gemini;
    after_a_reboot_each_session_of_a_folder_resumes_its_own_conversation: claude, gemini;
    a_session_without_a_title_gets_one_from_its_agent_or_a_light_model: claude codex, gemini copilot opencode;
    its_own_terminal_ui_is_followed_by_its_screen: copilot, opencode qwen;
}

fn a_turn_cut_short_by_an_error_a_limit_or_escape_is_noticed_and_explained(agent: RealAgent) {
    // The others try a 500 again for minutes.
    let status = if matches!(agent, Claude | Codex) { 500 } else { 400 };
    let rules = vec![("break", vec![Error(status)]), ("exhaust", vec![Limit(3600)]), ("ponder", vec![Hang])];
    let (world, model) = setup(agent, rules);
    world.ok(&["queue", "--wait-for-accounts", "off"]);
    let id = world.add("break");
    assert_has(world.fails(1, &["task", "wait", &id]), &["Its turn failed"]);
    let session = world.session_of(&id);
    world.record(&session, "failed");
    world.ok(&["account", "resume", agent.name()]);

    // At a limit these two wait in silence, which is for the watchdog.
    if !matches!(agent, OpenCode | Qwen) {
        world.ok(&["task", "comment", &id, "exhaust", "--send"]);
        assert_has(world.fails(1, &["task", "wait", &id]), &["Usage limit"]);
        assert_eq!(world.json(&["session", "show", &session])["state"], "limited");
        world.record(&session, "limited");
        world.ok(&["account", "resume", agent.name()]);
    }

    world.ok(&["task", "comment", &id, "ponder", "--send"]);
    model.await_prompt("ponder");
    world.attach(&session).await_text(if agent == Gemini { "esc to cancel" } else { "esc to interrupt" });
    world.record(&session, "working");
    world.ok(&["session", "interrupt", &session]);
    assert_has(world.fails(1, &["task", "wait", &id]), &["interrupted"]);
    world.record(&session, "interrupted");
    assert_has(
        world.ok(&["session", "explain", &session]),
        &["The turn was interrupted", "(decided)", "its screen"],
    );
}

fn the_timeline_and_the_preview_tell_what_the_agent_did(agent: RealAgent) {
    let (world, _model) =
        setup(agent, vec![("the task", vec![Ask("echo printed | tr p P; touch a"), Say("DONE: all said")])]);
    let id = world.add("the task");
    let approval = world.await_approval("echo printed");
    let task = world.task(&id);
    assert_eq!((&task["attention"], &task["run"]["approval"]), (&json!("approval"), &approval["id"]));
    world.allow("echo printed");
    world.ok(&["task", "wait", &id]);

    let timeline = world.json(&["session", "timeline", &world.session_of(&id)]);
    let entries: Vec<String> = timeline
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["kind"] != "thinking")
        .map(|it| format!("{}: {}", text(&it["kind"]), text(&it["text"]).lines().next().unwrap()))
        .collect();
    let expected = [
        "prompt: the task",
        "command: echo printed | tr p P; touch a",
        "approval: Asked for approval: echo printed | tr p P; touch a",
        "approval: Allowed by the owner",
        // Qwen Code opens with the command.
        if agent == Qwen { "output: Command: echo printed | tr p P; touch a" } else { "output: Printed" },
        "message: DONE: all said",
    ];
    assert_eq!(entries, expected);
    let mut terminal = world.attach(&world.session_of(&id));
    terminal.await_text("all said");
    world.ok(&["session", "show", &world.session_of(&id)]);
    let preview = world.call("GET", "/live", json!(null))["previews"][0]["lines"].to_string();
    assert!(preview.contains("said") && !preview.contains("────"), "{preview}");
    if agent.speaks_acp() {
        let session = world.session_of(&id);
        assert_has(
            world.ok(&["session", "read", &session]),
            &["> the task", "$ echo printed", "Printed", "∴ Let me see."],
        );
        let (usage, calls) =
            (&world.json(&["session", "show", &session])["usage"], if agent == OpenCode { 1 } else { 2 });
        let tokens =
            ["inputTokens", "cacheReadTokens", "outputTokens"].map(|kind| usage[kind].as_u64().unwrap());
        assert_eq!(
            (tokens, &usage["partial"]),
            ([100, 40, 20].map(|it| it * calls), &json!(agent == OpenCode))
        );
    }
}

fn a_nested_cli_changes_neither_status_nor_conversation(agent: RealAgent) {
    let (world, _model) =
        setup(agent, vec![("outer", vec![Ask("sh ~/nested.sh"), Say("DONE: the real end")])]);
    let hook = |event: &str| {
        format!(
            r#"echo '{{"session_id":"nested","hook_event_name":"{event}","last_assistant_message":"DONE: nested"}}' | agentboard hook"#
        )
    };
    world.write(
        "nested.sh",
        &format!(
            "export PATH=~/bin\n{}\n{}\n{}\ngate nested",
            hook("SessionStart"),
            hook("PermissionRequest") + " --wait=60",
            hook("Stop")
        ),
    );
    let id = world.add("outer");
    world.allow("nested.sh");
    let nested = world.reached("nested");
    let session = world.json(&["session", "show", &world.session_of(&id)]);
    assert!(session["state"] == "working" && session["conversation"] != "nested", "{session}");
    assert_has(world.sh("cat ~/.agentboard/sessions/*/*/signals.jsonl"), &["DONE: nested"]);
    nested.open();
    assert_eq!(world.json(&["task", "wait", &id])["run"]["summary"], "the real end");
}

fn feedback_resumes_the_conversation_of_an_agent_that_was_stopped_when_idle(agent: RealAgent) {
    let (world, model) =
        setup(agent, vec![("first words", vec![Say("DONE: one")]), ("more words", vec![Say("DONE: two")])]);
    world.configure("[queue]\nidle_seconds = 1");
    let id = world.ready("first words");
    let before = world.await_state(&world.session_of(&id), "exited");
    assert_eq!(world.phase(&id), "ready");

    world.ok(&["task", "comment", &id, "!more words", "--send"]);
    assert_eq!(world.json(&["task", "wait", &id])["run"]["summary"], "two");
    let resumed = model.await_prompt("!more words");
    assert!(resumed.body.contains("first words") && !resumed.text.contains("first words"));
    assert_eq!(
        world.json(&["session", "show", &text(&before["id"])])["conversation"],
        before["conversation"]
    );
}

fn a_session_restarted_in_the_middle_of_a_run_carries_on_in_its_conversation(agent: RealAgent) {
    let rules =
        vec![("was restarted", vec![Say("DONE: carried on")]), ("long job", vec![Ask("touch never")])];
    let (world, model) = setup(agent, rules);
    let id = world.add("long job");
    world.await_approval("touch never");
    let before = world.json(&["session", "show", &world.session_of(&id)]);

    let after = world.json(&["session", "restart", &text(&before["id"])]);
    assert_eq!(world.json(&["task", "wait", &id])["run"]["summary"], "carried on");
    assert!(!world.is_alive(&before["pid"]));
    assert_eq!(
        (&after["conversation"], world.json(&["approval", "list"])),
        (&before["conversation"], json!([]))
    );
    assert_has(model.await_prompt("was restarted").body, &["long job"]);
}

fn after_a_reboot_each_session_of_a_folder_resumes_its_own_conversation(agent: RealAgent) {
    let (world, model) = setup(agent, vec![]);
    let words = ["apple", "banana", "cherry"];
    let sessions = words.map(|word| {
        let session = world.start(agent.name(), &[word]);
        world.until(&["session", "show", &session], |it| it["atRest"] == true);
        session
    });
    let conversation = |session: &String| text(&world.json(&["session", "show", session])["conversation"]);
    let before = sessions.each_ref().map(conversation);
    world.reboot();
    for (session, word) in sessions.iter().zip(words) {
        world.await_state(session, "idle");
        world.ok(&["session", "send", session, &format!("again {session}"), "--wait"]);
        let history = model.await_prompt(&format!("again {session}")).body;
        assert_eq!(words.map(|it| history.contains(&format!("\"{it}"))), words.map(|it| it == word));
    }
    assert_eq!(sessions.each_ref().map(conversation), before);
}

#[test]
fn a_cleared_conversation_is_followed_and_one_that_is_gone_is_not_passed_off_as_resumed() {
    let (world, model) = setup(Claude, vec![]);
    let [cleared, gone] = ["before clearing", "soon gone"].map(|prompt| {
        let session = world.start("claude", &[prompt]);
        (
            session.clone(),
            world.until(&["session", "show", &session], |it| it["atRest"] == true)["conversation"].take(),
        )
    });
    let mut terminal = world.attach(&cleared.0);
    terminal.await_text("manual mode on");
    terminal.press("/clear");
    terminal.await_text("/clear");
    terminal.press("\r");
    world.until(&["session", "show", &cleared.0], |it| it["conversation"] != cleared.1);
    world.ok(&["session", "send", &cleared.0, "after clearing", "--wait"]);
    world.ok(&["session", "send", &cleared.0, "and once more", "--wait"]);
    drop(terminal);
    world.reboot();
    world.sh(&format!("rm ~/.claude/projects/*/{}.jsonl", text(&gone.1)));

    assert_has(&world.await_state(&gone.0, "exited")["reason"], &["cannot be resumed"]);
    world.await_state(&cleared.0, "idle");
    world.ok(&["session", "send", &cleared.0, "after the reboot", "--wait"]);
    let history = model.await_prompt("after the reboot").body;
    assert!(history.contains("after clearing") && !history.contains("before clearing"));
    assert_eq!(world.json(&["session", "show", &gone.0])["state"], "exited");
}

fn a_session_without_a_title_gets_one_from_its_agent_or_a_light_model(agent: RealAgent) {
    let (world, _model) = setup(agent, vec![]);
    let session =
        world.start(agent.name(), &["please look into why the export of large accounts is so very slow"]);
    world.until(&["session", "show", &session], |it| {
        ["Its own title", "A model's title"].contains(&&*text(&it["title"]))
    });
}

fn its_own_terminal_ui_is_followed_by_its_screen(agent: RealAgent) {
    let (world, model) = setup(agent, vec![("the job", vec![Ask("touch made"), Say("Made it.")])]);
    let session = world.start(agent.name(), &["--own-terminal", "the job"]);
    let mut terminal = world.attach(&session);
    let dialogs: &[_] = match agent {
        Copilot => &["Do you trust the files", "Do you want to run"],
        _ => &["llow once"],
    };
    for dialog in dialogs {
        terminal.await_text(dialog);
        assert_has(&world.await_state(&session, "waiting")["reason"], &["its screen shows"]);
        terminal.answer(dialog, "\r");
    }
    terminal.await_text("Made it.");
    world.await_state(&session, "idle");
    world.ok(&["session", "send", &session, "and then", "--wait"]);
    assert!(model.await_prompt("and then").body.contains("the job") && world.path("shop/made").exists());
}

#[test]
fn codex_uses_a_local_model() {
    let (world, _model) = setup(Codex, vec![]);
    let local = ScriptedModel::start([]);
    world.configure(&format!("[local]\nollama = '{}'", local.url));
    world.start("codex", &["--local", "ollama/scripted:latest", "stay here"]);
    assert_eq!(local.await_prompt("stay here").model, "scripted:latest");
}
