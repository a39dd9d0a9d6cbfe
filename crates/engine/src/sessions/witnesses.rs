//! Gathering the evidence that hooks do not give.

use std::time::Duration;

use agentboard_agents::{Agent, Matched};
use agentboard_journal::{SeenMarker, SessionRecord};
use agentboard_model::{
    Driver, Exit, State, Time, marker,
    status::{Activity, AgentEvent, Composer, Ending, Published, Sight, Turn},
    text::last_lines,
};
use agentboard_os::environment::Environment;
use agentboard_terminal::{Look, Screen};

/// A status file may be written just after the redraw that made us look.
const AFTER_REDRAW: Duration = Duration::from_secs(1);

/// How long one that is slow to start may look ready before we stop waiting for its first hook.
const SLOW_START: Duration = Duration::from_secs(15);

/// For a program without hooks, how long its screen must be still before we take it that…
mod still {
    use std::time::Duration;

    /// …it is idle, if it waits for keys.
    pub const IDLE: Duration = Duration::from_secs(1);
    /// …it means its marker, although it neither waits for keys nor has exited.
    pub const MARKER: Duration = Duration::from_secs(5);
    /// …it has ended a run's turn without a marker, if it waits for keys.
    pub const UNFINISHED: Duration = Duration::from_secs(15);
    /// …it has drawn itself and can take a message.
    pub const READY: Duration = Duration::from_millis(300);
}

/// A message is typed after this long even if the program shows no sign of reading, as some give none.
const TYPE_ANYWAY: Duration = Duration::from_secs(15);
/// Only so many lines from the end of the screen can hold a marker.
const MARKER_LINES: usize = 30;

#[derive(Default)]
pub struct Evidence {
    pub sight: Sight,
    pub published: Option<Published>,
    /// The next key toward accepting, while the agent asks to trust the repository.
    pub trust_key: Option<&'static str>,
    /// The key that closes a dialog about a usage limit.
    pub limit_key: Option<String>,
    /// It asks for a sign-in before it starts.
    pub signed_out: bool,
    pub recheck: Option<Time>,
}

impl Evidence {
    pub fn recheck_at(&mut self, time: Time) {
        self.recheck = Some(self.recheck.map_or(time, |earlier| earlier.min(time)));
    }

    /// Whether `time` has come. If not, we look again then.
    pub fn has_come(&mut self, time: Time, now: Time) -> bool {
        if now < time {
            self.recheck_at(time);
        }
        now >= time
    }
}

/// `waiting_since` is when the next message was queued.
pub fn gather(
    record: &mut SessionRecord,
    agent: &Agent,
    look: &Look,
    environment: &Environment,
    waiting_since: Option<Time>,
    now: Time,
) -> Evidence {
    let mut evidence = Evidence::default();
    // A program that has printed nothing has had a blank screen since it started.
    evidence.sight.changed =
        if look.screen.changed == Time::default() { record.since } else { look.screen.changed };
    match &look.exit {
        Some(exit) => at_exit(record, agent, &look.screen, exit, now),
        None if let Some(cli) =
            record.pane.as_ref().map(|_| agent.clone().in_own_terminal()).filter(Agent::reports) =>
        {
            from_pane(record, &cli, &look.screen, environment, &mut evidence, now)
        }
        None if agent.driver == Driver::Hooks => {
            from_cli(record, agent, &look.screen, environment, &mut evidence, now)
        }
        None if agent.driver == Driver::Acp && record.heard.ready => {
            evidence.sight.composer = agent.see(&look.screen).composer
        }
        // The bridge has its own limit on an agent's start, so a still screen says nothing.
        None if agent.driver == Driver::Acp => evidence.sight.changed = now,
        None => {
            let matched = agent.match_screen(&look.screen.lines);
            from_screen(record, &look.screen, matched.as_ref(), &mut evidence, now);
            if !matches!(matched, Some(Matched::Waiting(_) | Matched::Working | Matched::Unknown)) {
                evidence.sight.composer = plain_composer(&look.screen, &mut evidence, waiting_since, now);
            }
        }
    }
    evidence
}

fn from_cli(
    record: &mut SessionRecord,
    agent: &Agent,
    screen: &Screen,
    environment: &Environment,
    evidence: &mut Evidence,
    now: Time,
) {
    let (heard, seen) = (&mut record.heard, agent.see(screen));
    evidence.sight.composer = seen.composer;
    // Once hooks have spoken, the same words on the screen are part of the conversation.
    if !heard.ready {
        (evidence.sight.dialog, evidence.trust_key, evidence.signed_out) =
            (seen.dialog, seen.trust_key, seen.signed_out);
    }
    let own_word = agent.published(heard, screen, environment);
    // Each CLI draws its composer before it takes a message.
    let takes_messages_at = match (heard.ready, agent.starts_slowly()) {
        (true, true) if heard.turn == Turn::None => Some(heard.latest + AFTER_REDRAW),
        (true, _) => Some(now),
        (false, slowly) => {
            let idle = own_word.filter(|it| it.activity == Activity::Idle);
            idle.map(|it| it.at + if slowly { SLOW_START } else { AFTER_REDRAW })
        }
    };
    if !takes_messages_at.is_some_and(|time| evidence.has_come(time, now)) {
        evidence.sight.composer = Composer::Absent;
    }
    let from_screen = |activity| Published { activity, at: screen.changed, source: "its screen" };
    evidence.published = own_word.or(seen.activity.map(from_screen));
    // A request's dialog may show a command with the same words.
    if let Some((words, key)) = seen.limit.filter(|_| heard.requests.is_empty() && heard.tools.is_empty()) {
        if heard.is_mid_turn() {
            heard.apply(0, screen.changed, false, AgentEvent::ended(Ending::Limited(words)));
        }
        (evidence.published, evidence.limit_key) = (Some(from_screen(Activity::Idle)), key);
    }
    if let Some(published) = evidence.published
        && let Some(time) = heard.correct(published, screen.last_key, now, |heard| agent.explain(heard))
    {
        evidence.recheck_at(time);
    }
    evidence.has_come(screen.changed.max(heard.changed) + AFTER_REDRAW, now);
}

/// A CLI that we know, started without our hooks. Its own signs and its screen tell of its turns.
fn from_pane(
    record: &mut SessionRecord,
    agent: &Agent,
    screen: &Screen,
    environment: &Environment,
    evidence: &mut Evidence,
    now: Time,
) {
    let (heard, seen) = (&mut record.heard, agent.see(screen));
    heard.ready = true;
    if let Some(conversation) = heard.sender.and_then(|pid| agent.conversation_of(pid, environment)) {
        (heard.conversation, heard.prompted) = (Some(conversation), true);
    }
    let shown =
        seen.activity.map(|activity| Published { activity, at: screen.changed, source: "its screen" });
    evidence.published = agent.published(heard, screen, environment).or(shown);
    let is_still = evidence.has_come(screen.changed.max(heard.changed) + still::IDLE, now);
    evidence.sight.composer = seen.composer;
    match evidence.published.map(|it| it.activity) {
        Some(Activity::Busy) if !heard.is_mid_turn() => heard.begin_turn(now),
        Some(Activity::Busy | Activity::Waiting) => {}
        _ if seen.composer == Composer::Absent => {
            evidence.sight.dialog =
                seen.dialog.or(is_still.then(|| "its screen shows no place to type".into()))
        }
        _ if is_still && heard.is_mid_turn() => {
            let rows = agent.telling_rows(screen).into_iter().map(|row| screen.lines[row].trim());
            let words = last_lines(&rows.collect::<Vec<_>>().join("\n"), 2);
            heard.apply(0, now, false, AgentEvent::ended(Ending::Said(words)));
        }
        _ => {}
    }
}

fn from_screen(
    record: &mut SessionRecord,
    screen: &Screen,
    matched: Option<&Matched>,
    evidence: &mut Evidence,
    now: Time,
) {
    record.heard.ready = true;
    record.heard.prompted |=
        record.heard.conversation.is_some() && screen.last_key != Time::default() && !screen.half_typed;
    let still_since = screen.changed.max(record.heard.changed);
    let mut still_for = |duration| evidence.has_come(still_since + duration, now);
    let in_run = record.task.is_some();
    let marker = new_marker(record, screen).filter(|_| in_run);
    let is_limited = matches!(record.heard.turn, Turn::Ended(Ending::Limited(_)));
    let looks_busy = matches!(matched, Some(Matched::Working | Matched::Unknown));
    let mut dialog = None;

    match (matched, marker) {
        (Some(Matched::Waiting(line)), _) => dialog = Some(format!("its screen shows “{line}”")),
        (Some(Matched::Limited(line)), None) => {
            if !is_limited && still_for(still::IDLE) {
                record.heard.apply(0, now, false, AgentEvent::ended(Ending::Limited(line.clone())));
            }
        }
        (_, Some(marker)) => {
            if still_for(if screen.listening && !looks_busy { still::IDLE } else { still::MARKER }) {
                (record.marker, record.unconfirmed) = (Some(marker), None);
                end_turn(record, screen, now);
            }
        }
        (Some(Matched::Unknown), _)
            if screen.listening
                && !matches!(record.heard.turn, Turn::Ended(_))
                && still_for(still::UNFINISHED) =>
        {
            dialog = Some("it waits at a screen that none of its patterns matches".into());
        }
        _ if is_limited && !in_run => record.heard.turn = Turn::None,
        _ if looks_busy || !record.heard.is_mid_turn() || !screen.listening => {}
        _ => {
            if still_for(if in_run && matched.is_none() { still::UNFINISHED } else { still::IDLE }) {
                let words = last_lines(&screen.lines.join("\n"), 3)
                    .replace("DONE:", "DONE")
                    .replace("BLOCKED:", "BLOCKED");
                record.heard.apply(0, now, false, AgentEvent::ended(Ending::Said(words)));
                if !in_run {
                    record.heard.turn = Turn::None;
                }
            }
        }
    }
    let is_redrawn = record.state == State::Idle && screen.changed < screen.resized + AFTER_REDRAW;
    let stirred = !is_redrawn && (screen.changed > record.heard.changed || record.heard.turn == Turn::None);
    let settled = evidence.has_come(screen.changed + still::IDLE, now) || screen.half_typed;
    let activity = if stirred && (looks_busy || !(screen.listening && settled)) {
        Activity::Busy
    } else {
        Activity::Idle
    };
    evidence.sight.dialog = dialog;
    evidence.published = Some(Published { activity, at: screen.changed, source: "its terminal" });
}

fn plain_composer(
    screen: &Screen,
    evidence: &mut Evidence,
    waiting_since: Option<Time>,
    now: Time,
) -> Composer {
    if screen.half_typed {
        return Composer::Draft;
    }
    let Some(waiting_since) = waiting_since else { return Composer::Empty };
    if (screen.listening && now >= screen.changed + still::READY) || now >= waiting_since + TYPE_ANYWAY {
        return Composer::Empty;
    }
    // Nothing announces that a program has begun to read.
    evidence.recheck_at(now + super::following::LOOK_INTERVAL);
    Composer::Absent
}

fn at_exit(record: &mut SessionRecord, agent: &Agent, screen: &Screen, exit: &Exit, now: Time) {
    record.heard.requests.clear();
    if record.pane.is_some() {
        // Its exit is only the mirror's.
    } else if !agent.reports() && exit.is_success() {
        end_turn(record, screen, now);
    } else if let (false, Exit::Code(_), Some(Matched::Limited(line))) =
        (agent.reports(), exit, agent.match_screen(&screen.lines))
    {
        record.heard.apply(0, now, false, AgentEvent::ended(Ending::Limited(line)));
    }
}

fn end_turn(record: &mut SessionRecord, screen: &Screen, now: Time) {
    record.heard.apply(0, now, false, AgentEvent::ended(Ending::Said(tail(screen))));
}

/// Empty rows do not count, as a full-screen program leaves many between its reply and its composer.
fn tail(screen: &Screen) -> String {
    let mut written =
        (0..screen.lines.len()).rev().filter(|at| screen.lines[*at].contains(char::is_alphanumeric));
    let start = written.nth(MARKER_LINES - 1).unwrap_or(0);
    screen.lines[start..].join("\n").trim_end().to_owned()
}

/// The marker at the end of the screen, unless it is the one that an earlier turn left there.
fn new_marker(record: &SessionRecord, screen: &Screen) -> Option<SeenMarker> {
    let tail = tail(screen);
    let (index, _) = marker::last(&tail)?;
    let tail: Vec<&str> = tail.lines().collect();
    let lines: Vec<String> =
        tail[index.saturating_sub(1)..=index].iter().map(|line| (*line).to_owned()).collect();
    let count = tail.iter().filter(|line| **line == tail[index]).count();
    // The line before may have scrolled out of view.
    let is_old = |old: &SeenMarker| old.lines.ends_with(&lines) && count <= old.count;
    (!record.marker.as_ref().is_some_and(is_old)).then_some(SeenMarker { lines, count })
}
