//! Pull requests and issues, on GitHub through the user's own `gh`.
//!
//! This is the one seam for a forge: callers give a remote's address, and get the model's types.

mod address;
mod checks;
mod gh;
mod issues;
mod pulls;
mod remarks;

use agentboard_model::Hosted;
use agentboard_os::environment::Environment;
pub use pulls::{Opening, Standing};

/// One repository on its forge.
pub struct Forge {
    environment: Environment,
    host: String,
    owner: String,
    name: String,
}

impl Forge {
    pub fn hosted(&self) -> Hosted {
        let name = format!("{}/{}", self.owner, self.name);
        Hosted { url: format!("https://{}/{name}", self.host), name }
    }
}
