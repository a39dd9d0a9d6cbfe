use agentboard_model::{AgentStatus, ModelServerStatus, Scope, Session};
use axum::Json;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::http::{Caller, Path, Query, Reply, State};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_agents))
        .routes(routes!(install_agent))
        .routes(routes!(sign_in_to_agent))
        .routes(routes!(list_local_models))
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
