//! Keeping a run's base as late as the remote's.

use std::{collections::HashMap, sync::Arc, time::Instant};

use agentboard_git::{Base, Repository};
use agentboard_journal::RunRecord;
use agentboard_model::Result;
use parking_lot::Mutex;

use super::{Runs, record::Transitions, workspace::base};

/// When each remote branch was last fetched, and with what result.
pub type Fetches = Arc<Mutex<HashMap<String, (Instant, Result<()>)>>>;

impl Runs {
    /// Makes the remote's branch the base of a run that is about to begin or be updated, if the local one is only behind that.
    pub(super) async fn freshen_base(&self, run: &mut RunRecord, repository: &Repository) -> Result<()> {
        let Some(remote) = repository.remote_of(&base(run)).await? else { return Ok(()) };
        if self.machine.settings().git.fetch
            && let Err(error) = self.fetch(repository, &remote, &run.target).await
        {
            run.warn(format!("What this machine has of {} may be old. {error}", run.target));
        }
        let theirs = Base { name: format!("{remote}/{}", run.target), ..base(run) };
        let Some(tip) = repository.base_tip(&theirs).await? else { return Ok(()) };
        run.lands_on_remote = self.lands_by_pull(run);
        let is_behind = match repository.branch_tip(&run.target).await? {
            Some(own) => own != tip && repository.contains(&tip, &own).await?,
            None => true,
        };
        if run.lands_on_remote || is_behind {
            run.base = theirs.name;
        }
        Ok(())
    }

    /// Those who ask while a fetch is under way share its result.
    pub(super) async fn fetch(&self, repository: &Repository, remote: &str, branch: &str) -> Result<()> {
        let (key, asked) = (format!("{} {remote} {branch}", repository.root().display()), Instant::now());
        let _turn = self.turns.take(&key).await;
        if let Some((_, result)) = self.fetches.lock().get(&key).filter(|(ended, _)| *ended > asked) {
            return result.clone();
        }
        let result = repository.fetch(remote, branch).await.map_err(Into::into);
        self.fetches.lock().insert(key, (Instant::now(), result.clone()));
        result
    }
}
