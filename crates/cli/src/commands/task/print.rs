//! Tasks, for people.

use std::io::{self, IsTerminal};

use agentboard_model::{
    Check, PORTS, Phase, PullRequest, Run, Subtask, Task, TaskId, on_account,
    text::{counted, listed},
};
use anstream::println;
use anstyle::Style;

use crate::output::{self, BAD, BOLD, DIM, GOOD, NEEDS_YOU, PLAIN, WORKING, styled};

/// Its reason, with the next step.
pub fn explained(task: &Task) -> String {
    // A request ends in a command line, of which the next step must not look like a part.
    let gap = if task.run.as_ref().is_some_and(|run| run.approval.is_some()) { " — " } else { " " };
    task.hint.as_ref().map_or(task.reason.clone(), |hint| format!("{}{gap}{hint}", task.reason))
}

pub fn state(task: &Task) -> (Style, String) {
    let status = || (if task.fields.blocked { NEEDS_YOU } else { DIM }, task.fields.status.clone());
    task.run.as_ref().map_or_else(status, phase)
}

fn phase(run: &Run) -> (Style, String) {
    match run.phase {
        Phase::Blocked => (NEEDS_YOU, "needs you".into()),
        phase @ Phase::Failed => (BAD, phase.to_string()),
        phase @ Phase::Ready => (GOOD, phase.to_string()),
        phase if phase.is_underway() => (WORKING, phase.to_string()),
        phase => (DIM, phase.to_string()),
    }
}

pub fn runs(runs: &[Run]) {
    if runs.is_empty() {
        return output::hint("It has not been queued yet.");
    }
    let row = |run: &Run| {
        let (agent, session) = (on_account(&run.agent, &run.account), run.session.as_ref());
        let session = session.map(ToString::to_string).unwrap_or_default();
        [
            (BOLD, run.number.to_string()),
            phase(run),
            (PLAIN, agent),
            (PLAIN, session),
            (DIM, run.reason.clone()),
        ]
    };
    output::table(["RUN", "STATE", "AGENT", "SESSION", "REASON"], runs.iter().map(row));
}

pub fn table(tasks: &[Task]) {
    if tasks.is_empty() {
        return output::hint("No tasks here. Add one: `agentboard add \"what to do\"`.");
    }
    let row = |task: &Task| {
        let agent = task.run.as_ref().map(|run| on_account(&run.agent, &run.account)).or(task
            .fields
            .options
            .agent
            .clone());
        let (id, agent) = (task.fields.id.to_string(), agent.unwrap_or_default());
        let reason = [explained(task)].into_iter().chain(task.forecast()).collect::<Vec<_>>().join(" ");
        [(BOLD, id), state(task), (PLAIN, agent), (PLAIN, title(task)), (DIM, reason)]
    };
    output::table(["ID", "STATE", "AGENT", "TITLE", "REASON"], tasks.iter().map(row));
}

fn title(Task { fields, subtask_progress: progress, .. }: &Task) -> String {
    let parent = fields.parent.as_ref().map_or(String::new(), |parent| format!("{parent} ↳ "));
    let subtasks =
        if progress.total == 0 { String::new() } else { format!(" ({}/{})", progress.done, progress.total) };
    format!("{parent}{}{subtasks}", fields.title)
}

pub fn brief(task: &Task) {
    output::say(format!("{}: {}", task.fields.id, explained(task)));
}

pub fn details(task: &Task) {
    let (fields, (style, state)) = (&task.fields, state(task));
    println!("{} {}", styled(BOLD, &fields.id), styled(PLAIN, &fields.title));
    println!("{}  {}\n", styled(style, state), styled(PLAIN, explained(task)));
    let of_run = |field: fn(&Run) -> Option<String>| task.run.as_ref().and_then(field);
    output::fields(&[
        ("Project", Some(task.project.clone())),
        ("Status", Some(format!("{}, {} priority", fields.status, fields.priority))),
        ("Labels", (!fields.labels.is_empty()).then(|| listed(&fields.labels))),
        ("Assignee", Some(fields.assignee.clone()).filter(|assignee| assignee != "agent")),
        ("Parent", fields.parent.as_ref().map(ToString::to_string)),
        ("Follows", fields.follows.as_ref().map(ToString::to_string)),
        ("Issue", fields.issue.map(|number| format!("#{number}"))),
        ("Flow", of_run(|run| run.flow.clone())),
        ("Group", fields.options.group.clone()),
        ("Host", task.run.as_ref().and_then(|run| run.host.clone()).or(fields.options.host.clone())),
        ("After", (!fields.blocked_by.is_empty()).then(|| listed(&fields.blocked_by))),
        (
            "Agent",
            of_run(|run| Some(format!("{}, {} model", on_account(&run.agent, &run.account), run.model))),
        ),
        ("Batch", fields.parallel.filter(|_| !fields.race).map(|count| format!("{count} at a time"))),
        ("Usage", task.usage.as_ref().map(ToString::to_string)),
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
        (
            "Branch",
            of_run(|run| {
                let from =
                    run.stacked_on.as_ref().map_or(run.base.clone(), |first| format!("that of {first}"));
                Some(format!("{}, from {from}", run.branch.as_ref()?))
            }),
        ),
        ("Worktree", of_run(|run| Some(run.worktree.as_ref()?.display().to_string()))),
        ("Ports", of_run(|run| run.port.map(|first| format!("{first} to {}", first + PORTS - 1)))),
        ("Preview", of_run(|run| Some(run.preview.as_ref()?.url.clone()))),
        ("Summary", of_run(|run| run.summary.clone())),
        ("Check", of_run(|run| run.check.as_ref().map(check))),
        ("Cross-review", of_run(|run| run.cross_review.as_ref().map(ToString::to_string))),
        ("Pull request", of_run(|run| run.pull_request.as_ref().map(pull_request))),
        ("Forecast", task.forecast()),
        ("Merge check", of_run(|run| run.merge_check.as_ref().map(check))),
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
    let subtask = |it: &Subtask| {
        format!("[{}] {} {} ({})\n", if it.done { 'x' } else { ' ' }, it.id, it.title, it.status)
    };
    output::section("Subtasks", &task.subtasks.iter().flatten().map(subtask).collect::<String>());
    for comment in &body.comments {
        output::section(&format!("{}, {}", comment.author, comment.timestamp.local_stamp()), &comment.text);
    }
}

fn pull_request(request: &PullRequest) -> String {
    let checks = request.checks.iter().map(|check| format!("; {} {}", check.name, check.result));
    let outside = (request.outside_comments > 0)
        .then(|| format!("; {} by outsiders", counted(request.outside_comments, "comment")));
    [format!("{}, {}", request.url, request.state)].into_iter().chain(checks).chain(outside).collect()
}

fn check(check: &Check) -> String {
    let overridden = check.overridden.as_ref().map_or(String::new(), |why| format!("; overridden: {why}"));
    format!("`{}` {} at {:.12}{overridden}", check.command, check.result, check.commit)
}

pub fn print_diff(id: &TaskId, diff: &str) {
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
