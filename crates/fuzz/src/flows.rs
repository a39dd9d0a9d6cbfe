use std::collections::BTreeMap;

use agentboard_config::flows::{parse, written};
use agentboard_model::{
    Time,
    calendar::Calendar,
    flow::{FlowDefinition, StepState, explain, join, problems, schedule::Schedule, templates},
};
use serde_json::json;

use crate::Subject;

pub const SUBJECT: Subject = Subject { name: "flows", samples, check };

fn samples() -> Vec<String> {
    let cron = "triggers.often = { kind = 'cron', cron = '*/5 9-17 * * MON-FRI' }\nsteps.a = { kind = 'command', command = 'ls' }";
    templates::ALL.iter().map(|(.., text)| *text).chain([cron]).map(String::from).collect()
}

/// A file says what was saved into it, and a flow without problems comes to an end.
fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let Ok(flow) = parse(&text) else { return };
    let (.., other_text) = templates::ALL[0];
    let other = parse(other_text).expect("a template is a flow");
    for (text, flow) in [(&*text, &flow), ("", &flow), (other_text, &flow), (&text, &other)] {
        let saved = written(text, flow).expect("it was read before");
        assert_eq!(
            json!(parse(&saved).unwrap_or_else(|problem| panic!("{problem} in {saved}"))),
            json!(flow)
        );
    }
    explain::of(&flow, &explain::Circumstances { secrets: Vec::new(), has_channel: true, has_check: true });
    if problems::of(&flow, &|_, _| None).is_empty() {
        run(&flow);
    }
}

fn run(flow: &FlowDefinition) {
    let now = Time::from_millis(1_800_000_000_000);
    for trigger in flow.triggers.values() {
        let schedule = Schedule::of(trigger, Calendar::local()).expect("it has no problems");
        assert!(schedule.and_then(|it| it.after(now)).is_none_or(|next| next > now));
    }
    let mut states = BTreeMap::new();
    for _ in 0..=flow.steps.len() {
        let ready = join::advance(flow, None, &mut states);
        states.extend(ready.into_iter().map(|id| (id, StepState::Passed)));
    }
    assert_eq!(states.len(), flow.steps.len());
}
