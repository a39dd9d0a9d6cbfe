use std::path::PathBuf;

use agentboard_engine::TaskAddress;
use agentboard_model::{
    ANY_PROJECT, FollowUp, NewComment, NewDescription, NewTask, Result, Scope, Start, Task, TaskChange,
    TaskFilter, Time, Token, board::Move, summary::Summary,
};
use axum::{Json, response::IntoResponse};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Query, Refusal, Reply, State, page, warnings};

pub fn routes() -> Routes {
    routes!(
        list_tasks,
        create_task,
        get_task,
        change_task,
        get_summary,
        create_subtask,
        describe_task,
        move_task,
        comment,
        follow_up
    )
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct Which {
    /// A slug, key, name or alias; or `-` to find the task by its id alone.
    project: String,
    id: String,
}

impl Which {
    pub fn address(&self) -> TaskAddress {
        TaskAddress { project: named(&self.project), id: self.id.as_str().into() }
    }

    /// Answers with the task as an operation has left it.
    pub async fn after(&self, app: &State, caller: &Token, outcome: Result<()>) -> Reply<Task> {
        outcome?;
        let mut task = app.engine.tasks.get(&self.address()).await?;
        task.offer_only_to(caller);
        Ok(Json(task))
    }
}

pub fn named(project: &str) -> Option<String> {
    (project != ANY_PROJECT).then(|| project.to_owned())
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks", params(("project" = String, Path), Near), request_body = NewTask,
    responses((status = OK, body = Task)))]
async fn create_task(
    app: State,
    caller: Caller,
    Path(project): Path<String>,
    Query(near): Query<Near>,
    Body(new): Body<NewTask>,
) -> Reply<Task> {
    caller.require(Scope::TasksCreate)?;
    if new.start == Start::Now {
        caller.require(Scope::TasksControl)?;
    }
    Ok(Json(app.engine.todos.create(&caller, named(&project).as_deref(), near.dir.as_deref(), new).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Near {
    /// With the project `-`: the one that holds this folder, or else the only one.
    #[param(value_type = Option<String>)]
    dir: Option<PathBuf>,
}

impl Near {
    /// The slug of the project that is meant.
    pub fn project(&self, app: &State, project: &str) -> Result<String> {
        Ok(app.engine.projects.choose(named(project).as_deref(), self.dir.as_deref())?.slug)
    }
}

/// The header `x-total-count` says how many there are on all pages.
#[utoipa::path(get, path = "/api/projects/{project}/tasks",
    params(("project" = String, Path, description = "A slug, key, name or alias; or `-` for all"), TaskFilter),
    responses((status = OK, body = Vec<Task>)))]
async fn list_tasks(
    app: State,
    caller: Caller,
    Path(project): Path<String>,
    Query(filter): Query<TaskFilter>,
) -> Result<impl IntoResponse, Refusal> {
    let (tasks, damaged) = app.engine.tasks.filtered(named(&project).as_deref(), &filter).await?;
    let (total, mut tasks) = page(tasks, filter.offset, filter.limit);
    tasks.iter_mut().for_each(|task| task.offer_only_to(&caller));
    Ok((warnings(&damaged), total, tasks))
}

#[utoipa::path(get, path = "/api/projects/{project}/tasks/{id}", params(Which), responses((status = OK, body = Task)))]
async fn get_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    task.after(&app, &caller, Ok(())).await
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/comments", params(Which), request_body = NewComment,
    responses((status = OK, body = Task)))]
async fn comment(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<NewComment>,
) -> Reply<Task> {
    caller.require(Scope::TasksMessage)?;
    task.after(&app, &caller, app.engine.tasks.comment(&caller, &task.address(), new).await).await
}

/// A run that is still waiting takes the change up.
#[utoipa::path(patch, path = "/api/projects/{project}/tasks/{id}", params(Which), request_body = TaskChange,
    responses((status = OK, body = Task)))]
async fn change_task(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<TaskChange>,
) -> Reply<Task> {
    caller.require(Scope::VaultWrite)?;
    task.after(&app, &caller, app.engine.tasks.change(&caller, &task.address(), new).await).await
}

/// Keeps the new text as a version.
#[utoipa::path(patch, path = "/api/projects/{project}/tasks/{id}/description", params(Which), request_body = NewDescription,
    responses((status = OK, body = Task)))]
async fn describe_task(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<NewDescription>,
) -> Reply<Task> {
    caller.require(Scope::VaultWrite)?;
    task.after(&app, &caller, app.engine.tasks.describe(&caller, &task.address(), new).await).await
}

/// Drops its card in a column: reorders, queues, starts or stops it, or sets its status; or says why not.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/move", params(Which), request_body = Move,
    responses((status = OK, body = Task)))]
async fn move_task(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<Move>,
) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, &caller, app.engine.tasks.move_to(&caller, &task.address(), new).await).await
}

/// Queues a new task that carries on this landed one's conversation, and answers with that.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/follow-up", params(Which), request_body = FollowUp,
    responses((status = OK, body = Task)))]
async fn follow_up(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<FollowUp>,
) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.todos.follow_up(&caller, &task.address(), new).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Period {
    /// Without it, every project.
    project: Option<String>,
    /// Without it, midnight on the daemon's machine.
    since: Option<Time>,
}

/// What was done and what is pending, as Markdown.
#[utoipa::path(get, path = "/api/summary", params(Period), responses((status = OK, body = Summary)))]
async fn get_summary(app: State, Query(period): Query<Period>) -> Reply<Summary> {
    Ok(Json(app.engine.tasks.summary(period.project.as_deref(), period.since).await?))
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/subtasks", params(Which), request_body = NewTask,
    responses((status = OK, body = Task)))]
async fn create_subtask(
    app: State,
    caller: Caller,
    Path(parent): Path<Which>,
    Body(new): Body<NewTask>,
) -> Reply<Task> {
    let Task { project, fields, .. } = app.engine.tasks.get(&parent.address()).await?;
    create_task(
        app,
        caller,
        Path(project),
        Query(Near { dir: None }),
        Body(NewTask { parent: Some(fields.id), ..new }),
    )
    .await
}
