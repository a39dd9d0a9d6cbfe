//! Reading a task's work, commenting on it, and merging it.

use std::sync::Arc;

use agentboard_client::{Client, TaskAction};
use agentboard_model::{
    Action, FollowUp, NewComment, NewFlag, Result, Stage, Task, TaskName,
    review::{self, Changes, LineComment},
    text::counted,
};

use super::{on, tasks};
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
        (Command::Open | Command::Comment, _) if task.actions.contains(&Action::Send) => {
            on(review.comment_here()?, comment)
        }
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

fn open_then(app: &mut App, task: Arc<Task>, then: fn(&mut App, Arc<Task>)) {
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
            let trouble = diff.as_ref().err().map(text::told);
            diff.unwrap_or(Some(Diff::default())).into_iter().for_each(|diff| review.diff = diff);
            review.tell(&task, trouble);
        }
        self.arrange_review();
    }

    fn arrange_review(&mut self) {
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

/// What words to a task mean depends on where it stands.
pub fn reply(app: &mut App, task: Arc<Task>) {
    // Comments on lines are sent with the changes that they are about.
    if app.review.is_none() && app.comments.get(&task.name()).is_some_and(|it| !it.is_empty()) {
        return open_then(app, task, reply);
    }
    let (id, to) = (task.fields.id.clone(), version_read(app, &task));
    let can = |action| task.actions.contains(&action);
    let comments = app.comments.get(&task.name()).cloned().filter(|_| to.is_some()).unwrap_or_default();
    let back = app
        .store
        .project(&task.project)
        .and_then(|it| it.file.status_for(Stage::Todo).or(it.file.status_for(Stage::Backlog)));
    let back = back.filter(|_| task.fields.handed_in.is_some()).map(str::to_owned);
    let (sends, follows, is_flagged) = (can(Action::Send), can(Action::FollowUp), task.fields.blocked);
    let about: String = match () {
        () if sends && comments.is_empty() => "It goes to its agent, which carries on.".into(),
        () if sends => {
            format!("It goes to its agent with your {} on lines.", counted(comments.len(), "comment"))
        }
        () if follows => "A new task carries on its conversation.".into(),
        () if is_flagged => "It is kept as a comment, and clears the flag.".into(),
        () if back.is_some() => "It goes back with your comment, for an agent to take again.".into(),
        () => "It is kept as a comment.".into(),
    };
    let about = task
        .question
        .iter()
        .flat_map(|it| text::lines(it, theme::needs_you()))
        .chain([text::line(about, theme::dim())])
        .collect();
    let dialog = Dialog::form(format!("Reply to {id}"), vec![Field::text("", "")], move |values| {
        let (text, name, back) = (values.text(0), task.name(), back.clone());
        let action = match to.clone() {
            Some(to) if sends => {
                TaskAction::Review(review::Review { to, text: text.clone(), comments: comments.clone() })
            }
            _ if follows && !sends => TaskAction::FollowUp(FollowUp { text: text.clone() }),
            _ => TaskAction::Comment(NewComment { text: text.clone(), send: sends }),
        };
        let is_review = matches!(action, TaskAction::Review(_));
        let work = move |client: &Client| {
            let project = Some(name.project.as_str());
            if is_flagged && !sends && !follows {
                return Ok(client
                    .flag(project, &name.id, &NewFlag { blocked: false, comment: Some(text) })?
                    .task);
            }
            let task = client.act(project, &name.id, &action)?;
            back.map_or(Ok(task), |status| Ok(client.set_status(project, &name.id, status)?.task))
        };
        Job::new(work, move |app, task| {
            if is_review {
                app.comments.remove(&task.name());
                app.arrange_review();
            }
            tasks::tell(app, task);
        })
    });
    app.open(dialog.about(about));
}

/// What is merged is the work that was on show, or that this dialog tells of.
pub fn merge(app: &mut App, task: Arc<Task>) {
    let (name, read, has_run) = (task.name(), version_read(app, &task), task.run.is_some());
    let work =
        move |client: &Client| if has_run { client.changes(&name, false) } else { Ok(Changes::default()) };
    app.start(Job::new(work, |app, changes| {
        let unsent = app.comments.get(&task.name()).filter(|it| !it.is_empty());
        let conflicts = changes
            .conflicts
            .iter()
            .filter(|it| !it.is_empty())
            .map(|_| "It conflicts with its target, and its agent will be told.".into());
        let warnings = unsent
            .map(|it| format!("You have not sent {}.", counted(it.len(), "comment")))
            .into_iter()
            .chain(conflicts);
        let what = task.run.as_ref().map_or("Each of its tasks that is ready".into(), |run| {
            format!(
                "{}, +{} −{}, onto {}",
                counted(changes.files.len(), "file"),
                run.added,
                run.removed,
                run.target
            )
        });
        let about = [text::line(what, theme::PLAIN)]
            .into_iter()
            .chain(warnings.map(|it: String| text::line(it, theme::needs_you())))
            .collect();
        let (title, to) =
            (format!("Merge {}", task.fields.id), read.or(Some(changes.to)).filter(|to| !to.is_empty()));
        let dialog = Dialog::form(title, vec![Field::text("Message", &changes.message)], move |values| {
            let message = values.given(0).filter(|it| it != changes.message.trim());
            tasks::act(&task, TaskAction::Merge(review::Merge { to: to.clone(), message }))
                .long(format!("Merging {}…", task.fields.id))
        });
        app.open(dialog.about(about));
    }));
}
