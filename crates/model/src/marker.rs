//! The `DONE:` and `BLOCKED:` lines with which an agent says how its work ended.

use std::sync::LazyLock;

use regex::Regex;

use crate::text;

/// Of what a marker says.
pub const MAX_CHARS: usize = 600;

/// A marker opens a line or a sentence, perhaps behind a bullet or in bold. `NOT DONE:` is none.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^[^\p{L}\p{N}]*|[.!] +[*_`]*)(DONE|HECHO|BLOCKED|BLOQUEADO)[*_`]*:[*_`]*(.*)")
        .expect("valid")
});

#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Marker {
    Done(String),
    Blocked(String),
}

/// The last marker in an agent's words, with the index of its line.
pub fn last(words: &str) -> Option<(usize, Marker)> {
    let lines: Vec<&str> = words.lines().collect();
    let (index, found) =
        lines.iter().enumerate().rev().find_map(|(i, line)| Some((i, MARKER.captures(line)?)))?;
    let said = found[2].trim();
    // The prompt spells its markers with an ellipsis. Whatever came before that echo is an older turn.
    if said.starts_with('…') {
        return None;
    }
    let said = if said.is_empty() { lines[index + 1..].join(" ") } else { said.to_owned() };
    let said = text::one_line(&said, MAX_CHARS);
    let done = matches!(&found[1], "DONE" | "HECHO");
    Some((index, if done { Marker::Done(said) } else { Marker::Blocked(said) }))
}

/// The line with the last marker, or all the words if they have none.
pub fn outcome(words: &str) -> String {
    let line = last(words).and_then(|(index, _)| words.lines().nth(index));
    line.unwrap_or(words).to_owned()
}

/// The words without the `DONE:` that ends them, unless they are only one line.
pub fn without_done(words: &str) -> &str {
    let words = words.trim();
    let Some((_, end)) =
        words.rsplit_once('\n').filter(|(_, end)| matches!(last(end), Some((_, Marker::Done(_)))))
    else {
        return words;
    };
    // A sentence before it on that line stays, with its full stop.
    let kept = MARKER.find(end).map(|it| it.start()).filter(|at| *at > 0).map_or(0, |at| at + 1);
    words[..words.len() - end.len() + kept].trim_end()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marker(words: &str) -> Option<Marker> {
        last(words).map(|(_, marker)| marker)
    }

    #[test]
    fn a_marker_is_read_as_models_write_it() {
        for words in
            ["DONE: it", "● DONE: it", "**DONE:** it", "**DONE**: it", "All good. DONE: it", "DONE:\nit"]
        {
            assert_eq!(marker(words), Some(Marker::Done("it".into())), "{words}");
        }
    }

    #[test]
    fn only_the_marker_is_cut_from_the_words_that_it_ends() {
        assert_eq!(
            without_done("Findings:\nLine 3 is off by one. DONE: changes"),
            "Findings:\nLine 3 is off by one."
        );
        assert_eq!(without_done("1. Read\n\n**DONE:** planned\n"), "1. Read");
    }

    #[test]
    fn the_latest_marker_counts() {
        assert_eq!(marker("DONE: half\nBLOCKED: which key?\n"), Some(Marker::Blocked("which key?".into())));
    }

    #[test]
    fn talk_about_markers_is_no_marker() {
        for words in ["NOT DONE: the tests", "UNDONE: x", "I will say DONE: later", "done: x"] {
            assert_eq!(marker(words), None, "{words}");
        }
    }

    #[test]
    fn the_echo_of_a_prompt_hides_older_markers() {
        let screen = format!("DONE: first try\n{}", crate::prompt::follow_up("Again.", false));
        assert_eq!(marker(&screen), None);
        assert_eq!(marker(&format!("{screen}\nDONE: second")), Some(Marker::Done("second".into())));
    }
}
