//! How each service delivers what is said: Telegram's long poll, Slack's Socket Mode and Discord's gateway.

use std::{sync::Arc, time::Duration};

use axum::{
    Json,
    extract::{
        Path,
        ws::{Message, WebSocket, WebSocketUpgrade},
    },
    http::{HeaderMap, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::{CHAT, CHAT_TOKEN, Shared, State, is_authorized};

const MESSAGE_CONTENT: u64 = 1 << 15;

pub async fn telegram(shared: State, Path(bot): Path<String>, Json(poll): Json<Value>) -> Response {
    let refuse = |status: StatusCode| {
        (status, Json(json!({"ok": false, "description": status.canonical_reason()}))).into_response()
    };
    if bot != format!("bot{CHAT_TOKEN}") {
        return refuse(StatusCode::UNAUTHORIZED);
    }
    // A later poll ends an earlier one.
    let era = shared.with("telegram", |own| {
        (own.era, own.taken) = (own.era + 1, own.taken.max(poll["offset"].as_u64().unwrap_or(0) as usize));
        own.era
    });
    shared.news.send_replace(());
    let (mut news, patience) =
        (shared.news.subscribe(), Duration::from_secs(poll["timeout"].as_u64().unwrap_or(0)));
    loop {
        let Some(said) = unsent(&shared, "telegram", era, shared.with("telegram", |own| own.taken)) else {
            return refuse(StatusCode::CONFLICT);
        };
        if !said.is_empty() || tokio::time::timeout(patience, news.changed()).await.is_err() {
            let update = |(id, user, text): Said| {
                let (from, chat) = (
                    json!({"id": user.parse::<u64>().unwrap()}),
                    json!({"id": CHAT.parse::<u64>().unwrap(), "type": "group"}),
                );
                json!({"update_id": id, "message": {"from": from, "chat": chat, "text": text}})
            };
            return Json(json!({"ok": true, "result": Value::from_iter(said.into_iter().map(update))}))
                .into_response();
        }
    }
}

/// Of Slack's socket, or Discord's.
pub async fn address(uri: Uri, headers: HeaderMap) -> Response {
    let (service, scheme) =
        if uri.path().starts_with("/slack") { ("slack", "Bearer") } else { ("discord", "Bot") };
    match (is_authorized(&headers, scheme), service) {
        (true, _) => Json(json!({"ok": true, "url": socket_url(&headers, service)})).into_response(),
        (false, "slack") => Json(json!({"ok": false, "error": "invalid_auth"})).into_response(),
        (false, _) => StatusCode::UNAUTHORIZED.into_response(),
    }
}

pub async fn slack(shared: State, upgrade: WebSocketUpgrade) -> Response {
    upgrade.on_upgrade(async move |mut socket| {
        let (mut news, (era, mut sent)) = (shared.news.subscribe(), shared.with("slack", |own| (own.era, own.taken)));
        send(&mut socket, json!({"type": "hello"})).await;
        while let Some(said) = unsent(&shared, "slack", era, sent) {
            for (id, user, text) in said {
                let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
                let event = json!({"type": "message", "channel": CHAT, "channel_type": "channel", "user": user, "text": text, "ts": format!("{id}.0")});
                send(&mut socket, json!({"type": "events_api", "envelope_id": id.to_string(), "payload": {"event": event}})).await;
                sent = id + 1;
            }
            tokio::select! {
                _ = news.changed() => {}
                frame = receive(&mut socket) => {
                    let Some(id) = frame.and_then(|it| it["envelope_id"].as_str()?.parse::<usize>().ok()) else { return };
                    shared.with("slack", |own| own.taken = if own.era == era { id + 1 } else { own.taken });
                }
            }
        }
        send(&mut socket, json!({"type": "disconnect", "reason": "refresh_requested"})).await;
    })
}

pub async fn discord(shared: State, headers: HeaderMap, upgrade: WebSocketUpgrade) -> Response {
    upgrade.on_upgrade(async move |socket| {
        gateway(shared.0, socket, socket_url(&headers, "discord")).await.unwrap_or_default()
    })
}

/// A message's sequence number is its place plus one. Only a resumed session gets what it has missed.
async fn gateway(shared: Arc<Shared>, mut socket: WebSocket, url: String) -> Option<()> {
    let mut news = shared.news.subscribe();
    send(&mut socket, json!({"op": 10, "d": {"heartbeat_interval": 5000}})).await;
    let opening = receive(&mut socket).await.filter(|it| it["d"]["token"] == CHAT_TOKEN)?;
    let (era, known) = shared.with("discord", |own| (own.era, own.said.len()));
    let (way, mut sent, event) = match opening["op"].as_u64()? {
        2 if opening["d"]["intents"].as_u64()? & MESSAGE_CONTENT != 0 => ("identify", known, "READY"),
        6 if opening["d"]["session_id"] == "session" => {
            ("resume", opening["d"]["seq"].as_u64()? as usize, "RESUMED")
        }
        _ => return None,
    };
    shared.with("discord", |own| own.openings.push(way));
    send(
        &mut socket,
        json!({"op": 0, "t": event, "s": sent, "d": {"session_id": "session", "resume_gateway_url": url}}),
    )
    .await;
    while let Some(said) = unsent(&shared, "discord", era, sent) {
        for (id, user, text) in said {
            sent = id + 1;
            let message = json!({"id": id.to_string(), "guild_id": "1", "channel_id": CHAT, "author": {"id": user}, "content": text});
            send(&mut socket, json!({"op": 0, "t": "MESSAGE_CREATE", "s": sent, "d": message})).await;
        }
        tokio::select! {
            _ = news.changed() => {}
            frame = receive(&mut socket) => if frame?["op"] == 1 { send(&mut socket, json!({"op": 11})).await },
        }
    }
    None
}

/// A message's place, its author and its text.
type Said = (usize, String, String);

/// None once the connections of that era are to end.
fn unsent(shared: &Shared, service: &str, era: u32, from: usize) -> Option<Vec<Said>> {
    shared.with(service, |own| {
        let said = own.said.iter().cloned().enumerate().skip(from).map(|(id, (user, text))| (id, user, text));
        (own.era == era).then(|| said.collect())
    })
}

fn socket_url(headers: &HeaderMap, service: &str) -> String {
    format!("ws://{}/{service}/socket", headers["host"].to_str().unwrap())
}

async fn send(socket: &mut WebSocket, frame: Value) {
    // The next read tells that it has gone.
    let _ = socket.send(Message::text(frame.to_string())).await;
}

async fn receive(socket: &mut WebSocket) -> Option<Value> {
    loop {
        if let Message::Text(text) = socket.recv().await?.ok()? {
            return serde_json::from_str(&text).ok();
        }
    }
}
