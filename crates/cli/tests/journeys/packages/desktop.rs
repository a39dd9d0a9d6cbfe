//! The real desktop app, on a real X display.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
};

use agentboard_testkit::{Desktop, PATIENCE, Screen, patiently, spin};

use super::*;

struct App {
    process: Child,
    said: Receiver<String>,
}

/// The two programs in one folder, as an installer leaves them.
fn installed() -> (Screen, World) {
    let mut world = world();
    world.sh(&format!(
        "mkdir ~/app; cp ~/bin/agentboard {} ~/app",
        built("debug/agentboard-desktop").display()
    ));
    world.use_program("app/agentboard");
    std::env::var_os("AGENTBOARD_WEB_DIR")
        .into_iter()
        .for_each(|dir| world.set_env("AGENTBOARD_WEB_DIR", dir));
    (Screen::start(&mut world), world)
}

fn launch(world: &World, args: &[&str]) -> App {
    let mut command = world.command(world.path("app/agentboard-desktop"));
    let mut process = command.args(args).stdout(Stdio::null()).spawn().unwrap();
    let (lines, (sender, said)) = (BufReader::new(process.stderr.take().unwrap()).lines(), mpsc::channel());
    thread::spawn(move || {
        lines.map_while(Result::ok).for_each(|line| drop((eprintln!("{line}"), sender.send(line))))
    });
    App { process, said }
}

impl App {
    #[track_caller]
    fn await_message(&self, wanted: &str) {
        while !self.said.recv_timeout(PATIENCE).expect("it never said so").contains(wanted) {}
    }

    #[track_caller]
    fn await_end(mut self) {
        assert!(patiently(move || self.process.wait().unwrap()).expect("it did not end").success());
    }
}

fn press(world: &World, keys: &str) {
    world.sh(&format!("xdotool key --delay 150 {keys}"));
}

/// A shortcut is taken some time after the window has opened, and nothing announces that.
fn open_box(world: &World, keys: &str) {
    spin(|| (press(world, keys), world.shows_window("^Add a task$")).1);
    world.await_focus("Add a task");
}

fn from_menu(world: &World, key: &str) {
    let shown = || world.sh("xdotool search --onlyvisible --class agentboard | wc -l");
    let before = shown();
    press(world, "F10");
    spin(|| shown() != before);
    // Its letters work once an entry is chosen.
    press(world, &format!("Down {key}"));
}

fn quit(world: &World, title: &str) {
    world.await_focus(title);
    from_menu(world, "q");
}

#[test]
#[ignore = "`cargo xtask test-packages` runs it"]
fn it_opens_signed_in_adds_a_task_by_its_shortcut_and_is_closed_while_the_agent_goes_on() {
    let (_screen, mut world) = installed();
    let desktop = Desktop::start(&mut world);
    world.ok(&["project", "add", ".", "--agent", "script"]);
    world.ok(&["config", "set", "computer_name", "Desk"]);
    world.ok(&["daemon", "stop"]);
    let app = launch(&world, &[]);
    world.await_focus("agentboard · Desk");
    let tray = desktop.tray_icon();
    world.take_picture("desktop-open");
    let storage = world.path(".local/share/app.agentboard.desktop").metadata().unwrap();
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&storage) & 0o777, 0o700, "it holds a token");

    open_box(&world, "ctrl+alt+space");
    world.sh("xdotool type 'gate working; touch made'");
    world.take_picture("desktop-box");
    press(&world, "Return");
    let working = world.reached("working");
    tray.await_tooltip("1 working");
    world.await_focus("agentboard · Desk");
    press(&world, "alt+F4");
    spin(|| !world.shows_window("agentboard"));
    working.open();
    assert_has(format!("{:?}", desktop.next_notification()), &["SHOP-1 is ready for review"]);
    tray.await_tooltip("1 needs you");
    spin(|| (desktop.click_notification(), world.shows_window("agentboard")).1);
    world.await_focus("(1) agentboard · Desk");
    world.take_picture("desktop-review");

    let id = world.add("gate more; touch more");
    let more = world.reached("more");
    press(&world, "alt+F4");
    spin(|| !world.shows_window("agentboard"));
    launch(&world, &[]).await_end();
    quit(&world, "(1) agentboard · Desk");
    world.await_focus("Quit agentboard");
    world.take_picture("desktop-quit");
    press(&world, "Return");
    app.await_end();
    more.open();
    world.ok(&["task", "wait", &id]);
    world.ok(&["task", "merge", "SHOP-1"]);
    assert!(world.path("shop/made").exists());
}

#[test]
#[ignore = "`cargo xtask test-packages` runs it"]
fn without_a_tray_or_its_shortcut_it_says_so_and_the_rest_works_and_quitting_can_stop_the_agents() {
    let (_screen, world) = installed();
    world.ok(&["project", "add", ".", "--agent", "script"]);
    // The window manager has it.
    world.ok(&["config", "set", "desktop.shortcut", "Alt+Space"]);
    let app = launch(&world, &[]);
    app.await_message("Alt+Space does not work: another app has it");
    world.await_focus("agentboard");
    world.take_picture("desktop-taken");
    world.ok(&["config", "set", "desktop.shortcut", "Ctrl+Banana"]);
    app.await_message("no keys that we know");
    world.ok(&["config", "set", "desktop.shortcut", "Ctrl+Alt+T"]);
    open_box(&world, "ctrl+alt+t");
    press(&world, "Escape");

    world.await_focus("agentboard");
    from_menu(&world, "s");
    spin(|| {
        world.sh("cat ~/.config/autostart/* 2>/dev/null || true").contains("agentboard-desktop\" --hidden")
    });
    let id = world.add("touch begun; gate working");
    let _working = world.reached("working");
    quit(&world, "agentboard");
    world.await_focus("Quit agentboard");
    press(&world, "Tab Return");
    app.await_end();
    assert_eq!(
        (world.phase(&id), world.sh(&format!("ls {}", world.worktree(&id)))),
        ("queued".into(), "README\nbegun".into())
    );

    let app = launch(&world, &[]);
    world.await_focus("agentboard");
    press(&world, "alt+F4");
    app.await_message("no tray icon. Start agentboard again");
}

#[test]
#[ignore = "`cargo xtask test-packages` runs it"]
fn the_page_can_call_nothing_of_the_app_and_cannot_lead_its_window_elsewhere() {
    let (_screen, mut world) = installed();
    let script = r#"
        const calls = ["plugin:app|version", "plugin:dialog|open", "plugin:global-shortcut|unregister_all", "plugin:window|hide"];
        const tried = calls.map((call) => window.__TAURI_INTERNALS__.invoke(call, {}).then(() => "done", () => "refused"));
        Promise.all(tried).then((outcomes) => {
            document.title = location.pathname + " " + [...new Set(outcomes)];
            if (location.pathname === "/") location.assign("http://127.0.0.1:4279/elsewhere");
        });"#;
    world.write("page/index.html", "<script src='/try.js'></script>");
    world.write("page/try.js", script);
    world.set_env("AGENTBOARD_WEB_DIR", world.path("page"));
    world.script("bin/xdg-open", "echo \"$1\" > ~/opened; gate opened");
    let _app = launch(&world, &[]);
    world.await_focus("/ refused");
    world.reached("opened").open();
    assert_eq!(world.read("opened"), "http://127.0.0.1:4279/elsewhere\n");
}

#[test]
#[ignore = "`cargo xtask test-packages` runs it"]
fn a_daemon_that_cannot_start_is_explained_and_an_app_images_variables_reach_no_agent() {
    let (_screen, mut world) = installed();
    world.set_env("AGENTBOARD_PORT", "many");
    let app = launch(&world, &[]);
    app.await_message("which is not a port");
    world.await_focus("agentboard could not start");
    press(&world, "Return");

    world.set_env("AGENTBOARD_PORT", "0");
    let app = world.path("app").display().to_string();
    world.set_env("APPDIR", &app);
    world.set_env("LD_LIBRARY_PATH", format!("{app}/lib:/own/lib"));
    world.set_env("PYTHONHOME", format!("{app}/usr"));
    let _app = launch(&world, &[]);
    world.await_focus("agentboard");
    let session = world.start("script", &["echo \"is $LD_LIBRARY_PATH,$PYTHONHOME,$APPDIR.\"; cat"]);
    world.await_output(&session, "is /own/lib,,.");
}

#[test]
#[ignore = "`cargo xtask test-packages` runs it"]
fn an_updated_app_image_is_started_with_its_window_and_without_the_old_ones_variables() {
    let (_screen, mut world) = installed();
    let (server, file) = (ReleaseServer::start(world.path("release")), Package::Desktop.file("99.0.0"));
    world.install("sha256sum");
    world.script(format!("release/{file}"), "echo \"[$*] [$LD_LIBRARY_PATH]\" > ~/started; gate started");
    world.sh("cd ~/release; sha256sum * > ~/sums; echo '00  agentboard-99.0.0-vax-bsd.tar.gz' | cat ~/sums - > SHA256SUMS");
    world.write("Board.AppImage", "old");
    world.configure(&format!("[updates]\naddress = '{}'\n[desktop]\nshortcut = 'Shift+A'", server.url));
    for (name, path) in [("APPDIR", "app"), ("APPIMAGE", "Board.AppImage"), ("LD_LIBRARY_PATH", "app/lib")] {
        world.set_env(name, world.path(path));
    }
    let app = launch(&world, &[]);
    // By then it follows the board.
    app.await_message("it needs Ctrl, Alt or Super");
    world.await_focus("agentboard");
    world.ok(&["update"]);
    world.reached("started").open();
    app.await_end();
    assert_eq!(world.read("started"), "[] []\n");
}
