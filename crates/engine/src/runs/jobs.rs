//! Set-up commands and checks. They run in holders, so they too outlive the daemon and run once.

use std::path::PathBuf;

use agentboard_git::Worktree;
use agentboard_journal::{Byproduct, Job, JobKind, RunRecord};
use agentboard_model::{Check, CheckResult, Context, Exit, Output, Phase, Result, Time, text::counted};
use agentboard_os::{environment::Environment, files};
use agentboard_terminal::{Holder, Presence, Spec};

use super::{
    Runs,
    driver::{Next, Stepped, Wake},
};
use crate::TaskAddress;

/// Keeps a command that kills its own holder from running for ever.
const MAX_JOBS: u32 = 50;
const SHOWN_LINES: usize = 5000;
const OUTPUT_LINES: usize = 60;
const OUTPUT_BYTES: usize = 16 << 10;
/// Linux refuses a single variable of 128 KiB.
const MAX_VARIABLE_BYTES: usize = 100_000;

pub enum Progress<T> {
    Pending(Next),
    Done(T),
}

pub struct Outcome {
    pub passed: bool,
    pub timed_out: bool,
    /// Such as "The check `npm test` exited with code 1", without a full stop.
    pub told: String,
    /// Completes "The command …".
    pub how: String,
    /// Its last lines.
    pub output: String,
}

impl Outcome {
    pub fn record_in(&self, check: &mut Option<Check>) {
        if let Some(check) = check {
            check.output.clone_from(&self.output);
            check.result = match (self.passed, self.timed_out) {
                (true, _) => CheckResult::Passed,
                (false, true) => CheckResult::TimedOut,
                (false, false) => CheckResult::Failed,
            };
        }
    }
}

impl Runs {
    /// Starts the job, unless it has been, and tells how far it is.
    pub(super) async fn job(
        &self,
        run: &mut RunRecord,
        worktree: &Worktree,
        kind: JobKind,
        command: &str,
    ) -> Stepped<Progress<Outcome>> {
        let job = match run.job.clone() {
            Some(job) => job,
            None => {
                let tree = if run.trial.is_some() { None } else { Some(worktree.work(&[]).await?) };
                let job = Job { kind, command: command.into(), started: Time::now(), tree };
                (run.job, run.jobs) = (Some(job.clone()), run.jobs + 1);
                if run.failure.is_none() {
                    run.shown_job = run.jobs;
                }
                self.save(run).await.map(|()| job)?
            }
        };
        let holder = self.job_holder(run);
        if holder.presence() == Presence::NotStarted {
            let environment = self.job_environment(run, worktree, &holder, kind).await?;
            let command = environment.sh_line(&job.command);
            let spec = Spec { command, dir: run.dir_in(worktree.path()), ..Spec::default() };
            let sandbox = self.sandbox_home(run).map(|home| self.projects.cell(&run.task.project, home));
            self.machine.start_holder(&holder, spec, &environment, sandbox).await?;
        }

        let limit = self.machine.settings().checks.timeout_seconds.get();
        let deadline = self.machine.deadline(job.started, limit);
        let exit = match holder.look(0).await.context("look at the command")?.exit {
            Some(exit) => exit,
            None if Time::now() < deadline => {
                let wake = Wake { at: Some(deadline), job: Some(holder), ..Wake::default() };
                return Ok(Progress::Pending(Next::Wait(wake)));
            }
            None => holder.stop().await.context("stop the command").map(|()| Exit::Stopped)?,
        };
        self.note_byproducts(run, worktree).await?;
        // A restart of the machine says nothing about the work, so the job runs again.
        if exit == Exit::Lost && run.jobs < MAX_JOBS {
            return Ok(Progress::Pending(Next::Step));
        }
        let output = holder.read(OUTPUT_LINES, 0).await.context("read the command's output")?;
        let output =
            output[output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_BYTES))..].to_owned();
        let timed_out = exit == Exit::Stopped;
        let how = if timed_out {
            format!("did not finish within {}", counted(limit.as_secs() as usize, "second"))
        } else {
            exit.to_string()
        };
        let told = format!(
            "The {} `{}` {how}",
            if kind == JobKind::Check { "check" } else { "set-up command" },
            job.command
        );
        Ok(Progress::Done(Outcome { passed: exit.is_success(), timed_out, told, how, output }))
    }

    /// The same for a check, which waits for its turn. `reason` is the run's while it runs.
    pub(super) async fn check_job(
        &self,
        run: &mut RunRecord,
        worktree: &Worktree,
        command: &str,
        reason: String,
    ) -> Stepped<Progress<Outcome>> {
        // Counting and starting happen in one turn, so that two runs cannot take the last place.
        let _counting = self.turns.take("checks").await;
        if run.job.is_none() {
            let is_checking = |other: &&RunRecord| {
                other.id != run.id && other.job.as_ref().is_some_and(|job| job.kind == JobKind::Check)
            };
            let limit = self.machine.settings().checks.parallel.get();
            if self.unsettled().await?.iter().filter(is_checking).count() >= limit {
                run.reason = format!("Waiting for its turn; {} can run at a time.", counted(limit, "check"));
                return Ok(Progress::Pending(Next::Wait(Wake { other_runs: true, ..Wake::default() })));
            }
        }
        run.reason = reason;
        self.job(run, worktree, JobKind::Check, command).await
    }

    /// What the running or latest set-up command or check has printed.
    pub async fn job_output(&self, address: &TaskAddress) -> Result<Output> {
        let run = self.require_run(address).await?;
        let text = self.holder_of(&run, run.shown_job).read(SHOWN_LINES, 0).await;
        Ok(Output { text: text.context("read the command's output")? })
    }

    /// Ends a job whose run has moved on without it.
    pub(super) async fn end_stale_job(&self, run: &mut RunRecord) -> Result<()> {
        match run.phase {
            Phase::Landing => Ok(()),
            Phase::Checking if run.failure.is_some() => Ok(()),
            Phase::Preparing | Phase::Checking if run.trial.is_none() || run.awaits_cross_review() => Ok(()),
            _ => self.end_trial(run).await,
        }
    }

    pub(super) async fn end_job(&self, run: &mut RunRecord) -> Result<()> {
        if run.job.is_none() {
            return Ok(());
        }
        self.job_holder(run).stop().await.context("stop the command")?;
        // An agent that is working again may have made some of the new files, so those stay its work.
        if let Some(workspace) = run.workspace.clone().filter(|_| run.phase != Phase::Working)
            && let Ok(repository) = self.repository(run).await
            && let Ok(worktree) = repository.worktree(&workspace.path, &workspace.branch)
        {
            let _ = self.note_byproducts(run, &worktree).await;
        }
        run.job = None;
        Ok(())
    }

    /// Takes the job off the run, and remembers what it did to the worktree.
    async fn note_byproducts(&self, run: &mut RunRecord, worktree: &Worktree) -> Stepped<()> {
        if let Some(Job { tree: Some(before), kind, .. }) = run.job.clone() {
            let after = worktree.work(&[]).await?;
            if let Some(workspace) = run.workspace.as_mut().filter(|_| after != before) {
                workspace.byproducts.push(Byproduct { before, after, only_added: kind == JobKind::Check });
            }
        }
        run.job = None;
        Ok(())
    }

    fn job_holder(&self, run: &RunRecord) -> Holder {
        self.holder_of(run, run.jobs)
    }

    fn holder_of(&self, run: &RunRecord, job: u32) -> Holder {
        Holder::at(self.folder_of(run).join(job.to_string()))
    }

    /// That of the sandbox of the commands that run its code, if they have one.
    pub(crate) fn sandbox_home(&self, run: &RunRecord) -> Option<PathBuf> {
        run.sandboxed.then(|| self.folder_of(run).join("home"))
    }

    /// For its jobs' output and its trials.
    pub(super) fn folder_of(&self, run: &RunRecord) -> PathBuf {
        self.machine.home.runs().join(run.id.as_str())
    }

    async fn job_environment(
        &self,
        run: &RunRecord,
        worktree: &Worktree,
        holder: &Holder,
        kind: JobKind,
    ) -> Stepped<Environment> {
        let mut environment = self.environment_in(run, worktree.path()).await;
        let from = run.landing.as_ref().and_then(|landing| landing.onto.as_ref()).or(run.fork_point.as_ref());
        let to = run.trial.as_ref().map(|trial| &trial.commit).or(run.commit.as_ref());
        if let (JobKind::Check, Some(fork_point), Some(commit)) = (kind, from, to) {
            let changed = worktree.repository().changed_files(fork_point, commit).await?;
            let list = holder.folder().join("changed-files");
            let lines: String = changed.iter().map(|file| format!("{file}\n")).collect();
            let written =
                files::create_private_dir(holder.folder()).and_then(|()| files::write_private(&list, &lines));
            written.context("list the changed files")?;
            environment.set("AGENTBOARD_BASE_COMMIT", fork_point);
            environment.set("AGENTBOARD_CHANGED_FILES_LIST", list);
            if lines.len() <= MAX_VARIABLE_BYTES {
                environment.set("AGENTBOARD_CHANGED_FILES", lines.trim_end_matches('\n'));
            }
        }
        Ok(environment)
    }
}
