//! As much of the Gemini API as Gemini CLI needs.

use axum::{
    Json,
    extract::Path,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde_json::{Map, Value, json};

use super::{Scripted, Step, TOKENS, Turn, data_stream, items};

pub async fn serve(script: Scripted, Path(call): Path<String>, Json(mut request): Json<Value>) -> Response {
    let (model, action) = call.split_once(':').unwrap();
    request["model"] = model.into();
    let function = |name, args| json!({"functionCall": {"name": name, "args": args}});
    let part = match (action, &request["generationConfig"]["responseJsonSchema"]) {
        ("countTokens", _) => return Json(json!({"totalTokens": 100})).into_response(),
        // It asks which model to use, and whether it is in a loop.
        (_, schema @ Value::Object(_)) => json!({"text": fitting(schema).to_string()}),
        _ => match script.next(&request, turn(&request), items(&request["tools"]).next().is_some()) {
            Step::Say(text) => json!({"text": text}),
            Step::Run(command) | Step::Ask(command) => {
                function("run_shell_command", json!({"command": command}))
            }
            Step::Call(name, args) => function(name, args),
            Step::Error(status) => return refusal(status, &json!([])),
            Step::Limit(_) => {
                let spent = json!({"quotaId": "GenerateRequestsPerDayPerProjectPerModel"});
                return refusal(
                    429,
                    &json!([{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [spent]}]),
                );
            }
            Step::Hang => std::future::pending().await,
        },
    };
    let [input, cached, output] = TOKENS;
    let reply = json!({
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": input + cached, "cachedContentTokenCount": cached,
            "candidatesTokenCount": output, "totalTokenCount": input + cached + output,
        },
    });
    if action == "generateContent" { Json(reply).into_response() } else { data_stream(&[reply.to_string()]) }
}

fn turn(request: &Value) -> Turn {
    let mut turn = Turn::default();
    let from_user = items(&request["contents"]).filter(|content| content["role"] != "model");
    for part in from_user.flat_map(|content| items(&content["parts"])) {
        match part["text"].as_str() {
            // The CLI adds text of its own to the user's messages.
            Some(text)
                if ["<session_context>", "- **Workspace"].iter().any(|start| text.starts_with(start)) => {}
            Some(text) => turn = Turn { text: text.into(), results: Vec::new() },
            None => turn.results.push(part.to_string()),
        }
    }
    turn
}

fn fitting(schema: &Value) -> Value {
    match schema["type"].as_str().unwrap_or_default().to_lowercase().as_str() {
        _ if schema["enum"].is_array() => schema["enum"][0].clone(),
        "object" => {
            let fields = schema["properties"].as_object().into_iter().flatten();
            fields.map(|(name, field)| (name.clone(), fitting(field))).collect::<Map<_, _>>().into()
        }
        "integer" => 1.into(),
        "number" => 0.into(),
        "boolean" => false.into(),
        _ => "OK".into(),
    }
}

fn refusal(status: u16, details: &Value) -> Response {
    let body = json!({"error": {"code": status, "message": "scripted failure", "details": details}});
    (StatusCode::from_u16(status).unwrap(), Json(body)).into_response()
}
