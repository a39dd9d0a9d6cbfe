//! Setting up the real CLIs as a user who has opened them before, with a made-up key and the scripted model.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::{World, clis_dir, model::ScriptedModel};

const KEY: &str = "made-up-key-for-the-scripted-model";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RealAgent {
    Claude,
    Codex,
}

impl RealAgent {
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
        }
    }
}

impl World {
    /// Call it before the daemon starts. `trusted` says whether the user has trusted `shop` in this CLI.
    pub fn install_agent(&mut self, agent: RealAgent, model: &ScriptedModel, trusted: bool) {
        let program = clis_dir().join("node_modules/.bin").join(agent.name());
        assert!(program.exists(), "{} is missing; `cargo xtask test` installs it", program.display());
        symlink(program, self.path("bin").join(agent.name())).unwrap();
        let shop = self.path("shop").display().to_string();
        match agent {
            RealAgent::Claude => {
                self.set_env("ANTHROPIC_BASE_URL", &model.url);
                self.set_env("ANTHROPIC_API_KEY", KEY);
                self.set_env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
                self.set_env("CLAUDE_CODE_TMPDIR", self.path("tmp"));
                let state = json!({
                    "hasCompletedOnboarding": true,
                    "customApiKeyResponses": {"approved": [&KEY[KEY.len() - 20..]]},
                    "projects": {shop: {"hasTrustDialogAccepted": trusted}},
                });
                self.write(".claude.json", &state.to_string());
            }
            RealAgent::Codex => {
                self.install("node");
                self.set_env("SCRIPTED_KEY", KEY);
                let trust = if trusted {
                    format!("projects.{}.trust_level = 'trusted'", json!(shop))
                } else {
                    String::new()
                };
                let config = format!(
                    "model_provider = 'scripted'\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n{trust}\n\
                     [model_providers.scripted]\nname = 'Scripted'\nbase_url = '{}/v1'\nenv_key = 'SCRIPTED_KEY'\n\
                     request_max_retries = 0\nstream_max_retries = 0\n",
                    model.url
                );
                self.write(".codex/config.toml", &config);
            }
        }
    }
}
