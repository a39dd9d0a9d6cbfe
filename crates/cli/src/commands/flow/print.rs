use agentboard_model::{
    Time,
    flow::{
        Flow, FlowFile, FlowProblem, FlowRun, FlowRunRow, FlowState, StepState, TriggerKind,
        explain::FlowExplanation, templates::FlowTemplate,
    },
};
use anstyle::Style;

use crate::output::{self, BAD, BOLD, DIM, GOOD, NEEDS_YOU, PLAIN, WORKING};

pub fn table(flows: &[Flow]) {
    if flows.is_empty() {
        return output::hint("There is no flow yet. `agentboard flow templates` lists some to start from.");
    }
    let row = |flow: &Flow| {
        let (style, state, news) = standing(flow);
        [(BOLD, flow.name.clone()), (PLAIN, starts(flow)), (style, state), (PLAIN, news)]
    };
    output::table(["FLOW", "STARTS", "STATE", "NEWS"], flows.iter().map(row));
}

pub fn details(flow: &Flow, file: &FlowFile, url: &str) {
    let triggers = flow.definition.iter().flat_map(|it| &it.triggers);
    let hooks = triggers.filter(|(_, it)| matches!(it.kind, TriggerKind::Webhook | TriggerKind::Github));
    let hooks = hooks
        .map(|(id, _)| format!("{url}/api/hooks/{}/{id}", flow.name))
        .reduce(|all, more| format!("{all}\n{more}"));
    let (_, state, news) = standing(flow);
    output::fields(&[
        ("Flow", Some(flow.name.clone())),
        ("File", Some(file.path.clone())),
        ("Starts", flow.definition.as_ref().map(|_| starts(flow))),
        ("Next", flow.next.map(clock)),
        ("Webhook", hooks),
        ("State", Some(if flow.problems.is_empty() { format!("{state}. {news}") } else { state })),
    ]);
    output::section("Problems", &bullets(&flow.problems));
    output::section("Its file", &file.text);
}

pub fn explanation(FlowExplanation { happens, risks, advice }: &FlowExplanation, problems: &[FlowProblem]) {
    output::section("Why it cannot run", &bullets(problems));
    output::section("What will happen", &bullets(happens));
    output::section("What may fail", &bullets(risks));
    output::section("How to improve it", &bullets(advice));
}

pub fn templates(templates: &[FlowTemplate]) {
    let row = |it: &FlowTemplate| {
        [(BOLD, it.name.clone()), (PLAIN, it.definition.description.clone().unwrap_or_default())]
    };
    output::table(["TEMPLATE", "DOES"], templates.iter().map(row));
    output::hint("`agentboard flow add TEMPLATE` makes a flow of one.");
}

pub fn runs(runs: &[FlowRunRow]) {
    if runs.is_empty() {
        return output::hint("It has not run yet.");
    }
    let row = |it: &FlowRunRow| {
        [
            (BOLD, it.id.to_string()),
            (DIM, clock(it.created)),
            (style_of(it.state), it.state.to_string()),
            (PLAIN, it.cause.clone()),
            (PLAIN, it.reason.clone()),
        ]
    };
    output::table(["RUN", "TIME", "STATE", "CAUSE", "NEWS"], runs.iter().map(row));
}

pub fn run(FlowRun { row, definition, steps, woke, .. }: &FlowRun) {
    output::say(format!(
        "Run {} of {}: {}. {}, at {}.",
        row.id,
        row.flow,
        row.state,
        row.cause,
        clock(row.created)
    ));
    woke.iter().for_each(output::say);
    if steps.is_empty() || row.state == FlowState::Missed {
        if woke.is_none() {
            output::say(&row.reason);
        }
        return;
    }
    let line = |id: &String| {
        let style = match steps[id].state {
            StepState::Passed | StepState::Yes | StepState::No => GOOD,
            StepState::Failed | StepState::Unknown => BAD,
            StepState::Running => WORKING,
            _ => DIM,
        };
        [(BOLD, id.clone()), (style, steps[id].state.to_string()), (PLAIN, steps[id].line.clone())]
    };
    output::table(["STEP", "STATE", "NEWS"], definition.in_order().into_iter().map(|(id, _)| line(id)));
}

fn standing(flow: &Flow) -> (Style, String, String) {
    match (flow.problems.first(), &flow.trouble, &flow.latest) {
        (Some(problem), ..) => (BAD, "cannot run".into(), problem.to_string()),
        (_, _, Some(run)) if run.state.is_open() => (WORKING, run.state.to_string(), run.reason.clone()),
        (_, Some(trouble), _) => (NEEDS_YOU, "needs you".into(), trouble.text.clone()),
        (_, _, Some(run)) => {
            (style_of(run.state), run.state.to_string(), format!("At {}. {}", clock(run.created), run.reason))
        }
        _ => (DIM, "new".into(), "It has not run yet.".into()),
    }
}

fn starts(flow: &Flow) -> String {
    match &flow.definition {
        None => String::new(),
        Some(_) if flow.held => "held".into(),
        Some(definition) if !definition.is_enabled() => "off".into(),
        Some(_) if flow.starts.is_empty() => "by hand".into(),
        Some(_) => flow.starts.join("; "),
    }
}

fn style_of(state: FlowState) -> Style {
    match state {
        FlowState::Passed => GOOD,
        FlowState::Failed => BAD,
        FlowState::Running => WORKING,
        _ => DIM,
    }
}

fn bullets(items: &[impl ToString]) -> String {
    items.iter().map(|item| format!("- {}\n", item.to_string())).collect()
}

fn clock(time: Time) -> String {
    time.local_clock(Time::now())
}
