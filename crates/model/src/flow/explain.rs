//! A flow in plain words. It is worked out from the flow, so it costs nothing and cannot be wrong about it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    CHECKOUT, COMMAND_MINUTES, DAILY_LIMIT, FlowDefinition, FlowStep, FlowTrigger, ISSUE_MINUTES, MissedRuns,
    Outlet, StepKind, TaskEnding, TriggerKind, edge,
};
use crate::{
    text::{counted, listed, one_line},
    time_limit,
};

/// Each entry is a sentence or two.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct FlowExplanation {
    pub happens: Vec<String>,
    pub risks: Vec<String>,
    pub advice: Vec<String>,
}

/// What bears on it from outside.
pub struct Circumstances<'a> {
    pub secrets: Vec<&'a String>,
    /// A channel takes the messages of flows.
    pub has_channel: bool,
    /// Its project has a check.
    pub has_check: bool,
}

/// Completes "It starts …".
pub fn starts(trigger: &FlowTrigger) -> String {
    let minutes = |usual| counted(trigger.minutes.unwrap_or(usual) as usize, "minute");
    let given = |text: &Option<String>| one_line(text.as_deref().unwrap_or("…"), 60);
    let when = match trigger.kind {
        TriggerKind::Manual => "by hand".into(),
        TriggerKind::Every if trigger.minutes == Some(1) => "every minute".into(),
        TriggerKind::Every => format!("every {}", minutes(0)),
        TriggerKind::Daily => format!("daily at {}", given(&trigger.at)),
        TriggerKind::Cron => format!("at `{}`", given(&trigger.cron)),
        TriggerKind::Task => match trigger.on.unwrap_or_default() {
            TaskEnding::Ready => "when a task is ready for review".into(),
            TaskEnding::Done => "when a task has landed".into(),
            TaskEnding::Failed => "when a task fails".into(),
            TaskEnding::Any => "when a task is ready, lands or fails".into(),
        },
        TriggerKind::Issue => {
            let label =
                trigger.label.as_ref().map_or(String::new(), |label| format!(" with the label {label}"));
            format!("within {} of a new issue{label}", minutes(ISSUE_MINUTES))
        }
        TriggerKind::Webhook => "on a webhook".into(),
        TriggerKind::Github if trigger.events.is_empty() => "on any webhook of GitHub".into(),
        TriggerKind::Github => format!("on GitHub's {}", listed(&trigger.events)),
        TriggerKind::Ntfy | TriggerKind::Slack => format!("on a message in {}", given(&trigger.channel)),
    };
    trigger.holds.iter().fold(when, |when, words| format!("{when}, if that holds “{}”", one_line(words, 60)))
}

pub fn of(flow: &FlowDefinition, circumstances: &Circumstances) -> FlowExplanation {
    let mut all = FlowExplanation::default();
    if !flow.is_enabled() {
        all.happens.push("It is switched off, and runs only by hand.".into());
    } else if flow.triggers.is_empty() {
        all.happens.push("It starts by hand.".into());
    }
    flow.triggers.values().for_each(|trigger| all.trigger(trigger));
    for (id, step) in flow.in_order() {
        all.happens.push(format!("{}, {id} {}", condition(flow, step), deed(step, circumstances)));
        all.step(flow, id, step, circumstances);
    }
    let has = |kind| flow.steps.values().any(|step| step.kind == kind);
    if flow.triggers.values().any(|it| it.kind != TriggerKind::Manual && !it.kind.is_schedule()) {
        let limit = flow.limit.unwrap_or(DAILY_LIMIT);
        all.risks.push(format!("After {limit} runs in 24 hours it is held until you switch it on again."));
    }
    if has(StepKind::Agent) {
        all.risks.push("An agent that asks for permission holds the run up until it is answered.".into());
    }
    if has(StepKind::Agent) && !has(StepKind::Command) && !circumstances.has_check {
        all.advice.push(
            "Nothing checks the agent's work. Give the project a check, or add a Command in its worktree."
                .into(),
        );
    }
    if has(StepKind::Notify) && !circumstances.has_channel {
        all.advice.push(
            "No channel takes the messages of flows, so they go to the inbox. Add one to get them elsewhere."
                .into(),
        );
    }
    all
}

impl FlowExplanation {
    fn trigger(&mut self, trigger: &FlowTrigger) {
        let conductors = Vec::from_iter(trigger.routes.values().chain(&trigger.conductor));
        let waking = if conductors.is_empty() {
            String::new()
        } else {
            format!(", and wakes the conductor {}", listed(&conductors))
        };
        self.happens.push(format!("It starts {}{waking}.", starts(trigger)));
        if trigger.kind.is_schedule() {
            self.risks.push(match trigger.missed.unwrap_or_default() {
                MissedRuns::Run => "Times that pass while this machine is asleep or agentboard is stopped are made up by one run.",
                MissedRuns::Skip => "Times that pass while this machine is asleep or agentboard is stopped are skipped.",
            }.into());
        }
        if trigger.outsiders == Some(true) {
            self.risks.push("Anyone on GitHub can set it off, and its agents read what they wrote.".into());
        }
        if trigger.kind == TriggerKind::Ntfy {
            self.risks.push("Anyone who may publish to that topic can set it off.".into());
        }
        if trigger.kind == TriggerKind::Github && trigger.events.is_empty() {
            self.advice
                .push("Name the `events` that matter, so that not every delivery starts a run.".into());
        }
    }

    fn step(&mut self, flow: &FlowDefinition, id: &str, step: &FlowStep, circumstances: &Circumstances) {
        if step.kind.outlets().contains(&Outlet::Error) && !flow.is_followed(id, Outlet::Error) {
            self.risks.push(format!("If {id} fails, the run fails, and that comes to your inbox."));
        }
        let has_agents_work = step.within.as_ref().is_some_and(|it| it != CHECKOUT);
        match step.kind {
            StepKind::Command
                if has_agents_work && !step.secrets_of(circumstances.secrets.iter().copied()).is_empty() =>
            {
                self.risks
                    .push(format!("{id} gives secrets to code that an agent wrote and nobody has reviewed."));
            }
            StepKind::Command if step.within.is_none() && !flow.agents_before(id).is_empty() => {
                let agent = flow.agents_before(id).pop().cloned().unwrap_or_default();
                self.advice.push(format!("{id} runs in your checkout, which lacks the work of {agent}. To run it on that, give it `in = \"{agent}\"`."));
            }
            StepKind::Agent if step.within.is_some() && !has_agents_work => {
                self.risks.push(format!("{id} can change the files of your own checkout."));
            }
            StepKind::Decision if !flow.is_followed(id, Outlet::Yes) && !flow.is_followed(id, Outlet::No) => {
                self.advice
                    .push(format!("Nothing follows either answer of {id}. Connect one, or remove it."));
            }
            StepKind::Concept => {
                self.advice.push(format!("{id} is only a concept. Replace it with a step that does that."))
            }
            _ => {}
        }
    }
}

fn condition(flow: &FlowDefinition, step: &FlowStep) -> String {
    let one = |entry: &String| match edge(entry) {
        (from, _) if flow.triggers.contains_key(from) => format!("{from} has set it off"),
        (from, Some(Outlet::Error)) => format!("{from} fails"),
        (from, Some(answer @ (Outlet::Yes | Outlet::No))) => format!("{from} says {answer}"),
        (from, _) => format!("{from} passes"),
    };
    match &step.after[..] {
        [] => "First".into(),
        entries => format!("If {}", Vec::from_iter(entries.iter().map(one)).join(" or ")),
    }
}

/// Completes a sentence whose subject is the step.
fn deed(step: &FlowStep, circumstances: &Circumstances) -> String {
    let given = |text: &Option<String>| one_line(text.as_deref().unwrap_or("…"), 200);
    let within = step.within.as_deref();
    match step.kind {
        StepKind::Agent => {
            let place = match within {
                None => "in a new worktree".into(),
                Some(CHECKOUT) => "in your checkout".into(),
                Some(other) => format!("on top of the work of {other}"),
            };
            let (agent, minutes) =
                (step.agent.as_deref().unwrap_or("an agent"), time_limit(step.minutes).unwrap_or_default());
            format!(
                "queues a task for {agent}, {place}, with {} to work: “{}”",
                counted(minutes as usize, "minute"),
                given(&step.prompt)
            )
        }
        StepKind::Command => {
            let place = within
                .filter(|it| *it != CHECKOUT)
                .map_or("your checkout".into(), |it| format!("the worktree of {it}"));
            let secrets = step.secrets_of(circumstances.secrets.iter().copied());
            let secrets =
                if secrets.is_empty() { String::new() } else { format!(", with {}", listed(&secrets)) };
            let limit = counted(step.minutes.unwrap_or(COMMAND_MINUTES) as usize, "minute");
            format!(
                "runs `{}` in {place}{secrets}, for up to {limit}.",
                step.run.as_deref().unwrap_or("…").trim()
            )
        }
        StepKind::Decision => format!("asks a light model: “{}”", given(&step.question)),
        StepKind::Notify if step.summary == Some(true) => "sends the day's summary.".into(),
        StepKind::Notify => format!("sends “{}”", given(&step.message)),
        StepKind::PullRequest => {
            let kind = if step.draft == Some(true) { "draft pull request" } else { "pull request" };
            format!("pushes the work of {} and opens a {kind}.", step.of.as_deref().unwrap_or("the agent"))
        }
        StepKind::Concept => "does nothing, and what follows it goes on.".into(),
    }
}
