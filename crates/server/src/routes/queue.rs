use agentboard_model::{QueueChange, QueueStatus, Scope, Task};
use axum::{Json, response::IntoResponse};

use super::{Routes, daemon::Within, routes};
use crate::http::{Body, Caller, Query, Refusal, Reply, State, warnings};

pub fn routes() -> Routes {
    routes!(get_queue, change_queue, retry_failed)
}

#[utoipa::path(get, path = "/api/queue", responses((status = OK, body = QueueStatus)))]
async fn get_queue(app: State) -> Reply<QueueStatus> {
    Ok(Json(app.engine.queue.status().await?))
}

#[utoipa::path(patch, path = "/api/queue", request_body = QueueChange, responses((status = OK, body = QueueStatus)))]
async fn change_queue(app: State, caller: Caller, Body(change): Body<QueueChange>) -> Reply<QueueStatus> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.queue.change(change).await?))
}

/// Retries every task whose run has failed, or whose agent's turn has. One that cannot be is a warning.
#[utoipa::path(post, path = "/api/queue/retry-failed", params(Within), responses((status = OK, body = Vec<Task>)))]
async fn retry_failed(
    app: State,
    caller: Caller,
    Query(within): Query<Within>,
) -> Result<impl IntoResponse, Refusal> {
    caller.require(Scope::TasksControl)?;
    let (tasks, refusals) = app.engine.tasks.retry_failed(&caller, within.project.as_deref()).await?;
    Ok((warnings(&refusals), Json(tasks)))
}
