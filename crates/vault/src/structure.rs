//! Which lines of a task's body are structure, and how text that looks like structure is kept as text.
//!
//! Outside code fences, a reserved `##` heading starts a section and a dated or versioned `###` heading
//! starts an entry. When a person's text has such a line, or a fence that it never closes, we write a
//! backslash before it, as Markdown does, and take that off again when reading.

use std::sync::LazyLock;

use regex::Regex;

static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    let section = r"##[ \t]+(Description|Updates|Comments|Activity|Активность|Subtasks)\s*$";
    let entry = r"###[ \t]+((?:v\d+\s*—|\d{4}-\d{2}-\d{2}).*)";
    Regex::new(&format!("^(?:{section}|{entry})")).expect("valid")
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Heading<'a> {
    Section(&'a str),
    Entry(&'a str),
}

pub fn heading(line: &str) -> Option<Heading<'_>> {
    let found = line.starts_with('#').then(|| HEADING.captures(line))??;
    let section = found.get(1).map(|name| match name.as_str() {
        "Активность" => Heading::Section("Activity"),
        name => Heading::Section(name),
    });
    section.or_else(|| Some(Heading::Entry(found.get(2)?.as_str().trim_end())))
}

pub struct Line<'a> {
    pub start: usize,
    /// With its line break.
    pub text: &'a str,
    /// The character of the fence that is open after this line.
    pub open_fence: Option<char>,
    /// It is in a fence, or is one's first or last line.
    pub fenced: bool,
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.split_inclusive('\n').scan((0, None), |(next, open), text| {
        let (start, was_open) = (*next, *open);
        *next += text.len();
        *open = match (was_open, fence(text)) {
            (None, found) => found,
            (Some(opener), Some(closer)) if opener == closer => None,
            (still_open, _) => still_open,
        };
        Some(Line { start, text, open_fence: *open, fenced: was_open.or(*open).is_some() })
    })
}

pub fn escape(text: &str) -> String {
    let all: Vec<&str> = text.split_inclusive('\n').collect();
    let last_of = |mark| all.iter().rposition(|line| fence(line) == Some(mark));
    let last_fences = [last_of('`'), last_of('~')];
    let mut escaped = String::with_capacity(text.len());
    let mut open = None;
    for (index, line) in all.iter().enumerate() {
        match (open, fence(line)) {
            (Some(opener), closer) => open = open.filter(|_| closer != Some(opener)),
            (None, Some(opener)) if !last_fences.contains(&Some(index)) => open = Some(opener),
            (None, _) if looks_like_structure(line) => escaped.push('\\'),
            (None, _) => {}
        }
        escaped.push_str(line);
    }
    escaped
}

pub fn unescape(text: &str) -> String {
    lines(text)
        .map(|line| match line.text.strip_prefix('\\') {
            Some(rest) if !line.fenced && looks_like_structure(rest) => rest,
            _ => line.text,
        })
        .collect()
}

fn looks_like_structure(line: &str) -> bool {
    let bare = line.trim_start_matches('\\');
    fence(bare).is_some() || heading(bare).is_some()
}

fn fence(line: &str) -> Option<char> {
    let line = line.trim_start_matches([' ', '\t']);
    [("```", '`'), ("~~~", '~')].into_iter().find(|(start, _)| line.starts_with(start)).map(|(_, mark)| mark)
}
