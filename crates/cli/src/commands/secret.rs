use std::{
    io::{self, IsTerminal, Read},
    time::Duration,
};

use agentboard_model::{Context as _, Error, NewSecret, Result, Secret, require_secret_name, text::listed};
use agentboard_os::tty;
use clap::Subcommand;

use super::{Context, connect, read_text};
use crate::output::{self, BOLD, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// List their names, and what uses each
    List,
    /// Save one in the system's keychain: typed unseen, or read from standard input
    Set {
        /// Such as NPM_TOKEN. A flow's command gets it as $NAME
        name: String,
        /// Take it from this variable of the daemon's instead, which no agent then gets
        #[arg(long, value_name = "VARIABLE")]
        env: Option<String>,
        /// Take it from what this shell line prints instead
        #[arg(long, value_name = "LINE", conflicts_with = "env")]
        command: Option<String>,
    },
    /// Remove one, from the keychain too
    Remove { name: String },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::List => context.show(&connect()?.secrets()?, |secrets| table(secrets)),
            Self::Set { name, env, command } => {
                require_secret_name(&name)?;
                let is_given = env.is_none() && command.is_none();
                let value = is_given
                    .then(|| if io::stdin().is_terminal() { ask(&name) } else { read_text("-".as_ref()) })
                    .transpose()?;
                let secret = connect()?.save_secret(&name, &NewSecret { value, env, command })?;
                context
                    .show(&secret, |it| output::say(format!("Saved {name}. Its source is {}.", it.source)));
            }
            Self::Remove { name } => {
                context.show(&connect()?.remove_secret(&name)?, |it| removed(&name, &it.used_by))
            }
        }
        Ok(())
    }
}

pub fn removed(name: &str, users: &[String]) {
    output::say(format!("Removed {name}."));
    users.iter().for_each(|user| output::warn(format!("It is still named by {user}.")));
}

/// One line, which a terminal does not show.
pub fn ask(what: &str) -> Result<String> {
    let action = format!("read {what}");
    if !io::stdin().is_terminal() {
        return io::stdin().lines().next().unwrap_or(Ok(String::new())).context(action);
    }
    let line = rpassword::prompt_password(format!("{what} (not shown): ")).context(&action)?;
    if !rest_of_paste().context(action)?.trim_ascii().is_empty() {
        return Err(Error::usage("That has more than one line, so nothing was saved.")
            .hint("Give it from a file: `agentboard secret set NAME < FILE`."));
    }
    Ok(line)
}

/// Left unread, the shell would show it and run it.
fn rest_of_paste() -> io::Result<Vec<u8>> {
    let _raw = tty::Raw::enter()?;
    let (mut rest, mut part) = (Vec::new(), [0; 8192]);
    while tty::has_keys(Duration::from_millis(100))
        && let Ok(count @ 1..) = io::stdin().read(&mut part)
    {
        rest.extend(&part[..count]);
    }
    Ok(rest)
}

fn table(secrets: &[Secret]) {
    if secrets.is_empty() {
        return output::hint("There is no secret yet. `agentboard secret set NAME` saves one.");
    }
    let row =
        |it: &Secret| [(BOLD, it.name.clone()), (PLAIN, it.source.clone()), (PLAIN, listed(&it.used_by))];
    output::table(["SECRET", "FROM", "USED BY"], secrets.iter().map(row));
}
