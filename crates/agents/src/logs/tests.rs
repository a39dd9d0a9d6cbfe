use std::{fs, io::Write};

use agentboard_model::{Time, Usage, usage::*};
use serde_json::{Value, json};

use super::*;

const AT: &str = "2026-12-01T10:00:00Z";

struct Shelf {
    dir: tempfile::TempDir,
    format: Format,
    book: Book,
}

impl Shelf {
    fn new(format: Format) -> Self {
        Self { dir: tempfile::tempdir().unwrap(), format, book: Book::default() }
    }

    /// Appends to a log, and reads on.
    fn write(&mut self, name: &str, text: impl AsRef<[u8]>) -> &Log {
        let path = self.dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        File::options().create(true).append(true).open(&path).unwrap().write_all(text.as_ref()).unwrap();
        let mut log =
            self.book.log_named(name).cloned().unwrap_or(Log { name: name.into(), ..Log::default() });
        let found = self.format.read(&path, path.metadata().unwrap().len(), &mut log).unwrap();
        self.book.enter(log, found);
        self.book.log_named(name).unwrap()
    }

    fn lines(&mut self, name: &str, lines: &[Value]) {
        self.write(name, lines.iter().map(|line| format!("{line}\n")).collect::<String>());
    }

    fn total(&self) -> Usage {
        sum(self.book.since(Time::default(), &[]).map(|spent| spent.usage)).unwrap_or_default()
    }

    fn of(&self, conversation: &str) -> u64 {
        self.book.of_conversations([&conversation.to_owned()]).unwrap_or_default().tokens()
    }
}

fn response(session: &str, id: &str, output: u64, stop: Option<&str>) -> Value {
    let usage = json!({"input_tokens": 0, "output_tokens": output});
    json!({"type": "assistant", "timestamp": AT, "sessionId": session, "message": {"id": id, "model": "m", "stop_reason": stop, "usage": usage}})
}

fn meta(payload: Value) -> Value {
    json!({"timestamp": AT, "type": "session_meta", "payload": payload})
}

fn figures(tokens: u64) -> Value {
    json!({"input_tokens": tokens * 8 / 10, "cached_input_tokens": tokens / 10, "output_tokens": tokens / 5, "reasoning_output_tokens": tokens / 10})
}

fn count(second: u32, total: u64, last: u64) -> Value {
    let info = json!({"total_token_usage": figures(total), "last_token_usage": figures(last)});
    json!({"timestamp": format!("2026-12-01T10:00:{second:02}Z"), "type": "event_msg", "payload": {"type": "token_count", "info": info}})
}

fn record(id: &str, tokens: u64) -> Value {
    json!({"timestamp": AT, "type": "token_usage_record", "payload": {"response_id": id, "model": "m", "usage": figures(tokens)}})
}

#[test]
fn a_running_total_counts_by_its_growth_and_reasoning_is_not_added_again() {
    let mut shelf = Shelf::new(Format::Codex);
    shelf.lines("a", &[meta(json!({"id": "a"})), count(1, 100, 100), count(2, 100, 100)]);
    shelf.lines("a", &[count(3, 100, 100), count(4, 150, 50), count(5, 150, 50)]);
    let total = shelf.total();
    assert_eq!((total.input_tokens, total.cache_read_tokens, total.output_tokens), (105, 15, 30));
}

#[test]
fn history_that_a_fork_or_a_subagent_replays_counts_once() {
    let spawned = json!({"id": "b", "source": {"subagent": {"thread_spawn": {"parent_thread_id": "a"}}}});
    let replay = [count(7, 60, 60), count(7, 100, 40)];
    let children = [
        [&[meta(json!({"id": "b", "forked_from_id": "a"}))], &replay[..], &[count(8, 150, 50)]].concat(),
        [&[meta(json!({"id": "b"})), meta(json!({"id": "a"}))], &replay[..], &[count(8, 150, 50)]].concat(),
        [&[meta(spawned)], &replay[..], &[record("z", 50), count(8, 150, 50)]].concat(),
        vec![meta(json!({"id": "b", "history_base": {"thread_id": "a"}})), count(8, 150, 50)],
    ];
    let parents = [
        vec![meta(json!({"id": "a"})), count(1, 60, 60), count(2, 100, 40)],
        vec![meta(json!({"id": "a"})), record("x", 60), count(1, 60, 60), record("y", 40), count(2, 100, 40)],
    ];
    for (parent, child) in parents.iter().flat_map(|parent| children.iter().map(move |child| (parent, child)))
    {
        let mut shelf = Shelf::new(Format::Codex);
        for (name, lines) in [("a", parent), ("b", child), ("a again", parent), ("b again", child)] {
            shelf.lines(name, lines);
        }
        assert_eq!(shelf.total().tokens(), 150, "{child:#?}");
        assert_eq!(shelf.of("a"), if child[0]["payload"]["source"].is_null() { 100 } else { 150 });
    }
}

#[test]
fn two_subagents_that_spend_the_same_both_count() {
    let mut shelf = Shelf::new(Format::Codex);
    shelf.lines("a", &[meta(json!({"id": "a"})), count(1, 100, 100)]);
    for id in ["b", "c"] {
        shelf.lines(
            id,
            &[meta(json!({"id": id, "parent_thread_id": "a"})), count(2, 100, 100), count(3, 150, 50)],
        );
    }
    assert_eq!(shelf.of("a"), 200);
}

#[test]
fn a_response_in_several_records_counts_once_with_its_final_figures() {
    let mut shelf = Shelf::new(Format::Claude);
    shelf.lines("a", &[response("a", "one", 1, None), response("a", "one", 7, None)]);
    assert!(shelf.total().partial);
    shelf.lines("a", &[response("a", "one", 100, Some("end_turn"))]);
    shelf.lines(
        "fork",
        &[
            response("b", "one", 1, None),
            response("b", "one", 100, Some("end_turn")),
            response("b", "two", 50, Some("end_turn")),
        ],
    );
    assert_eq!((shelf.of("a"), shelf.of("b"), shelf.total().partial), (100, 50, false));
}

#[test]
fn a_subagent_is_charged_to_its_parent_and_missing_figures_and_prices_are_marked() {
    let mut shelf = Shelf::new(Format::Claude);
    let result = json!({"type": "user", "message": {"content": "x"}, "toolUseResult": {"usage": {"input_tokens": 9, "output_tokens": 9}}});
    shelf.lines("a.jsonl", &[response("a", "one", 100, Some("end_turn")), result]);
    shelf.lines("a/subagents/agent-1.jsonl", &[response("a", "two", 3, None)]);
    assert_eq!(shelf.of("a"), 103);
    assert_eq!(shelf.total().to_string(), "at least 0 tokens in, 0 from cache, 103 out; no price");
}

#[test]
fn a_cut_huge_or_unknown_line_is_skipped_and_counted_and_one_being_written_is_waited_for() {
    let mut shelf = Shelf::new(Format::Claude);
    let good = |id| response("a", id, 10, Some("end_turn")).to_string();
    let odd = r#"{"type": "assistant", "message": {"usage": {"tokens": "many"}}}"#;
    shelf.write(
        "a",
        [format!("\u{feff}{}\r\n\n{:.70}\n{odd}\n", good("1"), good("2")).as_bytes(), b"\xff\0\n"].concat(),
    );
    shelf.write("a", format!("{{\"x\": \"{}", "x".repeat(MAX_LINE_BYTES + 1)));
    assert_eq!(shelf.write("a", format!("\"}}\n{:.70}", good("3"))).reading.skipped, 4);
    assert_eq!(shelf.write("a", &good("3")[70..]).reading.skipped, 4);
    assert_eq!(shelf.write("a", format!("\n{}\n", good("4"))).reading.skipped, 4);
    assert_eq!(shelf.of("a"), 30);
}

#[test]
fn a_gemini_message_counts_once_in_either_kind_of_file() {
    let message = |id| json!({"id": id, "timestamp": AT, "type": "gemini", "model": "m", "tokens": {"input": 140, "cached": 40, "output": 20, "thoughts": 5}});
    let mut shelf = Shelf::new(Format::Gemini);
    shelf.write(
        "p/chats/old.json",
        format!("{:#}", json!({"sessionId": "a", "messages": [message("1"), {"id": "u"}]})),
    );
    shelf.lines(
        "p/chats/new.jsonl",
        &[json!({"sessionId": "a"}), message("1"), message("2"), json!({"$set": {}}), message("2")],
    );
    shelf.lines("p/chats/a/sub.jsonl", &[json!({"sessionId": "sub"}), message("3")]);
    let total = shelf.book.of_conversations([&"a".to_owned()]).unwrap();
    assert_eq!((total.input_tokens, total.cache_read_tokens, total.output_tokens), (300, 120, 75));
}

#[test]
fn a_key_is_the_start_of_its_sha_256_since_keys_are_stored() {
    assert_eq!(key("abc"), 0xba78_16bf_8f01_cfea);
}

#[test]
fn a_limit_in_a_conversation_counts_only_for_the_account_that_met_it() {
    let mut limit = response("a", "one", 0, Some("stop_sequence"));
    limit["quotaLimits"] =
        json!({"status": "rejected", "resetsAt": 1_900_000_000, "rateLimitType": "seven_day"});
    let mut shelf = Shelf::new(Format::Claude);
    for account in ["first", "second"] {
        shelf.book.place(Log { name: account.into(), account: account.into(), ..Log::default() });
        shelf.lines(account, std::slice::from_ref(&limit));
    }
    assert_eq!(["first", "second"].map(|account| shelf.book.windows(account).len()), [1, 0]);
}
