//! Quitting. The daemon and its agents do not need the app, so the user says what becomes of those at work.

use agentboard_client::Client;
use agentboard_model::{QueueChange, Result, State, text::counted};
use tauri::AppHandle;
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogResult};

const LEAVE: &str = "Leave them working";
const STOP: &str = "Stop them";

pub fn quit(app: &AppHandle) -> Result<()> {
    let found = Client::find(drop).ok().flatten().and_then(|client| Some((client.tally().ok()?, client)));
    if let Some((tally, client)) = found.filter(|(tally, _)| tally.working > 0) {
        let text = format!(
            "{} at work, and can go on without this app.\n\nStopping pauses the queue and keeps all work. Resume it when you are back.",
            counted(tally.working, "agent") + if tally.working == 1 { " is" } else { " are" }
        );
        let buttons = MessageDialogButtons::YesNoCancelCustom(LEAVE.into(), STOP.into(), "Cancel".into());
        match app.dialog().message(text).title("Quit agentboard").buttons(buttons).blocking_show_with_result()
        {
            MessageDialogResult::Custom(chosen) if chosen == LEAVE => {}
            MessageDialogResult::Custom(chosen) if chosen == STOP => stop_agents(&client)?,
            _ => return Ok(()),
        }
    }
    app.exit(0);
    Ok(())
}

fn stop_agents(client: &Client) -> Result<()> {
    client.change_queue(&QueueChange { paused: Some(true), ..QueueChange::default() })?;
    let sessions = client.sessions()?;
    // What runs in the user's tmux is theirs to end.
    let own = sessions.iter().filter(|it| it.task.is_none() && it.pane.is_none());
    let at_work = own.filter(|it| matches!(it.state, State::Starting | State::Working));
    // One that cannot be stopped does not keep the others running.
    Vec::from_iter(at_work.map(|session| client.stop_session(&session.id).map(drop))).into_iter().collect()
}
