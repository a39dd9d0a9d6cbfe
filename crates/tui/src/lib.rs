//! The terminal app. One thread keeps the state and draws; all that waits is done in the background.

mod actions;
mod app;
mod background;
mod canvas;
mod commands;
mod dialogs;
mod input;
mod jobs;
mod keymap;
mod list;
mod screens;
mod terminal;
mod text;
mod theme;

use std::{
    io::{self, IsTerminal},
    sync::mpsc::{Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use agentboard_client::Client;
use agentboard_model::{Context, Error, Result};
pub use keymap::require_binding;
pub use terminal::Terminal;

use crate::{
    app::App,
    background::{Background, Message},
};

/// However much comes in, a frame is drawn this often.
const FRAME: Duration = Duration::from_millis(8);

/// `project` is the one that the board opens on.
pub fn run(project: Option<&str>) -> Result<()> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Error::refused("The terminal app needs a terminal.").hint(
            "Over SSH, use `ssh -t`. In a script, use `agentboard status` or `agentboard session list`.",
        ));
    }
    let client = Client::connect(drop)?;
    let project = project.map(|name| client.project(name)).transpose()?.map(|it| it.file.slug);
    let (background, messages) = Background::start(client).context("start the terminal app")?;
    let mut app = App::new(background, project);
    app.read_settings();
    let mut terminal = Terminal::take(app.mouse).context("take over the terminal")?;
    app.background.listen();
    serve(&mut app, &mut terminal, &messages).context("use the terminal")
}

fn serve(app: &mut App, terminal: &mut Terminal, messages: &Receiver<Message>) -> io::Result<()> {
    while !app.is_done {
        if let Some(visit) = app.visit.take() {
            actions::visiting::pay(app, terminal, messages, visit)?;
        }
        app.watch_selection();
        terminal.draw(|buffer| screens::frame::draw(app, buffer))?;
        let first = match app.deadline() {
            Some(deadline) => messages.recv_timeout(deadline.saturating_duration_since(Instant::now())),
            None => messages.recv().map_err(RecvTimeoutError::from),
        };
        let (began, mut next) = (Instant::now(), Some(first.unwrap_or(Message::Deadline)));
        while let Some(message) = next {
            app.take(message);
            next =
                (began.elapsed() < FRAME && app.visit.is_none()).then(|| messages.try_recv().ok()).flatten();
        }
    }
    Ok(())
}
