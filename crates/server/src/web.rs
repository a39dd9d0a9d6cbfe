//! The web app's files. They hold no data, so they need no token.

use std::borrow::Cow;

use axum::{
    http::{HeaderName, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};

#[derive(rust_embed::Embed)]
#[folder = "$WEB_APP"]
struct Files;

/// Nothing loads from another host, no text becomes script, and no other page can frame this one.
/// The terminal sets its colours and sizes through inline styles.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' blob: data:; font-src 'self'; connect-src 'self'; worker-src 'self'; manifest-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub const SAFETY: [(HeaderName, &str); 3] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
];

/// Any path that is no file's is one of the app's own views.
pub async fn serve(uri: Uri) -> Response {
    let path = uri.path().trim_start_matches('/');
    let is_asset = path.starts_with("assets/");
    let found = read(path).map(|content| (path, content));
    let Some((path, content)) =
        found.or_else(|| Some(("index.html", read("index.html").filter(|_| !is_asset)?)))
    else {
        return (StatusCode::NOT_FOUND, "There is no such file. Load the page again.").into_response();
    };
    // An asset's name changes with its content.
    let caching = if is_asset { "public, max-age=31536000, immutable" } else { "no-cache" };
    let kind = mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream");
    ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, caching)], content).into_response()
}

fn read(path: &str) -> Option<Cow<'static, [u8]>> {
    // For working on the web app without building the binary again.
    if env!("PROFILE") == "debug"
        && let Some(folder) = std::env::var_os("AGENTBOARD_WEB_DIR").filter(|_| !path.contains(".."))
    {
        return std::fs::read(std::path::Path::new(&folder).join(path)).ok().map(Cow::from);
    }
    Files::get(path).map(|file| file.data)
}
