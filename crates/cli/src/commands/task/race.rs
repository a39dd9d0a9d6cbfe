//! The tasks of a race, side by side.

use agentboard_client::Client;
use agentboard_model::{Error, Result, ReviewVerdict, Run, Task, TaskId, on_account, text::counted};

use super::print::state;
use crate::{
    commands::Context,
    output::{self, BOLD, PLAIN},
};

/// `id` is the race, or one of its tasks.
pub fn compare(client: &Client, context: &Context, id: &TaskId) -> Result<()> {
    let task = client.task(context.project(), id)?;
    let race = match &task.fields.parent {
        Some(parent) if !task.fields.race => client.task(Some(&task.project), parent)?,
        _ => task,
    };
    if !race.fields.race {
        return Err(Error::refused(format!("{id} is in no race."))
            .hint("`agentboard add TEXT --race AGENT,AGENT` starts one."));
    }
    let tasks = race.subtasks.iter().flatten().map(|it| client.task(Some(&race.project), &it.id));
    context.show(&tasks.collect::<Result<Vec<_>>>()?, |tasks| {
        output::table(
            ["ID", "STATE", "AGENT", "CHECK", "REVIEW", "SIZE", "TIME", "USAGE"],
            tasks.iter().map(row),
        );
        output::hint(
            "`agentboard task diff ID` shows one's work, and `task pick ID` or `task merge ID` chooses it.",
        );
    });
    Ok(())
}

fn row(task: &Task) -> [(anstyle::Style, String); 8] {
    let of_run =
        |cell: fn(&Run) -> Option<String>| (PLAIN, task.run.as_ref().and_then(cell).unwrap_or_default());
    [
        (BOLD, task.fields.id.to_string()),
        state(task),
        of_run(|run| Some(on_account(&run.agent, &run.account))),
        of_run(|run| {
            let check = run.check.as_ref()?;
            Some(check.overridden.as_ref().map_or(check.result.to_string(), |_| "overridden".into()))
        }),
        of_run(|run| {
            let verdict = match run.cross_review.as_ref()?.verdict {
                ReviewVerdict::Pending => "under way",
                ReviewVerdict::Approved => "approved",
                ReviewVerdict::ChangesNeeded => "changes needed",
                ReviewVerdict::NotReviewed => "not reviewed",
            };
            Some(verdict.into())
        }),
        of_run(|run| {
            Some(format!("{}, +{} −{}", counted(run.changed_files?, "file"), run.added, run.removed))
        }),
        of_run(|run| Some(format!("{}:{:02}", run.total_seconds / 60, run.total_seconds % 60))),
        (PLAIN, task.usage.as_ref().map(ToString::to_string).unwrap_or_default()),
    ]
}
