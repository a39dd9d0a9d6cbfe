//! The next steps that a run suggests most often.

use agentboard_model::{ApprovalId, SessionId, TaskId};

pub fn retry(task: &TaskId) -> String {
    format!("`agentboard task retry {task}` runs it again.")
}

pub fn reply(task: &TaskId) -> String {
    format!("Reply with `agentboard task comment {task} TEXT --send`.")
}

pub fn allow(approval: &ApprovalId) -> String {
    format!("`agentboard approval allow {approval}` allows it.")
}

pub fn look(session: &SessionId) -> String {
    format!("Look with `agentboard session attach {session}`.")
}
