//! From a to-do to a merge.

use super::*;

with_clis! {
    a_todo_is_approved_checked_fixed_reviewed_and_merged: claude codex gemini copilot opencode qwen;
    a_plan_is_made_read_only_commented_on_approved_and_carried_out: claude codex, gemini copilot opencode qwen;
    an_agent_resolves_a_conflict_without_writing_to_git: claude codex;
    a_reviewer_is_refused_what_it_asks_for_and_its_verdict_counts: claude codex, gemini;
    a_follow_up_has_the_landed_tasks_conversation_in_a_worktree_of_its_own: claude codex;
    a_running_subagent_keeps_the_task_from_finishing: claude codex;
    rules_allow_commands_and_edits_without_a_person: claude codex copilot, gemini opencode qwen;
    a_denied_tool_neither_runs_nor_asks: claude codex, gemini copilot opencode qwen;
}

fn a_todo_is_approved_checked_fixed_reviewed_and_merged(agent: RealAgent) {
    let (world, model) = setup(
        agent,
        vec![
            ("rounding of refunds", vec![Ask("echo down > rounding.txt"), Say("DONE: rounded down")]),
            (
                "must round to nearest",
                vec![Ask("echo nearest > rounding.txt"), Say("DONE: rounded to nearest")],
            ),
            ("say why", vec![Ask("echo fairness > why.txt"), Say("All set.\n\n**DONE:** explained it")]),
        ],
    );
    let check =
        "test -f ~/set-up && grep -qx nearest rounding.txt || { echo must round to nearest; exit 1; }";
    world.write("check.sh", check);
    world.ok(&["project", "add", ".", "--setup", "touch ~/set-up", "--check", "sh ~/check.sh"]);
    world.ok(&["add", &format!("fix the rounding of refunds @{}", agent.name())]);

    assert_has(world.fails(1, &["task", "wait", "SHOP-1"]), &["Needs your approval", "echo down"]);
    let approval = world.await_approval("echo down > rounding.txt");
    assert_eq!(
        (&approval["task"], &approval["kind"], &approval["dangerous"]),
        (&json!("SHOP-1"), &json!("command"), &json!(false))
    );
    assert_eq!(world.task("SHOP-1")["blocked"], true);
    world.allow("echo down");
    world.allow("echo nearest");
    world.ok(&["task", "wait", "shop-1"]);
    let task = world.task("SHOP-1");
    assert_eq!(
        (&task["status"], &task["run"]["summary"]),
        (&json!("in_review"), &json!("rounded to nearest"))
    );
    assert_has(world.ok(&["task", "diff", "SHOP-1"]), &["+++ b/rounding.txt", "+nearest"]);

    world.ok(&["task", "comment", "SHOP-1", "Please say why.", "--send"]);
    world.allow("echo fairness");
    world.ok(&["task", "wait", "SHOP-1"]);
    world.ok(&["task", "merge", "SHOP-1"]);

    assert_eq!(world.sh("cat rounding.txt why.txt; git status --porcelain"), "nearest\nfairness");
    assert_has(
        world.read(".agentboard/vault/projects/shop/tasks/SHOP-1.md"),
        &["status: done", "explained it", "Merged into main"],
    );
    let [review] = model.prompts("say why").try_into().unwrap();
    assert_has(review.body, &["rounding of refunds", "must round to nearest"]);
    assert_eq!(world.json(&["session", "list"])[0]["state"], "exited");
}

fn a_plan_is_made_read_only_commented_on_approved_and_carried_out(agent: RealAgent) {
    let hand_in = match agent {
        // It takes the plan from a file, so this one is empty, and is asked for.
        Claude => vec![Call("ExitPlanMode", json!({})), Say("1. Make the file")],
        Qwen => vec![Call("exit_plan_mode", json!({"plan": "1. Make the file"})), Say("I wait.")],
        _ => vec![Say("1. Make the file\nDONE: planned")],
    };
    let rules = vec![
        ("approved this plan", vec![Ask("touch made"), Say("DONE: made it")]),
        ("smaller", vec![write(agent, "early"), Say("1. Make a small file\nDONE: planned")]),
        // For an agent that ends its turn at a refusal.
        ("Change nothing yet", vec![Say("1. Make a small file\nDONE: planned")]),
        ("the job", hand_in),
    ];
    let (world, model) = setup(agent, rules);
    let loosening = match agent {
        Claude => "--dangerously-skip-permissions",
        Codex => "--dangerously-bypass-approvals-and-sandbox",
        OpenCode => "--auto",
        _ => "--yolo",
    };
    let settings = world.read(".agentboard/config.toml");
    world.configure(&format!("args = ['{loosening}']"));
    world.ok(&["add", "the job", "--plan"]);
    assert_has(world.fails(1, &["task", "wait", "SHOP-1"]), &["plan is ready", "task approve SHOP-1"]);
    let task = world.task("SHOP-1");
    assert_eq!((&task["attention"], &task["run"]["plan"]), (&json!("plan"), &json!("1. Make the file")));

    world.ok(&["task", "comment", "SHOP-1", "Make it smaller.", "--send"]);
    world.fails(1, &["task", "wait", "SHOP-1"]);
    assert_eq!(world.task("SHOP-1")["run"]["plan"], "1. Make a small file");
    assert_eq!(world.sh(&format!("git -C {} status --porcelain", world.worktree("SHOP-1"))), "");

    world.write(".agentboard/config.toml", &settings);
    world.ok(&["task", "approve", "SHOP-1"]);
    world.allow("touch made");
    world.ok(&["task", "wait", "SHOP-1"]);
    assert_has(model.await_prompt("approved this plan").text, &["the job", "Make a small file"]);
    assert_eq!(world.json(&["task", "diff", "SHOP-1"])["files"], json!(["made"]));
    assert_has(
        world.read(".agentboard/vault/projects/shop/tasks/SHOP-1.md"),
        &["plan: true", "Make a small file", "was approved"],
    );
}

/// The agent's own tool for writing a file.
fn write(agent: RealAgent, name: &str) -> Step {
    let path = format!("{{folder}}/{name}");
    match agent {
        Claude => Call("Write", json!({"file_path": path, "content": "written\n"})),
        Codex => Call(
            "apply_patch",
            json!(format!("*** Begin Patch\n*** Add File: {name}\n+written\n*** End Patch")),
        ),
        Gemini | Qwen => Call("write_file", json!({"file_path": path, "content": "written\n"})),
        Copilot => Call("create", json!({"path": path, "file_text": "written\n"})),
        OpenCode | Pi => Call("write", json!({"filePath": name, "content": "written\n"})),
    }
}

fn an_agent_resolves_a_conflict_without_writing_to_git(agent: RealAgent) {
    let resolve = vec![Run("grep -q '<<<<<<<' README && echo both > README"), Say("DONE: kept both")];
    let (world, _model) = setup(
        agent,
        vec![("rewrite", vec![Run("echo agent > README"), Say("DONE: it")]), ("conflicts with", resolve)],
    );
    world.write(".claude/settings.json", r#"{"permissions": {"allow": ["Bash"]}}"#);
    let id = world.ready("rewrite");
    world.sh("echo mine > README; touch other; git add .; git commit -qm Mine");
    assert_has(world.fails(1, &["task", "merge", &id]), &["conflicted with main in README"]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["README"]));
    world.ok(&["task", "wait", &id]);
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh("cat README; ls"), "both\nREADME\nother");
}

fn a_reviewer_is_refused_what_it_asks_for_and_its_verdict_counts(agent: RealAgent) {
    let review = vec![Ask("touch ~/ran"), Say("Nothing to change.\n\nDONE: approved")];
    let (world, model) = setup(agent, vec![("Review another agent", review)]);
    world.ok(&["project", "set", "shop", "--reviewer", "auto", "--auto-merge", "true"]);
    let task = world.task(&world.ready("echo marmalade > a @script"));
    assert_has(&task["reason"], &["Merged into main", "confirmed by the review of"]);
    assert_has(model.await_prompt("Review another agent").text, &["+marmalade"]);
    assert!(!world.path("ran").exists());
}

fn a_follow_up_has_the_landed_tasks_conversation_in_a_worktree_of_its_own(agent: RealAgent) {
    let rules = vec![
        ("and another", vec![Ask("cp a b"), Say("DONE: copied")]),
        ("the first", vec![Ask("touch a"), Say("The word is marmalade.\nDONE: made a")]),
    ];
    let (world, model) = setup(agent, rules);
    let id = world.add("the first");
    world.allow("touch a");
    world.ok(&["task", "wait", &id]);
    world.ok(&["task", "merge", &id]);
    world.ok(&["clean", "--yes"]);
    world.ok(&["session", "clear"]);

    world.ok(&["task", "follow-up", &id, "and another"]);
    world.allow("cp a b");
    world.ok(&["task", "wait", "SHOP-2"]);
    assert_has(model.await_prompt("and another").body, &["marmalade"]);
    assert_eq!(world.json(&["task", "diff", "SHOP-2"])["files"], json!(["b"]));
    let conversation =
        |id: &str| text(&world.json(&["session", "show", &world.session_of(id)])["conversation"]);
    assert_ne!(conversation(&id), conversation("SHOP-2"));
}

fn a_running_subagent_keeps_the_task_from_finishing(agent: RealAgent) {
    let delegate = match agent {
        Claude => Call(
            "Agent",
            json!({"description": "help", "prompt": "child work", "subagent_type": "general-purpose"}),
        ),
        _ => Call("spawn_agent", json!({"task_name": "sub", "message": "child work", "fork_turns": "none"})),
    };
    let child = vec![Ask("gate child; touch by-child"), Say("finished")];
    let rules = vec![
        ("task-notification", vec![Say("DONE: heard back")]),
        ("delegate", vec![delegate, Say("DONE: delegated")]),
        ("", child),
    ];
    let (world, _model) = setup(agent, rules);
    world.ok(&["project", "add", ".", "--check", "test -f by-child"]);
    let id = world.add("delegate");
    world.allow("gate child");
    let child = world.reached("child");
    let task = world.until(&["task", "show", &id], |task| task["reason"] == "Waiting for its subagents.");
    assert_eq!((&task["run"]["phase"], &task["run"]["check"]), (&json!("working"), &json!(null)));
    let subagents =
        || world.json(&["session", "show", &world.session_of(&id)])["subagents"].as_array().unwrap().len();
    assert_eq!(subagents(), 1);
    child.open();
    assert_eq!(world.json(&["task", "wait", &id])["run"]["check"]["result"], "passed");
    assert_eq!(subagents(), 0);
}

fn rules_allow_commands_and_edits_without_a_person(agent: RealAgent) {
    let long = format!("cat > long <<'END'\n{}END", "a \"quoted\" line with $dollars and 語\n".repeat(100));
    let steps =
        vec![Ask("touch one && touch two"), write(agent, "three"), Ask(long.leak()), Say("DONE: all")];
    let (world, _model) = setup(agent, vec![("the job", steps)]);
    world.ok(&["rule", "add", "touch *", "cat *", "edit: *"]);
    let id = world.add("the job");
    assert_has(world.fails(1, &["task", "wait", &id]), &["Needs your approval: cat > long"]);
    world.allow("cat > long");
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["long", "one", "three", "two"]));
    let log = world.json(&["activity", "--deed", "allowed"]);
    let by: Vec<String> = log.as_array().unwrap().iter().rev().map(|entry| text(&entry["by"])).collect();
    // Codex does not ask before it edits its own folder.
    let edit = (agent != Codex).then_some("the rule `edit: *`");
    assert_eq!(
        by,
        [Some("the rule `touch *`"), edit, Some("the owner")].into_iter().flatten().collect::<Vec<_>>()
    );
}

fn a_denied_tool_neither_runs_nor_asks(agent: RealAgent) {
    let (world, _model) = setup(agent, vec![("the job", vec![Ask("touch ran"), Say("DONE: without it")])]);
    let tool = match agent {
        Claude | Codex => "Bash",
        Gemini | Qwen => "run_shell_command",
        Copilot => "shell",
        OpenCode | Pi => "bash",
    };
    world.configure(&format!("denied_tools = ['{tool}']"));
    let id = world.ready("the job");
    assert_eq!(world.ok(&["task", "diff", &id]), "");
}
