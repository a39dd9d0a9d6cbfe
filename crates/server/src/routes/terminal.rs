//! A session's terminal.

use agentboard_engine::Attached;
use agentboard_model::{Error, KeyPresses, Output, Scope, Session, Size, Viewing, host::on_host};
use agentboard_terminal::{Keyboard, ViewerInput};
use axum::{
    Json,
    extract::{
        RawQuery, WebSocketUpgrade,
        ws::{self, WebSocket, rejection::WebSocketUpgradeRejection},
    },
    response::Response,
};
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use tokio::io::{AsyncRead, AsyncReadExt};
use utoipa::IntoParams;

use super::{Routes, routes, sessions::Which};
use crate::{
    forward,
    guard::PROTOCOL,
    http::{Body, Caller, Path, Query, Refusal, Reply, State},
};

/// The most that one WebSocket message may hold.
const MAX_KEYS_BYTES: usize = 1 << 20;

/// The output is at its end, as opposed to the connection being lost.
const ENDED: ws::Message = ws::Message::Close(Some(ws::CloseFrame {
    code: ws::close_code::NORMAL,
    reason: ws::Utf8Bytes::from_static(""),
}));

pub fn routes() -> Routes {
    routes!(read_session, press_keys, attach)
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

/// Presses keys, as a person would in its terminal.
#[utoipa::path(post, path = "/api/sessions/{id}/keys", params(Which), request_body = KeyPresses,
    responses((status = OK, body = Session)))]
async fn press_keys(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    Body(keys): Body<KeyPresses>,
) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    app.engine.sessions.press(&id, keys).await?;
    Ok(Json(app.engine.sessions.get(&id).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Viewer {
    /// Without a size it starts hidden.
    cols: Option<u16>,
    rows: Option<u16>,
    /// Take control from no other viewer by joining, and be told the program's size as `ESC [ 8 ; ROWS ; COLS t`.
    passive: Option<bool>,
}

/// A WebSocket on its terminal. Binary messages carry output one way and keys the other; the first paints the
/// whole screen. The text message `{"cols": N, "rows": N}` offers a size, `"hidden"` withdraws it, and
/// `"control"` makes it the program's, as typing does.
#[utoipa::path(get, path = "/api/sessions/{id}/terminal", params(Which, Viewer), responses((status = SWITCHING_PROTOCOLS)))]
async fn attach(
    app: State,
    caller: Caller,
    Path(Which { id }): Path<Which>,
    Query(viewer): Query<Viewer>,
    RawQuery(query): RawQuery,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Refusal> {
    caller.require(Scope::SessionsControl)?;
    let upgrade =
        upgrade.map_err(|rejection| Error::usage(rejection.body_text()).hint("Connect with a WebSocket."))?;
    let upgrade = upgrade.protocols([PROTOCOL]).max_message_size(MAX_KEYS_BYTES).read_buffer_size(4096);
    let revoked = app.engine.tokens.clone().revoked(caller.0.clone());
    if on_host(id.as_str()).is_some() {
        let host = app.engine.hosts.terminal(&caller, id.as_str(), &query.unwrap_or_default()).await?;
        return Ok(upgrade.on_upgrade(
            async |viewer| tokio::select! { () = forward::terminal(viewer, host) => {}, () = revoked => {} },
        ));
    }
    let size = viewer.cols.zip(viewer.rows).map(|(cols, rows)| Size { cols, rows });
    let attached =
        app.engine.sessions.attach(&id, Viewing { size, passive: viewer.passive == Some(true) }).await?;
    Ok(upgrade.on_upgrade(async |mut socket| match attached {
        Attached::Live(output, keyboard) => {
            tokio::select! { () = relay(socket, output, keyboard) => {}, () = revoked => {} }
        }
        Attached::Ended(screen) => {
            let _ = (socket.send(ws::Message::binary(screen)).await, socket.send(ENDED).await);
            while socket.recv().await.is_some_and(|message| message.is_ok()) {}
        }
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
        to_viewer.send(ENDED).await.ok()
    };
    let listen = async {
        loop {
            let input = match from_viewer.next().await?.ok()? {
                ws::Message::Binary(keys) => ViewerInput::Keys(keys.into()),
                ws::Message::Text(text) => serde_json::from_str(&text)
                    .map(ViewerInput::Resize)
                    .or_else(|_| serde_json::from_str(&text))
                    .ok()?,
                _ => continue,
            };
            // Once the holder has ended a key fails, while its last output is still to be shown.
            let _ = keyboard.send(&input).await;
        }
    };
    let _: Option<()> = tokio::select! { end = show => end, end = listen => end };
}
