//! Every model call, once, with whose it was.

use std::{
    collections::{BTreeSet, HashMap, hash_map::Entry},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};

use super::{Call, Found, Log, Owner, Price, Prices, Tokens, Usage, sum};
use crate::{SessionId, TaskName, Time, Window};

const IN_FLIGHT: std::time::Duration = std::time::Duration::from_secs(600);

/// A log's calls are stored in sheets of this many, so that one more rewrites little.
const SHEET_CALLS: usize = 128;

#[derive(Default)]
pub struct Book {
    pub prices: Prices,
    /// A log's number is its place here.
    pages: Vec<Page>,
    by_name: HashMap<String, usize>,
    by_conversation: HashMap<String, Vec<usize>>,
    /// Where the call with each key is.
    seen: HashMap<u64, (u32, u32)>,
    owners: HashMap<String, Owner>,
    of_session: HashMap<SessionId, Vec<String>>,
    of_task: HashMap<TaskName, Vec<String>>,
    unsaved: Unsaved,
}

#[derive(Default)]
struct Page {
    log: Log,
    calls: Vec<Call>,
    latest: Time,
}

/// The logs and the sheets that have changed.
#[derive(Default)]
pub struct Unsaved {
    pub logs: BTreeSet<usize>,
    pub sheets: BTreeSet<(usize, usize)>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub log: usize,
    pub number: usize,
    pub calls: Vec<Call>,
}

/// One call, priced and placed.
pub struct Spent<'a> {
    pub log: &'a Log,
    pub owner: Option<&'a Owner>,
    pub project: Option<&'a str>,
    pub model: &'a str,
    pub at: Time,
    pub usage: Usage,
    /// What the cache saved, less what writing to it cost.
    pub saved_usd: f64,
}

/// The folders of each project, by its slug.
pub type Folders = [(PathBuf, String)];

impl Book {
    pub fn log_named(&self, name: &str) -> Option<&Log> {
        self.by_name.get(name).map(|number| self.log(*number))
    }

    pub fn log(&self, number: usize) -> &Log {
        &self.pages[number].log
    }

    pub fn logs(&self) -> impl Iterator<Item = &Log> {
        self.pages.iter().map(|page| &page.log)
    }

    /// Takes a log as it now stands, with what has been found since it was last entered.
    pub fn enter(&mut self, mut log: Log, found: Vec<Found>) {
        // A conversation that has moved brings along what it was told of its first account's plan.
        let is_anothers = |window: &Window| {
            self.seen
                .get(&window.key())
                .is_some_and(|(first, _)| self.log(*first as usize).account != log.account)
        };
        if log.windows.iter().any(is_anothers) {
            log.windows =
                self.log_named(&log.name).map(|earlier| earlier.windows.clone()).unwrap_or_default();
        }
        let marks = Vec::from_iter(log.windows.iter().map(|it| Call { key: it.key(), ..Call::default() }));
        let number = self.place(log);
        self.unsaved.logs.insert(number);
        for Found { mut call, original } in found {
            if original.is_some_and(|key| self.seen.contains_key(&key)) {
                call.tokens = Tokens::default();
            }
            self.add(number, call);
        }
        marks.into_iter().for_each(|mark| self.add(number, mark));
    }

    /// Takes a log without its calls, and returns its number.
    pub fn place(&mut self, log: Log) -> usize {
        let number = *self.by_name.entry(log.name.clone()).or_insert(self.pages.len());
        if number == self.pages.len() {
            self.pages.push(Page::default());
        }
        let earlier = std::mem::replace(&mut self.pages[number].log, log).conversation;
        if earlier != self.log(number).conversation {
            self.by_conversation.entry(earlier).or_default().retain(|other| *other != number);
            self.by_conversation.entry(self.log(number).conversation.clone()).or_default().push(number);
        }
        number
    }

    fn add(&mut self, number: usize, call: Call) {
        let (number, at) = match self.seen.entry(call.key) {
            Entry::Vacant(unseen) => {
                let Page { calls, latest, .. } = &mut self.pages[number];
                unseen.insert((number as u32, calls.len() as u32));
                calls.push(call);
                *latest = call.at.max(*latest);
                (number, calls.len() - 1)
            }
            Entry::Occupied(seen) => {
                let (number, at) = (seen.get().0 as usize, seen.get().1 as usize);
                let known = &mut self.pages[number].calls[at];
                if !call.outdoes(known) {
                    return;
                }
                (known.tokens, known.partial) = (call.tokens, call.partial);
                (number, at)
            }
        };
        self.unsaved.sheets.insert((number, at / SHEET_CALLS));
    }

    pub fn sheet(&self, log: usize, number: usize) -> Sheet {
        Sheet {
            log,
            number,
            calls: self.pages[log].calls.chunks(SHEET_CALLS).nth(number).unwrap_or_default().into(),
        }
    }

    /// Sheets must come in their order, after the logs.
    pub fn restore(&mut self, Sheet { log, calls, .. }: Sheet) {
        calls.into_iter().for_each(|call| self.add(log, call));
    }

    pub fn take_unsaved(&mut self) -> Unsaved {
        std::mem::take(&mut self.unsaved)
    }

    /// For when they could not be saved after all.
    pub fn give_back(&mut self, Unsaved { logs, sheets }: Unsaved) {
        self.unsaved.logs.extend(logs);
        self.unsaved.sheets.extend(sheets);
    }

    pub fn owner(&self, conversation: &str) -> Option<&Owner> {
        self.owners.get(conversation)
    }

    /// A conversation stays with its first session, whose title may change.
    pub fn own(&mut self, owner: Owner) {
        let conversation = owner.conversation.clone();
        if !self.owners.contains_key(&conversation) {
            self.of_session.entry(owner.session.clone()).or_default().push(conversation.clone());
            owner
                .task_name()
                .into_iter()
                .for_each(|task| self.of_task.entry(task).or_default().push(conversation.clone()));
        }
        self.owners.insert(conversation, owner);
    }

    pub fn of_session(&self, session: &SessionId) -> Option<Usage> {
        self.of_conversations(self.of_session.get(session)?)
    }

    pub fn of_task(&self, task: &TaskName) -> Option<Usage> {
        self.of_conversations(self.of_task.get(task)?)
    }

    pub fn of_owners(&self, admits: impl Fn(&Owner) -> bool) -> Option<Usage> {
        self.of_conversations(self.owners.values().filter(|it| admits(it)).map(|owner| &owner.conversation))
    }

    pub fn of_conversations<'a>(&self, conversations: impl IntoIterator<Item = &'a String>) -> Option<Usage> {
        let pages = conversations.into_iter().flat_map(|it| self.by_conversation.get(it)).flatten();
        sum(pages.flat_map(|number| self.priced(&self.pages[*number], &[])).map(|spent| spent.usage))
    }

    /// In no order.
    pub fn since<'a>(&'a self, time: Time, folders: &'a Folders) -> impl Iterator<Item = Spent<'a>> {
        let pages = self.pages.iter().filter(move |page| page.latest >= time);
        pages.flat_map(|page| self.priced(page, folders)).filter(move |spent| spent.at >= time)
    }

    /// The latest that any log says of each of this account's windows.
    pub fn windows(&self, account: &str) -> Vec<Window> {
        let logs = self.logs().filter(|log| !log.windows.is_empty() && log.account == account);
        let mut windows: Vec<Window> = logs.flat_map(|log| log.windows.iter().copied()).collect();
        // A call that was under way at the limit may still report that there is room.
        let holds_until = |it: &Window| {
            if it.used < 1.0 { it.seen } else { it.resets.min(it.seen + IN_FLIGHT).max(it.seen) }
        };
        windows.sort_by_key(|window| (window.minutes, std::cmp::Reverse(holds_until(window))));
        windows.dedup_by_key(|window| window.minutes);
        windows
    }

    fn priced<'a>(
        &'a self,
        Page { log, calls, .. }: &'a Page,
        folders: &'a Folders,
    ) -> impl Iterator<Item = Spent<'a>> {
        let owner = self.owner(&log.conversation);
        let holding =
            folders.iter().filter(|(folder, _)| log.dir.as_ref().is_some_and(|dir| dir.starts_with(folder)));
        let by_folder =
            || holding.max_by_key(|(folder, _)| folder.as_os_str().len()).map(|(_, slug)| slug.as_str());
        let project = owner.and_then(|owner| owner.project.as_deref()).or_else(by_folder);
        let prices: Vec<Option<&Price>> = log.models.iter().map(|model| self.prices.of(model)).collect();
        calls.iter().filter(|call| call.tokens.sum() > 0 || call.partial || call.cost.is_some()).map(
            move |call| {
                let (tokens, model) = (call.tokens, usize::from(call.model));
                let price = prices.get(model).copied().flatten();
                let cost_usd = call.cost.map(f64::from).or(price.map(|price| price.cost(tokens)));
                let usage = Usage {
                    input_tokens: tokens.input,
                    cache_read_tokens: tokens.cache_read,
                    cache_write_tokens: tokens.cache_write,
                    output_tokens: tokens.output,
                    partial: call.partial,
                    cost_usd,
                    unpriced_tokens: if cost_usd.is_none() { tokens.sum() } else { 0 },
                    context: None,
                };
                let model = log
                    .models
                    .get(model)
                    .map(String::as_str)
                    .filter(|it| !it.is_empty())
                    .unwrap_or("unknown");
                Spent {
                    log,
                    owner,
                    project,
                    model,
                    at: call.at,
                    usage,
                    saved_usd: price.map_or(0.0, |it| it.saved(tokens)),
                }
            },
        )
    }
}

impl Owner {
    pub fn task_name(&self) -> Option<TaskName> {
        self.project.clone().zip(self.task.clone()).map(|(project, id)| TaskName { project, id })
    }
}

impl Spent<'_> {
    /// The id of our session, or else of the conversation.
    pub fn session(&self) -> &str {
        self.owner.map_or(&self.log.conversation, |owner| owner.session.as_str())
    }

    pub fn task(&self) -> Option<&str> {
        Some(self.owner?.task.as_ref()?.as_str())
    }
}
