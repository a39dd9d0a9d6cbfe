//! Sessions on another machine, and in a sandbox.

use agentboard_testkit::Sshd;

use super::*;
use crate::support::*;

const LEFT: &str = "\x1b[D";

#[test]
fn a_session_on_a_host_is_started_attached_to_answered_and_never_idle_while_unreachable() {
    let (there, here) = (world(), world());
    there.configure("[agents.fake]\ncommand = ['acp-agent']\nacp = true");
    let link = Sshd::start(&here, &there);
    here.ok(&["remote", "add", "box", "far@box"]);
    let mut tui = open(&here);
    tui.press(&format!("nyonder\t{LEFT}\t~/shop\t\t\t\t\t\t\t{LEFT}{SUBMIT}"));
    tui.await_cursor("○ yonder");
    tui.then(ENTER, "$");
    tui.await_screen(|screen| !screen.contains("Inbox"));
    tui.then("echo $(id -un) in $(basename $PWD)\r", "far in shop");
    tui.then(DETACH, "on box");

    let agent = there.start("fake", &["--title", "asker", "run 'touch ~/asked'"]) + "@box";
    tui.await_text("◐ asker");
    tui.press(" ");
    tui.await_cursor("◐ asker");
    tui.then("ay", "The request is allowed.");
    here.await_state(&agent, "idle");
    assert!(there.path("asked").exists());
    tui.then("E", "Started shell");
    assert_eq!(each(&there.json(&["session", "list"]), "agent"), ["shell", "fake", "shell"]);

    link.cut();
    tui.await_text("The host box is unreachable");
    tui.await_screen(|screen| !screen.contains("○ yonder") && screen.contains("yonder"));
}

#[test]
fn a_shell_beside_a_sandboxed_session_is_in_a_sandbox_too() {
    let world = world();
    world.install("bwrap");
    world.write("diary", "Dear diary");
    let mut tui = open(&world);
    tui.press(&format!("nboxed\t{LEFT}\t\t\t\t\t\t\t {SUBMIT}"));
    tui.await_text("in a sandbox");
    tui.then("E", "Started shell");
    tui.then(
        &format!("otest -e {} || echo hidden-$((6 * 7)){ENTER}", world.path("diary").display()),
        "hidden-42",
    );
    let sessions = world.json(&["session", "list"]);
    assert_eq!([&sessions[0]["sandboxed"], &sessions[1]["sandboxed"]], [true; 2]);
}
