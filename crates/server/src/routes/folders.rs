use std::path::PathBuf;

use agentboard_model::{FolderListing, Scope};
use axum::Json;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Routes, routes};
use crate::http::{Caller, Query, Reply, State};

pub fn routes() -> Routes {
    routes!(list_folders)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Place {
    /// Absolute, or starting with `~`. Without it, the user's home.
    #[param(value_type = Option<String>)]
    path: Option<PathBuf>,
}

#[utoipa::path(get, path = "/api/folders", params(Place), responses((status = OK, body = FolderListing)))]
async fn list_folders(app: State, caller: Caller, Query(place): Query<Place>) -> Reply<FolderListing> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.folders.list(place.path.as_deref()).await?))
}
