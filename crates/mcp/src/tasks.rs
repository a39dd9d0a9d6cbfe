//! Tools for tasks.

use agentboard_client::{Client, TaskAction, Within};
use agentboard_model::{
    NewComment, NewDescription, NewFlag, NewTask, NextTask, Result, TaskChange, TaskFilter, TaskId,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::{
    Tool, entry,
    shapes::{Assignee, Priority, full, noticed, row, summary},
    tool::{Answer, Effect, Entry, limit},
};

pub fn tools() -> Vec<Entry> {
    vec![
        entry::<ListTasks>(),
        entry::<GetTask>(),
        entry::<GetNextTask>(),
        entry::<CreateTask>(),
        entry::<CreateSubtask>(),
        entry::<UpdateTask>(),
        entry::<UpdateStatus>(),
        entry::<SetNeedsInput>(),
        entry::<UpdateDescription>(),
        entry::<AddComment>(),
        entry::<DeleteTask>(),
    ]
}

/// List tasks in order of number, a page at a time. Filter rather than read them all: status `open` leaves
/// out the finished. To choose work, use get_next_task.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListTasks {
    /// Without it, every project's.
    project: Option<String>,
    /// A status id; or pending, running, verifying, review, done, blocked or open.
    status: Option<String>,
    priority: Option<Priority>,
    label: Option<String>,
    assignee: Option<Assignee>,
    /// Only this task's own subtasks.
    parent: Option<String>,
    /// 50 without it; at most 500.
    limit: Option<usize>,
    offset: Option<usize>,
}

impl Tool for ListTasks {
    const NAME: &str = "list_tasks";
    const EFFECT: Effect = Effect::Reads;

    fn call(self, board: &Client) -> Result<Answer> {
        let filter = TaskFilter {
            status: self.status,
            priority: self.priority.map(Into::into),
            label: self.label,
            assignee: self.assignee.map(Into::into),
            parent: self.parent.map(Into::into),
            limit: limit(self.limit),
            offset: self.offset,
            ..TaskFilter::default()
        };
        Answer::page(board.tasks(self.project.as_deref(), &filter)?, self.offset, row)
    }
}

/// Read a whole task: description, earlier versions, comments, activity and subtasks. Read the notes that it
/// links to before you start.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GetTask {
    /// The project's slug.
    project: String,
    /// Such as SHOP-12.
    id: String,
}

impl Tool for GetTask {
    const NAME: &str = "get_task";
    const EFFECT: Effect = Effect::Reads;

    fn call(self, board: &Client) -> Result<Answer> {
        Answer::json(full(board.task(Some(&self.project), &self.id.into())?))
    }
}

/// The task to do next, or null: the first by order, then priority, that is not finished, flagged, waiting
/// for another, being run, claimed or handed in. Claim it if you mean to work on it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GetNextTask {
    /// The project's slug.
    project: String,
    /// Only among this task's own subtasks.
    #[schemars(extend("nullable" = true))]
    parent: Option<String>,
    /// Take it, so that no other agent gets it. The claim ends when you finish it, flag it or exit.
    claim: Option<bool>,
    /// Give `agent` to pass over people's tasks.
    assignee: Option<Assignee>,
}

impl Tool for GetNextTask {
    const NAME: &str = "get_next_task";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        let wanted =
            NextTask { parent: self.parent.map(Into::into), assignee: self.assignee.map(Into::into) };
        Answer::json(
            board
                .next_task(Within::project(&self.project), &wanted, self.claim == Some(true))?
                .as_ref()
                .map(summary),
        )
    }
}

/// Write a task into the backlog; nothing starts. Use it for work that you find and that is not yours, and
/// then carry on.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct CreateTask {
    /// The project's slug.
    project: String,
    title: String,
    /// Markdown: what done looks like. Link to notes as [[note-id]].
    description: Option<String>,
    priority: Option<Priority>,
    labels: Option<Vec<String>>,
    /// Lower comes first. Without it, the task goes last.
    order: Option<f64>,
    /// Tasks that must be finished first.
    blocked_by: Option<Vec<String>>,
}

impl Tool for CreateTask {
    const NAME: &str = "create_task";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        self.create(board, None)
    }
}

/// Write a task under another, at any depth. Split work that is too large for one sitting.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct CreateSubtask {
    /// The project's slug.
    project: String,
    parent_id: String,
    title: String,
    /// Markdown: what done looks like. Link to notes as [[note-id]].
    description: Option<String>,
    priority: Option<Priority>,
    labels: Option<Vec<String>>,
    /// Lower comes first. Without it, the task goes last.
    order: Option<f64>,
    /// Tasks that must be finished first.
    blocked_by: Option<Vec<String>>,
}

impl Tool for CreateSubtask {
    const NAME: &str = "create_subtask";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        let Self { project, parent_id, title, description, priority, labels, order, blocked_by } = self;
        CreateTask { project, title, description, priority, labels, order, blocked_by }
            .create(board, Some(parent_id.into()))
    }
}

/// Change a task's fields. What you leave out stays, and a list replaces the old one.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct UpdateTask {
    /// The project's slug.
    project: String,
    /// Such as SHOP-12.
    id: String,
    title: Option<String>,
    priority: Option<Priority>,
    labels: Option<Vec<String>>,
    order: Option<f64>,
    blocked_by: Option<Vec<String>>,
    assignee: Option<Assignee>,
}

impl Tool for UpdateTask {
    const NAME: &str = "update_task";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        let change = TaskChange {
            title: self.title,
            priority: self.priority.map(Into::into),
            labels: self.labels,
            order: self.order,
            blocked_by: self.blocked_by.map(ids),
            assignee: self.assignee.map(Into::into),
            ..TaskChange::default()
        };
        act(board, &self.project, &self.id, &TaskAction::Change(change.into()))
    }
}

/// Set a task's status. `in_progress` also claims it. The last status is a person's to give: unless the project allows it, the task goes to
/// review instead, and `notice` says so.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct UpdateStatus {
    /// The project's slug.
    project: String,
    /// Such as SHOP-12.
    id: String,
    /// One of the project's status ids.
    status: String,
}

impl Tool for UpdateStatus {
    const NAME: &str = "update_status";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        Answer::json(noticed(board.set_status(Some(&self.project), &self.id.into(), self.status)?))
    }
}

/// Flag a task for a person, or clear the flag. When you are stuck, flag it with one clear question and move
/// on to the next task; do not wait or guess.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SetNeedsInput {
    /// The project's slug.
    project: String,
    /// Such as SHOP-12.
    id: String,
    blocked: bool,
    /// What you need, and the answer that you would choose.
    question: Option<String>,
}

impl Tool for SetNeedsInput {
    const NAME: &str = "set_needs_input";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        let flag = NewFlag { blocked: self.blocked, comment: self.question };
        Answer::json(noticed(board.flag(Some(&self.project), &self.id.into(), &flag)?))
    }
}

/// Replace a task's description when its goal changes. The old one is kept as a version. Progress belongs in
/// a comment.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct UpdateDescription {
    /// The project's slug.
    project: String,
    /// Such as SHOP-12.
    id: String,
    /// The whole new text.
    description: String,
    /// What changed, and why.
    summary: String,
}

impl Tool for UpdateDescription {
    const NAME: &str = "update_description";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        let new =
            NewDescription { description: self.description, summary: Some(self.summary), previous: None };
        act(board, &self.project, &self.id, &TaskAction::Describe(new))
    }
}

/// Comment on a task: a finding, progress or a hand-off. What will matter beyond this task belongs in a note.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AddComment {
    /// The project's slug.
    project: String,
    /// Such as SHOP-12.
    id: String,
    /// Markdown.
    text: String,
}

impl Tool for AddComment {
    const NAME: &str = "add_comment";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        act(board, &self.project, &self.id, &TaskAction::Comment(NewComment { text: self.text, send: false }))
    }
}

/// Move a task and all its subtasks to the bin, from which a person can restore them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DeleteTask {
    /// The project's slug.
    project: String,
    /// Such as SHOP-12.
    id: String,
}

impl Tool for DeleteTask {
    const NAME: &str = "delete_task";
    const EFFECT: Effect = Effect::Deletes;

    fn call(self, board: &Client) -> Result<Answer> {
        Answer::json(json!({"deleted": board.delete_task(Some(&self.project), &self.id.into())?.id}))
    }
}

impl CreateTask {
    fn create(self, board: &Client, parent: Option<TaskId>) -> Result<Answer> {
        let new = NewTask {
            title: self.title,
            description: self.description.unwrap_or_default(),
            priority: self.priority.map(Into::into),
            labels: self.labels.unwrap_or_default(),
            order: self.order,
            blocked_by: ids(self.blocked_by.unwrap_or_default()),
            parent,
            ..NewTask::default()
        };
        Answer::json(full(board.create_task(Within::project(&self.project), &new)?))
    }
}

pub fn ids(texts: Vec<String>) -> Vec<TaskId> {
    texts.into_iter().map(TaskId::from).collect()
}

fn act(board: &Client, project: &str, id: &str, action: &TaskAction) -> Result<Answer> {
    Answer::json(full(board.act(Some(project), &id.into(), action)?))
}
