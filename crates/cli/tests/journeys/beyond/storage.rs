use agentboard_testkit::{World, postgres::Postgres};

use super::*;

const VARIABLE: &str = "AGENTBOARD_DATABASE_URL";

fn on(postgres: &Postgres) -> World {
    let mut world = world();
    world.set_env(VARIABLE, format!("{}&password=hunter2", postgres.url));
    world
}

#[test]
fn a_task_lands_on_postgresql_although_that_goes_away_meanwhile_and_no_second_daemon_gets_in() {
    let mut postgres = Postgres::start();
    let (world, rival) = (on(&postgres), on(&postgres));
    world.ok(&["project", "add", ".", "--check", "test -f fixed"]);
    let id = world.add("env > ~/seen; gate working; touch fixed; gate done");
    let (working, api) = (world.reached("working"), Caller::new(&world.api().0, &world.api().1));
    let said = world.ok(&["daemon", "status", "--json"]) + &rival.fails(1, &["task", "list"]);
    assert_has(&said, &["postgres://", "Another agentboard daemon"]);

    postgres.stop();
    let said = said + &world.fails(1, &["task", "list"]);
    assert_has(&said, &["database cannot be used", "Agents carry on"]);
    assert_eq!([api.get("/healthz").status, api.get("/api/sessions").status], [503, 503]);
    assert_has(world.run(&["doctor"]).stdout, &["journal", "cannot be used"]);
    working.open();
    world.reached("done").open();
    postgres.resume();
    world.ok(&["task", "wait", &id]);
    world.ok(&["task", "merge", &id]);
    assert!(world.path("shop/fixed").exists() && !world.path(".agentboard/journal.db").exists());
    assert!(!(said + &world.read("seen") + &world.ok(&["daemon", "logs"])).contains("hunter2"));

    world.start("shell", &[]);
    world.ok(&["daemon", "stop"]);
    assert_has(rival.fails(1, &["task", "list"]), &["Another home has sessions"]);
}

#[test]
fn a_journal_moves_to_postgresql_and_back_under_a_working_agent_and_none_is_opened_by_mistake() {
    let (postgres, world) = (Postgres::start(), shop(&[]));
    let id = world.add("gate working; touch a");
    let (working, with_variable) =
        (world.reached("working"), format!("! {VARIABLE}='{}' agentboard task list 2>&1", postgres.url));
    assert_has(world.sh(&with_variable), &["the running daemon has", "journal move"]);
    world.ok(&["daemon", "stop"]);
    assert_has(world.sh(&with_variable), &["does not have what that has", "journal move"]);
    assert_has(
        world.fails(1, &["journal", "move", "postgres://nobody@127.0.0.1:1/none"]),
        &["cannot be used"],
    );
    assert_has(world.fails(2, &["journal", "move", "mysql://x"]), &["postgres://"]);

    world.ok(&["journal", "move", &postgres.url]);
    assert_has(&world.json(&["daemon", "start"])["journal"], &["postgres://"]);
    working.open();
    world.ok(&["task", "wait", &id]);
    let config = world.read(".agentboard/config.toml");
    world.ok(&["config", "unset", "database"]);
    assert_has(world.fails(1, &["daemon", "restart"]), &["no database is set"]);
    world.write(".agentboard/config.toml", &config);

    world.ok(&["journal", "move", "sqlite"]);
    assert_has(world.fails(1, &["journal", "move", &postgres.url]), &["holds a journal already"]);
    world.ok(&["daemon", "stop"]);
    let mut elsewhere = crate::support::world();
    elsewhere.set_env(VARIABLE, &postgres.url);
    assert_has(elsewhere.fails(1, &["task", "list"]), &["has been moved", "journal.db"]);
    drop(postgres);
    world.ok(&["task", "merge", &id]);
}

#[test]
fn an_empty_database_is_not_taken_for_the_one_that_has_the_journal() {
    let (postgres, mut world) = (Postgres::start(), world());
    world.write(".agentboard/journal-is-in-postgres", "0123456789abcdef");
    world.set_env(VARIABLE, &postgres.url);
    assert_has(world.fails(1, &["task", "list"]), &["in another database", "journal-is-in-postgres"]);
}

#[test]
fn a_backup_brings_a_lost_home_back_and_sets_aside_what_it_replaces() {
    let world = shop(&[]);
    let (ready, token) = (world.ready("touch a"), world.ok(&["token", "create", "script"]));
    let cut_off = world.add("gate working");
    let _working = world.reached("working");
    world.ok(&["backup", "../saved.tar.gz"]);
    assert_has(world.fails(1, &["backup", "../saved.tar.gz"]), &["exists already"]);
    assert_has(world.fails(1, &["restore", "../saved.tar.gz", "--replace"]), &["Sessions are running"]);
    let second = world.sh("AGENTBOARD_HOME=~/second agentboard restore ~/saved.tar.gz 2>&1 || true");
    assert_has(second, &["still there and has its worktrees"]);
    world.ok(&["task", "stop", &cut_off]);
    world.ok(&["add", "later", "--backlog"]);
    world.ok(&["token", "revoke", "script"]);

    world.sh("head -c -4 ~/saved.tar.gz > ~/cut.tar.gz");
    assert_has(world.fails(2, &["restore", "../cut.tar.gz", "--replace"]), &["no whole backup"]);
    assert_has(world.fails(1, &["restore", "../saved.tar.gz"]), &["--replace"]);
    assert_has(world.ok(&["restore", "../saved.tar.gz", "--replace"]), &["paused", "before-restore"]);
    assert_eq!(each(&world.json(&["task", "list"]), "id"), [&*ready, &cut_off]);
    assert_eq!(Caller::new(&world.api().0, &token).get("/api/tally").status, 401);
    world.sh("grep -q later ~/.agentboard/before-restore-*/vault/projects/shop/tasks/SHOP-3.md");

    world.ok(&["daemon", "stop"]);
    world.sh("rm -rf ~/.agentboard; git worktree prune");
    assert_has(world.ok(&["restore", "../saved.tar.gz"]), &["Its tokens work again"]);
    assert_eq!(Caller::new(&world.api().0, &token).get("/api/tally").status, 200);
    world.await_phase(&ready, "failed");
    world.ok(&["task", "check", &ready]);
    world.ok(&["task", "wait", &ready]);
    world.ok(&["task", "merge", &ready]);
    assert!(world.path("shop/a").exists());
}

#[test]
fn old_output_is_forgotten_but_for_its_last_screen() {
    let world = world();
    let [old, recent, just_lost, long_lost] = ["echo old words", "true", "true", "true"]
        .map(|prompt| text(&world.await_state(&world.start("script", &[prompt]), "exited")["id"]));
    world.await_unlocked(format!(".agentboard/sessions/{old}/1/lock"));
    world.sh(&format!("touch -d '91 days ago' ~/.agentboard/sessions/{old}/1/ended.json"));
    let event = r#"{"seq":1,"at":"2020-01-01T00:00:00Z","type":"vault"}"#;
    world.ok(&["daemon", "stop"]);
    for (id, old_file) in [(&just_lost, "output.log"), (&long_lost, "lost")] {
        world.await_unlocked(format!(".agentboard/sessions/{id}/1/lock"));
        world.sh(&format!(
            "cd ~/.agentboard/sessions/{id}/1; rm ended.json; touch -d '91 days ago' {old_file}"
        ));
    }
    agentboard_testkit::sqlite(
        &world.path(".agentboard/journal.db"),
        &format!("UPDATE events SET data = '{event}' WHERE seq = 1"),
    );
    let api = Caller::new(&world.api().0, &world.api().1);
    let first_event = || {
        let stream = api.send("GET", "/api/events?after=0", &Value::Null).unwrap().into_body().into_reader();
        std::io::BufRead::lines(std::io::BufReader::new(stream)).next().unwrap().unwrap()
    };
    // Forgetting is announced by nothing, and the events go last.
    agentboard_testkit::spin(|| first_event() == "id: 2");
    assert_eq!(
        [&old, &recent, &just_lost, &long_lost]
            .map(|id| world.path(format!(".agentboard/sessions/{id}/1/output.log")).exists()),
        [false, true, true, false]
    );
    assert_has(world.ok(&["session", "read", &old]), &["old words"]);
}

#[test]
fn the_unit_for_login_starts_this_homes_daemon_and_is_taken_back() {
    let world = world();
    assert_has(world.fails(1, &["daemon", "install"]), &["no systemd"]);
    world.script("bin/systemctl", "exit 1");
    world.ok(&["daemon", "install"]);
    let enabled = ".config/systemd/user/default.target.wants/agentboard.service";
    let unit = world.read(enabled);
    assert_has(&unit, &["KillMode=process"]);
    let values =
        |key: &'static str| Vec::from_iter(unit.lines().filter_map(|line| line.strip_prefix(key))).join(" ");
    let line = format!("env -i HOME=$HOME {} {}", values("Environment="), values("ExecStart=:"));
    let mut daemon = world.command("sh").args(["-c", &line]).spawn().unwrap();
    agentboard_testkit::spin(|| world.run(&["daemon", "status"]).code == 0);
    world.sh(&line);
    world.ok(&["uninstall", "--yes"]);
    assert!(daemon.wait().unwrap().success() && world.path(enabled).symlink_metadata().is_err());
}
