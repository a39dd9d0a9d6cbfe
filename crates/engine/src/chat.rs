//! Carrying out what a channel's named users write.

use std::{sync::Arc, time::Duration};

use agentboard_channels::Incoming;
use agentboard_model::{
    Answer, ChannelSettings, Dispatch, Error, Need, NeedOwner, NewTodos, Notice, Result, Scope, Session,
    State, TextLevel, Token,
    chat::{ChatCommand, HELP},
    text::{counted, listed, one_line},
};

use crate::{Channels, Conductors, Events, Machine, Screens, Sessions, Todos, needs::Needs};

const LISTED: usize = 15;
const DOUBT: Duration = Duration::from_mins(2);

#[derive(Clone)]
pub struct Chat {
    pub machine: Arc<Machine>,
    pub events: Events,
    pub needs: Needs,
    pub sessions: Sessions,
    pub todos: Todos,
    pub screens: Screens,
    pub conductors: Conductors,
}

impl Chat {
    /// Returns whether it was a command. One that is delivered again is not carried out again.
    pub async fn obey(&self, name: &str, channel: &ChannelSettings, incoming: &Incoming) -> Result<bool> {
        let settings = self.machine.settings();
        let conductors = Vec::from_iter(settings.conductors.keys().map(String::as_str));
        let Some(command) = ChatCommand::parse(&incoming.text, incoming.is_direct, &conductors) else {
            return Ok(false);
        };
        let key = format!("command/{}/{}", channel.kind, incoming.id);
        if self.events.journal.has_delivery(&key).await? {
            return Ok(true);
        }
        let reply = Dispatch {
            chat: Some(incoming.chat.clone()),
            ..Channels::dispatch(name.into(), Notice::default())
        };
        // It is sent only if we end before the command has.
        let notice = Notice::new("A command was cut off, and may not have been carried out", "/inbox");
        let doubt =
            Dispatch { id: format!("{}d", reply.id), notice, due: reply.due + DOUBT, ..reply.clone() };
        self.events.commit(|batch| batch.delivery(&key).dispatch(&doubt)).await?;
        let caller = Token::acting_for(
            format!("the user {} in {name}", incoming.user),
            &[Scope::TasksCreate, Scope::ApprovalsAnswer],
        );
        let notice = self.carry_out(&caller, command, channel, &reply).await.unwrap_or_else(|error| {
            Some(Notice { subject: error.to_string(), ..Notice::new("That was not done", "/inbox") })
        });
        let reply = notice.map(|notice| Dispatch { notice, ..reply });
        self.events
            .commit(|batch| reply.iter().fold(batch.forget_dispatch(&doubt), |batch, it| batch.dispatch(it)))
            .await?;
        Ok(true)
    }

    /// None if the reply comes later.
    async fn carry_out(
        &self,
        caller: &Token,
        command: ChatCommand<'_>,
        channel: &ChannelSettings,
        reply: &Dispatch,
    ) -> Result<Option<Notice>> {
        Ok(Some(match command {
            ChatCommand::Help => Notice::new(HELP, "/inbox"),
            ChatCommand::Status => self.status().await?,
            ChatCommand::Sessions => {
                let live = Vec::from_iter(
                    self.sessions.known(false).await?.into_iter().filter(|it| it.state != State::Exited),
                );
                let line = |it: &Session| format!("{} {}: {}", it.id, it.state, one_line(&it.title, 60));
                let heading = format!("{} running", counted(live.len(), "session"));
                Notice { subject: lines(live.iter().map(line)), ..Notice::new(heading, "/sessions") }
            }
            ChatCommand::Add(text) => {
                let tasks =
                    self.todos.add(caller, NewTodos { text: text.into(), ..NewTodos::default() }).await?;
                let ids = Vec::from_iter(tasks.iter().map(|task| &task.fields.id));
                Notice::new(format!("Queued {}", listed(&ids)), NeedOwner::Task(tasks[0].name()).path())
            }
            ChatCommand::Answer(name, text) => {
                let owner = self.needs.owner_named(name).await?;
                self.needs.answer(caller, &owner, text).await?;
                Notice::new(format!("Answered {}", owner.name()), owner.path())
            }
            ChatCommand::Allow(id) => {
                self.decide(caller, channel, id, Answer { allow: true, ..Answer::default() }).await?
            }
            ChatCommand::Deny(id, reason) => {
                self.decide(caller, channel, id, Answer { reason: Some(reason.into()), ..Answer::default() })
                    .await?
            }
            ChatCommand::Talk(name, text) => {
                return self.conductors.talk(name, text, reply).await.map(|()| None);
            }
        }))
    }

    async fn status(&self) -> Result<Notice> {
        let line = |Notice { heading, subject, .. }| format!("{heading}: {}", one_line(&subject, 60));
        let subject = lines(self.needs.all().await?.iter().map(Need::notice).map(line));
        Ok(Notice { subject, ..Notice::new(self.screens.tally().await?.to_string(), "/inbox") })
    }

    async fn decide(
        &self,
        caller: &Token,
        channel: &ChannelSettings,
        id: &str,
        answer: Answer,
    ) -> Result<Notice> {
        let approval =
            self.sessions.approval(&id.into()).await.map_err(|error| Error { hint: None, ..error })?;
        let cause = match &approval {
            _ if !answer.allow => None,
            it if it.dangerous => Some("It is dangerous."),
            it if !it.may_be_allowed_in_chat() => Some("It takes more reading than a message has room for."),
            _ => (channel.text < TextLevel::Full).then_some("This channel is not shown what a request says."),
        };
        if let Some(cause) = cause {
            return Err(Error::refused(cause).hint("Allow it in the app."));
        }
        let approval = self
            .sessions
            .answer(caller, &approval.id, answer)
            .await
            .map_err(|error| Error { hint: None, ..error })?;
        Ok(Notice::new(
            format!("The request {} is {}", approval.id, approval.state),
            self.needs.owner_of(&approval.session).await?.path(),
        ))
    }
}

fn lines(all: impl ExactSizeIterator<Item = String>) -> String {
    let more = all.len().checked_sub(LISTED).filter(|more| *more > 0).map(|more| format!("and {more} more"));
    Vec::from_iter(all.take(LISTED).chain(more)).join("\n")
}
