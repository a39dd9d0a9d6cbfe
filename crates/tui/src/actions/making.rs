//! Starting a session, and changing what it is started with.

use std::{env, path::PathBuf, sync::Arc};

use agentboard_client::Client;
use agentboard_config::expand_tilde;
use agentboard_model::{
    CHAT, DEFAULT_ACCOUNT, Error, Fork, NewSession, Result, SHELL, Session, SessionChange,
};

use super::sessions;
use crate::{
    app::App,
    commands::Command,
    dialogs::{Dialog, Field},
    jobs::Job,
    text, theme,
};

/// For an agent or a folder that the group or the project is to decide.
const THIS_MACHINE: &str = "this machine";
const USUAL: &str = "the usual one";

pub fn start(work: impl FnOnce(&Client) -> Result<Session> + Send + 'static) -> Job {
    Job::new(work, |app, session| {
        sessions::reveal(app, &session);
        let started = format!(
            "Started {}. {} attaches, and Ctrl+Q comes back.",
            session.title,
            app.key_for(Command::Open)
        );
        app.say(session.warning.unwrap_or(started));
    })
}

/// As a person types one: from here, or from `~`.
pub fn path(typed: &str) -> PathBuf {
    env::current_dir().unwrap_or_default().join(expand_tilde(typed.as_ref()))
}

fn arguments(typed: &str) -> Result<Vec<String>> {
    agentboard_model::text::words(typed)
        .map_err(|_| Error::usage("A quote in the arguments is not closed.").hint("Close it."))
}

/// The name by which a session's agent and account are asked for.
fn seat(session: &Session) -> String {
    if session.account == DEFAULT_ACCOUNT { session.agent.clone() } else { session.account.clone() }
}

/// The agents that are installed, their accounts, and the shell.
pub fn with_seats(app: &mut App, then: impl FnOnce(&mut App, Vec<String>) + Send + 'static) {
    app.start(Job::new(Client::agents, |app, agents| {
        let mut seats = Vec::new();
        for agent in
            agents.into_iter().filter(|it| it.installed && ![SHELL, CHAT].contains(&it.name.as_str()))
        {
            let accounts =
                app.store.accounts.iter().filter(|it| it.agent == agent.name && it.name != DEFAULT_ACCOUNT);
            seats.extend([agent.name.clone()].into_iter().chain(accounts.map(|it| it.id.clone())));
        }
        seats.push(SHELL.into());
        then(app, seats);
    }));
}

pub fn new(app: &mut App) {
    with_seats(app, |app, mut seats| {
        if seats.len() > 1 {
            seats.insert(0, USUAL.into());
        }
        let here = env::current_dir().ok();
        let mut fields = vec![
            Field::line("Title", "").hint("Its agent gives it one"),
            Field::one_of("Agent", seats, None),
            Field::line("Folder", "")
                .hint(format!("The group's, or {}", here.as_deref().map(text::path).unwrap_or_default())),
            Field::line("Group", app.tree.group().unwrap_or_default()),
            Field::switch("Worktree", false, "A branch and a folder of its own"),
            Field::line("Branch", "").hint("For that worktree"),
            Field::line("Arguments", ""),
            Field::text("Message", "").hint("Its first, if any"),
            Field::switch("Sandbox", false, "It sees only its folder and its own sign-in"),
        ];
        let has_hosts = !app.store.hosts.is_empty();
        if has_hosts {
            let hosts = app.store.hosts.iter().map(|host| host.name.clone());
            fields.push(Field::one_of(
                "Host",
                [THIS_MACHINE.into()].into_iter().chain(hosts).collect(),
                None,
            ));
        }
        app.open(Dialog::form("New session", fields, move |values| {
            let (here, host) =
                (here.clone(), has_hosts.then(|| values.text(9)).filter(|it| it != THIS_MACHINE));
            start(move |client| {
                client.start_session(&NewSession {
                    title: values.given(0),
                    agent: values.given(1).filter(|it| it != USUAL),
                    dir: values.given(2).map(|dir| if host.is_some() { dir.into() } else { path(&dir) }),
                    group: values.given(3),
                    sandbox: values.is_on(8),
                    host,
                    worktree: values.is_on(4) || values.is_on(5),
                    branch: values.given(5),
                    args: arguments(&values.text(6))?,
                    prompt: values.given(7),
                    here,
                    ..NewSession::default()
                })
            })
        }));
    });
}

/// With the agent and the folder of the one that the cursor is on. Another's worktree is no place for it.
pub fn quick(app: &mut App) {
    let (like, group) = (app.session(), app.tree.group());
    let dir = like.as_ref().and_then(|it| match it.worktree.is_some() || it.task.is_some() {
        true => app.store.project(it.project.as_ref()?)?.path.clone(),
        false => Some(it.dir.clone()),
    });
    let new = NewSession {
        agent: like.as_deref().map(seat),
        host: like.as_ref().filter(|it| it.task.is_none()).and_then(|it| it.host.clone()),
        sandbox: like.as_ref().is_some_and(|it| it.sandboxed),
        dir,
        group,
        here: env::current_dir().ok(),
        ..NewSession::default()
    };
    app.start(start(move |client| client.start_session(&new)));
}

pub fn duplicate(app: &mut App, session: Arc<Session>) {
    app.start(start(move |client| client.duplicate_session(&session.id)));
}

/// On its machine, and in a sandbox if it has one.
pub fn shell(app: &mut App, session: Arc<Session>) {
    let Session { dir, group, host, sandboxed, .. } = Session::clone(&session);
    let new = NewSession {
        agent: Some(SHELL.into()),
        dir: Some(dir),
        group,
        host,
        sandbox: sandboxed,
        ..NewSession::default()
    };
    app.start(start(move |client| client.start_session(&new)));
}

pub fn fork(app: &mut App, session: Arc<Session>) {
    app.start(start(move |client| client.fork_session(&session.id, &Fork::default())));
}

pub fn fork_with_options(app: &mut App, session: Arc<Session>) {
    let fields = vec![
        Field::line("Title", ""),
        Field::switch("Worktree", true, "A new one, with its uncommitted work"),
        Field::line("Branch", "").hint("For that worktree"),
        Field::text("Message", "").hint("Its first, if any"),
    ];
    app.open(Dialog::form(format!("Fork {}", session.title), fields, move |values| {
        let worktree = (!values.is_on(1)).then_some(false);
        let (id, fork) = (
            session.id.clone(),
            Fork { title: values.given(0), worktree, branch: values.given(2), prompt: values.given(3) },
        );
        start(move |client| client.fork_session(&id, &fork))
    }));
}

pub fn edit(app: &mut App, session: Arc<Session>) {
    with_seats(app, |app, mut seats| {
        let (own, dir, args) = (seat(&session), text::path(&session.dir), shell_words::join(&session.args));
        seats.extend(Some(own.clone()).filter(|own| !seats.contains(own)));
        let fields = vec![
            Field::one_of("Agent", seats, Some(&own)),
            Field::line("Folder", &dir),
            Field::line("Arguments", &args),
            Field::switch("Critical", session.critical, "The watchdog restarts it if it fails"),
            Field::switch("Private", !session.accepts_messages, "Other agents cannot message or read it"),
        ];
        let about = "Another agent, folder or arguments restart it. Another agent begins a new conversation.";
        let dialog = Dialog::form(format!("Change {}", session.title), fields, move |values| {
            let args =
                match Some(values.text(2)).filter(|it| *it != args).as_deref().map(arguments).transpose() {
                    Ok(args) => args,
                    Err(error) => return Job::quiet(|_| Err::<(), _>(error)),
                };
            sessions::change(
                &session.id,
                SessionChange {
                    agent: values.given(0).filter(|it| *it != own),
                    dir: values.given(1).filter(|it| *it != dir).as_deref().map(path),
                    critical: Some(values.is_on(3)).filter(|it| *it != session.critical),
                    accepts_messages: Some(!values.is_on(4)),
                    args,
                    ..SessionChange::default()
                },
            )
        });
        app.open(dialog.about(vec![text::line(about, theme::dim())]));
    });
}
