mod making;
mod print;

use agentboard_client::Client;
use agentboard_model::{
    Change, Error, ErrorKind, FlowRunId, Result,
    flow::{FlowChange, FlowDraft, FlowRun, FlowState, NewFlowRun},
};
use clap::{Args, Subcommand};

use super::{Context, connect, deadline, seconds, text_or_stdin};
use crate::output::{self, Progress};

#[derive(Subcommand)]
pub enum Command {
    /// List the flows, with what starts each and how its last run went
    List,
    /// Show one: its file, its problems and its webhooks' addresses
    Show { name: String },
    /// Say what it will do, what may fail, and how to improve it
    Explain { name: String },
    /// Run it now
    Run {
        name: String,
        /// Its steps get this as data; - reads standard input
        #[arg(long, allow_hyphen_values = true, conflicts_with = "issue")]
        text: Option<String>,
        /// The issue that it is about
        #[arg(long, value_name = "NUMBER")]
        issue: Option<u64>,
        /// An outsider's issue needs the version that `issue show` has printed
        #[arg(long, value_name = "VERSION", requires = "issue")]
        read: Option<String>,
        #[command(flatten)]
        waiting: Waiting,
    },
    /// List its last 50 runs
    Runs { name: String },
    /// Show each step of a run, or one step's output
    Log {
        name: String,
        step: Option<String>,
        /// Its id [default: the latest]
        #[arg(long)]
        run: Option<String>,
    },
    /// Stop its runs; the work of their tasks is kept
    Stop {
        name: String,
        /// Only this one
        #[arg(long)]
        run: Option<String>,
    },
    /// Let its triggers start it
    On { name: String },
    /// Let it run only by hand
    Off { name: String },
    /// Take it out of the inbox
    Dismiss { name: String },
    /// List the templates
    Templates,
    /// Make a flow from a template
    Add(making::Add),
    /// Have a model write or change a flow, and show that before it is saved
    Design(making::Design),
    /// Remove it, and stop its runs
    Remove { name: String },
}

#[derive(Args)]
pub struct Waiting {
    /// Wait for its end, and exit with 1 unless it has passed
    #[arg(long)]
    wait: bool,
    /// Give up waiting after so many seconds, with 124
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "wait")]
    timeout: Option<f64>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        let change = |name: &str, enabled, dismiss, said: &str| {
            client
                .change_flow(name, &FlowChange { enabled, dismiss })
                .map(|flow| context.show(&flow, |_| output::say(format!("{name} {said}."))))
        };
        match self {
            Self::List => context.show(&client.flows()?, |flows| print::table(flows)),
            Self::Show { name } => {
                let (file, url) = (client.flow_file(&name)?, client.daemon()?.url);
                context.show(&client.flow(&name)?, |flow| print::details(flow, &file, &url));
            }
            Self::Explain { name } => {
                let file = client.flow_file(&name)?;
                let checked = client.check_flow(&FlowDraft { text: file.text, definition: None })?;
                context.show(&checked.explanation, |it| print::explanation(it, &file.problems));
            }
            Self::Run { name, text, issue, read, waiting } => {
                let text = text.map(text_or_stdin).transpose()?.unwrap_or_default();
                let run = client.run_flow(&name, &NewFlowRun { text, issue, read })?;
                waiting.follow(context, client, run)?;
            }
            Self::Runs { name } => context.show(&client.flow_runs(&name)?, |runs| print::runs(runs)),
            Self::Log { name, step, run } => {
                let latest = || {
                    client
                        .flow_runs(&name)?
                        .into_iter()
                        .next()
                        .ok_or_else(|| Error::refused(format!("{name} has not run yet.")))
                };
                let id = run.map_or_else(|| latest().map(|it| it.id), |id| Ok(FlowRunId::from(id)))?;
                match step {
                    Some(step) => context.show(&client.step_output(&id, &step)?, |it| output::say(&it.text)),
                    None => context.show(&client.flow_run(&id)?, print::run),
                }
            }
            Self::Stop { name, run } => {
                // The latest first, so that none starts in the place of one that is stopped.
                let open = client
                    .flow_runs(&name)?
                    .into_iter()
                    .filter(|it| it.state.is_open() && run.as_ref().is_none_or(|id| it.id == (&**id).into()));
                let stopped = open
                    .map(|it| client.stop_flow_run(&it.id).map(|run| run.row))
                    .collect::<Result<Vec<_>>>()?;
                context.show(&stopped, |runs| {
                    if runs.is_empty() {
                        output::hint("There was no run to stop.")
                    } else {
                        print::runs(runs)
                    }
                });
            }
            Self::On { name } => change(&name, Some(true), false, "is on")?,
            Self::Off { name } => change(&name, Some(false), false, "is off, and runs only by hand")?,
            Self::Dismiss { name } => change(&name, None, true, "is not in the inbox now")?,
            Self::Templates => context.show(&client.flow_templates()?, |it| print::templates(it)),
            Self::Add(add) => add.run(context, &client)?,
            Self::Design(design) => design.run(context, &client)?,
            Self::Remove { name } => context.show(&client.remove_flow(&name)?, |file| {
                output::say(format!("Removed {name}."));
                output::hint(format!("Its file is kept as {}.", file.path));
            }),
        }
        Ok(())
    }
}

impl Waiting {
    pub fn follow(&self, context: &Context, mut client: Client, started: FlowRun) -> Result<()> {
        let (id, name) = (&started.row.id, &started.row.flow);
        let look = format!(
            "`agentboard flow log {name} --run {id}` shows its steps, and with a step's name its output."
        );
        if !self.wait {
            context.show(&started, |_| {
                output::say(format!("Started the run {id} of {name}."));
                output::hint(&look);
            });
            return Ok(());
        }
        let progress = Progress::new(&started.row.reason);
        let concerns_it = |change: &Change| matches!(change, Change::FlowRun { run, .. } if run == id);
        let ended = client.watch(deadline(self.timeout), concerns_it, |client| {
            let run = client.flow_run(id)?;
            progress.set(&run.row.reason);
            Ok((!run.row.state.is_open()).then_some(run))
        })?;
        drop(progress);
        let run = ended.ok_or_else(|| {
            Error::new(ErrorKind::TimedOut, format!("The run {id} has not ended yet.")).hint(&look)
        })?;
        context.show(&run, print::run);
        match run.row.state {
            FlowState::Passed => Ok(()),
            _ => Err(Error::failed(format!("{name} has not passed. {}", run.row.reason)).hint(look)),
        }
    }
}
