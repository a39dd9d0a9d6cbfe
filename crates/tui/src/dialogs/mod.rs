//! A box over the screen: some text, and beneath it a form, a list of choices or nothing.

mod drawing;
mod form;
mod picker;
mod showing;

use std::sync::Arc;

use agentboard_client::Client;
use agentboard_model::{Error, Result};
use form::Form;
pub use form::{Draft, Field, Values};
pub use picker::Choice;
use picker::Picker;
use ratatui::text::Line;

use crate::{app::App, jobs::Job, list::Step, text, theme};

pub struct Dialog {
    pub title: String,
    /// Its title, less any name that may change.
    purpose: String,
    /// Tells it from others of its purpose.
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
        let (title, text, wrapped, note) =
            (Into::<String>::into(title), Vec::new(), (0, Vec::new()), Vec::new());
        Self {
            purpose: title.clone(),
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
        (self.purpose.clone(), self.subject.clone().unwrap_or_default())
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
        self.note = error.map_or(found.note, |error| vec![text::line(error.to_string(), theme::bad())]);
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
