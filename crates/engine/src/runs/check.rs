//! The gates that finished work passes: it is committed, then checked.

use agentboard_git::{Repository, Worktree};
use agentboard_journal::{Feedback, Flag, Lander, RunRecord};
use agentboard_model::{
    Action, Check, CheckResult, Deed, Error, Phase, prompt,
    text::{counted, fenced, inert, listed, one_line},
};

use super::{
    Runs,
    driver::{Next, Stepped},
    jobs::{Outcome, Progress},
    record::Transitions,
    workspace::{base, byproducts},
};

/// How often a failed check goes back to the agent before a person is asked.
const MAX_ROUNDS: u32 = 2;
const MAX_GENERATED_LISTED: usize = 100;

impl Runs {
    pub(super) async fn check(&self, run: &mut RunRecord) -> Stepped {
        let worktree = self.open_workspace(run).await?;
        if let Some(failure) = run.failure.clone() {
            return self.check_base(run, failure).await;
        }
        if let Progress::Pending(next) = self.set_up(run, &worktree).await? {
            return Ok(next);
        }
        if run.awaits_cross_review() {
            return self.pass(run, &worktree).await;
        }
        let command = match run.check.clone().filter(|check| check.result == CheckResult::Running) {
            Some(check) => check.command,
            None if sends_back_conflicts(run, &worktree).await? || self.updates(run, &worktree).await? => {
                return Ok(Next::Step);
            }
            None => {
                let commit = self.commit(run, &worktree).await?;
                record_override(run, &commit);
                let Some(command) = self.check_needed(run) else { return self.pass(run, &worktree).await };
                (run.check, run.broken_base) = (Some(Check::running(&command, &commit)), None);
                command
            }
        };
        match self.check_job(run, &worktree, &command, format!("Running the check `{command}`.")).await? {
            Progress::Pending(next) => Ok(next),
            Progress::Done(outcome) => {
                outcome.record_in(&mut run.check);
                if outcome.passed {
                    self.pass(run, &worktree).await
                } else {
                    Ok(send_back_or_flag(run, &command, outcome))
                }
            }
        }
    }

    /// Before a person is called to a failure, tells whether the work began with it.
    async fn check_base(&self, run: &mut RunRecord, failure: String) -> Stepped {
        let (base, command) = (run.fork_point.clone(), run.check.as_ref().map(|it| it.command.clone()));
        if let Some((base, command)) = base.zip(command) {
            match self.try_commit(run, &base, &command, "its base alone, since it has failed").await? {
                Progress::Pending(next) => return Ok(next),
                Progress::Done(alone) => run.broken_base = (!alone.passed).then_some(base),
            }
        }
        flag_failed_check(run, &failure);
        Ok(Next::Step)
    }

    /// Commits what is uncommitted, and records what the branch then holds.
    pub(super) async fn commit(&self, run: &mut RunRecord, worktree: &Worktree) -> Stepped<String> {
        self.commit_as(run, worktree, &commit_message(run)).await
    }

    pub(super) async fn commit_as(
        &self,
        run: &mut RunRecord,
        worktree: &Worktree,
        message: &str,
    ) -> Stepped<String> {
        if run.checkout.is_some() {
            self.open_checkout(run).await?;
            self.close_checkout(run).await?;
            return Ok(run.commit.clone().unwrap_or_default());
        }
        let (repository, base) = (worktree.repository(), base(run));
        let fork_point = worktree.fork_point(&base).await?;
        let committed = worktree.commit(message, &byproducts(run), &fork_point).await;
        let id = &run.task.id;
        let commit = committed.map_err(|mut failure| {
            failure.error = Error::failed(failure.error.to_string()).hint(format!(
                "Once that is right, run `agentboard task check {id}`; or pass it on with `agentboard task comment {id} TEXT --send`."
            ));
            failure
        })?;
        let fork_point = repository.fork_point(&commit, &base).await?;
        // Work that someone has merged by hand is still this task's work.
        if fork_point != commit || run.commit.as_ref() != Some(&commit) {
            record_work(run, repository, fork_point, commit.clone()).await?;
        }
        Ok(commit)
    }

    /// The project's check, unless this very commit has already got past it.
    fn check_needed(&self, run: &RunRecord) -> Option<String> {
        let command = self.projects.settings(&run.task.project).check?;
        let settled = |check: &Check| {
            check.command == command && run.commit.as_ref().is_some_and(|it| check.lets_through(it))
        };
        (!run.check.as_ref().is_some_and(settled)).then_some(command)
    }

    async fn pass(&self, run: &mut RunRecord, worktree: &Worktree) -> Stepped {
        let commit = run.commit.clone().unwrap_or_default();
        run.first_try = run.first_try.or(run.given.map(|_| true));
        if self.projects.settings(&run.task.project).check.is_none() {
            run.check = None;
        }
        if let Progress::Pending(next) = self.cross_review(run).await? {
            return Ok(next);
        }
        let edited = match run.checkout {
            Some(_) => Vec::new(),
            None => left_uncommitted(run, worktree, &commit).await?,
        };
        let verdict = match &run.check {
            None => "the project has no check",
            Some(check) if check.overridden.is_some() => "the check was overridden",
            Some(_) => "the check passed",
        };
        let reason = match run.changed_files {
            Some(0) | None => format!("Finished with no changes; {verdict}."),
            Some(count) => format!("Ready for review: {} changed; {verdict}.", counted(count, "file")),
        };
        let reason = run.cross_review.as_ref().map_or(reason.clone(), |review| format!("{reason} {review}"));
        let late = (!edited.is_empty()).then(|| {
            format!("Changed while the check ran, and committed when you merge: {}.", listed(&edited))
        });
        let returned =
            run.returned.as_ref().map(|cause| format!("{cause} Look at what its agent then changed."));
        let unmarked = (!run.unmarked.is_empty()).then(|| {
            format!(
                "Git could not mark the conflict in {}, so see which side was kept.",
                listed(&run.unmarked)
            )
        });
        let summary = run.summary.as_ref().map_or(String::new(), |summary| format!("{summary}\n\n"));
        let command = run.check.as_ref().map_or(String::new(), |check| format!(" (`{}`)", check.command));
        let files = counted(run.changed_files.unwrap_or(0), "file");
        let place = if run.checkout.is_some() {
            "in your checkout".into()
        } else {
            format!("at commit {commit:.12}")
        };
        let by = run.given.map_or(String::new(), |_| format!(" by {}", run.agent));
        run.note(format!("{summary}Finished{by} {place}: {files} changed; {verdict}{command}."));
        run.rest(reason, late.into_iter().chain(returned).chain(unmarked));
        run.hint = run
            .offers(Action::Accept)
            .then(|| format!("`agentboard task accept {}` marks it done.", run.task.id));
        if run.open_pull().is_some() {
            run.lands_by = Some(Lander::Person);
        } else if edited.is_empty() && self.may_land_itself(run) {
            run.lands_by.get_or_insert(Lander::Itself);
        }
        // In the same step, so that nobody is called to review what is about to move on.
        self.moves_on(run).await?;
        Ok(Next::Step)
    }
}

/// Records the files that jobs made, and returns the others that differ from the commit.
async fn left_uncommitted(run: &mut RunRecord, worktree: &Worktree, commit: &str) -> Stepped<Vec<String>> {
    let (everything, byproducts) = (worktree.work(&[]).await?, byproducts(run));
    let work = if byproducts.is_empty() { everything.clone() } else { worktree.work(&byproducts).await? };
    run.generated = worktree.repository().changed_files(&work, &everything).await?;
    run.generated.truncate(MAX_GENERATED_LISTED);
    worktree.repository().changed_files(commit, &work).await
}

pub(super) async fn record_work(
    run: &mut RunRecord,
    repository: &Repository,
    from: String,
    to: String,
) -> Stepped<()> {
    let files = repository.file_changes(&from, &to).await?;
    run.lines = (files.iter().map(|file| file.added).sum(), files.iter().map(|file| file.removed).sum());
    (run.changed_files, run.fork_point, run.commit) = (Some(files.len()), Some(from), Some(to));
    Ok(())
}

/// An override is for the work as it now is, even if the check itself has changed it. Later work is checked.
fn record_override(run: &mut RunRecord, commit: &str) {
    if let (Some(why), Some(check)) = (run.overriding.take(), &mut run.check) {
        let Check { command, result, commit: failed, .. } = &check;
        let note = format!(
            "The check `{command}` {result} at commit {failed:.12}. For commit {commit:.12} it was overridden: {why}"
        );
        (check.commit, check.overridden) = (commit.to_owned(), Some(why));
        run.log(Deed::OverrodeCheck, &note);
        run.note(note);
    }
}

/// An agent that was given conflicts, and has finished with some left, is told so before a person is.
async fn sends_back_conflicts(run: &mut RunRecord, worktree: &Worktree) -> Stepped<bool> {
    if run.returned.is_none() || run.updating || run.rounds >= MAX_ROUNDS || run.checked_on_request {
        return Ok(false);
    }
    let left = worktree.unresolved().await?;
    if !left.is_empty() {
        run.rounds += 1;
        run.feedback.push(Feedback { text: prompt::conflicts_left(&left), by_person: false });
        run.enter(
            Phase::Working,
            format!("It left conflicts in {}; that went back to its agent.", listed(&left)),
        );
    }
    Ok(!left.is_empty())
}

fn send_back_or_flag(run: &mut RunRecord, command: &str, outcome: Outcome) -> Next {
    let Outcome { told, how, output, timed_out, .. } = outcome;
    run.first_try = run.first_try.or(run.given.map(|_| false));
    if run.rounds < MAX_ROUNDS && !run.checked_on_request {
        run.rounds += 1;
        run.note(format!("{told}, and that went back to the agent.\n\n{}", fenced(&output)));
        run.feedback.push(Feedback { text: prompt::failed_check(command, &how, &output), by_person: false });
        run.enter(Phase::Working, format!("{told}; that went back to its agent."));
    } else if timed_out || run.checkout.is_some() {
        flag_failed_check(run, &told);
    } else {
        run.failure = Some(told);
    }
    Next::Step
}

fn flag_failed_check(run: &mut RunRecord, told: &str) {
    let id = &run.task.id;
    let ways = format!(
        "Guide its agent with `agentboard task comment {id} TEXT --send`, or run `agentboard task check {id}`, \
         with `--override REASON` to let the work through."
    );
    let cause = match run.broken_base {
        None => Error::failed(format!("{told}.")).hint(ways),
        Some(_) => Error::failed(format!("{told}. It fails without this work too."))
            .hint(format!("{ways} Once its base is mended, `agentboard task update {id}` takes that in.")),
    };
    run.block(Flag::Gate, cause, run.check.as_ref().map(|check| check.output.clone()));
}

/// The first commit is named for the task, and later ones for what the agent said it then did.
fn commit_message(run: &RunRecord) -> String {
    let is_follow_up = run.changed_files.is_some_and(|count| count > 0);
    message_about(run, run.summary.as_ref().filter(|it| is_follow_up && !it.is_empty()).unwrap_or(&run.title))
}

pub(super) fn message_about(run: &RunRecord, whole: &str) -> String {
    let summary = run.summary.as_deref().unwrap_or_default();
    let subject = one_line(whole, 72);
    let body = [whole, summary].into_iter().filter(|text| !text.is_empty() && *text != subject);
    let mut paragraphs: Vec<&str> = std::iter::once(subject.as_str()).chain(body).collect();
    paragraphs.dedup();
    inert(&format!("{}\n\nTask: {}", paragraphs.join("\n\n"), run.task.id))
}
