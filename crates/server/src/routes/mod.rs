//! The API's routes, one file per subject. The OpenAPI schema is made from the same declarations.

mod accounts;
mod activity;
mod agents;
mod approvals;
mod bin;
mod branches;
mod channels;
mod conductors;
mod conversations;
mod copies;
mod daemon;
mod equipment;
mod files;
mod flows;
mod folders;
mod forge;
mod groups;
mod hooks;
mod hosts;
mod layout;
mod live;
mod monitoring;
mod moving;
mod notes;
mod orchestrations;
mod peers;
mod phone;
mod projects;
mod queue;
mod review;
mod rules;
mod runs;
mod secrets;
mod sessions;
mod settings;
mod sign_in;
mod status;
mod table;
mod tasks;
mod templates;
mod terminal;
mod todos;
mod tokens;
mod updates;
mod usage;
mod worktrees;

use std::sync::Arc;

use agentboard_model::{Deed, Error, Kind, VERSION};
use axum::{
    Json, Router,
    extract::DefaultBodyLimit,
    middleware,
    routing::{any, get},
};
use table::{Routes, routes};
pub use tasks::named;
use tower_http::compression::CompressionLayer;
use utoipa::openapi::{
    ContentBuilder, Info, OpenApi, Ref, ResponseBuilder,
    security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme},
};

use crate::{
    callers, forward, guard,
    http::{App, MAX_BODY_BYTES, Refusal},
    web,
};

#[derive(utoipa::OpenApi)]
#[openapi(components(schemas(Error, Deed, Kind)))]
struct Shared;

pub fn router(app: Arc<App>) -> Router {
    let no_route = async || {
        Refusal(Error::not_found("There is no such route.").hint("The schema is at /api/openapi.json."))
    };
    guarded()
        .router
        .route("/api/openapi.json", get(async || Json(schema())))
        .route("/api/{*rest}", any(no_route))
        .method_not_allowed_fallback(no_route)
        .layer(middleware::from_fn_with_state(app.clone(), forward::to_host))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(app.clone(), callers::token))
        .merge(open().router)
        .fallback_service(get(web::serve).layer(CompressionLayer::new()))
        .layer(middleware::from_fn_with_state(app.clone(), guard::address))
        .with_state(app)
}

pub fn schema() -> OpenApi {
    completed(guarded().merge(open()).added_to(<Shared as utoipa::OpenApi>::openapi()))
}

/// The routes whose callers prove themselves in another way.
fn open() -> Routes {
    sign_in::open_routes().merge(hooks::routes()).merge(monitoring::open_routes())
}

/// The routes that need a token.
fn guarded() -> Routes {
    let subjects = [
        daemon::routes,
        updates::routes,
        live::routes,
        monitoring::routes,
        agents::routes,
        accounts::routes,
        queue::routes,
        usage::routes,
        folders::routes,
        projects::routes,
        todos::routes,
        tasks::routes,
        status::routes,
        notes::routes,
        templates::routes,
        bin::routes,
        peers::routes,
        runs::routes,
        worktrees::routes,
        branches::routes,
        forge::routes,
        review::routes,
        files::routes,
        sessions::routes,
        copies::routes,
        groups::routes,
        layout::routes,
        settings::routes,
        equipment::routes,
        conversations::routes,
        moving::routes,
        terminal::routes,
        approvals::routes,
        rules::routes,
        flows::routes,
        secrets::routes,
        channels::routes,
        conductors::routes,
        activity::routes,
        orchestrations::routes,
        phone::routes,
        hosts::routes,
        tokens::routes,
        sign_in::routes,
    ];
    subjects.into_iter().fold(Routes::default(), |all, routes| all.merge(routes()))
}

/// Adds what holds for every route: the token, and the shape of an error.
fn completed(mut schema: OpenApi) -> OpenApi {
    schema.info = Info::new("agentboard", VERSION);
    schema.security = Some(vec![SecurityRequirement::new("token", [""; 0])]);
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    schema.components.get_or_insert_default().add_security_scheme("token", token);
    let error = ContentBuilder::new().schema(Some(Ref::from_schema_name("Error"))).build();
    let error = ResponseBuilder::new()
        .description("What failed, and what to try")
        .content("application/json", error)
        .build();
    for path in schema.paths.paths.values_mut() {
        for operation in [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete]
            .into_iter()
            .flatten()
        {
            operation.responses.responses.insert("default".into(), error.clone().into());
        }
    }
    schema
}
