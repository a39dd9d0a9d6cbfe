//! What sets a worktree up and tears it down: the project's commands, and its repository's scripts. Those are read
//! from the user's checkout, never from an agent's worktree, and run only as they were when they were allowed.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use agentboard_model::{
    Change, Consent, Context, Error, Result, Script, Scripts,
    text::{counted, last_lines},
};
use agentboard_os::{command::Command, environment::Environment};
use agentboard_terminal::Spec;

use super::Projects;
use crate::{runs::with_output, sandboxes::Cell};

/// Of each kind, the first that exists counts.
const SETUP: [&str; 2] = [".agentboard/worktree-setup.sh", ".agent-deck/worktree-setup.sh"];
const TEARDOWN: [&str; 2] = [".agentboard/worktree-teardown.sh", ".agent-deck/worktree-destruction.sh"];
const TEARDOWN_LIMIT: Duration = Duration::from_secs(60);
const NEVER: &str = "never";

impl Projects {
    pub fn scripts(&self, name: &str) -> Result<Scripts> {
        Ok(self.scripts_of(&self.find(name)?.slug))
    }

    pub async fn consent(&self, name: &str, Consent { allow, version }: Consent) -> Result<Scripts> {
        let slug = self.find(name)?.slug;
        if allow && version != self.scripts_of(&slug).version {
            return Err(
                Error::refused("The scripts have changed since you read them.").hint("Read them again.")
            );
        }
        let answer = if allow { version } else { NEVER.into() };
        self.machine.config.set(&["projects", &slug], [("scripts", Some(answer.into()))])?;
        self.events.announce(Change::Settings).await;
        Ok(self.scripts_of(&slug))
    }

    pub(crate) fn awaits_consent(&self, slug: &str) -> bool {
        let Scripts { files, allowed, .. } = self.scripts_of(slug);
        !files.is_empty() && allowed.is_none()
    }

    pub(crate) fn require_answer(&self, slug: &str) -> Result<()> {
        if !self.awaits_consent(slug) {
            return Ok(());
        }
        Err(Error::refused("Its repository has set-up scripts that you have neither allowed nor denied.")
            .hint(format!("`agentboard project scripts {slug}` shows them.")))
    }

    /// A line for the shell.
    pub(crate) fn setup(&self, slug: &str) -> Result<Option<String>> {
        self.require_answer(slug)?;
        let steps: Vec<_> = self.allowed(slug, SETUP).into_iter().chain(self.settings(slug).setup).collect();
        Ok((!steps.is_empty()).then(|| steps.join(" || exit; ")))
    }

    /// Each step runs whatever comes of the other. `sandbox` is the home of the one that they run in. Returns what went wrong.
    pub(crate) async fn tear_down(
        &self,
        slug: &str,
        dir: &Path,
        environment: &Environment,
        sandbox: Option<PathBuf>,
    ) -> Vec<String> {
        let limit = self.machine.settings().checks.timeout_seconds.get().min(TEARDOWN_LIMIT);
        let mut notes = Vec::new();
        if self.awaits_consent(slug) {
            notes.push("Its repository's scripts are new or have changed, so none ran at teardown.".into());
        }
        let lines = self.settings(slug).teardown.into_iter().chain(self.allowed(slug, TEARDOWN));
        for line in lines.filter(|_| dir.exists()) {
            let spec = Spec { command: environment.sh_line(&line), dir: dir.into(), ..Spec::default() };
            let run = async {
                let (spec, environment) = match sandbox.clone() {
                    Some(home) => {
                        self.machine.enclose(self.cell(slug, home), None, spec, environment).await?
                    }
                    None => (spec, environment.clone()),
                };
                let output = Command::new(&spec.command[0], &environment, limit)
                    .args(&spec.command[1..])
                    .dir(dir)
                    .output()
                    .await;
                tokio::task::block_in_place(|| spec.tidy_up());
                output.context("start it")
            };
            let (how, output) = match run.await {
                Ok(output) if output.success() => continue,
                Ok(output) if output.status.is_some() => ("failed".into(), output.all_text()),
                Ok(output) => (
                    format!("did not finish within {}", counted(limit.as_secs() as usize, "second")),
                    output.all_text(),
                ),
                Err(cause) => ("could not be run".into(), cause.to_string()),
            };
            notes.push(with_output(
                &format!("The teardown command `{line}` {how}."),
                Some(&last_lines(&output, 20)),
            ));
        }
        notes
    }

    /// A sandbox for the project's commands. Its scripts are in the user's checkout, which that does not otherwise see.
    pub(crate) fn cell(&self, slug: &str, home: PathBuf) -> Cell {
        let scripts = [SETUP, TEARDOWN].into_iter().filter_map(|kind| self.script(slug, kind));
        Cell { readable: scripts.map(|(_, path)| path).collect(), ..Cell::at(home) }
    }

    fn allowed(&self, slug: &str, kind: [&'static str; 2]) -> Option<String> {
        let (_, path) = self.script(slug, kind).filter(|_| self.scripts_of(slug).allowed == Some(true))?;
        let is_executable = agentboard_os::files::is_executable(&path);
        Some(format!(
            "{}{}",
            if is_executable { "" } else { "sh -e " },
            shell_words::quote(&path.to_string_lossy())
        ))
    }

    fn scripts_of(&self, slug: &str) -> Scripts {
        let found = [SETUP, TEARDOWN].into_iter().filter_map(|kind| self.script(slug, kind));
        let found: Vec<_> = found.map(|(name, path)| (name, fs::read(path).unwrap_or_default())).collect();
        let digests = found.iter().map(|(name, bytes)| format!("{name} {}\n", agentboard_os::digest(bytes)));
        let version = agentboard_os::digest(digests.collect::<String>());
        let allowed = match self.settings(slug).scripts {
            Some(answer) if answer == NEVER => Some(false),
            answer => answer.filter(|answer| *answer == version).map(|_| true),
        };
        let script = |(name, bytes): &(&str, Vec<u8>)| Script {
            path: (*name).into(),
            text: String::from_utf8_lossy(bytes).into(),
        };
        Scripts { files: found.iter().map(script).collect(), version, allowed }
    }

    fn script(&self, slug: &str, kind: [&'static str; 2]) -> Option<(&'static str, PathBuf)> {
        let dir = self.dir(slug)?;
        kind.into_iter().map(|name| (name, dir.join(name))).find(|(_, path)| path.is_file())
    }
}
