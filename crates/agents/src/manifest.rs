//! The data that describes a built-in agent; see `manifests/`.

use std::{collections::BTreeMap, sync::LazyLock};

use agentboard_config::{AgentSettings, Pattern};
use serde::Deserialize;

use crate::{
    Cli, acp::Protocol, claude::Claude, codex::Codex, gemini::Gemini, logs::Logs, setup::Registration,
};

pub struct BuiltIn {
    pub name: &'static str,
    pub manifest: Manifest,
    pub cli: Option<&'static dyn Cli>,
}

macro_rules! built_in {
    ($($name:literal $(=> $cli:expr)?),* $(,)?) => {
        vec![$(BuiltIn {
            name: $name,
            manifest: toml::from_str(include_str!(concat!("../manifests/", $name, ".toml")))
                .expect("built-in manifests are valid"),
            cli: None$(.or(Some(&$cli as &dyn Cli)))?,
        }),*]
    };
}

pub static BUILT_IN: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    built_in![
        "claude" => Claude,
        "codex" => Codex,
        "gemini" => Gemini,
        "copilot",
        "opencode",
        "qwen",
        "hermes",
        "openclaw",
        "cursor",
        "aider",
        "amp",
        "crush",
        "pi",
        "dsh",
    ]
});

/// For an agent that is not built in.
pub static NONE: LazyLock<Manifest> = LazyLock::new(Manifest::default);

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// The keys that `config.toml` can override.
    #[serde(flatten)]
    pub defaults: AgentSettings,
    /// Arguments that open its own terminal UI.
    pub terminal: Vec<String>,
    /// Arguments that give that UI its first prompt. Without them the prompt is typed in.
    pub prompt: Vec<String>,
    /// Arguments that start a copy of the conversation `{id}`. `{new}` names the copy.
    pub fork: Option<Vec<String>>,
    pub resumes_anywhere: bool,
    /// Arguments that let it read the folder `{files}`.
    pub files: Vec<String>,
    /// For `permissions = "ask"`.
    pub ask: Option<Switch>,
    /// For `permissions = "edits"`.
    pub edits: Option<Switch>,
    /// Has it answer the prompt on its standard input, change nothing, and exit.
    pub one_shot: Option<Switch>,
    /// A variable that denies tools, as a JSON object of names to `"deny"`.
    pub deny_variable: Option<String>,
    /// The user's flags that are left out while it plans. A trailing `=` marks one that takes values.
    pub loosening: Vec<String>,
    /// Folders that it makes where it works, and does not hide from git.
    pub caches: Vec<String>,
    pub protocol: Option<Protocol>,

    /// Its folder of settings: the first of these whose leading variable is set.
    pub home: Vec<String>,
    /// The variable that gives it another such folder, with a sign-in of its own.
    pub account_variable: Option<String>,
    /// Files that a new account's folder starts with.
    pub account_files: BTreeMap<String, String>,
    pub logs: Option<Logs>,
    pub transcripts: crate::transcripts::Format,
    /// The file there whose instructions it always follows: the first that exists, or else the last.
    pub instructions: Vec<String>,
    /// The folder there from which it takes skills.
    pub skills: Option<String>,
    /// The same in the folder in which it works.
    pub project_skills: Option<String>,
    pub server: Option<Registration>,
    pub(crate) sandbox: crate::sandbox::Needs,

    /// A shell command.
    pub install: Option<String>,
    /// A command that starts with its program's usual name.
    pub sign_in: Option<String>,
    /// Arguments with which it exits 0 when it is signed in.
    pub sign_in_status: Option<Vec<String>>,
    /// Variables that may make it bill an API key in place of the user's plan.
    pub api_keys: Vec<String>,
    pub session_variables: Vec<String>,

    /// Captures the conversation's name in its window title.
    pub title: Option<Pattern>,
    /// It would mark a long paste as something that the user may not have written.
    pub small_pastes: bool,
    /// It shows its composer seconds before it takes a message.
    pub slow_start: bool,
    /// What opens the line on which a person types.
    pub composer: String,
    /// On the screen while it works.
    pub busy: String,
    /// In a dialog that tells of a usage limit, and has a choice named Stop.
    pub limit: Option<String>,
    /// Matches a line that is part of its own display, and says nothing of the work.
    pub clutter: Option<Pattern>,
    pub trust: TrustDialog,
    /// Other dialogs before it starts. The first that matches counts.
    pub dialogs: Vec<Dialog>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Switch {
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// For one question: files that its arguments name.
    pub files: BTreeMap<String, String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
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
    /// It opens because its account is signed out.
    #[serde(default)]
    pub signed_out: bool,
}
