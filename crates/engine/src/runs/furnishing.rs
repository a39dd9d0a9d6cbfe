//! What a new worktree is given, and what runs before one is removed.

use std::path::Path;

use agentboard_git::Worktree;
use agentboard_journal::{JobKind, RunRecord, WorkspaceState};
use agentboard_model::{Error, Result, port_variables, text::listed};
use agentboard_os::environment::Environment;

use super::{Runs, driver::Stepped, jobs::Progress, record::Transitions};

impl Runs {
    /// Runs the project's set-up command, unless this worktree has had it.
    pub(super) async fn set_up(&self, run: &mut RunRecord, worktree: &Worktree) -> Stepped<Progress<()>> {
        if run.workspace.as_ref().is_none_or(|workspace| workspace.state == WorkspaceState::SetUp) {
            return Ok(Progress::Done(()));
        }
        if let Some(command) = self.setup_command(run)? {
            run.reason = format!("Running the set-up command `{command}`.");
            match self.job(run, worktree, JobKind::Setup, &command).await? {
                Progress::Pending(next) => return Ok(Progress::Pending(next)),
                Progress::Done(outcome) if outcome.passed => {}
                Progress::Done(outcome) => {
                    let error = Error::failed(format!("{}.", outcome.told))
                        .hint(format!("Correct it, then run `agentboard task retry {}`.", run.task.id));
                    return Err(agentboard_git::Failure { error, output: Some(outcome.output) });
                }
            }
        }
        run.workspace.iter_mut().for_each(|workspace| workspace.state = WorkspaceState::SetUp);
        Ok(Progress::Done(()))
    }

    /// The one that is running, even if the setting has changed since.
    pub(super) fn setup_command(&self, run: &RunRecord) -> Result<Option<String>> {
        match &run.job {
            Some(job) => Ok(Some(job.command.clone())),
            None => self.projects.setup(&run.task.project),
        }
    }

    /// A failure is noted, and keeps no worktree from going.
    pub(super) async fn run_teardown(&self, run: &mut RunRecord, worktree: &Path) {
        let (environment, dir) = (self.environment_in(run, worktree).await, run.dir_in(worktree));
        for note in
            self.projects.tear_down(&run.task.project, &dir, &environment, self.sandbox_home(run)).await
        {
            run.note(note);
        }
    }

    /// For the project's commands.
    pub(super) async fn environment_in(&self, run: &RunRecord, worktree: &Path) -> Environment {
        let moved = self.projects.path(&run.task.project).filter(|_| !run.repository.exists());
        let repository = moved.as_ref().unwrap_or(&run.repository);
        let mut environment = self.machine.worktree_environment(repository, worktree, &run.base).await;
        environment.set("AGENTBOARD_TASK", run.task.id.as_str());
        run.port.into_iter().flat_map(port_variables).for_each(|(name, value)| environment.set(name, value));
        environment
    }
}

/// Gives it the included files, and the submodules. Returns what it lacks, and why.
pub async fn furnish(worktree: &Worktree, folder: &Path, version: Option<&str>) -> Option<String> {
    let included = worktree.copy_included(folder).await.err().map(|failure| failure.error.to_string());
    let submodules = match worktree.fill_submodules(version).await {
        Ok(empty) if empty.is_empty() => None,
        Ok(empty) => Some(format!(
            "These submodules are empty, as they are in your checkout: {}. `git submodule update --init` \
             there fills them for later tasks.",
            listed(&empty)
        )),
        Err(failure) => Some(failure.error.to_string()),
    };
    included.into_iter().chain(submodules).reduce(|one, other| format!("{one} {other}"))
}
