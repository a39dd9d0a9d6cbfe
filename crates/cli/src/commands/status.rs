//! `agentboard status`. A prompt runs it all the time, so it starts no daemon, prints no warnings and does not wait.

use std::{sync::mpsc, thread, time::Duration};

use agentboard_client::Client;
use agentboard_model::Result;

use super::Context;
use crate::output;

const PATIENCE: Duration = Duration::from_secs(2);

pub fn run(context: &Context) -> Result<()> {
    let (sender, answer) = mpsc::channel();
    thread::spawn(move || {
        sender.send(Client::find(drop).and_then(|found| found.map(|it| it.tally()).transpose()))
    });
    let (tally, otherwise) = match answer.recv_timeout(PATIENCE) {
        Ok(tally) => (tally?, "■ not running"),
        Err(_) => (None, "✕ not answering"),
    };
    context.show(&tally, |tally| output::say(tally.map_or(otherwise.into(), |it| it.to_string())));
    Ok(())
}
