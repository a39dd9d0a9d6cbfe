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
use futures_util::{SinkExt, StreamExt};
use utoipa_axum::routes;

use super::Routes;
use crate::{
    guard::PROTOCOL,
    http::{Caller, Refusal, Reply, State},
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(live)).routes(routes!(tally))
}

/// The whole board in a few numbers.
#[utoipa::path(get, path = "/api/tally",
    responses((status = OK, body = Tally)))]
async fn tally(app: State, caller: Caller) -> Reply<Tally> {
    caller.require_person()?;
    Ok(Json(app.engine.screens.tally().await?))
}

/// All that a screen shows. As a WebSocket it goes on to send, in order, whatever changes.
#[utoipa::path(get, path = "/api/live", responses((status = OK, body = Live)))]
async fn live(
    app: State,
    caller: Caller,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Refusal> {
    caller.require_person()?;
    let mut feed = app.engine.screens.feed();
    let Ok(upgrade) = upgrade else { return Ok(Json(feed.next().await?).into_response()) };
    let revoked = app.engine.tokens.clone().revoked(caller.0);
    Ok(upgrade.protocols([PROTOCOL]).max_message_size(1024).on_upgrade(async |socket| {
        tokio::select! { () = push(socket, feed) => {}, () = revoked => {} }
    }))
}

async fn push(socket: WebSocket, mut feed: Feed) {
    let (mut to_screen, mut from_screen) = socket.split();
    let send = async {
        loop {
            let live = feed.next().await.inspect_err(|error| tracing::warn!("A screen was cut off: {error}"));
            to_screen.send(Message::text(serde_json::to_string(&live.ok()?).ok()?)).await.ok()?;
        }
    };
    let closed = async { while from_screen.next().await.is_some_and(|message| message.is_ok()) {} };
    let _: Option<()> = tokio::select! { end = send => end, () = closed => None };
}
