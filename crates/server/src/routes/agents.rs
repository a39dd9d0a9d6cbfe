use agentboard_model::{AgentChange, AgentStatus, GroundRules, ModelServerStatus, Scope, Session};
use axum::Json;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Query, Reply, State};

pub fn routes() -> Routes {
    routes!(
        change_agent,
        get_ground_rules,
        set_ground_rules,
        list_agents,
        refresh_agents,
        install_agent,
        sign_in_to_agent,
        list_local_models
    )
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Depth {
    /// Only look for the programs, and leave out their versions and sign-ins.
    quick: Option<bool>,
}

/// Asks each installed CLI about itself, which takes seconds.
#[utoipa::path(get, path = "/api/agents", params(Depth), responses((status = OK, body = Vec<AgentStatus>)))]
async fn list_agents(app: State, Query(Depth { quick }): Query<Depth>) -> Json<Vec<AgentStatus>> {
    Json(app.engine.agents.list(quick != Some(true)).await)
}

/// The same, as the orchestration API asks for it.
#[utoipa::path(post, path = "/api/agents/refresh", responses((status = OK, body = Vec<AgentStatus>)))]
async fn refresh_agents(app: State, caller: Caller) -> Reply<Vec<AgentStatus>> {
    caller.require(Scope::AgentsRead)?;
    Ok(Json(app.engine.agents.list(true).await))
}

/// Runs its install command in a new session.
#[utoipa::path(post, path = "/api/agents/{name}/install", params(("name" = String, Path)), responses((status = OK, body = Session)))]
async fn install_agent(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.agents.install(&name).await?))
}

/// Runs its sign-in command in a new session.
#[utoipa::path(post, path = "/api/agents/{name}/sign-in", params(("name" = String, Path)), responses((status = OK, body = Session)))]
async fn sign_in_to_agent(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.agents.sign_in(&name).await?))
}

/// Asks Ollama and LM Studio for their models.
#[utoipa::path(get, path = "/api/local-models", responses((status = OK, body = Vec<ModelServerStatus>)))]
async fn list_local_models(app: State) -> Json<Vec<ModelServerStatus>> {
    Json(app.engine.agents.local_models().await)
}

/// Registers our MCP server with its CLI or installs our skills there, or takes either back.
#[utoipa::path(patch, path = "/api/agents/{name}", params(("name" = String, Path)), request_body = AgentChange,
    responses((status = OK, body = AgentStatus)))]
async fn change_agent(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(change): Body<AgentChange>,
) -> Reply<AgentStatus> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.agents.change(&name, change).await?))
}

#[utoipa::path(get, path = "/api/ground-rules", responses((status = OK, body = GroundRules)))]
async fn get_ground_rules(app: State) -> Reply<GroundRules> {
    Ok(Json(app.engine.agents.ground_rules().await?))
}

/// Saves them, and writes them into each installed agent's instructions file. Empty ones are taken out again.
#[utoipa::path(put, path = "/api/ground-rules", request_body = GroundRules, responses((status = OK, body = GroundRules)))]
async fn set_ground_rules(app: State, caller: Caller, Body(new): Body<GroundRules>) -> Reply<GroundRules> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.agents.set_ground_rules(&new.text).await?))
}
