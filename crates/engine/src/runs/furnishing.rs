//! What a new worktree is given, and what runs before one is removed.

use std::{path::Path, time::Duration};

use agentboard_git::Worktree;
use agentboard_journal::{JobKind, RunRecord, WorkspaceState};
use agentboard_model::{
    Error, Result, port_variables,
    text::{counted, last_lines, listed},
};
use agentboard_os::{command::Command, environment::Environment};

use super::{
    Runs,
    driver::Stepped,
    jobs::Progress,
    record::{Transitions, with_output},
};

const TEARDOWN_LIMIT: Duration = Duration::from_secs(60);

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
        let limit = self.machine.settings().checks.timeout_seconds.get().min(TEARDOWN_LIMIT);
        let (environment, dir) = (self.environment_in(run, worktree).await, run.dir_in(worktree));
        if self.projects.awaits_consent(&run.task.project) {
            run.note("Its repository's scripts are new or have changed, so none ran at teardown.".into());
        }
        for line in self.projects.teardown(&run.task.project).iter().filter(|_| dir.exists()) {
            let (how, output) = match Command::new("/bin/sh", &environment, limit)
                .args(["-c", line])
                .dir(&dir)
                .output()
                .await
            {
                Ok(output) if output.success() => continue,
                Ok(output) if output.status.is_some() => ("failed".into(), output.all_text()),
                Ok(output) => (
                    format!("did not finish within {}", counted(limit.as_secs() as usize, "second")),
                    output.all_text(),
                ),
                Err(cause) => ("could not be run".into(), cause.to_string()),
            };
            run.note(with_output(
                &format!("The teardown command `{line}` {how}."),
                Some(&last_lines(&output, 20)),
            ));
        }
    }

    /// For the project's commands.
    pub(super) async fn environment_in(&self, run: &RunRecord, worktree: &Path) -> Environment {
        let mut environment = self.machine.surroundings().await.environment.clone();
        environment.set("AGENTBOARD_TASK", run.task.id.as_str());
        environment.set("AGENTBOARD_BASE", &run.base);
        let repository = self.projects.path(&run.task.project).filter(|_| !run.repository.exists());
        for name in ["AGENTBOARD_REPOSITORY", "AGENT_DECK_REPO_ROOT"] {
            environment.set(name, repository.as_ref().unwrap_or(&run.repository));
        }
        ["AGENTBOARD_WORKTREE", "AGENT_DECK_WORKTREE_PATH"]
            .iter()
            .for_each(|name| environment.set(name, worktree));
        run.port.into_iter().flat_map(port_variables).for_each(|(name, value)| environment.set(name, value));
        environment
    }
}

/// Gives it the included files, and the submodules. Returns what it lacks, and why.
pub async fn furnish(run: &RunRecord, worktree: &Worktree) -> Option<String> {
    let version = run.saved.as_ref().map(|saved| saved.commit.as_str());
    let included = worktree.copy_included(&run.folder).await.err().map(|failure| failure.error.to_string());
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
