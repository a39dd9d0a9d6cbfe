use agentboard_model::{Binned, Scope, Template};
use axum::{Json, response::IntoResponse};

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Refusal, Reply, State, warnings};

pub fn routes() -> Routes {
    routes!(list_templates, get_template, save_template, delete_template)
}

#[utoipa::path(get, path = "/api/templates", responses((status = OK, body = Vec<Template>)))]
async fn list_templates(app: State) -> Result<impl IntoResponse, Refusal> {
    let (templates, damaged) = app.engine.templates.list()?;
    Ok((warnings(&damaged), Json(templates)))
}

#[utoipa::path(get, path = "/api/templates/{id}", params(("id" = String, Path, description = "Its id or its name")),
    responses((status = OK, body = Template)))]
async fn get_template(app: State, Path(id): Path<String>) -> Reply<Template> {
    Ok(Json(app.engine.templates.find(&id)?))
}

/// Makes it, or replaces it.
#[utoipa::path(put, path = "/api/templates/{id}", params(("id" = String, Path, description = "Its id, or a name to make one from")),
    request_body = Template, responses((status = OK, body = Template)))]
async fn save_template(
    app: State,
    caller: Caller,
    Path(id): Path<String>,
    Body(new): Body<Template>,
) -> Reply<Template> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.templates.save(&id, new).await?))
}

/// Moves it to the bin.
#[utoipa::path(delete, path = "/api/templates/{id}", params(("id" = String, Path)), responses((status = OK, body = Binned)))]
async fn delete_template(app: State, caller: Caller, Path(id): Path<String>) -> Reply<Binned> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.bin.delete_template(&caller, &id).await?))
}
