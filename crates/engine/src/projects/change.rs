//! Changing a project's settings and statuses.

use agentboard_agents::Agent;
use agentboard_config::Value;
use agentboard_model::{
    ANY_REVIEWER, Change, DEFAULT_ACCOUNT, Error, Project, ProjectChange, ProjectFile, Result,
    StatusDefinition, fields, text,
};
use tokio::task::block_in_place;

use super::Projects;

impl Projects {
    pub async fn change(&self, name: &str, change: ProjectChange) -> Result<Project> {
        let mut project = self.find(name)?;
        if let Some(base) =
            change.base.as_ref().and_then(Option::as_deref).map(str::trim).filter(|it| !it.is_empty())
        {
            self.repository(&project.slug).await?.base(base).await?;
        }
        let (statuses, values) = (change.statuses.clone(), self.values(change)?);
        if let Some(statuses) = statuses {
            project.statuses = self.set_statuses(&project, statuses)?;
        }
        if !values.is_empty() {
            self.machine.config.set(&["projects", &project.slug], values)?;
        }
        self.events.announce(Change::Project { project: project.slug.clone() }).await;
        self.view(project)
    }

    pub(super) fn set_statuses(
        &self,
        project: &ProjectFile,
        statuses: Vec<StatusDefinition>,
    ) -> Result<Vec<StatusDefinition>> {
        let (statuses, tasks) =
            (fields::statuses(statuses)?, block_in_place(|| self.vault.tasks(project))?.items);
        for gone in project.statuses.iter().filter(|old| statuses.iter().all(|new| new.id != old.id)) {
            let ids: Vec<_> =
                tasks.iter().filter(|it| it.fields.status == gone.id).map(|it| &it.fields.id).collect();
            if !ids.is_empty() {
                return Err(Error::refused(format!(
                    "The status `{}` is in use, by {}.",
                    gone.id,
                    text::listed(&ids)
                ))
                .hint("Give them another first."));
            }
        }
        block_in_place(|| self.vault.set_statuses(&project.slug, &statuses)).map(|()| statuses)
    }

    /// The keys to set in `config.toml`, or without a value to remove.
    pub(super) fn values(&self, change: ProjectChange) -> Result<Vec<(&'static str, Option<Value>)>> {
        let ProjectChange {
            base,
            setup,
            check,
            teardown,
            dev,
            worktrees,
            lfs,
            agent,
            priority,
            permissions,
            worktree,
            agents_finish,
            route,
            reviewer,
            merge,
            auto_merge,
            pull_requests,
            sandbox,
            accounts,
            aliases,
            statuses: _,
        } = change;
        let given =
            |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let agent = match agent.map(given) {
            Some(Some(name)) => Some(Some(Agent::find(&name, &self.machine.settings())?.account)),
            other => other,
        };
        let reviewer = match reviewer.map(given) {
            Some(Some(name)) if name != ANY_REVIEWER => {
                let agent = Agent::find(&name, &self.machine.settings())?;
                agent.require_limits(true).map(|()| Some(Some(agent.account)))?
            }
            other => other,
        };
        let texts = [
            ("reviewer", reviewer),
            ("base", base),
            ("setup", setup),
            ("check", check),
            ("teardown", teardown),
            ("dev", dev),
            ("worktrees", worktrees),
            ("agent", agent),
            ("priority", priority.map(|it| it.map(|it| it.to_string()))),
            ("merge", merge.map(|it| it.map(|it| it.to_string()))),
            ("permissions", permissions.map(|it| it.map(|it| it.to_string()))),
        ];
        let texts = texts.into_iter().filter_map(|(key, text)| Some((key, given(text?).map(Value::from))));
        let account = |name: &String| match name.trim() {
            DEFAULT_ACCOUNT => Ok(DEFAULT_ACCOUNT.into()),
            name => Agent::find(name, &self.machine.settings()).map(|agent| agent.account),
        };
        let ids = |names: Vec<String>| {
            names.iter().filter(|it| !it.trim().is_empty()).map(account).collect::<Result<Vec<_>>>()
        };
        let accounts = accounts
            .map(ids)
            .transpose()?
            .map(|ids| ("accounts", (!ids.is_empty()).then(|| Value::from_iter(ids))));
        let aliases = aliases.map(fields::aliases).transpose()?;
        let aliases = aliases.map(|names| ("aliases", (!names.is_empty()).then(|| Value::from_iter(names))));
        let flags = [
            ("worktree", worktree),
            ("agents_finish", agents_finish),
            ("route", route),
            ("lfs", lfs),
            ("auto_merge", auto_merge),
            ("pull_requests", pull_requests),
            ("sandbox", sandbox),
        ];
        Ok(texts
            .chain(accounts)
            .chain(aliases)
            .chain(flags.into_iter().filter_map(|(key, flag)| Some((key, flag?.map(Value::from)))))
            .collect())
    }
}
