//! Finding words in tasks and notes, whatever their case and accents.

use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use utoipa::{IntoParams, ToSchema};

use crate::{Error, Kind, Result, text::one_line};

const MAX_WORDS: usize = 50;
const SNIPPET_CHARS: usize = 200;

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    /// Words, all of which must be there.
    pub text: String,
    /// Without it, every project.
    pub project: Option<String>,
    /// Only notes, or only tasks.
    pub kind: Option<Kind>,
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Hit {
    pub kind: Kind,
    pub project: String,
    pub id: String,
    pub title: String,
    /// The text around a word that was found.
    pub snippet: String,
}

pub struct Words(Vec<String>);

impl Words {
    pub fn new(text: &str) -> Result<Self> {
        let words: Vec<String> = text.split_whitespace().take(MAX_WORDS + 1).map(folded).collect();
        match words.len() {
            1..=MAX_WORDS => Ok(Self(words)),
            _ => Err(Error::usage(format!("A search takes 1 to {MAX_WORDS} words.")).hint("Give a few.")),
        }
    }

    pub fn are_in(&self, text: &str) -> bool {
        let text = folded(text);
        self.0.iter().all(|word| text.contains(word))
    }

    /// A few words before the first one that is found in the text, and what follows them.
    pub fn snippet(&self, text: &str) -> String {
        let has_one = |part: &&str| self.0.iter().any(|word| folded(part).contains(word));
        let line: Vec<&str> = text.lines().find(has_one).unwrap_or(text).split_whitespace().collect();
        let start = line.iter().position(has_one).unwrap_or(0).saturating_sub(8);
        one_line(&format!("{}{}", if start > 0 { "…" } else { "" }, line[start..].join(" ")), SNIPPET_CHARS)
    }
}

fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    // Most lines are ASCII, for which there is a much quicker way.
    for line in text.split_inclusive('\n') {
        if line.is_ascii() {
            folded += &line.to_ascii_lowercase();
        } else {
            folded.extend(line.nfd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase));
        }
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_in_any_case_and_without_their_accents() {
        let text = "Ports\nFrom Ålesund to МУРМАНСК and 横浜.";
        let words = Words::new("alesund мурманск 横浜").unwrap();
        assert!(words.are_in(text) && !words.are_in("Ålesund"));
        assert_eq!(words.snippet(text), "From Ålesund to МУРМАНСК and 横浜.");
    }
}
