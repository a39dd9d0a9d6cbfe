use agentboard_model::{
    Result,
    scoreboard::Score,
    text::counted,
    usage::{Price, Prices, UsageFilter, UsageReport, UsageRow, dollars},
};
use clap::{Args, Subcommand, ValueEnum};

use super::{Context, connect};
use crate::output::{self, BOLD, DIM, PLAIN, Progress};

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Usage {
    #[command(subcommand)]
    command: Option<Command>,
    /// From the start of this date, or from this time
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// To the end of this date, or to this time
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// What each row is
    #[arg(long, default_value = "model")]
    by: By,
    /// Print a row for each day, session and model
    #[arg(long, value_parser = ["csv", "json"], value_name = "FORMAT", conflicts_with = "by")]
    export: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Show how each agent has done
    Scoreboard,
    /// List the prices behind the estimates, in dollars for a million tokens
    Prices {
        /// Fetch the latest first
        #[arg(long)]
        refresh: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum By {
    Model,
    Account,
    Project,
    Task,
    Session,
    Day,
}

impl Usage {
    pub fn run(self, context: &Context) -> Result<()> {
        let (client, filter) = (
            connect()?,
            UsageFilter { project: context.project.clone(), since: self.since, until: self.until },
        );
        match (self.command, self.export) {
            (Some(Command::Scoreboard), _) => {
                context.show(&client.overview(context.project())?.scoreboard, |it| scoreboard(it))
            }
            (Some(Command::Prices { refresh }), _) => context.show(&client.prices(refresh)?, prices),
            (None, Some(format)) => output::raw(&client.export_usage(&filter, &format)?),
            (None, None) => {
                let progress = Progress::new("Reading the agents' logs.");
                let report = client.usage(&filter)?;
                drop(progress);
                context.show(&report, |report| table(report, self.by));
            }
        }
        Ok(())
    }
}

fn table(report: &UsageReport, by: By) {
    let (heading, rows) = match by {
        By::Model => ("MODEL", &report.models),
        By::Account => ("ACCOUNT", &report.accounts),
        By::Project => ("PROJECT", &report.projects),
        By::Task => ("TASK", &report.tasks),
        By::Session => ("SESSION", &report.sessions),
        By::Day => ("DAY", &report.days),
    };
    let total = UsageRow { name: "All".into(), title: None, usage: report.total.clone() };
    let row = |UsageRow { name, title, usage }: &UsageRow| {
        let name = if name.is_empty() { format!("(no {})", heading.to_lowercase()) } else { name.clone() };
        let [input, read, written, output] =
            [usage.input_tokens, usage.cache_read_tokens, usage.cache_write_tokens, usage.output_tokens]
                .map(|count| (PLAIN, grouped(count)));
        let cost = format!("{}{}", usage.cost(), if usage.partial { " *" } else { "" });
        [(BOLD, name), input, read, written, output, (PLAIN, cost), (DIM, title.clone().unwrap_or_default())]
    };
    output::table(
        [heading, "INPUT", "CACHE READ", "CACHE WRITE", "OUTPUT", "COST", ""],
        rows.iter().chain([&total]).map(row),
    );
    output::hint(format!(
        "Costs are estimates at the API prices of {}. A plan is billed otherwise.",
        report.basis.prices_date
    ));
    if report.total.partial {
        output::hint("* Some calls have no final figures, so the true ones are higher.");
    }
    if report.basis.skipped_lines > 0 {
        output::hint(format!(
            "{} of the logs could not be read.",
            counted(report.basis.skipped_lines as usize, "line")
        ));
    }
}

fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

fn scoreboard(scores: &[Score]) {
    if scores.is_empty() {
        return output::hint("No task has run yet.");
    }
    let row = |it: &Score| {
        let unknown = if it.landed == 0 { "" } else { "unknown" };
        [
            (BOLD, it.agent.clone()),
            (if it.counts { PLAIN } else { DIM }, format!("{} of {}", it.passed, it.first_tries)),
            (PLAIN, it.landed.to_string()),
            (PLAIN, it.review_rounds.map_or(String::new(), |rounds| format!("{rounds:.1}"))),
            (PLAIN, it.cost_per_landed_usd.map_or(unknown.into(), dollars)),
        ]
    };
    output::table(
        ["AGENT", "PASSED FIRST TRY", "LANDED", "REVIEW ROUNDS", "COST PER LANDED"],
        scores.iter().map(row),
    );
}

fn prices(prices: &Prices) {
    let row = |(model, price): (&String, &Price)| {
        let [input, read, written, output] =
            [Some(price.input), price.cache_read, price.cache_write, Some(price.output)]
                .map(|it| (PLAIN, it.unwrap_or(price.input).to_string()));
        [(BOLD, model.clone()), input, read, written, output]
    };
    output::table(["MODEL", "INPUT", "CACHE READ", "CACHE WRITE", "OUTPUT"], prices.models.iter().map(row));
    output::hint(format!("Of {}. Your own go under [prices.models] in config.toml.", prices.date));
}
