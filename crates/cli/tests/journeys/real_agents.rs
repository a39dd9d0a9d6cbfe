//! Claude Code and Codex, in their own terminal UIs, against the scripted model.

use agentboard_testkit::{
    RealAgent::{self, Claude, Codex},
    World,
    model::{ScriptedModel, Step, Step::*},
};
use serde_json::json;

use crate::support::*;

/// Runs each of these functions as one test per CLI.
macro_rules! with_each_cli {
    ($($test:ident),* $(,)?) => {
        mod claude { $(#[test] fn $test() { super::$test(super::Claude) })* }
        mod codex { $(#[test] fn $test() { super::$test(super::Codex) })* }
    };
}

with_each_cli!(
    a_todo_is_approved_checked_fixed_reviewed_and_merged,
    an_approval_outlives_a_killed_daemon_and_the_run_finishes_once,
    a_denied_request_does_not_run_and_the_agent_hears_why,
    an_answer_in_the_terminal_wins_and_a_late_one_is_refused,
    an_untrusted_repository_is_one_approval_and_nothing_is_typed_before_it,
    a_turn_cut_short_by_an_error_a_limit_or_escape_is_noticed_and_explained,
    a_message_arrives_whole_once_and_as_text,
    a_message_waits_for_a_draft_and_for_a_dialog,
    a_prompt_of_200_kb_arrives_whole,
    feedback_resumes_the_conversation_of_an_agent_that_was_stopped_when_idle,
    a_running_subagent_keeps_the_task_from_finishing,
    a_question_needs_a_person,
    a_session_restarted_in_the_middle_of_a_run_carries_on_in_its_conversation,
    an_agent_resolves_a_conflict_without_writing_to_git,
    light_and_heavy_markers_choose_the_model,
    the_users_own_settings_are_used_and_left_alone,
    a_nested_cli_changes_neither_status_nor_conversation,
    a_follow_up_has_the_landed_tasks_conversation_in_a_worktree_of_its_own,
    the_timeline_and_the_preview_tell_what_the_agent_did,
);

fn setup_with_trust(
    agent: RealAgent,
    rules: Vec<(&'static str, Vec<Step>)>,
    trusted: bool,
) -> (World, ScriptedModel) {
    let (mut world, model) = (world(), ScriptedModel::start(rules));
    world.install_agent(agent, &model, trusted);
    world.configure(&format!("[agents.{}]\npermissions = 'ask'", agent.name()));
    world.ok(&["project", "add", ".", "--agent", agent.name()]);
    (world, model)
}

fn setup(agent: RealAgent, rules: Vec<(&'static str, Vec<Step>)>) -> (World, ScriptedModel) {
    setup_with_trust(agent, rules, true)
}

#[track_caller]
fn allow(world: &World, request: &str) {
    world.ok(&["approval", "allow", &text(&world.await_approval(request)["id"])]);
}

fn a_todo_is_approved_checked_fixed_reviewed_and_merged(agent: RealAgent) {
    let (world, model) = setup(
        agent,
        vec![
            ("rounding of refunds", vec![Ask("echo down > rounding.txt"), Say("DONE: rounded down")]),
            (
                "must round to nearest",
                vec![Ask("echo nearest > rounding.txt"), Say("DONE: rounded to nearest")],
            ),
            ("say why", vec![Ask("echo fairness > why.txt"), Say("All set.\n\n**DONE:** explained it")]),
        ],
    );
    let check =
        "test -f ~/set-up && grep -qx nearest rounding.txt || { echo must round to nearest; exit 1; }";
    world.write("check.sh", check);
    world.ok(&["project", "add", ".", "--setup", "touch ~/set-up", "--check", "sh ~/check.sh"]);
    world.ok(&["add", &format!("fix the rounding of refunds @{}", agent.name())]);

    assert_has(world.fails(1, &["task", "wait", "SHOP-1"]), &["Needs your approval", "echo down"]);
    let approval = world.await_approval("echo down > rounding.txt");
    assert_eq!(
        (&approval["task"], &approval["tool"], &approval["dangerous"]),
        (&json!("SHOP-1"), &json!("Bash"), &json!(false))
    );
    assert_eq!(world.task("SHOP-1")["blocked"], true);
    allow(&world, "echo down");
    allow(&world, "echo nearest");
    world.ok(&["task", "wait", "shop-1"]);
    let task = world.task("SHOP-1");
    assert_eq!(
        (&task["status"], &task["run"]["summary"]),
        (&json!("in_review"), &json!("rounded to nearest"))
    );
    assert_has(world.ok(&["task", "diff", "SHOP-1"]), &["+++ b/rounding.txt", "+nearest"]);

    world.ok(&["task", "comment", "SHOP-1", "Please say why.", "--send"]);
    allow(&world, "echo fairness");
    world.ok(&["task", "wait", "SHOP-1"]);
    world.ok(&["task", "merge", "SHOP-1"]);

    assert_eq!(world.sh("cat rounding.txt why.txt; git status --porcelain"), "nearest\nfairness");
    assert_has(
        world.read(".agentboard/vault/projects/shop/tasks/SHOP-1.md"),
        &["status: done", "explained it", "Merged into main"],
    );
    let [review] = model.prompts("say why").try_into().unwrap();
    assert_has(review.body, &["rounding of refunds", "must round to nearest"]);
    assert_eq!(world.json(&["session", "list"])[0]["state"], "exited");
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
    allow(&world, "echo x");
    // The second request is made while there is no daemon to hear it.
    let tool = world.reached("tool");
    world.kill_daemon();
    tool.open();
    allow(&world, "echo y");

    world.ok(&["task", "wait", &id]);
    assert_eq!(world.json(&["session", "list"])[0]["pid"], session["pid"]);
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.read("shop/once.txt"), "x\ny\n");
    assert_eq!(model.prompts("the task").len(), 1);
}

fn a_denied_request_does_not_run_and_the_agent_hears_why(agent: RealAgent) {
    let (world, model) =
        setup(agent, vec![("tidy", vec![Ask("rm -rf README"), Say("BLOCKED: may not delete")])]);
    let id = world.add("tidy");
    let approval = world.await_approval("rm -rf");
    assert_eq!(approval["dangerous"], true);
    world.ok(&["approval", "deny", &text(&approval["id"]), "--reason", "we need that file"]);
    assert_has(world.fails(1, &["task", "wait", &id]), &["may not delete"]);
    assert_has(model.tool_results(), &["we need that file"]);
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
    let mut terminal = world.attach(&world.session_of(&id));
    terminal.answer("1. Yes", "1");
    world.reached("first").open();

    let second = world.await_approval("touch second");
    assert_has(world.fails(1, &["approval", "allow", &text(&first["id"])]), &["answered in the terminal"]);
    assert_eq!(world.json(&["approval", "list"]), json!([second]));
    // With someone watching, the request is in the CLI's own dialog too, and can still be answered from outside.
    terminal.await_screen(|screen| {
        screen.split_once("touch second").is_some_and(|(_, below)| below.contains("1. Yes"))
    });
    allow(&world, "touch second");
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["first", "second"]));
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

fn a_turn_cut_short_by_an_error_a_limit_or_escape_is_noticed_and_explained(agent: RealAgent) {
    let rules = vec![("break", vec![Error(500)]), ("exhaust", vec![Limit]), ("ponder", vec![Hang])];
    let (world, model) = setup(agent, rules);
    let id = world.add("break");
    assert_has(world.fails(1, &["task", "wait", &id]), &["Its turn failed"]);

    world.ok(&["task", "comment", &id, "exhaust", "--send"]);
    assert_has(world.fails(1, &["task", "wait", &id]), &["Usage limit"]);
    let session = world.session_of(&id);
    assert_eq!(world.json(&["session", "show", &session])["state"], "limited");

    world.ok(&["task", "comment", &id, "ponder", "--send"]);
    model.await_prompt("ponder");
    let mut terminal = world.attach(&session);
    terminal.await_text("esc to interrupt");
    terminal.press("\x1b");
    assert_has(world.fails(1, &["task", "wait", &id]), &["interrupted"]);
}

fn a_message_arrives_whole_once_and_as_text(agent: RealAgent) {
    let (world, model) = setup(agent, vec![]);
    let session = world.start(agent.name(), &["!touch ~/ran"]);
    model.await_prompt("!touch ~/ran");
    let lines: Vec<String> = (1..=12).map(|n| format!("строка {n}: 横浜 🌊")).collect();
    let messages = [
        "/exit",
        "!touch ~/ran too",
        "cut\x1b[201~\r!touch ~/ran\x03",
        "ends in \\",
        "see @README",
        "-x",
        "exit",
        "# note",
        "& more",
        "?",
        "$skill",
        "family 👨‍👩‍👧 می‌خواهم",
        "/nosuch thing",
        "  /clear",
        &lines.join("\n"),
    ];
    for message in messages {
        world.ok(&["session", "send", &session, message, "--wait"]);
    }
    let arrived: Vec<String> = model
        .prompts("")
        .iter()
        .skip(1)
        .map(|prompt| prompt.text.trim_start_matches("Message:").trim().to_owned())
        .collect();
    assert_eq!(
        arrived,
        messages.map(|message| message.trim().replace('\x1b', "␛").replace('\r', "\n").replace('\x03', "␃"))
    );
    assert!(!world.path("ran").exists());
}

fn a_message_waits_for_a_draft_and_for_a_dialog(agent: RealAgent) {
    let (world, model) = setup(agent, vec![("now ask", vec![Ask("touch asked"), Say("OK")])]);
    let session = world.start(agent.name(), &[]);
    world.await_state(&session, "idle");
    let mut terminal = world.attach(&session);
    terminal.await_text("? for shortcuts");
    terminal.press("\x1b[200~my own draft\x1b[201~");
    terminal.await_text("my own draft");

    let sender = world.spawn(&["session", "send", &session, "from a script", "--wait"]);
    let held_by = |cause| {
        world
            .until(&["session", "show", &session], |it| it["outbox"][0]["reason"].to_string().contains(cause))
    };
    held_by("half typed");
    assert!(model.prompts("").is_empty());

    terminal.press("\r");
    assert_eq!(world.finish(sender).code, 0);
    assert!(model.prompts("my own draft").iter().all(|prompt| prompt.text.trim() == "my own draft"));
    model.await_prompt("from a script");

    world.ok(&["session", "send", &session, "now ask"]);
    terminal.await_text("1. Yes");
    let sender = world.spawn(&["session", "send", &session, "during the dialog", "--wait"]);
    held_by("dialog is answered");
    assert!(!world.path("shop/asked").exists() && model.prompts("during the dialog").is_empty());
    allow(&world, "touch asked");
    assert_eq!(world.finish(sender).code, 0);
    assert!(world.path("shop/asked").exists());
    assert_has(model.await_prompt("during the dialog").body, &["my own draft"]);
}

fn a_prompt_of_200_kb_arrives_whole(agent: RealAgent) {
    let (world, model) = setup(agent, vec![("line 00000", vec![Say("DONE: read it")])]);
    let description: String =
        (0..5000).map(|n| format!("line {n:05} of the specification, é 語\n")).collect();
    world.write("long.md", &description);
    world.ok(&["add", "read this", "--description-file", "../long.md"]);
    world.ok(&["task", "wait", "SHOP-1"]);
    let [prompt] = model.prompts("line 00000").try_into().unwrap();
    // Claude Code wraps the bulk of so long a paste in tags of its own.
    let arrived: String =
        prompt.text.lines().filter(|line| line.starts_with("line ")).flat_map(|line| [line, "\n"]).collect();
    assert!(
        description.len() >= 200_000 && arrived == description,
        "{} of {} bytes",
        arrived.len(),
        description.len()
    );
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

fn a_running_subagent_keeps_the_task_from_finishing(agent: RealAgent) {
    let delegate = match agent {
        Claude => Call(
            "Agent",
            json!({"description": "help", "prompt": "child work", "subagent_type": "general-purpose"}),
        ),
        Codex => {
            Call("spawn_agent", json!({"task_name": "sub", "message": "child work", "fork_turns": "none"}))
        }
    };
    let child = vec![Ask("gate child; touch by-child"), Say("finished")];
    let rules = vec![
        ("task-notification", vec![Say("DONE: heard back")]),
        ("delegate", vec![delegate, Say("DONE: delegated")]),
        ("", child),
    ];
    let (world, _model) = setup(agent, rules);
    world.ok(&["project", "add", ".", "--check", "test -f by-child"]);
    let id = world.add("delegate");
    allow(&world, "gate child");
    let child = world.reached("child");
    let task = world.until(&["task", "show", &id], |task| task["reason"] == "Waiting for its subagents.");
    assert_eq!((&task["run"]["phase"], &task["run"]["check"]), (&json!("working"), &json!(null)));
    let subagents =
        || world.json(&["session", "show", &world.session_of(&id)])["subagents"].as_array().unwrap().len();
    assert_eq!(subagents(), 1);
    child.open();
    assert_eq!(world.json(&["task", "wait", &id])["run"]["check"]["result"], "passed");
    assert_eq!(subagents(), 0);
}

fn a_question_needs_a_person(agent: RealAgent) {
    let options = json!([{"label": "Red", "description": "warm"}, {"label": "Blue", "description": "cold"}]);
    let question = match agent {
        Claude => Call(
            "AskUserQuestion",
            json!({"questions": [{"question": "Which colour?", "header": "Colour", "options": options, "multiSelect": false}]}),
        ),
        Codex => Call(
            "request_user_input_async",
            json!({"questions": [{"title": "Which colour?", "options": ["Red", "Blue"]}]}),
        ),
    };
    let (world, model) = setup(
        agent,
        vec![("paint", vec![question, Say("I asked.")]), ("carry on", vec![Say("DONE: did it")])],
    );
    let id = world.add("paint");
    world.until(&["task", "show", &id], |task| {
        task["blocked"] == true && text(&task["reason"]).contains("Which colour?")
    });
    assert_eq!(world.json(&["approval", "list"]), json!([]));

    world.ok(&["task", "comment", &id, "carry on", "--send"]);
    if agent == Claude {
        // Its question is a dialog, which the comment must not answer.
        let session = world.session_of(&id);
        world.until(&["session", "show", &session], |it| {
            it["outbox"].to_string().contains("dialog is answered")
        });
        let mut terminal = world.attach(&session);
        terminal.answer("enter to select", "2");
        world.await_phase(&id, "working");
        world.until(&["session", "show", &session], |it| it["outbox"] == json!([]) && it["atRest"] == true);
        assert_has(model.tool_results(), &["Blue"]);
    } else {
        world.ok(&["task", "wait", &id]);
    }
}

fn light_and_heavy_markers_choose_the_model(agent: RealAgent) {
    let (world, model) = setup(agent, vec![("job", vec![Say("DONE: it")])]);
    world.ready("small job !");
    world.ready("large job !!");
    let (light, heavy) = if agent == Claude { ("haiku", "opus") } else { ("luna", "astra") };
    assert_has(model.await_prompt("small job").model, &[light]);
    assert_has(model.await_prompt("large job").model, &[heavy]);
}

fn the_users_own_settings_are_used_and_left_alone(agent: RealAgent) {
    let (world, model) = setup(agent, vec![("job", vec![Say("DONE: it")])]);
    let (file, settings) = match agent {
        Claude => {
            let hooks = json!({"Stop": [{"hooks": [{"type": "command", "command": "touch ~/own-hook"}]}]});
            (".claude/settings.json", json!({"hooks": hooks}).to_string())
        }
        Codex => {
            (".codex/config.toml", format!("model = 'gpt-6-luna'\n{}", world.read(".codex/config.toml")))
        }
    };
    world.write("dotfiles/settings", &settings);
    world.sh(&format!("mkdir -p ~/.claude; ln -sf ~/dotfiles/settings ~/{file}"));
    let id = world.ready("job");
    assert!(world.path(file).is_symlink());
    assert!(!world.read(file).contains("agentboard"), "{}", world.read(file));
    assert_eq!(world.sh(&format!("git -C {} status --porcelain --ignored", world.worktree(&id))), "");
    match agent {
        Claude => assert!(world.path("own-hook").exists()),
        Codex => assert_eq!(model.await_prompt("job").model, "gpt-6-luna"),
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
    allow(&world, "nested.sh");
    let nested = world.reached("nested");
    let session = world.json(&["session", "show", &world.session_of(&id)]);
    assert!(session["state"] == "working" && session["conversation"] != "nested", "{session}");
    assert_has(world.sh("cat ~/.agentboard/sessions/*/*/signals.jsonl"), &["DONE: nested"]);
    nested.open();
    assert_eq!(world.json(&["task", "wait", &id])["run"]["summary"], "the real end");
}

fn an_agent_resolves_a_conflict_without_writing_to_git(agent: RealAgent) {
    let resolve = vec![Run("grep -q '<<<<<<<' README && echo both > README"), Say("DONE: kept both")];
    let (world, _model) = setup(
        agent,
        vec![("rewrite", vec![Run("echo agent > README"), Say("DONE: it")]), ("conflicts with", resolve)],
    );
    world.write(".claude/settings.json", r#"{"permissions": {"allow": ["Bash"]}}"#);
    let id = world.ready("rewrite");
    world.sh("echo mine > README; touch other; git add .; git commit -qm Mine");
    assert_has(world.fails(1, &["task", "merge", &id]), &["conflicts with main in README"]);

    world.ok(&["task", "comment", &id, "Keep both.", "--send"]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["README"]));
    world.ok(&["task", "wait", &id]);
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh("cat README; ls"), "both\nREADME\nother");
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
        allow(&world, request);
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

fn a_follow_up_has_the_landed_tasks_conversation_in_a_worktree_of_its_own(agent: RealAgent) {
    let rules = vec![
        ("and another", vec![Ask("cp a b"), Say("DONE: copied")]),
        ("the first", vec![Ask("touch a"), Say("The word is marmalade.\nDONE: made a")]),
    ];
    let (world, model) = setup(agent, rules);
    let id = world.add("the first");
    allow(&world, "touch a");
    world.ok(&["task", "wait", &id]);
    world.ok(&["task", "merge", &id]);
    world.ok(&["clean", "--yes"]);
    world.ok(&["session", "clear"]);

    world.ok(&["task", "follow-up", &id, "and another"]);
    allow(&world, "cp a b");
    world.ok(&["task", "wait", "SHOP-2"]);
    assert_has(model.await_prompt("and another").body, &["marmalade"]);
    assert_eq!(world.json(&["task", "diff", "SHOP-2"])["files"], json!(["b"]));
    let conversation =
        |id: &str| text(&world.json(&["session", "show", &world.session_of(id)])["conversation"]);
    assert_ne!(conversation(&id), conversation("SHOP-2"));
}

fn the_timeline_and_the_preview_tell_what_the_agent_did(agent: RealAgent) {
    let (world, _model) =
        setup(agent, vec![("the task", vec![Ask("echo printed | tr p P; touch a"), Say("DONE: all said")])]);
    let id = world.add("the task");
    let approval = world.await_approval("echo printed");
    let task = world.task(&id);
    assert_eq!((&task["attention"], &task["run"]["approval"]), (&json!("approval"), &approval["id"]));
    allow(&world, "echo printed");
    world.ok(&["task", "wait", &id]);

    let timeline = world.json(&["session", "timeline", &world.session_of(&id)]);
    let entries: Vec<String> = timeline
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{}: {}", text(&it["kind"]), text(&it["text"]).lines().next().unwrap()))
        .collect();
    let expected = [
        "prompt: the task",
        "command: echo printed | tr p P; touch a",
        "approval: Asked for approval: echo printed | tr p P; touch a",
        "approval: Allowed",
        "output: Printed",
        "message: DONE: all said",
    ];
    assert_eq!(entries, expected);
    let mut terminal = world.attach(&world.session_of(&id));
    terminal.await_text("all said");
    world.ok(&["session", "show", &world.session_of(&id)]);
    let preview = world.call("GET", "/live", json!(null))["previews"][0]["lines"].to_string();
    assert!(preview.contains("said") && !preview.contains("────"), "{preview}");
}

#[test]
fn claude_reads_an_attachment_without_asking() {
    let (world, model) = setup(
        Claude,
        vec![("look at it", vec![Call("Read", json!({"file_path": "{linked}"})), Say("DONE: seen")])],
    );
    world.write("note.txt", "the attached words");
    world.sh("agentboard add 'look at it' --attach ~/note.txt; agentboard task wait SHOP-1");
    assert_has(model.tool_results(), &["the attached words"]);
}
