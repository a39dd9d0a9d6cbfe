//! Usage added up in each way, and row by row for export.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Spent, Usage};
use crate::calendar::Calendar;

#[derive(Debug, Clone, Default, Serialize, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct UsageFilter {
    /// Without it, all usage, that outside any project included.
    pub project: Option<String>,
    /// A date on the daemon's clock, or a time.
    pub since: Option<String>,
    /// The same. A date is included.
    pub until: Option<String>,
}

/// Each list has the most tokens first, except `days`, which is in their order. Each adds up to the total: what
/// belongs to no project or task has an empty name.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct UsageReport {
    pub total: Usage,
    pub projects: Vec<UsageRow>,
    pub accounts: Vec<UsageRow>,
    pub models: Vec<UsageRow>,
    pub tasks: Vec<UsageRow>,
    pub sessions: Vec<UsageRow>,
    pub days: Vec<UsageRow>,
    #[serde(flatten)]
    pub basis: Basis,
}

/// What the figures rest on.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Basis {
    pub prices_date: String,
    /// In all logs: lines that were cut, too long or not understood.
    pub skipped_lines: u64,
    /// How much of the logs this daemon has read.
    pub bytes_read: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct UsageRow {
    /// Empty for what is no project's.
    pub name: String,
    /// A task's or a session's title; for a session that was opened by hand, its folder.
    pub title: Option<String>,
    #[serde(flatten)]
    pub usage: Usage,
}

/// One model in one session on one day.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExportRow {
    pub date: String,
    pub project: String,
    pub task: String,
    pub session: String,
    pub title: String,
    pub agent: String,
    pub account: String,
    pub model: String,
    pub input_tokens: u64,
    pub cache_read_tokens: u64,
    pub cache_write_tokens: u64,
    pub output_tokens: u64,
    /// Null for a model without a price.
    pub estimated_cost_usd: Option<f64>,
    pub partial: bool,
}

/// Adds up the calls that differ only in their time of day. In order of date.
fn by_day<'a>(spending: impl Iterator<Item = Spent<'a>>, calendar: &Calendar) -> Vec<(String, Spent<'a>)> {
    let mut rows = BTreeMap::<_, Spent>::new();
    for spent in spending {
        let session = spent.owner.map_or(spent.log.conversation.as_str(), |owner| owner.session.as_str());
        let key = (calendar.date(spent.at), session, spent.model, spent.log.account.as_str(), spent.project);
        match rows.get_mut(&key) {
            Some(row) => row.usage += &spent.usage,
            None => drop(rows.insert(key, spent)),
        }
    }
    rows.into_iter().map(|(key, spent)| (key.0.to_string(), spent)).collect()
}

fn title(spent: &Spent) -> Option<String> {
    spent
        .owner
        .map(|owner| owner.title.clone())
        .or_else(|| Some(spent.log.dir.as_ref()?.display().to_string()))
}

pub fn report<'a>(
    spending: impl Iterator<Item = Spent<'a>>,
    calendar: &Calendar,
    basis: Basis,
) -> UsageReport {
    let spending = by_day(spending, calendar);
    let by = |is_titled: bool, name: &dyn for<'b> Fn(&'b str, &'b Spent) -> &'b str| {
        let mut rows = HashMap::<&str, UsageRow>::new();
        for (name, spent) in spending.iter().map(|(date, spent)| (name(date, spent), spent)) {
            let new = || UsageRow {
                name: name.into(),
                title: title(spent).filter(|_| is_titled && !name.is_empty()),
                ..UsageRow::default()
            };
            rows.entry(name).or_insert_with(new).usage += &spent.usage;
        }
        let mut rows: Vec<UsageRow> = rows.into_values().collect();
        rows.sort_by(|a, b| b.usage.tokens().cmp(&a.usage.tokens()).then(a.name.cmp(&b.name)));
        rows
    };
    let mut days = by(false, &|date, _| date);
    days.sort_by(|a, b| a.name.cmp(&b.name));
    let nothing = Usage { cost_usd: Some(0.0), ..Usage::default() };
    UsageReport {
        total: super::sum(days.iter().map(|day| day.usage.clone())).unwrap_or(nothing),
        projects: by(false, &|_, spent| spent.project.unwrap_or_default()),
        accounts: by(false, &|_, spent| &spent.log.account),
        models: by(false, &|_, spent| spent.model),
        tasks: by(true, &|_, spent| spent.task().unwrap_or_default()),
        sessions: by(true, &|_, spent| spent.session()),
        days,
        basis,
    }
}

pub fn export<'a>(spending: impl Iterator<Item = Spent<'a>>, calendar: &Calendar) -> Vec<ExportRow> {
    let row = |(date, spent): (String, Spent)| ExportRow {
        date,
        project: spent.project.unwrap_or_default().into(),
        task: spent.task().unwrap_or_default().into(),
        session: spent.session().into(),
        title: title(&spent).unwrap_or_default(),
        agent: spent.log.agent.clone(),
        account: crate::account_name(&spent.log.agent, &spent.log.account).into(),
        model: spent.model.into(),
        input_tokens: spent.usage.input_tokens,
        cache_read_tokens: spent.usage.cache_read_tokens,
        cache_write_tokens: spent.usage.cache_write_tokens,
        output_tokens: spent.usage.output_tokens,
        estimated_cost_usd: spent.usage.cost_usd.map(|cost| (cost * 1e6).round() / 1e6),
        partial: spent.usage.partial,
    };
    by_day(spending, calendar).into_iter().map(row).collect()
}

/// With a byte order mark, without which Excel misreads UTF-8.
pub fn csv(rows: Vec<ExportRow>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer("\u{feff}".as_bytes().to_vec());
    for mut row in rows {
        let ExportRow { project, task, session, title, agent, account, model, .. } = &mut row;
        for text in [project, task, session, title, agent, account, model] {
            *text = crate::text::one_line(&crate::text::inert(text), 500);
            // A spreadsheet would take it for a formula.
            if text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
                text.insert(0, '\'');
            }
        }
        writer.serialize(row).expect("a row is flat");
    }
    writer.into_inner().expect("memory takes every write")
}
