//! The board, the inbox and reviews.

use super::*;
use crate::support::*;

#[test]
fn a_first_task_is_written_reviewed_commented_on_and_merged() {
    let world = world();
    world.configure("[agents.fake]\ncommand = ['acp-agent']\nacp = true");
    world.write("acp-results", "case $REQUEST in *'Say hello'*) echo hello > greeting;; esac; case $REQUEST in *session/prompt*) say 'DONE: It greets.';; esac");
    let mut tui = open(&world);
    tui.then("Bn", "becomes your first project");
    tui.then(&format!("echo helo > greeting; seq 3 > numbers @fake{ENTER}"), "Added SHOP-1.");
    tui.await_text("1 needs you");
    tui.then(" ", "2 files, +4 −0");
    tui.then(ENTER, "1 + helo");

    tui.then(&format!("\tjjcSay hello{ENTER}"), "greeting:1, not sent yet");
    tui.then("q", "Your review, with 1 comment, has not been sent");
    tui.then(&format!("no{ENTER}"), "1 + hello");
    assert_has(&world.task("SHOP-1")["comments"][1]["text"], &["`greeting`, line 1:", "helo", "Say hello"]);
    tui.await_text("m merge");
    tui.then("m", "2 files, +4 −0, onto main");
    tui.press(&format!("{CLEAR}Greet{ENTER}"));
    world.await_phase("SHOP-1", "landed");
    assert_eq!(world.read("shop/greeting"), "hello\n");
    assert_has(world.sh("git log --format=%B"), &["Greet"]);
    tui.then("B", "Done 1");
    tui.await_cursor("✓ SHOP-1");
}

#[test]
fn a_comment_that_is_begun_on_no_line_is_about_the_whole_and_its_letters_are_no_keys() {
    let world = shop(&[]);
    let id = world.ready("echo one > a");
    let mut tui = open(&world);
    tui.then(&format!("I{ENTER}"), "1 + one");
    tui.then("c", "Reply to SHOP-1");
    tui.press(&format!("hm{ENTER}"));
    let task = world.until(&["task", "show", &id], |it| it["comments"].to_string().contains("hm"));
    assert_ne!(task["run"]["phase"], "landed");
}

#[test]
fn work_that_has_changed_since_it_was_read_is_not_merged() {
    let world = shop(&[]);
    let id = world.ready("echo one > a");
    let mut tui = open(&world);
    tui.then(&format!("I{ENTER}m"), "Merge SHOP-1");
    world.write(format!("{}/a", world.worktree(&id)), "two\n");
    tui.then(ENTER, "has changed since you read it");
    assert!(!world.path("shop/a").exists());
    tui.await_text("1 + two");
}

#[test]
fn pasted_lines_become_tasks_that_are_moved_answered_and_deleted_and_a_draft_outlasts_escape() {
    let world = shop(&[]);
    let mut tui = open(&world);
    tui.then("B\x1b[200~touch a #night\rtouch b !\x1b[201~", "light model");
    tui.escape();
    tui.then(&format!("n\t\x1b[D{SUBMIT}"), "Backlog 2");
    tui.await_cursor("SHOP-1");
    tui.press("J");
    world.until(&["task", "list"], |list| list[0]["order"].as_f64() > list[1]["order"].as_f64());
    tui.then("L", "In review 1");
    tui.await_cursor("◐ SHOP-1");
    tui.then("L", "it has not landed");
    tui.then("xy", "Ctrl+Z undoes that.");
    assert_eq!(world.phase("SHOP-1"), "discarded");
    tui.then(UNDO, "In review 1");

    world.ok(&["task", "flag", "SHOP-2", "Which b?"]);
    // The cursor stays on what the inbox had first.
    tui.await_text("2 need you");
    tui.press("I");
    tui.await_cursor("SHOP-2");
    tui.then(&format!("oThe small one{ENTER}"), "1 needs you");
    assert_has(world.ok(&["task", "show", "SHOP-2"]), &["The small one"]);

    tui.then(&format!("/touch b{ENTER}dy"), "Backlog 0");
    tui.then(UNDO, "Backlog 1");
}

#[test]
fn the_cursor_follows_its_card_after_another_was_deleted_and_all_of_a_long_line_can_be_read() {
    let world = shop(&[]);
    world.ok(&["add", "--backlog", "true\nseq -s , 3000 > long\ntrue"]);
    let mut tui = open(&world);
    tui.then("BdyL", "In review 1");
    tui.await_cursor("SHOP-2");
    tui.then(ENTER, "1,2,3,");
    tui.then(&"j".repeat(70), "2999,3000");
}

#[test]
fn a_lapsed_sign_in_is_renewed_and_a_plan_approved_from_the_inbox() {
    let world = world();
    world.script(
        "bin/opencode",
        "case $1 in auth) echo Code?; read code; cp ~/after ~/acp-results ;; acp) exec acp-agent ;; esac",
    );
    world.configure("[agents.fake]\ncommand = ['acp-agent']\nacp = true\nplan = []");
    world.ok(&["project", "add", ".", "--agent", "fake"]);
    world.ok(&[
        "add",
        "--plan",
        "case $REQUEST in *'Carry it out'*) touch made;; esac; say 'First, think.' 'DONE: it'",
    ]);
    let mut tui = open(&world);
    tui.then("I", "1 needs you");
    tui.then("a", "The plan for SHOP-1");
    tui.await_text("First, think.");
    tui.press("y");
    world.await_phase("SHOP-1", "ready");
    assert_eq!(world.json(&["task", "diff", "SHOP-1"])["files"][0], "made");
    world.ok(&["task", "discard", "SHOP-1"]);

    world.write("acp-results", r#"case $REQUEST in *session/prompt*) result='"error":{"code":-32000,"message":"Authentication required"}';; esac"#);
    world.write("after", "You() { say 'DONE: carried on'; }");
    world.add("say 'DONE: it' @opencode");
    tui.await_cursor("OpenCode");
    tui.then(ENTER, "Code?");
    tui.then("1234\r", "? help");
    world.await_phase("SHOP-2", "ready");
}

#[test]
fn the_menu_takes_a_task_past_its_check_to_the_target_and_off_it_again() {
    let world = shop(&["--check", "rm ~/hold 2>/dev/null && gate check; test -f ~/mended"]);
    world.ok(&["queue", "off"]);
    let id = world.add("echo one > a");
    let mut tui = open(&world);
    tui.press(&format!("B/echo one{ENTER}"));
    tui.choose("Start now");
    tui.await_text("1 needs you");
    world.write("hold", "");
    tui.choose("Check the work");
    // The screen says the same before and after, so it has to be seen in between.
    let check = world.reached("check");
    tui.await_screen(|screen| screen.contains("? help") && !screen.contains("1 needs you"));
    check.open();
    tui.await_text("1 needs you");
    tui.choose("Let it through");
    tui.press(&format!("It is known{ENTER}"));
    world.await_phase(&id, "ready");

    world.sh("touch ~/mended b; git add b; git commit -qm More");
    tui.then("xy", "Ctrl+Z undoes that.");
    tui.choose("Bring back");
    tui.choose("Update from");
    world.until(&["task", "show", &id], |it| {
        it["run"]["phase"] == "ready" && world.path(format!("{}/b", text(&it["run"]["worktree"]))).exists()
    });
    world.ok(&["task", "merge", &id]);
    tui.await_text("Done 1");
    tui.choose("Revert");
    tui.then("y", "SHOP-2");
    assert_has(&world.task("SHOP-2")["title"], &["Revert"]);
}

#[test]
fn the_menu_picks_the_winner_of_a_race_and_opens_its_pull_request() {
    let (world, _github) = hosted_shop(&[]);
    world.configure("[agents.long]\ncommand = ['sh', '-c', 'seq 3 > answer', '{prompt}']");
    world.ok(&["add", "echo 1 > answer", "--race", "script,long"]);
    world.ok(&["task", "wait", "SHOP-1"]);
    let mut tui = open(&world);
    tui.press(&format!("B/SHOP-3{ENTER}"));
    tui.choose("Pick it");
    tui.press("y");
    world.await_phase("SHOP-2", "discarded");
    tui.choose("Open a pull");
    tui.then(&format!("{CLEAR}Answer at length{SUBMIT}"), "Pull request #1");
    assert_eq!(on_github(&world, "GET", "pulls/1", serde_json::json!({}))["title"], "Answer at length");
}

#[test]
fn a_retry_that_would_cut_a_turn_short_is_asked_about_first() {
    let world = fake_shop();
    let id = world.add("run make @fake");
    world.await_phase(&id, "blocked");
    let mut tui = open(&world);
    tui.then("I", "Needs your approval");
    tui.then("R", "That ends what it is doing.");
    assert_eq!(world.task(&id)["run"]["number"], 1);
}
