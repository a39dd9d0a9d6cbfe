//! The daemon: the engine behind an HTTP API. Routes check credentials and translate; they hold no rules.

mod daemon;
mod guard;
mod http;
mod routes;

pub use daemon::{Started, run};
