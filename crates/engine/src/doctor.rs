//! What works on this machine, and how to fix what does not. It asks in the daemon's environment, since
//! that is the one that agents get.

use std::sync::Arc;

use agentboard_agents::Agent;
use agentboard_model::{Channel, Driver, Error, Finding, Health, ProjectFile, Result, flow::Flow};
use agentboard_os::files;
use futures_util::future::join_all;

use crate::{Channels, Events, Flows, Hosts, Machine, Projects, Updates, machine::no_agent};

const LOW_DISK_BYTES: u64 = 200 << 20;

pub struct Doctor {
    pub(crate) machine: Arc<Machine>,
    pub(crate) events: Events,
    pub(crate) projects: Projects,
    pub(crate) hosts: Hosts,
    pub(crate) updates: Updates,
    pub(crate) channels: Channels,
    pub(crate) flows: Flows,
}

impl Doctor {
    pub async fn examine(&self) -> Result<Vec<Finding>> {
        let mut findings =
            vec![finding("git", self.machine.git().await.version().await.map_err(Error::from))];
        findings.extend(self.agents().await);
        findings.extend(self.home());
        findings.extend(
            self.events.probe().await.err().map(|error| Finding::bad("journal", Health::Problem, error)),
        );
        let newer = self.updates.status().newer.map(|newer| Error::failed(newer.to_string()));
        findings.extend(newer.map(|news| Finding::bad("version", Health::Warning, news)));
        for host in self.hosts.list() {
            findings.push(finding(
                &host.name,
                self.hosts.catch_up(&host.name).await.map(|()| format!("linked, at {}", host.target)),
            ));
        }
        findings.extend(self.automations().await?);
        let mut listing = self.projects.vault.projects()?;
        listing.damaged.extend(self.projects.damaged_notes_and_templates());
        findings
            .extend(listing.damaged.into_iter().map(|error| Finding::bad("vault", Health::Problem, error)));
        for project in &listing.items {
            if self.projects.settings(&project.slug).path.is_some() {
                findings.push(finding(&project.slug, self.repository(project).await));
            }
            let damaged = self.projects.vault.tasks(project)?.damaged.into_iter();
            findings.extend(damaged.map(|error| Finding::bad("vault", Health::Problem, error)));
        }
        Ok(findings)
    }

    /// One usable agent is enough, so what is wrong with the others is only a warning.
    async fn agents(&self) -> Vec<Finding> {
        let examine = async |agent: Agent| {
            let surroundings = self.machine.surroundings_of(&agent).await;
            // Nobody has them all, so only the main ones are missed.
            let is_expected =
                agent.driver == Driver::Hooks || self.machine.settings().agents.contains_key(&agent.name);
            if !is_expected && agent.probe(&surroundings, false).await.is_err() {
                return [None, None];
            }
            let usable = agent.probe(&surroundings, true).await.and_then(|probe| {
                let signed_in = probe.signed_in.transpose()?.map(|()| "signed in".to_owned());
                Ok([probe.version, signed_in, Some(probe.program)]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(", "))
            });
            let first = match usable {
                Ok(detail) => Finding::good(&agent.account, detail),
                Err(error) => Finding::bad(&agent.account, Health::Warning, error),
            };
            let billing = agent.billing_warning(&surroundings).await;
            [Some(first), billing.map(|warning| Finding::bad(&agent.account, Health::Warning, warning))]
        };
        let examined =
            join_all(Agent::on_all_accounts(&self.machine.settings()).into_iter().map(examine)).await;
        let mut findings: Vec<Finding> = examined.into_iter().flatten().flatten().collect();
        if findings.iter().all(|finding| finding.health != Health::Good) {
            let error = Error { message: "No agent is ready to take a task.".into(), ..no_agent() };
            findings.push(Finding::bad("agents", Health::Problem, error));
        }
        findings
    }

    async fn automations(&self) -> Result<Vec<Finding>> {
        let warning =
            |name: &str, cause, hint| Finding::bad(name, Health::Warning, Error::failed(cause).hint(hint));
        let channels =
            self.channels.list().await?.into_iter().filter_map(|Channel { name, trouble, .. }| {
                Some(warning(&name, trouble?, format!("`agentboard channel test {name}` tries it.")))
            });
        let flows = self.flows.list().await?.into_iter().filter_map(|Flow { name, problems, .. }| {
            let cause = format!("This flow cannot run. {}", problems.first()?);
            Some(warning(&name, cause, format!("`agentboard flow show {name}` has all that is wrong.")))
        });
        Ok(channels.chain(flows).collect())
    }

    fn home(&self) -> Vec<Finding> {
        let (home, config) = (&self.machine.home, &self.machine.config);
        let health = if config.load().mistake.is_some() { Health::Problem } else { Health::Warning };
        let mut findings: Vec<_> =
            config.warnings().into_iter().map(|it| Finding::bad("config", health, it)).collect();
        let root = home.root().display();
        findings.push(match files::free_bytes(home.root()) {
            Ok(free) if free < LOW_DISK_BYTES => {
                let error = Error::failed(format!("The disk that holds {root} has {} MiB free.", free >> 20));
                Finding::bad(
                    "home",
                    Health::Problem,
                    error.hint("Free some space. Worktrees and the journal need it."),
                )
            }
            _ => Finding::good("home", root.to_string()),
        });
        findings
    }

    async fn repository(&self, project: &ProjectFile) -> Result<String> {
        let repository = self.projects.repository(&project.slug).await?;
        let base = match self.projects.settings(&project.slug).base {
            Some(name) => repository.base(&name).await?,
            None => repository.default_base().await?,
        };
        let identity = repository.identity().await?;
        Ok(format!("{}, from {}, commits as {identity}", repository.root().display(), base.name))
    }
}

fn finding(subject: &str, result: Result<String>) -> Finding {
    result.map_or_else(
        |error| Finding::bad(subject, Health::Problem, error),
        |detail| Finding::good(subject, detail),
    )
}
