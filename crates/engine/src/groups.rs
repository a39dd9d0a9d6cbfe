//! Groups: their settings, and renaming one with all that is in it.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use agentboard_agents::Agent;
use agentboard_config::{Settings, Value};
use agentboard_model::{
    Change, Error, Group, GroupChange, Result, TaskChange, TaskOptions, Token, group, text::listed,
};

use crate::{
    Events, Layouts, Machine, Queue, Runs, Sessions, TaskAddress, Tasks, env_files, folders::existing_folder,
};

pub struct Groups {
    pub(crate) machine: Arc<Machine>,
    pub(crate) events: Events,
    pub(crate) layouts: Layouts,
    pub(crate) sessions: Sessions,
    pub(crate) runs: Runs,
    pub(crate) queue: Queue,
    pub(crate) tasks: Tasks,
}

impl Groups {
    /// Those that have settings or sessions, each before those inside it.
    pub async fn list(&self) -> Result<Vec<Group>> {
        in_use(&self.machine.settings(), &self.sessions).await
    }

    /// Makes it if it is new.
    pub async fn change(&self, caller: &Token, name: &str, change: GroupChange) -> Result<Group> {
        let (mut name, settings) = (self.sessions.group_name(name)?, self.machine.settings());
        let text = |path: PathBuf| Value::from(path.display().to_string());
        let file = |path: &PathBuf| {
            let path = self.machine.home.resolve(path);
            env_files::read(&path, &format!("the group {name}")).map(|_| text(path))
        };
        let mut values = Vec::new();
        if let Some(dir) = change.dir {
            values.push((
                "dir",
                dir.as_deref()
                    .filter(|dir| *dir != Path::new(""))
                    .map(existing_folder)
                    .transpose()?
                    .map(text),
            ));
        }
        if let Some(account) = change.account {
            let account =
                account.filter(|it| !it.is_empty()).map(|it| Agent::find(&it, &settings)).transpose()?;
            values.push(("account", account.map(|it| it.account.into())));
        }
        if let Some(files) = change.env_files {
            let files = files.iter().map(file).collect::<Result<Vec<_>>>()?;
            values.push(("env_files", (!files.is_empty()).then(|| Value::from_iter(files))));
        }
        values
            .extend(change.parallel.map(|count| ("parallel", (count > 0).then(|| i64::from(count).into()))));
        values.extend(change.sandbox.map(|on| ("sandbox", on.then(|| true.into()))));
        if let Some(new) = &change.name {
            name = self.rename(caller, &name, new).await?;
        }
        self.machine.config.set(&["groups", &name], values)?;
        // Its place is also what keeps a group without settings in the file.
        if change.place.is_some()
            || self.machine.settings().group(&name).is_none_or(|(_, it)| it.order.is_none())
        {
            self.put_in_place(&name, change.place).await?;
        }
        self.changed().await;
        self.find(&name).await
    }

    /// Its sessions and tasks go to the group around it.
    pub async fn remove(&self, caller: &Token, name: &str) -> Result<Group> {
        let group = self.find(name).await?;
        let inner = self.list().await?.into_iter().map(|it| it.name);
        let inner: Vec<_> = inner.filter(|it| group::parent(it) == Some(&group.name)).collect();
        if !inner.is_empty() {
            return Err(Error::refused(format!("The group {} holds {}.", group.name, listed(&inner)))
                .hint("Remove or move those first."));
        }
        self.move_members(caller, &group.name, group::parent(&group.name)).await?;
        self.machine.config.set(&["groups"], [(&*group.name, None)])?;
        self.changed().await;
        Ok(group)
    }

    async fn find(&self, name: &str) -> Result<Group> {
        let name = self.sessions.group_name(name)?;
        self.list().await?.into_iter().find(|it| group::key(&it.name) == group::key(&name)).ok_or_else(|| {
            Error::not_found(format!("There is no group {name}.")).hint("`agentboard group list` shows them.")
        })
    }

    async fn rename(&self, caller: &Token, old: &str, new: &str) -> Result<String> {
        let (old, new) = (self.find(old).await?.name, group::name(new)?);
        let new = match group::parent(&new) {
            Some(parent) => format!("{}/{}", self.sessions.group_name(parent)?, group::label(&new)),
            None => new,
        };
        if group::beneath(&new, &old).is_some_and(|rest| !rest.is_empty()) {
            return Err(Error::refused("A group cannot go inside itself.").hint("Give another name."));
        } else if group::key(&new) != group::key(&old) && self.find(&new).await.is_ok() {
            return Err(Error::refused(format!("There is already a group {new}.")).hint("Give another name."));
        }
        let renamed = |name: &String| Some((name.clone(), format!("{new}{}", group::beneath(name, &old)?)));
        let names: Vec<_> = self.machine.settings().groups.keys().filter_map(renamed).collect();
        // Whatever starts meanwhile finds its settings under either name.
        self.machine.config.copy(&["groups"], &names)?;
        self.move_members(caller, &old, Some(&new)).await?;
        self.layouts.rename_group(&old, &new).await?;
        let old_names = names.iter().filter(|(old, new)| old != new).map(|(old, _)| old.as_str());
        self.machine.config.drop_copied(&["groups"], old_names).map(|()| new)
    }

    async fn move_members(&self, caller: &Token, from: &str, to: Option<&str>) -> Result<()> {
        // A group that is half moved would have room for more than its limit.
        let _nothing_starts = self.queue.passing.lock().await;
        let moved = |name: &Option<String>| {
            let rest = group::beneath(name.as_deref()?, from)?;
            Some(to.map(|to| format!("{to}{rest}")))
        };
        self.sessions
            .amend_all(|record| record.group = moved(&record.group).unwrap_or(record.group.clone()))
            .await?;
        for task in self.tasks.list(None).await?.0.into_iter().filter(|task| !task.finished) {
            if let Some(group) = moved(&task.fields.options.group) {
                let address = TaskAddress::new(&task.project, &task.fields.id);
                let options = Some(TaskOptions { group, ..task.fields.options });
                self.tasks.change(caller, &address, TaskChange { options, ..TaskChange::default() }).await?;
            }
        }
        self.runs.regroup(moved).await
    }

    /// Without a place it stays where it is, or goes last.
    async fn put_in_place(&self, name: &str, place: Option<usize>) -> Result<()> {
        let all = self.list().await?.into_iter().map(|it| it.name);
        let mut beside: Vec<String> = all.filter(|it| group::parent(it) == group::parent(name)).collect();
        let present = beside.iter().position(|it| it == name).inspect(|at| drop(beside.remove(*at)));
        beside.insert(place.or(present).unwrap_or(usize::MAX).min(beside.len()), name.into());
        (1..).zip(&beside).try_for_each(|(order, name)| {
            self.machine.config.set(&["groups", name], [("order", Some(Value::from(order)))])
        })
    }

    async fn changed(&self) {
        self.sessions.skills.place_all().await;
        self.events.announce(Change::Settings).await;
    }
}

/// Those of the settings and of the sessions, with the groups around them.
pub(crate) async fn in_use(settings: &Settings, sessions: &Sessions) -> Result<Vec<Group>> {
    let others = sessions.listed().await?.into_iter().filter_map(|session| session.group);
    let others = others.chain(sessions.hosts.sessions().into_iter().filter_map(|session| session.group));
    let named: BTreeSet<String> = settings.groups.keys().cloned().chain(others).collect();
    let mut names: Vec<String> =
        named.iter().flat_map(|it| group::lineage(it)).map(|it| settings.group_name(it)).collect();
    let place = |name: &str| {
        (settings.group(name).and_then(|(_, it)| it.order).unwrap_or(u32::MAX), group::key(name))
    };
    names.sort_by_cached_key(|name| group::lineage(name).map(place).collect::<Vec<_>>());
    names.dedup_by_key(|name| group::key(name));
    let view = |name: String| {
        let own = settings.group(&name).map(|(_, own)| own.clone()).unwrap_or_default();
        let (dir, account, env_files, mcp, skills) =
            (own.dir, own.account, own.env_files, own.mcp, own.skills);
        Group {
            name,
            dir,
            account,
            env_files,
            parallel: own.parallel.map(usize::from),
            sandbox: own.sandbox,
            mcp,
            skills,
        }
    };
    Ok(names.into_iter().map(view).collect())
}
