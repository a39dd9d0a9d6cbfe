use super::*;

fn takes_commands_only_from_its_users_and_each_once(service: &str, user: &str, stranger: &str) -> Chats {
    let (world, chats) = chatty_shop();
    world.add_bot(&chats, service, &["--text", "full", "--events", "approval"]);
    world.write("job", "run 'touch a'; say 'BLOCKED: Which colour?'");
    chats.say(service, stranger, "!add touch owned");
    chats.say(service, user, "add that to the list");
    chats.say(service, user, "!add . ~/job");
    chats.await_post(service, "Queued SHOP-1");
    let id = text(&world.await_approval("touch a")["id"]);
    chats.await_post(service, &format!("!allow {id} or !deny {id}"));

    chats.hang_up(service);
    chats.say(service, stranger, &format!("!deny {id}"));
    chats.say(service, user, &format!("!allow {id}"));
    world.await_reason("SHOP-1", "Which colour?");
    chats.say(service, user, "!answer shop-1 say 'DONE: Blue'");
    assert_eq!(world.await_phase("SHOP-1", "ready")["run"]["summary"], "Blue");
    assert_eq!(each(&world.json(&["task", "list"]), "id"), ["SHOP-1"]);
    let deeds =
        ["added_task", "allowed", "answered"].map(|deed| format!("the user {user} in {service} {deed}"));
    world.until(&["activity"], |log| log.to_string().contains("answered"));
    assert_has(world.deeds(), &deeds.each_ref().map(String::as_str));
    assert_eq!(world.json(&["channel", "list"])[0]["stranger"], stranger);
    assert_eq!(chats.faults(), [""; 0]);
    chats
}

#[test]
fn telegram_takes_commands_only_from_its_users_and_each_once() {
    takes_commands_only_from_its_users_and_each_once("telegram", "7", "8");
}

#[test]
fn slack_takes_commands_only_from_its_users_and_each_once() {
    takes_commands_only_from_its_users_and_each_once("slack", "U7", "U8");
}

#[test]
fn discord_takes_commands_only_from_its_users_and_resumes_its_session() {
    assert_eq!(
        takes_commands_only_from_its_users_and_each_once("discord", "7", "8").openings("discord"),
        ["identify", "resume"]
    );
}

#[test]
fn a_chat_allows_nothing_dangerous_or_unread_and_types_into_no_shell() {
    let (world, chats) = chatty_shop();
    world.add_bot(&chats, "telegram", &["--events"]);
    let (shell, _) =
        (world.start("shell", &[]), world.start("fake", &["run 'git push --force'; run 'touch a'"]));
    let tell = |command: String, reply: &str| {
        chats.say("telegram", "7", &command);
        text(&chats.await_post("telegram", reply)["text"])
    };
    let dangerous = text(&world.await_approval("git push")["id"]);
    tell(format!("/allow {dangerous}"), "It is dangerous.");
    assert_has(tell("/status".into(), "1 needs you"), &["asks for something dangerous"]);
    tell(format!("/deny {dangerous} not now"), "is denied");
    tell(
        format!("/allow {}", text(&world.await_approval("touch a")["id"])),
        "is not shown what a request says",
    );
    tell(format!("/answer {shell} touch owned"), "That is a shell");
    assert_has(tell("/sessions".into(), "2 sessions running"), &[&shell]);

    world.ok(&["secret", "set", "CHAT_TOKEN", "--command", "echo revoked-token"]);
    world.until(&["channel", "list"], |all| {
        all[0]["trouble"].to_string().contains("cannot listen: it answered 401")
    });
}
