//! What a person makes of a task's work: a reply, or a merge.

use std::sync::{Arc, OnceLock};

use agentboard_client::{Client, TaskAction};
use agentboard_model::{
    Action, FollowUp, NewComment, NewFlag, Stage, Task,
    review::{self, Changes},
    text::counted,
};

use super::{
    reviewing::{open_then, version_read},
    tasks,
};
use crate::{
    app::App,
    dialogs::{Dialog, Field},
    jobs::Job,
    text, theme,
};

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
    // If only the second of two calls fails, trying again must not post the comment again.
    let posted = Arc::new(OnceLock::new());
    let dialog = Dialog::form(format!("Reply to {id}"), vec![Field::text("", "")], move |values| {
        let (text, name, back, posted) = (values.text(0), task.name(), back.clone(), posted.clone());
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
            let Some(status) = back else { return client.act(project, &name.id, &action) };
            if posted.get() != Some(&text) {
                client.act(project, &name.id, &action).map(|_| drop(posted.set(text)))?;
            }
            Ok(client.set_status(project, &name.id, status)?.task)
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
