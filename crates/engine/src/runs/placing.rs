//! A run whose agent works on a host. Its worktree, its check and its landing stay here: the host is sent the files
//! and the words, and what its agent changes is made in our worktree whenever that agent stops.

use agentboard_agents::Agent;
use agentboard_git::Far;
use agentboard_hosts::Method;
use agentboard_journal::{Flag, RunRecord, Visit};
use agentboard_model::{
    Error, ErrorKind, Phase, Result, TaskOptions, Time, Token,
    host::{Assignment, Edits, GuestProject, VisitReport, VisitState, visit_branch},
};
use agentboard_os::{digest, random_hex};

use super::{
    Runs,
    driver::{Next, Stepped, Wake},
    hints,
    record::Transitions,
    workspace::byproducts,
};
use crate::{events::RETRY, hosts::at};

impl Runs {
    /// It need not be installed here. Without a name, the host chooses.
    pub(super) fn agent_on_host(
        &self,
        caller: &Token,
        project: &str,
        host: &str,
        options: &TaskOptions,
        name: Option<&str>,
    ) -> Result<Agent> {
        if caller.is_agent() {
            return Err(Error::new(ErrorKind::Forbidden, "An agent may not place work on a host.")
                .hint("Add it to the backlog, for a person to queue."));
        }
        self.hosts.find(host).map_err(|error| error.hint("`agentboard remote list` shows them. `agentboard task edit ID --host ''` has a task run here."))?;
        if options.plan || options.worktree == Some(false) {
            return Err(Error::usage("A task on a host cannot plan first, or work in your checkout.")
                .hint("Leave out --plan and --no-worktree, or --host."));
        } else if !self.projects.settings(project).accounts.is_empty() {
            return Err(Error::refused(format!(
                "The project {project} keeps to certain accounts, and a host has its own."
            ))
            .hint("Run it here, or lift that limit."));
        }
        let settings = self.machine.settings();
        let agent = match name {
            Some(name) if !self.hosts.has_agent(host, name) => Agent::find(name, &settings)?.name,
            name => name.unwrap_or_default().into(),
        };
        Ok(Agent::on(&agent, &agent, &settings))
    }

    /// One step of its work.
    pub(super) async fn work_on_host(&self, run: &mut RunRecord, host: &str) -> Stepped {
        let outcome = self.exchange(run, host).await;
        let is_unreachable = outcome.as_ref().is_err_and(|error| error.kind == ErrorKind::Unavailable);
        run.visit.iter_mut().for_each(|visit| visit.is_unreachable = is_unreachable);
        match outcome {
            Ok(()) if run.is_at_work() && run.has_given_all() => Ok(Next::Wait(Wake::default())),
            Ok(()) => Ok(Next::Step),
            Err(error) if is_unreachable => {
                let fate = if run.given.is_some() {
                    "What its agent does meanwhile is collected"
                } else {
                    "It starts"
                };
                run.enter(Phase::Working, format!("{} {fate} when the link is back.", error.message));
                run.hint = error.hint;
                Ok(Next::Wait(Wake { at: Some(Time::now() + RETRY), ..Wake::default() }))
            }
            Err(error) => {
                let retry = hints::retry(&run.task.id);
                Err(Error::failed(format!("On {host}: {}", error.message))
                    .hint(error.hint.unwrap_or(retry))
                    .into())
            }
        }
    }

    async fn exchange(&self, run: &mut RunRecord, host: &str) -> Result<()> {
        if run.visit.as_ref().is_some_and(|visit| visit.is_recalled) {
            // Where only collecting fails, its agent is the one who can put that right.
            self.recall(run)
                .await
                .or_else(|error| if error.kind == ErrorKind::Unavailable { Err(error) } else { Ok(()) })?;
        }
        let report = match &run.visit {
            Some(visit) if run.has_given_all() => {
                self.hosts.api(host)?.call(Method::GET, &format!("visits/{}", visit.key), &()).await?
            }
            _ => self.assign(run, host).await?,
        };
        self.take_report(run, host, &report).await?;
        let (id, reason) = (run.task.id.clone(), format!("On {host}: {}", report.reason));
        let (reply, retry) = (hints::reply(&id), hints::retry(&id));
        match report.state {
            VisitState::Working => run.enter(Phase::Working, reason),
            VisitState::Asking | VisitState::Stalled => {
                run.enter(Phase::Blocked, reason);
                run.flag =
                    Some(if report.state == VisitState::Asking { Flag::Dialog } else { Flag::Stalled });
                run.approval = report.approval.map(|approval| at(&approval, host));
                run.hint = run.approval.as_ref().map(hints::allow).or(run.session.as_ref().map(hints::look));
            }
            VisitState::Finished if !run.has_given_all() => {
                run.enter(Phase::Working, "Its agent has conflicts to resolve.")
            }
            VisitState::Finished => {
                run.summary = report.summary.or(run.summary.take());
                run.enter(Phase::Checking, format!("Committing its work from {host}."));
            }
            VisitState::Unfinished | VisitState::Erred => {
                run.block(Flag::Unfinished, Error::failed(reason).hint(reply), None);
                run.turn_failed = report.state == VisitState::Erred;
            }
            VisitState::Failed => run.fail(Error::failed(reason).hint(retry), report.output),
            VisitState::Stopped => {
                run.enter(Phase::Stopped, reason);
                run.hint = Some(retry);
            }
        }
        Ok(())
    }

    /// Gives the host what it has not had.
    async fn assign(&self, run: &mut RunRecord, host: &str) -> Result<VisitReport> {
        let (api, worktree) = (self.hosts.api(host)?, self.open_workspace(run).await?);
        let (repository, slug) = (worktree.repository(), run.task.project.clone());
        let project = format!(
            "{}-{}",
            slug.get(..40).unwrap_or(&slug),
            &digest(run.repository.as_os_str().as_encoded_bytes())[..6]
        );
        let mut visit = match run.visit.clone() {
            Some(visit) => visit,
            None => {
                let guest = GuestProject { setup: self.projects.settings(&slug).setup };
                let repository = api.call(Method::PUT, &format!("guest-projects/{project}"), &guest).await?;
                Visit { key: random_hex(8), repository, ..Visit::default() }
            }
        };
        // While its agent is at work, the files there are the ones that count.
        if !visit.is_open {
            let (files, head) = (worktree.work(&byproducts(run)).await?, worktree.head().await?);
            let far = self.far(host, &visit).await?;
            if visit.task.is_none() {
                let is_committed = repository.tree_of(&head).await? == files;
                visit.common = if is_committed {
                    head
                } else {
                    worktree.checkpoint(&visit.sent(), &files, &head).await?
                };
                let branch = format!("refs/heads/{}", visit_branch(&visit.key));
                self.over_link(host, repository.send(&far, &visit.common, &branch).await).await?;
            } else if repository.tree_of(&visit.common).await? != files {
                let to = worktree.checkpoint(&visit.sent(), &files, &visit.common).await?;
                self.over_link(
                    host,
                    repository.send(&far, &to, &format!("refs/agentboard/{}", visit.sent())).await,
                )
                .await?;
                visit.edits = Some(Edits { from: visit.common.clone(), to });
            }
            visit.is_open = true;
        }
        run.visit = Some(visit.clone());
        self.save(run).await?;

        let request = [Some(run.request.clone()), self.rules_briefing(), self.memory_briefing(run)];
        let permissions = self.projects.permissions(Some(&slug), &self.agent_of(run));
        let assignment = Assignment {
            project,
            is_new: run.given.is_none(),
            folder: run.folder.clone(),
            title: run.title.clone(),
            request: Vec::from_iter(request.into_iter().flatten()).join("\n\n"),
            agent: Some(run.agent.clone()).filter(|agent| !agent.is_empty()),
            model: run.model,
            time_limit: run.time_limit,
            ceiling: permissions.min(run.ceiling.unwrap_or_default()),
            sandboxed: run.sandboxed,
            inherits_work: run.inherits_work,
            feedback: run.feedback.iter().map(|feedback| feedback.text.clone()).collect(),
            edits: visit.edits.clone(),
        };
        let answer = api.call(Method::PUT, &format!("visits/{}", visit.key), &assignment).await;
        match &answer {
            Ok(_) => {
                run.given = Some(run.feedback.len());
                visit.common = visit.edits.take().map_or(visit.common, |edits| edits.to);
            }
            Err(error) if error.kind == ErrorKind::Unavailable => {}
            Err(_) => visit.edits = None,
        }
        run.visit = Some(visit);
        answer
    }

    pub(super) async fn far(&self, host: &str, visit: &Visit) -> Result<Far> {
        let (ssh, address) = self.hosts.ssh(host).await?.for_git(&visit.repository);
        Ok(Far { ssh, address })
    }

    /// Git does not say whether it was the link that failed.
    pub(super) async fn over_link<T>(&self, host: &str, outcome: Stepped<T>) -> Result<T> {
        match outcome {
            Ok(outcome) => Ok(outcome),
            Err(failure) => {
                self.hosts.catch_up(host).await?;
                let is_link = ["Could not read from remote", "hung up", "early EOF"]
                    .iter()
                    .any(|it| failure.error.message.contains(it));
                Err(if is_link {
                    Error { kind: ErrorKind::Unavailable, ..failure.error }
                } else {
                    failure.error
                })
            }
        }
    }
}
