use agentboard_model::{
    Scope,
    canvas::{Canvas, CanvasChange, NewSticky, Sticky},
    side_bars::{SideBars, SideBarsChange},
};
use axum::Json;

use super::{Routes, daemon::Within, routes};
use crate::http::{Body, Caller, Path, Query, Reply, State};

pub fn routes() -> Routes {
    routes!(canvas, change_canvas, reset_canvas, add_sticky, write_sticky, remove_sticky, change_side_bars)
}

/// That of a project, or of All.
#[utoipa::path(get, path = "/api/canvas", params(Within), responses((status = OK, body = Canvas)))]
async fn canvas(app: State, caller: Caller, Query(within): Query<Within>) -> Reply<Canvas> {
    caller.require_person()?;
    Ok(Json(app.engine.layouts.canvas(within.project.as_deref()).await?))
}

#[utoipa::path(patch, path = "/api/canvas", params(Within), request_body = CanvasChange,
    responses((status = OK, body = Canvas)))]
async fn change_canvas(
    app: State,
    caller: Caller,
    Query(within): Query<Within>,
    Body(body): Body<CanvasChange>,
) -> Reply<Canvas> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.layouts.change(within.project.as_deref(), body).await?))
}

/// Forgets where things are. Its notes stay.
#[utoipa::path(delete, path = "/api/canvas", params(Within), responses((status = OK, body = Canvas)))]
async fn reset_canvas(app: State, caller: Caller, Query(within): Query<Within>) -> Reply<Canvas> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.layouts.reset(within.project.as_deref()).await?))
}

#[utoipa::path(post, path = "/api/canvas/stickies", request_body = NewSticky,
    responses((status = OK, body = Sticky)))]
async fn add_sticky(app: State, caller: Caller, Body(body): Body<NewSticky>) -> Reply<Sticky> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.layouts.write_sticky(None, body).await?))
}

/// Makes it if it is new, or has been removed.
#[utoipa::path(put, path = "/api/canvas/stickies/{id}", params(("id" = String, Path)), request_body = NewSticky,
    responses((status = OK, body = Sticky)))]
async fn write_sticky(
    app: State,
    caller: Caller,
    Path(id): Path<String>,
    Body(body): Body<NewSticky>,
) -> Reply<Sticky> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.layouts.write_sticky(Some(&id), body).await?))
}

#[utoipa::path(delete, path = "/api/canvas/stickies/{id}", params(("id" = String, Path)),
    responses((status = OK, body = Sticky)))]
async fn remove_sticky(app: State, caller: Caller, Path(id): Path<String>) -> Reply<Sticky> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.layouts.remove_sticky(&id).await?))
}

/// `/api/live` has them as they are.
#[utoipa::path(patch, path = "/api/side-bars", request_body = SideBarsChange,
    responses((status = OK, body = SideBars)))]
async fn change_side_bars(app: State, caller: Caller, Body(body): Body<SideBarsChange>) -> Reply<SideBars> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.layouts.change_side_bars(body).await?))
}
