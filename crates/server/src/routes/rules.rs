use agentboard_model::{
    Scope,
    rules::{RuleChange, RuleListing},
};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Body, Caller, Reply, State};

pub fn routes() -> Routes {
    routes!(list_rules, change_rules)
}

#[utoipa::path(get, path = "/api/rules", responses((status = OK, body = RuleListing)))]
async fn list_rules(app: State) -> Json<RuleListing> {
    Json(app.engine.rules.list())
}

/// Adds rules to one list and removes others from it, all or none.
#[utoipa::path(patch, path = "/api/rules", request_body = RuleChange, responses((status = OK, body = RuleListing)))]
async fn change_rules(app: State, caller: Caller, Body(change): Body<RuleChange>) -> Reply<RuleListing> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.rules.change(&caller, change).await?))
}
