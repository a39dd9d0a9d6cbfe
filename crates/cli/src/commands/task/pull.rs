use std::path::PathBuf;

use agentboard_client::{Client, TaskAction};
use agentboard_model::{NewPullRequest, Result, TaskId};
use clap::Args;

use super::print::brief;
use crate::{
    commands::{Context, read_text},
    output::{self, Progress},
};

#[derive(Args)]
pub struct Pr {
    id: TaskId,
    /// [default: the task's]
    #[arg(long)]
    title: Option<String>,
    /// [default: the agent's summary, and the repository's template]
    #[arg(long, allow_hyphen_values = true)]
    body: Option<String>,
    /// Read the body from this file, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with = "body")]
    body_file: Option<PathBuf>,
    /// Open it as a draft
    #[arg(long)]
    draft: bool,
    /// Only print the body that it would have, for you to edit
    #[arg(long, conflicts_with_all = ["title", "body", "body_file", "draft"])]
    print: bool,
}

impl Pr {
    pub fn run(self, client: &Client, context: &Context) -> Result<()> {
        let Self { id, title, body, body_file, draft, print } = self;
        if print {
            let proposal = client.proposal(context.project(), &id)?;
            context
                .show(&proposal, |it| output::raw(&format!("{}\n", it.body.as_deref().unwrap_or_default())));
            return Ok(());
        }
        let new = NewPullRequest {
            title,
            body: body.or(body_file.map(|file| read_text(&file)).transpose()?),
            draft: draft.then_some(true),
            to: None,
        };
        let progress = Progress::new(id.as_str());
        let task = client.act(context.project(), &id, &TaskAction::PullRequest(new))?;
        drop(progress);
        context.show(&task, brief);
        Ok(())
    }
}
