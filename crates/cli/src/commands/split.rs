use std::path::PathBuf;

use agentboard_model::{NewTodos, Result, routing::NewSplit};
use clap::Args;

use super::{Context, connect, current_dir, read_text, task};
use crate::output::{self, Progress};

#[derive(Args)]
pub struct Split {
    /// A file with the text, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Also write them to the backlog
    #[arg(long)]
    backlog: bool,
}

impl Split {
    pub fn run(self, context: &Context) -> Result<()> {
        let new =
            NewSplit { text: read_text(&self.file)?, project: context.project.clone(), dir: current_dir() };
        let (client, progress) = (connect()?, Progress::new("Asking a light model."));
        let split = client.split(&new)?;
        drop(progress);
        split.notice.clone().into_iter().for_each(output::warn);
        if self.backlog {
            let NewSplit { project, dir, .. } = new;
            let tasks = client.add_todos(&NewTodos {
                proposals: split.tasks,
                project,
                dir,
                backlog: true,
                ..NewTodos::default()
            })?;
            context.show(&tasks, |tasks| task::table(tasks));
            return Ok(());
        }
        context.show(&split, |split| {
            for task in &split.tasks {
                output::say(format!("- {}", task.title));
                task.description.lines().for_each(|line| output::say(format!("  {line}")));
            }
            output::hint("Nothing was written. With --backlog these become tasks.");
        });
        Ok(())
    }
}
