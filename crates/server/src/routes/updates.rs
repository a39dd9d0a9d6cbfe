use agentboard_model::{Scope, release::UpdateStatus};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Caller, Reply, State};

pub fn routes() -> Routes {
    routes!(get_updates, check_updates, install_update)
}

/// As of the last check.
#[utoipa::path(get, path = "/api/updates", responses((status = OK, body = UpdateStatus)))]
async fn get_updates(app: State) -> Json<UpdateStatus> {
    Json(app.engine.updates.status())
}

#[utoipa::path(post, path = "/api/updates/check", responses((status = OK, body = UpdateStatus)))]
async fn check_updates(app: State, caller: Caller) -> Reply<UpdateStatus> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.updates.check().await?))
}

/// Checks, and installs a newer release unless that must be done by hand. The daemon then restarts; sessions keep running.
#[utoipa::path(post, path = "/api/updates/install", responses((status = OK, body = UpdateStatus)))]
async fn install_update(app: State, caller: Caller) -> Reply<UpdateStatus> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.updates.install().await?))
}
