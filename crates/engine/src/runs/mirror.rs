//! What a session's state means for its run.

use std::time::Duration;

use agentboard_agents::Agent;
use agentboard_journal::{Flag, RunRecord, SessionRecord};
use agentboard_model::{
    Error, Exit, Phase, State, Time,
    marker::{self, Marker},
    status::{Ending, Turn},
    text::{counted, last_lines, one_line},
};

use super::{hints, record::Transitions};

/// Sets the phase of a run whose agent has been told everything. `screen` is the end of its terminal.
pub fn mirror(run: &mut RunRecord, session: &SessionRecord, agent: &Agent, screen: String) {
    let (id, has_news) = (run.task.id.clone(), session.heard.turns > run.turns_seen);
    if !session.at_rest {
        if session.state == State::Waiting {
            let approval = session.asks.first().map(|ask| ask.approval.clone());
            let hint = match &approval {
                Some(approval) => hints::allow(approval),
                None if !session.heard.open_questions().is_empty() => {
                    format!("Answer with `agentboard session answer {} ANSWER`.", session.id)
                }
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
    let marker = session.outcome().filter(|_| has_news);
    let mut unconfirmed = session.unconfirmed.as_ref();
    // A custom agent's exit 0 means done, even if it had no use for the prompt that we meant to type.
    let was_opening = run.letters.last().is_some_and(|letter| letter.from.is_none());
    if unconfirmed
        .take_if(|_| was_opening && !agent.reports() && session.exit == Some(Exit::Code(0)))
        .is_some()
    {
        run.warn(format!("{} exited without reading all of its prompt.", agent.label()));
    }
    run.turns_seen = session.heard.turns;
    let (reply, retry) = (hints::reply(&id), hints::retry(&id));
    let flag = |run: &mut RunRecord, reason: String, hint: &str| {
        run.block(Flag::Unfinished, Error::failed(reason).hint(hint), None)
    };
    let plan = match (ending, &marker) {
        (_, Some(Marker::Blocked(_))) => None,
        (Some(Ending::Said(words)), _) if run.planning && session.heard.questions.is_empty() => {
            Some(session.plan.as_deref().unwrap_or(marker::without_done(words)))
                .filter(|plan| !plan.is_empty())
        }
        _ => None,
    };
    if let (None | Some(Exit::Code(0) | Exit::Lost), None, Some(plan)) = (&session.exit, unconfirmed, plan) {
        return offer_plan(run, plan);
    }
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
        (Some(Exit::Code(0)), None, ..) if run.planning => {
            flag(run, "Its agent ended without a plan.".into(), &reply)
        }
        (Some(Exit::Code(0)), None, ..) => finish(run, String::new()),
        (Some(Exit::Code(0)), Some(why), ..) if !was_opening => {
            flag(run, format!("Its feedback may not have arrived. {why}"), &reply);
        }
        (Some(exit), ..) => {
            // Only an agent that gave up by itself has failed at the task.
            if matches!(exit, Exit::Code(_)) && session.setback.is_none() {
                run.first_try.get_or_insert(false);
            }
            run.fail(Error::failed(&session.reason).hint(retry), Some(screen))
        }
        (None, Some(why), ..) => {
            flag(run, format!("Its message may not have arrived. {why}"), &hints::look(&session.id));
        }
        (None, None, None, Some(Ending::Said(words))) if session.heard.questions.is_empty() => {
            run.note(words.clone());
            let words = one_line(&last_lines(words, 5), 400);
            let words =
                if words.is_empty() { ", and said nothing.".into() } else { format!(": “{words}”") };
            flag(run, format!("Its agent stopped without finishing{words}"), &reply);
        }
        (None, None, _, Some(ending)) if ending.error().is_some() => {
            flag(run, session.reason.clone(), &reply);
            run.turn_failed = true;
        }
        (None, None, ..) => flag(run, session.reason.clone(), &reply),
    }
}

fn finish(run: &mut RunRecord, summary: String) {
    run.setbacks.clear();
    if !summary.is_empty() {
        run.summary = Some(summary);
    }
    run.enter(Phase::Checking, "Committing its work.");
}

fn offer_plan(run: &mut RunRecord, plan: &str) {
    let id = &run.task.id;
    let hint = format!(
        "`agentboard task approve {id}` has it carried out; `agentboard task comment {id} TEXT --send` has it changed."
    );
    run.note(format!("Plan:\n\n{plan}"));
    run.plan = Some(plan.into());
    run.block(Flag::Plan, Error::refused("Its plan is ready for you.").hint(hint), None);
}

pub fn flag_stall(run: &mut RunRecord, session: &SessionRecord, patience: Duration) {
    let (seconds, id) = (patience.as_secs() as usize, &session.id);
    let time = if seconds < 120 { counted(seconds, "second") } else { counted(seconds / 60, "minute") };
    let last =
        session.heard.tools.last().map_or(String::new(), |tool| format!(" Its last step: {}", tool.summary));
    let cause = Error::failed(format!("It has shown no progress for {time}, and may have stalled.{last}"))
        .hint(format!("Look with `agentboard session attach {id}`, or `agentboard session restart {id}`."));
    run.block(Flag::Stalled, cause, None);
}

/// Its agent has been cut off, and the watchdog will start it again. The time in between is not the agent's.
pub fn await_return(run: &mut RunRecord, session: &SessionRecord) {
    if run.reason != session.reason {
        let worked = run.worked_until(session.heard.latest.max(session.launched).max(run.since));
        run.enter(Phase::Working, &session.reason);
        (run.worked, run.since) = (worked, Time::now());
    }
}
