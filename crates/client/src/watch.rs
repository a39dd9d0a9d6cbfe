//! Waiting for something to become true, on the event stream, across restarts of the daemon.

use std::{
    io::{BufRead, BufReader},
    thread,
    time::{Duration, Instant},
};

use agentboard_model::{Change, Event, Result};
use reqwest::Method;

use crate::Client;

/// How often in a row the daemon may fail us before we give up, and the pause after each time.
const ATTEMPTS: u32 = 20;
const PAUSE: Duration = Duration::from_millis(250);

impl Client {
    /// Calls `check` now and after each change that `matters`, until it has an answer. None at the deadline.
    pub fn watch<T>(
        &mut self,
        deadline: Option<Instant>,
        matters: impl Fn(&Change) -> bool,
        mut check: impl FnMut(&Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let mut failures = 0;
        loop {
            match self.watch_one_daemon(deadline, &matters, &mut check) {
                Ok(Some(answer)) => return Ok(Some(answer)),
                Ok(None) => failures = 0,
                Err(error) if error.is_passing() && failures < ATTEMPTS => failures += 1,
                Err(error) => return Err(error),
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(None);
            }
            thread::sleep(PAUSE);
            *self = Self::connect(self.warn)?;
        }
    }

    /// None when the stream ends, at the deadline or with the daemon.
    fn watch_one_daemon<T>(
        &self,
        deadline: Option<Instant>,
        matters: impl Fn(&Change) -> bool,
        mut check: impl FnMut(&Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        // Listening starts before looking, so that no change falls in between.
        let stream = BufReader::new(self.send(self.request(Method::GET, &["events"]))?);
        let (sender, changes) = std::sync::mpsc::channel();
        thread::spawn(move || {
            let lines = stream.lines().map_while(std::io::Result::ok);
            let mut events =
                lines.filter_map(|line| serde_json::from_str::<Event>(line.strip_prefix("data:")?).ok());
            events.try_for_each(|event| sender.send(event.change).ok())
        });
        let next = || match deadline {
            Some(deadline) => changes.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok(),
            None => changes.recv().ok(),
        };
        loop {
            if let Some(answer) = check(self)? {
                return Ok(Some(answer));
            }
            if !std::iter::from_fn(next).any(|change| matters(&change)) {
                return Ok(None);
            }
            changes.try_iter().for_each(drop);
        }
    }
}
