//! The checks that requests pass, on loopback too: Host for all, and Origin and the token for the API.

use std::{collections::HashMap, time::Instant};

use agentboard_model::{
    AGENT_HEADER, Error, ErrorKind, OWNER, Result, Scope,
    flow::FLOWS_HEADER,
    host::{ACTOR_HEADER, SCOPES_HEADER},
    text::one_line,
};
use axum::{
    RequestExt,
    extract::{MatchedPath, Request},
    http::{HeaderMap, HeaderName, HeaderValue, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

use crate::{
    addresses::Addresses,
    http::{App, Path, Refusal, State, status_of, warnings},
    phone::Entrance,
    routes::named,
    web::SAFETY,
};

const MAX_FLOWS: usize = 1000;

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

pub async fn token(app: State, mut request: Request, next: Next) -> Result<Response, Refusal> {
    let mut caller = app.engine.tokens.authenticate(bearer(request.headers())?).await?;
    if caller.handset.is_some() != request.extensions().get::<Entrance>().is_some() {
        return Err(Error::new(ErrorKind::Unauthorized, "This token is not valid here.")
            .hint("The address for phones takes paired devices, and only that address does.")
            .into());
    }
    if let Some(agent) = all(request.headers(), HeaderName::from_static(AGENT_HEADER)).next() {
        caller = caller.lent_to(agent);
    }
    if let Some(listed) = all(request.headers(), HeaderName::from_static(SCOPES_HEADER)).next() {
        let actor = all(request.headers(), HeaderName::from_static(ACTOR_HEADER)).next();
        caller.actor = actor
            .filter(|_| caller.name == OWNER)
            .map(|actor| format!("{}, on another board", one_line(actor, 100)));
        caller.scopes.retain(|scope| listed.split(',').any(|name| name == scope.to_string()));
    }
    // This guards against a slip of the thumb, so the browser's own word is enough.
    if all(request.headers(), header::USER_AGENT).any(|browser| browser.contains("Mobi")) {
        caller.scopes.retain(|scope| *scope != Scope::ApprovalsDangerous);
    }
    let flows =
        all(request.headers(), HeaderName::from_static(FLOWS_HEADER)).flat_map(|list| list.split(','));
    caller.flows.extend(flows.filter(|flow| !flow.is_empty()).take(MAX_FLOWS).map(|flow| one_line(flow, 60)));
    // Each route that changes something names its own scope.
    if request.method().is_safe() {
        caller.require(match request.extensions().get().map(MatchedPath::as_str) {
            Some("/api/projects" | "/api/projects/{project}") => Scope::ProjectsRead,
            Some("/api/agents") => Scope::AgentsRead,
            Some("/api/orchestrations/{id}") => Scope::OrchestrationsRead,
            _ => Scope::Read,
        })?;
    }
    if caller.sandboxed && request.method().is_safe() && shows_code(&request) {
        let Path(mut names) = request.extract_parts::<Path<HashMap<String, String>>>().await?;
        let (project, task) =
            (names.get("project").and_then(|it| named(it)), names.remove("id").map(Into::into));
        app.engine.sessions.require_own_project(&caller, project, task).await?;
    }
    if caller.sandboxed && route_of(&request) == Some("/api/sessions/{id}/checkout") {
        return Err(Error::new(
            ErrorKind::Forbidden,
            "From a sandbox, no session's checkout can be looked at.",
        )
        .into());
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

/// Of a project's routes, all do but those of its tasks' and notes' text.
fn shows_code(request: &Request) -> bool {
    let route = route_of(request).and_then(|it| it.strip_prefix("/api/projects/{project}/"));
    route.is_some_and(|it| !["tasks", "tasks/next", "tasks/{id}", "notes", "notes/{note}"].contains(&it))
}

fn route_of(request: &Request) -> Option<&str> {
    request.extensions().get().map(MatchedPath::as_str)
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
