//! What waits for a person, one thing at a time; and answering an agent from outside the app.

use agentboard_model::{
    Approval, Deed, Error, ErrorKind, LogEntry, Need, NeedKey, NeedOwner, NewComment, Replies, Result, SHELL,
    Session, SessionId, Task, TaskName, Token, text::counted,
};

use crate::{Events, Queue, Sessions, TaskAddress, Tasks};

#[derive(Clone)]
pub struct Needs {
    pub(crate) events: Events,
    pub(crate) tasks: Tasks,
    pub(crate) sessions: Sessions,
    pub(crate) queue: Queue,
}

impl Needs {
    /// In the inbox's order.
    pub async fn all(&self) -> Result<Vec<Need>> {
        let mut needs = Vec::from_iter(self.queue.accounts().await?.iter().filter_map(Need::of_account));
        for task in self.tasks.list(None).await?.0.iter().filter(|task| task.attention.is_some()) {
            needs.extend(self.of(&NeedOwner::Task(task.name())).await?);
        }
        for session in self.sessions.known(false).await?.iter().filter(|it| it.attention.is_some()) {
            needs.extend(Need::of_session(session, self.approval_of(&session.id).await?));
        }
        needs.sort_by_key(|need| (need.attention, need.since));
        Ok(needs)
    }

    pub async fn of(&self, owner: &NeedOwner) -> Result<Option<Need>> {
        Ok(match owner {
            NeedOwner::Task(name) => {
                let Some(task) = self.task(name).await.filter(|task| task.attention.is_some()) else {
                    return Ok(None);
                };
                let session = self.session(task.run.as_ref().and_then(|run| run.session.as_ref())).await?;
                let approval = match task.run.as_ref().and_then(|run| run.approval.as_ref()) {
                    Some(id) => self.sessions.approvals().await?.into_iter().find(|it| it.id == *id),
                    None => None,
                };
                Need::of_task(&task, session.as_ref(), approval)
            }
            NeedOwner::Session(id) => match self.session(Some(id)).await? {
                Some(session) => Need::of_session(&session, self.approval_of(id).await?),
                None => None,
            },
            NeedOwner::Account(id) => {
                self.queue.accounts().await?.iter().find(|it| it.id == *id).and_then(Need::of_account)
            }
        })
    }

    pub async fn stands(&self, key: &NeedKey) -> Result<bool> {
        Ok(self.of(&key.owner).await?.is_some_and(|need| need.key == *key))
    }

    /// A task's session stands for the task.
    pub async fn owner_of(&self, session: &SessionId) -> Result<NeedOwner> {
        let task = self
            .sessions
            .last_seen(session)
            .await?
            .and_then(|it| Some(TaskName { project: it.project?, id: it.task? }));
        Ok(task.map_or(NeedOwner::Session(session.clone()), NeedOwner::Task))
    }

    /// By a task's id or a session's.
    pub async fn owner_named(&self, name: &str) -> Result<NeedOwner> {
        match self.tasks.as_it_is(&TaskAddress { project: None, id: name.into() }).await {
            Ok(task) => Ok(NeedOwner::Task(task.name())),
            Err(_) if self.session(Some(&name.into())).await?.is_some() => self.owner_of(&name.into()).await,
            Err(_) => Err(Error::not_found(format!("There is no task or session {name:.40}."))),
        }
    }

    /// Answers its agent's questions, with a line for each if there are several, or else sends it the text.
    pub async fn answer(&self, caller: &Token, owner: &NeedOwner, text: &str) -> Result<()> {
        let task = if let NeedOwner::Task(name) = owner { self.task(name).await } else { None };
        let id = match owner {
            NeedOwner::Session(id) => Some(id),
            _ => task.as_ref().and_then(|task| task.run.as_ref()?.session.as_ref()),
        };
        let session = self.session(id).await?;
        let signed = format!("{text}\n\n(From {}.)", caller.holder());
        match (&session, &task) {
            (Some(session), _) if session.agent == SHELL => {
                return Err(Error::new(
                    ErrorKind::Forbidden,
                    "That is a shell, which would run what it is sent.",
                ));
            }
            (Some(session), _) if !session.questions.is_empty() => {
                self.sessions.reply(caller, &session.id, replies(session, text)?).await?;
            }
            (_, Some(task)) => {
                let address = task.name().into();
                self.tasks
                    .comment(caller, &address, NewComment { text: signed, send: task.run.is_some() })
                    .await?;
            }
            (Some(session), None) => drop(self.sessions.send(&session.id, signed).await?),
            (None, None) => return Err(Error::not_found(format!("{} is gone.", owner.name()))),
        }
        let project =
            task.as_ref().map(|it| it.project.clone()).or(session.as_ref().and_then(|it| it.project.clone()));
        let (task, session) = (task.map(|it| it.fields.id), session.map(|it| it.id));
        let entry =
            LogEntry { project, task, session, ..LogEntry::new(caller.holder(), Deed::Answered, text) };
        self.events.commit(|batch| batch.log(&entry)).await
    }

    pub async fn task(&self, name: &TaskName) -> Option<Task> {
        self.tasks.as_it_is(&name.clone().into()).await.ok()
    }

    async fn session(&self, id: Option<&SessionId>) -> Result<Option<Session>> {
        let Some(id) = id else { return Ok(None) };
        self.sessions.last_seen(id).await
    }

    async fn approval_of(&self, session: &SessionId) -> Result<Option<Approval>> {
        Ok(self.sessions.approvals().await?.into_iter().find(|it| it.session == *session))
    }
}

fn replies(Session { questions, .. }: &Session, text: &str) -> Result<Replies> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let answers = if questions.len() == 1 { vec![text.trim()] } else { lines.collect() };
    if answers.len() != questions.len() {
        return Err(Error::usage(format!("It asks {}.", counted(questions.len(), "question")))
            .hint("Give a line for each."));
    }
    Ok(Replies {
        replies: questions.iter().zip(answers).map(|(question, answer)| question.reply(answer)).collect(),
    })
}
