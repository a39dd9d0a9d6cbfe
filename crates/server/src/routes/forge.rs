//! Pull requests and issues.

use agentboard_model::{Hosted, Issue, IssueFilter, IssuesToQueue, NewPullRequest, Scope, Task};
use axum::Json;

use super::{Routes, routes, tasks::Which};
use crate::http::{Body, Caller, Path, Query, Reply, State};

pub fn routes() -> Routes {
    routes!(get_forge, get_proposal, open_pull_request, fix_task, list_issues, queue_issues, get_issue)
}

/// Null if its base is not on GitHub. It takes no network.
#[utoipa::path(get, path = "/api/projects/{project}/forge", params(("project" = String, Path)),
    responses((status = OK, body = Option<Hosted>)))]
async fn get_forge(app: State, Path(project): Path<String>) -> Reply<Option<Hosted>> {
    Ok(Json(app.engine.projects.hosted(&project).await?))
}

/// The title and body that its pull request would be opened with.
#[utoipa::path(get, path = "/api/projects/{project}/tasks/{id}/pull-request", params(Which),
    responses((status = OK, body = NewPullRequest)))]
async fn get_proposal(app: State, Path(task): Path<Which>) -> Reply<NewPullRequest> {
    Ok(Json(app.engine.runs.proposal(&task.address()).await?))
}

/// Pushes its work and opens a pull request. With one that is open, it pushes what is new and looks at how it stands.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/pull-request", params(Which), request_body = NewPullRequest,
    responses((status = OK, body = Task)))]
async fn open_pull_request(
    app: State,
    caller: Caller,
    Path(task): Path<Which>,
    Body(new): Body<NewPullRequest>,
) -> Reply<Task> {
    caller.require(Scope::TasksMerge)?;
    task.after(&app, &caller, app.engine.runs.open_pull(&caller, &task.address(), new).await).await
}

/// Gives its agent the failed checks and the new comments of its pull request.
#[utoipa::path(post, path = "/api/projects/{project}/tasks/{id}/fix", params(Which), responses((status = OK, body = Task)))]
async fn fix_task(app: State, caller: Caller, Path(task): Path<Which>) -> Reply<Task> {
    caller.require(Scope::TasksControl)?;
    task.after(&app, &caller, app.engine.runs.fix(&task.address()).await).await
}

/// The latest 1,000 that are open.
#[utoipa::path(get, path = "/api/projects/{project}/issues", params(("project" = String, Path), IssueFilter),
    responses((status = OK, body = Vec<Issue>)))]
async fn list_issues(
    app: State,
    Path(project): Path<String>,
    Query(filter): Query<IssueFilter>,
) -> Reply<Vec<Issue>> {
    Ok(Json(app.engine.todos.issues(&project, &filter).await?))
}

#[utoipa::path(get, path = "/api/projects/{project}/issues/{number}", params(("project" = String, Path), ("number" = u64, Path)),
    responses((status = OK, body = Issue)))]
async fn get_issue(app: State, Path((project, number)): Path<(String, u64)>) -> Reply<Issue> {
    Ok(Json(app.engine.todos.issue(&project, number).await?))
}

/// Makes a task of each that has none.
#[utoipa::path(post, path = "/api/projects/{project}/issues", params(("project" = String, Path)), request_body = IssuesToQueue,
    responses((status = OK, body = Vec<Task>)))]
async fn queue_issues(
    app: State,
    caller: Caller,
    Path(project): Path<String>,
    Body(chosen): Body<IssuesToQueue>,
) -> Reply<Vec<Task>> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.todos.queue_issues(&caller, &project, chosen).await?))
}
