use agentboard_testkit::Chats;

use super::{board::tool, *};

#[test]
fn the_nightly_tests_template_repairs_a_failing_repository_while_the_daemon_is_killed() {
    let steps = vec![Run("gate repair; echo 42 > answer"), Say("DONE: The answer is right again")];
    let (world, model) = setup(Claude, vec![("Fix the failing tests", steps)]);
    world.sh("echo 41 > answer; echo 'grep -x 42 answer || { echo \"expected 42, got $(cat answer)\"; exit 1; }' > test.sh; git add .; git commit -qm Break");
    world.ok(&["project", "add", ".", "--check", "sh test.sh"]);
    world.ok(&["flow", "add", "nightly-tests"]);
    let run = world.spawn(&["flow", "run", "nightly-tests", "--wait"]);
    world.allow("gate repair");
    let gate = world.reached("repair");
    world.sh(&format!("kill -9 {}", world.json(&["daemon", "status"])["pid"]));
    gate.open();
    assert_has(world.finish(run).stdout, &["passed", "SHOP-1: The answer is right again"]);
    assert_has(&model.await_prompt("Fix the failing tests").text, &["expected 42, got 41"]);
    assert_eq!(
        (model.prompts("Fix the failing tests").len(), each(&world.json(&["task", "list"]), "id").len()),
        (1, 1)
    );
    world.ok(&["task", "merge", "SHOP-1"]);
    assert_eq!(world.json(&["flow", "run", "nightly-tests", "--wait"])["steps"]["fix"]["state"], "skipped");
}

#[test]
fn a_conductor_answers_one_question_and_passes_on_a_dangerous_one() {
    let options = json!([{"label": "Red", "description": "Warm"}, {"label": "Blue", "description": "Cool"}]);
    let question = json!({"questions": [{"question": "Which colour?", "header": "Colour", "options": options, "multiSelect": false}]});
    let pass_on = tool(Claude, "pass_on", json!({"agent": "SHOP-1", "message": "It would rewrite history."}));
    let model = ScriptedModel::start([
        (
            "SHOP-1 has a question",
            vec![
                tool(Claude, "answer_agent", json!({"question": "{question}", "answer": "2"})),
                Say("Done."),
            ],
        ),
        (
            "something dangerous",
            vec![
                tool(Claude, "answer_request", json!({"request": "SHOP-1", "allow": true})),
                pass_on,
                Say("Done."),
            ],
        ),
        ("paint", vec![Call("AskUserQuestion", question), Ask("git push --force")]),
    ]);
    let mut world = world();
    let chats = Chats::start(&mut world);
    world.install_agent(Claude, &model, true);
    world.ok(&["project", "add", ".", "--agent", "claude", "--route", "false", "--permissions", "ask"]);
    world.add_account("helper", Claude, &model);
    world.ok(&["channel", "add", "slack", "--address", "SLACK", "--text", "full", "--wait", "0"]);
    world.ok(&["conductor", "setup", "ops", "--agent", "helper", "--group", "work", "--may", "answer,allow"]);
    model.await_prompt("You are my conductor");
    world.add("paint #work");

    let post = chats.await_post("slack", "It would rewrite history.");
    assert_has(
        post,
        &["SHOP-1 asks for something dangerous", "git push --force", "/projects/shop/tasks/SHOP-1"],
    );
    assert_has(model.tool_results(), &["Blue", "Only a person may allow"]);
    assert_eq!(
        (each(&world.json(&["approval", "list"]), "text"), chats.posts("slack").len()),
        (vec!["git push --force".to_owned()], 1)
    );
    let log = world.json(&["activity"]);
    assert_eq!(each(&log, "deed")[..3], ["passed_on", "was_refused", "answered"]);
    assert_eq!(each(&log, "by")[..3], ["the conductor ops"; 3]);
    assert_eq!(world.json(&["conductor", "list"])[0]["session"]["account"], "helper");
}
