//! What a reviewer does: approve a plan, send a comment back, run the check again or override it.

use agentboard_journal::{Feedback, Flag, RunRecord};
use agentboard_model::{Deed, Error, Phase, PlanApproval, Recheck, Result, Token, prompt, text::one_line};

use super::{Runs, hints, not_now, record::Transitions};
use crate::TaskAddress;

impl Runs {
    /// Takes the work through the gates as it is; or, with an override, past the check.
    pub async fn recheck(
        &self,
        caller: &Token,
        address: &TaskAddress,
        Recheck { overridden }: Recheck,
    ) -> Result<()> {
        self.refuse_archived(address)?;
        let (_turn, mut run) = self.take_run(address).await?;
        if !run.awaits_verdict() && !matches!(run.phase, Phase::Failed | Phase::Stopped) {
            return Err(not_now(&run, "checked"));
        }
        if !run.has_work() {
            return Err(Error::refused(format!("{} has no work to check.", address.id))
                .hint(hints::retry(&address.id)));
        }
        self.tear_down(&mut run).await?;
        self.require_recalled(&mut run).await?;
        match overridden {
            Some(why) => {
                (run.overriding, run.decider) = (Some(reason_to_override(&run, &why)?), caller.holder())
            }
            None => (run.check, run.cross_review) = (None, None),
        }
        run.enter(Phase::Checking, "Committing its work.");
        run.checked_on_request = true;
        self.save(&mut run).await
    }

    /// The work gets a new conversation that opens with the plan, since a resumed one may stay read-only.
    pub async fn approve_plan(
        &self,
        caller: &Token,
        address: &TaskAddress,
        read: PlanApproval,
    ) -> Result<()> {
        self.refuse_archived(address)?;
        let (_turn, mut run) = self.take_run(address).await?;
        let Some(plan) = run.plan.clone().filter(|_| run.flag == Some(Flag::Plan)) else {
            return Err(Error::refused(format!("{} has no plan that waits for approval.", address.id))
                .hint(run.reason));
        };
        if read.plan.is_some_and(|read| read != plan) {
            return Err(Error::refused("Its plan has changed since you read it.").hint("Read the new one."));
        }
        self.end_processes(&mut run).await?;
        if let Some(session) = &run.session
            && self.events.journal.session(session).await?.is_some()
        {
            self.sessions.forget_conversation(session).await?;
        }
        (run.planning, run.decider) = (false, caller.holder());
        run.feedback.push(Feedback { text: prompt::approved_plan(&plan), by_person: true });
        run.log(Deed::ApprovedPlan, &plan);
        run.note("The plan was approved.".into());
        run.queue_again("Queued, with its plan approved.".into());
        self.save(&mut run).await
    }

    /// Gives a person's words to the run's agent, in the same conversation. `read` is the version of the
    /// work that they are about, if not the present one.
    pub(crate) async fn send(&self, address: &TaskAddress, text: String, read: Option<String>) -> Result<()> {
        self.refuse_archived(address)?;
        let (_turn, mut run) = self.take_run(address).await?;
        if matches!(run.phase, Phase::Landing | Phase::Landed | Phase::Discarded) {
            return Err(not_now(&run, "sent a comment"));
        }
        self.send_to(&mut run, text, read).await
    }

    pub(super) async fn send_to(
        &self,
        run: &mut RunRecord,
        text: String,
        read: Option<String>,
    ) -> Result<()> {
        self.tear_down(run).await?;
        if (read.is_some() || run.awaits_verdict())
            && let Ok(Some((from, to))) = self.compared(run).await
        {
            run.reviewed = Some((from, read.unwrap_or(to)));
        }
        run.review_rounds += u32::from(run.phase == Phase::Ready);
        run.setbacks.clear();
        run.feedback.push(Feedback { text, by_person: true });
        if let Some(output) = run.output.as_ref().filter(|_| run.flag == Some(Flag::Gate)) {
            run.feedback.push(Feedback { text: prompt::setback(&run.reason, output), by_person: false });
        }
        (run.rounds, run.returns, run.returned) = (0, 0, None);
        (run.cross_rounds, run.cross_review, run.findings) = (0, None, None);
        match (run.phase, run.flag) {
            (Phase::Queued | Phase::Preparing, _) | (_, Some(Flag::Prerequisite)) => {}
            _ if run.is_at_work() => {}
            _ => {
                self.end_job(run).await?;
                run.queue_again("Queued, with a comment for its agent.".into());
            }
        }
        self.save(run).await
    }
}

fn reason_to_override(run: &RunRecord, why: &str) -> Result<String> {
    if why.trim().is_empty() {
        return Err(Error::usage("An override needs a reason, which goes on the record.")
            .hint("Give `--override REASON`."));
    }
    if run.check.as_ref().is_none_or(|check| check.lets_through(&check.commit)) {
        return Err(Error::refused(format!("{} has no failed check to override.", run.task.id)));
    }
    Ok(one_line(why, 1000))
}
