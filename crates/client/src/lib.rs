//! Typed calls to the API, and finding or starting the daemon.

mod automations;
mod beyond;
mod calls;
mod connect;
mod equipment;
mod repository;
mod sessions;
mod settings;
mod socket;
mod spending;
mod store;
mod tasks;
mod terminal;
mod vault;
mod watch;

use std::{path::PathBuf, time::Duration};

use agentboard_config::Home;
use agentboard_model::flow::{FLOWS_HEADER, FLOWS_VARIABLE};
use agentboard_model::{AGENT_HEADER, Error, Result, TOTAL_HEADER, Token, WARNING_HEADER};
use agentboard_os::lock::Lock;
pub use connect::variable;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode, utf8_percent_encode};
use reqwest::{
    Method,
    blocking::{RequestBuilder, Response},
};
use serde::{Serialize, de::DeserializeOwned};
pub use socket::Feed;
pub use store::Store;
pub use tasks::TaskAction;
pub use terminal::{Keys, Screen};
pub use vault::Within;

/// A route's own words, such as `follow-up`, match only as they are written.
/// What the HTTP library takes.
const MAX_URL_BYTES: usize = 65_534;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');

#[derive(Clone)]
pub struct Client {
    http: reqwest::blocking::Client,
    url: String,
    token: String,
    /// The agent for which it calls.
    agent: Option<String>,
    /// Told of what is wrong beside a request, such as a mistake in `config.toml`.
    warn: fn(String),
}

/// Part of a list.
pub struct Page<T> {
    pub items: Vec<T>,
    /// On all pages.
    pub total: usize,
}

impl Client {
    fn new(url: &str, token: &str, warn: fn(String)) -> Result<Self> {
        // A proxy must never see the token. A merge may take as long as a check.
        let http = reqwest::blocking::Client::builder()
            .no_proxy()
            .timeout(None)
            .connect_timeout(Duration::from_secs(10));
        let http = http
            .build()
            .map_err(|cause| Error::failed(format!("Could not make an HTTP client: {cause}.")))?;
        Ok(Self {
            http,
            url: url.trim_end_matches('/').into(),
            token: token.trim().into(),
            agent: None,
            warn,
        })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Its calls are then this agent's, and can do no more than an agent may.
    #[must_use]
    pub fn for_agent(self, name: &str) -> Self {
        Self { agent: Some(agentboard_model::text::slug(name)), ..self }
    }

    /// While the lock is kept, the daemon can tell that its agent still runs. Without it, claims end more slowly.
    pub fn show_presence(&self) -> Option<(Lock, PathBuf)> {
        let path = Home::locate().ok()?.presence(&Token::default().lent_to(self.agent.as_ref()?).holder());
        Lock::try_take(&path).ok()?.map(|lock| (lock, path))
    }

    fn get<T: DeserializeOwned>(&self, path: &[&str]) -> Result<T> {
        self.fetch(self.request(Method::GET, path))
    }

    fn patch<T: DeserializeOwned>(&self, path: &[&str], body: &impl Serialize) -> Result<T> {
        self.fetch(self.request(Method::PATCH, path).json(body))
    }

    fn put<T: DeserializeOwned>(&self, path: &[&str], body: &impl Serialize) -> Result<T> {
        self.fetch(self.request(Method::PUT, path).json(body))
    }

    fn post<T: DeserializeOwned>(&self, path: &[&str], body: &impl Serialize) -> Result<T> {
        self.fetch(self.request(Method::POST, path).json(body))
    }

    fn delete<T: DeserializeOwned>(&self, path: &[&str]) -> Result<T> {
        self.fetch(self.request(Method::DELETE, path))
    }

    fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        self.request_to(method, self.address(path))
    }

    fn request_to(&self, method: Method, url: String) -> RequestBuilder {
        let request = self.http.request(method, url).bearer_auth(&self.token);
        let request = variable(FLOWS_VARIABLE)
            .into_iter()
            .fold(request, |request, flows| request.header(FLOWS_HEADER, flows));
        self.agent.iter().fold(request, |request, agent| request.header(AGENT_HEADER, agent))
    }

    /// Each segment stays one, whatever a person typed.
    fn address(&self, path: &[&str]) -> String {
        let is_dots = |segment: &str| segment.chars().all(|c| c == '.');
        let encode = |segment: &&str| match is_dots(segment) {
            true => format!("/%20{segment}"),
            false => format!("/{}", utf8_percent_encode(segment, ESCAPED)),
        };
        format!("{}/api{}", self.url, path.iter().map(encode).collect::<String>())
    }

    fn fetch<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        read(self.send(request)?)
    }

    fn fetch_page<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<Page<T>> {
        let response = self.send(request)?;
        let total = response.headers().get(TOTAL_HEADER).and_then(|total| total.to_str().ok()?.parse().ok());
        Ok(Page { total: total.unwrap_or_default(), items: read(response)? })
    }

    fn send(&self, request: RequestBuilder) -> Result<Response> {
        let response = request.send().map_err(|cause| self.unreachable(&cause))?;
        for warning in response.headers().get_all(WARNING_HEADER) {
            (self.warn)(percent_decode(warning.as_bytes()).decode_utf8_lossy().into_owned());
        }
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        Err(response.json().unwrap_or_else(|_| {
            Error::failed(format!("{} answered {status}.", self.url)).hint("Is it agentboard?")
        }))
    }

    fn unreachable(&self, cause: &reqwest::Error) -> Error {
        let (url, why) = (&self.url, root_cause(cause));
        if cause.url().is_some_and(|it| it.as_str().len() > MAX_URL_BYTES) {
            Error::usage("A name or a search is far too long.")
                .hint("Shorten it. No request has room for 64 KB of those.")
        } else if cause.is_builder() {
            Error::usage(format!("The request could not be made: {why}."))
                .hint("A path must be UTF-8, and AGENTBOARD_URL must look like http://127.0.0.1:4280.")
        } else if cause.is_connect() {
            Error::failed(format!("Could not reach the daemon at {url}: {why}."))
                .hint("Start it with `agentboard daemon start`.")
        } else {
            Error::failed(format!("The daemon at {url} went away before it answered: {why}."))
                .hint("What it had begun carries on when it is back. Look before you repeat the command.")
        }
    }
}

fn read<T: DeserializeOwned>(response: Response) -> Result<T> {
    response.json().map_err(|cause| unreadable(&cause))
}

fn unreadable(cause: &dyn std::error::Error) -> Error {
    Error::failed(format!("The daemon's answer could not be read: {}.", root_cause(cause)))
        .hint("It may be of another version; run `agentboard daemon restart`.")
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
