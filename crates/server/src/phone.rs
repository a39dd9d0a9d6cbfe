//! Serving the same routes to phones, over HTTPS, for as long as the engine has a door open.

use std::{
    io,
    net::{IpAddr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use agentboard_engine::Door;
use axum::{
    Router,
    extract::{ConnectInfo, Request},
    middleware::map_request,
    serve::ListenerExt,
};
use tokio::{
    net::{TcpListener, TcpStream},
    task::JoinSet,
    time::timeout,
};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{ServerConfig, crypto, pki_types::PrivatePkcs8KeyDer},
    server::TlsStream,
};

use crate::http::App;

const HANDSHAKE_PATIENCE: Duration = Duration::from_secs(10);
/// Beyond these, further callers wait.
const MAX_HANDSHAKES: usize = 128;

/// On every request that has come this way.
#[derive(Clone)]
pub struct Entrance {
    pub from: IpAddr,
    pub host: String,
    pub url: String,
}

pub async fn serve(app: Arc<App>, router: Router) {
    let mut doors = app.engine.phone.doors();
    loop {
        let door = doors.borrow_and_update().clone();
        let serving = async {
            if let Some(door) = door
                && let Err(cause) = serve_at(&door, router.clone()).await
            {
                tracing::error!("Phones cannot be served: {cause}.");
            }
            std::future::pending().await
        };
        tokio::select! { () = serving => {}, _ = doors.changed() => {} }
    }
}

async fn serve_at(door: &Door, router: Router) -> io::Result<()> {
    let (chain, key) =
        (vec![door.certificate.clone().into()], PrivatePkcs8KeyDer::from(door.key.clone()).into());
    #[expect(
        deprecated,
        reason = "the other provider is a large C library, and all our other TLS uses this one"
    )]
    let provider = crypto::ring::default_provider();
    let config = ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?
        .with_no_client_auth()
        .with_single_cert(chain, key)
        .map_err(io::Error::other)?;
    let tcp = door.listener.try_clone()?;
    tcp.set_nonblocking(true)?;
    let listener = Secure {
        tcp: TcpListener::from_std(tcp)?,
        acceptor: Arc::new(config).into(),
        handshakes: JoinSet::new(),
    };
    let (host, url) = (door.host.to_string(), door.url.clone());
    let router =
        router.layer(map_request(move |ConnectInfo(peer): ConnectInfo<SocketAddr>, mut request: Request| {
            request.extensions_mut().insert(Entrance {
                from: peer.ip(),
                host: host.clone(),
                url: url.clone(),
            });
            async { request }
        }));
    let listener = listener.tap_io(|connection| drop(connection.get_ref().0.set_nodelay(true)));
    axum::serve(listener, router.into_make_service_with_connect_info::<SocketAddr>()).await
}

/// No caller's handshake holds up another's.
struct Secure {
    tcp: TcpListener,
    acceptor: TlsAcceptor,
    handshakes: JoinSet<Option<(TlsStream<TcpStream>, SocketAddr)>>,
}

impl axum::serve::Listener for Secure {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            tokio::select! {
                (stream, peer) = axum::serve::Listener::accept(&mut self.tcp), if self.handshakes.len() < MAX_HANDSHAKES => {
                    let handshake = timeout(HANDSHAKE_PATIENCE, self.acceptor.accept(stream));
                    self.handshakes.spawn(async move { Some((handshake.await.ok()?.ok()?, peer)) });
                }
                Some(done) = self.handshakes.join_next() => if let Ok(Some(connection)) = done { return connection },
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.tcp.local_addr()
    }
}
