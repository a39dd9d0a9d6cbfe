//! The product's types, the API's among them, and its rules as plain functions of data and a given time.
//! Nothing here reads a file, a socket or a process.

mod approval;
mod cleanup;
mod daemon;
pub mod danger;
mod error;
mod event;
mod ids;
pub mod marker;
mod project;
pub mod prompt;
pub mod queue;
mod run;
mod session;
pub mod status;
mod task;
pub mod text;
mod time;
pub mod todo;
mod token;

pub use approval::*;
pub use cleanup::*;
pub use daemon::*;
pub use error::*;
pub use event::*;
pub use ids::*;
pub use project::*;
pub use run::*;
pub use session::*;
pub use task::*;
pub use time::*;
pub use token::*;
