//! Hosts; and what another board calls when this machine is one of its hosts.

use agentboard_model::{
    Scope,
    host::{Assignment, Collected, GuestProject, Host, NewHost, VisitReport},
};
use axum::Json;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Query, Reply, State};

pub fn routes() -> Routes {
    routes!(
        list_hosts,
        add_host,
        remove_host,
        drain_host,
        make_guest_project,
        assign_visit,
        get_visit,
        dismiss_visit,
        recall_visit
    )
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct GiveUp {
    /// Even if it has work that has not come back.
    force: Option<bool>,
}

#[utoipa::path(get, path = "/api/hosts", responses((status = OK, body = Vec<Host>)))]
async fn list_hosts(app: State, caller: Caller) -> Reply<Vec<Host>> {
    caller.require_person()?;
    Ok(Json(app.engine.hosts.list()))
}

/// Adds or changes a host, if it can be reached.
#[utoipa::path(put, path = "/api/hosts/{name}", params(("name" = String, Path)), request_body = NewHost,
    responses((status = OK, body = Host)))]
async fn add_host(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(new): Body<NewHost>,
) -> Reply<Host> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.hosts.add(&name, new).await?))
}

#[utoipa::path(delete, path = "/api/hosts/{name}", params(("name" = String, Path), GiveUp), responses((status = OK, body = Host)))]
async fn remove_host(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Query(GiveUp { force }): Query<GiveUp>,
) -> Reply<Host> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.runs.remove_host(&name, force == Some(true)).await?))
}

/// Links to it now, and lists each task whose work has come back since the last drain. 503 if it is unreachable.
#[utoipa::path(post, path = "/api/hosts/{name}/drain", params(("name" = String, Path)), responses((status = OK, body = Vec<Collected>)))]
async fn drain_host(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Vec<Collected>> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.runs.drain(&name).await?))
}

/// Between daemons: makes a repository for another board's project, and returns its path.
#[utoipa::path(put, path = "/api/guest-projects/{name}", params(("name" = String, Path)), request_body = GuestProject,
    responses((status = OK, body = String, content_type = "application/json")))]
async fn make_guest_project(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(project): Body<GuestProject>,
) -> Reply<String> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.guests.make_project(&name, project).await?.display().to_string()))
}

/// Between daemons: starts another board's task here, or gives it more to do.
#[utoipa::path(put, path = "/api/visits/{key}", params(("key" = String, Path)), request_body = Assignment,
    responses((status = OK, body = VisitReport)))]
async fn assign_visit(
    app: State,
    caller: Caller,
    Path(key): Path<String>,
    Body(assignment): Body<Assignment>,
) -> Reply<VisitReport> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.guests.assign(&caller, &key, assignment).await?))
}

/// Between daemons: where that task stands.
#[utoipa::path(get, path = "/api/visits/{key}", params(("key" = String, Path)), responses((status = OK, body = VisitReport)))]
async fn get_visit(app: State, caller: Caller, Path(key): Path<String>) -> Reply<VisitReport> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.guests.report(&key).await?))
}

/// Between daemons: ends its agent.
#[utoipa::path(post, path = "/api/visits/{key}/recall", params(("key" = String, Path)), responses((status = OK, body = VisitReport)))]
async fn recall_visit(app: State, caller: Caller, Path(key): Path<String>) -> Reply<VisitReport> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.guests.recall(&key).await?))
}

/// Between daemons: discards that task and moves it to the bin.
#[utoipa::path(delete, path = "/api/visits/{key}", params(("key" = String, Path)), responses((status = OK)))]
async fn dismiss_visit(app: State, caller: Caller, Path(key): Path<String>) -> Reply<()> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.guests.dismiss(&caller, &key).await?))
}
