use agentboard_model::{
    Time, ToolKind,
    status::{AgentEvent, Composer, Heard, Request, Tool},
};
use agentboard_terminal::Screen;

use super::*;

fn agent(name: &str) -> Agent {
    Agent::named(name, &Settings::default())
}

/// Text between `~` signs is dim, and `_` is the cursor.
fn seen(name: &str, screen: &str) -> Seen {
    let (cursor_row, screen) = (screen.lines().position(|line| line.contains('_')), screen.replace('_', ""));
    let solid = |line: &str| line.split('~').step_by(2).collect::<String>();
    let lines: Vec<String> = screen.lines().map(|line| line.replace('~', "")).collect();
    agent(name).see(&Screen {
        lines,
        solid_lines: screen.lines().map(solid).collect(),
        cursor_row,
        ..Screen::default()
    })
}

#[test]
fn a_placeholder_is_no_draft_and_a_menu_is_no_composer() {
    for (inside, expected) in [
        ("❯\u{a0}", Composer::Empty),
        ("❯ T~ry something~", Composer::Empty),
        ("❯ x", Composer::Draft),
        ("❯ \n  second line", Composer::Draft),
        (" Proceed?\n ❯ 1. Yes", Composer::Absent),
    ] {
        assert_eq!(
            seen("claude", &format!("❯ earlier\n──────\n{inside}\n──────\n  footer")).composer,
            expected,
            "{inside}"
        );
    }
}

#[test]
fn a_preview_ends_with_the_work_and_not_with_the_spinner_or_the_composer() {
    let screens = [
        (
            "claude",
            "● Running tests\n\n* Beaming… (1s)\n  ⎿  Tip: Start small\n     ◐ medium · /effort\n────\n❯ \n────\n  footer",
        ),
        ("codex", "▸ Running tests\n◦ Working (2s • esc to interrupt)\n────\n› Ask\n────\n  footer"),
    ];
    for (name, screen) in screens {
        let lines: Vec<String> = screen.lines().map(str::to_owned).collect();
        assert_eq!(
            agent(name).telling_rows(&Screen { solid_lines: lines.clone(), lines, ..Screen::default() }),
            [0],
            "{name}"
        );
    }
}

#[test]
fn a_composer_without_rules_is_found_by_the_cursor() {
    for (bottom, expected) in [
        ("› _~Ask anything~", Composer::Empty),
        ("›⠁_~Ask anything~ ⠈\n ⠄ ⠂", Composer::Empty),
        ("› one\n\n  three_", Composer::Draft),
        ("› _\n  below the cursor", Composer::Draft),
        ("› 1. Yes, proceed (y)", Composer::Absent),
    ] {
        assert_eq!(
            seen("codex", &format!("› earlier\n\n{bottom}\n\n  footer")).composer,
            expected,
            "{bottom}"
        );
    }
}

#[test]
fn enter_is_offered_only_while_trusting_is_selected() {
    let dialog = |choices| seen("claude", &format!("──────\n Trust this repository?\n{choices}")).trust_key;
    assert_eq!(dialog(" ❯ No, exit\n   Yes, I trust this repository"), Some("\x1b[B"));
    assert_eq!(dialog("   No, exit\n ❯ Yes, I trust this repository"), Some("\r"));
}

#[test]
fn a_conversation_that_quotes_a_dialog_is_not_one() {
    assert_eq!(seen("codex", "• Trust this folder?\n──────\n› ~Ask~\n──────").dialog, None);
}

#[test]
fn a_key_answers_only_the_request_that_is_on_the_screen() {
    let request = Request {
        tool: Tool::new("Bash", ToolKind::Command, "touch a"),
        text: "touch a".into(),
        ..Request::default()
    };
    let keys = |command: &str| {
        let screen = ["  ▸ Running touch a", "  Would you like to run it?", command, "› 1. Yes, proceed (y)"];
        agent("codex").keys(&request, true, &screen.map(String::from))
    };
    assert_eq!((keys("  $ touch a"), keys("  $ touch a b"), keys("  $ rm b")), (Some("y"), None, None));

    let keys = |command: &str| {
        let screen =
            ["touch a", "──────", " Bash command", "╌╌╌╌", command, "╌╌╌╌", " Do you want to proceed?"];
        agent("claude").keys(&request, true, &screen.map(String::from))
    };
    assert_eq!((keys(" touch a"), keys(" touch a b"), keys(" rm b; touch a")), (Some("1"), None, None));

    let keys = |command: &str| {
        let command = format!("│ │ {command} │ │");
        let screen =
            ["╭──╮", "│ ? Shell touch a │", "│ ╭─╮ │", &command, "│ ╰─╯ │", "│ ● 1. Allow once │", "╰──╯"];
        agent("gemini").keys(&request, true, &screen.map(String::from))
    };
    assert_eq!((keys("touch a"), keys("touch a b"), keys("rm b; touch a")), (Some("1"), None, None));
}

#[test]
fn a_message_cannot_become_a_command_or_end_its_own_paste() {
    assert_eq!(agent("claude").pastes("!rm x\x1b[201~\r/quit\\"), [" !rm x␛[201~\n/quit\\ "]);
    assert_eq!(agent("mine").pastes("/exit"), ["Message: /exit"]);
    assert_eq!(agent(SHELL).pastes("/bin/ls\x03"), ["/bin/ls␃"]);
}

#[test]
fn a_long_message_goes_whole_in_small_pastes() {
    let message = format!("{}\n{}", "語".repeat(1500), "line\n".repeat(20));
    let parts = agent("claude").pastes(&message);
    assert_eq!(parts.concat().trim_end(), message.trim_end());
    assert!(parts.iter().all(|part| part.chars().count() <= 600 && part.matches('\n').count() < 3));
}

#[test]
fn a_request_shows_all_of_its_input() {
    let payload = r#"{"hook_event_name": "PermissionRequest", "tool_name": "Write",
                      "tool_input": {"file_path": "/a/b.txt", "content": "one\ntwo"}}"#;
    let Some(AgentEvent::Asks(Request { tool, text, hidden, .. })) = event("claude", payload) else {
        panic!()
    };
    assert_eq!(
        (tool.summary.as_str(), text.as_str(), hidden),
        ("Write /a/b.txt", "/a/b.txt\ncontent: one\ntwo", false)
    );
}

#[test]
fn a_patch_names_every_file_that_it_touches() {
    let patch =
        r"*** Begin Patch\n*** Update File: a\n*** Move to: ../b\n  *** Delete File: c\n*** End Patch";
    let payload = format!(
        r#"{{"hook_event_name": "PermissionRequest", "tool_name": "apply_patch", "tool_input": {{"command": "{patch}"}}}}"#
    );
    let Some(AgentEvent::Asks(request)) = event("codex", &payload) else { panic!() };
    assert_eq!(request.files, ["a", "../b", "c"]);
}

#[test]
fn a_payload_that_we_do_not_know_is_a_doubt_and_changes_no_state() {
    for name in ["claude", "codex", "gemini", "opencode"] {
        for payload in [
            "",
            "junk",
            "{}",
            r#"{"hook_event_name": "Novel"}"#,
            r#"{"hook_event_name": "Stop", "prompt": 1}"#,
        ] {
            assert!(matches!(event(name, payload), Some(AgentEvent::Doubt(_))), "{name}: {payload}");
        }
    }
}

#[test]
fn the_lowest_line_that_a_pattern_matches_decides() {
    let matched =
        |screen: &str| agent("aider").match_screen(&screen.lines().map(String::from).collect::<Vec<_>>());
    let asked = "Create new file? (Y)es/(N)o [Yes]:";
    assert_eq!(matched(&format!("> add it\n{asked}")), Some(Matched::Waiting(asked.into())));
    assert_eq!(matched(&format!("{asked} n\n>")), Some(Matched::Idle));
    assert_eq!(matched("> add it\n  ░█  Waiting for a model"), Some(Matched::Working));
    assert_eq!(matched("Aider v1"), Some(Matched::Unknown));
}

#[test]
fn a_pattern_may_end_in_the_space_after_a_prompt() {
    let settings = toml::from_str("agents.mine.screen.idle = ['^> $']").unwrap();
    assert_eq!(Agent::named("mine", &settings).match_screen(&[">".into()]), Some(Matched::Idle));
}

fn event(name: &str, payload: &str) -> Option<AgentEvent> {
    Some(agent(name).report(payload, Time::default(), &Heard::default())?.event)
}
