use agentboard_model::{Import, Imported, Scope, Uninstall, Uninstalled};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Body, Caller, Reply, State};

pub fn routes() -> Routes {
    routes!(import_agent_deck, uninstall)
}

#[utoipa::path(post, path = "/api/imports/agent-deck", request_body = Import,
    responses((status = OK, body = Imported)))]
async fn import_agent_deck(app: State, caller: Caller, Body(body): Body<Import>) -> Reply<Imported> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.agent_deck.import(body).await?))
}

/// Stops all sessions, and takes back what we have put outside our home. The home itself stays.
#[utoipa::path(post, path = "/api/uninstall", request_body = Uninstall,
    responses((status = OK, body = Uninstalled)))]
async fn uninstall(app: State, caller: Caller, Body(body): Body<Uninstall>) -> Reply<Uninstalled> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.uninstaller.uninstall(&caller, body).await?))
}
