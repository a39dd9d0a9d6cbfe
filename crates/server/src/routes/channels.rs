use agentboard_model::{Channel, NewChannel, Scope};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(list_channels, save_channel, remove_channel, test_channel)
}

#[utoipa::path(get, path = "/api/channels", responses((status = OK, body = Vec<Channel>)))]
async fn list_channels(app: State, caller: Caller) -> Reply<Vec<Channel>> {
    caller.require_person()?;
    Ok(Json(app.engine.channels.list().await?))
}

#[utoipa::path(put, path = "/api/channels/{name}", params(("name" = String, Path)), request_body = NewChannel,
    responses((status = OK, body = Channel)))]
async fn save_channel(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(new): Body<NewChannel>,
) -> Reply<Channel> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.channels.save(&caller, &name, new).await?))
}

/// The secrets that were saved with it go too, unless something else uses them.
#[utoipa::path(delete, path = "/api/channels/{name}", params(("name" = String, Path)), responses((status = OK, body = Channel)))]
async fn remove_channel(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Channel> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.channels.remove(&caller, &name).await?))
}

/// Sends one message now, and fails with the cause.
#[utoipa::path(post, path = "/api/channels/{name}/test", params(("name" = String, Path)), responses((status = OK, body = Channel)))]
async fn test_channel(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Channel> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.channels.test(&name).await?))
}
