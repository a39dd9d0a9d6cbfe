//! What people write into a task: its fields, its description, comments, reviews and attachments.

use std::{path::PathBuf, time::Duration};

use agentboard_agents::Agent;
use agentboard_model::{
    Action, Change, Comment, Error, NewComment, NewDescription, Result, Scope, TaskChange, TaskOptions, Time,
    Token,
    attachment::Attachment,
    batch_limit, fields,
    review::Review,
    text::{one_line, within_limit},
};
use agentboard_vault::{Edit, Revision, TaskFile};
use tokio::task::block_in_place;

use super::Tasks;
use crate::TaskAddress;

impl Tasks {
    /// A run that is still waiting takes the change up; one that has begun does not.
    pub async fn change(&self, caller: &Token, address: &TaskAddress, change: TaskChange) -> Result<()> {
        if change.options.is_some() || change.archived.is_some() || change.parallel.is_some() {
            caller.require(Scope::TasksControl)?;
        }
        let change = TaskChange {
            assignee: change.assignee.as_deref().map(fields::assignee).transpose()?,
            title: change.title.as_deref().map(fields::title).transpose()?,
            labels: change.labels.map(fields::labels).transpose()?,
            options: change.options.map(|options| self.usable(options)).transpose()?,
            parallel: change.parallel.map(batch_limit).transpose()?,
            ..change
        };
        let _relating = match change.parent.is_some() || change.blocked_by.is_some() {
            true => Some(self.relating.lock().await),
            false => None,
        };
        let task = self.projects.locate(address)?;
        if let Some(Some(parent)) = &change.parent {
            self.projects.require_parent(&task.project, parent, Some(&address.id))?;
        }
        if let Some(ids) = &change.blocked_by {
            let added: Vec<_> = ids.iter().filter(|id| !task.file.fields.blocked_by.contains(id)).collect();
            self.projects.require_tasks(added.into_iter())?;
            self.projects.refuse_cycle(&task.project, &address.id, ids)?;
        }
        if change.title.is_some() || change.blocked_by.is_some() {
            self.runs.require_steerable(caller, &task).await?;
        }
        if let Some(run) = self.runs.latest(&task).await? {
            if change.archived == Some(true) && !run.offers(Action::Archive) {
                return Err(Error::refused(format!(
                    "{} cannot be archived while its run {}.",
                    address.id,
                    run.phase.as_verb()
                ))
                .hint("Stop, merge or discard it first."));
            }
            if let Some(options) = change.options.as_ref().filter(|_| run.is_waiting() && !run.has_work()) {
                self.runs.plan(caller, &task.project.slug, options).await?;
            }
        }
        if task.file.fields.parallel.is_some() {
            self.pass_on(caller, address, &change).await?;
        }
        let is_archived = change.archived == Some(true);
        self.write(caller, address, Edit { fields: change, ..Edit::default() }).await?;
        match self.runs.latest(&task).await?.filter(|_| is_archived) {
            Some(run) => self.runs.put_away(&run).await,
            None => Ok(()),
        }
    }

    pub async fn describe(&self, caller: &Token, address: &TaskAddress, new: NewDescription) -> Result<()> {
        within_limit("The description", &new.description)?;
        self.runs.require_steerable(caller, &self.projects.locate(address)?).await?;
        let summary =
            new.summary.map(|summary| one_line(&summary, 500)).filter(|summary| !summary.is_empty());
        let description =
            Some(Revision { text: new.description, summary: summary.unwrap_or("Minor edit.".into()) });
        self.write_if(caller, address, Edit { description, ..Edit::default() }, |task| match new.previous {
            Some(previous) if previous != task.body.description => {
                Err(Error::refused("The description has been changed elsewhere since you began to edit it.")
                    .hint("Read the new one, and then save yours again."))
            }
            _ => Ok(()),
        })
        .await
    }

    pub async fn comment(&self, caller: &Token, address: &TaskAddress, new: NewComment) -> Result<()> {
        self.comment_on(caller, address, new, None).await
    }

    /// Sends the agent all of a reviewer's comments as one.
    pub async fn review(&self, caller: &Token, address: &TaskAddress, review: Review) -> Result<()> {
        let task = self.as_it_is(address).await?;
        if !task.actions.contains(&Action::Send) {
            return Err(Error::refused(format!(
                "{} has no agent to take a review. {}",
                address.id, task.reason
            ))
            .hint("Nothing was sent or saved."));
        }
        self.runs.require_version(address, &review.to).await?;
        self.comment_on(
            caller,
            address,
            NewComment { text: review.as_comment(), send: true },
            Some(review.to),
        )
        .await
    }

    pub fn attach(&self, name: &str, content: &[u8]) -> Result<Attachment> {
        block_in_place(|| self.projects.vault.attach(name, content))
    }

    pub fn attachment(&self, folder: &str, name: &str) -> Result<PathBuf> {
        self.projects.vault.attachment(folder, name)
    }

    /// The options tidied, with the agent or the account by its id.
    pub(crate) fn usable(&self, options: TaskOptions) -> Result<TaskOptions> {
        let mut options = fields::options(options)?;
        let is_hosts_own = |name: &str| options.host.iter().any(|host| self.runs.hosts.has_agent(host, name));
        if let Some(name) = options.agent.as_mut().filter(|name| !is_hosts_own(name)) {
            *name = Agent::find(name, &self.machine.settings())?.account;
        }
        options.host.take_if(|host| host.is_empty());
        options.host.iter().try_for_each(|host| self.runs.hosts.find(host).map(drop))?;
        Ok(options)
    }

    pub(super) async fn write(&self, caller: &Token, address: &TaskAddress, edit: Edit) -> Result<()> {
        self.write_if(caller, address, edit, |_| Ok(())).await
    }

    /// `check` sees the task as it is under its file's lock.
    pub(crate) async fn write_if(
        &self,
        caller: &Token,
        address: &TaskAddress,
        mut edit: Edit,
        check: impl FnOnce(&TaskFile) -> Result<()>,
    ) -> Result<()> {
        let project = self.projects.locate(address)?.project;
        let decide = |task: &TaskFile| {
            check(task)?;
            (edit.at, edit.author) = (Time::now(), caller.author().into());
            // A comment that repeats the last word for word, in the same millisecond, must not pass for it.
            let after_last = task
                .body
                .comments
                .last()
                .filter(|last| last.timestamp == edit.at)
                .map(|_| edit.at + Duration::from_millis(1));
            edit.comments.iter_mut().for_each(|comment| comment.timestamp = after_last.unwrap_or(edit.at));
            Ok(edit.clone())
        };
        block_in_place(|| self.projects.vault.edit_task(&project, &address.id, decide))?
            .ok_or_else(|| Error::not_found(format!("{} has just been deleted.", address.id)))?;
        self.events.announce(Change::Task { project: project.slug, task: address.id.clone() }).await;
        // A comment must not wait for its run's turn.
        if edit.fields == TaskChange::default() && edit.description.is_none() {
            return Ok(());
        }
        self.runs.refresh(caller, address, &edit).await
    }

    /// `read` is the version of the work that the comment is about.
    async fn comment_on(
        &self,
        caller: &Token,
        address: &TaskAddress,
        new: NewComment,
        read: Option<String>,
    ) -> Result<()> {
        let comment = comment(caller, &new.text)?;
        if new.send && caller.is_agent() {
            // One agent must not steer another that may have looser permissions.
            caller.require(Scope::TasksControl)?;
        }
        self.write(caller, address, Edit { comments: vec![comment], ..Edit::default() }).await?;
        if !new.send {
            return Ok(());
        }
        let unsent = |error: Error| Error {
            message: format!("The comment is saved but not sent. {}", error.message),
            ..error
        };
        self.runs.send(address, new.text, read).await.map_err(unsent)
    }
}

pub fn comment(caller: &Token, text: &str) -> Result<Comment> {
    within_limit("The comment", text)?;
    if text.trim().is_empty() {
        return Err(Error::usage("The comment is empty.").hint("Give its text."));
    }
    Ok(Comment { timestamp: Time::now(), author: caller.author().into(), text: text.into() })
}
