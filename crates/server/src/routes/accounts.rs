use agentboard_model::{Account, AccountChange, NewAccount, Scope};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(list_accounts, add_account, change_account, remove_account, resume_account)
}

/// Those that have been added, and the own accounts of the agents in use.
#[utoipa::path(get, path = "/api/accounts", responses((status = OK, body = Vec<Account>)))]
async fn list_accounts(app: State) -> Reply<Vec<Account>> {
    Ok(Json(app.engine.queue.accounts().await?))
}

/// To sign in to it, give its id to `/api/agents/{name}/sign-in`.
#[utoipa::path(post, path = "/api/accounts", request_body = NewAccount, responses((status = OK, body = Account)))]
async fn add_account(app: State, caller: Caller, Body(new): Body<NewAccount>) -> Reply<Account> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.agents.add_account(new).await?))
}

#[utoipa::path(patch, path = "/api/accounts/{id}", params(("id" = String, Path)), request_body = AccountChange,
    responses((status = OK, body = Account)))]
async fn change_account(
    app: State,
    caller: Caller,
    Path(id): Path<String>,
    Body(change): Body<AccountChange>,
) -> Reply<Account> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.agents.change_account(&id, change)?))
}

/// Its folder stays.
#[utoipa::path(delete, path = "/api/accounts/{id}", params(("id" = String, Path)), responses((status = OK, body = Account)))]
async fn remove_account(app: State, caller: Caller, Path(id): Path<String>) -> Reply<Account> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.agents.remove_account(&id).await?))
}

/// Has a parked account take runs again now.
#[utoipa::path(post, path = "/api/accounts/{id}/resume", params(("id" = String, Path)), responses((status = OK, body = Account)))]
async fn resume_account(app: State, caller: Caller, Path(id): Path<String>) -> Reply<Account> {
    caller.require(Scope::TasksControl)?;
    Ok(Json(app.engine.queue.resume_account(&id).await?))
}
