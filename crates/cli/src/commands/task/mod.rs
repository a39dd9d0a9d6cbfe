mod board;
mod print;
mod pull;
mod race;
mod worktree;

use std::path::PathBuf;

use agentboard_client::{Client, TaskAction};
use agentboard_model::{
    Change, Error, ErrorKind, FollowUp, NewComment, NewDescription, NewRace, Phase, Recheck, Result, Retry,
    TaskChange, TaskId,
    board::Move,
    review::{Merge, MergedTask, Merges},
};
use clap::Subcommand;
use print::{brief, details, print_diff};
pub use print::{explained, table};

use super::{Context, connect, deadline, read_text, seconds, text_or_stdin, with_attachments};
use crate::output::{self, Progress};

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Board(board::Command),
    #[command(flatten)]
    Worktree(worktree::Command),
    /// Show a task, its run and its comments
    Show { id: TaskId },
    /// Wait until a task is ready for review (exit 0), or needs you, failed or stopped (exit 1)
    Wait {
        id: TaskId,
        /// Give up with exit 124 after this long
        #[arg(long, value_name = "SECONDS", value_parser = seconds)]
        timeout: Option<f64>,
    },
    /// Print a task's own work as a unified diff
    Diff { id: TaskId },
    /// Print what a task's latest check or set-up command printed
    Output { id: TaskId },
    /// List a task's runs, one for each attempt
    Runs { id: TaskId },
    /// Comment on a task
    Comment {
        id: TaskId,
        /// The comment, or - to read it from standard input
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Also give it to the agent, which carries on
        #[arg(long)]
        send: bool,
        /// Keep this file in the vault, and link to it (repeatable)
        #[arg(long, value_name = "FILE")]
        attach: Vec<PathBuf>,
    },
    /// Replace a task's description, and keep that as a version
    Describe {
        id: TaskId,
        /// The new text's file, or - for standard input
        file: PathBuf,
        /// What changed, and why
        #[arg(long)]
        summary: Option<String>,
    },
    /// Move a task to a column, as dragging its card does
    Move {
        id: TaskId,
        /// backlog, todo, in_progress, in_review, done, or one of the project's own
        status: String,
        /// Put it above this task [default: last]
        #[arg(long, value_name = "ID")]
        before: Option<TaskId>,
    },
    /// Queue a new task that carries on a landed one's conversation
    FollowUp {
        id: TaskId,
        /// What to do, or - to read it from standard input
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Take a task off the board
    Archive { id: TaskId },
    /// Put an archived task back
    Restore { id: TaskId },
    /// Start a task at once, even if the queue is off or full
    Start { id: TaskId },
    /// Land tasks through the merge queue, which checks each on top of its target branch
    Merge {
        #[arg(value_name = "ID", required = true)]
        ids: Vec<TaskId>,
        /// For the commit that lands one task
        #[arg(long, short)]
        message: Option<String>,
    },
    /// Push a task's work and open a pull request; or, if it has one, bring that up to date
    Pr(pull::Pr),
    /// Give a task's agent the failed checks and new comments of its pull request
    Fix { id: TaskId },
    /// Take a landed task's work back, by a new task that goes through the merge queue
    Revert { id: TaskId },
    /// Run a task from the backlog on several agents, to pick the best
    Race {
        id: TaskId,
        /// Agents or accounts, such as claude,codex
        #[arg(required = true, value_delimiter = ',')]
        agents: Vec<String>,
    },
    /// Show the tasks of a race side by side
    Compare { id: TaskId },
    /// Keep one task of a race, and discard the others; `undo` on the race brings them back
    Pick { id: TaskId },
    /// Approve the plan of a task that was added with --plan, and have it carried out
    Approve { id: TaskId },
    /// Merge what its base has gained into a task's branch; conflicts go to its agent
    Update { id: TaskId },
    /// Mark a task done that needed no change, whose changes are in your checkout, or that an agent has handed in
    Accept { id: TaskId },
    /// Commit a task's work as it is and run the check again
    Check {
        id: TaskId,
        /// Let the work through although the check failed; the reason goes on the record
        #[arg(long = "override", value_name = "REASON")]
        overridden: Option<String>,
    },
    /// Queue a task from the backlog
    Queue { id: TaskId },
    /// Stop a task's agent and keep its work
    Stop { id: TaskId },
    /// Run a task again, with a new conversation in the same workspace
    Retry {
        id: TaskId,
        /// Start again from the base; `undo` brings the old workspace back
        #[arg(long)]
        fresh: bool,
        /// Use another agent
        #[arg(long)]
        agent: Option<String>,
        /// How long the agent may work, 1 to 240
        #[arg(long, value_name = "MINUTES")]
        time_limit: Option<u32>,
    },
    /// Remove a task's worktree and branch, after saving them
    Discard { id: TaskId },
    /// Bring back what was discarded; for a task without a worktree, take its changes back
    Undo { id: TaskId },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let (mut client, project) = (connect()?, context.project());
        let (id, action) = match self {
            Self::Board(command) => return command.run(&client, context),
            Self::Worktree(command) => return command.run(&client, context),
            Self::Show { id } => return client.task(project, &id).map(|task| context.show(&task, details)),
            Self::Diff { id } => {
                return client
                    .diff(project, &id)
                    .map(|diff| context.show(&diff, |it| print_diff(&id, &it.diff)));
            }
            Self::Output { id } => {
                return client
                    .job_output(project, &id)
                    .map(|it| context.show(&it, |it| output::say(&it.text)));
            }
            Self::Runs { id } => {
                return client.runs(project, &id).map(|it| context.show(&it, |it| print::runs(it)));
            }
            Self::Wait { id, timeout } => return wait(&mut client, context, &id, timeout),
            Self::Comment { id, text, send, attach } => {
                let text =
                    with_attachments(&client, Some(text_or_stdin(text)?), &attach)?.unwrap_or_default();
                (id, TaskAction::Comment(NewComment { text, send }))
            }
            Self::Describe { id, file, summary } => (
                id,
                TaskAction::Describe(NewDescription {
                    description: read_text(&file)?,
                    summary,
                    previous: None,
                }),
            ),
            Self::Move { id, status, before } => (id, TaskAction::Move(Move { status, before })),
            Self::FollowUp { id, text } => {
                (id, TaskAction::FollowUp(FollowUp { text: text_or_stdin(text)? }))
            }
            Self::Archive { id } => (id, archiving(true)),
            Self::Restore { id } => (id, archiving(false)),
            Self::Start { id } => (id, TaskAction::Start),
            Self::Merge { ids, message } => match <[TaskId; 1]>::try_from(ids) {
                Ok([id]) => (id, TaskAction::Merge(Merge { message, to: None })),
                Err(_) if message.is_some() => {
                    return Err(Error::usage("A message is for one task.").hint("Merge them one by one."));
                }
                Err(ids) => return merge_all(&client, context, ids),
            },
            Self::Pr(pr) => return pr.run(&client, context),
            Self::Fix { id } => (id, TaskAction::Fix),
            Self::Revert { id } => (id, TaskAction::Revert),
            Self::Race { id, agents } => {
                return client
                    .race(project, &id, &NewRace { agents })
                    .map(|it| context.show(&it, |it| table(it)));
            }
            Self::Compare { id } => return race::compare(&client, context, &id),
            Self::Pick { id } => (id, TaskAction::Pick),
            Self::Approve { id } => (id, TaskAction::ApprovePlan(Default::default())),
            Self::Update { id } => (id, TaskAction::Update),
            Self::Accept { id } => (id, TaskAction::Accept),
            Self::Check { id, overridden } => (id, TaskAction::Check(Recheck { overridden })),
            Self::Queue { id } => (id, TaskAction::Queue),
            Self::Stop { id } => (id, TaskAction::Stop),
            Self::Retry { id, fresh, agent, time_limit } => {
                (id, TaskAction::Retry(Retry { fresh, agent, time_limit }))
            }
            Self::Discard { id } => (id, TaskAction::Discard),
            Self::Undo { id } => (id, TaskAction::Undo),
        };
        let progress = Progress::new(id.as_str());
        let task = client.act(project, &id, &action)?;
        drop(progress);
        match action {
            TaskAction::Check(_) | TaskAction::Revert => {
                return wait(&mut client, context, &task.fields.id, None);
            }
            TaskAction::Update if task.run.as_ref().is_some_and(|run| run.phase == Phase::Working) => context
                .show(&task, |_| output::say(format!("{id}: It is updated when its agent has finished."))),
            TaskAction::Update => return wait(&mut client, context, &id, None),
            TaskAction::Comment(NewComment { send, .. }) => context.show(&task, |task| {
                let next = if send {
                    format!(" Its agent gets it as soon as it can. Now: {}", task.reason)
                } else {
                    String::new()
                };
                output::say(format!("{id}: Comment added.{next}"));
            }),
            TaskAction::Change(change) if let Some(archived) = change.archived => context.show(&task, |_| {
                output::say(format!("{id}: {}.", if archived { "Archived" } else { "Restored" }))
            }),
            TaskAction::Pick => context.show(&task, |_| {
                output::say(format!(
                    "{id}: Picked, and the others discarded. `agentboard task merge {id}` lands it."
                ))
            }),
            TaskAction::Describe(_) => context.show(&task, |_| output::say(format!("{id}: Saved."))),
            _ => context.show(&task, brief),
        }
        Ok(())
    }
}

fn merge_all(client: &Client, context: &Context, ids: Vec<TaskId>) -> Result<()> {
    let progress = Progress::new("Merging.");
    let tasks = ids.into_iter().map(|id| MergedTask { project: context.project.clone(), id }).collect();
    let merged = client.merge_all(&Merges { tasks })?;
    drop(progress);
    context.show(&merged, |merged| merged.landed.iter().for_each(brief));
    let causes: Vec<String> = merged.refusals.iter().map(Error::to_string).collect();
    if causes.is_empty() { Ok(()) } else { Err(Error::refused(causes.join("\n"))) }
}

fn archiving(archived: bool) -> TaskAction {
    TaskAction::Change(TaskChange { archived: Some(archived), ..TaskChange::default() }.into())
}

fn wait(client: &mut Client, context: &Context, id: &TaskId, timeout: Option<f64>) -> Result<()> {
    let (progress, mut reason) = (Progress::new(id.as_str()), String::new());
    let concerns_it = |change: &Change| match change {
        Change::Run { task, .. } | Change::Task { task, .. } => task == id,
        other => *other == Change::Vault,
    };
    let settled = client.watch(deadline(timeout), concerns_it, |client| {
        let task = client.task(context.project(), id)?;
        reason = format!("{id}: {}", explained(&task));
        progress.set(&reason);
        Ok(task.outcome().map(|ready| (task, ready)))
    })?;
    drop(progress);
    let timed_out = || Error::new(ErrorKind::TimedOut, format!("Gave up waiting. {reason}"));
    let (task, ready) = settled.ok_or_else(timed_out)?;
    context.show(&task, |task| {
        if ready {
            brief(task)
        }
    });
    if ready {
        return Ok(());
    }
    let output = task.run.and_then(|run| run.output).filter(|output| !output.is_empty());
    Err(Error::refused(format!("{reason}{}", output.map_or(String::new(), |output| format!("\n{output}")))))
}
