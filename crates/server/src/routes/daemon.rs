use agentboard_model::{Backup, Change, DaemonStatus, Event, Finding, Leftover, NewBackup, Scope, Sweep};
use axum::{
    Json,
    extract::rejection::JsonRejection,
    http::HeaderMap,
    response::{IntoResponse, Sse, sse},
};
use futures_util::StreamExt;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Routes, routes};
use crate::http::{Body, Caller, Query, Refusal, Reply, State};

pub fn routes() -> Routes {
    routes!(get_daemon, stop_daemon, doctor, back_up, events, list_leftovers, clean)
}

#[utoipa::path(get, path = "/api/daemon", responses((status = OK, body = DaemonStatus)))]
async fn get_daemon(app: State) -> Json<DaemonStatus> {
    Json(app.status.clone())
}

/// Stops the daemon. Sessions keep running.
#[utoipa::path(post, path = "/api/daemon/stop", responses((status = OK, body = DaemonStatus)))]
async fn stop_daemon(app: State, caller: Caller) -> Reply<DaemonStatus> {
    caller.require(Scope::Admin)?;
    app.stop.notify_one();
    Ok(Json(app.status.clone()))
}

/// Writes the vault, the settings and the journal to one file on the daemon's machine.
#[utoipa::path(post, path = "/api/backups", request_body = NewBackup, responses((status = OK, body = Backup)))]
async fn back_up(app: State, caller: Caller, Body(new): Body<NewBackup>) -> Reply<Backup> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.backups.make(new).await?))
}

#[utoipa::path(get, path = "/api/doctor", responses((status = OK, body = Vec<Finding>)))]
async fn doctor(app: State) -> Reply<Vec<Finding>> {
    Ok(Json(app.engine.doctor.examine().await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Since {
    /// The number of the last event seen, which `Last-Event-ID` may also give. Without it, from now on.
    after: Option<i64>,
}

/// Every change, as server-sent events.
#[utoipa::path(get, path = "/api/events", params(Since),
    responses((status = OK, body = Event, content_type = "text/event-stream")))]
async fn events(
    app: State,
    caller: Caller,
    headers: HeaderMap,
    Query(since): Query<Since>,
) -> Result<impl IntoResponse, Refusal> {
    let resumed = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok());
    let events = app.engine.events.stream(resumed.or(since.after)).await?;
    // A reason may quote a session that the agent may not read.
    let is_agent = caller.is_agent();
    let events = events.map(move |mut event| {
        if let Change::Session { reason, .. } = &mut event.change
            && is_agent
        {
            reason.clear();
        }
        event
    });
    let events = events.take_until(app.engine.tokens.clone().revoked(caller.0));
    Ok(Sse::new(events.map(|event| sse::Event::default().id(event.seq.to_string()).json_data(event))))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Within {
    /// Without it, every project.
    pub project: Option<String>,
}

/// The worktrees and branches that agentboard made, and whether each is safe to remove.
#[utoipa::path(get, path = "/api/clean", params(Within), responses((status = OK, body = Vec<Leftover>)))]
async fn list_leftovers(app: State, Query(within): Query<Within>) -> Reply<Vec<Leftover>> {
    Ok(Json(app.engine.cleanup.sweep(within.project.as_deref(), None).await?))
}

/// Removes those that are safe to remove.
#[utoipa::path(post, path = "/api/clean", params(Within), request_body = Option<Sweep>, responses((status = OK, body = Vec<Leftover>)))]
async fn clean(
    app: State,
    caller: Caller,
    Query(within): Query<Within>,
    body: Result<Option<Json<Sweep>>, JsonRejection>,
) -> Reply<Vec<Leftover>> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.cleanup.sweep(within.project.as_deref(), Some(body?.unwrap_or_default().0)).await?))
}
