//! What a conductor may do. Its token names it, and the settings say what that allows; its prompt counts for nothing.

use agentboard_journal::Batch;
use agentboard_model::{
    Answer, Deed, Dispatch, Error, ErrorKind, LogEntry, Need, NeedOwner, Notice, Occasion, Result, Scope,
    SessionChange, Token,
    conductor::{ConductorAct, ConductorDeed, MAX_CONDUCTOR_NOTES_BYTES, Power},
    text::{listed, within_limit},
};

use super::{Conductors, NOTES, telling::MAX_ANSWERS};
use crate::Channels;

impl Conductors {
    /// Returns a sentence on what came of it.
    pub async fn act(
        &self,
        caller: &Token,
        ConductorAct { about, deed, text, request }: ConductorAct,
    ) -> Result<String> {
        let name = own_name(caller)?;
        within_limit("The text", &text)?;
        if text.trim().is_empty() && matches!(deed, ConductorDeed::Answer | ConductorDeed::PassOn) {
            return Err(Error::usage("The text is empty.").hint("Say what you have to."));
        }
        let need = match (about.as_ref().or(request.as_ref()), deed) {
            (None, ConductorDeed::PassOn) => return self.pass_on(caller, name, None, &text).await,
            (about, _) => self.need_named(name, about.map_or("", |it| it.trim())).await?,
        };
        let power = match deed {
            ConductorDeed::PassOn => return self.pass_on(caller, name, Some(need), &text).await,
            ConductorDeed::Allow => Power::Allow,
            ConductorDeed::Answer | ConductorDeed::Deny => Power::Answer,
        };
        if !self.settings(name)?.powers().contains(&power) {
            return Err(forbidden(format!("This conductor may not {power}.")));
        }
        if self.answers_today(&need, 0).await? >= MAX_ANSWERS {
            return Err(forbidden(format!("{} has had {MAX_ANSWERS} answers today.", need.key.owner.name())));
        }
        let has_read = request.is_some_and(|id| id.trim() == need.id());
        match (&need.approval, deed) {
            (None, ConductorDeed::Answer) if !has_read => {
                return Err(Error::refused(format!("What it waits for is the question {}.", need.id()))
                    .hint("Read that with list_needs."));
            }
            (None, ConductorDeed::Answer) => {
                // Its token cannot steer a task, except by an answer that has come this far.
                self.needs
                    .answer(
                        &Token { scopes: vec![Scope::TasksControl], ..caller.clone() },
                        &need.key.owner,
                        &text,
                    )
                    .await?;
            }
            (Some(approval), ConductorDeed::Allow) if !approval.may_be_allowed_in_bulk() => {
                return Err(forbidden(format!(
                    "Only a person may allow the request {}: {:.200}",
                    approval.id, approval.text
                )));
            }
            (Some(approval), ConductorDeed::Allow | ConductorDeed::Deny) if has_read => {
                let answer =
                    Answer { allow: deed == ConductorDeed::Allow, reason: Some(text), always: false };
                self.sessions.answer(caller, &approval.id, answer).await?;
            }
            (Some(approval), _) => {
                return Err(Error::refused(format!("What it waits for is the request {}.", approval.id))
                    .hint("Read that, and use answer_request."));
            }
            (None, _) => {
                return Err(
                    Error::refused("It asks a question, and for no permission.").hint("Use answer_agent.")
                );
            }
        }
        self.answers_today(&need, 1).await?;
        Ok(format!("{} has its answer.", need.key.owner.name()))
    }

    /// In place of those that it has.
    pub async fn keep_notes(&self, caller: &Token, text: &str) -> Result<String> {
        let name = own_name(caller)?;
        if text.len() > MAX_CONDUCTOR_NOTES_BYTES {
            return Err(Error::usage(format!("Notes hold at most {MAX_CONDUCTOR_NOTES_BYTES} bytes."))
                .hint("Keep what matters most."));
        }
        self.write(name, NOTES, text)?;
        let entry = LogEntry {
            session: caller.session.clone(),
            ..LogEntry::new(caller.holder(), Deed::KeptNotes, text)
        };
        self.events.commit(|batch| batch.log(&entry)).await.map(|()| "They are kept.".into())
    }

    pub async fn own_needs(&self, caller: &Token) -> Result<Vec<Need>> {
        self.needs_of(own_name(caller)?).await
    }

    /// For any request of a conductor's that was forbidden.
    pub async fn note_refusal(&self, caller: &Token, request: &str, error: &Error) {
        let entry = LogEntry::new(caller.holder(), Deed::WasRefused, &error.message);
        let entry = LogEntry { detail: Some(request.into()), session: caller.session.clone(), ..entry };
        self.events.commit(|batch| batch.log(&entry)).await.unwrap_or_else(|error| tracing::warn!("{error}"));
    }

    /// By its task, its session or its request.
    async fn need_named(&self, conductor: &str, name: &str) -> Result<Need> {
        let is_meant = |need: &Need| {
            let session = need.session.as_ref().map(ToString::to_string);
            [need.id(), need.key.owner.name().into()]
                .into_iter()
                .chain(session)
                .any(|it| it.eq_ignore_ascii_case(name))
        };
        let need = self.needs.all().await?.into_iter().find(is_meant);
        let need = need.ok_or_else(|| {
            Error::refused(format!("`{name:.60}` waits for nothing now."))
                .hint("It may have been dealt with.")
        })?;
        match self.in_charge_of(&need).await? {
            Some(own) if own == conductor => Ok(need),
            _ => {
                Err(Error::new(ErrorKind::Forbidden, format!("What {name} needs is not for this conductor."))
                    .hint("Leave it."))
            }
        }
    }

    async fn pass_on(&self, caller: &Token, name: &str, need: Option<Need>, text: &str) -> Result<String> {
        let own = caller.session.clone().unwrap_or_default();
        let channels = self
            .settings(name)?
            .channel
            .filter(|it| self.machine.settings().channels.contains_key(it))
            .map_or_else(|| self.channels.taking(Occasion::Conductor), |it| vec![it]);
        let notice = match need.as_ref().map(Need::notice) {
            Some(notice) => {
                Notice { detail: format!("{}\n\nThe conductor {name}: {text}", notice.detail), ..notice }
            }
            None => Notice {
                detail: text.into(),
                ..Notice::new(
                    format!("The conductor {name} needs you"),
                    NeedOwner::Session(own.clone()).path(),
                )
            },
        };
        let (key, mut batch) = (need.as_ref().map(|need| need.key.clone()), Batch::default());
        match &key {
            // The herald may not have come to it yet.
            Some(key) => drop(batch.delivery(&format!("need/{key}"))),
            None => drop(
                self.sessions
                    .change(&own, SessionChange { unseen: Some(true), ..SessionChange::default() })
                    .await?,
            ),
        }
        for waiting in self
            .events
            .journal
            .dispatches()
            .await?
            .iter()
            .filter(|it| key.is_some() && it.need == key && channels.contains(&it.channel))
        {
            batch.forget_dispatch(waiting);
        }
        for channel in &channels {
            batch.dispatch(&Dispatch {
                need: key.clone(),
                ..Channels::dispatch(channel.clone(), notice.clone())
            });
        }
        let (detail, session) = (
            need.as_ref().map(|_| text.to_owned()),
            need.as_ref().and_then(|it| it.session.clone()).or(Some(own)),
        );
        let entry =
            LogEntry::new(caller.holder(), Deed::PassedOn, need.as_ref().map_or(text, |need| &need.text));
        batch.log(&LogEntry {
            detail,
            session,
            dangerous: need.and_then(|it| it.approval).is_some_and(|it| it.dangerous),
            ..entry
        });
        self.events.commit_batch(batch).await?;
        Ok(if channels.is_empty() {
            "Your user has no channel, and will see it in the app.".into()
        } else {
            format!("It goes to {}.", listed(&channels))
        })
    }
}

fn own_name(caller: &Token) -> Result<&str> {
    caller.conductor.as_deref().ok_or_else(|| {
        Error::new(ErrorKind::Forbidden, "Only a conductor may do this.").hint("Use its own token.")
    })
}

fn forbidden(cause: String) -> Error {
    Error::new(ErrorKind::Forbidden, cause).hint("Pass it on.")
}
