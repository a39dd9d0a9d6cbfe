use std::path::PathBuf;

use agentboard_model::{
    NewTodos, Priority, Result, TaskId,
    text::{listed, one_line},
    todo,
};
use clap::Args;

use super::{Context, connect, current_dir, read_text, task, text_or_stdin, with_attachments};
use crate::output::{self, Progress};

#[derive(Args)]
#[command(after_help = "\
Markers, as words anywhere in a line:
  @claude    an agent or account    #billing   a group
  +shop      the project            ! and !!   the light and the heavy model
  >          first on a line: wait for the task on the line above

Example:
  agentboard add \"fix the rounding of refunds @claude\"")]
pub struct Add {
    /// One to-do per line, or - to read them from standard input
    #[arg(allow_hyphen_values = true, value_parser = super::not_an_option, required_unless_present = "template")]
    text: Option<String>,
    /// Take whatever is not given here from this template
    #[arg(long, value_name = "NAME")]
    template: Option<String>,
    /// Make them subtasks of this task
    #[arg(long, value_name = "ID")]
    parent: Option<TaskId>,
    /// Make them the tasks of a new batch with this title
    #[arg(long, value_name = "TITLE", conflicts_with_all = ["single", "branch"])]
    batch: Option<String>,
    /// How many of the batch's tasks run at once [default: all]
    #[arg(long, value_name = "N", requires = "batch")]
    parallel: Option<u32>,
    /// Run it on each of these agents or accounts, such as claude,codex, and pick the best
    #[arg(long, value_name = "AGENTS", value_delimiter = ',')]
    race: Vec<String>,
    /// agent, or human for a task that is not queued [default: agent]
    #[arg(long)]
    assignee: Option<String>,
    /// Write the tasks without queueing them
    #[arg(long)]
    backlog: bool,
    /// Start read-only, and work only once you have approved the plan
    #[arg(long)]
    plan: bool,
    /// Wait for this task, and build on its work (repeatable)
    #[arg(long, value_name = "ID")]
    after: Vec<TaskId>,
    /// Start from this branch [default: the project's]
    #[arg(long, value_name = "BRANCH")]
    base: Option<String>,
    /// Have its agent work on this host; the check and the review stay here
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// Take the description from a file, or from standard input with -
    #[arg(long, value_name = "FILE")]
    description_file: Option<PathBuf>,
    /// Keep all the text as one task: its first line is the title, and the rest the description
    #[arg(long)]
    single: bool,
    /// Keep this file in the vault, and give it to the agent (repeatable)
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    /// low, medium, high or urgent; higher ones start first [default: the project's]
    #[arg(long, ignore_case = true, value_parser = crate::commands::named::<Priority>())]
    priority: Option<Priority>,
    /// A label (repeatable)
    #[arg(long = "label", value_name = "LABEL")]
    labels: Vec<String>,
    /// What to call its branch [default: agentboard/ID]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Carry on the work of a branch that exists
    #[arg(long = "on", value_name = "BRANCH")]
    on_branch: Option<String>,
    /// Work in your own checkout, where nothing is committed; `task undo` takes the changes back
    #[arg(long, conflicts_with = "branch")]
    no_worktree: bool,
    /// Work in a worktree, although the project's setting is not to
    #[arg(long, conflicts_with = "no_worktree")]
    worktree: bool,
    /// How long the agent may work, 1 to 240; waiting for you does not count [default: 60]
    #[arg(long, value_name = "MINUTES")]
    time_limit: Option<u32>,
}

impl Add {
    pub fn run(self, context: &Context) -> Result<()> {
        let (text, description) = (
            text_or_stdin(self.text.unwrap_or_default())?,
            self.description_file.as_deref().map(read_text).transpose()?,
        );
        let client = connect()?;
        let new = NewTodos {
            text,
            project: context.project.clone(),
            dir: current_dir(),
            backlog: self.backlog,
            after: self.after,
            base: self.base,
            host: self.host,
            description: with_attachments(&client, description, &self.attach)?,
            branch: self.branch,
            on_branch: self.on_branch,
            worktree: (self.worktree || self.no_worktree).then_some(self.worktree),
            labels: self.labels,
            single: self.single,
            parent: self.parent,
            assignee: self.assignee,
            template: self.template,
            proposals: Vec::new(),
            batch: self.batch,
            parallel: self.parallel,
            race: self.race,
            plan: self.plan,
            priority: self.priority,
            time_limit: self.time_limit,
        };
        let progress = Progress::new("Adding.");
        let tasks = client.add_todos(&new)?;
        drop(progress);
        tasks.iter().filter_map(|task| task.run.as_ref()?.warning.clone()).for_each(output::warn);
        let skipped: Vec<String> =
            todo::skipped(&new.text).map(|line| format!("“{}”", one_line(line, 40))).collect();
        if !skipped.is_empty() && !new.single {
            output::warn(format!("Ticked items, headings and rules make no task: {}.", listed(&skipped)));
        }
        for word in tasks.iter().flat_map(|task| task.fields.title.split(' ')) {
            if let Some(meant) = meant_as_marker(word) {
                output::warn(format!("`{word}` is no {meant} name, so it stays in the text."));
            }
        }
        context.show(&tasks, |tasks| {
            task::table(tasks);
            if let Some(first) = tasks
                .iter()
                .find(|task| task.run.is_some() || task.batch.as_ref().is_some_and(|it| it.not_queued == 0))
            {
                output::hint(format!(
                    "`agentboard task wait {}` returns when it is ready or needs you.",
                    first.fields.id
                ));
            }
        });
        Ok(())
    }
}

/// Whose name a word looks like. `+1` looks like none.
fn meant_as_marker(word: &str) -> Option<&'static str> {
    let (sign, name) = word.split_at_checked(1)?;
    let is_name =
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '-');
    match sign {
        "@" if is_name => Some("agent's or account's"),
        "+" if is_name => Some("project's"),
        _ => None,
    }
}
