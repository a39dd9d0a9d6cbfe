//! Output as bytes: cutting it at safe places, keeping queries from viewers, and abridging a flood.

use std::{borrow::Cow, mem, sync::LazyLock};

use regex::bytes::Regex;

const ESC: u8 = 0x1b;

/// A sequence that has not ended by this length never will, and is dropped.
const MAX_SEQUENCE_BYTES: usize = 1 << 20;

static QUERIES: LazyLock<Regex> = LazyLock::new(|| {
    let queries = [
        r"\[(?:[>=]?0?c|\??[0-9]+n|\?u|>0?q|\??[0-9]+\$p|1[3-9]t|2[01]t|8;[0-9;]*t|\?[0-9;]+[Sm])",
        r"\][0-9]+(?:;[0-9a-z]*)?;\?[0-9;?]*(?:\x07|\x1b\\)",
        r"P[+$]q[^\x1b]*\x1b\\",
        "Z",
    ];
    Regex::new(&format!(r"(?-u)\x1b(?:{})", queries.join("|"))).expect("valid")
});

/// Anything that could outlast the line it is on, except colours.
static NOT_PLAIN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)[\x0e\x0f]|\x1b(?:[^\[]|\[[0-9;:]*[^0-9;:mK])").expect("valid"));
static COLOURS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)\x1b\[[0-9;:]*m").expect("valid"));

/// Coloured lines without the ones that would scroll out of memory before anyone could look: only the last
/// `lines`, and the colours that are in force where they begin. None for any other output.
pub fn abridged(output: &[u8], lines: usize) -> Option<Vec<u8>> {
    let mut line_ends = output.windows(2).enumerate().rev().filter(|(_, pair)| pair == b"\r\n");
    let (cut, _) = line_ends.nth(lines).filter(|_| !NOT_PLAIN.is_match(output))?;
    let (gone, kept) = output.split_at(cut);
    let last_reset =
        gone.windows(4).rposition(|it| it == b"\x1b[0m" || it.starts_with(b"\x1b[m")).unwrap_or(0);
    let colours = COLOURS.find_iter(&gone[last_reset..]).map(|colour| colour.as_bytes());
    Some(colours.chain([kept]).collect::<Vec<_>>().concat())
}

/// The holder answers queries. A viewer's terminal that saw one would answer it a second time.
/// A request to resize the window goes too, since that is how the holder tells a viewer its size.
pub fn without_queries(output: &[u8]) -> Cow<'_, [u8]> {
    if output.contains(&ESC) { QUERIES.replace_all(output, b"") } else { output.into() }
}

/// `unfinished` and `output` together, less any unfinished end, which is left in `unfinished`.
pub fn take_whole<'a>(unfinished: &mut Vec<u8>, output: &'a [u8]) -> Cow<'a, [u8]> {
    let all = if unfinished.is_empty() {
        Cow::Borrowed(output)
    } else {
        [&mem::take(unfinished), output].concat().into()
    };
    let end = open_sequence(&all).unwrap_or_else(|| open_character(&all));
    if all.len() - end <= MAX_SEQUENCE_BYTES {
        unfinished.extend(&all[end..]);
    }
    match all {
        Cow::Borrowed(all) => all[..end].into(),
        Cow::Owned(mut all) => {
            all.truncate(end);
            all.into()
        }
    }
}

/// An escape byte ends whatever sequence came before it, so only the last one matters.
fn open_sequence(bytes: &[u8]) -> Option<usize> {
    let start = bytes.iter().rposition(|byte| *byte == ESC)?;
    let cancelled = |rest: &[u8]| rest.contains(&0x18) || rest.contains(&0x1a);
    let open = match &bytes[start + 1..] {
        // It may be the first half of a string's terminator, and a string is kept in one piece.
        [] => {
            let before = bytes[..start].iter().rposition(|byte| *byte == ESC);
            let string = before.filter(|at| b"]PX^_".contains(&bytes[at + 1]));
            return string.and_then(|_| open_sequence(&bytes[..start])).or(Some(start));
        }
        [b'[', rest @ ..] => !rest.iter().any(|byte| matches!(byte, 0x40..=0x7e | 0x18 | 0x1a)),
        [b']', rest @ ..] => !rest.contains(&0x07) && !cancelled(rest),
        [b'P' | b'X' | b'^' | b'_', rest @ ..] => !cancelled(rest),
        rest => rest.iter().all(|byte| matches!(byte, 0x20..=0x2f)),
    };
    open.then_some(start)
}

/// Where a UTF-8 character that is cut off starts, or the end.
fn open_character(bytes: &[u8]) -> usize {
    let tail = bytes.len().saturating_sub(3);
    let lead = bytes[tail..].iter().rposition(|byte| *byte >= 0xc0).map(|at| tail + at);
    let cut_off =
        |at: &usize| std::str::from_utf8(&bytes[*at..]).is_err_and(|error| error.error_len().is_none());
    lead.filter(cut_off).unwrap_or(bytes.len())
}
