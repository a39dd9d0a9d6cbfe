//! Updating from a release address, and meeting what a newer agentboard has left.

use std::fs;

use agentboard_model::{VERSION, release::Package};
use agentboard_testkit::{ReleaseServer, World};
use serde_json::json;

use crate::support::*;

/// It is as long as our own, so that it can be written into the program.
fn newer() -> String {
    format!("9{}", &VERSION[1..])
}

/// A board whose program was unpacked to `~/app`, with `~/releases` as its release address.
fn unpacked() -> (World, ReleaseServer) {
    let mut world = world();
    ["gzip", "sha256sum", "tar"].iter().for_each(|tool| world.install(tool));
    world.sh("mkdir -p ~/app ~/releases ~/staged/agentboard; cp ~/bin/agentboard ~/app");
    world.use_program("app/agentboard");
    let server = ReleaseServer::start(world.path("releases"));
    world.configure(&format!("[updates]\naddress = '{}'", server.url));
    (world, server)
}

/// Releases what is in `~/staged`, and returns the archive.
fn publish(world: &World) -> String {
    let file = Package::Archive.file(&newer());
    world.sh(&format!(
        "cd ~/releases; tar -C ~/staged -c agentboard | gzip -1 > {file}; sha256sum *.gz > SHA256SUMS"
    ));
    format!("releases/{file}")
}

#[test]
fn an_update_is_found_at_the_start_and_installed_under_a_working_agent_whose_task_then_lands() {
    let (world, server) = unpacked();
    world.script("staged/agentboard/agentboard", "");
    let program = fs::read(world.path("app/agentboard")).unwrap();
    let version = regex::bytes::Regex::new(&regex::escape(VERSION)).unwrap();
    fs::write(world.path("staged/agentboard/agentboard"), version.replace_all(&program, newer().as_bytes()))
        .unwrap();
    publish(&world);
    world.ok(&["project", "add", ".", "--agent", "script"]);
    let id = world.add("echo begun >> ~/steps; gate working; touch made");
    let working = world.reached("working");
    crate::tui::open(&world).await_text("`agentboard update` installs it");
    assert_has(world.run(&["doctor"]).stdout, &[&newer()]);
    let agent = world.session(&world.session_of(&id))["pid"].clone();
    assert_has(world.ok(&["update", "--check"]), &[&newer(), "is out"]);
    assert_has(world.ok(&["--version"]), &[VERSION]);

    assert_has(world.ok(&["update"]), &["Updated from", &newer()]);
    assert_eq!(world.json(&["daemon", "status"])["version"], newer());
    assert_has(world.ok(&["update"]), &["is the latest"]);
    assert_eq!(world.session(&world.session_of(&id))["pid"], agent);
    working.open();
    world.ok(&["task", "wait", &id]);
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh("cat ~/steps; ls made; ls -A ~/app"), "begun\nmade\nagentboard");

    let host = server.url.replace("http://", "host: ");
    let mut first = Vec::from_iter(server.requests.lock()[0].lines().map(str::to_owned));
    first.sort();
    assert_eq!(first, ["GET /SHA256SUMS HTTP/1.1", "accept: */*", &host, "user-agent: agentboard"]);
}

#[test]
fn a_bad_release_or_address_is_named_and_changes_nothing() {
    let (world, server) = unpacked();
    world.configure("check = false");
    world.ok(&["task", "list"]);
    let before = world.sh("ls -Ai ~/app");
    let fails = |code, words: &[&str]| assert_has(world.fails(code, &["update"]), words);
    fails(1, &["Could not check for updates", "404"]);
    assert_eq!(server.requests.lock().len(), 1, "it did not look by itself");
    world.write("releases/SHA256SUMS", "<html>Sign in to this network</html>");
    fails(1, &["it lists no release"]);
    publish(&world);
    fails(1, &["no program in it", "Nothing was changed"]);
    world.script("staged/agentboard/agentboard", "exit 127");
    let archive = publish(&world);
    fails(1, &["does not run on this machine"]);
    world.sh(&format!("echo >> ~/{archive}"));
    fails(1, &["does not match its checksum"]);
    world.write("releases/SHA256SUMS", &format!("00  agentboard-{}-vax-bsd.tar.gz", newer()));
    assert_has(world.ok(&["update"]), &["no download for this system"]);

    for (address, code, words) in [
        ("http://127.0.0.1:1", 1, "Connection refused"),
        ("http://releases.example", 2, "must begin with https://"),
    ] {
        world.ok(&["config", "set", "updates.address", address]);
        fails(code, &[words]);
    }
    world.ok(&["config", "unset", "updates.address"]);
    fails(1, &["no release address"]);
    assert_eq!(
        (world.sh("ls -Ai ~/app"), &world.json(&["daemon", "status"])["version"]),
        (before, &json!(VERSION))
    );
}

#[test]
fn what_an_installer_owns_gets_a_notice_and_an_app_image_is_replaced_whole() {
    let (mut world, server) = unpacked();
    let file = Package::Desktop.file(&newer());
    world.sh(&format!(
        "cd ~/releases; echo new > {file}; sha256sum {file} > ~/sum; touch ~/app/agentboard-desktop"
    ));
    publish(&world);
    world.sh("cat ~/sum >> ~/releases/SHA256SUMS; echo old > ~/Board.AppImage");
    assert_has(world.ok(&["update"]), &["Install it over this one", &format!("{}/{file}", server.url)]);

    world.set_env("APPDIR", world.path("app"));
    world.set_env("APPIMAGE", world.path("Board.AppImage"));
    world.ok(&["daemon", "restart"]);
    assert_has(world.ok(&["update"]), &["runs from the next start"]);
    assert_eq!(world.sh("test -x ~/Board.AppImage; cat ~/Board.AppImage"), "new");
}

#[test]
fn a_newer_holder_or_journal_is_refused_with_the_reason_and_left_as_it_is() {
    let world = world();
    let shell = world.start("shell", &[]);
    let pid = world.await_state(&shell, "idle")["pid"].clone();
    let path = format!(".agentboard/sessions/{shell}/1/launch.json");
    let launch = world.read(&path);
    world.write(&path, r#"{"version": 99, "all": "is different"}"#);
    assert_has(world.fails(1, &["session", "stop", &shell]), &["protocol 99, from a newer agentboard"]);
    assert_has(world.fails(1, &["daemon", "restart"]), &["protocol 99", "Upgrade agentboard"]);
    world.write(&path, &launch);
    assert_eq!(world.await_state(&shell, "idle")["pid"], pid);

    world.ok(&["daemon", "stop"]);
    world.await_unlocked(".agentboard/daemon.lock");
    let journal = world.path(".agentboard/journal.db");
    agentboard_testkit::sqlite(&journal, "INSERT INTO migrations (version) VALUES (99)");
    assert_has(world.fails(1, &["task", "list"]), &["from a newer agentboard", "Upgrade agentboard"]);
    agentboard_testkit::sqlite(&journal, "DELETE FROM migrations WHERE version = 99");
    assert_eq!(world.await_state(&shell, "idle")["pid"], pid);
}
