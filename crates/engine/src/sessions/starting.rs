//! New sessions that are no run's.

use std::path::PathBuf;

use agentboard_agents::{Agent, local};
use agentboard_journal::{Errand, SessionRecord, Titled};
use agentboard_model::{
    Ability, CHAT, Context, Driver, Error, LocalModel, NewSession, Result, SHELL, Session, SessionId, Time,
    text::{listed, within_limit},
};
use agentboard_os::files;

use super::{Origin, Sessions, new_id, settings::GIVEN, titles, worktrees::Wish};

const MAX_ARGUMENT_BYTES: usize = 100_000;

impl Sessions {
    pub async fn start(&self, new: NewSession) -> Result<Session> {
        match new.host.clone() {
            Some(host) => self.hosts.start_session(&host, new).await,
            None => self.start_from(new, None).await,
        }
    }

    /// `origin` is given when an agent starts it.
    pub(crate) async fn start_from(&self, new: NewSession, origin: Option<Origin>) -> Result<Session> {
        let group = new.group.as_deref().map(|name| self.group_name(name)).transpose()?;
        let (dir, dir_source) = self.folder_for(&new, group.as_deref())?;
        require_usable(&new.args)?;
        let prompt = new.prompt.filter(|prompt| !prompt.trim().is_empty());
        within_limit("The prompt", prompt.as_deref().unwrap_or_default())?;
        let project = self.projects.holding(&dir).map(|project| project.slug);
        let named = new.agent.or(new.local.as_ref().map(|_| CHAT.into()));
        let (named, account_source) = match self.accounts.of_group(group.as_deref(), named.as_deref())? {
            Some((group, account)) => (Some(account), format!("the group {group}")),
            None if named.is_some() => (named, GIVEN.into()),
            None => (None, "the default".into()),
        };
        let mut agent = match named.or_else(|| self.accounts.usual(project.as_deref()?)) {
            Some(name) if name.eq_ignore_ascii_case(SHELL) => Agent::named(SHELL, &self.machine.settings()),
            Some(name) if name == CHAT && new.local.is_some() => Agent::named(CHAT, &self.machine.settings()),
            name => self.machine.agent(name.as_deref(), &dir).await?,
        };
        if !agent.is_shell() && new.local.is_none() {
            agent = self.accounts.for_project(project.as_deref(), agent)?;
            self.budgets.require_room(project.as_deref()).await?;
        }
        if new.own_terminal && agent.driver == Driver::Acp && !agent.can(Ability::OwnTerminal) {
            return Err(Error::refused(format!("We know of no terminal UI of {}.", agent.label()))
                .hint("Start it without one, or add it to config.toml a second time without `acp`."));
        } else if new.own_terminal {
            agent = agent.in_own_terminal();
        }
        let mut label = agent.label().to_owned();
        if let Some(local) = &new.local {
            agent = agent.with_local(local, &self.serving(local).await?)?;
            agent.locate(&self.machine.surroundings_of(&agent).await, &dir)?;
            label.clone_from(&local.model);
        }
        agent.require_limits(false)?;
        let permissions = self.projects.permissions(project.as_deref(), &agent);
        let permissions = origin.as_ref().map_or(permissions, |origin| permissions.min(origin.ceiling));
        let billing = agent.billing_warning(&self.machine.surroundings_of(&agent).await).await;
        let mut record = SessionRecord {
            id: new_id().into(),
            group,
            args: new.args,
            dir_source,
            account_source,
            title: format!("{label} in {}", dir.file_name().unwrap_or(dir.as_os_str()).display()),
            titled: Titled::ByPlace,
            model: new.model,
            permissions,
            warning: billing.map(|it| it.to_string()).or(agent.permissions_warning(permissions)),
            driver: agent.driver,
            agent: agent.name,
            account: agent.account,
            local: new.local,
            critical: new.critical,
            sandboxed: new.sandbox,
            dir,
            project,
            ..SessionRecord::default()
        };
        if let Some(Origin { parent, depth, flows, .. }) = origin {
            record.flows = flows;
            (record.owes_parent, record.parent, record.depth) =
                (parent.is_some() && prompt.is_some(), parent, depth);
        }
        match new.title.filter(|title| !title.trim().is_empty()) {
            Some(title) => titles::by_hand(&mut record, &title),
            None => titles::by_prompt(&mut record, prompt.as_deref().unwrap_or_default()),
        }
        self.require_equipment(&record).await?;
        if new.worktree || new.branch.is_some() || new.base.is_some() {
            self.add_worktree(&mut record, Wish { branch: new.branch, base: new.base, work: None }).await?;
        }
        self.begin(record, prompt).await
    }

    /// With where it came from.
    fn folder_for(&self, new: &NewSession, group: Option<&str>) -> Result<(PathBuf, String)> {
        let settings = self.machine.settings();
        let (dir, source) = match (&new.dir, settings.inherited(group, |it| it.dir.clone()), &new.here) {
            (Some(dir), ..) => (dir.clone(), GIVEN.into()),
            (None, Some((group, dir)), _) => (self.machine.home.resolve(&dir), format!("the group {group}")),
            (None, None, Some(here)) => (here.clone(), "where it was started".into()),
            (None, None, None) => {
                return Err(
                    Error::usage("A session needs a folder.").hint("Give one, or a group that has one.")
                );
            }
        };
        Ok((self.projects.allowed_folder(&dir)?, source))
    }

    pub(crate) async fn start_errand(&self, title: String, errand: Errand) -> Result<Session> {
        // A CLI that is opened to sign in may ask to trust its folder, which is harmless in an empty one.
        let dir = self.machine.home.empty();
        files::create_private_dir(&dir).context(format!("create {}", dir.display()))?;
        let record = SessionRecord {
            title,
            agent: SHELL.into(),
            account: SHELL.into(),
            errand: Some(errand),
            dir,
            ..SessionRecord::default()
        };
        self.begin(record, None).await
    }

    pub(crate) async fn begin(&self, record: SessionRecord, prompt: Option<String>) -> Result<Session> {
        let id = if record.id == SessionId::default() { new_id().into() } else { record.id };
        let record = SessionRecord { id, created: Time::now(), ..record };
        let (id, _turn) = (record.id.clone(), self.turns.take(&record.id).await);
        self.launch(record, prompt.map(|text| (new_id().into(), text)), None).await?;
        self.view_if_started(&self.observe(&id).await?.record).await
    }

    /// The address of its server, if that has it. Asked for another, Ollama would download it.
    async fn serving(&self, LocalModel { server, model }: &LocalModel) -> Result<String> {
        let status = local::status(*server, self.machine.address_of(*server).await).await;
        match status.problem {
            Some(problem) => Err(problem),
            None if status.models.iter().any(|it| it == model || *it == format!("{model}:latest")) => {
                Ok(status.url)
            }
            None if status.models.is_empty() => {
                Err(Error::not_found(format!("{} has no models.", status.label))
                    .hint("Download one with it."))
            }
            None => Err(Error::not_found(format!("{} has no model `{model}`.", status.label))
                .hint(format!("It has {}.", listed(&status.models)))),
        }
    }
}

pub fn require_usable(args: &[String]) -> Result<()> {
    if args.iter().any(|it| it.contains('\0'))
        || args.iter().map(String::len).sum::<usize>() > MAX_ARGUMENT_BYTES
    {
        return Err(Error::usage("Arguments hold at most 100,000 bytes, and no NUL.").hint("Shorten them."));
    }
    Ok(())
}
