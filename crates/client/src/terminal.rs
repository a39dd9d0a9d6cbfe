//! The WebSocket on a session's terminal.

use agentboard_model::{Error, Result, SessionId, Size};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{self, ClientRequestBuilder, protocol::WebSocketConfig},
};

use crate::Client;

/// Binary messages carry output and keys. A text message with a [`Size`] as JSON resizes.
pub type TerminalSocket = WebSocketStream<MaybeTlsStream<TcpStream>>;

impl Client {
    pub async fn attach(&self, id: &SessionId, Size { cols, rows }: Size) -> Result<TerminalSocket> {
        let failed = |cause: &dyn std::fmt::Display| Error::failed(format!("Could not attach: {cause}."));
        let address = self.address(&["sessions", id.as_str(), "terminal"]).replacen("http", "ws", 1);
        let address = format!("{address}?cols={cols}&rows={rows}").parse().map_err(|cause| failed(&cause))?;
        let request =
            ClientRequestBuilder::new(address).with_header("authorization", format!("Bearer {}", self.token));
        // The library clears its whole buffer for each read, which would slow the echo of a key.
        let config = WebSocketConfig::default().read_buffer_size(4096);
        match tokio_tungstenite::connect_async_with_config(request, Some(config), true).await {
            Ok((socket, _)) => Ok(socket),
            Err(tungstenite::Error::Http(response)) => {
                let refusal = response.body().as_deref().and_then(|body| serde_json::from_slice(body).ok());
                Err(refusal.unwrap_or_else(|| failed(&response.status())))
            }
            Err(cause) => Err(failed(&cause)),
        }
    }
}
