//! What was spent and what came of it, for a person. Each first reads what the logs have gained.

use std::{collections::HashMap, sync::atomic::Ordering};

use agentboard_model::{
    Phase, Result, TaskFields, Time,
    calendar::Calendar,
    scoreboard,
    usage::{self, Basis, ExportRow, Overview, Spent, UsageFilter, UsageReport, Work},
};
use tokio::task::block_in_place;

use super::Ledger;
use crate::{Projects, Runs};

pub struct Reports {
    pub(crate) ledger: Ledger,
    pub(crate) projects: Projects,
    pub(crate) runs: Runs,
}

type Spending<'a, 'b> = &'a mut dyn Iterator<Item = Spent<'b>>;

impl Reports {
    pub async fn report(&self, filter: &UsageFilter) -> Result<UsageReport> {
        self.over(filter, |spending, basis| usage::report(spending, &Calendar::local(), basis)).await
    }

    pub async fn export(&self, filter: &UsageFilter) -> Result<Vec<ExportRow>> {
        self.over(filter, |spending, _| usage::export(spending, &Calendar::local())).await
    }

    pub async fn overview(&self, project: Option<String>) -> Result<Overview> {
        self.catch_up().await;
        let (mut attempts, mut finished) = (Vec::new(), Vec::new());
        for project in self.projects.named_or_all(project.as_deref())?.items {
            attempts.extend(self.runs.attempts_in(&project.slug, &self.ledger).await?);
            let runs = self
                .runs
                .latest_in(&project.slug)
                .await?
                .into_iter()
                .filter(|run| run.phase == Phase::Landed);
            let landed: HashMap<_, _> = runs.map(|run| (run.task.id, run.since)).collect();
            let finish = |task: &TaskFields| {
                (project.is_finished(&task.status) && task.parallel.is_none())
                    .then(|| *landed.get(&task.id).unwrap_or(&task.updated))
            };
            let look = |index: &agentboard_vault::Index| {
                finished.extend(index.tasks().filter_map(|it| finish(&it.fields)))
            };
            block_in_place(|| self.projects.vault.with_index(&project, look))?;
        }
        let work = Work {
            finished,
            outcomes: scoreboard::outcomes(&attempts),
            scoreboard: scoreboard::scoreboard(&attempts),
        };
        let overview = |spending: Spending, basis| {
            usage::overview(spending, work, basis, &Calendar::local(), Time::now())
        };
        self.over(&UsageFilter { project, ..UsageFilter::default() }, overview).await
    }

    async fn over<T>(&self, filter: &UsageFilter, make: impl FnOnce(Spending, Basis) -> T) -> Result<T> {
        let project =
            filter.project.as_deref().map(|name| self.projects.find(name)).transpose()?.map(|it| it.slug);
        let time = |text: &Option<String>, is_end| {
            text.as_deref().map(|text| Calendar::local().parse(text, is_end)).transpose()
        };
        let (since, until) = (time(&filter.since, false)?.unwrap_or_default(), time(&filter.until, true)?);
        self.catch_up().await;
        Ok(block_in_place(|| {
            let (folders, book) = (self.projects.folders(), self.ledger.book());
            let basis = Basis {
                prices_date: book.prices.date.clone(),
                skipped_lines: book.logs().map(|log| log.reading.skipped).sum(),
                bytes_read: self.ledger.bytes_read.load(Ordering::Relaxed),
            };
            let is_wanted = |spent: &Spent| {
                (project.is_none() || spent.project == project.as_deref())
                    && until.is_none_or(|until| spent.at < until)
            };
            make(&mut book.since(since, &folders).filter(is_wanted), basis)
        }))
    }

    /// What could not be saved is still known.
    async fn catch_up(&self) {
        let _ = self.ledger.catch_up().await;
    }
}
