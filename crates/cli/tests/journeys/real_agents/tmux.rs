//! The real CLIs, opened by hand in a real tmux.

use super::*;

with_clis! {
    it_appears_with_its_state_takes_messages_and_outlives_its_card: claude codex, gemini;
}

fn it_appears_with_its_state_takes_messages_and_outlives_its_card(agent: RealAgent) {
    let (world, model) =
        setup(agent, vec![("first", vec![Say("Heard you")]), ("second", vec![Ask("touch asked"), Hang])]);
    world.install("tmux");
    let flags = match agent {
        Claude => "--permission-mode manual",
        Codex => "--no-daemon",
        _ => "",
    };
    world.sh(&format!("tmux new -d -s work -x 150 -y 45 '{} {flags}'", agent.name()));
    let mut screen = world.terminal(&["tmux", "attach"]);
    screen.await_text(if agent == Gemini { "Type your message" } else { "shop" });
    let session = world.json(&["session", "list"])[0].clone();
    assert_eq!((text(&session["agent"]), text(&session["project"])), (agent.name().into(), "shop".into()));
    let id = text(&session["id"]);

    world.ok(&["session", "send", &id, "first\nof two lines", "--wait"]);
    assert_has(model.await_prompt("first").text, &["first\nof two lines"]);
    screen.await_text("Heard you");
    world.ok(&["session", "send", &id, "second"]);
    world.await_state(&id, "waiting");
    assert_has(world.ok(&["session", "read", &id]), &["touch asked"]);
    // Its Enter would allow the command.
    world.fails(124, &["session", "send", &id, "third", "--timeout", "0.5"]);
    world.attach(&id).await_text("[work]");

    assert_has(world.ok(&["session", "remove", &id]), &["Nothing was ended in tmux"]);
    assert_eq!(world.json(&["session", "list"]), json!([]));
    assert!(world.is_alive(&session["pid"]) && !world.path("shop/asked").exists());
    assert_eq!(world.json(&["session", "restore", &id])["pid"], session["pid"]);
}
