use agentboard_client::Client;
use agentboard_model::{
    Device, Error, Grant, Network, NewPairing, Pairing, PhoneAccess, PhoneSwitch, Result, Time,
};
use anstyle::{Ansi256Color, Style};
use clap::{Args, Subcommand};
use qrcode::{QrCode, render::unicode::Dense1x2};

use super::{Context, connect};
use crate::output::{self, BOLD, PLAIN};

/// With no command, it shows whether phone access is on, and the devices.
#[derive(Args)]
pub struct Phone {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the web app over HTTPS on your network; with no device yet, show a code to pair one
    On {
        /// An address or a name of this machine [default: the last one, or that on the local network]
        #[arg(long, value_name = "ADDRESS")]
        at: Option<String>,
        /// At this machine's address on your tailnet
        #[arg(long, conflicts_with = "at")]
        tailnet: bool,
        /// After how long it turns itself off, such as 2h, or `never` [default: 8h]
        #[arg(long = "for", value_name = "SPAN", value_parser = seconds)]
        seconds: Option<u64>,
    },
    /// Stop serving it; devices stay paired
    Off,
    /// Show a QR code that pairs one more device
    Pair(Granted),
    /// The same, and sign out every device that is paired
    NewLink(Granted),
    /// Set what a device may do beyond the usual; with no option, nothing
    Grant {
        device: String,
        #[command(flatten)]
        granted: Granted,
    },
    /// Sign a device out
    Revoke { device: String },
}

#[derive(Args, Default)]
struct Granted {
    /// It may start sessions and type into them, which amounts to a shell
    #[arg(long)]
    terminals: bool,
    /// It may merge, stop, retry and discard work
    #[arg(long)]
    merging: bool,
}

impl From<Granted> for Grant {
    fn from(Granted { terminals, merging }: Granted) -> Self {
        Self { terminals, merging }
    }
}

impl Phone {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        let pair = |granted: Granted, end_others| {
            client
                .offer_pairing(&NewPairing { grant: granted.into(), end_others })
                .map(|it| context.show(&it, offer))
        };
        let access = match self.command {
            None => client.phone()?,
            Some(Command::On { at, tailnet, seconds }) => {
                let at = if tailnet { Some(tailnet_address(&client)?) } else { at };
                let access = client.switch_phone(&PhoneSwitch { on: true, at, seconds })?;
                if access.devices.is_empty() && !context.json {
                    output::say(standing(&access));
                    return pair(Granted::default(), false);
                }
                access
            }
            Some(Command::Off) => client.switch_phone(&PhoneSwitch::default())?,
            Some(Command::Pair(granted)) => return pair(granted, false),
            Some(Command::NewLink(granted)) => return pair(granted, true),
            Some(Command::Grant { device, granted }) => client.grant_device(&device, granted.into())?,
            Some(Command::Revoke { device }) => client.unpair_device(&device)?,
        };
        context.show(&access, show);
        Ok(())
    }
}

fn tailnet_address(client: &Client) -> Result<String> {
    let found = client.phone()?.addresses.into_iter().find(|it| it.network == Network::Tailnet);
    found
        .map(|it| it.address)
        .ok_or_else(|| Error::refused("This machine is on no tailnet.").hint("Join one first."))
}

fn seconds(span: &str) -> Result<u64, &'static str> {
    let end = Some(span).filter(|span| *span != "never").map(super::token::from_now).transpose()?;
    match end.map(|end| end.since(Time::now()).as_secs_f64().ceil() as u64) {
        Some(0) => Err("give a time that is still to come, or `never`"),
        seconds => Ok(seconds.unwrap_or(0)),
    }
}

fn standing(access: &PhoneAccess) -> String {
    let until = access.until.map_or("you turn it off".into(), |until| until.local_clock(Time::now()));
    match (&access.url, &access.trouble) {
        (Some(url), _) => format!("Phone access is on at {url}, until {until}."),
        (_, Some(trouble)) => format!("Phone access is on, but does not work. {trouble}"),
        _ => "Phone access is off.".into(),
    }
}

fn show(access: &PhoneAccess) {
    output::say(standing(access));
    output::fields(&[("SHA-256", access.fingerprint.clone())]);
    let row = |Device { name, handset, paired, grant }: &Device| {
        let granted = [("terminals", grant.terminals), ("merging", grant.merging)];
        let granted =
            Vec::from_iter(granted.into_iter().filter_map(|(what, has)| has.then_some(what))).join(", ");
        [
            (BOLD, name.clone()),
            (PLAIN, handset.kind.clone()),
            (PLAIN, handset.address.clone()),
            (PLAIN, paired.local_clock(Time::now())),
            (PLAIN, granted),
        ]
    };
    if !access.devices.is_empty() {
        output::table(["DEVICE", "KIND", "ADDRESS", "PAIRED", "GRANTED"], access.devices.iter().map(row));
    }
    output::hint(if access.on {
        "`agentboard phone pair` pairs a device."
    } else {
        "`agentboard phone on` turns it on."
    });
}

fn offer(Pairing { url, code, fingerprint, .. }: &Pairing) {
    // A camera wants black on white, whatever the terminal's theme.
    let ink = Style::new().fg_color(Some(Ansi256Color(16).into())).bg_color(Some(Ansi256Color(231).into()));
    let picture = QrCode::new(url).map(|it| it.render::<Dense1x2>().build()).unwrap_or_default();
    picture.lines().for_each(|line| anstream::println!("{}", output::styled(ink, line)));
    output::fields(&[
        ("Link", Some(url.clone())),
        ("Code", Some(code.clone())),
        ("SHA-256", Some(fingerprint.clone())),
    ]);
    output::hint(
        "Scan it with the phone. It works once, within ten minutes. The browser will warn of the certificate, which was \
         made here: go on if its SHA-256 is this one.",
    );
}
