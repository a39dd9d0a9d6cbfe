//! A Command. It runs in a holder, so it outlives the daemon and is started at most once.

use std::{env, path::PathBuf, time::Duration};

use agentboard_model::{
    Context, Deed, Error, Exit, LogEntry, Result, Time,
    flow::{CHECK_VARIABLE, CHECKOUT, COMMAND_MINUTES, FLOWS_VARIABLE, StepState},
    text::{counted, listed, one_line},
};
use agentboard_os::environment::Environment;
use agentboard_terminal::{Holder, Presence, Spec};

use super::{Ending, Step, stopped};
use crate::{events::sleep_until, sandboxes::Cell};

impl Step<'_> {
    pub(super) async fn command(&self) -> Result<Ending> {
        let (holder, line) = (self.holder(), self.own.run.as_deref().unwrap_or_default());
        let mut started = self.run.steps[self.id].started.unwrap_or_default();
        if holder.presence() == Presence::NotStarted {
            if self.run.stopping {
                return Ok(stopped());
            }
            started = Time::now();
            self.amend(|step| step.started = Some(started)).await?;
            self.start(&holder, line).await?;
        }
        let minutes = self.own.minutes.unwrap_or(COMMAND_MINUTES);
        let (machine, limit) = (&self.flows.machine, Duration::from_mins(minutes.into()));
        let _keeps_vigil = machine.commands.enter();
        // A nap of the machine's moves the deadline.
        let time_is_up = async {
            while Time::now() < machine.deadline(started, limit) {
                sleep_until(Some(machine.deadline(started, limit))).await;
            }
        };
        let is_stopped = tokio::select! {
            biased;
            _ = holder.ended() => false,
            () = self.stopped() => true,
            () = time_is_up => false,
        };
        let exit = match holder.look(0).await.map(|look| look.exit) {
            Ok(Some(exit)) => exit,
            Ok(None) => holder.stop().await.map_or(Exit::Lost, |()| Exit::Stopped),
            Err(_) => Exit::Lost,
        };
        let last = self
            .output(1)
            .await
            .ok()
            .filter(|last| !last.trim().is_empty())
            .map_or(".".into(), |last| format!(": {last}"));
        let shown = one_line(line, 60);
        Ok(match exit {
            Exit::Stopped if is_stopped => stopped(),
            Exit::Stopped => (
                StepState::Failed,
                format!("`{shown}` did not finish within {}.", counted(minutes as usize, "minute")),
            ),
            Exit::Lost => (
                StepState::Unknown,
                format!("`{shown}` was cut off, and how far it got is unknown. It is not run again."),
            ),
            exit => (
                if exit.is_success() { StepState::Passed } else { StepState::Failed },
                format!("`{shown}` {exit}{last}"),
            ),
        })
    }

    pub(super) fn holder(&self) -> Holder {
        Holder::at(self.place())
    }

    async fn start(&self, holder: &Holder, line: &str) -> Result<()> {
        let (flows, settings) = (self.flows, self.flows.machine.settings());
        let (project, dir, sandbox) = self.workplace().await?;
        let (mut environment, secrets) =
            (self.environment(&project).await?, self.own.secrets_of(settings.secrets.keys()));
        for name in &secrets {
            environment.set(name, flows.secrets.value(name, Duration::ZERO).await?);
        }
        let detail = (!secrets.is_empty()).then(|| format!("with {}", listed(&secrets)));
        let entry = LogEntry {
            project: Some(project),
            detail,
            ..LogEntry::new(self.caller().holder(), Deed::RanCommand, line)
        };
        flows.events.commit(|batch| batch.log(&entry)).await?;
        let cell = sandbox.map(|home| Cell {
            readable: vec![flows.folder(&self.run.row.id).join("input.txt")],
            variables: secrets.iter().copied().cloned().collect(),
            ..Cell::at(home)
        });
        let (command, hidden) =
            (vec![environment.sh(), "-euc".into(), line.into()], secrets.into_iter().cloned().collect());
        flows
            .machine
            .start_holder(holder, Spec { command, dir, hidden, ..Spec::default() }, &environment, cell)
            .await
    }

    /// Its project, its folder and, where that holds a sandbox's work, the home of its own sandbox.
    async fn workplace(&self) -> Result<(String, PathBuf, Option<PathBuf>)> {
        if let Some(other) = self.own.within.as_ref().filter(|it| *it != CHECKOUT) {
            let task = self.task_of(other)?;
            let sandbox = self.flows.runs.sandbox_home(&self.flows.runs.require_run(&task).await?);
            return Ok((
                task.project.clone().unwrap_or_default(),
                self.flows.runs.path(&task).await?,
                sandbox,
            ));
        }
        let project = self.project()?;
        let root = self.flows.projects.repository(&project).await?.root().to_owned();
        Ok((project.clone(), self.flows.projects.dir(&project).unwrap_or(root), None))
    }

    /// What comes from outside reaches the command only here, and never in its line.
    async fn environment(&self, project: &str) -> Result<Environment> {
        let (machine, input) = (&self.flows.machine, &self.run.input);
        let mut environment = machine.environment_without_secrets().await;
        let path = env::join_paths(environment.path().into_iter().chain([machine.home.current_build()]));
        environment.set("PATH", path.map_err(std::io::Error::other).context("make its PATH")?);
        environment.set("AGENTBOARD_INPUT_FILE", self.flows.folder(&self.run.row.id).join("input.txt"));
        let check = self.flows.projects.settings(project).check;
        if check.is_none() && self.own.run.as_ref().is_some_and(|run| run.contains(CHECK_VARIABLE)) {
            return Err(Error::refused(format!("{project} has no check command.")));
        }
        for (name, value) in [
            (FLOWS_VARIABLE, self.run.chain().join(",")),
            (CHECK_VARIABLE, check.unwrap_or_default()),
            ("AGENTBOARD_SENDER", input.sender.clone()),
            ("AGENTBOARD_SUBJECT", input.subject.clone()),
            ("AGENTBOARD_TEXT", input.text.clone()),
            ("AGENTBOARD_ISSUE", input.issue.map(|it| it.to_string()).unwrap_or_default()),
            ("AGENTBOARD_FINISHED_TASK", input.task.as_ref().map(|it| it.id.to_string()).unwrap_or_default()),
            ("AGENTBOARD_STEPS", self.run.lines_before(self.id).join("\n")),
        ] {
            environment.set(name, value);
        }
        Ok(environment)
    }
}
