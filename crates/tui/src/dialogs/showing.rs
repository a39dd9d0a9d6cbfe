//! The dialog that is open: its draft, its keys and its lookups.

use std::sync::Arc;

use crossterm::event::{Event, MouseEventKind};

use super::{Body, Dialog, Found, Outcome};
use crate::{
    app::{App, Target},
    canvas::Click,
    list::Step,
    text, theme,
};

impl App {
    /// For the row that the cursor is on, unless it is about none.
    pub fn open(&mut self, mut dialog: Dialog) {
        self.close_dialog();
        let target = self.target();
        dialog.subject.get_or_insert_with(|| match &target {
            Some(Target::Session(session)) => session.id.to_string(),
            Some(Target::Task(task)) => format!("{} {}", task.project, task.fields.id),
            _ => String::new(),
        });
        // A model may rename the session at any time.
        if let Some(Target::Session(session)) = &target {
            dialog.purpose = without_name(&dialog.title, &session.title).into();
        }
        if let (Some(draft), Body::Form(form)) = (self.drafts.get(&dialog.name()), &mut dialog.body)
            && let Some(present) = form.resume(draft)
        {
            dialog.text.push(text::line(
                "It has changed since you began. Your draft would replace this:",
                theme::needs_you(),
            ));
            dialog.text.extend(text::lines(&present, theme::dim()));
        }
        self.dialog = Some(dialog);
    }

    /// What was written in it is there again when it is next opened.
    pub fn close_dialog(&mut self) {
        let Some(dialog) = self.dialog.take() else { return };
        if let Body::Form(form) = &dialog.body {
            match form.draft(&dialog.title) {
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

/// A title such as `Message to NAME` or `NAME asks`, without the name.
fn without_name<'a>(title: &'a str, name: &str) -> &'a str {
    title.strip_suffix(name).or(title.strip_prefix(name)).unwrap_or(title)
}
