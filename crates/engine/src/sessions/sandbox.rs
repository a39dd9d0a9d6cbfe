//! A session in a sandbox. Its agent keeps its conversation in the sandbox's own home, which we only ever read.

use std::path::{Component, Path, PathBuf};

use agentboard_agents::Agent;
use agentboard_journal::SessionRecord;
use agentboard_model::{Result, SHELL, TaskId, Token};
use agentboard_os::environment::Environment;

use super::Sessions;
use crate::{
    TaskAddress,
    sandboxes::{Cell, other_project},
};

impl Sessions {
    /// Once it has had one it keeps it. A person's own shell gets one only by asking.
    pub(super) fn is_due_sandbox(&self, record: &SessionRecord) -> bool {
        let may_get_one = record.agent != SHELL && record.pane.is_none();
        record.sandboxed
            || (may_get_one && self.machine.wants_sandbox(record.project.as_deref(), record.group.as_deref()))
    }

    /// For what shows a project's code: that of the project with this name, or else of the one with this task.
    pub async fn require_own_project(
        &self,
        caller: &Token,
        project: Option<String>,
        task: Option<TaskId>,
    ) -> Result<()> {
        let wanted = match (project, task) {
            (Some(name), _) => Some(self.projects.find(&name)?.slug),
            (None, Some(id)) => Some(self.projects.locate(&TaskAddress::anywhere(&id))?.project.slug),
            (None, None) => None,
        };
        let own = self.of_caller(caller).await?.and_then(|session| session.project);
        if wanted.is_some() && wanted == own { Ok(()) } else { Err(other_project()) }
    }

    pub(super) fn sandbox_home(&self, record: &SessionRecord) -> PathBuf {
        self.machine.home.sandboxes().join(record.shares_home.as_ref().unwrap_or(&record.id).as_str())
    }

    /// For the project's commands in its worktree.
    pub(super) fn bare_cell(&self, record: &SessionRecord) -> Option<Cell> {
        let slug = record.worktree.as_ref().and_then(|own| own.project.as_deref()).unwrap_or_default();
        record.sandboxed.then(|| self.projects.cell(slug, self.sandbox_home(record)))
    }

    pub(super) fn cell(&self, record: &SessionRecord, agent: &Agent, users: &Environment) -> Cell {
        let home = self.sandbox_home(record);
        let begun_outside = record.heard.transcript.as_deref().filter(|it| !it.starts_with(&home));
        let seeds = begun_outside.map(|it| agent.conversation_at(it, &home, users)).unwrap_or_default();
        Cell {
            program: agent
                .settings
                .command
                .as_ref()
                .and_then(|command| command.first())
                .map(|program| agentboard_config::expand_tilde(Path::new(program)).display().to_string()),
            readable: vec![self.files(&record.id)],
            belongings: Some(agent.belongings(&home, users)),
            seeds,
            ..Cell::at(home)
        }
    }

    /// The environment by which its agent's own files are found.
    pub(super) async fn whereabouts(&self, record: &SessionRecord, agent: &Agent) -> Environment {
        let users = self.machine.surroundings_of(agent).await.environment;
        if record.sandboxed { agent.environment_at(&self.sandbox_home(record), &users) } else { users }
    }

    /// What it names as its transcript is given to its next launch, so that must be in its own home.
    pub(super) fn disbelieve_transcript(&self, record: &mut SessionRecord, before: &SessionRecord) {
        let is_own = |path: &PathBuf| {
            path.starts_with(self.sandbox_home(record))
                && path.components().all(|part| part != Component::ParentDir)
        };
        if record.sandboxed && !record.heard.transcript.as_ref().is_none_or(is_own) {
            record.heard.transcript.clone_from(&before.heard.transcript);
        }
    }
}
