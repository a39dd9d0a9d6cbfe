//! Usage from the CLIs' logs, its prices, and the scoreboard.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

use serde_json::json;

use crate::support::*;

const MODEL: &str = "claude-haiku-4-5";

#[test]
fn history_is_counted_by_project_model_and_day_and_an_unknown_model_has_no_price() {
    let world = shop(&[]);
    world.log_response("a", "shop/src", MODEL, "2026-03-01T12:00:00Z", 1_000_000);
    world.log_response("b", "elsewhere", "novel", "2026-03-02T12:00:00Z", 500);
    world.sh("echo '{\"type\": \"assis' >> ~/.claude/projects/any/b.jsonl");

    let shown = world.run(&["usage"]);
    let row =
        |name: &str| shown.stdout.lines().find(|line| line.starts_with(name)).unwrap().trim_end().to_owned();
    assert!(row(MODEL).ends_with(" $5.00") && row("novel").ends_with(" no price"), "{}", shown.stdout);
    assert_has(row("All"), &["1,000,500", "$5.00 + no price"]);
    assert_has(shown.stderr, &["estimates", "1 line of the logs could not be read"]);
    assert_eq!(each(&world.json(&["usage"])["projects"], "name"), ["shop", ""]);
    assert_has(world.ok(&["usage", "--by", "task"]), &["(no task)"]);
    let output = |args: &[&str]| world.json(&[&["usage"], args].concat())["total"]["outputTokens"].take();
    assert_eq!(output(&["--project", "shop"]), 1_000_000);
    assert_eq!(output(&["--since", "2026-03-02", "--until", "2026-03-02"]), 500);
    assert_has(world.fails(2, &["usage", "--since", "March"]), &["March"]);
}

#[test]
fn only_what_a_log_has_gained_is_read_and_what_was_read_outlasts_the_log() {
    let world = shop(&[]);
    let size = || world.path(".claude/projects/any/a.jsonl").metadata().unwrap().len();
    let usage = || {
        let report = world.json(&["usage"]);
        (report["total"]["outputTokens"].as_u64().unwrap(), report["bytesRead"].as_u64().unwrap())
    };
    (0..50).for_each(|_| world.log_response("a", "shop", MODEL, &now(), 2));
    assert_eq!(usage(), (100, size()));

    let before = size();
    world.kill_daemon();
    world.log_response("a", "shop", MODEL, &now(), 7);
    let after = (107, size() - before);
    assert_eq!([usage(), usage()], [after; 2]);
    world.sh("rm -r ~/.claude/projects/any");
    world.ok(&["daemon", "stop"]);
    assert_eq!(usage(), (107, 0));
}

#[test]
fn an_export_has_no_formula_and_no_price_of_zero() {
    let world = shop(&[]);
    world.log_response("=1+1", "shop", "@SUM(A1),\"x\"\n-2", "2026-03-01T12:00:00Z", 5);
    let csv = world.ok(&["usage", "--export", "csv"]);
    let title = world.path("shop");
    let row = format!(
        r#""2026-03-01","shop","","'=1+1","{}","claude","default","'@SUM(A1),""x"" -2",0,0,0,5,"","false""#,
        title.display()
    );
    assert_eq!(csv.lines().skip(1).collect::<Vec<_>>(), [row]);
    let rows: serde_json::Value = serde_json::from_str(&world.ok(&["usage", "--export", "json"])).unwrap();
    assert_eq!((&rows[0]["session"], &rows[0]["estimatedCostUsd"]), (&json!("=1+1"), &json!(null)));
}

#[test]
fn prices_are_fetched_only_on_request_and_the_users_own_win() {
    let (world, listener) = (shop(&[]), TcpListener::bind("127.0.0.1:0").unwrap());
    world.configure(&format!("[prices]\nurl = 'http://{}/list'", listener.local_addr().unwrap()));
    let entry = json!({"litellm_provider": "openai", "mode": "chat", "input_cost_per_token": 1e-6, "output_cost_per_token": 2e-6});
    thread::spawn(move || {
        for (stream, body) in
            listener.incoming().flatten().zip(["<html>".into(), json!({"novel": entry}).to_string()])
        {
            BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .for_each(drop);
            write!(&stream, "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
        }
    });
    world.log_response("a", "shop", "novel", &now(), 1_000_000);
    assert_eq!(world.json(&["usage"])["total"]["costUsd"], json!(null));
    assert_has(world.fails(1, &["usage", "prices", "--refresh"]), &["no list of prices", "stay in use"]);

    world.configure("refresh = true");
    world.until(&["usage"], |report| report["total"]["costUsd"] == 2.0);
    world.configure("models.novel = { input = 1, output = 9 }");
    assert_eq!(world.json(&["usage"])["total"]["costUsd"], 9.0);
}

#[test]
fn the_scoreboard_counts_first_tries_and_rounds_and_auto_then_prefers_the_better_agent() {
    let world = world();
    let agent = |name, work| {
        format!("[agents.{name}]\ncommand = ['sh', '-c', '{work}', '{{prompt}}']\n[accounts.{name}]")
    };
    world.configure(&[agent("hasty", "exit 1"), agent("sound", "touch $$")].join("\n"));
    world.ok(&["project", "add", "."]);
    world.ok(&["add", &[["it @hasty"; 5], ["it @sound"; 5]].concat().join("\n")]);
    (1..=10).for_each(|number| drop(world.run(&["task", "wait", &format!("SHOP-{number}")])));
    world.ok(&["task", "comment", "SHOP-6", "Again.", "--send"]);
    world.ok(&["task", "wait", "SHOP-6"]);
    ["SHOP-6", "SHOP-7"].iter().for_each(|id| drop(world.ok(&["task", "merge", id])));

    let overview = world.call("GET", "/usage/overview?project=shop", json!(null));
    let score = |at: usize| {
        ["firstTries", "passed", "landed", "reviewRounds"].map(|key| overview["scoreboard"][at][key].clone())
    };
    assert_eq!(json!([score(0), score(1)]), json!([[5, 0, 0, null], [5, 5, 2, 0.5]]));
    assert_eq!((&overview["outcomes"]["tried"], &overview["outcomes"]["solved"]), (&json!(10), &json!(5)));
    assert_eq!(
        overview["days"]
            .as_array()
            .unwrap()
            .iter()
            .map(|day| day["tasksDone"].as_u64().unwrap())
            .sum::<u64>(),
        2
    );
    assert_eq!(world.task(&world.ready("it @auto"))["run"]["agent"], "sound");
}
