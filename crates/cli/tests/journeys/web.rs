//! What a browser meets: the page, signing in, other addresses, and the stream that keeps a screen current.
//! The app itself is driven from `web/tests`.

use std::net::TcpStream;

use agentboard_testkit::{PATIENCE, World};
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, ClientRequestBuilder, Message, WebSocket};

use crate::support::*;

fn http() -> Client {
    Client::builder().no_proxy().build().unwrap()
}

fn answer(request: RequestBuilder) -> (u16, String) {
    let response = request.send().unwrap();
    (response.status().as_u16(), response.text().unwrap())
}

fn trade(world: &World, link: &str, token: Option<&str>) -> (u16, Value) {
    let code = link.trim().split_once("#code=").unwrap().1;
    let request = http().post(format!("{}/api/sign-in", world.api().0));
    let (status, body) = answer(request.json(&json!({"code": code, "token": token})));
    (status, serde_json::from_str(&body).unwrap())
}

/// With the token as a browser must send it.
fn socket(world: &World, path: &str) -> WebSocket<TcpStream> {
    let (url, token) = world.api();
    let address = format!("{}/api{path}", url.replace("http", "ws")).parse().unwrap();
    let request = ClientRequestBuilder::new(address)
        .with_sub_protocol("agentboard")
        .with_sub_protocol(format!("bearer.{token}"));
    let stream = TcpStream::connect(url.trim_start_matches("http://")).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    tungstenite::client(request, stream).unwrap().0
}

#[track_caller]
fn pushed(live: &mut WebSocket<TcpStream>, wanted: impl Fn(&Value) -> bool) -> Value {
    loop {
        let message = serde_json::from_str(live.read().unwrap().to_text().unwrap()).unwrap();
        if wanted(&message) {
            return message;
        }
    }
}

#[track_caller]
fn shown(viewer: &mut WebSocket<TcpStream>, wanted: &str) {
    let mut output = String::new();
    while !output.contains(wanted) {
        let message = viewer.read().unwrap_or_else(|_| panic!("{wanted:?} is not in {output:?}"));
        output += &String::from_utf8_lossy(&message.into_data());
    }
}

#[test]
fn every_view_serves_the_page_without_a_token_under_a_strict_policy() {
    let world = world();
    let (url, _) = world.api();
    let page = http().get(format!("{url}/projects/shop/tasks/SHOP-1")).send().unwrap();
    let policy = page.headers()["content-security-policy"].to_str().unwrap().to_owned();
    assert_has(policy, &["default-src 'none'", "script-src 'self';", "frame-ancestors 'none'"]);
    assert!(!page.headers().contains_key("set-cookie"));
    assert_has(page.text().unwrap(), &["<html"]);
    assert_eq!(answer(http().get(format!("{url}/assets/gone.js"))).0, 404);
    assert_eq!(answer(http().get(format!("{url}/api/gone"))).0, 401);
}

#[test]
fn a_sign_in_link_works_once_and_gives_a_token_that_can_be_revoked() {
    let world = world();
    let link = world.ok(&["url"]);
    assert_eq!((link.lines().count(), trade(&world, "#code=guess", None).0), (1, 401));
    let (_, first) = trade(&world, &link, None);
    assert_has(&trade(&world, &link, None).1["error"], &["has been used"]);

    let (token, again) = (text(&first["token"]), world.ok(&[]));
    assert_eq!(
        trade(&world, again.lines().last().unwrap(), Some(&token)).1,
        first,
        "a browser keeps its token"
    );
    let list = || answer(http().get(format!("{}/api/projects", world.api().0)).bearer_auth(&token)).0;
    assert_eq!(list(), 200);
    world.ok(&["token", "revoke", &text(&first["name"])]);
    assert_eq!(list(), 401);
}

#[test]
fn another_address_is_refused_by_naming_the_setting_and_allowed_once_it_is_paired() {
    let world = world();
    let (url, token) = world.api();
    let through = |host: &str, origin: &str, path: &str| {
        answer(
            http()
                .get(format!("{url}{path}"))
                .bearer_auth(&token)
                .header("host", host)
                .header("origin", origin),
        )
    };
    for path in ["/", "/api/projects"] {
        let (status, refusal) = through("board.example", "https://board.example", path);
        assert_eq!(status, 403);
        assert_has(refusal, &["board.example", "allowed_origins", "agentboard url --at"]);
    }
    assert_has(world.fails(2, &["url", "--at", "board.example/app"]), &["https://board.example"]);
    let link = world.ok(&["url", "--at", "https://Board.example:443/"]);
    assert!(link.starts_with("https://board.example/#code="), "{link}");
    assert_eq!(trade(&world, &link, None).0, 200);

    assert_eq!(through("board.example", "https://board.example", "/api/projects").0, 200);
    assert_eq!(through("127.0.0.1", "https://board.example", "/").0, 200);
    for (host, origin) in [
        ("board.example", "http://board.example"),
        ("board.example", "https://board.example:3000"),
        ("board.example.evil.example", "https://board.example"),
    ] {
        assert_eq!(through(host, origin, "/api/projects").0, 403, "{host} {origin}");
    }
}

#[test]
fn a_screen_is_sent_everything_and_then_only_what_changes_by_any_hand() {
    let world = shop(&[]);
    world.ok(&["add", "one\ntwo", "--backlog"]);
    // A new daemon has no news of those files still to tell.
    world.ok(&["daemon", "restart"]);
    let mut live = socket(&world, "/live");
    let first = pushed(&mut live, |_| true);
    assert_eq!((&first["whole"], &first["tasks"][1]["title"]), (&json!(true), &json!("two")));

    let file = "~/.agentboard/vault/projects/shop/tasks/SHOP-1.md";
    world.sh(&format!("sed -i 's/^title: one/title: uno/' {file}"));
    assert_eq!(pushed(&mut live, |it| it["tasks"][0]["title"] == "uno")["tasks"][1], Value::Null);
    world.sh(&format!("sed -i 's/^order: .*/order: soon/' {file}"));
    pushed(&mut live, |it| it["warnings"].to_string().contains("SHOP-1.md"));
    world.sh(&format!("rm {file}"));
    pushed(&mut live, |it| it["warnings"] == json!([]) && it["tasks"][0]["id"] == "SHOP-2");
    world.sh(&format!("rm {}", file.replace("-1", "-2")));
    pushed(&mut live, |it| it["goneTasks"][0]["id"] == "SHOP-2");

    world.add("printf 'plain \\033[1;31mred\\033[38;2;1;2;3m true\\n'; gate shown");
    let line = json!([{"text": "plain "}, {"text": "red", "fg": "1", "bold": true}, {"text": " true", "fg": "#010203", "bold": true}]);
    pushed(&mut live, |it| it["previews"][0]["lines"][0] == line);
    world.reached("shown").open();
    assert_eq!(pushed(&mut live, |it| it["tasks"][0]["attention"] == "review")["whole"], false);
    assert_eq!(world.call("GET", "/live", Value::Null)["previews"][0]["lines"][0], line);
}

#[test]
fn a_screen_that_has_caught_up_shows_every_setting_that_was_changed_before() {
    let world = shop(&[]);
    let mut live = socket(&world, "/live");
    let shown = std::cell::RefCell::new(Value::Null);
    for number in 4..14 {
        world.call("PATCH", "/queue", json!({"parallel": number}));
        live.send(Message::text(number.to_string())).unwrap();
        pushed(&mut live, |it| {
            if it["queue"].is_object() {
                shown.replace(it["queue"]["parallel"].clone());
            }
            it["caughtUp"] == number
        });
        assert_eq!(*shown.borrow(), number);
    }
}

#[test]
fn the_program_has_the_size_of_the_viewer_in_control_and_no_other_resizes_it() {
    let world = world();
    world.configure(
        "[agents.sizes]\ncommand = ['sh', '-c', 'while read line; do echo \"$line: $(stty size)\"; done']",
    );
    let session = world.start("sizes", &[]);
    let viewer = |query: &str| socket(&world, &format!("/sessions/{session}/terminal?passive=true&{query}"));
    let size = |viewer: &mut WebSocket<TcpStream>, key: &str, wanted: &str| {
        world.call("POST", &format!("/sessions/{session}/keys"), json!({"keys": [key, "enter"]}));
        shown(viewer, &format!("{key}: {wanted}"));
    };
    let mut hidden = viewer("");
    shown(&mut hidden, "\x1b[8;40;120t");
    let mut desktop = viewer("cols=100&rows=30");
    shown(&mut desktop, "\x1b[8;30;100t");
    let mut phone = viewer("cols=40&rows=20");
    shown(&mut phone, "\x1b[8;30;100t");
    // The phone is turned on its side.
    phone.send(Message::text(r#"{"cols": 50, "rows": 15}"#)).unwrap();
    size(&mut phone, "1", "30 100");

    phone.send(Message::binary(&b"x\r"[..])).unwrap();
    shown(&mut hidden, "x: 15 50");
    desktop.send(Message::text(r#""control""#)).unwrap();
    shown(&mut phone, "\x1b[8;30;100t");
    desktop.send(Message::text(r#""hidden""#)).unwrap();
    shown(&mut phone, "\x1b[8;15;50t");
    desktop.send(Message::text(r#"{"cols": 100, "rows": 30}"#)).unwrap();
    size(&mut desktop, "2", "15 50");
    drop(phone);
    shown(&mut desktop, "\x1b[8;30;100t");

    world.ok(&["session", "stop", &session]);
    shown(&mut viewer(""), "2: 15 50");
}

#[test]
fn sessions_are_reordered_restarted_with_a_prompt_and_cleared_while_a_task_keeps_its_own() {
    let world = shop(&[]);
    let (failed, shell) = (world.start("script", &["exit 2"]), world.start("shell", &[]));
    let of_task = world.session_of(&world.ready("echo printed; touch a"));
    assert_eq!(world.await_state(&failed, "exited")["attention"], "failed");
    let listed = || {
        world
            .json(&["session", "list"])
            .as_array()
            .unwrap()
            .iter()
            .map(|it| text(&it["id"]))
            .collect::<Vec<_>>()
    };
    world.call("POST", &format!("/sessions/{of_task}/move"), json!({"before": shell}));
    assert_eq!(listed(), [&*failed, &of_task, &shell]);

    world.ok(&["session", "restart", &failed, "touch ~/again"]);
    assert_eq!(world.await_state(&failed, "exited")["failed"], false);
    assert!(world.path("again").exists());
    world.ok(&["session", "clear"]);
    assert_eq!(listed(), [shell]);
    world.fails(3, &["session", "show", &failed]);
    assert_has(world.ok(&["session", "timeline", &of_task]), &["prompt", "output", "printed"]);

    world.ok(&["session", "restart", &of_task, "Once more."]);
    world.ok(&["task", "wait", "SHOP-1"]);
    assert_has(world.ok(&["--json", "session", "timeline", &of_task]), &["Once more."]);
    assert!(listed().contains(&of_task));
}
