//! Ways to a task's files.

use agentboard_client::{Client, TaskAction};
use agentboard_model::{Error, Result, TaskId};
use clap::Subcommand;

use super::print::explained;
use crate::{
    commands::{Context, branch, session},
    output::{self, Progress},
};

#[derive(Subcommand)]
pub enum Command {
    /// Print the folder that a task works in; what you change there joins its work
    Path { id: TaskId },
    /// Open its agent's terminal here; Ctrl+Q detaches
    Attach { id: TaskId },
    /// Open a shell in its folder
    Shell { id: TaskId },
    /// Open that folder in your editor
    Open { id: TaskId },
    /// Run the project's dev command there, and print its link
    Preview {
        id: TaskId,
        /// End it
        #[arg(long)]
        stop: bool,
    },
    /// Show a task's work in your own checkout
    Try {
        #[arg(required_unless_present = "back")]
        id: Option<TaskId>,
        /// Return to where your checkout was
        #[arg(long)]
        back: bool,
    },
}

impl Command {
    pub fn run(self, client: &Client, context: &Context) -> Result<()> {
        let project = context.project();
        let act = |id: &TaskId, action, news: &str| {
            client
                .act(project, id, &action)
                .map(|task| context.show(&task, |_| output::say(format!("{id}: {news}"))))
        };
        match self {
            Self::Path { id } => client
                .path_of(project, &id)
                .map(|it| context.show(&it, |it| output::raw(&format!("{}\n", it.text)))),
            Self::Attach { id } => {
                let task = client.task(project, &id)?;
                let none = || Error::refused(format!("{id} has no agent here. {}", explained(&task)));
                session::watch(
                    client,
                    task.run.as_ref().and_then(|run| run.session.as_ref()).ok_or_else(none)?,
                )
            }
            Self::Shell { id } => {
                let shell = client.open_shell(project, &id)?;
                if context.json {
                    context.show(&shell, |_| {})
                } else {
                    session::watch(client, &shell.id)?
                }
                Ok(())
            }
            Self::Open { id } => act(&id, TaskAction::Editor, "Opened."),
            Self::Preview { id, stop: true } => {
                act(&id, TaskAction::EndPreview, "No preview of it is running now.")
            }
            Self::Preview { id, .. } => {
                let progress = Progress::new("Waiting for the dev command to listen.");
                let task = client.act(project, &id, &TaskAction::Preview)?;
                drop(progress);
                context.show(&task, |task| {
                    task.run.iter().flat_map(|run| &run.preview).for_each(|it| output::say(&it.url))
                });
                Ok(())
            }
            Self::Try { id: Some(id), back: false } => act(
                &id,
                TaskAction::Try,
                "Your checkout shows its work. `agentboard task try --back` returns.",
            ),
            Self::Try { id, .. } => {
                let project =
                    id.map_or_else(|| context.slug(client), |id| Ok(client.task(project, &id)?.project))?;
                client.go_back(&project).map(|state| context.show(&state, branch::now_on))
            }
        }
    }
}
