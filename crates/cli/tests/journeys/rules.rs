//! Approval rules, and the activity log.

use agentboard_testkit::World;
use serde_json::json;

use crate::support::*;

/// Each as "DEED by WHO: SUBJECT", the oldest first.
fn log(world: &World) -> Vec<String> {
    let entries = world.json(&["activity"]);
    let told = |it: &serde_json::Value| {
        format!("{} by {}: {}", text(&it["deed"]), text(&it["by"]), text(&it["subject"]))
    };
    entries.as_array().unwrap().iter().rev().map(told).collect()
}

#[test]
fn a_rule_for_grep_allows_grep_and_asks_about_all_that_is_around_it() {
    let world = fake_shop();
    world.ok(&["rule", "add", "grep *"]);
    let asked =
        ["grep a README; touch b", "grep a README | tee b", "grep a README > b", "grep $(touch b) README"];
    let runs: String = asked.iter().map(|line| format!("run '{line}'; ")).collect();
    let id = world.add(&format!("run 'grep -c shop README && grep A README'; {runs}say 'DONE: it'"));
    for line in asked {
        let approval = world.await_approval(line);
        assert_eq!(approval["text"], line);
        world.ok(&["approval", "deny", &text(&approval["id"])]);
    }
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.ok(&["task", "diff", &id]), "");
    assert_eq!(log(&world)[1], "allowed by the rule `grep *`: grep -c shop README && grep A README");
}

#[test]
fn always_allowing_holds_in_that_project_only_and_answers_those_that_wait() {
    let world = fake_shop();
    let ids = [1, 2].map(|_| world.add("run 'touch a && touch b'; say 'DONE: it'"));
    let pending = world.until(&["approval", "list"], |list| list[1].is_object());
    assert_has(
        world.ok(&["approval", "allow", &text(&pending[0]["id"]), "--always"]),
        &["`touch a`", "`touch b`"],
    );
    ids.iter().for_each(|id| drop(world.await_phase(id, "ready")));
    assert_has(world.read(".agentboard/config.toml"), &["allow = [\n  \"touch a\",\n  \"touch b\",\n]"]);

    let elsewhere = world.start("fake", &["--dir", "../tmp", "run 'touch a'; run 'touch a'"]);
    world.ok(&["approval", "allow", &text(&world.await_approval("touch a")["id"]), "--always"]);
    world.await_state(&elsewhere, "idle");
    assert_has(world.ok(&["rule", "list"]), &["allowed in the project shop", "allowed in the folder"]);
}

#[test]
fn a_dangerous_request_is_allowed_by_no_rule_in_no_bulk_and_by_no_lesser_token() {
    let mut world = fake_shop();
    world.ok(&["rule", "add", "rm *", "cat *"]);
    world.ok(&["rule", "add", "--dangerous", "make deploy"]);
    world.sh("ln -s .env innocent");
    for line in ["rm x -f -r", "cat innocent", "make -j2 deploy", "touch fine"] {
        world.start("fake", &[&format!("run '{line}'")]);
        world.await_approval(line);
    }
    let all = world.json(&["approval", "allow", "--all"]);
    let texts =
        |list: &str| all[list].as_array().unwrap().iter().map(|it| text(&it["text"])).collect::<Vec<_>>();
    assert_eq!(texts("allowed"), ["touch fine"]);
    assert_eq!(texts("left"), ["rm x -f -r", "cat innocent", "make -j2 deploy"]);

    let id = text(&all["left"][0]["id"]);
    assert_has(world.fails(1, &["approval", "allow", &id, "--always"]), &["it is dangerous"]);
    let token = world.ok(&["token", "create", "phone", "--scope", "read", "--scope", "approvals:answer"]);
    let (url, _) = world.api();
    world.set_env("AGENTBOARD_URL", url);
    world.set_env("AGENTBOARD_TOKEN", token.trim());
    assert_has(world.fails(1, &["approval", "allow", &id]), &["approvals:dangerous"]);
    assert_has(world.fails(1, &["rule", "add", "ls"]), &["admin"]);
    world.ok(&["approval", "deny", &id]);
    assert_eq!(log(&world).pop().unwrap(), "denied by the token phone: rm x -f -r");
}

#[test]
fn a_rule_for_edits_does_not_follow_a_link_out_of_the_folder() {
    let world = fake_shop();
    world.ok(&["rule", "add", "edit: **"]);
    world.sh("ln -s ../outside way-out");
    world.start("fake", &["edit inside yes; edit way-out no"]);
    assert_has(&world.await_approval("way-out")["rules"], &[&world.path("outside").display().to_string()]);
    assert!(world.path("shop/inside").exists() && !world.path("outside").exists());
}

#[test]
fn a_rule_that_does_not_parse_is_reported_and_the_others_apply() {
    let world = fake_shop();
    assert_has(world.fails(2, &["rule", "add", "ls", "grep 'a"]), &["`grep 'a`", "not one command"]);
    assert_eq!(world.json(&["rule", "list"]), json!([]));
    world.configure("[rules]\nallow = [\"grep 'a\", 'touch *']");
    assert_has(world.ok(&["rule", "list"]), &["not in use"]);
    assert_has(world.run(&["task", "list"]).stderr, &["config.toml", "`grep 'a`", "It allows nothing"]);
    assert_has(world.run(&["doctor"]).stdout, &["`grep 'a`"]);
    world.ready("run 'touch a'; say 'DONE: it'");
}

#[test]
fn the_log_tells_who_or_what_approved_denied_merged_or_changed_a_rule() {
    let world = fake_shop();
    world.ok(&["rule", "add", "pwd"]);
    world.ok(&["daemon", "stop"]);
    world.sh("sed -i 's/\"pwd\"/\"touch a\"/' ~/.agentboard/config.toml");
    world.until(&["activity"], |log| log[2].is_object());
    let id = world.add("run 'touch a'; run 'touch b'; run 'touch c'; say 'DONE: it'");
    world.allow("touch b");
    world.ok(&["approval", "deny", &text(&world.await_approval("touch c")["id"])]);
    world.ok(&["task", "wait", &id]);
    world.ok(&["task", "merge", &id]);
    world.ok(&["rule", "remove", "touch a"]);

    let mut log = log(&world);
    assert_has(log.remove(6), &["merged by the owner: run 'touch a'", "into main"]);
    let expected = [
        "added_rule by the owner: pwd",
        "removed_rule by an edit of config.toml: pwd",
        "added_rule by an edit of config.toml: touch a",
        "allowed by the rule `touch a`: touch a",
        "allowed by the owner: touch b",
        "denied by the owner: touch c",
        "removed_rule by the owner: touch a",
    ];
    assert_eq!(log, expected);
    assert_eq!(world.json(&["activity", "--project", "shop", "--limit", "2"]).as_array().unwrap().len(), 2);
}

#[test]
fn a_phone_cannot_allow_a_dangerous_request() {
    let world = fake_shop();
    world.start("fake", &["run 'rm -rf build'"]);
    let (id, (url, token)) = (text(&world.await_approval("rm -rf")["id"]), world.api());
    let phone = reqwest::blocking::Client::builder().no_proxy().user_agent("Mobile Safari").build().unwrap();
    let answer = |allow: bool| {
        let request = phone.post(format!("{url}/api/approvals/{id}")).bearer_auth(&token);
        request.json(&json!({"allow": allow})).send().unwrap().status()
    };
    assert_eq!([answer(true), answer(false)], [403, 200]);
}
