//! A WebSocket that carries JSON.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::{net::TcpStream, time::timeout};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async,
    tungstenite::{self, Message, client::IntoClientRequest},
};

use crate::{Failure, Outcome};

const PATIENCE: Duration = Duration::from_secs(30);
/// After so long without a frame we ping, and after as long again the connection counts as dead.
const SILENCE: Duration = Duration::from_secs(60);

pub struct Socket {
    stream: Box<WebSocketStream<MaybeTlsStream<TcpStream>>>,
    /// With which the other side has closed it.
    pub close_code: Option<u16>,
}

impl Socket {
    pub async fn open(url: &str, authorization: Option<String>) -> Outcome<Self> {
        let mut request = url.into_client_request().map_err(failure)?;
        if let Some(value) = authorization {
            let value = value.parse().map_err(|_| Failure::Refused("its token is malformed".into()))?;
            request.headers_mut().insert("authorization", value);
        }
        let opened = timeout(PATIENCE, connect_async(request)).await.map_err(|_| silent())?;
        Ok(Self { stream: opened.map_err(failure)?.0.into(), close_code: None })
    }

    pub async fn send(&mut self, value: Value) -> Outcome {
        timeout(PATIENCE, self.stream.send(Message::text(value.to_string())))
            .await
            .map_err(|_| silent())?
            .map_err(failure)
    }

    /// It loses nothing if it is given up.
    pub async fn next(&mut self) -> Outcome<Value> {
        let mut has_pinged = false;
        loop {
            match timeout(SILENCE, self.stream.next()).await {
                Ok(Some(Ok(Message::Text(text)))) => {
                    return Ok(serde_json::from_str(&text).unwrap_or_default());
                }
                Ok(Some(Ok(Message::Close(frame)))) => self.close_code = frame.map(|it| it.code.into()),
                Ok(Some(Ok(_))) => has_pinged = false,
                Ok(Some(Err(_)) | None) => return Err(Failure::Down("it has closed the connection".into())),
                Err(_) if has_pinged => return Err(silent()),
                Err(_) => {
                    self.stream.send(Message::Ping(Default::default())).await.map_err(failure)?;
                    has_pinged = true;
                }
            }
        }
    }
}

fn silent() -> Failure {
    Failure::Down("it does not answer".into())
}

fn failure(cause: tungstenite::Error) -> Failure {
    match cause {
        tungstenite::Error::Http(answer) if matches!(answer.status().as_u16(), 401 | 403) => {
            Failure::Refused(format!("it answered {}", answer.status()))
        }
        other => Failure::Down(format!("it cannot be reached ({other})")),
    }
}
