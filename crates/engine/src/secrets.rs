//! Secrets. `config.toml` has their names; their values are in the keychain, a variable or a command's output.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use agentboard_config::SecretSettings;
use agentboard_model::{
    Change, Context, Deed, Error, LogEntry, MAX_SECRET_BYTES, NewSecret, Result, Secret, Token,
    require_secret_name,
};
use agentboard_os::command::Command;
use parking_lot::Mutex;

use crate::{Events, Machine, flows::FlowFiles, turns::Turns};

/// A keychain or a password manager may ask to be unlocked.
const PATIENCE: Duration = Duration::from_secs(60);
/// Anyone's request for a webhook has its secret read.
const FAILURE_AGE: Duration = Duration::from_secs(30);
const LEAST_BYTES: usize = 4;

#[derive(Clone)]
pub struct Secrets {
    machine: Arc<Machine>,
    events: Events,
    flows: FlowFiles,
    turns: Turns,
    known: Arc<Mutex<HashMap<String, Known>>>,
}

struct Known {
    source: SecretSettings,
    value: Result<String>,
    read: Instant,
}

impl Secrets {
    pub(crate) fn new(machine: Arc<Machine>, events: Events, flows: FlowFiles) -> Self {
        Self { machine, events, flows, turns: Turns::default(), known: Arc::default() }
    }

    pub fn list(&self) -> Vec<Secret> {
        let (settings, flows) = (self.machine.settings(), self.flows.all());
        let view = |(name, source): (&String, &SecretSettings)| {
            let uses = flows.iter().filter(|file| {
                file.definition.iter().any(|flow| {
                    flow.steps.values().any(|step| !step.secrets_of([name]).is_empty())
                        || flow.triggers.values().any(|trigger| trigger.secret.as_ref() == Some(name))
                })
            });
            let channels = settings.channels.iter().filter(|(_, it)| it.secrets().any(|own| own == name));
            let used_by = uses
                .map(|it| format!("the flow {}", it.name))
                .chain(channels.map(|(it, _)| format!("the channel {it}")));
            Secret { name: name.clone(), source: described(source), used_by: used_by.collect() }
        };
        settings.secrets.iter().map(view).collect()
    }

    pub async fn save(
        &self,
        caller: &Token,
        name: &str,
        NewSecret { value, env, command }: NewSecret,
    ) -> Result<Secret> {
        require_secret_name(name)?;
        let (_turn, source) = (self.turns.take(name).await, SecretSettings { env, command });
        let was_stored = self.machine.settings().secrets.get(name) == Some(&SecretSettings::default());
        match (value, &source.env, &source.command) {
            (Some(value), None, None) => {
                let value = usable(name, &value)?;
                self.keychain(name, "store", move |entry| entry.set_password(&value)).await?;
            }
            (None, Some(_), None) | (None, None, Some(_)) => {
                self.read(name, &source).await?;
                if was_stored {
                    self.unstore(name).await?;
                }
            }
            _ => {
                return Err(
                    Error::usage("A secret has one source.").hint("Give a value, a variable or a command.")
                );
            }
        }
        self.machine.config.set_entry("secrets", name, &source)?;
        self.note(caller, Deed::SavedSecret, name, &source).await?;
        self.find(name)
    }

    pub async fn remove(&self, caller: &Token, name: &str) -> Result<Secret> {
        let (_turn, secret) = (self.turns.take(name).await, self.find(name)?);
        let source = self.source(name)?;
        if source == SecretSettings::default() {
            self.unstore(name).await?;
        }
        self.machine.config.set(&["secrets"], [(name, None)])?;
        self.note(caller, Deed::RemovedSecret, name, &source).await.map(|()| secret)
    }

    /// It is read again unless that was done within `age`.
    pub(crate) async fn value(&self, name: &str, age: Duration) -> Result<String> {
        let (_turn, source) = (self.turns.take(name).await, self.source(name)?);
        let is_fresh = |it: &&Known| {
            it.source == source
                && it.read.elapsed() < if it.value.is_ok() { age } else { age.min(FAILURE_AGE) }
        };
        if let Some(known) = self.known.lock().get(name).filter(is_fresh) {
            return known.value.clone();
        }
        let value = self.read(name, &source).await;
        self.known.lock().insert(name.into(), Known { source, value: value.clone(), read: Instant::now() });
        value
    }

    fn find(&self, name: &str) -> Result<Secret> {
        let missing = || no_such_secret(name).hint("`agentboard secret list` shows them.");
        self.list().into_iter().find(|it| it.name == name).ok_or_else(missing)
    }

    fn source(&self, name: &str) -> Result<SecretSettings> {
        self.machine.settings().secrets.get(name).cloned().ok_or_else(|| no_such_secret(name))
    }

    async fn note(&self, caller: &Token, deed: Deed, name: &str, source: &SecretSettings) -> Result<()> {
        self.known.lock().remove(name);
        let entry = LogEntry {
            detail: Some(format!("from {}", described(source))),
            ..LogEntry::new(caller.holder(), deed, name)
        };
        self.events.commit(|batch| batch.log(&entry).announce(Change::Settings)).await
    }

    async fn read(&self, name: &str, source: &SecretSettings) -> Result<String> {
        let environment = &self.machine.surroundings().await.environment;
        let value = match (&source.env, &source.command) {
            (Some(variable), _) => {
                environment.get(variable).map(|it| it.to_string_lossy().into_owned()).ok_or_else(|| {
                    Error::refused(format!(
                        "The daemon has no variable {variable:.100}, for the secret {name}."
                    ))
                    .hint("Set it, and run `agentboard daemon restart`.")
                })?
            }
            (None, Some(line)) => {
                let output =
                    Command::new(environment.sh(), environment, PATIENCE).args(["-c", line]).output().await;
                // What it printed may be the secret.
                output.context("run /bin/sh").map(|it| it.success().then(|| it.text()))?.ok_or_else(|| {
                    Error::refused(format!("The command of the secret {name} has failed."))
                        .hint("Run it by hand to see why. It has no terminal, and a minute.")
                })?
            }
            (None, None) => self.keychain(name, "read", |entry| entry.get_password()).await?,
        };
        usable(name, &value)
    }

    async fn unstore(&self, name: &str) -> Result<()> {
        self.keychain(name, "remove", |entry| match entry.delete_credential() {
            Err(keyring::Error::NoEntry) => Ok(()),
            other => other,
        })
        .await
    }

    async fn keychain<T: Send + 'static>(
        &self,
        name: &str,
        action: &str,
        act: impl FnOnce(keyring::Entry) -> keyring::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (home, user) = (&self.machine.home, name.to_owned());
        let service = if home.is_usual() {
            "agentboard".into()
        } else {
            format!("agentboard {}", home.root().display())
        };
        let work = tokio::task::spawn_blocking(move || act(keyring::Entry::new(&service, &user)?));
        let (cause, hint) = match tokio::time::timeout(PATIENCE, work).await {
            Ok(Ok(Ok(done))) => return Ok(done),
            Ok(Ok(Err(keyring::Error::NoDefaultStore))) => (
                "the daemon has found no keychain".into(),
                "Save a secret whose source is a variable or a command, in Settings or as in `agentboard secret set NAME --env VARIABLE`, and use it by that name. If there is a keychain, restart the daemon from your desktop.",
            ),
            Ok(Ok(Err(keyring::Error::NoEntry))) => {
                ("the keychain does not have it".into(), "Save it again.")
            }
            Ok(Ok(Err(cause))) => (cause.to_string(), "Unlock the keychain, and try again."),
            _ => ("the keychain did not answer".into(), "Unlock it, and try again."),
        };
        Err(Error::refused(format!("Could not {action} the secret {name}: {cause}.")).hint(hint))
    }
}

fn usable(name: &str, value: &str) -> Result<String> {
    let value = value.trim();
    if (LEAST_BYTES..=MAX_SECRET_BYTES).contains(&value.len()) && !value.contains('\0') {
        return Ok(value.into());
    }
    Err(Error::usage(format!("The secret {name} needs {LEAST_BYTES} bytes to 32 KiB of text."))
        .hint("Check what it was given."))
}

fn described(source: &SecretSettings) -> String {
    match (&source.env, &source.command) {
        (Some(variable), _) => format!("the variable {variable}"),
        (None, Some(_)) => "a command".into(),
        (None, None) => "the keychain".into(),
    }
}

pub(crate) fn no_such_secret(name: &str) -> Error {
    Error::not_found(format!("There is no secret {name:.100}."))
        .hint("`agentboard secret set NAME` saves one.")
}
