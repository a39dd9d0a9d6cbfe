//! What was done and what is pending, as Markdown.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Attention, Notice, Task, Time, text::one_line};

const MAX_PER_SECTION: usize = 30;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Summary {
    pub since: Time,
    pub markdown: String,
}

/// One project's part. `done` were finished in the time that it covers, and `open` are not finished.
pub fn of_project(name: &str, done: &[&Task], open: &[&Task]) -> String {
    let text: String = sections(done, open).iter().map(|(heading, tasks)| section(heading, tasks)).collect();
    if text.is_empty() { text } else { format!("\n## {}\n{text}", escaped(name)) }
}

/// The same of all projects, short and in plain text.
pub fn notice(done: &[&Task], open: &[&Task]) -> Notice {
    const LISTED: usize = 8;
    let sections = sections(done, open);
    let counts =
        Vec::from_iter(sections.iter().map(|(heading, tasks)| format!("{heading}: {}", tasks.len())));
    let list = |(heading, tasks): &(&str, Vec<&Task>)| {
        let lines = tasks
            .iter()
            .take(LISTED)
            .map(|it| format!("\n• {} {}", it.fields.id, one_line(&it.fields.title, 70)));
        lines.fold(heading.to_string(), |text, line| text + &line)
            + if tasks.len() > LISTED { "\n• …" } else { "" }
    };
    let counts =
        if counts.is_empty() { "Nothing was done, and nothing is pending".into() } else { counts.join(", ") };
    let subject = Vec::from_iter(sections.iter().map(list)).join("\n\n");
    Notice { subject, ..Notice::new(format!("Today's summary. {counts}"), "/summary") }
}

/// Those that have any task.
fn sections<'a>(done: &[&'a Task], open: &[&'a Task]) -> Vec<(&'static str, Vec<&'a Task>)> {
    let heading = |task: &Task| match (task.attention, task.state()) {
        (Some(Attention::Review), _) | (None, "review") => "To review",
        (Some(_), _) => "Needs you",
        (None, "running" | "verifying") => "In progress",
        _ => "Pending",
    };
    let mut open = open.to_vec();
    open.sort_by(|a, b| {
        b.fields.priority.cmp(&a.fields.priority).then(a.fields.order.total_cmp(&b.fields.order))
    });
    let of = |wanted| (wanted, open.iter().copied().filter(|it| heading(it) == wanted).collect());
    let all = [("Done", done.to_vec())]
        .into_iter()
        .chain(["Needs you", "To review", "In progress", "Pending"].map(of));
    all.filter(|(_, tasks)| !tasks.is_empty()).collect()
}

fn section(heading: &str, tasks: &[&Task]) -> String {
    let mut text = format!("\n### {heading} ({})\n\n", tasks.len());
    for task in tasks.iter().take(MAX_PER_SECTION) {
        let detail = match (task.attention, &task.run) {
            (Some(Attention::Review) | None, Some(run)) => run.summary.as_deref(),
            (Some(Attention::Review) | None, None) => None,
            _ => task.question.as_deref().or(Some(&task.reason)),
        };
        let detail = detail.map_or(String::new(), |detail| format!(": {}", escaped(detail)));
        text += &format!("- **{}** {}{detail}\n", task.fields.id, escaped(&task.fields.title));
    }
    if tasks.len() > MAX_PER_SECTION {
        text += &format!("- and {} more\n", tasks.len() - MAX_PER_SECTION);
    }
    text
}

fn escaped(text: &str) -> String {
    let escape = |c| "\\`*_[]<>~&".contains(c).then_some('\\').into_iter().chain([c]);
    one_line(text, 300).chars().flat_map(escape).collect()
}
