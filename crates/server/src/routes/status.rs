//! For work that an agent or a person takes from the board, without a run.

use agentboard_model::{Completion, NewFlag, NewStatus, NextTask, NoticedTask, Scope, Task, Token};
use axum::{Json, response::IntoResponse};

use super::{
    Routes, routes,
    tasks::{Near, Which},
};
use crate::http::{Body, Caller, Path, Query, Refusal, Reply, State, warnings};

pub fn routes() -> Routes {
    routes!(next_task, claim_next_task, release_task, release_all, set_status, set_flag, complete)
}

/// The first by order and then priority that can be worked on and that nobody has, or null.
#[utoipa::path(get, path = "/api/projects/{project}/tasks/next", params(("project" = String, Path), Near, NextTask),
    responses((status = OK, body = Option<Task>)))]
async fn next_task(
    app: State,
    caller: Caller,
    Path(project): Path<String>,
    Query(near): Query<Near>,
    Query(wanted): Query<NextTask>,
) -> Result<impl IntoResponse, Refusal> {
    next(&app, &caller, &near.project(&app, &project)?, &wanted, false).await
}

/// The same, claimed for the caller.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/next", params(("project" = String, Path), Near, NextTask),
    responses((status = OK, body = Option<Task>)))]
async fn claim_next_task(
    app: State,
    caller: Caller,
    Path(project): Path<String>,
    Query(near): Query<Near>,
    Query(wanted): Query<NextTask>,
) -> Result<impl IntoResponse, Refusal> {
    caller.require(Scope::VaultWrite)?;
    next(&app, &caller, &near.project(&app, &project)?, &wanted, true).await
}

async fn next(
    app: &State,
    caller: &Token,
    project: &str,
    wanted: &NextTask,
    claim: bool,
) -> Result<impl IntoResponse + use<>, Refusal> {
    let next = app.engine.tasks.next(caller, project, wanted, claim).await?;
    Ok((warnings(&app.engine.tasks.damaged(project)?), Json(next)))
}

/// Ends a claim. An agent can end only its own.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/release", params(Which), responses((status = OK, body = Task)))]
async fn release_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::VaultWrite)?;
    task.after(&app, &caller, app.engine.tasks.release(&caller, &task.address()).await).await
}

/// Ends all of the caller's own claims.
#[utoipa::path(delete, path = "/api/claims", responses((status = OK)))]
async fn release_all(app: State, caller: Caller) -> Reply<()> {
    caller.require(Scope::VaultWrite)?;
    Ok(Json(app.engine.tasks.release_all(&caller).await?))
}

/// Sets it, and starts nothing. It is refused while the task follows a run.
#[utoipa::path(patch, path = "/api/projects/{project}/tasks/{id}/status", params(Which), request_body = NewStatus,
    responses((status = OK, body = NoticedTask)))]
async fn set_status(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<NewStatus>,
) -> Reply<NoticedTask> {
    caller.require(Scope::VaultWrite)?;
    Ok(Json(app.engine.tasks.set_status(&caller, &task.address(), &new.status).await?))
}

/// Raises or clears its needs-input flag.
#[utoipa::path(patch, path = "/api/projects/{project}/tasks/{id}/blocked", params(Which), request_body = NewFlag,
    responses((status = OK, body = NoticedTask)))]
async fn set_flag(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<NewFlag>,
) -> Reply<NoticedTask> {
    if new.blocked {
        caller.require(Scope::VaultWrite)
    } else {
        caller.require_answering(Scope::VaultWrite)
    }?;
    Ok(Json(app.engine.tasks.flag(&caller, &task.address(), new).await?))
}

/// An agent's word that its work on a task has ended. A run's work still passes its check and its review.
#[utoipa::path(post, path = "/api/completions", request_body = Completion, responses((status = OK, body = NoticedTask)))]
async fn complete(app: State, caller: Caller, Body(new): Body<Completion>) -> Reply<NoticedTask> {
    caller.require(Scope::VaultWrite)?;
    Ok(Json(app.engine.tasks.complete(&caller, new).await?))
}
