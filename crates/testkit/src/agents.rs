//! Setting up the real CLIs as a user who has opened them before, with a made-up key and the scripted model.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::{World, clis_dir, model::ScriptedModel};

const KEY: &str = "made-up-key-for-the-scripted-model";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RealAgent {
    Claude,
    Codex,
    Gemini,
    Copilot,
    OpenCode,
    Qwen,
}

impl RealAgent {
    pub const ALL: [Self; 6] =
        [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot, Self::OpenCode, Self::Qwen];

    pub fn speaks_acp(self) -> bool {
        matches!(self, Self::Copilot | Self::OpenCode | Self::Qwen)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
            Self::OpenCode => "opencode",
            Self::Qwen => "qwen",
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
        let api = format!("{}/v1", model.url);
        let quiet = |auth| {
            json!({
                "security": {"auth": {"selectedType": auth}},
                "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
                "privacy": {"usageStatisticsEnabled": false},
                "memory": {"enableManagedAutoMemory": false},
            })
        };
        if agent != RealAgent::Claude && !self.path("bin/node").exists() {
            self.install("node");
        }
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
            RealAgent::Gemini => {
                self.set_env("GOOGLE_GEMINI_BASE_URL", &model.url);
                self.set_env("GEMINI_API_KEY", KEY);
                self.write(".gemini/settings.json", &quiet("gemini-api-key").to_string());
                if trusted {
                    self.write(".gemini/trustedFolders.json", &json!({shop: "TRUST_FOLDER"}).to_string());
                }
            }
            RealAgent::Copilot => {
                self.set_env("COPILOT_PROVIDER_BASE_URL", api);
                self.set_env("COPILOT_PROVIDER_API_KEY", KEY);
                self.set_env("COPILOT_MODEL", "scripted");
                self.set_env("COPILOT_OFFLINE", "true");
                self.set_env("COPILOT_AUTO_UPDATE", "false");
            }
            RealAgent::OpenCode => {
                self.set_env("OPENCODE_DISABLE_MODELS_FETCH", "true");
                self.set_env("OPENCODE_DISABLE_AUTOUPDATE", "true");
                let model =
                    json!({"limit": {"context": 200_000, "output": 8000}, "cost": {"input": 1, "output": 5}});
                let provider = json!({
                    "npm": "@ai-sdk/openai-compatible",
                    "options": {"baseURL": api, "apiKey": KEY},
                    "models": {"scripted": model, "small": model},
                });
                let config = json!({"model": "own/scripted", "enabled_providers": ["own"], "provider": {"own": provider}});
                self.write(".config/opencode/opencode.json", &config.to_string());
            }
            RealAgent::Qwen => {
                self.set_env("OPENAI_BASE_URL", api);
                self.set_env("OPENAI_API_KEY", KEY);
                self.set_env("OPENAI_MODEL", "scripted");
                self.write(".qwen/settings.json", &quiet("openai").to_string());
            }
        }
    }
}
