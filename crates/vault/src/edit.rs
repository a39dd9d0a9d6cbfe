//! Editing a task's file in place.

use agentboard_model::{
    Activity, Comment, FLAGGED, ProjectFile, Stage, TaskChange, TaskFields, TaskId, Time,
};

use crate::{
    Revision, TaskFile, body,
    frontmatter::{self, Value, list, scalar},
    structure::TASK,
    task::{self, own_keys},
};

#[derive(Debug, Clone, Default)]
pub struct Edit {
    pub at: Time,
    pub author: String,
    pub status: Option<String>,
    pub blocked: Option<bool>,
    /// The inner none ends a claim.
    pub claim: Option<Option<String>>,
    /// An agent leaves it for review, in the status that it then has; or a person sends it back.
    pub hand_in: Option<bool>,
    /// It becomes a race.
    pub race: bool,
    pub fields: TaskChange,
    pub description: Option<Revision>,
    /// One that the file already has is left out.
    pub comments: Vec<Comment>,
}

pub fn apply(project: &ProjectFile, id: &TaskId, text: &str, edit: &Edit) -> Result<String, String> {
    let TaskFile { fields: old, body: before } = task::parse(project, id, text)?;
    let (head, rest) = text.split_at(frontmatter::locate(text)?.1);
    let (mut new, mut body) = (changed(project, &old, edit), rest.to_owned());
    let (at, author) = (edit.at, &edit.author);

    if let Some(revision) =
        edit.description.as_ref().filter(|it| !TASK.reads_as(&it.text, &before.description))
    {
        (body, new.version) = TASK.revise(&body, old.version, revision, at, author);
    }
    for note in notes(&old, &new) {
        body = body::add_activity(&body, &Activity { timestamp: at, author: author.clone(), note });
    }
    let is_written = |new: &Comment| {
        before.comments.iter().any(|old| {
            old.timestamp == new.timestamp && old.author == new.author && TASK.reads_as(&new.text, &old.text)
        })
    };
    for comment in edit.comments.iter().filter(|comment| !is_written(comment)) {
        body = body::add_comment(&body, comment);
    }
    if body == rest && new == old {
        return Ok(text.to_owned());
    }
    // Moving a card within its column is no news.
    if body != rest {
        new.updated = at;
    }
    let mut head = with_fields(head, &old, &new)?;
    // The mark of an earlier status is not read, and would count again if that status came back.
    if new.status != old.status && new.handed_in.is_none() {
        head = frontmatter::rewrite(&head, "handedIn", None)?;
    }
    let edited = head + &body;
    frontmatter::confirm(task::fields(project, id, &edited).is_ok_and(|read| read == new)).map(|()| edited)
}

fn changed(project: &ProjectFile, old: &TaskFields, edit: &Edit) -> TaskFields {
    let (old, change) = (old.clone(), edit.fields.clone());
    let (status, blocked) =
        (edit.status.clone().unwrap_or(old.status.clone()), edit.blocked.unwrap_or(old.blocked));
    let has_moved_on = status != old.status && project.status_for(Stage::InProgress) != Some(&status);
    let claim_ends = has_moved_on
        || edit.hand_in == Some(true)
        || (blocked && !old.blocked)
        || old.claimant(edit.at).is_none();
    TaskFields {
        claimed_by: edit.claim.clone().unwrap_or(old.claimed_by.filter(|_| !claim_ends)),
        handed_in: edit.hand_in.unwrap_or(old.handed_in.as_ref() == Some(&status)).then(|| status.clone()),
        title: change.title.unwrap_or(old.title),
        priority: change.priority.unwrap_or(old.priority),
        labels: change.labels.unwrap_or(old.labels),
        order: change.order.unwrap_or(old.order),
        assignee: change.assignee.unwrap_or(old.assignee),
        blocked_by: change.blocked_by.unwrap_or(old.blocked_by),
        parent: change.parent.unwrap_or(old.parent),
        archived: change.archived.unwrap_or(old.archived),
        parallel: change.parallel.or(old.parallel),
        race: old.race || edit.race,
        options: change.options.unwrap_or(old.options),
        status,
        blocked,
        ..old
    }
}

fn notes(old: &TaskFields, new: &TaskFields) -> Vec<String> {
    let mut notes = Vec::new();
    if new.status != old.status {
        notes.push(format!("Status changed: {} → {}", old.status, new.status));
    }
    if new.blocked != old.blocked {
        notes.push(if new.blocked { FLAGGED } else { "Needs-input flag cleared" }.into());
    }
    match (&old.claimed_by, &new.claimed_by) {
        _ if new.handed_in.is_some() && new.handed_in != old.handed_in => {
            notes.push("Handed in for review".into())
        }
        (old, Some(new)) if old.as_ref() != Some(new) => notes.push(format!("Claimed by {new}")),
        _ if old.handed_in != new.handed_in && notes.is_empty() => notes.push("Sent back".into()),
        (Some(old), None) if notes.is_empty() => notes.push(format!("No longer claimed by {old}")),
        _ => {}
    }
    let names: Vec<&str> = differences(old, new)
        .map(|(key, _)| key)
        .filter(|key| !["order", "version", "claimedBy", "handedIn"].contains(key))
        .collect();
    if !names.is_empty() {
        notes.push(format!("Fields updated: {}", names.join(", ")));
    }
    notes
}

fn with_fields(head: &str, old: &TaskFields, new: &TaskFields) -> Result<String, String> {
    let mut head = frontmatter::ended(head);
    if new.status != old.status {
        head = frontmatter::set(&head, "status", &Value::Text(&new.status))?;
    }
    if new.blocked != old.blocked {
        head = frontmatter::set(&head, "blocked", &Value::Flag(new.blocked))?;
    }
    if new.updated != old.updated {
        head = frontmatter::set(&head, "updated", &Value::Text(&new.updated.to_string()))?;
    }
    differences(old, new)
        .try_fold(head, |head, (key, yaml)| frontmatter::rewrite(&head, key, yaml.as_deref()))
}

/// The other keys that differ, each with what now follows its colon.
fn differences(old: &TaskFields, new: &TaskFields) -> impl Iterator<Item = (&'static str, Option<String>)> {
    let keys = |fields: &TaskFields| {
        let shared = [
            ("title", Some(scalar(&fields.title))),
            ("priority", Some(fields.priority.to_string())),
            ("assignee", Some(scalar(&fields.assignee))),
            ("parent", Some(fields.parent.as_ref().map_or("null".into(), |id| scalar(id.as_str())))),
            ("order", Some(fields.order.to_string())),
            ("version", Some(fields.version.to_string())),
        ];
        let scalars = shared.into_iter().chain(own_keys(fields));
        let scalars = scalars.map(|(key, value)| (key, value.map(|value| format!(" {value}"))));
        scalars.chain([("blockedBy", Some(list(&fields.blocked_by))), ("labels", Some(list(&fields.labels)))])
    };
    keys(old).zip(keys(new)).filter(|(old, new)| old != new).map(|(_, new)| new)
}
