use agentboard_model::{Deed, LogPage};
use axum::Json;
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Routes, routes};
use crate::http::{Caller, Query, Reply, State};

pub fn routes() -> Routes {
    routes!(get_activity)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Wanted {
    project: Option<String>,
    deed: Option<Deed>,
    /// The `next` of the page before.
    before: Option<i64>,
    /// 100 by default, and at most 1,000.
    limit: Option<u32>,
}

#[utoipa::path(get, path = "/api/activity", params(Wanted), responses((status = OK, body = LogPage)))]
async fn get_activity(
    app: State,
    caller: Caller,
    Query(Wanted { project, deed, before, limit }): Query<Wanted>,
) -> Reply<LogPage> {
    // It quotes approvals, of private sessions too.
    caller.require_person()?;
    Ok(Json(app.engine.activity.page(deed, project.as_deref(), before, limit.unwrap_or(100)).await?))
}
