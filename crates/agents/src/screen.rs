//! Reading a built-in agent's screen.

use std::ops::Range;

use agentboard_model::status::{Activity, Composer};

use crate::Agent;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Seen {
    pub composer: Composer,
    /// What a start-up dialog asks.
    pub dialog: Option<String>,
    /// The dialog asks to trust the repository, and this key is the next step toward accepting.
    pub trust_key: Option<&'static str>,
    /// The last resort, for when the CLI publishes nothing else.
    pub activity: Option<Activity>,
}

impl Agent {
    /// The rows that say something: those that are no clutter, above the composer.
    pub fn telling_rows(&self, lines: &[String], cursor_row: Option<usize>) -> Vec<usize> {
        let composer = self.manifest().and_then(|it| composer_rows(&it.composer, lines, cursor_row));
        let end = composer.map_or(lines.len(), |rows| rows.start);
        let is_clutter = |line: &str| {
            is_rule(line)
                || line.chars().all(is_blank)
                || self.manifest().is_some_and(|it| it.clutter.is_match(line))
        };
        (0..end).filter(|at| !is_clutter(&lines[*at])).collect()
    }

    /// `solid` is `lines` with dim text blanked out.
    pub fn see(&self, lines: &[String], solid: &[String], cursor_row: Option<usize>) -> Seen {
        let Some(manifest) = self.manifest() else { return Seen::default() };
        let shows = |text: &str| lines.iter().any(|line| line.contains(text));
        let composer = composer(&manifest.composer, lines, solid, cursor_row);
        if composer != Composer::Absent {
            let activity = if shows(&manifest.busy) { Activity::Busy } else { Activity::Idle };
            return Seen { composer, activity: Some(activity), ..Seen::default() };
        }
        let trust = &manifest.trust;
        if trust.shows.iter().any(|text| shows(text)) {
            let key = if shows(&trust.accept) { "\r" } else { &trust.to_accept };
            return Seen {
                dialog: Some("you to trust this repository".into()),
                trust_key: Some(key),
                ..Seen::default()
            };
        }
        let dialog = manifest.dialogs.iter().find(|dialog| shows(&dialog.shows));
        Seen { dialog: dialog.map(|dialog| dialog.asks.clone()), ..Seen::default() }
    }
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

fn composer(sign: &str, lines: &[String], solid: &[String], cursor_row: Option<usize>) -> Composer {
    let Some(inside) = composer_rows(sign, &lines[..lines.len().min(solid.len())], cursor_row) else {
        return Composer::Absent;
    };
    let characters = |lines: &[String]| {
        lines[inside.clone()].concat().trim_start_matches(sign).chars().filter(|c| !is_blank(*c)).count()
    };
    match (characters(solid), characters(lines)) {
        // A placeholder is dim, except for its first character when the cursor is drawn on it.
        (0, _) | (1, 2..) => Composer::Empty,
        _ => Composer::Draft,
    }
}

/// Codex scatters animated Braille dots over its empty composer.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || ('\u{2800}'..='\u{28ff}').contains(&c)
}
