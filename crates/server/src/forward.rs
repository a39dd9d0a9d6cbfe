//! A request about a session or an approval of a host is that host's to answer.

use agentboard_engine::{HostMessage, HostSocket};
use agentboard_model::{Error, host::on_host};
use axum::{
    Json,
    extract::{
        FromRequest, Request,
        ws::{CloseFrame, Message, WebSocket},
    },
    middleware::Next,
    response::{IntoResponse, Response},
};
use futures_util::{SinkExt, StreamExt};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::http::{Caller, Refusal, State};

pub async fn to_host(app: State, caller: Caller, request: Request, next: Next) -> Result<Response, Refusal> {
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let segments = Vec::from_iter(uri.path().split('/').skip(2));
    let [kind @ ("sessions" | "approvals"), id, more @ ..] = &segments[..] else {
        return Ok(next.run(request).await);
    };
    let id = percent_decode_str(id).decode_utf8_lossy();
    // The engine itself answers the two: one is a WebSocket, and the other works while the link is down.
    if on_host(&id).is_none() || more == ["terminal"] || (method.is_safe() && more.is_empty()) {
        return Ok(next.run(request).await);
    } else if more.iter().any(|segment| !segment.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')) {
        return Err(Error::not_found("There is no such route.").into());
    }
    let rest = String::from_iter(
        more.iter().map(|it| format!("/{it}")).chain(uri.query().map(|query| format!("?{query}"))),
    );
    let body = Option::<Json<Value>>::from_request(request, &()).await?.unwrap_or_default().0;
    Ok(Json::<Value>(app.engine.hosts.pass_on(Some(&caller), method, [kind, &id, &rest], &body).await?)
        .into_response())
}

/// The two directions never wait for each other. A link that is lost ends it without a close, as any lost connection.
pub async fn terminal(viewer: WebSocket, host: HostSocket) {
    let ((mut to_viewer, mut from_viewer), (mut to_host, mut from_host)) = (viewer.split(), host.split());
    let show = async {
        loop {
            let message = match from_host.next().await?.ok()? {
                HostMessage::Binary(output) => Message::Binary(output),
                HostMessage::Close(frame) => {
                    Message::Close(frame.map(|it| CloseFrame { code: it.code.into(), reason: "".into() }))
                }
                _ => continue,
            };
            to_viewer.send(message).await.ok()?;
        }
    };
    let listen = async {
        loop {
            let message = match from_viewer.next().await?.ok()? {
                Message::Binary(keys) => HostMessage::Binary(keys),
                Message::Text(text) => HostMessage::text(text.as_str()),
                _ => continue,
            };
            let _ = to_host.send(message).await;
        }
    };
    let _: Option<()> = tokio::select! { end = show => end, end = listen => end };
}
