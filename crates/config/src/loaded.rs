//! What the text of `config.toml` comes to, and what is wrong with it.

use std::{ops::Range, path::Path, sync::Arc};

use agentboard_model::{Error, rules::RuleList, text::one_line};
use serde_json::Value;

use crate::Settings;

const AMID_TYPING: [&str; 3] = ["board_backlog", "terminal_find", "terminal_leave"];

/// Half of what Linux passes to a program as one argument.
const MAX_TEXT_BYTES: usize = 64 << 10;
const MAX_NAME_CHARS: usize = 200;
const MAX_ITEMS: usize = 10_000;
const MAX_AT_ONCE: u64 = 10_000;

#[derive(Debug, Clone, Default)]
pub struct Loaded {
    pub settings: Arc<Settings>,
    /// Only what the text says, without defaults.
    pub values: Arc<Value>,
    /// Why the file as it stands is not in use.
    pub mistake: Option<Error>,
    /// Keys that mean nothing to this version: a typing slip, or a setting of a newer one.
    pub unknown: Vec<String>,
}

pub struct Mistake {
    pub line: Option<usize>,
    /// Without a full stop.
    pub cause: String,
}

impl Mistake {
    pub(crate) fn at(text: &str, span: Option<Range<usize>>, cause: &str) -> Self {
        let line =
            span.and_then(|span| text.get(..span.start)).map(|before| before.matches('\n').count() + 1);
        Self { line, cause: in_tomls_words(cause.trim_end_matches(['\n', '.'])) }
    }

    pub(crate) fn in_file(self, path: &Path) -> Error {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        Error::failed(format!("{}{line}: {}.", path.display(), self.cause))
            .hint("Correct the file, then try again.")
    }
}

/// The parser speaks of Rust's types.
fn in_tomls_words(cause: &str) -> String {
    let Some((found, wanted)) = cause.rsplit_once(", expected ") else { return cause.into() };
    let wanted = match wanted {
        "u16" | "u32" | "u64" | "usize" => "a whole number from 0",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a string" | "path string" => "a text in quotes",
        "a sequence" => "a list in square brackets",
        _ if wanted.starts_with("a nonzero ") => "a whole number from 1",
        _ if wanted == "a map" || wanted.starts_with("struct ") => "a table",
        _ => wanted,
    };
    let found = found.replacen("invalid type:", "found", 1).replacen("invalid value:", "found", 1);
    format!(
        "{}, expected {wanted}",
        found.replace("found map", "found a table").replace("found sequence", "found a list")
    )
}

impl Loaded {
    pub(crate) fn parse(text: &str) -> Result<Self, Mistake> {
        let (mut unknown, mistake) =
            (Vec::new(), |it: toml::de::Error| Mistake::at(text, it.span(), it.message()));
        let settings: Settings = toml::Deserializer::parse(text)
            .and_then(|toml| serde_ignored::deserialize(toml, |key| unknown.push(key.to_string())))
            .map_err(mistake)?;
        let values = Arc::new(toml::from_str(text).map_err(mistake)?);
        require_within_limits("", &values).map_err(|cause| Mistake { line: None, cause })?;
        Ok(Self { settings: Arc::new(settings), values, mistake: None, unknown })
    }

    /// What a person should be told about it. `path` is what to call the file.
    pub fn warnings(&self, path: &str) -> Vec<Error> {
        let Self { mistake, unknown, settings, .. } = self;
        if let Some(mistake) = mistake {
            return vec![mistake.clone().hint("The last good settings stay in use until it is corrected.")];
        }
        let warn = |key| Error::failed(format!("{} has the unknown key `{key}`, which is ignored.", path));
        let unusable = settings.all_rules().filter_map(|(list, rule)| {
            let Error { message, hint, .. } = list.check(rule).err()?;
            let effect = match list {
                RuleList::Dangerous => "No rule allows anything until it is corrected.",
                _ => "It allows nothing.",
            };
            Some(Error { hint, ..Error::failed(format!("{}: {message} {effect}", path)) })
        });
        let ignored = |table: &str, name: &str, error: Error| Error {
            message: format!("{}: [{table}.{name}] is ignored. {}", path, error.message),
            ..error
        };
        let budgets = settings
            .budgets
            .iter()
            .filter_map(|(name, it)| Some(ignored("budgets", name, it.require_amount().err()?)));
        let prices = settings.prices.models.iter().filter(|(_, price)| !price.is_valid());
        let prices = prices
            .map(|(name, _)| ignored("prices.models", name, Error::failed("A price cannot be below 0.")));
        let servers = settings
            .mcp
            .iter()
            .filter_map(|(name, it)| Some(ignored("mcp", name, it.require_usable().err()?)));
        let channels = settings
            .channels
            .iter()
            .filter_map(|(name, it)| Some(ignored("channels", name, it.require_usable().err()?)));
        let switched_on = settings.groups.values().flat_map(|it| &it.mcp);
        let undeclared = switched_on.chain(settings.projects.values().flat_map(|it| &it.mcp));
        let undeclared = undeclared.filter(|name| !settings.mcp.contains_key(*name)).map(|name| {
            Error::failed(format!("{} switches on the MCP server `{name}`, but has no [mcp.{name}].", path))
                .hint("Declare it with `agentboard mcp add`, or take it off the list.")
        });
        let typed =
            AMID_TYPING.iter().filter(|name| settings.shortcuts.get(**name).is_some_and(|it| it.is_typed()));
        let typed = typed.map(|name| {
            Error::failed(format!(
                "{path}: the shortcut `{name}` works while you type, and keeps its usual keys."
            ))
            .hint("Give it one key with Ctrl, ⌘ or Alt, or a function key.")
        });
        unknown
            .iter()
            .map(|key| warn(key).hint("Correct or remove it."))
            .chain(unusable)
            .chain(budgets)
            .chain(prices)
            .chain(servers)
            .chain(channels)
            .chain(undeclared)
            .chain(typed)
            .collect()
    }
}

/// The file is read at each use, so nothing in it may be huge.
fn require_within_limits(key: &str, value: &Value) -> Result<(), String> {
    let is_at_once = key.ends_with(".parallel") || key == "queue.per_account";
    match value {
        Value::Number(count) if is_at_once && count.as_u64() > Some(MAX_AT_ONCE) => {
            Err(format!("`{key}` is over the limit of {MAX_AT_ONCE}"))
        }
        Value::String(text) if text.len() > MAX_TEXT_BYTES => {
            Err(format!("`{key}` is over the limit of 64 KiB"))
        }
        Value::Array(items) if items.len() > MAX_ITEMS => {
            Err(format!("`{key}` has more than {MAX_ITEMS} items"))
        }
        Value::Array(items) => items.iter().try_for_each(|item| require_within_limits(key, item)),
        Value::Object(table) => table.iter().try_for_each(|(name, value)| {
            if name.chars().count() > MAX_NAME_CHARS {
                return Err(format!(
                    "the name `{}` has more than {MAX_NAME_CHARS} characters",
                    one_line(name, 40)
                ));
            }
            require_within_limits(format!("{key}.{name}").trim_start_matches('.'), value)
        }),
        _ => Ok(()),
    }
}
