//! Every key of `config.toml`, read from the JSON Schema of [`Settings`].
//!
//! `x-section` is where a key or a whole table is shown, `x-secret` marks what may hold a key, and `x-restart` what
//! is read when the daemon starts. A `format` says what a text names.

use std::sync::LazyLock;

use agentboard_model::{Error, Result, Setting, SettingKind, SettingOwner, SettingSection};
use schemars::generate::SchemaSettings;
use serde_json::Value;
use toml_edit::Key;

use crate::Settings;

/// In a key, it stands for any agent's name, or any group's, and so on.
const NAME: &str = "NAME";

pub static CATALOGUE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut entries = Vec::new();
    gather(&schema(), Vec::new(), SettingSection::General, "", &mut entries);
    entries
});

pub struct Entry {
    path: Vec<String>,
    pub format: Option<String>,
    /// Without a value.
    pub setting: Setting,
}

pub fn schema() -> Value {
    let generator = SchemaSettings::draft07().with(|it| it.inline_subschemas = true).into_generator();
    generator.into_root_schema_for::<Settings>().into()
}

/// The parts of a key as TOML writes it.
pub fn parse_key(key: &str) -> Result<Vec<String>> {
    let parts = Key::parse(key).map_err(|_| {
        Error::usage(format!("`{key}` is no key."))
            .hint("Put a name with other signs than letters, digits, - and _ in quotes: groups.\"work/billing\".dir")
    })?;
    Ok(parts.iter().map(|part| part.get().into()).collect())
}

/// What a key takes. That of a whole table, which can only be removed, takes nothing.
pub fn kind_of(key: &str) -> Result<Option<&'static SettingKind>> {
    let path = parse_key(key)?;
    let agrees = |entry: &&Entry| entry.path.iter().zip(&path).all(|(own, part)| own == NAME || own == part);
    match CATALOGUE.iter().find(agrees).map(|it| (it.path.len(), &it.setting.kind)) {
        Some((length, _)) if length > path.len() => Ok(None),
        Some((length, kind)) if length == path.len() => Ok(Some(kind)),
        Some((length, SettingKind::Pairs)) if length + 1 == path.len() => Ok(Some(&SettingKind::Text)),
        _ => Err(Error::not_found(format!("There is no setting `{key}`."))
            .hint("`agentboard config list` shows them.")),
    }
}

impl Entry {
    /// Itself, or one for each name that its table has. `file` is what the file says, and `usual` may add to that.
    pub fn settings(&self, file: &Value, usual: &Value) -> Vec<Setting> {
        let at = |tree: &Value, path: &[String]| path.iter().fold(tree, |tree, part| &tree[part]).clone();
        let setting = |path: &[String], owner| {
            let default = Some(at(usual, path)).filter(|it| !it.is_null());
            let default = default.unwrap_or(self.setting.default.clone());
            Setting { key: dotted(path), owner, value: at(file, path), default, ..self.setting.clone() }
        };
        let Some(depth) = self.path.iter().position(|part| part == NAME) else {
            return vec![setting(&self.path, None)];
        };
        let mut names = serde_json::Map::new();
        for tree in [usual, file] {
            names.extend(at(tree, &self.path[..depth]).as_object().cloned().unwrap_or_default());
        }
        let of_name = |name: &String| {
            let mut path = self.path.clone();
            path[depth] = name.clone();
            setting(&path, Some(SettingOwner { name: name.clone(), key: dotted(&path[..=depth]) }))
        };
        names.keys().map(of_name).collect()
    }
}

fn dotted(path: &[String]) -> String {
    path.iter().map(|part| Key::new(part).to_string()).collect::<Vec<_>>().join(".")
}

fn gather(
    schema: &Value,
    path: Vec<String>,
    section: SettingSection,
    heading: &str,
    entries: &mut Vec<Entry>,
) {
    let section = serde_json::from_value(schema["x-section"].clone()).unwrap_or(section);
    let text = |name: &str| schema[name].as_str().unwrap_or_default().replace('\n', " ");
    let (title, each) = (text("title"), &schema["additionalProperties"]);
    let inner_heading = if path.is_empty() || title.is_empty() { heading } else { &title };
    let within = |part: &str| [path.clone(), vec![part.into()]].concat();
    if let Some(fields) = schema["properties"].as_object() {
        fields.iter().for_each(|(name, field)| gather(field, within(name), section, inner_heading, entries));
    } else if each["properties"].is_object() {
        gather(each, within(NAME), section, inner_heading, entries);
    } else {
        let (path, value) = if is(each, "array") { (within(NAME), each) } else { (path, schema) };
        let setting = Setting {
            key: dotted(&path),
            section,
            heading: heading.into(),
            owner: None,
            title,
            description: text("description"),
            kind: kind(value),
            value: Value::Null,
            default: value["default"].clone(),
            secret: schema["x-secret"] == true,
            needs_restart: schema["x-restart"] == true,
        };
        entries.push(Entry { path, format: schema["format"].as_str().map(Into::into), setting });
    }
}

fn kind(schema: &Value) -> SettingKind {
    let (options, is) = (options(schema), |name| is(schema, name));
    match () {
        () if !options.is_empty() => SettingKind::Choice { options },
        () if is("boolean") => SettingKind::Switch,
        () if is("integer") || is("number") => SettingKind::Number {
            whole: is("integer"),
            least: schema["minimum"].as_f64().unwrap_or_default(),
            most: schema["maximum"].as_f64(),
        },
        () if is("string") => SettingKind::Text,
        () if is("object") => SettingKind::Pairs,
        () if schema["format"] == "arguments" => SettingKind::Arguments,
        () if schema["items"]["type"] == "string" => SettingKind::List,
        () => SettingKind::Other,
    }
}

fn is(schema: &Value, name: &str) -> bool {
    schema["type"] == name || schema["type"][0] == name
}

/// A variant with a comment, or an optional choice, is a schema of its own.
fn options(schema: &Value) -> Vec<String> {
    let list = |name: &str| schema[name].as_array().into_iter().flatten();
    let own = list("enum").chain([&schema["const"]]).filter_map(|it| it.as_str().map(Into::into));
    own.chain(list("oneOf").chain(list("anyOf")).flat_map(options)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_has_a_title_and_takes_its_own_default() {
        for Entry { setting, .. } in CATALOGUE.iter() {
            assert!(!setting.title.is_empty(), "{}", setting.key);
            setting.kind.require(&setting.key, &setting.default).unwrap();
        }
        let others = CATALOGUE.iter().filter(|it| it.setting.kind == SettingKind::Other);
        assert_eq!(others.map(|it| &it.setting.key).collect::<Vec<_>>(), ["prices.models.NAME.above"]);
    }
}
