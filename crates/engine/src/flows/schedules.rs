//! Starting flows when they are due.

use agentboard_journal::Batch;
use agentboard_model::{
    Result, Time,
    calendar::Calendar,
    flow::{
        FlowDefinition, FlowInput, FlowState, explain,
        schedule::{Due, MOST_COUNTED, Schedule},
    },
    text::counted,
};

use super::{
    Flows, Mark, bears_on_files,
    files::runnable,
    mark_key,
    starting::{Occurrence, new_run},
};
use crate::events::{RETRY, sleep_until};

impl Flows {
    pub(super) async fn keep_schedules(self) {
        let mut listener = self.events.listen();
        loop {
            let mut deadlines = Vec::new();
            for file in self.files.all() {
                deadlines.extend(self.start_due(&file.name).await.unwrap_or_else(|error| {
                    tracing::warn!("The schedule of {} was not kept: {error}", file.name);
                    Some(Time::now() + RETRY)
                }));
            }
            tokio::select! {
                () = listener.until(bears_on_files) => {}
                () = sleep_until(deadlines.into_iter().min()) => {}
            }
        }
    }

    /// Returns when it is next due.
    async fn start_due(&self, name: &str) -> Result<Option<Time>> {
        let _turn = self.turns.take(name).await;
        let Ok(file) = self.files.get(name) else { return Ok(None) };
        let mut mark = self.arm(&file).await?;
        let Some(flow) = runnable(&file).ok().filter(|_| !mark.held) else { return Ok(None) };
        let mut deadlines = Vec::new();
        for (id, trigger) in &flow.triggers {
            let (Ok(Some(schedule)), Some(armed)) =
                (Schedule::of(trigger, Calendar::local()), mark.triggers.get_mut(id))
            else {
                continue;
            };
            let due = schedule.due(armed.last, Time::now());
            armed.last = due.as_ref().map_or(armed.last, |due| due.last);
            deadlines.extend(schedule.after(armed.last));
            if let Some(due) = due {
                self.deal_with(name, flow, id, &due, &mark).await?;
            }
        }
        Ok(deadlines.into_iter().min())
    }

    /// The mark moves in the same commit, so no time has two runs.
    async fn deal_with(
        &self,
        name: &str,
        flow: &FlowDefinition,
        trigger: &str,
        due: &Due,
        mark: &Mark,
    ) -> Result<()> {
        let (mut batch, cause) =
            (Batch::default(), format!("Due {}", explain::starts(&flow.triggers[trigger])));
        batch.mark(&mark_key(name), mark);
        let is_waiting = self.waiting(name).await?.iter().any(|it| it.cause.starts_with(&cause));
        if due.missed > 0 {
            let count =
                if due.missed + 1 >= MOST_COUNTED { "Many runs".into() } else { counted(due.missed, "run") };
            let rule = match (due.makes_up, due.runs) {
                (true, _) => "One run makes up for that, and counts as today's.",
                (false, true) => "The one that is due now runs.",
                (false, false) => "This trigger skips what it has missed.",
            };
            let mut missed = new_run(name, flow, &cause);
            missed.row.reason = format!(
                "Missed {} from {} on, while this machine slept or the flow could not run. {rule}",
                count.to_lowercase(),
                due.first.local_clock(Time::now())
            );
            (missed.row.state, missed.row.ended) = (FlowState::Missed, Some(Time::now()));
            batch.flow_run(&missed);
        }
        // One that is still waiting does for this time too.
        if !due.runs || is_waiting {
            batch.announce(agentboard_model::Change::Flows);
            return self.events.commit_batch(batch).await;
        }
        let input = FlowInput { trigger: Some(trigger.into()), ..FlowInput::default() };
        let cause = if due.makes_up { format!("{cause}, and late") } else { cause };
        self.enqueue(name, flow, Occurrence { id: None, cause, input, payload: None }, batch).await.map(drop)
    }
}
