//! Budgets: their notices, and the work that they hold.

use agentboard_model::Time;
use serde_json::json;

use crate::support::*;

const MODEL: &str = "claude-haiku-4-5";
const CARRY_ON: &str = "You() { say 'DONE: carried on'; }";

#[test]
fn a_budget_gives_notice_at_four_fifths_and_when_spent_pauses_work_until_it_is_raised() {
    let world = fake_shop();
    world.write("acp-results", CARRY_ON);
    world.log_response("a", "elsewhere", MODEL, "2020-01-01T00:00:00Z", 9_000_000);
    world.log_response("a", "elsewhere", MODEL, "2999-01-01T00:00:00Z", 9_000_000);
    world.log_response("a", "elsewhere", MODEL, &now(), 790_000);
    assert_eq!(world.json(&["budget", "set", "month", "--usd", "5"])[0]["notice"], json!(null));
    let id = world.add("echo $$ > ~/pid; touch begun; gate long");
    let (_long, session) = (world.reached("long"), world.start("fake", &["say Hello."]));
    world.await_state(&session, "idle");

    world.log_response("a", "elsewhere", MODEL, &now(), 10_000);
    let listed = world.run(&["budget", "list"]);
    assert_has(listed.stdout + &listed.stderr, &["████████░░ 80%", "nearly spent: $4.00 of $5.00"]);
    assert_eq!(world.phase(&id), "working");

    // Nothing asks for the usage here: the daemon sees the log grow.
    world.log_response("a", "elsewhere", MODEL, &now(), 200_000);
    world.await_reason(&id, "The budget `month` is spent. Work is paused");
    let later = world.add("say 'DONE: later'");
    world.run(&["task", "start", &later]);
    world.await_reason(&later, "is spent");
    assert_has(world.run(&["inbox"]).stderr, &["`month` is spent"]);
    assert!(!world.is_alive(world.read("pid")));
    assert_has(world.fails(1, &["session", "start", "--agent", "fake"]), &["is spent"]);
    assert_has(world.fails(1, &["session", "send", &session, "more"]), &["is spent"]);

    world.ok(&["budget", "set", "month", "--usd", "6"]);
    assert_eq!(world.json(&["task", "wait", &id])["run"]["summary"], "carried on");
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["begun"]));
    world.ok(&["task", "wait", &later]);
}

#[test]
fn a_budget_that_only_warns_or_is_for_other_work_holds_nothing() {
    let world = shop(&[]);
    world.sh("git clone -q . ~/blog");
    world.ok(&["project", "add", "../blog"]);
    world.log_response("a", "blog", MODEL, &now(), 2000);
    world.ok(&["budget", "set", "week", "--tokens", "1k", "--warn"]);
    world.ok(&["budget", "set", "month", "--tokens", "2k", "--project", "blog"]);
    world.await_reason(&world.add("true +blog"), "The budget `blog-month` is spent");
    world.ready("true");
    assert_has(world.run(&["queue"]).stderr, &["It only warns."]);
    world.ok(&["budget", "remove", "blog-month"]);
    world.ok(&["task", "wait", "BLOG-1"]);
}

#[test]
fn a_budget_for_each_task_session_or_group_holds_only_the_one_that_has_spent_it() {
    for (per, subject) in [("task", Some("SHOP-1")), ("session", None), ("group", Some("billing"))] {
        let world = fake_shop();
        let spend =
            r#"spend() { update '"usage_update","used":1,"size":9,"cost":{"amount":2,"currency":"USD"}'; }"#;
        world.write("acp-results", &format!("{CARRY_ON}; {spend}"));
        world.ok(&["budget", "set", per, "--usd", "1"]);
        let id = world.add("spend; gate long #billing");
        let subject = subject.map_or_else(|| world.session_of(&id), str::to_owned);
        world.await_reason(&id, &format!("is spent for {subject}."));
        world.ready("say 'DONE: cheap'");
        assert_eq!(world.task(&id)["usage"]["costUsd"], 2.0);
    }
}

#[test]
fn work_that_a_days_budget_holds_starts_at_midnight() {
    let zone_in_which_it_is = |second_of_day: i64| {
        let behind = (Time::now().millis() / 1000 - second_of_day).rem_euclid(86_400);
        format!("OWN{}:{:02}:{:02}", behind / 3600, behind / 60 % 60, behind % 60)
    };
    let mut world = shop(&[]);
    world.set_env("TZ", zone_in_which_it_is(12 * 3600));
    world.ok(&["daemon", "restart"]);
    world.log_response("a", "shop", MODEL, &now(), 2000);
    world.ok(&["budget", "set", "day", "--tokens", "1k"]);
    let id = world.add("true");
    world.await_reason(&id, "or it resets at 00:00");

    world.set_env("TZ", zone_in_which_it_is(86_400 - 3));
    world.ok(&["daemon", "restart"]);
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.json(&["budget", "list"])[0]["share"], 0.0);
}

#[test]
fn a_budget_without_a_sound_amount_is_refused_or_named() {
    let world = shop(&[]);
    for amount in [&["--usd", "0"][..], &["--usd", "nan"], &["--tokens", "many"], &[]] {
        world.fails(2, &[&["budget", "set", "day"], amount].concat());
    }
    world.configure("[budgets.empty]\nper = 'day'\n[budgets.lost]\nper = 'day'\nusd = 1\nproject = 'gone'");
    assert_has(
        world.run(&["budget", "list"]).stderr,
        &["[budgets.empty] is ignored", "`lost` holds nothing"],
    );
    world.ready("true");
}
