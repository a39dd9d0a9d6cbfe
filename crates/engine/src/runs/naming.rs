//! Choosing what is a run's alone: its branch, its folder and its ports.

use std::{
    net::{Ipv4Addr, TcpListener},
    ops::Range,
};

use agentboard_git::Repository;
use agentboard_journal::{RunRecord, Workspace, WorkspaceState};
use agentboard_model::{Error, PORTS, Result};

use super::{Runs, driver::Stepped, record::Transitions};

/// Below those that the system hands out by itself.
const ALL_PORTS: Range<u16> = 20_000..32_000;

impl Runs {
    /// Names that nothing has yet. A branch or folder that exists is someone's, and is used only if the task says so.
    pub(super) async fn name_workspace(
        &self,
        run: &RunRecord,
        repository: &Repository,
    ) -> Stepped<Workspace> {
        let others = self
            .unsettled()
            .await?
            .into_iter()
            .filter(|it| it.id != run.id && it.repository == run.repository);
        let planned: Vec<String> = others.filter_map(|other| Some(other.workspace?.branch)).collect();
        let (wanted, adopted) = match &run.options.on_branch {
            Some(name) => {
                let own = repository.base(name).await?;
                if planned.contains(&own.target) {
                    return Err(Error::refused(format!("Another task is on the branch {}.", own.target))
                        .hint("Merge or discard that one, then retry this.")
                        .into());
                }
                let tip = repository.landing_tip(&own).await?;
                (own.target, Some(tip))
            }
            None => {
                (run.options.branch.clone().unwrap_or_else(|| format!("agentboard/{}", run.task.id)), None)
            }
        };
        let home = self.projects.make_worktree_home(Some(&run.task.project), &run.repository)?;
        let (mut branch, mut path, mut number) = (wanted.clone(), home.join(run.task.id.as_str()), 1);
        while path.exists()
            || (adopted.is_none()
                && (branch == run.target
                    || planned.contains(&branch)
                    || repository.branch_tip(&branch).await?.is_some()))
        {
            number += 1;
            path = home.join(format!("{}-{number}", run.task.id));
            branch = if adopted.is_some() { branch } else { format!("{wanted}-{number}") };
        }
        let state = WorkspaceState::Planned;
        Ok(Workspace { branch, path, state, byproducts: Vec::new(), adopted, shelved_as: None })
    }

    /// Ports that no other run has, and on which nothing listens.
    pub(super) async fn give_ports(&self, run: &mut RunRecord) -> Result<()> {
        if run.port.is_some() || run.phase.is_over() {
            return Ok(());
        }
        let _naming = self.turns.take("names").await;
        let taken: Vec<u16> = self.unsettled().await?.iter().filter_map(|other| other.port).collect();
        let mut blocks: Vec<u16> =
            ALL_PORTS.step_by(2 * usize::from(PORTS)).filter(|it| !taken.contains(it)).collect();
        // Another daemon may be choosing too.
        fastrand::shuffle(&mut blocks);
        let is_free = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok();
        run.port = blocks.into_iter().find(|first| (*first..first + 2 * PORTS).all(is_free));
        if run.port.is_none() {
            run.warn(
                "No ports are free, so it has no $PORT. Each open task keeps its own: merge or discard some."
                    .into(),
            );
        }
        self.save(run).await
    }
}
