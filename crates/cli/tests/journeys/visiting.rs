//! A person's ways to a task's files.

use serde_json::json;

use crate::support::*;

#[test]
fn each_task_has_ports_of_its_own_and_a_preview_that_ends_with_it() {
    let world = shop(&["--check", "echo $PORT $AGENTBOARD_PORTS >> ~/ports"]);
    world.install("node");
    let ids = ["echo $PORT > page", "echo $PORT > page; true"].map(|todo| world.ready(todo));
    assert_has(world.fails(1, &["task", "preview", &ids[0]]), &["no dev command", "--dev"]);
    world.ok(&["project", "set", "shop", "--dev", "echo No such script; exit 1"]);
    assert_has(world.fails(1, &["task", "preview", &ids[0]]), &["No such script", "$PORT"]);

    let serve = "require('http').createServer((_, it) => it.end(fs.readFileSync('page'))).listen(process.env.PORT, 'localhost')";
    world.ok(&["project", "set", "shop", "--dev", &format!("exec node -e \"{serve}\"")]);
    let get = |url: &str| reqwest::blocking::Client::builder().no_proxy().build()?.get(url).send()?.text();
    let urls = ids.each_ref().map(|id| world.ok(&["task", "preview", id]).trim().to_owned());
    let ports = ids.each_ref().map(|id| world.task(id)["run"]["port"].as_u64().unwrap());
    assert_eq!(urls.each_ref().map(|url| get(url).unwrap()), ports.map(|port| format!("{port}\n")));
    assert!(ports[0].abs_diff(ports[1]) >= 20);
    assert_has(world.read("ports"), &[&format!("{0} {0} {1} ", ports[0], ports[0] + 1)]);

    world.kill_daemon();
    assert_eq!(world.ok(&["task", "preview", &ids[0]]).trim(), urls[0]);
    assert_eq!(world.json(&["task", "merge", &ids[0]])["run"]["worktree"], json!(null));
    world.ok(&["task", "discard", &ids[1]]);
    assert!(urls.iter().all(|url| get(url).is_err()));
}

#[test]
fn what_the_user_changes_in_a_tasks_shell_or_editor_joins_its_work() {
    let world = shop(&[]);
    let id = world.ready("touch a");
    assert_has(world.fails(1, &["task", "open", &id]), &["No editor", "config.toml"]);
    world.script("bin/zed", "touch \"$1/edited\"; gate edited");
    world.ok(&["task", "open", &id]);
    world.reached("edited").open();
    let shell = text(&world.json(&["task", "shell", &id])["id"]);
    world.ok(&["session", "send", &shell, "touch typed", "--wait"]);
    assert_has(world.ok(&["session", "show", &shell]), &["agentboard/SHOP-1, with 2 uncommitted changes"]);
    assert_has(world.fails(1, &["branch", "switch", "main", "--session", &shell]), &["stays on its branch"]);
    // The shell keeps its folder.
    assert!(world.json(&["task", "merge", &id])["run"]["worktree"].is_string());
    assert_eq!(world.sh("ls"), "README\na\nedited\ntyped");
}

#[test]
fn try_shows_work_in_a_clean_checkout_and_back_returns_without_losing_anything() {
    let world = shop(&[]);
    let (ready, working) = (world.ready("touch a"), world.add("touch b; gate working"));
    let _working = world.reached("working");
    world.sh("echo mine > README; touch untracked");
    assert_has(world.fails(1, &["task", "try", &ready]), &["uncommitted changes, in README"]);
    world.sh("git checkout -q README");
    world.ok(&["task", "try", &ready]);
    world.ok(&["task", "try", &working]);
    assert_eq!(
        (world.sh("ls"), &world.json(&["project", "list"])[0]["trying"]),
        ("README\nb\nuntracked".into(), &json!(working))
    );

    world.ok(&["task", "merge", &ready]);
    world.sh("echo mine > b");
    assert_has(world.fails(1, &["task", "try", "--back"]), &["uncommitted changes, in b"]);
    world.sh("git commit -qam Mine");
    assert_has(world.fails(1, &["task", "try", "--back"]), &["git switch -c"]);
    world.sh("git reset -q --hard HEAD~");
    world.ok(&["task", "try", "--back"]);
    assert_eq!(world.sh("git status -sb; ls"), "## main\n?? untracked\nREADME\na\nuntracked");
    assert_has(world.fails(1, &["task", "try", "--back"]), &["shows no task"]);
}
