//! A commit's checks. GitHub has two kinds: check runs, and the older statuses.

use agentboard_model::{
    CheckResult, PullCheck, Result,
    text::{last_lines, one_line},
};
use serde::Deserialize;

use crate::Forge;

const MAX_FAILURES: usize = 10;

#[derive(Deserialize)]
struct CheckRun {
    id: u64,
    name: String,
    conclusion: Option<String>,
    html_url: Option<String>,
    app: Option<App>,
    #[serde(default)]
    output: Report,
}

#[derive(Deserialize)]
struct App {
    slug: Option<String>,
}

#[derive(Deserialize, Default)]
struct Report {
    title: Option<String>,
    summary: Option<String>,
    text: Option<String>,
}

#[derive(Deserialize)]
struct Status {
    context: String,
    state: String,
    description: Option<String>,
    target_url: Option<String>,
}

struct Found {
    check: PullCheck,
    report: String,
    /// Of GitHub Actions, which keeps a log.
    job: Option<u64>,
}

impl Forge {
    pub async fn checks(&self, commit: &str) -> Result<Vec<PullCheck>> {
        Ok(self.find_checks(commit).await?.into_iter().map(|found| found.check).collect())
    }

    /// The name of each failed check, with the end of what it has said.
    pub async fn failures(&self, commit: &str) -> Result<Vec<(String, String)>> {
        let (mut failures, all) = (Vec::new(), self.find_checks(commit).await?);
        for Found { check, report, job } in
            all.into_iter().filter(|it| it.check.has_failed()).take(MAX_FAILURES)
        {
            let log = match job {
                // A log expires, and not every token may read it.
                Some(job) => self.call("GET", &format!("actions/jobs/{job}/logs"), None).await.ok(),
                None => None,
            };
            let said =
                format!("{report}\n{}", log.map(|log| up_to_last_error(&log.text())).unwrap_or_default());
            let end: Vec<String> =
                last_lines(said.trim(), 100).lines().map(|it| it.chars().take(400).collect()).collect();
            failures.push((check.name, end.into_iter().chain(check.url).collect::<Vec<_>>().join("\n")));
        }
        Ok(failures)
    }

    async fn find_checks(&self, commit: &str) -> Result<Vec<Found>> {
        let runs: Vec<CheckRun> =
            self.list(&format!("commits/{commit}/check-runs"), &[], Some("check_runs")).await?;
        let statuses: Vec<Status> =
            self.list(&format!("commits/{commit}/status"), &[], Some("statuses")).await?;
        let runs = runs.into_iter().map(|CheckRun { id, name, conclusion, html_url, app, output }| Found {
            check: check(&name, conclusion.as_deref().unwrap_or("pending"), html_url),
            report: [output.title, output.summary, output.text]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("\n"),
            job: (app.and_then(|app| app.slug).as_deref() == Some("github-actions")).then_some(id),
        });
        let statuses = statuses.into_iter().map(|it| Found {
            check: check(&it.context, &it.state, it.target_url),
            report: it.description.unwrap_or_default(),
            job: None,
        });
        Ok(runs.chain(statuses).collect())
    }
}

fn check(name: &str, outcome: &str, url: Option<String>) -> PullCheck {
    let result = match outcome {
        "success" | "neutral" | "skipped" => CheckResult::Passed,
        "pending" => CheckResult::Running,
        "timed_out" => CheckResult::TimedOut,
        _ => CheckResult::Failed,
    };
    let is_page = |url: &String| url.starts_with("https://") || url.starts_with("http://");
    PullCheck { name: one_line(name, 100), result, url: url.filter(is_page) }
}

/// A job's log ends with its tidying up, and each line begins with a time.
fn up_to_last_error(log: &str) -> String {
    let lines: Vec<&str> =
        log.lines().map(|line| line.split_once("Z ").map_or(line, |(_, rest)| rest)).collect();
    let end = lines.iter().rposition(|line| line.starts_with("##[error]")).map_or(lines.len(), |at| at + 1);
    lines[..end].join("\n")
}
