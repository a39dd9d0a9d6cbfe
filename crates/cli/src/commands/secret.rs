use std::io::{self, IsTerminal};

use agentboard_model::{Context as _, NewSecret, Result, Secret, require_secret_name, text::listed};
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
                    .show(&secret, |it| output::say(format!("Saved {name}. It comes from {}.", it.source)));
            }
            Self::Remove { name } => context.show(&connect()?.remove_secret(&name)?, |secret| {
                output::say(format!("Removed {name}."));
                secret.used_by.iter().for_each(|user| output::warn(format!("It is still named by {user}.")));
            }),
        }
        Ok(())
    }
}

/// One line, which a terminal does not show.
pub fn ask(what: &str) -> Result<String> {
    let line = if io::stdin().is_terminal() {
        rpassword::prompt_password(format!("{what}: "))
    } else {
        io::stdin().lines().next().unwrap_or(Ok(String::new()))
    };
    line.context(format!("read {what}"))
}

fn table(secrets: &[Secret]) {
    if secrets.is_empty() {
        return output::hint("There is no secret yet. `agentboard secret set NAME` saves one.");
    }
    let row =
        |it: &Secret| [(BOLD, it.name.clone()), (PLAIN, it.source.clone()), (PLAIN, listed(&it.used_by))];
    output::table(["SECRET", "FROM", "USED BY"], secrets.iter().map(row));
}
