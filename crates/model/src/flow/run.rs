//! One run of a flow.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::FlowDefinition;
use crate::{FlowRunId, TaskName, Time};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FlowRun {
    #[serde(flatten)]
    pub row: FlowRunRow,
    /// As it was when the run was set off.
    pub definition: FlowDefinition,
    pub input: FlowInput,
    pub steps: BTreeMap<String, StepRun>,
    /// What came of waking a conductor.
    pub woke: Option<String>,
    /// It has been told to stop.
    pub stopping: bool,
}

/// A run, as lists have it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FlowRunRow {
    pub id: FlowRunId,
    pub flow: String,
    pub state: FlowState,
    /// What it is doing, or how it has ended.
    pub reason: String,
    /// What set it off.
    pub cause: String,
    pub created: Time,
    pub ended: Option<Time>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FlowState {
    #[default]
    Waiting,
    Running,
    Passed,
    Failed,
    Stopped,
    /// It was due, and did not run.
    Missed,
}

impl FlowState {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Waiting | Self::Running)
    }
}

/// What a run was set off with. Its sender, subject and text may be anyone's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FlowInput {
    /// Null for a run by hand.
    pub trigger: Option<String>,
    pub sender: String,
    pub subject: String,
    pub text: String,
    pub project: Option<String>,
    pub issue: Option<u64>,
    pub task: Option<TaskName>,
    /// The flows that have led to it. None of them is set off by anything that comes of it.
    pub chain: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StepRun {
    pub state: StepState,
    /// What it is doing, or what came of it. Later steps are told this.
    pub line: String,
    pub started: Option<Time>,
    pub ended: Option<Time>,
    pub task: Option<TaskName>,
    /// Its pull request.
    pub url: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum StepState {
    #[default]
    Waiting,
    Running,
    Passed,
    Failed,
    Yes,
    No,
    /// No edge to it was taken.
    Skipped,
    /// Its command was cut off, and nothing says how far it got.
    Unknown,
    Stopped,
}

impl StepState {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Waiting | Self::Running)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewFlowRun {
    /// Its steps get it as data.
    pub text: String,
    /// The number of the issue that it is about.
    pub issue: Option<u64>,
    /// The `version` of that issue that was read. An outsider's needs it.
    pub read: Option<String>,
}

/// What a webhook is answered.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct HookReceipt {
    /// Null if it has started none.
    pub run: Option<FlowRunId>,
    pub reason: String,
}

impl FlowRun {
    pub fn states(&self) -> BTreeMap<String, StepState> {
        self.steps.iter().map(|(id, step)| (id.clone(), step.state)).collect()
    }

    /// One for each step that leads to this one and has run.
    pub fn lines_before(&self, id: &str) -> Vec<String> {
        let before = self.definition.before(id);
        let earlier = self.definition.in_order().into_iter().filter(|(id, _)| before.contains(id.as_str()));
        let ran =
            earlier.filter_map(|(id, _)| Some((id, self.steps.get(id).filter(|it| it.started.is_some())?)));
        ran.map(|(id, step)| format!("{id} ({}): {}", step.state, step.line)).collect()
    }

    /// The flows that have led to what its steps do.
    pub fn chain(&self) -> Vec<String> {
        self.input.chain.iter().chain([&self.row.flow]).cloned().collect()
    }

    pub fn project_of(&self, id: &str) -> Option<&str> {
        let own = self.definition.steps.get(id).and_then(|step| step.project.as_deref());
        own.or(self.definition.project.as_deref()).or(self.input.project.as_deref())
    }

    /// In the web app.
    pub fn path(&self) -> String {
        format!("/flows/{}?run={}", self.row.flow, self.row.id)
    }
}
