//! What there is to read: help, the menu, usage and a session's explanation.

use std::sync::Arc;

use agentboard_client::Store;
use agentboard_model::{
    Session, Time, Usage, Window,
    usage::{Overview, Recent, rounded},
};
use ratatui::{
    style::Style,
    text::{Line, Span},
};

use crate::{
    actions,
    app::App,
    commands::sections_of,
    dialogs::{Choice, Dialog},
    jobs::Job,
    text,
    theme::{self, Mark},
};

fn cell(text: impl AsRef<str>, width: u16, style: Style) -> Vec<Span<'static>> {
    text::spread(text::fit(text::line(text, style), width - 1), "", width).spans
}

pub fn help(app: &mut App) {
    let marks =
        [Mark::Working, Mark::Waiting, Mark::Idle, Mark::Failed, Mark::Stopped, Mark::Queued, Mark::Done];
    let mut lines =
        vec![Line::from_iter(marks.into_iter().flat_map(|mark| [mark.span(), format!("{mark}  ").into()]))];
    for section in sections_of(app.screen()) {
        lines.extend([Line::default(), text::line(section.heading, theme::BOLD)]);
        for (command, _, words) in section.commands {
            let keys = match &app.keymap.labels(app.screen(), *command)[..] {
                [first, _, _, _, .., last] => format!("{first}–{last}"),
                keys => keys[..keys.len().min(2)].join(" "),
            };
            let left = [cell(keys, 16, theme::accent()), vec![text::span(words, theme::PLAIN)]].concat();
            lines.push(text::spread(left, text::span(command.to_string(), theme::dim()), 74));
        }
    }
    let rebind =
        "The dim word is a command's name, for [tui.keys] in the settings. Other screens have other keys.";
    lines.extend([Line::default(), text::line(rebind, theme::dim())]);
    app.open(Dialog::page("Keys", lines));
}

pub fn menu(app: &mut App) {
    let commands = sections_of(app.screen()).flat_map(|section| section.commands);
    let choices = commands.filter(|it| !it.0.is_motion()).filter_map(|(command, _, words)| {
        let key = app.keymap.label(app.screen(), *command).unwrap_or_default();
        Some(Choice::new(*words, key, actions::plan(app, *command, 0)?))
    });
    app.open(Dialog::picker("What to do", choices.collect()));
}

pub fn usage(app: &mut App) {
    app.start(Job::new(
        |client| client.overview(None),
        |app, overview| app.open(Dialog::page("Usage", spending(&overview, &app.store))),
    ));
}

fn spending(overview: &Overview, store: &Store) -> Vec<Line<'static>> {
    let amount = |usage: &Usage| {
        if usage.tokens() == 0 {
            "–".into()
        } else {
            format!("{} {}", rounded(usage.tokens()), usage.cost())
        }
    };
    let row = |cells: [String; 4], style| Line::from_iter(cells.iter().flat_map(|it| cell(it, 18, style)));
    let mut lines = Vec::new();
    for (heading, rows) in [("Account", &overview.accounts), ("Project", &overview.projects)] {
        if !rows.is_empty() {
            lines.push(row([heading, "Today", "This week", "This month"].map(str::to_owned), theme::BOLD));
            lines.extend(rows.iter().map(|Recent { name, today, week, month, .. }| {
                let name = if name.is_empty() { "no project".into() } else { name.clone() };
                row([name, amount(today), amount(week), amount(month)], theme::PLAIN)
            }));
            lines.push(Line::default());
        }
    }
    for account in &store.accounts {
        let window = |it: &Window| {
            format!("{:.0}% full until {}", it.used * 100.0, it.resets.local_clock(Time::now()))
        };
        lines.extend(account.windows.iter().map(|it| text::labelled(&account.id, window(it))));
        lines.extend(account.parked.iter().map(|parked| text::line(&parked.reason, theme::bad())));
    }
    for budget in &store.budgets {
        let name = budget
            .subject
            .as_ref()
            .map_or(budget.name.clone(), |subject| format!("{} ({subject})", budget.name));
        lines.push(text::labelled("Budget", format!("{name} is {:.0}% used", budget.share * 100.0)));
    }
    lines.push(match overview.total.tokens() {
        0 => text::line("No agent's log shows any usage in the last year.", theme::PLAIN),
        _ => text::labelled("The last year", amount(&overview.total)),
    });
    lines.push(text::line(
        format!("Tokens, and an estimate at the API prices of {}.", overview.basis.prices_date),
        theme::dim(),
    ));
    lines
}

pub fn explain(app: &mut App, session: Arc<Session>) {
    let id = session.id.clone();
    app.start(Job::new(
        move |client| client.explain_session(&id),
        move |app, it| {
            let mut lines =
                vec![text::line(format!("{} {}", it.reason, it.because), theme::PLAIN), Line::default()];
            let settings = it.settings.iter().map(|it| {
                text::line(format!("{}: {} (from {})", it.name, it.value, it.source), theme::PLAIN)
            });
            lines.extend(settings.chain([text::labelled("Session", session.id.as_str())]));
            lines.extend(
                session.usage.iter().map(|usage| text::line(format!("Usage: {usage}"), theme::PLAIN)),
            );
            for witness in &it.witnesses {
                lines.extend([Line::default(), text::line(format!("From {}", witness.name), theme::BOLD)]);
                lines.extend(text::lines(&witness.saw, theme::PLAIN));
            }
            app.open(Dialog::page(&session.title, lines));
        },
    ));
}
