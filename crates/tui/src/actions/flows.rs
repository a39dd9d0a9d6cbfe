//! Running a flow, switching it on or off, and taking it out of the inbox.

use agentboard_model::{
    flow::{Flow, FlowChange},
    text::listed,
};

use super::{Deed, on};
use crate::{
    app::App,
    commands::Command,
    dialogs::{Choice, Dialog},
    jobs::Job,
    text, theme,
};

/// For its item in the inbox.
pub fn plan(command: Command, name: String) -> Option<Deed> {
    match command {
        Command::Open => on(name, |app, name| {
            change(app, name, FlowChange { dismiss: true, ..FlowChange::default() }, "is dismissed")
        }),
        Command::Restart => on(name, run),
        _ => None,
    }
}

pub fn list(app: &mut App) {
    let choice = |flow: &Flow| {
        let (own, starts) = (flow.clone(), listed(&flow.starts));
        let latest = flow.latest.as_ref().map(|run| format!("{}: {}", run.state, run.reason));
        let news = flow.trouble.as_ref().map(|it| it.text.clone()).or(latest);
        Choice::new(&flow.name, if is_on(flow) { starts } else { "off".into() }, move |app| offer(app, own))
            .with_line(news.unwrap_or("It has not run yet.".into()))
    };
    let hint = "There is no flow yet. `agentboard flow templates` lists some to start from.";
    app.open(match &app.store.flows[..] {
        [] => Dialog::page("Flows", vec![text::line(hint, theme::PLAIN)]),
        flows => Dialog::picker("Flows", flows.iter().map(choice).collect()),
    });
}

fn is_on(flow: &Flow) -> bool {
    !flow.held && flow.definition.as_ref().is_none_or(|it| it.is_enabled())
}

fn offer(app: &mut App, flow: Flow) {
    let (label, said) = if is_on(&flow) { ("Switch it off", "is off") } else { ("Switch it on", "is on") };
    let switch = FlowChange { enabled: Some(!is_on(&flow)), ..FlowChange::default() };
    let [first, second] = [(); 2].map(|()| flow.name.clone());
    let choices = vec![
        Choice::new("Run it", "", |app| run(app, first)).key("r"),
        Choice::new(label, "", move |app| change(app, second, switch, said)).key("s"),
    ];
    let description = flow.definition.and_then(|it| it.description).unwrap_or_default();
    app.open(Dialog::question(flow.name, choices).about(text::lines(&description, theme::PLAIN)));
}

fn run(app: &mut App, name: String) {
    app.start(Job::saying(move |client| {
        client.run_flow(&name, &Default::default()).map(|_| format!("Running {name}."))
    }));
}

fn change(app: &mut App, name: String, change: FlowChange, said: &'static str) {
    app.start(Job::saying(move |client| {
        client.change_flow(&name, &change).map(|_| format!("{name} {said}."))
    }));
}
