//! One request with JSON, and what its status means.

use std::time::Duration;

use agentboard_model::VERSION;
use serde_json::Value;

use crate::{Failure, Outcome};

/// A long poll takes up to 30 seconds of it.
const PATIENCE: Duration = Duration::from_secs(45);
const LONGEST_WAIT: f64 = 86_400.0;

/// A POST, or without a body a GET. An answer that is no JSON is a string.
pub async fn call(
    url: impl Into<String>,
    authorization: Option<String>,
    body: Option<Value>,
) -> Outcome<Value> {
    let url = url.into();
    let request = move || {
        // Discord refuses an agent of any other form. A redirect would take the message somewhere else.
        let config = ureq::Agent::config_builder().user_agent(format!("DiscordBot (agentboard, {VERSION})"));
        let config = config.http_status_as_error(false).max_redirects(0).timeout_global(Some(PATIENCE));
        let request =
            ureq::http::Request::builder().uri(url).header("content-type", "application/json; charset=utf-8");
        let request =
            authorization.into_iter().fold(request, |request, value| request.header("authorization", value));
        let agent = config.build().new_agent();
        let mut response = match body {
            Some(body) => agent.run(request.method("POST").body(body.to_string())?),
            None => agent.run(request.body(())?),
        }?;
        let text = response.body_mut().with_config().limit(8 << 20).lossy_utf8(true).read_to_string()?;
        let wait = response.headers().get("retry-after").and_then(|it| it.to_str().ok()?.parse().ok());
        Ok((response.status(), wait, text))
    };
    let answered =
        tokio::task::spawn_blocking(request).await.map_err(|cause| Failure::Down(cause.to_string()))?;
    let (status, wait, text) = answered.map_err(|cause: ureq::Error| match cause {
        ureq::Error::Http(_) | ureq::Error::BadUri(_) => {
            Failure::Refused("its address or its token is malformed".into())
        }
        other => Failure::Down(format!("it cannot be reached ({other})")),
    })?;
    let answer = serde_json::from_str(&text).unwrap_or(Value::String(text));
    let words =
        [&answer["description"], &answer["message"], &answer["error"]["message"], &answer["error"], &answer];
    let words = words.into_iter().find_map(Value::as_str).filter(|it| !it.is_empty() && !it.starts_with('<'));
    let cause = format!("it answered {status}{}", words.map_or(String::new(), |words| format!(": {words}")));
    let wait = answer["retry_after"].as_f64().or(answer["parameters"]["retry_after"].as_f64()).or(wait);
    match (status.as_u16(), wait) {
        (200..300, _) => Ok(answer),
        (429, Some(seconds @ 0.0..)) => {
            Err(Failure::Busy(Duration::from_secs_f64(seconds.min(LONGEST_WAIT))))
        }
        (408 | 409 | 429 | 500.., _) => Err(Failure::Down(cause)),
        _ => Err(Failure::Refused(cause)),
    }
}

pub fn bearer(token: &str) -> Option<String> {
    Some(format!("Bearer {token}"))
}
