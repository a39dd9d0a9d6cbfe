//! Deleting, which only ever moves files to the vault's bin, and restoring from there.

use agentboard_journal::RunRecord;
use agentboard_model::{
    Binned, Change, Deed, Error, Kind, LogEntry, ProjectFile, Result, Scope, TaskId, Time, Token, note_id,
    text::listed,
};
use tokio::task::block_in_place;

use crate::{Events, Projects, Runs, TaskAddress, Templates, notes::no_note, projects::Located, tasks};

#[derive(Clone)]
pub struct Bin {
    pub(crate) events: Events,
    pub(crate) projects: Projects,
    pub(crate) runs: Runs,
    pub(crate) templates: Templates,
}

impl Bin {
    /// The latest first.
    pub fn list(&self) -> Result<Vec<Binned>> {
        block_in_place(|| self.projects.vault.bin())
    }

    /// With its subtasks at any depth.
    pub async fn delete_task(&self, caller: &Token, address: &TaskAddress) -> Result<Binned> {
        let Located { project, file } = self.projects.locate(address)?;
        let id = &file.fields.id;
        self.projects.vault.note_change(&project.slug, None);
        let subtasks =
            block_in_place(|| self.projects.vault.with_index(&project, |index| index.descendants(id)))?;
        self.refuse_claimed(caller, &project, |task| task == id || subtasks.contains(task))?;
        self.end_runs(caller, &project.slug, |task| task == id || subtasks.contains(task)).await?;
        let task = binned(caller, Kind::Task, id.as_str(), &file.fields.title, Some(&project.slug));
        self.delete(caller, Binned { subtasks, ..task }).await
    }

    /// Its repository is not touched, and its settings wait for it.
    pub async fn delete_project(&self, caller: &Token, name: &str) -> Result<Binned> {
        let project = self.projects.find(name)?;
        self.refuse_claimed(caller, &project, |_| true)?;
        self.end_runs(caller, &project.slug, |_| true).await?;
        self.delete(caller, binned(caller, Kind::Project, &project.slug, &project.name, Some(&project.slug)))
            .await
    }

    pub async fn delete_note(&self, caller: &Token, project: &str, id: &str) -> Result<Binned> {
        let (slug, id) = (self.projects.find(project)?.slug, note_id(id)?);
        let note = self.projects.vault.note(&slug, &id)?.ok_or_else(|| no_note(&slug, &id))?;
        self.delete(caller, binned(caller, Kind::Note, &id, &note.title, Some(&slug))).await
    }

    pub async fn delete_template(&self, caller: &Token, name: &str) -> Result<Binned> {
        let template = self.templates.find(name)?;
        self.delete(caller, binned(caller, Kind::Template, &template.id, &template.name, None)).await
    }

    /// `name` is an entry, or the id of what was deleted last under it.
    pub async fn restore(&self, caller: &Token, name: &str) -> Result<Binned> {
        let binned = self.find(name)?;
        if let Some(slug) = binned.project.as_ref().filter(|_| binned.kind != Kind::Project)
            && self.projects.vault.project(slug)?.is_none()
        {
            return Err(Error::refused(format!("Its project, {slug}, is not in the vault."))
                .hint("Restore that first."));
        }
        block_in_place(|| self.projects.vault.restore(&binned))?;
        self.record(caller, Deed::Restored, binned).await
    }

    /// For good.
    pub async fn empty(&self, caller: &Token) -> Result<Vec<Binned>> {
        let mut purged = Vec::new();
        for binned in self.list()? {
            block_in_place(|| self.projects.vault.purge(&binned))?;
            if binned.kind == Kind::Project {
                self.projects.forget_settings(&binned.id)?;
            }
            purged.push(self.record(caller, Deed::Purged, binned).await?);
        }
        Ok(purged)
    }

    fn find(&self, name: &str) -> Result<Binned> {
        let found =
            self.list()?.into_iter().find(|it| it.entry == name || it.id.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| {
            Error::not_found(format!("The bin has no `{name}`."))
                .hint("`agentboard bin list` shows what it has.")
        })
    }

    fn refuse_claimed(
        &self,
        caller: &Token,
        project: &ProjectFile,
        is_going: impl Fn(&TaskId) -> bool,
    ) -> Result<()> {
        let tasks = block_in_place(|| self.projects.vault.tasks(project))?.items;
        let mut claimed =
            tasks.iter().map(|task| &task.fields).filter(|it| it.claimed_by.is_some() && is_going(&it.id));
        claimed.try_for_each(|task| tasks::refuse_claimed(caller, task))
    }

    /// Nothing may run, or hold work, out of sight. A run that has not begun is only stopped.
    async fn end_runs(
        &self,
        caller: &Token,
        project: &str,
        is_going: impl Fn(&TaskId) -> bool,
    ) -> Result<()> {
        let going = self.runs.latest_in(project).await?.into_iter().filter(|run| is_going(&run.task.id));
        let (open, closed): (Vec<_>, Vec<_>) = going.partition(RunRecord::is_open);
        let may_stop = |run: &&RunRecord| {
            run.is_waiting() && !run.has_work() && caller.require(Scope::TasksControl).is_ok()
        };
        let busy: Vec<&TaskId> = open.iter().filter(|run| !may_stop(run)).map(|run| &run.task.id).collect();
        if !busy.is_empty() {
            return Err(Error::refused(format!(
                "Nothing was deleted: a run is under way, or has work that has not landed, for {}.",
                listed(&busy)
            ))
            .hint("Merge or discard it first."));
        }
        for run in open {
            self.runs.stop(&TaskAddress::new(project, &run.task.id)).await?;
        }
        for run in closed.iter().filter(|run| run.workspace.is_some()) {
            self.runs.put_away(run).await?;
        }
        Ok(())
    }

    async fn delete(&self, caller: &Token, binned: Binned) -> Result<Binned> {
        let binned = block_in_place(|| self.projects.vault.delete(binned))?;
        self.record(caller, Deed::Deleted, binned).await
    }

    async fn record(&self, caller: &Token, deed: Deed, binned: Binned) -> Result<Binned> {
        let Binned { kind, id, title, project, subtasks, .. } = &binned;
        let change = match (kind, project.clone()) {
            (Kind::Task, Some(project)) if subtasks.is_empty() => {
                Change::Task { project, task: id.as_str().into() }
            }
            (Kind::Note, Some(project)) => Change::Note { project, note: id.clone() },
            (Kind::Template, _) => Change::Templates,
            _ => Change::Vault,
        };
        let entry = LogEntry {
            project: project.clone(),
            ..LogEntry::new(caller.holder(), deed, &format!("The {kind} {id}: {title}"))
        };
        self.events.commit(|batch| batch.log(&entry).announce(change).announce(Change::Bin)).await?;
        Ok(binned)
    }
}

fn binned(caller: &Token, kind: Kind, id: &str, title: &str, project: Option<&str>) -> Binned {
    Binned {
        entry: String::new(),
        kind,
        id: id.into(),
        title: title.into(),
        project: project.map(str::to_owned),
        subtasks: Vec::new(),
        deleted: Time::now(),
        by: caller.holder(),
    }
}
