//! The real binary, used as a person or a script uses it, with real git, terminals and agent CLIs.

mod real_agents;
mod support;
