use agentboard_model::{NewClone, NewProject, Project, ProjectChange, Scope};
use axum::{Json, response::IntoResponse};

use super::{Routes, routes, tasks::Near};
use crate::http::{Body, Caller, Path, Query, Refusal, Reply, State, warnings};

pub fn routes() -> Routes {
    routes!(list_projects, add_project, get_project, change_project, list_branches, clone_project)
}

#[utoipa::path(get, path = "/api/projects", responses((status = OK, body = Vec<Project>)))]
async fn list_projects(app: State) -> Result<impl IntoResponse, Refusal> {
    let (projects, damaged) = app.engine.projects.list()?;
    Ok((warnings(&damaged), Json(projects)))
}

/// Adds a project, or changes the one that already has this repository.
#[utoipa::path(post, path = "/api/projects", request_body = NewProject, responses((status = OK, body = Project)))]
async fn add_project(app: State, caller: Caller, Body(new): Body<NewProject>) -> Reply<Project> {
    // Without a repository or settings it is only a folder of the vault.
    let is_bare = new.path.is_none() && new.settings == ProjectChange::default();
    caller.require(if is_bare { Scope::VaultWrite } else { Scope::Admin })?;
    Ok(Json(app.engine.projects.add(new).await?))
}

#[utoipa::path(get, path = "/api/projects/{project}",
    params(("project" = String, Path, description = "A slug, key, name or alias"), Near),
    responses((status = OK, body = Project)))]
async fn get_project(app: State, Path(project): Path<String>, Query(near): Query<Near>) -> Reply<Project> {
    Ok(Json(app.engine.projects.get(&near.project(&app, &project)?)?))
}

#[utoipa::path(patch, path = "/api/projects/{project}", params(("project" = String, Path)), request_body = ProjectChange,
    responses((status = OK, body = Project)))]
async fn change_project(
    app: State,
    caller: Caller,
    Path(project): Path<String>,
    Body(change): Body<ProjectChange>,
) -> Reply<Project> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.projects.change(&project, change).await?))
}

/// Those that a task can start from.
#[utoipa::path(get, path = "/api/projects/{project}/branches", params(("project" = String, Path)),
    responses((status = OK, body = Vec<String>)))]
async fn list_branches(app: State, Path(project): Path<String>) -> Reply<Vec<String>> {
    Ok(Json(app.engine.projects.branches(&project).await?))
}

/// Clones a repository, and adds it as a project.
#[utoipa::path(post, path = "/api/clones", request_body = NewClone, responses((status = OK, body = Project)))]
async fn clone_project(app: State, caller: Caller, Body(new): Body<NewClone>) -> Reply<Project> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.projects.clone_and_add(new).await?))
}
