//! An Agent, which is a task in the queue; and the pull request for its work.

use agentboard_journal::{Flag, RunRecord};
use agentboard_model::{
    Change, Error, NewPullRequest, NewTask, Phase, Result, Start, TaskName, TaskOptions, Time,
    conductor::Power,
    flow::{CHECKOUT, FlowInput, FlowRun, StepState},
    status::{Ending as Words, Turn},
    todo::Todo,
};

use super::{Ending, Step, shortened, stopped};
use crate::{TaskAddress, events::sleep_until, todos::StepTask};

impl Step<'_> {
    pub(super) async fn agent(&self) -> Result<Ending> {
        let task = match self.run.steps[self.id].task.clone() {
            Some(task) => task,
            None => self.queue().await?,
        };
        let (runs, mut listener) = (&self.flows.runs, self.flows.events.listen());
        let address = task.clone().into();
        loop {
            let run = runs.require_run(&address).await?;
            let patience = self.conductors_time(&run).filter(|end| Time::now() < *end);
            let state = match (run.phase, run.flag) {
                (Phase::Ready | Phase::Landing | Phase::Landed, _) => StepState::Passed,
                _ if patience.is_some() => StepState::Running,
                // At a dialog, a plan or a stall it goes on once a person has answered.
                (phase, flag)
                    if phase.is_over()
                        || matches!(flag, Some(Flag::Unfinished | Flag::Gate | Flag::Prerequisite)) =>
                {
                    StepState::Failed
                }
                _ => StepState::Running,
            };
            let news = run.summary.as_ref().filter(|_| state == StepState::Passed).unwrap_or(&run.reason);
            let line = format!("{}: {news}", task.id);
            self.amend(|step| (step.task, step.line) = (Some(task.clone()), shortened(&line))).await?;
            if state != StepState::Running {
                self.keep_words(&run).await.unwrap_or_else(|error| tracing::warn!("{error}"));
                return Ok((state, line));
            }
            tokio::select! {
                () = listener.until(|change| matches!(change, Change::Run { task: id, .. } if *id == task.id)) => {}
                () = sleep_until(patience) => {}
                () = self.stopped() => return runs.stop(&address).await.map(|()| stopped()),
            }
        }
    }

    /// Until when a conductor may answer the question with which its agent has stopped.
    fn conductors_time(&self, run: &RunRecord) -> Option<Time> {
        let asks = run.flag == Some(Flag::Unfinished) && !run.turn_failed && !run.phase.is_over();
        let settings = self.flows.machine.settings();
        let answering =
            settings.conductors.values().filter(|it| asks && it.powers().contains(&Power::Answer));
        answering
            .filter(|it| it.closeness(run.options.group.as_deref()).is_some())
            .map(|it| run.since + it.patience())
            .max()
    }

    /// Its run names this step, so a task that was queued just before a crash is found again.
    async fn queue(&self) -> Result<TaskName> {
        let (own, step) = (self.own, (self.run.row.id.clone(), self.id.to_owned()));
        let carrier =
            own.within.as_ref().filter(|it| *it != CHECKOUT).map(|other| self.task_of(other)).transpose()?;
        let project =
            carrier.as_ref().and_then(|it| it.project.clone()).map_or_else(|| self.project(), Ok)?;
        if let Some(run) =
            self.flows.runs.latest_in(&project).await?.iter().find(|run| run.step.as_ref() == Some(&step))
        {
            return Ok(run.task_name());
        }
        let issue = match (own.resolves, self.run.input.issue) {
            (Some(true), None) => return Err(Error::refused("This run is about no issue.")),
            (resolves, issue) => issue.filter(|_| resolves == Some(true)),
        };
        // An issue's task has its text already.
        let context = match issue {
            Some(_) => self.context(&FlowRun { input: FlowInput::default(), ..self.run.clone() }).await?,
            None => self.context(self.run).await?,
        };
        let prompt = own.prompt.as_deref().unwrap_or_default().trim();
        let (first, rest) = prompt.split_once('\n').unwrap_or((prompt, ""));
        let (title, description) = Todo { text: first.trim().into(), ..Todo::default() }
            .title_and_description(format!("{rest}\n\n{context}").trim());
        let options = TaskOptions {
            agent: own.agent.clone(),
            model: own.model,
            group: own.group.clone(),
            time_limit: own.minutes,
            worktree: Some(own.within.as_deref() != Some(CHECKOUT)),
            ..TaskOptions::default()
        };
        let task = NewTask {
            title,
            description,
            options,
            blocked_by: Vec::from_iter(carrier.map(|it| it.id)),
            start: Start::Queue,
            ..NewTask::default()
        };
        let issue = issue.map(|number| (number, &self.run.input));
        Ok(self.flows.todos.for_step(&self.caller(), &project, StepTask { task, step, issue }).await?.name())
    }

    async fn keep_words(&self, run: &RunRecord) -> Result<()> {
        let Some(session) = &run.session else { return Ok(()) };
        let words = match self.flows.sessions.record(session).await.map(|record| record.heard.turn) {
            Ok(Turn::Ended(Words::Said(words))) => words,
            _ => self.flows.sessions.read(session, 200, 0).await.map(|it| it.text).unwrap_or_default(),
        };
        self.keep(&[Some(words), run.output.clone()].into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
    }

    pub(super) async fn pull_request(&self) -> Result<Ending> {
        let has_passed = |id: &&String| self.run.steps[*id].state == StepState::Passed;
        let nearest = self.run.definition.agents_before(self.id).into_iter().rfind(has_passed);
        let of = self
            .own
            .of
            .as_ref()
            .or(nearest)
            .ok_or_else(|| Error::refused("No agent before it has finished its work."))?;
        let (runs, task) = (&self.flows.runs, self.task_of(of)?);
        let run = runs.require_run(&task).await?;
        if run.changed_files == Some(0) {
            return Ok((
                StepState::Skipped,
                format!("{} has changed nothing, so there is no pull request.", task.id),
            ));
        } else if self.run.stopping {
            return Ok(stopped());
        } else if !run.is_pushed() {
            runs.open_pull(
                &self.caller(),
                &task,
                NewPullRequest { draft: self.own.draft, ..NewPullRequest::default() },
            )
            .await?;
        }
        let run = runs.require_run(&task).await?;
        let Some(url) = run.pull.as_ref().map(|pull| pull.request.url.clone()) else {
            return Ok((StepState::Failed, format!("{} has no pull request. {}", task.id, run.reason)));
        };
        self.amend(|step| (step.task, step.url) = (Some(run.task_name()), Some(url.clone()))).await?;
        Ok((StepState::Passed, format!("{} is in {url}", task.id)))
    }

    pub(super) fn task_of(&self, step: &str) -> Result<TaskAddress> {
        let task = self.run.steps.get(step).and_then(|it| it.task.as_ref());
        task.cloned()
            .map(TaskAddress::from)
            .ok_or_else(|| Error::refused(format!("The step {step} has made no task in this run.")))
    }
}
