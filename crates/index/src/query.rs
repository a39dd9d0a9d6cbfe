//! What a person typed, as a query in which none of it is syntax.

use std::sync::LazyLock;

use agentboard_model::{Error, Result};
use regex::Regex;

/// A shorter start of a word matches so many that it is slow, and says little.
const SHORTEST_START: usize = 3;

/// Scripts that put no spaces between words.
static UNSPACED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]").expect("valid"));

pub struct Query(String);

impl Query {
    pub fn new(typed: &str) -> Result<Self> {
        let parts = typed.split(['"', '“', '”']).enumerate();
        let phrases = parts
            .flat_map(|(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
        let phrases: Vec<&str> = phrases.filter(|phrase| phrase.contains(char::is_alphanumeric)).collect();
        let Some(last) = phrases.last().filter(|_| typed.len() <= 2000) else {
            return Err(Error::usage("A search takes letters or digits, up to 2,000 bytes.")
                .hint("Give a few words."));
        };
        let unfinished = last.chars().rev().take_while(|c| c.is_alphanumeric()).count();
        let star = if typed.ends_with(last) && unfinished >= SHORTEST_START { "*" } else { "" };
        let quoted =
            |phrase: &&str| format!("\"{}\"", spaced(phrase).as_deref().unwrap_or(phrase).replace('\0', " "));
        Ok(Self(phrases.iter().map(quoted).collect::<Vec<_>>().join(" ") + star))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

/// With each character of such a script as a word of its own. None if it has none.
pub fn spaced(text: &str) -> Option<String> {
    (!text.is_ascii() && UNSPACED.is_match(text)).then(|| UNSPACED.replace_all(text, " $0 ").into())
}
