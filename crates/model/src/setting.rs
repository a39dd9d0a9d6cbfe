//! The keys of `config.toml`, as screens show and change them.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::{Error, Result, text::listed};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Setting {
    /// As TOML writes it, such as `groups."work/billing".dir`.
    pub key: String,
    pub section: SettingSection,
    /// The title of its table. Empty outside any.
    pub heading: String,
    /// The agent, account, group or the like that it belongs to.
    pub owner: Option<SettingOwner>,
    pub title: String,
    pub description: String,
    pub kind: SettingKind,
    /// What the file says. Null where it says nothing.
    pub value: Value,
    /// What holds then. Null if that is nothing, or is decided elsewhere.
    pub default: Value,
    /// It may hold a key or a password.
    pub secret: bool,
    /// It is read when the daemon starts.
    pub needs_restart: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SettingOwner {
    pub name: String,
    /// That of its table.
    pub key: String,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum SettingSection {
    General,
    Appearance,
    Agents,
    Shortcuts,
    Security,
    Projects,
    Tasks,
    Integrations,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum SettingKind {
    Switch,
    Number {
        whole: bool,
        least: f64,
        most: Option<f64>,
    },
    Choice {
        options: Vec<String>,
    },
    Text,
    /// Of texts.
    List,
    /// A command's words.
    Arguments,
    /// Names, each with a text.
    Pairs,
    /// It is only edited in the file.
    Other,
}

impl SettingSection {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
}

impl Setting {
    pub fn in_effect(&self) -> &Value {
        if self.value.is_null() { &self.default } else { &self.value }
    }
}

impl SettingKind {
    /// Completes the sentence "It takes …".
    pub fn takes(&self) -> String {
        match self {
            Self::Switch => "true or false".into(),
            Self::Number { whole, least, most } => {
                let most = most.map(|most| format!(" to {most}")).unwrap_or_default();
                format!("a {}number from {least}{most}", if *whole { "whole " } else { "" })
            }
            Self::Choice { options } => format!("one of {}", listed(options)),
            Self::Text => "text".into(),
            Self::List => "a list of texts".into(),
            Self::Arguments => "a list of arguments".into(),
            Self::Pairs => "names, each with a text".into(),
            Self::Other => "a value in TOML".into(),
        }
    }

    pub fn require(&self, key: &str, value: &Value) -> Result<()> {
        let fits = match (self, value) {
            (_, Value::Null) | (Self::Other, _) => true,
            (Self::Switch, Value::Bool(_)) | (Self::Text, Value::String(_)) => true,
            (Self::Number { whole, least, most }, Value::Number(number)) => {
                let range = *least..=most.unwrap_or(f64::MAX);
                (number.is_i64() || !whole) && number.as_f64().is_some_and(|it| range.contains(&it))
            }
            (Self::Choice { options }, Value::String(chosen)) => options.contains(chosen),
            (Self::List | Self::Arguments, Value::Array(items)) => items.iter().all(Value::is_string),
            (Self::Pairs, Value::Object(pairs)) => pairs.values().all(Value::is_string),
            _ => false,
        };
        if fits { Ok(()) } else { Err(Error::usage(format!("`{key}` takes {}.", self.takes()))) }
    }
}

/// New values by their keys. Null takes a key, or a whole table, out of the file. All are saved, or none.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct SettingsChange(pub BTreeMap<String, Value>);

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SettingsFile {
    #[schema(value_type = String)]
    pub path: PathBuf,
    pub text: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSettingsFile {
    pub text: String,
    /// The text that was edited. It is refused if the file is no longer that.
    pub previous: String,
}
