use agentboard_engine::Hook;
use agentboard_model::{Error, ErrorKind, flow::HookReceipt, text::MAX_TEXT_BYTES};
use axum::{
    Json,
    body::{Body, HttpBody, to_bytes},
    http::{HeaderMap, StatusCode},
};

use super::{Routes, routes};
use crate::http::{Path, Refusal, State};

pub fn routes() -> Routes {
    routes!(take_hook)
}

/// Sets off a webhook trigger. It takes no token, but the trigger's secret as one, or GitHub's signature.
#[utoipa::path(post, path = "/api/hooks/{flow}/{trigger}", params(("flow" = String, Path), ("trigger" = String, Path)),
    request_body(content = String, content_type = "*/*"), security(()), responses((status = ACCEPTED, body = HookReceipt)))]
async fn take_hook(
    app: State,
    Path((flow, trigger)): Path<(String, String)>,
    headers: HeaderMap,
    body: Body,
) -> Result<(StatusCode, Json<HookReceipt>), Refusal> {
    let too_large = || {
        Error::new(ErrorKind::TooLarge, "A webhook's body has at most 1 MiB.")
            .hint("Send a link to the rest.")
    };
    if body.size_hint().lower() > MAX_TEXT_BYTES as u64 {
        return Err(too_large().into());
    }
    let body = to_bytes(body, MAX_TEXT_BYTES).await.map_err(|_| too_large())?;
    let header = |name: &str| Some(String::from_utf8_lossy(headers.get(name)?.as_bytes()).into_owned());
    let receipt = app.engine.flows.take_hook(&flow, &trigger, Hook { header: &header, body: &body }).await?;
    Ok((StatusCode::ACCEPTED, Json(receipt)))
}
