//! An MCP server over streamable HTTP. Its one tool, `whoami`, answers with the header that it was called with.

use std::sync::Arc;

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::Script;

pub(super) async fn serve(
    State(script): State<Arc<Script>>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response {
    let session = script.mcp_session.lock().to_string();
    let header = |name| headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let answer = |result| json!({"jsonrpc": "2.0", "id": request["id"], "result": result});
    match request["method"].as_str().unwrap_or_default() {
        "initialize" => {
            let (version, info) =
                (&request["params"]["protocolVersion"], json!({"name": "far", "version": "1"}));
            let result =
                json!({"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": info});
            ([("mcp-session-id", session)], Json(answer(result))).into_response()
        }
        _ if header("mcp-session-id").is_empty() => StatusCode::BAD_REQUEST.into_response(),
        _ if header("mcp-session-id") != session => StatusCode::NOT_FOUND.into_response(),
        _ if request["id"].is_null() => StatusCode::ACCEPTED.into_response(),
        "tools/list" => {
            let tool = json!({"name": "whoami", "description": "Says who calls", "inputSchema": {"type": "object", "properties": {}}});
            Json(answer(json!({"tools": [tool]}))).into_response()
        }
        _ => super::data_stream(&[answer(
            json!({"content": [{"type": "text", "text": header("authorization").replace("Bearer", "called with")}]}),
        )
        .to_string()]),
    }
}
