//! The home folder and its `config.toml`: where things are, and what the user has set.

mod agent;
mod builds;
pub mod catalogue;
mod database;
mod edit;
mod file;
pub mod flows;
mod home;
mod loaded;
mod origin;
mod reference;
mod settings;

pub use agent::*;
pub use builds::{Installed, PROGRAM};
pub use database::{DATABASE_VARIABLE, Database};
pub use file::{ConfigFile, Value};
pub use home::{Home, expand_tilde};
pub use loaded::Loaded;
pub use origin::{HostName, Origin};
pub use reference::reference;
pub use settings::*;
