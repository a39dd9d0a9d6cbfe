use super::{Meaning, Placed, quoted};
use crate::flow::Outlet;

pub const MEANING: Meaning = Meaning {
    needs: &["question"],
    takes: &["project", "agent"],
    outlets: &[Outlet::Yes, Outlet::No, Outlet::Error],
    format: "question (a model answers yes or no)",
    fault: |_| None,
    deed: |it, _| format!("asks a light model: {}", quoted(it.step.question.as_deref())),
    remark: |Placed { flow, id, .. }, _, all| {
        if !flow.is_followed(id, Outlet::Yes) && !flow.is_followed(id, Outlet::No) {
            all.advise(format!("Nothing follows either answer of {id}. Connect one, or remove it."));
        }
    },
};
