//! Importing from Agent Deck, and uninstalling.

use agentboard_testkit::{World, sqlite};
use serde_json::json;

use crate::support::*;

const DECK: &str = r#"
theme = "dark"
[mcp_pool]
enabled = true
pool_all = true
[mcps.Exa]
command = "mcp-server"
args = ["--fast"]
env = { KEY = "k" }
[mcps.far]
url = "https://example.com/mcp"
[mcps.old]
url = "https://example.com/sse"
transport = "sse"
[tools.my-ai]
command = "acp-agent --name 'a b'"
busy_patterns = ["thinking...", "re:^busy"]
icon = "x"
[groups."work".claude]
config_dir = "~/.claude-firm"
mcps = ["far"]
"#;

fn deck(world: &World) {
    world.write(".config/agent-deck/config.toml", DECK);
    world.write(".local/share/agent-deck/profiles/side/state.db", "");
    world.write(".claude-firm/projects/any/0a1b2c3d-1.jsonl", "");
    let shop = world.path("shop").display().to_string();
    sqlite(
        &world.path(".local/share/agent-deck/profiles/default/state.db"),
        &format!(
            r#"CREATE TABLE groups (path, name, sort_order, default_path, max_concurrent);
            INSERT INTO groups VALUES ('work', 'Work', 0, '{shop}', 2), ('work/api', 'API', 1, NULL, 0);
            CREATE TABLE instances (id, title, project_path, group_path, sort_order, command, tool, archived_at, tool_data);
            INSERT INTO instances VALUES
              ('a', 'Refunds', '{shop}', 'work/api', 1, 'claude', 'claude', 0,
               '{{"claude_session_id": "0a1b2c3d-1", "notes": "Ask first", "loaded_mcp_names": ["Exa"]}}'),
              ('b', 'Server', '{shop}', 'work', 0, 'npm start', 'shell', 0, '{{}}'),
              ('c', 'Old', '{shop}', 'work', 2, '', 'my-ai', 5, '{{}}'),
              ('d', 'Boxed', '{shop}', 'work', 3, '', 'claude', 0, '{{"sandbox": {{"enabled": true}}}}'),
              ('e', 'Lost', '/gone', 'work', 4, '', 'claude', 0, '{{}}')"#
        ),
    );
}

#[test]
fn agent_decks_sessions_groups_tools_and_servers_come_over_once_and_the_rest_is_reported() {
    let world = world();
    assert_has(world.fails(3, &["import", "agent-deck"]), &["~/.agent-deck"]);
    deck(&world);
    let report = world.json(&["import", "agent-deck"]);
    let brought =
        json!([["Server", "Refunds", "Old"], ["work", "work/api"], ["my-ai"], ["work"], ["exa", "far"]]);
    assert_eq!(
        json!(["sessions", "groups", "agents", "accounts", "servers"].map(|kind| &report[kind])),
        brought
    );
    assert_has(
        &report["left"],
        &[
            "my-ai: icon",
            "old: it speaks SSE",
            "`npm start`",
            "Boxed: it would run without",
            "/gone is gone",
            "theme",
            "profile side",
        ],
    );

    let sessions = world.json(&["session", "list"]);
    assert_eq!(each(&sessions, "title"), ["Server", "Refunds"]);
    let facts = ["group", "account", "conversation", "notes", "state"].map(|field| text(&sessions[1][field]));
    assert_eq!(facts, ["work/api", "work", "0a1b2c3d-1", "Ask first", "exited"]);
    let servers = world.json(&["mcp", "list", "--session", &text(&sessions[1]["id"])]);
    assert_eq!(
        (&servers[0]["command"], &servers[0]["pool"]),
        (&json!(["mcp-server", "--fast"]), &json!(true))
    );
    assert_eq!([0, 1].map(|at| text(&servers[at]["session"]["source"])), ["this session", "the group work"]);
    assert_has(
        world.read(".agentboard/config.toml"),
        &[r#"["acp-agent", "--name", "a b"]"#, r"thinking\.\.\.", "^busy"],
    );
    assert!(world.is_alive(&world.json(&["session", "restart", &text(&sessions[0]["id"])])["pid"]));
    assert_has(world.ok(&["import", "agent-deck"]), &["nothing new"]);
    assert_has(world.fails(3, &["import", "agent-deck", "--profile", "other"]), &["default, side"]);
}

/// Returns a line that lists the user's own files, with what it printed before we wrote anything.
fn furnished(world: &World) -> (&'static str, String) {
    const FILES: &str = "cat ~/.gemini/GEMINI.md ~/.gemini/settings.json .git/info/exclude; ls ~/.gemini/skills/* ~/.gemini/extensions; git status --short --ignored";
    world.script("bin/gemini", "exec cat");
    world.write(".gemini/GEMINI.md", "Mine.\n");
    world.write(".gemini/settings.json", "{\n  // Mine\n  \"mcpServers\": {\n    \"other\": {}\n  }\n}\n");
    world.write(".gemini/skills/mine/SKILL.md", "");
    world.write(".gemini/extensions/mine/file", "");
    let before = world.sh(FILES);
    world.ok(&["agent", "connect", "gemini"]);
    world.ok(&["agent", "skills", "gemini"]);
    world.sh("echo 'Be brief.' | agentboard ground-rules --set -");
    world.ok(&["skill", "add", "../.gemini/skills/mine"]);
    world.ok(&["skill", "attach", "mine"]);
    world.start("gemini", &[]);
    assert_ne!(world.sh(FILES), before);
    (FILES, before)
}

#[test]
fn uninstalling_refuses_unmerged_work_and_then_leaves_no_trace() {
    let world = shop(&[]);
    let (files, before) = furnished(&world);
    let (id, session) = (world.ready("touch a @script"), world.start("script", &["--worktree", "touch b"]));
    let (shell, _) =
        (world.session(&world.start("shell", &["--worktree"])), world.await_state(&session, "exited"));
    assert_has(
        world.fails(1, &["uninstall", "--yes"]),
        &["SHOP-1: It holds work", &format!("session {session}: It holds work")],
    );
    assert!(world.is_alive(&shell["pid"]) && world.sh(files) != before);

    world.ok(&["task", "merge", &id]);
    world.ok(&["session", "finish", &session]);
    assert_has(
        world.ok(&["uninstall", "--yes"]),
        &["Our MCP server", "ground rules", "Our skills", "Our extension", "Links to skills"],
    );
    assert_eq!(world.sh(files), before);
    assert!(
        !world.is_alive(&shell["pid"]) && !world.path(".agentboard").exists(),
        "{}",
        world.sh("ls -R ~/.agentboard")
    );
    assert_eq!(world.sh("git worktree list | wc -l; git branch; ls"), "1\n* main\nREADME\na\nb");
}

#[test]
fn uninstalling_with_the_data_kept_leaves_work_that_can_still_land() {
    let world = shop(&[]);
    let (files, before) = furnished(&world);
    let id = world.ready("touch a @script");
    assert_has(world.fails(1, &["uninstall"]), &["Nothing was removed", "--yes"]);
    world.ok(&["uninstall", "--keep-data", "--yes"]);
    assert_eq!((world.sh(files), world.ok(&["status"])), (before, "■ not running\n".into()));
    world.ok(&["task", "merge", &id]);
}

#[test]
fn uninstalling_spares_a_branch_without_its_folder_another_home_and_folders_that_were_there_before() {
    let mut world = shop(&[]);
    let (files, _) = furnished(&world);
    let session = world.json(&[
        "session",
        "start",
        "--agent",
        "script",
        "--branch",
        "mine",
        "touch a; git add a; git commit -m a",
    ]);
    world.await_state(&text(&session["id"]), "exited");
    world.sh(&format!("git worktree remove --force {}", text(&session["dir"])));
    assert_has(world.fails(1, &["uninstall", "--yes"]), &["It holds work"]);

    let (before, usual) = (world.sh(files), world.path(".agentboard"));
    world.write("work/bin/deploy/run", "");
    world.set_env("AGENTBOARD_HOME", world.path("work"));
    assert_has(world.fails(1, &["uninstall", "--yes"]), &["work/bin is not ours"]);
    world.sh("rm -r ~/work");
    world.set_env("AGENTBOARD_HOME", world.path("profile"));
    world.ok(&["uninstall", "--yes"]);
    assert_eq!(world.sh(files), before);
    world.set_env("AGENTBOARD_HOME", usual);
}
