use agentboard_testkit::Desktop;

use super::*;

const VALUE: &str = "made-up-s3cret";

/// The files of the home that hold the value.
fn leaks(world: &World) -> String {
    world.sh(&format!("grep -rlF {VALUE} ~/.agentboard ~/.local --exclude-dir=bin 2>/dev/null || true"))
}

#[test]
fn a_secret_is_kept_in_a_real_keyring_and_only_the_command_that_names_it_gets_it_hidden() {
    let mut world = world();
    let _desktop = Desktop::start(&mut world);
    world.ok(&["project", "add", "."]);
    world.sh(&format!("echo {VALUE} | agentboard secret set DEPLOY_KEY"));
    world.kill_daemon();

    world.flow(
        "ship",
        r#"
        [steps]
        named = { kind = "command", run = 'echo "key=$DEPLOY_KEY" >&2; echo "$DEPLOY_KEY" > ~/got' }
        listed = { kind = "command", run = "env | grep DEPLOY", secrets = ["DEPLOY_KEY"] }
        other = { kind = "command", run = "env | grep -c DEPLOY_ || true" }
    "#,
    );
    world.ok(&["flow", "run", "ship", "--wait"]);
    let outputs = ["named", "listed", "other"].map(|step| world.ok(&["flow", "log", "ship", step]));
    assert_eq!(
        (outputs, world.read("got").trim()),
        (["key=***\n", "DEPLOY_KEY=***\n", "0\n"].map(String::from), VALUE)
    );
    assert_eq!(
        world.json(&["secret", "list"]),
        json!([{"name": "DEPLOY_KEY", "source": "the keychain", "usedBy": ["the flow ship"]}])
    );
    assert_eq!(leaks(&world), "");

    let add = |name: &str, topic: &str| {
        format!("echo http://127.0.0.1:9/{topic} | agentboard channel add ntfy {name} --events --address -")
    };
    world.sh(&format!("{} && {} && ! {}", add("team-a", "one"), add("other", "one"), add("team_a", "two")));
    assert_eq!(
        world.json(&["secret", "list"])[0]["usedBy"],
        json!(["the channel other", "the channel team-a"])
    );

    world.ok(&["secret", "remove", "DEPLOY_KEY"]);
    assert_has(
        world.deeds(),
        &["the owner saved_secret: DEPLOY_KEY", "ran_command", "the owner removed_secret: DEPLOY_KEY"],
    );
    world.configure("[secrets.DEPLOY_KEY]");
    assert_has(world.fails(1, &["flow", "run", "ship", "--wait"]), &["the keychain does not have it"]);
}

#[test]
fn with_no_keychain_nothing_is_stored_and_a_variable_that_is_a_source_reaches_no_agent_and_no_check() {
    let mut world = world();
    world.set_env("FROM_OUTSIDE", VALUE);
    world.ok(&["project", "add", ".", "--agent", "script", "--check", "env >> ~/seen"]);
    for (name, new, cause) in [
        ("KEY", json!({"value": VALUE}), "no keychain"),
        ("KEY", json!({"env": "NOT_SET"}), "no variable NOT_SET"),
        ("KEY", json!({"command": "echo $FROM_OUTSIDE; false"}), "has failed. Run it by hand"),
        ("KEY", json!({"command": "true"}), "needs 4 bytes"),
        ("PATH", json!({"env": "FROM_OUTSIDE"}), "for something else"),
        ("my-key", json!({"env": "FROM_OUTSIDE"}), "up to 100 capitals"),
    ] {
        assert_has(world.refused("PUT", &format!("/secrets/{name}"), new), &[cause]);
    }
    assert_eq!(world.json(&["secret", "list"]), json!([]));
    world.ok(&["secret", "set", "KEY", "--env", "FROM_OUTSIDE"]);
    world.script("shop/.git/hooks/post-checkout", "(echo hooked; env) >> ~/seen");
    world.flow(
        "ship",
        r#"
        [steps]
        push = { kind = "command", run = 'echo "denied for $KEY"; false' }
        fix = { kind = "agent", prompt = 'env >> ~/seen; touch work', after = "push.error" }
        other = { kind = "command", run = "env >> ~/seen" }
    "#,
    );
    world.ok(&["flow", "run", "ship", "--wait"]);
    assert_has(world.read("seen"), &["denied for ***", "AGENTBOARD_BASE_COMMIT", "hooked"]);
    assert!(!world.read("seen").contains(VALUE));
    assert_eq!(leaks(&world), "");
}

#[test]
fn a_paste_of_several_lines_is_refused_whole_and_a_secret_that_is_missing_fails_its_command() {
    let world = shop(&[]);
    let mut terminal = world.terminal(&[
        "sh",
        "-c",
        "agentboard secret set PEM; echo Next; read -r line; echo \"Got $line.\"",
    ]);
    terminal.await_text("PEM (not shown):");
    terminal.press("first-line\rsecond-line\rthird");
    terminal.await_text("Next");
    terminal.press("typed\r");
    terminal.await_text("Got typed.");
    terminal.await_text("more than one line");

    world.flow("ship", "steps.it = { kind = 'command', run = 'echo \"$PEM\"' }");
    assert_has(world.fails(1, &["flow", "run", "ship", "--wait"]), &["PEM: "]);
    let bare = json!({"settings": {"kind": "ntfy"}, "address": {"value": "my-topic"}});
    assert_has(world.refused("PUT", "/channels/phone", bare), &["does not start with https://"]);
}
