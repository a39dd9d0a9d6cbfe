use agentboard_testkit::{CHAT_TOKEN, Desktop};

use super::*;

const WEBHOOKS: [&str; 4] = ["slack", "discord", "teams", "google_chat"];

pub fn add_webhook(world: &World, service: &str, flags: &[&str]) {
    world
        .ok(&[&["channel", "add", service, "--address", &service.to_uppercase(), "--wait", "0"], flags]
            .concat());
}

#[test]
fn each_service_gets_a_message_that_fits_links_to_its_item_and_pings_nobody() {
    let (world, chats) = chatty_shop();
    world.ok(&["config", "set", "public_url", "https://board.example"]);
    WEBHOOKS.iter().for_each(|service| add_webhook(&world, service, &[]));
    world.add_bot(&chats, "telegram", &[]);
    let pings = "@everyone <!channel> <users/all> <at>all</at> [x](https://evil.example)";
    world.flow(
        "long",
        &format!("steps.it = {{ kind = 'notify', message = '''{pings} {}''' }}", "😀\"<".repeat(20_000)),
    );
    chats.fail("telegram", &[429]);
    chats.fail("discord", &[429]);
    chats.fail("slack", &[429, 503]);
    world.ok(&["flow", "run", "long"]);
    world.ok(&["flow", "run", "long"]);
    let last = text(&world.await_runs("long", 2)[1]["id"]);
    let post = |service| chats.await_post(service, &format!("https://board.example/flows/long?run={last}"));

    assert_eq!(post("discord")["allowed_mentions"], json!({"parse": []}));
    assert_has(text(&post("discord")["content"]), &[r"\[x\](", "…"]);
    assert_eq!(post("slack")["blocks"][0]["text"]["type"], "plain_text");
    assert!(post("telegram")["parse_mode"].is_null());
    for service in ["slack", "teams", "google_chat", "telegram"] {
        assert!(
            ["<!channel>", "<users/all>", "<at>"]
                .iter()
                .all(|ping| !post(service).to_string().contains(ping)),
            "{service}"
        );
        assert_eq!(chats.posts(service).len(), 2);
    }
    assert_eq!(chats.faults(), [""; 0]);
}

#[test]
fn each_channel_gets_its_own_events_with_as_much_text_as_it_may_and_nothing_that_was_dealt_with() {
    let (world, chats) = chatty_shop();
    add_webhook(&world, "slack", &["--text", "none"]);
    add_webhook(&world, "discord", &[]);
    add_webhook(&world, "teams", &["--text", "full", "--events", "approval,done"]);
    world.ok(&[
        "channel",
        "add",
        "google_chat",
        "--address",
        "GOOGLE_CHAT",
        "--wait",
        "3600",
        "--events",
        "approval",
    ]);
    world.write("job", "run 'touch quince'; say 'DONE: Made a pear'");
    world.add(". ~/job");
    let asking = ["slack", "discord", "teams"]
        .map(|service| chats.await_post(service, "SHOP-1 asks for permission").to_string());
    assert_eq!(
        asking.map(|post| ["/projects/shop/tasks/SHOP-1", "/job", "quince"].map(|it| post.contains(it))),
        [[true, false, false], [true, true, false], [true, true, true]]
    );
    // A message is sent again if the daemon dies before it has the service's answer.
    world.until(&["channel", "list"], |all| {
        all.as_array().unwrap().iter().all(|it| it["waiting"] == u32::from(it["name"] == "google_chat"))
    });
    world.kill_daemon();
    world.allow("quince");
    assert!(!chats.await_post("discord", "is ready for review").to_string().contains("pear"));
    world.ok(&["task", "merge", "SHOP-1"]);
    assert_has(chats.await_post("teams", "SHOP-1 has landed"), &["Made a pear"]);

    assert_has(world.ok(&["channel", "summary", "7:30"]), &["daily at 7:30"]);
    world.ok(&["channel", "summary", "--test"]);
    assert_has(chats.await_post("discord", "summary. Done: 1"), &["SHOP-1 . ", "/summary"]);
    assert!(!chats.await_post("slack", "summary. Done: 1").to_string().contains("/job"));
    assert_has(world.fails(2, &["channel", "summary", "7pm"]), &["no time of day"]);

    world.kill_daemon();
    agentboard_testkit::sqlite(
        &world.path(".agentboard/journal.db"),
        "UPDATE dispatches SET data = json_set(data, '$.due', '2026-01-01')",
    );
    world.until(&["channel", "list"], |all| all.as_array().unwrap().iter().all(|it| it["waiting"] == 0));
    assert_eq!((chats.posts("google_chat").len(), chats.posts("teams").len()), (0, 2));
}

#[test]
fn a_channel_that_is_down_is_tried_again_and_then_reported_without_its_address() {
    let (world, chats) = chatty_shop();
    ["teams", "slack", "discord"].iter().for_each(|service| add_webhook(&world, service, &[]));
    world.flow("say", "steps.it = { kind = 'notify', message = 'Hello', channels = ['teams', 'slack'] }");
    chats.fail("teams", &[503; 5]);
    chats.fail("slack", &[404, 404]);
    world.ok(&["flow", "run", "say"]);
    assert_has(chats.await_post("discord", "The channel slack is down"), &["404 Not Found"]);
    assert_has(world.deeds(), &["the channel slack undelivered: From the flow say"]);
    let refusal = world.fails(1, &["channel", "test", "slack"]);
    chats.await_post("discord", "The channel teams is down");
    let told = [
        refusal,
        world.ok(&["channel", "list"]),
        world.ok(&["activity"]),
        world.read(".agentboard/daemon.log"),
    ]
    .concat();
    assert!(told.contains("teams cannot send: it answered 503") && !told.contains(CHAT_TOKEN), "{told}");

    // The message has outlived the outage, and the daemon too.
    world.kill_daemon();
    world.ok(&["channel", "test", "slack"]);
    chats.await_post("teams", "Hello");
}

#[test]
fn a_channel_that_has_failed_once_or_lost_its_secret_is_not_called_ready_and_the_doctor_says_so() {
    let (world, chats) = chatty_shop();
    add_webhook(&world, "teams", &[]);
    world.flow("say", "steps.it = { kind = 'notify', message = 'Hello', channels = ['teams'] }");
    chats.fail("teams", &[500]);
    world.fails(1, &["channel", "test", "teams"]);
    assert_has(world.ok(&["channel", "list"]), &["answered 500"]);
    world.ok(&["channel", "test", "teams"]);
    assert_has(world.ok(&["channel", "list"]), &["Ready."]);

    world.ok(&["secret", "remove", &text(&world.json(&["channel", "list"])[0]["settings"]["address"])]);
    assert_has(world.run(&["doctor"]).stdout, &["There is no secret", "channel test teams"]);
    assert_has(world.run(&["channel", "remove", "teams"]).stderr, &["still named by the flow say"]);
    assert_has(world.run(&["doctor"]).stdout, &["This flow cannot run"]);
    world.ok(&["secret", "set", "WORD", "--command", "echo nowhere"]);
    assert_has(world.fails(2, &["channel", "add", "teams", "--address", "WORD"]), &["would not work"]);
}

#[test]
fn a_channel_is_added_whole_or_not_at_all_and_takes_its_secrets_with_it() {
    let mut world = world();
    let (desktop, chats) = (Desktop::start(&mut world), Chats::start(&mut world));
    let before = world.read(".agentboard/config.toml");
    for (flags, code, cause) in [
        (&["telegram", "--chat", "1"][..], 2, "needs its bot's token"),
        (&["teams", "--address", "https://teams.example/private"], 3, "no secret of that name"),
        (&["telegram", "--chat", "1", "--token", "CHAT_TOKEN", "--users", "@me"], 2, "Give the id"),
        (&["teams", "--address", "TEAMS", "--users", "7"], 2, "takes no commands"),
    ] {
        assert_has(world.fails(code, &[&["channel", "add"], flags].concat()), &[cause]);
    }
    assert_eq!(world.read(".agentboard/config.toml"), before);
    world.sh("echo $TEAMS | agentboard channel add teams work --address -");
    world.ok(&["channel", "test", "work"]);
    chats.await_post("teams", "The channel work works.");
    assert_has(
        world.read(".agentboard/config.toml"),
        &["[channels.work]\nkind = \"teams\"\naddress = \"CHANNEL_WORK_ADDRESS\"\n"],
    );
    world.ok(&["channel", "remove", "work"]);
    assert!(!world.read(".agentboard/config.toml").contains("WORK"));

    world.ok(&["channel", "add", "desktop", "--wait", "0"]);
    let session = text(
        &world.json(&["session", "start", "--agent", "script", "--title", "<b>Mine</b>", "exit 3"])["id"],
    );
    let (summary, body) = desktop.next_notification();
    assert_eq!(summary, format!("Session {session} has failed"));
    assert_has(body, &["&lt;b&gt;Mine", "code 3"]);
}

#[test]
fn a_message_that_a_replaced_address_refuses_goes_to_the_new_one() {
    let (world, chats) = chatty_shop();
    world.sh("echo $TEAMS > ~/address");
    world.ok(&["secret", "set", "TEAMS", "--command", "cat ~/address"]);
    add_webhook(&world, "teams", &[]);
    world.ok(&["channel", "test", "teams"]);
    world.sh("sed -i 's/$/?new/' ~/address");
    chats.fail("teams", &[404]);
    world.flow("say", "steps.it = { kind = 'notify', message = 'Hello' }");
    world.ok(&["flow", "run", "say"]);
    chats.await_post("teams", "Hello");
}
