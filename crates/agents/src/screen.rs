//! Reading an agent's screen.

use std::ops::Range;

use agentboard_config::Pattern;
use agentboard_model::{
    Driver,
    status::{Activity, Composer},
    text::one_line,
};
use agentboard_terminal::Screen;

use crate::{Agent, acp};

/// What the screen of an agent that reports shows.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Seen {
    pub composer: Composer,
    /// A start-up dialog, completing "Needs you: …".
    pub dialog: Option<String>,
    /// The dialog asks for a sign-in.
    pub signed_out: bool,
    /// The dialog asks to trust the repository, and this key is the next step toward accepting.
    pub trust_key: Option<&'static str>,
    /// A dialog tells of a usage limit: its words, and the key that closes it.
    pub limit: Option<(String, Option<String>)>,
    /// The last resort, for when the CLI publishes nothing else.
    pub activity: Option<Activity>,
}

/// What an agent's screen patterns make of its screen.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Matched {
    /// With the line that matched.
    Waiting(String),
    Limited(String),
    Working,
    Idle,
    /// It has patterns for being idle, and no pattern matches.
    Unknown,
}

impl Agent {
    /// The rows that say something: those that are no clutter, above the composer.
    pub fn telling_rows(&self, screen: &Screen) -> Vec<usize> {
        let end = self.composer(screen).map_or(screen.lines.len(), |(rows, _)| rows.start);
        let clutter = self.cli().and(self.manifest().clutter.as_ref());
        let is_clutter = |line: &str| {
            is_rule(line) || line.chars().all(is_blank) || clutter.is_some_and(|it| it.0.is_match(line))
        };
        (0..end).filter(|at| !is_clutter(&screen.lines[*at])).collect()
    }

    pub fn see(&self, screen: &Screen) -> Seen {
        let composer = self.composer(screen).map_or(Composer::Absent, |(_, holds)| holds);
        if self.cli().is_none() {
            return Seen { composer, ..Seen::default() };
        }
        let manifest = self.manifest();
        let line_with = |text: &str| screen.lines.iter().rfind(|line| line.contains(text));
        let shows = |text: &str| line_with(text).is_some();
        if composer != Composer::Absent {
            let activity = if shows(&manifest.busy) { Activity::Busy } else { Activity::Idle };
            return Seen { composer, activity: Some(activity), ..Seen::default() };
        }
        let trust = &manifest.trust;
        if trust.shows.iter().any(|text| shows(text)) {
            let key = if shows(&trust.accept) { "\r" } else { &trust.to_accept };
            return Seen {
                dialog: Some("it asks you to trust this repository".into()),
                trust_key: Some(key),
                ..Seen::default()
            };
        }
        let stop = line_with(". Stop");
        let limit = manifest.limit.as_deref().and_then(line_with).filter(|_| stop.is_some()).map(|line| {
            (words(line), stop.and_then(|line| line.chars().find(char::is_ascii_digit)).map(String::from))
        });
        let dialog = manifest.dialogs.iter().find(|dialog| shows(&dialog.shows));
        let signed_out = dialog.is_some_and(|dialog| dialog.signed_out);
        Seen {
            dialog: dialog.map(|dialog| format!("it asks {}", dialog.asks)),
            signed_out,
            limit,
            ..Seen::default()
        }
    }

    /// The lowest line that matches decides, since older output is above it.
    pub fn match_screen(&self, lines: &[String]) -> Option<Matched> {
        let patterns = self.settings.screen.as_ref()?;
        let meaning = |line: &String| {
            // A row is trimmed, and the pattern for a prompt may well end in its space.
            let spaced = format!("{line} ");
            let fits = |patterns: &[Pattern]| {
                patterns.iter().any(|it| it.0.is_match(line) || it.0.is_match(&spaced))
            };
            (fits(&patterns.waiting).then(|| Matched::Waiting(words(line))))
                .or_else(|| fits(&patterns.limited).then(|| Matched::Limited(words(line))))
                .or_else(|| fits(&patterns.working).then_some(Matched::Working))
                .or_else(|| fits(&patterns.idle).then_some(Matched::Idle))
        };
        lines.iter().rev().find_map(meaning).or((!patterns.idle.is_empty()).then_some(Matched::Unknown))
    }

    /// It shows its composer seconds before it takes a message.
    pub fn starts_slowly(&self) -> bool {
        self.cli().is_some() && self.manifest().slow_start
    }

    fn composer(&self, screen: &Screen) -> Option<(Range<usize>, Composer)> {
        match self.driver {
            Driver::Acp => composer(acp::COMPOSER, screen),
            _ => self.cli()?.composer(&self.manifest().composer, screen),
        }
    }
}

/// A line without the box around it.
fn words(line: &str) -> String {
    one_line(&line.replace(['│', '┃'], " "), 200)
}

/// The composer opens with the agent's prompt sign. It lies between the last two rules or, as Codex draws it
/// once it knows the terminal's colours, is a block of lines with the cursor in it.
fn composer_rows(sign: &str, lines: &[String], cursor_row: Option<usize>) -> Option<Range<usize>> {
    let rows = lines.len();
    let mut rules = (0..rows).rev().filter(|at| is_rule(&lines[*at]));
    let ruled = rules.next().zip(rules.next()).map(|(below, above)| above + 1..below);
    let around_cursor = || {
        let cursor = cursor_row.filter(|row| *row < rows)?;
        let first = lines[..=cursor].iter().rposition(|line| line.starts_with(sign))?;
        Some(first..(cursor + 1..rows).find(|at| lines[*at].chars().all(is_blank)).unwrap_or(rows))
    };
    ruled.filter(|inside| lines[inside.start].starts_with(sign)).or_else(around_cursor)
}

fn is_rule(line: &str) -> bool {
    line.starts_with("────")
}

pub(crate) fn composer(sign: &str, screen: &Screen) -> Option<(Range<usize>, Composer)> {
    let (lines, solid) = (&screen.lines, &screen.solid_lines);
    let inside = composer_rows(sign, &lines[..lines.len().min(solid.len())], screen.cursor_row)?;
    let characters = |lines: &[String]| {
        lines[inside.clone()].concat().trim_start_matches(sign).chars().filter(|c| !is_blank(*c)).count()
    };
    let holds = match (characters(solid), characters(lines)) {
        // A placeholder is dim, except for its first character when the cursor is drawn on it.
        (0, _) | (1, 2..) => Composer::Empty,
        _ => Composer::Draft,
    };
    Some((inside, holds))
}

/// Codex scatters animated Braille dots over its empty composer.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || ('\u{2800}'..='\u{28ff}').contains(&c)
}
