//! Who makes a request to the API, and whether they may look at what it asks for.

use std::collections::HashMap;

use agentboard_model::{
    AGENT_HEADER, Error, ErrorKind, OWNER, Result, Scope, Token,
    flow::FLOWS_HEADER,
    host::{ACTOR_HEADER, SCOPES_HEADER},
    text::one_line,
};
use axum::{
    RequestExt,
    extract::{MatchedPath, Request},
    http::{HeaderMap, HeaderName, header},
    middleware::Next,
    response::Response,
};

use crate::{
    http::{App, Path, Refusal, State, all, warnings},
    phone::Entrance,
    routes::named,
};

const MAX_FLOWS: usize = 1000;

pub async fn token(app: State, mut request: Request, next: Next) -> Result<Response, Refusal> {
    let is_by_phone = request.extensions().get::<Entrance>().is_some();
    let caller = identify(&app, request.headers(), is_by_phone).await?;
    require_sight(&app, &caller, &mut request).await?;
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

/// Its token, cut down by what its headers say.
async fn identify(app: &App, headers: &HeaderMap, is_by_phone: bool) -> Result<Token, Refusal> {
    let mut caller = app.engine.tokens.authenticate(bearer(headers)?).await?;
    if caller.handset.is_some() != is_by_phone {
        return Err(Error::new(ErrorKind::Unauthorized, "This token is not valid here.")
            .hint("The address for phones takes paired devices, and only that address does.")
            .into());
    }
    if let Some(agent) = all(headers, HeaderName::from_static(AGENT_HEADER)).next() {
        caller = caller.lent_to(agent);
    }
    if let Some(listed) = all(headers, HeaderName::from_static(SCOPES_HEADER)).next() {
        let actor = all(headers, HeaderName::from_static(ACTOR_HEADER)).next();
        caller.actor = actor
            .filter(|_| caller.name == OWNER)
            .map(|actor| format!("{}, on another board", one_line(actor, 100)));
        caller.scopes.retain(|scope| listed.split(',').any(|name| name == scope.to_string()));
    }
    // This guards against a slip of the thumb, so the browser's own word is enough.
    if all(headers, header::USER_AGENT).any(|browser| browser.contains("Mobi")) {
        caller.scopes.retain(|scope| *scope != Scope::ApprovalsDangerous);
    }
    let flows = all(headers, HeaderName::from_static(FLOWS_HEADER)).flat_map(|list| list.split(','));
    caller.flows.extend(flows.filter(|flow| !flow.is_empty()).take(MAX_FLOWS).map(|flow| one_line(flow, 60)));
    Ok(caller)
}

async fn require_sight(app: &App, caller: &Token, request: &mut Request) -> Result<(), Refusal> {
    // Each route that changes something names its own scope.
    if request.method().is_safe() {
        caller.require(match request.extensions().get().map(MatchedPath::as_str) {
            Some("/api/projects" | "/api/projects/{project}") => Scope::ProjectsRead,
            Some("/api/agents") => Scope::AgentsRead,
            Some("/api/orchestrations/{id}") => Scope::OrchestrationsRead,
            _ => Scope::Read,
        })?;
    }
    if caller.sandboxed && request.method().is_safe() && shows_code(request) {
        let Path(mut names) = request.extract_parts::<Path<HashMap<String, String>>>().await?;
        let (project, task) =
            (names.get("project").and_then(|it| named(it)), names.remove("id").map(Into::into));
        app.engine.sessions.require_own_project(caller, project, task).await?;
    }
    if caller.sandboxed && route_of(request) == Some("/api/sessions/{id}/checkout") {
        return Err(Error::new(
            ErrorKind::Forbidden,
            "From a sandbox, no session's checkout can be looked at.",
        )
        .into());
    }
    Ok(())
}

/// Of a project's routes, all do but those of its tasks' and notes' text.
fn shows_code(request: &Request) -> bool {
    let route = route_of(request).and_then(|it| it.strip_prefix("/api/projects/{project}/"));
    route.is_some_and(|it| !["tasks", "tasks/next", "tasks/{id}", "notes", "notes/{note}"].contains(&it))
}

fn route_of(request: &Request) -> Option<&str> {
    request.extensions().get().map(MatchedPath::as_str)
}

pub fn bearer(headers: &HeaderMap) -> Result<&str> {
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
