//! Editing a task's file in place.

use agentboard_model::{Activity, Comment, ProjectFile, TaskChange, TaskFields, TaskId, Time, Update};

use crate::{
    TaskFile, body,
    frontmatter::{self, Value, list, scalar},
    task::{self, own_keys},
};

#[derive(Debug, Clone, Default)]
pub struct Edit {
    pub at: Time,
    pub author: String,
    pub status: Option<String>,
    pub fields: TaskChange,
    pub description: Option<Description>,
    /// One whose time and author the file already has is left out.
    pub comments: Vec<Comment>,
}

#[derive(Debug, Clone)]
pub struct Description {
    pub text: String,
    pub summary: String,
}

pub fn apply(project: &ProjectFile, id: &TaskId, text: &str, edit: &Edit) -> Result<String, String> {
    let TaskFile { fields: old, body: before } = task::parse(project, id, text)?;
    let (head, rest) = text.split_at(frontmatter::locate(text)?.1);
    let (mut new, mut body) = (changed(&old, edit), rest.to_owned());
    let (at, author) = (edit.at, &edit.author);

    if let Some(Description { text, summary }) =
        edit.description.as_ref().filter(|it| !body::reads_as(&it.text, &before.description))
    {
        let latest = before.updates.first();
        new.version = old.version.max(latest.map_or(0, |latest| latest.version));
        // What was typed into the file is in no version yet, and would be lost.
        let by_hand = (&before.description, "Edited in the file.", "human");
        let by_hand =
            (latest.map_or("", |latest| &latest.description) != before.description).then_some(by_hand);
        for (description, summary, author) in
            by_hand.into_iter().chain([(text, summary.as_str(), author.as_str())])
        {
            new.version = new.version.saturating_add(1);
            let (author, summary, description) = (author.into(), summary.into(), description.clone());
            body = body::describe(
                &body,
                &Update { version: new.version, timestamp: at, author, summary, description },
            );
        }
    }
    for note in notes(&old, &new) {
        body = body::add_activity(&body, &Activity { timestamp: at, author: author.clone(), note });
    }
    let is_written = |new: &Comment| {
        before.comments.iter().any(|old| old.timestamp == new.timestamp && old.author == new.author)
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
    let edited = with_fields(head, &old, &new)? + &body;
    // People write YAML in many ways, so the result is read back before it is trusted.
    if task::parse(project, id, &edited).is_ok_and(|read| read.fields == new) {
        Ok(edited)
    } else {
        Err("its frontmatter is laid out in a way that cannot be edited safely".into())
    }
}

fn changed(old: &TaskFields, edit: &Edit) -> TaskFields {
    let (old, change) = (old.clone(), edit.fields.clone());
    TaskFields {
        status: edit.status.clone().unwrap_or(old.status),
        title: change.title.unwrap_or(old.title),
        priority: change.priority.unwrap_or(old.priority),
        labels: change.labels.unwrap_or(old.labels),
        order: change.order.unwrap_or(old.order),
        blocked: change.blocked.unwrap_or(old.blocked),
        archived: change.archived.unwrap_or(old.archived),
        options: change.options.unwrap_or(old.options),
        ..old
    }
}

fn notes(old: &TaskFields, new: &TaskFields) -> Vec<String> {
    let mut notes = Vec::new();
    if new.status != old.status {
        notes.push(format!("Status changed: {} → {}", old.status, new.status));
    }
    if new.blocked != old.blocked {
        notes
            .push(if new.blocked { "Flagged: needs human input" } else { "Needs-input flag cleared" }.into());
    }
    let names: Vec<&str> =
        differences(old, new).map(|(key, _)| key).filter(|key| !["order", "version"].contains(key)).collect();
    if !names.is_empty() {
        notes.push(format!("Fields updated: {}", names.join(", ")));
    }
    notes
}

fn with_fields(head: &str, old: &TaskFields, new: &TaskFields) -> Result<String, String> {
    let mut head = if head.ends_with('\n') { head.to_owned() } else { format!("{head}\n") };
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
            ("order", Some(fields.order.to_string())),
            ("version", Some(fields.version.to_string())),
        ];
        let scalars = shared.into_iter().chain(own_keys(fields));
        let scalars = scalars.map(|(key, value)| (key, value.map(|value| format!(" {value}"))));
        scalars.chain([("labels", Some(list(&fields.labels)))])
    };
    keys(old).zip(keys(new)).filter(|(old, new)| old != new).map(|(_, new)| new)
}
