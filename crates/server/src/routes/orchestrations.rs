//! The contract by which other programs hand us work.

use agentboard_model::{
    Error, Scope, TaskId,
    orchestration::{
        NewOrchestration, Orchestration, OrchestrationError, OrchestrationMessage, OrchestrationRetry,
        Success,
    },
};
use axum::{
    Json,
    body::Bytes,
    extract::rejection::BytesRejection,
    http::{HeaderMap, StatusCode, header},
    response::{AppendHeaders, IntoResponse, Response},
};

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Refusal, Reply, State, status_of};

pub fn routes() -> Routes {
    routes!(create_orchestration, get_orchestration, message_orchestration, retry_orchestration)
}

struct Declined(Box<OrchestrationError>);

impl<E: Into<Box<OrchestrationError>>> From<E> for Declined {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Declined {
    fn into_response(self) -> Response {
        (status_of(&self.0.error), Json(self.0)).into_response()
    }
}

/// Makes a task once for its key. The same key and request answer 200 with `Idempotent-Replay: true`, and start nothing.
#[utoipa::path(post, path = "/api/orchestrations", request_body = NewOrchestration,
    params(("Idempotency-Key" = Option<String>, Header, description = "Required, unless the body has `externalKey`")),
    responses((status = CREATED, body = Orchestration), (status = OK, body = Orchestration),
        (status = CONFLICT, body = OrchestrationError)))]
async fn create_orchestration(
    app: State,
    caller: Caller,
    headers: HeaderMap,
    Body(new): Body<NewOrchestration>,
) -> Result<Response, Declined> {
    caller.require(Scope::OrchestrationsCreate).and(caller.require_person())?;
    let key = headers.get("idempotency-key").map(|key| String::from_utf8_lossy(key.as_bytes()).into_owned());
    Ok(match app.engine.orchestrations.create(&caller, new.check(key)?, &origin(&headers)).await? {
        (made, true) => (AppendHeaders([("idempotent-replay", "true")]), Json(made)).into_response(),
        (made, false) => (StatusCode::CREATED, Json(made)).into_response(),
    })
}

#[utoipa::path(get, path = "/api/orchestrations/{id}", params(("id" = String, Path)), responses((status = OK, body = Orchestration)))]
async fn get_orchestration(app: State, headers: HeaderMap, Path(id): Path<TaskId>) -> Reply<Orchestration> {
    Ok(Json(app.engine.orchestrations.get(&id, &origin(&headers)).await?))
}

/// Gives its running agent a message.
#[utoipa::path(post, path = "/api/orchestrations/{id}/message", params(("id" = String, Path)),
    request_body = OrchestrationMessage, responses((status = OK, body = Success)))]
async fn message_orchestration(
    app: State,
    caller: Caller,
    Path(id): Path<TaskId>,
    Body(new): Body<OrchestrationMessage>,
) -> Reply<Success> {
    caller.require(Scope::OrchestrationsMessage).and(caller.require_person())?;
    app.engine.orchestrations.message(&caller, &id, new.message).await?;
    Ok(Json(Success { success: true }))
}

/// Runs the same task again, with the work that it has.
#[utoipa::path(post, path = "/api/orchestrations/{id}/retry", params(("id" = String, Path)),
    request_body = Option<OrchestrationRetry>,
    responses((status = ACCEPTED, body = Orchestration), (status = CONFLICT, body = OrchestrationError)))]
async fn retry_orchestration(
    app: State,
    caller: Caller,
    headers: HeaderMap,
    Path(id): Path<TaskId>,
    body: Result<Bytes, BytesRejection>,
) -> Result<(StatusCode, Json<Orchestration>), Declined> {
    caller.require(Scope::OrchestrationsCreate).and(caller.require_person())?;
    let body = body.map_err(|rejection| Refusal::from(rejection).0)?;
    // Clients send no body at all, whatever type they name.
    let retry =
        if body.is_empty() { Ok(OrchestrationRetry::default()) } else { serde_json::from_slice(&body) };
    let minutes =
        retry.map_err(|cause| Error::usage(format!("The body cannot be read: {cause}.")))?.timeout_minutes;
    let retried = app.engine.orchestrations.retry(&caller, &id, minutes, &origin(&headers)).await?;
    Ok((StatusCode::ACCEPTED, Json(retried)))
}

/// The guard has checked the host.
fn origin(headers: &HeaderMap) -> String {
    let is_secure = headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    format!("{}://{host}", if is_secure { "https" } else { "http" })
}
