//! Managing sessions.

use super::*;
use crate::support::*;

/// Stopped sessions with these titles and groups.
fn stopped(world: &World, sessions: &[(&str, &str)]) {
    for (title, group) in sessions {
        let group = if group.is_empty() { vec![] } else { vec!["--group", group] };
        world.ok(&["session", "stop", &world.start("shell", &[&["--title", title], &group[..]].concat())]);
    }
}

#[test]
fn a_session_is_started_previewed_attached_to_and_left_and_keys_typed_ahead_land_in_the_form() {
    let world = world();
    let mut tui = open(&world);
    tui.await_text("No sessions yet.");
    tui.then(&format!("ndone and dusted\t\x1b[D\t~/gone{SUBMIT}"), "There is no folder");
    tui.press(&format!("{CLEAR}{SUBMIT}"));
    tui.await_cursor("○ done and dusted");
    let id = each(&world.json(&["session", "list"]), "id").concat();

    tui.then(&format!("oecho $((6 * 7))th{ENTER}"), "42th");
    tui.press(ENTER);
    tui.await_screen(|screen| !screen.contains("Inbox") && screen.contains("42th"));
    tui.then("stty size\r", "40 120");
    tui.then(DETACH, "? help");
    tui.await_text("40 120");
    assert!(world.session(&id)["exit"].is_null());

    tui.press(ENTER);
    tui.await_screen(|screen| !screen.contains("Inbox") && screen.contains("40 120"));
    tui.then("exit 3\r", "■ done and dusted");
    tui.press(ENTER);
    tui.await_screen(|screen| !screen.contains("Inbox"));
    tui.then("echo $((7 * 7))th\r", "49th");
    tui.then(DETACH, "? help");
    tui.press("q");
    assert_eq!(tui.finish(), 0);
    assert!(world.session(&id)["exit"].is_null());
}

#[test]
fn sessions_and_groups_are_renamed_moved_reordered_and_folded() {
    let world = world();
    stopped(&world, &[("one", ""), ("two", ""), ("three", "")]);
    let mut tui = open(&world);
    tui.press("JJ");
    tui.await_rows(&["■ two", "■ three", "■ one"]);
    tui.press(&format!("Kr{CLEAR}uno{ENTER}"));
    tui.await_rows(&["■ two", "■ uno", "■ three"]);

    tui.press(&format!("gwork{ENTER}gbilling{ENTER}g{CLEAR}play{ENTER}"));
    tui.press("K");
    tui.await_rows(&["■ two", "■ uno", "■ three", "▾ play", "▾ work", "  ▾ billing"]);
    tui.press("J");
    tui.await_rows(&["■ two", "■ uno", "■ three", "▾ work", "  ▾ billing", "▾ play"]);
    tui.press(&format!("ggMbil{ENTER}"));
    tui.await_rows(&["■ uno", "■ three", "▾ work", "  ▾ billing", "    ■ two", "▾ play"]);
    tui.await_cursor("two");

    tui.press(&format!("2P~/shop\t\t3{SUBMIT}"));
    tui.await_text("Tasks at once: 3");
    tui.await_text("Folder: ~/shop");
    tui.press("1hq");
    tui.finish();
    let mut tui = open(&world);
    tui.await_rows(&["■ uno", "■ three", "▸ work", "▾ play"]);
    tui.press(&format!("/wo bling{ENTER}"));
    tui.await_cursor("two");
    tui.press(&format!("1r{CLEAR}job{ENTER}"));
    world.until(&["session", "list"], |list| list[0]["group"] == "job/billing");
}

#[test]
fn deleting_and_archiving_are_undone_and_filters_show_one_state() {
    let world = world();
    stopped(&world, &[("old", "")]);
    let idle = world.start("shell", &["--title", "calm"]);
    world.start("script", &["--title", "broken", "exit 1"]);
    let mut tui = open(&world);
    let all = ["■ old", "○ calm", "✕ broken"];
    tui.await_rows(&all);
    for (key, rows) in [("#", &all[1..2]), ("&", &all[2..]), ("0", &all[..])] {
        tui.press(key);
        tui.await_rows(rows);
    }
    tui.then("!", "No session is like that.");

    tui.press("0ggA");
    tui.await_rows(&all[1..]);
    tui.press("^");
    tui.await_rows(&all[..1]);
    tui.press("U");
    tui.await_rows(&all);

    tui.then("jd", "Delete calm?");
    tui.press("nu");
    tui.await_cursor("◐ calm");
    assert!(world.session(&idle)["exit"].is_null());
    tui.then("udy", "Ctrl+Z undoes that.");
    tui.await_rows(&["■ old", "✕ broken"]);
    tui.press(UNDO);
    tui.await_rows(&all);
    tui.press("D");
    tui.await_rows(&["■ old", "■ calm", "✕ broken"]);
    tui.press("R");
    tui.await_rows(&all);
}

#[test]
fn one_key_goes_to_each_need_and_a_dangerous_request_is_never_allowed_by_it() {
    let world = fake_shop();
    world.start("fake", &["--title", "quiet"]);
    for (title, prompt) in [
        ("mild", "run 'touch ~/mild'"),
        ("wild", "run 'touch ~/wild; rm -rf ~/nothing'"),
        ("curious", "choose 'Which colour?' red blue"),
    ] {
        world.await_state(&world.start("fake", &["--title", title, "--group", "work", prompt]), "waiting");
    }
    let mut tui = open(&world);
    tui.then("1h", "▸ work");
    tui.press(" ");
    tui.await_cursor("◐ mild");
    // At once, or from the dialog if it had only just been shown.
    tui.then("ay", "The request is allowed.");
    world.until(&["session", "list"], |list| list[1]["state"] == "idle");
    assert!(world.path("mild").exists());

    tui.press("gg ");
    tui.await_cursor("◐ wild");
    tui.then("a", "wild asks");
    tui.then(&format!("ay{ENTER}"), "The request is denied.");
    world.until(&["session", "list"], |list| list[2]["state"] == "idle");
    assert!(!world.path("wild").exists());

    tui.press("gg ");
    tui.await_cursor("◐ curious");
    tui.then(&format!("o2{ENTER}"), "Answered.");
    let curious = text(&world.until(&["session", "list"], |list| list[3]["state"] == "idle")[3]["id"]);
    assert_has(world.ok(&["session", "timeline", &curious]), &["blue"]);
}

#[test]
fn a_worktree_session_gets_a_server_and_a_skill_hands_on_its_reply_and_is_merged() {
    let world = world();
    world.configure(
        "[agents.fake]\ncommand = ['acp-agent']\nacp = true\n[mcp.notes]\ncommand = ['mcp-server']",
    );
    world.write("tidy/SKILL.md", "---\nname: tidy\ndescription: Keeps things neat\n---\n");
    world.sh("agentboard project add . --agent fake && agentboard skill add ~/tidy");
    let other = world.start("fake", &["--title", "listener"]);
    let mut tui = open(&world);
    tui.press(&format!("nwriter\t\t\t\t \t\t\techo new > made; say 'I made it'{ENTER}"));
    tui.await_cursor("◐ writer");
    tui.then("c", "to your terminal's clipboard");
    assert_has(String::from_utf8_lossy(&tui.written), &["\x1b]52;c;SSBtYWRlIGl0"]);
    tui.then(&format!("xlis{ENTER}say Got{SUBMIT}"), "on its way to listener");
    world.until(&["session", "timeline", &other], |it| it.to_string().contains("I made it"));

    tui.then(&format!("m{ENTER} {ENTER}"), "Restarted 1 session");
    tui.then("=", "notes");
    tui.escape();
    tui.then("s", "Keeps things neat");
    tui.then(&format!(" {ENTER}"), "Saved.");
    assert_eq!(world.json(&["skill", "list"])[0]["projects"][0], "shop");

    world.until(&["session", "list"], |list| list[1]["atRest"] == true);
    tui.then(&format!("W{ENTER}"), "SHOP-1: ");
    assert_eq!(world.read("shop/made"), "new\n");
}

#[test]
fn the_mouse_selects_opens_and_scrolls_and_keys_can_be_changed_without_leaving() {
    let mut world = world();
    world.set_env("EDITOR", "cat ~/more >>");
    stopped(&world, &[("one", ""), ("two", "work")]);
    let mut tui = open(&world);
    tui.click(0, "two");
    tui.await_cursor("two");
    tui.press("\x1b[<64;3;3M");
    tui.await_cursor("work");
    tui.click(0, "▾ work");
    tui.await_rows(&["■ one", "▸ work"]);
    tui.click(2, "■ one");
    tui.click(0, "Edit its notes");
    tui.then(&format!("Come back to this{ENTER}"), "Notes: Come back to this");
    tui.click(0, "Inbox");
    tui.await_text("Nothing needs you.");

    world.write("more", "\n[tui.keys]\ndelete = 'F2 ctrl+k'\nrename = 'd'\nfly = 'x'\n");
    tui.escape();
    tui.then("S", "`fly` is no command");
    tui.await_text("F2 delete");
    tui.press(&format!("d!{ENTER}"));
    tui.await_rows(&["■ one!", "▸ work"]);
    tui.press("\x0by");
    tui.await_rows(&["▸ work"]);
}

#[test]
fn a_draft_is_kept_for_its_own_session_and_a_message_resumes_one_that_has_ended() {
    let world = world();
    stopped(&world, &[("twin", ""), ("twin", "")]);
    let mut tui = open(&world);
    tui.then("oecho $((6 * 7))th", "this starts it again");
    tui.escape();
    tui.then("joother", "│ other");
    tui.escape();
    world.ok(&["session", "rename", world.json(&["session", "list"])[0]["id"].as_str().unwrap(), "Renamed"]);
    tui.await_text("Renamed");
    tui.then(&format!("ko{ENTER}"), "42th");
    tui.then("q", "What you wrote in “Message to twin”");
}

#[test]
fn a_conversation_whose_folder_is_gone_is_found_and_resumed_elsewhere() {
    let world = world();
    world.script("bin/claude", r#"case "$*" in *--resume*old-talk*) echo "Back in ${PWD##*/}"; cat;; esac"#);
    let said = serde_json::json!({"type": "user", "timestamp": now(), "cwd": "/gone", "message": {"content": "Is marmalade jam?"}});
    world.write(".claude/projects/any/old-talk.jsonl", &format!("{said}\n"));
    let mut tui = open(&world);
    tui.then("Gmarmal", "You: Is marmalade jam?");
    tui.await_text("› marmal");
    tui.answer("Search every conversation", ENTER);
    tui.then(ENTER, "Back in shop");
}

#[test]
fn alt_keys_stay_within_a_group() {
    let world = world();
    stopped(&world, &[("one", "a"), ("two", "a"), ("three", "a"), ("thrice", "b")]);
    let mut tui = open(&world);
    tui.press("1j");
    for (keys, row) in [
        ("\x1bG", "three"),
        ("\x1bj\x1bk", "two"),
        ("\x1bg", "one"),
        ("\x1b2", "two"),
        ("\x1b/thr\r", "three"),
    ] {
        tui.press(keys);
        tui.await_cursor(row);
    }
}

#[test]
fn a_session_is_set_up_again_duplicated_and_followed_by_one_like_it() {
    let world = shop(&["--setup", "echo once >> ~/set-ups"]);
    let id = world.start("shell", &["--title", "First", "--worktree", "--group", "work"]);
    world.await_state(&id, "idle");
    let mut tui = open(&world);
    tui.then("i", "No agent was found in tmux.");
    tui.then("jb", "Restarted First.");
    world.await_state(&id, "idle");
    assert_eq!(world.read("set-ups"), "once\nonce\n");

    tui.then("N", "Started shell in shop");
    tui.press("C");
    let all = world.until(&["session", "list"], |list| each(list, "id").len() == 3);
    assert_eq!([each(&all, "group"), each(&all, "agent")], [["work"; 3], ["shell"; 3]]);
    assert_eq!(text(&all[2]["dir"]), world.path("shop").display().to_string());
}
