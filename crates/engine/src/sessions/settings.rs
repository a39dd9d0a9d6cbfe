//! A session's settings, each with where it came from.

use agentboard_agents::Agent;
use agentboard_journal::SessionRecord;
use agentboard_model::{Ability, account_name, status::SourcedSetting, text::listed};

use super::Sessions;
use crate::env_files;

pub const GIVEN: &str = "this session";

impl Sessions {
    pub(super) fn settings_of(&self, record: &SessionRecord, agent: &Agent) -> Vec<SourcedSetting> {
        let (settings, mut all) = (self.machine.settings(), Vec::new());
        let mut add = |name: &str, value: String, source: &str| {
            all.push(SourcedSetting { name: name.into(), value, source: source.into() });
        };
        let origin = |source: &str| match (source, &record.task) {
            ("", Some(task)) => format!("the task {task}"),
            ("", None) => GIVEN.into(),
            _ => source.to_owned(),
        };
        let account = format!("{} ({})", account_name(&record.agent, &record.account), agent.label());
        add("Account", account, &origin(&record.account_source));
        add("Folder", record.dir.display().to_string(), &origin(&record.dir_source));
        let own = format!("[agents.{}]", record.agent);
        if !agent.is_shell() {
            let project =
                record.project.as_ref().filter(|slug| self.projects.settings(slug).permissions.is_some());
            let source = match project {
                _ if record.permissions != self.projects.permissions(record.project.as_deref(), agent) => {
                    "when it was started".into()
                }
                Some(slug) => format!("the project {slug}"),
                None if agent.settings.permissions.is_some() => own.clone(),
                None => "the default".into(),
            };
            add("Permissions", record.permissions.to_string(), &source);
        }
        if record.sandboxed {
            let of_project = record.project.as_ref().filter(|slug| self.projects.settings(slug).sandbox);
            let of_group = settings.inherited(record.group.as_deref(), |group| group.sandbox.then_some(()));
            let source = of_group
                .map(|(name, ())| format!("the group {name}"))
                .or(of_project.map(|it| format!("the project {it}")));
            add("Sandbox", format!("{:?}", settings.sandbox.kind), source.as_deref().unwrap_or(GIVEN));
        }
        let configured = settings.agents.get(&record.agent).cloned().unwrap_or_default();
        for (args, source) in [(&configured.args.unwrap_or_default(), &*own), (&record.args, GIVEN)] {
            if !args.is_empty() {
                add("Arguments", shell_words::join(args), source);
            }
        }
        // Only names: a value may be a secret. Later ones win.
        if !configured.env.is_empty() {
            add("Variables", listed(&Vec::from_iter(configured.env.keys())), &own);
        }
        for (name, group) in settings.lineage(record.group.as_deref()) {
            let source = format!("the group {name}");
            for path in group.env_files.iter().map(|file| self.machine.home.resolve(file)) {
                let names = env_files::read(&path, &source).map_or_else(
                    |error| error.message,
                    |all| listed(&Vec::from_iter(all.iter().map(|it| &it.0))),
                );
                add("Variables", names, &format!("{}, of {source}", path.display()));
            }
            group.parallel.iter().for_each(|limit| add("Tasks at once", limit.to_string(), &source));
        }
        if let Some(account) = settings.accounts.get(&record.account).filter(|it| !it.env.is_empty()) {
            add(
                "Variables",
                listed(&Vec::from_iter(account.env.keys())),
                &format!("[accounts.{}]", record.account),
            );
        }
        for (name, switching) in self.switchings(record) {
            let state = match (switching.on, switching.loaded) {
                (false, false) if !record.switches.contains_key(&name) => continue,
                (false, false) => " (off)",
                (false, true) => " (off after a restart)",
                (true, _) if !agent.can(Ability::BoardTools) => " (this agent takes none from us)",
                (true, false) if record.exit.is_none() => " (after a restart)",
                (true, _) => "",
            };
            add("MCP server", format!("{name}{state}"), &switching.source);
        }
        for (name, source) in self.skills.of(record.project.as_deref(), record.group.as_deref()) {
            add("Skill", name, &source);
        }
        all
    }
}
