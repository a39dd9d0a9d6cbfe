//! Accounts as work meets them: which a run or a session may use, and which are parked.

use std::{collections::HashMap, path::Path, sync::Arc};

use agentboard_agents::Agent;
use agentboard_journal::{Choice, RunRecord};
use agentboard_model::{
    ANY_REVIEWER, Account, AccountState, DEFAULT_ACCOUNT, Error, Result, Setback, Time, Trouble, Window,
    account_name, text::listed,
};
use parking_lot::Mutex;

use crate::{Events, Ledger, Machine};

/// For a built-in agent, unless the settings say otherwise.
const PER_ACCOUNT: usize = 2;

#[derive(Clone)]
pub struct Accounts {
    machine: Arc<Machine>,
    events: Events,
    ledger: Ledger,
    states: Arc<Mutex<HashMap<String, AccountState>>>,
}

impl Accounts {
    pub(crate) async fn open(machine: Arc<Machine>, events: Events, ledger: Ledger) -> Result<Self> {
        let states =
            events.journal.accounts().await?.into_iter().map(|state| (state.id.clone(), state)).collect();
        Ok(Self { machine, events, ledger, states: Arc::new(Mutex::new(states)) })
    }

    pub(crate) async fn resume(&self, name: &str) -> Result<Account> {
        let agent = Agent::find(name, &self.machine.settings())?;
        self.amend(&agent.account, |state, _| state.clear(Time::now())).await?;
        Ok(self.view(&agent, &[]))
    }

    pub(crate) async fn strike(&self, id: &str, setback: Setback, at: Time) -> Result<()> {
        self.amend(id, |state, windows| state.strike(setback, at, windows)).await
    }

    pub(crate) async fn signed_in(&self, id: &str) -> Result<()> {
        self.amend(id, |state, _| {
            if state.setback.as_ref().is_some_and(|setback| setback.trouble == Trouble::SignedOut) {
                state.clear(Time::now());
            }
        })
        .await
    }

    /// A turn on it has ended well.
    pub(crate) async fn serve(&self, id: &str, at: Time) -> Result<()> {
        self.amend(id, |state, windows| state.serve(at, windows)).await
    }

    pub(crate) fn view(&self, agent: &Agent, runs: &[RunRecord]) -> Account {
        let (settings, now, id) = (self.machine.settings(), Time::now(), agent.account.clone());
        let (state, windows, label) =
            (self.state(&id), self.ledger.book().windows(&id), agent.account_label());
        let usual =
            settings.queue.per_account.map(usize::from).or(agent.is_built_in().then_some(PER_ACCOUNT));
        let own = settings.accounts.get(&id).and_then(|own| own.parallel);
        Account {
            name: account_name(&agent.name, &id).into(),
            agent: agent.name.clone(),
            dir: agent.account_folder(),
            parallel: own.or(usual),
            has_own_limit: own.is_some(),
            running: runs.iter().filter(|run| run.busy_account() == Some(&id)).count(),
            parked: state.parked(&label, &windows, now),
            windows: state.current(windows, now),
            label,
            id,
        }
    }

    /// Those that a person would expect to see: of the agents that take any task, and of those in use.
    pub(crate) async fn in_use(&self, runs: &[RunRecord]) -> Vec<Account> {
        let settings = self.machine.settings();
        let projects = settings.projects.values().flat_map(|it| it.accounts.iter().chain(&it.agent));
        let mut named: Vec<&String> =
            projects.chain(&settings.queue.agent).chain(runs.iter().map(|run| &run.agent)).collect();
        named.sort();
        named.dedup();
        let mut accounts = Vec::new();
        for agent in Agent::all(&settings) {
            let own = agent.accounts(&settings);
            let is_used =
                own.len() > 1 || named.contains(&&agent.name) || self.state(&agent.name).setback.is_some();
            if is_used || (self.volunteers(&agent, None) && self.is_installed(&agent).await) {
                accounts.extend(own.iter().map(|agent| self.view(agent, runs)));
            }
        }
        accounts
    }

    /// The accounts of installed agents that take a project's tasks without being named.
    pub(crate) async fn pool(&self, project: &str) -> Vec<Agent> {
        let mut pool = Vec::new();
        for agent in Agent::on_all_accounts(&self.machine.settings()) {
            if self.volunteers(&agent, Some(project))
                && self.allows(Some(project), &agent)
                && self.is_installed(&agent).await
            {
                pool.push(agent);
            }
        }
        pool
    }

    /// Lists of the accounts that could run it. Each counts only while all in those before it are parked.
    pub(crate) fn choices(&self, run: &RunRecord, pool: &[Agent]) -> Vec<Vec<String>> {
        let settings = self.machine.settings();
        let own = self.allowed(Some(&run.task.project), &Agent::named(&run.agent, &settings));
        let own: Vec<String> = own.into_iter().map(|agent| agent.account).collect();
        // What another agent may do unasked was not weighed when an agent queued this.
        let may_change =
            run.ceiling.is_none() && (run.choice != Choice::Named || settings.queue.switch_agents);
        let others = pool
            .iter()
            .filter(|it| may_change && it.name != run.agent && it.require_limits(run.planning).is_ok());
        let others: Vec<String> = others.map(|agent| agent.account.clone()).collect();
        if run.choice == Choice::Any && run.given.is_none() {
            return vec![[own, others].concat()];
        }
        let has_one = run.given.is_some() || run.account != run.agent;
        vec![own.iter().filter(|id| has_one && **id == run.account).cloned().collect(), own, others]
    }

    /// The accounts that could review its work now, the likeliest first.
    pub(crate) async fn reviewers(&self, run: &RunRecord, name: &str) -> Result<Vec<Agent>> {
        let (project, settings) = (&run.task.project, self.machine.settings());
        let named = (name != ANY_REVIEWER).then(|| Agent::find(name, &settings)).transpose()?;
        let mut reviewers = match named {
            Some(agent) if agent.is_on_own_account() => {
                agent.require_limits(true)?;
                self.allowed(Some(project), &agent)
            }
            Some(agent) => self.require_allowed(Some(project), &agent).map(|()| vec![agent])?,
            None => Vec::new(),
        };
        // The one that is named may be the author.
        if reviewers.iter().all(|it| it.account == run.account) {
            reviewers = self.pool(project).await;
        }
        reviewers
            .retain(|it| it.account != run.account && it.require_limits(true).is_ok() && self.takes_runs(it));
        reviewers.sort_by_key(|it| it.name == run.agent);
        Ok(reviewers)
    }

    /// Why a run must leave the account that it works on, or cannot start on the one that its task names.
    pub(crate) fn objection(&self, run: &RunRecord) -> Option<Error> {
        let is_named = run.choice == Choice::Named && run.account != run.agent && run.given.is_none();
        if !(run.is_at_work() || is_named) {
            return None;
        }
        let agent = Agent::on(&run.agent, &run.account, &self.machine.settings());
        let gets_none =
            self.machine.settings().accounts.get(&run.account).is_none_or(|it| it.parallel == Some(0));
        self.require_allowed(Some(&run.task.project), &agent).err().or((run.is_waiting() && gets_none).then(
            || {
                Error::refused(format!(
                    "It names the account {}, which takes no tasks. Change that, or the task's agent.",
                    run.account
                ))
            },
        ))
    }

    /// The agent on the account that it has, or if the project rules that out and nobody named it, on another.
    pub(crate) fn for_project(&self, project: Option<&str>, agent: Agent) -> Result<Agent> {
        let other = || self.allowed(project, &agent).into_iter().next().filter(|_| agent.is_on_own_account());
        self.require_allowed(project, &agent).map(|()| agent.clone()).or_else(|error| other().ok_or(error))
    }

    /// The group that chooses the account for its work, and that account. It does unless the work names another
    /// agent, or an account of its own.
    pub(crate) fn of_group(
        &self,
        group: Option<&str>,
        named: Option<&str>,
    ) -> Result<Option<(String, String)>> {
        let settings = self.machine.settings();
        let Some((group, account)) = settings.inherited(group, |it| it.account.clone()) else {
            return Ok(None);
        };
        let named = named.map(|name| Agent::find(name, &settings).ok().filter(Agent::is_on_own_account));
        if named.as_ref().is_some_and(Option::is_none) {
            return Ok(None);
        }
        let own = Agent::find(&account, &settings).map_err(|error| Error {
            message: format!("The group {group} names the account `{account}`, which is not there."),
            ..error
        })?;
        Ok(named.flatten().is_none_or(|named| named.name == own.name).then(|| (group.clone(), own.account)))
    }

    /// The agent or account for work that names none: the project's, else the queue's, if the project may use it.
    pub(crate) fn default_of(&self, project: &str) -> Option<String> {
        let settings = self.machine.settings();
        let is_usable = |name: &&String| {
            // One that is unknown is reported when it is looked for.
            Agent::find(name, &settings).map_or(true, |agent| self.for_project(Some(project), agent).is_ok())
        };
        settings
            .projects
            .get(project)
            .and_then(|it| it.agent.as_ref())
            .into_iter()
            .chain(&settings.queue.agent)
            .find(is_usable)
            .cloned()
    }

    /// That, or else the agent of the first account on the project's list.
    pub(crate) fn usual(&self, project: &str) -> Option<String> {
        let first = self.listed(Some(project)).into_iter().find(|id| id != DEFAULT_ACCOUNT);
        self.default_of(project).or(first.map(|id| Agent::of_account(&id, &self.machine.settings()).name))
    }

    pub(crate) fn require_allowed(&self, project: Option<&str>, agent: &Agent) -> Result<()> {
        let Some(slug) = project.filter(|_| !self.allows(project, agent)) else { return Ok(()) };
        Err(Error::refused(format!("The project {slug} may not use the account {}.", agent.account_label()))
            .hint(format!(
                "It may use {}. `agentboard project set {slug} --accounts` changes that.",
                listed(&self.listed(project))
            )))
    }

    pub(crate) fn has_trouble(&self) -> bool {
        self.states.lock().values().any(|state| state.setback.is_some())
    }

    /// One of the project's that can answer a single question now, its usual one first.
    pub(crate) async fn askable(&self, project: &str) -> Option<Agent> {
        let mut pool = self.pool(project).await;
        let usual = self.default_of(project).map(|id| Agent::of_account(&id, &self.machine.settings()));
        pool.sort_by_key(|agent| usual.as_ref().is_none_or(|usual| usual.account != agent.account));
        pool.into_iter().find(|agent| self.can_ask(agent))
    }

    pub(crate) fn can_ask(&self, agent: &Agent) -> bool {
        agent.can_be_asked_once() && self.takes_runs(agent)
    }

    pub(crate) fn takes_runs(&self, agent: &Agent) -> bool {
        let account = self.view(agent, &[]);
        account.returns(Time::now()).is_none() && account.parallel != Some(0)
    }

    fn allowed(&self, project: Option<&str>, agent: &Agent) -> Vec<Agent> {
        agent.accounts(&self.machine.settings()).into_iter().filter(|it| self.allows(project, it)).collect()
    }

    fn allows(&self, project: Option<&str>, agent: &Agent) -> bool {
        let listed = self.listed(project);
        listed.is_empty()
            || listed.iter().any(|id| *id == agent.account || id == account_name(&agent.name, &agent.account))
    }

    fn listed(&self, project: Option<&str>) -> Vec<String> {
        project
            .and_then(|slug| Some(self.machine.settings().projects.get(slug)?.accounts.clone()))
            .unwrap_or_default()
    }

    /// Another agent might answer with a model of its maker's choosing, so it must be asked for.
    fn volunteers(&self, agent: &Agent, project: Option<&str>) -> bool {
        agent.log_format().is_some()
            || self.machine.settings().accounts.contains_key(&agent.account)
            || self.listed(project).contains(&agent.account)
    }

    async fn is_installed(&self, agent: &Agent) -> bool {
        agent.locate(&self.machine.surroundings_of(agent).await, Path::new("/")).is_ok()
    }

    fn state(&self, id: &str) -> AccountState {
        self.states
            .lock()
            .get(id)
            .cloned()
            .unwrap_or_else(|| AccountState { id: id.into(), ..AccountState::default() })
    }

    async fn amend(&self, id: &str, change: impl FnOnce(&mut AccountState, &[Window])) -> Result<()> {
        let (before, windows) = (self.state(id), self.ledger.book().windows(id));
        let state = {
            let mut states = self.states.lock();
            let state = states.entry(id.into()).or_insert(before.clone());
            change(state, &windows);
            state.clone()
        };
        if state == before { Ok(()) } else { self.events.commit(|batch| batch.account(&state)).await }
    }
}
