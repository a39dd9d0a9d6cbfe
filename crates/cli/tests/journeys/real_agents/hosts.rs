//! The real CLIs on another machine.

use agentboard_testkit::Sshd;

use super::*;

with_clis! {
    a_task_on_a_host_is_trusted_approved_and_corrected_from_here: claude, codex;
}

fn a_task_on_a_host_is_trusted_approved_and_corrected_from_here(agent: RealAgent) {
    let model = ScriptedModel::start([
        ("the job", vec![Ask("id -un > made"), Say("DONE: made it")]),
        ("say why", vec![Ask("echo fairness >> made"), Say("DONE: explained it")]),
    ]);
    let (mut there, here) = (world(), shop(&["--permissions", "ask"]));
    there.install_agent(agent, &model, false);
    let _link = Sshd::start(&here, &there);
    assert_has(&here.json(&["remote", "add", "box", "far@box"])["agents"], &[agent.name()]);
    let id = text(&here.json(&["add", "--host", "box", &format!("the job @{}", agent.name())])[0]["id"]);

    here.allow("Trust");
    assert_eq!(here.await_approval("id -un")["task"], id);
    assert_has(here.fails(1, &["task", "wait", &id]), &["On box", "@box` allows it"]);
    here.allow("id -un");
    here.ok(&["task", "wait", &id]);
    here.ok(&["task", "comment", &id, "Please say why.", "--send"]);
    here.allow("echo fairness");
    here.ok(&["task", "wait", &id]);
    assert_has(model.await_prompt("say why").body, &["the job"]);
    assert_eq!(here.task(&id)["run"]["summary"], "explained it");
    here.ok(&["task", "merge", &id]);
    assert_eq!(here.read("shop/made"), "far\nfairness\n");
}
