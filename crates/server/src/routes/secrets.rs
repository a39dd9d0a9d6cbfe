use agentboard_model::{NewSecret, Scope, Secret};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(list_secrets, save_secret, remove_secret)
}

/// No route returns a value.
#[utoipa::path(get, path = "/api/secrets", responses((status = OK, body = Vec<Secret>)))]
async fn list_secrets(app: State, caller: Caller) -> Reply<Vec<Secret>> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.secrets.list()))
}

#[utoipa::path(put, path = "/api/secrets/{name}", params(("name" = String, Path)), request_body = NewSecret,
    responses((status = OK, body = Secret)))]
async fn save_secret(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(new): Body<NewSecret>,
) -> Reply<Secret> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.secrets.save(&caller, &name, new).await?))
}

#[utoipa::path(delete, path = "/api/secrets/{name}", params(("name" = String, Path)), responses((status = OK, body = Secret)))]
async fn remove_secret(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Secret> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.secrets.remove(&caller, &name).await?))
}
