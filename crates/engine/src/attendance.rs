//! Whether anyone is using the daemon, so that it can stop when it is not wanted in the background.

use std::{sync::Arc, time::Duration};

use agentboard_journal::RunRecord;
use agentboard_model::{Change, Result, Time};
use tokio::sync::watch;

use crate::{Events, Flows, Machine, Phone, Runs};

/// A page that is loaded again, or a script between two commands, is back by then.
const GRACE: Duration = Duration::from_secs(5);

/// How many there are of something.
#[derive(Clone, Default)]
pub struct Count(watch::Sender<usize>);

/// It counts until it is dropped.
pub struct Counted(Count);

impl Count {
    pub fn enter(&self) -> Counted {
        self.0.send_modify(|count| *count += 1);
        Counted(self.clone())
    }

    pub(crate) fn watch(&self) -> watch::Receiver<usize> {
        self.0.subscribe()
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.0.send_modify(|count| *count -= 1);
    }
}

pub struct Attendance {
    pub(crate) machine: Arc<Machine>,
    pub(crate) events: Events,
    pub(crate) runs: Runs,
    pub(crate) flows: Flows,
    pub(crate) phone: Phone,
    /// Requests that are being answered, and screens that are open.
    pub clients: Count,
}

impl Attendance {
    /// Never returns while `background` is on.
    pub async fn until_unwanted(&self) {
        let (mut clients, mut listener) = (self.clients.watch(), self.events.listen());
        loop {
            if self.machine.settings().background.0 {
                listener.until(|change| *change == Change::Settings).await;
                continue;
            }
            let is_alone = *clients.borrow_and_update() == 0;
            let is_idle = is_alone && self.has_work().await.is_ok_and(|has_work| !has_work);
            tokio::select! {
                () = tokio::time::sleep(GRACE), if is_idle => return,
                _ = clients.changed() => {}
                () = listener.until(|_| true) => {}
            }
        }
    }

    async fn has_work(&self) -> Result<bool> {
        let runs = self.runs.unsettled().await?;
        Ok(!self.events.journal.live_sessions().await?.is_empty()
            || !runs.iter().all(RunRecord::only_awaits_person)
            || self.machine.settings().channels.values().any(|channel| !channel.users.is_empty())
            || self.events.journal.dispatches().await?.iter().any(|it| Time::now().since(it.due) < GRACE)
            || self.phone.doors().borrow().is_some()
            || self.flows.have_work().await?)
    }
}
