//! Flows. This is what a person does to one; `starting` makes its runs, from `schedules`, `watching` and `hooks`; and
//! `driver` takes each run through its `steps`.

mod designing;
mod driver;
mod files;
mod hooks;
mod schedules;
mod starting;
mod steps;
mod watching;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use agentboard_config::flows::parse;
use agentboard_model::{
    Change, Context, Error, FlowRunId, Result, Time,
    calendar::Calendar,
    flow::{
        ChangedFlow, DAILY_SUMMARY, DailySummary, Flow, FlowChange, FlowDefinition, FlowDraft, FlowFile,
        FlowRewrite, FlowRunRow, FlowTrigger, FlowTrouble, NewFlow, TriggerKind, explain, require_name,
        schedule::Schedule,
        templates::{self, FlowTemplate},
    },
};
pub use files::FlowFiles;
pub use hooks::Hook;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::{
    Accounts, Budgets, Channels, Conductors, Events, Machine, Projects, Runs, Secrets, Sessions, Tasks,
    Todos, turns::Turns,
};

#[derive(Clone)]
pub struct Flows {
    pub files: FlowFiles,
    pub(crate) machine: Arc<Machine>,
    pub(crate) events: Events,
    pub(crate) projects: Projects,
    pub(crate) runs: Runs,
    pub(crate) sessions: Sessions,
    pub(crate) tasks: Tasks,
    pub(crate) todos: Todos,
    pub(crate) accounts: Accounts,
    pub(crate) budgets: Budgets,
    pub(crate) secrets: Secrets,
    pub(crate) channels: Channels,
    pub(crate) conductors: Conductors,
    /// By a flow's name for its file and its mark, and by a run's id for that.
    pub(crate) turns: Turns,
    /// The runs whose loop is running.
    pub(crate) loops: Arc<Mutex<HashSet<FlowRunId>>>,
    /// When each flow's webhooks have come, in the last minute.
    pub(crate) deliveries: Arc<Mutex<HashMap<String, Vec<Time>>>>,
}

/// What the journal keeps of a flow between its runs.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Mark {
    triggers: BTreeMap<String, Armed>,
    trouble: Option<FlowTrouble>,
    held: bool,
    /// When events have started it, in the last 24 hours.
    starts: Vec<Time>,
}

/// A trigger that is on. It starts nothing for what came before that.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Armed {
    /// Once this changes it is another trigger.
    shape: String,
    since: Time,
    /// How far a schedule has been dealt with.
    last: Time,
}

impl Flows {
    pub(crate) fn resume(&self) {
        tokio::spawn(self.clone().keep_schedules());
        tokio::spawn(self.clone().watch_tasks());
        tokio::spawn(self.clone().watch_issues());
        tokio::spawn(self.clone().start_waiting());
    }

    pub async fn list(&self) -> Result<Vec<Flow>> {
        let mut flows = Vec::new();
        for file in self.files.all() {
            flows.push(self.view(file).await?);
        }
        Ok(flows)
    }

    pub async fn get(&self, name: &str) -> Result<Flow> {
        self.view(self.files.get(name)?).await
    }

    /// The latest first.
    pub async fn runs_of(&self, name: &str) -> Result<Vec<FlowRunRow>> {
        self.events.journal.flow_runs(&self.files.get(name)?.name).await
    }

    pub fn templates() -> Vec<FlowTemplate> {
        let template = |(name, title, text): &(&str, &str, &str)| {
            Some(FlowTemplate {
                name: (*name).into(),
                title: (*title).into(),
                text: (*text).into(),
                definition: parse(text).ok()?,
            })
        };
        templates::ALL.iter().filter_map(template).collect()
    }

    /// A flow with problems is saved too, and does not run. A text that cannot be read is not.
    pub async fn save(&self, name: &str, NewFlow { draft, previous }: NewFlow) -> Result<FlowFile> {
        require_name("a flow", name)?;
        let (text, _turn) = (self.files.check(draft)?.text, self.turns.take(name).await);
        parse(&text)
            .map_err(|problem| Error::usage(problem.text).hint("Correct that, and save it again."))?;
        match (self.files.get(name).ok(), previous) {
            (Some(_), None) => {
                Err(Error::refused(format!("There is already a flow `{name}`.")).hint("Choose another name."))
            }
            (Some(file), Some(previous)) if file.text != previous && file.text != text => {
                Err(Error::refused("Its file has changed since you opened it.")
                    .hint("Make your changes to it as it is now."))
            }
            _ => self.write(name, &text).await,
        }
    }

    pub async fn change(
        &self,
        name: &str,
        FlowChange { enabled, dismiss }: FlowChange,
    ) -> Result<ChangedFlow> {
        let _turn = self.turns.take(name).await;
        let (file, mut mark) = (self.files.get(name)?, self.mark(name).await?);
        if enabled == Some(true) && mark.held {
            mark = Mark::default();
        }
        mark.trouble.take_if(|_| dismiss);
        self.events.commit(|batch| batch.mark(&mark_key(name), &mark).announce(Change::Flows)).await?;
        let mut rewrite = None;
        if let Some(enabled) = enabled {
            let flow = file.definition.clone().ok_or_else(|| {
                Error::refused(format!(
                    "The file of {name} has a mistake, so it cannot be switched, and does not run."
                ))
                .hint(format!("`agentboard flow show {name}` names it."))
            })?;
            let definition = Some(FlowDefinition { enabled: (!enabled).then_some(false), ..flow });
            let after = self.files.check(FlowDraft { text: file.text.clone(), definition })?.text;
            self.write(name, &after).await?;
            rewrite = Some(FlowRewrite { before: file.text, after });
        }
        Ok(ChangedFlow { flow: self.get(name).await?, rewrite })
    }

    /// Stops its runs. Its file is kept beside the others, with `.removed` after its name.
    pub async fn remove(&self, name: &str) -> Result<FlowFile> {
        let (turn, path) = (self.turns.take(name).await, self.files.path(name));
        let file = self.files.get(name)?;
        let mut kept = path.with_added_extension("removed");
        if kept.exists() {
            kept = path.with_added_extension(format!("{}.removed", Time::now().millis()));
        }
        std::fs::rename(&path, &kept).context(format!("remove {}", path.display()))?;
        self.events.commit(|batch| batch.forget_mark(&mark_key(name)).announce(Change::Flows)).await?;
        drop(turn);
        for run in self.events.journal.open_flow_runs().await?.iter().filter(|run| run.flow == name) {
            self.stop(&run.id).await?;
        }
        Ok(FlowFile { path: kept.display().to_string(), ..file })
    }

    /// The daily summary is a flow like any other. This sets its time, and makes it if need be.
    pub async fn set_summary(&self, DailySummary { at }: DailySummary) -> Result<Flow> {
        let _turn = self.turns.take(DAILY_SUMMARY).await;
        let text =
            self.files.get(DAILY_SUMMARY).map_or_else(|_| template(DAILY_SUMMARY).into(), |file| file.text);
        let mut flow = parse(&text).map_err(|problem| {
            Error::refused(problem.text).hint(format!("Correct the flow {DAILY_SUMMARY} first."))
        })?;
        flow.enabled = at.is_none().then_some(false);
        if at.is_some() {
            let id = flow
                .triggers
                .iter()
                .find(|(_, it)| it.kind == TriggerKind::Daily)
                .map_or("daily".into(), |(id, _)| id.clone());
            let trigger = flow
                .triggers
                .entry(id)
                .or_insert(FlowTrigger { kind: TriggerKind::Daily, ..FlowTrigger::default() });
            trigger.at = at;
            Schedule::of(trigger, Calendar::local()).map_err(Error::usage)?;
        }
        self.write(DAILY_SUMMARY, &self.files.check(FlowDraft { text, definition: Some(flow) })?.text)
            .await?;
        self.get(DAILY_SUMMARY).await
    }

    /// Whether any would miss something without a daemon.
    pub(crate) async fn have_work(&self) -> Result<bool> {
        let has_triggers = |flow: FlowDefinition| {
            flow.is_enabled() && flow.triggers.values().any(|it| it.kind != TriggerKind::Manual)
        };
        Ok(!self.events.journal.open_flow_runs().await?.is_empty()
            || self.files.all().into_iter().filter_map(|it| it.definition).any(has_triggers))
    }

    /// Call it in the flow's turn.
    async fn write(&self, name: &str, text: &str) -> Result<FlowFile> {
        self.files.write(name, text)?;
        let file = self.files.get(name)?;
        self.arm(&file).await?;
        self.events.announce(Change::Flows).await;
        Ok(file)
    }

    /// Brings its mark in line with its file. Call it in the flow's turn. A file that has problems may be in the
    /// middle of an edit, and changes nothing.
    async fn arm(&self, file: &FlowFile) -> Result<Mark> {
        let before = self.mark(&file.name).await?;
        let Some(flow) = file.definition.as_ref().filter(|it| file.problems.is_empty() || !it.is_enabled())
        else {
            return Ok(before);
        };
        let armed = |(id, trigger): (&String, &FlowTrigger)| {
            let FlowTrigger { kind, minutes, at, cron, on, label, holds, outsiders, .. } = trigger;
            let (shape, now) = (
                serde_json::json!([kind, minutes, at, cron, on, label, holds, outsiders, flow.project])
                    .to_string(),
                Time::now(),
            );
            let known = before.triggers.get(id).filter(|it| it.shape == shape).cloned();
            (id.clone(), known.unwrap_or(Armed { shape, since: now, last: now }))
        };
        let triggers =
            flow.triggers.iter().filter(|(_, it)| flow.is_enabled() && it.kind != TriggerKind::Manual);
        let mark = Mark { triggers: triggers.map(armed).collect(), ..before.clone() };
        if mark != before {
            self.events
                .commit(|batch| batch.mark(&mark_key(&file.name), &mark).announce(Change::Flows))
                .await?;
        }
        Ok(mark)
    }

    async fn mark(&self, name: &str) -> Result<Mark> {
        self.events.journal.mark(&mark_key(name)).await
    }

    async fn view(&self, FlowFile { name, definition, problems, .. }: FlowFile) -> Result<Flow> {
        let Mark { triggers, trouble, held, .. } = self.mark(&name).await?;
        let own = Vec::from_iter(definition.iter().flat_map(|flow| &flow.triggers));
        let due = |(id, trigger): &(&String, &FlowTrigger)| {
            Schedule::of(trigger, Calendar::local()).ok()??.after(triggers.get(*id)?.last)
        };
        // Someone counts on one whose triggers were on.
        let broken = problems.first().zip(triggers.values().next()).map(|(problem, armed)| FlowTrouble {
            since: armed.since,
            ..FlowTrouble::new(format!("It cannot run. {problem}"), None, true)
        });
        Ok(Flow {
            starts: own.iter().map(|(_, trigger)| explain::starts(trigger)).collect(),
            next: own.iter().filter(|_| problems.is_empty() && !held).filter_map(due).min(),
            latest: self.events.journal.latest_flow_run(&name).await?,
            trouble: broken.or(trouble),
            name,
            definition,
            problems,
            held,
        })
    }
}

fn mark_key(name: &str) -> String {
    format!("flow/{name}")
}

fn template(name: &str) -> &'static str {
    templates::ALL.iter().find(|it| it.0 == name).map_or("", |it| it.2)
}

/// After which a flow's file may mean something else.
fn bears_on_files(change: &Change) -> bool {
    matches!(change, Change::Flows | Change::Settings | Change::Project { .. } | Change::Vault)
}
