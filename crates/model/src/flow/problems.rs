//! Everything that keeps a flow from running.

use serde_json::json;

use super::{
    CHECK_VARIABLE, CHECKOUT, FlowDefinition, FlowProblem, FlowStep, FlowTrigger, Outlet, TriggerKind, edge,
    github_events, require_name, schedule::Schedule, steps::Placed,
};
use crate::{Time, calendar::Calendar, text::listed};

pub const MAX_NODES: usize = 100;

/// What a flow may name outside itself.
#[derive(Clone, Copy)]
pub enum Named {
    Project,
    /// The project that is meant where none is named.
    UsualProject,
    /// The check of this project, or with no name of the usual one.
    Check,
    Agent,
    Secret,
    Channel,
    /// A channel that a trigger of this kind can listen to.
    Source(TriggerKind),
    Conductor,
}

/// Says why a name cannot be used, in a sentence.
pub type Lookup<'a> = &'a dyn Fn(Named, &str) -> Option<String>;

struct Inspection<'a> {
    flow: &'a FlowDefinition,
    lookup: Lookup<'a>,
    at: Option<&'a String>,
    found: Vec<FlowProblem>,
}

pub fn of(flow: &FlowDefinition, lookup: Lookup) -> Vec<FlowProblem> {
    let mut inspection = Inspection { flow, lookup, at: None, found: Vec::new() };
    if flow.steps.len() + flow.triggers.len() > MAX_NODES {
        inspection.add("", format!("A flow has at most {MAX_NODES} steps and triggers."));
        return inspection.found;
    }
    inspection.whole();
    flow.triggers.iter().for_each(|(id, trigger)| inspection.trigger(id, trigger));
    flow.in_order().into_iter().for_each(|(id, step)| inspection.step(id, step));
    inspection.found
}

impl std::fmt::Display for FlowProblem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.at.iter().try_for_each(|at| write!(f, "{at}: "))?;
        f.write_str(&self.text)
    }
}

impl<'a> Inspection<'a> {
    fn add(&mut self, field: &str, text: impl Into<String>) {
        let field = (!field.is_empty()).then(|| field.into());
        self.found.push(FlowProblem { at: self.at.cloned(), field, text: text.into() });
    }

    fn look_up<'b>(&mut self, field: &str, what: Named, names: impl IntoIterator<Item = &'b String>) {
        let lookup = self.lookup;
        let given = names.into_iter().filter(|name| !name.trim().is_empty());
        given.filter_map(|name| lookup(what, name)).for_each(|text| self.add(field, text));
    }

    fn whole(&mut self) {
        let flow = self.flow;
        self.look_up("project", Named::Project, &flow.project);
        if flow.steps.is_empty()
            && flow.triggers.values().all(|it| it.conductor.is_none() && it.routes.is_empty())
        {
            self.add("", "It has no step, and wakes no conductor.");
        }
        for (key, _) in
            [("parallel", flow.parallel), ("limit", flow.limit)].iter().filter(|it| it.1 == Some(0))
        {
            self.add(key, format!("`{key}` is at least 1."));
        }
    }

    fn enter(&mut self, id: &'a String) {
        self.at = Some(id);
        match require_name("a step or a trigger", id) {
            Err(error) => self.add("", error.to_string()),
            Ok(()) if id == CHECKOUT => {
                self.add("", "That name stands for your own checkout. Choose another.")
            }
            Ok(()) => {}
        }
    }

    fn keys(
        &mut self,
        what: &str,
        given: serde_json::Value,
        (needed, optional): (&[&str], &[&str]),
        common: &[&str],
    ) {
        for key in needed
            .iter()
            .filter(|key| given[key].is_null() || given[key].as_str().is_some_and(|it| it.trim().is_empty()))
        {
            self.add(key, format!("It needs `{key}`."));
        }
        let allowed = [needed, optional, common].concat();
        for key in given.as_object().into_iter().flat_map(|it| it.keys()) {
            if !allowed.contains(&key.as_str()) && key != "kind" && key != "position" {
                self.add(key, format!("`{key}` is no field of {what}, which takes {}.", allowed.join(", ")));
            }
        }
    }

    fn trigger(&mut self, id: &'a String, trigger: &FlowTrigger) {
        self.enter(id);
        let kind = trigger.kind;
        self.keys(&format!("the trigger `{kind}`"), json!(trigger), kind.keys(), &["conductor", "routes"]);
        if self.flow.steps.contains_key(id) {
            self.add("", "A step has the same name.");
        }
        if trigger.minutes == Some(0) {
            self.add("minutes", "`minutes` is at least 1.");
        }
        let field = if kind == TriggerKind::Daily { "at" } else { "cron" };
        match Schedule::of(trigger, Calendar::local()) {
            Err(text) => self.add(field, text),
            Ok(Some(schedule)) if schedule.after(Time::now()).is_none() => {
                self.add(field, "That time never comes.")
            }
            Ok(_) => {}
        }
        for (name, meant) in trigger.events.iter().filter_map(|it| Some((it, github_events::meant(it)?))) {
            self.add("events", format!("GitHub sends no `{name:.60}`. Write `{meant:.60}`."));
        }
        if kind == TriggerKind::Issue && self.flow.project.is_none() {
            self.usual_project();
        }
        self.look_up("secret", Named::Secret, &trigger.secret);
        self.look_up("channel", Named::Source(kind), &trigger.channel);
        self.look_up("conductor", Named::Conductor, &trigger.conductor);
        self.look_up("routes", Named::Conductor, trigger.routes.values());
    }

    fn usual_project(&mut self) {
        if let Some(text) = (self.lookup)(Named::UsualProject, "") {
            self.add("project", text);
        }
    }

    fn step(&mut self, id: &'a String, step: &FlowStep) {
        self.enter(id);
        let (flow, kind) = (self.flow, step.kind);
        self.keys(&format!("the step `{kind}`"), json!(step), kind.keys(), &["after"]);
        step.after.iter().for_each(|entry| self.edge(entry));
        let before = flow.before(id);
        if before.contains(id.as_str()) {
            let cycle =
                Vec::from_iter(before.into_iter().filter(|other| flow.before(other).contains(id.as_str())));
            self.add("after", format!("It waits for itself, in the cycle of {}.", listed(&cycle)));
        }

        let agents = flow.agents_before(id);
        let within = step.within.as_ref().filter(|it| *it != CHECKOUT);
        for (key, other) in [("in", within), ("of", step.of.as_ref())] {
            if let Some(other) = other.filter(|other| !agents.contains(other)) {
                self.add(key, format!("`{other:.60}` is no Agent step that leads to this one."));
            }
        }
        let follows_task =
            !flow.triggers.is_empty() && flow.triggers.values().all(|it| it.kind == TriggerKind::Task);
        let has_project = step.project.is_some() || flow.project.is_some() || follows_task;
        if let Some((key, text)) = (kind.meaning().fault)(Placed { flow, id, step }) {
            self.add(key, text);
        }
        if kind.meaning().takes.contains(&"project") && !has_project {
            self.usual_project();
        }
        // An empty command would pass.
        if step.run.as_ref().is_some_and(|run| run.contains(CHECK_VARIABLE)) {
            let project = step.project.as_deref().or(flow.project.as_deref()).unwrap_or_default();
            (self.lookup)(Named::Check, project).into_iter().for_each(|text| self.add("run", text));
        }
        self.look_up("project", Named::Project, &step.project);
        self.look_up("agent", Named::Agent, &step.agent);
        self.look_up("secrets", Named::Secret, &step.secrets);
        self.look_up("channels", Named::Channel, &step.channels);
    }

    fn edge(&mut self, entry: &str) {
        let (from, outlet) = edge(entry);
        let outlets = match self.flow.steps.get(from) {
            Some(step) => step.kind.meaning().outlets,
            None if self.flow.triggers.contains_key(from) => &[Outlet::Done],
            None => {
                return self
                    .add("after", format!("It comes after `{from:.60}`, which is no step or trigger."));
            }
        };
        if outlet.is_none_or(|outlet| !outlets.contains(&outlet)) {
            let entries =
                outlets.iter().map(|it| format!("`{}`", format!("{from}.{it}").trim_end_matches('.')));
            self.add(
                "after",
                format!(
                    "It cannot come after `{entry:.70}`. Write {}.",
                    Vec::from_iter(entries).join(" or ")
                ),
            );
        }
    }
}
