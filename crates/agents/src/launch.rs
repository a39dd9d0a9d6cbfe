//! Building an agent's command line.

use std::path::Path;

use agentboard_model::{Ability, Context, Driver, Error, Model, Permissions, Result};
use agentboard_os::{environment::Environment, files};
use serde_json::{Map, Value, json};

use crate::{
    Agent, Servers, Surroundings, acp,
    manifest::Switch,
    setup::{NAME, Server},
};

/// Linux refuses a single argument of 128 KiB, and Windows a whole command line of 32,767 characters.
const MAX_ARGUMENT_BYTES: usize = if cfg!(windows) { 12_000 } else { 100_000 };
const MCP_CONFIG: &str = "mcp.json";
const PROMPT: &str = "{prompt}";
const PROMPT_FILE: &str = "{prompt_file}";

pub struct Launch<'a> {
    pub surroundings: &'a Surroundings,
    pub dir: &'a Path,
    /// The main checkout of the repository that holds `dir`, or else `dir`.
    pub repository: &'a Path,
    /// A private folder for this launch's files.
    pub folder: &'a Path,
    /// The files that the session has been given, which its agent may read without asking.
    pub files: &'a Path,
    /// The agentboard binary, which hooks run.
    pub binary: &'a Path,
    /// The same by a path that outlasts an upgrade.
    pub lasting_binary: &'a Path,
    /// Our MCP server, for this session.
    pub server: &'a Server,
    /// The user's own that are on for it.
    pub servers: &'a Servers,
    /// The names of all of the user's own.
    pub declared_servers: &'a [&'a String],
    pub model: Model,
    pub permissions: Permissions,
    /// It may only read.
    pub planning: bool,
    pub conversation: Conversation<'a>,
    /// Only one that [`Agent::takes_at_launch`].
    pub prompt: Option<&'a str>,
    /// The prompt to use instead if the conversation turns out to be gone.
    pub afresh: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub enum Conversation<'a> {
    /// With the id from [`Agent::name_conversation`].
    New(Option<&'a str>),
    Resume(&'a str),
    /// Carries one on under a new id, and leaves it as it is.
    Fork {
        from: &'a str,
        to: &'a str,
    },
}

pub struct Program {
    pub command: Vec<String>,
    pub environment: Environment,
}

impl Agent {
    /// An id for a new conversation, if the agent can resume one but will not tell us its own.
    pub fn name_conversation(&self) -> Option<String> {
        (!self.reports() && self.can(Ability::Resume)).then(|| uuid::Uuid::new_v4().to_string())
    }

    /// Whether this prompt goes with the launch. Otherwise it is typed in once the agent is ready.
    pub fn takes_at_launch(&self, prompt: &str, resumes: bool) -> bool {
        // One that is slow to start may send the prompt before it has loaded the history.
        let is_too_early = resumes && self.manifest().slow_start;
        let has_argument = !self.manifest().prompt.is_empty() && !is_too_early;
        self.driver == Driver::Acp
            || self.command_holds_prompt()
            || (has_argument && self.as_text(prompt).len() <= MAX_ARGUMENT_BYTES)
    }

    pub fn command_holds_prompt(&self) -> bool {
        self.settings.command.iter().flatten().any(|argument| is_prompt(argument))
    }

    /// Refuses what the agent has no way to honour, where going on without it would be unsafe.
    pub fn require_limits(&self, planning: bool) -> Result<()> {
        let lacks = |what: &str, key: &str| {
            Err(Error::refused(format!(
                "{} cannot be {what}: we know of no arguments for that.",
                self.label()
            ))
            .hint(format!(
                "Choose another agent, or give them as `{key}` under [agents.{}] in config.toml.",
                self.name
            )))
        };
        if planning && !self.can(Ability::Plan) {
            lacks("started read-only", "plan")
        } else if !self.settings.denied_tools.is_empty() && !self.can(Ability::DenyTools) {
            lacks("denied tools", "deny")
        } else {
            Ok(())
        }
    }

    /// Warns when a built-in agent has no switch for these permissions.
    pub fn permissions_warning(&self, permissions: Permissions) -> Option<String> {
        (self.is_built_in() && permissions != Permissions::Own && self.switch(permissions).is_none()).then(|| {
            format!("{} has no switch for `permissions = \"{permissions}\"`, so it asks only what it usually does.", self.label())
        })
    }

    pub async fn program(&self, launch: &Launch<'_>) -> Result<Program> {
        self.require_limits(launch.planning)?;
        let (mut command, manifest) = (self.locate(launch.surroundings, launch.dir)?, self.manifest());
        let mut environment = launch.surroundings.environment.clone();
        command = self.tightened(command, launch);
        let options = self.options(launch, &mut environment);
        self.make_folders(launch).context("make the agent's folders")?;
        launch.write_servers()?;
        if self.settings.mcp.is_some() {
            let mut servers = self.server_entries(launch);
            servers.insert(NAME.into(), self.server_entry(launch.server));
            let config = json!({"mcpServers": servers}).to_string();
            files::write_private(&launch.folder.join(MCP_CONFIG), config).context("list our MCP server")?;
        }
        if self.driver == Driver::Acp {
            return Ok(Program { command: acp::bridged(self, launch, command, options)?, environment });
        }
        let is_own_line = !self.is_built_in() || self.command_holds_prompt();
        let at = command.iter().position(|argument| is_own_line && argument == "--").unwrap_or(command.len());
        command.splice(at..at, options);
        let mut program = Program { command, environment };
        if let Some(cli) = self.cli() {
            cli.equip(self, launch, &mut program).await?;
        }
        match launch.prompt {
            Some(prompt) if !is_own_line => {
                let prompt = self.as_text(prompt);
                program
                    .command
                    .extend(manifest.prompt.iter().map(|argument| argument.replace(PROMPT, &prompt)));
            }
            Some(prompt) => self.fill_in(&mut program.command, prompt, launch)?,
            None if is_own_line => program.command.retain(|argument| !is_prompt(argument)),
            None => {}
        }
        Ok(program)
    }

    /// All that comes between its command and its prompt.
    fn options(&self, launch: &Launch, environment: &mut Environment) -> Vec<String> {
        let (settings, manifest) = (&self.settings, self.manifest());
        let (conversation, id, new) = match launch.conversation {
            Conversation::New(id) => (&settings.start, id.unwrap_or_default(), ""),
            Conversation::Resume(id) => (&settings.resume, id, ""),
            Conversation::Fork { from, to } => (&manifest.fork, from, to),
        };
        let opening: Vec<&String> = match self.driver {
            Driver::Acp => manifest.protocol.iter().flat_map(|protocol| &protocol.args).collect(),
            _ => manifest.terminal.iter().chain(conversation.iter().flatten()).collect(),
        };
        let model = match launch.model {
            Model::Light => &settings.light,
            Model::Normal => &None,
            Model::Heavy => &settings.heavy,
        };
        // An agent that plans must not run commands unasked either.
        let switch = self.switch(if launch.planning { Permissions::Ask } else { launch.permissions });
        let permissions = if launch.planning { settings.plan.as_ref() } else { switch.map(|it| &it.args) };
        switch.iter().flat_map(|it| &it.env).for_each(|(name, value)| environment.set(name, value));

        let users = settings.args.iter().chain(model.as_ref().or(settings.normal.as_ref()));
        let users = self.tightened(users.flatten().cloned().collect(), launch);
        let lists = [Some(&users), permissions, Some(&manifest.files), settings.mcp.as_ref()];
        let fill = |argument: &String| {
            let lasting = launch.files.parent().unwrap_or(launch.files);
            argument
                .replace("{id}", id)
                .replace("{new}", new)
                .replace("{mcp_config}", &launch.folder.join(MCP_CONFIG).to_string_lossy())
                .replace("{files}", &launch.files.to_string_lossy())
                .replace("{folder}", &lasting.to_string_lossy())
        };
        let options = opening.into_iter().chain(lists.into_iter().flatten().flatten()).map(fill);
        options.chain(self.deny(environment)).collect()
    }

    /// The user's arguments, without any that would let a planning agent write.
    fn tightened(&self, mut arguments: Vec<String>, launch: &Launch) -> Vec<String> {
        let (loosening, mut has_values) = (&self.manifest().loosening, false);
        arguments.retain(|argument| {
            if !argument.starts_with('-') {
                return !has_values || is_prompt(argument);
            }
            let flag = argument.split('=').next();
            let listed = loosening.iter().find(|it| launch.planning && it.split('=').next() == flag);
            has_values = listed.is_some_and(|it| it.ends_with('=')) && !argument.contains('=');
            listed.is_none()
        });
        arguments
    }

    fn switch(&self, permissions: Permissions) -> Option<&'static Switch> {
        match permissions {
            Permissions::Ask => self.manifest().ask.as_ref(),
            Permissions::Edits => self.manifest().edits.as_ref(),
            Permissions::Own => None,
        }
    }

    fn deny(&self, environment: &mut Environment) -> Vec<String> {
        let tools = &self.settings.denied_tools;
        if tools.is_empty() {
            return Vec::new();
        }
        if let Some(variable) = &self.manifest().deny_variable {
            let denied: Map<_, _> = tools.iter().map(|tool| (tool.clone(), "deny".into())).collect();
            environment.set(variable, Value::from(denied).to_string());
        }
        let filled = |argument: &String| match argument.contains("{tool}") {
            true => tools.iter().map(|tool| argument.replace("{tool}", tool)).collect(),
            false => vec![argument.replace("{tools}", &tools.join(","))],
        };
        self.settings.deny.iter().flatten().flat_map(filled).collect()
    }

    fn make_folders(&self, launch: &Launch) -> std::io::Result<()> {
        files::create_private_dir(launch.files)?;
        self.make_account_folders(&launch.surroundings.environment)?;
        for cache in &self.manifest().caches {
            let cache = launch.dir.join(cache);
            if std::fs::create_dir(&cache).is_ok() {
                files::write(&cache.join(".gitignore"), "*\n")?;
            }
        }
        Ok(())
    }

    /// Puts the prompt in a command that the user wrote.
    fn fill_in(&self, command: &mut [String], prompt: &str, launch: &Launch) -> Result<()> {
        let (file, has) =
            (launch.folder.join("prompt.md"), |name| command.iter().any(|it| it.contains(name)));
        if has(PROMPT_FILE) {
            files::write_private(&file, prompt).context("write the prompt's file")?;
        }
        if has(PROMPT) && (prompt.len() > MAX_ARGUMENT_BYTES || prompt.contains('\0')) {
            let error = format!("This prompt of {} bytes cannot be passed as an argument.", prompt.len());
            return Err(Error::refused(error).hint(format!(
                "An argument holds {MAX_ARGUMENT_BYTES} bytes and no NUL. Use {PROMPT_FILE} in the command of `{}`.",
                self.name
            )));
        }
        for argument in command {
            // The prompt goes in last, so that a placeholder's name inside it stays text.
            *argument = argument.replace(PROMPT_FILE, &file.to_string_lossy()).replace(PROMPT, prompt);
        }
        Ok(())
    }
}

fn is_prompt(argument: &str) -> bool {
    argument.contains(PROMPT) || argument.contains(PROMPT_FILE)
}
