//! What was done and what is pending, as Markdown.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Attention, Task, Time, text::one_line};

const MAX_PER_SECTION: usize = 30;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Summary {
    pub since: Time,
    pub markdown: String,
}

/// One project's part. `done` were finished in the time that it covers, and `open` are not finished.
pub fn of_project(name: &str, done: &[&Task], open: &[&Task]) -> String {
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
    let mut text = section("Done", done);
    for wanted in ["Needs you", "To review", "In progress", "Pending"] {
        text +=
            &section(wanted, &open.iter().copied().filter(|it| heading(it) == wanted).collect::<Vec<_>>());
    }
    if text.is_empty() { text } else { format!("\n## {}\n{text}", escaped(name)) }
}

fn section(heading: &str, tasks: &[&Task]) -> String {
    if tasks.is_empty() {
        return String::new();
    }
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
