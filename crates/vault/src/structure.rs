//! Which lines of a file's body are structure, and how text that looks like structure is kept as text.
//!
//! Outside code fences, a reserved `##` heading starts a section and a dated or versioned `###` heading
//! starts an entry. When a person's text has such a line, a conflict marker, or a fence that it never closes,
//! we write a backslash before it, as Markdown does, and take that off again when reading.

use std::sync::LazyLock;

use regex::Regex;

const CONFLICT: &str = "<<<<<<< ";

static ENTRY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^###[ \t]+((?:v\d+\s*—|\d{4}-\d{2}-\d{2}).*)").expect("valid"));

/// The sections of one kind of file.
pub struct Layout {
    /// In their order. The first has the present text, and the second its versions.
    pub sections: &'static [&'static str],
    /// Stands before the text of a version.
    pub label: &'static str,
}

pub const TASK: Layout = Layout {
    sections: &["Description", "Updates", "Comments", "Activity", "Subtasks"],
    label: "Task text at this point:",
};
pub const NOTE: Layout = Layout { sections: &["Body", "History"], label: "Note text at this point:" };

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Heading<'a> {
    Section(&'static str),
    Entry(&'a str),
}

impl Layout {
    pub fn heading<'a>(&self, line: &'a str) -> Option<Heading<'a>> {
        let rest = line.strip_prefix("##")?;
        if !rest.starts_with([' ', '\t']) {
            return Some(Heading::Entry(ENTRY.captures(line)?.get(1)?.as_str().trim_end()));
        }
        let name = if rest.trim() == "Активность" { "Activity" } else { rest.trim() };
        self.sections.iter().find(|known| **known == name).map(|name| Heading::Section(name))
    }

    pub fn escape(&self, text: &str) -> String {
        let mark = |line: &Line| if !line.fenced && self.looks_like_structure(line.text) { "\\" } else { "" };
        lines(text).flat_map(|line| [mark(&line), line.text]).collect()
    }

    pub fn unescape(&self, text: &str) -> String {
        lines(text)
            .map(|line| match line.text.strip_prefix('\\') {
                Some(rest) if !line.fenced && self.looks_like_structure(rest) => rest,
                _ => line.text,
            })
            .collect()
    }

    fn looks_like_structure(&self, line: &str) -> bool {
        let bare = line.trim_start_matches('\\');
        fence(bare).is_some() || self.heading(bare).is_some() || bare.starts_with(CONFLICT)
    }
}

/// Fails on a file that git has left unmerged.
pub fn require_merged(text: &str) -> Result<(), String> {
    let is_marker = |line: Line| !line.fenced && line.text.starts_with(CONFLICT);
    match text.contains(CONFLICT).then(|| lines(text).position(is_marker)).flatten() {
        Some(index) => Err(format!("it has merge conflict markers, from line {}", index + 1)),
        None => Ok(()),
    }
}

pub struct Line<'a> {
    pub start: usize,
    /// With its line break.
    pub text: &'a str,
    /// It opens a fence that nothing closes, and so counts as text.
    pub stray: bool,
    /// It is in a fence, or is one's first or last line.
    pub fenced: bool,
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let from_last = |mark| text.split_inclusive('\n').rev().position(|line| fence(line) == Some(mark));
    let (last_fences, count) = ([from_last('`'), from_last('~')], text.split_inclusive('\n').count());
    text.split_inclusive('\n').zip((0..count).rev()).scan((0, None), move |(next, open), (text, from_end)| {
        let (start, was_open) = (*next, *open);
        let stray = was_open.is_none() && last_fences.contains(&Some(from_end));
        *next += text.len();
        *open = match (was_open, fence(text)) {
            (None, found) => found.filter(|_| !stray),
            (Some(opener), Some(closer)) if opener == closer => None,
            (still_open, _) => still_open,
        };
        Some(Line { start, text, stray, fenced: was_open.or(*open).is_some() })
    })
}

fn fence(line: &str) -> Option<char> {
    let line = line.trim_start_matches([' ', '\t']);
    [("```", '`'), ("~~~", '~')].into_iter().find(|(start, _)| line.starts_with(start)).map(|(_, mark)| mark)
}
