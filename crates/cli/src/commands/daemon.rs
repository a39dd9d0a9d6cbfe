use agentboard_client::Client;
use agentboard_config::{ConfigFile, Home};
use agentboard_model::{DaemonStatus, Error, Result, text::last_lines};
use agentboard_os::log::CappedLog;
use agentboard_server::Started;
use clap::Subcommand;

use super::{Context, connect, login};
use crate::output;

#[derive(Subcommand)]
pub enum Command {
    /// Start it in the background; other commands do this for you
    Start,
    /// Stop it; sessions keep running
    Stop,
    /// Stop it and start it again, with this terminal's environment
    Restart,
    /// Say whether it runs, and where; exit 1 if it does not
    Status,
    /// Run it in the foreground
    Run {
        /// Print one line of JSON for the client that started it
        #[arg(long, hide = true)]
        detached: bool,
        /// It is no failure if there is one already
        #[arg(long, hide = true)]
        at_login: bool,
    },
    /// Have it start when you log in
    Install,
    /// Take that back
    Uninstall,
    /// Print the OpenAPI schema of its HTTP API
    Schema,
    /// Print the end of its log
    Logs {
        /// How many lines
        #[arg(long, value_name = "N", default_value_t = 100)]
        lines: usize,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let status = match self {
            Self::Start => connect()?.daemon()?,
            Self::Restart => {
                // A daemon that could not come back is not stopped.
                let home = Home::locate()?;
                let settings = ConfigFile::open(home.config())?.settings();
                Home::port(&settings)?;
                agentboard_engine::storage::require_set(&home, Home::database(&settings)?.as_ref())?;
                Client::stop_daemon(drop)?;
                connect()?.daemon()?
            }
            Self::Status => {
                let stopped = || {
                    Error::failed("The daemon is not running.")
                        .hint("Start it with `agentboard daemon start`.")
                };
                Client::find(output::warn)?.ok_or_else(stopped)?.daemon()?
            }
            Self::Stop => {
                context.show(&Client::stop_daemon(output::warn)?, |stopped| match stopped {
                    Some(_) => output::say("Stopped the daemon. Sessions keep running."),
                    None => output::say("The daemon is not running."),
                });
                return Ok(());
            }
            Self::Run { detached: true, .. } => return run_detached(),
            Self::Run { at_login: true, .. } => return agentboard_server::run(&Home::locate()?, drop),
            Self::Run { .. } => return run_in_foreground(context),
            Self::Install => return login::install(context),
            Self::Uninstall => {
                let file = login::uninstall(&Home::locate()?.create()?)?;
                context.show(&serde_json::json!({"file": file}), |_| {
                    output::say("The daemon does not start when you log in.")
                });
                return Ok(());
            }
            Self::Schema => {
                output::raw(&format!("{:#}\n", serde_json::json!(agentboard_server::schema())));
                return Ok(());
            }
            Self::Logs { lines } => {
                let log = CappedLog::read(&Home::locate()?.daemon_log());
                context.show(&last_lines(&String::from_utf8_lossy(&log), lines), |log| output::say(log));
                return Ok(());
            }
        };
        context.show(&status, running);
        Ok(())
    }
}

fn run_in_foreground(context: &Context) -> Result<()> {
    let mut rival = None;
    agentboard_server::run(&Home::locate()?, |started| match started {
        Started::Here(status) => context.show(&status, running),
        Started::Elsewhere(status) => rival = Some(status),
    })?;
    rival.map_or(Ok(()), |DaemonStatus { pid, url, .. }| {
        Err(Error::refused(format!("This home already has a daemon, at {url} (process {pid})."))
            .hint("Stop it first with `agentboard daemon stop`."))
    })
}

fn run_detached() -> Result<()> {
    let tell = |verdict: Result<DaemonStatus>| output::raw(&format!("{}\n", serde_json::json!(verdict)));
    let started = |(Started::Here(status) | Started::Elsewhere(status))| tell(Ok(status));
    Home::locate()
        .and_then(|home| agentboard_server::run(&home, started))
        .inspect_err(|error| tell(Err(error.clone())))
}

fn running(DaemonStatus { pid, url, version, .. }: &DaemonStatus) {
    output::say(format!("agentboard {version} is running at {url} (process {pid})."));
}
