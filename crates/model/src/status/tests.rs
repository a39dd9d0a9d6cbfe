use super::*;

const AGENT: u32 = 100;

fn second(n: i64) -> Time {
    Time::from_millis(n * 1000)
}

fn tool() -> Tool {
    Tool::new("Bash", crate::ToolKind::Command, "touch x")
}

fn permission(hidden: bool) -> AgentEvent {
    AgentEvent::Asks(Request { tool: tool(), text: "touch x".into(), hidden, ..Request::default() })
}

fn said(words: &str) -> AgentEvent {
    AgentEvent::TurnEnded { ending: Ending::Said(words.into()), background_commands: false }
}

fn report(conversation: &str, event: AgentEvent) -> Report {
    Report { conversation: Some(conversation.into()), ..Report::of(event) }
}

/// A prompt and then these events, all at second 10.
fn after_prompt(events: impl IntoIterator<Item = AgentEvent>) -> Heard {
    let mut heard = Heard::default();
    for (seq, event) in (1..).zip([AgentEvent::Prompt("go".into())].into_iter().chain(events)) {
        heard.hear(seq, second(10), AGENT, report("one", event));
    }
    heard
}

fn status(heard: &mut Heard, activity: Activity, since: i64, now: i64) -> Status {
    status_after_key(heard, activity, since, now, 0)
}

fn status_after_key(heard: &mut Heard, activity: Activity, since: i64, now: i64, last_key: i64) -> Status {
    let published = Published { activity, at: second(since), source: "its title" };
    heard.correct(published, second(last_key), second(now), |_| None);
    let sight = Sight { composer: Composer::Empty, ..Sight::default() };
    weigh(&Witnesses {
        heard,
        published: Some(published),
        sight: &sight,
        awaiting_receipt: false,
        now: second(now),
    })
}

#[test]
fn a_turn_that_ends_without_a_hook_is_noticed_and_explained() {
    let mut heard = after_prompt([]);
    assert_eq!(status(&mut heard, Activity::Idle, 20, 21).state, State::Working);
    let status = status(&mut heard, Activity::Idle, 20, 22);
    assert_eq!(status.state, State::Idle);
    assert!(status.reason.contains("its title says that it is idle"), "{}", status.reason);
}

#[test]
fn a_witness_that_lags_behind_a_new_turn_does_not_end_it() {
    assert_eq!(status(&mut after_prompt([]), Activity::Idle, 5, 15).state, State::Working);
}

#[test]
fn a_turn_is_over_only_once_the_cli_agrees() {
    let mut heard = after_prompt([said("DONE: x")]);
    assert!(!status(&mut heard, Activity::Busy, 9, 60).at_rest);
    assert!(status(&mut heard, Activity::Idle, 61, 61).at_rest);
}

#[test]
fn a_running_subagent_keeps_the_session_working() {
    let started = |outlasts_turn| {
        AgentEvent::SubagentStarted("a".into(), Subagent { kind: "any".into(), outlasts_turn })
    };
    assert!(after_prompt([started(false), said("DONE: waited for it")]).subagents.is_empty());
    let mut heard = after_prompt([started(true), said("DONE: delegated")]);
    assert_eq!(status(&mut heard, Activity::Idle, 11, 60).state, State::Working);
    heard.apply(9, second(61), true, AgentEvent::SubagentEnded("a".into()));
    assert!(status(&mut heard, Activity::Idle, 11, 61).at_rest);
}

#[test]
fn a_request_answered_in_the_terminal_is_withdrawn_at_once() {
    let mut heard = after_prompt([AgentEvent::ToolStarted(tool()), permission(false)]);
    assert_eq!(status(&mut heard, Activity::Busy, 9, 11).state, State::Waiting);
    assert_eq!(status(&mut heard, Activity::Waiting, 11, 500).state, State::Waiting);
    assert_eq!(status_after_key(&mut heard, Activity::Busy, 501, 501, 501).state, State::Working);
}

#[test]
fn a_request_outlasts_the_late_signs_of_the_dialog_before_it() {
    let mut heard = after_prompt([AgentEvent::ToolStarted(tool()), permission(false)]);
    status(&mut heard, Activity::Waiting, 11, 11);
    assert_eq!(status(&mut heard, Activity::Busy, 12, 12).state, State::Waiting);
}

#[test]
fn a_request_that_shows_no_dialog_stays_while_the_cli_looks_busy() {
    assert_eq!(status(&mut after_prompt([permission(true)]), Activity::Busy, 11, 500).state, State::Waiting);
}

#[test]
fn a_turn_that_ends_over_an_unanswered_request_is_not_done() {
    let status = status(&mut after_prompt([permission(true), said("DONE: x")]), Activity::Idle, 11, 11);
    assert_eq!(status.reason, "Its turn was interrupted: it ended before `touch x` was answered.");
}

#[test]
fn an_answered_request_is_not_revived_by_a_lagging_witness() {
    let mut heard = after_prompt([permission(false)]);
    heard.settle(2, second(50));
    assert_eq!(status(&mut heard, Activity::Waiting, 11, 51).state, State::Working);
}

#[test]
fn a_nested_cli_is_not_the_agent_but_a_cleared_conversation_is() {
    let mut heard = after_prompt([]);
    let other = report("two", AgentEvent::Ready);
    assert!(!heard.is_own(AGENT + 1, &other));
    assert!(heard.is_own(AGENT, &other));
    heard.hear(5, second(20), AGENT, other);
    assert_eq!((heard.conversation.as_deref(), heard.prompted), (Some("two"), false));
}

#[test]
fn an_unknown_screen_at_start_up_comes_to_need_a_person() {
    let (heard, sight) = (Heard::default(), Sight::default());
    let at = |now| {
        weigh(&Witnesses { heard: &heard, published: None, sight: &sight, awaiting_receipt: true, now })
    };
    assert_eq!((at(second(1)).state, at(second(1)).recheck), (State::Starting, Some(second(20))));
    assert_eq!(at(second(20)).state, State::Waiting);
}
