//! Each mistake gets its cause and a next step, and leaves nothing half made.

use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::support::*;

#[test]
fn a_folder_that_cannot_be_a_project_is_refused_with_the_next_step() {
    let world = world();
    world.sh("mkdir ~/plain; git init -q ~/empty; git init -q --bare ~/bare");
    for (path, said) in [
        ("../plain", "git init"),
        ("../empty", "no commit yet"),
        ("../missing", "no folder"),
        ("../bare", "checkout"),
    ] {
        assert_has(world.fails(1, &["project", "add", path]), &[said, "Hint:"]);
    }
    assert_has(world.fails(1, &["project", "add", ".", "--base", "nope"]), &["no branch `nope`"]);
    assert_has(world.fails(1, &["add", "something"]), &["project add"]);
    assert_eq!(world.json(&["project", "list"]), json!([]));
}

#[test]
fn projects_with_the_same_or_a_foreign_name_each_get_their_own_slug_and_key() {
    let world = shop(&[]);
    world.sh("git clone -q . ~/other/shop; git clone -q . ~/магазин; mkdir sub");
    for path in ["../other/shop", "../магазин", "sub"] {
        world.ok(&["project", "add", path]);
    }
    let projects = world.json(&["project", "list"]);
    let names: Vec<_> = projects
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", text(&it["slug"]), text(&it["key"])))
        .collect();
    assert_eq!(names, ["magazin MAG", "shop SHOP", "shop-2 SHOP2"]);
    assert_eq!(world.json(&["add", "x", "--backlog", "--project", "МАГАЗИН"])[0]["id"], "MAG-1");
    assert_has(world.sh("cd; agentboard add x 2>&1 || echo exit $?"), &["--project", "exit 2"]);
}

#[test]
fn an_unknown_id_exits_3_and_says_where_to_look() {
    let world = shop(&[]);
    for id in ["SHOP-9", "../../project", "..", "語 ?#"] {
        for command in [
            "task show",
            "task wait",
            "task diff",
            "task merge",
            "task undo",
            "session read",
            "session stop",
            "session attach",
            "approval allow",
        ] {
            let words: Vec<&str> = command.split(' ').chain([id]).collect();
            assert_has(world.fails(3, &words), &[&format!("agentboard {} list", words[0])]);
        }
    }
    world.fails(3, &["add", "x", "--after", "SHOP-9"]);
    assert_has(world.fails(3, &["task", "list", "--project", "nope"]), &["The projects are shop"]);
    assert_has(world.fails(3, &["session", "start", "--agent", "nope"]), &["claude, codex", "script"]);
    assert_eq!(world.json(&["task", "list"]), json!([]));
}

#[test]
fn text_that_is_empty_too_long_or_not_text_is_refused() {
    let world = shop(&[]);
    world.write("huge", &"x".repeat(1_100_000));
    world.write("many", &"x\n".repeat(1001));
    std::fs::write(world.path("utf16"), b"\xff\xfeh\0i\0").unwrap();
    assert_has(world.fails(2, &["add", " @script\n"]), &["no to-do"]);
    for (file, said) in [("../huge", "1 MiB"), ("../utf16", "UTF-8"), ("/dev/zero", "1 MiB")] {
        assert_has(world.fails(2, &["add", "x", "--description-file", file]), &[said]);
    }
    assert_has(world.sh("agentboard add - < ~/many 2>&1 || true"), &["limit is 1000"]);
    assert_eq!(world.json(&["task", "list"]), json!([]));
}

#[test]
fn a_mistyped_agent_stays_in_the_text_with_a_warning() {
    let added = shop(&[]).run(&["add", "--backlog", "fix it @cluade"]);
    assert_has(added.stderr, &["`@cluade` is no agent"]);
    assert_has(added.stdout, &["fix it @cluade"]);
}

#[test]
fn escape_bytes_in_a_title_do_not_reach_the_terminal() {
    let world = shop(&[]);
    world.ok(&["add", "--backlog", "a\x1b]0;hijacked\x07b"]);
    let mut terminal = world.terminal(&["sh", "-c", "agentboard task list; agentboard task show SHOP-1"]);
    terminal.finish();
    assert_eq!(
        (terminal.screen().matches("a␛]0;hijacked␇b").count(), terminal.emulator.take_title()),
        (2, None)
    );
}

#[test]
fn a_broken_config_names_its_line_and_a_running_daemon_keeps_the_last_good_settings() {
    let world = shop(&[]);
    world.sh("git clone -q . ../second");
    world.configure("[queue]\nparallel = many");
    let line = format!("config.toml, line {}", world.read(".agentboard/config.toml").lines().count());
    assert_has(world.run(&["add", "touch a"]).stderr, &[&line, "last good settings"]);
    world.ok(&["task", "wait", "SHOP-1"]);
    for command in [&["project", "add", "../second"][..], &["daemon", "restart"]] {
        assert_has(world.fails(1, command), &[&line]);
    }
    assert_eq!(world.json(&["project", "list"]).as_array().unwrap().len(), 1);

    world.ok(&["daemon", "stop"]);
    assert_has(world.fails(1, &["task", "list"]), &[&line, "Correct the file"]);
    assert_has(world.run(&["doctor"]).stdout, &[&line]);
}

#[test]
fn a_port_in_use_is_named_with_the_way_to_another() {
    let (mut world, taken) = (world(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port().to_string();
    world.set_env("AGENTBOARD_PORT", &port);
    assert_has(world.fails(1, &["task", "list"]), &[&format!("Port {port} is in use"), "AGENTBOARD_PORT"]);
    world.set_env("AGENTBOARD_PORT", "0");
    world.ok(&["task", "list"]);
}

#[test]
fn a_damaged_task_file_is_named_stops_no_run_and_catches_up_once_corrected() {
    let world = shop(&[]);
    world.ok(&["add", "gate working; touch a\ntrue"]);
    let (working, file) = (world.reached("working"), ".agentboard/vault/projects/shop/tasks/SHOP-1.md");
    world.sh(&format!("sed -i 's/^order:/<<<<<<< HEAD\\n&/' ~/{file}"));
    let list = world.run(&["task", "list"]);
    assert!(list.stdout.contains("SHOP-2") && list.stderr.contains("SHOP-1.md"), "{list:?}");
    working.open();
    world.until(&["queue"], |queue| queue["running"] == 0);

    world.sh(&format!("sed -i '/^<<<<<<</d' ~/{file}"));
    world.until(&["task", "show", "SHOP-1"], |_| world.read(file).contains("status: in_review"));
}

#[test]
fn a_full_disk_is_named_loses_nothing_and_work_goes_on_once_there_is_room() {
    let mut world = world();
    ["unshare", "mount"].iter().for_each(|tool| world.install(tool));
    // The daemon gets a small disk of its own. Only its copy of the binary lies elsewhere.
    let mount = "mkdir -p ~/small ~/builds; mount -t tmpfs -o size=12m tmpfs ~/small; cp ~/.agentboard/config.toml ~/small; \
                 touch ~/small/.agentboard-home; ln -s ~/builds ~/small/bin; AGENTBOARD_HOME=~/small exec agentboard daemon run";
    let mut daemon = world
        .command(world.path("bin/unshare"))
        .args(["--map-root-user", "--mount", "sh", "-ec", mount])
        .spawn()
        .unwrap();
    let banner = BufReader::new(daemon.stdout.take().unwrap())
        .lines()
        .next()
        .expect("the daemon did not start")
        .unwrap();
    let disk = format!("/proc/{}/root{}", daemon.id(), world.path("small").display());
    world.set_env("AGENTBOARD_URL", banner.split(' ').find(|word| word.starts_with("http")).unwrap());
    world.set_env("AGENTBOARD_TOKEN", world.read(format!("{disk}/token")));
    world.ok(&["project", "add", "."]);
    let id = world.add("echo work > a; gate working");
    let working = world.reached("working");

    world.sh(&format!("cat /dev/zero > {disk}/filler || true"));
    for command in [&["add", "one\ntwo"][..], &["task", "comment", &id, "hello"], &["queue", "off"]] {
        assert_has(world.fails(1, command), &["The disk is full", "Free some space"]);
    }
    working.open();
    assert_has(world.run(&["task", "list"]).stderr, &["states may be out of date"]);
    assert_has(world.run(&["doctor"]).stdout, &["0 MiB free"]);
    assert_eq!(world.json(&["task", "list"]).as_array().unwrap().len(), 1);

    world.sh(&format!("rm {disk}/filler"));
    world.await_phase(&id, "ready");
    world.ok(&["task", "merge", &id]);
    assert_eq!(
        (world.read("shop/a"), world.sh(&format!("ls -A {disk}/vault/projects/shop/tasks"))),
        ("work\n".into(), "SHOP-1.md".into())
    );
    daemon.kill().and_then(|()| daemon.wait()).unwrap();
}

#[test]
fn work_too_large_for_the_checkouts_disk_leaves_it_as_it_was() {
    let world = world();
    ["unshare", "mount"].iter().for_each(|tool| world.install(tool));
    // Only the checkout's files are on the small disk.
    let script = "mkdir ~/small; mount -t tmpfs -o size=8m tmpfs ~/small; git clone -q --separate-git-dir ~/small.git . ~/small; \
                  cd ~/small; agentboard project add .; agentboard add 'echo more >> README; head -c 9M /dev/urandom > big'; \
                  agentboard task wait SMA-1; agentboard task merge SMA-1 2>&1 || echo status: $(git status --porcelain).; \
                  agentboard task try SMA-1 2>&1 || echo tried: $(git status --porcelain --branch).; \
                  mount -o remount,size=20m ~/small; agentboard task merge SMA-1; wc -c big; agentboard daemon stop";
    world.write("script", script);
    let printed = world.sh("unshare --map-root-user --mount sh -e ~/script");
    assert_has(printed, &["The disk is full", "status: .", "tried: ## main...origin/main.", "9437184 big"]);
}

#[test]
fn a_huge_setting_or_name_is_refused_in_a_few_words_and_nothing_is_saved() {
    let world = shop(&[]);
    let (before, huge) = (world.read(".agentboard/config.toml"), "w".repeat(70_000));
    for (command, cause) in [
        (&["config", "set", "computer_name", &huge][..], "`computer_name` is over the limit of 64 KiB"),
        (&["project", "set", "shop", "--check", &huge], "`projects.shop.check` is over the limit of 64 KiB"),
        (&["config", "set", &format!("agents.{huge}.command"), "true"], "has more than 200 characters"),
        (&["queue", "--parallel", "10001"], "`queue.parallel` is over the limit of 10000"),
        (&["queue", "--group", "billing=10001"], "`groups.billing.parallel` is over the limit of 10000"),
        (&["task", "show", &huge], "far too long"),
        (&["task", "edit", "SHOP-1", "--order", "NaN"], "give a number"),
        (&["project", "set", "shop", "--aliases", &huge], "An alias"),
        (&["project", "set", "shop", "--base", &huge], "with a commit on it"),
        (&["project", "set", "shop", "--agent", &huge], "There is no agent"),
    ] {
        let outcome = world.run(command);
        assert!(outcome.code > 0 && outcome.stderr.len() < 1000, "{cause}");
        assert_has(outcome.stderr, &[cause]);
    }
    assert_eq!(world.read(".agentboard/config.toml"), before);
}

#[test]
fn settings_that_are_a_pipe_or_never_end_are_refused_at_once() {
    let world = world();
    world.sh("ln -s /dev/zero ~/.agentboard/ground-rules.md");
    assert_has(world.fails(1, &["ground-rules"]), &["no file of at most 64 MiB"]);
    world.ok(&["daemon", "stop"]);
    world.sh("rm ~/.agentboard/config.toml; mkfifo ~/.agentboard/config.toml");
    assert_has(world.fails(1, &["queue"]), &["config.toml", "no file of at most 64 MiB"]);
}
