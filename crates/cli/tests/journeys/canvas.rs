//! What the daemon keeps of the canvas and its side bars.

use agentboard_testkit::{World, sqlite};
use serde_json::{Value, json};

use crate::support::*;

fn at(x: i32, within: Option<&str>) -> Value {
    json!({"x": f64::from(x), "y": 0.0, "within": within})
}

fn canvas(world: &World, query: &str) -> Value {
    world.call("GET", &format!("/canvas{query}"), json!({}))
}

#[test]
fn the_changes_of_two_windows_add_up_and_outlast_the_daemon() {
    let world = shop(&[]);
    let card = format!("card:{}", world.start("shell", &["--group", "work"]));
    let change = |body| world.call("PATCH", "/canvas?project=shop", body);
    let seen = canvas(&world, "?project=shop")["revision"].take();
    let (size, viewport) =
        (json!({"width": 500.0, "height": 300.0}), json!({"x": 1.0, "y": 2.0, "zoom": 0.5}));
    change(json!({"places": {&card: {"at": at(7, Some("work"))}, "frame:work": {"at": at(9, None)}}}));
    change(json!({"places": {&card: {"size": size}}, "viewport": viewport}));
    // A window that has yet to hear of that finds the card a place.
    change(json!({"places": {&card: {"at": at(0, None)}}, "basedOn": seen}));
    assert_has(
        world.refused("PATCH", "/canvas", json!({"places": {&card: {"at": at(i32::MAX, None)}}})),
        &["cannot have"],
    );
    world.call(
        "PATCH",
        "/side-bars",
        json!({"do": "move", "panel": "queue", "side": "left", "before": "agents"}),
    );
    world.call("PATCH", "/side-bars", json!({"do": "resize", "side": "left", "width": 9999}));
    world.ok(&["group", "rename", "work", "play"]);

    world.kill_daemon();
    let kept = canvas(&world, "?project=shop");
    let places = json!({&card: {"at": at(7, Some("play")), "size": size}, "frame:play": {"at": at(9, None), "size": null}});
    assert_eq!((&kept["places"], &kept["viewport"]), (&places, &viewport));
    assert_eq!(canvas(&world, "")["places"], json!({}));
    let bars = world.call("GET", "/live", json!({}))["sideBars"].take();
    assert_eq!(each(&bars["panels"], "name"), ["queue", "agents", "tasks", "approvals"]);
    assert_eq!(bars["leftWidth"], 640);
    world.ok(&["canvas", "reset", "--project", "shop"]);
    assert_eq!(canvas(&world, "?project=shop")["places"], json!({}));
}

#[test]
fn a_note_is_its_projects_and_alls_and_one_windows_edit_does_not_replace_anothers() {
    let world = shop(&[]);
    world.ok(&["canvas", "add-note", "For all"]);
    let id = text(&world.json(&["canvas", "add-note", "# Plan", "--project", "shop"])["id"]);
    let path = format!("/canvas/stickies/{id}");
    world.call("PUT", &path, json!({"text": "Mine", "previous": "# Plan"}));
    assert_has(
        world.refused("PUT", &path, json!({"text": "Theirs", "previous": "# Plan"})),
        &["another window"],
    );
    assert_has(world.refused("PUT", &path, json!({"text": "x".repeat(20_001)})), &["at most 20000"]);
    assert_eq!(each(&world.json(&["canvas", "notes", "--project", "shop"]), "text"), ["Mine"]);
    assert_has(world.ok(&["canvas", "remove-note", &id]), &["Mine"]);
    assert_eq!(each(&world.json(&["canvas", "notes"]), "text"), ["For all"]);
}

#[test]
fn a_damaged_layout_opens_with_what_is_left_and_the_places_of_what_is_gone_are_dropped() {
    let world = world();
    let place = |of: &str, x| json!({"places": {of: {"at": at(x, None)}}});
    for (of, x) in [("frame:kept", 1), ("frame:torn", 2), ("frame:far", 3), ("card:gone", 4)] {
        world.call("PATCH", "/canvas", place(of, x));
    }
    world.ok(&["daemon", "stop"]);
    let bars = json!({"piece": "side_bars", "leftWidth": 1, "rightWidth": 300, "panels": [
        {"name": "weather"}, {"name": "tasks", "side": "right", "collapsed": true, "hidden": false}]});
    sqlite(
        &world.path(".agentboard/journal.db"),
        &format!(
            "UPDATE layout SET data = substr(data, 1, 20) WHERE key LIKE '%torn';
         UPDATE layout SET data = replace(data, '3.0', '3e300') WHERE key LIKE '%far';
         INSERT INTO layout VALUES ('side-bars', '{bars}')"
        ),
    );
    let places = world.call("PATCH", "/canvas", place("frame:new", 5))["places"].take();
    assert_eq!(Vec::from_iter(places.as_object().unwrap().keys()), ["frame:kept", "frame:new"]);
    let bars = world.call("GET", "/live", json!({}))["sideBars"].take();
    assert_eq!(each(&bars["panels"], "name"), ["tasks", "agents", "approvals", "queue"]);
    assert_eq!([&bars["leftWidth"], &bars["rightWidth"]], [200, 300]);
}
