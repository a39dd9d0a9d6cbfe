//! What a run's record comes to: what it holds, what it waits for, and what can be done with it.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use agentboard_model::{
    Action, Attention, Phase, ReviewVerdict, Run, SessionId, TaskName, Time, account_name, budget::Spender,
};

use super::{Checkout, Flag, Pull, RunRecord, Standing, Teardown, WorkspaceState};

impl RunRecord {
    pub fn is_unsettled(&self) -> bool {
        !self.phase.is_over() || self.has_chores() || self.follows_pull()
    }

    /// Its loop has something to do, whatever its phase.
    pub fn has_chores(&self) -> bool {
        self.unwritten.is_some() || self.teardown.is_some() || self.owes_host()
    }

    /// Its host has yet to be told to end its agent, or to put its task away.
    pub fn owes_host(&self) -> bool {
        let is_done = matches!(self.phase, Phase::Landed | Phase::Discarded);
        self.visit.as_ref().is_some_and(|visit| visit.is_recalled || visit.is_replaced || is_done)
    }

    /// It would lose nothing if there were no daemon until a person comes.
    pub fn only_awaits_person(&self) -> bool {
        matches!(self.phase, Phase::Ready | Phase::Blocked) && !self.has_chores() && !self.follows_pull()
    }

    /// It has an open pull request, and nothing of its own to do.
    pub fn follows_pull(&self) -> bool {
        let is_idle = self.awaits_verdict() || matches!(self.phase, Phase::Stopped | Phase::Failed);
        is_idle && self.workspace.is_some() && self.open_pull().is_some()
    }

    /// It is under way, or has work that has neither landed nor been discarded.
    pub fn is_open(&self) -> bool {
        !self.phase.is_over() || (self.has_work() && self.phase != Phase::Landed)
    }

    /// It has a workspace, or has begun in the user's checkout and has not been taken back.
    pub fn has_work(&self) -> bool {
        let begun = |checkout: &Checkout| self.fork_point.is_some() && checkout.discarded.is_none();
        self.workspace.is_some() || self.checkout.as_ref().is_some_and(begun)
    }

    /// The queue has yet to start it, or to start it again.
    pub fn is_waiting(&self) -> bool {
        self.phase == Phase::Queued || self.flag == Some(Flag::Prerequisite)
    }

    /// No other run may change the user's checkout now.
    pub fn occupies_checkout(&self) -> bool {
        self.checkout.as_ref().is_some_and(|checkout| {
            checkout.open || self.holds_slot() || self.teardown == Some(Teardown::Checkout)
        })
    }

    pub fn standing(&self) -> Standing {
        let (reason, news) = (self.reason.clone(), self.news.clone());
        Standing { phase: self.phase, flag: self.flag, stage: self.stage, reason, news }
    }

    /// Where it stood, if its work has been put away and can be brought back.
    pub fn discarded_from(&self) -> Option<&Standing> {
        self.saved
            .as_ref()
            .map(|saved| &saved.standing)
            .or(self.checkout.as_ref().and_then(|it| it.discarded.as_ref()))
    }

    pub fn open_pull(&self) -> Option<&Pull> {
        self.pull.as_ref().filter(|pull| !pull.is_over)
    }

    /// Its pull request has all its finished work.
    pub fn is_pushed(&self) -> bool {
        self.open_pull().is_some_and(|pull| self.commit.as_ref() == Some(&pull.pushed))
    }

    /// What comes next is for those who review it on the forge.
    fn rests_in_pull(&self) -> bool {
        self.is_pushed() && self.pull.as_ref().is_some_and(|pull| !pull.request.needs_person())
    }

    pub fn attention(&self) -> Option<Attention> {
        match (self.phase, self.flag) {
            (Phase::Ready, _) if self.rests_in_pull() => None,
            (Phase::Ready, _) => Some(Attention::Review),
            (_, Some(Flag::Plan)) => Some(Attention::Plan),
            (_, Some(Flag::Stalled)) => Some(Attention::Stalled),
            (Phase::Checking, _) | (_, Some(Flag::Dialog)) if self.approval.is_some() => {
                Some(Attention::Approval)
            }
            (_, Some(Flag::Dialog | Flag::Unfinished)) if !self.turn_failed => Some(Attention::Question),
            (phase, _) => phase.needs_person().then_some(Attention::Failed),
        }
    }

    /// Whether this is worth offering for the task whose latest run it is.
    pub fn offers(&self, action: Action) -> bool {
        let phase = self.phase;
        let is_settled = matches!(phase, Phase::Landing | Phase::Landed | Phase::Discarded);
        let nothing_to_merge = self.checkout.is_some() || self.changed_files == Some(0);
        match action {
            Action::Queue => phase.is_over() && phase != Phase::Landed,
            Action::Start => phase == Phase::Queued || self.offers(Action::Queue),
            Action::Stop => phase == Phase::Landing || (!is_settled && phase != Phase::Stopped),
            Action::Retry => self.is_replaceable() && phase != Phase::Queued,
            Action::Check => {
                self.has_work() && (self.awaits_verdict() || matches!(phase, Phase::Failed | Phase::Stopped))
            }
            Action::Override => {
                self.offers(Action::Check)
                    && self.check.as_ref().is_some_and(|check| !check.lets_through(&check.commit))
            }
            Action::ApprovePlan => self.flag == Some(Flag::Plan),
            // A failed check is passed by overriding it; any other gate may have been put right by hand.
            Action::Merge => {
                !nothing_to_merge
                    && !self.is_pushed()
                    && (phase == Phase::Ready
                        || (self.flag == Some(Flag::Gate) && !self.offers(Action::Override)))
            }
            Action::Fix => {
                self.awaits_verdict() && self.open_pull().is_some_and(|it| it.request.has_feedback())
            }
            Action::Update => {
                self.workspace.is_some() && !self.planning && !phase.is_over() && phase != Phase::Landing
            }
            Action::Revert => phase == Phase::Landed && !nothing_to_merge && self.commit.is_some(),
            Action::Accept if self.checkout.is_some() => {
                self.awaits_verdict() && !self.offers(Action::Override)
            }
            Action::Accept => nothing_to_merge && self.awaits_verdict(),
            Action::Discard => !is_settled && self.has_work(),
            Action::Undo => phase == Phase::Discarded && self.discarded_from().is_some(),
            Action::Send => !is_settled,
            Action::FollowUp => phase == Phase::Landed,
            Action::Archive => phase.is_over(),
            Action::Restore | Action::Release | Action::Pick | Action::Race => false,
        }
    }

    /// Its agent is in the middle of its work, if perhaps at a dialog.
    pub fn is_at_work(&self) -> bool {
        self.uses_time() || self.flag == Some(Flag::Dialog)
    }

    /// What passes now counts toward its time limit.
    pub fn uses_time(&self) -> bool {
        self.phase == Phase::Working || self.flag == Some(Flag::Stalled)
    }

    /// Its agent has ended its turn, and what it left is for a person to judge.
    pub fn awaits_verdict(&self) -> bool {
        self.phase == Phase::Ready || matches!(self.flag, Some(Flag::Unfinished | Flag::Gate))
    }

    /// Another attempt may take its place.
    pub fn is_replaceable(&self) -> bool {
        self.phase == Phase::Queued || !(self.phase == Phase::Landed || self.phase.is_underway())
    }

    /// Both have a branch of their own for the same target, so one could be built on the other.
    pub fn lands_beside(&self, other: &Self) -> bool {
        (&self.repository, &self.target) == (&other.repository, &other.target)
            && self.checkout.is_none()
            && other.checkout.is_none()
    }

    /// It may begin on the branch of its prerequisite.
    pub fn may_stack(&self) -> bool {
        self.prerequisites.len() == 1 && self.options.on_branch.is_none()
    }

    /// Its session has been given the prompt and all the feedback.
    pub fn has_given_all(&self) -> bool {
        self.given == Some(self.feedback.len())
    }

    pub fn holds_slot(&self) -> bool {
        matches!(self.phase, Phase::Preparing | Phase::Checking) || self.is_at_work()
    }

    pub fn awaits_cross_review(&self) -> bool {
        self.cross_review.as_ref().is_some_and(|review| review.verdict == ReviewVerdict::Pending)
    }

    /// The account whose limit it counts toward. Were that its own during a cross-review, two runs could wait for
    /// each other's.
    pub fn busy_account(&self) -> Option<&str> {
        if self.awaits_cross_review() {
            self.reviewer.as_deref()
        } else {
            (self.holds_slot() && self.host.is_none()).then_some(&self.account)
        }
    }

    /// The time that counts toward its limit: only what the agent spends working.
    pub fn worked_until(&self, now: Time) -> Duration {
        self.worked + if self.uses_time() { now.since(self.since) } else { Duration::ZERO }
    }

    /// Where its agent and its jobs start, in one of its repository's checkouts.
    pub fn dir_in(&self, checkout: &Path) -> PathBuf {
        checkout.iter().chain(&self.folder).collect()
    }

    /// Its agent's, its reviewer's and its preview's.
    pub fn sessions(&self) -> impl Iterator<Item = &SessionId> {
        let reviewer = self.trial.iter().flat_map(|trial| &trial.session);
        self.session.iter().chain(reviewer).chain(self.preview.iter().map(|server| &server.session))
    }

    pub fn task_name(&self) -> TaskName {
        TaskName { project: self.task.project.clone(), id: self.task.id.clone() }
    }

    pub fn spender(&self) -> Spender {
        let (project, session, group) =
            (Some(self.task.project.clone()), self.session.clone(), self.options.group.clone());
        Spender { project, task: Some(self.task_name()), session, group }
    }

    pub fn view(&self, now: Time) -> Run {
        Run {
            id: self.id.clone(),
            number: self.number,
            phase: self.phase,
            since: self.since,
            reason: self.reason.clone(),
            news: self.news.clone(),
            failed: self.phase == Phase::Failed || self.turn_failed,
            awaits_sign_in: self.awaits_sign_in && self.phase == Phase::Queued,
            approval: self.approval.clone(),
            in_checkout: self.checkout.is_some(),
            added: self.lines.0,
            removed: self.lines.1,
            agent: self.agent.clone(),
            account: account_name(&self.agent, &self.account).into(),
            model: self.model,
            session: self.session.clone().filter(|_| self.given.is_some()),
            branch: self.workspace.as_ref().map(|workspace| workspace.branch.clone()),
            base: self.base.clone(),
            target: self.target.clone(),
            worktree: self
                .workspace
                .as_ref()
                .filter(|it| it.state != WorkspaceState::Shelved)
                .map(|it| it.path.clone()),
            port: self.port,
            preview: self.preview.clone(),
            sandboxed: self.sandboxed,
            host: self.host.clone(),
            unreachable: self.visit.as_ref().is_some_and(|visit| visit.is_open && visit.is_unreachable),
            planning: self.planning,
            plan: self.plan.clone(),
            summary: self.summary.clone(),
            commit: self.commit.clone(),
            changed_files: self.changed_files,
            generated: self.generated.clone(),
            check: self.check.clone(),
            cross_review: self.cross_review.clone().filter(|it| Some(&it.commit) == self.commit.as_ref()),
            merge_check: self.merge_check.clone(),
            pull_request: self.pull.as_ref().map(|pull| pull.request.clone()),
            queued_by: self.queued_by.clone(),
            flow: self.step.as_ref().and(self.flows.last().cloned()),
            stacked_on: self.stack.as_ref().map(|stack| stack.task.id.clone()),
            confirmed_by: Some(self.decider.clone())
                .filter(|by| self.phase == Phase::Landed && !by.is_empty()),
            landed: self.result.clone().filter(|_| self.phase == Phase::Landed),
            output: self.output.clone(),
            left_out: self.saved.as_ref().map(|saved| saved.left_out.clone()).unwrap_or_default(),
            time_limit: self.time_limit,
            worked_seconds: self.worked_until(now).as_secs(),
            total_seconds: (self.worked_earlier + self.worked_until(now)).as_secs(),
            working_since: self
                .uses_time()
                .then(|| Time::from_millis(self.since.millis() - self.worked.as_millis() as i64)),
            warning: self.warning.clone(),
            created: self.created,
        }
    }
}
