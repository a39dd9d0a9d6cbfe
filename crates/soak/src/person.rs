//! Someone who reads the inbox and does what it says, through the CLI, and nothing else.

use std::{
    collections::{BTreeMap, HashMap},
    process::Child,
    time::{Duration, Instant},
};

use agentboard_model::{Approval, CheckResult, Phase, Run, Task, Time};

use crate::{day::Day, plan::HOPELESS};

/// After so long without a change the day is over, and the audit says what is stuck.
const PATIENCE: Duration = Duration::from_secs(60);
const MOST_NUDGES: usize = 12;
/// A merge that is always refused must not keep the day going.
const MOST_MERGES: usize = 200;
const AGENT_IS_BLOCKED: &str = "Its agent";

pub struct Person<'a> {
    day: &'a Day,
    board: Vec<Task>,
    changed: Instant,
    /// What is being done for a task. A merge takes a while.
    commands: HashMap<String, Child>,
    nudged: HashMap<String, usize>,
    merges: HashMap<String, usize>,
    /// How often each cause needed a hand.
    pub nudges: BTreeMap<String, usize>,
}

impl<'a> Person<'a> {
    pub fn new(day: &'a Day) -> Self {
        let (commands, nudged, merges, nudges) = Default::default();
        Self { day, board: Vec::new(), changed: Instant::now(), commands, nudged, merges, nudges }
    }

    pub fn is_busy(&self) -> bool {
        (self.progress() < 1.0 || !self.commands.is_empty()) && self.changed.elapsed() < PATIENCE
    }

    /// The share of the tasks that have come to their end.
    pub fn progress(&self) -> f64 {
        self.board.iter().filter(|task| has_ended(self.day, task)).count() as f64
            / self.day.tasks.len() as f64
    }

    pub fn outcome(&self) -> String {
        let landed = self.board.iter().filter(|task| phase(task) == Some(Phase::Landed)).count();
        let given_up = self.board.iter().filter(|task| has_ended(self.day, task)).count() - landed;
        format!("of {} tasks {landed} landed, and {given_up} that cannot pass say so,", self.day.tasks.len())
    }

    pub fn glance(&mut self) {
        self.commands.retain(|_, command| command.try_wait().is_ok_and(|ended| ended.is_none()));
        let Some(board) = self.day.board() else { return };
        let times = |board: &[Task]| {
            Vec::from_iter(board.iter().map(|it| it.run.as_ref().map_or(Time::default(), |run| run.since)))
        };
        if times(&board) != times(&self.board) {
            self.changed = Instant::now();
        }
        let world = &self.day.world;
        let approvals =
            serde_json::from_str::<Vec<Approval>>(&world.run(&["--json", "approval", "list"]).stdout);
        for approval in approvals.into_iter().flatten() {
            world.run(&["approval", "allow", approval.id.as_str()]);
        }
        // Their limits have been reset.
        if board.iter().any(|task| {
            phase(task) == Some(Phase::Queued)
                && ["is tried again", "parked"].iter().any(|it| task.reason.contains(it))
        }) {
            ["talker", "spare"].iter().for_each(|account| drop(world.run(&["account", "resume", account])));
        }
        for task in board.iter().filter(|task| !has_ended(self.day, task)) {
            let id = task.fields.id.to_string();
            if !self.commands.contains_key(&id)
                && let Some(next) = task.run.as_ref().and_then(|run| self.next_step(task, run, &board))
            {
                self.commands
                    .insert(id.clone(), world.spawn(&[&["task", next[0], &id], &next[1..]].concat()));
            }
        }
        self.board = board;
    }

    fn next_step(&mut self, task: &Task, run: &Run, board: &[Task]) -> Option<&'static [&'static str]> {
        let has_landed = |id: &agentboard_model::TaskId| {
            board.iter().any(|it| it.fields.id == *id && phase(it) == Some(Phase::Landed))
        };
        let says = |command| {
            task.hint.as_ref().is_some_and(|hint| hint.contains(&format!("agentboard task {command}")))
        };
        let step: &[&str] = match run.phase {
            Phase::Ready if task.fields.blocked_by.iter().all(has_landed) => {
                let tries = self.merges.entry(task.fields.id.to_string()).or_default();
                *tries += 1;
                return (*tries <= MOST_MERGES).then_some(&["merge"]);
            }
            Phase::Failed | Phase::Stopped => &["retry"],
            Phase::Blocked if says("comment") || task.reason.starts_with(AGENT_IS_BLOCKED) => {
                &["comment", "Carry on.", "--send"]
            }
            Phase::Blocked if says("check") => &["check"],
            Phase::Blocked if says("update") => &["update"],
            Phase::Blocked if says("merge") => &["merge"],
            Phase::Blocked if says("retry") => &["retry"],
            // With its hook killed, a dialog can be answered only in its terminal, which this person does not open.
            Phase::Blocked if run.approval.is_none() && task.reason.contains("a dialog is open") => {
                &["retry"]
            }
            _ => return None,
        };
        let count = self.nudged.entry(task.fields.id.to_string()).or_default();
        *count += 1;
        (*count <= MOST_NUDGES).then(|| {
            *self.nudges.entry(format!("{}: {}", step[0], gist(&task.reason))).or_default() += 1;
            step
        })
    }
}

pub fn phase(task: &Task) -> Option<Phase> {
    task.run.as_ref().map(|run| run.phase)
}

pub fn has_ended(day: &Day, task: &Task) -> bool {
    let is_hopeless = day.tasks.iter().any(|it| it.id == task.fields.id.as_str() && it.kind == HOPELESS);
    let has_failed = task
        .run
        .as_ref()
        .and_then(|run| run.check.as_ref())
        .is_some_and(|it| it.result == CheckResult::Failed);
    // An agent that gave up on a full disk has not had its last try.
    let is_given_up = phase(task) == Some(Phase::Blocked) && !task.reason.starts_with(AGENT_IS_BLOCKED);
    phase(task) == Some(Phase::Landed) || (is_hopeless && has_failed && is_given_up)
}

/// Without what differs from task to task.
fn gist(reason: &str) -> String {
    let words = reason.split(' ').take_while(|word| !word.contains("`agentboard")).take(22);
    Vec::from_iter(
        words.map(|it| if it.contains(|c: char| c == '/' || c.is_ascii_digit()) { "…" } else { it }),
    )
    .join(" ")
}
