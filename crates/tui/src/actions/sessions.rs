//! What can be done with a session.

use std::sync::Arc;

use agentboard_model::{
    Error, Finish, Forward, Restart, Session, SessionChange, SessionId, State, text::counted,
};

use super::{finding, groups, making, on, pages, visiting};
use crate::{
    app::{App, Deed},
    commands::Command::{self, *},
    dialogs::{Dialog, Field},
    jobs::Job,
    list,
    screens::{Screen, tree::Row},
    terminal, text, theme,
};

pub fn plan(command: Command, session: Arc<Session>) -> Option<Deed> {
    let (is_running, has_worktree) = (session.exit.is_none(), session.worktree.is_some());
    let act: fn(&mut App, Arc<Session>) = match command {
        Open => visiting::attach,
        Rename => rename,
        Notes => notes,
        Edit => making::edit,
        Move => move_to_group,
        MoveUp => |app, it| reorder(app, &it, -1),
        MoveDown => |app, it| reorder(app, &it, 1),
        Command::Restart => |app, it| restart(app, &it, Restart::default()),
        RestartFresh if session.task.is_none() => {
            |app, it| restart(app, &it, Restart { fresh: true, ..Restart::default() })
        }
        SetUp if has_worktree => |app, it| restart(app, &it, Restart { set_up: true, ..Restart::default() }),
        Stop if is_running => stop,
        Archive if !session.archived => archive,
        Restore if session.archived => |app, it| app.start(restore(it.id.clone())),
        Delete => delete,
        Unread => |app, it| {
            app.start(change(&it.id, SessionChange { unseen: Some(!it.unseen), ..SessionChange::default() }))
        },
        Fork if session.can_fork => making::fork,
        ForkWith if session.can_fork => making::fork_with_options,
        Duplicate => making::duplicate,
        Shell => making::shell,
        Command::Finish if has_worktree => finish,
        Copy => copy,
        Command::Forward => forward,
        Explain => pages::explain,
        _ => return None,
    };
    on(session, act)
}

pub fn reveal(app: &mut App, session: &Session) {
    app.tree.reveal(session, &app.store);
    app.show(Screen::Sessions);
}

pub fn change(id: &SessionId, change: SessionChange) -> Job {
    let id = id.clone();
    Job::new(move |client| client.change_session(&id, &change), |app, session| reveal(app, &session))
}

fn rename(app: &mut App, session: Arc<Session>) {
    app.open(Dialog::form("Rename", vec![Field::line("Title", &session.title)], move |values| {
        change(&session.id, SessionChange { title: Some(values.text(0)), ..SessionChange::default() })
    }));
}

fn notes(app: &mut App, session: Arc<Session>) {
    app.open(Dialog::form(
        format!("Notes on {}", session.title),
        vec![Field::text("", &session.notes)],
        move |values| {
            change(&session.id, SessionChange { notes: Some(values.text(0)), ..SessionChange::default() })
        },
    ));
}

fn move_to_group(app: &mut App, session: Arc<Session>) {
    groups::choose(
        app,
        &format!("Move {} to", session.title),
        |_| true,
        move |group| change(&session.id, SessionChange { group: Some(group), ..SessionChange::default() }),
    );
}

/// Past its neighbour on the screen.
fn reorder(app: &mut App, session: &Session, step: isize) {
    let (id, rows) = (session.id.clone(), &app.tree.list.rows[app.tree.siblings()]);
    let before = match list::place_after(rows, &Row::Session(id.clone()), step) {
        Some(Some(Row::Session(other))) => Some(other.clone()),
        Some(_) => None,
        None => return,
    };
    app.start(Job::quiet(move |client| client.move_session(&id, before)));
}

/// Asks first if that would cut a turn short.
pub fn unless_at_work(app: &mut App, session: &Session, verb: &str, job: Job) {
    if session.exit.is_some() || session.pane.is_some() || session.state == State::Idle {
        return app.start(job);
    }
    let dialog = Dialog::confirm(format!("{verb} {}?", session.title), verb, |app| app.start(job));
    app.open(
        dialog
            .about(vec![text::line(format!("{} That ends what it is doing.", session.reason), theme::PLAIN)]),
    );
}

fn restart(app: &mut App, session: &Session, restart: Restart) {
    let id = session.id.clone();
    let job = Job::saying(move |client| {
        client.restart_session(&id, &restart).map(|it| format!("Restarted {}.", it.title))
    });
    unless_at_work(app, session, "Restart", job);
}

fn stop(app: &mut App, session: Arc<Session>) {
    let id = session.id.clone();
    unless_at_work(
        app,
        &session,
        "Stop",
        Job::saying(move |client| client.stop_session(&id).map(|it| it.reason)),
    );
}

fn restore(id: SessionId) -> Job {
    Job::new(
        move |client| client.restore_session(&id),
        |app, session| {
            app.say(format!("{} is back.", session.title));
            reveal(app, &session);
        },
    )
}

fn archive(app: &mut App, session: Arc<Session>) {
    let (id, change) =
        (session.id.clone(), SessionChange { archived: Some(true), ..SessionChange::default() });
    let done = |app: &mut App, it: Session| {
        app.offer_undo(format!("Archived {}.", it.title), move || restore(it.id.clone()))
    };
    unless_at_work(
        app,
        &session,
        "Archive",
        Job::new(move |client| client.change_session(&id, &change), done),
    );
}

fn delete(app: &mut App, session: Arc<Session>) {
    let id = session.id.clone();
    let done = |app: &mut App, it: Session| {
        app.offer_undo(format!("{}: {}", it.title, it.reason), move || restore(it.id.clone()));
    };
    let job = Job::new(move |client| client.remove_session(&id, true), done);
    let about = text::line(
        match session.worktree {
            _ if session.pane.is_some() => "Only its row goes. Nothing is ended in tmux.",
            Some(_) => {
                "That ends it, and removes its worktree after saving that. It can be brought back for a day."
            }
            None => {
                "That ends it. Its folder and its conversation stay, and it can be brought back for a day."
            }
        },
        theme::PLAIN,
    );
    app.open(
        Dialog::confirm(format!("Delete {}?", session.title), "Delete", |app| app.start(job))
            .about(vec![about]),
    );
}

fn finish(app: &mut App, session: Arc<Session>) {
    let about = session.worktree.iter().map(|it| {
        let words = format!(
            "This ends the session, checks its work, lands it on {} and removes {}.",
            it.target, it.branch
        );
        text::line(words, theme::PLAIN)
    });
    let (about, fields) = (about.collect(), vec![Field::line("Commit title", &session.title)]);
    let dialog = Dialog::form("Merge its worktree", fields, move |values| {
        let (id, finish) = (session.id.clone(), Finish { title: values.given(0) });
        Job::saying(move |client| {
            client.finish_session(&id, &finish).map(|task| format!("{}: {}", task.fields.id, task.reason))
        })
        .long("Checking and merging its work…")
    });
    app.open(dialog.about(about));
}

fn copy(app: &mut App, session: Arc<Session>) {
    app.start(Job::new(
        move |client| client.last_reply(&session.id),
        |app, reply| match terminal::copy(&reply.text) {
            Ok(()) => app.say(format!(
                "Sent {} to your terminal's clipboard.",
                counted(reply.text.lines().count(), "line")
            )),
            Err(cause) => app.fail(&Error::failed(format!("Could not copy: {cause}."))),
        },
    ));
}

fn forward(app: &mut App, from: Arc<Session>) {
    let (title, id) = (format!("Send the output of {} to", from.title), from.id.clone());
    finding::pick_session(
        app,
        &title,
        |it| it.id != id && it.exit.is_none(),
        move |app, to| {
            let (from, title) = (from.id.clone(), format!("Send to {}", to.title));
            let fields = vec![
                Field::text("Note", "").hint("What it is to do with it"),
                Field::line("Lines", "").hint("Its last reply"),
            ];
            app.open(Dialog::form(title, fields, move |values| {
                let (from, to) = (from.clone(), to.clone());
                Job::saying(move |client| {
                    let forward = Forward {
                        to: to.id.clone(),
                        text: None,
                        lines: values.number(1)?,
                        note: values.given(0),
                    };
                    client.forward(&from, &forward).map(|_| format!("It is on its way to {}.", to.title))
                })
            }));
        },
    );
}
