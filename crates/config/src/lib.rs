//! The home folder and its `config.toml`: where things are, and what the user has set.

mod agent;
mod file;
mod home;
mod origin;
mod settings;

pub use agent::*;
pub use file::{ConfigFile, Loaded, Value};
pub use home::{Home, expand_tilde};
pub use origin::Origin;
pub use settings::*;
