//! Branches, history, and the checkouts of projects and sessions.

use agentboard_model::{
    Branches, CheckoutState, Commit, DiskUse, NewBranch, Scope, SessionId, Switch, review::FileChange,
};
use axum::Json;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Query, Reply, State};

pub fn routes() -> Routes {
    routes!(
        get_repository,
        create_branch,
        get_disk_use,
        list_commits,
        list_files_of_commit,
        switch_checkout,
        go_back,
        get_checkout_of_session,
        switch_session
    )
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Depth {
    /// 200 unless given, and at most 5,000.
    limit: Option<usize>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Sources {
    /// Also ask the forge for pull requests that are no task's, which takes the network.
    forge: Option<bool>,
}

/// Its branches, with what is happening on each.
#[utoipa::path(get, path = "/api/projects/{project}/repository", params(("project" = String, Path), Sources),
    responses((status = OK, body = Branches)))]
async fn get_repository(
    app: State,
    Path(project): Path<String>,
    Query(sources): Query<Sources>,
) -> Reply<Branches> {
    Ok(Json(app.engine.repositories.branches(&project, sources.forge.unwrap_or(false)).await?))
}

/// Makes a branch.
#[utoipa::path(post, path = "/api/projects/{project}/branches", params(("project" = String, Path)), request_body = NewBranch,
    responses((status = OK, body = Branches)))]
async fn create_branch(
    app: State,
    caller: Caller,
    Path(project): Path<String>,
    Body(new): Body<NewBranch>,
) -> Reply<Branches> {
    caller.require(Scope::TasksMerge)?;
    Ok(Json(app.engine.repositories.create(&project, new).await?))
}

/// Of each of its tasks' worktrees.
#[utoipa::path(get, path = "/api/projects/{project}/disk-use", params(("project" = String, Path)),
    responses((status = OK, body = Vec<DiskUse>)))]
async fn get_disk_use(app: State, Path(project): Path<String>) -> Reply<Vec<DiskUse>> {
    Ok(Json(app.engine.repositories.disk_use(&project).await?))
}

/// Of all branches, the latest first, and none before any of its children.
#[utoipa::path(get, path = "/api/projects/{project}/commits", params(("project" = String, Path), Depth),
    responses((status = OK, body = Vec<Commit>)))]
async fn list_commits(
    app: State,
    Path(project): Path<String>,
    Query(depth): Query<Depth>,
) -> Reply<Vec<Commit>> {
    Ok(Json(app.engine.repositories.history(&project, depth.limit.unwrap_or(200)).await?))
}

/// What it changes against its first parent.
#[utoipa::path(get, path = "/api/projects/{project}/commits/{id}", params(("project" = String, Path), ("id" = String, Path)),
    responses((status = OK, body = Vec<FileChange>)))]
async fn list_files_of_commit(
    app: State,
    Path((project, id)): Path<(String, String)>,
) -> Reply<Vec<FileChange>> {
    Ok(Json(app.engine.repositories.files_of(&project, &id).await?))
}

/// Puts the user's checkout on another branch.
#[utoipa::path(post, path = "/api/projects/{project}/switch", params(("project" = String, Path)), request_body = Switch,
    responses((status = OK, body = CheckoutState)))]
async fn switch_checkout(
    app: State,
    caller: Caller,
    Path(project): Path<String>,
    Body(switch): Body<Switch>,
) -> Reply<CheckoutState> {
    caller.require(Scope::TasksMerge)?;
    Ok(Json(app.engine.repositories.switch(&project, switch).await?))
}

/// Takes the user's checkout from a task that it is trying back to where it was.
#[utoipa::path(post, path = "/api/projects/{project}/go-back", params(("project" = String, Path)),
    responses((status = OK, body = CheckoutState)))]
async fn go_back(app: State, caller: Caller, Path(project): Path<String>) -> Reply<CheckoutState> {
    caller.require(Scope::TasksMerge)?;
    Ok(Json(app.engine.repositories.go_back(&project).await?))
}

/// Null outside a repository.
#[utoipa::path(get, path = "/api/sessions/{id}/checkout", params(("id" = String, Path)),
    responses((status = OK, body = Option<CheckoutState>)))]
async fn get_checkout_of_session(app: State, Path(id): Path<SessionId>) -> Reply<Option<CheckoutState>> {
    Ok(Json(app.engine.repositories.of_session(&id).await?))
}

/// Puts its checkout on another branch, unless that is a task's.
#[utoipa::path(post, path = "/api/sessions/{id}/checkout", params(("id" = String, Path)), request_body = Switch,
    responses((status = OK, body = CheckoutState)))]
async fn switch_session(
    app: State,
    caller: Caller,
    Path(id): Path<SessionId>,
    Body(switch): Body<Switch>,
) -> Reply<CheckoutState> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.repositories.switch_session(&id, switch).await?))
}
