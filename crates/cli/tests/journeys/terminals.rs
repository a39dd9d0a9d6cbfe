//! Sessions: attaching, reading and sending, with plain programs.

use std::{
    io::{Read, Write},
    net::Shutdown,
    os::unix::net::UnixStream,
};

use agentboard_testkit::World;
use serde_json::json;

use crate::support::*;

/// Starts a bash script as a custom agent.
fn start_script(world: &World, script: &str, prompt: &[&str]) -> String {
    world.write("program", script);
    if !world.read(".agentboard/config.toml").contains("agents.program") {
        world.configure(&format!(
            "[agents.program]\ncommand = ['bash', '{}']",
            world.path("program").display()
        ));
    }
    world.start("program", prompt)
}

#[test]
fn a_person_attaches_types_resizes_and_detaches_from_a_shell() {
    let world = world();
    let shell = world.start("shell", &[]);
    world.ok(&["session", "send", &shell, "stty size", "--wait"]);
    let mut terminal = world.attach(&shell);
    terminal.await_text("40 120");
    terminal
        .press("trap 'echo now $(stty size)' WINCH; echo 横浜 $((6 * 7)); while :; do read -t 0.1; done\r");
    terminal.await_text("横浜 42");
    terminal.resize(90, 30);
    terminal.await_text("now 30 90");
    terminal.detach();
    assert_has(world.ok(&["session", "read", &shell]), &["横浜 42"]);
    assert_has(world.fails(1, &["session", "attach", &shell]), &["needs a terminal"]);

    let mut terminal = world.attach(&shell);
    terminal.await_text("横浜 42");
    terminal.press("\x03");
    terminal.await_screen(|screen| screen.trim_end().ends_with('$'));
    terminal.press("exit 7\r");
    assert_eq!(terminal.finish(), 0);
    assert_has(terminal.screen(), &["exited with code 7"]);
}

#[test]
fn the_owners_view_outlives_the_daemon_and_a_tokens_goes_through_the_api() {
    let mut world = world();
    let shell = world.start("shell", &[]);
    let mut owner = world.attach(&shell);
    owner.await_text("$");
    world.kill_daemon();
    owner.press("echo $((6 * 7))\r");
    owner.await_text("42");

    let token = world.ok(&["token", "create", "desk", "--scope", "read", "--scope", "sessions:control"]);
    world.set_env("AGENTBOARD_TOKEN", token.trim());
    let mut guest = world.attach(&shell);
    guest.await_text("42");
    guest.press("echo $((7 * 8))\r");
    guest.await_text("56");
    owner.await_text("56");
    world.kill_daemon();
    assert_eq!(guest.finish(), 1);
}

#[test]
fn a_late_viewer_gets_what_one_who_never_left_has_after_megabytes_of_redraws() {
    let world = world();
    let frame = |n: usize| {
        (1..=40)
            .map(|row| {
                format!("\x1b[{row};1H\x1b[38;5;{}m{}\x1b[K", (n + row) % 256, format!("{n}語 ").repeat(10))
            })
            .collect::<String>()
    };
    world.write("frames", &(0..1500).map(frame).collect::<String>());
    let script = "echo hello; gate watching; printf '\\e[?1049h\\e[?2004h\\e[?1002h\\e[?1h\\e[>1u'; cat ~/frames; \
                  printf '\\e[5;20r\\e[9;3H\\e[1mdrawn\\e[?25l\\e[3'; gate joined; printf '2m on'; gate end";
    let session = start_script(&world, script, &[]);
    let mut early = world.attach(&session);
    early.await_text("hello");
    world.reached("watching").open();
    early.await_text("drawn");

    // It joins in the middle of an escape sequence.
    let (joined, mut late) = (world.reached("joined"), world.attach(&session));
    late.await_text("drawn");
    joined.open();
    let mut states = [&mut early, &mut late].map(|terminal| {
        terminal.await_text("drawn on");
        let snapshot = String::from_utf8(terminal.emulator.snapshot()).unwrap();
        snapshot[snapshot.find("\x1b[?1049h").expect("the alternate screen")..].to_owned()
    });
    assert_has(&states[1], &["\x1b[?2004h", "\x1b[?1002h", "\x1b[>1u", "\x1b[5;20r"]);
    assert_eq!(std::mem::take(&mut states[0]), states[1]);
}

#[test]
fn modes_of_a_killed_program_are_reset_for_its_viewer_and_its_restart() {
    let world = world();
    let script = "test -f ~/again && exec bash; touch ~/again; printf '\\e[?1049h\\e[?1003h\\e[?1006h\\e[>7u\\e[?25lon'; exec cat";
    let session = start_script(&world, script, &[]);
    let has_modes = |terminal: &mut agentboard_testkit::Terminal| {
        let snapshot = String::from_utf8(terminal.emulator.snapshot()).unwrap();
        ["[?1049h", "[?1003h", "[?1006h", "[>7u", "[?25l"].map(|mode| snapshot.contains(mode))
    };
    let mut terminal = world.attach(&session);
    terminal.await_text("on");
    world.sh(&format!("kill -9 {}", world.json(&["session", "show", &session])["pid"]));
    terminal.finish();
    assert_eq!(has_modes(&mut terminal), [false; 5]);

    world.ok(&["session", "restart", &session]);
    let mut terminal = world.attach(&session);
    terminal.await_text("$");
    terminal.press("echo $((6 * 7))\r");
    terminal.await_text("42");
    assert_eq!(has_modes(&mut terminal), [false; 5]);
}

#[test]
fn a_query_gets_exactly_one_reply_with_no_viewer_one_or_two() {
    let world = world();
    // It reads into the last reply before it says so, or the test's own keys could overtake that.
    let script = "stty raw -echo; for n in 0 1 2; do gate ask; printf '\\e[6n\\e]11;?\\a\\e[c'; \
                  IFS= read -rd '?' read; replies+=\"$read?\"; printf '<%s>' $n; done; \
                  IFS= read -rd . read; printf %s \"$replies$read\" > ~/replies";
    let session = start_script(&world, script, &[]);
    let mut viewers = Vec::new();
    for round in 0..3 {
        world.reached("ask").open();
        viewers.extend((round < 2).then(|| world.attach(&session)));
        viewers.iter_mut().for_each(|viewer| viewer.await_text(&format!("<{round}>")));
    }
    // Each viewer's answers, if it gave any, come before its own keys.
    viewers[0].press("x");
    viewers[1].press(".");
    viewers[1].finish();
    let replies = world.read("replies");
    assert_eq!(["R", "rgb:", "\x1b[?6c"].map(|reply| replies.matches(reply).count()), [3; 3], "{replies:?}");
}

#[test]
fn a_message_is_one_submission_for_a_program_that_takes_a_fast_enter_as_part_of_the_paste() {
    let world = world();
    let script = "stty raw -echo; printf '\\e[?2004h'; IFS= read -rd '~' _; IFS= read -rd '~' text; \
                  read -t 0 && text=\"$text too fast\"; read -rN 1; printf %s \"$text\" > ~/got";
    let session = start_script(&world, script, &[]);
    world.ok(&["session", "send", &session, "!one\ntwo\x1b[201"]);
    world.await_state(&session, "exited");
    assert_eq!(world.read("got"), "Message: !one\ntwo␛[201\x1b[201");
}

#[test]
fn a_message_that_is_not_taken_is_reported_and_never_sent_again() {
    let world = world();
    let session = start_script(&world, "stty raw -echo; gate deaf", &[]);
    let _deaf = world.reached("deaf");
    assert_has(
        world.fails(1, &["session", "send", &session, "hello"]),
        &["may not have arrived", "not sent again"],
    );
    assert_eq!(world.json(&["session", "show", &session])["outbox"], json!([]));
    world.ok(&["session", "stop", &session]);
    assert_has(world.fails(1, &["session", "send", &session, "hello"]), &["has ended"]);
}

#[test]
fn a_message_waits_in_the_outbox_while_a_person_has_half_typed_a_line() {
    let world = world();
    let shell = world.start("shell", &[]);
    let mut terminal = world.attach(&shell);
    terminal.await_text("$");
    terminal.press("echo mine");
    terminal.await_text("echo mine");
    assert_has(
        world.fails(124, &["session", "send", &shell, "echo theirs >> ~/order", "--timeout", "0.1"]),
        &["half typed"],
    );
    assert_has(world.ok(&["session", "show", &shell]), &["echo theirs", "half typed"]);

    terminal.press(" >> ~/order\r");
    world.until(&["session", "show", &shell], |session| session["atRest"] == true);
    assert_eq!(world.read("order"), "mine\ntheirs\n");
}

#[test]
fn a_long_prompt_arrives_whole_in_a_program_that_is_slow_to_read() {
    let world = world();
    for (size, mode, end) in
        [(3_000, "true", "\n"), (200_000, "true", "\n"), (200_000, "stty raw -echo", "\r")]
    {
        let prompt = "é語x".repeat(size / 6);
        world.write("prompt", &prompt);
        start_script(
            &world,
            &format!("gate starting; {mode}; head -c {} > ~/got; gate read", prompt.len() + 1),
            &[],
        );
        let session = text(&world.json(&["session", "list"]).as_array().unwrap().last().unwrap()["id"]);
        let starting = world.reached("starting");
        let sender = world
            .command("/bin/sh")
            .args(["-c", &format!("agentboard session send {session} - < ~/prompt")])
            .spawn()
            .unwrap();
        world.until(&["session", "show", &session], |session| session["outbox"][0].is_object());
        starting.open();
        let read = world.reached("read");
        assert_eq!(world.finish(sender).code, 0);
        assert!(world.read("got") == prompt + end, "{size} bytes after `{mode}`");
        read.open();
    }
}

#[test]
fn a_prompt_too_long_for_an_argument_fails_visibly_and_fits_in_a_file() {
    let world = shop(&[]);
    world.configure("[agents.filed]\ncommand = ['cp', '{prompt_file}', 'prompt']");
    let long = "specification ".repeat(15_000);
    world.write("long", &long);
    world.ok(&["add", "one @script\ntwo @filed", "--description-file", "../long"]);
    assert_has(
        world.fails(1, &["task", "wait", "SHOP-1"]),
        &["cannot be passed as an argument", "{prompt_file}"],
    );
    world.ok(&["task", "wait", "SHOP-2"]);
    assert!(world.read(format!("{}/prompt", world.worktree("SHOP-2"))).contains(long.trim_end()));
}

#[test]
fn half_a_gigabyte_of_output_is_capped_paged_and_holds_nothing_up() {
    let world = shop(&[]);
    let script = format!(
        "echo hello; gate watching; yes {} | head -c 500000000; echo; seq 20000; gate printed",
        "x".repeat(99)
    );
    let session = start_script(&world, &script, &[]);
    // This viewer stops reading.
    let mut stuck = world.attach(&session);
    stuck.await_text("hello");
    let viewer = stuck.pid();
    world.sh(&format!("kill -STOP {viewer}"));
    world.reached("watching").open();
    let id = world.ready("touch a @script");
    world.ok(&["task", "comment", &id, "Noted meanwhile."]);

    let _printed = world.reached("printed");
    world.sh(&format!("kill -CONT {viewer}"));
    stuck.await_text("20000");
    assert_eq!(world.ok(&["session", "read", &session, "--lines", "2"]), "19999\n20000\n");
    assert_eq!(world.ok(&["session", "read", &session, "--lines", "2", "--skip", "15000"]), "4999\n5000\n");
    let bytes = |files: &str| world.sh(&format!("cat ~/.agentboard/{files} | wc -c")).parse::<u64>().unwrap();
    assert!(bytes(&format!("sessions/{session}/1/*")) < 17 << 20 && bytes("journal.db*") < 8 << 20);
    let program = &world.json(&["session", "show", &session])["pid"];
    for pid in [
        world.sh(&format!("cut -d' ' -f4 /proc/{program}/stat")),
        world.json(&["daemon", "status"])["pid"].to_string(),
    ] {
        let kb =
            |name| world.sh(&format!("grep {name} /proc/{pid}/status | tr -dc 0-9")).parse::<i64>().unwrap();
        // Without the pages of the binary, which grows.
        let peak_kb = kb("VmHWM") - kb("RssFile");
        assert!(peak_kb < 100_000, "process {pid} took {peak_kb} kB");
    }
}

#[test]
fn idle_sessions_and_ready_tasks_start_no_git_and_wake_no_holder() {
    let world = shop(&[]);
    world.sh("mv ~/bin/git ~/git");
    world.script("bin/git", "echo \"$*\" >> ~/git-calls; exec ~/git \"$@\"");
    world.ready("echo 1 > a");
    world.until(&["task", "show", &world.ready("echo 2 > a")], |task| task["conflicts"][0].is_object());
    let shells: Vec<String> = (0..30).map(|_| world.start("shell", &[])).collect();
    let pids: Vec<_> = shells.iter().map(|shell| world.await_state(shell, "idle")["pid"].clone()).collect();
    let wakes = |pid| format!("cat /proc/$(cut -d' ' -f4 /proc/{pid}/stat)/task/*/status | grep ^voluntary");
    let activity = || world.sh(&format!("wc -l < ~/git-calls; {}", wakes(&pids[0])));
    // The wait is for the board itself to do something that takes it a while.
    let busy = || world.ok(&["session", "send", &shells[29], "true", "--wait"]);
    busy();
    let before = activity();
    (0..3).for_each(|_| drop(busy()));
    assert_eq!(activity(), before);
}

#[test]
fn a_holder_outlasts_garbled_and_extreme_messages_on_both_its_sockets() {
    let world = world();
    let session = start_script(&world, "trap '' INT QUIT TSTP; stty raw -echo; echo ready; exec cat", &[]);
    let mut terminal = world.attach(&session);
    terminal.await_text("ready");
    let (most, guard) = (u64::MAX, json!({"signals": 0, "keys": 0}));
    let attach =
        |cols, rows, passive| json!({"attach": {"size": {"cols": cols, "rows": rows}, "passive": passive}});
    let messages = [
        json!({"look": {"after": most}}).to_string(),
        json!({"answer": {"seq": most, "reply": "", "label": "\0"}}).to_string(),
        json!({"press": {"keys": "", "guard": guard}}).to_string(),
        json!({"type": {"id": "", "parts": [], "guard": guard}}).to_string(),
        json!({"keys": []}).to_string(),
        format!(
            "{}\n{}\n\"hidden\"\n\"control\"",
            attach(0, 0, false),
            json!({"resize": {"cols": 1, "rows": 65535}})
        ),
        format!("{}\n{}\n\"control\"", attach(65535, 1, true), json!({"keys": [0, 255, 27]})),
        json!({"sender": 0, "payload": "{", "wait": {"secs": most, "nanos": 999_999_999}}).to_string(),
        json!({"sender": u32::MAX, "payload": "", "wait": {"secs": 0, "nanos": 0}}).to_string(),
        "[".repeat(100_000),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for socket in world.sh("ls ~/.agentboard/sockets/*.control ~/.agentboard/sockets/*.hook").lines() {
        for (message, changes) in
            messages.iter().flat_map(|it| [0, 1, 1, 1, 1, 1, 2, 2, 3, 9].map(|changes| (it, changes)))
        {
            let mut bytes = format!("{message}\n").into_bytes();
            for _ in 0..changes {
                let (to, from) = (random.usize(..bytes.len()), random.usize(..bytes.len()));
                bytes[to] = if random.bool() { bytes[from] } else { random.u8(..) };
            }
            let mut stream = UnixStream::connect(socket).unwrap();
            // It may hang up before the end.
            let _ = stream.write_all(&bytes).and_then(|()| stream.shutdown(Shutdown::Write));
            let _ = stream.read_to_end(&mut Vec::new());
        }
    }
    terminal.press("xx still here");
    terminal.await_text("still here");
    assert_has(world.ok(&["session", "read", &session]), &["ready", "still here"]);
}
