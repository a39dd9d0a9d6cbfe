//! One thing that waits for a person, as channels and conductors are told of it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Account, Approval, Attention, MAX_CHAT_REQUEST_CHARS, Notice, Occasion, Question, Session, SessionId,
    Task, TaskName, Time, text::one_line,
};

const MAX_DETAIL_CHARS: usize = 1000;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Need {
    pub key: NeedKey,
    pub attention: Attention,
    pub since: Time,
    pub title: String,
    /// What is asked, or what has gone wrong.
    pub text: String,
    pub group: Option<String>,
    pub session: Option<SessionId>,
    pub approval: Option<Approval>,
    pub questions: Vec<Question>,
}

/// It differs for each time that its owner needs someone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct NeedKey {
    pub owner: NeedOwner,
    pub mark: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NeedOwner {
    Task(TaskName),
    Session(SessionId),
    Account(String),
}

impl NeedOwner {
    /// What a command calls it.
    pub fn name(&self) -> &str {
        match self {
            Self::Task(task) => task.id.as_str(),
            Self::Session(id) => id.as_str(),
            Self::Account(id) => id,
        }
    }

    /// In the web app.
    pub fn path(&self) -> String {
        match self {
            Self::Task(TaskName { project, id }) => {
                let project =
                    percent_encoding::utf8_percent_encode(project, percent_encoding::NON_ALPHANUMERIC);
                format!("/projects/{}/tasks/{id}", project.to_string().replace("%2D", "-"))
            }
            Self::Session(id) => format!("/sessions/{id}"),
            Self::Account(_) => "/accounts".into(),
        }
    }
}

impl std::fmt::Display for NeedKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.owner.name(), self.mark)
    }
}

impl Need {
    /// `approval` is the first that its session has.
    pub fn of_task(task: &Task, session: Option<&Session>, approval: Option<Approval>) -> Option<Self> {
        let attention = task.attention.filter(|_| !task.fields.archived)?;
        let summary =
            task.run.as_ref().and_then(|run| run.summary.clone()).filter(|_| attention == Attention::Review);
        let text =
            summary.or(task.question.clone().filter(|_| task.run.is_none())).unwrap_or(task.reason.clone());
        let (since, mark) = match &task.run {
            Some(run) => (run.since, run.since.millis().to_string()),
            None => (task.fields.updated, one_line(&text, 200)),
        };
        let key = NeedKey { owner: NeedOwner::Task(task.name()), mark: format!("{attention:?}/{mark}") };
        let (title, group) = (task.fields.title.clone(), task.fields.options.group.clone());
        Self { key, attention, since, title, text, group, session: None, approval, questions: Vec::new() }
            .asked_by(session)
    }

    pub fn of_session(session: &Session, approval: Option<Approval>) -> Option<Self> {
        let Session { id, since, title, reason, group, .. } = session.clone();
        let attention = session.attention.filter(|_| session.task.is_none())?;
        let key =
            NeedKey { owner: NeedOwner::Session(id), mark: format!("{attention:?}/{}", since.millis()) };
        Self {
            key,
            attention,
            since,
            title,
            text: reason,
            group,
            session: None,
            approval,
            questions: Vec::new(),
        }
        .asked_by(Some(session))
    }

    pub fn of_account(account: &Account) -> Option<Self> {
        let since = account.parked.as_ref().filter(|parked| parked.needs_person)?.since;
        let key = NeedKey { owner: NeedOwner::Account(account.id.clone()), mark: since.millis().to_string() };
        let (title, text) =
            ("Its tasks wait until you have seen to it.".into(), account.parked.as_ref()?.reason.clone());
        Some(Self {
            key,
            attention: Attention::Question,
            since,
            title,
            text,
            group: None,
            session: None,
            approval: None,
            questions: Vec::new(),
        })
    }

    fn asked_by(mut self, session: Option<&Session>) -> Option<Self> {
        self.session = session.map(|it| it.id.clone());
        self.approval.take_if(|_| self.attention != Attention::Approval);
        if self.attention == Attention::Approval {
            let approval = self.approval.as_ref()?;
            (self.key.mark, self.text, self.since) =
                (approval.id.to_string(), approval.text.clone(), approval.created);
        } else if let Some(session) =
            session.filter(|it| self.attention == Attention::Question && !it.questions.is_empty())
        {
            let described = |question: &Question| {
                let options =
                    (1..).zip(&question.options).map(|(number, it)| format!("\n{number}. {}", it.label));
                options.fold(question.text.clone(), |text, option| text + &option)
            };
            self.text = Vec::from_iter(session.questions.iter().map(described)).join("\n");
            self.key.mark = format!("{}/{}", self.key.mark, one_line(&self.text, 200));
            self.questions.clone_from(&session.questions);
        }
        Some(self)
    }

    /// By it an answer names what it is to, since its agent may have gone on to another question.
    pub fn id(&self) -> String {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(self.key.to_string());
        self.approval.as_ref().map_or(format!("{:08x}", hash as u32), |it| it.id.to_string())
    }

    /// Without a terminal or a review.
    pub fn can_be_answered(&self) -> bool {
        let asks_in_words = !self.questions.is_empty() || matches!(self.key.owner, NeedOwner::Task(_));
        self.approval.is_some() || (self.attention == Attention::Question && asks_in_words)
    }

    pub fn occasion(&self) -> Occasion {
        match self.attention {
            Attention::Approval => Occasion::Approval,
            Attention::Question | Attention::Plan | Attention::Stalled => Occasion::Question,
            Attention::Failed => Occasion::Failed,
            Attention::Review => Occasion::Review,
        }
    }

    pub fn notice(&self) -> Notice {
        let name = self.key.owner.name();
        let (news, commands) = match (&self.approval, self.attention) {
            (Some(it), _) if it.dangerous => {
                ("asks for something dangerous", format!("!deny {}, or allow it at your desk", it.id))
            }
            (Some(it), _) if it.may_be_allowed_in_chat() => {
                ("asks for permission", format!("!allow {0} or !deny {0}", it.id))
            }
            (Some(it), _) => ("asks for permission", format!("!deny {}, or open it to allow it", it.id)),
            _ if matches!(self.key.owner, NeedOwner::Account(_)) => ("cannot work", String::new()),
            (_, Attention::Question) => ("has a question", format!("!answer {name} …")),
            (_, Attention::Plan) => ("has a plan for you", String::new()),
            (_, Attention::Stalled) => ("has stalled", String::new()),
            (_, Attention::Review) => ("is ready for review", String::new()),
            _ => ("has failed", String::new()),
        };
        let who = match self.key.owner {
            NeedOwner::Task(_) => name.into(),
            NeedOwner::Session(_) => format!("Session {name}"),
            NeedOwner::Account(_) => format!("The account {name}"),
        };
        let cut =
            self.text.char_indices().nth(MAX_DETAIL_CHARS).map(|(at, _)| format!("{}…", &self.text[..at]));
        let (subject, detail) = (one_line(&self.title, 120), cut.unwrap_or(self.text.clone()));
        Notice { subject, detail, commands, ..Notice::new(format!("{who} {news}"), self.key.owner.path()) }
    }
}

impl Approval {
    pub fn may_be_allowed_in_chat(&self) -> bool {
        self.may_be_allowed_in_bulk() && self.text.encode_utf16().count() <= MAX_CHAT_REQUEST_CHARS
    }
}
