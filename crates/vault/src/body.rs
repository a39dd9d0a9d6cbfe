//! The five sections of a task's file.

use std::{cmp::Reverse, ops::Range};

use agentboard_model::{Activity, Comment, TaskBody, Time, Update};

use crate::structure::{self, Heading, escape, unescape};

const SECTIONS: [&str; 5] = ["Description", "Updates", "Comments", "Activity", "Subtasks"];
const SNAPSHOT_LABELS: [&str; 2] = ["Task text at this point:", "Текст задачи на этот момент:"];
const SUMMARY_PREFIXES: [&str; 2] = ["Summary:", "Резюме:"];

pub fn parse(body: &str) -> TaskBody {
    let body = body.replace("\r\n", "\n");
    let sections = sections(&body);
    let text_of = |name| sections.iter().find(|it| it.name == name).map(|it| &body[it.content.clone()]);
    let entries_of = |name| entries(text_of(name).unwrap_or_default());
    // A file written by hand may have its description under no heading.
    let preamble = &body[..sections.first().map_or(body.len(), |first| first.heading)];

    let signed = |name| entries_of(name).into_iter().map(|(header, text)| (signature(header), content(text)));
    let mut parsed = TaskBody {
        description: content(text_of("Description").unwrap_or(preamble)),
        updates: entries_of("Updates")
            .into_iter()
            .filter_map(|(header, text)| update(header, text))
            .collect(),
        comments: signed("Comments")
            .map(|((timestamp, author), text)| Comment { timestamp, author, text })
            .collect(),
        activity: signed("Activity")
            .map(|((timestamp, author), note)| Activity { timestamp, author, note })
            .collect(),
    };
    parsed.updates.sort_by_key(|update| Reverse(update.version));
    parsed.activity.sort_by_key(|entry| Reverse(entry.timestamp));
    parsed
}

pub fn render(description: &str, created: Time, author: &str) -> String {
    let (description, label) = (written(description), SNAPSHOT_LABELS[0]);
    format!(
        "## Description\n{description}\n\n\
         ## Updates\n### v1 — {created} — {author}\nSummary: Task created.\n\n{label}\n{description}\n\n\
         ## Comments\n\n\n## Activity\n\n\n## Subtasks\n"
    )
}

pub fn add_comment(body: &str, comment: &Comment) -> String {
    let entry = entry(comment.timestamp, &comment.author, &comment.text);
    insert(body, "Comments", |content| (content.trim_end().len(), format!("\n\n{entry}")), &entry)
}

pub fn add_activity(body: &str, activity: &Activity) -> String {
    insert_first(body, "Activity", &entry(activity.timestamp, &activity.author, &activity.note))
}

/// Replaces the description, and keeps the new one as a version.
pub fn describe(body: &str, Update { version, timestamp, author, summary, description }: &Update) -> String {
    let (description, sections) = (written(description), sections(body));
    let (range, heading) = match sections.iter().find(|section| section.name == "Description") {
        Some(section) if body[..section.content.start].ends_with('\n') => (section.content.clone(), ""),
        Some(section) => (section.content.clone(), "\n"),
        None => (0..sections.first().map_or(body.len(), |first| first.heading), "## Description\n"),
    };
    let text = format!("{heading}{description}\n\n").replace('\n', line_break(body));
    let body = format!("{}{text}{}", &body[..range.start], &body[range.end..]);
    let label = SNAPSHOT_LABELS[0];
    let entry =
        format!("### v{version} — {timestamp} — {author}\nSummary: {summary}\n\n{label}\n{description}");
    insert_first(&body, "Updates", &entry)
}

/// Whether `text`, once written, would be read back as `read`.
pub fn reads_as(text: &str, read: &str) -> bool {
    content(&written(text)) == read
}

fn insert_first(body: &str, name: &str, entry: &str) -> String {
    let first_entry = |content: &str| {
        let first = headings(content).find(|(_, heading)| matches!(heading, Heading::Entry(_)));
        match first {
            Some((line, _)) => (line.start, format!("{entry}\n\n")),
            None => (content.trim_end().len(), format!("\n\n{entry}")),
        }
    };
    insert(body, name, first_entry, entry)
}

fn line_break(body: &str) -> &'static str {
    if body.contains("\r\n") { "\r\n" } else { "\n" }
}

struct Section<'a> {
    name: &'a str,
    heading: usize,
    content: Range<usize>,
}

fn sections(body: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    for (line, heading) in headings(body) {
        if let Heading::Section(name) = heading {
            sections.last_mut().into_iter().for_each(|previous| previous.content.end = line.start);
            sections.push(Section { name, heading: line.start, content: line.end..body.len() });
        }
    }
    sections
}

fn entries(section: &str) -> Vec<(&str, &str)> {
    let found: Vec<_> = headings(section).collect();
    let ends = found.iter().skip(1).map(|(line, _)| line.start).chain([section.len()]);
    let entries = found.iter().zip(ends).filter_map(|((line, heading), end)| match heading {
        Heading::Entry(header) => Some((*header, &section[line.end..end])),
        Heading::Section(_) => None,
    });
    entries.collect()
}

/// In a section of dated entries a versioned heading is text, and the other way round.
fn headings(text: &str) -> impl Iterator<Item = (Range<usize>, Heading<'_>)> {
    let mut versioned = None;
    structure::lines(text).filter(|line| !line.fenced).filter_map(move |line| {
        let heading = structure::heading(line.text)?;
        let belongs = match heading {
            Heading::Section(_) => true,
            Heading::Entry(header) => {
                *versioned.get_or_insert(header.starts_with('v')) == header.starts_with('v')
            }
        };
        belongs.then_some((line.start..line.start + line.text.len(), heading))
    })
}

/// Adds an entry to a section. `place` says where it goes, and as what text, if the section is not empty.
fn insert(body: &str, name: &str, place: impl FnOnce(&str) -> (usize, String), entry: &str) -> String {
    let line_break = line_break(body);
    let mut body = body.to_owned();
    if !body.is_empty() && !body.ends_with('\n') {
        body.push_str(line_break);
    }
    // A fence left open by hand would swallow whatever we add after it.
    if let Some(mark) = structure::lines(&body).last().and_then(|line| line.open_fence) {
        body.push_str(&format!("{mark}{mark}{mark}{line_break}"));
    }
    let sections = sections(&body);
    let (range, text) = match sections.iter().find(|section| section.name == name) {
        Some(section) if body[section.content.clone()].trim().is_empty() => {
            (section.content.clone(), format!("{entry}\n\n"))
        }
        Some(section) => {
            let (offset, text) = place(&body[section.content.clone()]);
            (section.content.start + offset..section.content.start + offset, text)
        }
        None => {
            let rank = |name| SECTIONS.iter().position(|known| *known == name);
            let next = sections.iter().find(|section| rank(section.name) > rank(name));
            let at = next.map_or(body.len(), |section| section.heading);
            (at..at, format!("## {name}\n{entry}\n\n"))
        }
    };
    body.replace_range(range, &text.replace('\n', line_break));
    body
}

fn entry(time: Time, author: &str, text: &str) -> String {
    format!("### {time} — {author}\n{}", written(text))
}

fn signature(header: &str) -> (Time, String) {
    let (time, author) = header.split_once('—').unwrap_or((header, "system"));
    (time.trim().parse().unwrap_or_default(), author.trim().to_owned())
}

fn update(header: &str, text: &str) -> Option<Update> {
    let (version, rest) = header.strip_prefix('v')?.split_once('—')?;
    let (timestamp, author) = signature(rest);
    let (summary, description) =
        SNAPSHOT_LABELS.iter().find_map(|label| text.split_once(label)).unwrap_or((text, ""));
    let summary = summary.trim();
    let summary = SUMMARY_PREFIXES.iter().find_map(|prefix| summary.strip_prefix(prefix)).unwrap_or(summary);
    let (summary, description) = (summary.trim().to_owned(), content(description));
    Some(Update { version: version.trim().parse().ok()?, timestamp, author, summary, description })
}

fn written(text: &str) -> String {
    escape(trimmed(&text.replace("\r\n", "\n")))
}

fn content(text: &str) -> String {
    unescape(trimmed(text))
}

/// The first line keeps its indent, which may make it code.
fn trimmed(text: &str) -> &str {
    let blank = text.len() - text.trim_start().len();
    text[text[..blank].rfind('\n').map_or(0, |end| end + 1)..].trim_end()
}
