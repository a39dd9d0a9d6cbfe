//! Our MCP server, as each CLI is told of one.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use agentboard_config::Home;
use agentboard_model::{Context, Error, Result, text::last_lines};
use agentboard_os::{
    command::{Command, Output},
    files,
};
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::write_with_folder;
use crate::{Agent, Surroundings};

pub const NAME: &str = "agentboard";
const LIMIT: Duration = Duration::from_secs(60);

/// How to start it.
pub struct Server {
    pub program: PathBuf,
    pub variables: BTreeMap<&'static str, String>,
}

/// How a CLI keeps a server for good: in a file that we edit, or through commands of its own.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Registration {
    /// JSON, perhaps with comments.
    file: Option<String>,
    /// Where that has its servers, if not under `mcpServers`.
    key: Option<String>,
    /// The command is one list with its arguments, and its variables are under `environment`.
    one_list: bool,
    /// What else an entry needs.
    pub extra: Map<String, Value>,
    /// What else ours needs.
    ours: Map<String, Value>,
    /// Where an entry has its URL, if it takes one.
    pub url_key: Option<String>,
    /// Arguments before the server's command. One with `{variable}` is repeated for each.
    add: Vec<String>,
    remove: Vec<String>,
    /// Arguments with which it exits 0 if it has the server, and prints its `command: `.
    get: Vec<String>,
}

impl Agent {
    /// The server as this CLI's JSON has one.
    pub(crate) fn server_entry(&self, Server { program, variables }: &Server) -> Value {
        let registration = self.manifest().server.as_ref();
        let extra =
            registration.into_iter().flat_map(|it| it.extra.clone().into_iter().chain(it.ours.clone()));
        let mut entry = Value::Object(extra.collect());
        let environment = if registration.is_some_and(|it| it.one_list) {
            entry["command"] = json!([program, "mcp"]);
            "environment"
        } else {
            (entry["command"], entry["args"]) = (json!(program), json!(["mcp"]));
            "env"
        };
        variables.iter().for_each(|(name, value)| entry[environment][name] = value.as_str().into());
        entry
    }

    /// None where we cannot tell. Without `asking`, its CLI is not run.
    pub async fn is_connected(&self, surroundings: &Surroundings, asking: bool) -> Option<bool> {
        let registration = self.manifest().server.as_ref().filter(|it| asking || it.file.is_some())?;
        Some(self.registered(registration, surroundings).await.ok()?.is_some_and(|it| is_ours(&it)))
    }

    pub(super) async fn is_connected_to(&self, home: &Home, surroundings: &Surroundings) -> bool {
        let Some(registration) = &self.manifest().server else { return false };
        let program = self.registered(registration, surroundings).await.ok().flatten();
        program.is_some_and(|it| Path::new(&it).starts_with(home.bin()))
    }

    /// Registers the server for when the CLI is opened by hand or, without one, takes that back. One that is
    /// there already stays as it is, with whatever the user has added to it.
    pub async fn connect(&self, server: Option<&Server>, surroundings: &Surroundings) -> Result<()> {
        let registration = self.manifest().server.as_ref().ok_or_else(|| {
            Error::refused(format!("We know of no way to register an MCP server with {}.", self.label()))
                .hint("Follow its own instructions. The server's command is `agentboard mcp`.")
        })?;
        match self.registered(registration, surroundings).await? {
            Some(program) if !is_ours(&program) => {
                return Err(Error::refused(format!(
                    "{} has another server called {NAME}, which runs `{program}`.",
                    self.label()
                ))
                .hint(
                    "Remove or rename that first. If it names a vault, give that as `vault` in config.toml.",
                ));
            }
            program if program.is_some() == server.is_some() => return Ok(()),
            _ => {}
        }
        if let Some(path) = self.registration_file(registration, surroundings)? {
            return edit(&path, registration.key(), server.map(|server| self.server_entry(server)));
        }
        let Some(Server { program, variables }) = server else {
            return self.require(surroundings, &registration.remove).await;
        };
        let filled = |argument: &String| match argument.strip_suffix("{variable}") {
            Some(flag) => variables.iter().map(|(name, value)| format!("{flag}{name}={value}")).collect(),
            None => vec![argument.clone()],
        };
        let command = [program.display().to_string(), "mcp".into()];
        self.require(
            surroundings,
            &registration.add.iter().flat_map(filled).chain(command).collect::<Vec<_>>(),
        )
        .await
    }

    /// The program of its server that has our name, if it has one.
    async fn registered(
        &self,
        registration: &Registration,
        surroundings: &Surroundings,
    ) -> Result<Option<String>> {
        if let Some(path) = self.registration_file(registration, surroundings)? {
            let servers = read(&path)?.1.object_value(registration.key());
            let entry = servers.and_then(|servers| servers.get(NAME)?.value()?.to_serde_value());
            return Ok(entry
                .map(|it| it["command"].as_str().or(it["command"][0].as_str()).unwrap_or_default().into()));
        }
        let output = self.ask(surroundings, &registration.get).await?;
        let program = |line: &str| Some(line.trim().split_once("ommand: ")?.1.to_owned());
        Ok(output.success().then(|| output.text().lines().find_map(program).unwrap_or_default()))
    }

    fn registration_file(
        &self,
        registration: &Registration,
        surroundings: &Surroundings,
    ) -> Result<Option<PathBuf>> {
        let path = |file: &String| {
            self.own_path(file, &surroundings.environment).ok_or_else(|| Error::refused("HOME is not set."))
        };
        registration.file.as_ref().map(path).transpose()
    }

    async fn require(&self, surroundings: &Surroundings, arguments: &[String]) -> Result<()> {
        let output = self.ask(surroundings, arguments).await?;
        if output.success() {
            return Ok(());
        }
        Err(Error::failed(format!(
            "{} did not change its servers: {}",
            self.label(),
            last_lines(&output.all_text(), 5)
        ))
        .hint("Open it by hand to see what is wrong."))
    }

    /// In an empty folder, so that no repository's settings count.
    async fn ask(&self, surroundings: &Surroundings, arguments: &[String]) -> Result<Output> {
        let (line, action) = (self.locate(surroundings, Path::new("/"))?, format!("run {}", self.label()));
        let empty = tempfile::tempdir().context(&action)?;
        let command = Command::new(&line[0], &surroundings.environment, LIMIT).dir(empty.path());
        command.args(&line[1..]).args(arguments).output().await.context(action)
    }
}

impl Registration {
    fn key(&self) -> &str {
        self.key.as_deref().unwrap_or("mcpServers")
    }
}

fn is_ours(program: &str) -> bool {
    Path::new(program).ends_with(agentboard_config::PROGRAM)
}

fn read(path: &Path) -> Result<(CstRootNode, CstObject)> {
    let text = files::read_if_present(path).context(format!("read {}", path.display()))?.unwrap_or_default();
    let root = CstRootNode::parse(text.trim_start_matches('\u{feff}'), &Default::default());
    let root = root.map_err(|cause| unusable(path, &cause.to_string()))?;
    let settings = root.object_value_or_create().ok_or_else(|| unusable(path, "it holds no object"))?;
    Ok((root, settings))
}

/// All else stays as it is, comments included.
fn edit(path: &Path, key: &str, entry: Option<Value>) -> Result<()> {
    let (root, settings) = read(path)?;
    let servers = settings
        .object_value_or_create(key)
        .ok_or_else(|| unusable(path, &format!("`{key}` is no object")))?;
    match entry {
        Some(entry) => drop(servers.append(NAME, input(entry))),
        None => servers.get(NAME).into_iter().for_each(|old| old.remove()),
    }
    write_with_folder(path, &root.to_string()).context(format!("write {}", path.display()))
}

fn input(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.into_iter().map(|(name, it)| (name, input(it))).collect())
        }
    }
}

fn unusable(path: &Path, cause: &str) -> Error {
    Error::failed(format!("Could not read {}: {cause}.", path.display())).hint("Correct it, then try again.")
}
