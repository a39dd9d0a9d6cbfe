//! Runs, as the scoreboard counts them.

use agentboard_journal::RunRecord;
use agentboard_model::{Phase, Result, SessionId, Time, scoreboard::Attempt};

use super::Runs;
use crate::Ledger;

impl Runs {
    /// A run that changed its agent is an attempt by each.
    pub(crate) async fn attempts_in(&self, project: &str, ledger: &Ledger) -> Result<Vec<Attempt>> {
        let runs = self.events.journal.runs_in(&self.vault_name(), project).await?;
        let (book, mut attempts) = (ledger.book(), Vec::new());
        for (run, session) in runs.iter().filter_map(|run| Some((run, run.session.as_ref()?))) {
            let RunRecord { phase, first_try, review_rounds, .. } = *run;
            let by = |agent: &String, session: &SessionId| Attempt {
                task: run.task_name(),
                agent: agent.clone(),
                usage: book.of_session(session),
                phase: Phase::Stopped,
                first_try: None,
                review_rounds: 0,
                worked: Default::default(),
            };
            attempts.extend(run.earlier_sessions.iter().map(|(agent, session)| by(agent, session)));
            let (first_try, worked) = (
                first_try.filter(|_| !run.inherits_work),
                run.worked_earlier + run.worked_until(Time::now()),
            );
            attempts.push(Attempt { phase, first_try, review_rounds, worked, ..by(&run.agent, session) });
        }
        Ok(attempts)
    }
}
