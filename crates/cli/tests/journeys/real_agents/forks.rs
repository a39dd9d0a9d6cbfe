//! Forking a conversation, and finding one again.

use super::*;
use crate::tui::{self, Tui};

with_clis! {
    a_fork_has_its_parents_history_and_uncommitted_work_and_leaves_the_parent_alone: claude codex pi, opencode;
    the_terminal_app_forks_at_once_or_with_options: codex;
    a_removed_sessions_conversation_is_found_and_resumed: claude codex, gemini pi copilot opencode qwen;
}

/// Pi is known only by its screen, so the model's reply is looked for there.
fn start_with_history(world: &World, agent: RealAgent) -> String {
    let id = world.start(agent.name(), &["--title", "Parent", "remember marmalade"]);
    world.await_output(&id, "Noted well");
    world.ok(&["session", "wait", &id]);
    id
}

fn a_fork_has_its_parents_history_and_uncommitted_work_and_leaves_the_parent_alone(agent: RealAgent) {
    let rules = vec![
        ("marmalade", vec![Say("Noted well")]),
        ("carry on", vec![Run("touch forked"), Say("Forked well")]),
    ];
    let (world, model) = setup(agent, rules);
    world.ok(&["rule", "add", "touch *"]);
    let parent = start_with_history(&world, agent);
    world.sh("touch gone && git add gone && git commit -qm More && git rm -q gone; echo staged >> README; git add README; \
              echo unstaged >> README; mkdir new; touch new/tool intended; chmod +x new/tool; ln -s README link; git add -N intended");
    let state = |dir: &str| {
        world.sh(&format!("cd {dir} && git status --short && git diff && git diff --cached && test -x new/tool && readlink link"))
    };
    let (before, index) = (state("."), std::fs::read(world.path("shop/.git/index")).unwrap());

    let fork = world.json(&["session", "fork", &parent]);
    let (id, dir) = (text(&fork["id"]), text(&fork["dir"]));
    assert_eq!(std::fs::read(world.path("shop/.git/index")).unwrap(), index);
    assert_eq!(state(&dir), before);
    // It has had no prompt yet, and must not lose its history for that.
    world.await_output(&id, "Noted well");
    world.ok(&["session", "restart", &id]);
    world.ok(&["session", "send", &id, "carry on", "--wait"]);
    assert_has(model.await_prompt("carry on").body, &["remember marmalade", "Noted well"]);
    world.await_output(&id, "Forked well");
    assert!(world.path(dir).join("forked").exists() && state(".") == before);
    assert_ne!(world.session(&id)["conversation"], world.session(&parent)["conversation"]);
    world.ok(&["session", "send", &parent, "and you"]);
    assert!(!model.await_prompt("and you").body.contains("Forked well"));

    world.sh("git reset -q --hard; git -c sequence.editor='sed -i s/pick/edit/' rebase -qi HEAD~ 2>&1");
    assert_has(
        world.fails(1, &["session", "fork", &parent]),
        &["A rebase is under way", "git rebase --abort"],
    );
}

fn the_terminal_app_forks_at_once_or_with_options(agent: RealAgent) {
    let (world, model) = setup(agent, vec![("marmalade", vec![Say("Noted well")])]);
    start_with_history(&world, agent);
    let mut tui = tui::open(&world);
    tui.then("f", "Started Parent");
    tui.then("\x1b[HFIn place\t \t\tcarry on\x13", "Started In place");
    assert_has(model.await_prompt("carry on").body, &["remember marmalade"]);
    let forks = world.json(&["session", "list"]);
    let has_worktree = |title| {
        forks
            .as_array()
            .unwrap()
            .iter()
            .any(|it| text(&it["title"]).starts_with(title) && !it["worktree"].is_null())
    };
    assert!(has_worktree("Parent") && !has_worktree("In place"));
}

fn a_removed_sessions_conversation_is_found_and_resumed(agent: RealAgent) {
    let (world, model) = setup(agent, vec![("marmalade", vec![Say("Noted well")])]);
    world.ok(&["session", "remove", &start_with_history(&world, agent), "--stop"]);
    let hits = world.json(&["conversation", "search", "noted"]);
    assert_eq!(
        [each(&hits, "title").concat(), each(&hits, "snippet").concat()],
        ["remember marmalade", "Noted well"]
    );
    assert_eq!(text(&hits[0]["dir"]), world.path("shop").display().to_string());

    let resume = || text(&world.json(&["conversation", "resume", &text(&hits[0]["conversation"])])["id"]);
    let id = resume();
    world.ok(&["session", "send", &id, "what was it"]);
    assert_has(model.await_prompt("what was it").body, &["remember marmalade"]);
    assert_eq!(resume(), id);
}
