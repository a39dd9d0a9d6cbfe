//! Flows: what their files say, what is wrong with one, which step comes next, and when a schedule is due.

mod definition;
pub mod explain;
mod github_events;
pub mod join;
pub mod problems;
pub mod prompt;
mod run;
pub mod schedule;
mod steps;
pub mod templates;

pub use definition::*;
pub use run::*;
use serde::{Deserialize, Serialize};
pub use steps::StepKind;
use utoipa::ToSchema;

use crate::{Attention, Error, FlowRunId, Result, Time, text::one_line};

const MAX_TROUBLE_CHARS: usize = 2000;

/// With this header a request names the flows that have led to it.
pub const FLOWS_HEADER: &str = "agentboard-flows";
/// Where a Command step has them.
pub const FLOWS_VARIABLE: &str = "AGENTBOARD_FLOWS";
pub const DAILY_SUMMARY: &str = "daily-summary";

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Flow {
    pub name: String,
    /// Null while its file cannot be read.
    pub definition: Option<FlowDefinition>,
    /// It does not run while it has any.
    pub problems: Vec<FlowProblem>,
    /// What starts it, such as `daily at 03:00`.
    pub starts: Vec<String>,
    /// When its schedule is next due.
    pub next: Option<Time>,
    pub latest: Option<FlowRunRow>,
    /// Why it needs a person.
    pub trouble: Option<FlowTrouble>,
    /// It has reached its limit of runs, and no trigger starts it until it is switched on again.
    pub held: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FlowTrouble {
    /// `review` for a message that no channel takes, and otherwise `failed`.
    pub attention: Attention,
    pub text: String,
    pub since: Time,
    pub run: Option<FlowRunId>,
    /// A later run that passes does not clear it.
    pub stays: bool,
}

impl FlowTrouble {
    pub fn new(text: String, run: Option<&FlowRunId>, stays: bool) -> Self {
        Self { attention: Attention::Failed, text, since: Time::now(), run: run.cloned(), stays }
    }

    /// With what has to stay of the trouble before it.
    #[must_use]
    pub fn after(self, old: Option<Self>) -> Self {
        match old {
            Some(old) if old.text == self.text && old.run == self.run => old,
            Some(old) if old.stays => {
                let text = if old.text.contains(&self.text) {
                    old.text
                } else {
                    one_line(&format!("{} Before that: {}", self.text, old.text), MAX_TROUBLE_CHARS)
                };
                let is_failure = old.attention == Attention::Failed && self.attention != Attention::Failed;
                let (attention, run) =
                    if is_failure { (old.attention, old.run) } else { (self.attention, self.run) };
                Self { attention, text, run, stays: true, ..self }
            }
            _ => self,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FlowProblem {
    /// The step or trigger that has it.
    pub at: Option<String>,
    pub field: Option<String>,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct FlowFile {
    pub name: String,
    pub path: String,
    pub text: String,
    pub definition: Option<FlowDefinition>,
    pub problems: Vec<FlowProblem>,
}

/// A flow that need not have been saved.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FlowDraft {
    pub text: String,
    /// The text is changed to say this, and keeps its comments.
    pub definition: Option<FlowDefinition>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct CheckedFlow {
    pub text: String,
    pub definition: Option<FlowDefinition>,
    pub problems: Vec<FlowProblem>,
    pub explanation: explain::FlowExplanation,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewFlow {
    pub draft: FlowDraft,
    /// The text that it replaces. Without it, the name must be free.
    pub previous: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FlowChange {
    /// Switching it on also ends a hold.
    pub enabled: Option<bool>,
    /// Takes it out of the inbox.
    pub dismiss: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ChangedFlow {
    #[serde(flatten)]
    pub flow: Flow,
    /// What a switch did to its file. By this an editor tells it from anyone else's edit.
    pub rewrite: Option<FlowRewrite>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct FlowRewrite {
    pub before: String,
    pub after: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FlowWish {
    /// What it is to do, or to do differently.
    pub description: String,
    /// The flow to change.
    pub draft: FlowDraft,
    pub project: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DailySummary {
    /// Such as `18:00`. Null is never.
    pub at: Option<String>,
}

/// Of a flow, a step, a channel or a conductor. It may become the name of a file.
pub fn require_name(what: &str, name: &str) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_plain && (1..=60).contains(&name.len()) && !name.starts_with('-') {
        return Ok(());
    }
    Err(Error::usage(format!("`{}` is no name for {what}.", crate::text::one_line(name, 60)))
        .hint("Use up to 60 letters, digits, hyphens and underscores."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_or_an_unknown_outcome_is_not_pushed_out_of_the_inbox() {
        let failure = |text: &str, stays| FlowTrouble::new(text.into(), None, stays);
        let message = |text| FlowTrouble { attention: Attention::Review, ..failure(text, true) };
        assert_eq!(failure("Two.", false).after(Some(failure("One.", false))).text, "Two.");
        let all = [message("Hello."), failure("Lost.", true), message("Hello."), failure("Broke.", false)];
        let last = all.into_iter().reduce(|old, new| new.after(Some(old))).unwrap();
        assert_eq!(
            (&*last.text, last.attention, last.stays),
            ("Broke. Before that: Lost. Before that: Hello.", Attention::Failed, true)
        );
    }
}
