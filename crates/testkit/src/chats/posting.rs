//! What each service takes, and how it answers.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use axum::{
    Json,
    extract::{Path, Query},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::{CHAT_TOKEN, Shared, State, is_authorized};

const WAIT_SECONDS: u64 = 2;

pub async fn webhook(
    shared: State,
    Path((service, token)): Path<(String, String)>,
    Query(query): Query<HashMap<String, String>>,
    Json(body): Json<Value>,
) -> Response {
    match (take(&shared, &service, token == CHAT_TOKEN, body), &*service) {
        (Err(status), _) => refusal(&service, status),
        (Ok(()), "slack") => "ok".into_response(),
        (Ok(()), "teams") => StatusCode::ACCEPTED.into_response(),
        (Ok(()), "discord") if !query.contains_key("wait") => StatusCode::NO_CONTENT.into_response(),
        (Ok(()), _) => Json(json!({"id": "1"})).into_response(),
    }
}

pub async fn telegram(shared: State, Path(bot): Path<String>, Json(body): Json<Value>) -> Response {
    let taken = take(&shared, "telegram", bot == format!("bot{CHAT_TOKEN}"), body);
    taken.map_or_else(
        |status| refusal("telegram", status),
        |()| Json(json!({"ok": true, "result": {}})).into_response(),
    )
}

pub async fn slack(shared: State, headers: HeaderMap, Json(body): Json<Value>) -> Response {
    match take(&shared, "slack", is_authorized(&headers, "Bearer"), body) {
        Ok(()) => Json(json!({"ok": true})).into_response(),
        Err(401) => Json(json!({"ok": false, "error": "invalid_auth"})).into_response(),
        Err(400) => Json(json!({"ok": false, "error": "invalid_blocks"})).into_response(),
        Err(status) => refusal("slack", status),
    }
}

pub async fn discord(shared: State, headers: HeaderMap, Json(body): Json<Value>) -> Response {
    let is_bot = headers.get("user-agent").is_some_and(|it| it.as_bytes().starts_with(b"DiscordBot ("));
    let taken = take(&shared, "discord", is_bot && is_authorized(&headers, "Bot"), body);
    taken.map_or_else(|status| refusal("discord", status), |()| Json(json!({"id": "1"})).into_response())
}

fn take(shared: &Shared, service: &str, is_authorized: bool, body: Value) -> Result<(), u16> {
    let units = |text: &Value| text.as_str().unwrap_or_default().encode_utf16().count();
    let (fits, pace) = match service {
        "telegram" => ((1..=4096).contains(&units(&body["text"])), 1000),
        "slack" => ((1..=3000).contains(&units(&body["blocks"][0]["text"]["text"])), 1000),
        "discord" => ((1..=2000).contains(&units(&body["content"])) && units(&body["nonce"]) <= 25, 1000),
        "teams" => (
            body.to_string().len() <= 28_000 && body["attachments"][0]["content"]["type"] == "AdaptiveCard",
            250,
        ),
        _ => (body.to_string().len() <= 32_000 && body["text"].is_string(), 1000),
    };
    let taken = shared.with(service, |own| {
        let now = Instant::now();
        let (fault, status) = match own.not_before {
            _ if !is_authorized => return Err(401),
            Some(time) if now < time => ("came too soon", 429),
            _ if !fits => ("is too long or malformed", 400),
            _ if !own.failures.is_empty() => {
                let status = own.failures.remove(0);
                own.not_before = (status == 429).then(|| now + Duration::from_secs(WAIT_SECONDS));
                return Err(status);
            }
            _ => {
                own.not_before = Some(now + Duration::from_millis(pace));
                own.posts.push(body);
                return Ok(());
            }
        };
        own.faults.push(format!("A message to {service} {fault}."));
        Err(status)
    });
    shared.posted.notify_all();
    taken
}

/// Each says in a place of its own how long to wait. The last repeats the address, as a proxy's page may.
fn refusal(service: &str, status: u16) -> Response {
    let code = StatusCode::from_u16(status).unwrap();
    let words = code.canonical_reason();
    match (service, status) {
        ("telegram", 429) => (
            code,
            Json(json!({"ok": false, "description": words, "parameters": {"retry_after": WAIT_SECONDS}})),
        )
            .into_response(),
        ("telegram", _) => {
            (code, Json(json!({"ok": false, "error_code": status, "description": words}))).into_response()
        }
        ("discord", 429) => {
            (code, Json(json!({"message": words, "retry_after": WAIT_SECONDS as f64, "global": false})))
                .into_response()
        }
        (_, 429) => (code, [("retry-after", WAIT_SECONDS.to_string())]).into_response(),
        _ => (code, format!("No such hook: /hooks/{service}/{CHAT_TOKEN}")).into_response(),
    }
}
