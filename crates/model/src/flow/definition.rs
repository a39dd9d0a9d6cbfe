//! What `flows/NAME.toml` says. Any key may be missing here, so that an editor can hold a flow that is half made.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_with::{OneOrMany, formats::PreferMany, serde_as, skip_serializing_none};
use utoipa::ToSchema;

use super::StepKind;
use crate::Model;

/// As `in`, it is the user's own checkout.
pub const CHECKOUT: &str = "checkout";
/// Where a Command has its project's check.
pub const CHECK_VARIABLE: &str = "AGENTBOARD_CHECK";
pub const COMMAND_MINUTES: u32 = 10;
pub const ISSUE_MINUTES: u32 = 15;
pub const DAILY_LIMIT: u32 = 100;

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FlowDefinition {
    pub description: Option<String>,
    pub project: Option<String>,
    /// False keeps its triggers from starting it.
    pub enabled: Option<bool>,
    /// How many of its runs go on at once.
    pub parallel: Option<u32>,
    /// How often events may start it in 24 hours.
    pub limit: Option<u32>,
    pub triggers: BTreeMap<String, FlowTrigger>,
    pub steps: BTreeMap<String, FlowStep>,
}

#[serde_as]
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FlowStep {
    pub kind: StepKind,
    /// Each is a trigger, or `STEP`, `STEP.error`, `STEP.yes` or `STEP.no`.
    #[serde_as(as = "OneOrMany<_, PreferMany>")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
    pub prompt: Option<String>,
    pub run: Option<String>,
    pub question: Option<String>,
    pub message: Option<String>,
    pub text: Option<String>,
    pub project: Option<String>,
    /// An earlier Agent step, whose work it has; or `checkout`.
    #[serde(rename = "in")]
    pub within: Option<String>,
    /// The Agent step whose work is published.
    pub of: Option<String>,
    pub agent: Option<String>,
    pub model: Option<Model>,
    pub group: Option<String>,
    /// Its time limit.
    pub minutes: Option<u32>,
    /// Its task is that of the run's issue, which its pull request closes.
    pub resolves: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub channels: Vec<String>,
    /// It sends the day's summary.
    pub summary: Option<bool>,
    pub draft: Option<bool>,
    /// Where the editor shows it.
    #[schema(value_type = Option<Vec<i32>>)]
    pub position: Option<[i32; 2]>,
}

/// Where an edge leaves a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Outlet {
    #[strum(serialize = "")]
    Done,
    Error,
    Yes,
    No,
}

/// An entry of `after`: where it comes from, and by which outlet if there is such a one.
pub fn edge(entry: &str) -> (&str, Option<Outlet>) {
    let (from, outlet) = entry.split_once('.').unwrap_or((entry, ""));
    (from, outlet.parse().ok())
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FlowTrigger {
    pub kind: TriggerKind,
    /// Between two runs, or two looks at the issues.
    pub minutes: Option<u32>,
    /// Such as `03:00`.
    pub at: Option<String>,
    pub cron: Option<String>,
    pub missed: Option<MissedRuns>,
    pub on: Option<TaskEnding>,
    pub label: Option<String>,
    /// Those who are not the repository's people may set it off too.
    pub outsiders: Option<bool>,
    pub secret: Option<String>,
    /// GitHub's, such as `push` or `issues.opened`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<String>,
    pub channel: Option<String>,
    /// What the subject or the text must hold.
    #[serde(rename = "match")]
    pub holds: Option<String>,
    /// The one that it wakes, unless a route names another.
    pub conductor: Option<String>,
    /// The conductor for a sender, or for `*@domain`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub routes: BTreeMap<String, String>,
    #[schema(value_type = Option<Vec<i32>>)]
    pub position: Option<[i32; 2]>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TriggerKind {
    #[default]
    Manual,
    Every,
    Daily,
    Cron,
    Task,
    Issue,
    Webhook,
    Github,
    Ntfy,
    Slack,
}

impl TriggerKind {
    /// The keys that it needs, and those that it may have besides `kind`, `conductor`, `routes` and `position`.
    pub fn keys(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Manual => (&[], &[]),
            Self::Every => (&["minutes"], &["missed"]),
            Self::Daily => (&["at"], &["missed"]),
            Self::Cron => (&["cron"], &["missed"]),
            Self::Task => (&[], &["on", "match"]),
            Self::Issue => (&[], &["label", "minutes", "outsiders", "match"]),
            Self::Webhook => (&["secret"], &["match"]),
            Self::Github => (&["secret"], &["events", "outsiders", "match"]),
            Self::Ntfy | Self::Slack => (&["channel"], &["match"]),
        }
    }

    pub fn is_schedule(self) -> bool {
        matches!(self, Self::Every | Self::Daily | Self::Cron)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MissedRuns {
    /// One run makes up for them all.
    #[default]
    Run,
    Skip,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TaskEnding {
    /// Its work is ready for review.
    #[default]
    Ready,
    /// It has landed, or was accepted.
    Done,
    /// It has failed, or its agent cannot go on.
    Failed,
    Any,
}

impl FlowTrigger {
    /// By the sender's whole name, and then by its domain.
    pub fn conductor_for(&self, sender: &str) -> Option<&String> {
        let route = |wanted: &str| self.routes.iter().find(|(it, _)| it.eq_ignore_ascii_case(wanted));
        let domain = || route(&format!("*@{}", sender.rsplit_once('@')?.1));
        route(sender).or_else(domain).map(|(_, conductor)| conductor).or(self.conductor.as_ref())
    }

    pub fn admits(&self, subject: &str, text: &str) -> bool {
        let holds = |wanted: String| [subject, text].iter().any(|it| it.to_lowercase().contains(&wanted));
        self.holds.as_deref().map(str::to_lowercase).is_none_or(holds)
    }
}

impl FlowStep {
    /// Those of `declared` that its command names or that it lists.
    pub fn secrets_of<'a>(&self, declared: impl IntoIterator<Item = &'a String>) -> Vec<&'a String> {
        let after_dollar = self.run.iter().flat_map(|run| run.split('$').skip(1));
        let named: Vec<&str> = after_dollar
            .filter_map(|rest| {
                rest.trim_start_matches('{').split(|c: char| c != '_' && !c.is_ascii_alphanumeric()).next()
            })
            .collect();
        declared
            .into_iter()
            .filter(|name| self.secrets.contains(name) || named.contains(&name.as_str()))
            .collect()
    }
}

impl FlowDefinition {
    pub fn names_channel(&self, name: &str) -> bool {
        let of_triggers = self.triggers.values().flat_map(|it| &it.channel);
        self.steps.values().flat_map(|it| &it.channels).chain(of_triggers).any(|it| it == name)
    }

    pub fn is_enabled(&self) -> bool {
        self.enabled != Some(false)
    }

    /// The steps from which this one can be reached. It is among them itself only in a cycle.
    pub fn before(&self, id: &str) -> BTreeSet<&str> {
        let (mut found, mut open) = (BTreeSet::new(), Vec::from_iter(self.steps.get(id)));
        while let Some(step) = open.pop() {
            let sources = step.after.iter().filter_map(|entry| self.steps.get_key_value(edge(entry).0));
            open.extend(sources.filter(|(id, _)| found.insert(id.as_str())).map(|(_, step)| step));
        }
        found
    }

    /// Each after those that lead to it.
    pub fn in_order(&self) -> Vec<(&String, &FlowStep)> {
        let mut steps = Vec::from_iter(&self.steps);
        steps.sort_by_cached_key(|(id, _)| self.before(id).len());
        steps
    }

    /// The Agent steps that lead to this one, the nearest last.
    pub fn agents_before(&self, id: &str) -> Vec<&String> {
        let before = self.before(id);
        let agents = self.in_order().into_iter().filter(|(_, step)| step.kind == StepKind::Agent);
        agents.map(|(id, _)| id).filter(|id| before.contains(id.as_str())).collect()
    }

    pub fn is_followed(&self, id: &str, outlet: Outlet) -> bool {
        self.steps.values().flat_map(|step| &step.after).any(|entry| edge(entry) == (id, Some(outlet)))
    }

    pub fn needs_issue(&self) -> bool {
        self.steps.values().any(|step| step.resolves == Some(true))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sender_is_routed_by_its_name_then_its_domain_then_the_default() {
        let routes = [("Lead@client.example", "lead"), ("*@client.example", "client")];
        let routes = routes.map(|(sender, to)| (sender.into(), to.into())).into();
        let trigger = FlowTrigger { routes, conductor: Some("triage".into()), ..FlowTrigger::default() };
        let senders = ["lead@client.example", "other@client.example", "x@not-client.example", ""];
        assert_eq!(
            senders.map(|it| trigger.conductor_for(it).unwrap()),
            ["lead", "client", "triage", "triage"]
        );
    }

    #[test]
    fn a_command_gets_only_the_secrets_that_it_names_or_lists() {
        let run = Some("deploy $KEY_2 \"${TOKEN:-none}\" OTHER".into());
        let step = FlowStep { run, secrets: vec!["LISTED".into()], ..FlowStep::default() };
        let declared = ["KEY", "KEY_2", "TOKEN", "OTHER", "LISTED"].map(String::from);
        assert_eq!(step.secrets_of(&declared), ["KEY_2", "TOKEN", "LISTED"]);
    }
}
