//! The approval rules in `config.toml`: changing them, logging that, and judging a request by them.

use std::{
    collections::BTreeSet,
    fs,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use agentboard_config::expand_tilde;
use agentboard_journal::{Batch, SessionRecord};
use agentboard_model::{
    Change, Deed, Error, LogEntry, Result, Token,
    rules::{self, Judgement, ListedRule, RuleChange, RuleList, RuleListing},
    status::Request,
};

use crate::{Events, Machine, Projects, events::RETRY, folders::existing_folder};

const MAX_RULES: usize = 2000;
const BY_HAND: &str = "an edit of config.toml";

#[derive(Clone)]
pub struct Rules {
    machine: Arc<Machine>,
    events: Events,
    projects: Projects,
    /// Held from a change until it is logged, so that it is not taken for an edit by hand.
    changing: Arc<tokio::sync::Mutex<()>>,
}

impl Rules {
    pub(crate) fn new(machine: Arc<Machine>, events: Events, projects: Projects) -> Self {
        Self { machine, events, projects, changing: Arc::default() }
    }

    pub fn list(&self) -> RuleListing {
        let listed = |(list, rule): (RuleList, &String)| ListedRule {
            problem: list.check(rule).err(),
            list,
            rule: rule.clone(),
        };
        RuleListing {
            rules: self.machine.settings().all_rules().map(listed).collect(),
            read_and_test: rules::read_and_test(),
        }
    }

    pub async fn change(
        &self,
        caller: &Token,
        RuleChange { list, add, remove }: RuleChange,
    ) -> Result<RuleListing> {
        let _one_at_a_time = self.changing.lock().await;
        let settings = self.machine.settings();
        if !add.is_empty() && settings.all_rules().count() + add.len() > MAX_RULES {
            return Err(Error::usage(format!("There can be at most {MAX_RULES} rules.")).hint("Remove some."));
        }
        let add: Vec<String> = add.iter().map(|rule| rule.trim().to_owned()).collect();
        add.iter().try_for_each(|rule| list.check(rule))?;
        let list = match list {
            RuleList::Project(name) if !settings.projects.contains_key(&name) => {
                RuleList::Project(self.projects.find(&name)?.slug)
            }
            RuleList::Folder(folder) if !add.is_empty() => RuleList::Folder(existing_folder(&folder)?),
            list => list,
        };
        if let Some(unknown) =
            remove.iter().find(|rule| !settings.all_rules().any(|it| it == (list.clone(), *rule)))
        {
            return Err(Error::not_found(format!("There is no rule `{unknown}` that is {list}."))
                .hint("`agentboard rule list` shows them."));
        }
        let (table, key) = match &list {
            RuleList::Everywhere => (vec!["rules"], "allow".into()),
            RuleList::Dangerous => (vec!["rules"], "dangerous".into()),
            RuleList::Project(slug) => (vec!["projects", slug], "allow".into()),
            RuleList::Folder(folder) => (vec!["rules", "folders"], folder.to_string_lossy()),
        };
        self.log_changes(BY_HAND).await?;
        self.machine.config.change_list(&table, &key, &add, &remove)?;
        self.log_changes(&caller.holder()).await?;
        self.events.announce(Change::Settings).await;
        Ok(self.list())
    }

    /// Logs each edit by hand, those that were made while there was no daemon included.
    pub(crate) async fn watch(self) {
        let mut listener = self.events.listen();
        loop {
            let changing = self.changing.lock().await;
            let logged = self.log_changes(BY_HAND).await;
            drop(changing);
            match logged {
                Ok(()) => listener.until(|change| *change == Change::Settings).await,
                Err(_) => tokio::time::sleep(RETRY).await,
            }
        }
    }

    /// The list to which "always allow this here" adds.
    pub(crate) fn here(session: &SessionRecord) -> RuleList {
        session.project.clone().map_or_else(|| RuleList::Folder(session.dir.clone()), RuleList::Project)
    }

    pub(crate) fn judge(&self, session: &SessionRecord, request: &Request) -> Judgement {
        let settings = self.machine.settings();
        let applies = |list: &RuleList| match list {
            RuleList::Folder(folder) => expand_tilde(folder) == session.dir,
            list => *list == RuleList::Everywhere || *list == Self::here(session),
        };
        let allowing: Vec<String> =
            settings.all_rules().filter(|(list, _)| applies(list)).map(|(_, rule)| rule.clone()).collect();
        rules::judge(request, &allowing, &settings.rules.dangerous, &place_in(session))
    }

    /// Brings the log up to the rules as they are.
    async fn log_changes(&self, by: &str) -> Result<()> {
        let mut logged = BTreeSet::new();
        let name = |entry: &LogEntry| (entry.detail.clone(), entry.project.clone(), entry.subject.clone());
        for entry in self.events.journal.rule_changes().await? {
            if entry.deed == Deed::AddedRule {
                logged.insert(name(&entry))
            } else {
                logged.remove(&name(&entry))
            };
        }
        let entry = |deed, (detail, project, rule): &(Option<String>, Option<String>, String)| LogEntry {
            detail: detail.clone(),
            project: project.clone(),
            ..LogEntry::new(by, deed, rule)
        };
        let present = |(list, rule): (RuleList, &String)| {
            let project = if let RuleList::Project(slug) = &list { Some(slug.clone()) } else { None };
            name(&entry(Deed::AddedRule, &(Some(list.to_string()), project, rule.clone())))
        };
        let present: BTreeSet<_> = self.machine.settings().all_rules().map(present).collect();
        let mut batch = Batch::default();
        let removed = logged.difference(&present).map(|rule| entry(Deed::RemovedRule, rule));
        for entry in removed.chain(present.difference(&logged).map(|rule| entry(Deed::AddedRule, rule))) {
            batch.log(&entry);
        }
        self.events.commit_batch(batch).await
    }
}

/// See [`rules::Place`].
pub(crate) fn place_in(session: &SessionRecord) -> impl Fn(&str) -> String {
    let folder = resolved(&session.dir, 0);
    move |path| {
        let real = resolved(&folder.join(expand_tilde(Path::new(path))), 0);
        real.strip_prefix(&folder)
            .unwrap_or(&real)
            .display()
            .to_string()
            .replace(std::path::MAIN_SEPARATOR, "/")
    }
}

/// Where a write to this absolute path would land. It need not exist, nor need what a link in it points at.
fn resolved(path: &Path, links_followed: u32) -> PathBuf {
    let step = |mut so_far: PathBuf, component| {
        match component {
            Component::ParentDir => drop(so_far.pop()),
            name => match fs::read_link(so_far.join(name)) {
                // It may be a loop, so it counts as leading out.
                Ok(_) if links_followed >= 4 => so_far = "/".into(),
                Ok(target) => so_far = resolved(&so_far.join(target), links_followed + 1),
                Err(_) => so_far.push(name),
            },
        }
        so_far
    };
    path.components().fold(PathBuf::new(), step)
}
