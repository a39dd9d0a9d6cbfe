//! The checks that requests pass, on loopback too: Host for all, and Origin and the token for the API.

use agentboard_config::Origin;
use agentboard_model::{AGENT_HEADER, Error, ErrorKind, Result, Scope, flow::FLOWS_HEADER, text::one_line};
use axum::{
    extract::Request,
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};

use crate::{
    http::{Refusal, State, warnings},
    web::SAFETY,
};

/// A page on any other name that resolves to this machine is someone else's.
const HOSTS: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

const MAX_FLOWS: usize = 1000;

/// A browser can set no header on a WebSocket, so it offers this subprotocol, and `bearer.TOKEN` beside it.
pub const PROTOCOL: &str = "agentboard";

pub async fn address(app: State, request: Request, next: Next) -> Response {
    let allowed = &app.engine.machine.config.settings().allowed_origins;
    // The app's files hold no data, and at an origin that is refused it is the app that explains why.
    let is_api = request.uri().path().starts_with("/api/");
    let mut response = match check_address(request.headers(), is_api, app.port, allowed) {
        Ok(()) => next.run(request).await,
        Err(refusal) if is_api => Refusal(refusal).into_response(),
        // It is a person who reads this.
        Err(refusal) => (StatusCode::FORBIDDEN, refusal.to_string()).into_response(),
    };
    for (name, value) in SAFETY {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response.headers_mut().entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

pub async fn token(app: State, mut request: Request, next: Next) -> Result<Response, Refusal> {
    let mut caller = app.engine.tokens.authenticate(bearer(request.headers())?).await?;
    if let Some(agent) = all(request.headers(), HeaderName::from_static(AGENT_HEADER)).next() {
        caller = caller.lent_to(agent);
    }
    let flows =
        all(request.headers(), HeaderName::from_static(FLOWS_HEADER)).flat_map(|list| list.split(','));
    caller.flows.extend(flows.filter(|flow| !flow.is_empty()).take(MAX_FLOWS).map(|flow| one_line(flow, 60)));
    // Each route that changes something names its own scope.
    if request.method().is_safe() {
        caller.require(Scope::Read)?;
    }
    let conductor = caller
        .conductor
        .is_some()
        .then(|| (caller.clone(), format!("{} {}", request.method(), request.uri().path())));
    request.extensions_mut().insert(caller);
    // On a task of its own, an operation runs to its end even if the client hangs up.
    let client = app.engine.attendance.clients.enter();
    let answer = async {
        let _client = client;
        next.run(request).await
    };
    let mut response = tokio::spawn(answer).await.map_err(|_| {
        Error::failed("agentboard hit a bug.")
            .hint("`agentboard daemon logs` has the details; please report them.")
    })?;
    let refusal =
        response.extensions().get::<Error>().filter(|error| error.kind == ErrorKind::Forbidden).cloned();
    if let Some(((caller, request), error)) = conductor.zip(refusal) {
        app.engine.conductors.note_refusal(&caller, &request, &error).await;
    }
    for (name, value) in &warnings(&app.engine.machine.warnings()) {
        response.headers_mut().append(name, value.clone());
    }
    Ok(response)
}

fn check_address(headers: &HeaderMap, with_origin: bool, port: u16, allowed: &[Origin]) -> Result<()> {
    let is_our_host = |host: &str| {
        let mut ours = HOSTS.into_iter().chain(allowed.iter().map(Origin::host));
        let authority = host.parse::<Authority>().ok().filter(|_| !host.contains('@'));
        authority.is_some_and(|authority| ours.any(|ours| ours.eq_ignore_ascii_case(authority.host())))
    };
    // The port counts here: a dev server that an agent started is on the same host.
    let is_our_origin = |origin: &str| {
        let local = HOSTS.iter().map(|host| format!("http://{host}:{port}"));
        local.chain(allowed.iter().map(Origin::to_string)).any(|ours| ours == origin)
    };
    let host = all(headers, header::HOST).find(|host| !is_our_host(host));
    let origin = all(headers, header::ORIGIN).find(|origin| with_origin && !is_our_origin(origin));
    let (what, value) = match (host, origin) {
        _ if !headers.contains_key(header::HOST) => ("Host", ""),
        (Some(host), _) => ("Host", host),
        (None, Some(origin)) => ("Origin", origin),
        (None, None) => return Ok(()),
    };
    Err(Error::new(ErrorKind::Forbidden, format!("The {what} `{}` is not allowed.", one_line(value, 200)))
        .hint(format!(
            "Use http://127.0.0.1:{port}. If that address is yours, `agentboard url --at ADDRESS` adds it to \
         `allowed_origins` in config.toml, and prints a link to it."
        )))
}

fn bearer(headers: &HeaderMap) -> Result<&str> {
    let credentials = all(headers, header::AUTHORIZATION).next().and_then(|value| value.split_once(' '));
    let token = credentials
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| token.trim());
    let mut protocols = all(headers, header::SEC_WEBSOCKET_PROTOCOL).flat_map(|list| list.split(','));
    token.or_else(|| protocols.find_map(|protocol| protocol.trim().strip_prefix("bearer."))).ok_or_else(
        || {
            Error::new(ErrorKind::Unauthorized, "This request has no token.").hint(
                "Make one with `agentboard token create NAME`, and send it as `Authorization: Bearer TOKEN`.",
            )
        },
    )
}

fn all(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    headers.get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default())
}
