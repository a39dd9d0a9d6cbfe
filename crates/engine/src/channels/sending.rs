//! Each channel's outbox: one message at a time, at its service's pace, and again while that is down.

use std::{collections::HashMap, time::Duration};

use agentboard_channels::{Failure, Post, Service};
use agentboard_model::{
    Change, Channel, Deed, Dispatch, Error, LogEntry, Notice, Occasion, Result, Time, text::counted,
};
use tokio::task::JoinHandle;

use super::Channels;
use crate::events::{RETRY, sleep_until};

/// After so many failures in a row the person is told. It is still tried.
pub(crate) const QUIET_FAILURES: u32 = 4;
const LONGEST_PAUSE: Duration = Duration::from_mins(5);
const GIVE_UP: Duration = Duration::from_hours(24);
const TEST_PATIENCE: Duration = Duration::from_secs(5);

/// 1 second after the first failure, and twice as long after each.
pub(crate) fn pause_after(failures: u32) -> Duration {
    Duration::from_secs(1 << failures.saturating_sub(1).min(16)).min(LONGEST_PAUSE)
}

impl Channels {
    /// Sends one message now, and fails with the cause.
    pub async fn test(&self, name: &str) -> Result<Channel> {
        self.find(name).await?;
        let notice = Notice {
            subject: format!("The channel {name} works."),
            ..Notice::new("A test from agentboard", "/settings/channels")
        };
        let wait = self.standing(name).not_before.since(Time::now());
        let sent = if wait > TEST_PATIENCE {
            Err(Failure::Busy(wait))
        } else {
            self.post(&Self::dispatch(name.into(), notice), true).await
        };
        match sent {
            Ok(()) => self.find(name).await,
            Err(failure) => {
                Err(Error::refused(cannot_send(name, &failure)).hint("Check its settings, and try again."))
            }
        }
    }

    pub(crate) async fn run(self) {
        let (mut listener, mut senders) = (self.events.listen(), HashMap::<String, JoinHandle<()>>::new());
        loop {
            for dispatch in self.events.journal.dispatches().await.unwrap_or_default() {
                senders
                    .entry(dispatch.channel.clone())
                    .or_insert_with(|| tokio::spawn(self.clone().serve(dispatch.channel)));
            }
            listener.until(|change| *change == Change::Channels).await;
        }
    }

    async fn serve(self, name: String) {
        let mut failures = 0;
        loop {
            if let Err(error) = self.send_next(&name, &mut failures).await {
                tracing::warn!("The channel {name} is held up: {error}");
                tokio::time::sleep(RETRY).await;
            }
        }
    }

    async fn send_next(&self, name: &str, failures: &mut u32) -> Result<()> {
        let mut listener = self.events.listen();
        let next = self.events.journal.dispatches().await?.into_iter().find(|it| it.channel == name);
        let Some(dispatch) = next.clone().filter(|it| it.due <= Time::now()) else {
            tokio::select! {
                () = listener.until(|change| *change == Change::Channels) => return Ok(()),
                () = sleep_until(next.map(|it| it.due)) => return Ok(()),
            }
        };
        sleep_until(Some(self.standing(name).not_before)).await;
        let is_wanted = match &dispatch.need {
            _ if !self.machine.settings().channels.contains_key(name) => false,
            Some(need) => self.needs.stands(need).await?,
            None => true,
        };
        let failure = if is_wanted { self.post(&dispatch, *failures > 0).await.err() } else { None };
        let Some(failure) = failure else {
            *failures *= u32::from(!is_wanted);
            return self.events.commit(|batch| batch.forget_dispatch(&dispatch)).await;
        };
        *failures += 1;
        let is_final = matches!(failure, Failure::Refused(_)) || Time::now().since(dispatch.due) > GIVE_UP;
        let cause = cannot_send(name, &failure);
        if is_final || *failures > QUIET_FAILURES {
            self.report(name, &cause).await?;
        }
        if is_final {
            let entry = LogEntry {
                detail: Some(cause),
                ..LogEntry::new(format!("the channel {name}"), Deed::Undelivered, &dispatch.notice.heading)
            };
            return self.events.commit(|batch| batch.forget_dispatch(&dispatch).log(&entry)).await;
        }
        tokio::select! {
            () = listener.until(|change| *change == Change::Settings) => Ok(()),
            () = tokio::time::sleep(pause_after(*failures)) => Ok(()),
        }
    }

    async fn post(
        &self,
        Dispatch { id, channel, chat, notice, .. }: &Dispatch,
        afresh: bool,
    ) -> Result<(), Failure> {
        let (_turn, settings) = (self.turns.take(channel).await, self.machine.settings());
        let Some(own) = settings.channels.get(channel) else { return Ok(()) };
        // A locked keychain may open.
        let read = async |afresh| {
            let service = self.service(own, afresh).await.map_err(|error| Failure::Down(error.message))?;
            Ok(Service { chat: chat.clone().or(service.chat), ..service })
        };
        let service = read(afresh).await?;
        let address = settings.public_url.as_ref().map_or(self.machine.url.clone(), ToString::to_string);
        let post = Post {
            id: id.clone(),
            heading: notice.heading.clone(),
            text: notice.text_for(own),
            link: address + &notice.path,
        };
        sleep_until(Some(self.standing(channel).not_before)).await;
        let sent = service.send(&post).await;
        let asked = if let Err(Failure::Busy(wait)) = sent { wait } else { Duration::ZERO };
        // A time has only whole milliseconds.
        let pause = service.pace().max(asked) + Duration::from_millis(1);
        self.standings.lock().entry(channel.clone()).or_default().not_before = Time::now() + pause;
        match &sent {
            Ok(()) => self.note(channel, |it| (it.cannot_send, it.failure) = (None, None)).await,
            Err(Failure::Busy(_)) => false,
            Err(failure) => self.note(channel, |it| it.failure = Some(cannot_send(channel, failure))).await,
        };
        match sent {
            // Its secret has been replaced since it was read.
            Err(Failure::Refused(cause)) if !afresh && read(true).await? != service => {
                Err(Failure::Down(cause))
            }
            sent => sent,
        }
    }

    /// On every screen, and once to each other channel that works.
    async fn report(&self, name: &str, cause: &str) -> Result<()> {
        let is_news = self.standing(name).cannot_send.is_none();
        self.note(name, |it| it.cannot_send = Some(cause.into())).await;
        let others = self
            .taking(Occasion::Failed)
            .into_iter()
            .filter(|it| is_news && self.standing(it).cannot_send.is_none());
        let notice = Notice {
            subject: cause.into(),
            ..Notice::new(format!("The channel {name} is down"), "/settings/channels")
        };
        self.send_once(&format!("down/{name}/{}", Time::now().local_date()), others.collect(), &notice).await
    }
}

fn cannot_send(name: &str, failure: &Failure) -> String {
    let cause = match failure {
        Failure::Busy(wait) => {
            format!("its service asks us to wait {}", counted(wait.as_secs().max(1) as usize, "second"))
        }
        Failure::Down(cause) | Failure::Refused(cause) => cause.trim_end_matches('.').into(),
    };
    format!("The channel {name} cannot send: {cause}.")
}
