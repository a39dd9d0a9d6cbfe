use agentboard_model::{Finish, Fork, Forward, Message, Output, Scope, Session, Task};
use axum::Json;

use super::{Routes, routes, sessions::Which};
use crate::http::{Body, Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(fork_session, duplicate_session, finish_session, get_last_reply, forward_output)
}

/// A new session with a copy of its conversation and, in a repository, of its uncommitted work.
#[utoipa::path(post, path = "/api/sessions/{id}/fork", params(Which), request_body = Fork,
    responses((status = OK, body = Session)))]
async fn fork_session(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    Body(body): Body<Fork>,
) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.fork(&id, body).await?))
}

/// A new session with its settings and its folder.
#[utoipa::path(post, path = "/api/sessions/{id}/duplicate", params(Which),
    responses((status = OK, body = Session)))]
async fn duplicate_session(app: State, caller: Caller, Path(Which { id }): Path<Which>) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.duplicate(&id).await?))
}

/// Lands the work in its own worktree as a task, and answers once the worktree is gone.
#[utoipa::path(post, path = "/api/sessions/{id}/finish", params(Which), request_body = Finish,
    responses((status = OK, body = Task)))]
async fn finish_session(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    Body(body): Body<Finish>,
) -> Reply<Task> {
    caller.require(Scope::SessionsControl)?;
    caller.require(Scope::TasksMerge)?;
    Ok(Json(app.engine.todos.finish(&caller, &id, body).await?))
}

/// Its agent's last reply, or else the end of its terminal.
#[utoipa::path(get, path = "/api/sessions/{id}/reply", params(Which),
    responses((status = OK, body = Output)))]
async fn get_last_reply(app: State, caller: Caller, Path(Which { id }): Path<Which>) -> Reply<Output> {
    caller.require_person()?;
    Ok(Json(app.engine.sessions.last_reply(&id).await?))
}

/// Puts a piece of its output in another session's outbox.
#[utoipa::path(post, path = "/api/sessions/{id}/forward", params(Which), request_body = Forward,
    responses((status = OK, body = Message)))]
async fn forward_output(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    Body(body): Body<Forward>,
) -> Reply<Message> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.forward(&id, body).await?))
}
