use serde_json::json;

use crate::{Outcome, Post, Service, http, unmentioning};

/// A whole message may have 32,000, and JSON can double a text.
const MAX_BYTES: usize = 15_000;

pub async fn send(service: &Service, post: &Post) -> Outcome {
    let text = post.fitted(MAX_BYTES, char::len_utf8, unmentioning);
    http::call(service.address()?, None, Some(json!({"text": text}))).await.map(drop)
}
