//! The part of a run in which its agent works: following what it does, and minding its time.

use std::time::Duration;

use agentboard_journal::{Flag, RunRecord, SessionRecord, WorkspaceState};
use agentboard_model::{
    Error, ErrorKind, Exit, Phase, Result, State, Time,
    text::{counted, last_lines},
};

use super::{
    Runs,
    driver::{Next, Stepped, Wake},
    mirror::{await_return, flag_stall, mirror},
    record::Transitions,
};
use crate::sessions::Observed;

/// How often a working run makes sure that its worktree is still there.
const WORKTREE_WATCH: Duration = Duration::from_secs(3);

impl Runs {
    /// Makes the run reflect its agent and its worktree. Returns its session, if it has one.
    pub(super) async fn follow(&self, run: &mut RunRecord) -> Result<Option<Observed>> {
        let at_work = run.is_at_work();
        for (start, end) in self.machine.naps_since(run.since).into_iter().filter(|_| at_work) {
            (run.worked, run.since) = (run.worked_until(start), end);
        }
        let is_gated = matches!(run.phase, Phase::Checking | Phase::Landing);
        let in_review = is_gated || run.awaits_verdict() || run.flag == Some(Flag::Plan);
        if !at_work && !in_review {
            return Ok(None);
        }
        let observed = match run.session.as_ref().filter(|_| run.given.is_some() && run.host.is_none()) {
            Some(id) => self.sessions.current(id).await.map(Some).or_else(|error| match error.kind {
                ErrorKind::NotFound => Ok(None),
                _ => Err(error),
            })?,
            None => None,
        };
        // A run that is being checked or merged makes its worktree again by itself.
        let made = run.workspace.as_ref().filter(|it| it.state >= WorkspaceState::Made && !is_gated);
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
            if at_work && session.returns.is_some() {
                await_return(run, session);
            } else if has_news && self.sessions.awaits_others(session).await? {
                run.enter(Phase::Working, "Waiting to hear from another agent.");
            } else if (at_work || has_news) && run.has_given_all() {
                let (screen, settings) =
                    (self.last_screen(session, &look.screen.lines).await?, self.machine.settings());
                let patience = settings.watchdog.stall_seconds.get();
                let has_stalled = session.state == State::Working
                    && self.machine.deadline(self.sessions.previews.progressed(session), patience)
                        < Time::now();
                if at_work && self.outlasts(run, session, has_stalled).await? {
                    return self.save(run).await.map(|()| observed);
                } else if has_stalled {
                    flag_stall(run, session, patience);
                } else {
                    mirror(run, session, &self.agent_of(run), screen);
                }
                if matches!(run.flag, Some(Flag::Unfinished | Flag::Plan))
                    && !session.heard.background_commands
                {
                    self.leave_checkout(run).await;
                }
            }
        } else if at_work && run.has_given_all() && run.host.is_none() {
            run.fail(Error::failed("Its session has been removed."), None);
        }
        self.save(run).await.map(|()| observed)
    }

    pub(super) async fn work(&self, run: &mut RunRecord, observed: Option<Observed>) -> Stepped {
        let agent = self.agent_of(run);
        self.open_checkout(run).await?;
        // A program that took its prompt as an argument and reads no keys can only be started again.
        let deaf = observed.filter(|it| {
            it.record.exit.is_none()
                && !agent.reports()
                && agent.command_holds_prompt()
                && !it.look.screen.listening
        });
        if !run.has_given_all() && deaf.as_ref().is_none_or(|it| it.record.at_rest) {
            if let Some(Observed { record, .. }) = deaf {
                self.sessions.stop(&record.id).await?;
            }
            self.give(run, &agent).await?;
            return Ok(Next::Step);
        }
        if !run.uses_time() {
            return Ok(Next::Wait(Wake::default()));
        }
        let (now, limit) = (Time::now(), Duration::from_secs(u64::from(run.time_limit) * 60));
        let Some(left) = limit.checked_sub(run.worked_until(now)) else {
            let (minutes, id) = (counted(run.time_limit as usize, "minute"), &run.task.id);
            let cause = Error::failed(format!("It reached its time limit of {minutes}. Its work is kept."));
            run.first_try.get_or_insert(false);
            run.fail(cause.hint(format!("`agentboard task retry {id}` carries on.")), None);
            return Ok(Next::Step);
        };
        Ok(Next::Wait(Wake { at: Some(now + left.min(WORKTREE_WATCH)), ..Wake::default() }))
    }

    /// An open agent takes hundreds of megabytes, and feedback can resume its conversation.
    pub(super) async fn stop_when_idle(&self, run: &RunRecord, observed: Option<Observed>) -> Stepped {
        let wake = |at| Wake { at, task: run.stack.as_ref().map(|it| it.task.id.clone()), ..Wake::default() };
        let idle = observed
            .filter(|it| it.record.exit.is_none() && it.record.at_rest && !it.has_draft())
            .map(|it| it.record);
        // One that has not finished may be waiting for a command of its own, or be silent and not idle.
        let expendable = |session: &SessionRecord| {
            run.flag != Some(Flag::Unfinished)
                || (session.heard.prompted && !session.heard.background_commands)
        };
        let Some((session, unwatched)) =
            idle.filter(expendable).and_then(|it| Some((it.id, it.unwatched_since?.max(it.since))))
        else {
            return Ok(Next::Wait(wake(None)));
        };
        let due = unwatched.max(run.since) + self.machine.settings().queue.idle_seconds.get();
        if Time::now() < due {
            return Ok(Next::Wait(wake(Some(due))));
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
