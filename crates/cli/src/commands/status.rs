//! `agentboard status`. A prompt runs it all the time, so it starts no daemon and prints no warnings.

use agentboard_client::Client;
use agentboard_model::Result;

use super::Context;
use crate::output;

pub fn run(context: &Context) -> Result<()> {
    let tally = Client::find(drop)?.map(|client| client.tally()).transpose()?;
    context.show(&tally, |tally| output::say(tally.map_or("■ not running".into(), |it| it.to_string())));
    Ok(())
}
