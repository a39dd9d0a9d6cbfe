//! The routes of flows, secrets, channels and conductors.

use agentboard_model::{
    Channel, FlowRunId, Need, NewChannel, NewMessage, NewSecret, Output, Result, Secret,
    conductor::{Conductor, ConductorAct, ConductorSettings},
    flow::{
        CheckedFlow, DailySummary, Flow, FlowChange, FlowDraft, FlowFile, FlowRun, FlowRunRow, FlowWish,
        NewFlow, NewFlowRun, templates::FlowTemplate,
    },
};

use crate::Client;

impl Client {
    pub fn flows(&self) -> Result<Vec<Flow>> {
        self.get(&["flows"])
    }

    pub fn flow(&self, name: &str) -> Result<Flow> {
        self.get(&["flows", name])
    }

    pub fn flow_file(&self, name: &str) -> Result<FlowFile> {
        self.get(&["flows", name, "file"])
    }

    pub fn save_flow(&self, name: &str, new: &NewFlow) -> Result<FlowFile> {
        self.put(&["flows", name], new)
    }

    pub fn change_flow(&self, name: &str, change: &FlowChange) -> Result<Flow> {
        self.patch(&["flows", name], change)
    }

    pub fn remove_flow(&self, name: &str) -> Result<FlowFile> {
        self.delete(&["flows", name])
    }

    pub fn flow_runs(&self, name: &str) -> Result<Vec<FlowRunRow>> {
        self.get(&["flows", name, "runs"])
    }

    pub fn run_flow(&self, name: &str, new: &NewFlowRun) -> Result<FlowRun> {
        self.post(&["flows", name, "runs"], new)
    }

    pub fn fix_issue(&self, project: &str, new: &NewFlowRun) -> Result<FlowRun> {
        self.post(&["projects", project, "issue-fixes"], new)
    }

    pub fn flow_run(&self, id: &FlowRunId) -> Result<FlowRun> {
        self.get(&["flow-runs", id.as_str()])
    }

    pub fn stop_flow_run(&self, id: &FlowRunId) -> Result<FlowRun> {
        self.post(&["flow-runs", id.as_str(), "stop"], &())
    }

    pub fn step_output(&self, id: &FlowRunId, step: &str) -> Result<Output> {
        self.get(&["flow-runs", id.as_str(), "steps", step, "output"])
    }

    pub fn flow_templates(&self) -> Result<Vec<FlowTemplate>> {
        self.get(&["flow-templates"])
    }

    pub fn check_flow(&self, draft: &FlowDraft) -> Result<CheckedFlow> {
        self.post(&["flow-checks"], draft)
    }

    pub fn design_flow(&self, wish: &FlowWish) -> Result<CheckedFlow> {
        self.post(&["flow-designs"], wish)
    }

    pub fn set_daily_summary(&self, summary: &DailySummary) -> Result<Flow> {
        self.put(&["daily-summary"], summary)
    }

    pub fn secrets(&self) -> Result<Vec<Secret>> {
        self.get(&["secrets"])
    }

    pub fn save_secret(&self, name: &str, new: &NewSecret) -> Result<Secret> {
        self.put(&["secrets", name], new)
    }

    pub fn remove_secret(&self, name: &str) -> Result<Secret> {
        self.delete(&["secrets", name])
    }

    pub fn channels(&self) -> Result<Vec<Channel>> {
        self.get(&["channels"])
    }

    pub fn save_channel(&self, name: &str, new: &NewChannel) -> Result<Channel> {
        self.put(&["channels", name], new)
    }

    pub fn remove_channel(&self, name: &str) -> Result<Channel> {
        self.delete(&["channels", name])
    }

    pub fn test_channel(&self, name: &str) -> Result<Channel> {
        self.post(&["channels", name, "test"], &())
    }

    pub fn conductors(&self) -> Result<Vec<Conductor>> {
        self.get(&["conductors"])
    }

    pub fn conductor(&self, name: &str) -> Result<Conductor> {
        self.get(&["conductors", name])
    }

    pub fn set_up_conductor(&self, name: &str, settings: &ConductorSettings) -> Result<Conductor> {
        self.put(&["conductors", name], settings)
    }

    pub fn tear_down_conductor(&self, name: &str) -> Result<Conductor> {
        self.delete(&["conductors", name])
    }

    pub fn own_needs(&self) -> Result<Vec<Need>> {
        self.get(&["conducting"])
    }

    pub fn conduct(&self, act: &ConductorAct) -> Result<Output> {
        self.post(&["conducting"], act)
    }

    pub fn keep_notes(&self, text: String) -> Result<Output> {
        self.put(&["conducting", "notes"], &NewMessage { text })
    }
}
