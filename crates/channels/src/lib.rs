//! Each service's wire format, lengths and rate rules. Whatever is sent stays text, and mentions nobody.

mod desktop;
mod discord;
mod google_chat;
mod http;
mod ntfy;
mod slack;
mod socket;
mod teams;
mod telegram;

use std::time::Duration;

use agentboard_model::{ChannelKind, text::one_line};
use serde::{Deserialize, Serialize};

/// Marks what we have sent, so that it sets off no trigger.
const MARK: &str = "agentboard";

/// A channel with the values of its secrets. It has no `Debug`, so that no log can have them.
#[derive(Clone, Default, PartialEq)]
pub struct Service {
    pub kind: ChannelKind,
    pub address: Option<String>,
    pub token: Option<String>,
    pub app_token: Option<String>,
    pub chat: Option<String>,
    pub api: Option<String>,
}

pub struct Post {
    /// The same for each try.
    pub id: String,
    pub heading: String,
    pub text: String,
    pub link: String,
}

#[derive(Debug)]
pub enum Failure {
    /// It asks us to wait.
    Busy(Duration),
    /// It may work later.
    Down(String),
    /// It will not, as things are set.
    Refused(String),
}

type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug, Default)]
pub struct Incoming {
    /// The same if it is delivered again.
    pub id: String,
    /// Empty for ntfy.
    pub chat: String,
    pub user: String,
    pub subject: String,
    pub text: String,
    /// Nobody but its author and our bot reads that chat.
    pub is_direct: bool,
    pub is_bot: bool,
}

/// From where a service that keeps messages is asked for them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Cursor(Option<String>);

/// One connection. After a failure, the next call makes another.
pub struct Listener {
    service: Service,
    pub cursor: Cursor,
    way: Way,
}

enum Way {
    Telegram(telegram::Poller),
    Ntfy(ntfy::Subscription),
    Slack(slack::Connection),
    Discord(Box<discord::Gateway>),
}

impl Service {
    pub async fn send(&self, post: &Post) -> Outcome {
        let sent = match self.kind {
            ChannelKind::Desktop => desktop::send(post).await,
            ChannelKind::Ntfy => ntfy::send(self, post).await,
            ChannelKind::Telegram => telegram::send(self, post).await,
            ChannelKind::Slack => slack::send(self, post).await,
            ChannelKind::Discord => discord::send(self, post).await,
            ChannelKind::Teams => teams::send(self, post).await,
            ChannelKind::GoogleChat => google_chat::send(self, post).await,
        };
        sent.map_err(|failure| self.scrubbed(failure))
    }

    /// The least time between two messages.
    pub fn pace(&self) -> Duration {
        let is_group = self.chat.as_ref().is_some_and(|chat| chat.starts_with(['-', '@']));
        Duration::from_millis(match self.kind {
            ChannelKind::Desktop | ChannelKind::Teams => 250,
            ChannelKind::Telegram if is_group => 3000,
            _ => 1000,
        })
    }

    /// None for one that only sends.
    pub fn listener(self, cursor: Cursor) -> Option<Listener> {
        let way = match self.kind {
            ChannelKind::Telegram => Way::Telegram(Default::default()),
            ChannelKind::Ntfy => Way::Ntfy(Default::default()),
            ChannelKind::Slack => Way::Slack(Default::default()),
            ChannelKind::Discord => Way::Discord(Default::default()),
            _ => return None,
        };
        Some(Listener { service: self, cursor, way })
    }

    /// The bot's token and its chat.
    fn bot(&self) -> Option<(&str, &str)> {
        self.token.as_deref().zip(self.chat.as_deref())
    }

    fn api(&self, usual: &str, path: &str) -> String {
        format!("{}/{path}", self.api.as_deref().unwrap_or(usual).trim_end_matches('/'))
    }

    /// Why its address cannot work, as far as that shows without trying it.
    pub fn fault_of_address(&self) -> Option<String> {
        let checked = if self.kind == ChannelKind::Ntfy {
            ntfy::topic(self).map(drop)
        } else {
            self.address().map(drop)
        };
        if let Err(Failure::Refused(cause)) = checked { Some(cause) } else { None }
    }

    fn address(&self) -> Outcome<url::Url> {
        let url = url::Url::parse(self.address.as_deref().unwrap_or_default().trim()).ok();
        url.filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| Failure::Refused("its address does not start with https:// or http://".into()))
    }

    /// An answer may repeat the address that was asked for.
    fn scrubbed(&self, failure: Failure) -> Failure {
        let whole = [&self.address, &self.token, &self.app_token].into_iter().flatten();
        let parts = whole.flat_map(|it| it.split(['/', '?', '&', '=', ':'])).filter(|part| part.len() > 5);
        let scrub = |cause: String| {
            one_line(&parts.clone().fold(cause, |cause, part| cause.replace(part, "***")), 200)
        };
        match failure {
            Failure::Down(cause) => Failure::Down(scrub(cause)),
            Failure::Refused(cause) => Failure::Refused(scrub(cause)),
            busy => busy,
        }
    }
}

impl Listener {
    /// None once it is connected. A message counts as taken when this is called again.
    pub async fn next(&mut self) -> Outcome<Option<Incoming>> {
        let Self { service, cursor, way } = self;
        let heard = match way {
            Way::Telegram(poller) => poller.next(service).await,
            Way::Ntfy(subscription) => subscription.next(service, cursor).await,
            Way::Slack(connection) => connection.next(service).await,
            Way::Discord(gateway) => gateway.next(service).await,
        };
        heard.map_err(|failure| service.scrubbed(failure))
    }
}

impl Post {
    /// Its heading, as much of its text as fits, and its link. `escape` makes one character inert.
    fn fitted(&self, most: usize, size: fn(char) -> usize, escape: impl Fn(char) -> String) -> String {
        let room = most.saturating_sub(self.link.len() + 1);
        format!(
            "{}\n{}",
            fit(format!("{}\n{}", self.heading, self.text).trim_end(), room, size, escape),
            self.link
        )
    }
}

fn fit(text: &str, most: usize, size: fn(char) -> usize, escape: impl Fn(char) -> String) -> String {
    let (mut fitted, mut used) = (String::new(), size('…'));
    for escaped in text.chars().map(escape) {
        used += escaped.chars().map(size).sum::<usize>();
        if used > most {
            return fitted + "…";
        }
        fitted += &escaped;
    }
    fitted
}

/// A mention, or a tag, with an invisible character after its first is plain text.
fn unmentioning(c: char) -> String {
    if matches!(c, '@' | '<') { format!("{c}\u{2060}") } else { c.into() }
}

fn entity(c: char) -> String {
    match c {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        _ => c.into(),
    }
}

fn text_of(value: &serde_json::Value) -> String {
    value.as_str().map(Into::into).or(value.as_i64().map(|it| it.to_string())).unwrap_or_default()
}
