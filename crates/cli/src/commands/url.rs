use std::io::{self, IsTerminal};

use agentboard_model::{NewSignInLink, Result, Time};
use clap::Args;

use super::{Context, connect};
use crate::output;

#[derive(Args)]
pub struct Url {
    /// The address at which the browser reaches agentboard, such as a proxy's. It is allowed from then on
    #[arg(long, value_name = "ADDRESS")]
    at: Option<String>,
    /// That browser can only look, as for a screen on a wall
    #[arg(long)]
    read_only: bool,
    /// After how long that browser is signed out, such as 12h or 30d [default: never]
    #[arg(long, value_name = "SPAN", value_parser = super::token::from_now)]
    expires: Option<Time>,
}

impl Url {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self { at, read_only, expires } = self;
        context.show(&connect()?.sign_in_link(&NewSignInLink { at, read_only, expires })?, |link| {
            output::say(&link.url);
            let until = expires.map(|time| format!(" until {}", time.local_stamp())).unwrap_or_default();
            output::hint(format!(
                "It works once, within ten minutes. That browser then stays signed in{until}."
            ));
        });
        Ok(())
    }
}

/// Prints the link and, for a person at a terminal, opens it.
pub fn open_in_browser(url: &str) {
    output::say(format!("The web app: {url}"));
    if !io::stdout().is_terminal() {
        return;
    }
    // `BROWSER` is how a remote editor or a person names the one to use.
    let opened = match std::env::var("BROWSER").ok().filter(|browser| !browser.is_empty()) {
        Some(browser) => open::with_detached(url, browser),
        None => open::that_detached(url),
    };
    if opened.is_err() {
        output::hint("No browser could be opened from here. Open that link yourself.");
    }
}
