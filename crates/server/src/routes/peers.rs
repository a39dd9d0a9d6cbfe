//! What agents ask of each other. A peer is named by its session's id, title or task, or by its kind.

use agentboard_model::{Message, NewChild, NewMessage, Peer, PeerOutput, Scope};
use axum::Json;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Query, Reply, State};

pub fn routes() -> Routes {
    routes!(list_peers, start_child, read_peer, message_peer)
}

/// The sessions that are running, and the latest that have ended.
#[utoipa::path(get, path = "/api/peers", responses((status = OK, body = Vec<Peer>)))]
async fn list_peers(app: State, caller: Caller) -> Reply<Vec<Peer>> {
    Ok(Json(app.engine.peers.list(&caller).await?))
}

/// Opens a session as the caller's child, with no looser permissions.
#[utoipa::path(post, path = "/api/peers", request_body = NewChild, responses((status = OK, body = Peer)))]
async fn start_child(app: State, caller: Caller, Body(new): Body<NewChild>) -> Reply<Peer> {
    caller.require(Scope::AgentsMessage)?;
    Ok(Json(app.engine.peers.start(&caller, new).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Tail {
    /// 1 to 400; 80 without it.
    lines: Option<usize>,
}

#[utoipa::path(get, path = "/api/peers/{name}/output", params(("name" = String, Path), Tail), responses((status = OK, body = PeerOutput)))]
async fn read_peer(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Query(tail): Query<Tail>,
) -> Reply<PeerOutput> {
    Ok(Json(app.engine.peers.read(&caller, &name, tail.lines.unwrap_or(80)).await?))
}

/// Puts a message in its outbox, under the sender's name.
#[utoipa::path(post, path = "/api/peers/{name}/messages", params(("name" = String, Path)), request_body = NewMessage,
    responses((status = OK, body = Message)))]
async fn message_peer(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(new): Body<NewMessage>,
) -> Reply<Message> {
    caller.require(Scope::AgentsMessage)?;
    Ok(Json(app.engine.peers.send(&caller, &name, &new.text).await?))
}
