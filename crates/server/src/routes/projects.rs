use agentboard_model::{NewProject, Project, Scope};
use axum::{Json, response::IntoResponse};
use utoipa_axum::routes;

use super::Routes;
use crate::http::{Body, Caller, Path, Refusal, Reply, State, warnings};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_projects, add_project)).routes(routes!(get_project))
}

#[utoipa::path(get, path = "/api/projects", responses((status = OK, body = Vec<Project>)))]
async fn list_projects(app: State) -> Result<impl IntoResponse, Refusal> {
    let (projects, damaged) = app.engine.projects.list()?;
    Ok((warnings(&damaged), Json(projects)))
}

/// Adds a project, or changes the one that already has this repository.
#[utoipa::path(post, path = "/api/projects", request_body = NewProject, responses((status = OK, body = Project)))]
async fn add_project(app: State, caller: Caller, Body(new): Body<NewProject>) -> Reply<Project> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.projects.add(new).await?))
}

#[utoipa::path(get, path = "/api/projects/{project}",
    params(("project" = String, Path, description = "A slug, key, name or alias")),
    responses((status = OK, body = Project)))]
async fn get_project(app: State, Path(project): Path<String>) -> Reply<Project> {
    Ok(Json(app.engine.projects.get(&project)?))
}
