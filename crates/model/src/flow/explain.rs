//! A flow in plain words. It is worked out from the flow, so it costs nothing and cannot be wrong about it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    DAILY_LIMIT, FlowDefinition, FlowStep, FlowTrigger, ISSUE_MINUTES, MissedRuns, Outlet, TaskEnding,
    TriggerKind, edge, steps::Placed,
};
use crate::text::{counted, listed, one_line};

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
        let (meaning, placed) = (step.kind.meaning(), Placed { flow, id, step });
        all.happens.push(format!(
            "{}, {id} {}",
            condition(flow, step),
            (meaning.deed)(placed, circumstances)
        ));
        if meaning.outlets.contains(&Outlet::Error) && !flow.is_followed(id, Outlet::Error) {
            all.risk(format!("If {id} fails, the run fails, and that comes to your inbox."));
        }
        (meaning.remark)(placed, circumstances, &mut all);
    }
    if flow.triggers.values().any(|it| it.kind != TriggerKind::Manual && !it.kind.is_schedule()) {
        let limit = flow.limit.unwrap_or(DAILY_LIMIT);
        all.risk(format!("After {limit} runs in 24 hours it is held until you switch it on again."));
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
            self.risk(match trigger.missed.unwrap_or_default() {
                MissedRuns::Run => "Times that pass while this machine is asleep or agentboard is stopped are made up by one run.",
                MissedRuns::Skip => "Times that pass while this machine is asleep or agentboard is stopped are skipped.",
            });
        }
        if trigger.outsiders == Some(true) {
            self.risk("Anyone on GitHub can set it off, and its agents read what they wrote.");
        }
        if trigger.kind == TriggerKind::Ntfy {
            self.risk("Anyone who may publish to that topic can set it off.");
        }
        if trigger.kind == TriggerKind::Github && trigger.events.is_empty() {
            self.advise("Name the `events` that matter, so that not every delivery starts a run.");
        }
    }

    pub(super) fn risk(&mut self, text: impl Into<String>) {
        add_once(&mut self.risks, text.into());
    }

    pub(super) fn advise(&mut self, text: impl Into<String>) {
        add_once(&mut self.advice, text.into());
    }
}

fn add_once(list: &mut Vec<String>, text: String) {
    if !list.contains(&text) {
        list.push(text);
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
