//! What is said to an agent, and what it is given.

use super::*;

with_clis! {
    a_message_arrives_whole_once_and_as_text: claude codex gemini;
    a_message_waits_for_a_draft_and_for_a_dialog: claude codex copilot, gemini;
    a_prompt_of_200_kb_arrives_whole: claude codex, gemini;
    an_attachment_is_read_without_asking: claude, gemini;
    light_and_heavy_markers_choose_the_model: claude codex, gemini;
    the_users_own_settings_are_used_and_left_alone: claude codex;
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
        .map(|prompt| prompt.text.trim_start_matches("Message:").trim().replace("\\@", "@"))
        .collect();
    assert_eq!(
        arrived,
        messages.map(|message| message.trim().replace('\x1b', "␛").replace('\r', "\n").replace('\x03', "␃"))
    );
    assert!(!world.path("ran").exists());
}

#[test]
fn a_message_arrives_once_in_a_cli_so_busy_that_it_takes_enter_for_a_new_line() {
    let (mut world, model) = (world(), ScriptedModel::start(vec![]));
    world.install_agent(Gemini, &model, true);
    // It ignores Enter for 40 ms after a paste, and on a busy machine for far longer.
    let slow = "const after = setTimeout; setTimeout = (run, ms, ...rest) => after(run, ms === 40 ? 1000 : ms, ...rest)";
    world.write("slow.cjs", slow);
    world.set_env("NODE_OPTIONS", format!("--require {}", world.path("slow.cjs").display()));
    let session = world.start("gemini", &[]);
    world.ok(&["session", "send", &session, "late enter", "--wait"]);
    assert_eq!(model.prompts("late enter").len(), 1);
}

fn a_message_waits_for_a_draft_and_for_a_dialog(agent: RealAgent) {
    let (world, model) = setup(agent, vec![("now ask", vec![Ask("touch asked"), Say("OK")])]);
    let session = world.start(agent.name(), &[]);
    world.await_state(&session, "idle");
    let mut terminal = world.attach(&session);
    terminal.await_text(match agent {
        Claude => "manual mode on",
        Codex | Gemini => "? for shortcuts",
        _ => "Enter sends",
    });
    world.record(&session, "ready");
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
    terminal.await_text(yes(agent));
    let sender = world.spawn(&["session", "send", &session, "during the dialog", "--wait"]);
    held_by("dialog is answered");
    assert!(!world.path("shop/asked").exists() && model.prompts("during the dialog").is_empty());
    world.allow("touch asked");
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

fn an_attachment_is_read_without_asking(agent: RealAgent) {
    let tool = if agent == Claude { "Read" } else { "read_file" };
    let (world, model) = setup(
        agent,
        vec![("look at it", vec![Call(tool, json!({"file_path": "{linked}"})), Say("DONE: seen")])],
    );
    world.write("note.txt", "the attached words");
    world.sh("agentboard add 'look at it' --attach ~/note.txt; agentboard task wait SHOP-1");
    assert_has(model.tool_results(), &["the attached words"]);
}

fn light_and_heavy_markers_choose_the_model(agent: RealAgent) {
    let (world, model) = setup(agent, vec![("job", vec![Say("DONE: it")])]);
    world.ready("small job !");
    world.ready("large job !!");
    let (light, heavy) = match agent {
        Claude => ("haiku", "opus"),
        Codex => ("luna", "astra"),
        _ => ("lite", "pro"),
    };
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
        _ => (".codex/config.toml", format!("model = 'gpt-6-luna'\n{}", world.read(".codex/config.toml"))),
    };
    world.write("dotfiles/settings", &settings);
    world.sh(&format!("mkdir -p ~/.claude; ln -sf ~/dotfiles/settings ~/{file}"));
    let id = world.ready("job");
    assert!(world.path(file).is_symlink());
    assert!(!world.read(file).contains("agentboard"), "{}", world.read(file));
    assert_eq!(world.sh(&format!("git -C {} status --porcelain --ignored", world.worktree(&id))), "");
    match agent {
        Claude => assert!(world.path("own-hook").exists()),
        _ => assert_eq!(model.await_prompt("job").model, "gpt-6-luna"),
    }
}
