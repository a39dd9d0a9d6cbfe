use agentboard_model::{IssuedToken, NewToken, Scope, Token};
use axum::Json;

use super::{Routes, routes};
use crate::http::{Body, Caller, Path, Reply, State};

pub fn routes() -> Routes {
    routes!(list_tokens, create_token, revoke_token)
}

#[utoipa::path(get, path = "/api/tokens", responses((status = OK, body = Vec<Token>)))]
async fn list_tokens(app: State, caller: Caller) -> Reply<Vec<Token>> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.tokens.list().await?))
}

#[utoipa::path(post, path = "/api/tokens", request_body = NewToken, responses((status = OK, body = IssuedToken)))]
async fn create_token(app: State, caller: Caller, Body(new): Body<NewToken>) -> Reply<IssuedToken> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.tokens.create(&caller, new).await?))
}

#[utoipa::path(delete, path = "/api/tokens/{name}", params(("name" = String, Path)), responses((status = OK, body = Token)))]
async fn revoke_token(app: State, caller: Caller, Path(name): Path<String>) -> Reply<Token> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.tokens.revoke(&caller, &name).await?))
}
