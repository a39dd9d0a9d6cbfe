use super::{Meaning, Placed, StepKind, quoted};
use crate::{
    flow::{
        CHECKOUT, Outlet,
        explain::{Circumstances, FlowExplanation},
    },
    text::counted,
    time_limit,
};

pub const MEANING: Meaning = Meaning {
    needs: &["prompt"],
    takes: &["project", "in", "agent", "model", "group", "minutes", "resolves"],
    outlets: &[Outlet::Done, Outlet::Error],
    format: r#"prompt, agent?, model? ("light", "normal" or "heavy"), minutes? (up to 240), in? (an earlier agent step to build on, or "checkout"), resolves? (true if it fixes the run's issue). It works in a new git worktree."#,
    fault: |it| time_limit(it.step.minutes).err().map(|error| ("minutes", error.to_string())),
    deed,
    remark,
};

fn deed(Placed { step, .. }: Placed, _: &Circumstances) -> String {
    let place = match step.within.as_deref() {
        None => "in a new worktree".into(),
        Some(CHECKOUT) => "in your checkout".into(),
        Some(other) => format!("on top of the work of {other}"),
    };
    let agent = step.agent.as_deref().unwrap_or("an agent");
    let limit = counted(time_limit(step.minutes).unwrap_or_default() as usize, "minute");
    format!("queues a task for {agent}, {place}, with {limit} to work: {}", quoted(step.prompt.as_deref()))
}

fn remark(Placed { flow, id, step }: Placed, circumstances: &Circumstances, all: &mut FlowExplanation) {
    if step.within.as_deref() == Some(CHECKOUT) {
        all.risk(format!("{id} can change the files of your own checkout."));
    }
    all.risk("An agent that asks for permission holds the run up until it is answered.");
    if !circumstances.has_check && flow.steps.values().all(|it| it.kind != StepKind::Command) {
        all.advise(
            "Nothing checks the agent's work. Give the project a check, or add a Command in its worktree.",
        );
    }
}
