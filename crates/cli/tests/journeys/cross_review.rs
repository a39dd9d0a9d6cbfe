//! Cross-review, by the test kit's ACP agent.

use agentboard_testkit::World;
use serde_json::json;

use crate::support::*;

/// `review` is what the reviewer does, as a line for the ACP agent's shell.
fn reviewed(review: &str, flags: &[&str]) -> World {
    let world = world();
    world.configure("[agents.critic]\ncommand = ['acp-agent']\nacp = true\nplan = []");
    world.ok(&[&["project", "add", ".", "--agent", "script", "--reviewer", "critic"], flags].concat());
    world.write("review", review);
    world.write(
        "acp-results",
        "case $REQUEST in *session/prompt*) printf '%s\\n' \"$REQUEST\" >> ~/asked; . ~/review ;; esac",
    );
    world
}

#[test]
fn findings_go_back_to_the_author_and_approved_work_may_land_by_itself() {
    let review = "if grep -q right a; then say Good. 'DONE: approved'; else say 'a is wrong.' 'DONE: changes needed'; fi";
    let world = reviewed(review, &["--check", "true", "--auto-merge", "true"]);
    let id = world.ready("case $PROMPT in *'a is '[w]rong*) echo right;; *) echo left;; esac > a");
    let task = world.task(&id);
    assert_eq!(task["run"]["confirmedBy"], "its check and the review of critic");
    assert_has(&task["comments"], &["critic asked for changes", "a is wrong.", "critic approved it"]);
    let asked = world.read("asked");
    assert_has(asked.lines().next().unwrap(), &["+left"]);
    assert_has(asked.lines().nth(1).unwrap(), &["What the last review found", "a is wrong.", "+right"]);
    assert_eq!(
        (world.read("shop/a"), each(&world.json(&["session", "list"]), "agent")),
        ("right\n".into(), vec!["script".into()])
    );
}

#[test]
fn a_reviewer_cannot_change_the_work_and_its_rounds_are_bounded() {
    let review = "run 'touch ~/ran'; edit a theirs; echo theirs > a; git commit -qam Theirs; say No. 'DONE: changes needed'";
    let world = reviewed(review, &["--check", "true", "--auto-merge", "true"]);
    world.configure("[rules]\nallow = ['touch *']");
    let id = world.ready("echo mine > a; echo >> ~/starts");
    let task = world.task(&id);
    assert_has(&task["reason"], &["Ready for review", "critic asked for changes"]);
    assert_eq!((&task["run"]["crossReview"]["round"], world.read("starts").len()), (&json!(3), 3));
    assert!(!world.path("ran").exists());
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh("cat a; git worktree list | grep -c runs/ || true"), "mine\n0");
}

#[test]
fn work_that_gets_no_verdict_waits_for_a_person_and_can_be_reviewed_again() {
    let world = reviewed("say 'DONE: found three bugs'", &["--check", "true", "--auto-merge", "true"]);
    let id = world.ready("touch a");
    assert_has(&world.task(&id)["reason"], &["not cross-reviewed", "gave no verdict"]);
    world.write("review", "exit 3");
    assert_has(world.ok(&["task", "check", &id]), &["not cross-reviewed", "critic"]);
    world.ok(&["project", "set", "shop", "--reviewer", "auto"]);
    assert_has(world.ok(&["task", "check", &id]), &["No other account"]);
    assert_has(world.fails(1, &["project", "set", "shop", "--reviewer", "script"]), &["read-only"]);

    world.write("review", "say 'DONE: approved'");
    world.ok(&["project", "set", "shop", "--reviewer", "critic"]);
    assert_has(world.ok(&["task", "check", &id]), &["Merged into main"]);
}

#[test]
fn a_review_outlives_the_daemon_keeps_to_its_accounts_limit_and_holds_through_an_update() {
    let world = reviewed("gate $(ls | tail -1); say 'DONE: approved'", &[]);
    world.ok(&["account", "limit", "critic", "1"]);
    let first = world.add("touch x");
    let reviewing = world.reached("x");
    let second = world.add("touch y");
    world.await_reason(&second, "Waiting for critic to review it.");
    world.kill_daemon();
    reviewing.open();
    assert_has(world.ok(&["task", "wait", &first]), &["critic approved it."]);

    let _reviewing = world.reached("y");
    world.ok(&["task", "stop", &second]);
    assert_eq!(world.account("critic")["running"], 0);
    world.sh("touch new; git add .; git commit -qm New");
    assert_has(world.ok(&["task", "update", &first]), &["critic approved it."]);
    assert_eq!(world.sh("wc -l < ~/asked; git worktree list | wc -l"), "2\n3");
}
