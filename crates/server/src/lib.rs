//! The daemon: the engine behind an HTTP API. Routes check credentials and translate; they hold no rules.

mod addresses;
mod callers;
mod daemon;
mod forward;
mod guard;
mod http;
mod phone;
mod routes;
mod tries;
mod web;

pub use daemon::{Started, run};
pub use routes::schema;
