//! What the queue and the router decide about a waiting run.

use agentboard_journal::{Choice, Flag, RunRecord};
use agentboard_model::{Error, ErrorKind, Phase, Result, queue::Verdict, routing::Route};

use super::{Runs, record::Transitions};
use crate::TaskAddress;

impl Runs {
    /// `judged` is the run as the queue saw it. If it has changed since, the queue will see it again.
    pub(crate) async fn apply(&self, judged: &RunRecord, verdict: Verdict) -> Result<()> {
        if verdict.reason() == Some(&judged.reason) {
            return Ok(());
        }
        let _turn = self.turn(&judged.task).await;
        let basis = |run: &RunRecord| (run.phase, run.flag, run.account.clone(), run.choice, run.routing);
        let Some(mut run) =
            self.events.journal.run(&judged.id).await?.filter(|run| basis(run) == basis(judged))
        else {
            return Ok(());
        };
        run.awaits_sign_in = matches!(verdict, Verdict::SignIn { .. });
        match verdict {
            Verdict::Start { .. } | Verdict::Place(_) if self.is_deleted(&run) => {
                run.enter(Phase::Stopped, "Its task was deleted.")
            }
            Verdict::Start { agent, account } => {
                run.warning.take_if(|_| agent != run.agent);
                (run.agent, run.account, run.routing) = (agent, account, None);
                let step = if run.checkout.is_some() {
                    "Taking a checkpoint of your checkout."
                } else {
                    "Preparing its worktree."
                };
                run.enter(Phase::Preparing, step)
            }
            Verdict::Place(host) => {
                run.enter(Phase::Preparing, format!("Preparing its worktree, for {host}."));
                (run.host, run.routing, run.warning) = (Some(host), None, None);
            }
            Verdict::Wait(reason) => run.enter(Phase::Queued, reason),
            Verdict::Held(Error { message, hint, .. }) => {
                run.enter(Phase::Queued, message);
                run.hint = hint;
            }
            Verdict::SignIn { account, reason } => {
                run.enter(Phase::Queued, reason);
                run.hint = Some(format!(
                    "Run `agentboard account sign-in {account}`, or sign in by hand and run `agentboard account resume {account}`."
                ));
            }
            Verdict::Flag(reason) => run.block(Flag::Prerequisite, Error::refused(reason), None),
        }
        self.save(&mut run).await
    }

    /// The run, if it still waits for the router. Call it in its task's turn.
    pub(crate) async fn unrouted(&self, run: &RunRecord) -> Result<Option<RunRecord>> {
        Ok(self.events.journal.run(&run.id).await?.filter(|run| run.routing.is_some() && run.is_waiting()))
    }

    pub(crate) async fn take_route(
        &self,
        mut run: RunRecord,
        Route { agent, model, .. }: Route,
    ) -> Result<()> {
        let model = model.filter(|model| *model != run.model);
        let picks =
            agent.iter().cloned().chain(model.map(|model| format!("the {model} model"))).collect::<Vec<_>>();
        if !picks.is_empty() {
            run.note(format!("The router chose {}.", picks.join(" and ")));
        }
        if let Some(agent) = agent {
            run.warning.take_if(|_| agent != run.agent);
            (run.agent, run.account, run.choice) = (agent.clone(), agent, Choice::Usual);
        }
        (run.model, run.routing) = (model.unwrap_or(run.model), None);
        self.save(&mut run).await
    }

    fn is_deleted(&self, run: &RunRecord) -> bool {
        let address = TaskAddress::new(&run.task.project, &run.task.id);
        self.projects
            .locate(&address)
            .map_or_else(|error| error.kind == ErrorKind::NotFound, |task| self.reference(&task) != run.task)
    }
}
