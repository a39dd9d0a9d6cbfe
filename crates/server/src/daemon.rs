//! Starting and ending the daemon. There is one per home, and it may be killed at any moment, so ending it
//! politely does nothing more.

use std::{
    io,
    net::{IpAddr, Ipv4Addr},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use agentboard_config::{ConfigFile, Home};
use agentboard_engine::{Engine, Machine, storage};
use agentboard_model::{Context, DaemonStatus, Error, Result, VERSION};
use agentboard_os::{
    files,
    lock::Lock,
    log::CappedLog,
    signals::{Signal, Signals},
};
use axum::serve::ListenerExt;
use futures_util::future::try_join_all;
use tokio::net::TcpListener;

use crate::{http::App, phone, routes};

const LOOPBACK: IpAddr = IpAddr::V4(Ipv4Addr::LOCALHOST);
const USUAL_PORT: u16 = 4280;
const LOG_PART_BYTES: u64 = 4 << 20;
/// How long another daemon may hold the lock without saying where it listens.
const RIVAL_PATIENCE: Duration = Duration::from_secs(60);

pub enum Started {
    Here(DaemonStatus),
    /// This home already has a daemon.
    Elsewhere(DaemonStatus),
}

/// Serves until it is told to stop. `started` is called once a client could connect.
pub fn run(home: &Home, started: impl FnOnce(Started)) -> Result<()> {
    let home = home.create()?;
    let began = Instant::now();
    let _only_daemon = loop {
        if let Some(lock) = Lock::try_take(&home.daemon_lock()).context("take the daemon's lock")? {
            break lock;
        }
        if let Some(status) = home.running_daemon() {
            started(Started::Elsewhere(status));
            return Ok(());
        }
        if began.elapsed() > RIVAL_PATIENCE {
            return Err(Error::failed(format!(
                "Another daemon holds {} and has not started.",
                home.daemon_lock().display()
            ))
            .hint("`agentboard daemon logs` may say why."));
        }
        std::thread::sleep(Duration::from_millis(20));
    };
    keep_log(&home)?;
    // Operations call each other many levels deep. Only the part of a stack that is used takes memory.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(16 << 20).build();
    let runtime = runtime.context("start the daemon's threads")?;
    let served = runtime.block_on(serve(home, started)).inspect_err(|error| tracing::error!("{error}"));
    // Whatever is under way is on record, and the next daemon takes it up.
    runtime.shutdown_background();
    served
}

async fn serve(home: Home, started: impl FnOnce(Started)) -> Result<()> {
    let config = ConfigFile::open(home.config())?;
    let (vault, database) = (home.vault(&config.settings()), Home::database(&config.settings())?);
    let listen = config.settings().listen.filter(|address| *address != LOOPBACK);
    // What listens everywhere has loopback too.
    let main = listen.filter(IpAddr::is_unspecified).unwrap_or(LOOPBACK);
    std::env::set_current_dir("/").context("leave the current folder")?;
    let listener = match Home::port(&config.settings())? {
        Some(port) => bind(&home, main, port).await?,
        None => match bind(&home, main, USUAL_PORT).await {
            // Another home's daemon may have it.
            Err(_) if !home.is_usual() => bind(&home, main, 0).await?,
            bound => bound?,
        },
    };
    let address = listener.local_addr().context("read the daemon's address")?;
    let mut listeners = vec![listener];
    if let Some(other) = listen.filter(|other| *other != main) {
        listeners.push(bind(&home, other, address.port()).await?);
    }
    let url = format!("http://{LOOPBACK}:{}", address.port());
    let engine =
        Engine::start(Machine::new(home.clone(), config, url.clone())?, &vault, database.as_ref()).await?;

    let (vault, journal) =
        (engine.projects.vault_root().to_owned(), storage::journal_name(&home, database.as_ref()));
    let status = DaemonStatus { pid: std::process::id(), url, version: VERSION.into(), vault, journal };
    let (stop, tries) = Default::default();
    let app = Arc::new(App { engine, status: status.clone(), port: address.port(), stop, tries });
    let mut ending =
        Signals::listen(&[Signal::Terminate, Signal::Interrupt]).context("listen for signals")?;
    let _address_holds = publish(&home, &status).await.context("record the daemon's address")?;
    tracing::info!("agentboard {VERSION} listens at {} (process {}).", status.url, status.pid);
    started(Started::Here(status));

    let router = routes::router(app.clone());
    // Reading the vault and the journal leaves much behind.
    agentboard_os::process::return_memory();
    // Without this a key's echo waits for the acknowledgement of the packet before it.
    let listeners =
        listeners.into_iter().map(|it| it.tap_io(|connection| drop(connection.set_nodelay(true))));
    // Given the router itself, axum would copy all its routes for each connection.
    let shared = router.clone().into_make_service();
    let serving = try_join_all(listeners.map(|listener| axum::serve(listener, shared.clone()).into_future()));
    tokio::select! {
        served = serving => served.map(drop).context("serve the API")?,
        () = phone::serve(app.clone(), router) => {}
        () = app.stop.notified() => tokio::time::sleep(Duration::from_millis(50)).await,
        () = app.engine.attendance.until_unwanted() => tracing::info!("Nothing is left to do, and `background` is off."),
        _ = ending.next() => {}
    }
    tracing::info!("Stopped. Sessions keep running.");
    Ok(())
}

async fn bind(home: &Home, address: IpAddr, port: u16) -> Result<TcpListener> {
    // Running agents know the last address, so with a free choice we take it again.
    let last = home.recorded_daemon().and_then(|(status, _)| status.url.rsplit(':').next()?.parse().ok());
    if let (0, Some(last)) = (port, last)
        && let Ok(listener) = TcpListener::bind((address, last)).await
    {
        return Ok(listener);
    }
    TcpListener::bind((address, port)).await.map_err(|cause| {
        let message = match cause.kind() {
            io::ErrorKind::AddrInUse => format!("Port {port} is in use by another program."),
            io::ErrorKind::AddrNotAvailable => {
                return Error::failed(format!("{address} is not an address of this machine."))
                    .hint("Correct `listen` in config.toml, or take it out.");
            }
            _ => format!("Could not listen on port {port}: {cause}."),
        };
        Error::failed(message)
            .hint("Choose another with AGENTBOARD_PORT, or `port` in config.toml; 0 takes any free one.")
    })
}

async fn publish(home: &Home, status: &DaemonStatus) -> io::Result<Lock> {
    files::write_private(&home.daemon_address(), serde_json::to_vec(status)?)?;
    Lock::take(&home.daemon_address()).await
}

fn keep_log(home: &Home) -> Result<()> {
    let log = CappedLog::open(&home.daemon_log(), LOG_PART_BYTES).context("open the daemon's log")?;
    tracing_subscriber::fmt()
        .with_writer(Mutex::new(log))
        .with_target(false)
        .log_internal_errors(false)
        .init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    Ok(())
}
