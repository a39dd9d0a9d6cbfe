//! A task's preview: the project's dev command, in its worktree and on its ports.

use std::time::Duration;

use agentboard_journal::{Errand, RunRecord, SessionRecord, WorkspaceState};
use agentboard_model::{DevServer, Error, PORTS, Phase, Result, SHELL, Time, text::last_lines};
use tokio::net::TcpStream;

use super::{Runs, not_now};
use crate::TaskAddress;

const PATIENCE: Duration = Duration::from_secs(120);
/// Nothing tells when a port opens.
const KNOCK: Duration = Duration::from_millis(100);

impl Runs {
    /// Returns once the server answers.
    pub async fn start_preview(&self, address: &TaskAddress) -> Result<()> {
        let ((DevServer { session, .. }, port), give_up) =
            (self.serve(address).await?, Time::now() + PATIENCE);
        while TcpStream::connect(("localhost", port)).await.is_err() {
            let has_ended = self.sessions.get(&session).await?.exit.is_some();
            if has_ended || Time::now() > give_up {
                let output = last_lines(&self.sessions.read(&session, 20, 0).await?.text, 20);
                self.stop_preview(address).await?;
                let how = if has_ended { "ended" } else { "was stopped after two minutes" };
                return Err(Error::failed(format!(
                    "The dev command {how} without answering on port {port}.\n{output}"
                ))
                .hint("It must listen on $PORT, as `npm run dev -- --port $PORT` does."));
            }
            tokio::time::sleep(KNOCK).await;
        }
        Ok(())
    }

    pub async fn stop_preview(&self, address: &TaskAddress) -> Result<()> {
        let (_turn, mut run) = self.take_run(address).await?;
        self.end_preview(&mut run).await?;
        self.save(&mut run).await
    }

    async fn serve(&self, address: &TaskAddress) -> Result<(DevServer, u16)> {
        let (_turn, mut run) = self.take_run(address).await?;
        let slug = run.task.project.clone();
        let mut command = self.projects.settings(&slug).dev.ok_or_else(|| {
            Error::refused(format!("The project {slug} has no dev command.")).hint(format!(
                "Give it one: `agentboard project set {slug} --dev 'npm run dev -- --port $PORT'`."
            ))
        })?;
        if !run.phase.is_over() {
            self.unshelve(&mut run).await?;
        }
        let workspace = run.workspace.clone().filter(|it| it.state >= WorkspaceState::Made);
        let Some((workspace, port)) = workspace.zip(run.port.map(|first| first + PORTS)) else {
            return Err(match run.phase.is_over() {
                true => not_now(&run, "previewed"),
                false => Error::refused(format!("{} has no worktree to serve.", address.id)),
            });
        };
        self.follow_preview(&mut run).await?;
        if let Some(server) = run.preview {
            return Ok((server, port));
        }
        // A worktree that has come back is not set up until its run moves on.
        if (run.phase, workspace.state) == (Phase::Ready, WorkspaceState::Made)
            && let Some(setup) = self.projects.setup(&slug)?
        {
            command = format!("(\n{setup}\n) || exit\n{command}");
        }
        let record = SessionRecord {
            title: format!("Preview of {}", run.task.id),
            agent: SHELL.into(),
            account: SHELL.into(),
            errand: Some(Errand {
                agent: SHELL.into(),
                command: self.machine.surroundings().await.environment.sh_line(&command),
            }),
            dir: run.dir_in(&workspace.path),
            port: Some(port),
            sandboxed: run.sandboxed,
            project: Some(slug),
            ..SessionRecord::default()
        };
        let server = DevServer {
            session: self.sessions.begin(record, None).await?.id,
            url: format!("http://localhost:{port}"),
        };
        run.preview = Some(server.clone());
        self.save(&mut run).await.map(|()| (server, port))
    }

    /// Forgets one that has ended.
    pub(super) async fn follow_preview(&self, run: &mut RunRecord) -> Result<()> {
        if let Some(DevServer { session, .. }) = &run.preview
            && self.events.journal.session(session).await?.is_none_or(|session| session.exit.is_some())
        {
            run.preview = None;
        }
        Ok(())
    }

    pub(super) async fn end_preview(&self, run: &mut RunRecord) -> Result<()> {
        if let Some(server) = &run.preview {
            self.sessions.dismiss(&server.session).await?;
        }
        run.preview = None;
        Ok(())
    }
}
