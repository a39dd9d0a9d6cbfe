//! Forgetting old events, entries of the activity log and output: at the start, daily, and when the settings change.

use std::{fs, path::PathBuf, sync::Arc, time::Duration};

use agentboard_model::{Change, Result, Time};
use agentboard_terminal::Holder;
use tokio::task::block_in_place;

use crate::{Events, Machine, events::sleep_until};

const DAY: Duration = Duration::from_hours(24);

pub async fn forget_the_old(machine: Arc<Machine>, events: Events) {
    let mut listener = events.listen();
    loop {
        let retention = machine.settings().retention.clone();
        if let Err(error) = forget(&machine, &events).await {
            tracing::warn!("What is old was not forgotten: {error}");
        }
        tokio::select! {
            () = listener.until(|change| *change == Change::Settings && machine.settings().retention != retention) => {}
            () = sleep_until(Some(Time::now() + DAY)) => {}
        }
    }
}

async fn forget(machine: &Machine, events: &Events) -> Result<()> {
    let retention = &machine.settings().retention;
    let before = |days: u32| {
        (days > 0).then(|| Time::from_millis(Time::now().millis() - (DAY * days).as_millis() as i64))
    };
    if retention.log_days > 0 {
        let within =
            |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let owners = [machine.home.sessions(), machine.home.runs()].into_iter().flat_map(within);
        block_in_place(|| {
            owners.flat_map(within).for_each(|it| Holder::at(it).forget_output(DAY * retention.log_days))
        });
    }
    // A sandbox's home stays for its conversations, but what its tools have downloaded need not.
    let live = events.journal.live_sessions().await?;
    let homes =
        fs::read_dir(machine.home.sandboxes()).into_iter().flatten().flatten().map(|entry| entry.path());
    for home in homes
        .filter(|home| !live.iter().filter_map(|it| it.home_to_share()).any(|id| home.ends_with(id.as_str())))
    {
        block_in_place(|| {
            [".cache", ".npm"].iter().for_each(|cache| drop(fs::remove_dir_all(home.join(cache))))
        });
    }
    if let Some(time) = before(retention.event_days) {
        events.journal.forget_events(time).await?;
    }
    if let Some(time) = before(retention.activity_days) {
        events.journal.forget_activity(time).await?;
    }
    Ok(())
}
