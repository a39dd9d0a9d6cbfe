//! A worktree of a session's own: making it, setting it up, and handing it to a task.

use std::path::Path;

use agentboard_git::{Repository, Uncommitted, Worktree};
use agentboard_journal::{Byproduct, OwnWorktree, SessionRecord, Workspace, WorkspaceState};
use agentboard_model::{
    Context, Error, Exit, MessageState, Result, SessionId, State, Time, status::Witness, text::listed,
};
use agentboard_terminal::{Holder, Spec};

use super::{Observed, Sessions, outbox::Outbox, witnesses::Evidence};
use crate::{
    runs::{byproducts_of, furnish},
    sandboxes::Cell,
    turns::Turn,
};

#[derive(Default)]
pub struct Wish {
    pub branch: Option<String>,
    pub base: Option<String>,
    /// The work of the checkout that it is forked from.
    pub work: Option<Uncommitted>,
}

impl Sessions {
    /// Makes one of the repository that its folder is in, and moves the session to the same place there.
    pub(super) async fn add_worktree(&self, record: &mut SessionRecord, wish: Wish) -> Result<()> {
        let source = self.machine.git().await.open(&record.dir).await?;
        self.projects.require_allowed(source.main_checkout())?;
        let folder = record.dir.strip_prefix(source.root()).unwrap_or(Path::new("")).to_owned();
        let (project, mut repository) = self.owner_of(record, &source).await?;
        repository.is_sandboxed = self.is_due_sandbox(record);
        project.iter().try_for_each(|slug| self.projects.require_answer(slug))?;
        let base = match (&wish.base, &project) {
            (Some(name), _) => repository.base(name).await?,
            (None, Some(slug)) => self.projects.base(slug, &repository).await?,
            (None, None) => repository.default_base().await?,
        };
        let name = format!("session-{}", record.id);
        let branch = wish.branch.unwrap_or(format!("agentboard/{name}"));
        repository.require_branch_name(&branch).await?;
        if repository.base(&branch).await.is_ok() {
            return Err(
                Error::refused(format!("There is already a branch {branch}.")).hint("Give another name.")
            );
        }
        let path = self.projects.make_worktree_home(project.as_deref(), repository.root())?.join(name);
        let start = match (&wish.work, repository.base_tip(&base).await?) {
            (Some(work), _) => work.head.clone(),
            (None, Some(tip)) => tip,
            (None, None) => repository.landing_tip(&base).await?,
        };
        let made = async {
            let worktree = repository.add_worktree(&path, &branch, &start).await?;
            let mut warnings = Vec::from_iter(furnish(&worktree, &folder, None).await);
            if let Some(work) = &wish.work {
                let left = worktree.take_uncommitted(work).await?;
                warnings.extend(
                    (!left.is_empty()).then(|| format!("Not copied from its parent: {}.", listed(&left))),
                );
            }
            std::fs::create_dir_all(path.join(&folder)).context("make its folder")?;
            Ok::<_, Error>(warnings)
        };
        let warnings = match made.await {
            Ok(warnings) => warnings,
            Err(error) => {
                let _ = (
                    repository.remove_unfinished_worktree(&path).await,
                    repository.delete_branch(&branch).await,
                );
                return Err(error);
            }
        };
        record.warning =
            record.warning.take().into_iter().chain(warnings).reduce(|one, other| format!("{one} {other}"));
        (record.dir, record.dir_source) = (path.iter().chain(&folder).collect(), "its own worktree".into());
        let state = WorkspaceState::Made;
        record.worktree = Some(OwnWorktree {
            workspace: Workspace {
                branch,
                path,
                state,
                byproducts: Vec::new(),
                adopted: None,
                shelved_as: None,
            },
            repository: repository.root().to_owned(),
            project,
            base: base.name,
            target: base.target,
            set_up: None,
            saved: None,
        });
        Ok(())
    }

    /// The project of this very repository, which may lie inside another's, and its main checkout.
    async fn owner_of(
        &self,
        record: &SessionRecord,
        source: &Repository,
    ) -> Result<(Option<String>, Repository)> {
        if let Some(slug) = &record.project
            && let Ok(mut own) = self.projects.repository(slug).await
            && own.main_checkout() == source.main_checkout()
        {
            own.skips_lfs = self.projects.settings(slug).lfs == Some(false);
            return Ok((Some(slug.clone()), own));
        }
        Ok((None, self.machine.git().await.open(source.main_checkout()).await?))
    }

    pub(super) async fn open_worktree(&self, own: &OwnWorktree) -> Result<Worktree> {
        let repository = self.machine.git().await.open(&own.repository).await?;
        Ok(repository.worktree(&own.workspace.path, &own.workspace.branch)?)
    }

    /// Whether its target has all that it holds.
    pub(crate) async fn has_landed(&self, own: &OwnWorktree) -> Result<bool> {
        if !own.repository.exists() {
            return Ok(!own.workspace.path.exists());
        }
        let repository = self.machine.git().await.open(&own.repository).await?;
        let (head, work) = if own.workspace.path.exists() {
            let worktree = self.open_worktree(own).await?;
            if worktree.abandoned_tip().await?.is_some() {
                return Ok(false);
            }
            (worktree.head().await?, worktree.work(&byproducts_of(&own.workspace)).await?)
        } else {
            let Some(tip) = repository.branch_tip(&own.workspace.branch).await? else { return Ok(true) };
            (tip.clone(), repository.tree_of(&tip).await?)
        };
        let Ok(base) = repository.base(&own.base).await else { return Ok(false) };
        Ok(repository.has_all_of(&repository.landing_tip(&base).await?, &head, &work).await?)
    }

    pub(super) fn require_set_up_command(&self, record: &SessionRecord) -> Result<()> {
        let project = own_worktree(record)?.project.as_ref();
        project.map_or(Ok(None), |slug| self.projects.setup(slug))?.map(drop).ok_or_else(|| {
            Error::refused("Its repository has no set-up command.")
                .hint("`agentboard project set NAME --setup COMMAND` gives it one.")
        })
    }

    /// Has its next launch be the project's set-up command, if its worktree has yet to pass that.
    pub(super) async fn plan_set_up(&self, record: &mut SessionRecord) -> Result<()> {
        let Some(own) = record.worktree.as_mut().filter(|it| it.workspace.state == WorkspaceState::Made)
        else {
            return Ok(());
        };
        match (own.project.as_ref().map_or(Ok(None), |slug| self.projects.setup(slug))?, own.set_up.take()) {
            (Some(command), Some((_, before))) => own.set_up = Some((command, before)),
            (Some(command), None) => {
                own.set_up = Some((command, self.open_worktree(own).await?.work(&[]).await?))
            }
            (None, _) => own.workspace.state = WorkspaceState::SetUp,
        }
        Ok(())
    }

    pub(super) async fn spawn_set_up(
        &self,
        own: &OwnWorktree,
        command: &str,
        holder: &Holder,
        sandbox: Option<Cell>,
    ) -> Result<()> {
        let environment =
            self.machine.worktree_environment(&own.repository, &own.workspace.path, &own.base).await;
        let command = environment.sh_line(command);
        let spec = Spec { command, dir: self.projects.dir_in(own), terminal: true, ..Spec::default() };
        self.machine.start_holder(holder, spec, &environment, sandbox).await
    }

    /// None once the command has passed, and its agent has been launched.
    pub(super) async fn observe_set_up(&self, before: SessionRecord) -> Result<Option<Observed>> {
        let (agent, mut record) = (self.agent_of(&before).await?, before.clone());
        let outbox = Outbox::new(self.events.journal.outbox(&record.id).await?);
        let (look, command) =
            (self.look(&before, &agent, &outbox).await?, before.set_up().unwrap_or_default());
        self.previews.note(&mut record, &agent, &look);
        (record.pid, record.reason) = (look.pid, format!("Running the set-up command `{command}`."));
        match (&look.exit, &mut record.worktree) {
            (Some(Exit::Code(0)), Some(own)) => {
                let after = self.open_worktree(own).await?.work(&[]).await?;
                let made =
                    own.set_up.take().map(|(_, before)| Byproduct { before, after, only_added: false });
                own.workspace.byproducts.extend(made);
                own.workspace.state = WorkspaceState::SetUp;
                let first = outbox.messages().first().filter(|it| it.state == MessageState::Queued);
                return self
                    .launch(record, first.map(|it| (it.id.clone(), it.text.clone())), None)
                    .await
                    .map(|()| None);
            }
            // Its messages stay in its outbox.
            (Some(exit), _) => {
                record.reason = format!("The set-up command `{command}` {exit}. A restart runs it again.");
                (record.exit, record.state) = (Some(exit.clone()), State::Exited);
                (record.since, record.at_rest) = (Time::now(), true);
            }
            (None, _) => {}
        }
        if record != before {
            self.events.commit(|batch| batch.changed_session(&record)).await?;
        }
        let because = (Witness::Process, "Its worktree's set-up command comes before its agent.");
        Ok(Some(Observed { record, look, evidence: Evidence::default(), because }))
    }

    /// Ends one that is at rest, so that a task can take its worktree. Nothing starts it while the turn is kept.
    pub(crate) async fn give_up_worktree(&self, id: &SessionId) -> Result<(Turn, SessionRecord)> {
        let turn = self.turns.take(id).await;
        let record = self.observe(id).await?.record;
        let own = own_worktree(&record)?;
        if record.exit.is_none() && !record.at_rest {
            return Err(Error::refused(format!("The session {id} is not at rest. {}", record.reason))
                .hint("Wait for it, or stop it first."));
        }
        self.require_alone(id, &own.workspace.path).await?;
        self.open_worktree(own).await?;
        Ok((turn, self.call_off_return(self.end(id).await?).await?))
    }

    pub(super) async fn require_alone(&self, id: &SessionId, path: &Path) -> Result<()> {
        match self.live().await?.iter().find(|it| it.id != *id && it.dir.starts_with(path)) {
            Some(other) => {
                Err(Error::refused(format!("The session {} is running in {}.", other.id, path.display()))
                    .hint(format!("Stop it first: `agentboard session stop {}`.", other.id)))
            }
            None => Ok(()),
        }
    }
}

pub fn own_worktree(record: &SessionRecord) -> Result<&OwnWorktree> {
    record.worktree.as_ref().ok_or_else(|| match &record.task {
        Some(task) => Error::refused(format!("Its work is that of {task}."))
            .hint(format!("`agentboard task merge {task}` lands it.")),
        None => Error::refused(format!("The session {} has no worktree of its own.", record.id))
            .hint("`agentboard session start --worktree` starts one that has."),
    })
}
