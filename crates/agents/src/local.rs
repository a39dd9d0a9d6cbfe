//! Models that Ollama or LM Studio serve, and the agents that can use them.

use std::time::Duration;

use agentboard_config::Settings;
use agentboard_model::{CHAT, Error, LocalModel, ModelServer, ModelServerStatus, Result};
use agentboard_os::environment::Environment;
use serde_json::Value;

use crate::{Agent, cli::items};

const LIMIT: Duration = Duration::from_secs(3);

pub fn address(server: ModelServer, settings: &Settings, environment: &Environment) -> String {
    let (given, port) = match server {
        ModelServer::Ollama => {
            let host = environment.get("OLLAMA_HOST").and_then(|host| host.to_str());
            (settings.local.ollama.as_deref().or(host), 11434)
        }
        ModelServer::LmStudio => (settings.local.lmstudio.as_deref(), 1234),
    };
    match given.map(|it| it.trim().trim_end_matches('/').trim_end_matches("/v1")).filter(|it| !it.is_empty())
    {
        Some(url) if url.contains("://") => url.into(),
        Some(host) if host.contains(':') => format!("http://{host}"),
        host => format!("http://{}:{port}", host.unwrap_or("127.0.0.1")),
    }
}

pub async fn status(server: ModelServer, url: String) -> ModelServerStatus {
    let (path, list, name, start) = match server {
        ModelServer::Ollama => ("api/tags", "models", "name", "ollama serve"),
        ModelServer::LmStudio => ("v1/models", "data", "id", "lms server start"),
    };
    let fetch = async {
        let client = reqwest::Client::builder().no_proxy().timeout(LIMIT).build()?;
        client.get(format!("{url}/{path}")).send().await?.error_for_status()?.json::<Value>().await
    };
    let (label, listed) = (server.label(), fetch.await);
    let models = listed.iter().flat_map(|body| items(&body[list])).filter_map(|model| model[name].as_str());
    let failure = match &listed {
        Ok(body) if body[list].is_array() => None,
        Err(cause) if cause.is_connect() || cause.is_timeout() => {
            Some(format!("{label} does not answer at {url}."))
        }
        _ => Some(format!("What answers at {url} gives no list of {label}'s models.")),
    };
    let hint = format!("Start it with `{start}`, or set `{server}` under [local] in config.toml.");
    ModelServerStatus {
        server,
        label: label.into(),
        // These cannot chat.
        models: models.filter(|name| !name.contains("embed")).map(str::to_owned).collect(),
        problem: failure.map(|failure| Error::refused(failure).hint(hint)),
        url,
    }
}

impl Agent {
    /// The agent set up to use this model, which is served at `url`.
    pub fn with_local(mut self, LocalModel { server, model }: &LocalModel, url: &str) -> Result<Self> {
        if self.name == CHAT {
            // The user may have an agent of that name too.
            self = Self::named(CHAT, &Settings::default());
            self.settings.label = Some(format!("{}'s command", server.label()));
        }
        let (api, settings) = (format!("{url}/v1"), &mut self.settings);
        let words = |words: &[&str]| words.iter().map(ToString::to_string).collect::<Vec<_>>();
        let (arguments, variables) = match (self.name.as_str(), server) {
            (CHAT, ModelServer::Ollama) => {
                settings.command = Some(words(&["ollama", "run"]));
                (words(&[model]), vec![("OLLAMA_HOST", url)])
            }
            (CHAT, ModelServer::LmStudio) => {
                settings.command = Some(words(&["lms", "chat"]));
                (words(&[model]), vec![])
            }
            // With `--oss` it would download a missing model unasked.
            ("codex", _) => {
                let provider = format!(
                    "model_providers.local={{name=\"{server}\",base_url={}}}",
                    toml::Value::from(&*api)
                );
                (words(&["-c", &provider, "-c", "model_provider=\"local\"", "--model", model]), vec![])
            }
            ("aider", ModelServer::Ollama) => {
                (words(&["--model", &format!("ollama_chat/{model}")]), vec![("OLLAMA_API_BASE", url)])
            }
            ("aider", ModelServer::LmStudio) => {
                let variables = vec![("LM_STUDIO_API_BASE", &*api), ("LM_STUDIO_API_KEY", "none")];
                (words(&["--model", &format!("lm_studio/{model}")]), variables)
            }
            _ => {
                return Err(Error::usage(format!("A local model cannot be opened with {}.", self.label()))
                    .hint("Choose the agent chat, codex or aider."));
            }
        };
        (settings.normal, settings.light, settings.heavy) = (Some(arguments), None, None);
        settings.env.extend(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
        Ok(self)
    }
}
