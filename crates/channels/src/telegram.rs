use std::collections::VecDeque;

use serde_json::{Value, json};

use crate::{Incoming, Outcome, Post, Service, http, text_of, unmentioning};

const API: &str = "https://api.telegram.org";
const MAX_UNITS: usize = 4096;
const POLL_SECONDS: u32 = 30;

async fn call(service: &Service, method: &str, body: Value) -> Outcome<Value> {
    let path = format!("bot{}/{method}", service.token.as_deref().unwrap_or_default());
    http::call(service.api(API, &path), None, Some(body)).await
}

/// With no `parse_mode` it is plain text.
pub async fn send(service: &Service, post: &Post) -> Outcome {
    let text = post.fitted(MAX_UNITS, char::len_utf16, unmentioning);
    let body = json!({"chat_id": service.chat, "text": text, "link_preview_options": {"is_disabled": true}});
    call(service, "sendMessage", body).await.map(drop)
}

/// Telegram keeps an update for a day, or until a later one is asked for.
#[derive(Default)]
pub struct Poller {
    offset: i64,
    updates: VecDeque<Value>,
    is_connected: bool,
}

impl Poller {
    pub async fn next(&mut self, service: &Service) -> Outcome<Option<Incoming>> {
        loop {
            while let Some(update) = self.updates.pop_front() {
                self.offset = update["update_id"].as_i64().unwrap_or_default() + 1;
                let message = &update["message"];
                // What was forwarded is someone else's words.
                if message["text"].is_string() && message["forward_origin"].is_null() {
                    return Ok(Some(Incoming {
                        id: format!("{}/{}", text_of(&message["chat"]["id"]), text_of(&update["update_id"])),
                        chat: text_of(&message["chat"]["id"]),
                        user: text_of(&message["from"]["id"]),
                        text: text_of(&message["text"]),
                        is_direct: message["chat"]["type"] == "private",
                        is_bot: message["from"]["is_bot"] == true,
                        ..Incoming::default()
                    }));
                }
            }
            let was_connected = std::mem::take(&mut self.is_connected);
            let timeout = if was_connected { POLL_SECONDS } else { 0 };
            let body = json!({"offset": self.offset, "timeout": timeout, "allowed_updates": ["message"]});
            let answer = call(service, "getUpdates", body).await?;
            (self.updates, self.is_connected) =
                (answer["result"].as_array().cloned().unwrap_or_default().into(), true);
            if !was_connected {
                return Ok(None);
            }
        }
    }
}
