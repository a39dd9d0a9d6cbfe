//! The one error type: what failed, and what to try next.

use std::{fmt, io};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A longer message quotes some huge input, and keeps only its two ends.
const MAX_MESSAGE_BYTES: usize = 32 << 10;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Error {
    /// What failed, and why.
    #[serde(rename = "error")]
    pub message: String,
    /// What to try next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    pub kind: ErrorKind,
}

/// Decides the exit code and the HTTP status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    Failed,
    Refused,
    Usage,
    NotFound,
    Unauthorized,
    Forbidden,
    TimedOut,
    TooLarge,
    TooOften,
    /// Something that it needs is away, such as the database or a host. It may well work later.
    Unavailable,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let mut message: String = message.into();
        if message.len() > MAX_MESSAGE_BYTES {
            let (start, end) =
                (message.floor_char_boundary(200), message.ceil_char_boundary(message.len() - 200));
            message.replace_range(start..end, "…");
        }
        Self { message, hint: None, kind }
    }

    /// Something went wrong while doing what was asked.
    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// The request makes sense, but not in the present state. Nothing changed.
    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Names the next step when a tool's own words say that the disk is full.
    #[must_use]
    pub fn mind_full_disk(self) -> Self {
        if self.is_full_disk() {
            self.hint("The disk is full. Free some space, then try again.")
        } else {
            self
        }
    }

    /// It is no fault of the request's.
    pub fn is_passing(&self) -> bool {
        matches!(self.kind, ErrorKind::Failed | ErrorKind::Unavailable)
    }

    pub fn is_full_disk(&self) -> bool {
        let signs = [
            "No space left on device",
            "Disk quota exceeded",
            "database or disk is full",
            "Out of diskspace",
            "not enough space on the disk",
        ];
        signs.iter().any(|sign| self.message.contains(sign))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, " {hint}"))
    }
}

impl std::error::Error for Error {}

/// Turns an I/O error into one that says what was being done.
pub trait Context<T> {
    /// `action` completes the sentence "Could not …".
    fn context(self, action: impl fmt::Display) -> Result<T>;
}

impl<T> Context<T> for io::Result<T> {
    fn context(self, action: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| {
            let error = Error::failed(format!("Could not {action}: {cause}."));
            match cause.kind() {
                io::ErrorKind::PermissionDenied => error.hint("Check its owner and permissions."),
                _ => error.mind_full_disk(),
            }
        })
    }
}
