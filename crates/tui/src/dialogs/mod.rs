//! A box over the screen: some text, and beneath it a form, a list of choices or nothing.

mod drawing;
mod form;
mod picker;

use std::sync::Arc;

use agentboard_client::Client;
use agentboard_model::{Error, Result};
use crossterm::event::{Event, MouseEventKind};
use form::Form;
pub use form::{Draft, Field, Values};
pub use picker::Choice;
use picker::Picker;
use ratatui::text::Line;

use crate::{
    app::{App, Target},
    canvas::Click,
    jobs::Job,
    list::Step,
    text, theme,
};

pub struct Dialog {
    pub title: String,
    /// Tells it from others of its title.
    subject: Option<String>,
    pub error: Option<Error>,
    text: Vec<Line<'static>>,
    /// The text at the width that it was last drawn in.
    wrapped: (u16, Vec<Line<'static>>),
    scroll: usize,
    page: usize,
    body: Body,
    lookup: Option<Lookup>,
    /// What the lookup had to say.
    note: Vec<Line<'static>>,
}

enum Body {
    Nothing,
    Form(Form),
    Picker(Box<Picker>),
}

/// Asks the daemon about what is being typed, one question at a time.
struct Lookup {
    find: Arc<Finder>,
    answered: Option<String>,
    is_asking: bool,
}

type Finder = dyn Fn(&Client, &str) -> Result<Found> + Send + Sync;

#[derive(Default)]
pub struct Found {
    pub note: Vec<Line<'static>>,
    pub choices: Vec<Choice>,
    /// Asking again would find more.
    pub is_partial: bool,
}

/// What a key did to a dialog's body.
enum Outcome {
    Stay,
    Submit(Job),
    Chosen(Choice),
}

impl Dialog {
    fn new(title: impl Into<String>, body: Body) -> Self {
        let (title, text, wrapped, note) = (title.into(), Vec::new(), (0, Vec::new()), Vec::new());
        Self {
            title,
            subject: None,
            error: None,
            text,
            wrapped,
            scroll: 0,
            page: 1,
            body,
            lookup: None,
            note,
        }
    }

    pub fn page(title: impl Into<String>, text: Vec<Line<'static>>) -> Self {
        Self::new(title, Body::Nothing).about(text)
    }

    pub fn form(
        title: impl Into<String>,
        fields: Vec<Field>,
        submit: impl Fn(Values) -> Job + 'static,
    ) -> Self {
        Self::new(title, Body::Form(Form::new(fields, Box::new(submit))))
    }

    /// Choices that typing narrows down.
    pub fn picker(title: impl Into<String>, choices: Vec<Choice>) -> Self {
        Self::new(title, Body::Picker(Picker::new(choices, true).into()))
    }

    /// A few choices, which may have keys of their own.
    pub fn question(title: impl Into<String>, choices: Vec<Choice>) -> Self {
        Self::new(title, Body::Picker(Picker::new(choices, false).into()))
    }

    pub fn confirm(
        title: impl Into<String>,
        verb: &str,
        then: impl FnOnce(&mut App) + Send + 'static,
    ) -> Self {
        Self::question(
            title,
            vec![Choice::new(verb, "", then).key("y"), Choice::new("Cancel", "", |_| {}).key("n")],
        )
    }

    pub fn about(self, text: Vec<Line<'static>>) -> Self {
        Self { text, ..self }
    }

    pub fn about_no_row(self) -> Self {
        Self { subject: Some(String::new()), ..self }
    }

    /// That under which its draft is kept.
    pub fn name(&self) -> (String, String) {
        (self.title.clone(), self.subject.clone().unwrap_or_default())
    }

    pub fn looking_up(self, find: impl Fn(&Client, &str) -> Result<Found> + Send + Sync + 'static) -> Self {
        Self { lookup: Some(Lookup { find: Arc::new(find), answered: None, is_asking: false }), ..self }
    }

    fn typed(&self) -> String {
        match &self.body {
            Body::Form(form) => form.writing(),
            Body::Picker(picker) => picker.query(),
            Body::Nothing => String::new(),
        }
    }

    fn found(&mut self, typed: String, found: Result<Found>) {
        let (found, error) =
            found.map_or_else(|error| (Found::default(), Some(error)), |found| (found, None));
        self.note = error.map_or(found.note, |error| vec![text::line(text::told(&error), theme::bad())]);
        if let Some(lookup) = &mut self.lookup {
            (lookup.is_asking, lookup.answered) = (false, Some(typed).filter(|_| !found.is_partial));
        }
        if let Body::Picker(picker) = &mut self.body {
            picker.replace(found.choices);
        }
    }

    fn step(&mut self, step: Step) {
        match (&mut self.body, step) {
            (Body::Picker(picker), step) if self.wrapped.1.len() <= self.page => picker.list.go(step),
            (_, Step::By(lines)) => self.scroll = self.scroll.saturating_add_signed(lines),
            (_, Step::Pages(pages)) => {
                self.scroll = self.scroll.saturating_add_signed(pages * self.page.cast_signed())
            }
            (_, Step::To(line)) => self.scroll = line,
        }
    }
}

impl App {
    /// For the row that the cursor is on, unless it is about none.
    pub fn open(&mut self, mut dialog: Dialog) {
        self.close_dialog();
        let subject = dialog.subject.get_or_insert_with(|| match self.target() {
            Some(Target::Session(session)) => session.id.to_string(),
            Some(Target::Task(task)) => format!("{} {}", task.project, task.fields.id),
            _ => String::new(),
        });
        if let (Body::Form(form), Some(draft)) =
            (&mut dialog.body, self.drafts.get(&(dialog.title.clone(), subject.clone())))
        {
            form.resume(draft);
        }
        self.dialog = Some(dialog);
    }

    /// What was written in it is there again when it is next opened.
    pub fn close_dialog(&mut self) {
        let Some(dialog) = self.dialog.take() else { return };
        if let Body::Form(form) = &dialog.body {
            match form.draft() {
                Some(draft) => self.drafts.insert(dialog.name(), draft),
                None => self.drafts.remove(&dialog.name()),
            };
        }
    }

    /// On a line of its own.
    pub fn paste(&mut self, text: &str) {
        let follows = !text.is_empty() && self.dialog.as_ref().is_some_and(|it| !it.typed().is_empty());
        self.input_to_dialog(&Event::Paste(format!("{}{text}", if follows { "\n" } else { "" })), None);
    }

    pub fn input_to_dialog(&mut self, event: &Event, key: Option<&str>) {
        let mouse = event.as_mouse_event();
        let press = mouse.filter(|it| matches!(it.kind, MouseEventKind::Down(_)));
        let click = press.and_then(|it| self.clicked(it));
        let Some(dialog) = &mut self.dialog else { return };
        let is_page = matches!(dialog.body, Body::Nothing);
        let step = match (key, mouse.map(|it| it.kind)) {
            (Some("esc" | "ctrl+c"), _) => return self.close_dialog(),
            (Some("q" | "enter" | "?" | "$"), _) if is_page => return self.close_dialog(),
            _ if is_page && press.is_some() => return self.close_dialog(),
            (_, Some(MouseEventKind::ScrollDown)) => Some(Step::By(1)),
            (_, Some(MouseEventKind::ScrollUp)) => Some(Step::By(-1)),
            (Some("pagedown"), _) => Some(Step::Pages(1)),
            (Some("pageup"), _) => Some(Step::Pages(-1)),
            (Some("j" | "down"), _) if is_page => Some(Step::By(1)),
            (Some("k" | "up"), _) if is_page => Some(Step::By(-1)),
            (Some("space" | "ctrl+d"), _) if is_page => Some(Step::Pages(1)),
            (Some("ctrl+u"), _) if is_page => Some(Step::Pages(-1)),
            _ => None,
        };
        let row = if let Some(Click::Row(row)) = click { Some(row) } else { None };
        // A choice from an earlier search is not the one that was meant.
        let is_stale = dialog
            .lookup
            .as_ref()
            .is_some_and(|it| it.answered.as_ref().is_some_and(|it| *it != dialog.typed()));
        let outcome = match (step, &mut dialog.body) {
            (Some(step), _) => return dialog.step(step),
            (_, Body::Form(form)) => form.input(event, key, row),
            (_, Body::Picker(_)) if is_stale && key == Some("enter") => Outcome::Stay,
            (_, Body::Picker(picker)) => picker.input(event, key, row, dialog.lookup.is_none()),
            (_, Body::Nothing) => Outcome::Stay,
        };
        match outcome {
            Outcome::Stay => {}
            Outcome::Submit(job) => {
                dialog.error = None;
                self.start(job);
            }
            Outcome::Chosen(choice) => {
                self.dialog = None;
                (choice.deed)(self);
            }
        }
    }

    pub fn look_up(&mut self) {
        let Some(dialog) = &mut self.dialog else { return };
        let typed = dialog.typed();
        let Some(lookup) =
            dialog.lookup.as_mut().filter(|it| !it.is_asking && it.answered.as_ref() != Some(&typed))
        else {
            return;
        };
        lookup.is_asking = true;
        let find = lookup.find.clone();
        self.background.spawn(move |client| {
            let found = if typed.trim().is_empty() { Ok(Found::default()) } else { find(client, &typed) };
            Box::new(move |app| {
                let is_same = |dialog: &&mut Dialog| {
                    dialog.lookup.as_ref().is_some_and(|it| Arc::ptr_eq(&it.find, &find))
                };
                if let Some(dialog) = app.dialog.as_mut().filter(is_same) {
                    dialog.found(typed, found);
                }
            })
        });
    }
}
