//! Calls about what is in the vault: tasks without their runs, notes, templates and the bin.

use std::path::Path;

use agentboard_model::{
    search::{Hit, Search},
    summary::Summary,
    *,
};
use reqwest::{Method, blocking::RequestBuilder};

use crate::{Client, Page, tasks::task_path};

/// The named project, else the one that holds the folder, else the only one.
#[derive(Clone, Copy)]
pub struct Within<'a> {
    pub project: Option<&'a str>,
    pub dir: Option<&'a Path>,
}

impl<'a> Within<'a> {
    pub fn project(name: &'a str) -> Self {
        Self { project: Some(name), dir: None }
    }
}

impl Client {
    /// Without a project: the one that holds the filter's folder, or all of them.
    pub fn tasks(&self, project: Option<&str>, filter: &TaskFilter) -> Result<Page<Task>> {
        self.fetch_page(
            self.request(Method::GET, &["projects", project.unwrap_or(ANY_PROJECT), "tasks"]).query(filter),
        )
    }

    pub fn project_within(&self, within: Within) -> Result<Project> {
        self.fetch(self.within(Method::GET, within, &[]))
    }

    pub fn create_task(&self, within: Within, new: &NewTask) -> Result<Task> {
        self.fetch(self.within(Method::POST, within, &["tasks"]).json(new))
    }

    pub fn next_task(&self, within: Within, wanted: &NextTask, claim: bool) -> Result<Option<Task>> {
        self.fetch(
            self.within(if claim { Method::POST } else { Method::GET }, within, &["tasks", "next"])
                .query(wanted),
        )
    }

    pub fn release_claims(&self) -> Result<()> {
        self.delete(&["claims"])
    }

    pub fn set_status(&self, project: Option<&str>, id: &TaskId, status: String) -> Result<NoticedTask> {
        self.patch(&task_path(project, id, &["status"]), &NewStatus { status })
    }

    pub fn flag(&self, project: Option<&str>, id: &TaskId, flag: &NewFlag) -> Result<NoticedTask> {
        self.patch(&task_path(project, id, &["blocked"]), flag)
    }

    pub fn complete(&self, completion: &Completion) -> Result<NoticedTask> {
        self.post(&["completions"], completion)
    }

    pub fn delete_task(&self, project: Option<&str>, id: &TaskId) -> Result<Binned> {
        self.delete(&task_path(project, id, &[]))
    }

    pub fn delete_project(&self, name: &str) -> Result<Binned> {
        self.delete(&["projects", name])
    }

    /// Without a project, every project's.
    pub fn notes(
        &self,
        project: Option<&str>,
        offset: Option<usize>,
        limit: Option<usize>,
    ) -> Result<Page<ListedNote>> {
        let request = self.request(Method::GET, &["projects", project.unwrap_or(ANY_PROJECT), "notes"]);
        self.fetch_page(request.query(&[("offset", offset), ("limit", limit)]))
    }

    pub fn note(&self, within: Within, id: &str) -> Result<LinkedNote> {
        self.fetch(self.within(Method::GET, within, &["notes", id]))
    }

    pub fn save_note(&self, within: Within, id: &str, new: &NewNote) -> Result<SavedNote> {
        self.fetch(self.within(Method::PUT, within, &["notes", id]).json(new))
    }

    pub fn delete_note(&self, within: Within, id: &str) -> Result<Binned> {
        self.fetch(self.within(Method::DELETE, within, &["notes", id]))
    }

    pub fn search(&self, search: &Search) -> Result<Page<Hit>> {
        self.fetch_page(self.request(Method::GET, &["search"]).query(search))
    }

    pub fn summary(&self, project: Option<&str>, since: Option<Time>) -> Result<Summary> {
        self.fetch(
            self.request(Method::GET, &["summary"]).query(&[("project", project)]).query(&[("since", since)]),
        )
    }

    pub fn templates(&self) -> Result<Vec<Template>> {
        self.get(&["templates"])
    }

    pub fn template(&self, name: &str) -> Result<Template> {
        self.get(&["templates", name])
    }

    pub fn save_template(&self, template: &Template) -> Result<Template> {
        self.put(&["templates", &template.id], template)
    }

    pub fn delete_template(&self, name: &str) -> Result<Binned> {
        self.delete(&["templates", name])
    }

    pub fn bin(&self) -> Result<Vec<Binned>> {
        self.get(&["bin"])
    }

    pub fn restore(&self, name: &str) -> Result<Binned> {
        self.post(&["bin", name, "restore"], &())
    }

    pub fn empty_bin(&self) -> Result<Vec<Binned>> {
        self.delete(&["bin"])
    }

    fn within(&self, method: Method, Within { project, dir }: Within, rest: &[&str]) -> RequestBuilder {
        self.request(method, &[&["projects", project.unwrap_or(ANY_PROJECT)], rest].concat())
            .query(&[("dir", dir)])
    }
}
