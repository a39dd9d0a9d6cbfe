//! Gemini CLI takes hooks and servers only from its settings or an extension. Ours does nothing outside our sessions.

use std::{io, path::Path};

use agentboard_os::files;
use serde_json::{Map, json};

/// Names the program that the hooks run.
pub const HOOK_VARIABLE: &str = "AGENTBOARD_HOOK";

/// Names the folder of the session's servers. The relay of one that is not there serves nothing.
pub const SERVERS_VARIABLE: &str = "AGENTBOARD_SERVERS";
const FOLDER: &str = "extensions/agentboard";

/// Returns whether it was there.
pub fn remove(home: &Path) -> io::Result<bool> {
    let folder = home.join(FOLDER);
    if folder.exists() { std::fs::remove_dir_all(folder).map(|()| true) } else { Ok(false) }
}

pub fn install(home: &Path, binary: &Path, declared: &[&String]) -> io::Result<()> {
    let command = match cfg!(windows) {
        true => format!("if ($env:{HOOK_VARIABLE}) {{ & $env:{HOOK_VARIABLE} hook }}"),
        false => format!(r#"[ -z "${HOOK_VARIABLE}" ] || exec "${HOOK_VARIABLE}" hook"#),
    };
    let hook = json!([{"hooks": [{"type": "command", "name": "agentboard", "command": command}]}]);
    let hooks: Map<_, _> = super::EVENTS.iter().map(|event| (event.to_string(), hook.clone())).collect();
    let description =
        "Tells agentboard what its own sessions do. It does nothing in any other, and can be deleted.";
    let server = json!({
        "command": binary, "args": ["mcp", "--only-in-session"], "env": {"AGENTBOARD_TOKEN": "$AGENTBOARD_TOKEN"},
    });
    let relay = |name: &&String| {
        let file = format!("${{{SERVERS_VARIABLE}}}/{name}.json");
        ((*name).clone(), json!({"command": binary, "args": ["relay", file]}))
    };
    let servers: Map<_, _> = declared.iter().map(relay).chain([("agentboard".into(), server)]).collect();
    let folder = home.join(FOLDER);
    files::create_private_dir(&folder.join("hooks"))?;
    for (name, content) in [
        ("hooks/hooks.json", json!({"hooks": hooks})),
        (
            "gemini-extension.json",
            json!({"name": "agentboard", "version": "1.0.0", "description": description, "mcpServers": servers}),
        ),
    ] {
        let (path, text) = (folder.join(name), format!("{content:#}\n"));
        if files::read_if_present(&path)?.as_ref() != Some(&text) {
            files::write(&path, text)?;
        }
    }
    Ok(())
}
