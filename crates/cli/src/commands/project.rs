use std::path::PathBuf;

use agentboard_model::{
    Consent, MergeStyle, NewClone, NewProject, Permissions, Priority, Project, ProjectChange, Result,
    Scripts, StatusDefinition,
};
use clap::{Args, Subcommand};

use super::{Context, absolute, bin, connect};
use crate::output::{self, BOLD, PLAIN, Progress};

#[derive(Subcommand)]
pub enum Command {
    /// Add a git repository as a project, or change the settings of one
    Add {
        /// A folder in the repository
        path: PathBuf,
        /// The project is that very folder of a monorepo: its agents and commands start there
        #[arg(long)]
        subfolder: bool,
        /// What its task ids start with [default: from its name]
        #[arg(long)]
        key: Option<String>,
        /// What to call it [default: its folder's name]
        #[arg(long)]
        name: Option<String>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Change a project's settings
    Set {
        name: String,
        #[command(flatten)]
        settings: Settings,
    },
    /// Make a project that has no repository, for tasks and notes only
    Create {
        name: String,
        /// What its task ids start with [default: from its name]
        #[arg(long)]
        key: Option<String>,
    },
    /// Show a project's statuses, or replace them
    Statuses {
        name: String,
        /// The ids or names of all of them, in order. New tasks get the first, and the last means finished
        statuses: Vec<String>,
    },
    /// Show the set-up and teardown scripts of a project's repository, and allow or deny them
    Scripts {
        name: String,
        /// Let them run as they are now; a change asks again
        #[arg(long, conflicts_with = "deny")]
        allow: bool,
        /// Never run them
        #[arg(long)]
        deny: bool,
    },
    /// Move a project's tasks and notes to the bin; its repository is not touched
    Delete { name: String },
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

#[derive(Args)]
pub struct Settings {
    /// Runs in each new worktree before the agent, such as "npm ci"; "" removes it
    #[arg(long, value_name = "COMMAND")]
    setup: Option<String>,
    /// Must pass before work is ready, such as "npm test"; "" removes it. It runs the agent's code as you
    #[arg(long, value_name = "COMMAND")]
    check: Option<String>,
    /// Runs in a worktree before it is removed; "" removes it
    #[arg(long, value_name = "COMMAND")]
    teardown: Option<String>,
    /// Serves a task's preview, such as 'npm run dev -- --port $PORT'; "" removes it
    #[arg(long, value_name = "COMMAND")]
    dev: Option<String>,
    /// Where worktrees go, from the repository, such as .worktrees or ~/trees [default: in agentboard's home]
    #[arg(long, value_name = "PATH")]
    worktrees: Option<String>,
    /// Whether worktrees get the files that are in LFS, or only pointers [default: on]
    #[arg(long, value_name = "on|off", value_parser = crate::commands::switch)]
    lfs: Option<bool>,
    /// The branch that tasks start from and land on [default: the remote's default, or the current one]
    #[arg(long, value_name = "BRANCH")]
    base: Option<String>,
    /// The agent or account for tasks that name none
    #[arg(long)]
    agent: Option<String>,
    /// The only accounts that its work may use, such as work,codex; "" allows all
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    accounts: Option<Vec<String>>,
    /// Other names that it answers to, such as web,storefront; "" removes them
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    aliases: Option<Vec<String>>,
    /// For tasks that name none: low, medium, high or urgent
    #[arg(long, ignore_case = true, value_parser = crate::commands::named::<Priority>())]
    priority: Option<Priority>,
    /// What its agents may do without asking: ask, edits, or own for the CLI's own setting
    #[arg(long)]
    permissions: Option<Permissions>,
    /// Whether a task gets a worktree, or works in your checkout [default: on]
    #[arg(long, value_name = "on|off", value_parser = crate::commands::switch)]
    worktree: Option<bool>,
    /// Whether an agent that takes a task over MCP may mark it done, with no review [default: off]
    #[arg(long, value_name = "on|off", value_parser = crate::commands::switch)]
    agents_finish: Option<bool>,
    /// Whether a light model picks the agent and model of its plain lines [default: as the queue says]
    #[arg(long, value_name = "on|off", value_parser = crate::commands::switch)]
    route: Option<bool>,
    /// The agent or account that reviews finished work, or auto for any but its author; "" for none
    #[arg(long, value_name = "AGENT")]
    reviewer: Option<String>,
    /// How work is put on its target: merge, squash or rebase [default: merge]
    #[arg(long, value_name = "STYLE")]
    merge: Option<MergeStyle>,
    /// Whether work that has passed its check and its cross-review lands by itself [default: off]
    #[arg(long, value_name = "on|off", value_parser = crate::commands::switch)]
    auto_merge: Option<bool>,
    /// Open a pull request wherever work would be merged, as a protected branch needs [default: off]
    #[arg(long, value_name = "on|off", value_parser = crate::commands::switch)]
    pull_requests: Option<bool>,
    /// Whether its agents, and the commands that run their code, are in a sandbox [default: off]
    #[arg(long, value_name = "on|off", value_parser = crate::commands::switch)]
    sandbox: Option<bool>,
}

impl From<Settings> for ProjectChange {
    fn from(it: Settings) -> Self {
        let [base, setup, check, agent] = [it.base, it.setup, it.check, it.agent].map(|text| text.map(Some));
        let [worktree, agents_finish, route] =
            [it.worktree, it.agents_finish, it.route].map(|flag| flag.map(Some));
        let (priority, permissions) = (it.priority.map(Some), it.permissions.map(Some));
        Self {
            base,
            setup,
            check,
            agent,
            priority,
            permissions,
            worktree,
            agents_finish,
            route,
            teardown: it.teardown.map(Some),
            dev: it.dev.map(Some),
            worktrees: it.worktrees.map(Some),
            lfs: it.lfs.map(Some),
            reviewer: it.reviewer.map(Some),
            merge: it.merge.map(Some),
            auto_merge: it.auto_merge.map(Some),
            pull_requests: it.pull_requests.map(Some),
            sandbox: it.sandbox.map(Some),
            accounts: it.accounts,
            aliases: it.aliases,
            statuses: None,
        }
    }
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Add { path, subfolder, key, name, settings } => {
                let new = NewProject {
                    path: Some(absolute(&path)?),
                    subfolder,
                    name,
                    key,
                    settings: settings.into(),
                };
                context.show(&connect()?.add_project(&new)?, added);
            }
            Self::Set { name, settings } => context
                .show(&connect()?.change_project(&name, &settings.into())?, |it| {
                    output::say(format!("{}: Saved.", it.file.slug))
                }),
            Self::Clone { url, into } => {
                let (client, progress) = (connect()?, Progress::new("Cloning."));
                let project = client.clone_project(&NewClone { url, parent: absolute(&into)? })?;
                drop(progress);
                context.show(&project, added);
            }
            Self::Create { name, key } => {
                let project =
                    connect()?.add_project(&NewProject { name: Some(name), key, ..NewProject::default() })?;
                context.show(&project, |it| {
                    output::say(format!("{} (tasks are {}-1, {1}-2, …)", it.file.slug, it.file.key))
                });
            }
            Self::Statuses { name, statuses } => context.show(&with_statuses(&name, statuses)?, |project| {
                let row = |it: &StatusDefinition| {
                    let count = project.counts.get(&it.id).copied().unwrap_or_default();
                    [(BOLD, it.id.clone()), (PLAIN, it.name.clone()), (PLAIN, count.to_string())]
                };
                output::table(["STATUS", "NAME", "TASKS"], project.file.statuses.iter().map(row))
            }),
            Self::Scripts { name, allow, deny } => {
                let client = connect()?;
                let mut scripts = client.scripts(&name)?;
                if allow || deny {
                    scripts = client.consent(&name, &Consent { allow, version: scripts.version })?;
                }
                context.show(&scripts, |scripts| print_scripts(&name, scripts));
            }
            Self::Delete { name } => context.show(&connect()?.delete_project(&name)?, bin::deleted),
            Self::List => context.show(&connect()?.projects()?, |projects| table(projects)),
        }
        Ok(())
    }
}

/// A status that it already has keeps its name and colour.
fn with_statuses(name: &str, names: Vec<String>) -> Result<Project> {
    let client = connect()?;
    let project = client.project(name)?;
    if names.is_empty() {
        return Ok(project);
    }
    let status = |name: String| {
        let known = project.file.statuses.iter().find(|it| project.file.status_named(&name) == Some(&it.id));
        known.cloned().unwrap_or(StatusDefinition { id: String::new(), name, color: String::new() })
    };
    client.change_project(
        name,
        &ProjectChange {
            statuses: Some(names.into_iter().map(status).collect()),
            ..ProjectChange::default()
        },
    )
}

fn print_scripts(project: &str, scripts: &Scripts) {
    scripts.files.iter().for_each(|script| output::section(&script.path, &script.text));
    output::say(match scripts.allowed {
        _ if scripts.files.is_empty() => "Its repository has no scripts.".into(),
        Some(true) => "\nThey are allowed, and run as you.".into(),
        Some(false) => "\nThey are denied.".into(),
        None => format!(
            "\nThey would run as you. `agentboard project scripts {project} --allow`, or `--deny`, answers."
        ),
    });
}

pub fn added(project: &Project) {
    output::fields(&[
        ("Project", Some(format!("{} (tasks are {}-1, {1}-2, …)", project.file.slug, project.file.key))),
        ("Folder", project.path.as_ref().map(|path| path.display().to_string())),
        ("Subfolder", project.folder.as_ref().map(|path| path.display().to_string())),
        ("Base", project.base.clone()),
        ("Set-up", project.setup.clone()),
        ("Sandbox", project.sandbox.then(|| "yes".into())),
        ("Check", Some(project.check.clone().unwrap_or_else(|| "none; set one with --check COMMAND".into()))),
    ]);
    if project.awaits_consent {
        let slug = &project.file.slug;
        output::hint(format!(
            "It has set-up scripts, which wait for your consent: `agentboard project scripts {slug}`."
        ));
    }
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
