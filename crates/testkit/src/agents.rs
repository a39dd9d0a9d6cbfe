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
    Pi,
}

impl RealAgent {
    pub const ALL: [Self; 7] =
        [Self::Claude, Self::Codex, Self::Gemini, Self::Copilot, Self::OpenCode, Self::Qwen, Self::Pi];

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
            Self::Pi => "pi",
        }
    }
}

impl World {
    /// Has Claude Code sign in with a made-up plan in place of a key. Call it before the daemon starts.
    pub fn use_claude_plan(&mut self) {
        self.env.remove(std::ffi::OsStr::new("ANTHROPIC_API_KEY"));
        self.set_env("CLAUDE_CODE_OAUTH_TOKEN", "made-up-token-for-the-scripted-model");
    }

    /// Adds an account whose model is this one. The user has trusted nothing there.
    pub fn add_account(&self, name: &str, agent: RealAgent, model: &ScriptedModel) {
        let variable =
            if agent == RealAgent::Gemini { "GOOGLE_GEMINI_BASE_URL" } else { "ANTHROPIC_BASE_URL" };
        self.ok(&[
            "account",
            "add",
            name,
            "--agent",
            agent.name(),
            "--env",
            &format!("{variable}={}", model.url),
        ]);
        let folder = format!(".agentboard/accounts/{name}");
        match agent {
            RealAgent::Codex => self.write(format!("{folder}/config.toml"), &codex_config(model, "")),
            RealAgent::Gemini => {
                self.write(format!("{folder}/.gemini/settings.json"), &self.read(".gemini/settings.json"))
            }
            _ => self.write(format!("{folder}/.claude.json"), &claude_state(json!({}))),
        }
    }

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
            symlink(clis_dir().join("node/bin/node"), self.path("bin/node")).unwrap();
            // Compiling and unpacking themselves anew in each home would be most of a test's time.
            self.set_env("NODE_COMPILE_CACHE", clis_dir().join("cache/node"));
            self.set_env("COPILOT_PKG_CACHE_HOME", clis_dir().join("cache/copilot"));
        }
        match agent {
            RealAgent::Claude => {
                self.set_env("ANTHROPIC_BASE_URL", &model.url);
                self.set_env("ANTHROPIC_API_KEY", KEY);
                self.set_env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
                self.set_env("CLAUDE_CODE_TMPDIR", self.path("tmp"));
                self.write(".claude.json", &claude_state(json!({shop: {"hasTrustDialogAccepted": trusted}})));
            }
            RealAgent::Codex => {
                self.set_env("SCRIPTED_KEY", KEY);
                let trust = if trusted {
                    format!("projects.{}.trust_level = 'trusted'", json!(shop))
                } else {
                    String::new()
                };
                self.write(".codex/config.toml", &codex_config(model, &trust));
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
            RealAgent::Pi => {
                self.set_env("PI_OFFLINE", "1");
                let provider = json!({"baseUrl": api, "api": "openai-completions", "apiKey": KEY, "models": [{"id": "scripted"}]});
                self.write(".pi/agent/models.json", &json!({"providers": {"own": provider}}).to_string());
                let settings = json!({"defaultProvider": "own", "defaultModel": "scripted"});
                self.write(".pi/agent/settings.json", &settings.to_string());
            }
        }
    }
}

fn claude_state(projects: serde_json::Value) -> String {
    let approved = json!({"approved": [&KEY[KEY.len() - 20..]]});
    json!({"hasCompletedOnboarding": true, "customApiKeyResponses": approved, "projects": projects})
        .to_string()
}

fn codex_config(model: &ScriptedModel, trust: &str) -> String {
    format!(
        "model_provider = 'scripted'\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n{trust}\n\
         [model_providers.scripted]\nname = 'Scripted'\nbase_url = '{}/v1'\nenv_key = 'SCRIPTED_KEY'\n\
         request_max_retries = 0\nstream_max_retries = 0\n",
        model.url
    )
}
