//! Reading and editing `config.toml`.
//!
//! Every use reads the file again, so a command sees an edit made just before it. While the file has a
//! mistake, the last good settings stay.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use agentboard_model::{Context, Error, Result, SettingsChange};
use agentboard_os::files;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;
pub use toml_edit::Value;
use toml_edit::{Array, DocumentMut, TableLike};

use crate::{
    Loaded, Settings,
    catalogue::{kind_of, parse_key},
    edit::{put, rewrite, table_at, toml_value, with_lost_comments},
    loaded::Mistake,
};

pub struct ConfigFile {
    path: PathBuf,
    /// The text last read, and what it came to.
    state: Mutex<(String, Loaded)>,
}

/// Is given the settings before, unless the file had a mistake, and those after. It must not read the file.
type Approve<'a> = &'a dyn Fn(Option<&Loaded>, &Loaded) -> Result<()>;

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
        self.load().warnings(&self.path.to_string_lossy())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Sets keys of one table, or removes those without a value. Comments and layout stay.
    pub fn set<'a>(
        &self,
        table: &[&str],
        values: impl IntoIterator<Item = (&'a str, Option<Value>)>,
    ) -> Result<()> {
        self.edit(table, |section| values.into_iter().for_each(|(key, value)| put(section, key, value)))
    }

    /// Makes one entry of a table say just this. What it already says stays as it is written.
    pub fn set_entry<T: Serialize + Default>(&self, table: &str, name: &str, entry: &T) -> Result<()> {
        let (mut wanted, usual) = (json!(entry), json!(T::default()));
        wanted
            .as_object_mut()
            .into_iter()
            .for_each(|keys| keys.retain(|key, value| *value != usual[key] || key == "kind"));
        self.edit(&[table], |section| rewrite(section, name, &wanted))
    }

    /// Sets any keys, unless they do not take those values or `approve` refuses what that comes to.
    pub fn change(&self, SettingsChange(values): &SettingsChange, approve: Approve) -> Result<()> {
        let _one_writer = self.state.lock();
        let text = self.read()?;
        let (before, mut document) = self.document(&text)?;
        for (key, value) in values {
            match kind_of(key)? {
                Some(kind) => kind.require(key, value)?,
                None if value.is_null() => {}
                None => return Err(Error::usage(format!("`{key}` is a table.")).hint("Set one of its keys.")),
            }
            let path = parse_key(key)?;
            let Some((last, table)) = path.split_last() else { continue };
            put(self.table(&mut document, table.iter().map(String::as_str))?, last, toml_value(value));
        }
        let edited = with_lost_comments(&text, &document.to_string());
        approve(Some(&before), &usable(&edited)?)?;
        self.write(&edited)
    }

    /// Writes all of it anew, unless it is no longer `previous`, or has a mistake, or `approve` refuses.
    pub fn replace(&self, text: &str, previous: &str, approve: Approve) -> Result<()> {
        let _one_writer = self.state.lock();
        let present = self.read()?;
        if present != previous && present != text {
            return Err(Error::refused("The file has changed since you opened it.")
                .hint("Make your changes to it as it is now."));
        }
        let after = Loaded::parse(text).map_err(|it| {
            Error::usage(it.in_file("config.toml".as_ref()).message).hint("Nothing was saved.")
        })?;
        approve(Loaded::parse(&present).ok().as_ref(), &after)?;
        self.write(text)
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

    /// Removes keys that [`Self::copy`] has copied, whose comments the copies have.
    pub fn drop_copied<'a>(&self, table: &[&str], names: impl Iterator<Item = &'a str>) -> Result<()> {
        let remove = |section: &mut dyn TableLike| names.for_each(|name| drop(section.remove(name)));
        self.rewrite(table, remove, |_, new| new.into())
    }

    fn edit(&self, table: &[&str], change: impl FnOnce(&mut dyn TableLike)) -> Result<()> {
        self.rewrite(table, change, with_lost_comments)
    }

    /// `finish` is given the text before and after.
    fn rewrite(
        &self,
        table: &[&str],
        change: impl FnOnce(&mut dyn TableLike),
        finish: fn(&str, &str) -> String,
    ) -> Result<()> {
        let _one_writer = self.state.lock();
        let text = self.read()?;
        let (_, mut document) = self.document(&text)?;
        change(self.table(&mut document, table.iter().copied())?);
        let edited = finish(&text, &document.to_string());
        usable(&edited)?;
        self.write(&edited)
    }

    fn document(&self, text: &str) -> Result<(Loaded, DocumentMut)> {
        let mistake =
            |it: toml_edit::TomlError| Mistake::at(text, it.span(), it.message()).in_file(&self.path);
        Ok((self.parse(text)?, text.parse().map_err(mistake)?))
    }

    fn table<'a, 'b>(
        &self,
        document: &'a mut DocumentMut,
        path: impl IntoIterator<Item = &'b str>,
    ) -> Result<&'a mut dyn TableLike> {
        let mistake =
            |name| Mistake { line: None, cause: format!("`{name}` is not a table") }.in_file(&self.path);
        table_at(document.as_table_mut(), path).map_err(mistake)
    }

    fn write(&self, text: &str) -> Result<()> {
        files::write_private(&self.path, text).context(format!("write {}", self.path.display()))
    }

    pub fn read(&self) -> Result<String> {
        let text = files::read_if_present(&self.path).context(format!("read {}", self.path.display()));
        let hint =
            |error: Error| if error.hint.is_none() { error.hint("Save it as UTF-8 text.") } else { error };
        Ok(text.map_err(hint)?.unwrap_or_default())
    }

    fn parse(&self, text: &str) -> Result<Loaded> {
        Loaded::parse(text).map_err(|mistake| mistake.in_file(&self.path))
    }
}

/// What an edit has made of a file that was sound.
fn usable(edited: &str) -> Result<Loaded> {
    Loaded::parse(edited)
        .map_err(|it| Error::usage(format!("That cannot be used: {}.", it.cause)).hint("Nothing was saved."))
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
        agentboard_os::files::link(&link, &real).unwrap();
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
    fn no_comment_goes_with_the_key_the_item_or_the_table_that_it_stood_by() {
        let text = "editor = '''\na\n# no comment'''\n[queue]\n# why\nparallel = 2 # two cores\nroute = false # why\n\n\
                    [rules]\nallow = [\n  'ls', # harmless\n]\n\n# mine\n[agents.mine.env]\nA = '1' # first\nB = '2'\n";
        let comments = ["# why\n", "# two cores\n", "# harmless\n", "# mine\n", "# first\n"];
        for (key, value) in [
            ("editor", json!("a\nb")),
            ("queue.parallel", json!(null)),
            ("rules.allow", json!(["pwd"])),
            ("agents.mine.env", json!({"B": "3"})),
            ("agents.mine", json!(null)),
        ] {
            let (_dir, path) = config(text);
            let file = ConfigFile::open(path).unwrap();
            file.change(&SettingsChange([(key.into(), value.clone())].into()), &|_, _| Ok(())).unwrap();
            let edited = file.read().unwrap();
            assert!(
                comments.iter().all(|it| edited.matches(it).count() == text.matches(it).count()),
                "{edited}"
            );
            assert_eq!(key.split('.').fold(&*file.load().values, |tree, part| &tree[part]), &value);
        }
    }

    #[test]
    fn a_table_written_inline_can_be_edited() {
        let (_dir, path) = config("projects = { a = { base = 'x' } }\n");
        let file = ConfigFile::open(path).unwrap();
        file.set(&["projects", "b"], [("base", Some("y".into()))]).unwrap();
        assert_eq!(file.settings().projects.keys().collect::<Vec<_>>(), ["a", "b"]);
    }
}
