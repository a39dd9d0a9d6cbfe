//! A day of tasks, during which processes are killed and the disk fills; then an audit. `cargo xtask soak` runs it.
//!
//! The seed gives the tasks and the order of the mishaps. When each strikes is up to the machine.

mod audit;
mod day;
mod mishaps;
mod person;
mod plan;
mod processes;

use std::{env, net::TcpListener, path::PathBuf, process::Command, thread, time::Duration};

use agentboard_os::process::become_command;
use anyhow::{Result, ensure};
use clap::Parser;
use day::Day;
use fastrand::Rng;
use mishaps::Mishaps;
use person::Person;

/// Set once we have a namespace in which to mount a disk.
const INSIDE: &str = "SOAK_IS_INSIDE";
/// How often the person looks at the board.
const GLANCE: Duration = Duration::from_millis(500);

#[derive(Parser)]
pub struct Options {
    binary: PathBuf,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = 100)]
    tasks: usize,
    /// Give no task to a real CLI
    #[arg(long)]
    scripted_only: bool,
}

fn main() -> Result<()> {
    // An agent leaves this running, as it might a dev server.
    if env::args().nth(1).as_deref() == Some("listen") {
        TcpListener::bind(format!("127.0.0.1:{}", env::var("PORT")?))?.incoming().for_each(drop);
    }
    let options = Options::parse();
    if env::var_os(INSIDE).is_none() {
        let mut inside = Command::new("unshare");
        return Err(become_command(
            inside.args(["--map-root-user", "--mount"]).args(env::args_os()).env(INSIDE, "1"),
        )
        .into());
    }

    let mut random = Rng::with_seed(options.seed);
    let day = Day::begin(&options, &mut random)?;
    let (mut person, mut mishaps) = (Person::new(&day), Mishaps::new(&day, random));
    while person.is_busy() {
        mishaps.strike(person.progress())?;
        person.glance();
        thread::sleep(GLANCE);
    }
    mishaps.make_room()?;
    let faults = audit::run(&day, &mishaps.memory);
    println!(
        "Seed {}: {} in {} s.\n  {mishaps}",
        options.seed,
        person.outcome(),
        day.began.elapsed().as_secs()
    );
    person.nudges.iter().for_each(|(cause, count)| println!("  {count} × {cause}"));
    faults.iter().for_each(|fault| println!("  FAULT: {fault}"));
    if !faults.is_empty() {
        println!("  What the day left is in {}.", day.keep()?.display());
    }
    ensure!(faults.is_empty(), "the day did not end as it should");
    Ok(())
}
