use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Action, Error, ErrorKind, Handset, Result, SessionId, Time};

/// The name of the owner's token. No other can have it.
pub const OWNER: &str = "(owner)";
/// With this header a request is an agent's, whose name it gives, and can do no more than an agent may.
pub const AGENT_HEADER: &str = "agentboard-agent";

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
    /// Edit, flag, claim and delete tasks; write notes; make and delete projects.
    #[serde(rename = "vault:write")]
    #[strum(serialize = "vault:write")]
    VaultWrite,
    /// Message and start agents, as one of them.
    #[serde(rename = "agents:message")]
    #[strum(serialize = "agents:message")]
    AgentsMessage,
    /// Move, archive, start, stop, retry, check, discard and undo; templates, the canvas, and restoring from the bin.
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
    /// Run and stop flows as they are.
    #[serde(rename = "flows:run")]
    #[strum(serialize = "flows:run")]
    FlowsRun,
    /// Projects, settings, rules, flows, secrets, channels, conductors, tokens, clean-up and the daemon itself.
    #[serde(rename = "admin")]
    #[strum(serialize = "admin")]
    Admin,
    /// Add batches.
    #[serde(rename = "groups:create")]
    #[strum(serialize = "groups:create")]
    GroupsCreate,
    /// Add and retry tasks through the orchestration API. `tasks:create` includes it.
    #[serde(rename = "orchestrations:create")]
    #[strum(serialize = "orchestrations:create")]
    OrchestrationsCreate,
    /// Read those tasks. `read` includes it.
    #[serde(rename = "orchestrations:read")]
    #[strum(serialize = "orchestrations:read")]
    OrchestrationsRead,
    /// Message their agents. `tasks:message` includes it.
    #[serde(rename = "orchestrations:message")]
    #[strum(serialize = "orchestrations:message")]
    OrchestrationsMessage,
    /// List the projects. `read` includes it.
    #[serde(rename = "projects:read")]
    #[strum(serialize = "projects:read")]
    ProjectsRead,
    /// List the agents. `read` includes it.
    #[serde(rename = "agents:read")]
    #[strum(serialize = "agents:read")]
    AgentsRead,
}

impl Scope {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
    pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;
    /// What the token in an agent's environment allows.
    pub const AGENT: &[Self] = &[
        Self::Read,
        Self::TasksCreate,
        Self::GroupsCreate,
        Self::TasksMessage,
        Self::VaultWrite,
        Self::AgentsMessage,
    ];

    /// The one that includes it, or else itself.
    fn wider(self) -> Self {
        match self {
            Self::OrchestrationsRead | Self::ProjectsRead | Self::AgentsRead => Self::Read,
            Self::OrchestrationsCreate => Self::TasksCreate,
            Self::OrchestrationsMessage => Self::TasksMessage,
            other => other,
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Token {
    pub name: String,
    pub scopes: Vec<Scope>,
    /// The session whose agent holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<SessionId>,
    /// The agent outside our sessions for which this request is made.
    #[serde(skip)]
    pub outsider: Option<String>,
    /// The conductor whose session holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conductor: Option<String>,
    /// That session is in a sandbox, as is whatever it starts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sandboxed: bool,
    /// The flows that have led to what is done with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flows: Vec<String>,
    /// Present if it is a paired device's. It then works only at the address for phones, where no other does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handset: Option<Handset>,
    /// Who acts, where the daemon does so for a flow or a user in a chat.
    #[serde(skip)]
    pub actor: Option<String>,
    pub created: Time,
    /// From then on it is refused.
    #[serde(default)]
    pub expires: Option<Time>,
}

impl Token {
    pub fn acting_for(actor: String, scopes: &[Scope]) -> Self {
        Self { actor: Some(actor), scopes: scopes.into(), ..Self::default() }
    }

    /// The same token in the hands of the agent with this name.
    #[must_use]
    pub fn lent_to(mut self, agent: &str) -> Self {
        self.scopes.retain(|scope| Scope::AGENT.contains(scope));
        Self { outsider: self.session.is_none().then(|| crate::text::one_line(agent, 60)), ..self }
    }

    pub fn is_agent(&self) -> bool {
        self.session.is_some() || self.outsider.is_some()
    }

    pub fn has(&self, scope: Scope) -> bool {
        self.scopes.contains(&scope) || self.scopes.contains(&scope.wider())
    }

    /// Whether it is worth offering to its holder.
    pub fn may(&self, action: Action) -> bool {
        match action {
            Action::Send => self.has(Scope::TasksMessage),
            Action::ApprovePlan => self.require_answering(Scope::TasksControl).is_ok(),
            Action::Merge | Action::Override | Action::Accept | Action::Revert => self.has(Scope::TasksMerge),
            Action::Archive | Action::Restore => self.has(Scope::VaultWrite) && self.has(Scope::TasksControl),
            Action::Release => self.has(Scope::VaultWrite),
            _ => self.has(Scope::TasksControl),
        }
    }

    /// For what takes that scope, but is also a way to answer an agent.
    pub fn require_answering(&self, scope: Scope) -> Result<()> {
        if self.has(Scope::ApprovalsAnswer) && !self.is_agent() { Ok(()) } else { self.require(scope) }
    }

    pub fn require(&self, scope: Scope) -> Result<()> {
        if self.has(scope) {
            return Ok(());
        } else if self.handset.is_some() {
            let hint = match scope {
                Scope::SessionsControl => "Grant it terminals on your computer, under Phone in Settings.",
                Scope::TasksControl | Scope::TasksMerge => {
                    "Grant it merging on your computer, under Phone in Settings."
                }
                _ => "Do it at your computer.",
            };
            return Err(Error::new(ErrorKind::Forbidden, "This device may not do that.").hint(hint));
        }
        let hint = match self.is_agent() {
            true => "An agent may not do this; ask the person you work for.".into(),
            false => format!("Make one that has it: `agentboard token create NAME --scope {scope}`."),
        };
        Err(Error::new(ErrorKind::Forbidden, format!("This token lacks the scope `{scope}`.")).hint(hint))
    }

    /// For what shows every session's words, those of shells and private ones included.
    pub fn require_person(&self) -> Result<()> {
        if self.is_agent() { self.require(Scope::SessionsControl) } else { Ok(()) }
    }

    /// Who the activity log and a claim record.
    pub fn holder(&self) -> String {
        if let Some(actor) =
            self.actor.clone().or(self.conductor.as_ref().map(|it| format!("the conductor {it}")))
        {
            return actor;
        }
        match (&self.session, &self.outsider) {
            (Some(session), _) => session_holder(session),
            (_, Some(agent)) => format!("the agent {agent}"),
            _ if self.name == OWNER => "the owner".into(),
            _ if self.handset.is_some() => format!("the device {}", self.name),
            _ if let Some(id) = self.name.strip_prefix(BROWSER) => format!("the owner's browser {id}"),
            _ => format!("the token {}", self.name),
        }
    }

    /// Who the vault records as the author of what this token writes.
    pub fn author(&self) -> &'static str {
        if self.is_agent() { "agent" } else { "human" }
    }
}

/// Starts the name of a token that a sign-in link has made.
pub const BROWSER: &str = "browser-";

/// What [`Token::holder`] is for a session's agent.
pub fn session_holder(session: &SessionId) -> String {
    format!("{SESSION_HOLDER}{session}")
}

/// The reverse.
pub fn holding_session(holder: &str) -> Option<SessionId> {
    holder.strip_prefix(SESSION_HOLDER).map(SessionId::from)
}

const SESSION_HOLDER: &str = "the session ";

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewToken {
    pub name: String,
    /// None means all.
    #[serde(default)]
    pub scopes: Vec<Scope>,
    /// It never outlasts the token that makes it.
    #[serde(default)]
    pub expires: Option<Time>,
}

/// A token with its secret, which is shown this once.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct IssuedToken {
    pub token: String,
    #[serde(flatten)]
    pub details: Token,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct NewSignInLink {
    /// The address at which the browser reaches the daemon, such as a proxy's. It is allowed from then on.
    pub at: Option<String>,
    /// That browser can only look, as for a screen on a wall.
    pub read_only: bool,
    /// When that browser is signed out.
    pub expires: Option<Time>,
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
