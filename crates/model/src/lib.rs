//! The product's types, the API's among them, and its rules as plain functions of data and a given time.
//! Nothing here reads a file, a socket or a process.

mod approval;
pub mod attachment;
pub mod board;
mod cleanup;
mod daemon;
pub mod danger;
mod error;
mod event;
pub mod fields;
mod ids;
mod key;
mod live;
mod machine;
pub mod marker;
mod project;
pub mod prompt;
pub mod queue;
pub mod review;
mod run;
mod session;
pub mod status;
mod task;
pub mod text;
mod time;
mod timeline;
pub mod todo;
mod token;

pub use approval::*;
pub use board::{Action, Attention};
pub use cleanup::*;
pub use daemon::*;
pub use error::*;
pub use event::*;
pub use ids::*;
pub use key::*;
pub use live::*;
pub use machine::*;
pub use project::*;
pub use run::*;
pub use session::*;
pub use task::*;
pub use time::*;
pub use timeline::*;
pub use token::*;
