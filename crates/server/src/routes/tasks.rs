use std::path::PathBuf;

use agentboard_engine::TaskAddress;
use agentboard_model::{ANY_PROJECT, Diff, NewComment, NewTodos, Recheck, Result, Retry, Scope, Task};
use axum::{Json, response::IntoResponse};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::http::{Body, Caller, Path, Query, Refusal, Reply, State, warnings};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(add_todos))
        .routes(routes!(list_tasks))
        .routes(routes!(get_task))
        .routes(routes!(get_diff))
        .routes(routes!(comment))
        .routes(routes!(queue_task))
        .routes(routes!(stop_task))
        .routes(routes!(retry_task))
        .routes(routes!(check_task))
        .routes(routes!(merge_task))
        .routes(routes!(accept_task))
        .routes(routes!(discard_task))
        .routes(routes!(undo_task))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct Which {
    /// A slug, key, name or alias; or `-` to find the task by its id alone.
    project: String,
    id: String,
}

impl Which {
    fn address(&self) -> TaskAddress {
        TaskAddress { project: named(&self.project), id: self.id.as_str().into() }
    }

    /// Answers with the task as an operation has left it.
    async fn after(&self, app: &State, outcome: Result<()>) -> Reply<Task> {
        outcome?;
        Ok(Json(app.engine.tasks.get(&self.address()).await?))
    }
}

fn named(project: &str) -> Option<String> {
    (project != ANY_PROJECT).then(|| project.to_owned())
}

/// Makes one task per to-do line, and queues them.
#[utoipa::path(post, path = "/api/todos", request_body = NewTodos, responses((status = OK, body = Vec<Task>)))]
async fn add_todos(app: State, caller: Caller, Body(new): Body<NewTodos>) -> Reply<Vec<Task>> {
    caller.require(Scope::TasksCreate)?;
    Ok(Json(app.engine.todos.add(&caller, new).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Near {
    /// With the project `-`: only the project that holds this folder, if one does.
    #[param(value_type = Option<String>)]
    dir: Option<PathBuf>,
}

#[utoipa::path(get, path = "/api/projects/{project}/tasks",
    params(("project" = String, Path, description = "A slug, key, name or alias; or `-` for all"), Near),
    responses((status = OK, body = Vec<Task>)))]
async fn list_tasks(
    app: State,
    Path(project): Path<String>,
    Query(near): Query<Near>,
) -> Result<impl IntoResponse, Refusal> {
    let project = named(&project).or_else(|| app.engine.tasks.project_at(&near.dir?));
    let (tasks, damaged) = app.engine.tasks.list(project.as_deref()).await?;
    Ok((warnings(&damaged), Json(tasks)))
}

#[utoipa::path(get, path = "/api/projects/{project}/tasks/{id}", params(Which), responses((status = OK, body = Task)))]
async fn get_task(app: State, Path(task): Path<Which>) -> Reply<Task> {
    Ok(Json(app.engine.tasks.get(&task.address()).await?))
}

/// The task's own work, uncommitted and new files included.
#[utoipa::path(get, path = "/api/projects/{project}/tasks/{id}/diff", params(Which), responses((status = OK, body = Diff)))]
async fn get_diff(app: State, Path(task): Path<Which>) -> Reply<Diff> {
    Ok(Json(app.engine.runs.diff(&task.address()).await?))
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
    task.after(&app, app.engine.tasks.comment(&caller, &task.address(), new).await).await
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/queue", params(Which), responses((status = OK, body = Task)))]
async fn queue_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, app.engine.runs.queue(&caller, &task.address()).await).await
}

/// Answers once its agent and all that it started are gone.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/stop", params(Which), responses((status = OK, body = Task)))]
async fn stop_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, app.engine.runs.stop(&task.address()).await).await
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/retry", params(Which), request_body = Retry,
    responses((status = OK, body = Task)))]
async fn retry_task(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(retry): Body<Retry>,
) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, app.engine.runs.retry(&caller, &task.address(), retry).await).await
}

/// Commits the work as it is and starts the check again, or overrides it.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/check", params(Which), request_body = Recheck,
    responses((status = OK, body = Task)))]
async fn check_task(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(recheck): Body<Recheck>,
) -> Reply<Task> {
    caller.require(if recheck.overridden.is_some() { Scope::TasksMerge } else { Scope::TasksControl })?;
    task.after(&app, app.engine.runs.recheck(&task.address(), recheck).await).await
}

/// Answers once the work has landed, or with the cause.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/merge", params(Which), responses((status = OK, body = Task)))]
async fn merge_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksMerge)?;
    task.after(&app, app.engine.runs.merge(&task.address()).await).await
}

/// Marks a task done that needed no change.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/accept", params(Which), responses((status = OK, body = Task)))]
async fn accept_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksMerge)?;
    task.after(&app, app.engine.runs.accept(&task.address()).await).await
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/discard", params(Which), responses((status = OK, body = Task)))]
async fn discard_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, app.engine.runs.discard(&task.address()).await).await
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/undo", params(Which), responses((status = OK, body = Task)))]
async fn undo_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, app.engine.runs.undo(&task.address()).await).await
}
