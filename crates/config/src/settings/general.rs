//! The tables about this machine and its tools.

use std::{collections::BTreeMap, path::PathBuf};

use agentboard_model::{Theme, usage::Price};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A switch that is on unless it is turned off.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct On(pub bool);

impl Default for On {
    fn default() -> Self {
        Self(true)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SessionSettings {
    /// # Resume sessions after a reboot
    /// Those that a restart of the machine has cut off carry on in their conversations.
    pub resume: bool,
    /// # Name sessions with a light model
    /// For a session that neither you nor its agent names.
    pub model_titles: bool,
    /// # Show the agents in my tmux
    pub tmux: bool,
}

impl Default for SessionSettings {
    fn default() -> Self {
        Self { resume: true, model_titles: true, tmux: true }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TuiSettings {
    /// # Use the mouse
    pub mouse: bool,
    /// # Colours
    /// `automatic` goes by the terminal's background.
    pub theme: Theme,
    /// # Keys of the terminal app
    /// For each command that is not to have its usual ones, with spaces between them. Its help names the commands.
    #[schemars(extend("x-section" = "shortcuts"))]
    pub keys: BTreeMap<String, String>,
}

impl Default for TuiSettings {
    fn default() -> Self {
        Self { mouse: true, theme: Theme::Automatic, keys: BTreeMap::new() }
    }
}

// Rules stay text here, so that one which does not parse costs only itself.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RuleSettings {
    /// # Allowed everywhere
    /// What any agent may do without asking, such as `git status`.
    pub allow: Vec<String>,
    /// # Dangerous
    /// Your additions to what no rule may allow.
    pub dangerous: Vec<String>,
    /// # Allowed in a folder
    /// For folders that are no project's.
    pub folders: BTreeMap<PathBuf, Vec<String>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LocalSettings {
    /// # Ollama's address
    /// Without it, `OLLAMA_HOST` or `http://127.0.0.1:11434`.
    #[schemars(url)]
    pub ollama: Option<String>,
    /// # LM Studio's address
    /// Without it, `http://127.0.0.1:1234`.
    #[schemars(url)]
    pub lmstudio: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PriceSettings {
    /// # Fetch prices once a day
    pub refresh: bool,
    /// # Price list
    /// The address of one in LiteLLM's format.
    #[schemars(url)]
    pub url: String,
    /// # Your own prices
    /// They win over the list's.
    pub models: BTreeMap<String, Price>,
}

impl Default for PriceSettings {
    fn default() -> Self {
        let url =
            "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json";
        Self { refresh: false, url: url.into(), models: BTreeMap::new() }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct UpdateSettings {
    /// # Check for updates
    /// At the start and every six hours. The request says nothing about you.
    pub check: On,
    /// # Release address
    /// A released build knows its own, and one from source has none.
    #[schemars(url)]
    pub address: Option<String>,
}
