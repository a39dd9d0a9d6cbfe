//! A task's changes, file by file, and a reviewer's comments on them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Error, Task, TaskId, TaskName,
    text::{fenced, listed, one_line},
};

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Changes {
    /// The git objects that are compared. Both are empty while there is no work.
    pub from: String,
    pub to: String,
    /// There is an earlier review to compare with.
    pub reviewed: bool,
    /// The files that conflict with the target, once the work is committed.
    pub conflicts: Option<Vec<String>>,
    /// What a commit that lands it says, unless a person gives another message.
    pub message: String,
    pub files: Vec<FileChange>,
}

/// What a task's work will conflict with, as things stand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Conflict {
    /// Null for its target.
    pub task: Option<TaskName>,
    /// At most 100.
    pub files: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct FileChange {
    pub path: String,
    /// Its name before it was renamed.
    pub old_path: Option<String>,
    pub status: FileStatus,
    pub added: usize,
    pub removed: usize,
    pub binary: bool,
    /// A lock file or the like, or one marked `linguist-generated`.
    pub generated: bool,
    /// Differs whenever the change does.
    pub version: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FileStatus {
    Added,
    Modified,
    Renamed,
    Deleted,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Review {
    /// The `to` of the changes that were read.
    pub to: String,
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub comments: Vec<LineComment>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Merge {
    /// The `to` of the changes that were read. If the work is no longer that, nothing is merged.
    pub to: Option<String>,
    /// For the commit that lands it. A project that rebases then gets one commit.
    pub message: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Merges {
    /// In the order in which they are to land; but each lands after the task that it is built on.
    pub tasks: Vec<MergedTask>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MergedTask {
    pub project: Option<String>,
    pub id: TaskId,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Merged {
    pub landed: Vec<Task>,
    /// Why each of the others did not.
    pub refusals: Vec<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LineComment {
    pub path: String,
    pub side: Side,
    pub line: u32,
    /// The line itself.
    pub code: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Old,
    New,
}

impl Task {
    /// Its coming conflicts, in one sentence.
    pub fn forecast(&self) -> Option<String> {
        let target = &self.run.as_ref()?.target;
        let told = |Conflict { task, files }: &Conflict| {
            format!("{} in {}", task.as_ref().map_or(target.as_str(), |it| it.id.as_str()), listed(files))
        };
        let all: Vec<String> = self.conflicts.iter().map(told).collect();
        (!all.is_empty()).then(|| format!("It will conflict with {}.", all.join("; and with ")))
    }
}

impl Review {
    /// The whole review as one Markdown comment.
    pub fn as_comment(&self) -> String {
        let comments = self.comments.iter().filter(|it| !it.text.trim().is_empty()).map(|comment| {
            let LineComment { path, side, line, code, text } = comment;
            let version = if *side == Side::Old { " before your change" } else { "" };
            let code: String = code.chars().take(500).collect();
            format!("{}, line {line}{version}:\n{}\n{}", code_span(path), fenced(&code), text.trim())
        });
        let parts: Vec<String> = std::iter::once(self.text.trim().to_owned()).chain(comments).collect();
        parts.join("\n\n").trim().to_owned()
    }
}

fn code_span(text: &str) -> String {
    let text = one_line(text, 1000);
    let ticks = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    let pad = if text.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

/// Whether a file's name says that a tool wrote it.
pub fn is_generated(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let endings = [".lock", ".lockb", "-lock.json", "-lock.yaml", ".min.js", ".min.css", ".js.map", ".pb.go"];
    ["go.sum", "npm-shrinkwrap.json"].contains(&name) || endings.iter().any(|ending| name.ends_with(ending))
}
