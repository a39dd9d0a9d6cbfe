//! Bringing over what Agent Deck has. Nothing of ours is replaced, so it can be repeated, and nothing is started.

mod sessions;
mod settings;
mod stored;

use std::sync::Arc;

use agentboard_model::{Change, Import, Imported, Result, text::listed};
use stored::Stored;

use crate::{Events, Machine, Projects};

/// The sections of its settings from which anything is taken.
const READ: [&str; 6] = ["tools", "mcps", "mcp_pool", "groups", "profiles", "claude"];

pub struct AgentDeck {
    pub(crate) machine: Arc<Machine>,
    pub(crate) events: Events,
    pub(crate) projects: Projects,
}

/// One import.
struct Importer<'a> {
    machine: &'a Machine,
    projects: &'a Projects,
    stored: &'a Stored,
    report: Imported,
}

impl AgentDeck {
    pub async fn import(&self, import: Import) -> Result<Imported> {
        let stored = Stored::read(import, &self.machine.surroundings().await.environment).await?;
        let mut importer = Importer {
            machine: &self.machine,
            projects: &self.projects,
            stored: &stored,
            report: Imported::default(),
        };
        importer.tools()?;
        importer.servers()?;
        importer.groups()?;
        importer.sessions(&self.events).await?;
        importer.leave("Under [claude]", &["claude"], &["config_dir"]);
        let usual = stored
            .text(&["profiles", &stored.profile, "claude", "config_dir"])
            .or(stored.text(&["claude", "config_dir"]));
        if let Some(account) =
            usual.map(|dir| importer.account("claude", dir, "deck")).transpose()?.filter(|it| it != "claude")
        {
            let note =
                format!("That new sessions use the account {account}: name it, or give it to their group.");
            importer.report.left.push(note);
        }
        let sections: Vec<_> = stored.config.keys().filter(|key| !READ.contains(&key.as_str())).collect();
        let mut report = importer.report;
        report.left.extend(
            (!sections.is_empty())
                .then(|| format!("These settings have no counterpart here: {}.", listed(&sections))),
        );
        report.left.extend(
            stored.other_profiles.iter().map(|name| {
                format!("The profile {name}: import it with --profile, here or into another home.")
            }),
        );
        self.events.announce(Change::Settings).await;
        Ok(report)
    }
}

impl Importer<'_> {
    /// Reports the keys of a table other than those that are `taken`.
    fn leave(&mut self, owner: &str, table: &[&str], taken: &[&str]) {
        let mut keys = self.stored.keys(table);
        keys.retain(|key| !taken.contains(key));
        if !keys.is_empty() {
            self.report.left.push(format!("{owner}: {}.", keys.join(", ")));
        }
    }
}
