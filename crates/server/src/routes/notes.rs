use agentboard_model::{
    Binned, LinkedNote, ListedNote, NewNote, SavedNote, Scope,
    search::{Hit, Search},
};
use axum::{Json, response::IntoResponse};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    Routes, routes,
    tasks::{Near, named},
};
use crate::http::{Body, Caller, Path, Query, Refusal, Reply, State, page, warnings};

pub fn routes() -> Routes {
    routes!(list_notes, get_note, save_note, delete_note, search)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct Which {
    /// A slug, key, name or alias; or `-`.
    project: String,
    note: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Paging {
    offset: Option<usize>,
    limit: Option<usize>,
}

/// The index, the latest first.
#[utoipa::path(get, path = "/api/projects/{project}/notes",
    params(("project" = String, Path, description = "A slug, key, name or alias; or `-` for all"), Paging),
    responses((status = OK, body = Vec<ListedNote>)))]
async fn list_notes(
    app: State,
    Path(project): Path<String>,
    Query(paging): Query<Paging>,
) -> Result<impl IntoResponse, Refusal> {
    let (notes, damaged) = app.engine.notes.list(named(&project).as_deref())?;
    let (total, notes) = page(notes, paging.offset, paging.limit);
    Ok((warnings(&damaged), total, notes))
}

#[utoipa::path(get, path = "/api/projects/{project}/notes/{note}", params(Which, Near), responses((status = OK, body = LinkedNote)))]
async fn get_note(
    app: State,
    caller: Caller,
    Path(which): Path<Which>,
    Query(near): Query<Near>,
) -> Reply<LinkedNote> {
    Ok(Json(app.engine.notes.get(&caller, &near.project(&app, &which.project)?, &which.note)?))
}

/// Makes it, or gives it a new version.
#[utoipa::path(put, path = "/api/projects/{project}/notes/{note}", params(Which, Near), request_body = NewNote,
    responses((status = OK, body = SavedNote)))]
async fn save_note(
    app: State,
    caller: Caller,
    Path(which): Path<Which>,
    Query(near): Query<Near>,
    Body(new): Body<NewNote>,
) -> Reply<SavedNote> {
    caller.require(Scope::VaultWrite)?;
    Ok(Json(app.engine.notes.save(&caller, &near.project(&app, &which.project)?, &which.note, new).await?))
}

/// Moves it to the bin.
#[utoipa::path(delete, path = "/api/projects/{project}/notes/{note}", params(Which, Near), responses((status = OK, body = Binned)))]
async fn delete_note(
    app: State,
    caller: Caller,
    Path(which): Path<Which>,
    Query(near): Query<Near>,
) -> Reply<Binned> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.bin.delete_note(&caller, &near.project(&app, &which.project)?, &which.note).await?))
}

/// The notes and tasks that have every word, in any case and with or without accents.
#[utoipa::path(get, path = "/api/search", params(Search), responses((status = OK, body = Vec<Hit>)))]
async fn search(app: State, Query(search): Query<Search>) -> Result<impl IntoResponse, Refusal> {
    Ok(page(app.engine.notes.search(&search)?, search.offset, search.limit))
}
