//! The commands for a task as a card on the board, whether or not it runs.

use agentboard_client::{Client, TaskAction};
use agentboard_model::{
    Model, NewFlag, NextTask, NoticedTask, Priority, Result, TaskChange, TaskFilter, TaskId, TaskOptions,
};
use clap::{Args, Subcommand};

use super::print::{brief, table};
use crate::{
    commands::{Context, bin, current_dir, text_or_stdin, versions},
    output,
};

#[derive(Subcommand)]
pub enum Command {
    /// List tasks, each with what it is doing or waiting for
    List(List),
    /// Show the task that is next, by order and then priority
    Next {
        /// Only among this task's own subtasks
        #[arg(long, value_name = "ID")]
        parent: Option<TaskId>,
        /// Only `agent` or `human` ones
        #[arg(long)]
        assignee: Option<String>,
        /// Take it, so that no agent gets it
        #[arg(long)]
        claim: bool,
    },
    /// End the claim on a task, so that another agent can take it
    Release { id: TaskId },
    /// Change a task's title, priority, labels, agent, base, prerequisites and the like
    Edit(Edit),
    /// Set a task's status, and start nothing
    Status { id: TaskId, status: String },
    /// Flag a task as needing input
    Flag {
        id: TaskId,
        /// What it needs
        #[arg(allow_hyphen_values = true)]
        question: Option<String>,
    },
    /// Clear a task's needs-input flag
    Answer {
        id: TaskId,
        /// The answer, which is kept as a comment; - reads it from standard input
        #[arg(allow_hyphen_values = true)]
        text: Option<String>,
    },
    /// Show what each version of a task's description changed, and its activity
    History { id: TaskId },
    /// Move a task and its subtasks to the bin
    Delete { id: TaskId },
}

#[derive(Args)]
pub struct List {
    /// Every project's, wherever you are
    #[arg(long)]
    all: bool,
    /// The archived ones, in place of the others
    #[arg(long)]
    archived: bool,
    /// A status, a word of the STATE column, or pending, running, verifying, review, done, blocked or open
    #[arg(long)]
    status: Option<String>,
    #[arg(long, ignore_case = true, value_parser = crate::commands::named::<Priority>())]
    priority: Option<Priority>,
    #[arg(long)]
    label: Option<String>,
    /// agent or human
    #[arg(long)]
    assignee: Option<String>,
    /// Only this task's own subtasks
    #[arg(long, value_name = "ID")]
    parent: Option<TaskId>,
}

#[derive(Args)]
pub struct Edit {
    id: TaskId,
    #[arg(long)]
    title: Option<String>,
    /// low, medium, high or urgent
    #[arg(long, ignore_case = true, value_parser = crate::commands::named::<Priority>())]
    priority: Option<Priority>,
    /// Replaces its labels (repeatable; "" for none)
    #[arg(long = "label", value_name = "LABEL")]
    labels: Option<Vec<String>>,
    /// agent or human
    #[arg(long)]
    assignee: Option<String>,
    /// Make it a subtask of this one; "" for none
    #[arg(long, value_name = "ID")]
    parent: Option<TaskId>,
    /// Replaces the tasks that it waits for (repeatable; "" for none)
    #[arg(long, value_name = "ID")]
    after: Option<Vec<TaskId>>,
    /// Lower comes first
    #[arg(long, allow_negative_numbers = true, value_parser = finite)]
    order: Option<f64>,
    /// For a batch: how many of its tasks run at once
    #[arg(long, value_name = "N")]
    parallel: Option<u32>,
    /// The host that its agent works on from its next run; "" for this machine
    #[arg(long, value_name = "NAME")]
    host: Option<String>,
    /// The agent or account of its next run; "" for the usual one
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// The model of its next run
    #[arg(long, ignore_case = true, value_parser = crate::commands::named::<Model>())]
    model: Option<Model>,
    /// The branch that its next run starts from; "" for the project's
    #[arg(long, value_name = "BRANCH")]
    base: Option<String>,
    /// "" for none
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
}

impl Command {
    pub fn run(self, client: &Client, context: &Context) -> Result<()> {
        let (project, dir) = (context.project(), current_dir());
        let flag = |id, blocked, text: Option<String>| {
            client.flag(project, &id, &NewFlag { blocked, comment: text.map(text_or_stdin).transpose()? })
        };
        match self {
            Self::List(List { all, archived, status, priority, label, assignee, parent }) => {
                let (dir, archived) = (dir.filter(|_| !all), Some(archived));
                let filter = TaskFilter {
                    dir,
                    archived,
                    status,
                    priority,
                    label,
                    assignee,
                    parent,
                    offset: None,
                    limit: None,
                };
                context.show(&client.tasks(project, &filter)?.items, |tasks| table(tasks));
            }
            Self::Next { parent, assignee, claim } => {
                let next = client.next_task(
                    context.within(dir.as_deref()),
                    &NextTask { parent, assignee },
                    claim,
                )?;
                context.show(&next, |next| match next {
                    Some(task) => output::say(format!("{} {}", task.fields.id, task.fields.title)),
                    None => output::hint("No task can be worked on now."),
                });
            }
            Self::Release { id } => context.show(&client.act(project, &id, &TaskAction::Release)?, brief),
            Self::Edit(Edit {
                id,
                title,
                priority,
                labels,
                assignee,
                parent,
                after,
                order,
                parallel,
                host,
                agent,
                model,
                base,
                group,
            }) => {
                let has_options =
                    model.is_some() || [&host, &agent, &base, &group].iter().any(|it| it.is_some());
                let old = has_options
                    .then(|| client.task(project, &id))
                    .transpose()?
                    .map(|task| task.fields.options);
                let options = old.map(|old| TaskOptions {
                    host: host.or(old.host),
                    agent: agent.or(old.agent),
                    model: model.or(old.model),
                    base: base.or(old.base),
                    group: group.or(old.group),
                    ..old
                });
                let is_given = |id: &TaskId| !id.as_str().is_empty();
                let parent = parent.map(|parent| Some(parent).filter(is_given));
                let blocked_by = after.map(|ids| ids.into_iter().filter(is_given).collect());
                let change = TaskChange {
                    title,
                    priority,
                    labels,
                    assignee,
                    parent,
                    blocked_by,
                    order,
                    parallel,
                    options,
                    ..TaskChange::default()
                };
                context.show(&client.act(project, &id, &TaskAction::Change(change.into()))?, |_| {
                    output::say(format!("{id}: Saved."))
                });
            }
            Self::Status { id, status } => context.show(&client.set_status(project, &id, status)?, noticed),
            Self::Flag { id, question } => context.show(&flag(id, true, question)?, noticed),
            Self::Answer { id, text } => context.show(&flag(id, false, text)?, noticed),
            Self::History { id } => {
                context.show(&client.task(project, &id)?.body.unwrap_or_default(), |body| {
                    versions::print(&body.updates);
                    let lines = body
                        .activity
                        .iter()
                        .map(|it| format!("{}  {}: {}\n", it.timestamp, it.author, it.note));
                    output::section("Activity", &lines.collect::<String>());
                })
            }
            Self::Delete { id } => context.show(&client.delete_task(project, &id)?, bin::deleted),
        }
        Ok(())
    }
}

fn noticed(NoticedTask { notice, task }: &NoticedTask) {
    let flag = if task.fields.blocked { ", and needs your answer" } else { "" };
    output::say(notice.clone().unwrap_or(format!("{} is in {}{flag}.", task.fields.id, task.fields.status)));
}

/// JSON has no word for the others.
fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("give a number, such as 25")
}
