//! Approvals and questions.

use super::*;

with_clis! {
    an_approval_outlives_a_killed_daemon_and_the_run_finishes_once: claude codex gemini copilot;
    a_denied_request_does_not_run_and_the_agent_hears_why: claude codex, gemini copilot qwen;
    an_answer_in_the_terminal_wins_and_a_late_one_is_refused: claude codex, gemini copilot;
    an_untrusted_repository_is_one_approval_and_nothing_is_typed_before_it: claude codex, gemini;
    a_question_shows_its_options_and_is_answered_from_outside: claude codex qwen, gemini;
    a_command_for_another_folder_says_so: claude codex, gemini opencode qwen;
}

fn an_approval_outlives_a_killed_daemon_and_the_run_finishes_once(agent: RealAgent) {
    let steps =
        vec![Ask("echo x >> once.txt; gate tool"), Ask("echo y >> once.txt"), Say("DONE: twice asked")];
    let (world, model) = setup(agent, vec![("the task", steps)]);
    let id = world.add("the task");
    let approval = world.await_approval("echo x");
    let session = world.json(&["session", "show", &world.session_of(&id)]);

    world.kill_daemon();
    assert!(world.is_alive(&session["pid"]));
    assert_eq!(world.json(&["approval", "list"]), json!([approval]));
    world.allow("echo x");
    // The second request is made while there is no daemon to hear it.
    let tool = world.reached("tool");
    world.kill_daemon();
    tool.open();
    world.allow("echo y");

    world.ok(&["task", "wait", &id]);
    assert_eq!(world.json(&["session", "list"])[0]["pid"], session["pid"]);
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.read("shop/once.txt"), "x\ny\n");
    assert_eq!(model.prompts("the task").len(), 1);
}

fn a_denied_request_does_not_run_and_the_agent_hears_why(agent: RealAgent) {
    let blocked = Say("BLOCKED: may not delete");
    let (world, model) = setup(
        agent,
        vec![("tidy", vec![Ask("rm -rf README"), blocked.clone()]), ("that file", vec![blocked])],
    );
    let id = world.add("tidy");
    let approval = world.await_approval("rm -rf");
    assert_eq!(approval["dangerous"], true);
    world.ok(&["approval", "deny", &text(&approval["id"]), "--reason", "we need that file"]);
    assert_has(world.fails(1, &["task", "wait", &id]), &["may not delete"]);
    assert!(
        model.tool_results().contains("we need that file") || model.prompts("we need that file").len() == 1
    );
    assert_eq!(world.ok(&["task", "diff", &id]), "");
    assert_has(world.fails(1, &["approval", "allow", &text(&approval["id"])]), &["already been denied"]);
}

fn an_answer_in_the_terminal_wins_and_a_late_one_is_refused(agent: RealAgent) {
    let (world, _model) = setup(
        agent,
        vec![("two things", vec![Ask("touch first; gate first"), Ask("touch second"), Say("DONE: both")])],
    );
    let id = world.add("two things");
    let first = world.await_approval("touch first");
    let (session, yes) = (world.session_of(&id), yes(agent));
    let mut terminal = world.attach(&session);
    terminal.await_text(yes);
    world.record(&session, "request");
    terminal.answer(if agent.speaks_acp() { "Press a number" } else { yes }, "1");
    let gate = world.reached("first");
    world.await_state(&session, "working");
    world.record(&session, "answered");
    gate.open();

    let second = world.await_approval("touch second");
    assert_has(world.fails(1, &["approval", "allow", &text(&first["id"])]), &["answered in the terminal"]);
    assert_eq!(world.json(&["approval", "list"]), json!([second]));
    // With someone watching, the request is in the CLI's own dialog too, and can still be answered from outside.
    terminal.await_screen(|screen| {
        screen.split_once("touch second").is_some_and(|(_, below)| below.contains(yes))
    });
    world.allow("touch second");
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["first", "second"]));
    terminal.await_text("DONE: both");
    world.record(&session, "finished");
}

fn an_untrusted_repository_is_one_approval_and_nothing_is_typed_before_it(agent: RealAgent) {
    let (world, model) = setup_with_trust(agent, vec![("job", vec![Say("DONE: nothing to do")])], false);
    world.ok(&["add", "job one\njob two"]);
    for id in ["SHOP-1", "SHOP-2"] {
        assert_has(world.fails(1, &["task", "wait", id]), &["Needs you", "trust"]);
    }
    let [approval] = world.json(&["approval", "list"]).as_array().unwrap().clone().try_into().unwrap();
    assert_has(&approval["text"], &[&world.path("shop").display().to_string()]);
    assert!(model.prompts("job").is_empty());
    world.record(&world.session_of("SHOP-1"), "trust");

    world.ok(&["approval", "deny", &text(&approval["id"])]);
    for id in ["SHOP-1", "SHOP-2"] {
        assert_has(&world.await_phase(id, "stopped")["reason"], &["may not trust"]);
    }
    for id in ["SHOP-1", "SHOP-2"] {
        world.ok(&["task", "retry", id]);
        world.fails(1, &["task", "wait", id]);
    }
    let approval = world.await_approval("Trust");

    world.ok(&["approval", "allow", &text(&approval["id"])]);
    world.ok(&["task", "wait", "SHOP-2"]);
    world.ok(&["task", "wait", "SHOP-1"]);
    world.ready("job three");
    assert_eq!(model.prompts("job").len(), 3);
}

fn a_question_shows_its_options_and_is_answered_from_outside(agent: RealAgent) {
    let options = json!([{"label": "Red", "description": "warm"}, {"label": "Blue", "description": "cold"}]);
    let mut asked =
        json!({"question": "Which colour?", "header": "Colour", "options": options, "multiSelect": false});
    let question = match agent {
        Claude => Call("AskUserQuestion", json!({"questions": [asked]})),
        Codex => Call(
            "request_user_input_async",
            json!({"questions": [{"title": "Which colour?", "options": ["Red", "Blue"]}]}),
        ),
        Qwen => Call("ask_user_question", json!({"questions": [asked]})),
        _ => {
            asked["type"] = "choice".into();
            Call("ask_user", json!({"questions": [asked]}))
        }
    };
    let after = if agent == Codex { "I asked." } else { "DONE: painted" };
    let (world, model) =
        setup(agent, vec![("paint", vec![question, Say(after)]), ("My answer", vec![Say("DONE: painted")])]);
    let id = world.add("paint");
    world.until(&["task", "show", &id], |task| {
        task["attention"] == "question" && text(&task["reason"]).contains("Which colour?")
    });
    let session = world.session_of(&id);
    world.attach(&session).await_text("Blue");
    world.record(&session, "question");
    assert_eq!(world.json(&["approval", "list"]), json!([]));
    assert_has(world.ok(&["session", "show", &session]), &["Which colour?", "1. Red", "2. Blue"]);

    world.ok(&["session", "answer", &session, "2"]);
    world.await_phase(&id, "ready");
    let told = model.prompts("My answer").pop().map_or_else(|| model.tool_results(), |prompt| prompt.text);
    assert!(told.contains("Blue") && !told.contains("Red"), "{told}");
    assert_has(world.fails(1, &["session", "answer", &session, "1"]), &["0 questions open"]);
}

fn a_command_for_another_folder_says_so(agent: RealAgent) {
    let steps = match agent {
        Claude => vec![Run("cd sub"), Ask("touch a")],
        Codex => {
            let input = json!({"cmd": "touch a", "workdir": "sub", "sandbox_permissions": "require_escalated", "justification": "May I?"});
            vec![Call("exec_command", input)]
        }
        Gemini => vec![Call("run_shell_command", json!({"command": "touch a", "dir_path": "sub"}))],
        Qwen => vec![Call("run_shell_command", json!({"command": "touch a", "directory": "{folder}/sub"}))],
        _ => vec![Call("bash", json!({"command": "touch a", "workdir": "sub", "description": "A command"}))],
    };
    let (world, _model) = setup(agent, vec![("the job", [steps, vec![Say("DONE: it")]].concat())]);
    world.sh("mkdir sub; touch sub/keep; git add .; git commit -qm Sub");
    let id = world.add("the job");
    assert_eq!(world.await_approval("touch a")["text"], "cd sub && touch a");
    world.allow("touch a");
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["sub/a"]));
}

#[test]
fn a_comment_does_not_answer_claudes_question() {
    let options = json!([{"label": "Red", "description": "warm"}, {"label": "Blue", "description": "cold"}]);
    let asked =
        json!({"question": "Which colour?", "header": "Colour", "options": options, "multiSelect": false});
    let (world, model) =
        setup(Claude, vec![("paint", vec![Call("AskUserQuestion", json!({"questions": [asked]}))])]);
    let id = world.add("paint");
    world.await_phase(&id, "blocked");
    world.ok(&["task", "comment", &id, "carry on", "--send"]);
    let session = world.session_of(&id);
    world.until(&["session", "show", &session], |it| it["outbox"].to_string().contains("dialog is answered"));
    world.attach(&session).answer("enter to select", "2");
    world.until(&["session", "show", &session], |it| it["outbox"] == json!([]) && it["atRest"] == true);
    assert_has(model.tool_results(), &["Blue"]);
}

#[test]
fn a_codex_request_moves_to_its_own_dialog_without_a_daemon_and_any_kind_is_answered_there() {
    let long = format!("cat > long <<'END'\n{}END", "a \"quoted\" line with $dollars and 語\n".repeat(100));
    let patch = json!("*** Begin Patch\n*** Add File: ../../../../outside.txt\n+hi\n*** End Patch");
    let steps = vec![
        Ask(long.leak()),
        Ask("printf '%s\\n' \"it's\" > quoted\ntouch second-line"),
        Call("apply_patch", patch),
        Ask("touch denied"),
    ];
    let (world, _model) =
        setup(Codex, vec![("slow answers", steps), ("not that one", vec![Say("DONE: without it")])]);
    let id = world.add("slow answers");
    world.await_approval("cat > long");
    let session = world.session_of(&id);
    // Only the holder can let the hook go now, which it does by itself.
    let holder = text(&world.json(&["session", "show", &session])["holder"]);
    world.kill_daemon();
    world.terminal(&["tail", "-n", "1", "-f", &format!("{holder}/signals.jsonl")]).await_text("answered");

    let mut terminal = world.attach(&session);
    for (request, shown) in
        [("cat > long", "cat > long"), ("second-line", "$ printf"), ("outside.txt", "following edits")]
    {
        terminal.await_screen(|screen| {
            screen.split_once(shown).is_some_and(|(_, below)| below.contains("1. Yes"))
        });
        world.allow(request);
    }
    terminal.await_text("$ touch denied");
    world.ok(&[
        "approval",
        "deny",
        &text(&world.await_approval("touch denied")["id"]),
        "--reason",
        "not that one",
    ]);
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["long", "quoted", "second-line"]));
    assert_eq!(world.read("outside.txt"), "hi\n");
}
