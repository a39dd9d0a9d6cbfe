use agentboard_client::Client;
use agentboard_model::{
    AllowAll, Answer, Approval, ApprovalId, Result,
    text::{inert, one_line},
};
use anstream::println;
use clap::Subcommand;

use super::{Context, connect};
use crate::output::{self, BAD, BOLD, DIM, styled};

#[derive(Subcommand)]
pub enum Command {
    /// List what agents are waiting to be allowed
    List,
    /// Let the agent do it, this once
    Allow {
        #[arg(required_unless_present = "all")]
        id: Option<ApprovalId>,
        /// Also add rules that allow the same in its project from now on
        #[arg(long)]
        always: bool,
        /// Allow all that are pending, except those that are dangerous or about trust or a plan
        #[arg(long, conflicts_with_all = ["id", "always"])]
        all: bool,
    },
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
                return pending(&client, context)
                    .map(|pending| context.show(&pending, |pending| list(pending)));
            }
            Self::Allow { id: None, .. } => return allow_all(&client, context),
            Self::Allow { id: Some(id), always, .. } => (id, Answer { allow: true, reason: None, always }),
            Self::Deny { id, reason } => (id, Answer { allow: false, reason, always: false }),
        };
        context.show(&client.answer(&id, &answer)?, |approval| {
            output::say(format!("Approval {id} {}.", approval.state));
            let added = approval.rules.iter().filter(|_| answer.always);
            added.for_each(|rule| output::say(format!("Added the rule `{rule}`.")));
        });
        Ok(())
    }
}

fn pending(client: &Client, context: &Context) -> Result<Vec<Approval>> {
    let mut pending = client.approvals()?;
    if let Some(project) = context.project() {
        let (slug, sessions) = (client.project(project)?.file.slug, client.sessions()?);
        pending
            .retain(|it| sessions.iter().any(|of| of.id == it.session && of.project.as_ref() == Some(&slug)));
    }
    Ok(pending)
}

fn allow_all(client: &Client, context: &Context) -> Result<()> {
    let seen =
        AllowAll { approvals: pending(client, context)?.into_iter().map(|approval| approval.id).collect() };
    context.show(&client.allow_all(&seen)?, |all| {
        all.allowed
            .iter()
            .for_each(|it| output::say(format!("Allowed {}: {}", it.id, one_line(&it.text, 100))));
        if !all.left.is_empty() {
            output::say("These have to be answered one by one:");
        }
        if !all.left.is_empty() || all.allowed.is_empty() {
            list(&all.left);
        }
    });
    Ok(())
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
