//! What a task's fields may hold when they come from a form or a script.

use crate::{
    Error, Result, StatusDefinition, TaskOptions, text::one_line, time_limit, todo::MAX_TITLE_CHARS,
};

const MAX_LABELS: usize = 100;
const MAX_STATUSES: usize = 50;
const MAX_NAME_CHARS: usize = 200;

pub fn title(given: &str) -> Result<String> {
    let title = one_line(given, MAX_TITLE_CHARS + 1);
    match title.chars().count() {
        0 => Err(Error::usage("The title is empty.").hint("Say what to do.")),
        1..=MAX_TITLE_CHARS => Ok(title),
        _ => Err(Error::usage(format!("The title is over the limit of {MAX_TITLE_CHARS} characters."))
            .hint("Put the rest in the text below it.")),
    }
}

/// Without blank ones, and each once.
pub fn labels(given: Vec<String>) -> Result<Vec<String>> {
    names(["A label", "labels"], given)
}

pub fn aliases(given: Vec<String>) -> Result<Vec<String>> {
    names(["An alias", "aliases"], given)
}

fn names([one, many]: [&str; 2], given: Vec<String>) -> Result<Vec<String>> {
    if given.len() > MAX_LABELS {
        return Err(Error::usage(format!("There can be at most {MAX_LABELS} {many}.")).hint("Remove some."));
    }
    let mut names = Vec::new();
    for each in given {
        names.extend(name(one, Some(each))?.filter(|it| !names.contains(it)));
    }
    Ok(names)
}

pub fn assignee(given: &str) -> Result<String> {
    let assignee = given.trim().to_ascii_lowercase();
    if assignee == "agent" || assignee == "human" {
        return Ok(assignee);
    }
    Err(Error::usage(format!("`{}` is no assignee.", one_line(given, 60))).hint("Give `agent` or `human`."))
}

/// An id or a name that is left out is made from the other.
pub fn statuses(given: Vec<StatusDefinition>) -> Result<Vec<StatusDefinition>> {
    if !(2..=MAX_STATUSES).contains(&given.len()) {
        return Err(Error::usage(format!("A project has 2 to {MAX_STATUSES} statuses."))
            .hint("New tasks get the first, and the last means finished."));
    }
    let mut statuses: Vec<StatusDefinition> = Vec::new();
    for status in given {
        let (id, label) = (name("A status", Some(status.id))?, name("A status", Some(status.name))?);
        let made = || label.as_ref().map(|label| crate::text::slug(label).replace('-', "_"));
        let id = id.or_else(made).filter(|id| !id.is_empty());
        let id = id.ok_or_else(|| Error::usage("A status has no name.").hint("Name it, or remove it."))?;
        if statuses.iter().any(|other| other.id.eq_ignore_ascii_case(&id)) {
            return Err(Error::usage(format!("The status `{id}` is there twice.")).hint("Rename one."));
        }
        let color = name("A colour", Some(status.color))?.unwrap_or("gray".into());
        statuses.push(StatusDefinition { name: label.unwrap_or(id.clone()), id, color });
    }
    Ok(statuses)
}

/// Blank text counts as none.
pub fn options(given: TaskOptions) -> Result<TaskOptions> {
    time_limit(given.time_limit)?;
    Ok(TaskOptions {
        agent: name("The agent's name", given.agent)?,
        group: group(given.group)?,
        base: name("The base's name", given.base)?,
        branch: name("The branch's name", given.branch)?,
        on_branch: name("The branch's name", given.on_branch)?,
        ..given
    })
}

pub fn group(given: Option<String>) -> Result<Option<String>> {
    name("The group's name", given)
}

/// The name of an account or a budget, which is a key in the settings.
pub fn key(what: &str, given: &str) -> Result<String> {
    let key = given.trim().to_lowercase();
    let is_plain = key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    if is_plain
        && key.len() <= 100
        && [key.chars().next(), key.chars().last()].iter().all(|it| it.is_some_and(char::is_alphanumeric))
    {
        return Ok(key);
    }
    Err(Error::usage(format!("`{}` cannot be the {what}'s name.", one_line(given, 60)))
        .hint("Use up to 100 letters and digits, with hyphens between words."))
}

fn name(what: &str, given: Option<String>) -> Result<Option<String>> {
    let name = given.map(|text| one_line(&text, MAX_NAME_CHARS + 1)).filter(|name| !name.is_empty());
    if name.as_ref().is_some_and(|name| name.chars().count() > MAX_NAME_CHARS) {
        return Err(Error::usage(format!("{what} is over the limit of {MAX_NAME_CHARS} characters."))
            .hint("Shorten it."));
    }
    Ok(name)
}
