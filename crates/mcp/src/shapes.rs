//! How tasks look to an agent: all that it can use, and nothing that only a screen needs.

use agentboard_model::{NoticedTask, Task, text::one_line};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Priority {
    Low,
    Medium,
    High,
    Urgent,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Assignee {
    Agent,
    Human,
}

impl From<Priority> for agentboard_model::Priority {
    fn from(priority: Priority) -> Self {
        [Self::Low, Self::Medium, Self::High, Self::Urgent][priority as usize]
    }
}

impl From<Assignee> for String {
    fn from(assignee: Assignee) -> Self {
        ["agent", "human"][assignee as usize].into()
    }
}

/// These fields of it, and those of `if_set` that have a value.
pub fn picked(whole: impl serde::Serialize, always: &str, if_set: &str) -> Value {
    let Value::Object(mut fields) = json!(whole) else { return Value::Null };
    let is_in = |names: &str, name: &str| names.split_whitespace().any(|it| it == name);
    fields.retain(|name, value| {
        is_in(always, name) || (is_in(if_set, name) && !value.is_null() && *value != false)
    });
    fields.into()
}

const SUMMARY: &str = "id title status priority assignee parent order labels updated blocked subtaskProgress";

pub fn summary(task: &Task) -> Value {
    picked(task, SUMMARY, "claimedBy question")
}

/// In a list it also has who is working on it.
pub fn row(task: Task) -> Value {
    let (mut row, run, options) = (summary(&task), task.run.as_ref(), &task.fields.options);
    row["project"] = json!(task.project);
    row["text"] = json!(one_line(&task.fields.title, 300));
    row["state"] = json!(task.state());
    row["agent"] = json!(run.map(|run| &run.agent).or(options.agent.as_ref()));
    row["group"] = json!(options.group);
    row["card"] = json!(run.and_then(|run| run.session.as_ref()));
    row["summary"] = json!(run.and_then(|run| run.summary.as_ref()));
    row
}

pub fn full(task: Task) -> Value {
    let always = "id title status priority assignee parent order blockedBy labels created updated version blocked \
                  description updates comments activity subtasks";
    let mut full = picked(&task, always, "claimedBy question archived agent group");
    if let Some(run) = task.run {
        full["run"] = picked(run, "phase reason agent", "session branch worktree summary");
    }
    full
}

pub fn noticed(NoticedTask { notice, task }: NoticedTask) -> Value {
    let mut full = full(task);
    notice.into_iter().for_each(|notice| full["notice"] = notice.into());
    full
}
