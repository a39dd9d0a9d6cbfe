use std::path::PathBuf;

use agentboard_model::{NewClone, NewProject, Permissions, Priority, Project, ProjectChange, Result};
use clap::Subcommand;

use super::{Context, absolute, connect};
use crate::output::{self, BOLD, PLAIN, Progress};

#[derive(Subcommand)]
pub enum Command {
    /// Add a git repository as a project, or change the settings of one
    Add {
        /// A folder in the repository
        path: PathBuf,
        /// What its task ids start with [default: from its name]
        #[arg(long)]
        key: Option<String>,
        /// What to call it [default: its folder's name]
        #[arg(long)]
        name: Option<String>,
        /// Runs in each new worktree before the agent, such as "npm ci"; "" removes it
        #[arg(long, value_name = "COMMAND")]
        setup: Option<String>,
        /// Must pass before work is ready, such as "npm test"; "" removes it. It runs the agent's code as you
        #[arg(long, value_name = "COMMAND")]
        check: Option<String>,
        /// The branch that tasks start from and land on [default: the remote's default, or the current one]
        #[arg(long, value_name = "BRANCH")]
        base: Option<String>,
        /// The agent for tasks that name none
        #[arg(long)]
        agent: Option<String>,
        /// For tasks that name none: low, medium, high or urgent
        #[arg(long)]
        priority: Option<Priority>,
        /// What its agents may do without asking: ask, edits, or own for the CLI's own setting
        #[arg(long)]
        permissions: Option<Permissions>,
        /// Whether a task gets a worktree, or works in your checkout [default: true]
        #[arg(long, value_name = "true|false")]
        worktree: Option<bool>,
    },
    /// Clone a repository, and add it as a project
    Clone {
        url: String,
        /// The folder in which the clone gets a folder of its own
        #[arg(long, value_name = "PATH", default_value = ".")]
        into: PathBuf,
    },
    /// List projects
    List,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Add { path, key, name, setup, check, base, agent, priority, permissions, worktree } => {
                let [base, setup, check, agent] = [base, setup, check, agent].map(|text| text.map(Some));
                let (priority, permissions, worktree) =
                    (priority.map(Some), permissions.map(Some), worktree.map(Some));
                let settings = ProjectChange { base, setup, check, agent, priority, permissions, worktree };
                let new = NewProject { path: Some(absolute(&path)?), name, key, settings };
                context.show(&connect()?.add_project(&new)?, added);
            }
            Self::Clone { url, into } => {
                let (client, progress) = (connect()?, Progress::new("Cloning."));
                let project = client.clone_project(&NewClone { url, parent: absolute(&into)? })?;
                drop(progress);
                context.show(&project, added);
            }
            Self::List => context.show(&connect()?.projects()?, |projects| table(projects)),
        }
        Ok(())
    }
}

pub fn added(project: &Project) {
    output::fields(&[
        ("Project", Some(format!("{} (tasks are {}-1, {1}-2, …)", project.file.slug, project.file.key))),
        ("Folder", project.path.as_ref().map(|path| path.display().to_string())),
        ("Base", project.base.clone()),
        ("Set-up", project.setup.clone()),
        ("Check", Some(project.check.clone().unwrap_or_else(|| "none; set one with --check COMMAND".into()))),
    ]);
    output::hint("Add a task: `agentboard add \"what to do\"`.");
}

fn table(projects: &[Project]) {
    if projects.is_empty() {
        return output::hint("No projects yet. Add one: `agentboard project add PATH`.");
    }
    let row = |project: &Project| {
        let path = project.path.as_ref().map(|path| path.display().to_string());
        let rest = [
            Some(project.file.key.clone()),
            Some(project.task_count.to_string()),
            project.base.clone(),
            path,
        ];
        let [key, tasks, base, path] = rest.map(|text| (PLAIN, text.unwrap_or_default()));
        [(BOLD, project.file.slug.clone()), key, tasks, base, path]
    };
    output::table(["PROJECT", "KEY", "TASKS", "BASE", "FOLDER"], projects.iter().map(row));
}
