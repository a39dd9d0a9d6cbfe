//! The web app on a phone: the switch, pairing, and the devices that have been paired.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Error, Scope, Time, Token};

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct PhoneAccess {
    pub on: bool,
    /// Present while it is served.
    pub url: Option<String>,
    /// The SHA-256 of its certificate.
    pub fingerprint: Option<String>,
    /// When it turns itself off. Null is never.
    pub until: Option<Time>,
    /// Why it is not served although it is on.
    pub trouble: Option<Error>,
    /// Those of this machine at which it could be, the usual one first.
    pub addresses: Vec<NetworkAddress>,
    pub devices: Vec<Device>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub struct NetworkAddress {
    pub network: Network,
    pub address: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Network {
    Local,
    Tailnet,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PhoneSwitch {
    pub on: bool,
    /// An address or a name of this machine. Without it the last one, or else the usual one.
    pub at: Option<String>,
    /// After how many it turns itself off; 0 is never. Without it, as the settings say.
    pub seconds: Option<u64>,
}

/// What a device may do beyond watching, answering, adding tasks and allowing what is not dangerous.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Grant {
    /// Start sessions and type into them, which amounts to a shell.
    pub terminals: bool,
    /// Merge work; and stop, retry and discard it.
    pub merging: bool,
}

impl Grant {
    pub fn scopes(self) -> Vec<Scope> {
        use Scope::*;
        let usual = [Read, TasksCreate, GroupsCreate, TasksMessage, ApprovalsAnswer].into_iter();
        let merging = [TasksControl, TasksMerge].into_iter().filter(|_| self.merging);
        usual.chain(merging).chain(self.terminals.then_some(SessionsControl)).collect()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct NewPairing {
    pub grant: Grant,
    /// Sign out every device that an earlier link has paired.
    pub end_others: bool,
}

/// It pairs one device. The next one that is made ends it.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Pairing {
    pub url: String,
    /// What the link holds, for typing.
    pub code: String,
    /// The link as a QR code, in SVG.
    pub picture: String,
    pub fingerprint: String,
    pub expires: Time,
}

/// What is known of the browser that holds a token.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Handset {
    /// Such as `iPhone`.
    pub kind: String,
    /// From which it was paired.
    pub address: String,
}

impl Handset {
    pub fn new(user_agent: &str, address: String) -> Self {
        let known = ["iPhone", "iPad", "Android", "Windows", "Macintosh", "Linux"];
        Self {
            kind: known.into_iter().find(|kind| user_agent.contains(kind)).unwrap_or("Browser").into(),
            address,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Device {
    /// That of its token.
    pub name: String,
    #[serde(flatten)]
    pub handset: Handset,
    pub paired: Time,
    pub grant: Grant,
}

impl Device {
    pub fn of(token: Token) -> Option<Self> {
        let grant =
            Grant { terminals: token.has(Scope::SessionsControl), merging: token.has(Scope::TasksMerge) };
        Some(Self { handset: token.handset?, name: token.name, paired: token.created, grant })
    }

    pub fn label(&self) -> String {
        format!("{} ({} at {})", self.name, self.handset.kind, self.handset.address)
    }
}
