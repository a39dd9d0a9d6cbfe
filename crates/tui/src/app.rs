//! The app's state, and what each message does to it.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::Instant,
};

use agentboard_client::Store;
use agentboard_config::{ConfigFile, Home};
use agentboard_model::{
    Account, ApprovalId, Error, Group, Session, Task, TaskName, flow::Flow, review::LineComment,
};
use ratatui::{layout::Rect, style::Style};

use crate::{
    actions::visiting::Visit,
    background::{Background, Message},
    canvas::Click,
    commands::Command,
    dialogs::{Dialog, Draft},
    jobs::{Held, Job},
    keymap::Keymap,
    screens::{Screen, board::Board, inbox::Inbox, preview::Preview, review::Review, tree::Tree},
    theme,
};

/// Something to do to the app, later.
pub type Deed = Box<dyn FnOnce(&mut App) + Send>;

pub struct App {
    pub background: Background,
    pub store: Store,
    pub keymap: Keymap,
    pub mouse: bool,

    /// The tab. A review lies over it.
    pub tab: Screen,
    pub tree: Tree,
    pub inbox: Inbox,
    pub board: Board,
    pub review: Option<Review>,
    pub preview: Preview,
    pub dialog: Option<Dialog>,
    /// It stays until the next key.
    pub notice: Option<(Style, String)>,

    /// Comments on lines that have not been sent.
    pub comments: HashMap<TaskName, Vec<LineComment>>,
    /// What was written in a form that was then left.
    pub drafts: HashMap<(String, String), Draft>,
    /// The ways back, the latest last.
    pub undo: Vec<Box<dyn Fn() -> Job>>,

    /// A key that may be the first of two, and until when.
    pub first_key: Option<(String, Instant)>,
    pub held: Option<Held>,
    /// What is to follow calls, each once the store has caught up to that number.
    pub due: VecDeque<(u64, Deed)>,
    /// Of the last frame.
    pub clicks: Vec<(Rect, Click)>,
    pub is_too_small: bool,
    /// The request that the last frame showed whole, and since when it has been shown.
    pub shown_request: Option<(ApprovalId, Instant)>,

    pub visit: Option<Visit>,
    pub is_done: bool,
}

/// What the cursor is on.
#[derive(Clone)]
pub enum Target {
    Session(Arc<Session>),
    Group(Group),
    Task(Arc<Task>),
    Account(Account),
    Flow(Arc<Flow>),
}

impl App {
    pub fn new(background: Background, project: Option<String>) -> Self {
        Self {
            background,
            store: Store::default(),
            keymap: Keymap::default(),
            mouse: true,
            tab: if project.is_some() { Screen::Board } else { Screen::Sessions },
            tree: Tree::remembered(),
            inbox: Inbox::default(),
            board: Board::of(project),
            review: None,
            preview: Preview::default(),
            dialog: None,
            notice: None,
            comments: HashMap::new(),
            drafts: HashMap::new(),
            undo: Vec::new(),
            first_key: None,
            held: None,
            due: VecDeque::new(),
            clicks: Vec::new(),
            is_too_small: false,
            shown_request: None,
            visit: None,
            is_done: false,
        }
    }

    /// Only while no keys are read. A mistake in the file is the daemon's to tell of.
    pub fn read_settings(&mut self) {
        if let Ok(file) = Home::locate().and_then(|home| ConfigFile::open(home.config())) {
            let settings = &file.settings().tui;
            (self.keymap, self.mouse) = (Keymap::new(&settings.keys), settings.mouse);
            theme::choose(settings.theme);
        }
    }

    pub fn take(&mut self, message: Message) {
        match message {
            _ if self.is_done => {}
            Message::Input(event) => self.input(event),
            Message::Deadline => {}
            Message::Interrupt | Message::End => self.is_done = true,
            Message::Connected(client) => self.background.client = client,
            Message::Continued => self.visit = Some(Visit::Over),
            Message::Live(live) => {
                self.store.take(*live);
                self.comments.retain(|name, _| self.store.tasks.get(name).is_none_or(|task| !task.finished));
            }
            Message::Lost(error) => self.store.lost = Some(error),
            Message::Preview(id, rows) => return self.preview.take(id, rows),
            Message::Done(deed) => deed(self),
        }
        self.arrange();
        self.conclude_calls();
        self.press_held_keys();
        self.look_up();
        self.refresh_review();
    }

    pub fn arrange(&mut self) {
        match self.tab {
            Screen::Inbox => self.inbox.arrange(&self.store),
            Screen::Board => self.board.arrange(&self.store),
            _ => self.tree.arrange(&self.store),
        }
    }

    pub fn screen(&self) -> Screen {
        if self.review.is_some() { Screen::Review } else { self.tab }
    }

    pub fn show(&mut self, tab: Screen) {
        (self.tab, self.review) = (tab, None);
        self.arrange();
    }

    pub fn target(&self) -> Option<Target> {
        match (&self.review, self.tab) {
            (Some(review), _) => self.store.tasks.get(&review.name).cloned().map(Target::Task),
            (_, Screen::Inbox) => self.inbox.target(&self.store),
            (_, Screen::Board) => {
                self.board.current().and_then(|it| self.store.tasks.get(it)).cloned().map(Target::Task)
            }
            _ => self.tree.target(&self.store),
        }
    }

    /// The one that the cursor is on, or that of its task.
    pub fn session(&self) -> Option<Arc<Session>> {
        match self.target()? {
            Target::Session(session) => Some(session),
            Target::Task(task) => self.store.session_of(&task),
            _ => None,
        }
    }

    /// The one that the cursor is on, or that of its session.
    pub fn task(&self) -> Option<Arc<Task>> {
        match self.target()? {
            Target::Task(task) => Some(task),
            Target::Session(session) => self.store.task_of(&session),
            _ => None,
        }
    }

    pub fn watch_selection(&mut self) {
        let is_shown = matches!(self.screen(), Screen::Sessions | Screen::Inbox) && self.store.lost.is_none();
        self.preview.watch(self.session().filter(|_| is_shown).as_deref(), &mut self.background);
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some((theme::PLAIN, text.into()));
    }

    pub fn fail(&mut self, error: &Error) {
        self.notice = Some((theme::bad(), error.to_string()));
    }

    /// How to run a command, for a sentence: its key, or else the menu.
    pub fn key_for(&self, command: Command) -> String {
        self.keymap.label(self.screen(), command).unwrap_or("The menu".into())
    }
}
