//! Bringing a run's work back from its host, and ending its visit there. What cannot be done while the link is down
//! stays on the run's record, and is done when that is back.

use agentboard_hosts::Method;
use agentboard_journal::{Feedback, RunRecord, Visit};
use agentboard_model::{
    Error, ErrorKind, Phase, Result,
    host::{Collected, Host, VisitReport, visit_work},
    prompt,
    text::listed,
};

use super::{Runs, record::Transitions};
use crate::hosts::at;

const STILL_THERE: &str = "Some of its work has not come back from";

impl Runs {
    /// Links to the host now, and returns each task whose work has come from it since the last drain.
    pub async fn drain(&self, host: &str) -> Result<Vec<Collected>> {
        self.hosts.catch_up(host).await?;
        let mut collected = Vec::new();
        for run in self.placed_on(host).await? {
            let _turn = self.turn(&run.task).await;
            let mut run = self.load(&run.id).await?;
            if run.is_at_work() || run.owes_host() {
                run = self.step_or_fail(&run.id).await?.0;
            }
            if run.visit.as_mut().is_some_and(|visit| std::mem::take(&mut visit.is_untold)) {
                self.save(&mut run).await?;
                collected.push(Collected { task: run.task_name(), title: run.title, reason: run.reason });
            }
        }
        Ok(collected)
    }

    /// Nothing is changed on the host. With `force`, work that is still there is given up.
    pub async fn remove_host(&self, name: &str, force: bool) -> Result<Host> {
        let (host, mut placed) = (self.hosts.find(name)?, self.placed_on(name).await?);
        placed.retain(|run| {
            run.is_waiting() || run.holds_slot() || run.visit.as_ref().is_some_and(|it| it.is_open)
        });
        if !placed.is_empty() && !force {
            let ids = Vec::from_iter(placed.iter().map(|run| &run.task.id));
            return Err(Error::refused(format!("{name} has work that has not come back: {}.", listed(&ids)))
                .hint("Let it finish or stop it. With --force, what is there stays there."));
        }
        self.hosts.forget(name).await.map(|()| host)
    }

    async fn placed_on(&self, host: &str) -> Result<Vec<RunRecord>> {
        let mut runs = self.unsettled().await?;
        for project in self.projects.vault.projects()?.items {
            runs.extend(self.latest_in(&project.slug).await?.into_iter().filter(|run| !run.is_unsettled()));
        }
        runs.retain(|run| run.host.as_deref() == Some(host));
        Ok(runs)
    }

    /// Notes who works on it there and, once that agent has stopped, makes its changes in our worktree.
    pub(super) async fn take_report(
        &self,
        run: &mut RunRecord,
        host: &str,
        report: &VisitReport,
    ) -> Result<()> {
        let Some(mut visit) = run.visit.clone() else { return Ok(()) };
        self.hosts.recognise(host, &report.task, run.task_name()).await;
        (run.agent, run.account) = (report.agent.clone(), report.agent.clone());
        run.session = report.session.as_ref().map(|session| at(session, host));
        (visit.task, visit.seen) = (Some(report.task.clone()), report.since);
        run.visit = Some(visit.clone());
        if report.state.is_at_work() {
            return Ok(());
        }
        if report.work.is_some() {
            let (worktree, far) = (self.open_workspace(run).await?, self.far(host, &visit).await?);
            let work = self
                .over_link(host, worktree.repository().bring(&far, &visit_work(&visit.key)).await)
                .await?;
            let conflicts =
                worktree.merge_in(&format!("visits/{}/before", visit.key), &visit.common, &work).await?;
            if !conflicts.is_empty() {
                run.note(format!(
                    "What came from {host} conflicts with edits that were made here: {}.",
                    listed(&conflicts)
                ));
                run.feedback.push(Feedback { text: prompt::edit_conflicts(&conflicts), by_person: true });
                run.unmarked.extend(worktree.unmarked().await?);
            }
            (visit.common, visit.is_untold) = (work, true);
        }
        // Whether or not its edits have arrived there, they are still among our files.
        run.visit = Some(Visit { is_open: false, edits: None, ..visit });
        Ok(())
    }

    /// Ends its agent, if that may be at work, and collects what it has done. The visit stays open unless that succeeds.
    pub(super) async fn recall(&self, run: &mut RunRecord) -> Result<()> {
        let (Some(host), Some(visit)) = (run.host.clone(), run.visit.as_ref().filter(|it| it.is_open)) else {
            return Ok(());
        };
        let path = format!("visits/{}/recall", visit.key);
        let recalled = async {
            let report = self.hosts.api(&host)?.call(Method::POST, &path, &()).await?;
            self.take_report(run, &host, &report).await
        };
        let recalled = recalled.await;
        let has_failed_by = |kind| recalled.as_ref().is_err_and(|error| error.kind == kind);
        let (is_away, is_gone) = (has_failed_by(ErrorKind::Unavailable), has_failed_by(ErrorKind::NotFound));
        for visit in run.visit.iter_mut() {
            (visit.is_recalled, visit.is_unreachable) = (is_away, is_away);
            visit.is_open &= !is_gone;
        }
        run.warning.take_if(|warning| warning.starts_with(STILL_THERE));
        let still_there = |Error { kind, message, hint }| Error {
            kind,
            message: format!("{STILL_THERE} {host}. {message}"),
            hint,
        };
        recalled.or_else(|error| if is_gone { Ok(()) } else { Err(still_there(error)) })
    }

    /// The same, but what cannot be done now is left for later.
    pub(super) async fn recall_or_owe(&self, run: &mut RunRecord) {
        if let Err(error) = self.recall(run).await {
            let fate = " Its agent may still be at work, and is ended when the link is back.";
            run.warning = Some(error.message + if error.kind == ErrorKind::Unavailable { fate } else { "" });
        }
    }

    /// For what must not go on without all of its work.
    pub(super) async fn require_recalled(&self, run: &mut RunRecord) -> Result<()> {
        let (host, id) = (run.host.clone().unwrap_or_default(), run.task.id.clone());
        self.recall(run).await.map_err(|error| {
            Error::refused(error.message).hint(match error.kind {
                ErrorKind::Unavailable => format!("Wait for the link; or `agentboard remote remove {host} --force` gives that work up."),
                _ => format!("Put that right, or have its agent do so: `agentboard task comment {id} TEXT --send`. `agentboard task discard {id}` gives that work up."),
            })
        })
    }

    /// Does what it owes its host, and notices an agent that has been set to work again there.
    pub(super) async fn tend_visit(&self, run: &mut RunRecord) {
        let (Some(host), Some(visit)) = (run.host.clone(), run.visit.clone()) else { return };
        let since = match &visit.task {
            Some(task) => self.hosts.recognise(&host, task, run.task_name()).await,
            None => None,
        };
        if visit.is_recalled {
            // A run that is at work again does that itself.
            if !run.is_at_work() {
                self.recall_or_owe(run).await;
            }
        } else if run.owes_host() {
            let dismissed = async {
                self.hosts.api(&host)?.call::<()>(Method::DELETE, &format!("visits/{}", visit.key), &()).await
            };
            if !dismissed.await.is_err_and(|error| error.kind == ErrorKind::Unavailable) {
                // Should it be brought back, a new conversation is told everything.
                (run.visit, run.session, run.given, run.inherits_work) = (None, None, None, true);
            }
        } else if run.awaits_verdict() && run.has_given_all() && since > Some(visit.seen) {
            run.visit.iter_mut().for_each(|visit| visit.is_open = true);
            run.enter(Phase::Working, "Its agent is working again.");
        }
    }
}
