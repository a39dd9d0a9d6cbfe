//! Colours for a light and a dark terminal, and the marks of states. No meaning rests on colour alone.

use std::sync::atomic::{AtomicBool, Ordering};

use agentboard_model::Theme;
use agentboard_model::{Attention, Phase, Session, State, Task};
use ratatui::{
    style::{Color, Style},
    text::Span,
};
use terminal_colorsaurus::{QueryOptions, ThemeMode, theme_mode};

static IS_LIGHT: AtomicBool = AtomicBool::new(false);

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();

/// It may ask the terminal, so nothing else may be reading keys.
pub fn choose(theme: Theme) {
    let is_light = match theme {
        Theme::Automatic => matches!(theme_mode(QueryOptions::default()), Ok(ThemeMode::Light)),
        chosen => chosen == Theme::Light,
    };
    IS_LIGHT.store(is_light, Ordering::Relaxed);
}

/// From the part of the palette that is the same in every terminal.
fn colour(on_dark: u8, on_light: u8) -> Color {
    Color::Indexed(if IS_LIGHT.load(Ordering::Relaxed) { on_light } else { on_dark })
}

pub fn dim() -> Style {
    PLAIN.fg(colour(247, 241))
}

pub fn rule() -> Style {
    PLAIN.fg(colour(240, 249))
}

pub fn accent() -> Style {
    PLAIN.fg(colour(75, 26))
}

pub fn needs_you() -> Style {
    PLAIN.fg(colour(214, 130))
}

pub fn good() -> Style {
    PLAIN.fg(colour(114, 28))
}

pub fn bad() -> Style {
    PLAIN.fg(colour(203, 160))
}

pub fn selected() -> Style {
    PLAIN.bg(colour(237, 254))
}

/// Programs are told that their background is dark, and pick their colours for that.
pub fn preview() -> Style {
    if IS_LIGHT.load(Ordering::Relaxed) {
        PLAIN.fg(Color::Indexed(253)).bg(Color::Indexed(234))
    } else {
        PLAIN
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Mark {
    /// For a person, or to be looked at.
    Waiting,
    Failed,
    Working,
    Queued,
    Idle,
    Stopped,
    Done,
}

impl Mark {
    /// A task's session waits when its task does.
    pub fn shown(store: &agentboard_client::Store, session: &Session) -> Self {
        let task = store
            .task_of(session)
            .filter(|it| it.run.as_ref().and_then(|run| run.session.as_ref()) == Some(&session.id));
        task.and_then(|task| task.attention).map_or(Self::of_session(session), Self::of_attention)
    }

    pub fn of_session(session: &Session) -> Self {
        match session.state {
            State::Waiting => Self::Waiting,
            State::Limited | State::Unreachable => Self::Failed,
            State::Starting | State::Working if session.attention.is_none() => Self::Working,
            _ if session.failed => Self::Failed,
            _ if session.unseen || session.attention.is_some() => Self::Waiting,
            State::Exited => Self::Stopped,
            _ => Self::Idle,
        }
    }

    pub fn of_task(task: &Task) -> Self {
        match (task.attention, task.run.as_ref().map(|run| run.phase)) {
            (Some(attention), _) => Self::of_attention(attention),
            _ if task.finished => Self::Done,
            _ if task.run.as_ref().is_some_and(|run| run.unreachable) => Self::Failed,
            (_, Some(Phase::Queued)) => Self::Queued,
            (_, Some(phase)) if phase.is_underway() => Self::Working,
            (_, Some(Phase::Stopped | Phase::Discarded)) => Self::Stopped,
            _ => Self::Idle,
        }
    }

    pub fn of_attention(attention: Attention) -> Self {
        if attention == Attention::Failed { Self::Failed } else { Self::Waiting }
    }

    pub fn span(self) -> Span<'static> {
        match self {
            Self::Waiting => Span::styled("◐ ", needs_you()),
            Self::Failed => Span::styled("✕ ", bad()),
            Self::Working => Span::styled("● ", accent()),
            Self::Queued => Span::styled("◌ ", dim()),
            Self::Idle => Span::styled("○ ", PLAIN),
            Self::Stopped => Span::styled("■ ", dim()),
            Self::Done => Span::styled("✓ ", good()),
        }
    }
}
