//! Cutting output at safe places, and keeping queries from viewers.

use std::{borrow::Cow, mem, sync::LazyLock};

use regex::bytes::Regex;

const ESC: u8 = 0x1b;

/// A sequence that has not ended by this length never will, and is dropped.
const MAX_SEQUENCE_BYTES: usize = 1 << 20;

static QUERIES: LazyLock<Regex> = LazyLock::new(|| {
    let queries = [
        r"\[(?:[>=]?0?c|\??[0-9]+n|\?u|>0?q|\??[0-9]+\$p|1[3-9]t|2[01]t|\?[0-9;]+[Sm])",
        r"\][0-9]+(?:;[0-9a-z]*)?;\?[0-9;?]*(?:\x07|\x1b\\)",
        r"P[+$]q[^\x1b]*\x1b\\",
        "Z",
    ];
    Regex::new(&format!(r"(?-u)\x1b(?:{})", queries.join("|"))).expect("valid")
});

/// The holder answers queries. A viewer's terminal that saw one would answer it a second time.
pub fn without_queries(output: &[u8]) -> Cow<'_, [u8]> {
    QUERIES.replace_all(output, b"")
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
