//! The real CLIs in bubblewrap.

use super::{board::tool, *};

with_clis! {
    a_task_is_finished_in_a_sandbox_that_hides_the_rest_of_the_home: claude codex, gemini copilot opencode qwen;
    a_fork_and_a_restart_stay_in_a_sandbox_with_the_conversation: claude codex;
}

const SEEN: &str = "A shop.\nNo diary.\n";

fn prepare(world: &World) {
    world.install("bwrap");
    world.ok(&["config", "set", "sandbox.variables", "SCRIPTED_KEY"]);
    world.write("diary", "Dear diary");
    world.write(
        "shop/look",
        &format!("cat README {} > seen || echo No diary. >> seen", world.path("diary").display()),
    );
    world.sh("git add look; git commit -qm Look");
}

fn a_task_is_finished_in_a_sandbox_that_hides_the_rest_of_the_home(agent: RealAgent) {
    let steps =
        vec![Ask("sh look"), tool(agent, "complete_task", json!({"summary": "By its tool"})), Say("Bye.")];
    let (world, _model) = setup(agent, vec![("the job", steps)]);
    prepare(&world);
    world.ok(&["project", "add", ".", "--sandbox", "true"]);
    let id = world.add("the job");
    world.allow("sh look");
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.task(&id)["run"]["summary"], "By its tool");
    world.until(&["task", "show", &id], |task| task["usage"]["outputTokens"].as_u64() > Some(0));
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.read("shop/seen"), SEEN);
}

fn a_fork_and_a_restart_stay_in_a_sandbox_with_the_conversation(agent: RealAgent) {
    let look = vec![Ask("sh look"), Say("Looked well")];
    let (world, model) = setup(agent, vec![("marmalade", vec![Say("Noted well")]), ("look around", look)]);
    prepare(&world);
    let parent = world.start(agent.name(), &["--sandbox", "remember marmalade"]);
    world.await_output(&parent, "Noted well");
    world.ok(&["session", "wait", &parent]);
    world.ok(&["session", "restart", &parent]);

    let fork = world.json(&["session", "fork", &parent]);
    world.ok(&["session", "send", &text(&fork["id"]), "look around"]);
    world.allow("sh look");
    world.await_output(&text(&fork["id"]), "Looked well");
    assert_has(model.await_prompt("look around").body, &["remember marmalade"]);
    assert_eq!((&fork["sandboxed"], world.read(text(&fork["dir"]) + "/seen")), (&json!(true), SEEN.into()));
}
