//! The part of a run in which its agent works: following what it does, and minding its time.

use std::time::Duration;

use agentboard_agents::Agent;
use agentboard_journal::{Flag, RunRecord, SessionRecord, WorkspaceState};
use agentboard_model::{
    Error, ErrorKind, Exit, Phase, Result, State, Time,
    marker::{self, Marker},
    status::{Ending, Turn},
    text::{counted, last_lines, one_line},
};

use super::{
    Runs,
    driver::{Next, Stepped, Wake},
    record::Transitions,
};
use crate::sessions::Observed;

/// How often a working run makes sure that its worktree is still there.
const WORKTREE_WATCH: Duration = Duration::from_secs(3);

impl Runs {
    /// Makes the run reflect its agent and its worktree. Returns its session, if it has one.
    pub(super) async fn follow(&self, run: &mut RunRecord) -> Result<Option<Observed>> {
        let at_work = run.is_at_work();
        let in_review = run.phase == Phase::Checking || run.awaits_verdict();
        if !at_work && !in_review {
            return Ok(None);
        }
        let observed = match run.session.as_ref().filter(|_| run.given.is_some()) {
            Some(id) => self.sessions.current(id).await.map(Some).or_else(|error| match error.kind {
                ErrorKind::NotFound => Ok(None),
                _ => Err(error),
            })?,
            None => None,
        };
        // A run that is being checked makes its worktree again by itself.
        let made = run
            .workspace
            .as_ref()
            .filter(|it| it.state >= WorkspaceState::Made && run.phase != Phase::Checking);
        if let Some(workspace) = made.filter(|workspace| !workspace.path.exists()) {
            let (path, id) = (workspace.path.display(), &run.task.id);
            let hint = format!("`agentboard task retry {id}` makes it again from its branch.");
            run.fail(Error::failed(format!("Its worktree {path} has been deleted.")).hint(hint), None);
        } else if let Some(Observed { record: session, look, .. }) = &observed {
            let has_news =
                session.heard.turns > run.turns_seen && session.exit.as_ref().is_none_or(Exit::is_success);
            if at_work && session.exit.as_ref().is_some_and(Exit::is_success) {
                self.take_back_untyped(run).await?;
            }
            if in_review && has_news {
                run.rounds = 0;
                run.enter(Phase::Working, "Its agent is working again.");
            }
            if (at_work || has_news) && run.has_given_all() {
                let screen = self.last_screen(session, &look.screen.lines).await?;
                mirror(run, session, &Agent::named(&run.agent, &self.machine.settings()), screen);
                if run.flag == Some(Flag::Unfinished) && !session.heard.background_commands {
                    self.leave_checkout(run).await;
                }
            }
        } else if at_work && run.has_given_all() {
            run.fail(Error::failed("Its session has been removed."), None);
        }
        self.save(run).await.map(|()| observed)
    }

    pub(super) async fn work(&self, run: &mut RunRecord, observed: Option<Observed>) -> Stepped {
        let agent = Agent::named(&run.agent, &self.machine.settings());
        self.open_checkout(run).await?;
        // A program that took its prompt as an argument and reads no keys can only be started again.
        let deaf = observed.filter(|it| {
            it.record.exit.is_none()
                && !agent.has_hooks()
                && agent.takes_at_launch("")
                && !it.look.screen.listening
        });
        if !run.has_given_all() && deaf.as_ref().is_none_or(|it| it.record.at_rest) {
            if let Some(Observed { record, .. }) = deaf {
                self.sessions.stop(&record.id).await?;
            }
            self.give(run, &agent).await?;
            return Ok(Next::Step);
        }
        if run.phase != Phase::Working {
            return Ok(Next::Wait(Wake::default()));
        }
        let (now, limit) = (Time::now(), Duration::from_secs(u64::from(run.time_limit) * 60));
        let Some(left) = limit.checked_sub(run.worked_until(now)) else {
            let (minutes, id) = (counted(run.time_limit as usize, "minute"), &run.task.id);
            let cause = Error::failed(format!("It reached its time limit of {minutes}. Its work is kept."));
            run.fail(cause.hint(format!("`agentboard task retry {id}` carries on.")), None);
            return Ok(Next::Step);
        };
        Ok(Next::Wait(Wake { at: Some(now + left.min(WORKTREE_WATCH)), ..Wake::default() }))
    }

    /// An open agent takes hundreds of megabytes, and feedback can resume its conversation.
    pub(super) async fn stop_when_idle(&self, run: &RunRecord, observed: Option<Observed>) -> Stepped {
        let idle = observed
            .filter(|it| it.record.exit.is_none() && it.record.at_rest && !it.has_draft)
            .map(|it| it.record);
        // One that has not finished may be waiting for a command of its own, or be silent and not idle.
        let expendable = |session: &SessionRecord| {
            run.flag != Some(Flag::Unfinished)
                || (session.heard.prompted && !session.heard.background_commands)
        };
        let Some((session, unwatched)) =
            idle.filter(expendable).and_then(|it| Some((it.id, it.unwatched_since?.max(it.since))))
        else {
            return Ok(Next::Wait(Wake::default()));
        };
        let due = unwatched.max(run.since) + self.machine.settings().queue.idle_seconds.get();
        if Time::now() < due {
            return Ok(Next::Wait(Wake { at: Some(due), ..Wake::default() }));
        }
        self.sessions.stop(&session).await?;
        Ok(Next::Step)
    }

    /// The end of a session's terminal, once it has exited. Until then nothing reports it.
    async fn last_screen(&self, session: &SessionRecord, lines: &[String]) -> Result<String> {
        if session.exit.is_none() {
            return Ok(String::new());
        }
        if lines.is_empty() {
            return Ok(self.sessions.read(&session.id, 20, 0).await?.text);
        }
        let written: Vec<&str> = lines.iter().map(String::as_str).filter(|line| !line.is_empty()).collect();
        Ok(last_lines(&written.join("\n"), 20))
    }
}

/// Sets the phase of a run whose agent has been told everything. `screen` is the end of its terminal.
fn mirror(run: &mut RunRecord, session: &SessionRecord, agent: &Agent, screen: String) {
    let (id, has_news) = (run.task.id.clone(), session.heard.turns > run.turns_seen);
    if !session.at_rest {
        if session.state == State::Waiting {
            let approval = session.asks.first().map(|ask| ask.approval.clone());
            let hint = match &approval {
                Some(approval) => format!("`agentboard approval allow {approval}` allows it."),
                None => format!("Answer with `agentboard session attach {}`.", session.id),
            };
            // The clock stopped when the dialog opened, even if the daemon was away.
            run.enter_at(Phase::Blocked, session.reason.clone(), session.since);
            (run.flag, run.hint, run.approval) = (Some(Flag::Dialog), Some(hint), approval);
        } else {
            run.enter(Phase::Working, &session.reason);
        }
        return;
    }

    let ending = match &session.heard.turn {
        Turn::Ended(ending) if has_news => Some(ending),
        _ => None,
    };
    let marker = match ending {
        Some(Ending::Said(words)) => marker::last(words).map(|(_, marker)| marker),
        _ => None,
    };
    let mut unconfirmed = session.unconfirmed.as_ref();
    // A custom agent's exit 0 means done, even if it had no use for the prompt that we meant to type.
    let was_opening = run.letters.last().is_some_and(|letter| letter.from.is_none());
    if unconfirmed
        .take_if(|_| was_opening && !agent.has_hooks() && session.exit == Some(Exit::Code(0)))
        .is_some()
    {
        let warning = format!("{} exited without reading all of its prompt.", agent.label());
        run.note(warning.clone());
        run.warning = Some(warning);
    }
    run.turns_seen = session.heard.turns;
    let reply = format!("Reply with `agentboard task comment {id} TEXT --send`.");
    let retry = format!("`agentboard task retry {id}` runs it again.");
    let flag = |run: &mut RunRecord, reason: String, hint: &str| {
        run.block(Flag::Unfinished, Error::failed(reason).hint(hint), None)
    };
    match (&session.exit, unconfirmed, marker, ending) {
        // What it said last counts even if a restart of the machine has ended it since.
        (None | Some(Exit::Code(0) | Exit::Lost), None, Some(Marker::Done(summary)), _) => {
            finish(run, summary)
        }
        (None | Some(Exit::Code(0) | Exit::Lost), None, Some(Marker::Blocked(need)), _) => {
            flag(run, format!("Its agent is blocked: {need}"), &reply);
        }
        (Some(Exit::Stopped), ..) => {
            run.enter(Phase::Stopped, format!("{} Its work is kept.", session.reason));
            run.hint = Some(retry);
        }
        (Some(Exit::Code(0)), None, ..) => finish(run, String::new()),
        (Some(Exit::Code(0)), Some(why), ..) if !was_opening => {
            flag(run, format!("Its feedback may not have arrived. {why}"), &reply);
        }
        (Some(_), ..) => run.fail(Error::failed(&session.reason).hint(retry), Some(screen)),
        (None, Some(why), ..) => {
            let look = format!("Look with `agentboard session attach {}`.", session.id);
            flag(run, format!("Its message may not have arrived. {why}"), &look);
        }
        (None, None, None, Some(Ending::Said(words))) if session.heard.question.is_none() => {
            run.note(words.clone());
            let words = one_line(&last_lines(words, 5), 400);
            flag(run, format!("Its agent stopped without finishing: “{words}”"), &reply);
        }
        (None, None, _, Some(Ending::Failed(_) | Ending::Limited(_))) => {
            flag(run, session.reason.clone(), &reply);
            run.turn_failed = true;
        }
        (None, None, ..) => flag(run, session.reason.clone(), &reply),
    }
}

fn finish(run: &mut RunRecord, summary: String) {
    if !summary.is_empty() {
        run.summary = Some(summary);
    }
    run.enter(Phase::Checking, "Committing its work.");
}
