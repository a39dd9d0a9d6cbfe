//! Switching MCP servers and skills: first where, then which.

use agentboard_client::Client;
use agentboard_model::{McpServer, Result, Skill, Switched, Toggle, group, text::counted};

use crate::{
    app::App,
    dialogs::{Choice, Dialog, Field},
    jobs::Job,
};

/// One server or skill, in one place.
#[derive(Clone)]
struct Switch {
    name: String,
    is_on: bool,
    detail: String,
}

struct Kind {
    title: &'static str,
    if_none: &'static str,
    list: fn(&Client, &Toggle) -> Result<Vec<Switch>>,
    switch: fn(&Client, &str, &Toggle) -> Result<Switched>,
}

const SERVERS: Kind = Kind {
    title: "MCP servers",
    if_none: "No MCP server is declared. `agentboard mcp add` declares one.",
    list: |client, place| {
        let switch = |server: McpServer| {
            let is_on =
                server.session.as_ref().map(|it| it.on).or(holds(place, &server.projects, &server.groups));
            let source = server.session.as_ref().filter(|it| it.on).map(|it| format!("by {}", it.source));
            let elsewhere = (server.everywhere && is_on.is_some()).then(|| "on in every session".into());
            let detail =
                server.problem.or(source).or(elsewhere).or(server.url).unwrap_or(server.command.join(" "));
            Switch { name: server.name, is_on: is_on.unwrap_or(server.everywhere), detail }
        };
        Ok(client.mcp_servers(place.session.as_ref())?.into_iter().map(switch).collect())
    },
    switch: Client::switch_mcp_server,
};

const SKILLS: Kind = Kind {
    title: "Skills",
    if_none: "The pool has no skills. `agentboard skill add` copies one in.",
    list: |client, place| {
        let switch = |skill: Skill| Switch {
            is_on: holds(place, &skill.projects, &skill.groups) == Some(true),
            name: skill.name,
            detail: skill.description,
        };
        Ok(client.skills()?.into_iter().map(switch).collect())
    },
    switch: Client::switch_skill,
};

/// None for a place that is neither a project nor a group.
fn holds(place: &Toggle, projects: &[String], groups: &[String]) -> Option<bool> {
    let in_group =
        place.group.as_ref().map(|name| groups.iter().any(|it| group::key(it) == group::key(name)));
    in_group.or(place.project.as_ref().map(|slug| projects.contains(slug)))
}

pub fn servers(app: &mut App) {
    let own = app
        .session()
        .map(|it| (it.title.clone(), Toggle { session: Some(it.id.clone()), ..Toggle::default() }));
    let places =
        own.into_iter().chain(shared_places(app)).chain([("every session".into(), Toggle::default())]);
    ask_where(app, &SERVERS, places.collect());
}

pub fn skills(app: &mut App) {
    match shared_places(app) {
        places if places.is_empty() => {
            app.say("Skills are attached to a group or a project. Go to a session that is in one.")
        }
        places => ask_where(app, &SKILLS, places),
    }
}

fn shared_places(app: &App) -> Vec<(String, Toggle)> {
    let group = app
        .tree
        .group()
        .map(|name| (format!("the group {name}"), Toggle { group: Some(name), ..Toggle::default() }));
    let project = app.session().and_then(|it| it.project.clone());
    let project = project
        .map(|slug| (format!("the project {slug}"), Toggle { project: Some(slug), ..Toggle::default() }));
    group.into_iter().chain(project).collect()
}

fn ask_where(app: &mut App, kind: &'static Kind, mut places: Vec<(String, Toggle)>) {
    if places.len() == 1 {
        return ask_which(app, kind, places.remove(0));
    }
    let choice = |place: (String, Toggle)| {
        Choice::new(format!("For {}", place.0), "", move |app| ask_which(app, kind, place))
    };
    app.open(Dialog::question(kind.title, places.into_iter().map(choice).collect()));
}

fn ask_which(app: &mut App, kind: &'static Kind, (name, place): (String, Toggle)) {
    let asked = place.clone();
    app.start(Job::new(
        move |client| (kind.list)(client, &asked),
        move |app, switches| {
            if switches.is_empty() {
                return app.say(kind.if_none);
            }
            let fields = switches.iter().map(|it| Field::switch(&it.name, it.is_on, &it.detail)).collect();
            app.open(Dialog::form(format!("{} for {name}", kind.title), fields, move |values| {
                let changed = (0..)
                    .zip(&switches)
                    .filter(|(at, it)| values.is_on(*at) != it.is_on)
                    .map(|(_, it)| it.clone());
                let (changed, place) = (changed.collect::<Vec<_>>(), place.clone());
                Job::saying(move |client| switch_all(client, kind, &changed, &place))
            }));
        },
    ));
}

/// A session restarts once, after the last.
fn switch_all(client: &Client, kind: &Kind, changed: &[Switch], place: &Toggle) -> Result<String> {
    let (mut said, mut last) = (
        vec![if changed.is_empty() { "Nothing has changed." } else { "Saved." }.to_owned()],
        Switched::default(),
    );
    for (number, Switch { name, is_on, .. }) in (1..).zip(changed) {
        last = (kind.switch)(
            client,
            name,
            &Toggle { on: !is_on, restart: number == changed.len(), ..place.clone() },
        )?;
        said.append(&mut last.notes);
    }
    let count = |sessions: &[_]| (!sessions.is_empty()).then(|| counted(sessions.len(), "session"));
    said.extend(count(&last.restarted).map(|it| format!("Restarted {it}, with the conversation kept.")));
    said.extend(count(&last.behind).map(|it| format!("{it} will get it at the next restart.")));
    Ok(said.join(" "))
}
