//! What is around every screen: the tabs, warnings, a notice, and the keys that matter now.

use std::time::Instant;

use agentboard_model::Action;
use ratatui::{
    buffer::Buffer,
    layout::{Constraint, Layout, Margin, Rect},
    text::{Line, Span},
};

use super::{Screen, TABS, details};
use crate::{
    actions,
    app::{App, Target},
    canvas::{Canvas, Click},
    commands::Command::{self, *},
    text, theme,
};

const SMALLEST: (u16, u16) = (40, 12);
/// From this width on, details are beside a list and not beneath it.
const WIDE: u16 = 110;

pub fn draw(app: &mut App, buffer: &mut Buffer) {
    let (area, shown_before) = (buffer.area, app.shown_request.take());
    let mut canvas = Canvas { buffer, clicks: Vec::new() };
    app.is_too_small = area.width < SMALLEST.0 || area.height < SMALLEST.1;
    if app.is_too_small {
        canvas
            .wrapped(area, &[text::line("Too small. Make the terminal larger. Ctrl+C quits.", theme::PLAIN)]);
        return;
    }
    let margin = Margin::new(1, 0);
    let notice: Vec<_> =
        notice(app).iter().flat_map(|line| text::wrap(line, area.width - 2)).take(3).collect();
    let warning: Vec<_> =
        warning(app).iter().flat_map(|line| text::wrap(line, area.width - 2)).take(2).collect();
    let rows = |lines: &[Line]| Constraint::Length(lines.len() as u16);
    let one = Constraint::Length(1);
    let [top, above, rule, body, low_rule, below, bottom] =
        Layout::vertical([one, rows(&warning), one, Constraint::Fill(1), one, rows(&notice), one])
            .areas(area);
    tabs(app, &mut canvas, top.inner(margin));
    canvas.lines(above.inner(margin), warning);
    canvas.rule(rule);
    canvas.rule(low_rule);
    canvas.lines(below.inner(margin), notice);
    if app.store.is_loaded {
        screen(app, &mut canvas, body);
    }
    match &mut app.dialog {
        Some(dialog) => {
            canvas.buffer.set_style(body, theme::rule().not_bold());
            dialog.draw(&mut canvas, body.union(rule).union(low_rule));
            app.shown_request = None;
        }
        None => hints(app, &mut canvas, bottom.inner(margin)),
    }
    if let Some(before) =
        shown_before.filter(|(id, _)| app.shown_request.as_ref().is_some_and(|now| now.0 == *id))
    {
        app.shown_request = Some(before);
    }
    app.clicks = canvas.clicks;
}

fn screen(app: &mut App, canvas: &mut Canvas, area: Rect) {
    let target = app.target();
    let (list, rest) = match (&mut app.review, app.tab, &target) {
        (Some(review), ..) => return review.draw(canvas, area),
        (_, Screen::Board, _) => {
            let key = app.key_for(New);
            return app.board.draw(canvas, area, &app.store, &key);
        }
        (_, _, None) => {
            canvas.wrapped(area.inner(Margin::new(2, 1)), &nothing(app));
            return;
        }
        (_, Screen::Inbox, _) => split(canvas, area, app.inbox.list.rows.len() * 2),
        _ => split(canvas, area, app.tree.list.rows.len()),
    };
    match app.tab {
        Screen::Inbox => app.inbox.draw(canvas, list, &app.store),
        _ => app.tree.draw(canvas, list, &app.store),
    }
    let whole = target.and_then(|target| details::draw(app, canvas, rest, &target));
    app.shown_request = whole.map(|id| (id, Instant::now()));
}

/// The areas of a list of so many lines, and of the details.
fn split(canvas: &mut Canvas, area: Rect, lines: usize) -> (Rect, Rect) {
    if area.width < WIDE {
        let height = lines.max(4).min(usize::from(area.height) * 9 / 20) as u16;
        let [list, rest] = Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).areas(area);
        return (list, canvas.rule(rest).inner(Margin::new(1, 0)));
    }
    let widths =
        [Constraint::Length((area.width * 3 / 10).clamp(38, 60)), Constraint::Length(1), Constraint::Fill(1)];
    let [list, between, rest] = Layout::horizontal(widths).areas(area);
    canvas.lines(between, std::iter::repeat(Line::styled("│", theme::rule())));
    (list, rest.inner(Margin::new(1, 0)))
}

fn nothing(app: &App) -> Vec<Line<'static>> {
    let key = |command| app.key_for(command);
    let (what, next) = match app.tab {
        Screen::Inbox => ("Nothing needs you.", "Requests, questions and finished work come here.".into()),
        _ if app.tree.filter.is_some() => {
            ("No session is like that.", format!("{} shows all.", key(ShowAll)))
        }
        _ => (
            "No sessions yet.",
            format!(
                "{} starts an agent or a shell. {} adds a task, which an agent does by itself.",
                key(New),
                key(NewTask)
            ),
        ),
    };
    vec![text::line(what, theme::BOLD), text::line(next, theme::dim())]
}

fn tabs(app: &App, canvas: &mut Canvas, area: Rect) {
    let tab = |(screen, command): (Screen, Command)| {
        let name = match screen {
            Screen::Sessions if let Some(filter) = app.tree.filter => format!("Sessions: {filter}"),
            Screen::Board if app.board.shows_archive => "Board: archived".into(),
            other => other.to_string(),
        };
        let style = if screen == app.tab { theme::accent().bold().underlined() } else { theme::dim() };
        (Span::styled(name, style).into(), command)
    };
    let rest = canvas.buttons(area, TABS.into_iter().zip([Sessions, Inbox, Board]).map(tab));
    if app.store.is_loaded && app.store.lost.is_none() {
        let tally = app.store.tally();
        let style = if tally.needs_you + tally.unseen > 0 { theme::needs_you() } else { theme::dim() };
        canvas.lines(rest, [text::spread("", Span::styled(tally.to_string(), style), rest.width)]);
        canvas.clicks.push((rest, Click::Run(NextNeed)));
    }
}

fn warning(app: &App) -> Option<Line<'static>> {
    if let Some(error) = &app.store.lost {
        let next = format!(
            "Agents keep running, and this may be out of date. {} starts it.",
            app.key_for(Reconnect)
        );
        return Some(text::line(format!("{} {next}", error.message), theme::bad()));
    }
    let queue = app.store.queue.as_ref().and_then(|queue| match (queue.paused, queue.enabled) {
        (true, _) => Some("All work is paused. `agentboard queue` says how to go on.".into()),
        (_, false) if queue.queued > 0 => {
            Some("The queue is off. `agentboard queue on` starts what waits.".into())
        }
        _ => queue.reason.clone(),
    });
    let all: Vec<String> = (app.keymap.mistakes.iter().cloned())
        .chain(app.store.warnings.iter().map(ToString::to_string))
        .chain(app.store.budgets.iter().filter_map(|budget| budget.notice.clone()))
        .chain(queue)
        .chain(app.store.updates.newer.as_ref().map(ToString::to_string))
        .collect();
    let more = if all.len() > 1 { format!("(1 of {}) ", all.len()) } else { String::new() };
    Some(text::line(format!("{more}{}", all.first()?), theme::needs_you()))
}

fn notice(app: &App) -> Option<Line<'static>> {
    if app.held.as_ref().is_some_and(|held| held.is_noticeable()) {
        return Some(text::line("One moment… Ctrl+C stops waiting.", theme::dim()));
    }
    app.notice.as_ref().map(|(style, notice)| text::line(notice, *style))
}

fn hints(app: &App, canvas: &mut Canvas, area: Rect) {
    let has_comments =
        app.review.as_ref().is_some_and(|it| app.comments.get(&it.name).is_some_and(|it| !it.is_empty()));
    let open = match app.target() {
        Some(Target::Session(session)) if session.exit.is_some() && session.task.is_some() => "why it ended",
        Some(Target::Session(session)) if session.exit.is_some() => "resume",
        Some(Target::Session(_)) => "attach",
        Some(Target::Group(_)) => "fold",
        Some(Target::Account(account)) if account.is_signed_out() => "sign in",
        Some(Target::Account(_)) => "try again",
        Some(Target::Flow(_)) => "dismiss",
        _ => "open",
    };
    let accepts = app.task().is_some_and(|task| task.actions.contains(&Action::Accept));
    let allow = if accepts { "accept" } else { "approve" };
    let wanted: &[(Command, &str)] = match app.screen() {
        Screen::Sessions => &[
            (Allow, allow),
            (Deny, "deny"),
            (Open, open),
            (NextNeed, "next"),
            (Restore, "restore"),
            (New, "new"),
            (Search, "find"),
            (Reply, "message"),
            (Review, "review"),
            (Fork, "fork"),
            (Delete, "delete"),
            (Inbox, "inbox"),
            (Board, "board"),
        ],
        Screen::Inbox => &[
            (Allow, allow),
            (Deny, "deny"),
            (Open, open),
            (Merge, "merge"),
            (Reply, "reply"),
            (Restart, "retry"),
            (Attach, "attach"),
            (Back, "back"),
        ],
        Screen::Board => &[
            (New, "new"),
            (Open, open),
            (Allow, allow),
            (Queue, "queue"),
            (Merge, "merge"),
            (Move, "move"),
            (Search, "find"),
            (Project, "project"),
            (Back, "back"),
        ],
        Screen::Review => &[
            (Allow, allow),
            (Comment, "comment"),
            (Reply, if has_comments { "send comments" } else { "reply" }),
            (Merge, "merge"),
            (Back, "back"),
            (Right, "next file"),
            (Attach, "attach"),
        ],
    };
    let button = |(command, word): &(Command, &str)| {
        let key =
            app.keymap.label(app.screen(), *command).filter(|_| actions::plan(app, *command, 0).is_some())?;
        Some((
            Line::from(vec![text::span(key, theme::BOLD), Span::styled(format!(" {word}"), theme::dim())]),
            *command,
        ))
    };
    let always: Vec<_> = [(Menu, "more"), (Help, "help")].iter().filter_map(button).collect();
    let width = always.iter().map(|(label, _)| label.width() as u16 + 2).sum::<u16>().saturating_sub(2);
    let [left, right] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(width)]).spacing(2).areas(area);
    canvas.buttons(left, wanted.iter().filter_map(button));
    canvas.buttons(right, always);
}
