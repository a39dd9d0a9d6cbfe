//! Parents and prerequisites, which must exist and make no loop.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

use agentboard_model::{Error, ProjectFile, Result, TaskId};
use agentboard_vault::IndexedTask;

use super::{Projects, TaskAddress};

const MAX_PREREQUISITES: usize = 1000;

impl Projects {
    /// The task with this id, looked for in `projects` in their order.
    pub(crate) fn indexed<'a>(
        &self,
        projects: &'a [ProjectFile],
        id: &TaskId,
    ) -> Option<(&'a ProjectFile, Arc<IndexedTask>)> {
        let within =
            |project| Some((project, self.vault.with_index(project, |index| index.get(id).cloned()).ok()??));
        projects.iter().find_map(within)
    }

    /// Every project, this one first.
    pub(crate) fn all_from(&self, project: &ProjectFile) -> Result<Vec<ProjectFile>> {
        let mut all = self.vault.projects()?.items;
        all.sort_by_key(|other| other.slug != project.slug);
        Ok(all)
    }

    pub(crate) fn require_tasks<'a>(&self, ids: impl ExactSizeIterator<Item = &'a TaskId>) -> Result<()> {
        if ids.len() > MAX_PREREQUISITES {
            return Err(Error::usage(format!("A task can wait for at most {MAX_PREREQUISITES} others."))
                .hint("Make them subtasks of one, and wait for that."));
        }
        ids.map(TaskAddress::anywhere).try_for_each(|it| self.locate(&it).map(drop))
    }

    pub(crate) fn require_parent(
        &self,
        project: &ProjectFile,
        parent: &TaskId,
        child: Option<&TaskId>,
    ) -> Result<()> {
        self.locate(&TaskAddress::new(&project.slug, parent))?;
        let Some(child) = child else { return Ok(()) };
        if parent == child
            || self.vault.with_index(project, |index| index.descendants(child).contains(parent))?
        {
            return Err(Error::refused(format!(
                "That would make a cycle: {child} would be a subtask of itself."
            ))
            .hint("Choose a parent outside it."));
        }
        Ok(())
    }

    /// Its prerequisites; and for a batch, its tasks.
    fn awaited_by(&self, projects: &[ProjectFile], id: &TaskId) -> Vec<TaskId> {
        let Some((project, task)) = self.indexed(projects, id) else { return Vec::new() };
        let own = task
            .fields
            .parallel
            .and_then(|_| self.vault.with_index(project, |index| index.subtasks(project, id)).ok());
        task.fields.blocked_by.iter().cloned().chain(own.into_iter().flatten().map(|it| it.id)).collect()
    }

    /// Refuses if the task, with these prerequisites, would wait for itself.
    pub(crate) fn refuse_cycle(
        &self,
        project: &ProjectFile,
        id: &TaskId,
        prerequisites: &[TaskId],
    ) -> Result<()> {
        if prerequisites.is_empty() {
            return Ok(());
        }
        let projects = self.all_from(project)?;
        // For each task that is reached, the one that waits for it.
        let mut waiter: HashMap<TaskId, TaskId> = HashMap::new();
        let mut next: Vec<_> = prerequisites.iter().map(|it| (it.clone(), id.clone())).collect();
        while let Some((reached, from)) = next.pop() {
            if reached == *id {
                let back = std::iter::successors(Some(&from), |at| waiter.get(*at)).map(TaskId::as_str);
                let mut path: Vec<&str> = [id.as_str()].into_iter().chain(back).take(50).collect();
                path.reverse();
                return Err(Error::refused(format!(
                    "That is a dependency cycle: {}.",
                    path.join(" waits for ")
                ))
                .hint("One of them must not wait for the next."));
            } else if let Entry::Vacant(unseen) = waiter.entry(reached.clone()) {
                unseen.insert(from);
                next.extend(self.awaited_by(&projects, &reached).into_iter().map(|it| (it, reached.clone())));
            }
        }
        Ok(())
    }
}
