//! A session's terminal: output one way, keys the other.
//!
//! The owner's client talks to the holder itself, so a key's echo makes no detour and the view outlives the
//! daemon. A client with a token of its own goes through the API's WebSocket.

use std::{io, pin::Pin};

use agentboard_model::{Context, Result, Session, SessionId, Size, Viewing};
use agentboard_terminal::{Holder, Keyboard, ViewerInput};
use futures_util::{
    SinkExt, StreamExt,
    stream::{SplitSink, SplitStream},
};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio_tungstenite::tungstenite::Message;

use crate::{Client, connect::variable, socket::Socket};

pub enum Screen {
    Holder(Pin<Box<dyn AsyncRead + Send>>),
    Api(SplitStream<Socket>),
}

pub enum Keys {
    Holder(Keyboard),
    Api(SplitSink<Socket, Message>),
}

impl Client {
    pub async fn attach(&self, session: &Session, size: Size) -> Result<(Screen, Keys)> {
        if variable("AGENTBOARD_TOKEN").is_none()
            && session.host.is_none()
            && let Some((output, keyboard)) = Holder::at(session.holder.clone())
                .attach(Viewing { size: Some(size), passive: false })
                .await
                .context("attach")?
        {
            return Ok((Screen::Holder(Box::pin(output)), Keys::Holder(keyboard)));
        }
        let query = format!("cols={}&rows={}", size.cols, size.rows);
        let (keys, screen) =
            self.socket(&["sessions", session.id.as_str(), "terminal"], &query).await?.split();
        Ok((Screen::Api(screen), Keys::Api(keys)))
    }

    /// Its output, without counting as a look at it or changing its size.
    pub async fn overlook(&self, id: &SessionId) -> Result<Screen> {
        Ok(Screen::Api(self.socket(&["sessions", id.as_str(), "terminal"], "passive=true").await?.split().1))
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
