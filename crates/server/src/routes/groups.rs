use agentboard_model::{Group, GroupChange, Scope};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(list_groups, change_group, remove_group)
}

/// Each comes before those inside it.
#[utoipa::path(get, path = "/api/groups",
    responses((status = OK, body = Vec<Group>)))]
async fn list_groups(app: State, caller: Caller) -> Reply<Vec<Group>> {
    caller.require_person()?;
    Ok(Json(app.engine.groups.list().await?))
}

/// Makes it if it is new. A `/` in its name is written `%2F`.
#[utoipa::path(put, path = "/api/groups/{name}", params(("name" = String, Path)), request_body = GroupChange,
    responses((status = OK, body = Group)))]
async fn change_group(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(body): Body<GroupChange>,
) -> Reply<Group> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.groups.change(&caller, &name, body).await?))
}

/// Its sessions and tasks go to the group around it.
#[utoipa::path(delete, path = "/api/groups/{name}", params(("name" = String, Path)),
    responses((status = OK, body = Group)))]
async fn remove_group(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Group> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.groups.remove(&caller, &name).await?))
}
