//! Whatever happens, the user's terminal stays usable.

use std::{env, thread, time::Instant};

use agentboard_testkit::PATIENCE;

use super::*;
use crate::support::*;

/// Runs the line in a shell that notes the terminal's settings before and after.
fn watched(world: &World, line: &str) -> Terminal {
    let script = format!("echo Before; stty -g > ~/before; {line}; echo \"Left with $?\"; stty -g > ~/after");
    world.terminal(&["sh", "-c", &script])
}

#[track_caller]
fn assert_given_back(world: &World, mut terminal: Terminal, wanted: &[&str]) {
    terminal.finish();
    assert_has(terminal.emulator.text().join("\n"), wanted);
    assert_eq!(world.read("after"), world.read("before"));
    let modes = String::from_utf8(terminal.emulator.snapshot()).unwrap();
    assert!(
        ["1049h", "1000h", "1006h", "2004h", "25l"].iter().all(|mode| !modes.contains(mode)),
        "{modes:?}"
    );
}

#[test]
fn quitting_or_a_signal_gives_the_terminal_back() {
    let world = world();
    for signal in [None, Some("TERM"), Some("INT"), Some("HUP")] {
        let mut tui = watched(&world, "sh -c 'echo $$ > ~/pid; exec agentboard tui'");
        tui.await_text("? help");
        tui.then("?", "Esc closes");
        match signal {
            Some(signal) => drop(world.sh(&format!("kill -{signal} $(cat ~/pid)"))),
            None => tui.press("\x03\x03"),
        }
        assert_given_back(&world, tui, &["Before", "Left with 0"]);
    }
    assert_has(world.fails(1, &["tui"]), &["needs a terminal"]);
}

#[test]
fn after_being_stopped_it_takes_the_terminal_again() {
    let world = world();
    let mut shell = world.terminal(&["bash", "--norc"]);
    shell.then("sh -c 'echo $$ > ~/pid; exec agentboard tui'\r", "? help");
    world.sh("kill -STOP $(cat ~/pid)");
    shell.await_text("Stopped");
    shell.press("fg\r");
    shell.await_screen(|screen| !screen.contains("Stopped") && screen.contains("? help"));
    shell.then("?", "Esc closes");
}

#[test]
fn a_panic_in_any_thread_gives_the_terminal_back_and_can_be_read() {
    if env::var_os("TAKE_AND_PANIC").is_some() {
        let _taken = agentboard_tui::Terminal::take(true).unwrap();
        thread::spawn(|| panic!("a fault in the background"));
        loop {
            thread::park();
        }
    }
    let (world, test, name) =
        (world(), env::current_exe().unwrap(), thread::current().name().unwrap().to_owned());
    let terminal =
        watched(&world, &format!("TAKE_AND_PANIC=1 '{}' --nocapture --exact {name}", test.display()));
    assert_given_back(&world, terminal, &["Before", "a fault in the background", "Left with 101"]);
}

#[test]
fn every_screen_takes_any_size_and_a_tiny_one_takes_no_commands() {
    let world = shop(&[]);
    world.ready("echo 日本語の長い行です 日本語の長い行です 日本語の長い行です > 名前");
    let id = world.start("shell", &["--title", "題名 \x1b[2J", "--group", "a/b/c/d/e/f/g/h/i/j"]);
    let mut tui = open(&world);
    for (keys, text) in [
        ("", "題名"),
        ("n", "New session"),
        ("/", "Find a"),
        ("I", "review"),
        ("B\r", "SHOP-1"),
        ("t", "New tasks"),
        ("?", "Keys"),
    ] {
        tui.then(keys, text);
        for (cols, rows) in [(40, 12), (41, 13), (109, 12), (110, 12), (300, 90), (40, 90)] {
            tui.resize(cols, rows);
            tui.written.clear();
            while !String::from_utf8_lossy(&tui.written).contains("Sessions") {
                assert!(tui.take_output(Instant::now() + PATIENCE), "{}", tui.screen());
            }
        }
        tui.resize(2, 1);
        tui.resize(30, 5);
        tui.await_text("Too small.");
        tui.resize(120, 40);
        tui.await_text(text);
        tui.escape();
    }
    tui.press(&format!("]/題名{ENTER}"));
    tui.await_cursor("○");
    tui.resize(30, 5);
    tui.await_text("Too small.");
    tui.press("dy\x03");
    assert_eq!(tui.finish(), 0);
    assert!(world.session(&id)["exit"].is_null());
}

#[test]
fn a_lost_daemon_is_said_and_a_new_one_is_found() {
    let world = world();
    let id = world.start("shell", &["--title", "first"]);
    let mut tui = open(&world);
    tui.await_cursor("○ first");
    world.kill_daemon();
    tui.await_text("The daemon has gone. Agents keep running");
    tui.then(&format!("r!{ENTER}"), "Could not reach the daemon");
    world.ok(&["session", "send", &id, "echo $((6 * 7))th"]);
    tui.await_screen(|screen| !screen.contains("has gone"));
    tui.press(ENTER);
    tui.await_cursor("first!");
    tui.await_text("42th");

    world.ok(&["daemon", "stop"]);
    tui.await_text("Ctrl+R starts it.");
    tui.then("\x12", "1 idle");
    tui.then("A", "undoes that");
    world.kill_daemon();
    tui.then(UNDO, "Could not reach the daemon");
    tui.then("\x12", "nothing runs");
    tui.then(UNDO, "first! is back.");

    // One that hangs keeps nobody from leaving.
    let pid = world.json(&["daemon", "status"])["pid"].to_string();
    world.sh(&format!("kill -STOP {pid}"));
    tui.then("$", "Ctrl+C stops waiting.");
    assert_eq!(world.ok(&["status"]), "✕ not answering\n");
    tui.press("\x03q");
    assert_eq!(tui.finish(), 0);
    world.sh(&format!("kill -CONT {pid}"));
}

#[test]
fn colours_follow_the_terminals_background() {
    let world = world();
    world.start("shell", &["--title", "first"]);
    for (is_light, selection) in [(false, "237"), (true, "254")] {
        let mut tui = world.terminal(&["agentboard", "tui"]);
        tui.is_light = is_light;
        tui.await_cursor("first");
        assert_eq!(tui.emulator.styled_screen()[2][0].bg.as_deref(), Some(selection));
    }
}
