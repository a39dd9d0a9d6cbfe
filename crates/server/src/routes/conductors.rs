use agentboard_model::{
    Need, NewMessage, Output, Scope,
    conductor::{Conductor, ConductorAct, ConductorSettings},
};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(list_conductors, get_conductor, set_up_conductor, tear_down_conductor, own_needs, act, keep_notes)
}

#[utoipa::path(get, path = "/api/conductors", responses((status = OK, body = Vec<Conductor>)))]
async fn list_conductors(app: State, caller: Caller) -> Reply<Vec<Conductor>> {
    caller.require_person()?;
    Ok(Json(app.engine.conductors.list().await?))
}

#[utoipa::path(get, path = "/api/conductors/{name}", params(("name" = String, Path)), responses((status = OK, body = Conductor)))]
async fn get_conductor(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Conductor> {
    caller.require_person()?;
    Ok(Json(app.engine.conductors.get(&name).await?))
}

/// Starts it in a new conversation. What is left out stays as it is, and an empty text takes a setting away.
#[utoipa::path(put, path = "/api/conductors/{name}", params(("name" = String, Path)), request_body = ConductorSettings,
    responses((status = OK, body = Conductor)))]
async fn set_up_conductor(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(given): Body<ConductorSettings>,
) -> Reply<Conductor> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.conductors.set_up(&name, given).await?))
}

/// Its policy and its notes stay.
#[utoipa::path(delete, path = "/api/conductors/{name}", params(("name" = String, Path)), responses((status = OK, body = Conductor)))]
async fn tear_down_conductor(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Conductor> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.conductors.tear_down(&name).await?))
}

/// What waits in its groups. Only for a conductor's token.
#[utoipa::path(get, path = "/api/conducting", responses((status = OK, body = Vec<Need>)))]
async fn own_needs(app: State, caller: Caller) -> Reply<Vec<Need>> {
    Ok(Json(app.engine.conductors.own_needs(&caller).await?))
}

/// Only for a conductor's token.
#[utoipa::path(post, path = "/api/conducting", request_body = ConductorAct, responses((status = OK, body = Output)))]
async fn act(app: State, caller: Caller, Body(act): Body<ConductorAct>) -> Reply<Output> {
    Ok(Json(Output { text: app.engine.conductors.act(&caller, act).await? }))
}

/// Only for a conductor's token.
#[utoipa::path(put, path = "/api/conducting/notes", request_body = NewMessage, responses((status = OK, body = Output)))]
async fn keep_notes(app: State, caller: Caller, Body(notes): Body<NewMessage>) -> Reply<Output> {
    Ok(Json(Output { text: app.engine.conductors.keep_notes(&caller, &notes.text).await? }))
}
