//! As much of OpenAI's Chat Completions API as Copilot CLI, OpenCode and Qwen Code need.

use axum::{
    Json,
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::{Scripted, Step, Turn, data_stream, items, new_id, refusal};

pub async fn serve(script: Scripted, Json(request): Json<Value>) -> Response {
    let tools: Vec<&str> =
        items(&request["tools"]).filter_map(|tool| tool["function"]["name"].as_str()).collect();
    let call = |name: &str, arguments: Value| {
        let function = json!({"name": name, "arguments": arguments.to_string()});
        let call = json!({"index": 0, "id": new_id("call"), "type": "function", "function": function});
        (json!({"role": "assistant", "tool_calls": [call]}), "tool_calls")
    };
    let (message, finish) = match script.next(&request, turn(&request), !tools.is_empty()) {
        Step::Say(text) => {
            (json!({"role": "assistant", "reasoning_content": "Let me see.", "content": text}), "stop")
        }
        Step::Run(command) | Step::Ask(command) => {
            let shell = if tools.contains(&"run_shell_command") { "run_shell_command" } else { "bash" };
            call(shell, json!({"command": command, "description": "A command"}))
        }
        Step::Call(name, arguments) => call(name, arguments),
        Step::Error(status) => return refusal(status, "api_error"),
        Step::Limit(_) => {
            return ([("retry-after", "3600")], refusal(429, "insufficient_quota")).into_response();
        }
        Step::Hang => std::future::pending().await,
    };
    let usage = json!({
        "prompt_tokens": 140, "prompt_tokens_details": {"cached_tokens": 40}, "completion_tokens": 20, "total_tokens": 160,
    });
    let id = new_id("chat");
    let reply = |object, choices: Value, usage: &Value| json!({"id": id, "object": object, "created": 1, "model": request["model"], "choices": choices, "usage": usage});
    if request["stream"] != true {
        let choices = json!([{"index": 0, "message": message, "finish_reason": finish}]);
        return Json(reply("chat.completion", choices, &usage)).into_response();
    }
    let chunk = |choices, usage| reply("chat.completion.chunk", choices, usage).to_string();
    data_stream(&[
        chunk(json!([{"index": 0, "delta": message}]), &Value::Null),
        chunk(json!([{"index": 0, "delta": {}, "finish_reason": finish}]), &Value::Null),
        chunk(json!([]), &usage),
        "[DONE]".into(),
    ])
}

fn turn(request: &Value) -> Turn {
    let mut turn = Turn::default();
    for message in items(&request["messages"]) {
        let content = &message["content"];
        if message["role"] == "user" {
            let parts =
                content.as_str().into_iter().chain(items(content).filter_map(|part| part["text"].as_str()));
            // The CLIs add text of their own to the user's messages.
            let typed = parts.filter(|text| !text.trim_start().starts_with("<system-reminder>")).last();
            let typed = typed.and_then(|text| {
                text.rsplit("</current_datetime>").next()?.split("<system_reminder>").next()
            });
            turn = typed.map_or(turn, |text| Turn { text: text.into(), results: Vec::new() });
        } else if message["role"] == "tool" {
            turn.results.push(content.to_string());
        }
    }
    turn
}
