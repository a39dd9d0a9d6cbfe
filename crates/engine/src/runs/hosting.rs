//! A run that another board has placed here: taking what that board sends, and saying where it stands.

use agentboard_journal::{Feedback, Flag, RunRecord};
use agentboard_model::{
    Error, Phase, Result, Token,
    host::{Assignment, Edits, VisitReport, VisitState, visit_work},
};

use super::{Runs, workspace::byproducts};
use crate::TaskAddress;

impl Runs {
    /// It starts at once, since that board has a limit of its own for this host.
    pub(crate) async fn receive(
        &self,
        caller: &Token,
        address: &TaskAddress,
        key: &str,
        it: Assignment,
    ) -> Result<()> {
        let (_turn, task, run) = self.take(address).await?;
        let Some(mut run) = run else {
            let plan = self.plan(caller, &task.project.slug, &task.file.fields.options).await?;
            let mut run = RunRecord {
                request: it.request,
                folder: it.folder,
                ceiling: Some(it.ceiling),
                sandboxed: it.sandboxed,
                inherits_work: it.inherits_work,
                relayed: it.feedback.len(),
                feedback: it.feedback.into_iter().map(|text| Feedback { text, by_person: true }).collect(),
                at_once: true,
                unwritten: Some(Vec::new()),
                ..self.new_run(&task, plan, 1).await?
            };
            return self.save(&mut run).await;
        };
        let news = it.feedback.get(run.relayed..).unwrap_or_default();
        if news.is_empty() {
            return Ok(());
        } else if matches!(run.phase, Phase::Landing | Phase::Landed | Phase::Discarded) {
            return Err(Error::refused(format!("Its task there is {}.", run.phase)));
        }
        self.follow(&mut run).await?;
        if let Some(Edits { from, to }) = &it.edits {
            let worktree = self.open_workspace(&mut run).await?;
            worktree.apply(&format!("visits/{key}/before"), from, to, &[]).await?;
        }
        (run.relayed, run.sandboxed) = (it.feedback.len(), run.sandboxed || it.sandboxed);
        self.send_to(&mut run, news.join("\n\n"), None).await?;
        run.at_once = run.phase == Phase::Queued;
        self.save(&mut run).await
    }

    pub(crate) async fn report(&self, address: &TaskAddress, key: &str) -> Result<VisitReport> {
        let never_ran = |error: Error| {
            if error.is_passing() { error } else { Error::not_found("Its task there has never run.") }
        };
        let (_turn, mut run) = self.take_run(address).await.map_err(never_ran)?;
        let state = match (run.phase, run.flag) {
            (Phase::Queued, _) if run.awaits_sign_in => VisitState::Stalled,
            (_, Some(Flag::Dialog)) => VisitState::Asking,
            (_, Some(Flag::Stalled | Flag::Prerequisite | Flag::Plan)) => VisitState::Stalled,
            (_, Some(Flag::Unfinished)) if run.turn_failed => VisitState::Erred,
            (_, Some(Flag::Unfinished)) => VisitState::Unfinished,
            // The gates that count are those at home.
            (Phase::Ready | Phase::Landed, _) | (_, Some(Flag::Gate)) => VisitState::Finished,
            (Phase::Failed, _) => VisitState::Failed,
            (Phase::Stopped | Phase::Discarded, _) => VisitState::Stopped,
            _ => VisitState::Working,
        };
        let mut work = None;
        if !state.is_at_work() && run.given.is_some() && run.has_work() {
            // Its agent may still be writing as it is stopped.
            self.tear_down(&mut run).await?;
            let worktree = self.open_workspace(&mut run).await?;
            worktree.refuse_unsaveable().await?;
            let files = worktree.work(&byproducts(&run)).await?;
            work = Some(worktree.checkpoint(&visit_work(key), &files, &worktree.head().await?).await?);
        }
        let session = run.session.clone().filter(|_| run.given.is_some());
        let task = run.task_name();
        let RunRecord { since, reason, output, summary, agent, approval, .. } = run;
        Ok(VisitReport { task, state, since, reason, output, summary, agent, session, approval, work })
    }
}
