//! Removing the worktrees and branches that are safe to remove, and saying why the others stay.

use agentboard_model::{Leftover, Result, Sweep};
use agentboard_os::files;
use tokio::task::block_in_place;

use crate::{Projects, Runs, Sessions};

#[derive(Clone)]
pub struct Cleanup {
    pub(crate) projects: Projects,
    pub(crate) runs: Runs,
    pub(crate) sessions: Sessions,
}

impl Cleanup {
    /// Without a `sweep` it only looks.
    pub async fn sweep(&self, project: Option<&str>, sweep: Option<Sweep>) -> Result<Vec<Leftover>> {
        let mut leftovers: Vec<Leftover> = Vec::new();
        let sessions = self.sessions.listed().await?.into_iter();
        let of_sessions: Vec<_> = sessions.filter_map(|it| Some(it.worktree?.workspace.path)).collect();
        for project in self.projects.named_or_all(project)?.items {
            let mut runs = self.runs.latest_in(&project.slug).await?;
            runs.sort_by_key(|run| run.task.id.parts().map(|(_, number)| number));
            for run in runs {
                let remove = sweep
                    .as_ref()
                    .is_some_and(|it| it.tasks.as_ref().is_none_or(|it| it.contains(&run.task_name())));
                leftovers.extend(self.runs.clean(&run, remove).await?);
            }
            for worktree in self.projects.worktrees(&project.slug).filter(|it| !of_sessions.contains(it)) {
                if leftovers.iter().all(|known| known.worktree.as_ref() != Some(&worktree)) {
                    leftovers.push(Leftover {
                        task: worktree.file_name().unwrap_or_default().to_string_lossy().as_ref().into(),
                        branch: String::new(),
                        safe: false,
                        removed: false,
                        reason: format!(
                            "No run uses {}. Look at what it holds, and remove it by hand.",
                            worktree.display()
                        ),
                        project: project.slug.clone(),
                        bytes: block_in_place(|| files::size_of(&worktree)),
                        worktree: Some(worktree),
                    });
                }
            }
        }
        Ok(leftovers)
    }
}
