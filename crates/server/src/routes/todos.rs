use agentboard_model::{
    NewBatch, NewTodos, Scope, Task, TodosPreview,
    routing::{NewSplit, Split},
};
use axum::Json;

use super::{Routes, named, routes};
use crate::http::{Body, Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(add_todos, preview_todos, split_text, create_batch)
}

/// Makes one task per to-do line, and queues them.
#[utoipa::path(post, path = "/api/todos", request_body = NewTodos, responses((status = OK, body = Vec<Task>)))]
async fn add_todos(app: State, caller: Caller, Body(new): Body<NewTodos>) -> Reply<Vec<Task>> {
    caller.require(Scope::TasksCreate)?;
    Ok(Json(app.engine.todos.add(&caller, new).await?))
}

/// Has a light model propose tasks for a text. Nothing is written.
#[utoipa::path(post, path = "/api/todos/split", request_body = NewSplit, responses((status = OK, body = Split)))]
async fn split_text(app: State, caller: Caller, Body(new): Body<NewSplit>) -> Reply<Split> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.todos.split(new).await?))
}

/// Answers with the batch, and then its tasks.
#[utoipa::path(post, path = "/api/projects/{project}/batches", params(("project" = String, Path)), request_body = NewBatch,
    responses((status = OK, body = Vec<Task>)))]
async fn create_batch(
    app: State,
    caller: Caller,
    Path(project): Path<String>,
    Body(new): Body<NewBatch>,
) -> Reply<Vec<Task>> {
    caller.require(Scope::GroupsCreate)?;
    Ok(Json(app.engine.todos.create_batch(&caller, named(&project).as_deref(), new).await?))
}

/// What those lines would become. Nothing is written.
#[utoipa::path(post, path = "/api/todos/preview", request_body = NewTodos, responses((status = OK, body = TodosPreview)))]
async fn preview_todos(app: State, caller: Caller, Body(new): Body<NewTodos>) -> Reply<TodosPreview> {
    caller.require(Scope::TasksCreate)?;
    Ok(Json(app.engine.todos.preview(&new)?))
}
