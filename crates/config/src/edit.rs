//! Changing the text of a TOML file as little as will do. No comment is ever lost.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value as Json;
use toml_edit::{Array, InlineTable, Item, Table, TableLike, Value};
use toml_parser::{Source, lexer::TokenKind};

/// Makes the tables that are missing. An error names the part that is no table.
pub fn table_at<'a, 'b>(
    root: &'a mut dyn TableLike,
    path: impl IntoIterator<Item = &'b str>,
) -> Result<&'a mut dyn TableLike, &'b str> {
    path.into_iter().try_fold(root, |table, name| {
        let mut empty = Table::new();
        empty.set_implicit(true);
        if !table.contains_key(name) {
            table.insert(name, Item::Table(empty));
        }
        table.get_mut(name).and_then(Item::as_table_like_mut).ok_or(name)
    })
}

/// Sets a key where it stands, or removes it.
pub fn put(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match (value, table.get_mut(key)) {
        (Some(Value::InlineTable(new)), Some(Item::Table(old))) => {
            old.retain(|key, _| new.contains_key(key));
            new.into_iter().for_each(|(key, value)| put(old, &key, Some(value)));
        }
        (Some(mut new), Some(Item::Value(old))) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (Some(new), _) => drop(table.insert(key, new.into())),
        (None, _) => drop(table.remove(key)),
    }
}

/// Makes the table with this name say what an object does, touching only what differs.
pub fn rewrite(parent: &mut dyn TableLike, name: &str, wanted: &Json) {
    let Some(table) = parent.entry(name).or_insert(toml_edit::table()).as_table_like_mut() else { return };
    let gone =
        Vec::from_iter(table.iter().map(|(key, _)| key.to_owned()).filter(|key| wanted.get(key).is_none()));
    gone.iter().for_each(|key| put(table, key, None));
    for (key, value) in wanted.as_object().into_iter().flatten() {
        let present = table.get(key).and_then(Item::as_value).and_then(|it| {
            Json::deserialize(
                toml::de::ValueDeserializer::parse(&it.clone().decorated("", "").to_string()).ok()?,
            )
            .ok()
        });
        if present.as_ref() != Some(value) {
            put(table, key, toml_value(value));
        }
    }
}

/// None for null, which TOML does not have.
pub fn toml_value(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(switch) => (*switch).into(),
        Json::Number(number) => number.as_i64().map(Value::from).or(number.as_f64().map(Value::from))?,
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().filter_map(toml_value).collect::<Array>().into(),
        Json::Object(pairs) => {
            pairs.iter().filter_map(|(key, it)| Some((key, toml_value(it)?))).collect::<InlineTable>().into()
        }
    })
}

/// The new text, with the comments that went with a key or an item put back where the two first differ.
pub fn with_lost_comments(old: &str, new: &str) -> String {
    let mut kept: HashMap<&str, isize> = HashMap::new();
    comments(new).for_each(|it| *kept.entry(it).or_default() += 1);
    let mut lost = String::new();
    for comment in comments(old) {
        let left = kept.entry(comment).or_default();
        *left -= 1;
        if *left < 0 {
            lost.extend([comment, "\n"]);
        }
    }
    let same = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
    let differs_at: usize = new.split_inclusive('\n').take(same).map(str::len).sum();
    // Not every line starts outside a string.
    let lines = Source::new(new).lex().filter(|it| it.kind() == TokenKind::Newline).map(|it| it.span().end());
    let at = lines.take_while(|start| *start <= differs_at).last().unwrap_or(0);
    [&new[..at], &lost, &new[at..]].concat()
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    let comments = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    comments.map(|token| text[token.span().start()..token.span().end()].trim_end())
}
