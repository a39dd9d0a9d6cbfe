use agentboard_model::{Binned, Scope};
use axum::Json;

use super::{Routes, routes, tasks::Which};
use crate::http::{Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(list_bin, empty_bin, restore, delete_task, delete_project)
}

/// The latest first.
#[utoipa::path(get, path = "/api/bin", responses((status = OK, body = Vec<Binned>)))]
async fn list_bin(app: State) -> Reply<Vec<Binned>> {
    Ok(Json(app.engine.bin.list()?))
}

/// Removes all that is in it, for good.
#[utoipa::path(delete, path = "/api/bin", responses((status = OK, body = Vec<Binned>)))]
async fn empty_bin(app: State, caller: Caller) -> Reply<Vec<Binned>> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.bin.empty(&caller).await?))
}

#[utoipa::path(post, path = "/api/bin/{entry}/restore",
    params(("entry" = String, Path, description = "An entry, or the id of what was deleted")),
    responses((status = OK, body = Binned)))]
async fn restore(app: State, caller: Caller, Path(entry): Path<String>) -> Reply<Binned> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.bin.restore(&caller, &entry).await?))
}

/// Moves it to the bin, with its subtasks. It is refused while one has work that has not landed.
#[utoipa::path(delete, path = "/api/projects/{project}/tasks/{id}", params(Which), responses((status = OK, body = Binned)))]
async fn delete_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Binned> {
    caller.require(Scope::VaultWrite)?;
    Ok(Json(app.engine.bin.delete_task(&caller, &task.address()).await?))
}

/// Moves its tasks and notes to the bin. Its repository is not touched.
#[utoipa::path(delete, path = "/api/projects/{project}", params(("project" = String, Path)), responses((status = OK, body = Binned)))]
async fn delete_project(app: State, caller: Caller, Path(project): Path<String>) -> Reply<Binned> {
    caller.require(Scope::VaultWrite)?;
    Ok(Json(app.engine.bin.delete_project(&caller, &project).await?))
}
