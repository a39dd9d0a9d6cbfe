use super::{Meaning, Placed};
use crate::{
    flow::{
        CHECKOUT, COMMAND_MINUTES, Outlet,
        explain::{Circumstances, FlowExplanation},
    },
    text::{counted, listed},
};

const MAX_MINUTES: u32 = 1440;

pub const MEANING: Meaning = Meaning {
    needs: &["run"],
    takes: &["project", "in", "minutes", "secrets"],
    outlets: &[Outlet::Done, Outlet::Error],
    format: "run (a shell line), in? (an earlier agent step, to run in its worktree; otherwise the user's checkout), minutes?, secrets? (names)",
    fault,
    deed,
    remark,
};

fn fault(Placed { step, .. }: Placed) -> Option<(&'static str, String)> {
    (!(1..=MAX_MINUTES).contains(&step.minutes?))
        .then(|| ("minutes", format!("Give 1 to {MAX_MINUTES} minutes.")))
}

fn deed(Placed { step, .. }: Placed, circumstances: &Circumstances) -> String {
    let place = match step.within.as_deref() {
        None | Some(CHECKOUT) => "your checkout".into(),
        Some(other) => format!("the worktree of {other}"),
    };
    let secrets = step.secrets_of(circumstances.secrets.iter().copied());
    let secrets = if secrets.is_empty() { String::new() } else { format!(", with {}", listed(&secrets)) };
    let limit = counted(step.minutes.unwrap_or(COMMAND_MINUTES) as usize, "minute");
    format!("runs `{}` in {place}{secrets}, for up to {limit}.", step.run.as_deref().unwrap_or("…").trim())
}

fn remark(Placed { flow, id, step }: Placed, circumstances: &Circumstances, all: &mut FlowExplanation) {
    let has_secrets = !step.secrets_of(circumstances.secrets.iter().copied()).is_empty();
    match (step.within.as_deref(), flow.agents_before(id).pop()) {
        (None, Some(agent)) => all.advise(format!(
            "{id} runs in your checkout, which lacks the work of {agent}. To run it on that, give it `in = \"{agent}\"`."
        )),
        (Some(place), _) if place != CHECKOUT && has_secrets => {
            all.risk(format!("{id} gives secrets to code that an agent wrote and nobody has reviewed."))
        }
        _ => {}
    }
}
