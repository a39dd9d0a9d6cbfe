//! What we put into the CLIs' own settings, and take out again.

use serde_json::json;

use crate::support::*;

#[test]
fn ground_rules_are_a_block_of_each_instructions_file_or_else_part_of_the_prompt() {
    let world = shop(&["--agent", "script"]);
    for agent in ["claude", "codex", "opencode"] {
        world.script(format!("bin/{agent}"), "");
    }
    world.write(".claude/CLAUDE.md", "Mine.\r\n");
    let set = |text: &str| world.call("PUT", "/ground-rules", json!({"text": text}));
    set("Old.");
    set("Never push.\nBe brief.");
    let block = "<!-- agentboard:ground-rules:start (change them in agentboard) -->\nNever push.\nBe brief.\n<!-- agentboard:ground-rules:end -->\n";
    assert_eq!(world.read(".codex/AGENTS.md"), block);
    assert_eq!(world.read(".claude/CLAUDE.md"), format!("Mine.\n\n{block}").replace('\n', "\r\n"));
    assert!(!world.path(".config/opencode").exists() && !world.path(".gemini").exists());
    world.ready("echo \"$PROMPT\" > ~/prompt");
    assert_has(world.read("prompt"), &["Never push.\nBe brief."]);

    world.ok(&["ground-rules", "--clear"]);
    assert_eq!(
        (world.read(".claude/CLAUDE.md"), world.path(".codex/AGENTS.md").exists()),
        ("Mine.\r\n".into(), false)
    );

    let half = "<!-- agentboard:ground-rules:start -->\nMine, below a lost marker.\n";
    world.write(".codex/AGENTS.md", half);
    set("New.");
    assert_has(world.fails(1, &["ground-rules"]), &["AGENTS.md are not one pair"]);
    assert_eq!(world.read(".codex/AGENTS.md"), half);
}

#[test]
fn registering_the_server_leaves_the_rest_of_a_settings_file_as_it_was() {
    let world = world();
    world.script("bin/gemini", "");
    let own = "{\n  // mine\n  \"mcpServers\": {\n    \"other\": {\"command\":   \"x\"}\n  }\n}\n";
    world.write(".gemini/settings.json", own);
    assert_eq!(world.json(&["agent", "connect", "gemini"])["connected"], true);
    assert_has(world.read(".gemini/settings.json"), &["// mine", "bin/current/agentboard"]);
    assert_has(world.sh("~/.agentboard/bin/current/agentboard --version"), &["agentboard"]);
    world.ok(&["agent", "disconnect", "gemini"]);
    assert_eq!(world.read(".gemini/settings.json"), own);

    let other = own.replace("other", "agentboard");
    world.write(".gemini/settings.json", &other);
    for command in ["connect", "disconnect"] {
        assert_has(world.fails(1, &["agent", command, "gemini"]), &["another server called agentboard"]);
    }
    assert_eq!(world.read(".gemini/settings.json"), other);

    world.write(".gemini/settings.json", "{\"half\": ");
    assert_has(world.fails(1, &["agent", "connect", "gemini"]), &["settings.json", "line 1"]);
    assert_has(world.fails(1, &["agent", "connect", "script"]), &["agentboard mcp"]);
}

#[test]
fn a_skill_that_was_edited_is_neither_replaced_nor_removed() {
    let world = world();
    world.script("bin/claude", "");
    for _ in 0..2 {
        assert_eq!(world.json(&["agent", "skills", "claude"])["skills"], true);
    }
    world.ok(&["agent", "skills", "claude", "--remove"]);
    assert_eq!(world.sh("ls ~/.claude/skills"), "");
    world.ok(&["agent", "skills", "claude"]);
    world.sh("sed -i 's/ten lines/five lines/' ~/.claude/skills/*/SKILL.md");
    assert_has(
        world.fails(1, &["agent", "skills", "claude", "--remove"]),
        &["hand-off/SKILL.md has been edited"],
    );
    assert_eq!(world.sh("ls ~/.claude/skills | wc -l"), "3");
}
