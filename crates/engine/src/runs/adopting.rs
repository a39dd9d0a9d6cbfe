//! A run that begins with a session's finished work, and lands it.

use agentboard_journal::{Batch, Lander, Removal, RunRecord, SessionRecord};
use agentboard_model::{Phase, SHELL, Time};

use super::{Runs, record::Transitions};

impl Runs {
    /// Gives a new run the session's worktree, and the session itself for what its work may yet need.
    pub(crate) fn adopt(run: &mut RunRecord, mut session: SessionRecord, decider: String, batch: &mut Batch) {
        run.workspace = session.worktree.take().map(|own| own.workspace);
        run.sandboxed |= session.sandboxed;
        run.enter(Phase::Checking, "Committing the session's work.");
        (run.lands_by, run.decider) = (Some(Lander::Person), decider);
        (run.checked_on_request, run.inherits_work) = (true, true);
        if session.agent == SHELL || session.local.is_some() {
            (session.cleared, session.removal) = (true, Some(Removal { at: Time::now(), was_live: false }));
        } else {
            (run.agent, run.account) = (session.agent.clone(), session.account.clone());
            (run.session, run.given, run.turns_seen) =
                (Some(session.id.clone()), Some(0), session.heard.turns);
            (session.project, session.task) = (Some(run.task.project.clone()), Some(run.task.id.clone()));
        }
        batch.changed_session(&session);
    }
}
