use agentboard_model::{AllowAll, AllowedAll, Answer, Approval, ApprovalId, Scope};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(list_approvals, allow_all, get_approval, answer)
}

/// The pending ones, oldest first.
#[utoipa::path(get, path = "/api/approvals", responses((status = OK, body = Vec<Approval>)))]
async fn list_approvals(app: State, caller: Caller) -> Reply<Vec<Approval>> {
    caller.require_person()?;
    Ok(Json(app.engine.sessions.approvals().await?))
}

#[utoipa::path(get, path = "/api/approvals/{id}", params(("id" = String, Path)), responses((status = OK, body = Approval)))]
async fn get_approval(app: State, caller: Caller, Path(id): Path<ApprovalId>) -> Reply<Approval> {
    caller.require_person()?;
    Ok(Json(app.engine.sessions.approval(&id).await?))
}

/// Answers it. The first answer wins, here or in the terminal; a later one is refused.
#[utoipa::path(post, path = "/api/approvals/{id}", params(("id" = String, Path)), request_body = Answer,
    responses((status = OK, body = Approval)))]
async fn answer(
    app: State,
    caller: Caller,
    Path(id): Path<ApprovalId>,
    Body(answer): Body<Answer>,
) -> Reply<Approval> {
    caller.require(Scope::ApprovalsAnswer)?;
    Ok(Json(app.engine.sessions.answer(&caller, &id, answer).await?))
}

/// Allows those of the named ones that are neither dangerous, nor about trust or a plan.
#[utoipa::path(post, path = "/api/approvals", request_body = AllowAll, responses((status = OK, body = AllowedAll)))]
async fn allow_all(app: State, caller: Caller, Body(seen): Body<AllowAll>) -> Reply<AllowedAll> {
    caller.require(Scope::ApprovalsAnswer)?;
    Ok(Json(app.engine.sessions.allow_all(&caller, seen).await?))
}
