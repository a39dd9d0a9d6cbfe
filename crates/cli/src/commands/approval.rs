use agentboard_model::{Answer, Approval, ApprovalId, Result, text::inert};
use anstream::println;
use clap::Subcommand;

use super::{Context, connect};
use crate::output::{self, BAD, BOLD, DIM, styled};

#[derive(Subcommand)]
pub enum Command {
    /// List what agents are waiting to be allowed
    List,
    /// Let the agent do it, this once
    Allow { id: ApprovalId },
    /// Refuse; the agent carries on without it
    Deny {
        id: ApprovalId,
        /// Tell the agent why
        #[arg(long)]
        reason: Option<String>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        let (id, answer) = match self {
            Self::List => {
                return client.approvals().map(|pending| context.show(&pending, |pending| list(pending)));
            }
            Self::Allow { id } => (id, Answer { allow: true, reason: None }),
            Self::Deny { id, reason } => (id, Answer { allow: false, reason }),
        };
        context.show(&client.answer(&id, &answer)?, |approval| {
            output::say(format!("Approval {id} {}.", approval.state))
        });
        Ok(())
    }
}

/// Each request is shown whole: what is cut off is where the harm would hide.
pub fn list(approvals: &[Approval]) {
    for approval in approvals {
        let from =
            approval.task.as_ref().map_or(format!("session {}", approval.session), ToString::to_string);
        let danger = if approval.dangerous { styled(BAD.bold(), "  dangerous") } else { String::new() };
        println!(
            "{}  {}{danger}",
            styled(BOLD, &approval.id),
            styled(DIM, format!("{from}, {}", approval.tool))
        );
        inert(&approval.text).lines().for_each(|line| println!("  {line}"));
    }
    output::hint(match approvals {
        [] => "Nothing is waiting for approval.".into(),
        [only] => format!("Answer with `agentboard approval allow {}`, or `deny`.", only.id),
        _ => "Answer with `agentboard approval allow ID`, or `deny`.".into(),
    });
}
