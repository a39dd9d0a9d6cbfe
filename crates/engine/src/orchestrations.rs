//! Tasks that other programs hand us, and follow.

use std::sync::Arc;

use agentboard_agents::Agent;
use agentboard_model::{
    Error, ErrorKind, NeedOwner, NewComment, NewTask, Phase, ProjectFile, Result, Retry, Start, TaskId,
    TaskOptions, Token,
    orchestration::{Contract, OrchestratedTask, Orchestration, OrchestrationError, Order, ProjectMatch},
    text::one_line,
};
use agentboard_os::digest;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Events, Machine, Projects, Runs, TaskAddress, Tasks, Todos, projects::Located};

type Outcome<T> = Result<T, Box<OrchestrationError>>;

pub struct Orchestrations {
    pub(crate) machine: Arc<Machine>,
    pub(crate) events: Events,
    pub(crate) projects: Projects,
    pub(crate) runs: Runs,
    pub(crate) tasks: Tasks,
    pub(crate) todos: Todos,
}

/// It marks a task as one that has come this way.
#[derive(Serialize, Deserialize)]
struct Source {
    provenance: Option<Map<String, Value>>,
}

impl Orchestrations {
    /// Also returns whether it is a replay. `origin` is where the caller has reached us.
    pub async fn create(&self, caller: &Token, order: Order, origin: &str) -> Outcome<(Orchestration, bool)> {
        let project = self.project(&order.project)?;
        let agent = Agent::find(&order.agent, &self.machine.settings())
            .map_err(|it| Error { kind: ErrorKind::Usage, ..it })?;
        let repository = self.projects.repository(&project.slug).await?;
        let branch = order.branch_or(&digest(&order.key)[..8]);
        let unusable = |failure: agentboard_git::Failure| Error { kind: ErrorKind::Usage, ..failure.error };
        let base = match &order.base {
            Some(name) => repository.base(name).await.map_err(unusable)?,
            None => self.projects.base(&project.slug, &repository).await?,
        };
        let ready = async {
            repository.require_branch_name(&branch).await.map_err(unusable)?;
            if order.starts { self.require_ready(&agent.account, &project.slug).await } else { Ok(()) }
        };
        let options = TaskOptions {
            agent: Some(agent.account.clone()),
            base: Some(base.name),
            branch: Some(branch.clone()),
            worktree: Some(true),
            time_limit: Some(order.time_limit),
            ..TaskOptions::default()
        };
        let (title, description, priority) = (order.title.clone(), order.description.clone(), order.priority);
        let start = if order.starts { Start::Queue } else { Start::Backlog };
        let new = NewTask { title, description, priority, options, start, ..NewTask::default() };
        let made = self
            .todos
            .create_once(caller, &format!("orchestration/{}", order.key), project.clone(), new, ready)
            .await?;
        let source = match self.source(&made.task).await? {
            Some(source) => source,
            None => {
                let source = Source { provenance: order.provenance.clone() };
                self.events.commit(|batch| batch.mark(&mark(&made.task), &source)).await.map(|()| source)?
            }
        };
        Ok((self.view(&made.task, source, origin).await?, made.before))
    }

    pub async fn get(&self, id: &TaskId, origin: &str) -> Result<Orchestration> {
        let (task, source) = self.find(id).await?;
        self.view(&task, source, origin).await
    }

    pub async fn message(&self, caller: &Token, id: &TaskId, text: String) -> Result<()> {
        if text.trim().is_empty() {
            return Err(Error::usage("`message` is required."));
        }
        let address = self.find(id).await?.0.name().into();
        let task = self.tasks.get(&address).await?;
        if !task.run.is_some_and(|run| {
            matches!(run.phase, Phase::Preparing | Phase::Working | Phase::Checking | Phase::Blocked)
        }) {
            return Err(Error::refused(format!("No agent is running for {id}. {}", task.reason))
                .hint("Retry it first."));
        }
        self.tasks.comment(caller, &address, NewComment { text, send: true }).await
    }

    /// One that is still in the backlog is started.
    pub async fn retry(
        &self,
        caller: &Token,
        id: &TaskId,
        time_limit: Option<u32>,
        origin: &str,
    ) -> Outcome<Orchestration> {
        agentboard_model::time_limit(time_limit)?;
        let (task, source) = self.find(id).await?;
        if let Some(agent) = &task.file.fields.options.agent {
            self.require_ready(agent, &task.project.slug).await?;
        }
        self.runs
            .run_once_more(caller, &task.name().into(), Retry { time_limit, ..Retry::default() })
            .await?;
        Ok(self.view(&task, source, origin).await?)
    }

    /// By its exact id, name or alias. Unlike a person, a program would not notice a wrong guess.
    fn project(&self, name: &str) -> Outcome<ProjectFile> {
        let mut all = self.projects.vault.projects()?.items;
        let is_it = |other: &String| other.to_lowercase() == name.to_lowercase();
        let has_id = all.iter().any(|project| project.slug == name);
        all.retain(|it| match has_id {
            true => it.slug == name,
            false => {
                [&it.slug, &it.name].into_iter().chain(&self.projects.settings(&it.slug).aliases).any(is_it)
            }
        });
        match all.len() {
            1 => Ok(all.remove(0)),
            0 => Err(Error::not_found(format!("There is no project `{}`.", one_line(name, 60)))
                .hint("GET /api/projects lists them.")
                .into()),
            _ => Err(Box::new(OrchestrationError {
                error: Error::refused(format!("Several projects answer to `{}`.", one_line(name, 60)))
                    .hint("Give one's id."),
                matches: all.into_iter().map(|it| ProjectMatch { id: it.slug, name: it.name }).collect(),
                reason: None,
            })),
        }
    }

    async fn require_ready(&self, agent: &str, project: &str) -> Outcome<()> {
        let found = self.machine.agent(Some(agent), &self.projects.path(project).unwrap_or("/".into())).await;
        found.map(drop).map_err(|cause| {
            let error = Error {
                message: format!("The agent {agent} is not ready."),
                kind: ErrorKind::Refused,
                hint: cause.hint,
            };
            Box::new(OrchestrationError { error, matches: Vec::new(), reason: Some(cause.message) })
        })
    }

    async fn find(&self, id: &TaskId) -> Result<(Located, Source)> {
        let missing =
            || Error::not_found(format!("No task {:.60} has been made through this API.", id.as_str()));
        let found = self.projects.locate(&TaskAddress::anywhere(id));
        let task =
            found.map_err(|error| if error.kind == ErrorKind::NotFound { missing() } else { error })?;
        let source = self.source(&task).await?.ok_or_else(missing)?;
        Ok((task, source))
    }

    async fn source(&self, task: &Located) -> Result<Option<Source>> {
        self.events.journal.mark(&mark(task)).await
    }

    async fn view(
        &self,
        task: &Located,
        Source { provenance }: Source,
        origin: &str,
    ) -> Result<Orchestration> {
        let (name, public) =
            (task.name(), self.machine.settings().public_url.as_ref().map(ToString::to_string));
        let deep_link = public.unwrap_or(origin.into()) + &NeedOwner::Task(name.clone()).path();
        let repository = self.projects.path(&name.project).map(|path| path.display().to_string());
        Ok(Orchestration {
            task: OrchestratedTask::new(self.tasks.get(&name.clone().into()).await?, repository, provenance),
            contract: Contract { project_id: name.project, task_id: name.id, deep_link },
        })
    }
}

fn mark(Located { project, file }: &Located) -> String {
    format!("orchestration/{}/{}/{}", project.slug, file.fields.id, file.fields.created)
}
