//! As much of the Messages API as Claude Code needs.

use axum::{
    Json,
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::{Scripted, Step, TOKENS, Turn, event_stream, in_seconds, items, new_id, refusal};

pub async fn serve(script: Scripted, Json(request): Json<Value>) -> Response {
    let step = script.next(&request, turn(&request), items(&request["tools"]).next().is_some());
    let tool = |name, input| json!({"type": "tool_use", "id": new_id("toolu"), "name": name, "input": input});
    let block = match step {
        Step::Say(text) => json!({"type": "text", "text": text}),
        Step::Run(command) | Step::Ask(command) => tool("Bash", json!({"command": command})),
        Step::Call(name, input) => tool(name, input),
        Step::Error(status) => return refusal(status, "api_error"),
        Step::Limit(seconds) => {
            return (plan(1.0, seconds), refusal(429, "rate_limit_error")).into_response();
        }
        Step::Hang => std::future::pending().await,
    };
    let (stop_reason, delta, empty) = match block["text"].as_str() {
        Some(text) => ("end_turn", json!({"type": "text_delta", "text": text}), ("text", json!(""))),
        None => (
            "tool_use",
            json!({"type": "input_json_delta", "partial_json": block["input"].to_string()}),
            ("input", json!({})),
        ),
    };
    let usage =
        json!({"input_tokens": TOKENS[0], "cache_read_input_tokens": TOKENS[1], "output_tokens": TOKENS[2]});
    let mut message = json!({
        "id": new_id("msg"), "type": "message", "role": "assistant", "model": request["model"], "content": [], "usage": usage,
    });
    if request["stream"] != true {
        (message["content"], message["stop_reason"]) = (json!([block]), stop_reason.into());
        return Json(message).into_response();
    }
    let mut opening = block;
    opening[empty.0] = empty.1;
    let stream = event_stream(&[
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": opening}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]);
    (plan(0.25, 3600), stream).into_response()
}

/// The CLI heeds these only when it is signed in with a plan.
fn plan(used: f64, seconds: u64) -> [(&'static str, String); 5] {
    let reset = in_seconds(seconds).to_string();
    [
        ("anthropic-ratelimit-unified-status", if used < 1.0 { "allowed" } else { "rejected" }.into()),
        ("anthropic-ratelimit-unified-representative-claim", "five_hour".into()),
        ("anthropic-ratelimit-unified-5h-utilization", used.to_string()),
        ("anthropic-ratelimit-unified-5h-reset", reset.clone()),
        ("anthropic-ratelimit-unified-reset", reset),
    ]
}

fn turn(request: &Value) -> Turn {
    let mut turn = Turn::default();
    for message in items(&request["messages"]).filter(|message| message["role"] == "user") {
        let content = &message["content"];
        turn.results
            .extend(items(content).filter(|block| block["type"] == "tool_result").map(Value::to_string));
        for text in
            content.as_str().into_iter().chain(items(content).filter_map(|block| block["text"].as_str()))
        {
            // The CLI adds text of its own to the user's messages.
            let typed = text.rsplit("</system-reminder>").next().unwrap_or_default().trim();
            if !typed.is_empty() && !typed.starts_with("[Request interrupted") {
                turn = Turn { text: typed.into(), results: Vec::new() };
            }
        }
    }
    turn
}
