//! Attachments, and files for a session. A request's body is the file itself.

use agentboard_model::{
    Context, Error, Scope, SessionId,
    attachment::{Attachment, MAX_ATTACHMENT_BYTES, SessionFile, file_name, within_size},
};
use axum::{
    Json,
    body::Bytes,
    extract::rejection::BytesRejection,
    http::{StatusCode, header},
    response::IntoResponse,
};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{Routes, routes};
use crate::http::{Caller, Path, Query, Refusal, Reply, State};

pub fn routes() -> Routes {
    routes!(add_attachment, get_attachment, add_session_file).with_body_limit(MAX_ATTACHMENT_BYTES)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Named {
    /// The file's name.
    #[serde(default)]
    name: String,
}

impl Named {
    fn content(&self, body: Result<Bytes, BytesRejection>) -> Result<Bytes, Error> {
        body.or_else(|rejection| {
            if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE {
                within_size(&file_name(&self.name), usize::MAX)?;
            }
            Err(Error::usage("The file did not arrive whole.").hint("Send it again."))
        })
    }
}

/// Keeps a file of up to 25 MiB in the vault. An agent gets those that its task links to.
#[utoipa::path(post, path = "/api/attachments", params(Named),
    request_body(content = String, content_type = "application/octet-stream"), responses((status = OK, body = Attachment)))]
async fn add_attachment(
    app: State,
    caller: Caller,
    Query(file): Query<Named>,
    body: Result<Bytes, BytesRejection>,
) -> Reply<Attachment> {
    caller.require(Scope::TasksMessage).or_else(|_| caller.require(Scope::TasksCreate))?;
    Ok(Json(app.engine.tasks.attach(&file.name, &file.content(body)?)?))
}

/// Always as plain bytes, so that no browser takes it for a page of ours.
#[utoipa::path(get, path = "/api/attachments/{folder}/{name}", params(("folder" = String, Path), ("name" = String, Path)),
    responses((status = OK, body = String, content_type = "application/octet-stream")))]
async fn get_attachment(
    app: State,
    Path((folder, name)): Path<(String, String)>,
) -> Result<impl IntoResponse, Refusal> {
    let content = tokio::fs::read(app.engine.tasks.attachment(&folder, &name)?).await;
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], content.context("read the attachment")?))
}

/// Puts a file of up to 25 MiB where the session's agent may read it.
#[utoipa::path(post, path = "/api/sessions/{id}/files", params(("id" = String, Path), Named),
    request_body(content = String, content_type = "application/octet-stream"), responses((status = OK, body = SessionFile)))]
async fn add_session_file(
    app: State,
    caller: Caller,
    Path(id): Path<SessionId>,
    Query(file): Query<Named>,
    body: Result<Bytes, BytesRejection>,
) -> Reply<SessionFile> {
    caller.require(Scope::SessionsControl)?;
    Ok(Json(app.engine.sessions.add_file(&id, &file.name, &file.content(body)?).await?))
}
