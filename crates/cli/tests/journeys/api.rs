//! The daemon, and who may call it.

use std::io::{BufRead, BufReader};

use agentboard_testkit::World;
use reqwest::{Method, blocking::RequestBuilder};
use serde_json::{Value, json};

use crate::support::*;

pub fn request(world: &World, method: Method, path: &str) -> RequestBuilder {
    let http = reqwest::blocking::Client::builder().no_proxy().build().unwrap();
    http.request(method, format!("{}{path}", world.api().0))
}

fn status(request: RequestBuilder) -> u16 {
    request.send().unwrap().status().as_u16()
}

/// Every route of the schema that needs a token, with its placeholders filled.
fn routes(world: &World, session: &str) -> Vec<(Method, String)> {
    let schema: Value = request(world, Method::GET, "/api/openapi.json")
        .bearer_auth(world.api().1)
        .send()
        .unwrap()
        .json()
        .unwrap();
    let routes = schema["paths"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(path, _)| {
            !["/api/sign-in", "/healthz"].contains(&path.as_str()) && !path.starts_with("/api/hooks/")
        })
        .flat_map(|(path, methods)| {
            let path = path
                .replace("{project}", "shop")
                .replace("tasks/{id}", "tasks/SHOP-1")
                .replace("{id}", session);
            methods
                .as_object()
                .unwrap()
                .keys()
                .map(move |method| (method.to_uppercase().parse().unwrap(), path.clone()))
        });
    routes.collect()
}

#[test]
fn every_route_refuses_a_missing_token_a_foreign_origin_and_a_foreign_host() {
    let world = shop(&[]);
    let (id, shell) = (world.ready("touch a"), world.start("shell", &[]));
    let ((url, token), routes) = (world.api(), routes(&world, &shell));
    let port = url.rsplit(':').next().unwrap();
    assert!(routes.len() > 30);
    let http = reqwest::blocking::Client::builder().no_proxy().build().unwrap();
    for (method, path) in routes.into_iter().chain([(Method::GET, "/api/openapi.json".into())]) {
        let bare = || http.request(method.clone(), format!("{url}{path}")).json(&json!({}));
        let with = |name, value: &str| bare().bearer_auth(&token).header(name, value);
        let rebound = with("host", &format!("evil.example:{port}"))
            .header("origin", format!("http://evil.example:{port}"));
        let refused = [
            bare(),
            bare().bearer_auth("wrong"),
            with("origin", "https://evil.example"),
            with("origin", "http://localhost:3000"),
            with("origin", "null"),
            with("host", "localhost.evil.example"),
            rebound,
        ];
        assert_eq!(refused.map(status), [401, 401, 403, 403, 403, 403, 403], "{method} {path}");
    }
    assert_eq!(world.phase(&id), "ready");
    assert_eq!(
        status(request(&world, Method::GET, "/api/sessions").bearer_auth(&token).header("origin", &url)),
        200
    );
}

#[test]
fn a_terminal_stream_needs_the_token_its_scope_and_our_origin() {
    let world = world();
    let (shell, (_, owner)) = (world.start("shell", &[]), world.api());
    let reader = world.ok(&["token", "create", "wall", "--scope", "read"]);
    let upgrade = || {
        let headers = [
            ("connection", "upgrade"),
            ("upgrade", "websocket"),
            ("sec-websocket-version", "13"),
            ("sec-websocket-key", "AAAAAAAAAAAAAAAAAAAAAA=="),
        ];
        let plain = request(&world, Method::GET, &format!("/api/sessions/{shell}/terminal?cols=80&rows=24"));
        headers.into_iter().fold(plain, |request, (name, value)| request.header(name, value))
    };
    let foreign = upgrade().bearer_auth(&owner).header("origin", "https://evil.example");
    assert_eq!(
        [upgrade(), upgrade().bearer_auth(reader.trim()), foreign, upgrade().bearer_auth(&owner)].map(status),
        [401, 403, 403, 101]
    );
}

#[test]
fn a_token_does_only_what_its_scopes_allow_until_it_is_revoked() {
    let mut world = shop(&[]);
    let (id, shell) = (world.ready("touch a"), world.start("shell", &[]));
    let token = world.ok(&["token", "create", "wall", "--scope", "read"]);
    assert_eq!(token.lines().count(), 1);
    assert_eq!(world.sh(&format!("grep -rlF {} ~/.agentboard --exclude-dir=bin || true", token.trim())), "");
    let (url, http) = (world.api().0, reqwest::blocking::Client::builder().no_proxy().build().unwrap());
    // No GET is allowed by a scope that only writes.
    let writer = world.ok(&["token", "create", "cron", "--scope", "flows:run"]);
    for (method, path) in routes(&world, &shell) {
        let token = if method == Method::GET || path == "/api/agents/refresh" { &writer } else { &token };
        let body = match path.rsplit('/').next().unwrap() {
            "comments" | "messages" | "follow-up" => json!({"text": "x"}),
            "clones" => json!({"url": "x", "parent": "/"}),
            "notes" if path.contains("conducting") => json!({"text": "x"}),
            "description" => json!({"description": "x"}),
            "completions" => json!({"summary": "x"}),
            "status" => json!({"status": "done"}),
            "blocked" => json!({"blocked": true}),
            "race" => json!({"agents": []}),
            "merges" => json!({"tasks": []}),
            "switch" if !path.contains("projects") => json!({}),
            "switch" | "checkout" => json!({"branch": "x"}),
            "branches" => json!({"name": "x"}),
            "scripts" => json!({"allow": true, "version": "x"}),
            "file" => json!({"text": "", "previous": ""}),
            "side-bars" => json!({"do": "reset"}),
            "keys" => json!({"keys": []}),
            "review" => json!({"to": "x"}),
            "move" if path.contains("tasks") => json!({"status": "done"}),
            "backups" => json!({"path": "/"}),
            "tokens" => json!({"name": "x"}),
            "approvals" => json!({"approvals": []}),
            "answers" => json!({"replies": []}),
            "switch-account" => json!({"account": "x"}),
            _ if path.contains("/hosts/") => json!({"target": "x"}),
            _ if path.contains("/visits/") => json!({
                "project": "x", "isNew": true, "folder": "", "title": "x", "request": "x", "model": "normal", "timeLimit": 1,
                "ceiling": "ask", "sandboxed": false, "inheritsWork": false, "feedback": [],
            }),
            _ if path.contains("budgets") => json!({"per": "day"}),
            "rules" => json!({"list": {"kind": "everywhere"}}),
            _ if path.contains("approvals") => json!({"allow": true}),
            _ => json!({}),
        };
        assert_eq!(
            status(
                http.request(method.clone(), format!("{url}{path}")).bearer_auth(token.trim()).json(&body)
            ),
            403,
            "{method} {path}"
        );
    }

    world.set_env("AGENTBOARD_TOKEN", token.trim());
    assert_eq!(world.phase(&id), "ready");
    assert_has(world.fails(1, &["task", "merge", &id]), &["tasks:merge"]);
    let events = request(&world, Method::GET, "/api/events").bearer_auth(token.trim()).send().unwrap();
    world.sh("AGENTBOARD_TOKEN= agentboard token revoke wall");
    events.text().expect("its stream ends with it");
    assert_has(world.fails(1, &["task", "list"]), &["not valid"]);
    world.sh("AGENTBOARD_TOKEN= agentboard daemon stop");
    assert_has(world.fails(1, &["task", "list"]), &["starts none"]);
}

#[test]
fn an_agents_token_adds_and_comments_but_cannot_merge_approve_or_open_a_shell() {
    let world = shop(&[]);
    world.configure("[agents.unlike]\ncommand = ['sh']");
    world.ok(&["project", "add", ".", "--permissions", "ask"]);
    world.ready("touch a");
    let commands = [
        "add true",
        "task comment SHOP-1 seen",
        "add \"x @unlike\"",
        "add true --no-worktree",
        "url",
        "task comment SHOP-1 steer --send",
        "task merge SHOP-1",
        "approval allow x",
        "session start --agent shell",
        &format!("session read {}", world.start("shell", &[])),
        "token create mine",
        "project add . --check true",
        "task accept SHOP-1",
        "task archive SHOP-2",
        "bin empty --yes",
        "ground-rules --clear",
        "agent connect claude",
    ];
    let tries = commands.map(|command| format!("agentboard {command}; echo $? >> ~/codes"));
    world.write("tries", &format!("echo $AGENTBOARD_TOKEN > ~/agents-token\n{}", tries.join("\n")));
    world.ready("sh ~/tries");
    assert_eq!(world.read("codes").replace('\n', ""), format!("00{}", "1".repeat(15)));
    assert_eq!(world.task("SHOP-1")["comments"][1]["author"], "agent");
    assert_eq!(
        status(request(&world, Method::GET, "/api/sessions").bearer_auth(world.read("agents-token").trim())),
        401
    );
}

#[test]
fn a_body_past_the_limit_is_refused_with_the_limit() {
    let world = world();
    for (method, path) in [(Method::PATCH, "/api/queue"), (Method::POST, "/api/orchestrations/SHOP-1/retry")]
    {
        let body = json!("x".repeat(16 << 20));
        let answer = request(&world, method, path).bearer_auth(world.api().1).json(&body).send().unwrap();
        assert_eq!(answer.status(), 413, "{path}");
        assert_has(answer.text().unwrap(), &["at most 16 MiB"]);
    }
}

#[test]
fn a_client_that_reconnects_gets_the_events_that_it_missed() {
    let world = shop(&[]);
    world.ready("touch a");
    world.kill_daemon();
    let stream =
        request(&world, Method::GET, "/api/events?after=1").bearer_auth(world.api().1).send().unwrap();
    let lines = BufReader::new(stream).lines().map(Result::unwrap);
    let events = lines.filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("data:")?).ok());
    let mut phases = Vec::new();
    for (seq, event) in (2..).zip(events) {
        assert_eq!(event["seq"], seq);
        phases.extend(event["phase"].as_str().map(str::to_owned));
        if event["phase"] == "ready" {
            break;
        }
    }
    phases.dedup();
    assert_eq!(phases, ["queued", "preparing", "working", "checking", "ready"]);
}

#[test]
fn clients_that_start_at_once_share_one_daemon() {
    let world = world();
    world.fails(1, &["daemon", "status"]);
    let starting: Vec<_> = (0..8).map(|_| world.spawn(&["daemon", "start", "--json"])).collect();
    let mut statuses: Vec<String> = starting.into_iter().map(|start| world.finish(start).stdout).collect();
    statuses.dedup();
    assert_eq!(statuses, [world.ok(&["daemon", "status", "--json"])]);
    assert_has(world.fails(1, &["daemon", "run"]), &["already has a daemon"]);
    assert_has(world.ok(&["daemon", "logs"]), &["listens at"]);
    world.ok(&["daemon", "stop"]);
    world.fails(1, &["daemon", "status"]);
}

#[test]
fn a_command_given_the_instant_the_daemon_is_killed_starts_another() {
    let world = shop(&[]);
    for _ in 0..10 {
        world.sh(&format!("kill -9 {}; agentboard approval list", world.json(&["daemon", "status"])["pid"]));
    }
    assert_eq!(world.sh("agentboard daemon logs | grep -c 'listens at'"), "11");
}

#[test]
fn a_recorded_address_is_not_trusted_once_its_daemon_is_gone() {
    let world = world();
    let (url, _) = world.api();
    world.kill_daemon();
    let impostor = std::net::TcpListener::bind(url.trim_start_matches("http://")).unwrap();
    impostor.set_nonblocking(true).unwrap();
    assert_ne!(world.api().0, url);
    assert!(impostor.accept().is_err(), "a client sent it the token");
}

#[test]
fn a_client_that_names_another_vault_is_refused() {
    let mut world = shop(&[]);
    world.set_env("AGENTBOARD_VAULT", "../notes");
    assert_has(world.fails(1, &["task", "list"]), &["AGENTBOARD_VAULT", "daemon restart"]);
    world.ok(&["daemon", "restart"]);
    world.ok(&["project", "add", "."]);
    assert!(world.path("notes/projects/shop/project.md").exists());
}

#[test]
fn what_the_daemon_keeps_is_private_even_in_a_home_with_a_long_odd_path() {
    let mut world = world();
    let home = world.path(format!("{} ?#% 語/home", "long".repeat(30)));
    std::fs::create_dir_all(&home).unwrap();
    world.set_env("AGENTBOARD_HOME", &home);
    world.ok(&["project", "add", "."]);
    let shell = world.start("shell", &[]);
    world.ok(&["session", "send", &shell, "true", "--wait"]);
    world.ok(&["session", "stop", &shell]);
    assert_eq!(
        world.sh("ls -l \"$AGENTBOARD_HOME\" | grep -v -e '^....------' -e ^total -e daemon.lock || true"),
        ""
    );
}

#[test]
fn a_token_expires_with_its_streams_and_with_those_that_it_has_made() {
    let world = world();
    let ends = |name: &str| {
        world.json(&["token", "list"]).as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["expires"].clone()
    };
    let parent = world.ok(&["token", "create", "parent", "--expires", "30d"]);
    world.sh(&format!("export AGENTBOARD_TOKEN={}; agentboard token create child; agentboard token create long --expires 1y", parent.trim()));
    assert!(ends("parent").is_string());
    assert_eq!([ends("child"), ends("long")], [ends("parent"), ends("parent")]);
    assert_has(world.fails(2, &["token", "create", "bare", "--expires", "30"]), &["with its unit"]);
    assert_has(
        world.refused("POST", "/tokens", json!({"name": "old", "expires": "2020-01-01T00:00:00Z"})),
        &["expired already"],
    );

    let brief = world.ok(&["token", "create", "brief", "--expires", "5s"]);
    let get = |path| request(&world, Method::GET, path).bearer_auth(brief.trim()).send().unwrap();
    get("/api/events").text().expect("its stream ends with it");
    assert_has(get("/api/daemon").text().unwrap(), &["has expired"]);
    assert_has(world.ok(&["token", "list"]), &["expired"]);
}

#[test]
fn a_monitor_gets_the_health_without_a_token_and_the_counts_with_one() {
    let world = shop(&[]);
    world.ready("touch a");
    let health = || request(&world, Method::GET, "/healthz").send().unwrap();
    assert_eq!(health().text().unwrap(), "ok\n");
    let metrics = request(&world, Method::GET, "/api/metrics")
        .bearer_auth(world.api().1)
        .send()
        .unwrap()
        .text()
        .unwrap();
    assert_has(
        metrics,
        &["# TYPE agentboard_inbox_items gauge\nagentboard_inbox_items 1\n", "\nagentboard_working 0\n"],
    );

    agentboard_testkit::sqlite(&world.path(".agentboard/journal.db"), "ALTER TABLE events RENAME TO gone");
    assert_eq!(health().status(), 503);
}
