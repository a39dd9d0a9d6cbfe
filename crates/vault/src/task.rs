//! A task's file: reading it, writing a new one, and editing it in place.

use std::{fmt::Write, str::FromStr};

use agentboard_model::{Activity, Comment, ProjectFile, TaskBody, TaskFields, TaskId, TaskOptions, Time};
use serde::Deserialize;

use crate::{
    body,
    frontmatter::{self, Value, list, scalar},
};

#[derive(Debug, Clone, PartialEq)]
pub struct TaskFile {
    pub fields: TaskFields,
    pub body: TaskBody,
}

#[derive(Debug, Clone, Default)]
pub struct Edit {
    pub at: Time,
    pub author: String,
    pub status: Option<String>,
    pub blocked: Option<bool>,
    /// One whose time and author the file already has is left out.
    pub comments: Vec<Comment>,
}

/// The frontmatter as people write it, where any field may be missing or empty.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Written {
    title: Option<String>,
    status: Option<String>,
    priority: Option<String>,
    assignee: Option<String>,
    parent: Option<TaskId>,
    order: Option<f64>,
    blocked_by: Option<Vec<TaskId>>,
    labels: Option<Vec<String>>,
    created: Option<Time>,
    updated: Option<Time>,
    version: Option<u32>,
    blocked: Option<bool>,
    agent: Option<String>,
    model: Option<String>,
    group: Option<String>,
    base: Option<String>,
    time_limit: Option<u32>,
}

/// The file's name decides the id, so that a copied file is a task of its own.
pub fn parse(project: &ProjectFile, id: &TaskId, text: &str) -> Result<TaskFile, String> {
    let written: Written = frontmatter::parse(text)?;
    let (_, body_start) = frontmatter::locate(text)?;
    let status = written.status.unwrap_or_else(|| project.statuses[0].id.clone());
    let known = project.statuses.iter().find(|known| known.id.eq_ignore_ascii_case(&status));
    let created = written.created.unwrap_or_default();
    let fields = TaskFields {
        id: id.clone(),
        title: written.title.ok_or("its frontmatter has no `title`")?,
        status: known.map_or(status, |known| known.id.clone()),
        priority: word(written.priority, "priority", "low, medium, high or urgent")?.unwrap_or_default(),
        assignee: written.assignee.unwrap_or_else(|| "agent".into()),
        parent: written.parent,
        order: written.order.unwrap_or(0.0),
        blocked_by: written.blocked_by.unwrap_or_default(),
        labels: written.labels.unwrap_or_default(),
        created,
        updated: written.updated.unwrap_or(created),
        version: written.version.unwrap_or(1),
        blocked: written.blocked.unwrap_or(false),
        options: TaskOptions {
            agent: written.agent,
            model: word(written.model, "model", "light, normal or heavy")?,
            group: written.group,
            base: written.base,
            time_limit: written.time_limit,
        },
    };
    Ok(TaskFile { fields, body: body::parse(&text[body_start..]) })
}

fn word<T: FromStr>(written: Option<String>, key: &str, allowed: &str) -> Result<Option<T>, String> {
    written
        .map(|word| word.parse().map_err(|_| format!("its {key} is `{word}`, and must be {allowed}")))
        .transpose()
}

pub fn render(fields: &TaskFields, description: &str, author: &str) -> String {
    let TaskFields { id, priority, order, created, updated, version, blocked, options, .. } = fields;
    let mut text = format!(
        "---\nid: {}\ntitle: {}\nstatus: {}\npriority: {priority}\nassignee: {}\nparent: {}\norder: {order}\n\
         blockedBy:{}\nlabels:{}\ncreated: '{created}'\nupdated: '{updated}'\nversion: {version}\nblocked: {blocked}\n",
        scalar(id.as_str()),
        scalar(&fields.title),
        scalar(&fields.status),
        scalar(&fields.assignee),
        fields.parent.as_ref().map_or("null".into(), |parent| scalar(parent.as_str())),
        list(&fields.blocked_by),
        list(&fields.labels),
    );
    let ours = [
        ("agent", options.agent.as_deref().map(scalar)),
        ("model", options.model.map(|model| model.to_string())),
        ("group", options.group.as_deref().map(scalar)),
        ("base", options.base.as_deref().map(scalar)),
        ("timeLimit", options.time_limit.map(|minutes| minutes.to_string())),
    ];
    for (key, value) in ours {
        let _ = value.map(|value| writeln!(text, "{key}: {value}"));
    }
    format!("{text}---\n{}", body::render(description, *created, author))
}

pub fn edit(project: &ProjectFile, id: &TaskId, text: &str, edit: &Edit) -> Result<String, String> {
    let TaskFile { fields: mut expected, body: before } = parse(project, id, text)?;
    let (head, rest) = text.split_at(frontmatter::locate(text)?.1);
    let (mut head, mut body) = (head.to_owned(), rest.to_owned());
    if !head.ends_with('\n') {
        head.push('\n');
    }
    let mut notes = Vec::new();
    if let Some(status) = edit.status.as_ref().filter(|status| **status != expected.status) {
        head = frontmatter::set(&head, "status", &Value::Text(status))?;
        notes.push(format!("Status changed: {} → {status}", expected.status));
        expected.status.clone_from(status);
    }
    if let Some(blocked) = edit.blocked.filter(|blocked| *blocked != expected.blocked) {
        head = frontmatter::set(&head, "blocked", &Value::Flag(blocked))?;
        notes.push(if blocked { "Flagged: needs human input" } else { "Needs-input flag cleared" }.into());
        expected.blocked = blocked;
    }
    for note in notes {
        body = body::add_activity(&body, &Activity { timestamp: edit.at, author: edit.author.clone(), note });
    }
    let is_written = |new: &Comment| {
        before.comments.iter().any(|old| old.timestamp == new.timestamp && old.author == new.author)
    };
    for comment in edit.comments.iter().filter(|comment| !is_written(comment)) {
        body = body::add_comment(&body, comment);
    }
    if body == rest {
        return Ok(text.to_owned());
    }
    expected.updated = edit.at;
    let edited = frontmatter::set(&head, "updated", &Value::Text(&edit.at.to_string()))? + &body;
    // The YAML editor is young, so its work is read back before it is trusted.
    if parse(project, id, &edited)?.fields == expected {
        Ok(edited)
    } else {
        Err("its frontmatter is laid out in a way that cannot be edited safely".into())
    }
}
