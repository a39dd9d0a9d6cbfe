//! `agentboard mcp`: the board's tools for agents, over standard input and output.
//!
//! Each tool is a call to the API, made with no more than an agent's scopes. It holds no rules. Beside it is the
//! [`relay`], through which agents reach the user's own servers.

mod agents;
mod conducting;
mod notes;
mod projects;
mod reference;
pub mod relay;
mod server;
mod shapes;
mod tasks;
mod tool;

pub use reference::reference;
pub use server::serve;
use tool::{Tool, entry};

const INSTRUCTIONS: &str = "\
agentboard is your user's board of tasks, each project's memory, and the other agents at work. Start with \
list_notes and follow the [[links]] that bear on your task; search before you work something out again. Write a \
note as soon as something is settled. When only a person can decide, flag the task with your question and move on.";

fn tools() -> Vec<tool::Entry> {
    [projects::tools(), tasks::tools(), notes::tools(), agents::tools()].into_iter().flatten().collect()
}
