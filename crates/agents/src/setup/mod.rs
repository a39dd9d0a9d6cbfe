//! What we put into a CLI's own settings when the user asks: our MCP server, ground rules and skills.

mod ground_rules;
mod server;
mod skills;

use std::path::PathBuf;

use agentboard_os::environment::Environment;
pub use ground_rules::require_usable;
pub use server::Server;
pub(crate) use server::{NAME, Registration};

use crate::Agent;

impl Agent {
    /// A path of its manifest: in its folder of settings, unless it starts with a variable.
    pub(crate) fn own_path(&self, path: &str, environment: &Environment) -> Option<PathBuf> {
        let Some(rest) = path.strip_prefix('$') else {
            let home = self.manifest().home.iter().find_map(|home| self.own_path(home, environment));
            return Some(home?.join(path));
        };
        let (variable, rest) = rest.split_once('/').unwrap_or((rest, ""));
        Some(PathBuf::from(environment.get(variable)?).join(rest)).filter(|path| path.is_absolute())
    }
}

fn write_with_folder(path: &std::path::Path, text: &str) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), agentboard_os::files::create_private_dir)?;
    agentboard_os::files::write(path, text)
}
