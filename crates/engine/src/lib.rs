//! Operations, and the loops that move work on. Every decision is made here; clients hold no rules.
//!
//! Reconcile, don't remember: each step records its intent, looks at what is really there, acts, and
//! records the result, so it can be repeated. Start-up runs the same loops as any other moment, and that is
//! all the crash recovery there is. Loops wake on events and deadlines; nothing polls while idle.

mod account_setup;
mod accounts;
mod activity;
mod agent_deck;
mod agents;
mod allowance;
mod assembly;
mod attendance;
mod bin;
mod budgets;
mod channels;
mod chat;
mod cleanup;
mod conductors;
mod configuration;
mod conversations;
mod doctor;
mod env_files;
mod equipment;
mod events;
mod flows;
mod folders;
mod groups;
mod herald;
mod hosts;
mod layouts;
mod listening;
mod live;
mod loops;
mod machine;
mod metrics;
mod needs;
mod notes;
mod orchestrations;
mod peers;
mod phone;
mod projects;
mod queue;
mod repositories;
mod rules;
mod runs;
mod sandboxes;
mod secrets;
mod sessions;
mod sign_in;
pub mod storage;
mod tasks;
mod templates;
mod todos;
mod tokens;
mod turns;
mod uninstall;
mod updates;
mod usage;
mod vigil;
mod watchdog;
mod watcher;

use std::sync::Arc;

pub(crate) use accounts::Accounts;
pub use activity::ActivityLog;
pub use agent_deck::AgentDeck;
pub use agentboard_hosts::{Message as HostMessage, Socket as HostSocket};
pub use agents::Agents;
pub use attendance::Attendance;
pub use bin::Bin;
pub use budgets::Budgets;
pub use channels::Channels;
pub use cleanup::Cleanup;
pub use conductors::Conductors;
pub use configuration::Configuration;
pub use conversations::Conversations;
pub use doctor::Doctor;
pub use equipment::{McpServers, Skills};
pub use events::Events;
pub use flows::{Flows, Hook};
pub use folders::Folders;
pub use groups::Groups;
pub use hosts::{Guests, Hosts};
pub use layouts::Layouts;
pub use live::{Feed, Screens};
pub use machine::Machine;
pub use notes::Notes;
pub use orchestrations::Orchestrations;
pub use peers::Peers;
pub use phone::{Door, Phone};
pub use projects::{Projects, TaskAddress};
pub use queue::Queue;
pub use repositories::Repositories;
pub use rules::Rules;
pub use runs::Runs;
pub use secrets::Secrets;
pub use sessions::{Attached, Sessions};
pub use sign_in::SignIns;
pub use tasks::Tasks;
pub use templates::Templates;
pub use todos::Todos;
pub use tokens::Tokens;
pub use uninstall::Uninstaller;
pub use updates::Updates;
pub use usage::{Ledger, Reports};

/// The engine's subjects, for the server to call. No subject holds this; each holds only those it uses.
pub struct Engine {
    pub machine: Arc<Machine>,
    pub events: Events,
    pub tokens: Tokens,
    pub projects: Projects,
    pub sessions: Sessions,
    pub runs: Runs,
    pub queue: Queue,
    pub tasks: Tasks,
    pub todos: Todos,
    pub notes: Notes,
    pub templates: Templates,
    pub bin: Bin,
    pub peers: Peers,
    pub rules: Rules,
    pub activity: ActivityLog,
    pub agents: Agents,
    pub ledger: Ledger,
    pub reports: Reports,
    pub budgets: Budgets,
    pub repositories: Repositories,
    pub cleanup: Cleanup,
    pub doctor: Doctor,
    pub folders: Folders,
    pub sign_ins: SignIns,
    pub screens: Screens,
    pub layouts: Layouts,
    pub configuration: Configuration,
    pub attendance: Attendance,
    pub groups: Groups,
    pub mcp_servers: McpServers,
    pub skills: Skills,
    pub conversations: Conversations,
    pub agent_deck: AgentDeck,
    pub uninstaller: Uninstaller,
    pub flows: Flows,
    pub secrets: Secrets,
    pub channels: Channels,
    pub conductors: Conductors,
    pub backups: storage::Backups,
    pub phone: Phone,
    pub hosts: Hosts,
    pub guests: Guests,
    pub orchestrations: Orchestrations,
    pub updates: Updates,
}
