//! A task's file: reading it, and writing a new one.

use std::{fmt::Write, str::FromStr};

use agentboard_model::{ProjectFile, TaskBody, TaskFields, TaskId, TaskOptions, Time};
use serde::Deserialize;

use crate::{
    body,
    frontmatter::{self, Several, list, scalar},
};

#[derive(Debug, Clone, PartialEq)]
pub struct TaskFile {
    pub fields: TaskFields,
    pub body: TaskBody,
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
    blocked_by: Option<Several>,
    labels: Option<Several>,
    created: Option<Time>,
    updated: Option<Time>,
    version: Option<u32>,
    blocked: Option<bool>,
    agent: Option<String>,
    model: Option<String>,
    group: Option<String>,
    host: Option<String>,
    base: Option<String>,
    branch: Option<String>,
    on_branch: Option<String>,
    worktree: Option<bool>,
    time_limit: Option<u32>,
    plan: Option<bool>,
    archived: Option<bool>,
    follows: Option<TaskId>,
    issue: Option<String>,
    claimed_by: Option<String>,
    handed_in: Option<String>,
    parallel: Option<u32>,
    race: Option<bool>,
}

pub fn parse(project: &ProjectFile, id: &TaskId, text: &str) -> Result<TaskFile, String> {
    Ok(TaskFile {
        fields: fields(project, id, text)?,
        body: body::parse(&text[frontmatter::locate(text)?.1..]),
    })
}

/// The file's name decides the id, so that a copied file is a task of its own.
pub fn fields(project: &ProjectFile, id: &TaskId, text: &str) -> Result<TaskFields, String> {
    let written: Written = frontmatter::parse(text)?;
    let status = written.status.unwrap_or_else(|| project.statuses[0].id.clone());
    let status = project.status_named(&status).map_or(status, str::to_owned);
    let created = written.created.unwrap_or_default();
    Ok(TaskFields {
        id: id.clone(),
        title: written.title.ok_or("its frontmatter has no `title`")?,
        handed_in: written.handed_in.filter(|handed_in| *handed_in == status),
        claimed_by: written.claimed_by,
        status,
        priority: word(written.priority, "priority", "low, medium, high or urgent")?.unwrap_or_default(),
        assignee: written.assignee.map_or("agent".into(), |assignee| assignee.to_lowercase()),
        parent: written.parent.filter(|parent| parent != id && !parent.as_str().is_empty()),
        order: written.order.filter(|order| order.is_finite()).unwrap_or(0.0),
        blocked_by: Several::collect(written.blocked_by),
        labels: Several::collect(written.labels),
        created,
        updated: written.updated.unwrap_or(created),
        version: written.version.unwrap_or(1),
        blocked: written.blocked.unwrap_or(false),
        archived: written.archived.unwrap_or(false),
        follows: written.follows,
        // Other programs keep other things under this key.
        issue: written.issue.and_then(|issue| issue.parse().ok()),
        parallel: written.parallel.filter(|parallel| *parallel > 0),
        race: written.race.unwrap_or(false),
        options: TaskOptions {
            agent: written.agent,
            model: word(written.model, "model", "light, normal or heavy")?,
            group: written.group,
            host: written.host,
            base: written.base,
            branch: written.branch,
            on_branch: written.on_branch,
            worktree: written.worktree,
            time_limit: written.time_limit,
            plan: written.plan.unwrap_or(false),
        },
    })
}

pub fn word<T: FromStr>(written: Option<String>, key: &str, allowed: &str) -> Result<Option<T>, String> {
    written
        .map(|word| word.parse().map_err(|_| format!("its {key} is `{word}`, and must be {allowed}")))
        .transpose()
}

pub fn render(fields: &TaskFields, description: &str, author: &str) -> String {
    let TaskFields { id, priority, order, created, updated, version, blocked, .. } = fields;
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
    for (key, value) in own_keys(fields) {
        let _ = value.map(|value| writeln!(text, "{key}: {value}"));
    }
    format!("{text}---\n{}", body::render(description, *created, author))
}

/// The keys that other programs do not know, as YAML. Each is written only while it has a value.
pub fn own_keys(fields: &TaskFields) -> [(&'static str, Option<String>); 17] {
    let options = &fields.options;
    [
        ("agent", options.agent.as_deref().map(scalar)),
        ("model", options.model.map(|model| model.to_string())),
        ("group", options.group.as_deref().map(scalar)),
        ("host", options.host.as_deref().map(scalar)),
        ("base", options.base.as_deref().map(scalar)),
        ("branch", options.branch.as_deref().map(scalar)),
        ("onBranch", options.on_branch.as_deref().map(scalar)),
        ("worktree", options.worktree.map(|flag| flag.to_string())),
        ("timeLimit", options.time_limit.map(|minutes| minutes.to_string())),
        ("plan", options.plan.then(|| "true".into())),
        ("parallel", fields.parallel.map(|count| count.to_string())),
        ("race", fields.race.then(|| "true".into())),
        ("issue", fields.issue.map(|number| number.to_string())),
        ("follows", fields.follows.as_ref().map(|id| scalar(id.as_str()))),
        ("archived", fields.archived.then(|| "true".into())),
        ("claimedBy", fields.claimed_by.as_deref().map(scalar)),
        ("handedIn", fields.handed_in.as_deref().map(scalar)),
    ]
}
