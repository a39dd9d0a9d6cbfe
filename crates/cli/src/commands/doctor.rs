use agentboard_client::Client;
use agentboard_model::{Error, Finding, Health, Result, VERSION, text::counted};
use anstream::println;

use super::Context;
use crate::output::{BAD, BOLD, GOOD, NEEDS_YOU, PLAIN, Progress, styled};

pub fn run(context: &Context) -> Result<()> {
    let progress = Progress::new("Asking git and the agents.");
    let findings = examine().unwrap_or_else(|error| vec![Finding::bad("daemon", Health::Problem, error)]);
    drop(progress);
    context.show(&findings, |findings| {
        let width = findings.iter().map(|finding| finding.subject.len()).max().unwrap_or(0);
        for Finding { subject, health, detail, fix } in findings {
            let mark = match health {
                Health::Good => styled(GOOD, "✓"),
                Health::Warning => styled(NEEDS_YOU, "!"),
                Health::Problem => styled(BAD, "✗"),
            };
            println!("{mark} {}  {}", styled(BOLD, format!("{subject:width$}")), styled(PLAIN, detail));
            fix.iter().for_each(|fix| println!("  {:width$}  {}", "", styled(PLAIN, fix)));
        }
    });
    match findings.iter().filter(|finding| finding.health == Health::Problem).count() {
        0 => Ok(()),
        count => Err(Error::failed(format!("Found {}.", counted(count, "problem")))),
    }
}

fn examine() -> Result<Vec<Finding>> {
    // Every warning is also a finding.
    let client = Client::connect(drop)?;
    let daemon = client.daemon()?;
    let first = if daemon.version == VERSION {
        Finding::good("daemon", format!("{VERSION}, at {}", daemon.url))
    } else {
        let stale = Error::failed(format!("It is version {}, and this is {VERSION}.", daemon.version));
        Finding::bad(
            "daemon",
            Health::Warning,
            stale.hint("Run `agentboard daemon restart`; sessions keep running."),
        )
    };
    Ok([vec![first], client.doctor()?].concat())
}
