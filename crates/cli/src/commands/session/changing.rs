//! The commands that change a session.

use std::path::PathBuf;

use agentboard_client::Client;
use agentboard_model::{Result, SessionChange, SessionId};
use clap::{ArgGroup, Subcommand};

use super::{
    making::{Arguments, arguments},
    print,
};
use crate::{
    commands::{Context, absolute},
    output,
};

#[derive(Subcommand)]
pub enum Command {
    /// Give it a title, which then stays
    Rename { id: SessionId, title: String },
    /// Change its group, place or notes; or its agent, folder or arguments, which restarts it
    #[command(group(ArgGroup::new("change").required(true).multiple(true)))]
    Set {
        id: SessionId,
        /// An empty one takes it out of its group
        #[arg(long, group = "change")]
        group: Option<String>,
        /// List it above this one
        #[arg(long, group = "change", value_name = "ID")]
        before: Option<SessionId>,
        #[arg(long, group = "change")]
        notes: Option<String>,
        /// Mark it to come back to, or as seen
        #[arg(long, group = "change", value_name = "BOOL")]
        unseen: Option<bool>,
        /// An agent or an account; another agent begins a new conversation
        #[arg(long, group = "change")]
        agent: Option<String>,
        #[arg(long, group = "change", value_name = "PATH")]
        dir: Option<PathBuf>,
        /// For its agent, as a shell would split them
        #[arg(long, group = "change", allow_hyphen_values = true, value_parser = arguments)]
        args: Option<Arguments>,
    },
    /// End it and put it away; its conversation and its worktree stay
    Archive { id: SessionId },
    /// Have the watchdog restart it if it fails
    Critical {
        id: SessionId,
        /// No longer
        #[arg(long)]
        off: bool,
    },
    /// Keep other agents from messaging it and reading it
    Private {
        id: SessionId,
        /// No longer
        #[arg(long)]
        off: bool,
    },
}

impl Command {
    pub fn run(self, client: &Client, context: &Context) -> Result<()> {
        let nothing = SessionChange::default();
        match self {
            Self::Rename { id, title } => {
                let change = SessionChange { title: Some(title), ..nothing };
                context.show(&client.change_session(&id, &change)?, |session| output::say(&session.title));
            }
            Self::Set { id, group, before, notes, unseen, agent, dir, args } => {
                let group = group.map(|name| Some(name).filter(|name| !name.is_empty()));
                let (dir, args) = (dir.as_deref().map(absolute).transpose()?, args.map(|it| it.0));
                if let Some(other) = &before {
                    client.session(other)?;
                }
                let mut session = client.change_session(
                    &id,
                    &SessionChange { group, notes, unseen, agent, dir, args, ..nothing },
                )?;
                if before.is_some() {
                    session = client.move_session(&id, before)?;
                }
                context.show(&session, |session| print::details(session, None));
            }
            Self::Archive { id } => {
                let change = SessionChange { archived: Some(true), ..nothing };
                context.show(&client.change_session(&id, &change)?, |_| {
                    output::say("Archived.");
                    output::hint(format!("`agentboard session restore {id}` brings it back."));
                });
            }
            Self::Critical { id, off } => {
                let said = if off {
                    "It is not restarted if it fails."
                } else {
                    "The watchdog restarts it if it fails."
                };
                let change = SessionChange { critical: Some(!off), ..nothing };
                context.show(&client.change_session(&id, &change)?, |_| output::say(said));
            }
            Self::Private { id, off } => {
                let change = SessionChange { accepts_messages: Some(off), ..nothing };
                context.show(&client.change_session(&id, &change)?, |session| {
                    let can = if session.accepts_messages { "can" } else { "cannot" };
                    output::say(format!("Other agents {can} message or read it."))
                });
            }
        }
        Ok(())
    }
}
