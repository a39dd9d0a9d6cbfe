use agentboard_model::{Leftover, Result, text::size};
use clap::Args;

use super::{Context, connect};
use crate::output::{self, BOLD, GOOD, PLAIN, Progress};

#[derive(Args)]
pub struct Clean {
    /// Remove them; without this, only list them
    #[arg(long)]
    yes: bool,
}

impl Clean {
    pub fn run(self, context: &Context) -> Result<()> {
        let (client, progress) = (connect()?, Progress::new("Looking at the worktrees."));
        let leftovers = client.clean(context.project(), self.yes)?;
        drop(progress);
        context.show(&leftovers, |leftovers| {
            let (safe, kept): (Vec<&Leftover>, Vec<_>) = leftovers.iter().partition(|leftover| leftover.safe);
            let row = |it: &&Leftover| {
                let state = if it.removed { "removed" } else { "safe" };
                [
                    (BOLD, it.task.to_string()),
                    (GOOD, state.into()),
                    (PLAIN, it.branch.clone()),
                    (
                        PLAIN,
                        it.worktree
                            .as_ref()
                            .map_or(String::new(), |path| format!("{} ({})", path.display(), size(it.bytes))),
                    ),
                ]
            };
            if safe.is_empty() {
                output::say("Nothing is safe to remove.");
            } else {
                output::table(["TASK", "STATE", "BRANCH", "WORKTREE"], safe.iter().map(row));
            }
            kept.iter()
                .for_each(|leftover| output::hint(format!("{} stays. {}", leftover.task, leftover.reason)));
            if !safe.is_empty() && !self.yes {
                output::hint("`agentboard clean --yes` removes those that are safe.");
            }
        });
        Ok(())
    }
}
