//! Reading and editing the sections of a file's body, and the versions of its text.

use std::{cmp::Reverse, ops::Range};

use agentboard_model::{Time, Update};

use crate::structure::{self, Heading, Layout, Line};

const OLD_LABEL: &str = "Текст задачи на этот момент:";
const SUMMARY_PREFIXES: [&str; 2] = ["Summary:", "Резюме:"];

/// A new text, and why.
#[derive(Debug, Clone)]
pub struct Revision {
    pub text: String,
    pub summary: String,
}

pub struct Section {
    pub name: &'static str,
    heading: usize,
    pub content: Range<usize>,
}

/// A body whose lines end in `\n`, cut into its sections.
pub struct Parsed<'a> {
    layout: &'a Layout,
    body: &'a str,
    sections: Vec<Section>,
}

impl<'a> Parsed<'a> {
    /// A file written by hand may have it under no heading.
    pub fn text(&self) -> String {
        let preamble = &self.body[..self.sections.first().map_or(self.body.len(), |first| first.heading)];
        self.layout.content(self.contents(self.layout.sections[0]).next().unwrap_or(preamble))
    }

    /// Highest first.
    pub fn versions(&self) -> Vec<Update> {
        let entries = self.entries(self.layout.sections[1]);
        let mut versions: Vec<_> =
            entries.filter_map(|(header, text)| self.layout.version(header, text)).collect();
        versions.sort_by_key(|update| Reverse(update.version));
        versions
    }

    /// The time, author and text of each entry.
    pub fn signed(&self, section: &'a str) -> impl Iterator<Item = (Time, String, String)> {
        self.entries(section).map(|(header, text)| {
            let (time, author) = signature(header);
            (time, author, self.layout.content(text))
        })
    }

    /// A section may be there twice, after a merge or a save by a program that does not escape headings.
    fn contents(&self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.sections.iter().filter(move |it| it.name == name).map(|it| &self.body[it.content.clone()])
    }

    fn entries(&self, section: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.contents(section).flat_map(move |content| {
            let found: Vec<_> = self.layout.entry_headings(section, content).collect();
            let ends = found.iter().skip(1).map(|(line, _)| line.start).chain([content.len()]);
            found
                .iter()
                .zip(ends)
                .map(|((line, header), end)| (*header, &content[line.end..end]))
                .collect::<Vec<_>>()
        })
    }
}

impl Layout {
    pub fn parse<'a>(&'a self, body: &'a str) -> Parsed<'a> {
        Parsed { layout: self, body, sections: self.find(body) }
    }

    pub fn find(&self, body: &str) -> Vec<Section> {
        let mut sections: Vec<Section> = Vec::new();
        for (line, heading) in self.headings(body) {
            if let Heading::Section(name) = heading {
                if let Some(previous) = sections.last_mut() {
                    previous.content.end = line.start;
                }
                sections.push(Section { name, heading: line.start, content: line.end..body.len() });
            }
        }
        sections
    }

    /// The body with a new text, which is kept as a version; and that version's number, which is above `version`.
    pub fn revise(&self, body: &str, version: u32, new: &Revision, at: Time, author: &str) -> (String, u32) {
        let plain = body.replace("\r\n", "\n");
        let (parsed, mut body) = (self.parse(&plain), body.to_owned());
        let (present, latest) = (parsed.text(), parsed.versions().into_iter().next());
        let mut version = version.max(latest.as_ref().map_or(0, |latest| latest.version));
        // What was typed into the file is in no version yet, and would be lost.
        let is_unsaved = latest.map(|latest| latest.description).unwrap_or_default() != present;
        let by_hand = is_unsaved.then_some((present.as_str(), "Edited in the file.", "human"));
        for (text, summary, author) in by_hand.into_iter().chain([(&*new.text, &*new.summary, author)]) {
            version = version.saturating_add(1);
            let (text, label) = (self.written(text), self.label);
            let entry = format!("### v{version} — {at} — {author}\nSummary: {summary}\n\n{label}\n{text}");
            body = self.insert_first(&self.with_text(&body, &text), self.sections[1], &entry);
        }
        (body, version)
    }

    /// Whether `text`, once written, would be read back as `read`.
    pub fn reads_as(&self, text: &str, read: &str) -> bool {
        self.content(&self.written(text)) == read
    }

    pub fn written(&self, text: &str) -> String {
        self.escape(trimmed(&text.replace("\r\n", "\n")))
    }

    pub fn insert_first(&self, body: &str, name: &str, entry: &str) -> String {
        let place = |content: &str| match self.entry_headings(name, content).next() {
            Some((line, _)) => (line.start, format!("{entry}\n\n")),
            None => (content.trim_end().len(), format!("\n\n{entry}")),
        };
        self.insert(body, name, place, entry)
    }

    pub fn insert_last(&self, body: &str, name: &str, entry: &str) -> String {
        self.insert(body, name, |content| (content.trim_end().len(), format!("\n\n{entry}")), entry)
    }

    /// Adds an entry to a section. `place` says where it goes, and as what text, if the section is not empty.
    fn insert(
        &self,
        body: &str,
        name: &str,
        place: impl FnOnce(&str) -> (usize, String),
        entry: &str,
    ) -> String {
        let line_break = line_break(body);
        let mut body = safe_to_add(body, entry);
        if !body.is_empty() && !body.ends_with('\n') {
            body.push_str(line_break);
        }
        let sections = self.find(&body);
        let (range, text) = match sections.iter().find(|section| section.name == name) {
            Some(section) if body[section.content.clone()].trim().is_empty() => {
                (section.content.clone(), format!("{entry}\n\n"))
            }
            Some(section) => {
                let (offset, text) = place(&body[section.content.clone()]);
                (section.content.start + offset..section.content.start + offset, text)
            }
            None => {
                let rank = |name| self.sections.iter().position(|known| *known == name);
                let next = sections.iter().find(|section| rank(section.name) > rank(name));
                let at = next.map_or(body.len(), |section| section.heading);
                (at..at, format!("## {name}\n{entry}\n\n"))
            }
        };
        body.replace_range(range, &text.replace('\n', line_break));
        body
    }

    fn with_text(&self, body: &str, written: &str) -> String {
        let body = &safe_to_add(body, written);
        let (sections, name) = (self.find(body), self.sections[0]);
        let (range, heading) = match sections.iter().find(|section| section.name == name) {
            Some(section) if body[..section.content.start].ends_with('\n') => {
                (section.content.clone(), "".into())
            }
            Some(section) => (section.content.clone(), "\n".into()),
            None => (0..sections.first().map_or(body.len(), |first| first.heading), format!("## {name}\n")),
        };
        let text = format!("{heading}{written}\n\n").replace('\n', line_break(body));
        format!("{}{text}{}", &body[..range.start], &body[range.end..])
    }

    fn headings<'a>(&self, text: &'a str) -> impl Iterator<Item = (Range<usize>, Heading<'a>)> {
        let unfenced = structure::lines(text).filter(|line| !line.fenced);
        unfenced.filter_map(|line| Some((line.start..line.start + line.text.len(), self.heading(line.text)?)))
    }

    /// In a section of dated entries a versioned heading is text, and the other way round.
    fn entry_headings<'a>(
        &self,
        section: &str,
        content: &'a str,
    ) -> impl Iterator<Item = (Range<usize>, &'a str)> {
        let versioned = section == self.sections[1];
        self.headings(content).filter_map(move |(line, heading)| match heading {
            Heading::Entry(header) if header.starts_with('v') == versioned => Some((line, header)),
            _ => None,
        })
    }

    fn version(&self, header: &str, text: &str) -> Option<Update> {
        let (version, rest) = header.strip_prefix('v')?.split_once('—')?;
        let (timestamp, author) = signature(rest);
        // A summary may quote the label, but not on a line of its own.
        let split = |label: &&str| text.split_once(&format!("\n{label}")).or_else(|| text.split_once(label));
        let (summary, description) = [self.label, OLD_LABEL].iter().find_map(split).unwrap_or((text, ""));
        let summary = summary.trim();
        let summary =
            SUMMARY_PREFIXES.iter().find_map(|prefix| summary.strip_prefix(prefix)).unwrap_or(summary);
        let (summary, description) = (summary.trim().to_owned(), self.content(description));
        Some(Update { version: version.trim().parse().ok()?, timestamp, author, summary, description })
    }

    fn content(&self, text: &str) -> String {
        self.unescape(trimmed(text))
    }
}

/// The body with a backslash before a fence that was left open by hand, if that would pair with one in `added`.
fn safe_to_add(body: &str, added: &str) -> String {
    let mark =
        |line: &Line| if line.stray && added.contains(&line.text.trim_start()[..3]) { "\\" } else { "" };
    structure::lines(body).flat_map(|line| [mark(&line), line.text]).collect()
}

pub fn line_break(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn signature(header: &str) -> (Time, String) {
    let (time, author) = header.split_once('—').unwrap_or((header, "system"));
    (time.trim().parse().unwrap_or_default(), author.trim().to_owned())
}

/// The first line keeps its indent, which may make it code.
fn trimmed(text: &str) -> &str {
    let blank = text.len() - text.trim_start().len();
    text[text[..blank].rfind('\n').map_or(0, |end| end + 1)..].trim_end()
}
