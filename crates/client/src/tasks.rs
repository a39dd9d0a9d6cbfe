//! Adding tasks, looking at their work, and acting on them.

use agentboard_model::*;
use reqwest::Method;

use crate::Client;

pub enum TaskAction {
    Queue,
    Start,
    Change(Box<TaskChange>),
    Describe(NewDescription),
    Move(board::Move),
    FollowUp(FollowUp),
    Stop,
    Retry(Retry),
    Check(Recheck),
    Comment(NewComment),
    Merge(review::Merge),
    Review(review::Review),
    ApprovePlan(PlanApproval),
    Update,
    PullRequest(NewPullRequest),
    Fix,
    Revert,
    Pick,
    Try,
    Editor,
    Preview,
    EndPreview,
    Accept,
    Release,
    Discard,
    Undo,
}

impl Client {
    pub fn add_todos(&self, new: &NewTodos) -> Result<Vec<Task>> {
        self.post(&["todos"], new)
    }

    pub fn preview_todos(&self, new: &NewTodos) -> Result<TodosPreview> {
        self.post(&["todos", "preview"], new)
    }

    pub fn task(&self, project: Option<&str>, id: &TaskId) -> Result<Task> {
        self.get(&task_path(project, id, &[]))
    }

    pub fn race(&self, project: Option<&str>, id: &TaskId, new: &NewRace) -> Result<Vec<Task>> {
        self.post(&task_path(project, id, &["race"]), new)
    }

    pub fn diff(&self, project: Option<&str>, id: &TaskId) -> Result<Diff> {
        self.get(&task_path(project, id, &["diff"]))
    }

    pub fn runs(&self, project: Option<&str>, id: &TaskId) -> Result<Vec<Run>> {
        self.get(&task_path(project, id, &["runs"]))
    }

    pub fn job_output(&self, project: Option<&str>, id: &TaskId) -> Result<Output> {
        self.get(&task_path(project, id, &["output"]))
    }

    pub fn changes(&self, task: &TaskName, since_review: bool) -> Result<review::Changes> {
        let request = self.request(Method::GET, &task_path(Some(&task.project), &task.id, &["changes"]));
        self.fetch(request.query(&[("sinceReview", since_review)]))
    }

    pub fn patch_of(
        &self,
        task: &TaskName,
        from: &str,
        to: &str,
        file: &review::FileChange,
    ) -> Result<Output> {
        let request = self.request(Method::GET, &task_path(Some(&task.project), &task.id, &["patch"]));
        let request = request.query(&[("from", from), ("to", to), ("path", &file.path)]);
        self.fetch(request.query(&[("oldPath", &file.old_path)]))
    }

    pub fn act(&self, project: Option<&str>, id: &TaskId, action: &TaskAction) -> Result<Task> {
        let path = |name| task_path(project, id, &[name]);
        match action {
            TaskAction::Queue => self.post(&path("queue"), &()),
            TaskAction::Start => self.post(&path("start"), &()),
            TaskAction::Change(change) => self.patch(&task_path(project, id, &[]), change),
            TaskAction::Describe(new) => self.patch(&path("description"), new),
            TaskAction::Move(to) => self.post(&path("move"), to),
            TaskAction::FollowUp(new) => self.post(&path("follow-up"), new),
            TaskAction::Stop => self.post(&path("stop"), &()),
            TaskAction::Retry(retry) => self.post(&path("retry"), retry),
            TaskAction::Check(recheck) => self.post(&path("check"), recheck),
            TaskAction::Comment(comment) => self.post(&path("comments"), comment),
            TaskAction::PullRequest(new) => self.post(&path("pull-request"), new),
            TaskAction::Fix => self.post(&path("fix"), &()),
            TaskAction::Merge(merge) => self.post(&path("merge"), merge),
            TaskAction::Review(review) => self.post(&path("review"), review),
            TaskAction::ApprovePlan(approval) => self.post(&path("approve-plan"), approval),
            TaskAction::Update => self.post(&path("update"), &()),
            TaskAction::Revert => self.post(&path("revert"), &()),
            TaskAction::Pick => self.post(&path("pick"), &()),
            TaskAction::Try => self.post(&path("try"), &()),
            TaskAction::Editor => self.post(&path("editor"), &()),
            TaskAction::Preview => self.post(&path("preview"), &()),
            TaskAction::EndPreview => self.delete(&path("preview")),
            TaskAction::Release => self.post(&path("release"), &()),
            TaskAction::Accept => self.post(&path("accept"), &()),
            TaskAction::Discard => self.post(&path("discard"), &()),
            TaskAction::Undo => self.post(&path("undo"), &()),
        }
    }
}

pub(crate) fn task_path<'a>(project: Option<&'a str>, id: &'a TaskId, rest: &[&'a str]) -> Vec<&'a str> {
    [&["projects", project.unwrap_or(ANY_PROJECT), "tasks", id.as_str()], rest].concat()
}
