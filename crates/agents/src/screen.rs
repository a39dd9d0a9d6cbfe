//! Reading a built-in agent's screen.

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
    /// `solid` is `lines` with dim text blanked out.
    pub fn see(&self, lines: &[String], solid: &[String]) -> Seen {
        let Some(manifest) = self.manifest() else { return Seen::default() };
        let shows = |text: &str| lines.iter().any(|line| line.contains(text));
        let composer = composer(&manifest.composer, lines, solid);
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

/// The composer is what lies between the last two rules, if it opens with the agent's prompt sign.
fn composer(sign: &str, lines: &[String], solid: &[String]) -> Composer {
    let mut rules = (0..lines.len().min(solid.len())).rev().filter(|at| lines[*at].starts_with("────"));
    let (Some(below), Some(above)) = (rules.next(), rules.next()) else { return Composer::Absent };
    if !lines[above + 1].starts_with(sign) {
        return Composer::Absent;
    }
    let characters = |lines: &[String]| {
        let text = lines[above + 1..below].concat();
        text.trim_start_matches(sign).chars().filter(|c| !c.is_whitespace()).count()
    };
    match (characters(solid), characters(lines)) {
        // A placeholder is dim, except for its first character when the cursor is drawn on it.
        (0, _) | (1, 2..) => Composer::Empty,
        _ => Composer::Draft,
    }
}
