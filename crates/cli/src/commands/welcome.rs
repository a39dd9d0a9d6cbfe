//! `agentboard` with no command: opens the web app, and says what needs you or how to begin.

use agentboard_model::{NewProject, NewSignInLink, Result, Task, TaskFilter};

use super::{Context, approval, connect, current_dir, project, task, url};
use crate::output;

pub fn run(context: &Context) -> Result<()> {
    let client = connect()?;
    let projects = client.projects()?;
    let is_known = |dir: &std::path::Path| {
        let home = agentboard_config::Home::locate().is_ok_and(|home| dir.starts_with(home.root()));
        home || projects.iter().filter_map(|project| project.path.as_ref()).any(|path| dir.starts_with(path))
    };
    let repository =
        current_dir().and_then(|dir| Some(dir.ancestors().find(|dir| dir.join(".git").exists())?.to_owned()));
    if let Some(path) = repository.filter(|path| !is_known(path) && !context.json) {
        if output::agrees(&format!("Add {} as a project?", path.display()), true) {
            project::added(&client.add_project(&NewProject { path: Some(path), ..NewProject::default() })?);
        } else {
            output::hint("This repository is not a project yet. Add it: `agentboard project add .`");
        }
    } else if projects.is_empty() {
        output::hint(
            "Add a repository in the web app or with `agentboard project add PATH`, or see it work first with `agentboard demo`.",
        );
    }

    let mut tasks = client.tasks(context.project(), &TaskFilter::default())?.items;
    tasks.retain(|task: &Task| task.attention.is_some());
    let approvals = client.approvals()?;
    context.show(&tasks, |tasks| {
        if !tasks.is_empty() {
            task::table(tasks);
        }
        if !approvals.is_empty() {
            output::say("");
            approval::list(&approvals);
        }
    });
    if !context.json {
        url::open_in_browser(&client.sign_in_link(&NewSignInLink::default())?.url);
    }
    Ok(())
}
