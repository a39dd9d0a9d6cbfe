//! The checks that every request passes, on loopback too: Host, Origin, then the token.

use agentboard_model::{Error, ErrorKind, Result, Scope};
use axum::{
    extract::Request,
    http::{HeaderMap, HeaderName, header, uri::Authority},
    middleware::Next,
    response::Response,
};

use crate::http::{Refusal, State, warnings};

/// A page on any other name that resolves to this machine is someone else's.
const HOSTS: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

pub async fn guard(app: State, mut request: Request, next: Next) -> Result<Response, Refusal> {
    check_host_and_origin(request.headers(), app.port)?;
    let caller = app.engine.tokens.authenticate(bearer(request.headers())?).await?;
    // Each route that changes something names its own scope.
    if request.method().is_safe() {
        caller.require(Scope::Read)?;
    }
    request.extensions_mut().insert(caller);
    // On a task of its own, an operation runs to its end even if the client hangs up.
    let mut response = tokio::spawn(next.run(request)).await.map_err(|_| {
        Error::failed("agentboard hit a bug.")
            .hint("`agentboard daemon logs` has the details; please report them.")
    })?;
    for (name, value) in &warnings(&app.engine.machine.warnings()) {
        response.headers_mut().append(name, value.clone());
    }
    Ok(response)
}

fn check_host_and_origin(headers: &HeaderMap, port: u16) -> Result<()> {
    let all =
        |name: HeaderName| headers.get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default());
    let is_ours = |host: &str| {
        let authority = host.parse::<Authority>().ok().filter(|_| !host.contains('@'));
        authority
            .is_some_and(|authority| HOSTS.iter().any(|ours| ours.eq_ignore_ascii_case(authority.host())))
    };
    let refusal = |what| {
        Error::new(ErrorKind::Forbidden, format!("This {what} is not allowed."))
            .hint(format!("Use http://127.0.0.1:{port}."))
    };
    if !headers.contains_key(header::HOST) || !all(header::HOST).all(is_ours) {
        return Err(refusal("Host"));
    }
    // The port counts here: a dev server that an agent started is on the same host.
    if !all(header::ORIGIN).all(|origin| HOSTS.iter().any(|host| origin == format!("http://{host}:{port}"))) {
        return Err(refusal("Origin"));
    }
    Ok(())
}

fn bearer(headers: &HeaderMap) -> Result<&str> {
    let credentials =
        headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let token = credentials
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| token.trim());
    token.ok_or_else(|| {
        Error::new(ErrorKind::Unauthorized, "This request has no token.").hint(
            "Make one with `agentboard token create NAME`, and send it as `Authorization: Bearer TOKEN`.",
        )
    })
}
