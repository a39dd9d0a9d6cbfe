use axum::{
    http::{StatusCode, header},
    response::IntoResponse,
};

use super::{Routes, routes};
use crate::http::{Refusal, State};

pub fn routes() -> Routes {
    routes!(metrics)
}

pub fn open_routes() -> Routes {
    routes!(health)
}

/// Whether the daemon and its journal answer. It takes no token, so it gives no cause; the log has that.
#[utoipa::path(get, path = "/healthz", security(()),
    responses((status = OK, body = String), (status = SERVICE_UNAVAILABLE, body = String)))]
async fn health(app: State) -> (StatusCode, &'static str) {
    match app.engine.screens.health().await {
        Ok(()) => (StatusCode::OK, "ok\n"),
        Err(error) => {
            tracing::warn!("The health check has failed: {error}");
            (StatusCode::SERVICE_UNAVAILABLE, "The journal does not answer.\n")
        }
    }
}

/// Counts for Prometheus.
#[utoipa::path(get, path = "/api/metrics", responses((status = OK, body = String)))]
async fn metrics(app: State) -> Result<impl IntoResponse, Refusal> {
    Ok((
        [(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")],
        app.engine.screens.metrics().await?,
    ))
}
