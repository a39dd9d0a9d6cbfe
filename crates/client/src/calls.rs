//! One method per route, for those that have no file of their own.

use agentboard_model::release::UpdateStatus;
use agentboard_model::*;
use reqwest::Method;
use serde::{Serialize, de::DeserializeOwned};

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
    pub fn daemon(&self) -> Result<DaemonStatus> {
        self.get(&["daemon"])
    }

    pub fn check_updates(&self) -> Result<UpdateStatus> {
        self.post(&["updates", "check"], &())
    }

    pub fn install_update(&self) -> Result<UpdateStatus> {
        self.post(&["updates", "install"], &())
    }

    pub(crate) fn ask_daemon_to_stop(&self) -> Result<DaemonStatus> {
        self.post(&["daemon", "stop"], &())
    }

    /// Everything, once.
    pub fn live(&self) -> Result<agentboard_model::Live> {
        self.get(&["live"])
    }

    pub fn tally(&self) -> Result<inbox::Tally> {
        self.get(&["tally"])
    }

    pub fn import_agent_deck(&self, import: &Import) -> Result<Imported> {
        self.post(&["imports", "agent-deck"], import)
    }

    pub fn uninstall(&self, uninstall: &Uninstall) -> Result<Uninstalled> {
        self.post(&["uninstall"], uninstall)
    }

    pub fn doctor(&self) -> Result<Vec<Finding>> {
        self.get(&["doctor"])
    }

    pub fn queue(&self) -> Result<QueueStatus> {
        self.get(&["queue"])
    }

    pub fn change_queue(&self, change: &QueueChange) -> Result<QueueStatus> {
        self.patch(&["queue"], change)
    }

    pub fn retry_failed(&self, project: Option<&str>) -> Result<Vec<Task>> {
        self.fetch(self.request(Method::POST, &["queue", "retry-failed"]).query(&[("project", project)]))
    }

    pub fn merge_all(&self, merges: &review::Merges) -> Result<review::Merged> {
        self.post(&["merges"], merges)
    }

    pub fn split(&self, new: &routing::NewSplit) -> Result<routing::Split> {
        self.post(&["todos", "split"], new)
    }

    pub fn clean(&self, project: Option<&str>, remove: bool) -> Result<Vec<Leftover>> {
        let method = if remove { Method::POST } else { Method::GET };
        self.fetch(self.request(method, &["clean"]).query(&[("project", project)]))
    }

    pub fn projects(&self) -> Result<Vec<Project>> {
        self.get(&["projects"])
    }

    pub fn project(&self, name: &str) -> Result<Project> {
        self.get(&["projects", name])
    }

    pub fn add_project(&self, new: &NewProject) -> Result<Project> {
        self.post(&["projects"], new)
    }

    pub fn change_project(&self, name: &str, change: &ProjectChange) -> Result<Project> {
        self.patch(&["projects", name], change)
    }

    pub fn clone_project(&self, new: &NewClone) -> Result<Project> {
        self.post(&["clones"], new)
    }

    pub fn sign_in_link(&self, new: &NewSignInLink) -> Result<SignInLink> {
        self.post(&["sign-in-links"], new)
    }

    pub fn attach_file(&self, name: &str, content: Vec<u8>) -> Result<attachment::Attachment> {
        self.fetch(self.request(Method::POST, &["attachments"]).query(&[("name", name)]).body(content))
    }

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
            TaskAction::EndPreview => self.fetch(self.request(Method::DELETE, &path("preview"))),
            TaskAction::Release => self.post(&path("release"), &()),
            TaskAction::Accept => self.post(&path("accept"), &()),
            TaskAction::Discard => self.post(&path("discard"), &()),
            TaskAction::Undo => self.post(&path("undo"), &()),
        }
    }

    pub fn approvals(&self) -> Result<Vec<Approval>> {
        self.get(&["approvals"])
    }

    pub fn answer(&self, id: &ApprovalId, answer: &Answer) -> Result<Approval> {
        self.post(&["approvals", id.as_str()], answer)
    }

    pub fn allow_all(&self, seen: &AllowAll) -> Result<AllowedAll> {
        self.post(&["approvals"], seen)
    }

    pub fn rules(&self) -> Result<rules::RuleListing> {
        self.get(&["rules"])
    }

    pub fn change_rules(&self, change: &rules::RuleChange) -> Result<rules::RuleListing> {
        self.patch(&["rules"], change)
    }

    pub fn activity(
        &self,
        project: Option<&str>,
        deed: Option<Deed>,
        before: Option<i64>,
        limit: usize,
    ) -> Result<LogPage> {
        let request =
            self.request(Method::GET, &["activity"]).query(&[("project", project)]).query(&[("deed", deed)]);
        self.fetch(request.query(&[("before", before)]).query(&[("limit", limit)]))
    }

    pub fn agents(&self) -> Result<Vec<AgentStatus>> {
        self.get(&["agents"])
    }

    pub fn install_agent(&self, name: &str) -> Result<Session> {
        self.post(&["agents", name, "install"], &())
    }

    pub fn sign_in_to_agent(&self, name: &str) -> Result<Session> {
        self.post(&["agents", name, "sign-in"], &())
    }

    pub fn change_agent(&self, name: &str, change: &AgentChange) -> Result<AgentStatus> {
        self.patch(&["agents", name], change)
    }

    pub fn ground_rules(&self) -> Result<GroundRules> {
        self.get(&["ground-rules"])
    }

    pub fn set_ground_rules(&self, text: String) -> Result<GroundRules> {
        self.fetch(
            self.request(Method::PUT, &["ground-rules"]).json(&GroundRules { text, files: Vec::new() }),
        )
    }

    pub fn peers(&self) -> Result<Vec<Peer>> {
        self.get(&["peers"])
    }

    pub fn start_child(&self, new: &NewChild) -> Result<Peer> {
        self.post(&["peers"], new)
    }

    pub fn read_peer(&self, name: &str, lines: Option<usize>) -> Result<PeerOutput> {
        self.fetch(self.request(Method::GET, &["peers", name, "output"]).query(&[("lines", lines)]))
    }

    pub fn message_peer(&self, name: &str, text: String) -> Result<Message> {
        self.post(&["peers", name, "messages"], &NewMessage { text })
    }

    pub fn local_models(&self) -> Result<Vec<ModelServerStatus>> {
        self.get(&["local-models"])
    }

    pub fn tokens(&self) -> Result<Vec<Token>> {
        self.get(&["tokens"])
    }

    pub fn create_token(&self, new: &NewToken) -> Result<IssuedToken> {
        self.post(&["tokens"], new)
    }

    pub fn revoke_token(&self, name: &str) -> Result<Token> {
        self.fetch(self.request(Method::DELETE, &["tokens", name]))
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, path: &[&str]) -> Result<T> {
        self.fetch(self.request(Method::GET, path))
    }

    pub(crate) fn patch<T: DeserializeOwned>(&self, path: &[&str], body: &impl Serialize) -> Result<T> {
        self.fetch(self.request(Method::PATCH, path).json(body))
    }

    pub(crate) fn put<T: DeserializeOwned>(&self, path: &[&str], body: &impl Serialize) -> Result<T> {
        self.fetch(self.request(Method::PUT, path).json(body))
    }

    pub(crate) fn post<T: DeserializeOwned>(&self, path: &[&str], body: &impl Serialize) -> Result<T> {
        self.fetch(self.request(Method::POST, path).json(body))
    }
}

pub(crate) fn task_path<'a>(project: Option<&'a str>, id: &'a TaskId, rest: &[&'a str]) -> Vec<&'a str> {
    [&["projects", project.unwrap_or(ANY_PROJECT), "tasks", id.as_str()], rest].concat()
}
