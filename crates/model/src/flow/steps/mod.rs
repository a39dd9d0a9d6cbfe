//! The kinds of step. A file says all that one means: its keys, its faults, and its words in an explanation.

mod agent;
mod command;
mod concept;
mod decision;
mod notify;
mod pull_request;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    FlowDefinition, FlowStep, Outlet,
    explain::{Circumstances, FlowExplanation},
};
use crate::text::one_line;

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StepKind {
    Agent,
    Command,
    Decision,
    Notify,
    PullRequest,
    #[default]
    Concept,
}

impl StepKind {
    pub(super) fn meaning(self) -> &'static Meaning {
        match self {
            Self::Agent => &agent::MEANING,
            Self::Command => &command::MEANING,
            Self::Decision => &decision::MEANING,
            Self::Notify => &notify::MEANING,
            Self::PullRequest => &pull_request::MEANING,
            Self::Concept => &concept::MEANING,
        }
    }

    /// The keys that it needs, and those that it may have besides `kind`, `after` and `position`.
    pub fn keys(self) -> (&'static [&'static str], &'static [&'static str]) {
        (self.meaning().needs, self.meaning().takes)
    }
}

pub(super) struct Meaning {
    pub needs: &'static [&'static str],
    /// With `project` among them, it cannot run without one.
    pub takes: &'static [&'static str],
    pub outlets: &'static [Outlet],
    /// Its keys and its purpose, for a model that designs a flow.
    pub format: &'static str,
    /// A key, and what is wrong with it.
    pub fault: fn(Placed) -> Option<(&'static str, String)>,
    /// Completes a sentence whose subject is the step.
    pub deed: fn(Placed, &Circumstances) -> String,
    /// Adds its risks, and advice on it.
    pub remark: fn(Placed, &Circumstances, &mut FlowExplanation),
}

/// A step in its flow.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub flow: &'a FlowDefinition,
    pub id: &'a str,
    pub step: &'a FlowStep,
}

fn quoted(text: Option<&str>) -> String {
    format!("“{}”", one_line(text.unwrap_or("…"), 200))
}
