//! Removing the worktrees and branches that are safe to remove, and saying why the others stay.

use std::{fs, sync::Arc};

use agentboard_model::{Leftover, Result};

use crate::{Machine, Projects, Runs};

pub struct Cleanup {
    machine: Arc<Machine>,
    projects: Projects,
    runs: Runs,
}

impl Cleanup {
    pub(crate) fn new(machine: Arc<Machine>, projects: Projects, runs: Runs) -> Self {
        Self { machine, projects, runs }
    }

    /// Without `remove` it only looks.
    pub async fn sweep(&self, project: Option<&str>, remove: bool) -> Result<Vec<Leftover>> {
        let projects = self.projects.named_or_all(project)?.items;
        let mut leftovers: Vec<Leftover> = Vec::new();
        for project in projects {
            let mut runs = self.runs.latest_in(&project.slug).await?;
            runs.sort_by_key(|run| run.task.id.parts().map(|(_, number)| number));
            for run in runs {
                leftovers.extend(self.runs.clean(&run, remove).await?);
            }
            let folders = fs::read_dir(self.machine.home.worktrees().join(&project.slug))
                .into_iter()
                .flatten()
                .flatten();
            for folder in folders {
                if leftovers.iter().all(|known| known.worktree != folder.path()) {
                    leftovers.push(Leftover {
                        task: folder.file_name().to_string_lossy().as_ref().into(),
                        branch: String::new(),
                        worktree: folder.path(),
                        safe: false,
                        removed: false,
                        reason: format!(
                            "No run uses {}. Look at what it holds, and remove it by hand.",
                            folder.path().display()
                        ),
                    });
                }
            }
        }
        Ok(leftovers)
    }
}
