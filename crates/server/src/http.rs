//! What routes share: state, extractors that fail in our format, and errors as responses.

use std::sync::Arc;

use agentboard_engine::Engine;
use agentboard_model::{DaemonStatus, Error, ErrorKind, TOTAL_HEADER, Token, WARNING_HEADER, text::one_line};
use axum::{
    extract::{
        FromRequest, FromRequestParts,
        rejection::{BytesRejection, JsonRejection, PathRejection, QueryRejection},
    },
    http::{HeaderMap, HeaderName, StatusCode},
    response::{IntoResponse, Response},
};
use percent_encoding::{CONTROLS, utf8_percent_encode};
use tokio::sync::Notify;

use crate::tries::Tries;

const MAX_WARNINGS: usize = 20;

pub struct App {
    pub engine: Engine,
    pub status: DaemonStatus,
    pub port: u16,
    pub stop: Notify,
    pub tries: Tries,
}

pub type State = axum::extract::State<Arc<App>>;
pub type Caller = axum::Extension<Token>;
pub type Reply<T> = Result<axum::Json<T>, Refusal>;

#[derive(FromRequest)]
#[from_request(via(axum::Json), rejection(Refusal))]
pub struct Body<T>(pub T);

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Query), rejection(Refusal))]
pub struct Query<T>(pub T);

#[derive(FromRequestParts)]
#[from_request(via(axum::extract::Path), rejection(Refusal))]
pub struct Path<T>(pub T);

/// Room for the longest texts that the engine takes, however JSON escapes them.
pub const MAX_BODY_BYTES: usize = 16 << 20;

pub struct Refusal(pub Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

macro_rules! malformed {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for Refusal {
            fn from(rejection: $rejection) -> Self {
                if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE {
                    return Self(too_large());
                }
                Self(Error::usage(one_line(&rejection.body_text(), 500)).hint("The schema is at /api/openapi.json."))
            }
        }
    )*};
}
malformed!(BytesRejection, JsonRejection, PathRejection, QueryRejection);

fn too_large() -> Error {
    Error::new(ErrorKind::TooLarge, format!("A request's body has at most {} MiB.", MAX_BODY_BYTES >> 20))
        .hint("Send a large text as a file, to /api/attachments.")
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (status_of(&self.0), axum::Extension(self.0.clone()), axum::Json(self.0)).into_response()
    }
}

pub fn status_of(error: &Error) -> StatusCode {
    match error.kind {
        ErrorKind::Failed => StatusCode::INTERNAL_SERVER_ERROR,
        ErrorKind::Refused => StatusCode::CONFLICT,
        ErrorKind::Usage => StatusCode::BAD_REQUEST,
        ErrorKind::NotFound => StatusCode::NOT_FOUND,
        ErrorKind::Unauthorized => StatusCode::UNAUTHORIZED,
        ErrorKind::Forbidden => StatusCode::FORBIDDEN,
        ErrorKind::TimedOut => StatusCode::GATEWAY_TIMEOUT,
        ErrorKind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        ErrorKind::TooOften => StatusCode::TOO_MANY_REQUESTS,
        ErrorKind::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
    }
}

/// Headers that tell of something wrong beside the request, such as a damaged file.
pub fn warnings(errors: &[Error]) -> HeaderMap {
    const ESCAPED: &percent_encoding::AsciiSet = &CONTROLS.add(b'%');
    let encode =
        |error: &Error| utf8_percent_encode(&one_line(&error.to_string(), 1000), ESCAPED).to_string().parse();
    let name = HeaderName::from_static(WARNING_HEADER);
    errors.iter().take(MAX_WARNINGS).flat_map(encode).map(|value| (name.clone(), value)).collect()
}

/// One page of a list, and a header that says how long the whole is.
pub fn page<T>(
    items: Vec<T>,
    offset: Option<usize>,
    limit: Option<usize>,
) -> (HeaderMap, axum::Json<Vec<T>>) {
    let total = HeaderMap::from_iter([(HeaderName::from_static(TOTAL_HEADER), items.len().into())]);
    (
        total,
        axum::Json(items.into_iter().skip(offset.unwrap_or(0)).take(limit.unwrap_or(usize::MAX)).collect()),
    )
}

/// Each value of a header.
pub fn all(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    headers.get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default())
}
