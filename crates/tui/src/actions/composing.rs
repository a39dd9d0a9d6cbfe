//! The composer: to-do lines, and what they would become.

use std::env;

use agentboard_client::Client;
use agentboard_model::{NewProject, NewTodos, Result, Task, TodoPreview, text::counted};
use ratatui::text::{Line, Span};

use crate::{
    app::App,
    dialogs::{Dialog, Field, Found},
    jobs::Job,
    screens::Screen,
    text, theme,
};

const STARTS: [&str; 3] = ["queue", "plan first", "backlog"];
const LINES_SHOWN: usize = 5;

pub fn compose(app: &mut App, pasted: &str) {
    let (dir, is_first) = (env::current_dir().ok(), app.store.projects.is_empty());
    let holds_dir = |path: &std::path::PathBuf| dir.as_ref().is_some_and(|dir| dir.starts_with(path));
    let here = app
        .store
        .projects
        .iter()
        .filter(|it| it.path.as_ref().is_some_and(holds_dir))
        .max_by_key(|it| it.path.clone());
    let project = (app.board.project.clone().filter(|_| app.tab == Screen::Board))
        .or(here.map(|it| it.file.slug.clone()))
        .or(app.task().map(|task| task.project.clone()));
    let slugs: Vec<String> = app.store.projects.iter().map(|it| it.file.slug.clone()).collect();
    let usual = project.clone().or(slugs.first().cloned());
    let mut fields = vec![
        Field::text("To do", "").hint("One task on each line. @agent #group +project ! !! >"),
        Field::one_of("Then", STARTS.map(str::to_owned).into(), None),
        Field::one_of("Project", slugs, project.as_deref()),
    ];
    fields.truncate(if is_first { 2 } else { 3 });
    let first = dir
        .iter()
        .filter(|_| is_first)
        .map(|dir| text::line(format!("{} becomes your first project.", text::path(dir)), theme::dim()));
    let about = first.collect();
    let dialog = Dialog::form("New tasks", fields, move |values| {
        let (start, path) = (values.text(1), dir.clone());
        let new = NewTodos {
            text: values.text(0),
            plan: start == STARTS[1],
            backlog: start == STARTS[2],
            ..NewTodos::default()
        };
        let work = move |client: &Client| {
            let project = match is_first {
                true => {
                    client
                        .projects()?
                        .pop()
                        .map_or_else(
                            || client.add_project(&NewProject { path, ..NewProject::default() }),
                            Ok,
                        )?
                        .file
                        .slug
                }
                false => values.text(2),
            };
            client.add_todos(&NewTodos { project: Some(project), ..new })
        };
        Job::new(work, added)
    });
    let dialog = dialog.about(about).about_no_row();
    app.open(if is_first {
        dialog
    } else {
        dialog.looking_up(move |client, typed| foresee(client, typed, usual.clone()))
    });
    app.paste(pasted);
}

fn added(app: &mut App, tasks: Vec<Task>) {
    let Some(first) = tasks.first() else { return };
    let warning = tasks.iter().find_map(|task| task.run.as_ref()?.warning.clone());
    let added = if tasks.len() == 1 { first.fields.id.to_string() } else { counted(tasks.len(), "task") };
    app.say(format!("Added {added}. {}", warning.unwrap_or_default()));
    app.board.reveal(first);
}

fn foresee(client: &Client, typed: &str, project: Option<String>) -> Result<Found> {
    let todos = client.preview_todos(&NewTodos { text: typed.into(), project, ..NewTodos::default() })?.todos;
    let more = todos
        .len()
        .checked_sub(LINES_SHOWN + 1)
        .map(|more| text::line(format!("and {} more", more + 1), theme::dim()));
    Ok(Found { note: todos.iter().take(LINES_SHOWN).map(line).chain(more).collect(), ..Found::default() })
}

fn line(todo: &TodoPreview) -> Line<'static> {
    let markers = [
        todo.agent.as_ref().map(|agent| format!("@{agent}")),
        todo.group.as_ref().map(|group| format!("#{group}")),
        todo.model.map(|model| format!("{model} model")),
        todo.after_previous.then(|| "after the one above".into()),
    ];
    let markers = text::span(markers.into_iter().flatten().collect::<Vec<_>>().join(" "), theme::accent());
    let title = text::fit(text::line(&todo.title, theme::dim()), 44).spans;
    [vec![Span::styled("→ ", theme::dim())], title, vec!["  ".into(), markers]].concat().into()
}
