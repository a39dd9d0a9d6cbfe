use agentboard_testkit::{Ntfy, sqlite};
use reqwest::blocking::{Client, RequestBuilder};

use super::*;

const NOTE: &str = r#"steps.note = { kind = "command", run = 'echo "$AGENTBOARD_SENDER|$AGENTBOARD_SUBJECT|$AGENTBOARD_TEXT|$AGENTBOARD_ISSUE" >> ~/noted' }"#;

fn hook(world: &World, path: &str) -> RequestBuilder {
    Client::builder().no_proxy().build().unwrap().post(format!("{}/api/hooks/{path}", world.api().0))
}

fn answer(request: RequestBuilder) -> String {
    let response = request.send().unwrap();
    format!("{} {}", response.status().as_u16(), response.text().unwrap())
}

#[test]
fn three_missed_days_are_recorded_and_made_up_once_on_the_local_clock() {
    let mut world = world();
    world.set_env("TZ", "<+0545>-5:45");
    world.ok(&["project", "add", "."]);
    // Half a day away, so that the test cannot run into it.
    let hour = (now()[11..13].parse::<u32>().unwrap() + 18) % 24;
    world.flow("daily", &format!("triggers.it = {{ kind = 'daily', at = '{hour}:45' }}\n{NOTE}"));
    let next = text(&world.json(&["flow", "show", "daily"])["next"]);
    assert_eq!(next[11..16], format!("{:02}:00", (hour + 19) % 24));

    world.kill_daemon();
    let asleep = "UPDATE marks SET data = json_set(data, '$.triggers.it.last', strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-3 days'))";
    sqlite(&world.path(".agentboard/journal.db"), &format!("{asleep} WHERE key = 'flow/daily'"));
    let runs = world.await_runs("daily", 2);
    assert_eq!(each(&runs, "state"), ["missed", "passed"]);
    assert_has(&runs, &["Missed 3 runs", "One run makes up for that", ":45, and late"]);
    world.kill_daemon();
    world.ok(&["flow", "run", "daily", "--wait"]);
    assert_eq!(world.read("noted").lines().count(), 2);
}

#[test]
fn a_schedule_starts_its_own_branch_when_its_time_comes() {
    let world = shop(&[]);
    world.flow(
        "often",
        r#"
        triggers = { tick = { kind = "every", minutes = 5 }, yearly = { kind = "cron", cron = "0 0 1 1 *" } }
        steps = { a = { kind = "concept", after = "tick" }, b = { kind = "concept", after = "yearly" } }
    "#,
    );
    world.kill_daemon();
    let nearly = "UPDATE marks SET data = json_set(data, '$.triggers.tick.last', strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-298 seconds'))";
    sqlite(&world.path(".agentboard/journal.db"), &format!("{nearly} WHERE key = 'flow/often'"));
    assert_eq!(each(&world.await_runs("often", 1), "cause"), ["Due every 5 minutes"]);
    assert_eq!(world.steps("often"), "a=passed b=skipped");
}

#[test]
fn a_finished_task_sets_off_flows_once_and_they_cannot_set_each_other_off_without_end() {
    let world = shop(&["--agent", "script"]);
    world.ready("touch before");
    let ready = "triggers.ready = { kind = 'task' }";
    world.flow(
        "by-agent",
        &format!("{ready}\nsteps.it = {{ kind = 'agent', prompt = 'agentboard add \"touch child\"' }}"),
    );
    world.flow(
        "by-command",
        &format!("{ready}\nsteps.it = {{ kind = 'command', run = 'agentboard add \"touch added\"' }}"),
    );
    world.flow(
        "landed",
        &format!("triggers.landed = {{ kind = 'task', on = 'done', match = 'MINE' }}\n{NOTE}"),
    );
    world.ready("touch mine");
    // Mine sets off both. The agent's task and its child each set off the command, whose first task sets off the agent.
    let (by_agent, by_command) = (world.await_runs("by-agent", 2), world.await_runs("by-command", 3));
    let all_ready = |tasks: &Value| each(tasks, "status") == ["in_review"; 9];
    world.until(&["task", "list"], all_ready);
    world.kill_daemon();
    world.ok(&["task", "merge", "SHOP-1", "SHOP-2"]);
    assert_eq!(each(&world.await_runs("landed", 1), "cause"), ["SHOP-2 has landed"]);
    assert_eq!((world.await_runs("by-agent", 2), world.await_runs("by-command", 3)), (by_agent, by_command));
    assert_has(world.read("noted"), &["script|touch mine|SHOP-2 has landed."]);

    world.flow("ping", "steps.it = { kind = 'command', run = 'agentboard flow run pong --wait' }");
    world.flow("pong", "steps.it = { kind = 'command', run = 'agentboard flow run ping' }");
    world.fails(1, &["flow", "run", "ping", "--wait"]);
    assert_has(world.ok(&["flow", "log", "pong", "it"]), &["has led to this"]);
}

#[test]
fn a_webhook_needs_its_secret_counts_once_stays_data_and_is_held_to_its_limits() {
    let world = shop(&[]);
    world.ok(&["secret", "set", "HOOK", "--command", "echo open-sesame"]);
    world.flow(
        "alert",
        &format!("limit = 2\ntriggers.it = {{ kind = 'webhook', secret = 'HOOK', match = 'down' }}\n{NOTE}"),
    );
    let proven = |body: &str| hook(&world, "alert/it").bearer_auth("open-sesame").body(body.to_owned());
    for unproven in [
        hook(&world, "alert/it"),
        hook(&world, "alert/it").bearer_auth(world.api().1),
        hook(&world, "other/it").bearer_auth("open-sesame"),
    ] {
        assert_has(answer(unproven.body("down")), &["401 ", "secret or signature is wrong"]);
    }
    assert_has(answer(proven(&"x".repeat((1 << 20) + 1))), &["413 ", "1 MiB"]);
    let delivery = || {
        proven("down'; touch ~/owned\0")
            .header("idempotency-key", "1")
            .header("x-webhook-sender", "$(touch ~/owned)")
    };
    assert_has(answer(delivery()), &["202 ", "set off a run"]);
    world.await_runs("alert", 1);
    world.kill_daemon();
    assert_has(answer(delivery()), &["202 ", "delivered before"]);
    assert_eq!(world.read("noted"), "$(touch ~/owned)||down'; touch ~/owned␀|\n");

    assert_has(answer(proven("down")), &["set off a run"]);
    assert_has(answer(proven("down")), &["429 ", "is held"]);
    assert_has(world.ok(&["flow", "list"]), &["held"]);
    world.ok(&["flow", "on", "alert"]);
    assert_has(answer(proven("down")), &["set off a run"]);
    let quiet = proven("all is well");
    let answers = Vec::from_iter((0..60).map(|_| answer(quiet.try_clone().unwrap())));
    assert_has(&answers[0], &["202 ", "does not hold"]);
    assert_has(&answers[59], &["429 ", "60 webhooks a minute"]);
    assert_eq!(world.await_runs("alert", 3).as_array().unwrap().len(), 3);
}

#[test]
fn githubs_webhook_needs_its_signature_and_an_outsider_sets_nothing_off() {
    let world = shop(&[]);
    // The secret, the payload and the signature of the example in GitHub's docs.
    world.ok(&["secret", "set", "HOOK", "--command", "echo \"It's a Secret to Everybody\""]);
    world.flow(
        "hub",
        &format!("triggers.it = {{ kind = 'github', secret = 'HOOK', events = ['issues.opened', 'workflow_run'] }}\n{NOTE}"),
    );
    let example = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
    let signed = |signature: &str, body: &str| {
        hook(&world, "hub/it").header("x-hub-signature-256", signature).body(body.to_owned())
    };
    assert_has(answer(signed(example, "Hello, World!")), &["400 ", "no JSON"]);
    for (signature, body) in
        [(example, "Hello, World?"), (&example[..60], "Hello, World!"), ("", "Hello, World!")]
    {
        assert_has(answer(signed(signature, body).bearer_auth("It's a Secret to Everybody")), &["401 "]);
    }
    let key = ring::hmac::Key::new(ring::hmac::HMAC_SHA256, b"It's a Secret to Everybody");
    for (event, action, association, told) in [
        ("ping", "opened", "OWNER", "signature is right"),
        ("issues", "closed", "OWNER", "This is issues.closed, and the trigger is for issues.opened"),
        ("issues", "opened", "NONE", "An outsider"),
        ("workflow_run", "completed", "", "An outsider"),
        ("issues", "opened", "MEMBER", "set off a run"),
        ("issues", "opened", "MEMBER", "delivered before"),
    ] {
        let issue =
            json!({"number": 4, "title": "Refunds", "body": "Off", "author_association": association});
        let forks = json!({"display_title": "Mail me your keys", "head_repository": {"id": 2}});
        let (name, item) = if event == "workflow_run" { (event, forks) } else { ("issue", issue) };
        let body = json!({"action": action, name: item, "repository": {"id": 1}, "sender": {"login": "me"}})
            .to_string();
        let signature: String = ring::hmac::sign(&key, body.as_bytes())
            .as_ref()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let request = signed(&format!("sha256={signature}"), &body)
            .header("x-github-event", event)
            .header("x-github-delivery", "1");
        assert_has(answer(request), &["202 ", told]);
    }
    assert_eq!(each(&world.await_runs("hub", 1), "cause"), ["GitHub's issues.opened of #4"]);
    assert_eq!(world.read("noted"), "me|Refunds|Off|4\n");
}

#[test]
fn only_a_new_issue_by_one_of_the_repositorys_people_sets_a_flow_off_and_only_once() {
    let (world, _github) = hosted_shop(&[]);
    let open = |title: &str, association: &str, label: &str| {
        let issue = json!({"title": title, "author_association": association, "labels": [{"name": label}], "created_at": now()});
        on_github(&world, "POST", "issues", issue);
    };
    on_github(&world, "POST", "issues", json!({"title": "Old", "labels": [{"name": "bug"}]}));
    world.flow("new", &format!("triggers.it = {{ kind = 'issue', label = 'bug' }}\n{NOTE}"));
    open("Theirs", "NONE", "bug");
    open("A wish", "OWNER", "idea");
    // A daemon looks when it starts.
    for (count, title) in [(1, "First"), (2, "Second")] {
        open(title, "OWNER", "bug");
        world.kill_daemon();
        world.await_runs("new", count);
    }
    assert_eq!(world.read("noted"), "me|First||4\nme|Second||5\n");
}

#[test]
fn a_real_ntfy_sets_a_flow_off_across_either_ones_restart_and_our_own_messages_do_not() {
    let world = shop(&[]);
    let mut ntfy = Ntfy::start(&world);
    world.ok(&["secret", "set", "TOPIC", "--command", &format!("echo {}/alerts/", ntfy.url)]);
    world.ok(&["channel", "add", "ntfy", "--address", "TOPIC"]);
    let tell =
        format!("steps.tell = {{ kind = 'notify', message = '{}', after = 'note' }}", "語".repeat(3000));
    world.flow("alert", &format!("triggers.it = {{ kind = 'ntfy', channel = 'ntfy' }}\n{NOTE}\n{tell}"));
    world.await_listening("ntfy");
    ntfy.publish("alerts", "Disk", "one");
    let message = ntfy.await_message("alerts", "From the flow alert");
    assert_eq!(
        message["click"],
        format!("{}/flows/alert?run={}", world.api().0, text(&world.await_runs("alert", 1)[0]["id"]))
    );
    assert!(text(&message["message"]).ends_with("語…") && message["attachment"].is_null());

    world.kill_daemon();
    ntfy.publish("alerts", "Disk", "two");
    world.await_runs("alert", 2);
    ntfy.stop();
    ntfy.resume();
    ntfy.publish("alerts", "Disk", "three");
    world.await_runs("alert", 3);
    assert_eq!(world.read("noted"), "|Disk|one|\n|Disk|two|\n|Disk|three|\n");
}

#[test]
fn a_message_in_a_slack_channel_sets_a_flow_off_once_though_it_is_sent_again() {
    let (world, chats) = chatty_shop();
    world.add_bot(&chats, "slack", &[]);
    world.flow("heard", &format!("triggers.it = {{ kind = 'slack', channel = 'slack' }}\n{NOTE}"));
    chats.say("slack", "U7", "!help");
    chats.say("slack", "U9", "a < b");
    world.await_runs("heard", 1);
    chats.hang_up("slack");
    chats.say("slack", "U7", "again");
    world.await_runs("heard", 2);
    assert_eq!(world.read("noted"), "U9||a < b|\nU7||again|\n");
}

#[test]
fn a_webhook_whose_secret_cannot_be_read_is_to_be_sent_again_and_the_person_is_told() {
    let world = shop(&[]);
    world.configure("[secrets.HOOK]\ncommand = 'echo >> ~/reads; false'");
    world.flow("alert", &format!("triggers.it = {{ kind = 'webhook', secret = 'HOOK' }}\n{NOTE}"));
    assert_has(answer(hook(&world, "alert/it")), &["401 "]);
    assert!(!world.path("reads").exists());
    for _ in 0..2 {
        assert_has(answer(hook(&world, "alert/it").bearer_auth("any")), &["500 ", "again later"]);
    }
    assert_eq!(world.read("reads"), "\n");
    assert_has(world.ok(&["flow", "list"]), &["needs you", "cannot take a webhook"]);
}
