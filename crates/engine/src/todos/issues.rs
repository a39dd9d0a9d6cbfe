//! The forge's issues, and making tasks of them. Anyone may have written one, so its text is only ever data.

use std::collections::{HashMap, HashSet};

use agentboard_forge::Forge;
use agentboard_model::{
    ChosenIssue, Error, Issue, IssueFilter, IssuesToQueue, NewTask, ProjectFile, Result, Start, Task, TaskId,
    TaskOptions, Token, prompt,
    text::{listed, one_line},
    todo::MAX_TITLE_CHARS,
};
use agentboard_vault::Index;
use tokio::task::block_in_place;

use super::{MAX_LINES, Todos, write::Draft};

/// For more issues than this, reading the whole list takes fewer calls.
const READ_ONE_BY_ONE: usize = 10;
const MAX_COMMENTS: usize = 20;

impl Todos {
    pub async fn issues(&self, project: &str, filter: &IssueFilter) -> Result<Vec<Issue>> {
        let project = self.projects.find(project)?;
        let issues = self.projects.hosting_of(&project.slug).await?.forge.issues(filter).await?;
        let tasks = self.tasks_of_issues(&project)?;
        Ok(issues.into_iter().map(|it| Issue { task: tasks.get(&it.number).cloned(), ..it }).collect())
    }

    pub async fn issue(&self, project: &str, number: u64) -> Result<Issue> {
        let project = self.projects.find(project)?;
        let issue = self.projects.hosting_of(&project.slug).await?.forge.issue(number).await?;
        Ok(Issue { task: self.tasks_of_issues(&project)?.remove(&number), ..issue })
    }

    /// Makes a task of each that has none, or of none at all.
    pub async fn queue_issues(
        &self,
        caller: &Token,
        project: &str,
        chosen: IssuesToQueue,
    ) -> Result<Vec<Task>> {
        let IssuesToQueue { mut issues, agent, backlog } = chosen;
        if !(1..=MAX_LINES).contains(&issues.len()) {
            return Err(Error::usage(format!("Choose 1 to {MAX_LINES} issues."))
                .hint("`agentboard issue list` shows them."));
        }
        let project = self.projects.find(project)?;
        let forge = self.projects.hosting_of(&project.slug).await?.forge;
        let mut known = if issues.len() > READ_ONE_BY_ONE {
            forge.issues(&IssueFilter::default()).await?
        } else {
            Vec::new()
        };
        let (mut drafts, mut seen) = (Vec::new(), HashSet::new());
        issues.retain(|it| seen.insert(it.number));
        for ChosenIssue { number, read } in issues {
            let issue = match known.iter().position(|it| it.number == number) {
                Some(at) => known.swap_remove(at),
                None => forge.issue(number).await?,
            };
            require_read(&issue, read.filter(|_| !caller.is_agent()))?;
            let task = NewTask {
                options: TaskOptions { agent: agent.clone(), ..TaskOptions::default() },
                start: if backlog { Start::Backlog } else { Start::Queue },
                ..task_of(&forge, &issue).await?
            };
            drafts.push(Draft { issue: Some(number), ..Draft::new(project.clone(), task) });
        }
        let tasks = self.tasks_of_issues(&project)?;
        let made: Vec<&TaskId> = drafts.iter().filter_map(|draft| tasks.get(&draft.issue?)).collect();
        if made.len() == drafts.len() {
            return Err(Error::refused(format!("That is on the board already, as {}.", listed(&made)))
                .hint("Retry that; or archive it, and queue the issue again."));
        }
        drafts.retain(|draft| draft.issue.is_none_or(|number| !tasks.contains_key(&number)));
        self.write_all(caller, drafts).await
    }

    fn tasks_of_issues(&self, project: &ProjectFile) -> Result<HashMap<u64, TaskId>> {
        let of = |index: &Index| {
            let on_board = index.tasks().map(|task| &task.fields).filter(|fields| !fields.archived);
            on_board.filter_map(|fields| Some((fields.issue?, fields.id.clone()))).collect()
        };
        block_in_place(|| self.projects.vault.with_index(project, of))
    }
}

/// Its author can edit it at any time, so what counts is that this very text has been shown.
pub fn require_read(
    Issue { number, author, outsider, version, .. }: &Issue,
    read: Option<String>,
) -> Result<()> {
    let cause = match read {
        Some(read) if *outsider && read != *version => "has been edited since you read it".into(),
        None if *outsider => format!("is by {author}, who is not one of the repository's people"),
        _ => return Ok(()),
    };
    Err(Error::refused(format!("Nothing was queued. #{number} {cause}."))
        .hint(format!("Read it first: `agentboard issue show {number}`.")))
}

pub async fn task_of(forge: &Forge, issue: &Issue) -> Result<NewTask> {
    let mut comments = if issue.comments > 0 { forge.comments(issue.number).await? } else { Vec::new() };
    comments.retain(|comment| !comment.outsider);
    let title = Some(one_line(&issue.title, MAX_TITLE_CHARS)).filter(|title| !title.is_empty());
    Ok(NewTask {
        title: title.unwrap_or(format!("Issue #{}", issue.number)),
        description: prompt::issue(issue, &comments[comments.len().saturating_sub(MAX_COMMENTS)..]),
        labels: issue.labels.clone(),
        ..NewTask::default()
    })
}
