//! The checks of where a request comes from, on loopback too: Host for all, and Origin for the API.

use std::time::Instant;

use agentboard_model::{Error, ErrorKind, Result};
use axum::{
    extract::Request,
    http::{HeaderValue, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

use crate::{
    addresses::Addresses,
    callers::bearer,
    http::{App, Refusal, State, all, status_of},
    phone::Entrance,
    web::SAFETY,
};

/// A browser can set no header on a WebSocket, so it offers this subprotocol, and `bearer.TOKEN` beside it.
pub const PROTOCOL: &str = "agentboard";

pub async fn address(app: State, request: Request, next: Next) -> Response {
    let is_api = request.uri().path().starts_with("/api/");
    let phone = request.extensions().get::<Entrance>().map(|entrance| entrance.from);
    // A code is in the body, and each one counts as another.
    let secret = match request.uri().path() {
        "/api/sign-in" => Some(agentboard_os::random_hex(8)),
        _ => bearer(request.headers()).ok().map(str::to_owned),
    };
    let mut response = match check_address(&app, &request, is_api) {
        Ok(()) => next.run(request).await,
        Err(refusal) if is_api => Refusal(refusal).into_response(),
        // It is a person who reads this.
        Err(refusal) => (status_of(&refusal), refusal.to_string()).into_response(),
    };
    if let Some((address, secret)) = phone.zip(secret).filter(|_| response.status() == 401)
        && app.tries.note_wrong(address, &secret, Instant::now())
    {
        app.engine.phone.note_blocked(&address.to_string()).await;
    }
    for (name, value) in SAFETY {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response.headers_mut().entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

fn check_address(app: &App, request: &Request, is_api: bool) -> Result<()> {
    let headers = request.headers();
    let addresses = match request.extensions().get::<Entrance>() {
        Some(entrance) => {
            app.tries.require_unblocked(entrance.from, Instant::now())?;
            // A connection may outlast its door.
            if app.engine.phone.doors().borrow().as_ref().is_none_or(|door| door.url != entrance.url) {
                return Err(Error::new(ErrorKind::Unavailable, "Phone access is off.")
                    .hint("Turn it on at your computer."));
            } else if request.uri().path().starts_with("/api/hooks/") {
                return Err(Error::not_found("The address for phones takes no webhooks."));
            }
            Addresses::of_phones(entrance)
        }
        None => Addresses::of_daemon(&app.engine.machine.config.settings(), app.port),
    };
    let missing = (!headers.contains_key(header::HOST)).then_some("");
    all(headers, header::HOST).chain(missing).try_for_each(|host| addresses.require_host(host))?;
    // The app's files hold no data, and at an origin that is refused it is the app that explains why.
    all(headers, header::ORIGIN).filter(|_| is_api).try_for_each(|origin| addresses.require_origin(origin))
}
