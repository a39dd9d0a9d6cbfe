//! The queue's limits and switches, and a machine that sleeps.

use serde_json::json;

use crate::support::*;

#[test]
fn a_group_runs_within_its_limit_by_priority_and_holds_up_no_other_task() {
    let world = shop(&[]);
    assert_has(
        world.ok(&["queue", "off", "--group", "#Billing=1"]),
        &["The group Billing runs 1 at a time."],
    );
    world.ok(&["add", "gate low #billing\ngate other"]);
    world.ok(&["add", "gate urgent #billing", "--priority", "urgent"]);
    world.ok(&["queue", "on"]);
    let (_urgent, _other) = (world.reached("urgent"), world.reached("other"));
    world.await_reason("SHOP-1", "the group Billing runs 1 at a time");
    assert_eq!(world.json(&["queue", "--group", "billing=0"])["groups"], json!({}));
    world.reached("low").open();
}

#[test]
fn the_queue_pauses_while_reviews_pile_up_and_says_so() {
    let world = shop(&[]);
    world.ok(&["queue", "--parallel", "1", "--max-reviews", "2"]);
    world.ok(&["add", "touch a\ntouch b\ntouch c"]);
    world.await_reason("SHOP-3", "paused at 2 tasks to review");
    assert_has(world.ok(&["queue"]), &["paused at 2 tasks to review"]);
    world.ok(&["task", "merge", "SHOP-1"]);
    world.ok(&["task", "wait", "SHOP-3"]);
}

#[test]
fn pause_all_ends_the_agents_and_resume_all_carries_on_with_nothing_lost() {
    let world = fake_shop();
    world.write("acp-results", "You() { say 'DONE: carried on'; }");
    let id = world.add("echo $$ > ~/pid; touch begun; gate long");
    let _long = world.reached("long");
    assert_eq!(world.json(&["queue", "pause"])["running"], 0);
    assert!(!world.is_alive(world.read("pid")));
    let later = world.add("say 'DONE: later'");
    world.kill_daemon();
    [&id, &later].iter().for_each(|id| drop(world.await_reason(id, "All work is paused.")));

    world.ok(&["queue", "resume"]);
    assert_eq!(world.json(&["task", "wait", &id])["run"]["summary"], "carried on");
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["begun"]));
    world.ok(&["task", "wait", &later]);
}

#[test]
fn retry_failed_retries_what_failed_and_nothing_else() {
    let world = shop(&[]);
    world.ok(&["add", "test -f ~/mended\ntouch fine\necho BLOCKED: which one\ntest -f ~/mended"]);
    (1..=4).for_each(|number| drop(world.run(&["task", "wait", &format!("SHOP-{number}")])));
    world.write("mended", "");
    assert_eq!(each(&world.json(&["queue", "retry-failed"]), "id"), ["SHOP-1", "SHOP-4"]);
    ["SHOP-1", "SHOP-4"].iter().for_each(|id| drop(world.ok(&["task", "wait", id])));
    assert_has(world.ok(&["queue", "retry-failed"]), &["Retrying 0 tasks."]);
}

#[test]
fn the_machine_is_kept_awake_only_while_work_runs_and_the_switch_is_on() {
    let world = shop(&[]);
    world.script("bin/systemd-inhibit", "echo \"$@\" > ~/asked; exec 3> ~/gates/held; exec cat");
    world.sh("mkfifo ~/gates/held");
    // It returns when the inhibitor has started, and its reader ends when that has ended.
    let await_inhibitor = || {
        let path = world.path("gates/held");
        agentboard_testkit::patiently(|| std::fs::File::open(path).unwrap()).expect("nothing keeps it awake")
    };
    let await_end = |held| {
        agentboard_testkit::patiently(|| std::io::read_to_string(held).unwrap()).expect("it stays awake")
    };

    world.add("gate work");
    let (work, held) = (world.reached("work"), await_inhibitor());
    assert_has(world.read("asked"), &["--what=idle:sleep"]);
    world.ok(&["queue", "--keep-awake", "off"]);
    await_end(held);
    world.ok(&["queue", "--keep-awake", "on"]);
    let held = await_inhibitor();
    world.kill_daemon();
    await_end(held);
    world.ok(&["daemon", "start"]);
    let held = await_inhibitor();
    work.open();
    await_end(held);
}

#[test]
fn time_asleep_counts_toward_no_limit_and_a_turn_that_it_cut_off_carries_on() {
    let world = fake_shop();
    world.configure("[watchdog]\nstall_seconds = 8");
    let cut_off =
        r#"case $REQUEST in *dropped*) result='"error":{"code":503,"message":"Connection error"}' ;; esac"#;
    world.write("acp-results", &format!("You() {{ say 'DONE: carried on'; }}; {cut_off}"));
    // To the daemon, a sleep of the machine is a time in which it did not run.
    let daemon = &world.json(&["daemon", "status"])["pid"];
    let id = world.add(&format!(
        "gate awake; kill -STOP {daemon}; sleep 9; kill -CONT {daemon}; gate woken; : dropped"
    ));
    let awake = world.reached("awake");
    world.await_state(&world.session_of(&id), "working");
    awake.open();
    world.reached("woken").open();

    let task = world.json(&["task", "wait", &id]);
    assert_eq!(task["run"]["summary"], "carried on");
    assert_has(&task["comments"], &["cut off while the machine slept"]);
    assert_eq!(world.account("fake")["parked"], json!(null));
    let since =
        |time: &serde_json::Value| serde_json::from_value::<agentboard_model::Time>(time.clone()).unwrap();
    let all = since(&json!(now())).since(since(&task["created"])).as_secs();
    let worked =
        world.call("GET", "/usage/overview", json!(null))["outcomes"]["medianSeconds"].as_u64().unwrap();
    assert!(worked + 8 <= all, "it worked for {worked} of {all} seconds");
}

#[test]
fn an_outage_after_waking_parks_the_account_like_any_other() {
    let world = fake_shop();
    world.write(
        "acp-results",
        r#"case $REQUEST in *session/prompt*) result='"error":{"code":503,"message":"No"}' ;; esac"#,
    );
    let daemon = &world.json(&["daemon", "status"])["pid"];
    let id = world.add(&format!("gate awake; kill -STOP {daemon}; sleep 9; kill -CONT {daemon}"));
    let awake = world.reached("awake");
    world.await_state(&world.session_of(&id), "working");
    awake.open();
    world.await_reason(&id, "gets errors from its provider. It is tried again");
    assert_eq!(world.sh("cat ~/conversations/* | wc -l"), "2");
}
