use std::time::Duration;

use serde_json::{Value, json};

use crate::{Failure, Incoming, MARK, Outcome, Post, Service, entity, fit, http, socket::Socket, text_of};

const API: &str = "https://slack.com/api";
const MAX_SECTION_CHARS: usize = 3000;
const PASSING: [&str; 5] =
    ["internal_error", "fatal_error", "service_unavailable", "request_timeout", "ratelimited"];

/// The Web API answers 200 to what it refuses.
async fn call(service: &Service, method: &str, token: &str, body: Value) -> Outcome<Value> {
    let answer = http::call(service.api(API, method), http::bearer(token), Some(body)).await?;
    let error = text_of(&answer["error"]);
    match format!("it answered `{error}`") {
        _ if answer["ok"] == true => Ok(answer),
        cause if PASSING.contains(&&*error) => Err(Failure::Down(cause)),
        cause => Err(Failure::Refused(cause)),
    }
}

pub async fn send(service: &Service, post: &Post) -> Outcome {
    let text = fit(
        format!("{}\n{}", post.heading, post.text).trim_end(),
        MAX_SECTION_CHARS,
        char::len_utf16,
        entity,
    );
    let link =
        json!({"type": "mrkdwn", "text": format!("<{}|Open in agentboard>", post.link), "verbatim": true});
    let mut body = json!({
        "text": fit(&post.heading, MAX_SECTION_CHARS, char::len_utf16, entity),
        "blocks": [
            {"type": "section", "block_id": MARK, "text": {"type": "plain_text", "text": text, "emoji": false}},
            {"type": "context", "elements": [link]},
        ],
        "unfurl_links": false,
    });
    match service.bot() {
        Some((token, chat)) => {
            body["channel"] = chat.into();
            call(service, "chat.postMessage", token, body).await.map(drop)
        }
        None => http::call(service.address()?, None, Some(body)).await.map(drop),
    }
}

/// Socket Mode. Slack sends an event again unless its envelope is acknowledged.
#[derive(Default)]
pub struct Connection {
    socket: Option<Socket>,
    envelope: Option<Value>,
}

impl Connection {
    pub async fn next(&mut self, service: &Service) -> Outcome<Option<Incoming>> {
        let mut socket = match self.socket.take() {
            Some(socket) => socket,
            None => {
                self.envelope = None;
                let token = service.app_token.as_deref().unwrap_or_default();
                Socket::open(
                    &text_of(&call(service, "apps.connections.open", token, json!({})).await?["url"]),
                    None,
                )
                .await?
            }
        };
        let heard = loop {
            if let Some(id) = self.envelope.take() {
                socket.send(json!({"envelope_id": id})).await?;
            }
            let frame = socket.next().await?;
            self.envelope = frame.get("envelope_id").cloned();
            match (frame["type"].as_str(), message(&frame["payload"]["event"])) {
                (Some("hello"), _) => break None,
                (Some("disconnect"), _) if frame["reason"] == "link_disabled" => {
                    return Err(Failure::Refused("Socket Mode is off for its app".into()));
                }
                // It does this every few hours.
                (Some("disconnect"), _) => return Err(Failure::Busy(Duration::ZERO)),
                (_, Some(incoming)) => break Some(incoming),
                _ => {}
            }
        };
        self.socket = Some(socket);
        Ok(heard)
    }
}

/// None for an edit, someone joining, and what we have sent.
fn message(event: &Value) -> Option<Incoming> {
    let is_new =
        matches!(event["subtype"].as_str(), None | Some("bot_message" | "file_share" | "thread_broadcast"));
    let attached =
        event["attachments"].as_array().into_iter().flatten().filter_map(|it| it["fallback"].as_str());
    let is_bot = event["bot_id"].is_string();
    // What a person has quoted or linked to is not their own words.
    let text =
        attached.filter(|_| is_bot).fold(text_of(&event["text"]), |text, more| format!("{text}\n{more}"));
    (event["type"] == "message" && is_new && event["blocks"][0]["block_id"] != MARK).then(|| Incoming {
        id: format!("{}/{}", text_of(&event["channel"]), text_of(&event["ts"])),
        chat: text_of(&event["channel"]),
        user: text_of(event.get("user").unwrap_or(&event["bot_id"])),
        text: text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"),
        is_direct: event["channel_type"] == "im",
        is_bot,
        ..Incoming::default()
    })
}
