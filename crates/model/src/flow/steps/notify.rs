use super::{Meaning, Placed, quoted};
use crate::flow::Outlet;

pub const MEANING: Meaning = Meaning {
    needs: &[],
    takes: &["message", "channels", "summary"],
    outlets: &[Outlet::Done],
    format: "message, or summary = true",
    fault: |Placed { step, .. }| {
        let is_empty =
            step.summary != Some(true) && step.message.as_ref().is_none_or(|it| it.trim().is_empty());
        is_empty.then(|| ("message", "It needs `message`, or `summary = true`.".into()))
    },
    deed: |Placed { step, .. }, _| match step.summary {
        Some(true) => "sends the day's summary.".into(),
        _ => format!("sends {}", quoted(step.message.as_deref())),
    },
    remark: |_, circumstances, all| {
        if !circumstances.has_channel {
            all.advise("No channel takes the messages of flows, so they go to the inbox. Add one to get them elsewhere.");
        }
    },
};
