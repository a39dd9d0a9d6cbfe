//! The data that describes a built-in agent; see `manifests/`.

use agentboard_config::AgentSettings;
use regex::Regex;
use serde::{Deserialize, Deserializer, de::Error};

#[derive(Debug, Deserialize)]
pub struct Manifest {
    /// The keys that `config.toml` can override.
    #[serde(flatten)]
    pub defaults: AgentSettings,
    /// Arguments for `permissions = "ask"`.
    pub ask: Vec<String>,
    /// Arguments for `permissions = "edits"`.
    pub edits: Vec<String>,
    /// A command for the user to run.
    pub install: String,
    /// A command for the user to run.
    pub sign_in: String,
    /// Arguments with which it exits 0 when it is signed in.
    pub sign_in_status: Vec<String>,
    /// Variables that may make it bill an API key in place of the user's plan.
    pub api_keys: Vec<String>,
    pub session_variables: Vec<String>,
    /// What opens the line on which a person types.
    pub composer: String,
    /// On the screen while it works.
    pub busy: String,
    /// Matches a line that is part of its own display, and says nothing of the work.
    #[serde(deserialize_with = "pattern")]
    pub clutter: Regex,
    pub trust: TrustDialog,
    /// Other dialogs before it starts. The first that matches counts.
    pub dialogs: Vec<Dialog>,
}

#[derive(Debug, Deserialize)]
pub struct TrustDialog {
    pub shows: Vec<String>,
    /// On the screen when Enter would accept.
    pub accept: String,
    /// The key that moves the selection there.
    pub to_accept: String,
}

#[derive(Debug, Deserialize)]
pub struct Dialog {
    pub shows: String,
    /// Completes "It asks …".
    pub asks: String,
}

impl Manifest {
    pub fn parse(text: &str) -> Self {
        toml::from_str(text).expect("built-in manifests are valid")
    }
}

fn pattern<'de, D: Deserializer<'de>>(text: D) -> Result<Regex, D::Error> {
    Regex::new(&String::deserialize(text)?).map_err(D::Error::custom)
}
