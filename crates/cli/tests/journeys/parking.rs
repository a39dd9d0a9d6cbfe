//! Usage limits, outages and lapsed sign-ins, which are an account's and not a task's.

use agentboard_testkit::World;
use serde_json::json;

use crate::support::*;

const LIMIT: &str = r#"{"code":429,"message":"Slow down"}"#;
const OUTAGE: &str = r#"{"code":503,"message":"Overloaded"}"#;
const SIGNED_OUT: &str = r#"{"code":-32000,"message":"Authentication required"}"#;

/// Prompts fail like this on every account that does not set `WORKS`.
fn fail_with(world: &World, error: &str) {
    let results = format!(
        "You() {{ say 'DONE: carried on'; }}\n\
         case $WORKS:$REQUEST in :*session/prompt*) result='\"error\":{error}' ;; esac"
    );
    world.write("acp-results", &results);
}

fn mend(world: &World) {
    world.write("acp-results", "You() { say 'DONE: carried on'; }");
}

#[test]
fn at_a_limit_a_task_moves_to_another_account_and_the_next_one_starts_there() {
    let world = fake_shop();
    world.ok(&["account", "add", "work", "--agent", "fake", "--env", "WORKS=1"]);
    fail_with(&world, LIMIT);
    let id = world.ready("touch begun @fake");
    let task = world.task(&id);
    assert_eq!((&task["run"]["summary"], &task["run"]["account"]), (&json!("carried on"), &json!("work")));
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["begun"]));
    assert_has(&task["comments"], &["has reached its usage limit", "Moved from fake to work"]);
    let parked = &world.account("fake")["parked"];
    assert_eq!((&parked["trouble"], &parked["needsPerson"]), (&json!("limit"), &json!(false)));

    world.kill_daemon();
    let next = world.ready("say 'DONE: at once'");
    assert_eq!(world.task(&next)["run"]["summary"], "at once");
}

#[test]
fn a_task_that_names_its_agent_waits_for_it_unless_a_setting_lets_it_change() {
    let world = fake_shop();
    world.configure("[agents.other]\ncommand = ['acp-agent']\nacp = true\nenv.WORKS = '1'\n[accounts.other]");
    fail_with(&world, LIMIT);
    let id = world.add("echo begun >> notes; say 'DONE: it' @fake");
    world.await_reason(&id, "fake has reached its usage limit. It is tried again at");
    assert_has(world.ok(&["queue"]), &["Work carries on then. Time for a walk"]);
    assert_eq!(world.task(&id)["attention"], json!(null));

    world.ok(&["queue", "--switch-agents", "on"]);
    assert_eq!(world.json(&["task", "wait", &id])["run"]["agent"], "other");
    assert_eq!(world.read(format!("{}/notes", world.worktree(&id))), "begun\nbegun\n");
    assert_has(world.sh("cat ~/conversations/*"), &["fake began this task and could not go on"]);
}

#[test]
fn an_outage_or_a_lapsed_sign_in_parks_the_account_once_and_fails_no_task() {
    for (error, trouble) in [(OUTAGE, "outage"), (SIGNED_OUT, "signed_out")] {
        let world = fake_shop();
        world.ok(&["queue", "--parallel", "2"]);
        fail_with(&world, error);
        world.ok(&["add", &["say 'DONE: it'"; 4].join("\n")]);
        let is_parked =
            |it: &serde_json::Value| it["reason"].as_str().is_some_and(|it| it.starts_with("fake "));
        let tasks = world.until(&["task", "list"], |tasks| tasks.as_array().unwrap().iter().all(is_parked));
        assert!(
            tasks
                .as_array()
                .unwrap()
                .iter()
                .all(|it| it["attention"].is_null() && it["run"]["phase"] == "queued")
        );
        let parked = &world.account("fake")["parked"];
        assert_eq!((&parked["trouble"], &parked["needsPerson"]), (&json!(trouble), &json!(true)));
        assert_eq!(world.sh("ls ~/conversations | wc -l"), "2");

        mend(&world);
        world.ok(&["account", "resume", "fake"]);
        (1..=4).for_each(|number| drop(world.ok(&["task", "wait", &format!("SHOP-{number}")])));
        assert_eq!(world.account("fake")["parked"], json!(null));
    }
}

#[test]
fn signing_in_again_sets_the_waiting_tasks_going() {
    let world = world();
    world.script("bin/opencode", "case $1 in auth) cp ~/after ~/acp-results ;; acp) exec acp-agent ;; esac");
    world.ok(&["project", "add", ".", "--agent", "opencode"]);
    fail_with(&world, SIGNED_OUT);
    let id = world.add("say 'DONE: it'");
    world.await_reason(&id, "Sign in, and its tasks carry on.");
    world.write("after", "You() { say 'DONE: carried on'; }");
    world.ok(&["account", "sign-in", "opencode"]);
    world.await_phase(&id, "ready");
}

#[test]
fn an_agent_that_only_talks_of_limits_parks_nothing() {
    let world = fake_shop();
    let words = "429 Too Many Requests: usage limit reached";
    world.ready(&format!("say 'Error: {words}' 'DONE: the test for 429 passes'"));
    world.ready(&format!("echo {words} @script"));
    assert!(world.json(&["account", "list"]).as_array().unwrap().iter().all(|it| it["parked"].is_null()));
}

#[test]
fn a_task_that_meets_a_limit_again_and_again_ends_up_with_a_person() {
    let world = fake_shop();
    fail_with(&world, LIMIT);
    let id = world.add("true");
    let mut resumed = 0;
    let has_stopped =
        |task: &serde_json::Value| task["blocked"] == true || text(&task["reason"]).contains("tried again");
    while world.until(&["task", "show", &id], has_stopped)["blocked"] == false {
        world.ok(&["account", "resume", "fake"]);
        resumed += 1;
    }
    assert_eq!(resumed, 20);
    assert_has(&world.task(&id)["reason"], &["Usage limit"]);
}

#[test]
fn a_reply_after_a_limit_goes_to_the_same_process() {
    let world = fake_shop();
    world.ok(&["queue", "--wait-for-accounts", "off"]);
    fail_with(&world, LIMIT);
    let id = world.add("true");
    assert_has(world.fails(1, &["task", "wait", &id]), &["Usage limit"]);
    let process = || world.json(&["session", "show", &world.session_of(&id)])["pid"].take();
    let before = process();
    mend(&world);
    world.ok(&["account", "resume", "fake"]);
    world.ok(&["task", "comment", &id, "You may go on.", "--send"]);
    world.ok(&["task", "wait", &id]);
    assert_eq!(process(), before);
}

#[test]
fn an_agent_that_cannot_resume_on_the_other_account_gets_the_whole_task_and_both_costs_count() {
    let world = fake_shop();
    world.ok(&["account", "add", "work", "--agent", "fake", "--env", "COST=3"]);
    let results = format!(
        r#"spend() {{ update '"usage_update","used":1,"size":9,"cost":{{"amount":'${{COST:-2}}',"currency":"USD"}}'; }}
        case $COST:$REQUEST in
            :*session/prompt*) result='"error":{LIMIT}' ;;
            *session/load*) result='"error":{{"code":-32002,"message":"Unknown"}}' ;;
        esac"#
    );
    world.write("acp-results", &results);
    let id = world.ready("spend; say 'DONE: it'");
    assert_eq!(world.task(&id)["usage"]["costUsd"], 5.0);
    assert_eq!(each(&world.json(&["usage"])["accounts"], "name"), ["fake", "work"]);
}
