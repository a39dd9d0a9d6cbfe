//! Calls to a host's daemon, through a tunnel.

use std::path::PathBuf;

use agentboard_model::{
    Error, Result, Token,
    host::{ACTOR_HEADER, SCOPES_HEADER},
};
use agentboard_os::socket::{self, AsyncStream};
use reqwest::Method;
use serde::{Serialize, de::DeserializeOwned};
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{self, ClientRequestBuilder, protocol::WebSocketConfig},
};

use crate::ssh::unreachable;

pub type Socket = WebSocketStream<AsyncStream>;

#[derive(Clone)]
pub struct Api {
    name: String,
    http: reqwest::Client,
    socket: PathBuf,
    /// As the daemon knows itself.
    address: String,
    headers: Vec<(&'static str, String)>,
}

impl Api {
    pub(crate) fn new(name: &str, socket: PathBuf, port: u16, token: String) -> Result<Self> {
        let http = reqwest::Client::builder().no_proxy();
        #[cfg(unix)]
        let http = http.unix_socket(socket.clone());
        let http = http
            .build()
            .map_err(|cause| Error::failed(format!("Could not make an HTTP client: {cause}.")))?;
        let headers = vec![("authorization", format!("Bearer {token}"))];
        Ok(Self { name: name.into(), http, socket, address: format!("127.0.0.1:{port}"), headers })
    }

    /// Its calls can then do no more there than the caller may here, and are logged under that name.
    #[must_use]
    pub fn on_behalf_of(mut self, caller: &Token) -> Self {
        let scopes = Vec::from_iter(caller.scopes.iter().map(ToString::to_string));
        let actor = caller.holder().replace(|c: char| !c.is_ascii() || c.is_control(), "?");
        self.headers.extend([(SCOPES_HEADER, format!("{},", scopes.join(","))), (ACTOR_HEADER, actor)]);
        self
    }

    /// `path` follows `/api/`. A body of `()` is none.
    pub async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T> {
        let request = self.http.request(method, format!("http://{}/api/{path}", self.address));
        let request =
            self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let body = serde_json::json!(body);
        let response = if body.is_null() { request } else { request.json(&body) }
            .send()
            .await
            .map_err(|_| self.lost())?;
        let (is_success, answer) =
            (response.status().is_success(), response.bytes().await.map_err(|_| self.lost())?);
        if is_success { self.read(&answer) } else { Err(self.read(&answer)?) }
    }

    pub async fn socket(&self, path: &str) -> Result<Socket> {
        let address = format!("ws://{}/api/{path}", self.address)
            .parse()
            .map_err(|_| Error::usage("That is no path."))?;
        let request = self
            .headers
            .iter()
            .fold(ClientRequestBuilder::new(address), |it, (name, value)| it.with_header(*name, value));
        // A whole board comes as one message.
        let config =
            WebSocketConfig::default().max_message_size(Some(256 << 20)).max_frame_size(Some(256 << 20));
        let stream = socket::connect(&self.socket).await.map_err(|_| self.lost())?;
        match client_async_with_config(request, stream, Some(config)).await {
            Ok((socket, _)) => Ok(socket),
            Err(tungstenite::Error::Http(refusal)) => {
                Err(self.read(refusal.body().as_deref().unwrap_or_default())?)
            }
            Err(_) => Err(self.lost()),
        }
    }

    pub fn read<T: DeserializeOwned>(&self, answer: &[u8]) -> Result<T> {
        serde_json::from_slice(answer).map_err(|cause| {
            unreachable(&self.name, &format!("its answer could not be read: {cause}"))
                .hint("It may run another build. `agentboard remote add` with --install puts this one there.")
        })
    }

    pub fn lost(&self) -> Error {
        unreachable(&self.name, "the link was lost")
    }
}
