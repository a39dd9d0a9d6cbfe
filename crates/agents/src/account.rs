//! An agent's accounts. Each is the same agent with another folder of settings, or other variables.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use agentboard_config::{Settings, expand_tilde};
use agentboard_model::{Error, Result, SHELL};
use agentboard_os::files::canonicalize;
use agentboard_os::{environment::Environment, files};

use crate::{Agent, is_built_in};

/// Has the account's folder, for an agent whose own variable for that we do not know.
const FOLDER_VARIABLE: &str = "AGENTBOARD_ACCOUNT_DIR";

impl Agent {
    /// By its exact name, on the account with this id.
    pub fn on(name: &str, account: &str, settings: &Settings) -> Self {
        let mut agent = Self { account: account.into(), ..Self::without_account(name, settings) };
        agent.lacks_account =
            account != name && Self::added_accounts(settings).all(|added| added != (account, name));
        agent.with_variables([], settings)
    }

    /// With these variables over its own, and its account's over those.
    #[must_use]
    pub fn with_variables(
        mut self,
        variables: impl IntoIterator<Item = (String, String)>,
        settings: &Settings,
    ) -> Self {
        self.settings.env.extend(variables);
        if let Some(own) = settings.accounts.get(&self.account).filter(|_| !self.lacks_account) {
            let variable = self.manifest().account_variable.as_deref().unwrap_or(FOLDER_VARIABLE);
            let folder =
                own.dir.as_deref().map(|dir| (variable.to_owned(), from_home(dir).display().to_string()));
            self.settings.env.extend(folder.into_iter().chain(own.env.clone()));
        }
        self
    }

    /// Whether one of these variables chooses its folder of settings.
    pub fn is_moved_by(&self, variables: &[(String, String)]) -> bool {
        variables.iter().any(|(name, _)| self.chooses_folder(name))
    }

    pub fn of_account(id: &str, settings: &Settings) -> Self {
        let agent =
            Self::added_accounts(settings).find(|(added, _)| *added == id).map_or(id, |(_, agent)| agent);
        Self::on(agent, id, settings)
    }

    /// Each agent on each of its accounts, its own first.
    pub fn on_all_accounts(settings: &Settings) -> Vec<Self> {
        Self::all(settings).into_iter().flat_map(|agent| agent.accounts(settings)).collect()
    }

    pub fn accounts(&self, settings: &Settings) -> Vec<Self> {
        let added = Self::added_accounts(settings).filter(|(_, agent)| *agent == self.name).map(|(id, _)| id);
        std::iter::once(self.name.as_str())
            .chain(added)
            .map(|id| Self::on(&self.name, id, settings))
            .collect()
    }

    /// The id and the agent of each account that is not an agent's own.
    pub(crate) fn added_accounts(settings: &Settings) -> impl Iterator<Item = (&str, &str)> {
        let named = settings.accounts.iter().filter_map(|(id, it)| Some((id.as_str(), it.agent.as_deref()?)));
        named.filter(|(id, agent)| !is_agent(id, settings) && is_agent(agent, settings))
    }

    /// What is wrong with the accounts in the settings.
    pub fn account_warnings(settings: &Settings) -> Vec<Error> {
        let warning = |(id, agent): (&String, Option<&str>)| {
            let cause = match agent {
                None if is_agent(id, settings) => return None,
                None => "names no `agent`".into(),
                Some(agent) if !is_agent(agent, settings) => format!("is for `{agent}`, which is no agent"),
                Some(agent) if agent != id && is_agent(id, settings) => {
                    "has the name of another agent".into()
                }
                Some(_) => return None,
            };
            Some(
                Error::failed(format!("The account `{id}` in config.toml {cause}."))
                    .hint("Correct or remove it."),
            )
        };
        settings.accounts.iter().map(|(id, it)| (id, it.agent.as_deref())).filter_map(warning).collect()
    }

    pub fn is_on_own_account(&self) -> bool {
        self.account == self.name
    }

    pub fn account_label(&self) -> String {
        if self.is_on_own_account() {
            self.label().into()
        } else {
            format!("{} ({})", self.account, self.label())
        }
    }

    /// Another folder gives it another sign-in.
    pub fn takes_account_folder(&self) -> bool {
        !self.is_built_in() || self.manifest().account_variable.is_some()
    }

    pub fn account_folder(&self) -> Option<PathBuf> {
        let variable = self.manifest().account_variable.as_deref().unwrap_or(FOLDER_VARIABLE);
        self.settings.env.get(variable).map(PathBuf::from)
    }

    /// Codex refuses a folder that does not exist, and only a folder that exists can be watched for logs.
    pub fn make_account_folders(&self, environment: &Environment) -> io::Result<()> {
        if let Some(folder) = self.account_folder().filter(|folder| !folder.exists()) {
            files::create_private_dir(&folder)?;
            for (name, text) in &self.manifest().account_files {
                files::write_private(&folder.join(name), text)?;
            }
        }
        let logs = self.log_folders(environment).into_iter().next();
        logs.filter(|folder| !folder.exists()).map_or(Ok(()), |folder| files::create_private_dir(&folder))
    }

    /// Copies a conversation into this account's folder, and returns its transcript there.
    pub fn take_conversation(&self, transcript: &Path, environment: &Environment) -> io::Result<PathBuf> {
        let unknown = || io::Error::other("we do not know where it keeps conversations");
        let (logs, to) = self
            .manifest()
            .logs
            .as_ref()
            .zip(self.log_folders(environment).into_iter().next())
            .ok_or_else(unknown)?;
        let from =
            transcript.ancestors().find(|folder| folder.file_name() == to.file_name()).ok_or_else(unknown)?;
        let there =
            |file: &Path| Ok::<_, io::Error>(to.join(file.strip_prefix(from).map_err(io::Error::other)?));
        // Two accounts may share one folder of conversations.
        if canonicalize(&to).ok() != Some(canonicalize(from)?) {
            for file in logs.format.companions(transcript, from).into_iter().chain([transcript.into()]) {
                copy_unless_behind(&file, &there(&file)?)?;
            }
        }
        there(transcript)
    }

    pub fn require_account(&self) -> Result<()> {
        if !self.lacks_account {
            return Ok(());
        }
        Err(Error::refused(format!("There is no account `{}` any more.", self.account))
            .hint("Add it again, or move on to another with `agentboard session switch-account`."))
    }
}

fn is_agent(name: &str, settings: &Settings) -> bool {
    name != SHELL && (is_built_in(name) || settings.agents.contains_key(name))
}

fn from_home(dir: &Path) -> PathBuf {
    expand_tilde(Path::new("~")).join(expand_tilde(dir))
}

/// A file there that is not the start of this one has been carried on by hand, and is set aside.
fn copy_unless_behind(from: &Path, to: &Path) -> io::Result<()> {
    let content = fs::read(from)?;
    match fs::read(to) {
        Ok(there) if there.starts_with(&content) => return Ok(()),
        Ok(there) if !content.starts_with(&there) => {
            fs::rename(to, to.with_added_extension(format!("{}.bak", agentboard_os::random_hex(4))))?
        }
        _ => to.parent().map_or(Ok(()), files::create_private_dir)?,
    }
    files::write_private(to, content)
}
