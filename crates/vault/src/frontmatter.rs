//! The YAML block that opens every file.

use std::{fmt::Write, ops::Range, sync::LazyLock};

use regex::Regex;
use serde::{
    Deserialize,
    de::{DeserializeOwned, Deserializer, Error, SeqAccess, Visitor},
};

use crate::{sections::line_break, structure::require_merged};

static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)\A\u{feff}?\s*---[ \t]*\r?\n((?:.*?\n)??)---[ \t]*(?:\r?\n|\z)").expect("valid")
});

/// Text that every YAML parser reads as a string without quotes.
static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\A\p{L}(?:[\p{L}\p{M}\p{N} _.,/()'-]*[\p{L}\p{M}\p{N}.)])?\z").expect("valid")
});

/// Where the YAML lies, and where the body starts.
pub fn locate(text: &str) -> Result<(Range<usize>, usize), String> {
    let found = BLOCK.captures(text).and_then(|block| Some((block.get(1)?.range(), block.get(0)?.end())));
    found.ok_or_else(|| "it does not open with frontmatter between two `---` lines".into())
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    require_merged(text)?;
    let (yaml, _) = locate(text)?;
    // Blank lines in place of what precedes the YAML make the parser's line numbers the file's.
    let padded = "\n".repeat(text[..yaml.start].matches('\n').count()) + &text[yaml];
    let options =
        serde_saphyr::options! { strict_booleans: true, coerce_quoted_scalars: true, with_snippet: false };
    serde_saphyr::from_str_with_options(&padded, options).map_err(|cause| cause.to_string())
}

/// Of any Markdown file, such as a skill's.
pub fn description(text: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Described {
        description: String,
    }
    parse::<Described>(text).ok().map(|it| it.description)
}

/// A list of texts, which a person may write as one text with commas.
#[derive(Debug, Clone, Default)]
pub struct Several(Vec<String>);

impl Several {
    pub fn collect<T: From<String>>(this: Option<Self>) -> Vec<T> {
        this.unwrap_or_default().0.into_iter().map(T::from).collect()
    }
}

impl<'de> Deserialize<'de> for Several {
    fn deserialize<D: Deserializer<'de>>(yaml: D) -> Result<Self, D::Error> {
        yaml.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Several {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a list")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self, E> {
        Ok(Self(text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element::<Option<String>>()? {
            self.0.extend(item);
        }
        Ok(self)
    }
}

/// Frontmatter that a body can follow.
pub fn ended(head: &str) -> String {
    format!("{head}{}", if head.ends_with('\n') { "" } else { line_break(head) })
}

pub enum Value<'a> {
    Text(&'a str),
    Flag(bool),
}

/// The file with one key set, and every other byte as it was.
pub fn set(text: &str, key: &str, value: &Value) -> Result<String, String> {
    let (range, _) = locate(text)?;
    let file: yaml_edit::YamlFile = text[range.clone()].parse().map_err(|cause| format!("{cause}"))?;
    let mapping =
        file.document().and_then(|document| document.as_mapping()).ok_or("its frontmatter has no fields")?;
    match value {
        Value::Text(text) if needs_quotes(text) => {
            mapping.set(key, yaml_edit::ScalarValue::single_quoted(*text))
        }
        Value::Text(text) => mapping.set(key, *text),
        Value::Flag(flag) => mapping.set(key, *flag),
    }
    Ok(format!("{}{file}{}", &text[..range.start], &text[range.end..]))
}

/// The file with one key's lines replaced, added or, without a value, removed. `yaml` follows the colon.
pub fn rewrite(text: &str, key: &str, yaml: Option<&str>) -> Result<String, String> {
    let (range, _) = locate(text)?;
    let lines = format!(r#"(?m)^["']?{key}["']?[ \t]*:.*\n(?:(?:[ \t]*\r?\n)*[ \t]+[^ \t#\r\n].*\n|-.*\n)*"#);
    let old = Regex::new(&lines).expect("keys are plain words").find(&text[range.clone()]);
    let old = old.map_or(range.end..range.end, |old| range.start + old.start()..range.start + old.end());
    let new = yaml.map_or(String::new(), |yaml| format!("{key}:{yaml}\n"));
    let new = if text[range].contains("\r\n") { new.replace('\n', "\r\n") } else { new };
    Ok(format!("{}{new}{}", &text[..old.start], &text[old.end..]))
}

/// People write YAML in many ways, so an edit is read back before it is trusted.
pub fn confirm(reads_back: bool) -> Result<(), String> {
    reads_back
        .then_some(())
        .ok_or_else(|| "its frontmatter is laid out in a way that cannot be edited safely".into())
}

/// A string as YAML 1.1 and 1.2 parsers both read it back.
pub fn scalar(text: &str) -> String {
    let printable = |c: char| {
        !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    if !needs_quotes(text) {
        return text.to_owned();
    }
    if text.chars().all(printable) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        if printable(c) && c != '"' && c != '\\' {
            quoted.push(c);
        } else {
            let _ = write!(quoted, "\\u{:04X}", u32::from(c));
        }
    }
    quoted + "\""
}

/// What follows `key:` for a list of strings.
pub fn list<T: ToString>(items: &[T]) -> String {
    if items.is_empty() {
        return " []".into();
    }
    items.iter().map(|item| format!("\n  - {}", scalar(&item.to_string()))).collect()
}

fn needs_quotes(text: &str) -> bool {
    let keywords = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    !PLAIN.is_match(text) || keywords.iter().any(|keyword| text.eq_ignore_ascii_case(keyword))
}
