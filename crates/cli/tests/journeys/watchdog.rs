//! Coming back after a reboot or a failure, and runs that stall.

use serde_json::json;

use crate::support::*;

#[test]
fn after_a_reboot_sessions_are_resumed_one_at_a_time_and_a_run_carries_on() {
    let world = fake_shop();
    let sessions = [1, 2].map(|_| world.start("fake", &["say Hello."]));
    sessions.iter().for_each(|session| drop(world.await_state(session, "idle")));
    let id = world.add("gate cut-off");
    let _cut_off = world.reached("cut-off");
    world.reboot();
    let results = "Your() { say 'DONE: carried on'; }; case $REQUEST in *session/load*) gate load ;; esac";
    world.write("acp-results", results);

    for starting in 0..3 {
        world.ok(&["daemon", "start"]);
        let load = world.reached("load");
        let list = world.json(&["session", "list"]);
        let waiting = list.as_array().unwrap().iter().filter(|it| it["returns"].is_string());
        assert_eq!(waiting.count(), 2 - starting, "{list:#}");
        load.open();
    }
    assert_eq!(world.json(&["task", "wait", &id])["run"]["summary"], "carried on");
    sessions.iter().for_each(|session| drop(world.await_state(session, "idle")));
    assert_eq!(world.sh("ls ~/conversations | wc -l"), "3");
}

#[test]
fn a_message_that_was_still_waiting_arrives_after_the_reboot() {
    let world = fake_shop();
    let session = world.start("fake", &["run 'touch a'"]);
    world.await_approval("touch a");
    world.fails(124, &["session", "send", &session, "touch arrived", "--timeout", "0"]);
    world.reboot();
    world.until(&["session", "show", &session], |it| it["state"] == "idle");
    assert!(world.path("shop/arrived").exists());
}

#[test]
fn resuming_can_be_turned_off() {
    let world = fake_shop();
    world.configure("[sessions]\nresume = false");
    let session = world.start("fake", &["say Hello."]);
    world.await_state(&session, "idle");
    world.reboot();
    let after = world.await_state(&session, "exited");
    assert_eq!((&after["returns"], &after["attention"]), (&json!(null), &json!("failed")));
}

#[test]
fn a_custom_agent_is_resumed_by_the_id_that_it_was_started_with() {
    let world = shop(&[]);
    world.script("bin/chatty", "echo \"$@\" >> ~/launches; while read -r line; do echo heard; done");
    world.configure(
        "[agents.chatty]\ncommand = ['chatty']\nstart = ['--id', '{id}']\nresume = ['--resume', '{id}']",
    );
    let session = world.start("chatty", &["hello"]);
    let id = text(&world.await_state(&session, "idle")["conversation"]);
    world.reboot();
    world.await_state(&session, "idle");
    assert_eq!(world.read("launches"), format!("--id {id}\n--resume {id}\n"));
}

#[test]
fn a_critical_session_is_restarted_ever_more_slowly_until_it_is_stopped() {
    let world = shop(&[]);
    world.script("bin/frail", "gate fail; exit 3");
    world.configure("[watchdog]\nbackoff_seconds = 1\n[agents.frail]\ncommand = ['frail']");
    let session = world.start("frail", &["--critical"]);
    for wait in ["after 1 second.", "after 2 seconds.", "after 4 seconds."] {
        world.reached("fail").open();
        let ended = world.until(&["session", "show", &session], |it| text(&it["reason"]).contains(wait));
        assert_eq!(ended["attention"], json!(null));
    }
    let stopped = world.json(&["session", "stop", &session]);
    assert_eq!((&stopped["returns"], &stopped["exit"]["how"]), (&json!(null), &json!("stopped")));
}

#[test]
fn a_run_that_shows_only_a_spinner_is_flagged_until_it_moves_again() {
    let world = shop(&[]);
    world.configure("[watchdog]\nstall_seconds = 2");
    let spin = r"(for n in $(seq 1000); do printf '\r| Thinking (%ss)' $n; sleep 0.2; done) &";
    let id = world.add(&format!(
        "{spin} gate stuck; kill $!; until [ -f ~/enough ]; do echo step $((n += 1)); sleep 0.2; done"
    ));
    assert_has(world.fails(1, &["task", "wait", &id]), &["no progress for 2 seconds"]);
    let task = world.task(&id);
    assert!(
        task["blocked"] == true && task["attention"] == "stalled" && task["run"]["workingSince"].is_string(),
        "{task}"
    );
    world.reached("stuck").open();
    assert_eq!(world.await_phase(&id, "working")["blocked"], false);
    world.write("enough", "");
    world.await_phase(&id, "ready");
}

#[test]
fn a_critical_session_that_fails_to_start_keeps_its_prompt() {
    let world = fake_shop();
    world.configure("[watchdog]\nbackoff_seconds = 1");
    world.write("acp-results", "rm ~/acp-results; exit 1");
    world.start("fake", &["--critical", "gate prompted"]);
    world.reached("prompted").open();
    assert_eq!(world.sh("cat ~/conversations/* | wc -l"), "1");
}
