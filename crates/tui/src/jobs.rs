//! Calls to the daemon. One is over when the store shows what it did. Keys that are typed until then are kept,
//! so that they land where the user expects: in the form that it opens, or on the row that it makes.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use agentboard_client::Client;
use agentboard_model::{ErrorKind, Result};
use crossterm::event::Event;

use crate::{
    app::{App, Deed},
    commands::Command,
    dialogs::Dialog,
};

/// A call that takes longer is said to be under way.
const NOTICEABLE: Duration = Duration::from_millis(250);

type Work = Box<dyn FnOnce(&Client) -> Result<Deed> + Send>;

pub struct Job {
    work: Work,
    /// What is said while one goes on that may take minutes. It keeps no keys waiting.
    long: Option<String>,
}

pub struct Held {
    pub keys: VecDeque<Event>,
    /// The call that they wait for. None once it has answered.
    call: Option<Arc<Instant>>,
}

impl Job {
    pub fn new<T: Send + 'static>(
        work: impl FnOnce(&Client) -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut App, T) + Send + 'static,
    ) -> Self {
        let work =
            |client: &Client| work(client).map(|value| Box::new(|app: &mut App| then(app, value)) as Deed);
        Self { work: Box::new(work), long: None }
    }

    /// Its effect shows by itself.
    pub fn quiet<T>(work: impl FnOnce(&Client) -> Result<T> + Send + 'static) -> Self {
        Self::new(|client| work(client).map(drop), |_, ()| {})
    }

    pub fn saying(work: impl FnOnce(&Client) -> Result<String> + Send + 'static) -> Self {
        Self::new(work, App::say)
    }

    pub fn long(self, meanwhile: impl Into<String>) -> Self {
        Self { long: Some(meanwhile.into()), ..self }
    }
}

impl Held {
    pub fn is_noticeable(&self) -> bool {
        self.call.as_ref().is_some_and(|began| began.elapsed() >= NOTICEABLE)
    }
}

impl App {
    /// An open dialog stays until the job has succeeded, and shows why it did not.
    pub fn start(&mut self, Job { work, long }: Job) {
        let (call, form) = (Arc::new(Instant::now()), self.dialog.as_ref().map(Dialog::name));
        let is_long = long.is_some();
        if let Some(meanwhile) = long {
            self.close_dialog();
            self.say(meanwhile);
        } else {
            let keys = self.held.take().map(|held| held.keys).unwrap_or_default();
            self.held = Some(Held { keys, call: Some(call.clone()) });
        }
        self.background.spawn(move |client| {
            let outcome = work(client);
            let finish: Deed = Box::new(move |app| app.finish(&call, is_long, form, outcome));
            Box::new(|app| app.due.push_back((app.background.catch_up(), finish)))
        });
    }

    pub fn conclude_calls(&mut self) {
        while let Some((_, finish)) =
            self.due.pop_front_if(|(number, _)| *number <= self.store.caught_up || self.store.lost.is_some())
        {
            finish(self);
            self.arrange();
        }
    }

    fn finish(
        &mut self,
        call: &Arc<Instant>,
        is_long: bool,
        form: Option<(String, String)>,
        outcome: Result<Deed>,
    ) {
        let held =
            self.held.as_mut().filter(|held| held.call.as_ref().is_some_and(|it| Arc::ptr_eq(it, call)));
        let is_awaited = held.map(|held| held.call = None).is_some();
        match (outcome, self.dialog.as_mut().filter(|_| is_awaited)) {
            (Ok(then), _) => {
                self.dialog.take_if(|_| is_awaited);
                form.and_then(|form| self.drafts.remove(&form));
                // The user who stopped waiting is doing something else now.
                if is_awaited || is_long {
                    then(self);
                }
            }
            (Err(error), Some(dialog)) => {
                dialog.error = Some(error);
                self.held = None;
            }
            (Err(error), None) => {
                self.fail(&error);
                // A refusal may be the first word that the work has changed.
                self.review.iter_mut().for_each(|review| review.read_for = None);
                self.held.take_if(|_| is_awaited);
            }
        }
    }

    /// Presses the keys that were kept, until one starts another call.
    pub fn press_held_keys(&mut self) {
        while (self.store.is_loaded || self.store.lost.is_some())
            && self.visit.is_none()
            && !self.is_done
            && let Some(Held { mut keys, .. }) = self.held.take_if(|held| held.call.is_none())
            && let Some(event) = keys.pop_front()
        {
            self.input(event);
            self.arrange();
            self.held.get_or_insert(Held { keys: VecDeque::new(), call: None }).keys.extend(keys);
        }
        if self.first_key.as_ref().is_some_and(|(_, until)| Instant::now() >= *until) {
            self.press_first_key();
        }
    }

    /// Whether the key has to wait. So do those that come before the first frame.
    pub fn holds(&mut self, event: &Event) -> bool {
        if !self.store.is_loaded && self.store.lost.is_none() {
            self.held.get_or_insert(Held { keys: VecDeque::new(), call: None });
        }
        self.held.as_mut().map(|held| held.keys.push_back(event.clone())).is_some()
    }

    pub fn deadline(&self) -> Option<Instant> {
        let call =
            self.held.as_ref().filter(|held| !held.is_noticeable()).and_then(|held| held.call.as_ref());
        call.map(|began| **began + NOTICEABLE).or(self.first_key.as_ref().map(|(_, until)| *until))
    }

    /// Says what was done, and keeps the way back.
    pub fn offer_undo(&mut self, done: String, undo: impl Fn() -> Job + 'static) {
        self.say(format!("{done} {} undoes that.", self.key_for(Command::Undo)));
        self.undo.push(Box::new(undo));
    }

    /// One that the daemon never got can be tried again.
    pub fn undo_latest(&mut self) {
        let Some(undo) = self.undo.last() else { return };
        let Job { work, long } = undo();
        let work = move |client: &Client| {
            let then = match work(client) {
                Err(error) if error.kind == ErrorKind::Failed => return Err(error),
                outcome => outcome.unwrap_or_else(|error| Box::new(move |app| app.fail(&error))),
            };
            Ok(Box::new(|app: &mut App| {
                app.undo.pop();
                then(app);
            }) as Deed)
        };
        self.start(Job { work: Box::new(work), long });
    }
}
