//! A run's loop. It starts what the join rule allows, and takes up the steps that were running when a daemon ended.

use std::collections::{HashMap, HashSet};

use agentboard_journal::Batch;
use agentboard_model::{
    Change, Error, FlowRunId, Notice, Occasion, Result, Time,
    conductor::waking,
    flow::{FlowRun, FlowState, FlowTrouble, StepKind, StepState, join, prompt},
    text::listed,
};
use tokio::task::JoinSet;

use super::{Flows, mark_key};
use crate::events::RETRY;

const WOKE: &str = "Woke the conductor";

impl Flows {
    pub async fn get_run(&self, id: &FlowRunId) -> Result<FlowRun> {
        self.events.journal.flow_run(id).await?.ok_or_else(|| {
            Error::not_found(format!("There is no run {id:.40} of a flow."))
                .hint("`agentboard flow runs NAME` shows a flow's last 50.")
        })
    }

    /// Ends its commands and stops its tasks, whose work is kept. Returns once that is done.
    pub async fn stop(&self, id: &FlowRunId) -> Result<FlowRun> {
        let mut listener = self.events.listen();
        let mut run = self.amend(id, |run| run.stopping |= run.row.state.is_open()).await?;
        self.drive(id);
        while run.row.state.is_open() {
            listener.until(|change| matches!(change, Change::FlowRun { run, .. } if run == id)).await;
            run = self.get_run(id).await?;
        }
        Ok(run)
    }

    pub(super) async fn start_waiting(self) {
        let mut listener = self.events.listen();
        loop {
            match self.start_what_has_room().await {
                Ok(()) => {
                    listener
                        .until(|it| matches!(it, Change::FlowRun { .. } | Change::Flows | Change::Settings))
                        .await
                }
                Err(_) => tokio::time::sleep(RETRY).await,
            }
        }
    }

    async fn start_what_has_room(&self) -> Result<()> {
        let (open, mut running) = (self.events.journal.open_flow_runs().await?, HashMap::<_, u32>::new());
        for row in open.iter().filter(|row| row.state == FlowState::Running) {
            *running.entry(&row.flow).or_default() += 1;
            self.drive(&row.id);
        }
        for row in open.iter().filter(|row| row.state == FlowState::Waiting) {
            let (run, running) = (self.get_run(&row.id).await?, running.entry(&row.flow).or_default());
            let is_off = || {
                self.files.get(&row.flow).is_ok_and(|file| file.definition.is_some_and(|it| !it.is_enabled()))
            };
            let reason = match run.input.trigger {
                _ if run.stopping => None,
                Some(_) if is_off() => self.amend(&row.id, |run| run.stopping = true).await.map(|_| None)?,
                Some(_) if self.machine.settings().queue.paused => Some("Waiting while all work is paused."),
                _ => (*running >= run.definition.parallel.unwrap_or(1))
                    .then_some("Waiting for an earlier run to end."),
            };
            *running += u32::from(reason.is_none());
            let wait_or_start = |run: &mut FlowRun| match reason {
                _ if run.row.state != FlowState::Waiting => {}
                Some(reason) => run.row.reason = reason.into(),
                None => run.row.state = FlowState::Running,
            };
            self.amend(&row.id, wait_or_start).await?;
        }
        Ok(())
    }

    fn drive(&self, id: &FlowRunId) {
        if !self.loops.lock().insert(id.clone()) {
            return;
        }
        let (flows, id) = (self.clone(), id.clone());
        tokio::spawn(async move {
            while let Err(error) = flows.follow(&id).await {
                tracing::warn!("The flow's run {id} is held up: {error}");
                tokio::time::sleep(RETRY).await;
            }
            flows.loops.lock().remove(&id);
        });
    }

    async fn follow(&self, id: &FlowRunId) -> Result<()> {
        let Some(run) = self.events.journal.flow_run(id).await?.filter(|run| run.row.state.is_open()) else {
            return Ok(());
        };
        self.wake_conductor(&run).await?;
        let (mut steps, mut taken) = (JoinSet::new(), HashSet::new());
        loop {
            let run = self.amend(id, advance).await?;
            for (step, _) in run
                .steps
                .iter()
                .filter(|(step, it)| it.state == StepState::Running && taken.insert((*step).clone()))
            {
                steps.spawn(self.clone().take_step(run.clone(), step.clone()));
            }
            match steps.join_next().await {
                Some(ended) => ended.map_err(|panic| Error::failed(panic.to_string()))??,
                None => return self.conclude(run).await,
            }
        }
    }

    async fn wake_conductor(
        &self,
        FlowRun { row, definition, input, woke, stopping, .. }: &FlowRun,
    ) -> Result<()> {
        let trigger = input
            .trigger
            .as_ref()
            .filter(|_| woke.is_none() && !stopping)
            .and_then(|id| definition.triggers.get_key_value(id));
        let Some((trigger, name)) = trigger.and_then(|(id, it)| Some((id, it.conductor_for(&input.sender)?)))
        else {
            return Ok(());
        };
        let woken = self
            .conductors
            .wake(name, row.id.as_str(), waking(&row.flow, trigger, &prompt::told(input)))
            .await;
        let line = woken.map_or_else(|error| error.to_string(), |_| format!("{WOKE} {name}."));
        self.amend(&row.id, |run| run.woke = Some(line)).await.map(drop)
    }

    /// The person is told first, and only once, so that a crash in between loses nothing.
    async fn conclude(&self, run: FlowRun) -> Result<()> {
        let states = run.states();
        let failed = join::unhandled(&run.definition, &states);
        let unwoken = run.woke.clone().filter(|line| !line.starts_with(WOKE));
        let causes = Vec::from_iter(
            failed.iter().map(|id| format!("{id}: {}", run.steps[*id].line)).chain(unwoken.clone()),
        );
        let last = run
            .steps
            .iter()
            .max_by_key(|(_, step)| step.ended)
            .map(|(id, step)| format!("{id}: {}", step.line));
        let (state, reason) = match () {
            () if run.stopping => (FlowState::Stopped, "It was stopped.".into()),
            () if causes.is_empty() => (FlowState::Passed, last.or(run.woke.clone()).unwrap_or_default()),
            () => (FlowState::Failed, causes.join(" ")),
        };
        // A task that has failed is in the inbox by itself.
        let mut is_untold = unwoken.is_some();
        for id in &failed {
            let task =
                run.steps[*id].task.clone().filter(|_| run.definition.steps[*id].kind == StepKind::Agent);
            is_untold |= match task {
                Some(task) => self.runs.require_run(&task.into()).await.is_err(),
                None => true,
            };
        }
        if state == FlowState::Failed && is_untold {
            let subject = if failed.is_empty() { String::new() } else { format!("At {}.", listed(&failed)) };
            let notice = Notice {
                subject,
                detail: reason.clone(),
                ..Notice::new(format!("The flow {} has failed", run.row.flow), run.path())
            };
            self.channels
                .send_once(&format!("failed/{}", run.row.id), self.channels.taking(Occasion::Failed), &notice)
                .await?;
            let stays = states.values().any(|state| *state == StepState::Unknown);
            self.note_trouble(&run.row.flow, FlowTrouble::new(reason.clone(), Some(&run.row.id), stays))
                .await?;
        } else if state == FlowState::Passed {
            self.change_trouble(&run.row.flow, |trouble| drop(trouble.take_if(|it| !it.stays))).await?;
        }
        self.amend(&run.row.id, |run| {
            (run.row.state, run.row.reason, run.row.ended) = (state, reason, Some(Time::now()))
        })
        .await
        .map(drop)
    }

    /// What has to stay is kept behind the news.
    pub(super) async fn note_trouble(&self, name: &str, new: FlowTrouble) -> Result<()> {
        self.change_trouble(name, |trouble| *trouble = Some(new.after(trouble.take()))).await
    }

    async fn change_trouble(&self, name: &str, change: impl FnOnce(&mut Option<FlowTrouble>)) -> Result<()> {
        let _turn = self.turns.take(name).await;
        let (mut mark, mut batch) = (self.mark(name).await?, Batch::default());
        let before = mark.trouble.clone();
        change(&mut mark.trouble);
        if mark.trouble != before {
            batch.mark(&mark_key(name), &mark).announce(Change::Flows);
        }
        self.events.commit_batch(batch).await
    }

    pub(super) async fn amend(&self, id: &FlowRunId, change: impl FnOnce(&mut FlowRun)) -> Result<FlowRun> {
        let _turn = self.turns.take(format!("run/{id}")).await;
        let before = self.get_run(id).await?;
        let mut run = before.clone();
        change(&mut run);
        if run != before {
            self.events.commit(|batch| batch.flow_run(&run)).await?;
        }
        Ok(run)
    }

    /// Returns once it has been told to stop.
    pub(super) async fn stopped(&self, id: &FlowRunId) {
        let mut listener = self.events.listen();
        while !self.get_run(id).await.is_ok_and(|run| run.stopping) {
            listener.until(|change| matches!(change, Change::FlowRun { run, .. } if run == id)).await;
        }
    }
}

fn advance(run: &mut FlowRun) {
    let mut states = run.states();
    let ready = join::advance(&run.definition, run.input.trigger.as_deref(), &mut states);
    for (id, step) in run.steps.iter_mut().filter(|(_, step)| step.state == StepState::Waiting) {
        step.state = match states[id] {
            _ if run.stopping => StepState::Stopped,
            _ if ready.contains(id) => StepState::Running,
            state => state,
        };
        step.started = (step.state == StepState::Running).then(Time::now);
    }
    let running = Vec::from_iter(
        run.steps.iter().filter(|(_, step)| step.state == StepState::Running).map(|(id, _)| id),
    );
    if !running.is_empty() {
        run.row.reason = format!("At {}.", listed(&running));
    }
}
