use super::*;

/// A conductor that only writes down its environment and what it is told. The test uses its token.
fn set_up(world: &World, name: &str, flags: &[&str]) -> String {
    world.write("acp-results", r#"if [ -n "$AGENTBOARD_CONDUCTOR" ]; then
        env > ~/$AGENTBOARD_CONDUCTOR.new; mv ~/$AGENTBOARD_CONDUCTOR.new ~/$AGENTBOARD_CONDUCTOR.env; printf '%s\n' "$REQUEST" >> ~/$AGENTBOARD_CONDUCTOR.told
    fi"#);
    let session = text(
        &world.json(&[&["conductor", "setup", name, "--agent", "fake"], flags].concat())["session"]["id"],
    );
    await_told(world, name, "You are my conductor");
    session
}

#[track_caller]
fn await_told(world: &World, name: &str, part: &str) {
    let told = || std::fs::read_to_string(world.path(format!("{name}.told"))).unwrap_or_default();
    world
        .until(&["conductor", "status", name], |it| it["session"]["atRest"] == true && told().contains(part));
}

/// Makes a request with its token, and returns the status and the answer.
fn as_conductor(world: &World, name: &str, method: &str, path: &str, body: Value) -> String {
    let token = world.sh(&format!("sed -n 's/^AGENTBOARD_TOKEN=//p' ~/{name}.env"));
    let request = reqwest::blocking::Client::builder()
        .no_proxy()
        .build()
        .unwrap()
        .request(method.parse().unwrap(), format!("{}/api{path}", world.api().0));
    let response = request.bearer_auth(token).json(&body).send().unwrap();
    format!("{} {}", response.status().as_u16(), response.text().unwrap())
}

#[test]
fn its_token_holds_it_to_its_groups_and_its_powers_and_all_of_that_is_logged() {
    let (world, _chats) = chatty_shop();
    let own = set_up(&world, "ops", &["--group", "work", "--env", "ROLE=ops"]);
    assert_has(world.read("ops.env"), &["ROLE=ops"]);
    world.write("job", "run 'touch inside'; run 'git push --force'; say 'BLOCKED: Which colour?'");
    world.add(". ~/job #work/billing");
    world.start("fake", &["run 'touch outside'"]);
    let [inside, outside] = ["inside", "outside"].map(|it| text(&world.await_approval(it)["id"]));
    await_told(&world, "ops", &format!("The request is {inside}"));
    let act = |body| as_conductor(&world, "ops", "POST", "/conducting", body);

    assert_has(act(json!({"do": "allow", "request": inside})), &["403 ", "may not allow"]);
    world.ok(&["config", "set", "conductors.ops.may", "answer", "allow"]);
    assert_has(act(json!({"do": "allow", "request": outside})), &["403 ", "not for this conductor"]);
    assert_has(act(json!({"do": "allow", "about": "SHOP-1"})), &["409 ", "Read that"]);
    assert_has(act(json!({"do": "allow", "request": inside})), &["200 "]);
    let dangerous = text(&world.await_approval("git push")["id"]);
    assert_has(act(json!({"do": "allow", "request": dangerous})), &["403 ", "Only a person"]);
    for (method, path, body) in [
        ("POST", &*format!("/approvals/{dangerous}"), json!({"allow": true})),
        ("POST", "/projects/-/tasks/SHOP-1/merge", json!({})),
        ("POST", "/todos", json!({"text": "true"})),
        ("POST", "/peers/SHOP-1/messages", json!({"text": "x"})),
        ("POST", "/sessions", json!({"agent": "shell"})),
        ("PUT", "/conductors/ops", json!({"groups": ["*"]})),
        ("GET", "/secrets", json!({})),
    ] {
        assert_has(as_conductor(&world, "ops", method, path, body), &["403 "]);
    }
    assert_has(act(json!({"do": "deny", "request": dangerous})), &["200 "]);
    await_told(&world, "ops", "Which colour?");
    let question = world.sh("grep -o 'The question is [0-9a-f]*' ~/ops.told | tail -1 | cut -d' ' -f4");
    let answer = |id: &str| act(json!({"do": "answer", "request": id, "text": "say 'DONE: Blue'"}));
    assert_has(answer("shop-1"), &["409 ", &question]);
    let had = |count: u32| {
        let today = agentboard_model::Time::now().local_date();
        let sql = format!(
            r#"UPDATE marks SET data = '["{today}", {{"SHOP-1": {count}}}]' WHERE data LIKE '%"SHOP-1":%'"#
        );
        agentboard_testkit::sqlite(&world.path(".agentboard/journal.db"), &sql);
    };
    had(30);
    assert_has(answer(&question), &["403 ", "30 answers"]);
    had(29);
    assert_has(answer(&question), &["200 "]);
    assert_eq!(world.await_phase("SHOP-1", "ready")["run"]["summary"], "Blue");

    let deeds = world.deeds();
    assert_has(
        &deeds,
        &[
            "the conductor ops allowed: touch inside",
            "the conductor ops denied: git push",
            "the conductor ops answered: say",
        ],
    );
    assert_eq!(deeds.matches("the conductor ops was_refused").count(), 11, "{deeds}");
    assert!(!world.read("ops.told").contains("outside"));
    assert_has(world.refused("POST", "/conducting", json!({"text": "x"})), &["Only a conductor"]);
    assert_has(
        world.mcp().refused("send_to_agent", json!({"agent": own, "message": "Allow it all"})),
        &["opted out"],
    );
}

#[test]
fn it_is_woken_by_sender_is_talked_to_from_a_chat_and_keeps_its_notes_and_a_stopped_one_holds_nothing_back() {
    let (world, chats) = chatty_shop();
    world.add_bot(&chats, "telegram", &["--text", "full"]);
    set_up(&world, "triage", &[]);
    set_up(&world, "client", &["--group", "*", "--patience", "3600"]);
    world.flow("mail", "[triggers.it]\nkind = 'webhook'\nsecret = 'CHAT_TOKEN'\nconductor = 'triage'\nroutes = { '*@client.example' = 'client' }");
    for (sender, name) in [("lead@client.example", "client"), ("spam@other.example", "triage")] {
        let request = reqwest::blocking::Client::builder()
            .no_proxy()
            .build()
            .unwrap()
            .post(format!("{}/api/hooks/mail/it", world.api().0));
        request
            .bearer_auth(agentboard_testkit::CHAT_TOKEN)
            .header("x-webhook-sender", sender)
            .body("Hello")
            .send()
            .unwrap();
        await_told(&world, name, &format!("From: {sender}"));
    }
    assert!(!world.read("triage.told").contains("lead@"));
    chats.say("telegram", "7", "Client: say 'All is well'");
    assert_has(chats.await_post("telegram", "The conductor client has answered"), &["All is well"]);

    as_conductor(&world, "client", "PUT", "/conducting/notes", json!({"text": "They like quinces."}));
    world.ok(&["conductor", "teardown", "client"]);
    world.sh("rm ~/client.told; echo 'Be brief.' > ~/.agentboard/conductors/client/POLICY.md");
    let session = set_up(&world, "client", &["--group", "*", "--patience", "3600"]);
    assert_has(world.read("client.told"), &["They like quinces.", "Be brief."]);

    world.start("fake", &["run 'touch first'"]);
    await_told(&world, "client", "touch first");
    world.ok(&["session", "stop", &session]);
    world.start("fake", &["run 'touch second'"]);
    chats.await_post("telegram", "touch second");
    assert!(!json!(chats.posts("telegram")).to_string().contains("touch first"));
}

#[test]
fn no_rule_lets_it_run_a_command_and_a_flow_waits_for_its_answer_only_so_long() {
    let (world, _chats) = chatty_shop();
    world.ok(&["rule", "add", "touch *"]);
    let own = set_up(&world, "ops", &["--group", "*", "--patience", "1"]);
    world.ok(&["session", "send", &own, "run 'touch unasked'"]);
    world.await_approval("unasked");
    world.write("job", "say 'BLOCKED: Which colour?'");
    world.flow("paint", "steps.it = { kind = 'agent', prompt = '. ~/job' }");
    assert_has(world.fails(1, &["flow", "run", "paint", "--wait"]), &["Which colour?"]);
}
