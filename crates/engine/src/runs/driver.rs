//! A run's loop: take a step, then wait for whatever could make another worth taking.

use std::time::Duration;

use agentboard_git::Failure;
use agentboard_journal::{RunRecord, TaskRef};
use agentboard_model::{Change, Error, ErrorKind, Phase, Result, RunId, TaskId, Time};
use agentboard_os::files::is_full;
use agentboard_terminal::Holder;

use super::{Runs, record::Transitions};
use crate::{
    events::{RETRY, sleep_until},
    sessions::Observed,
};

/// A caller who wants the present waits this long for a step that is under way, then takes what there is.
const CATCH_UP_PATIENCE: Duration = Duration::from_secs(2);
/// For a task's file that could not be written, or a host that could not be told.
const CHORE_RETRY: Duration = Duration::from_secs(6);

const WAITS_FOR_ROOM: &str = "The disk is full. It carries on once there is room.";

pub enum Next {
    /// Take another step at once.
    Step,
    /// Changes to the run, its session, the settings or the vault always wake it.
    Wait(Wake),
}

#[derive(Default)]
pub struct Wake {
    pub at: Option<Time>,
    pub job: Option<Holder>,
    /// Also when any other run changes.
    pub other_runs: bool,
    /// Also when this task's run changes.
    pub task: Option<TaskId>,
}

/// A failure that reaches the loop fails or flags the run.
pub type Stepped<T = Next> = std::result::Result<T, Failure>;

impl Runs {
    pub(crate) fn ensure_loop(&self, run: &RunRecord) {
        if self.loops.lock().insert(run.id.clone()) {
            tokio::spawn(self.clone().drive(run.id.clone(), run.task.clone()));
        }
    }

    /// Has the run reflect what its agent is doing this moment.
    pub(crate) async fn catch_up(&self, run: &RunRecord) -> Result<()> {
        if !matches!(run.phase, Phase::Working | Phase::Blocked | Phase::Ready) {
            return Ok(());
        }
        let Ok(_turn) = tokio::time::timeout(CATCH_UP_PATIENCE, self.turn(&run.task)).await else {
            return Ok(());
        };
        self.follow(&mut self.load(&run.id).await?).await.map(drop)
    }

    async fn drive(self, id: RunId, task: TaskRef) {
        let (mut listener, mut stirrings) = (self.events.listen(), self.hosts.stirrings());
        loop {
            let turn = self.turn(&task).await;
            let (run, wake) = match self.step_or_fail(&id).await {
                Ok((run, _)) if has_no_loop(&run) => {
                    // Still in its turn, so that whoever changes the run next finds no loop, and starts one.
                    self.loops.lock().remove(&id);
                    return;
                }
                Ok((_, Next::Step)) => continue,
                Ok((run, Next::Wait(wake))) => (run, wake),
                Err(error) => {
                    tracing::warn!("{} (run {id}) could not move on: {error}", task.id);
                    drop(turn);
                    tokio::time::sleep(RETRY).await;
                    continue;
                }
            };
            drop(turn);
            let concerns_it = |change: &Change| match change {
                Change::Run { task: changed, .. } => {
                    wake.other_runs || *changed == task.id || wake.task.as_ref() == Some(changed)
                }
                Change::Session { session, .. } => run.sessions().any(|own| own == session),
                Change::Settings => true,
                Change::Task { .. } | Change::Vault => run.unwritten.is_some(),
                _ => false,
            };
            let job_ended = async {
                match &wake.job {
                    Some(job) => drop(job.ended().await),
                    None => std::future::pending().await,
                }
            };
            let chore_retry = run.has_chores().then(|| Time::now() + CHORE_RETRY);
            tokio::select! {
                () = listener.until(concerns_it) => {}
                () = job_ended => {}
                _ = stirrings.changed(), if run.host.is_some() => {}
                () = sleep_until(wake.at.into_iter().chain(chore_retry).min()) => {}
            }
        }
    }

    /// An error means that its agent could not be reached, or that not even a failure could be recorded.
    pub(super) async fn step_or_fail(&self, id: &RunId) -> Result<(RunRecord, Next)> {
        let mut run = self.load(id).await?;
        // Not being able to look at its agent, or to end it, is no fault of the run: that is tried again.
        self.tear_down(&mut run).await?;
        let agent = self.follow(&mut run).await?;
        run.warning.take_if(|warning| warning == WAITS_FOR_ROOM);
        let next = match self.step(&mut run, agent).await {
            Ok(next) => next,
            Err(failure) if failure.error.kind == ErrorKind::Unavailable => return Err(failure.error),
            Err(failure) if self.lacked_room(&run, &failure.error) => {
                run = self.load(id).await?;
                run.warning.get_or_insert(WAITS_FOR_ROOM.into());
                Next::Wait(Wake { at: Some(Time::now() + RETRY), ..Wake::default() })
            }
            Err(failure) => {
                match run.phase {
                    Phase::Preparing | Phase::Working => run.fail(failure.error, failure.output),
                    Phase::Checking | Phase::Landing => run.block_at_gate(failure),
                    _ => return Err(failure.error),
                }
                Next::Step
            }
        };
        self.save(&mut run).await.map(|()| (run, next))
    }

    /// Git has many words for it, so the disks are asked too.
    pub(super) fn lacked_room(&self, run: &RunRecord, error: &Error) -> bool {
        let worktree = run.workspace.as_ref().map(|workspace| workspace.path.as_path());
        error.is_full_disk()
            || [self.machine.home.root(), &run.repository].into_iter().chain(worktree).any(is_full)
    }

    async fn step(&self, run: &mut RunRecord, agent: Option<Observed>) -> Stepped {
        run.sandboxed |= self.machine.wants_sandbox(Some(&run.task.project), run.options.group.as_deref());
        run.sandboxed |= self.unlanded_carrier(run).await?.is_some_and(|carrier| carrier.sandboxed);
        self.end_stale_job(run).await?;
        self.follow_preview(run).await?;
        self.tend_visit(run).await;
        if run.phase == Phase::Ready && self.moves_on(run).await? {
            return Ok(Next::Step);
        }
        match run.phase {
            Phase::Preparing => self.prepare(run).await,
            _ if run.is_at_work() => match run.host.clone() {
                Some(host) => self.work_on_host(run, &host).await,
                None => self.work(run, agent).await,
            },
            Phase::Checking => self.check(run).await,
            Phase::Landing => self.land(run).await,
            _ if run.follows_pull() && run.teardown.is_none() => self.follow_pull(run, agent).await,
            Phase::Ready | Phase::Blocked => self.stop_when_idle(run, agent).await,
            _ if run.teardown.is_some() => Ok(Next::Step),
            _ => Ok(Next::Wait(Wake::default())),
        }
    }
}

/// The queue looks after waiting runs, and starts a loop for each that needs one.
fn has_no_loop(run: &RunRecord) -> bool {
    !run.is_unsettled() || (run.phase == Phase::Queued && !run.has_chores())
}
