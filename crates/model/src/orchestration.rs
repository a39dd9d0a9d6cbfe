//! The contract by which other programs hand us work, in its own spellings.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::{Attention, Error, Phase, Priority, Result, Task, TaskId, Time, fields, text::slug, time_limit};

const MAX_KEY_CHARS: usize = 200;
const MAX_TITLE_CHARS: usize = 200;
const MAX_DESCRIPTION_CHARS: usize = 5000;
const MAX_PROVENANCE_CHARS: usize = 500;
const MAX_ORIGIN_BYTES: usize = 16 << 10;

#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct NewOrchestration {
    /// In place of the header `Idempotency-Key`.
    pub external_key: Option<String>,
    /// Its id, its name or an alias.
    pub project: Option<String>,
    pub agent_type: Option<String>,
    /// The same as `agentType`.
    pub agent: Option<String>,
    pub title: Option<String>,
    pub description: Option<String>,
    /// `low`, `medium`, `high` or `critical`.
    pub priority: Option<String>,
    #[serde(alias = "timeout_minutes")]
    pub timeout_minutes: Option<u32>,
    pub base_branch: Option<String>,
    pub branch_name: Option<String>,
    /// False leaves it in the backlog.
    #[serde(alias = "auto_start")]
    pub auto_start: Option<bool>,
    /// It cannot be false.
    pub use_worktree: Option<bool>,
    /// It can only be `worktree`.
    pub isolation: Option<String>,
    #[schema(value_type = Option<Object>)]
    pub provenance: Option<Map<String, Value>>,
    /// The same as `provenance`.
    #[schema(value_type = Option<Object>)]
    pub origin: Option<Map<String, Value>>,
    /// Of a later contract. Passing over it would make a new task where an old one was meant.
    #[schema(ignore)]
    pub task: Option<Value>,
}

/// A request that has been checked, and has its defaults.
pub struct Order {
    pub key: String,
    pub project: String,
    pub agent: String,
    pub title: String,
    pub description: String,
    pub priority: Option<Priority>,
    pub time_limit: u32,
    pub base: Option<String>,
    pub branch: Option<String>,
    pub starts: bool,
    pub provenance: Option<Map<String, Value>>,
}

impl NewOrchestration {
    /// `key` is the header's.
    pub fn check(self, key: Option<String>) -> Result<Order> {
        let given =
            |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let within = |name: &str, text: String, most: usize| match text.chars().count() <= most {
            true => Ok(text),
            false => {
                Err(Error::usage(format!("`{name}` has more than {most} characters.")).hint("Shorten it."))
            }
        };
        let required = |name: &str, text, most| {
            within(name, given(text).ok_or_else(|| Error::usage(format!("`{name}` is required.")))?, most)
        };
        if self.use_worktree == Some(false) || self.isolation.is_some_and(|it| it != "worktree") {
            return Err(Error::usage("Work that comes this way always gets a worktree.")
                .hint("Leave out `useWorktree` and `isolation`."));
        } else if self.task.is_some() {
            return Err(Error::usage("`task` is not supported.").hint("To run a task again, retry it."));
        }
        let priority = |name: String| match name.as_str() {
            "critical" => Ok(Priority::Urgent),
            name => name.parse().map_err(|_| Error::usage("`priority` is low, medium, high or critical.")),
        };
        Ok(Order {
            key: required("Idempotency-Key", given(key).or(self.external_key), MAX_KEY_CHARS)?,
            project: required("project", self.project, MAX_TITLE_CHARS)?,
            agent: required("agentType", given(self.agent_type).or(self.agent), MAX_TITLE_CHARS)?,
            title: fields::title(&required("title", self.title, MAX_TITLE_CHARS)?)?,
            description: within(
                "description",
                given(self.description).unwrap_or_default(),
                MAX_DESCRIPTION_CHARS,
            )?,
            priority: given(self.priority).map(priority).transpose()?,
            time_limit: time_limit(self.timeout_minutes)?,
            base: given(self.base_branch),
            branch: given(self.branch_name),
            starts: self.auto_start != Some(false),
            provenance: self.provenance.or(self.origin).map(provenance).transpose()?,
        })
    }
}

impl Order {
    /// `suffix` is derived from its key.
    pub fn branch_or(&self, suffix: &str) -> String {
        let words = String::from_iter(slug(&self.title).chars().take(40));
        let words = Some(words.trim_end_matches('-')).filter(|words| !words.is_empty());
        self.branch.clone().unwrap_or(format!("agent/{}-{suffix}", words.unwrap_or("task")))
    }
}

fn provenance(given: Map<String, Value>) -> Result<Map<String, Value>> {
    let names = [
        ("sourceProfile", "profile"),
        ("sourcePlatform", "platform"),
        ("sourceSession", "sessionId"),
        ("sourceMessage", "messageId"),
        ("requestedBy", "requestedBy"),
    ];
    let text = |(name, alias): (&str, &str)| {
        let text = given.get(name).or(given.get(alias))?.as_str()?;
        Some((name.to_owned(), String::from_iter(text.chars().take(MAX_PROVENANCE_CHARS)).into()))
    };
    let origin = given.get("origin").filter(|origin| origin.is_object());
    if origin.is_some_and(|origin| origin.to_string().len() > MAX_ORIGIN_BYTES) {
        return Err(Error::usage("`provenance.origin` has more than 16 KiB.")
            .hint("Keep only what names the source."));
    }
    Ok(names.into_iter().filter_map(text).chain(origin.map(|it| ("origin".into(), it.clone()))).collect())
}

#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct OrchestrationRetry {
    #[serde(alias = "timeout_minutes")]
    pub timeout_minutes: Option<u32>,
}

#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct OrchestrationMessage {
    pub message: String,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Success {
    pub success: bool,
}

/// An error, with what the contract adds to some.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct OrchestrationError {
    #[serde(flatten)]
    pub error: Error,
    /// The projects that answer to an ambiguous name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub matches: Vec<ProjectMatch>,
    /// Why the agent is not ready.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl From<Error> for Box<OrchestrationError> {
    fn from(error: Error) -> Self {
        Self::new(OrchestrationError { error, matches: Vec::new(), reason: None })
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ProjectMatch {
    pub id: String,
    pub name: String,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Orchestration {
    pub task: OrchestratedTask,
    pub contract: Contract,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Contract {
    pub project_id: String,
    pub task_id: TaskId,
    pub deep_link: String,
}

/// Its times are milliseconds since 1970.
#[derive(Debug, Clone, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct OrchestratedTask {
    pub id: TaskId,
    pub project_id: String,
    pub title: String,
    pub description: String,
    pub priority: String,
    pub column_id: ColumnId,
    pub agent_status: AgentStanding,
    pub agent_type: Option<String>,
    pub repo_path: Option<String>,
    pub base_branch: Option<String>,
    pub branch_name: Option<String>,
    pub use_worktree: bool,
    pub worktree_path: Option<String>,
    pub timeout_minutes: Option<u32>,
    pub summary: Option<String>,
    pub archived: bool,
    pub created_at: i64,
    pub started_at: Option<i64>,
    pub completed_at: Option<i64>,
    #[schema(value_type = Option<Object>)]
    pub provenance: Option<Map<String, Value>>,
    /// What it is doing or waiting for.
    pub reason: String,
    /// Why it needs a person.
    pub attention: Option<Attention>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ColumnId {
    Backlog,
    InProgress,
    Review,
    Done,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AgentStanding {
    Idle,
    Planning,
    Executing,
    Complete,
    Failed,
}

impl OrchestratedTask {
    pub fn new(task: Task, repo_path: Option<String>, provenance: Option<Map<String, Value>>) -> Self {
        let (column_id, agent_status) = match task.run.as_ref().map(|run| run.phase) {
            _ if task.finished => (ColumnId::Done, AgentStanding::Complete),
            None => (ColumnId::Backlog, AgentStanding::Idle),
            Some(Phase::Landed) => (ColumnId::Done, AgentStanding::Complete),
            Some(Phase::Ready | Phase::Landing) => (ColumnId::Review, AgentStanding::Complete),
            Some(Phase::Stopped | Phase::Discarded) => (ColumnId::Backlog, AgentStanding::Failed),
            Some(Phase::Queued | Phase::Preparing) => (ColumnId::InProgress, AgentStanding::Planning),
            Some(Phase::Failed | Phase::Blocked) if task.attention == Some(Attention::Failed) => {
                (ColumnId::InProgress, AgentStanding::Failed)
            }
            Some(_) => (ColumnId::InProgress, AgentStanding::Executing),
        };
        let has_ended = matches!(agent_status, AgentStanding::Complete | AgentStanding::Failed);
        let (fields, run) = (task.fields, task.run.as_ref());
        Self {
            id: fields.id,
            project_id: task.project,
            title: fields.title,
            description: task.body.map(|body| body.description).unwrap_or_default(),
            priority: if fields.priority == Priority::Urgent {
                "critical".into()
            } else {
                fields.priority.to_string()
            },
            column_id,
            agent_status,
            agent_type: run.map(|run| run.agent.clone()).or(fields.options.agent),
            repo_path,
            base_branch: run.map(|run| run.base.clone()).or(fields.options.base),
            branch_name: run.and_then(|run| run.branch.clone()).or(fields.options.branch),
            use_worktree: run.is_none_or(|run| !run.in_checkout),
            worktree_path: run.and_then(|run| Some(run.worktree.as_ref()?.display().to_string())),
            timeout_minutes: run.map(|run| run.time_limit).or(fields.options.time_limit),
            summary: run.and_then(|run| run.summary.clone()),
            archived: fields.archived,
            created_at: fields.created.millis(),
            started_at: run.map(|run| run.created.millis()),
            completed_at: has_ended.then(|| run.map_or(fields.updated, |run| run.since)).map(Time::millis),
            provenance,
            reason: task.reason,
            attention: task.attention,
        }
    }
}
