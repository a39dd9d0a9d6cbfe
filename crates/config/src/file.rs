//! Reading and editing `config.toml`.
//!
//! Every use reads the file again, so a command sees an edit made just before it. While the file has a
//! mistake, the last good settings stay.

use std::{ops::Range, path::PathBuf, sync::Arc};

use agentboard_model::{Context, Error, Result, rules::RuleList};
use agentboard_os::files;
use parking_lot::Mutex;
pub use toml_edit::Value;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike};

use crate::Settings;

pub struct ConfigFile {
    path: PathBuf,
    /// The text last read, and what it came to.
    state: Mutex<(String, Loaded)>,
}

#[derive(Debug, Clone, Default)]
pub struct Loaded {
    pub settings: Arc<Settings>,
    /// Why the file as it stands is not in use.
    pub mistake: Option<Error>,
    /// Keys that mean nothing to this version: a typing slip, or a setting of a newer one.
    pub unknown: Vec<String>,
}

impl ConfigFile {
    /// Fails on a mistake, as there are no earlier settings to keep.
    pub fn open(path: PathBuf) -> Result<Self> {
        let file = Self { path, state: Mutex::default() };
        file.load().mistake.map_or(Ok(file), Err)
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.load().settings
    }

    pub fn load(&self) -> Loaded {
        let mut state = self.state.lock();
        let (seen, loaded) = &mut *state;
        match self.read() {
            Ok(text) if text == *seen => {}
            Ok(text) => {
                match self.parse(&text) {
                    Ok(parsed) => *loaded = parsed,
                    Err(mistake) => loaded.mistake = Some(mistake),
                }
                *seen = text;
            }
            Err(mistake) => return Loaded { mistake: Some(mistake), ..loaded.clone() },
        }
        loaded.clone()
    }

    /// What a person should be told about the file as it stands.
    pub fn warnings(&self) -> Vec<Error> {
        let Loaded { mistake, unknown, settings } = self.load();
        if let Some(mistake) = mistake {
            return vec![mistake.hint("The last good settings stay in use until it is corrected.")];
        }
        let warn = |key| {
            Error::failed(format!("{} has the unknown key `{key}`, which is ignored.", self.path.display()))
        };
        let unusable = settings.all_rules().filter_map(|(list, rule)| {
            let Error { message, hint, .. } = list.check(rule).err()?;
            let effect = match list {
                RuleList::Dangerous => "No rule allows anything until it is corrected.",
                _ => "It allows nothing.",
            };
            Some(Error { hint, ..Error::failed(format!("{}: {message} {effect}", self.path.display())) })
        });
        let ignored = |table: &str, name: &str, error: Error| Error {
            message: format!("{}: [{table}.{name}] is ignored. {}", self.path.display(), error.message),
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
        let switched_on = settings.groups.values().flat_map(|it| &it.mcp);
        let undeclared = switched_on.chain(settings.projects.values().flat_map(|it| &it.mcp));
        let undeclared = undeclared.filter(|name| !settings.mcp.contains_key(*name)).map(|name| {
            Error::failed(format!(
                "{} switches on the MCP server `{name}`, but has no [mcp.{name}].",
                self.path.display()
            ))
            .hint("Declare it with `agentboard mcp add`, or take it off the list.")
        });
        unknown
            .iter()
            .map(|key| warn(key).hint("Correct or remove it."))
            .chain(unusable)
            .chain(budgets)
            .chain(prices)
            .chain(servers)
            .chain(undeclared)
            .collect()
    }

    /// Sets keys of one table, or removes those without a value. Comments and layout stay.
    pub fn set<'a>(
        &self,
        table: &[&str],
        values: impl IntoIterator<Item = (&'a str, Option<Value>)>,
    ) -> Result<()> {
        self.edit(table, |section| {
            for (key, value) in values {
                match (value, section.get_mut(key).and_then(Item::as_value_mut)) {
                    (Some(mut new), Some(old)) => {
                        *new.decor_mut() = old.decor().clone();
                        *old = new;
                    }
                    (Some(new), None) => drop(section.insert(key, new.into())),
                    (None, _) => drop(section.remove(key)),
                }
            }
        })
    }

    /// Removes texts from a list, and adds those that it lacks, each on a line of its own.
    pub fn change_list(&self, table: &[&str], key: &str, add: &[String], remove: &[String]) -> Result<()> {
        self.edit(table, |section| {
            let Some(list) = section.entry(key).or_insert(Array::new().into()).as_array_mut() else { return };
            list.retain(|item| !remove.iter().any(|text| item.as_str() == Some(text)));
            for text in add {
                if list.iter().all(|item| item.as_str() != Some(text)) {
                    // A comment after the last item is part of the list's end, and stays on that item's line.
                    let end = list.trailing().as_str().unwrap_or_default().trim_end().to_owned();
                    list.push_formatted(Value::from(text).decorated(format!("{end}\n  "), ""));
                    list.set_trailing("\n");
                    list.set_trailing_comma(true);
                }
            }
        })
    }

    /// Copies keys of one table under other names, with their comments.
    pub fn copy(&self, table: &[&str], names: &[(String, String)]) -> Result<()> {
        self.edit(table, |section| {
            let copies: Vec<_> =
                names.iter().filter_map(|(old, new)| Some((new, section.get(old)?.clone()))).collect();
            for (new, item) in copies {
                section.insert(new, item);
            }
        })
    }

    fn edit(&self, table: &[&str], change: impl FnOnce(&mut dyn TableLike)) -> Result<()> {
        let _one_writer = self.state.lock();
        let text = self.read()?;
        self.parse(&text)?;
        let mut document: DocumentMut = text
            .parse()
            .map_err(|cause: toml_edit::TomlError| self.mistake(&text, cause.span(), cause.message()))?;
        let mut section: &mut dyn TableLike = document.as_table_mut();
        for name in table {
            let mut empty = Table::new();
            empty.set_implicit(true);
            if !section.contains_key(name) {
                section.insert(name, Item::Table(empty));
            }
            let found = section.get_mut(name).and_then(Item::as_table_like_mut);
            section = found.ok_or_else(|| self.mistake(&text, None, &format!("`{name}` is not a table")))?;
        }
        change(section);
        let edited = document.to_string();
        self.parse(&edited)?;
        files::write_private(&self.path, edited).context(format!("write {}", self.path.display()))
    }

    fn read(&self) -> Result<String> {
        let text = files::read_if_present(&self.path).context(format!("read {}", self.path.display()));
        let hint =
            |error: Error| if error.hint.is_none() { error.hint("Save it as UTF-8 text.") } else { error };
        Ok(text.map_err(hint)?.unwrap_or_default())
    }

    fn parse(&self, text: &str) -> Result<Loaded> {
        let mut unknown = Vec::new();
        let settings: Settings = toml::Deserializer::parse(text)
            .and_then(|toml| serde_ignored::deserialize(toml, |key| unknown.push(key.to_string())))
            .map_err(|cause| self.mistake(text, cause.span(), cause.message()))?;
        Ok(Loaded { settings: Arc::new(settings), mistake: None, unknown })
    }

    fn mistake(&self, text: &str, span: Option<Range<usize>>, cause: &str) -> Error {
        let before = span.and_then(|span| text.get(..span.start));
        let line =
            before.map_or(String::new(), |before| format!(", line {}", before.matches('\n').count() + 1));
        Error::failed(format!("{}{line}: {}.", self.path.display(), cause.trim_end_matches(['\n', '.'])))
            .hint("Correct the file, then try again.")
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn config(text: &str) -> (tempfile::TempDir, PathBuf) {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("config.toml");
        fs::write(&path, text).unwrap();
        (dir, path)
    }

    #[test]
    fn a_mistake_names_its_line_and_the_last_good_settings_stay() {
        let (_dir, path) = config("[queue]\nparallel = 5\n");
        let file = ConfigFile::open(path.clone()).unwrap();
        for broken in
            ["[queue]\n\nparallel = 0\n", "[queue]\n\nparallel = \"two\"\n", "[queue]\n\nparallel 2\n"]
        {
            fs::write(&path, broken).unwrap();
            let loaded = file.load();
            assert_eq!(loaded.settings.queue.parallel.get(), 5);
            assert!(loaded.mistake.unwrap().message.contains("config.toml, line 3: "), "{broken}");
            assert!(file.set(&["queue"], [("enabled", Some(false.into()))]).is_err());
            assert_eq!(fs::read_to_string(&path).unwrap(), broken);
        }
    }

    #[test]
    fn an_unknown_key_is_reported_while_the_rest_applies() {
        let (_dir, path) = config("\u{feff}[projects.shop]\r\nchek = 'x'\r\nbase = 'trunk'\r\n");
        let loaded = ConfigFile::open(path).unwrap().load();
        assert_eq!(loaded.unknown, ["projects.shop.chek"]);
        assert_eq!(loaded.settings.projects["shop"].base.as_deref(), Some("trunk"));
    }

    #[test]
    fn an_edit_keeps_comments_and_a_symbolic_link() {
        let (dir, real) = config("# mine\n[queue]\nparallel = 2 # two cores\n");
        let link = dir.path().join("link.toml");
        std::os::unix::fs::symlink(&real, &link).unwrap();
        let file = ConfigFile::open(link).unwrap();
        file.set(&["queue"], [("parallel", Some(4.into()))]).unwrap();
        file.set(&["projects", "shop"], [("check", Some("echo \"hi\"".into()))]).unwrap();
        let expected =
            "# mine\n[queue]\nparallel = 4 # two cores\n\n[projects.shop]\ncheck = 'echo \"hi\"'\n";
        assert_eq!(fs::read_to_string(real).unwrap(), expected);
    }

    #[test]
    fn a_list_keeps_its_comments_and_holds_each_text_once() {
        let (_dir, path) = config("[rules]\nallow = [\n  'ls', # harmless\n]\n");
        let file = ConfigFile::open(path.clone()).unwrap();
        file.change_list(&["rules"], "allow", &["pwd".into(), "ls".into()], &[]).unwrap();
        assert_eq!(
            fs::read_to_string(path).unwrap(),
            "[rules]\nallow = [\n  'ls', # harmless\n  \"pwd\",\n]\n"
        );
    }

    #[test]
    fn a_table_written_inline_can_be_edited() {
        let (_dir, path) = config("projects = { a = { base = 'x' } }\n");
        let file = ConfigFile::open(path).unwrap();
        file.set(&["projects", "b"], [("base", Some("y".into()))]).unwrap();
        assert_eq!(file.settings().projects.keys().collect::<Vec<_>>(), ["a", "b"]);
    }
}
