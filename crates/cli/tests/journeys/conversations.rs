//! Searching conversations. Each real CLI's own format is in `real_agents`.

use std::{fs::File, io::Write};

use agentboard_testkit::World;
use serde_json::json;

use crate::support::*;

fn say(world: &World, folder: &str, conversation: &str, day: u32, kind: &str, text: &str) {
    let path = world.path(format!("{folder}/projects/any/{conversation}.jsonl"));
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let line = json!({"type": kind, "timestamp": format!("2026-01-{day:02}T10:00:00Z"), "cwd": "/gone", "message": {"content": text}});
    writeln!(File::options().create(true).append(true).open(path).unwrap(), "{line}").unwrap();
}

fn found(world: &World, words: &str) -> Vec<String> {
    each(&world.json(&["conversation", "search", "--", words]), "conversation")
}

#[test]
fn words_are_found_across_accounts_as_people_type_them_and_follow_the_files() {
    let world = world();
    world.configure("[accounts.work]\nagent = 'claude'\ndir = '~/work'");
    say(&world, ".claude", "old", 1, "user", "Why is the Café's refund rounded?");
    say(&world, ".claude", "old", 2, "assistant", "返金の丸めは round_half_even です");
    say(&world, "work", "new", 3, "user", "rounded refund, again");
    say(&world, "work", "new", 4, "user", "<system-reminder>café</system-reminder>");
    for (words, expected) in [
        ("REFUND round", &["new", "old"][..]),
        ("\"rounded refund\"", &["new"]),
        ("cafe", &["old"]),
        ("丸め", &["old"]),
        ("round_half_even", &["old"]),
        ("refund OR \"NEAR(* -x", &[]),
    ] {
        assert_eq!(found(&world, words), expected, "{words}");
    }
    let hit = &world.json(&["conversation", "search", "refund", "--agent", "work"]);
    assert_eq!(
        (each(hit, "account"), each(hit, "snippet")),
        (vec!["work".into()], vec!["rounded refund, again".into()])
    );
    world.fails(2, &["conversation", "search", "***"]);

    world.sh(
        r#"printf 'junk\n{"type": "user", "message": {"content": "late' >> ~/.claude/projects/any/old.jsonl"#,
    );
    assert_eq!(found(&world, "latecomer"), [""; 0]);
    world.sh(r#"printf 'comer"}}\n' >> ~/.claude/projects/any/old.jsonl; rm ~/work/projects/any/new.jsonl"#);
    world.kill_daemon();
    assert_eq!([found(&world, "latecomer"), found(&world, "refund")], [["old"]; 2]);
    assert_has(world.fails(1, &["conversation", "resume", "ol"]), &["/gone, which is gone"]);

    world.ok(&["daemon", "stop"]);
    world.sh("for file in ~/.agentboard/index/*; do yes | head -c 9000 > $file; done");
    assert_eq!(found(&world, "latecomer"), ["old"]);
}
