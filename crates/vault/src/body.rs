//! The five sections of a task's file.

use std::{cmp::Reverse, sync::LazyLock};

use agentboard_model::{Activity, Comment, Subtask, TaskBody, Time, text::one_line};
use regex::Regex;

use crate::{sections::line_break, structure::TASK};

static SUBTASK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^- \[[ x]\] \w+-\d+ — .*\n?").expect("valid"));

pub fn parse(body: &str) -> TaskBody {
    let body = body.replace("\r\n", "\n");
    let parsed = TASK.parse(&body);
    let comments =
        parsed.signed("Comments").map(|(timestamp, author, text)| Comment { timestamp, author, text });
    let activity =
        parsed.signed("Activity").map(|(timestamp, author, note)| Activity { timestamp, author, note });
    let mut activity: Vec<Activity> = activity.collect();
    activity.sort_by_key(|entry| Reverse(entry.timestamp));
    TaskBody {
        description: parsed.text(),
        updates: parsed.versions(),
        comments: comments.collect(),
        activity,
    }
}

pub fn render(description: &str, created: Time, author: &str) -> String {
    let (description, label) = (TASK.written(description), TASK.label);
    format!(
        "## Description\n{description}\n\n\
         ## Updates\n### v1 — {created} — {author}\nSummary: Task created.\n\n{label}\n{description}\n\n\
         ## Comments\n\n\n## Activity\n\n\n## Subtasks\n"
    )
}

pub fn add_comment(body: &str, comment: &Comment) -> String {
    TASK.insert_last(body, "Comments", &entry(comment.timestamp, &comment.author, &comment.text))
}

pub fn add_activity(body: &str, activity: &Activity) -> String {
    TASK.insert_first(body, "Activity", &entry(activity.timestamp, &activity.author, &activity.note))
}

/// Replaces the lines that list subtasks. Anything else in their section stays.
pub fn list_subtasks(body: &str, subtasks: &[Subtask]) -> String {
    let line = |Subtask { id, title, status, done }: &Subtask| {
        let task = one_line(&format!("{title} ({status})"), 2000);
        format!("- [{}] {id} — {task}\n", if *done { 'x' } else { ' ' })
    };
    let list: String = subtasks.iter().map(line).collect();
    match TASK.find(body).into_iter().rfind(|section| section.name == "Subtasks") {
        Some(section) if body[..section.content.start].ends_with('\n') => {
            let (before, content) = body[..section.content.end].split_at(section.content.start);
            let (above, below) = content.split_at(SUBTASK.find(content).map_or(0, |first| first.start()));
            let (list, below) = (list.replace('\n', line_break(body)), SUBTASK.replace_all(below, ""));
            format!("{before}{above}{list}{below}{}", &body[section.content.end..])
        }
        _ if list.is_empty() => body.to_owned(),
        _ => TASK.insert_last(body, "Subtasks", list.trim_end()),
    }
}

fn entry(time: Time, author: &str, text: &str) -> String {
    format!("### {time} — {author}\n{}", TASK.written(text))
}
