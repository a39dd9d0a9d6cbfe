//! The agents of a machine: listing, installing, signing in, their settings, and local models.

use agentboard_testkit::{RealAgent, World, model::ScriptedModel};
use serde_json::{Value, json};

use crate::support::*;

fn listed(world: &World, name: &str) -> Value {
    world.json(&["agent", "list"]).as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
}

/// Starts a program that only notes its arguments and its secrets, and returns them.
fn launch(world: &World, program: &str, start: &[&str]) -> String {
    world.script(
        format!("bin/{program}"),
        "echo \"$@\" $(env | grep -E '^(HERMES|OPENCLAW|OLLAMA|LM_STUDIO|OWN)' | sort) > ~/launch",
    );
    let session = text(&world.json(&[&["session", "start"], start].concat())["id"]);
    world.await_state(&session, "exited");
    world.read("launch").trim().into()
}

#[test]
fn an_agent_is_installed_and_signed_in_to_in_a_terminal() {
    let world = world();
    let before = listed(&world, "claude");
    assert_eq!((&before["installed"], &before["signedIn"]), (&json!(false), &json!(null)));

    let claude = "case $2 in status) test -f ~/in ;; login) echo Code:; read -r code; touch ~/in ;; *) echo 9.9.9 ;; esac";
    world.script("claude", claude);
    world.script("bin/npm", "echo \"npm got $*\"; read -r go; cp ~/claude ~/bin");
    let mut terminal = world.terminal(&["agentboard", "agent", "install", "claude"]);
    terminal.await_text("npm got install -g @anthropic-ai/claude-code");
    terminal.press("\r");
    assert_eq!(terminal.finish(), 0);
    let installed = listed(&world, "claude");
    assert_eq!((&installed["version"], &installed["signedIn"]), (&json!("9.9.9"), &json!(false)));

    let mut terminal = world.terminal(&["agentboard", "agent", "sign-in", "claude"]);
    terminal.await_text("Code:");
    terminal.press("1234\r");
    assert_eq!(terminal.finish(), 0);
    assert_eq!(listed(&world, "claude")["signedIn"], true);

    world.script("bin/npm", "echo no network; exit 1");
    let failed = text(&world.json(&["agent", "install", "gemini"])["id"]);
    assert_eq!(world.await_state(&failed, "exited")["attention"], "failed");
}

#[test]
fn real_agents_that_are_signed_out_say_so_in_the_list_and_on_the_card() {
    let (mut world, model) = (world(), ScriptedModel::start([]));
    for agent in [RealAgent::Gemini, RealAgent::Copilot, RealAgent::Qwen] {
        world.install_agent(agent, &model, true);
    }
    world.env.retain(|name, _| {
        !["GEMINI_API", "OPENAI", "COPILOT_PROVIDER", "COPILOT_OFFLINE"]
            .iter()
            .any(|it| name.to_str().unwrap().starts_with(it))
    });
    world.sh("rm ~/.gemini/settings.json ~/.qwen/settings.json");
    world.ok(&["project", "add", "."]);
    let agents = world.json(&["agent", "list"]);
    for (name, cause) in
        [("gemini", "sign-in"), ("copilot", "Run `copilot login`"), ("qwen", "is not signed in")]
    {
        let agent = agents.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
        assert!(agent["signedIn"] == false && agent["version"].is_string(), "{agent}");
        let id = world.add(&format!("the job @{name}"));
        assert_has(
            world.fails(1, &["task", "wait", &id]),
            &["is signed out", &format!("account sign-in {name}")],
        );
        assert_has(&world.account(name)["parked"]["words"], &[cause]);
    }
}

#[test]
fn each_manifest_opens_its_agents_own_terminal_ui() {
    let world = shop(&[]);
    for (name, program, expected) in [
        ("cursor", "cursor-agent", "-- the job"),
        ("aider", "aider", "--no-auto-commits --no-dirty-commits --no-gitignore --chat-history-file="),
        ("amp", "amp", ""),
        ("crush", "crush", ""),
        ("pi", "pi", "--session-id "),
        ("dsh", "dsh", "--profile tui"),
        ("hermes", "hermes", "chat"),
        ("openclaw", "openclaw", "tui --session "),
    ] {
        let line = launch(&world, program, &["--agent", name, "--own-terminal", "the job"]);
        assert!(line.starts_with(expected) && !line.contains('{'), "{name}: {line}");
    }
    world.sh("touch .aider.tags.cache.v4/cache.db");
    assert_eq!(world.sh("git status --porcelain"), "");
}

#[test]
fn the_user_sets_an_agents_command_arguments_environment_and_denied_tools() {
    let world = shop(&[]);
    world.configure(
        "[agents.pi]\ncommand = ['other']\nstart = []\nargs = ['--always']\nnormal = ['--usual']\nheavy = ['--big']\n\
         env.OWN = 'mine'\ndenied_tools = ['bash', 'write']\n\
         [agents.hermes]\naccept_hooks = true\n\
         [agents.openclaw]\ngateway = { url = 'ws://127.0.0.1:1', token = 'made-up' }\n\
         [agents.amp]\ndenied_tools = ['Bash']",
    );
    assert_eq!(
        launch(&world, "other", &["--agent", "pi"]),
        "--always --usual --exclude-tools bash,write OWN=mine"
    );
    assert_has(
        launch(&world, "other", &["--agent", "pi", "--model", "heavy"]),
        &["--always --big --exclude"],
    );
    assert_eq!(launch(&world, "hermes", &["--agent", "hermes"]), "acp HERMES_ACCEPT_HOOKS=1");
    assert_eq!(
        launch(&world, "openclaw", &["--agent", "openclaw"]),
        "acp OPENCLAW_GATEWAY_TOKEN=made-up OPENCLAW_GATEWAY_URL=ws://127.0.0.1:1"
    );
    world.script("bin/amp", "touch ~/ran");
    assert_has(world.fails(1, &["add", "the job @amp"]), &["cannot be denied tools"]);
}

#[test]
fn a_custom_agents_screen_patterns_give_its_state_and_hold_messages_back() {
    let world = shop(&[]);
    let program = "printf 'Delete it? (y/n) '; read -r answer; echo \"got $answer\"; echo ready; read -r line\n\
                   echo thinking; read -r line; echo Out of credits; read -r line";
    world.script("bin/mine", program);
    world.configure(
        "[agents.mine]\ncommand = ['mine']\n\
         screen = { waiting = ['\\(y/n\\)$'], working = ['^thinking'], limited = ['credits'], idle = ['^ready'] }",
    );
    let session = world.start("mine", &["yes, a message"]);
    assert_has(&world.await_state(&session, "waiting")["reason"], &["Delete it? (y/n)"]);
    let mut terminal = world.attach(&session);
    terminal.press("n\r");
    terminal.await_text("thinking");
    assert!(terminal.screen().contains("got n"));
    assert_eq!(world.await_state(&session, "working")["outbox"], json!([]));
    terminal.press("\r");
    assert_has(&world.await_state(&session, "limited")["reason"], &["Out of credits"]);

    world.configure("[agents.other]\nscreen.idle = ['(']");
    assert_has(world.run(&["session", "list"]).stderr, &["config.toml, line", "no regular expression"]);
}

#[test]
fn local_models_are_found_and_opened_as_a_chat_or_with_aider() {
    let (world, server) = (shop(&[]), ScriptedModel::start([]));
    let url = &server.url;
    world.configure(&format!("[local]\nollama = '{url}/nothing'"));
    assert_has(
        world.run(&["agent", "models"]).stderr,
        &["gives no list of Ollama's", "LM Studio does not answer"],
    );
    world.sh("sed -i 's#/nothing##' ~/.agentboard/config.toml");
    world.configure(&format!("lmstudio = '{url}/v1'"));
    assert_eq!(world.ok(&["agent", "models"]), "ollama/scripted:latest\nlmstudio/scripted\n");

    assert_eq!(
        launch(&world, "ollama", &["--local", "ollama/scripted"]),
        format!("run scripted OLLAMA_HOST={url}")
    );
    assert_eq!(launch(&world, "lms", &["--local", "lmstudio/scripted"]), "chat scripted");
    let aider = launch(&world, "aider", &["--local", "lmstudio/scripted", "--agent", "aider"]);
    assert_has(aider, &[&format!("--model lm_studio/scripted LM_STUDIO_API_BASE={url}/v1")]);
    assert_has(
        world.fails(3, &["session", "start", "--local", "ollama/other"]),
        &["no model `other`", "scripted"],
    );
}
