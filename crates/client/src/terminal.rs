//! A session's terminal: output one way, keys the other.
//!
//! The owner's client talks to the holder itself, so a key's echo makes no detour and the view outlives the
//! daemon. A client with a token of its own goes through the API's WebSocket.

use std::{io, pin::Pin};

use agentboard_model::{Context, Error, Result, Session, Size, Viewing};
use agentboard_terminal::{Holder, Keyboard, ViewerInput};
use futures_util::{
    SinkExt, StreamExt,
    stream::{SplitSink, SplitStream},
};
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    net::TcpStream,
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{self, ClientRequestBuilder, Message},
};

use crate::{Client, connect::variable};

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub enum Screen {
    Holder(Pin<Box<dyn AsyncRead>>),
    Api(SplitStream<Socket>),
}

pub enum Keys {
    Holder(Keyboard),
    Api(SplitSink<Socket, Message>),
}

impl Client {
    pub async fn attach(&self, session: &Session, size: Size) -> Result<(Screen, Keys)> {
        if variable("AGENTBOARD_TOKEN").is_none()
            && let Some((output, keyboard)) = Holder::at(session.holder.clone())
                .attach(Viewing { size: Some(size), passive: false })
                .await
                .context("attach")?
        {
            return Ok((Screen::Holder(Box::pin(output)), Keys::Holder(keyboard)));
        }
        let failed = |cause: &dyn std::fmt::Display| Error::failed(format!("Could not attach: {cause}."));
        let address = self.address(&["sessions", session.id.as_str(), "terminal"]).replacen("http", "ws", 1);
        let address = format!("{address}?cols={}&rows={}", size.cols, size.rows)
            .parse()
            .map_err(|cause| failed(&cause))?;
        let request =
            ClientRequestBuilder::new(address).with_header("authorization", format!("Bearer {}", self.token));
        match tokio_tungstenite::connect_async_with_config(request, None, true)
            .await
            .map(|(socket, _)| socket.split())
        {
            Ok((keys, screen)) => Ok((Screen::Api(screen), Keys::Api(keys))),
            Err(tungstenite::Error::Http(response)) => {
                let refusal = response.body().as_deref().and_then(|body| serde_json::from_slice(body).ok());
                Err(refusal.unwrap_or_else(|| failed(&response.status())))
            }
            Err(cause) => Err(failed(&cause)),
        }
    }
}

impl Screen {
    /// The next output. None at the end.
    pub async fn next(&mut self) -> Option<Vec<u8>> {
        match self {
            Self::Holder(output) => {
                let mut bytes = Vec::with_capacity(32 << 10);
                output.read_buf(&mut bytes).await.is_ok_and(|count| count > 0).then_some(bytes)
            }
            Self::Api(messages) => match messages.next().await?.ok()? {
                Message::Binary(bytes) => Some(bytes.into()),
                _ => Some(Vec::new()),
            },
        }
    }
}

impl Keys {
    pub async fn press(&mut self, keys: Vec<u8>) -> io::Result<()> {
        match self {
            Self::Holder(keyboard) => keyboard.send(&ViewerInput::Keys(keys)).await,
            Self::Api(socket) => socket.send(Message::binary(keys)).await.map_err(io::Error::other),
        }
    }

    pub async fn resize(&mut self, size: Size) -> io::Result<()> {
        match self {
            Self::Holder(keyboard) => keyboard.send(&ViewerInput::Resize(size)).await,
            Self::Api(socket) => {
                socket.send(Message::text(serde_json::to_string(&size)?)).await.map_err(io::Error::other)
            }
        }
    }
}
