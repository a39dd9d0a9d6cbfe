use agentboard_model::{NewSettingsFile, Scope, Setting, SettingsChange, SettingsFile};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Body, Caller, Reply, State};

pub fn routes() -> Routes {
    routes!(list_settings, change_settings, settings_file, replace_settings_file)
}

/// Every key of `config.toml`, with its value. Since some hold secrets, it needs the scope `admin`.
#[utoipa::path(get, path = "/api/settings", responses((status = OK, body = Vec<Setting>)))]
async fn list_settings(app: State, caller: Caller) -> Reply<Vec<Setting>> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.configuration.list()))
}

/// The file's comments stay.
#[utoipa::path(patch, path = "/api/settings", request_body = SettingsChange,
    responses((status = OK, body = Vec<Setting>)))]
async fn change_settings(
    app: State,
    caller: Caller,
    Body(body): Body<SettingsChange>,
) -> Reply<Vec<Setting>> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.configuration.change(body).await?))
}

/// It needs the scope `admin`.
#[utoipa::path(get, path = "/api/settings/file", responses((status = OK, body = SettingsFile)))]
async fn settings_file(app: State, caller: Caller) -> Reply<SettingsFile> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.configuration.file()?))
}

/// It is checked first.
#[utoipa::path(put, path = "/api/settings/file", request_body = NewSettingsFile,
    responses((status = OK, body = SettingsFile)))]
async fn replace_settings_file(
    app: State,
    caller: Caller,
    Body(body): Body<NewSettingsFile>,
) -> Reply<SettingsFile> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.configuration.replace(body).await?))
}
