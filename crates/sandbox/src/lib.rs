//! Running a program with only some of the machine's files, each at its own path.
//!
//! Whatever a sandbox has written may be a link to anywhere. So nothing is written into its home from outside:
//! our own program runs first inside, and furnishes it.

mod bubblewrap;
mod container;
pub mod inside;
mod mounts;

use std::{path::Path, time::Duration};

use agentboard_config::{SandboxKind, SandboxSettings};
use agentboard_model::{Error, Result, text::one_line};
use agentboard_os::{command::Command, environment::Environment};
use inside::Furnishing;
pub use mounts::{Access, Mounts};

const START_PATIENCE: Duration = Duration::from_secs(60);

/// What every program is told. A trailing `*` matches any ending.
const USUAL_VARIABLES: &str = "PATH USER LOGNAME SHELL TZ LANG LANGUAGE LC_* TERM COLORTERM NO_COLOR SSL_CERT_* \
    NODE_EXTRA_CA_CERTS HTTP_PROXY HTTPS_PROXY NO_PROXY http_proxy https_proxy no_proxy AGENTBOARD_HOME";
/// What only the program that makes the sandbox needs.
const OUTER_VARIABLES: &str = "HOME XDG_* DBUS_SESSION_BUS_ADDRESS DOCKER_* CONTAINER_* CONTAINERS_*";

pub struct Sandbox<'a> {
    pub settings: &'a SandboxSettings,
    /// agentboard, among the mounts.
    pub binary: &'a Path,
    pub mounts: Mounts,
    pub furnishing: Furnishing,
    /// Those of the environment that the program gets, beside the usual ones.
    pub variables: Vec<String>,
    pub dir: &'a Path,
    pub terminal: bool,
}

pub struct Enclosed {
    pub command: Vec<String>,
    pub environment: Environment,
    /// To be run once the command has ended, however that came about. It may be empty.
    pub afterwards: Vec<String>,
}

impl Sandbox<'_> {
    /// Fails, with the cause, unless such a sandbox can start.
    pub async fn enclose(mut self, command: &[String], environment: &Environment) -> Result<Enclosed> {
        let is_passed = |name: &str| {
            let own = self.variables.iter().chain(&self.settings.variables).map(String::as_str);
            name != "HOME" && matches(name, own.chain(USUAL_VARIABLES.split_whitespace()))
        };
        let environment =
            environment.clone().without(|it| !is_passed(it) && !matches(it, OUTER_VARIABLES.split(' ')));
        let names = environment.iter().filter_map(|(name, _)| name.to_str().map(String::from));
        let (passed, outer) = names.partition::<Vec<_>, _>(|name| is_passed(name));
        self.furnishing.unset = outer;

        let maker = self.maker(&environment)?;
        let line = |furnishing: &Furnishing, terminal, command: &[String]| match self.settings.kind {
            SandboxKind::Bubblewrap => {
                (bubblewrap::line(&self, &maker, &environment, furnishing, command), Vec::new())
            }
            _ => container::line(&self, &maker, &environment, &passed, (furnishing, terminal), command),
        };
        let (trial, _) = line(&Furnishing::default(), false, &[]);
        let tried = Command::new(&trial[0], &environment, START_PATIENCE).args(&trial[1..]).output().await;
        let cause = match tried {
            Ok(output) if output.success() => {
                let (command, afterwards) = line(&self.furnishing, self.terminal, command);
                return Ok(Enclosed { command, environment, afterwards });
            }
            Ok(output) if output.status.is_some() => one_line(&output.all_text(), 400),
            Ok(_) => "it did not answer".into(),
            Err(cause) => cause.to_string(),
        };
        Err(cannot_start(&cause).hint(match self.settings.kind {
            SandboxKind::Bubblewrap => {
                "bubblewrap needs user namespaces. Allow those, or set `sandbox.kind` to docker or podman."
            }
            _ => "See that the engine runs, and that the image has been pulled and has a recent glibc.",
        }))
    }

    /// The program that makes it.
    fn maker(&self, environment: &Environment) -> Result<String> {
        let (name, package) = match self.settings.kind {
            SandboxKind::Bubblewrap => ("bwrap", "bubblewrap"),
            SandboxKind::Docker => ("docker", "Docker"),
            SandboxKind::Podman => ("podman", "Podman"),
        };
        if !cfg!(target_os = "linux") {
            return Err(
                cannot_start("that needs Linux").hint("Run it on a Linux host, or without a sandbox.")
            );
        } else if self.settings.kind != SandboxKind::Bubblewrap && self.settings.image.is_none() {
            return Err(
                cannot_start("it has no image").hint("Set `sandbox.image` to one with your project's tools.")
            );
        }
        environment.find(name).map(|path| text(&path)).ok_or_else(|| {
            cannot_start(&format!("`{name}` is not on PATH"))
                .hint(format!("Install {package}, or set another `sandbox.kind`."))
        })
    }
}

pub fn cannot_start(cause: &str) -> Error {
    Error::refused(format!("Its sandbox cannot start: {}.", cause.trim_end_matches('.')))
}

fn matches<'a>(name: &str, mut patterns: impl Iterator<Item = &'a str>) -> bool {
    patterns.any(|pattern| pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start)))
}

fn text(path: &Path) -> String {
    path.display().to_string()
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split_whitespace().map(String::from)
}
