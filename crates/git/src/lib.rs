//! Worktrees, diffs, merges and snapshots, through the user's own `git`.
//!
//! Reading takes no lock and leaves the index alone. Writes take turns under a lock that git inherits, so
//! one that outlives a killed daemon keeps its turn. Nothing here deletes a folder except through git.

mod branches;
mod building;
mod changes;
mod checkout;
mod clone;
mod commit;
mod confinement;
mod copying;
mod forecast;
mod guards;
mod hosting;
mod include;
mod landing;
mod mark;
mod merging;
mod remote;
mod repository;
mod rewriting;
mod runner;
mod snapshot;
mod submodules;
mod trying;
mod work;
mod worktree;

pub use copying::Uncommitted;
pub use forecast::Work;
pub use hosting::Far;
pub use repository::{Base, Repository};
pub use runner::{Failure, Git};
pub use snapshot::Snapshot;
pub use trying::tried_in;
pub use work::Byproduct;
pub use worktree::Worktree;

pub type Result<T> = std::result::Result<T, Failure>;
