use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Error, ErrorKind, Result, SessionId, Time};

/// The name of the owner's token. No other can have it.
pub const OWNER: &str = "(owner)";

/// One kind of thing that a token may do.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
pub enum Scope {
    /// Everything that only looks, terminal output included.
    #[serde(rename = "read", alias = "tasks:read")]
    #[strum(to_string = "read", serialize = "tasks:read")]
    Read,
    /// Add tasks and queue them.
    #[serde(rename = "tasks:create")]
    #[strum(serialize = "tasks:create")]
    TasksCreate,
    /// Comment on tasks.
    #[serde(rename = "tasks:message")]
    #[strum(serialize = "tasks:message")]
    TasksMessage,
    /// Edit, move, start, stop, retry, check, discard and undo.
    #[serde(rename = "tasks:control")]
    #[strum(serialize = "tasks:control")]
    TasksControl,
    /// Merge, accept, and override a check.
    #[serde(rename = "tasks:merge")]
    #[strum(serialize = "tasks:merge")]
    TasksMerge,
    /// Start, stop and type into sessions. This amounts to a shell.
    #[serde(rename = "sessions:control")]
    #[strum(serialize = "sessions:control")]
    SessionsControl,
    /// Answer approvals and questions.
    #[serde(rename = "approvals:answer")]
    #[strum(serialize = "approvals:answer")]
    ApprovalsAnswer,
    /// Also allow a dangerous request.
    #[serde(rename = "approvals:dangerous")]
    #[strum(serialize = "approvals:dangerous")]
    ApprovalsDangerous,
    /// Projects, settings, rules, tokens, clean-up and the daemon itself.
    #[serde(rename = "admin")]
    #[strum(serialize = "admin")]
    Admin,
}

impl Scope {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
    pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;
    /// What the token in an agent's environment allows.
    pub const AGENT: &[Self] = &[Self::Read, Self::TasksCreate, Self::TasksMessage];
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Token {
    pub name: String,
    pub scopes: Vec<Scope>,
    /// The session whose agent holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<SessionId>,
    pub created: Time,
}

impl Token {
    pub fn require(&self, scope: Scope) -> Result<()> {
        if self.scopes.contains(&scope) {
            return Ok(());
        }
        let hint = match self.session {
            Some(_) => "An agent may not do this; ask the person you work for.".into(),
            None => format!("Make one that has it: `agentboard token create NAME --scope {scope}`."),
        };
        Err(Error::new(ErrorKind::Forbidden, format!("This token lacks the scope `{scope}`.")).hint(hint))
    }

    /// Who the activity log records.
    pub fn holder(&self) -> String {
        if self.name == OWNER { "the owner".into() } else { format!("the token {}", self.name) }
    }

    /// Who the vault records as the author of what this token writes.
    pub fn author(&self) -> &'static str {
        if self.session.is_some() { "agent" } else { "human" }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewToken {
    pub name: String,
    /// None means all.
    #[serde(default)]
    pub scopes: Vec<Scope>,
}

/// A token with its secret, which is shown this once.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct IssuedToken {
    pub token: String,
    #[serde(flatten)]
    pub details: Token,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewSignInLink {
    /// The address at which the browser reaches the daemon, such as a proxy's. It is allowed from then on.
    pub at: Option<String>,
}

/// Opens the web app, signed in. It works once.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SignInLink {
    pub url: String,
    pub expires: Time,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SignIn {
    /// From the fragment of a sign-in link.
    pub code: String,
    /// One that this browser already has. It is kept if it still works and can do as much.
    #[serde(default)]
    pub token: Option<String>,
}
