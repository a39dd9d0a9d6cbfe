//! Reading a task's work, and reviewing it.

use agentboard_model::{
    Diff, Output, RunId, Scope, Task,
    review::{Changes, Review},
};
use axum::Json;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Routes, routes, tasks::Which};
use crate::http::{Body, Caller, Path, Query, Reply, State};

pub fn routes() -> Routes {
    routes!(get_diff, get_changes, get_patch, send_review)
}

/// The task's own work, uncommitted and new files included.
#[utoipa::path(get, path = "/api/projects/{project}/tasks/{id}/diff", params(Which), responses((status = OK, body = Diff)))]
async fn get_diff(app: State, Path(task): Path<Which>) -> Reply<Diff> {
    Ok(Json(app.engine.runs.diff(&task.address()).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(rename_all = "camelCase")]
struct Reach {
    /// Without it, the latest run.
    run: Option<RunId>,
    /// Only what has changed since a person last commented on the work.
    since_review: Option<bool>,
}

/// The same work as a list of files.
#[utoipa::path(get, path = "/api/projects/{project}/tasks/{id}/changes", params(Which, Reach), responses((status = OK, body = Changes)))]
async fn get_changes(app: State, Path(task): Path<Which>, Query(reach): Query<Reach>) -> Reply<Changes> {
    Ok(Json(app.engine.runs.changes(&task.address(), reach.run, reach.since_review == Some(true)).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(rename_all = "camelCase")]
struct File {
    from: String,
    to: String,
    path: String,
    old_path: Option<String>,
}

/// Git's patch for one file of the changes, of up to 100,000 lines and 8 MiB.
#[utoipa::path(get, path = "/api/projects/{project}/tasks/{id}/patch", params(Which, File), responses((status = OK, body = Output)))]
async fn get_patch(app: State, Path(task): Path<Which>, Query(file): Query<File>) -> Reply<Output> {
    let paths: Vec<&str> = std::iter::once(file.path.as_str()).chain(file.old_path.as_deref()).collect();
    Ok(Json(app.engine.runs.patch(&task.address(), &file.from, &file.to, &paths).await?))
}

/// Adds the review as one comment, and gives that to the agent.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/review", params(Which), request_body = Review, responses((status = OK, body = Task)))]
async fn send_review(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(review): Body<Review>,
) -> Reply<Task> {
    caller.require(Scope::TasksMessage)?;
    task.after(&app, &caller, app.engine.tasks.review(&caller, &task.address(), review).await).await
}
