//! Channels, and what is sent to them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ChannelKind, Error, NewSecret, Result, Time, text::inert};

/// A longer request might be cut short, so it cannot be allowed from a chat.
pub const MAX_CHAT_REQUEST_CHARS: usize = 600;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(default)]
pub struct ChannelSettings {
    /// # Service
    pub kind: ChannelKind,
    /// # Address
    /// The name of the secret that holds its webhook's or its topic's address.
    pub address: Option<String>,
    /// # Token
    /// The name of the secret that holds its bot's token, or ntfy's access token.
    pub token: Option<String>,
    /// # App token
    /// The name of the secret with which it listens to Slack.
    pub app_token: Option<String>,
    /// # Chat
    /// The id of the chat or channel that its bot writes to.
    pub chat: Option<String>,
    /// # Users
    /// The ids of those whose commands it takes.
    pub users: Vec<String>,
    /// # Events
    /// Of approval, question, failed, review, done, flow, conductor and summary. Without it, all but done.
    #[schemars(with = "Option<Vec<String>>")]
    pub events: Option<Vec<Occasion>>,
    /// # Text that may leave this machine
    /// `none` sends only what happened and a link, `titles` adds what it is about, and `full` the requests, questions and output.
    pub text: TextLevel,
    /// # Seconds before it tells of what needs you
    /// What you deal with meanwhile is not sent.
    #[schemars(extend("default" = 15))]
    pub wait_seconds: Option<u32>,
    /// # Server
    /// The address of the bot's API, if that is not the service's own.
    #[schemars(url)]
    pub api: Option<String>,
}

/// A kind of event that a channel may be told of.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Occasion {
    Approval,
    /// Also a plan, a stall, and an account that has to be signed in again.
    Question,
    /// A task, a session, a flow or another channel.
    Failed,
    Review,
    Done,
    /// A Notify step.
    Flow,
    Conductor,
    Summary,
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    ToSchema,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TextLevel {
    None,
    #[default]
    Titles,
    Full,
}

impl ChannelSettings {
    pub fn takes(&self, occasion: Occasion) -> bool {
        self.events.as_ref().map_or(occasion != Occasion::Done, |events| events.contains(&occasion))
    }

    pub fn secrets(&self) -> impl Iterator<Item = &String> {
        [&self.address, &self.token, &self.app_token].into_iter().flatten()
    }

    /// Whether messages can come from it.
    pub fn can_listen(&self) -> bool {
        match self.kind {
            ChannelKind::Ntfy | ChannelKind::Telegram => true,
            ChannelKind::Slack => self.app_token.is_some() && self.chat.is_some(),
            ChannelKind::Discord => self.token.is_some(),
            _ => false,
        }
    }

    pub fn require_usable(&self) -> Result<()> {
        let (service, takes_commands) = (self.kind.service(), !self.users.is_empty());
        let has_bot = self.token.is_some() && self.chat.is_some();
        let lacks = match (service.address, service.bot) {
            (None, Some(_)) if !has_bot => "its bot's token and a chat",
            (Some(_), Some(_)) if self.address.is_none() && !has_bot => {
                "a webhook's address, or a bot's token and a chat"
            }
            (Some(_), None) if self.address.is_none() => "an address",
            (None, None) if self.secrets().next().is_some() => "no address and no token",
            (_, None) if takes_commands => "no users, since it takes no commands",
            _ if takes_commands
                && self.kind == ChannelKind::Slack
                && (!has_bot || self.app_token.is_none()) =>
            {
                "a bot's token, an app token and a chat to take commands"
            }
            _ if takes_commands && !has_bot => "a bot's token and a chat to take commands",
            _ => return self.require_user_ids(),
        };
        Err(Error::usage(format!("A channel of the kind {} needs {lacks}.", self.kind))
            .hint("`agentboard channel services` says where to find them, and `agentboard channel add --help` how to give them."))
    }

    /// Anyone can take a name that its owner has given up.
    fn require_user_ids(&self) -> Result<()> {
        let is_id = |user: &&String| match self.kind {
            ChannelKind::Slack => {
                user.starts_with(['U', 'W'])
                    && user.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit())
            }
            _ => user.parse::<u64>().is_ok(),
        };
        self.users.iter().find(|user| !is_id(user)).map_or(Ok(()), |user| {
            Err(Error::usage(format!("`{user:.60}` is no id of a {} user.", self.kind))
                .hint("Give the id, not the name."))
        })
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Channel {
    pub name: String,
    pub settings: ChannelSettings,
    /// Why it cannot send or listen.
    pub trouble: Option<String>,
    /// How many messages have yet to be sent.
    pub waiting: usize,
    pub listening: bool,
    /// The id of the last user who wrote to it and is not among its users.
    pub stranger: Option<String>,
    /// The flows and conductors that name it.
    pub used_by: Vec<String>,
}

/// Each secret that is given is saved under a name made from the channel's.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct NewChannel {
    pub settings: ChannelSettings,
    pub address: Option<NewSecret>,
    pub token: Option<NewSecret>,
    pub app_token: Option<NewSecret>,
    /// It may take the place of the one that has its name.
    pub replace: bool,
}

/// A message for a person, in parts, of which each channel gets as many as it may.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notice {
    /// Only our own words, names from the settings, and ids.
    pub heading: String,
    pub subject: String,
    pub detail: String,
    /// How to answer, for a channel that takes commands and has the detail.
    pub commands: String,
    /// Of its item in the web app.
    pub path: String,
}

impl Notice {
    pub fn new(heading: impl Into<String>, path: impl Into<String>) -> Self {
        Self { heading: heading.into(), path: path.into(), ..Self::default() }
    }

    /// What goes under the heading.
    pub fn text_for(&self, channel: &ChannelSettings) -> String {
        let level = if channel.kind == ChannelKind::Desktop { TextLevel::Full } else { channel.text };
        let commands = if channel.users.is_empty() { "" } else { &self.commands };
        let parts = [
            (TextLevel::Titles, &*self.subject),
            (TextLevel::Full, &self.detail),
            (TextLevel::Full, commands),
        ];
        let parts = parts.into_iter().filter(|(needed, text)| level >= *needed && !text.trim().is_empty());
        inert(&Vec::from_iter(parts.map(|(_, text)| text.trim())).join("\n"))
    }
}

/// A notice on its way to one channel.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dispatch {
    pub id: String,
    pub channel: String,
    /// The chat that it answers, in place of the channel's own.
    pub chat: Option<String>,
    pub notice: Notice,
    pub due: Time,
    /// It is dropped once this need has passed.
    pub need: Option<crate::NeedKey>,
}
