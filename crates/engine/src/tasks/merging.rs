//! Merging one task, a batch's tasks, or several that a person has chosen.

use agentboard_model::{
    Action, Error, Result, Token,
    review::{Merge, Merged},
};

use super::Tasks;
use crate::TaskAddress;

impl Tasks {
    /// Returns once the work has landed, or with the cause.
    pub async fn merge(&self, caller: &Token, address: &TaskAddress, merge: Merge) -> Result<()> {
        if self.batch_at(address).await.is_none() {
            return self.runs.await_landing(&self.runs.ask_to_merge(caller, address, merge).await?).await;
        }
        let Merged { refusals, .. } = self.merge_all(caller, std::slice::from_ref(address)).await?;
        let causes: Vec<String> = refusals.iter().map(Error::to_string).collect();
        if causes.is_empty() { Ok(()) } else { Err(Error::refused(causes.join("\n"))) }
    }

    /// All join their merge queues at once. Returns when each has landed or left.
    pub async fn merge_all(&self, caller: &Token, addresses: &[TaskAddress]) -> Result<Merged> {
        let mut pending = Vec::new();
        for address in addresses {
            if self.batch_at(address).await.is_some_and(|it| it.fields.race)
                && !self.as_it_is(address).await?.actions.contains(&Action::Merge)
            {
                return Err(Error::refused(format!(
                    "{} is a race, and only one of its tasks can land.",
                    address.id
                ))
                .hint(format!("Merge that one. `agentboard task compare {}` shows them.", address.id)));
            }
            pending.extend(self.each_of(address, Action::Merge, |_| true).await?);
        }
        let (mut queued, mut refusals) = (Vec::new(), Vec::new());
        // One that is built on another is refused until that has joined.
        let mut has_joined = true;
        while std::mem::take(&mut has_joined) {
            refusals.clear();
            for address in std::mem::take(&mut pending) {
                match self.runs.ask_to_merge(caller, &address, Merge::default()).await {
                    Ok(run) => {
                        has_joined = true;
                        queued.push((address, run));
                    }
                    Err(refusal) => {
                        refusals.push(refusal);
                        pending.push(address);
                    }
                }
            }
        }
        let mut landed = Vec::new();
        for (address, run) in queued {
            match self.runs.await_landing(&run).await {
                Ok(()) => landed.extend(self.get(&address).await),
                Err(refusal) => refusals.push(refusal),
            }
        }
        Ok(Merged { landed, refusals })
    }
}
