//! As much of the Responses API as Codex needs.

use axum::{
    Json,
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::{Scripted, Step, TOKENS, Turn, event_stream, in_seconds, items, new_id, refusal};

pub async fn serve(script: Scripted, Json(request): Json<Value>) -> Response {
    let wants_title = request["client_metadata"]["x-codex-turn-metadata"]
        .as_str()
        .is_some_and(|it| it.contains("thread_title"));
    let step = if wants_title {
        Step::Say(r#"{"title": "Its own title"}"#)
    } else {
        script.next(&request, turn(&request), true)
    };
    let item = match step {
        Step::Say(text) => {
            json!({"type": "message", "id": new_id("msg"), "role": "assistant", "content": [{"type": "output_text", "text": text}]})
        }
        Step::Run(command) => call(&request, "exec_command", &json!({"cmd": command})),
        Step::Ask(command) => {
            let arguments = json!({"cmd": command, "sandbox_permissions": "require_escalated", "justification": "May I?"});
            call(&request, "exec_command", &arguments)
        }
        Step::Call(name, arguments) => call(&request, name, &arguments),
        Step::Error(status) => return refusal(status, "server_error"),
        Step::Limit(seconds) => {
            return (plan(100, seconds), refusal(429, "usage_limit_reached")).into_response();
        }
        Step::Hang => std::future::pending().await,
    };
    let (id, [input, cached, output]) = (new_id("resp"), TOKENS);
    let usage = json!({
        "input_tokens": input + cached, "input_tokens_details": {"cached_tokens": cached},
        "output_tokens": output, "output_tokens_details": {"reasoning_tokens": 5}, "total_tokens": input + cached + output,
    });
    let stream = event_stream(&[
        json!({"type": "response.created", "response": {"id": id}}),
        json!({"type": "response.output_item.done", "output_index": 0, "item": item}),
        json!({"type": "response.completed", "response": {"id": id, "usage": usage}}),
    ]);
    (plan(25, 3600), stream).into_response()
}

fn plan(percent: u32, seconds: u64) -> [(&'static str, String); 3] {
    [
        ("x-codex-primary-used-percent", percent.to_string()),
        ("x-codex-primary-window-minutes", "300".into()),
        ("x-codex-primary-reset-at", in_seconds(seconds).to_string()),
    ]
}

fn turn(request: &Value) -> Turn {
    let mut turn = Turn::default();
    for item in items(&request["input"]) {
        if item["role"] == "user" {
            turn = Turn {
                text: items(&item["content"]).filter_map(|part| part["text"].as_str()).collect(),
                results: Vec::new(),
            };
        } else if item["type"].as_str().is_some_and(|kind| kind.ends_with("_output")) {
            turn.results.push(item.to_string());
        }
    }
    turn
}

/// Newer models reach most tools only through a line of JavaScript.
fn call(request: &Value, name: &str, arguments: &Value) -> Value {
    let offered =
        items(&request["tools"]).chain(items(&request["input"]).flat_map(|item| items(&item["tools"])));
    let tools: Vec<(&Value, &Value)> = offered
        .flat_map(|tool| {
            items(&tool["tools"]).map(|inner| (&tool["name"], inner)).chain([(&Value::Null, tool)])
        })
        .collect();
    let find = |name: &str| tools.iter().find(|(_, tool)| tool["name"] == name);
    let mut call = match (find(name), find("exec")) {
        (Some((namespace, _)), _) => {
            json!({"type": "function_call", "namespace": namespace, "name": name, "arguments": arguments.to_string()})
        }
        (None, Some((namespace, _))) => {
            let input = format!("text(await tools.{name}({arguments}))");
            json!({"type": "custom_tool_call", "namespace": namespace, "name": "exec", "input": input})
        }
        (None, None) => panic!("Codex offers no tool `{name}`"),
    };
    (call["id"], call["call_id"]) = (new_id("fc").into(), new_id("call").into());
    call
}
