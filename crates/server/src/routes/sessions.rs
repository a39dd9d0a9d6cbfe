use agentboard_model::{
    Error, Message, MessageId, NewMessage, NewSession, Output, Scope, Session, SessionId, Size,
};
use agentboard_terminal::Keyboard;
use axum::{
    Json,
    extract::{
        WebSocketUpgrade,
        ws::{self, WebSocket, rejection::WebSocketUpgradeRejection},
    },
    response::Response,
};
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use tokio::io::{AsyncRead, AsyncReadExt};
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::http::{Body, Caller, Path, Query, Refusal, Reply, State};

/// The most that one WebSocket message may hold.
const MAX_KEYS_BYTES: usize = 1 << 20;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_sessions, start_session))
        .routes(routes!(get_session, remove_session))
        .routes(routes!(stop_session))
        .routes(routes!(restart_session))
        .routes(routes!(read_session))
        .routes(routes!(attach))
        .routes(routes!(send_message))
        .routes(routes!(get_message))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct Which {
    id: SessionId,
}

#[utoipa::path(get, path = "/api/sessions", responses((status = OK, body = Vec<Session>)))]
async fn list_sessions(app: State) -> Reply<Vec<Session>> {
    Ok(Json(app.engine.sessions.list().await?))
}

#[utoipa::path(post, path = "/api/sessions", request_body = NewSession, responses((status = OK, body = Session)))]
async fn start_session(app: State, caller: Caller, Body(new): Body<NewSession>) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.start(new).await?))
}

#[utoipa::path(get, path = "/api/sessions/{id}", params(Which), responses((status = OK, body = Session)))]
async fn get_session(app: State, Path(Which { id }): Path<Which>) -> Reply<Session> {
    Ok(Json(app.engine.sessions.get(&id).await?))
}

/// Forgets a session that has ended, with its output.
#[utoipa::path(delete, path = "/api/sessions/{id}", params(Which), responses((status = OK, body = Session)))]
async fn remove_session(app: State, caller: Caller, Path(Which { id }): Path<Which>) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.remove(&id).await?))
}

/// Answers once its program and all that it started are gone.
#[utoipa::path(post, path = "/api/sessions/{id}/stop", params(Which), responses((status = OK, body = Session)))]
async fn stop_session(app: State, caller: Caller, Path(Which { id }): Path<Which>) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.stop(&id).await?))
}

#[utoipa::path(post, path = "/api/sessions/{id}/restart", params(Which), responses((status = OK, body = Session)))]
async fn restart_session(app: State, caller: Caller, Path(Which { id }): Path<Which>) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.runs.restart_session(&id).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Page {
    /// 80 unless given.
    lines: Option<usize>,
    /// Leave out this many of the latest lines, to page back.
    skip: Option<usize>,
}

/// The end of its terminal, as plain text.
#[utoipa::path(get, path = "/api/sessions/{id}/output", params(Which, Page), responses((status = OK, body = Output)))]
async fn read_session(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    Query(page): Query<Page>,
) -> Reply<Output> {
    Ok(Json(
        app.engine.sessions.read_as(&caller, &id, page.lines.unwrap_or(80), page.skip.unwrap_or(0)).await?,
    ))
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
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.send(&id, new.text).await?))
}

#[utoipa::path(get, path = "/api/sessions/{id}/messages/{message}", params(Which, ("message" = String, Path)),
    responses((status = OK, body = Message)))]
async fn get_message(app: State, Path((id, message)): Path<(SessionId, MessageId)>) -> Reply<Message> {
    Ok(Json(app.engine.sessions.message(&id, &message).await?))
}

/// A WebSocket on its terminal. Binary messages carry output one way and keys the other; the first
/// paints the whole screen. A text message `{"cols": N, "rows": N}` resizes it.
#[utoipa::path(get, path = "/api/sessions/{id}/terminal", params(Which, ("cols" = u16, Query), ("rows" = u16, Query)),
    responses((status = SWITCHING_PROTOCOLS)))]
async fn attach(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    Query(size): Query<Size>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Refusal> {
    caller.require(Scope::SessionsControl)?;
    let upgrade =
        upgrade.map_err(|rejection| Error::usage(rejection.body_text()).hint("Connect with a WebSocket."))?;
    let (output, keyboard) = app.engine.sessions.attach(&id, size).await?;
    let upgrade = upgrade.max_message_size(MAX_KEYS_BYTES).read_buffer_size(4096);
    let revoked = app.engine.tokens.clone().revoked(caller.0);
    Ok(upgrade.on_upgrade(async |socket| {
        tokio::select! { () = relay(socket, Box::pin(output), keyboard) => {}, () = revoked => {} }
    }))
}

/// The two directions never wait for each other, so Ctrl+C gets through a flood of output.
async fn relay(socket: WebSocket, mut output: impl AsyncRead + Unpin, mut keyboard: Keyboard) {
    let (mut to_viewer, mut from_viewer) = socket.split();
    let show = async {
        let mut buffer = vec![0; 32 << 10];
        while let Ok(count @ 1..) = output.read(&mut buffer).await {
            to_viewer.send(ws::Message::binary(buffer[..count].to_vec())).await.ok()?;
        }
        to_viewer.close().await.ok()
    };
    let listen = async {
        loop {
            // Once the holder has ended a key fails, while its last output is still to be shown.
            let _ = match from_viewer.next().await?.ok()? {
                ws::Message::Binary(keys) => keyboard.keys(keys.into()).await,
                ws::Message::Text(size) => keyboard.resize(serde_json::from_str(&size).ok()?).await,
                _ => Ok(()),
            };
        }
    };
    let _: Option<()> = tokio::select! { end = show => end, end = listen => end };
}
