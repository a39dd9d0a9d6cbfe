use std::path::PathBuf;

use agentboard_engine::TaskAddress;
use agentboard_model::{
    ANY_PROJECT, FollowUp, NewComment, NewDescription, NewTask, NewTodos, Result, Scope, Start, Task,
    TaskChange, TaskName, TodosPreview, board::Move,
};
use axum::{Json, response::IntoResponse};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::http::{Body, Caller, Path, Query, Refusal, Reply, State, warnings};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(add_todos))
        .routes(routes!(preview_todos))
        .routes(routes!(list_tasks, create_task))
        .routes(routes!(get_task, change_task))
        .routes(routes!(search_tasks))
        .routes(routes!(describe_task))
        .routes(routes!(move_task))
        .routes(routes!(comment))
        .routes(routes!(follow_up))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct Which {
    /// A slug, key, name or alias; or `-` to find the task by its id alone.
    project: String,
    id: String,
}

impl Which {
    pub fn address(&self) -> TaskAddress {
        TaskAddress { project: named(&self.project), id: self.id.as_str().into() }
    }

    /// Answers with the task as an operation has left it.
    pub async fn after(&self, app: &State, outcome: Result<()>) -> Reply<Task> {
        outcome?;
        Ok(Json(app.engine.tasks.get(&self.address()).await?))
    }
}

fn named(project: &str) -> Option<String> {
    (project != ANY_PROJECT).then(|| project.to_owned())
}

/// Makes one task per to-do line, and queues them.
#[utoipa::path(post, path = "/api/todos", request_body = NewTodos, responses((status = OK, body = Vec<Task>)))]
async fn add_todos(app: State, caller: Caller, Body(new): Body<NewTodos>) -> Reply<Vec<Task>> {
    caller.require(Scope::TasksCreate)?;
    Ok(Json(app.engine.todos.add(&caller, new).await?))
}

/// What those lines would become. Nothing is written.
#[utoipa::path(post, path = "/api/todos/preview", request_body = NewTodos, responses((status = OK, body = TodosPreview)))]
async fn preview_todos(app: State, caller: Caller, Body(new): Body<NewTodos>) -> Reply<TodosPreview> {
    caller.require(Scope::TasksCreate)?;
    Ok(Json(app.engine.todos.preview(&new)?))
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks", params(("project" = String, Path)), request_body = NewTask,
    responses((status = OK, body = Task)))]
async fn create_task(
    app: State,
    caller: Caller,
    Path(project): Path<String>,
    Body(new): Body<NewTask>,
) -> Reply<Task> {
    caller.require(Scope::TasksCreate)?;
    if new.start == Start::Now {
        caller.require(Scope::TasksControl)?;
    }
    Ok(Json(app.engine.todos.create(&caller, named(&project).as_deref(), new).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Near {
    /// The archived tasks, in place of the others.
    archived: Option<bool>,
    /// With the project `-`: only the project that holds this folder, if one does.
    #[param(value_type = Option<String>)]
    dir: Option<PathBuf>,
}

#[utoipa::path(get, path = "/api/projects/{project}/tasks",
    params(("project" = String, Path, description = "A slug, key, name or alias; or `-` for all"), Near),
    responses((status = OK, body = Vec<Task>)))]
async fn list_tasks(
    app: State,
    Path(project): Path<String>,
    Query(near): Query<Near>,
) -> Result<impl IntoResponse, Refusal> {
    let project = named(&project).or_else(|| app.engine.tasks.project_at(&near.dir?));
    let (mut tasks, damaged) = app.engine.tasks.list(project.as_deref()).await?;
    tasks.retain(|task| task.fields.archived == near.archived.unwrap_or(false));
    Ok((warnings(&damaged), Json(tasks)))
}

#[utoipa::path(get, path = "/api/projects/{project}/tasks/{id}", params(Which), responses((status = OK, body = Task)))]
async fn get_task(app: State, Path(task): Path<Which>) -> Reply<Task> {
    Ok(Json(app.engine.tasks.get(&task.address()).await?))
}

#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/comments", params(Which), request_body = NewComment,
    responses((status = OK, body = Task)))]
async fn comment(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<NewComment>,
) -> Reply<Task> {
    caller.require(Scope::TasksMessage)?;
    task.after(&app, app.engine.tasks.comment(&caller, &task.address(), new).await).await
}

/// A run that is still waiting takes the change up.
#[utoipa::path(patch, path = "/api/projects/{project}/tasks/{id}", params(Which), request_body = TaskChange,
    responses((status = OK, body = Task)))]
async fn change_task(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<TaskChange>,
) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, app.engine.tasks.change(&caller, &task.address(), new).await).await
}

/// Keeps the new text as a version.
#[utoipa::path(patch, path = "/api/projects/{project}/tasks/{id}/description", params(Which), request_body = NewDescription,
    responses((status = OK, body = Task)))]
async fn describe_task(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<NewDescription>,
) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, app.engine.tasks.describe(&caller, &task.address(), new).await).await
}

/// Drops its card in a column: reorders, queues, starts or stops it, or sets its status; or says why not.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/move", params(Which), request_body = Move,
    responses((status = OK, body = Task)))]
async fn move_task(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<Move>,
) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, app.engine.tasks.move_to(&caller, &task.address(), new).await).await
}

/// Queues a new task that carries on this landed one's conversation, and answers with that.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/follow-up", params(Which), request_body = FollowUp,
    responses((status = OK, body = Task)))]
async fn follow_up(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<FollowUp>,
) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.todos.follow_up(&caller, &task.address(), new).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Search {
    /// Words, in any case.
    text: String,
    /// Without it, every project.
    project: Option<String>,
}

/// The tasks whose title, description and comments between them have every word.
#[utoipa::path(get, path = "/api/search", params(Search), responses((status = OK, body = Vec<TaskName>)))]
async fn search_tasks(app: State, Query(search): Query<Search>) -> Reply<Vec<TaskName>> {
    Ok(Json(app.engine.tasks.search(search.project.as_deref(), &search.text)?))
}
