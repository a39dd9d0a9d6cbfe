use std::io::{self, IsTerminal};

use agentboard_client::Client;
use agentboard_model::{
    Channel, ChannelKind, ChannelService, ChannelSettings, Error, NewChannel, NewSecret, Occasion, Result,
    TextLevel,
    flow::{DAILY_SUMMARY, DailySummary, NewFlowRun},
    text::{counted, listed},
};
use clap::{Args, Subcommand};
use strum::VariantArray;

use super::{Context, connect, named, secret};
use crate::output::{self, BAD, BOLD, DIM, GOOD, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// List the channels, and how each stands
    List,
    /// List the services, and where each has its address or its bot's token
    Services,
    /// Add one. On a terminal it asks for the address or the tokens, and keeps them as secrets
    Add {
        #[arg(value_parser = named::<ChannelKind>())]
        kind: ChannelKind,
        /// [default: its kind]
        name: Option<String>,
        #[command(flatten)]
        options: Options,
    },
    /// Change the given parts of one
    Set {
        name: String,
        #[command(flatten)]
        options: Options,
    },
    /// Send it a message now
    Test { name: String },
    /// Set the time of the daily summary, or send one now
    Summary {
        /// Such as 18:00, or off. Without it, the time is shown
        at: Option<String>,
        /// Send one now
        #[arg(long)]
        test: bool,
    },
    /// Remove one, with the secrets that were saved for it
    Remove { name: String },
}

#[derive(Args)]
pub struct Options {
    /// The secret that holds its webhook's or its topic's address; - asks for the address, or reads a line
    #[arg(long, value_name = "SECRET")]
    address: Option<String>,
    /// The same for its bot's token, or ntfy's access token
    #[arg(long, value_name = "SECRET")]
    token: Option<String>,
    /// The same for Slack's app-level token, with which it listens
    #[arg(long, value_name = "SECRET")]
    app_token: Option<String>,
    /// The chat or channel that its bot writes to
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    chat: Option<String>,
    /// Whose commands it takes, with commas between; none if it is given no value
    #[arg(long, value_name = "IDS", value_delimiter = ',', num_args = 0..=1)]
    users: Option<Vec<String>>,
    /// What it is told of, with commas between; nothing if it is given no value [default: all but done]
    #[arg(long, value_delimiter = ',', num_args = 0..=1, value_parser = named::<Occasion>())]
    events: Option<Vec<Occasion>>,
    /// How much may leave this machine [default: titles]
    #[arg(long, value_parser = named::<TextLevel>())]
    text: Option<TextLevel>,
    /// How long you have to deal with something before it is sent [default: 15]
    #[arg(long, value_name = "SECONDS")]
    wait: Option<u32>,
    /// The address of the bot's API, if that is not the service's own
    #[arg(long, value_name = "URL")]
    api: Option<String>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Services => {
                let all = Vec::from_iter(ChannelKind::VARIANTS.iter().map(|it| it.service()));
                context.show(&all, |all| services(all));
            }
            Self::List => context.show(&connect()?.channels()?, |channels| table(channels)),
            Self::Add { kind, name, options } => {
                let options = if io::stdin().is_terminal() { options.asking_for(kind) } else { options };
                let new = options.applied(ChannelSettings { kind, ..ChannelSettings::default() })?;
                context.show(&connect()?.save_channel(&name.unwrap_or(kind.to_string()), &new)?, saved);
            }
            Self::Set { name, options } => {
                let new =
                    NewChannel { replace: true, ..options.applied(find(&connect()?, &name)?.settings)? };
                context.show(&connect()?.save_channel(&name, &new)?, saved);
            }
            Self::Test { name } => context
                .show(&connect()?.test_channel(&name)?, |_| output::say(format!("Sent a test to {name}."))),
            Self::Summary { at, test } => summary(context, &connect()?, at, test)?,
            Self::Remove { name } => {
                context.show(&connect()?.remove_channel(&name)?, |it| secret::removed(&name, &it.used_by))
            }
        }
        Ok(())
    }
}

impl Options {
    /// With `-` for each secret that it needs and has not been given.
    fn asking_for(mut self, kind: ChannelKind) -> Self {
        let has_bot = self.chat.is_some();
        for (secret, is_needed) in [
            (&mut self.address, !has_bot && kind.service().address.is_some()),
            (&mut self.token, has_bot),
            (&mut self.app_token, kind == ChannelKind::Slack && self.users.is_some()),
        ] {
            *secret = secret.take().or(is_needed.then(|| "-".into()));
        }
        self
    }

    fn applied(self, mut settings: ChannelSettings) -> Result<NewChannel> {
        let secret = |given: Option<String>, what: &str, slot: &mut Option<String>| match given.as_deref() {
            Some("-") => {
                secret::ask(what).map(|value| Some(NewSecret { value: Some(value), ..NewSecret::default() }))
            }
            _ => {
                *slot = given.or(slot.take()).filter(|name| !name.is_empty());
                Ok(None)
            }
        };
        let address = secret(self.address, "Its whole address, from https://", &mut settings.address)?;
        let token = secret(self.token, "Its token", &mut settings.token)?;
        let app_token = secret(self.app_token, "Its app token", &mut settings.app_token)?;
        let settings = ChannelSettings {
            chat: self.chat.or(settings.chat),
            users: self.users.unwrap_or(settings.users),
            events: self.events.or(settings.events),
            text: self.text.unwrap_or(settings.text),
            wait_seconds: self.wait.or(settings.wait_seconds),
            api: self.api.or(settings.api),
            ..settings
        };
        Ok(NewChannel { settings, address, token, app_token, replace: false })
    }
}

fn find(client: &Client, name: &str) -> Result<Channel> {
    let found = client.channels()?.into_iter().find(|it| it.name == name);
    found.ok_or_else(|| {
        Error::not_found(format!("There is no channel `{name}`."))
            .hint("`agentboard channel list` shows them.")
    })
}

fn summary(context: &Context, client: &Client, at: Option<String>, test: bool) -> Result<()> {
    let flow = match client.flow(DAILY_SUMMARY) {
        Ok(flow) if at.is_none() => Some(flow),
        _ if at.is_none() && !test => None,
        _ => Some(client.set_daily_summary(&DailySummary { at: at.filter(|at| at != "off") })?),
    };
    let times = flow.as_ref().filter(|it| it.next.is_some()).map(|it| listed(&it.starts));
    if (test || times.is_some()) && client.channels()?.iter().all(|it| !it.settings.takes(Occasion::Summary))
    {
        output::warn("No channel takes the summary, so it goes to the inbox.".into());
    }
    if test {
        context.show(&client.run_flow(DAILY_SUMMARY, &NewFlowRun::default())?, |_| {
            output::say("A summary is on its way.")
        });
    } else {
        context.show(&flow, |_| {
            output::say(times.map_or("No summary is sent.".into(), |times| format!("It is sent {times}.")))
        });
    }
    Ok(())
}

fn saved(Channel { name, settings, .. }: &Channel) {
    output::say(format!("Saved {name}."));
    if !settings.users.is_empty() && settings.text != TextLevel::Full {
        output::hint("To read questions, allow requests and hear a conductor there, give it --text full.");
    }
    output::hint(format!("`agentboard channel test {name}` tries it."));
}

fn table(channels: &[Channel]) {
    if channels.is_empty() {
        return output::hint("There is no channel yet. Try `agentboard channel add desktop`.");
    }
    let row = |Channel { name, settings, trouble, waiting, listening, stranger, .. }: &Channel| {
        let events = settings.events.as_ref().map_or("all but done".into(), |events| listed(events));
        let news = [
            trouble.clone().or(Some(if *listening { "Listening." } else { "Ready." }.into())),
            (*waiting > 0).then(|| format!("{} to send.", counted(*waiting, "message"))),
            stranger.as_ref().map(|id| format!("It has ignored the user {id}.")),
        ];
        let news = (
            if trouble.is_some() { BAD } else { GOOD },
            Vec::from_iter(news.into_iter().flatten()).join(" "),
        );
        [
            (BOLD, name.clone()),
            (PLAIN, settings.kind.to_string()),
            (DIM, events),
            (DIM, settings.text.to_string()),
            news,
        ]
    };
    output::table(["CHANNEL", "KIND", "EVENTS", "TEXT", "STATE"], channels.iter().map(row));
}

fn services(all: &[ChannelService]) {
    for ChannelService { kind, label, address, bot } in all {
        let lines = [("Address", address), ("Token", bot)]
            .map(|(what, found)| found.map(|found| format!("\n  {what}: {found}")));
        output::say(format!("{kind}: {label}{}", String::from_iter(lines.into_iter().flatten())));
    }
}
