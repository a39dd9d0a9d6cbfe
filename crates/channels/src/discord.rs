use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use crate::{Failure, Incoming, Outcome, Post, Service, http, socket::Socket, text_of};

const API: &str = "https://discord.com/api/v10";
const MAX_UNITS: usize = 2000;
const SUPPRESS_EMBEDS: u32 = 1 << 2;
/// Messages in servers, direct messages, and their content.
const INTENTS: u32 = 1 << 9 | 1 << 12 | 1 << 15;

const DISPATCH: u64 = 0;
const HEARTBEAT: u64 = 1;
const IDENTIFY: u64 = 2;
const RESUME: u64 = 6;
const RECONNECT: u64 = 7;
const INVALID_SESSION: u64 = 9;
const HELLO: u64 = 10;
const HEARTBEAT_ACK: u64 = 11;

pub async fn send(service: &Service, post: &Post) -> Outcome {
    let escape = |c: char| if r"\*_~`|[]<>#@".contains(c) { format!("\\{c}") } else { c.into() };
    let content = post.fitted(MAX_UNITS, char::len_utf16, escape);
    let mut body = json!({"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS});
    let (url, authorization) = match service.bot() {
        Some((token, chat)) => {
            // A try whose answer was lost is then not shown twice.
            (body["nonce"], body["enforce_nonce"]) = (post.id.clone().into(), true.into());
            (service.api(API, &format!("channels/{chat}/messages")), Some(format!("Bot {token}")))
        }
        // Without this it also answers 204 to a message that it drops.
        None => (service.address()?.query_pairs_mut().append_pair("wait", "true").finish().to_string(), None),
    };
    http::call(url, authorization, Some(body)).await.map(drop)
}

/// A session that is resumed gets what was said while it was away.
#[derive(Default)]
pub struct Gateway {
    socket: Option<Socket>,
    /// Its id, and the address at which it is resumed.
    session: Option<(String, String)>,
    sequence: Value,
    /// The time between two heartbeats, and when the next is due.
    pulse: Option<(Duration, Instant)>,
    awaits_ack: bool,
}

impl Gateway {
    pub async fn next(&mut self, service: &Service) -> Outcome<Option<Incoming>> {
        let token = service.token.as_deref().unwrap_or_default();
        let mut socket = match self.socket.take() {
            Some(socket) => socket,
            None => self.connect(service, token).await?,
        };
        let heard = self.listen(&mut socket, token).await.map_err(|failure| match socket.close_code {
            Some(4004) => Failure::Refused("it does not take the bot's token".into()),
            Some(4014) => Failure::Refused("the bot lacks the Message Content intent".into()),
            Some(code @ 4010..=4013) => Failure::Refused(format!("it has closed the connection with {code}")),
            code => {
                self.session.take_if(|_| matches!(code, Some(4007 | 4009)));
                failure
            }
        })?;
        self.socket = Some(socket);
        Ok(heard)
    }

    async fn connect(&mut self, service: &Service, token: &str) -> Outcome<Socket> {
        (self.pulse, self.awaits_ack) = (None, false);
        let url = match &self.session {
            Some((_, url)) => url.clone(),
            None => text_of(
                &http::call(service.api(API, "gateway/bot"), Some(format!("Bot {token}")), None).await?["url"],
            ),
        };
        let opened = Socket::open(&format!("{}/?v=10&encoding=json", url.trim_end_matches('/')), None).await;
        // That address may be gone for good.
        opened.inspect_err(|_| self.session = None)
    }

    async fn listen(&mut self, socket: &mut Socket, token: &str) -> Outcome<Option<Incoming>> {
        loop {
            let frame = tokio::select! {
                biased;
                frame = socket.next() => frame?,
                () = sleep_until(self.pulse.map_or(Instant::now(), |(_, due)| due)), if self.pulse.is_some() => {
                    if std::mem::replace(&mut self.awaits_ack, true) {
                        return Err(Failure::Down("it does not answer".into()));
                    }
                    self.pulse = self.pulse.map(|(period, _)| (period, Instant::now() + period));
                    json!({"op": HEARTBEAT})
                }
            };
            let data = &frame["d"];
            match (frame["op"].as_u64().unwrap_or(u64::MAX), frame["t"].as_str()) {
                (HELLO, _) => socket.send(self.greeting(data, token)).await?,
                (HEARTBEAT, _) => socket.send(json!({"op": HEARTBEAT, "d": self.sequence})).await?,
                (HEARTBEAT_ACK, _) => self.awaits_ack = false,
                (RECONNECT, _) => return Err(Failure::Busy(Duration::ZERO)),
                (INVALID_SESSION, _) => {
                    self.session.take_if(|_| *data != true);
                    return Err(Failure::Down("it has ended the session".into()));
                }
                (DISPATCH, event) => {
                    self.sequence = frame["s"].clone();
                    if event == Some("READY") {
                        self.session =
                            Some((text_of(&data["session_id"]), text_of(&data["resume_gateway_url"])));
                    }
                    match event {
                        Some("READY" | "RESUMED") => return Ok(None),
                        Some("MESSAGE_CREATE") => return Ok(Some(message(data))),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }

    fn greeting(&mut self, hello: &Value, token: &str) -> Value {
        let period = Duration::from_millis(hello["heartbeat_interval"].as_u64().unwrap_or(45_000));
        self.pulse = Some((period, Instant::now() + period / 2));
        match &self.session {
            Some((id, _)) => {
                json!({"op": RESUME, "d": {"token": token, "session_id": id, "seq": self.sequence}})
            }
            None => {
                self.sequence = Value::Null;
                let properties =
                    json!({"os": std::env::consts::OS, "browser": "agentboard", "device": "agentboard"});
                json!({"op": IDENTIFY, "d": {"token": token, "intents": INTENTS, "properties": properties}})
            }
        }
    }
}

fn message(data: &Value) -> Incoming {
    Incoming {
        id: text_of(&data["id"]),
        chat: text_of(&data["channel_id"]),
        user: text_of(&data["author"]["id"]),
        text: text_of(&data["content"]),
        is_direct: data["guild_id"].is_null(),
        is_bot: data["author"]["bot"] == true || data["webhook_id"].is_string(),
        ..Incoming::default()
    }
}
