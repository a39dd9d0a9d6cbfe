//! What an agent inherits, and how it is found.

use agentboard_testkit::{RealAgent, model::ScriptedModel};

use crate::support::*;

#[test]
fn an_agent_that_only_the_login_shell_knows_is_found_whatever_the_shell_prints() {
    let mut world = world();
    world.script("tools/mine", "helper");
    world.script("tools/helper", "touch found");
    world.configure("[agents.mine]\ncommand = ['mine', '{prompt}']");
    // Like fish, it takes no POSIX syntax beyond running one command; it also leaves a child on its output.
    let shell = "printf 'Welcome! PATH=/nowhere'; sleep 600 & PATH=$HOME/tools:$PATH; \
                 case $4 in /bin/sh\\ -c\\ \\'*\\') eval \"$4\";; esac; echo Bye";
    world.script("odd-shell", shell);
    world.set_env("SHELL", world.path("odd-shell"));
    world.ok(&["project", "add", "."]);
    assert_has(world.ok(&["task", "diff", &world.ready("x @mine")]), &["found"]);
}

#[test]
fn a_login_shell_that_hangs_is_given_up_on_and_a_missing_agent_says_where_we_looked() {
    let mut world = world();
    world.script("stuck-shell", "exec gate never");
    world.set_env("SHELL", world.path("stuck-shell"));
    world.ok(&["project", "add", "."]);
    let complaint = world.fails(1, &["add", "first @script\nsecond @claude"]);
    assert_has(
        complaint,
        &[
            "Claude Code is not installed",
            world.path("bin").to_str().unwrap(),
            "did not answer",
            "npm install",
        ],
    );
    assert_eq!(world.json(&["task", "list"]), serde_json::json!([]));
}

#[test]
fn an_agent_gets_its_own_workspace_and_none_of_the_starters_markers() {
    let mut world = world();
    let shop = world.path("shop");
    let markers = [
        "CLAUDECODE",
        "CLAUDE_CODE_SESSION_ID",
        "CODEX_THREAD_ID",
        "CODEX_SANDBOX",
        "TMUX",
        "AGENTBOARD_SESSION",
        "AGENTBOARD_TASK",
    ];
    markers.iter().for_each(|name| world.set_env(name, "inherited"));
    for (name, path) in
        [("PWD", ""), ("GIT_WORK_TREE", ""), ("GIT_DIR", ".git"), ("GIT_INDEX_FILE", ".git/index")]
    {
        world.set_env(name, shop.join(path));
    }
    world.set_env("GIT_AUTHOR_NAME", "inherited");
    world.set_env("CLAUDE_CONFIG_DIR", "kept");
    world.configure("[agents.env]\ncommand = ['env', 'X={prompt}']\nenv = { OWN = 'yes' }");
    world.ok(&["project", "add", ".", "--check", "env > ~/check-env"]);
    world.ready("touch a; git add a; git commit -qm A @script");
    let id = world.ready("x @env");

    let (worktree, session) = (world.worktree(&id), world.session_of(&id));
    let env = world.ok(&["session", "read", &session]);
    assert_has(
        &env,
        &[
            &format!("PWD={worktree}\n"),
            "AGENTBOARD_TASK=SHOP-2",
            &format!("AGENTBOARD_SESSION={session}"),
            "CLAUDE_CONFIG_DIR=kept",
            "OWN=yes",
        ],
    );
    for env in [env, world.read("check-env")] {
        assert!(!env.contains("inherited") && !env.contains("GIT_DIR"), "{env}");
    }
    assert_eq!(world.sh("git status --porcelain; git rev-list --count HEAD; ls"), "1\nREADME");
    assert_eq!(world.sh(&format!("readlink /proc/{}/cwd", world.json(&["daemon", "status"])["pid"])), "/");
}

#[test]
fn an_inherited_key_beside_a_subscription_is_warned_of() {
    let (mut world, model) = (world(), ScriptedModel::start([]));
    world.install_agent(RealAgent::Claude, &model, true);
    world.ok(&["project", "add", "."]);
    assert!(!world.ok(&["doctor"]).contains("ANTHROPIC_API_KEY"), "the key is the only sign-in");

    world.set_env("CLAUDE_CODE_OAUTH_TOKEN", "made-up-plan");
    world.ok(&["daemon", "restart"]);
    world.ok(&["queue", "off"]);
    assert_has(world.ok(&["doctor"]), &["ANTHROPIC_API_KEY is set", "subscription"]);
    assert_has(world.run(&["add", "x @claude"]).stderr, &["ANTHROPIC_API_KEY is set"]);
}

#[test]
fn doctor_says_which_agents_are_installed_and_signed_in() {
    let (mut world, model) = (world(), ScriptedModel::start([]));
    world.write(".agentboard/config.toml", "");
    let bare = world.run(&["doctor"]);
    assert_eq!(bare.code, 1);
    assert_has(bare.stdout, &["✓ git", "npm install -g @openai/codex", "No agent is ready"]);

    world.install_agent(RealAgent::Claude, &model, true);
    world.install_agent(RealAgent::Codex, &model, true);
    world.set_env("ANTHROPIC_API_KEY", "");
    world.ok(&["daemon", "restart"]);
    assert_has(
        world.ok(&["doctor"]),
        &["Claude Code is not signed in", "claude auth login", "codex-cli 0.177.4, signed in"],
    );

    world.sh("rm ~/bin/git");
    assert_has(world.run(&["doctor"]).stdout, &["git is not installed"]);
}

#[test]
fn a_start_up_dialog_needs_a_person_and_the_prompt_follows_once_it_is_cleared() {
    let (mut world, model) =
        (world(), ScriptedModel::start([("job", vec![agentboard_testkit::model::Step::Say("DONE: it")])]));
    world.install_agent(RealAgent::Claude, &model, true);
    world.set_env("ANTHROPIC_API_KEY", "another-made-up-key-that-is-not-approved");
    // A user's own setting must not silence our hooks.
    world.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);
    world.ok(&["project", "add", "."]);
    let id = world.add("job @claude");
    assert_has(world.fails(1, &["task", "wait", &id]), &["Needs you", "API key", "session attach"]);

    let mut terminal = world.attach(&world.session_of(&id));
    terminal.await_text("❯ No");
    terminal.press("\x1b[A");
    terminal.await_text("❯ Yes");
    terminal.press("\r");
    world.await_phase(&id, "ready");
}

#[test]
fn the_hook_is_harmless_without_a_board() {
    let world = world();
    let line = "echo junk | agentboard hook; AGENTBOARD_HOOK_SOCKET=/nowhere agentboard hook --wait=9 --novel; echo $?";
    assert_eq!(world.sh(line), "0");
    assert!(!world.path(".agentboard/daemon.json").exists());
}
