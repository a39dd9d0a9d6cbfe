//! All that waits: for keys, signals, the daemon and a session's output. It reaches the app as messages.

use std::{
    convert::Infallible,
    io, mem,
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::Duration,
};

use agentboard_client::{Client, Store};
use agentboard_model::{Error, Live, Result, SessionId, Size, Span};
use agentboard_os::signals::{Signal, Signals};
use agentboard_terminal::Emulator;
use crossterm::event::{Event, EventStream};
use futures_util::StreamExt;
use tokio::{
    runtime::{self, Runtime},
    sync::watch,
    task::{JoinHandle, spawn_blocking},
    time::{Instant, sleep, sleep_until},
};

use crate::app::Deed;

const RECONNECT_PAUSE: Duration = Duration::from_millis(300);
const PREVIEW_PACE: Duration = Duration::from_millis(50);

pub enum Message {
    Input(Event),
    Deadline,
    /// Ctrl+C, while another program has the terminal; or someone's `kill -INT`.
    Interrupt,
    End,
    /// After having been stopped.
    Continued,
    Connected(Client),
    Live(Box<Live>),
    Lost(Error),
    Preview(SessionId, Result<Vec<Vec<Span>>>),
    Done(Deed),
}

pub struct Background {
    pub client: Client,
    sender: Sender<Message>,
    /// Dropping one would wait for its threads, so it lasts as long as the process.
    runtime: &'static Runtime,
    /// How often we have asked to be caught up.
    asked: watch::Sender<u64>,
    keys: Option<JoinHandle<()>>,
    feed: Option<JoinHandle<()>>,
    preview: Option<JoinHandle<()>>,
}

impl Background {
    pub fn start(client: Client) -> io::Result<(Self, Receiver<Message>)> {
        let runtime = runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        let (runtime, (sender, receiver)) = (&*Box::leak(Box::new(runtime)), mpsc::channel());
        let _entered = runtime.enter();
        let signals = [Signal::Interrupt, Signal::Terminate, Signal::Hangup, Signal::Quit, Signal::Continue];
        let (mut signals, tell) = (Signals::listen(&signals)?, sender.clone());
        let meaning = |signal| match signal {
            Signal::Interrupt => Message::Interrupt,
            Signal::Continue => Message::Continued,
            _ => Message::End,
        };
        runtime.spawn(async move { while tell.send(meaning(signals.next().await)).is_ok() {} });
        let mut background = Self {
            client,
            sender,
            runtime,
            asked: watch::Sender::new(0),
            keys: None,
            feed: None,
            preview: None,
        };
        background.follow();
        Ok((background, receiver))
    }

    pub fn listen(&mut self) {
        let sender = self.sender.clone();
        self.keys = Some(self.runtime.spawn(async move {
            let mut events = EventStream::new();
            while let Some(Ok(event)) = events.next().await {
                let _ = sender.send(Message::Input(event));
            }
            let _ = sender.send(Message::End);
        }));
    }

    /// Stays with the daemon across its restarts. It starts none: the user may have stopped it.
    pub fn follow(&mut self) {
        let (mut client, sender) = (self.client.clone(), self.sender.clone());
        let mut asked = self.asked.subscribe();
        self.feed = Some(self.runtime.spawn(async move {
            let mut is_lost = false;
            loop {
                let Err(error) = forward(&client, &sender, &mut asked, &mut is_lost).await;
                if !mem::replace(&mut is_lost, true) {
                    let _ = sender.send(Message::Lost(error));
                }
                sleep(RECONNECT_PAUSE).await;
                if let Ok(Ok(Some(found))) = spawn_blocking(|| Client::find(drop)).await {
                    client = found;
                }
            }
        }));
    }

    /// Returns the number that will come back with the last change from before now.
    pub fn catch_up(&self) -> u64 {
        self.asked.send_modify(|count| *count += 1);
        *self.asked.borrow()
    }

    /// Returns once no key is read any more.
    pub fn pause(&mut self) {
        for task in [self.keys.take(), self.feed.take(), self.preview.take()].into_iter().flatten() {
            task.abort();
            let _ = self.runtime.block_on(task);
        }
    }

    pub fn preview(&mut self, id: Option<SessionId>) {
        self.preview.take().iter().for_each(JoinHandle::abort);
        let (client, sender) = (self.client.clone(), self.sender.clone());
        self.preview = id.map(|id| {
            self.runtime.spawn(async move {
                let show = |rows| drop(sender.send(Message::Preview(id.clone(), rows)));
                if let Err(error) = emulate(&client, &id, &show).await {
                    show(Err(error));
                }
            })
        });
    }

    pub fn spawn(&self, work: impl FnOnce(&Client) -> Deed + Send + 'static) {
        let (client, sender) = (self.client.clone(), self.sender.clone());
        thread::spawn(move || drop(sender.send(Message::Done(work(&client)))));
    }
}

async fn forward(
    client: &Client,
    sender: &Sender<Message>,
    asked: &mut watch::Receiver<u64>,
    is_lost: &mut bool,
) -> Result<Infallible> {
    let mut feed = client.feed().await?;
    // What was asked of an earlier connection.
    if *asked.borrow() > 0 {
        asked.mark_changed();
    }
    loop {
        let live = tokio::select! {
            live = feed.next() => live?,
            Ok(()) = asked.changed() => {
                let number = *asked.borrow_and_update();
                feed.catch_up(number).await;
                continue;
            }
        };
        if mem::take(is_lost) {
            let _ = sender.send(Message::Connected(client.clone()));
        }
        if Store::is_news(&live) {
            let _ = sender.send(Message::Live(Box::new(live)));
        }
    }
}

async fn emulate(
    client: &Client,
    id: &SessionId,
    show: &(impl Fn(Result<Vec<Vec<Span>>>) + Sync),
) -> Result<()> {
    let (mut output, mut emulator) = (client.overlook(id).await?, Emulator::new(Size::default()));
    let (mut shown, mut due, mut is_behind, mut is_open) = (None, Instant::now(), false, true);
    while is_open {
        tokio::select! {
            biased;
            () = sleep_until(due), if is_behind => {}
            bytes = output.next() => {
                (is_behind, is_open) = (true, bytes.is_some());
                emulator.follow(&bytes.unwrap_or_default());
                if is_open && Instant::now() < due {
                    continue;
                }
            }
        }
        let rows = emulator.styled_screen();
        if shown.replace(rows.clone()).as_ref() != Some(&rows) {
            show(Ok(rows));
        }
        (due, is_behind) = (Instant::now() + PREVIEW_PACE, false);
    }
    Ok(())
}
