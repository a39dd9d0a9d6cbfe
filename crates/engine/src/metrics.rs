//! What a monitor asks: whether the daemon works, and its figures in Prometheus's text format.

use agentboard_model::{Result, VERSION};

use crate::Screens;

impl Screens {
    /// Fails unless the journal answers.
    pub async fn health(&self) -> Result<()> {
        self.events.probe().await
    }

    /// Only counts, so no series comes and goes, and none holds a user's text.
    pub async fn metrics(&self) -> Result<String> {
        let (tally, journal) = (self.tally().await?, &self.events.journal);
        let parked = self.queue.accounts().await?.iter().filter(|it| it.parked.is_some()).count();
        let down = self.channels.list().await?.iter().filter(|it| it.trouble.is_some()).count();
        let gauges = [
            ("inbox_items", "What needs a person.", tally.needs_you),
            (
                "approvals_pending",
                "Requests that wait for an answer.",
                self.sessions.approvals().await?.len(),
            ),
            ("working", "Tasks that run, and sessions without one that work.", tally.working),
            ("hosts_unreachable", "Hosts whose link is down.", tally.unreachable),
            ("tasks_queued", "Tasks that wait to start.", tally.queued),
            ("sessions_idle", "Sessions that wait for a message.", tally.idle),
            ("queue_paused", "1 while all work is paused.", self.machine.settings().queue.paused.into()),
            ("accounts_parked", "Accounts that cannot work.", parked),
            ("flow_runs_open", "Runs of flows that go on or wait.", journal.open_flow_runs().await?.len()),
            ("channels_down", "Channels that cannot send or listen.", down),
            (
                "channel_messages_waiting",
                "Messages that have yet to be sent.",
                journal.dispatches().await?.len(),
            ),
        ];
        let mut text =
            metric("build_info", "gauge", "The version.", &format!(r#"{{version="{VERSION}"}} 1"#));
        text += &metric(
            "events_total",
            "counter",
            "Changes of any kind.",
            &format!(" {}", journal.last_event().await?),
        );
        text.extend(gauges.map(|(name, help, count)| metric(name, "gauge", help, &format!(" {count}"))));
        Ok(text)
    }
}

fn metric(name: &str, kind: &str, help: &str, sample: &str) -> String {
    format!("# HELP agentboard_{name} {help}\n# TYPE agentboard_{name} {kind}\nagentboard_{name}{sample}\n")
}
