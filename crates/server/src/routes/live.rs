use agentboard_engine::Feed;
use agentboard_model::{Live, inbox::Tally};
use axum::{
    Json,
    extract::{
        WebSocketUpgrade,
        ws::{Message, WebSocket, rejection::WebSocketUpgradeRejection},
    },
    response::{IntoResponse, Response},
};

use super::{Routes, routes};
use crate::{
    guard::PROTOCOL,
    http::{Caller, Refusal, Reply, State},
};

pub fn routes() -> Routes {
    routes!(live, tally)
}

/// The whole board in a few numbers.
#[utoipa::path(get, path = "/api/tally",
    responses((status = OK, body = Tally)))]
async fn tally(app: State, caller: Caller) -> Reply<Tally> {
    caller.require_person()?;
    Ok(Json(app.engine.screens.tally().await?))
}

/// All that a screen shows. As a WebSocket it goes on to send, in order, whatever changes. A screen that
/// sends a number gets it back as `caughtUp`, and so knows when it shows what its own calls did.
#[utoipa::path(get, path = "/api/live", responses((status = OK, body = Live)))]
async fn live(
    app: State,
    caller: Caller,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Refusal> {
    caller.require_person()?;
    let mut feed = app.engine.screens.feed(caller.0.clone());
    let Ok(upgrade) = upgrade else { return Ok(Json(feed.take().await?).into_response()) };
    let client = app.engine.attendance.clients.enter();
    let revoked = app.engine.tokens.clone().revoked(caller.0);
    Ok(upgrade.protocols([PROTOCOL]).max_message_size(1024).on_upgrade(async |socket| {
        let _client = client;
        tokio::select! { _ = push(socket, feed) => {}, () = revoked => {} }
    }))
}

async fn push(mut socket: WebSocket, mut feed: Feed) -> Option<()> {
    loop {
        let caught_up = tokio::select! {
            () = feed.wait() => None,
            message = socket.recv() => match message?.ok()? {
                Message::Text(number) => number.parse().ok(),
                _ => continue,
            },
        };
        let live =
            feed.take().await.inspect_err(|error| tracing::warn!("A screen was cut off: {error}")).ok()?;
        socket.send(Message::text(serde_json::to_string(&Live { caught_up, ..live }).ok()?)).await.ok()?;
    }
}
