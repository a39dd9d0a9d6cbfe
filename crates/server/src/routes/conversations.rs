use agentboard_model::{ConversationHits, ConversationSearch, Resume, Scope, Session};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Query, Reply, State};

pub fn routes() -> Routes {
    routes!(search_conversations, resume_conversation)
}

/// Searches what was said in every conversation on the machine.
#[utoipa::path(get, path = "/api/conversations", params(ConversationSearch),
    responses((status = OK, body = ConversationHits)))]
async fn search_conversations(
    app: State,
    caller: Caller,
    Query(query): Query<ConversationSearch>,
) -> Reply<ConversationHits> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.conversations.search(query).await?))
}

/// In the session that has it, or else in a new one.
#[utoipa::path(post, path = "/api/conversations/{conversation}/resume", params(("conversation" = String, Path)), request_body = Resume,
    responses((status = OK, body = Session)))]
async fn resume_conversation(
    app: State,
    caller: Caller,
    Path(conversation): Path<String>,
    Body(body): Body<Resume>,
) -> Reply<Session> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.conversations.resume(&conversation, body).await?))
}
