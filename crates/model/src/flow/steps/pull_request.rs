use super::{Meaning, Placed};
use crate::flow::Outlet;

pub const MEANING: Meaning = Meaning {
    needs: &[],
    takes: &["of", "draft"],
    outlets: &[Outlet::Done, Outlet::Error],
    format: "draft? It publishes the work of the agent step before it.",
    fault: |it| {
        it.flow.agents_before(it.id).is_empty().then(|| ("after", "No Agent step leads to it.".into()))
    },
    deed: |Placed { step, .. }, _| {
        let kind = if step.draft == Some(true) { "draft pull request" } else { "pull request" };
        format!("pushes the work of {} and opens a {kind}.", step.of.as_deref().unwrap_or("the agent"))
    },
    remark: |_, _, _| {},
};
