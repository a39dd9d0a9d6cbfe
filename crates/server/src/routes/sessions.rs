use agentboard_engine::Sessions;
use agentboard_model::{
    AccountSwitch, Message, MessageId, NewMessage, NewSession, Replies, Restart, SHELL, Scope, Session,
    SessionChange, SessionId, SessionMove, TimelineEntry, status::Explanation,
};
use axum::{Json, extract::rejection::JsonRejection, http::HeaderMap};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Routes, daemon::Within, routes};
use crate::http::{Body, Caller, Path, Query, Refusal, Reply, State, warnings};

pub fn routes() -> Routes {
    routes!(
        list_sessions,
        start_session,
        get_session,
        change_session,
        remove_session,
        explain_session,
        interrupt_session,
        answer_questions,
        stop_session,
        restore_session,
        restart_session,
        switch_account,
        get_timeline,
        move_session,
        clear_sessions,
        send_message,
        get_message
    )
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct Which {
    pub id: SessionId,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Shelf {
    /// Those that are archived, in place of the others.
    archived: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Force {
    /// End it first, if it is running.
    stop: Option<bool>,
}

#[utoipa::path(get, path = "/api/sessions", params(Shelf), responses((status = OK, body = Vec<Session>)))]
async fn list_sessions(
    app: State,
    caller: Caller,
    Query(Shelf { archived }): Query<Shelf>,
) -> Result<(HeaderMap, Json<Vec<Session>>), Refusal> {
    let sessions = app.engine.sessions.list(archived == Some(true)).await?.into_iter();
    Ok((
        warnings(&app.engine.hosts.warnings()),
        Json(sessions.map(|it| Sessions::as_seen_by(&caller, it)).collect()),
    ))
}

#[utoipa::path(post, path = "/api/sessions", request_body = NewSession, responses((status = OK, body = Session)))]
async fn start_session(app: State, caller: Caller, Body(new): Body<NewSession>) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.start(new).await?))
}

#[utoipa::path(get, path = "/api/sessions/{id}", params(Which), responses((status = OK, body = Session)))]
async fn get_session(app: State, caller: Caller, Path(Which { id }): Path<Which>) -> Reply<Session> {
    Ok(Json(Sessions::as_seen_by(&caller, app.engine.sessions.get(&id).await?)))
}

#[utoipa::path(patch, path = "/api/sessions/{id}", params(Which), request_body = SessionChange,
    responses((status = OK, body = Session)))]
async fn change_session(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    Body(change): Body<SessionChange>,
) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.change(&id, change).await?))
}

/// What each witness saw, and why that gave its state.
#[utoipa::path(get, path = "/api/sessions/{id}/explanation", params(Which), responses((status = OK, body = Explanation)))]
async fn explain_session(app: State, caller: Caller, Path(Which { id }): Path<Which>) -> Reply<Explanation> {
    Ok(Json(app.engine.sessions.explain(&caller, &id).await?))
}

/// Asks its agent to end the turn that is under way.
#[utoipa::path(post, path = "/api/sessions/{id}/interrupt", params(Which), responses((status = OK, body = Session)))]
async fn interrupt_session(app: State, caller: Caller, Path(Which { id }): Path<Which>) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.interrupt(&id).await?))
}

/// Answers its `questions`.
#[utoipa::path(post, path = "/api/sessions/{id}/answers", params(Which), request_body = Replies,
    responses((status = OK, body = Session)))]
async fn answer_questions(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    Body(replies): Body<Replies>,
) -> Reply<Session> {
    caller.require(Scope::ApprovalsAnswer)?;
    Ok(Json(app.engine.sessions.reply(&caller, &id, replies).await?))
}

/// It can be restored for a day. Its own worktree is saved and removed; `reason` says where to.
#[utoipa::path(delete, path = "/api/sessions/{id}", params(Which, Force), responses((status = OK, body = Session)))]
async fn remove_session(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    Query(Force { stop }): Query<Force>,
) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.remove(&id, stop == Some(true)).await?))
}

/// Brings back one that was removed or archived.
#[utoipa::path(post, path = "/api/sessions/{id}/restore", params(Which), responses((status = OK, body = Session)))]
async fn restore_session(app: State, caller: Caller, Path(Which { id }): Path<Which>) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.restore(&id).await?))
}

/// Answers once its program and all that it started are gone.
#[utoipa::path(post, path = "/api/sessions/{id}/stop", params(Which), responses((status = OK, body = Session)))]
async fn stop_session(app: State, caller: Caller, Path(Which { id }): Path<Which>) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.stop(&id).await?))
}

#[utoipa::path(post, path = "/api/sessions/{id}/restart", params(Which), request_body = Option<Restart>,
    responses((status = OK, body = Session)))]
async fn restart_session(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    body: Result<Option<Json<Restart>>, JsonRejection>,
) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.runs.restart_session(&id, body?.unwrap_or_default().0).await?))
}

/// Moves it to another account of its agent, with its conversation. A run's may also go to another agent.
#[utoipa::path(post, path = "/api/sessions/{id}/switch-account", params(Which), request_body = AccountSwitch,
    responses((status = OK, body = Session)))]
async fn switch_account(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    Body(switch): Body<AccountSwitch>,
) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.runs.switch_account(&id, switch).await?))
}

/// Puts a message in its outbox. Follow the message to learn whether it was delivered.
#[utoipa::path(post, path = "/api/sessions/{id}/messages", params(Which), request_body = NewMessage,
    responses((status = OK, body = Message)))]
async fn send_message(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    Body(new): Body<NewMessage>,
) -> Reply<Message> {
    caller.require_answering(Scope::SessionsControl)?;
    // A shell would run it.
    if !caller.has(Scope::SessionsControl) && app.engine.sessions.get(&id).await?.agent == SHELL {
        caller.require(Scope::SessionsControl)?;
    }
    Ok(Json(app.engine.sessions.send(&id, new.text).await?))
}

#[utoipa::path(get, path = "/api/sessions/{id}/messages/{message}", params(Which, ("message" = String, Path)),
    responses((status = OK, body = Message)))]
async fn get_message(
    app: State,
    caller: Caller,
    Path((id, message)): Path<(SessionId, MessageId)>,
) -> Reply<Message> {
    Ok(Json(app.engine.sessions.message_as(&caller, &id, &message).await?))
}

/// Its last 2,000 entries, oldest first.
#[utoipa::path(get, path = "/api/sessions/{id}/timeline", params(Which), responses((status = OK, body = Vec<TimelineEntry>)))]
async fn get_timeline(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
) -> Reply<Vec<TimelineEntry>> {
    Ok(Json(app.engine.sessions.timeline(&caller, &id).await?))
}

#[utoipa::path(post, path = "/api/sessions/{id}/move", params(Which), request_body = SessionMove,
    responses((status = OK, body = Session)))]
async fn move_session(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    Body(to): Body<SessionMove>,
) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.move_to(&id, to).await?))
}

/// Removes those that have ended, but for the archived and those with a worktree of their own.
#[utoipa::path(post, path = "/api/sessions/clear", params(Within), responses((status = OK, body = Vec<SessionId>)))]
async fn clear_sessions(app: State, caller: Caller, Query(within): Query<Within>) -> Reply<Vec<SessionId>> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.clear(within.project.as_deref()).await?))
}
