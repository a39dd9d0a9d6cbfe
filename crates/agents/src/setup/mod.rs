//! What we put into a CLI's own settings when the user asks: our MCP server, ground rules and skills.

mod ground_rules;
mod server;
mod skills;

use std::path::PathBuf;

use agentboard_config::Home;
use agentboard_model::{Context, Result, Uninstalled};
use agentboard_os::environment::Environment;
pub use ground_rules::require_usable;
pub use server::Server;
pub(crate) use server::{NAME, Registration};

use crate::{Agent, Surroundings};

impl Agent {
    /// What is or may be another home's stays.
    pub async fn take_all_back(&self, surroundings: &Surroundings, home: &Home) -> Result<Uninstalled> {
        let (environment, label, mut report) =
            (&surroundings.environment, self.account_label(), Uninstalled::default());
        if self.is_connected_to(home, surroundings).await {
            self.connect(None, surroundings).await?;
            report.removed.push(format!("Our MCP server, from {label}"));
        }
        if home.ground_rules().exists() && self.apply_ground_rules("", environment)? {
            report.removed.push(format!("The ground rules, from {label}"));
        }
        if self.is_on_own_account() && home.is_beside_the_usual() {
            return Ok(report);
        }
        let (removed, edited) = self.remove_skills(environment)?;
        report.removed.extend(removed.then(|| format!("Our skills, from {label}")));
        report.kept.extend(edited.iter().map(|path| format!("{}, which you have edited.", path.display())));
        let cli = self.built_in.and_then(|it| it.cli);
        if cli
            .map_or(Ok(false), |cli| cli.unequip(environment))
            .context(format!("remove our extension from {label}"))?
        {
            report.removed.push(format!("Our extension, from {label}"));
        }
        Ok(report)
    }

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
