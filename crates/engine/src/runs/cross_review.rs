//! Cross-review: another account reads work that has passed its check, in a trial and with no leave to write.

use agentboard_agents::Agent;
use agentboard_journal::{Feedback, Lander, RunRecord, SessionRecord};
use agentboard_model::{
    CrossReview, Error, ErrorKind, MessageId, Permissions, Phase, ReviewVerdict, SessionId, Time, marker,
    prompt,
    queue::ALL_IS_PAUSED,
    status::{Ending, Turn},
    text::{counted, fenced, one_line},
};

use super::{
    Runs,
    driver::{Next, Stepped, Wake},
    jobs::Progress,
    record::Transitions,
};
use crate::sessions::new_id;

impl Runs {
    /// Done once the work may go to a person. It may instead go back to its agent.
    pub(super) async fn cross_review(&self, run: &mut RunRecord) -> Stepped<Progress<()>> {
        let reviewer = self.projects.settings(&run.task.project).reviewer;
        let is_wanted = run.changed_files > Some(0) && run.lands_by != Some(Lander::Person);
        let (Some(reviewer), Some(commit)) = (reviewer.filter(|_| is_wanted), run.commit.clone()) else {
            self.end_trial(run).await?;
            run.cross_review = None;
            return Ok(Progress::Done(()));
        };
        let round = run.cross_rounds + 1;
        let mut review =
            match run.cross_review.clone().filter(|it| (&it.commit, it.round) == (&commit, round)) {
                Some(review) if review.verdict != ReviewVerdict::Pending => return Ok(Progress::Done(())),
                Some(review) => review,
                None => {
                    let (verdict, findings) = (ReviewVerdict::Pending, String::new());
                    CrossReview { commit, round, reviewer: None, session: None, verdict, findings }
                }
            };
        let next = match self.take_review_on(run, &mut review, &reviewer).await {
            Ok(next) => next,
            Err(failure) if failure.error.is_full_disk() => return Err(failure),
            // The work is as good as it was.
            Err(failure) => {
                review.give_up(failure.error.to_string());
                Next::Step
            }
        };
        run.cross_review = Some(review.clone());
        if review.verdict == ReviewVerdict::Pending {
            return Ok(Progress::Pending(next));
        }
        self.end_trial(run).await?;
        run.note(match review.verdict {
            ReviewVerdict::NotReviewed => {
                format!("It was not cross-reviewed.\n\n{}", fenced(&review.findings))
            }
            _ => format!("{review}\n\n{}", fenced(&review.findings)),
        });
        let may_return =
            run.cross_rounds < self.machine.settings().checks.review_rounds && !run.checked_on_request;
        if review.verdict != ReviewVerdict::ChangesNeeded || !may_return {
            return Ok(Progress::Done(()));
        }
        run.feedback.push(Feedback { text: prompt::findings(&review.findings), by_person: false });
        run.queue_again(format!("{review} That goes back to its agent."));
        (run.cross_rounds, run.findings) = (round, Some(review.findings));
        Ok(Progress::Pending(Next::Step))
    }

    async fn take_review_on(&self, run: &mut RunRecord, review: &mut CrossReview, name: &str) -> Stepped {
        if self.machine.settings().queue.paused {
            self.end_trial(run).await?;
            run.enter(Phase::Checking, ALL_IS_PAUSED);
            return Ok(Next::Wait(Wake::default()));
        }
        let Some(id) = run.trial.as_ref().and_then(|trial| trial.session.clone()) else {
            return self.begin_review(run, review, name).await;
        };
        let session = match self.sessions.current(&id).await {
            Ok(observed) => observed,
            // A daemon died before it could start it.
            Err(error) if error.kind == ErrorKind::NotFound => {
                return self.begin_review(run, review, name).await;
            }
            Err(error) => return Err(error.into()),
        };
        let (screen, session) = (session.look.screen.lines.join("\n"), session.record);
        let (limit, agent) = (self.machine.settings().checks.timeout_seconds.get(), self.agent_in(&session));
        let deadline = self.machine.deadline(session.created, limit);
        match &session.heard.turn {
            Turn::Ended(Ending::Said(words)) if session.at_rest && session.heard.questions.is_empty() => {
                // Claude Code may hand its review in as a plan.
                let plan = session.plan.iter().filter(|_| marker::last(words).is_none());
                review.conclude(plan.chain([words]).next().map_or("", String::as_str))
            }
            _ if session.setback.is_some() && !self.accounts.takes_runs(&agent) => {
                return self.begin_review(run, review, name).await;
            }
            _ if session.exit.as_ref().is_some_and(|exit| exit.is_success()) => review.conclude(&screen),
            _ if session.returns.is_none()
                && (session.at_rest || !session.heard.open_questions().is_empty()) =>
            {
                review.give_up(format!("{}: {}", agent.account_label(), session.reason))
            }
            _ if deadline <= Time::now() => review.give_up(format!(
                "Its reviewer did not finish within {}.",
                counted(limit.as_secs() as usize, "second")
            )),
            _ => {
                run.approval = session.asks.first().map(|ask| ask.approval.clone());
                run.reason = format!("{review} {}", session.reason);
                return Ok(Next::Wait(Wake { at: Some(deadline), ..Wake::default() }));
            }
        }
        Ok(Next::Step)
    }

    async fn begin_review(&self, run: &mut RunRecord, review: &mut CrossReview, name: &str) -> Stepped {
        self.end_trial(run).await?;
        let (reviewers, _counting) =
            (self.accounts.reviewers(run, name).await?, self.turns.take("reviews").await);
        if reviewers.is_empty() {
            return Err(Error::refused("No other account that can be started read-only is available.").into());
        }
        let runs = self.unsettled().await?.into_iter().filter(|other| other.id != run.id).collect::<Vec<_>>();
        let has_room = |agent: &&Agent| {
            let account = self.accounts.view(agent, &runs);
            account.parallel.is_none_or(|limit| account.running < limit)
        };
        let Some(agent) = reviewers.iter().find(has_room) else {
            run.reason = format!("Waiting for {} to review it.", reviewers[0].account_label());
            return Ok(Next::Wait(Wake { other_runs: true, ..Wake::default() }));
        };
        let (trial, id) = (self.open_trial(run, &review.commit).await?, SessionId::from(new_id()));
        let record = SessionRecord {
            id: id.clone(),
            title: one_line(&format!("Review of {} {}", run.task.id, run.title), 100),
            agent: agent.name.clone(),
            account: agent.account.clone(),
            group: run.options.group.clone(),
            driver: agent.driver,
            planning: true,
            reviews: true,
            sandboxed: run.sandboxed,
            private: true,
            permissions: Permissions::Ask,
            dir: run.dir_in(trial.path()),
            project: Some(run.task.project.clone()),
            task: Some(run.task.id.clone()),
            created: Time::now(),
            ..SessionRecord::default()
        };
        self.sessions.require_leave(&record).await?;
        let diff =
            trial.repository().diff(run.fork_point.as_deref().unwrap_or_default(), &review.commit).await?;
        let (summary, earlier) = (run.summary.as_deref(), run.findings.as_deref());
        let opening = prompt::cross_review(&run.base, &run.request, summary, earlier, &diff.diff);

        (review.reviewer, review.session) = (Some(agent.account_label()), Some(id.clone()));
        (run.reviewer, run.cross_review) = (Some(agent.account.clone()), Some(review.clone()));
        run.trial.iter_mut().for_each(|trial| trial.session = Some(id.clone()));
        self.save(run).await?;
        self.sessions
            .deliver(record, MessageId::from(format!("{id}-review")), opening.clone(), opening)
            .await?;
        Ok(Next::Step)
    }

    fn agent_in(&self, session: &SessionRecord) -> Agent {
        Agent::on(&session.agent, &session.account, &self.machine.settings())
    }
}
