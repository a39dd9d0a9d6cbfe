//! Leaving the app: for a session's terminal, for an editor, or for good.

use std::{
    env, io,
    process::{Command, Stdio},
    sync::{Arc, mpsc::Receiver},
};

use agentboard_client::{Client, variable};
use agentboard_config::Home;
use agentboard_model::{Context, Error, Restart, Result, Session, SessionId, text::counted};

use crate::{
    app::App,
    background::Message,
    dialogs::{Dialog, Draft},
    jobs::Job,
    screens::preview::{self, Preview},
    terminal::Terminal,
    text, theme,
};

pub enum Visit {
    Session(SessionId),
    Settings,
    /// The app was stopped, and the shell has had the terminal.
    Over,
}

/// One that has ended is first started again, in its conversation. A task's is not: that is a retry.
pub fn attach(app: &mut App, session: Arc<Session>) {
    let visit = |app: &mut App, session: Session| app.visit = Some(Visit::Session(session.id));
    match (preview::require_other(&session.id), &session.exit, &session.task) {
        (Err(error), ..) => app.fail(&error),
        (_, None, _) => app.visit = Some(Visit::Session(session.id.clone())),
        (_, _, Some(task)) => app.say(format!("The session of {task} has ended. {}", session.reason)),
        _ => {
            app.start(Job::new(move |client| client.restart_session(&session.id, &Restart::default()), visit))
        }
    }
}

/// Returns when the user is back.
pub fn pay(
    app: &mut App,
    terminal: &mut Terminal,
    messages: &Receiver<Message>,
    visit: Visit,
) -> io::Result<()> {
    app.background.pause();
    let outcome = match &visit {
        Visit::Session(id) => show_session(terminal, id),
        Visit::Settings => edit_settings(terminal),
        Visit::Over => Ok(()),
    };
    if matches!(visit, Visit::Settings) {
        app.read_settings();
    }
    terminal.take_again(app.mouse)?;
    (app.held, app.first_key, app.preview) = (None, None, Preview::default());
    outcome.err().iter().for_each(|error| app.fail(error));
    let missed: Vec<_> = messages
        .try_iter()
        .filter(|it| !matches!(it, Message::Input(_) | Message::Interrupt | Message::Continued))
        .collect();
    missed.into_iter().for_each(|message| app.take(message));
    app.background.listen();
    app.background.follow();
    Ok(())
}

/// In a process of its own, so that nothing of it is still reading keys afterwards.
fn show_session(terminal: &mut Terminal, id: &SessionId) -> Result<()> {
    let mut program = Command::new(env::args_os().next().unwrap_or_default());
    program.args(["session", "attach", id.as_str()]).env("NO_COLOR", "1").stderr(Stdio::piped());
    let output = terminal.lend(&mut program, true).context("attach")?;
    match output.status.success() {
        true => Ok(()),
        false => Err(Error::failed(String::from_utf8_lossy(&output.stderr))),
    }
}

fn edit_settings(terminal: &mut Terminal) -> Result<()> {
    let (editor, file) =
        (variable("VISUAL").or(variable("EDITOR")).unwrap_or("vi".into()), Home::locate()?.config());
    let mut program = Command::new(agentboard_os::environment::Environment::current().sh());
    program.args(["-c", &format!("{editor} \"$1\""), "sh"]).arg(&file).stderr(Stdio::inherit());
    match terminal.lend(&mut program, false).context("run your editor")?.status.success() {
        true => Ok(()),
        false => Err(Error::failed(format!("`{editor}` failed."))
            .hint(format!("Set EDITOR, or edit {} yourself.", text::path(&file)))),
    }
}

pub fn reconnect(app: &mut App) {
    app.start(Job::new(|_| Client::connect(drop), |app, client| app.background.client = client));
}

pub fn quit(app: &mut App) {
    let (comments, drafts) = (app.comments.values().map(Vec::len).sum::<usize>(), app.drafts.values().next());
    let unsent = match (comments, drafts) {
        (0, None) => return app.is_done = true,
        (0, Some(Draft { title, .. })) => format!("What you wrote in “{title}”"),
        (count, _) => format!("Your review, with {},", counted(count, "comment")),
    };
    let about = text::line(format!("{unsent} has not been sent, and would be lost."), theme::PLAIN);
    app.open(Dialog::confirm("Quit?", "Quit", |app| app.is_done = true).about(vec![about]));
}
