//! The triggers that we watch for: a task that finishes, an issue that opens, and a message in a channel.

use std::{collections::HashMap, time::Duration};

use agentboard_channels::Incoming;
use agentboard_journal::{Flag, RunRecord, is_recent};
use agentboard_model::{
    Change, IssueFilter, Phase, Result, Time,
    flow::{FlowInput, FlowTrigger, FlowTrouble, ISSUE_MINUTES, TaskEnding, TriggerKind},
};

use super::{
    Flows, bears_on_files,
    files::runnable,
    starting::{Occurrence, about_issue},
};
use crate::{
    TaskAddress,
    events::{RETRY, sleep_until},
};

/// A look or two may fail while the network is away.
const QUIET_FAILURES: u32 = 3;

/// A trigger that is on.
struct Watch {
    flow: String,
    id: String,
    trigger: FlowTrigger,
    project: Option<String>,
    since: Time,
}

impl Flows {
    async fn watches(&self, kinds: &[TriggerKind]) -> Result<Vec<Watch>> {
        let mut watches = Vec::new();
        for name in self.files.all().into_iter().map(|file| file.name) {
            let _turn = self.turns.take(&name).await;
            let Ok(file) = self.files.get(&name) else { continue };
            let (Ok(flow), mark) = (runnable(&file), self.arm(&file).await?) else { continue };
            let project =
                flow.project.as_ref().and_then(|name| self.projects.find(name).ok()).map(|it| it.slug);
            for (id, trigger) in
                flow.triggers.clone().into_iter().filter(|(_, it)| kinds.contains(&it.kind) && !mark.held)
            {
                let since = mark.triggers.get(&id).map(|armed| armed.since);
                watches.extend(since.map(|since| Watch {
                    flow: name.clone(),
                    id,
                    trigger,
                    project: project.clone(),
                    since,
                }));
            }
        }
        Ok(watches)
    }

    /// Only a failure of ours is an error.
    async fn set_off(&self, watch: &Watch, id: String, cause: String, input: FlowInput) -> Result<()> {
        match self
            .fire(&watch.flow, &watch.id, Occurrence { id: Some(id), cause, input, payload: None })
            .await
        {
            Err(error) if error.is_passing() => Err(error),
            _ => Ok(()),
        }
    }

    pub(super) async fn watch_tasks(self) {
        loop {
            if let Err(error) = self.follow_tasks().await {
                tracing::warn!("Finished tasks have set off no flow: {error}");
                tokio::time::sleep(RETRY).await;
            }
        }
    }

    /// Looks at every task, and then at those that change, until the flows do.
    async fn follow_tasks(&self) -> Result<()> {
        let mut changes = self.events.subscribe();
        let watches = self.watches(&[TriggerKind::Task]).await?;
        if !watches.is_empty() {
            for project in self.projects.named_or_all(None)?.items {
                for run in self.runs.latest_in(&project.slug).await? {
                    self.tell_of_task(&watches, &run, run.phase).await?;
                }
            }
        }
        let mut is_stale = false;
        // A phase that has passed is only in its event, so none that has come is left unread.
        while !(is_stale && changes.is_empty()) {
            match changes.recv().await {
                Ok(Change::Run { project, task, phase, .. }) if !watches.is_empty() => {
                    if let Ok(run) = self.runs.require_run(&TaskAddress::new(&project, &task)).await {
                        self.tell_of_task(&watches, &run, phase).await?;
                    }
                }
                change => is_stale |= change.as_ref().map_or(true, bears_on_files),
            }
        }
        Ok(())
    }

    async fn tell_of_task(&self, watches: &[Watch], run: &RunRecord, phase: Phase) -> Result<()> {
        let (ending, news) = match (phase, run.flag) {
            (Phase::Ready, _) => (TaskEnding::Ready, "is ready"),
            (Phase::Landed, _) => (TaskEnding::Done, "has landed"),
            (Phase::Failed, _) | (Phase::Blocked, Some(Flag::Unfinished | Flag::Gate)) => {
                (TaskEnding::Failed, "has failed")
            }
            _ => return Ok(()),
        };
        let is_meant = |watch: &&Watch| {
            [ending, TaskEnding::Any].contains(&watch.trigger.on.unwrap_or_default())
                && watch.project.as_ref().is_none_or(|project| *project == run.task.project)
                && run.since >= watch.since
                && is_recent(run.since)
        };
        for watch in watches.iter().filter(is_meant) {
            let commit =
                run.result.as_ref().or(run.commit.as_ref()).map(|commit| format!("Its commit is {commit}."));
            let text = [Some(format!("{} {news}. {}", run.task.id, run.reason)), run.summary.clone(), commit];
            let input = FlowInput {
                sender: run.agent.clone(),
                subject: run.title.clone(),
                text: Vec::from_iter(text.into_iter().flatten()).join("\n"),
                project: Some(run.task.project.clone()),
                task: Some(run.task_name()),
                chain: run.flows.clone(),
                ..FlowInput::default()
            };
            self.set_off(watch, format!("{}/{ending}", run.id), format!("{} {news}", run.task.id), input)
                .await?;
        }
        Ok(())
    }

    /// A forge cannot call us, so it is asked: at the start, and then every so many minutes.
    pub(super) async fn watch_issues(self) {
        let (mut listener, mut looks) = (self.events.listen(), HashMap::<_, (Time, u32)>::new());
        loop {
            let watches = self.watches(&[TriggerKind::Issue]).await;
            let mut deadlines = Vec::from_iter(watches.is_err().then(|| Time::now() + RETRY));
            for watch in watches.unwrap_or_default() {
                let (due, failures) =
                    looks.entry((watch.flow.clone(), watch.id.clone(), watch.since)).or_default();
                if *due <= Time::now() {
                    let looked = self.look_at_issues(&watch).await;
                    *failures = if looked.is_ok() { 0 } else { *failures + 1 };
                    *due = Time::now()
                        + Duration::from_mins(watch.trigger.minutes.unwrap_or(ISSUE_MINUTES).into());
                    if let (Err(error), QUIET_FAILURES) = (looked, *failures) {
                        let trouble =
                            FlowTrouble::new(format!("It cannot see the issues. {error}"), None, false);
                        let _ = self.note_trouble(&watch.flow, trouble).await;
                    }
                }
                deadlines.push(*due);
            }
            tokio::select! {
                () = listener.until(bears_on_files) => {}
                () = sleep_until(deadlines.into_iter().min()) => {}
            }
        }
    }

    async fn look_at_issues(&self, watch: &Watch) -> Result<()> {
        let project = self.projects.choose(watch.project.as_deref(), None)?.slug;
        let filter = IssueFilter { label: watch.trigger.label.clone(), ..IssueFilter::default() };
        for issue in self.todos.issues(&project, &filter).await?.into_iter().rev() {
            // The forge has only whole seconds.
            let is_new = issue.created + Duration::from_secs(1) > watch.since && is_recent(issue.created);
            if is_new && (!issue.outsider || watch.trigger.outsiders == Some(true)) {
                let (id, cause) =
                    (format!("{project}/{}", issue.number), format!("Issue #{} was opened", issue.number));
                self.set_off(watch, id, cause, about_issue(project.clone(), issue)).await?;
            }
        }
        Ok(())
    }

    pub(crate) async fn hear(
        &self,
        channel: &str,
        Incoming { id, user, subject, text, .. }: &Incoming,
    ) -> Result<()> {
        let watches = self.watches(&[TriggerKind::Ntfy, TriggerKind::Slack]).await?;
        for watch in watches.iter().filter(|watch| watch.trigger.channel.as_deref() == Some(channel)) {
            let input = FlowInput {
                sender: user.clone(),
                subject: subject.clone(),
                text: text.clone(),
                ..FlowInput::default()
            };
            self.set_off(watch, id.clone(), format!("A message in {channel}"), input).await?;
        }
        Ok(())
    }
}
