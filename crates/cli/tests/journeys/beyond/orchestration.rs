use agentboard_testkit::World;

use super::*;

const PATH: &str = "/api/orchestrations";

fn service(world: &World, scopes: &[&str]) -> Caller {
    let (name, flags) =
        (scopes.join(" ").replace(':', "-"), scopes.iter().flat_map(|scope| ["--scope", scope]));
    Caller::new(
        &world.api().0,
        &world.ok(&Vec::from_iter(["token", "create", &name].into_iter().chain(flags))),
    )
}

fn order(title: &str, more: Value) -> Value {
    let mut order = json!({"project": "shop", "agentType": "script", "title": title});
    order.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    order
}

#[test]
fn fifty_creates_at_once_with_one_key_make_one_task_and_another_request_is_a_conflict() {
    let world = shop(&[]);
    let api = service(&world, &["orchestrations:create"]).with("idempotency-key", "job-1");
    let create = |more| api.post(PATH, order("echo ran >> ~/runs", more));
    let answers: Vec<Answer> = std::thread::scope(|scope| {
        let calls = Vec::from_iter((0..50).map(|_| scope.spawn(|| create(json!({})))));
        calls.into_iter().map(|call| call.join().unwrap()).collect()
    });
    let replays = answers.iter().filter(|it| it.status == 200 && it.headers["idempotent-replay"] == "true");
    assert_eq!((answers.iter().filter(|it| it.status == 201).count(), replays.count()), (1, 49));
    assert!(answers.iter().all(|it| it.body["contract"]["taskId"] == "SHOP-1"));
    world.ok(&["task", "wait", "SHOP-1"]);

    world.kill_daemon();
    world.sh("git branch other; agentboard daemon start");
    let replay = create(json!({"timeout_minutes": 60, "baseBranch": "main", "priority": "low"}));
    assert_eq!((replay.status, &replay.body["task"]["agentStatus"]), (200, &json!("complete")));
    let others = json!({"title": "x", "description": "x", "agentType": "codex", "branchName": "x", "baseBranch": "other", "timeoutMinutes": 5});
    for (field, value) in others.as_object().unwrap() {
        assert_eq!(create(json!({field: value})).status, 409, "{field}");
    }
    assert_eq!(
        (each(&world.json(&["task", "list"]), "id"), world.read("runs")),
        (vec!["SHOP-1".into()], "ran\n".into())
    );
}

#[test]
fn a_program_creates_reads_messages_and_retries_a_task_and_can_do_nothing_else() {
    let world = shop(&["--aliases", "Storefront"]);
    world.configure("[agents.fake]\ncommand = ['acp-agent']\nacp = true");
    let api = service(&world, &["tasks:create", "tasks:read", "tasks:message", "groups:create"]);
    let more = json!({
        "project": "storefront", "agentType": null, "agent": "fake", "externalKey": "k", "priority": "critical", "auto_start": false,
        "origin": {"platform": "chat", "requestedBy": "x".repeat(600), "other": 1},
    });
    let made = api.post(PATH, order("say BLOCKED: which file", more));
    let (task, own) = (&made.body["task"], format!("{PATH}/SHOP-1"));
    assert_eq!(
        (made.status, &task["columnId"], &task["agentStatus"]),
        (201, &json!("backlog"), &json!("idle"))
    );
    assert_eq!(
        (&task["priority"], &task["provenance"]),
        (&json!("critical"), &json!({"sourcePlatform": "chat", "requestedBy": "x".repeat(500)}))
    );
    assert!(
        text(&task["branchName"]).starts_with("agent/say-blocked-which-file-") && task["createdAt"].is_i64()
    );
    assert_eq!(made.body["contract"]["deepLink"], format!("{}/projects/shop/tasks/SHOP-1", api.url));

    let tell = |message: &str| api.post(&format!("{own}/message"), json!({"message": message}));
    let retry = |body| api.post(&format!("{own}/retry"), body);
    assert_eq!(
        [tell("x").status, tell(" ").status, retry(json!({"timeoutMinutes": 241})).status],
        [409, 400, 400]
    );
    assert_eq!(retry(Value::Null).status, 202);
    world.await_phase("SHOP-1", "blocked");
    assert_eq!(api.get(&own).body["task"]["attention"], "question");
    assert_eq!(tell("gate working; exit 1").body, json!({"success": true}));
    let working = world.reached("working");
    assert_eq!(retry(json!({})).status, 409);
    working.open();
    world.await_phase("SHOP-1", "failed");
    assert_eq!(api.get(&own).body["task"]["agentStatus"], "failed");
    world.ok(&["config", "set", "public_url", "https://board.example"]);
    let again = retry(json!({"timeoutMinutes": 120})).body;
    assert_eq!(
        (&again["task"]["timeoutMinutes"], &again["task"]["columnId"]),
        (&json!(120), &json!("in-progress"))
    );
    assert_eq!(again["contract"]["deepLink"], "https://board.example/projects/shop/tasks/SHOP-1");

    let batch = |api: &Caller| {
        let tasks = json!([{"title": "a"}, {"title": "b"}]);
        api.post("/api/projects/storefront/batches", json!({"title": "Both", "tasks": tasks})).status
    };
    assert_eq!(
        [batch(&service(&world, &["tasks:create"])), batch(&service(&world, &["groups:create"]))],
        [403, 200]
    );
    assert_eq!(api.get(&format!("{PATH}/SHOP-2")).status, 404);
    for (method, path) in [
        ("POST", "/tasks/SHOP-1/merge"),
        ("POST", "/tasks/SHOP-1/pull-request"),
        ("DELETE", "/tasks/SHOP-1"),
        ("PATCH", ""),
        ("DELETE", ""),
    ] {
        assert_eq!(
            api.call(method, &format!("/api/projects/shop{path}"), json!({})).status,
            403,
            "{method} {path}"
        );
    }
}

#[test]
fn a_bad_order_says_what_is_wrong_and_leaves_its_key_unused() {
    let world = shop(&["--aliases", "both"]);
    world.ok(&["project", "create", "Notes"]);
    world.ok(&["project", "set", "notes", "--aliases", "both"]);
    let keyless = service(&world, &["orchestrations:create", "projects:read", "agents:read"]);
    let api = keyless.with("idempotency-key", "k");
    let refused = |more| api.post(PATH, order("true", more));
    let mistakes = json!({
        "title": "x".repeat(201), "description": "x".repeat(5001), "priority": "soon", "timeoutMinutes": 1.5, "useWorktree": false,
        "isolation": "none", "agentType": "nobody", "baseBranch": "gone", "branchName": "a b", "project": " ", "task": "SHOP-1",
    });
    for (field, value) in mistakes.as_object().unwrap() {
        assert_eq!(refused(json!({field: value})).status, 400, "{field}");
    }
    assert_eq!(
        [keyless.post(PATH, order("true", json!({}))).status, refused(json!({"project": "sho"})).status],
        [400, 404]
    );
    let [ambiguous, bare, unready] =
        [json!({"project": "both"}), json!({"project": "notes"}), json!({"agentType": "codex"})].map(refused);
    assert_eq!([ambiguous.status, bare.status, unready.status], [409; 3]);
    assert_eq!(each(&ambiguous.body["matches"], "id"), ["notes", "shop"]);
    assert_has(&unready.body["reason"], &["not installed"]);
    assert_eq!(refused(json!({"agentType": "codex", "autoStart": false})).status, 201);

    assert_eq!(api.get("/api/projects/shop").body["aliases"], json!(["both"]));
    let codex = api.post("/api/agents/refresh", Value::Null).body[1].clone();
    assert_eq!((&codex["displayName"], &codex["available"]), (&json!("Codex"), &json!(false)));
    assert_eq!(
        [api.get(&format!("{PATH}/SHOP-1")).status, api.get("/api/projects/shop/tasks").status],
        [403, 403]
    );
}
