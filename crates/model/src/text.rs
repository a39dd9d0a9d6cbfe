//! Small rules for showing other people's text.

use crate::{Error, Result};

/// The most that one prompt, message, comment or list of to-dos may hold.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

pub fn within_limit(what: &str, text: impl AsRef<[u8]>) -> Result<()> {
    if text.as_ref().len() <= MAX_TEXT_BYTES {
        return Ok(());
    }
    Err(Error::usage(format!("{what} is over the limit of 1 MiB.")).hint(
        "Shorten it. An agent can read a longer text from an attached file, or from one whose path you give.",
    ))
}

/// The text on one line of at most `most` characters, ending in `…` if it was cut.
pub fn one_line(text: &str, most: usize) -> String {
    let spaced = text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars()));
    let mut line: Vec<char> = spaced.skip(1).take(most + 1).collect();
    if line.len() > most {
        line.truncate(most.saturating_sub(1));
        line.push('…');
    }
    line.into_iter().collect()
}

/// The last `count` lines.
pub fn last_lines(text: &str, count: usize) -> String {
    let lines: Vec<&str> = text.trim_end().lines().collect();
    lines[lines.len().saturating_sub(count)..].join("\n")
}

/// Replaces control characters with their pictures (`␛`), so that a terminal shows them and obeys none.
pub fn inert(text: &str) -> String {
    let picture = |c: char| match c {
        '\n' | '\t' => c,
        '\r' => '\n',
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.replace("\r\n", "\n").chars().map(picture).collect()
}

/// A Markdown code block that nothing in `text` can close.
pub fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{}\n{fence}", text.trim_end())
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `640 KB`, `1.2 GB`.
pub fn size(bytes: u64) -> String {
    match bytes {
        ..1_000_000 => format!("{} KB", bytes.div_ceil(1000)),
        1_000_000..1_000_000_000 => format!("{} MB", bytes / 1_000_000),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

/// The first ten items, and how many more there are.
pub fn listed<T: ToString>(items: &[T]) -> String {
    let shown = items.iter().take(10).map(T::to_string).collect::<Vec<_>>().join(", ");
    match items.len().saturating_sub(10) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// Lower-case ASCII words joined by hyphens. Names that differ only in case, accents or punctuation agree.
pub fn slug(name: &str) -> String {
    let ascii = deunicode::deunicode(name).to_ascii_lowercase();
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

/// The words of a command line as a person types it. On Windows a backslash belongs to a path.
pub fn words(line: &str) -> std::result::Result<Vec<String>, shell_words::ParseError> {
    if cfg!(unix) {
        return shell_words::split(line);
    }
    let split = shell_words::split(&line.replace('\\', "\0"))?;
    Ok(split.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_between_characters() {
        assert_eq!(one_line(" 横浜\n  の 港 ", 6), "横浜 の 港");
        assert_eq!(one_line("横浜の港です", 4), "横浜の…");
    }

    #[test]
    fn control_characters_become_pictures() {
        assert_eq!(inert("a\x1b[201~\r\nb\x03\u{9b}\tc"), "a␛[201~\nb␃\u{fffd}\tc");
    }

    #[test]
    fn a_fence_is_longer_than_any_inside_it() {
        assert_eq!(fenced("a\n````\nb"), "`````\na\n````\nb\n`````");
    }
}
