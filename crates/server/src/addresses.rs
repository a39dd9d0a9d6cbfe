//! At which names the daemon answers, and to which pages.

use agentboard_config::{Origin, Settings};
use agentboard_model::{Error, ErrorKind, Result, text::one_line};
use axum::http::uri::Authority;

use crate::phone::Entrance;

/// A page on any other name that resolves to this machine is someone else's.
const LOOPBACK: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

pub struct Addresses {
    hosts: Vec<String>,
    /// The port counts here: a dev server that an agent started is on the same host.
    origins: Vec<String>,
    hint: String,
}

impl Addresses {
    pub fn of_daemon(settings: &Settings, port: u16) -> Self {
        let listened =
            settings.listen.filter(|it| !it.is_unspecified()).and_then(|it| it.to_string().parse().ok());
        let named = settings.allowed_hosts.iter().chain(&listened).map(ToString::to_string);
        let own = Vec::from_iter(LOOPBACK.map(String::from).into_iter().chain(named));
        let others = || settings.allowed_origins.iter().chain(&settings.public_url);
        Self {
            origins: own
                .iter()
                .map(|host| format!("http://{host}:{port}"))
                .chain(others().map(Origin::to_string))
                .collect(),
            hosts: own.into_iter().chain(others().map(|origin| origin.host().into())).collect(),
            hint: format!(
                "Use http://127.0.0.1:{port}. If that address is yours, `agentboard url --at ADDRESS` adds it to \
                 `allowed_origins` in config.toml, and prints a link to it. A program needs only its name in `allowed_hosts`."
            ),
        }
    }

    pub fn of_phones(Entrance { host, url, .. }: &Entrance) -> Self {
        let hint = format!("Use {url}, or choose another address with `agentboard phone on --at ADDRESS`.");
        Self { hosts: vec![host.clone()], origins: vec![url.clone()], hint }
    }

    pub fn require_host(&self, host: &str) -> Result<()> {
        let authority = host.parse::<Authority>().ok().filter(|_| !host.contains('@'));
        let is_ours =
            authority.is_some_and(|it| self.hosts.iter().any(|ours| ours.eq_ignore_ascii_case(it.host())));
        if is_ours { Ok(()) } else { Err(self.refusal("Host", host)) }
    }

    pub fn require_origin(&self, origin: &str) -> Result<()> {
        if self.origins.iter().any(|ours| ours == origin) {
            Ok(())
        } else {
            Err(self.refusal("Origin", origin))
        }
    }

    fn refusal(&self, what: &str, value: &str) -> Error {
        Error::new(ErrorKind::Forbidden, format!("The {what} `{}` is not allowed.", one_line(value, 200)))
            .hint(&self.hint)
    }
}
