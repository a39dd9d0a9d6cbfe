use agentboard_config::{Home, catalogue};
use agentboard_model::{Error, Result, Setting, SettingKind, SettingsChange};
use clap::Subcommand;
use serde_json::Value;

use super::{Context, connect};
use crate::output::{self, BOLD, DIM, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// List the settings with their values, leaving out those that may be secret
    List {
        /// Only those whose key or title has this [default: those of no agent, group or the like, and all that are set]
        word: Option<String>,
    },
    /// Print the value that a setting has
    Get { key: String },
    /// Check a value and save it, keeping the file's comments
    Set {
        /// Such as queue.parallel, or agents.claude.env.NAME
        key: String,
        /// A list takes several, and a table of names takes NAME=VALUE
        #[arg(required = true, allow_hyphen_values = true, trailing_var_arg = true)]
        value: Vec<String>,
    },
    /// Take a key, or a whole table, out of the file
    Unset { key: String },
    /// Print where the file is
    Path,
    /// Print its JSON Schema, for an editor
    Schema,
    #[command(hide = true)]
    Reference,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::List { word } => {
                let mut settings = connect()?.settings()?;
                settings.retain(|it| match word.as_deref().map(str::to_lowercase) {
                    Some(word) => format!("{} {}", it.key, it.title).to_lowercase().contains(&word),
                    None => it.owner.is_none() || !it.value.is_null(),
                });
                settings = settings.into_iter().map(masked).collect();
                context.show(&settings, |settings| table(settings));
            }
            Self::Get { key } => {
                context.show(&value_of(&connect()?.settings()?, &key)?, |it| output::say(plain(it)))
            }
            Self::Set { key, value } => {
                if let Some(command) = key.strip_prefix("tui.keys.") {
                    agentboard_tui::require_binding(command, &value.join(" "))?;
                }
                let value = typed(catalogue::kind_of(&key)?, &key, value)?;
                change(context, key, value, "Saved")?;
            }
            Self::Unset { key } => {
                let is_unset = connect()?.settings()?.iter().any(|it| it.key == key && it.value.is_null());
                change(context, key, Value::Null, if is_unset { "The file has no" } else { "Removed" })?;
            }
            Self::Path => context.show(&Home::locate()?.config(), |path| output::say(path.display())),
            Self::Schema => output::raw(&format!("{:#}\n", catalogue::schema())),
            Self::Reference => output::raw(&agentboard_config::reference()),
        }
        Ok(())
    }
}

fn change(context: &Context, key: String, value: Value, done: &str) -> Result<()> {
    let settings = connect()?.change_settings(&SettingsChange([(key.clone(), value)].into()))?;
    let setting = settings.into_iter().find(|it| it.key == key).map(masked);
    context.show(&setting, |setting| {
        output::say(format!("{done} {key}."));
        if setting.as_ref().is_some_and(|it| it.needs_restart) {
            output::hint("It applies after `agentboard daemon restart`.");
        }
    });
    Ok(())
}

fn masked(setting: Setting) -> Setting {
    if setting.secret && !setting.value.is_null() {
        Setting { value: "(hidden)".into(), ..setting }
    } else {
        setting
    }
}

fn value_of(settings: &[Setting], key: &str) -> Result<Value> {
    catalogue::kind_of(key)?.ok_or_else(|| {
        Error::usage(format!("`{key}` is a table."))
            .hint(format!("`agentboard config list {key}` shows its keys."))
    })?;
    let wanted = catalogue::parse_key(key)?;
    let found = settings.iter().find_map(|setting| {
        let inner = wanted.strip_prefix(&catalogue::parse_key(&setting.key).ok()?[..])?;
        Some(inner.iter().fold(setting.in_effect(), |value, name| &value[name]).clone())
    });
    found.ok_or_else(|| {
        Error::not_found(format!("The file has no `{key}`."))
            .hint("`agentboard config list` shows what it has.")
    })
}

/// What does not read as its kind stays text, for the daemon to explain.
fn typed(kind: Option<&SettingKind>, key: &str, mut words: Vec<String>) -> Result<Value> {
    let pair =
        |word: &String| word.split_once('=').map(|(name, value)| (name.to_owned(), Value::from(value)));
    Ok(match kind {
        Some(SettingKind::List | SettingKind::Arguments) => words.into(),
        Some(SettingKind::Pairs) => {
            Value::Object(words.iter().map(pair).collect::<Option<_>>().ok_or_else(|| {
                Error::usage(format!("`{key}` takes NAME=VALUE."))
                    .hint(format!("To set only one, use the key {key}.NAME."))
            })?)
        }
        _ if words.len() > 1 => {
            return Err(Error::usage(format!("`{key}` takes one value.")).hint("Put it in quotes."));
        }
        Some(SettingKind::Text | SettingKind::Choice { .. }) => words.remove(0).into(),
        _ => serde_json::from_str(&words[0]).unwrap_or(words.remove(0).into()),
    })
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn table(settings: &[Setting]) {
    if settings.is_empty() {
        return output::hint("No setting has that in its key or title.");
    }
    let row = |it: &Setting| {
        let value = agentboard_model::text::one_line(&plain(it.in_effect()), 40);
        [
            (BOLD, it.key.clone()),
            (if it.value.is_null() { DIM } else { PLAIN }, value),
            (DIM, it.title.clone()),
        ]
    };
    output::table(["KEY", "VALUE", "SETS"], settings.iter().map(row));
}
