//! A person's ways to a task's files, and the scripts that set them up.

use agentboard_model::{Consent, Output, Scope, Scripts, Session, Task};
use axum::Json;

use super::{Routes, routes, tasks::Which};
use crate::http::{Body, Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(
        get_task_path,
        open_shell,
        open_editor,
        start_preview,
        stop_preview,
        try_task,
        get_scripts,
        answer_for_scripts
    )
}

/// Answers with the folder in which its agent works. A worktree that has been removed comes back.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/path", params(Which),
    responses((status = OK, body = Output)))]
async fn get_task_path(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Output> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(Output { text: app.engine.runs.path(&task.address()).await?.display().to_string() }))
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/shell", params(Which),
    responses((status = OK, body = Session)))]
async fn open_shell(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.runs.open_shell(&task.address()).await?))
}

/// Opens its folder in the user's editor, on the daemon's machine.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/editor", params(Which),
    responses((status = OK, body = Task)))]
async fn open_editor(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::SessionsControl)?;
    task.after(&app, &caller, app.engine.runs.open_editor(&task.address()).await).await
}

/// Runs the project's dev command in its worktree, and answers once that listens.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/preview", params(Which),
    responses((status = OK, body = Task)))]
async fn start_preview(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, &caller, app.engine.runs.start_preview(&task.address()).await).await
}

#[utoipa::path(delete, path = "/api/projects/{project}/tasks/{id}/preview", params(Which),
    responses((status = OK, body = Task)))]
async fn stop_preview(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, &caller, app.engine.runs.stop_preview(&task.address()).await).await
}

/// Shows its work in the user's checkout, which must have no uncommitted changes.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/try", params(Which),
    responses((status = OK, body = Task)))]
async fn try_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksMerge)?;
    task.after(&app, &caller, app.engine.runs.try_out(&task.address()).await).await
}

/// The set-up and teardown scripts of its repository.
#[utoipa::path(get, path = "/api/projects/{project}/scripts", params(("project" = String, Path)),
    responses((status = OK, body = Scripts)))]
async fn get_scripts(app: State, Path(project): Path<String>) -> Reply<Scripts> {
    Ok(Json(app.engine.projects.scripts(&project)?))
}

#[utoipa::path(post, path = "/api/projects/{project}/scripts", params(("project" = String, Path)), request_body = Consent,
    responses((status = OK, body = Scripts)))]
async fn answer_for_scripts(
    app: State,
    caller: Caller,
    Path(project): Path<String>,
    Body(consent): Body<Consent>,
) -> Reply<Scripts> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.projects.consent(&project, consent).await?))
}
