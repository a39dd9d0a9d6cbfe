//! Starting what runs for as long as the daemon does.

use std::{sync::Arc, time::Duration};

use agentboard_model::Result;
use agentboard_vault::Vault;
use tokio::{spawn, time::timeout};

use crate::{
    Engine, Machine, Runs, Sessions, chat::Chat, herald::Herald, listening::Listening, needs::Needs, storage,
    watchdog::Watchdog, watcher,
};

const CATCH_UP_PATIENCE: Duration = Duration::from_secs(3);

impl Engine {
    pub(crate) async fn start_loops(&self, vault: &Vault, needs: Needs) -> Result<()> {
        watcher::watch(&self.machine.home, vault, self.events.clone());
        self.hosts.start().await;
        self.sessions.resume().await?;
        self.machine.tidy();
        spawn(undo_rewrites(self.machine.clone()));
        self.start_work();
        // The first caller should see what happened while there was no daemon.
        let _ = timeout(CATCH_UP_PATIENCE, spawn(catch_up(self.sessions.clone(), self.runs.clone()))).await;
        self.flows.resume();
        self.start_telling(needs);
        Ok(())
    }

    fn start_work(&self) {
        let Self { machine, events, ledger, sessions, runs, tasks, .. } = self;
        spawn(ledger.clone().run());
        spawn(ledger.clone().keep_prices_fresh());
        spawn(self.queue.clone().run());
        spawn(sessions.clone().keep_to_budgets());
        spawn(sessions.clone().forget_removed());
        spawn(sessions.clone().discover_while_watched(self.screens.open.watch()));
        spawn(tasks.clone().tend_batches());
        spawn(runs.clone().forecast());
        spawn(self.rules.clone().watch());
        spawn(storage::forget_the_old(machine.clone(), events.clone()));
        spawn(Watchdog { events: events.clone(), sessions: sessions.clone(), runs: runs.clone() }.run());
        // This also makes the index, which the first caller is about to need.
        spawn(tasks.clone().tend_claims());
    }

    fn start_telling(&self, needs: Needs) {
        let Self { machine, events, channels, conductors, .. } = self;
        let chat = Chat {
            machine: machine.clone(),
            events: events.clone(),
            needs: needs.clone(),
            sessions: self.sessions.clone(),
            todos: self.todos.clone(),
            screens: self.screens.clone(),
            conductors: conductors.clone(),
        };
        let (machine, events, flows) = (machine.clone(), events.clone(), self.flows.clone());
        spawn(channels.clone().run());
        spawn(
            Listening {
                machine: machine.clone(),
                events: events.clone(),
                channels: channels.clone(),
                flows,
                chat,
            }
            .run(),
        );
        spawn(
            Herald { machine, events, needs, channels: channels.clone(), conductors: conductors.clone() }
                .run(),
        );
    }
}

async fn undo_rewrites(machine: Arc<Machine>) {
    for error in machine.git().await.undo_rewrites().await {
        tracing::warn!("A checkout may be left half changed: {error}");
    }
}

async fn catch_up(sessions: Sessions, runs: Runs) -> Result<()> {
    for session in sessions.live().await? {
        sessions.get(&session.id).await?;
    }
    for run in runs.unsettled().await? {
        runs.catch_up(&run).await?;
    }
    Ok(())
}
