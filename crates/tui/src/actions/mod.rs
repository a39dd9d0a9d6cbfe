//! What each command does, given the screen and the row that the cursor is on.

mod answering;
pub mod composing;
mod equipment;
mod finding;
mod flows;
mod groups;
mod making;
pub mod moving;
mod pages;
mod reviewing;
mod sessions;
mod tasks;
mod verdicts;
pub mod visiting;

use crate::{
    app::{App, Deed, Target},
    commands::{Command, sections_of},
    screens::Screen,
};

/// None where the command does not apply. The menu and the hints offer only what does.
pub fn plan(app: &App, command: Command, number: usize) -> Option<Deed> {
    let on_row = || match app.target()? {
        Target::Session(session) => sessions::plan(command, session),
        Target::Group(group) => groups::plan(command, group),
        Target::Task(task) => reviewing::plan(app, command).or_else(|| tasks::plan(app, command, task)),
        Target::Account(account) => answering::plan_for_account(command, account),
        Target::Flow(flow) => flows::plan(command, flow.name.clone()),
    };
    moving::plan(app, command, number)
        .or_else(|| answering::plan(app, command))
        .or_else(on_row)
        .or_else(|| general(app, command))
}

fn general(app: &App, command: Command) -> Option<Deed> {
    let act: fn(&mut App) = match command {
        Command::New if app.screen() == Screen::Sessions => making::new,
        Command::New | Command::NewTask => |app| composing::compose(app, ""),
        Command::Quick => making::quick,
        Command::NewGroup => groups::new,
        Command::Search => finding::search,
        Command::SearchGroup => finding::search_group,
        Command::Conversations => finding::conversations,
        Command::FindInTmux => finding::in_tmux,
        Command::Project if app.store.projects.len() > 1 => finding::project,
        Command::Mcp => equipment::servers,
        Command::Skills => equipment::skills,
        Command::Usage => pages::usage,
        Command::Flows => flows::list,
        Command::Help => pages::help,
        Command::Menu => pages::menu,
        Command::Settings => |app| app.visit = Some(visiting::Visit::Settings),
        Command::Undo if !app.undo.is_empty() => App::undo_latest,
        Command::Reconnect if app.store.lost.is_some() => visiting::reconnect,
        Command::Quit => visiting::quit,
        _ => return None,
    };
    Some(Box::new(act))
}

pub fn why_not(app: &App, command: Command) -> String {
    let words =
        sections_of(app.screen()).flat_map(|it| it.commands).find(|it| it.0 == command).map_or("", |it| it.2);
    match (command, app.session()) {
        (Command::NextNeed, _) => "Nothing needs you.".into(),
        (Command::Undo, _) => "There is nothing to undo.".into(),
        (Command::Reconnect, _) => "The daemon is running.".into(),
        (Command::Finish | Command::SetUp, Some(_)) => "This session has no worktree of its own.".into(),
        (Command::Fork | Command::ForkWith, Some(_)) => {
            format!(
                "Its agent has no conversation that it can fork. {} duplicates it.",
                app.key_for(Command::Duplicate)
            )
        }
        _ => format!("“{words}” does not apply here. “{}” lists what does.", app.key_for(Command::Menu)),
    }
}

/// A deed for one thing.
fn on<T: Send + 'static>(subject: T, act: fn(&mut App, T)) -> Option<Deed> {
    Some(Box::new(move |app| act(app, subject)))
}
