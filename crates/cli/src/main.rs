//! The `agentboard` binary: the CLI, the daemon, the holder, the hook and the ACP bridge.

mod attach;
mod commands;
mod output;

use std::{env, process::ExitCode, time::Duration};

use agentboard_agents::acp;
use agentboard_sandbox::inside;
use agentboard_terminal::{holder, hook};
use clap::Parser;

fn main() -> ExitCode {
    agentboard_os::process::keep_streams();
    // These come before any parsing: what lasts as long as a session must stay small, and a hook must never fail.
    let mut arguments = env::args_os().skip(1);
    match (arguments.next().and_then(|first| first.into_string().ok()).as_deref(), arguments.next()) {
        (Some("holder"), Some(folder)) => holder::run(folder.into()),
        (Some("acp"), Some(spec)) => acp::run(spec.as_ref()),
        (Some(inside::COMMAND), _) => inside::run(&Vec::from_iter(env::args().skip(2))),
        (Some("hook"), flag) => {
            let seconds = flag.and_then(|flag| flag.to_str()?.strip_prefix("--wait=")?.parse().ok());
            hook::run(seconds.map(Duration::from_secs));
            ExitCode::SUCCESS
        }
        _ => {
            commands::Cli::parse().run().map_or_else(|error| output::failure(&error), |()| ExitCode::SUCCESS)
        }
    }
}
