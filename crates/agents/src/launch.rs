//! Finding an agent's program and building its command line.

use std::{
    env,
    path::{Path, PathBuf},
};

use agentboard_config::expand_tilde;
use agentboard_model::{Context, Error, Model, Permissions, Result};
use agentboard_os::{environment::Environment, files};

use crate::Agent;

/// Linux refuses a single argument of 128 KiB.
const MAX_ARGUMENT_BYTES: usize = 100_000;
const PROMPT: &str = "{prompt}";
const PROMPT_FILE: &str = "{prompt_file}";

/// The environment in which agents are looked for and run.
#[derive(Debug, Clone, Default)]
pub struct Surroundings {
    pub environment: Environment,
    /// Why the login shell's PATH is not part of it.
    pub login_shell_failure: Option<String>,
}

pub struct Launch<'a> {
    pub surroundings: &'a Surroundings,
    pub dir: &'a Path,
    /// A private folder for this launch's files.
    pub folder: &'a Path,
    /// The files that the session has been given, which its agent may read without asking.
    pub files: &'a Path,
    /// The agentboard binary, which hooks run.
    pub binary: &'a Path,
    pub model: Model,
    pub permissions: Permissions,
    /// The conversation to carry on.
    pub resume: Option<&'a str>,
    /// Carry it on as a new conversation, and leave that one as it is.
    pub fork: bool,
    /// Only one that [`Agent::takes_at_launch`].
    pub prompt: Option<&'a str>,
}

impl Agent {
    /// The user's surroundings, with this agent's own variables.
    pub fn surroundings(&self, users: &Surroundings) -> Surroundings {
        let mut surroundings = users.clone();
        for (name, value) in &self.settings.env {
            surroundings.environment.set(name, value);
        }
        surroundings
    }

    /// Its command, with the program's full path. `dir` is where a relative one starts.
    pub fn locate(&self, surroundings: &Surroundings, dir: &Path) -> Result<Vec<String>> {
        let environment = &surroundings.environment;
        let shell = || self.is_shell().then(|| vec![environment.shell().display().to_string()]);
        let mut command = self.settings.command.clone().or_else(shell).unwrap_or_default();
        let Some(program) = command.first_mut() else {
            return Err(Error::refused(format!("The agent `{}` has no command.", self.name)).hint(format!(
                "Give it one in config.toml: [agents.{}] command = [\"PROGRAM\"].",
                self.name
            )));
        };
        let found = which::which_in(expand_tilde(Path::new(program)), environment.get("PATH"), dir);
        *program = found.map_err(|_| self.missing(program, surroundings))?.display().to_string();
        Ok(command)
    }

    /// Whether this prompt goes on the command line. Otherwise it is typed in once the agent is ready.
    pub fn takes_at_launch(&self, prompt: &str) -> bool {
        self.has(PROMPT)
            || self.has(PROMPT_FILE)
            || (self.has_hooks() && self.as_text(prompt).len() <= MAX_ARGUMENT_BYTES)
    }

    pub async fn command_line(&self, launch: &Launch<'_>) -> Result<Vec<String>> {
        let command = self.locate(launch.surroundings, launch.dir)?;
        let model = match launch.model {
            Model::Light => self.settings.light.clone(),
            Model::Normal => None,
            Model::Heavy => self.settings.heavy.clone(),
        };
        let mut options = model.unwrap_or_default();
        let Some(cli) = self.cli else { return self.fill_in(command, options, launch) };
        match launch.permissions {
            Permissions::Ask => options.extend_from_slice(&cli.manifest().ask),
            Permissions::Edits => options.extend_from_slice(&cli.manifest().edits),
            Permissions::Own => {}
        }
        let mut line = cli.command_line(launch, command, options).await?;
        line.extend(launch.prompt.map(|prompt| self.as_text(prompt)));
        Ok(line)
    }

    /// A custom agent's command, with its options after the program and its placeholders filled.
    fn fill_in(
        &self,
        mut command: Vec<String>,
        options: Vec<String>,
        launch: &Launch,
    ) -> Result<Vec<String>> {
        let is_placeholder = |argument: &String| argument.contains(PROMPT) || argument.contains(PROMPT_FILE);
        let at = command.iter().position(|argument| argument == "--").unwrap_or(command.len());
        command.splice(at..at, options);
        let Some(prompt) = launch.prompt else {
            command.retain(|argument| !is_placeholder(argument));
            return Ok(command);
        };
        let file: PathBuf = launch.folder.join("prompt.md");
        if self.has(PROMPT_FILE) {
            files::write_private(&file, prompt).context("write the prompt's file")?;
        }
        if self.has(PROMPT) && (prompt.len() > MAX_ARGUMENT_BYTES || prompt.contains('\0')) {
            let error = format!("This prompt of {} bytes cannot be passed as an argument.", prompt.len());
            return Err(Error::refused(error).hint(format!(
                "An argument holds {MAX_ARGUMENT_BYTES} bytes and no NUL. Use {PROMPT_FILE} in the command of `{}`.",
                self.name
            )));
        }
        // The prompt goes in last, so that a placeholder's name inside it stays text.
        let fill =
            |argument: String| argument.replace(PROMPT_FILE, &file.to_string_lossy()).replace(PROMPT, prompt);
        Ok(command.into_iter().map(fill).collect())
    }

    fn has(&self, placeholder: &str) -> bool {
        !self.has_hooks()
            && self.settings.command.iter().flatten().any(|argument| argument.contains(placeholder))
    }

    fn missing(&self, program: &str, surroundings: &Surroundings) -> Error {
        let path = env::join_paths(surroundings.environment.path()).unwrap_or_default();
        let looked = match &surroundings.login_shell_failure {
            _ if program.contains('/') => "is not a program that can be run".into(),
            None => format!("is not in {}", path.display()),
            Some(failure) => {
                format!("is not in {} (your login shell could not add to that: {failure})", path.display())
            }
        };
        let setting = format!("give its full path as `command` under [agents.{}] in config.toml", self.name);
        let hint = match self.manifest() {
            Some(manifest) => format!("Install it with `{}`, or {setting}.", manifest.install),
            None => format!("Install it, or {setting}."),
        };
        Error::refused(format!("{} is not installed: `{program}` {looked}.", self.label())).hint(hint)
    }
}
