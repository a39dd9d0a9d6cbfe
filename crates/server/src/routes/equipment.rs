use agentboard_model::{McpDefinition, McpServer, NewSkill, Scope, SessionId, Skill, Switched, Toggle};
use axum::Json;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Query, Reply, State};

pub fn routes() -> Routes {
    routes!(
        list_mcp_servers,
        declare_mcp_server,
        remove_mcp_server,
        switch_mcp_server,
        list_skills,
        add_skill,
        remove_skill,
        switch_skill
    )
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct About {
    /// Also say how each is switched for this one.
    session: Option<SessionId>,
}

#[utoipa::path(get, path = "/api/mcp-servers", params(About),
    responses((status = OK, body = Vec<McpServer>)))]
async fn list_mcp_servers(app: State, caller: Caller, Query(query): Query<About>) -> Reply<Vec<McpServer>> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.mcp_servers.list(query.session.as_ref()).await?))
}

/// One of that name is replaced, and stays on where it was.
#[utoipa::path(put, path = "/api/mcp-servers/{name}", params(("name" = String, Path)), request_body = McpDefinition,
    responses((status = OK, body = McpServer)))]
async fn declare_mcp_server(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(body): Body<McpDefinition>,
) -> Reply<McpServer> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.mcp_servers.declare(&name, body).await?))
}

#[utoipa::path(delete, path = "/api/mcp-servers/{name}", params(("name" = String, Path)),
    responses((status = OK, body = McpServer)))]
async fn remove_mcp_server(app: State, caller: Caller, Path(name): Path<String>) -> Reply<McpServer> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.mcp_servers.remove(&name).await?))
}

#[utoipa::path(post, path = "/api/mcp-servers/{name}/switch", params(("name" = String, Path)), request_body = Toggle,
    responses((status = OK, body = Switched)))]
async fn switch_mcp_server(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(body): Body<Toggle>,
) -> Reply<Switched> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.mcp_servers.switch(&name, body).await?))
}

/// The pool.
#[utoipa::path(get, path = "/api/skills",
    responses((status = OK, body = Vec<Skill>)))]
async fn list_skills(app: State, caller: Caller) -> Reply<Vec<Skill>> {
    caller.require_person()?;
    Ok(Json(app.engine.skills.list()))
}

#[utoipa::path(post, path = "/api/skills", request_body = NewSkill,
    responses((status = OK, body = Skill)))]
async fn add_skill(app: State, caller: Caller, Body(body): Body<NewSkill>) -> Reply<Skill> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.skills.add(body).await?))
}

/// Its folder is set aside, at the `path` that is returned.
#[utoipa::path(delete, path = "/api/skills/{name}", params(("name" = String, Path)),
    responses((status = OK, body = Skill)))]
async fn remove_skill(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Skill> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.skills.remove(&name).await?))
}

#[utoipa::path(post, path = "/api/skills/{name}/switch", params(("name" = String, Path)), request_body = Toggle,
    responses((status = OK, body = Switched)))]
async fn switch_skill(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(body): Body<Toggle>,
) -> Reply<Switched> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.skills.switch(&name, body).await?))
}
