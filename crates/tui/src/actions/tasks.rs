//! What can be done with a task, as its `actions` allow.

use std::sync::Arc;

use agentboard_client::{Client, TaskAction};
use agentboard_model::{
    Action, NewDescription, NewPullRequest, Recheck, Result, Retry, Task, TaskChange, board,
};

use super::{on, reviewing, sessions::unless_at_work, verdicts};
use crate::{
    app::{App, Deed},
    commands::Command::{self, *},
    dialogs::{Choice, Dialog, Field},
    jobs::Job,
    list,
    screens::Screen,
    text, theme,
};

pub fn plan(app: &App, command: Command, task: Arc<Task>) -> Option<Deed> {
    let (can, is_on_board) = (|action| task.actions.contains(&action), app.screen() == Screen::Board);
    let opens_pull = app.store.project(&task.project).is_some_and(|it| it.path.is_some())
        && task.run.as_ref().is_some_and(|run| run.pull_request.is_none() && run.branch.is_some());
    let act: fn(&mut App, Arc<Task>) = match command {
        Open if app.review.is_none() => reviewing::open,
        Merge if can(Action::Merge) => verdicts::merge,
        PullRequest if can(Action::Merge) && opens_pull => pull_request,
        Queue if can(Action::Queue) => |app, it| app.start(act(&it, TaskAction::Queue)),
        Start if can(Action::Start) => |app, it| app.start(act(&it, TaskAction::Start)),
        Stop if can(Action::Stop) => {
            |app, it| confirm(app, &it, "Stop", "Its work so far is kept.", act(&it, TaskAction::Stop))
        }
        Restart if can(Action::Retry) => |app, it| {
            let job = act(&it, TaskAction::Retry(Retry::default()));
            match app.store.session_of(&it) {
                Some(session) => unless_at_work(app, &session, "Retry", job),
                None => app.start(job),
            }
        },
        RestartFresh if can(Action::Retry) => |app, it| {
            let job = act(&it, TaskAction::Retry(Retry { fresh: true, ..Retry::default() }));
            confirm(app, &it, "Retry", "It starts from scratch, and its work so far is put aside.", job);
        },
        Check if can(Action::Check) => |app, it| app.start(act(&it, TaskAction::Check(Recheck::default()))),
        Override if can(Action::Override) => let_through,
        Update if can(Action::Update) => {
            |app, it| app.start(act(&it, TaskAction::Update).long("Updating it…"))
        }
        Pick if can(Action::Pick) => {
            |app, it| confirm(app, &it, "Pick", "Its rivals are discarded.", act(&it, TaskAction::Pick))
        }
        Fix if can(Action::Fix) => {
            |app, it| app.start(act(&it, TaskAction::Fix).long("Fetching the feedback…"))
        }
        Discard if can(Action::Discard) => discard,
        TakeBack if can(Action::Undo) => |app, it| app.start(act(&it, TaskAction::Undo)),
        Revert if can(Action::Revert) => |app, it| {
            confirm(
                app,
                &it,
                "Revert",
                "A new task takes its work off the target.",
                act(&it, TaskAction::Revert).long("Reverting it…"),
            );
        },
        Release if can(Action::Release) => |app, it| app.start(act(&it, TaskAction::Release)),
        Archive if can(Action::Archive) => archive,
        Restore if can(Action::Restore) => |app, it| app.start(act(&it, archiving(false))),
        Rename => rename,
        Edit => describe,
        Delete => delete,
        Move if is_on_board => choose_column,
        MoveLeft if is_on_board => |app, it| move_across(app, &it, -1),
        MoveRight if is_on_board => |app, it| move_across(app, &it, 1),
        MoveUp if is_on_board => |app, it| reorder(app, &it, -1),
        MoveDown if is_on_board => |app, it| reorder(app, &it, 1),
        _ => return None,
    };
    on(task, act)
}

fn call(task: &Task, action: TaskAction) -> impl FnOnce(&Client) -> Result<Task> + use<> {
    let name = task.name();
    move |client| client.act(Some(&name.project), &name.id, &action)
}

/// Afterwards it says where the task stands.
pub fn act(task: &Task, action: TaskAction) -> Job {
    Job::new(call(task, action), tell)
}

pub fn tell(app: &mut App, task: Task) {
    app.say(format!("{}: {}", task.fields.id, task.reason));
}

fn confirm(app: &mut App, task: &Task, verb: &str, about: &str, job: Job) {
    let dialog = Dialog::confirm(format!("{verb} {} {}?", task.fields.id, task.fields.title), verb, |app| {
        app.start(job)
    });
    app.open(dialog.about(vec![text::line(about, theme::PLAIN)]));
}

pub fn accept(app: &mut App, task: Arc<Task>) {
    confirm(
        app,
        &task,
        "Accept",
        "It is done as it is, with nothing to merge.",
        act(&task, TaskAction::Accept),
    );
}

fn discard(app: &mut App, task: Arc<Task>) {
    let done = |app: &mut App, it: Task| {
        app.offer_undo(format!("{}: {}", it.fields.id, it.reason), move || act(&it, TaskAction::Undo))
    };
    confirm(
        app,
        &task,
        "Discard",
        "Its work is put aside, and can be brought back.",
        Job::new(call(&task, TaskAction::Discard), done),
    );
}

fn archiving(archived: bool) -> TaskAction {
    TaskAction::Change(TaskChange { archived: Some(archived), ..TaskChange::default() }.into())
}

fn archive(app: &mut App, task: Arc<Task>) {
    let done = |app: &mut App, it: Task| {
        app.offer_undo(format!("Archived {}.", it.fields.id), move || act(&it, archiving(false)))
    };
    app.start(Job::new(call(&task, archiving(true)), done));
}

fn delete(app: &mut App, task: Arc<Task>) {
    let name = task.name();
    let job = Job::new(
        move |client| client.delete_task(Some(&name.project), &name.id),
        |app, binned| {
            let done = format!("{} is in the bin.", binned.id);
            app.review = None;
            app.offer_undo(done, move || {
                let entry = binned.entry.clone();
                Job::saying(move |client| client.restore(&entry).map(|it| format!("{} is back.", it.id)))
            });
        },
    );
    confirm(app, &task, "Delete", "It goes to the bin, with its subtasks.", job);
}

fn rename(app: &mut App, task: Arc<Task>) {
    app.open(Dialog::form(
        format!("Rename {}", task.fields.id),
        vec![Field::line("Title", &task.fields.title)],
        move |values| {
            Job::quiet(call(
                &task,
                TaskAction::Change(
                    TaskChange { title: Some(values.text(0)), ..TaskChange::default() }.into(),
                ),
            ))
        },
    ));
}

fn describe(app: &mut App, task: Arc<Task>) {
    app.start(Job::new(
        move |client| client.task(Some(&task.project), &task.fields.id),
        |app, task| {
            let before = task.body.as_ref().map(|body| body.description.clone()).unwrap_or_default();
            app.open(Dialog::form(
                format!("Description of {}", task.fields.id),
                vec![Field::text("", &before)],
                move |values| {
                    let new = NewDescription {
                        description: values.text(0),
                        previous: Some(before.clone()),
                        summary: None,
                    };
                    Job::quiet(call(&task, TaskAction::Describe(new)))
                },
            ));
        },
    ));
}

fn let_through(app: &mut App, task: Arc<Task>) {
    app.open(Dialog::form(
        format!("Let {} through", task.fields.id),
        vec![Field::line("Why", "")],
        move |values| act(&task, TaskAction::Check(Recheck { overridden: Some(values.text(0)) })),
    ));
}

fn pull_request(app: &mut App, task: Arc<Task>) {
    let name = task.name();
    app.start(Job::new(
        move |client| client.proposal(Some(&name.project), &name.id),
        |app, proposal| {
            let fields = vec![
                Field::line("Title", proposal.title.unwrap_or_default()),
                Field::switch("Draft", proposal.draft == Some(true), ""),
                Field::text("Body", &proposal.body.unwrap_or_default()),
            ];
            let to = reviewing::version_read(app, &task);
            app.open(Dialog::form(format!("Pull request for {}", task.fields.id), fields, move |values| {
                let new = NewPullRequest {
                    title: values.given(0),
                    draft: Some(values.is_on(1)),
                    body: Some(values.text(2)),
                    to: to.clone(),
                };
                act(&task, TaskAction::PullRequest(new)).long("Checking and pushing it…")
            }));
        },
    ));
}

fn move_to(task: &Task, status: &str) -> Job {
    act(task, TaskAction::Move(board::Move { status: status.into(), before: None }))
}

fn choose_column(app: &mut App, task: Arc<Task>) {
    let choices = app.board.columns.iter().filter(|it| it.status != task.fields.status).map(|column| {
        let job = move_to(&task, &column.status);
        Choice::new(&column.name, "", |app| app.start(job))
    });
    app.open(Dialog::picker(format!("Move {} to", task.fields.id), choices.collect()));
}

fn move_across(app: &mut App, task: &Task, step: isize) {
    if let Some(column) = app.board.column.checked_add_signed(step).and_then(|at| app.board.columns.get(at)) {
        app.start(move_to(task, &column.status));
    }
}

/// Among the cards of its own project.
fn reorder(app: &mut App, task: &Task, step: isize) {
    let cards = app.board.columns.get(app.board.column).into_iter().flat_map(|column| &column.cards.rows);
    let ids: Vec<_> = cards.filter(|it| it.project == task.project).map(|it| it.id.clone()).collect();
    if let Some(before) = list::place_after(&ids, &task.fields.id, step) {
        let to = board::Move { status: task.fields.status.clone(), before: before.cloned() };
        app.start(Job::quiet(call(task, TaskAction::Move(to))));
    }
}
