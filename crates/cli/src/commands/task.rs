use std::io::{self, IsTerminal};

use agentboard_client::{Client, TaskAction};
use agentboard_model::{
    Change, Error, ErrorKind, NewComment, Phase, Recheck, Result, Retry, Run, Stage, Task, TaskId,
    text::{counted, listed},
};
use anstream::println;
use anstyle::Style;
use clap::Subcommand;

use super::{Context, connect, current_dir, deadline, seconds, text_or_stdin};
use crate::output::{self, BAD, BOLD, DIM, GOOD, NEEDS_YOU, PLAIN, Progress, WORKING, styled};

#[derive(Subcommand)]
pub enum Command {
    /// List tasks, each with what it is doing or waiting for
    List {
        /// Every project's, wherever you are
        #[arg(long)]
        all: bool,
    },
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
    /// Comment on a task
    Comment {
        id: TaskId,
        /// The comment, or - to read it from standard input
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Also give it to the agent, which carries on
        #[arg(long)]
        send: bool,
    },
    /// Land a task's work on its target branch
    Merge { id: TaskId },
    /// Mark a task done that needed no change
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
    /// Bring back what was discarded
    Undo { id: TaskId },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let (mut client, project) = (connect()?, context.project());
        let (id, action) = match self {
            Self::List { all } => {
                let tasks = client.tasks(project, current_dir().filter(|_| !all).as_deref())?;
                context.show(&tasks, |tasks| table(tasks));
                return Ok(());
            }
            Self::Show { id } => return client.task(project, &id).map(|task| context.show(&task, details)),
            Self::Diff { id } => {
                return client
                    .diff(project, &id)
                    .map(|diff| context.show(&diff, |it| print_diff(&id, &it.diff)));
            }
            Self::Wait { id, timeout } => return wait(&mut client, context, &id, timeout),
            Self::Comment { id, text, send } => {
                (id, TaskAction::Comment(NewComment { text: text_or_stdin(text)?, send }))
            }
            Self::Merge { id } => (id, TaskAction::Merge),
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
            TaskAction::Check(_) => return wait(&mut client, context, &id, None),
            TaskAction::Comment(NewComment { send, .. }) => context.show(&task, |task| {
                let next = if send {
                    format!(" Its agent gets it as soon as it can. Now: {}", task.reason)
                } else {
                    String::new()
                };
                output::say(format!("{id}: Comment added.{next}"));
            }),
            _ => context.show(&task, brief),
        }
        Ok(())
    }
}

fn wait(client: &mut Client, context: &Context, id: &TaskId, timeout: Option<f64>) -> Result<()> {
    let (progress, mut reason) = (Progress::new(id.as_str()), String::new());
    let concerns_it = |change: &Change| match change {
        Change::Run { task, .. } | Change::Task { task, .. } => task == id,
        other => *other == Change::Vault,
    };
    let settled = client.watch(deadline(timeout), concerns_it, |client| {
        let task = client.task(context.project(), id)?;
        reason = format!("{id}: {}", task.reason);
        progress.set(&reason);
        Ok(is_ready(&task).map(|ready| (task, ready)))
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

/// None while there is something to wait for.
fn is_ready(task: &Task) -> Option<bool> {
    match &task.run {
        Some(run) if run.phase.is_underway() => None,
        Some(run) => Some(matches!(run.phase, Phase::Ready | Phase::Landed)),
        None if task.fields.blocked => Some(false),
        None => (task.finished || task.fields.status == Stage::InReview.to_string()).then_some(true),
    }
}

fn state(task: &Task) -> (Style, String) {
    match task.run.as_ref().map(|run| run.phase) {
        Some(Phase::Blocked) => (NEEDS_YOU, "needs you".into()),
        Some(phase @ Phase::Failed) => (BAD, phase.to_string()),
        Some(phase @ Phase::Ready) => (GOOD, phase.to_string()),
        Some(phase) if phase.is_underway() => (WORKING, phase.to_string()),
        Some(phase) => (DIM, phase.to_string()),
        None => (if task.fields.blocked { NEEDS_YOU } else { DIM }, task.fields.status.clone()),
    }
}

pub fn table(tasks: &[Task]) {
    if tasks.is_empty() {
        return output::hint("No tasks yet. Add one: `agentboard add \"what to do\"`.");
    }
    let row = |task: &Task| {
        let agent = task.run.as_ref().map(|run| &run.agent).or(task.fields.options.agent.as_ref());
        let (id, agent) = (task.fields.id.to_string(), agent.cloned().unwrap_or_default());
        [
            (BOLD, id),
            state(task),
            (PLAIN, agent),
            (PLAIN, task.fields.title.clone()),
            (DIM, task.reason.clone()),
        ]
    };
    output::table(["ID", "STATE", "AGENT", "TITLE", "REASON"], tasks.iter().map(row));
}

fn brief(task: &Task) {
    output::say(format!("{}: {}", task.fields.id, task.reason));
}

fn details(task: &Task) {
    let (fields, (style, state)) = (&task.fields, state(task));
    println!("{} {}", styled(BOLD, &fields.id), styled(PLAIN, &fields.title));
    println!("{}  {}\n", styled(style, state), styled(PLAIN, &task.reason));
    let of_run = |field: fn(&Run) -> Option<String>| task.run.as_ref().and_then(field);
    output::fields(&[
        ("Project", Some(task.project.clone())),
        ("Status", Some(format!("{}, {} priority", fields.status, fields.priority))),
        ("Group", fields.options.group.clone()),
        ("After", (!fields.blocked_by.is_empty()).then(|| listed(&fields.blocked_by))),
        ("Agent", of_run(|run| Some(format!("{}, {} model", run.agent, run.model)))),
        ("Session", of_run(|run| run.session.as_ref().map(ToString::to_string))),
        (
            "Time",
            of_run(|run| {
                Some(format!(
                    "{}:{:02} of {}",
                    run.worked_seconds / 60,
                    run.worked_seconds % 60,
                    counted(run.time_limit as usize, "minute")
                ))
            }),
        ),
        ("Branch", of_run(|run| Some(format!("{}, from {}", run.branch.as_ref()?, run.base)))),
        ("Worktree", of_run(|run| Some(run.worktree.as_ref()?.display().to_string()))),
        ("Summary", of_run(|run| run.summary.clone())),
        ("Check", of_run(check)),
        (
            "Generated",
            of_run(|run| {
                (!run.generated.is_empty()).then(|| format!("{} (not committed)", listed(&run.generated)))
            }),
        ),
        ("Warning", of_run(|run| run.warning.clone())),
    ]);
    let Some(body) = &task.body else { return };
    output::section("Description", &body.description);
    for comment in &body.comments {
        output::section(&format!("{}, {}", comment.author, comment.timestamp), &comment.text);
    }
}

fn check(run: &Run) -> Option<String> {
    let check = run.check.as_ref()?;
    let overridden = check.overridden.as_ref().map_or(String::new(), |why| format!("; overridden: {why}"));
    Some(format!("`{}` {} at {:.12}{overridden}", check.command, check.result, check.commit))
}

fn print_diff(id: &TaskId, diff: &str) {
    if diff.is_empty() {
        return output::hint(format!("{id} has no changes."));
    }
    if !io::stdout().is_terminal() {
        return output::raw(diff);
    }
    let mut in_header = false;
    for line in diff.lines() {
        in_header = line.starts_with("diff ") || (in_header && !line.starts_with("@@"));
        let style = match line.chars().next() {
            _ if in_header => BOLD,
            Some('+') => GOOD,
            Some('-') => BAD,
            Some('@') => WORKING,
            _ => PLAIN,
        };
        println!("{}", styled(style, line));
    }
}
