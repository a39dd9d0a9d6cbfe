//! The API's WebSockets, and the one that keeps a screen current.

use agentboard_model::{Error, Live, Result, SILENCE};
use futures_util::{SinkExt, StreamExt};
use tokio::{net::TcpStream, time::timeout};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{self, ClientRequestBuilder, protocol::WebSocketConfig},
};

use crate::Client;

pub(crate) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub struct Feed(Socket);

impl Client {
    pub async fn feed(&self) -> Result<Feed> {
        self.socket(&["live"], "").await.map(Feed)
    }

    pub(crate) async fn socket(&self, path: &[&str], query: &str) -> Result<Socket> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::failed(format!("Could not reach the daemon at {}: {cause}.", self.url))
        };
        let address = format!("{}?{query}", self.address(path).replacen("http", "ws", 1));
        let request = ClientRequestBuilder::new(address.parse().map_err(|cause| failed(&cause))?)
            .with_header("authorization", format!("Bearer {}", self.token));
        // A whole board comes as one message.
        let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        match timeout(SILENCE, tokio_tungstenite::connect_async_with_config(request, Some(config), true))
            .await
        {
            Ok(Ok((socket, _))) => Ok(socket),
            Ok(Err(tungstenite::Error::Http(response))) => {
                let refusal = response.body().as_deref().and_then(|body| serde_json::from_slice(body).ok());
                Err(refusal.unwrap_or_else(|| failed(&response.status())))
            }
            Ok(Err(cause)) => Err(failed(&cause)),
            Err(_) => Err(failed(&"it does not answer")),
        }
    }
}

impl Feed {
    /// The number comes back once every change from before now has come. A failure shows in `next`.
    pub async fn catch_up(&mut self, number: u64) {
        let _ = self.0.send(number.to_string().into()).await;
    }

    /// First everything, then each change.
    pub async fn next(&mut self) -> Result<Live> {
        match timeout(SILENCE, self.0.next()).await {
            Ok(Some(Ok(message))) if message.is_text() => {
                serde_json::from_slice(&message.into_data()).map_err(|cause| crate::unreadable(&cause))
            }
            Ok(_) => Err(Error::failed("The daemon has gone.")),
            Err(_) => Err(Error::failed("The daemon does not answer.")),
        }
    }
}
