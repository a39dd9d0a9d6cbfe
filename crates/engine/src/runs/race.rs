//! Races: a batch whose tasks all do the same job, and of which one is to land.

use agentboard_journal::RunRecord;
use agentboard_model::{Error, Phase, Result, TaskId};

use super::{Runs, not_now};
use crate::{TaskAddress, turns::Turn};

impl Runs {
    /// Discards the others of its race.
    pub async fn pick(&self, address: &TaskAddress) -> Result<()> {
        let run = self.require_run(address).await?;
        let Some(_turn) = self.race_turn(&run).await? else {
            return Err(Error::refused(format!("{} is in no race.", address.id))
                .hint("`agentboard add TEXT --race AGENT,AGENT` starts one."));
        };
        if !run.awaits_verdict() && !matches!(run.phase, Phase::Landing | Phase::Landed) {
            return Err(not_now(&run, "picked"));
        }
        self.discard_rivals(&run).await
    }

    /// Held while its race is decided. None if it is in no race, and refused if another has won.
    pub(super) async fn race_turn(&self, run: &RunRecord) -> Result<Option<Turn>> {
        let Some(race) = self.race_of(run) else { return Ok(None) };
        let turn = self.turns.take(format!("race {race}")).await;
        match self.rivals(run).await?.iter().find(|it| matches!(it.phase, Phase::Landing | Phase::Landed)) {
            Some(winner) => {
                Err(Error::refused(format!("{} has won the race {race}.", winner.task.id)).hint(format!(
                    "To land {} too, take it out of the race: `agentboard task edit {0} --parent ''`.",
                    run.task.id
                )))
            }
            None => Ok(Some(turn)),
        }
    }

    pub(super) async fn discard_rivals(&self, run: &RunRecord) -> Result<()> {
        let mut rivals = self.rivals(run).await?;
        // So that none takes the slot of one that has just gone.
        rivals.sort_by_key(|rival| !rival.is_waiting());
        let mut outcome = Ok(());
        for RunRecord { task, .. } in rivals {
            outcome = outcome.and(self.discard(&TaskAddress::new(&task.project, &task.id)).await);
        }
        outcome
    }

    pub(super) fn race_of(&self, run: &RunRecord) -> Option<TaskId> {
        let task = self.projects.locate(&TaskAddress::new(&run.task.project, &run.task.id));
        self.race_at(&run.task.project, task.ok()?.file.fields.parent.as_ref())
    }

    /// That task, if it is a race.
    pub(crate) fn race_at(&self, project: &str, id: Option<&TaskId>) -> Option<TaskId> {
        let fields = self.projects.locate(&TaskAddress::new(project, id?)).ok()?.file.fields;
        fields.race.then_some(fields.id)
    }

    async fn rivals(&self, run: &RunRecord) -> Result<Vec<RunRecord>> {
        let (race, mut runs) = (self.race_of(run), self.latest_in(&run.task.project).await?);
        runs.retain(|it| it.task != run.task && it.parent.is_some() && self.race_of(it) == race);
        Ok(runs)
    }
}
