//! What can be done with a group.

use std::sync::Arc;

use agentboard_model::{Group, GroupChange, group};

use super::{making, on};
use crate::{
    app::{App, Deed},
    commands::Command,
    dialogs::{Choice, Dialog, Field},
    jobs::Job,
    screens::Screen,
    text, theme,
};

const INHERITED: &str = "none of its own";

pub fn plan(command: Command, group: Group) -> Option<Deed> {
    let act: fn(&mut App, Group) = match command {
        Command::Rename => rename,
        Command::Edit => edit,
        Command::Move => move_into,
        Command::MoveUp => |app, group| reorder(app, group, -1),
        Command::MoveDown => |app, group| reorder(app, group, 1),
        Command::Delete => delete,
        _ => return None,
    };
    on(group, act)
}

fn change(name: &str, change: GroupChange) -> Job {
    let name = name.to_owned();
    Job::new(
        move |client| client.change_group(&name, &change),
        |app, group| {
            app.tree.reveal_group(&group.name);
            app.show(Screen::Sessions);
        },
    )
}

fn renamed(name: String) -> GroupChange {
    GroupChange { name: Some(name), ..GroupChange::default() }
}

pub fn new(app: &mut App) {
    let inside = app.tree.group().map(|name| format!("{name}/")).unwrap_or_default();
    let dialog = Dialog::form("New group", vec![Field::line("Name", inside)], |values| {
        change(&values.text(0), GroupChange::default())
    });
    app.open(dialog.about(vec![text::line(
        "A slash nests it, as in work/billing. Ctrl+U clears the line.",
        theme::dim(),
    )]));
}

fn rename(app: &mut App, group: Group) {
    let fields = vec![Field::line("Name", &group.name)];
    app.open(Dialog::form("Rename the group", fields, move |values| {
        change(&group.name, renamed(values.text(0)))
    }));
}

/// Offers those that `admits`, and no group.
pub fn choose(
    app: &mut App,
    title: &str,
    admits: impl Fn(&str) -> bool,
    job: impl Fn(Option<String>) -> Job + Send + Sync + 'static,
) {
    let (names, job) = (
        app.store.groups.iter().filter(|it| admits(&it.name)).map(|it| Some(it.name.clone())),
        Arc::new(job),
    );
    let choice = |name: Option<String>| {
        let job = job.clone();
        Choice::new(name.clone().unwrap_or("No group".into()), "", move |app| app.start(job(name)))
    };
    app.open(Dialog::picker(title, names.chain([None]).map(choice).collect()));
}

fn move_into(app: &mut App, Group { name, .. }: Group) {
    let (title, own) = (format!("Move {name} into"), name.clone());
    choose(
        app,
        &title,
        |other| group::beneath(other, &own).is_none(),
        move |outer| change(&name, renamed(format!("{}/{}", outer.unwrap_or_default(), group::label(&name)))),
    );
}

fn reorder(app: &mut App, Group { name, .. }: Group, step: isize) {
    let mut beside = app.store.groups.iter().filter(|it| group::parent(&it.name) == group::parent(&name));
    let place = beside.position(|it| it.name == name).map(|at| at.saturating_add_signed(step));
    app.start(change(&name, GroupChange { place, ..GroupChange::default() }));
}

fn delete(app: &mut App, Group { name, .. }: Group) {
    let about = text::line(
        "Its settings go for good. Its sessions and tasks stay, one level further out.",
        theme::PLAIN,
    );
    let dialog = Dialog::confirm(format!("Delete the group {name}?"), "Delete", |app| {
        app.start(Job::new(
            move |client| client.remove_group(&name),
            |app, group| {
                app.say(format!("Deleted the group {}.", group.name));
                // Undo must not reach past it unannounced.
                app.undo.push(Box::new(|| Job::saying(|_| Ok("Deleting a group cannot be undone.".into()))));
            },
        ));
    });
    app.open(dialog.about(vec![about]));
}

fn edit(app: &mut App, group: Group) {
    making::with_seats(app, move |app, mut seats| {
        seats.insert(0, INHERITED.into());
        seats.extend(group.account.clone().filter(|own| !seats.contains(own)));
        let files: Vec<String> = group.env_files.iter().map(|file| text::path(file)).collect();
        let fields = vec![
            Field::line("Folder", group.dir.as_deref().map(text::path).unwrap_or_default())
                .hint("Where its sessions start"),
            Field::one_of("Account", seats, group.account.as_deref()),
            Field::line("Tasks at once", group.parallel.map(|most| most.to_string()).unwrap_or_default())
                .hint("No limit"),
            Field::text("Environment files", &files.join("\n")).hint("One on each line"),
        ];
        app.open(Dialog::form(format!("The group {}", group.name), fields, move |values| {
            let name = group.name.clone();
            Job::quiet(move |client| {
                let files = values
                    .text(3)
                    .lines()
                    .map(str::trim)
                    .filter(|it| !it.is_empty())
                    .map(making::path)
                    .collect();
                client.change_group(
                    &name,
                    &GroupChange {
                        dir: Some(values.given(0).as_deref().map(making::path)),
                        account: Some(values.given(1).filter(|it| it != INHERITED)),
                        parallel: Some(values.number(2)?.unwrap_or(0)),
                        env_files: Some(files),
                        ..GroupChange::default()
                    },
                )
            })
        }));
    });
}
