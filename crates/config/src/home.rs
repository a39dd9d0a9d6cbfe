//! Where everything lives.

use std::{
    env,
    fs::{self, File},
    io::Read,
    path::{self, Path, PathBuf},
};

use agentboard_model::{Context, DaemonStatus, Error, Result};
use agentboard_os::files::canonicalize;
use agentboard_os::{files, lock};

use crate::{DATABASE_VARIABLE, Database, Settings};

#[derive(Debug, Clone)]
pub struct Home(PathBuf);

impl Home {
    /// `AGENTBOARD_HOME`, or `~/.agentboard`.
    pub fn locate() -> Result<Self> {
        let default = || env::home_dir().map(|user| user.join(".agentboard"));
        let root = Self::path_from_env("AGENTBOARD_HOME").or_else(default).ok_or_else(|| {
            Error::failed("Could not find your home folder.").hint("Set HOME or AGENTBOARD_HOME.")
        })?;
        Ok(Self(root))
    }

    pub fn at(root: PathBuf) -> Self {
        Self(root)
    }

    /// Makes the folder if it is missing. The result has no symbolic links in it, so its paths can be
    /// compared with those that git and the system report.
    pub fn create(&self) -> Result<Self> {
        let action = format!("create {}", self.0.display());
        if self.0.to_str().is_none() {
            return Err(Error::usage(format!("Could not {action}: its path is not UTF-8."))
                .hint("Set AGENTBOARD_HOME to another folder."));
        }
        files::create_private_dir(&self.0).context(&action)?;
        let home = canonicalize(&self.0).map(Self).context(&action)?;
        if !home.is_usual() && !home.mark().exists() {
            home.require_unoccupied()?;
            fs::write(home.mark(), "").context(action)?;
        }
        Ok(home)
    }

    /// It says that a folder other than the usual one has been made a home.
    fn mark(&self) -> PathBuf {
        self.0.join(".agentboard-home")
    }

    /// We tidy and delete under these names, so they must not be someone's own.
    fn require_unoccupied(&self) -> Result<()> {
        let welcome = [self.config(), self.ground_rules(), self.0.join("vault"), self.flows()];
        let taken =
            self.caches().into_iter().chain(self.data()).find(|it| it.exists() && !welcome.contains(it));
        // Another command may have made it a home just now.
        match taken.filter(|_| !self.mark().exists()) {
            Some(path) => Err(Error::refused(format!(
                "{} cannot be a home: {} is not ours.",
                self.0.display(),
                path.display()
            ))
            .hint("Set AGENTBOARD_HOME to a folder of its own.")),
            None => Ok(()),
        }
    }

    pub fn is_beside_the_usual(&self) -> bool {
        !self.is_usual()
            && env::home_dir().is_some_and(|user| Self(user.join(".agentboard")).journal().exists())
    }

    pub fn is_usual(&self) -> bool {
        env::home_dir().and_then(|user| canonicalize(user.join(".agentboard")).ok()).as_ref() == Some(&self.0)
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn config(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    /// They instruct agents, so they are not in the vault, which may be shared.
    pub fn ground_rules(&self) -> PathBuf {
        self.0.join("ground-rules.md")
    }

    /// The prices as they were last fetched.
    pub fn prices(&self) -> PathBuf {
        self.root().join("prices.json")
    }

    /// The folders of accounts that were given none.
    pub fn accounts(&self) -> PathBuf {
        self.root().join("accounts")
    }

    /// Where a model is asked one question.
    pub fn questions(&self) -> PathBuf {
        self.root().join("questions")
    }

    /// They run commands, so they are not in the vault.
    pub fn flows(&self) -> PathBuf {
        self.0.join("flows")
    }

    /// Each conductor's own folder.
    pub fn conductors(&self) -> PathBuf {
        self.0.join("conductors")
    }

    /// The pool of skills.
    pub fn skills(&self) -> PathBuf {
        self.0.join("skills")
    }

    /// The folders that have links into that.
    pub fn skill_links(&self) -> PathBuf {
        self.0.join("skill-links.json")
    }

    /// The index of conversations, which can always be made again.
    pub fn index(&self) -> PathBuf {
        self.0.join("index")
    }

    /// The groups that are folded in the terminal app, one on each line.
    pub fn folds(&self) -> PathBuf {
        self.0.join("folds")
    }

    pub fn journal(&self) -> PathBuf {
        self.0.join("journal.db")
    }

    /// It is there while the journal is in PostgreSQL.
    pub fn database_note(&self) -> PathBuf {
        self.0.join("journal-is-in-postgres")
    }

    /// The certificates that phones are shown.
    pub fn certificates(&self) -> PathBuf {
        self.0.join("certificates")
    }

    pub fn owner_token(&self) -> PathBuf {
        self.0.join("token")
    }

    pub fn daemon_lock(&self) -> PathBuf {
        self.0.join("daemon.lock")
    }

    /// The daemon's address. It is true only while the daemon holds a lock on this very file.
    pub fn daemon_address(&self) -> PathBuf {
        self.0.join("daemon.json")
    }

    pub fn daemon_log(&self) -> PathBuf {
        self.0.join("daemon.log")
    }

    pub fn sessions(&self) -> PathBuf {
        self.0.join("sessions")
    }

    /// The output of set-up commands and checks.
    pub fn runs(&self) -> PathBuf {
        self.0.join("runs")
    }

    /// The home of each session that has a sandbox.
    pub fn sandboxes(&self) -> PathBuf {
        self.0.join("sandboxes")
    }

    /// The repositories of the projects of other boards, for which this machine is a host.
    pub fn guests(&self) -> PathBuf {
        self.0.join("guests")
    }

    pub fn worktrees(&self) -> PathBuf {
        self.0.join("worktrees")
    }

    /// For programs that need a folder and have no work in it.
    pub fn empty(&self) -> PathBuf {
        self.0.join("empty")
    }

    pub fn locks(&self) -> PathBuf {
        self.0.join("locks")
    }

    /// Locked for as long as this agent, which is outside our sessions, runs.
    pub fn presence(&self, holder: &str) -> PathBuf {
        self.locks().join(format!("{}.presence", agentboard_model::text::slug(holder)))
    }

    pub fn sockets(&self) -> PathBuf {
        self.0.join("sockets")
    }

    pub fn bin(&self) -> PathBuf {
        self.0.join("bin")
    }

    /// A link to the latest daemon's build, for what is registered with other programs.
    pub fn current_build(&self) -> PathBuf {
        self.bin().join("current")
    }

    /// What can be made again: all that uninstalling deletes when the data is kept.
    pub fn caches(&self) -> Vec<PathBuf> {
        vec![
            self.bin(),
            self.index(),
            self.folds(),
            self.sockets(),
            self.locks(),
            self.empty(),
            self.questions(),
            self.daemon_address(),
            self.daemon_lock(),
        ]
    }

    /// The rest of what we put here, but for the accounts and the worktrees.
    pub fn data(&self) -> Vec<PathBuf> {
        let journal = ["db", "db-wal", "db-shm"].map(|ending| self.journal().with_extension(ending));
        let files = [
            self.config(),
            self.ground_rules(),
            self.prices(),
            self.owner_token(),
            self.skill_links(),
            self.database_note(),
        ];
        let logs = [self.daemon_log(), agentboard_os::log::older(&self.daemon_log())];
        let folders = [
            self.0.join("vault"),
            self.sessions(),
            self.runs(),
            self.skills(),
            self.flows(),
            self.conductors(),
            self.certificates(),
            self.sandboxes(),
            self.guests(),
        ];
        journal.into_iter().chain(files).chain(logs).chain(folders).chain([self.mark()]).collect()
    }

    pub fn vault_from_env() -> Option<PathBuf> {
        Self::path_from_env("AGENTBOARD_VAULT")
    }

    pub fn vault(&self, settings: &Settings) -> PathBuf {
        let configured = || settings.vault.as_deref().map(|path| self.resolve(path));
        Self::vault_from_env().or_else(configured).unwrap_or_else(|| self.0.join("vault"))
    }

    pub fn database_from_env() -> Result<Option<Database>> {
        let given = env::var(DATABASE_VARIABLE).ok().filter(|url| !url.is_empty());
        given.map(|url| url.parse()).transpose().map_err(|cause| {
            Error::usage(format!("{DATABASE_VARIABLE} cannot be used: {cause}.")).hint(
                "Percent-encode any / # ? or @ in the password. Without the variable, the journal is a file.",
            )
        })
    }

    /// None for the home's own file.
    pub fn database(settings: &Settings) -> Result<Option<Database>> {
        Ok(Self::database_from_env()?.or(settings.database.clone()))
    }

    /// None unless one has been chosen.
    pub fn port(settings: &Settings) -> Result<Option<u16>> {
        match env::var("AGENTBOARD_PORT").ok().filter(|port| !port.is_empty()) {
            None => Ok(settings.port),
            Some(port) => port.trim().parse().map(Some).map_err(|_| {
                Error::usage(format!("AGENTBOARD_PORT is `{port}`, which is not a port."))
                    .hint("Give a number up to 65535, or 0 for any free port.")
            }),
        }
    }

    /// A path as written in `config.toml`: `~` is the user's home, and a relative one starts here.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        self.0.join(expand_tilde(path))
    }

    /// The address that the last daemon recorded, and whether that daemon still runs.
    pub fn recorded_daemon(&self) -> Option<(DaemonStatus, bool)> {
        let mut file = File::open(self.daemon_address()).ok()?;
        let running = lock::is_held(&file);
        let mut text = String::new();
        file.read_to_string(&mut text).ok()?;
        Some((serde_json::from_str(&text).ok()?, running))
    }

    pub fn running_daemon(&self) -> Option<DaemonStatus> {
        self.recorded_daemon().filter(|(_, running)| *running).map(|(status, _)| status)
    }

    fn path_from_env(name: &str) -> Option<PathBuf> {
        let value = env::var_os(name).filter(|value| !value.is_empty())?;
        path::absolute(expand_tilde(Path::new(&value))).ok()
    }
}

pub fn expand_tilde(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), env::home_dir()) {
        (Ok(rest), Some(user)) => user.join(rest),
        _ => path.to_owned(),
    }
}
