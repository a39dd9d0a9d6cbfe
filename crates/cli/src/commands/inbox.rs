//! `agentboard inbox`: all that needs you, in the order in which the apps have it.

use agentboard_client::Store;
use agentboard_model::{
    Attention, Result, Time,
    inbox::{Item, Subject},
};
use serde::Serialize;

use super::{Context, connect, task::explained};
use crate::output::{self, BOLD, DIM, NEEDS_YOU, PLAIN};

#[derive(Serialize)]
struct Row {
    attention: Attention,
    since: Time,
    /// The command that deals with it.
    kind: &'static str,
    id: String,
    title: String,
    reason: String,
}

pub fn run(context: &Context) -> Result<()> {
    let mut store = Store::default();
    store.take(connect()?.live()?);
    context.show(&Vec::from_iter(store.inbox().into_iter().map(row)), |rows| table(rows));
    // As the apps have them, above the list.
    store.budgets.iter().filter_map(|budget| budget.notice.clone()).for_each(output::warn);
    Ok(())
}

fn row(Item { attention, since, subject }: Item) -> Row {
    let (kind, id, title, reason) = match subject {
        Subject::Task(it) => ("task", it.fields.id.to_string(), it.fields.title.clone(), explained(it)),
        Subject::Session(it) => ("session", it.id.to_string(), it.title.clone(), it.reason.clone()),
        Subject::Account(it) => {
            ("account", it.id.clone(), it.label.clone(), it.parked.iter().map(|it| &*it.reason).collect())
        }
        Subject::Flow(it) => {
            ("flow", it.name.clone(), String::new(), it.trouble.iter().map(|it| &*it.text).collect())
        }
    };
    Row { attention, since, kind, id, title, reason }
}

fn table(rows: &[Row]) {
    if rows.is_empty() {
        return output::say("Nothing needs you.");
    }
    let cells = |it: &Row| {
        let name = if it.kind == "task" { it.id.clone() } else { format!("{} {}", it.kind, it.id) };
        [
            (BOLD, name),
            (NEEDS_YOU, it.attention.to_string()),
            (PLAIN, it.title.clone()),
            (DIM, it.reason.clone()),
        ]
    };
    output::table(["ID", "FOR", "TITLE", "REASON"], rows.iter().map(cells));
}
