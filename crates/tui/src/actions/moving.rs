//! The commands that move the cursor or change what is shown.

use agentboard_model::group;

use super::on;
use crate::{
    app::{App, Deed, Target},
    commands::Command::{self, *},
    list::Step,
    screens::{
        Screen, TABS,
        inbox::{self, Item},
        tree::{Filter, Row},
    },
    theme::Mark,
};

pub fn plan(app: &App, command: Command, number: usize) -> Option<Deed> {
    let tab =
        |count: usize| TABS[(TABS.iter().position(|it| *it == app.tab).unwrap_or(0) + count) % TABS.len()];
    let across = if command == Right { 1 } else { -1 };
    match (command, app.screen()) {
        (Down, _) => on(Step::By(1), step),
        (Up, _) => on(Step::By(-1), step),
        (PageDown, _) => on(Step::Pages(1), step),
        (PageUp, _) => on(Step::Pages(-1), step),
        (Top, _) => on(Step::To(0), step),
        (Bottom, _) => on(Step::To(usize::MAX), step),
        (Sessions, _) | (Back, Screen::Inbox | Screen::Board) => on(Screen::Sessions, App::show),
        (Inbox, _) => on(Screen::Inbox, App::show),
        (Board, _) => on(Screen::Board, App::show),
        (NextScreen, _) => on(tab(1), App::show),
        (PreviousScreen, _) => on(tab(TABS.len() - 1), App::show),
        (Back, Screen::Review) => on(app.tab, App::show),
        (NextNeed, _) => on(next_need(app)?, go_to),
        (Left | Right, Screen::Board) => on(across, |app, count| app.board.step_across(count)),
        (ShowArchived, Screen::Board) => on((), |app, ()| app.board.shows_archive ^= true),
        (Left | Right, Screen::Review)
            if app.review.as_ref().is_some_and(|it| !it.diff.patches.is_empty()) =>
        {
            on(across > 0, |app, forward| app.review.iter_mut().for_each(|it| it.step_to_file(forward)))
        }
        (_, Screen::Sessions) => in_tree(app, command, number),
        _ => None,
    }
}

fn in_tree(app: &App, command: Command, number: usize) -> Option<Deed> {
    let (tree, index) = (&app.tree, app.tree.list.index());
    let filter = |filter| {
        on(Some(filter).filter(|it| Some(*it) != tree.filter), |app, filter| app.tree.filter = filter)
    };
    let to = |place: Option<usize>| on(Step::To(place?), step);
    let (group, is_on_group) = (tree.group(), matches!(tree.list.current(), Some(Row::Group(_))));
    let row_of =
        |name: &str| tree.list.rows.iter().position(|row| matches!(row, Row::Group(it) if it == name));
    let fold = |name: String, folded| {
        on((name, folded), |app, (name, folded)| {
            app.tree.fold(&name, folded);
            app.tree.list.want(Row::Group(name));
        })
    };
    let is_folded = group.as_ref().is_some_and(|name| tree.is_folded(name));
    match command {
        ShowWorking => filter(Filter::Marked(Mark::Working)),
        ShowWaiting => filter(Filter::Marked(Mark::Waiting)),
        ShowIdle => filter(Filter::Marked(Mark::Idle)),
        ShowFailed => filter(Filter::Marked(Mark::Failed)),
        ShowArchived => filter(Filter::Archived),
        ShowAll => on((), |app, ()| app.tree.filter = None),
        Back if tree.filter.is_some() => on((), |app, ()| app.tree.filter = None),
        Left if !is_on_group => to(row_of(&group?)),
        Left if is_folded => to(row_of(group::parent(&group?)?)),
        Left => fold(group?, true),
        Right if is_on_group => fold(group?, false),
        Open if !is_on_group => None,
        Open | Fold => fold(group?, !is_folded),
        RootGroup => {
            let roots = tree
                .list
                .rows
                .iter()
                .enumerate()
                .filter(|(_, row)| matches!(row, Row::Group(it) if group::parent(it).is_none()));
            to(roots.map(|(at, _)| at).nth(number))
        }
        DownInGroup => to(tree.siblings().find(|at| *at > index)),
        UpInGroup => to(tree.siblings().rfind(|at| *at < index)),
        FirstInGroup => to(tree.siblings().next()),
        LastInGroup => to(tree.siblings().next_back()),
        PlaceInGroup => to(tree.siblings().nth(number)),
        _ => None,
    }
}

pub fn step(app: &mut App, step: Step) {
    match (&mut app.review, app.tab) {
        (Some(review), _) => review.list.go(step),
        (_, Screen::Inbox) => app.inbox.list.go(step),
        (_, Screen::Board) => app.board.step(step),
        _ => app.tree.list.go(step),
    }
}

/// Differs whenever the cursor has moved.
pub fn position(app: &App) -> (usize, usize) {
    match (&app.review, app.tab) {
        (Some(review), _) => (0, review.list.index()),
        (_, Screen::Inbox) => (0, app.inbox.list.index()),
        (_, Screen::Board) => {
            (app.board.column, app.board.columns.get(app.board.column).map_or(0, |it| it.cards.index()))
        }
        _ => (0, app.tree.list.index()),
    }
}

/// The inbox, and then the sessions that nobody has looked at. From one of them it is the next, round and round.
fn next_need(app: &App) -> Option<Item> {
    let sessions = app.store.sessions_in_order().into_iter();
    let unseen = sessions
        .filter(|it| it.unseen && it.attention.is_none() && it.task.is_none() && !it.archived && it.at_rest);
    let needs: Vec<Item> =
        inbox::items(&app.store).into_iter().chain(unseen.map(|it| Item::Session(it.id.clone()))).collect();
    let here = match app.target() {
        Some(Target::Task(task)) if app.screen() != Screen::Board => Some(Item::Task(task.name())),
        Some(Target::Session(session)) => Some(Item::Session(session.id.clone())),
        Some(Target::Account(account)) => Some(Item::Account(account.id)),
        Some(Target::Flow(flow)) => Some(Item::Flow(flow.name.clone())),
        _ => None,
    };
    let next = needs.iter().position(|it| Some(it) == here.as_ref()).map_or(0, |at| (at + 1) % needs.len());
    needs.into_iter().nth(next)
}

fn go_to(app: &mut App, item: Item) {
    if let Item::Session(id) = &item
        && let Some(session) = app.store.sessions.get(id).cloned()
    {
        return super::sessions::reveal(app, &session);
    }
    app.inbox.list.want(item);
    app.show(Screen::Inbox);
}
