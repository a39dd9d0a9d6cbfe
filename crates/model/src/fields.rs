//! What a task's fields may hold when they come from a form or a script.

use crate::{Error, Result, TaskOptions, text::one_line, time_limit, todo::MAX_TITLE_CHARS};

const MAX_LABELS: usize = 100;
const MAX_NAME_CHARS: usize = 200;

pub fn title(given: &str) -> Result<String> {
    let title = one_line(given, MAX_TITLE_CHARS + 1);
    match title.chars().count() {
        0 => Err(Error::usage("The title is empty.").hint("Say what to do.")),
        1..=MAX_TITLE_CHARS => Ok(title),
        _ => Err(Error::usage(format!("The title is over the limit of {MAX_TITLE_CHARS} characters."))
            .hint("Put the rest in the description.")),
    }
}

/// Without blank ones, and each once.
pub fn labels(given: Vec<String>) -> Result<Vec<String>> {
    if given.len() > MAX_LABELS {
        return Err(
            Error::usage(format!("A task can have at most {MAX_LABELS} labels.")).hint("Remove some.")
        );
    }
    let mut labels = Vec::new();
    for label in given {
        labels.extend(name("A label", Some(label))?.filter(|label| !labels.contains(label)));
    }
    Ok(labels)
}

/// Blank text counts as none.
pub fn options(given: TaskOptions) -> Result<TaskOptions> {
    time_limit(given.time_limit)?;
    Ok(TaskOptions {
        agent: name("The agent's name", given.agent)?,
        group: name("The group's name", given.group)?,
        base: name("The base's name", given.base)?,
        branch: name("The branch's name", given.branch)?,
        ..given
    })
}

fn name(what: &str, given: Option<String>) -> Result<Option<String>> {
    let name = given.map(|text| one_line(&text, MAX_NAME_CHARS + 1)).filter(|name| !name.is_empty());
    if name.as_ref().is_some_and(|name| name.chars().count() > MAX_NAME_CHARS) {
        return Err(Error::usage(format!("{what} is over the limit of {MAX_NAME_CHARS} characters."))
            .hint("Shorten it."));
    }
    Ok(name)
}
