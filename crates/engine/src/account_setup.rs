//! Adding, changing and removing accounts.

use std::path::{Path, PathBuf};

use agentboard_agents::Agent;
use agentboard_config::{Value, expand_tilde};
use agentboard_model::{
    Account, AccountChange, AgentChange, CHAT, Context, DEFAULT_ACCOUNT, Error, NewAccount, Result, SHELL,
    fields, text::listed,
};

use crate::Agents;

impl Agents {
    /// It gets the ground rules, and the skills and the server if the agent's own account has them.
    pub async fn add_account(&self, new: NewAccount) -> Result<Account> {
        let settings = self.machine.settings();
        let (name, own) = (fields::key("account", &new.name)?, Agent::find(&new.agent, &settings)?);
        let own = Agent::named(&own.name, &settings);
        if Agent::find(&name, &settings).is_ok()
            || [DEFAULT_ACCOUNT, "auto", SHELL, CHAT].contains(&name.as_str())
        {
            return Err(Error::refused(format!("The name `{name}` is taken."))
                .hint("Choose another, such as `work`."));
        }
        if let Some(bad) = new.env.iter().find(|(name, value)| {
            name.is_empty()
                || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
                || value.contains('\0')
        }) {
            return Err(
                Error::usage(format!("`{:.60}` cannot be a variable.", bad.0)).hint("Give NAME=VALUE.")
            );
        }
        let dir = self.folder_for(&name, &own, &new).await?;
        let env = (!new.env.is_empty()).then(|| new.env.iter().collect::<Value>());
        let values = [
            ("agent", Some(own.name.as_str().into())),
            ("dir", dir.map(|dir| dir.display().to_string().into())),
            ("env", env),
            ("parallel", new.parallel.map(|count| i64::from(count).into())),
        ];
        self.machine.config.set(&["accounts", &name], values)?;

        let agent = Agent::of_account(&name, &self.machine.settings());
        let environment = self.machine.surroundings_of(&agent).await.environment;
        if let Err(error) = agent.make_account_folders(&environment).context("create the account's folder") {
            return self.machine.config.set(&["accounts"], [(name.as_str(), None)]).and(Err(error));
        }
        let equipped = async {
            let surroundings = self.machine.surroundings_of(&own).await;
            let connected = own.is_connected(&surroundings, true).await.filter(|has| *has);
            let skills = own.has_skills(&surroundings.environment).filter(|has| *has);
            self.equip(&agent, &AgentChange { connected, skills }).await?;
            self.ground_rules().await
        };
        equipped.await.map_err(|error| Error {
            message: format!("The account is added. {}", error.message),
            ..error
        })?;
        self.accounts.resume(&name).await
    }

    pub fn change_account(&self, name: &str, AccountChange { parallel }: AccountChange) -> Result<Account> {
        let agent = Agent::find(name, &self.machine.settings())?;
        self.machine.config.set(
            &["accounts", &agent.account],
            [("parallel", parallel.map(|count| i64::from(count).into()))],
        )?;
        Ok(self.accounts.view(&agent, &[]))
    }

    /// Its folder, with its sign-in and conversations, stays.
    pub async fn remove_account(&self, name: &str) -> Result<Account> {
        let settings = self.machine.settings();
        let agent = Agent::find(name, &settings)?;
        let id = &agent.account;
        if agent.is_on_own_account() {
            return Err(Error::refused(format!("That is the own account of {}.", agent.label()))
                .hint(format!("`agentboard account limit {id} 0` gives it no tasks.")));
        }
        let projects =
            settings.projects.iter().filter(|(_, it)| it.accounts.iter().chain(&it.agent).any(|it| it == id));
        let sessions = self.sessions.live().await?.into_iter().filter(|session| session.account == *id);
        let users: Vec<String> = (projects.map(|(slug, _)| format!("the project {slug}")))
            .chain(sessions.map(|session| format!("the session {}", session.id)))
            .chain(settings.queue.agent.iter().filter(|it| *it == id).map(|_| "the queue".into()))
            .collect();
        if !users.is_empty() {
            return Err(Error::refused(format!("The account {id} is used by {}.", listed(&users)))
                .hint("Give each another first."));
        }
        // Nothing would know of its folder afterwards.
        let shares_folder =
            |other: &Agent| other.account != *id && other.account_folder() == agent.account_folder();
        if agent.account_folder().is_some() && !agent.accounts(&settings).iter().any(shares_folder) {
            let taken =
                agent.take_all_back(&self.machine.surroundings_of(&agent).await, &self.machine.home).await;
            taken.err().inspect(|error| tracing::warn!("{error}"));
        }
        let account = self.accounts.view(&agent, &[]);
        self.machine.config.set(&["accounts"], [(id.as_str(), None)]).map(|()| account)
    }

    async fn folder_for(&self, name: &str, own: &Agent, new: &NewAccount) -> Result<Option<PathBuf>> {
        let given = new
            .dir
            .as_deref()
            .map(str::trim)
            .filter(|dir| !dir.is_empty())
            .map(|dir| expand_tilde(Path::new(dir)));
        if !own.takes_account_folder() {
            return match given.is_some() || new.env.is_empty() {
                true => {
                    Err(Error::refused(format!("We know of no way to give {} a second folder.", own.label()))
                        .hint("Leave out the folder, and give the variables that choose its sign-in."))
                }
                false => Ok(None),
            };
        }
        let dir = given.unwrap_or(self.machine.home.accounts().join(name));
        if dir.is_relative() || dir.is_file() {
            return Err(Error::usage(format!("{} is not the full path of a folder.", dir.display()))
                .hint("Give one such as ~/.claude-work."));
        }
        for other in own.accounts(&self.machine.settings()) {
            let logs = other.log_folders(&self.machine.surroundings_of(&other).await.environment);
            if other.account_folder().as_deref().or_else(|| logs.first()?.parent()) == Some(&dir) {
                return Err(Error::refused(format!(
                    "{} is the folder of {}.",
                    dir.display(),
                    other.account_label()
                ))
                .hint("Each account needs its own."));
            }
        }
        Ok(Some(dir))
    }
}
