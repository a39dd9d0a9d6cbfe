//! Reading a task's changes file by file, reviewing them, and following a landed task up.

use agentboard_testkit::World;
use serde_json::{Value, json};

use crate::support::*;

const TASK: &str = "/projects/shop/tasks/SHOP-1";

fn changes(world: &World, query: &str) -> Value {
    world.call("GET", &format!("{TASK}/changes?{query}"), Value::Null)
}

fn paths(changes: &Value) -> Vec<String> {
    changes["files"].as_array().unwrap().iter().map(|file| text(&file["path"])).collect()
}

fn patch(changes: &Value, query: &str) -> String {
    format!("{TASK}/patch?from={}&to={}&{query}", text(&changes["from"]), text(&changes["to"]))
}

#[test]
fn changes_name_renamed_binary_and_generated_files_and_give_one_patch_at_a_time() {
    let world = shop(&[]);
    world
        .sh("seq 20 > old; echo 'gen/* linguist-generated' > .gitattributes; git add .; git commit -qm More");
    world.write(
        "work",
        "git mv old new; echo 21 >> new; rm README; printf 'a\\0' > picture; mkdir gen; echo > gen/a; echo > yarn.lock\n\
         echo star > '*'; echo > ':odd'; seq 100001 > huge; echo 'huge linguist-generated' >> .gitattributes",
    );
    world.ready("sh ~/work");
    let all = changes(&world, "");
    let file =
        |path: &str| all["files"].as_array().unwrap().iter().find(|it| it["path"] == path).unwrap().clone();
    assert_eq!((&file("new")["oldPath"], &file("new")["added"]), (&json!("old"), &json!(1)));
    assert_eq!((&file("README")["status"], &file("picture")["binary"]), (&json!("deleted"), &json!(true)));
    assert_eq!(
        ["gen/a", "yarn.lock", "huge", ":odd"].map(|path| file(path)["generated"] == true),
        [true, true, false, false]
    );
    assert_eq!(all["conflicts"], json!([]));

    let read = |query| text(&world.call("GET", &patch(&all, query), Value::Null)["text"]);
    assert_has(read("path=new&oldPath=old"), &["rename from old", "+21"]);
    assert_eq!(read("path=*").matches("diff --git").count(), 1);
    assert_has(world.refused("GET", &patch(&all, "path=huge"), Value::Null), &["100,000 lines"]);
    for query in ["path=/etc/hosts", "path=../a", "path=", "path=a%00", "path=new&oldPath=.."] {
        assert_has(
            world.refused("GET", &patch(&all, query), Value::Null),
            &["not a path inside the repository"],
        );
    }
    assert_has(
        world.refused("GET", &format!("{TASK}/patch?from=--output=x&to=main&path=a"), Value::Null),
        &["not in the repository"],
    );
}

#[test]
fn a_review_reaches_the_agent_as_one_message_and_the_next_shows_only_what_changed_since() {
    let world = shop(&[]);
    world.write("work", "echo \"$PROMPT\" > ~/heard; if [ -f a ]; then echo 2 >> a; rm c; git merge -q --no-edit main; else echo 1 | grep 1 > a; touch b c; fi");
    world.ready("sh ~/work");
    let first = changes(&world, "");
    assert_eq!(first["reviewed"], false);
    world.sh("echo theirs > others; git add .; git commit -qm Other");
    let comment =
        |path, side, text| json!({"path": path, "side": side, "line": 1, "code": "``` 1", "text": text});
    let comments = [comment("a", "new", "Why one?"), comment("b`", "old", "Keep this.")];
    let task = world.call(
        "POST",
        &format!("{TASK}/review"),
        json!({"to": first["to"], "text": "Close.", "comments": comments}),
    );
    let review = "Close.\n\n`a`, line 1:\n````\n``` 1\n````\nWhy one?\n\n`` b` ``, line 1 before your change:\n````\n``` 1\n````\nKeep this.";
    assert_eq!(task["comments"][1]["text"], review);
    world.ok(&["task", "wait", "SHOP-1"]);
    assert_has(world.read("heard"), &[review]);

    let (all, since) = (changes(&world, ""), changes(&world, "sinceReview=true"));
    assert_eq!((paths(&all), paths(&since)), (vec!["a".into(), "b".into()], vec!["a".into(), "c".into()]));
    assert_ne!(all["files"][0]["version"], first["files"][0]["version"]);
    assert_eq!(all["files"][1]["version"], first["files"][1]["version"]);
    assert_has(&world.call("GET", &patch(&since, "path=a"), Value::Null)["text"], &[" 1\\n+2"]);

    let merge = format!("{TASK}/merge");
    assert_has(world.refused("POST", &merge, json!({"to": first["to"]})), &["has changed since you read it"]);
    assert_eq!(world.call("POST", &merge, json!({"to": all["to"]}))["status"], "done");
    let late = world.refused("POST", &format!("{TASK}/review"), json!({"to": all["to"], "text": "Late."}));
    assert_has(late, &["Nothing was sent"]);
}

#[test]
fn earlier_runs_keep_their_changes_and_the_whole_output_of_the_check_can_be_read() {
    let world = shop(&["--check", "seq 200"]);
    world.ready("ls ~/again && touch second || touch first ~/again");
    world.ok(&["task", "retry", "SHOP-1", "--fresh"]);
    world.ok(&["task", "wait", "SHOP-1"]);
    let runs = world.call("GET", &format!("{TASK}/runs"), Value::Null);
    assert_eq!((&runs[0]["phase"], &runs[1]["phase"]), (&json!("ready"), &json!("discarded")));
    assert_eq!(paths(&changes(&world, "")), ["second"]);
    assert_eq!(paths(&changes(&world, &format!("run={}", text(&runs[1]["id"])))), ["first"]);
    assert_eq!(text(&world.call("GET", &format!("{TASK}/output"), Value::Null)["text"]).lines().count(), 200);
}

#[test]
fn a_follow_up_is_a_new_task_that_starts_from_what_landed() {
    let world = shop(&[]);
    let id = world.ready("touch a; echo 'DONE: made a'");
    assert_has(world.fails(1, &["task", "follow-up", &id, "more"]), &["has not landed"]);
    world.ok(&["task", "merge", &id]);
    let next = world.json(&["task", "follow-up", &id, "cp a b; echo \"$PROMPT\" > ~/heard\nDetails."]);
    assert_eq!((&next["id"], &next["follows"]), (&json!("SHOP-2"), &json!("SHOP-1")));
    world.ok(&["task", "wait", "SHOP-2"]);
    assert_has(world.read("heard"), &["Details.", "This follows SHOP-1", "made a"]);
    assert_eq!(
        (world.json(&["task", "diff", "SHOP-2"])["files"].clone(), world.phase(&id)),
        (json!(["b"]), "landed".into())
    );
}
