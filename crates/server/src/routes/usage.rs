use agentboard_model::{
    Scope,
    budget::{Budget, BudgetStatus},
    usage::{self, ExportRow, Overview, Prices, UsageFilter, UsageReport},
};
use axum::{Json, http::header, response::IntoResponse};

use super::{Routes, daemon::Within, routes};
use crate::http::{Body, Caller, Path, Query, Refusal, Reply, State, warnings};

pub fn routes() -> Routes {
    routes!(
        get_usage,
        get_overview,
        export_json,
        export_csv,
        get_prices,
        refresh_prices,
        list_budgets,
        set_budget,
        remove_budget
    )
}

#[utoipa::path(get, path = "/api/usage", params(UsageFilter), responses((status = OK, body = UsageReport)))]
async fn get_usage(app: State, caller: Caller, Query(filter): Query<UsageFilter>) -> Reply<UsageReport> {
    caller.require_person()?;
    Ok(Json(app.engine.reports.report(&filter).await?))
}

#[utoipa::path(get, path = "/api/usage/overview", params(Within), responses((status = OK, body = Overview)))]
async fn get_overview(app: State, Query(within): Query<Within>) -> Reply<Overview> {
    Ok(Json(app.engine.reports.overview(within.project).await?))
}

#[utoipa::path(get, path = "/api/usage/export.json", params(UsageFilter), responses((status = OK, body = Vec<ExportRow>)))]
async fn export_json(app: State, caller: Caller, Query(filter): Query<UsageFilter>) -> Reply<Vec<ExportRow>> {
    caller.require_person()?;
    Ok(Json(app.engine.reports.export(&filter).await?))
}

/// The same rows. Text that a spreadsheet would take for a formula has an apostrophe before it.
#[utoipa::path(get, path = "/api/usage/export.csv", params(UsageFilter), responses((status = OK, body = String, content_type = "text/csv")))]
async fn export_csv(
    app: State,
    caller: Caller,
    Query(filter): Query<UsageFilter>,
) -> Result<impl IntoResponse, Refusal> {
    caller.require_person()?;
    Ok((
        [(header::CONTENT_TYPE, "text/csv; charset=utf-8")],
        usage::csv(app.engine.reports.export(&filter).await?),
    ))
}

#[utoipa::path(get, path = "/api/prices", responses((status = OK, body = Prices)))]
async fn get_prices(app: State) -> Json<Prices> {
    Json(app.engine.ledger.prices())
}

/// Fetches them from the address in the settings.
#[utoipa::path(post, path = "/api/prices/refresh", responses((status = OK, body = Prices)))]
async fn refresh_prices(app: State, caller: Caller) -> Reply<Prices> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.ledger.refresh_prices().await?))
}

/// A budget for each task, session or group is listed for each that is near it, or else for the nearest.
#[utoipa::path(get, path = "/api/budgets", responses((status = OK, body = Vec<BudgetStatus>)))]
async fn list_budgets(app: State) -> Result<impl IntoResponse, Refusal> {
    Ok((warnings(&app.engine.queue.budget_warnings()), Json(app.engine.queue.fresh_budgets().await?)))
}

/// Answers with all budgets.
#[utoipa::path(put, path = "/api/budgets/{name}", params(("name" = String, Path)), request_body = Budget,
    responses((status = OK, body = Vec<BudgetStatus>)))]
async fn set_budget(
    app: State,
    caller: Caller,
    Path(name): Path<String>,
    Body(budget): Body<Budget>,
) -> Reply<Vec<BudgetStatus>> {
    caller.require(Scope::Admin)?;
    app.engine.budgets.set(&name, budget)?;
    Ok(Json(app.engine.queue.fresh_budgets().await?))
}

/// Answers with the others.
#[utoipa::path(delete, path = "/api/budgets/{name}", params(("name" = String, Path)), responses((status = OK, body = Vec<BudgetStatus>)))]
async fn remove_budget(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Vec<BudgetStatus>> {
    caller.require(Scope::Admin)?;
    app.engine.budgets.remove(&name)?;
    Ok(Json(app.engine.queue.fresh_budgets().await?))
}
