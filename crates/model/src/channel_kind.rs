//! The services that a channel can be on. The checks, the CLI and the web app's form follow from this table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    ToSchema,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ChannelKind {
    #[default]
    Desktop,
    Ntfy,
    Telegram,
    Slack,
    Discord,
    Teams,
    GoogleChat,
}

#[derive(Debug, Serialize)]
pub struct ChannelService {
    pub kind: ChannelKind,
    pub label: &'static str,
    /// Where its address is found, if it can be reached by one.
    pub address: Option<&'static str>,
    /// Where its bot's token is found, if it has bots. Only they take commands.
    pub bot: Option<&'static str>,
}

impl ChannelKind {
    pub fn service(self) -> ChannelService {
        let (label, address, bot) = match self {
            Self::Desktop => ("Desktop", None, None),
            Self::Ntfy => {
                ("ntfy", Some("The topic's, such as https://ntfy.sh/a-name-that-nobody-guesses"), None)
            }
            Self::Telegram => ("Telegram", None, Some("From @BotFather.")),
            Self::Slack => (
                "Slack",
                Some("Your Slack app's incoming webhook."),
                Some("It starts with xoxb-, and has chat:write."),
            ),
            Self::Discord => (
                "Discord",
                Some("From the channel's Integrations, under Webhooks."),
                Some("Of a bot with the Message Content intent."),
            ),
            Self::Teams => {
                ("Microsoft Teams", Some("Of a workflow that posts a webhook's card to a channel."), None)
            }
            Self::GoogleChat => ("Google Chat", Some("From the space's Apps and integrations."), None),
        };
        ChannelService { kind: self, label, address, bot }
    }
}
