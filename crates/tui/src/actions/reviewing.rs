//! Reading a task's work, and commenting on its lines.

use std::sync::Arc;

use agentboard_client::Client;
use agentboard_model::{
    Action, Result, Task, TaskName,
    review::{Changes, LineComment},
    text::counted,
};

use super::{on, verdicts};
use crate::{
    app::{App, Deed},
    commands::Command,
    dialogs::{Dialog, Field},
    jobs::Job,
    screens::{
        diff::{self, Diff},
        review::{Review, Row},
    },
    text, theme,
};

/// The task with its body, and its changes unless they are those on show.
type Reading = (Task, Result<Option<Diff>>);

pub fn plan(app: &App, command: Command) -> Option<Deed> {
    let (review, task) = (app.review.as_ref()?, app.task()?);
    match (command, review.list.current()) {
        (Command::Open, Some(Row::File(file))) => on(*file, fold),
        (Command::Open | Command::Comment, _)
            if task.actions.contains(&Action::Send)
                && let Some(here) = review.comment_here() =>
        {
            on(here, comment)
        }
        // Without a form, the words that follow would be taken for keys.
        (Command::Comment, _) => on(task, verdicts::reply),
        (Command::SinceReview, _) if review.diff.changes.reviewed || review.since_review => {
            on((), |app, ()| {
                app.review
                    .iter_mut()
                    .for_each(|it| (it.since_review, it.read_for) = (!it.since_review, None));
            })
        }
        _ => None,
    }
}

fn read(
    client: &Client,
    name: &TaskName,
    since_review: bool,
    shown: Option<(&str, &str)>,
) -> Result<Reading> {
    let task = client.task(Some(&name.project), &name.id)?;
    let changes =
        if task.run.is_some() { client.changes(name, since_review) } else { Ok(Changes::default()) };
    let is_new = |it: &Changes| shown != Some((&it.from, &it.to));
    Ok((task, changes.map(|changes| is_new(&changes).then(|| Diff::read(client, name, changes)))))
}

pub fn open(app: &mut App, task: Arc<Task>) {
    open_then(app, task, |_, _| {});
}

pub fn open_then(app: &mut App, task: Arc<Task>, then: fn(&mut App, Arc<Task>)) {
    let name = task.name();
    app.start(Job::new(
        move |client| read(client, &name, false, None),
        move |app, reading| {
            let mut review = Review::of(task.name());
            review.read_for = Some(task.clone());
            app.review = Some(review);
            app.show_reading(reading);
            then(app, task);
        },
    ));
}

impl App {
    /// Reads the open task again if it has changed. Not under a dialog, which is about what was read.
    pub fn refresh_review(&mut self) {
        let Some(review) = self.review.as_mut().filter(|it| !it.is_reading && self.dialog.is_none()) else {
            return;
        };
        let Some(task) = self.store.tasks.get(&review.name).cloned() else {
            self.review = None;
            return;
        };
        if review.read_for.as_ref().is_some_and(|it| Arc::ptr_eq(it, &task)) {
            return;
        }
        let was_asked_for = review.read_for.replace(task).is_none();
        review.is_reading = true;
        let (name, since_review) = (review.name.clone(), review.since_review);
        let (from, to) = (review.diff.changes.from.clone(), review.diff.changes.to.clone());
        self.background.spawn(move |client| {
            let reading = read(client, &name, since_review, Some((&from, &to)));
            Box::new(move |app| {
                let Some(review) = app.review.as_mut().filter(|it| it.name == name && it.is_reading) else {
                    return;
                };
                review.is_reading = false;
                match reading {
                    Ok(reading) => {
                        if !was_asked_for
                            && matches!(&reading.1, Ok(Some(diff)) if !to.is_empty() && diff.changes.to != to)
                        {
                            app.say("Its changes are not the same any more. These are the new ones.");
                        }
                        app.show_reading(reading);
                    }
                    Err(error) => app.fail(&error),
                }
            })
        });
    }

    fn show_reading(&mut self, (task, diff): Reading) {
        if let Some(review) = &mut self.review {
            let trouble = diff.as_ref().err().map(ToString::to_string);
            diff.unwrap_or(Some(Diff::default())).into_iter().for_each(|diff| review.diff = diff);
            review.tell(&task, trouble);
        }
        self.arrange_review();
    }

    pub(super) fn arrange_review(&mut self) {
        if let Some(review) = &mut self.review {
            review.arrange(self.comments.get(&review.name).map_or(&[], Vec::as_slice));
        }
    }
}

fn fold(app: &mut App, at: usize) {
    let Some(Review { name, diff, folded, .. }) = &mut app.review else { return };
    let (name, file, from, to) =
        (name.clone(), diff.changes.files[at].clone(), diff.changes.from.clone(), diff.changes.to.clone());
    if diff.patches[at].is_some() {
        if !folded.remove(&file.path) {
            folded.insert(file.path);
        }
        return app.arrange_review();
    }
    let work = move |client: &Client| Ok((diff::read_patch(client, &name, &from, &to, &file)?, from, to));
    app.start(Job::new(work, move |app, (patch, from, to)| {
        if let Some(review) =
            app.review.as_mut().filter(|it| (&it.diff.changes.from, &it.diff.changes.to) == (&from, &to))
        {
            review.diff.patches[at] = Some(patch);
        }
        app.arrange_review();
    }));
}

/// It is kept here until all are sent. An empty one is taken away.
fn comment(app: &mut App, comment: LineComment) {
    let Some(name) = app.review.as_ref().map(|it| it.name.clone()) else { return };
    let (title, about) = (
        format!("Comment on {}:{}", comment.path, comment.line),
        vec![text::line(&comment.code, theme::dim())],
    );
    let dialog = Dialog::form(title, vec![Field::text("", &comment.text)], move |values| {
        let (name, old, text) = (name.clone(), comment.clone(), values.text(0));
        Job::new(
            |_| Ok(()),
            move |app, ()| {
                let comments = app.comments.entry(name).or_default();
                comments.retain(|it| *it != old);
                let others = comments.len();
                comments.extend((!text.is_empty()).then_some(LineComment { text, ..old }));
                let count = counted(comments.len(), "comment");
                if let Some(review) = app.review.as_mut().filter(|_| comments.len() > others) {
                    review.list.want(Row::Comment(others));
                }
                app.say(format!(
                    "{count} so far. {} sends the review to its agent.",
                    app.key_for(Command::Reply)
                ));
                app.arrange_review();
            },
        )
    });
    app.open(dialog.about(about));
}

/// The version of its work that is on show.
pub fn version_read(app: &App, task: &Task) -> Option<String> {
    app.review
        .as_ref()
        .filter(|it| it.name == task.name())
        .map(|it| it.diff.changes.to.clone())
        .filter(|to| !to.is_empty())
}
