//! Notes: their versions and links, search, and what a run is told of them.

use serde_json::json;

use crate::support::*;

fn note(id: &str, body: &str) -> serde_json::Value {
    json!({"project": "shop", "id": id, "title": format!("On {id}"), "body": body, "summary": "Settled."})
}

#[test]
fn each_edit_of_a_note_is_a_version_and_one_made_on_old_text_is_refused() {
    let world = shop(&[]);
    let mut agent = world.mcp();
    assert_eq!(
        agent.call("upsert_note", note("cents", "# Money\n\nRound down.")),
        json!({"created": "cents", "version": 1})
    );
    world.write("new", "Round to nearest.");
    world.ok(&[
        "note",
        "write",
        "cents",
        &world.path("new").display().to_string(),
        "--summary",
        "Fairer.",
        "--source",
        "shop-1",
    ]);
    assert_has(
        world.ok(&["note", "history", "cents"]),
        &["v2 Fairer.  human", "- Round down.", "+ Round to nearest."],
    );
    let stale = json!({"body": "Mine.", "previous": "# Money\n\nRound down."});
    assert_has(world.refused("PUT", "/projects/shop/notes/cents", stale), &["written elsewhere"]);

    let read = agent.call("get_note", json!({"project": "shop", "id": "cents"}));
    assert_eq!(
        json!([read["title"], read["sources"], read["history"][1]["description"]]),
        json!(["On cents", ["SHOP-1"], null])
    );
    let read = agent.call("get_note", json!({"project": "shop", "id": "cents", "include_snapshots": true}));
    assert_eq!(read["history"][1]["description"], "# Money\n\nRound down.");
    assert_has(&agent.call("upsert_note", note("cents", &"long ".repeat(800)))["warning"], &["Split it"]);
    let mut unexplained = note("cents", "Changed.");
    unexplained["summary"] = " ".into();
    assert_has(agent.refused("upsert_note", unexplained), &["summary is empty"]);
}

#[test]
fn a_note_is_found_by_its_words_and_knows_what_links_to_it() {
    let world = shop(&[]);
    let mut agent = world.mcp();
    agent.call("upsert_note", note("cents", "The café rounds to cents."));
    agent.call("upsert_note", note("tax", "After [[Cents|rounding]]."));
    agent.call("upsert_note", note("syntax", "Write `[[cents]]` to link."));
    world.ok(&["add", "Cafe menu\nOther", "--backlog"]);
    world.ok(&["task", "comment", "SHOP-2", "See [[cents]]."]);
    assert_eq!(each(&world.json(&["note", "show", "cents"])["backlinks"], "id"), ["tax", "SHOP-2"]);
    let hits = agent.call("search", json!({"query": "CAFE"}));
    assert_eq!(
        (each(&hits, "id"), &hits[1]["snippet"]),
        (vec!["SHOP-1".into(), "cents".into()], &json!("The café rounds to cents."))
    );

    world.ok(&["note", "delete", "cents"]);
    assert_eq!(each(&world.json(&["search", "café"]), "id"), ["SHOP-1"]);
    world.ok(&["bin", "restore", "cents"]);
    world.write(".agentboard/vault/projects/shop/memory/Bad Name.md", "");
    let texts = agent.texts("list_notes", json!({"project": "shop"})).unwrap();
    assert!(texts[0].contains("The café") && texts[1].contains("Bad Name.md"), "{texts:?}");
}

#[test]
fn a_runs_prompt_has_the_index_and_the_notes_that_its_task_links_to() {
    let world = shop(&[]);
    let mut agent = world.mcp();
    agent.call("upsert_note", note("cents", "Round to nearest.\n\nHalves go up."));
    agent.call("upsert_note", note("tax", "Tax comes last.\n\nIt is 20%."));
    world.ready("echo \"$PROMPT\" > ~/prompt # see [[cents]]");
    let prompt = world.read("prompt");
    assert_has(&prompt, &["- [[tax]] On tax: Tax comes last.", "Halves go up."]);
    assert!(!prompt.contains("20%") && prompt.trim_end().ends_with("(what you need from me)"), "{prompt}");
}
