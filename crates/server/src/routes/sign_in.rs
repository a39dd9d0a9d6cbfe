use agentboard_model::{Handset, IssuedToken, NewSignInLink, Scope, SignIn, SignInLink};
use axum::{
    Extension, Json,
    http::{HeaderMap, header::USER_AGENT},
};

use super::{Routes, routes};
use crate::{
    http::{Body, Caller, Reply, State},
    phone::Entrance,
};

pub fn routes() -> Routes {
    routes!(create_sign_in_link)
}

/// It needs no token, since it is how a browser gets one.
pub fn open_routes() -> Routes {
    routes!(sign_in)
}

/// A link that opens the web app signed in. It works once, within ten minutes.
#[utoipa::path(post, path = "/api/sign-in-links", request_body = NewSignInLink, responses((status = OK, body = SignInLink)))]
async fn create_sign_in_link(
    app: State,
    caller: Caller,
    Body(new): Body<NewSignInLink>,
) -> Reply<SignInLink> {
    caller.require(Scope::Admin)?;
    Ok(Json(app.engine.sign_ins.link(&caller, new)?))
}

/// Trades a sign-in link's code for a token; or, at the address for phones, a pairing code.
#[utoipa::path(post, path = "/api/sign-in", request_body = SignIn, security(()), responses((status = OK, body = IssuedToken)))]
async fn sign_in(
    app: State,
    phone: Option<Extension<Entrance>>,
    headers: HeaderMap,
    Body(sign_in): Body<SignIn>,
) -> Reply<IssuedToken> {
    let Some(phone) = phone else { return Ok(Json(app.engine.sign_ins.trade(sign_in).await?)) };
    let browser = headers.get(USER_AGENT).and_then(|it| it.to_str().ok()).unwrap_or_default();
    Ok(Json(app.engine.phone.pair(sign_in, Handset::new(browser, phone.from.to_string())).await?))
}
