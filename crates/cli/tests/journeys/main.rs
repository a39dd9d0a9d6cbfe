//! The real binary, used as a person or a script uses it, with real git, terminals and agent CLIs.

mod acp;
mod agents;
mod api;
mod bad_input;
mod board;
mod checkout;
mod landing;
mod launching;
mod mcp;
mod memory;
mod real_agents;
mod recovery;
mod removal;
mod review;
mod rules;
mod runs;
mod setup;
mod support;
mod teamwork;
mod terminals;
mod vault;
mod watchdog;
mod web;
