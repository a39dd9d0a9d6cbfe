//! The one connection. It puts writers in line, which keeps event numbers in the order of their commits.
//!
//! On PostgreSQL it also holds the lock that keeps a second daemon out, and is made again when it has been lost.

use std::time::{Duration, Instant};

use agentboard_model::{Error, ErrorKind, Result};
use sqlx::{
    Any, AnyConnection, Connection,
    any::{AnyArguments, AnyRow},
    query,
    query::Query,
    query_scalar, raw_sql,
};
use tokio::{
    sync::{Mutex, MutexGuard},
    time::timeout,
};

use crate::failure;

pub type Statement = Query<'static, Any, AnyArguments>;

/// For a server to connect, or to show that it is still there.
const GREETING: Duration = Duration::from_secs(5);
/// For a server to answer a statement.
const PATIENCE: Duration = Duration::from_secs(60);
/// For so long, what was last seen of a server is taken to hold.
const MOMENT: Duration = Duration::from_secs(1);

pub struct Database {
    url: String,
    /// Tells this daemon's connections from another's.
    name: String,
    link: Mutex<Link>,
}

struct Link {
    connection: Result<AnyConnection>,
    seen: Option<Instant>,
}

/// The connection, for as long as nobody else may use it.
pub struct Turn<'a> {
    link: MutexGuard<'a, Link>,
    is_server: bool,
}

impl Database {
    pub fn new(url: &str) -> Self {
        sqlx::any::install_default_drivers();
        let link = Link { connection: Err(away("it has not been asked yet")), seen: None };
        Self {
            url: url.into(),
            name: format!("agentboard {}", agentboard_os::random_hex(4)),
            link: link.into(),
        }
    }

    pub async fn turn(&self) -> Result<Turn<'_>> {
        let (mut link, is_server) = (self.link.lock().await, !self.url.starts_with("sqlite:"));
        if link.seen.is_none_or(|seen| is_server && seen.elapsed() > MOMENT) {
            let answers = match &mut link.connection {
                Ok(connection) => timeout(GREETING, connection.ping()).await.is_ok_and(|it| it.is_ok()),
                Err(_) => false,
            };
            if !answers {
                link.connection = if is_server { self.join().await } else { self.open().await };
            }
            link.seen = Some(Instant::now());
        }
        Ok(Turn { link, is_server })
    }

    pub async fn rows(&self, statement: Statement) -> Result<Vec<AnyRow>> {
        let mut turn = self.turn().await?;
        let limit = turn.limit();
        let rows = timeout(limit, statement.fetch_all(turn.connection()?)).await;
        turn.settle(rows.ok())
    }

    async fn open(&self) -> Result<AnyConnection> {
        let mut connection = AnyConnection::connect(&self.url).await.map_err(failure)?;
        raw_sql("PRAGMA journal_mode = WAL").execute(&mut connection).await.map_err(failure)?;
        Ok(connection)
    }

    async fn join(&self) -> Result<AnyConnection> {
        // The server may not have noticed yet that our last connection, which has the lock, is gone.
        const SUCCEED: &str =
            "SELECT COUNT(pg_terminate_backend(pid, 2000)) FROM pg_stat_activity WHERE application_name = $1";
        // It should notice within a minute when this machine is.
        const SETTINGS: &str = "SELECT LENGTH(set_config('application_name', $1, false) \
            || set_config('tcp_keepalives_idle', '20', false) || set_config('tcp_keepalives_interval', '10', false) \
            || set_config('tcp_keepalives_count', '3', false) || set_config('lock_timeout', '2s', false))";
        const LOCK: &str =
            "SELECT COUNT(*) FROM pg_advisory_lock(hashtext('agentboard ' || current_schema()))";
        const LOCK_NOT_AVAILABLE: &str = "55P03";
        let joining = async {
            let mut connection = AnyConnection::connect(&self.url).await?;
            for sql in [SUCCEED, SETTINGS] {
                query(sql).bind(self.name.clone()).execute(&mut connection).await?;
            }
            query_scalar::<_, i64>(LOCK).fetch_one(&mut connection).await?;
            raw_sql("RESET lock_timeout").execute(&mut connection).await.map(|_| connection)
        };
        timeout(2 * GREETING, joining).await.map_err(|_| away(SILENT))?.map_err(|cause| match code(&cause) {
            Some(code) if code == LOCK_NOT_AVAILABLE => {
                Error::new(ErrorKind::Unavailable, "Another agentboard daemon is using this database.")
                    .hint("Stop that one, or give this one a database of its own.")
            }
            _ => away(cause),
        })
    }
}

impl Turn<'_> {
    pub fn connection(&mut self) -> Result<&mut AnyConnection> {
        self.link.connection.as_mut().map_err(|error| error.clone())
    }

    pub async fn close(mut self) -> Result<()> {
        let connection = std::mem::replace(&mut self.link.connection, Err(failure("it has been closed")));
        connection?.close().await.map_err(failure)
    }

    pub fn limit(&self) -> Duration {
        if self.is_server { PATIENCE } else { Duration::MAX }
    }

    /// Takes what came of using the connection, or none if that ran out of time.
    pub fn settle<T>(&mut self, outcome: Option<sqlx::Result<T>>) -> Result<T> {
        // The classes of a failed connection, and of a server that shuts down.
        let is_lost =
            |cause: &sqlx::Error| code(cause).is_none_or(|it| it.starts_with("08") || it.starts_with("57P"));
        self.link.seen = Some(Instant::now());
        let error = match outcome {
            Some(Ok(value)) => return Ok(value),
            Some(Err(cause)) if self.is_server && is_lost(&cause) => away(cause),
            Some(Err(cause)) => return Err(failure(cause)),
            None => away(SILENT),
        };
        self.link.connection = Err(error.clone());
        Err(error)
    }
}

const SILENT: &str = "it does not answer";

fn code(cause: &sqlx::Error) -> Option<String> {
    Some(cause.as_database_error()?.code()?.into_owned())
}

fn away(cause: impl ToString) -> Error {
    let cause = cause.to_string();
    let cause = cause.split_once("database: ").map_or(cause.as_str(), |(_, own)| own);
    // The line is one of the server's own source.
    let cause = cause.rsplit_once(" at line ").map_or(cause, |(words, _)| words);
    let cause = if cause.contains("bytes at EOF") { "it has closed the connection" } else { cause };
    Error::new(ErrorKind::Unavailable, format!("The journal's database cannot be used: {cause}.")).hint(
        "Check that it runs, and its address. Agents carry on, and agentboard catches up once it is back.",
    )
}
