use super::Meaning;
use crate::flow::Outlet;

pub const MEANING: Meaning = Meaning {
    needs: &[],
    takes: &["text"],
    outlets: &[Outlet::Done],
    format: "text. It never runs; use it for what no other kind can do.",
    fault: |_| None,
    deed: |_, _| "does nothing, and what follows it goes on.".into(),
    remark: |it, _, all| {
        all.advise(format!("{} is only a concept. Replace it with a step that does that.", it.id))
    },
};
