//! Searching sessions, tasks and conversations.

use std::sync::Arc;

use agentboard_model::{
    ConversationHit, ConversationSearch, Resume, Session, group, on_account, text::counted,
};

use super::{making, sessions};
use crate::{
    app::App,
    dialogs::{Choice, Dialog, Field, Found},
    jobs::Job,
    screens::Screen,
    text,
    theme::{self, Mark},
};

pub fn pick_session(
    app: &mut App,
    title: &str,
    admits: impl Fn(&Session) -> bool,
    then: impl Fn(&mut App, Arc<Session>) + Send + Sync + 'static,
) {
    let then = Arc::new(then);
    let choice = |session: &Arc<Session>| {
        let (chosen, then) = (session.clone(), then.clone());
        let archived = if session.archived { "archived " } else { "" };
        let group = session.group.as_ref().map(|name| format!("#{name} ")).unwrap_or_default();
        let branch = session.worktree.as_ref().map_or("", |it| &it.branch);
        Choice::new(
            &session.title,
            format!("{archived}{group}{}", on_account(&session.agent, &session.account)),
            move |app| then(app, chosen),
        )
        .marked(Mark::shown(&app.store, session))
        .found_by(format!("{} {branch}", session.dir.file_name().unwrap_or_default().display()))
    };
    let choices: Vec<_> =
        app.store.sessions_in_order().into_iter().filter(|it| admits(it)).map(choice).collect();
    if choices.is_empty() {
        app.say("There is no session to choose.")
    } else {
        app.open(Dialog::picker(title, choices))
    }
}

pub fn search(app: &mut App) {
    if app.screen() == Screen::Sessions {
        return pick_session(app, "Find a session", |_| true, |app, it| sessions::reveal(app, &it));
    }
    let mut tasks: Vec<_> = app.store.tasks.values().cloned().collect();
    tasks.sort_by_key(|task| (task.finished, std::cmp::Reverse(task.fields.updated)));
    let choices = tasks.into_iter().map(|task| {
        let (label, mark, words) = (
            format!("{} {}", task.fields.id, task.fields.title),
            Mark::of_task(&task),
            task.fields.labels.join(" "),
        );
        let show = move |app: &mut App| {
            app.board.reveal(&task);
            app.show(Screen::Board);
        };
        Choice::new(label, "", show).marked(mark).found_by(words)
    });
    app.open(Dialog::picker("Find a task", choices.collect()));
}

pub fn search_group(app: &mut App) {
    let name = app.tree.group();
    let is_inside = |session: &Session| match (&session.group, &name) {
        (Some(own), Some(name)) => group::beneath(own, name).is_some(),
        (own, name) => own == name,
    };
    pick_session(app, "Find a session in this group", is_inside, |app, it| sessions::reveal(app, &it));
}

pub fn project(app: &mut App) {
    let projects = app.store.projects.iter().map(|it| (it.file.name.clone(), Some(it.file.slug.clone())));
    let choice = |(name, slug)| Choice::new(name, "", |app| app.board.project = slug);
    app.open(Dialog::picker(
        "Show the board of",
        [("All projects".into(), None)].into_iter().chain(projects).map(choice).collect(),
    ));
}

pub fn conversations(app: &mut App) {
    app.open(Dialog::picker("Search every conversation, and resume one", Vec::new()).looking_up(
        |client, typed| {
            let found = client.search_conversations(&ConversationSearch {
                text: typed.into(),
                agent: None,
                limit: None,
            })?;
            let note = match found.unread {
                0 => found.hits.is_empty().then(|| "No conversation has that.".into()),
                unread => Some(format!("Indexing; {} to go.", counted(unread, "conversation"))),
            };
            let note = note.into_iter().map(|note| text::line(note, theme::dim())).collect();
            Ok(Found {
                note,
                choices: found.hits.into_iter().map(resuming).collect(),
                is_partial: found.unread > 0,
            })
        },
    ));
}

fn resuming(hit: ConversationHit) -> Choice {
    let dir = hit.dir.as_deref().map(text::path).unwrap_or_default();
    let detail = format!("{} · {} · {dir}", hit.at.local_date(), on_account(&hit.agent, &hit.account));
    let said = format!("{}: {}", if hit.by_person { "You" } else { &hit.agent }, hit.snippet);
    let (title, id) = (hit.title.clone(), hit.conversation.clone());
    Choice::new(title, detail, |app| resume(app, hit)).with_line(said).found_by(id)
}

/// Asks for another folder if its own is gone.
fn resume(app: &mut App, ConversationHit { conversation, dir, session, .. }: ConversationHit) {
    let job = move |dir| {
        let conversation = conversation.clone();
        making::start(move |client| client.resume_conversation(&conversation, &Resume { dir, group: None }))
    };
    match dir.filter(|dir| session.is_none() && !dir.exists()) {
        Some(gone) => {
            let about =
                vec![text::line(format!("It was in {}, which is gone.", text::path(&gone)), theme::PLAIN)];
            let fields = vec![Field::line("Folder", text::path(&making::path("")))];
            app.open(
                Dialog::form("Resume it elsewhere", fields, move |values| {
                    job(Some(making::path(&values.text(0))))
                })
                .about(about),
            );
        }
        None => app.start(job(None)),
    }
}

pub fn in_tmux(app: &mut App) {
    app.start(Job::saying(|client| {
        Ok(match client.sessions()?.iter().filter(|it| it.pane.is_some() && it.exit.is_none()).count() {
            0 => "No agent was found in tmux. One that starts there appears by itself.".into(),
            count => format!("Listed: {} in tmux. Others appear by themselves.", counted(count, "agent")),
        })
    }));
}
