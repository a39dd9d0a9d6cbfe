//! Arranging tasks: the form, edits, moves, the archive, attachments, and a project's settings.

use agentboard_testkit::World;
use serde_json::{Value, json};

use crate::support::*;

const TASKS: &str = "/projects/shop/tasks";

fn column(world: &World, status: &str) -> Vec<String> {
    let mut tasks = world.json(&["task", "list"]).as_array().unwrap().clone();
    tasks.retain(|task| task["status"] == status);
    tasks.sort_by(|left, right| left["order"].as_f64().unwrap().total_cmp(&right["order"].as_f64().unwrap()));
    tasks.iter().map(|task| text(&task["id"])).collect()
}

#[test]
fn the_form_starts_a_task_at_once_on_a_branch_of_its_own_name_although_the_queue_is_off() {
    let world = shop(&["--priority", "high"]);
    world.ok(&["queue", "off"]);
    let form = |branch: &str| json!({"title": "touch a", "labels": ["x", " ", "x"], "branch": branch, "start": "now"});
    assert_has(world.refused("POST", TASKS, form("two words")), &["cannot be the name of a branch"]);
    assert_has(world.refused("POST", TASKS, form("main")), &["already a branch main"]);
    world.sh("git update-ref refs/remotes/upstream/next HEAD");
    let onto_itself = json!({"title": "x", "base": "upstream/next", "branch": "next", "start": "now"});
    assert_has(world.refused("POST", TASKS, onto_itself), &["already a branch next"]);
    assert_has(world.refused("POST", TASKS, json!({"title": " "})), &["title is empty"]);
    assert_eq!(world.json(&["task", "list"]), json!([]));

    let task = world.call("POST", TASKS, form("fix/a"));
    assert_eq!((&task["labels"], &task["priority"]), (&json!(["x"]), &json!("high")));
    let ready = world.json(&["task", "wait", "SHOP-1"]);
    assert_eq!((&ready["run"]["branch"], &ready["attention"]), (&json!("fix/a"), &json!("review")));
    world.ok(&["task", "retry", "SHOP-1", "--fresh"]);
    world.ok(&["task", "start", "SHOP-1"]);
    assert_eq!(world.json(&["task", "wait", "SHOP-1"])["run"]["branch"], "fix/a");
}

#[test]
fn tasks_that_ask_for_the_same_branch_each_get_one() {
    let world = shop(&[]);
    world.ok(&["add", "touch a\ntouch b\ntouch c", "--branch", "fix"]);
    let mut branches =
        ["SHOP-1", "SHOP-2", "SHOP-3"].map(|id| text(&world.json(&["task", "wait", id])["run"]["branch"]));
    branches.sort();
    assert_eq!(branches, ["fix", "fix-2", "fix-3"]);
}

#[test]
fn a_move_queues_starts_or_stops_and_one_that_makes_no_sense_is_refused_with_the_reason() {
    let world = shop(&[]);
    world.ok(&["queue", "off"]);
    world.ok(&["add", "touch a; gate work", "--backlog"]);
    let moved = |status| world.json(&["task", "move", "SHOP-1", status]);
    let refused = |status| world.fails(1, &["task", "move", "SHOP-1", status]);
    assert_has(refused("in_review"), &["no finished work to review"]);
    assert_has(refused("later"), &["no column `later`"]);
    assert_eq!(moved("done")["finished"], true);
    assert_eq!(moved("todo")["run"]["phase"], "queued");
    assert_has(refused("done"), &["is not finished"]);

    moved("in_progress");
    let first = world.reached("work");
    assert_has(refused("todo"), &["already started"]);
    assert_eq!(moved("backlog")["run"]["phase"], "stopped");
    first.open();
    assert_has(refused("done"), &["a run that has not landed"]);
    moved("in_progress");
    world.reached("work").open();
    world.ok(&["task", "wait", "SHOP-1"]);
    assert_has(refused("done"), &["has not landed", "merge"]);
    assert_has(refused("in_progress"), &["ready for review"]);
    world.ok(&["add", "touch b", "--after", "SHOP-1", "--no-worktree"]);
    assert_has(
        world.fails(1, &["task", "move", "SHOP-2", "in_progress"]),
        &["cannot start yet", "SHOP-1 to land"],
    );
    world.ok(&["task", "merge", "SHOP-1"]);
    assert_has(&world.task("SHOP-2")["reason"], &["queue is off"]);
    assert_has(refused("backlog"), &["has landed", "Follow it up"]);
}

#[test]
fn the_queue_runs_tasks_in_the_order_of_their_column() {
    let world = shop(&[]);
    world.ok(&["queue", "off", "--parallel", "1"]);
    world.ok(&["add", "echo 1 >> ~/ran\necho 2 >> ~/ran\necho 3 >> ~/ran"]);
    // Moving a card is no consent to what someone has written into its file.
    world.sh("sed -i 's/^title: .*/title: exit 1/' ~/.agentboard/vault/projects/shop/tasks/SHOP-3.md");
    world.ok(&["task", "move", "SHOP-3", "todo", "--before", "SHOP-1"]);
    world.ok(&["task", "move", "SHOP-1", "todo"]);
    assert_eq!(column(&world, "todo"), ["SHOP-3", "SHOP-2", "SHOP-1"]);
    world.ok(&["queue", "on"]);
    world.ok(&["task", "wait", "SHOP-1"]);
    assert_eq!(world.read("ran"), "3\n2\n1\n");
}

#[test]
fn a_task_that_is_edited_while_it_waits_runs_as_edited() {
    let world = shop(&[]);
    world.configure("[agents.other]\ncommand = ['sh', '-c', 'echo \"$0\" > ~/heard', '{prompt}']");
    world.ok(&["queue", "off"]);
    let task = format!("{TASKS}/{}", world.add("old title @script"));
    world.call("PATCH", &task, json!({"title": "new title", "options": {"agent": "Other", "timeLimit": 5}}));
    world.call(
        "PATCH",
        &format!("{task}/description"),
        json!({"description": "New details.", "previous": ""}),
    );
    assert_has(
        world.refused("PATCH", &task, json!({"options": {"base": "nowhere"}})),
        &["no branch `nowhere`"],
    );
    let stale = json!({"description": "Mine.", "previous": ""});
    assert_has(world.refused("PATCH", &format!("{task}/description"), stale), &["changed elsewhere"]);
    world.ok(&["queue", "on"]);
    let ready = world.json(&["task", "wait", "SHOP-1"]);
    assert_eq!((&ready["run"]["timeLimit"], &ready["version"]), (&json!(5), &json!(2)));
    assert!(world.read("heard").starts_with("new title\n\nNew details."));
}

#[test]
fn a_stopped_task_that_is_given_another_agent_runs_on_that_one() {
    let world = shop(&[]);
    world.configure("[agents.other]\ncommand = ['touch', 'by-other']");
    let id = world.ready("touch a @script");
    world.ok(&["task", "stop", &id]);
    world.call("PATCH", &format!("{TASKS}/{id}"), json!({"options": {"agent": "other"}}));
    world.ok(&["task", "start", &id]);
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["a", "by-other"]));
}

#[test]
fn an_archived_task_leaves_the_lists_and_the_inbox_until_it_is_restored() {
    let world = shop(&[]);
    let (ready, failed) = (world.ready("touch a"), world.add("exit 3"));
    assert_eq!(world.await_phase(&failed, "failed")["attention"], "failed");
    assert_has(world.fails(1, &["task", "archive", &ready]), &["while its run is ready"]);
    let archived = world.json(&["task", "archive", &failed]);
    assert_eq!((&archived["attention"], &archived["actions"]), (&Value::Null, &json!(["restore"])));
    assert_eq!(world.json(&["task", "list"]).as_array().unwrap().len(), 1);
    assert_eq!(world.json(&["task", "list", "--archived"])[0]["id"], *failed);
    for command in [&["retry"][..], &["queue"], &["check"], &["undo"], &["comment", "again", "--send"]] {
        assert_has(
            world.fails(1, &[&["task", command[0], &failed], &command[1..]].concat()),
            &["is archived"],
        );
    }
    assert_eq!(world.json(&["task", "restore", &failed])["attention"], "failed");
}

#[test]
fn a_search_looks_in_titles_descriptions_and_comments_and_nowhere_else() {
    let world = shop(&[]);
    world.ok(&["add", "Refunds\nThe Café rounds down", "--single", "--backlog"]);
    world.ok(&["add", "Other", "--backlog"]);
    world.ok(&["task", "comment", "SHOP-2", "Also about refunds"]);
    let found =
        |words| world.call("GET", &format!("/search?text={words}"), Value::Null).as_array().unwrap().len();
    assert_eq!(["refunds", "CAFÉ+refunds", "backlog"].map(found), [2, 1, 0]);
}

#[test]
fn a_page_of_text_can_be_kept_as_one_task() {
    let world = shop(&[]);
    let page = "# Fix the cart @script !!\n\n- first\n    code @script\n";
    let preview = |single| world.call("POST", "/todos/preview", json!({"text": page, "single": single}));
    assert_eq!(
        (preview(false)["todos"][1]["title"].clone(), preview(false)["skipped"][0].clone()),
        (json!("code"), json!("# Fix the cart @script !!"))
    );
    assert_eq!(
        (&preview(true)["todos"][0]["model"], &preview(true)["todos"][1]),
        (&json!("heavy"), &Value::Null)
    );
    let task = &world.json(&["add", page, "--single", "--backlog"])[0];
    assert_eq!(
        (&task["title"], &task["description"]),
        (&json!("Fix the cart"), &json!("- first\n    code @script"))
    );
}

#[test]
fn attachments_are_kept_in_the_vault_and_the_agent_gets_a_copy() {
    let world = shop(&[]);
    world.write("log (1).txt", "the log");
    world.write("later.png", "a picture");
    world.write(
        "fetch",
        r#"printf %s "$PROMPT" | sed -n 's/.*](\(.*\))$/\1/p' | while read -r file; do cp "$file" .; done"#,
    );
    world.sh("agentboard add 'sh ~/fetch' --attach ~/'log (1).txt'; agentboard task wait SHOP-1");
    world.sh("agentboard task comment SHOP-1 See --attach ~/later.png --send; agentboard task wait SHOP-1");
    world.ok(&["task", "merge", "SHOP-1"]);
    assert_eq!(world.sh("cat log* later.png"), "the loga picture");
    let link = text(&world.task("SHOP-1")["description"])
        .rsplit_once("](")
        .unwrap()
        .1
        .replace("%20%281%29.txt)", " (1).txt");
    assert_eq!(world.read(format!(".agentboard/vault/projects/shop/tasks/{link}")), "the log");
}

#[test]
fn a_file_over_the_limit_adds_nothing_and_a_link_leads_to_no_file_outside_the_vault() {
    let world = shop(&[]);
    world.sh("dd if=/dev/zero of=big bs=1M count=26 2>/dev/null");
    assert_has(world.fails(2, &["add", "x", "--attach", "big"]), &["big is over the limit of 25 MiB"]);
    assert_has(world.fails(1, &["add", "x", "--attach", "gone"]), &["read gone"]);
    assert_eq!(world.json(&["task", "list"]), json!([]));

    world.sh("mkdir -p ~/.agentboard/vault/attachments/0a; ln -s ~/.gitconfig ~/.agentboard/vault/attachments/0a/x");
    for path in ["0a/x", "0a/..%2F..%2F..%2Ftoken"] {
        assert_has(world.refused("GET", &format!("/attachments/{path}"), Value::Null), &["not in the vault"]);
    }
    world.ready("echo \"$PROMPT\" > ~/heard # [x](../../../attachments/0a/x)");
    assert_has(world.read("heard"), &["](../../../attachments/0a/x)"]);
}

#[test]
fn a_projects_settings_are_changed_one_by_one_and_a_bad_one_changes_none() {
    let world = shop(&["--check", "true"]);
    world.sh("git branch next");
    let change =
        json!({"base": "next", "priority": "low", "permissions": "edits", "worktree": false, "check": null});
    let project = world.call("PATCH", "/projects/shop", change.clone());
    change.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&project[key], value, "{key}"));
    for bad in [json!({"base": "gone", "setup": "x"}), json!({"agent": "nobody", "setup": "x"})] {
        world.refused("PATCH", "/projects/shop", bad);
    }
    assert_eq!(world.call("GET", "/projects/shop", Value::Null), project);
    assert_eq!(world.call("GET", "/projects/shop/branches", Value::Null), json!(["main", "next"]));
}

#[test]
fn a_repository_is_found_by_browsing_or_cloned_and_a_failed_clone_leaves_nothing() {
    let world = world();
    world.sh("mkdir ~/code");
    let home = world.call("GET", "/folders", Value::Null);
    let shop = home["folders"].as_array().unwrap().iter().find(|folder| folder["name"] == "shop").unwrap();
    assert_eq!(shop["isRepository"], true);
    assert!(!home["folders"].to_string().contains(".agentboard"));
    assert_has(world.refused("GET", "/folders?path=~/nowhere", Value::Null), &["no folder"]);

    let clone = |url: &str| json!({"url": url, "parent": "~/code"});
    for url in [&format!("file://{}", world.path("nothing.git").display()), "--upload-pack=touch ~/ran", ".."]
    {
        world.refused("POST", "/clones", clone(url));
    }
    assert_eq!(world.sh("ls -A ~/code"), "");
    let url = format!("file://{}/.git/", world.path("shop").display());
    assert_eq!(world.call("POST", "/clones", clone(&url))["path"], json!(world.path("code/shop")));
    assert_has(world.refused("POST", "/clones", clone(&url)), &["already exists"]);
    assert_eq!(world.call("GET", "/folders", Value::Null)["recent"][0]["name"], "shop");
}

#[test]
fn the_demo_serves_a_board_with_something_in_every_column_and_leaves_nothing() {
    let world = world();
    world.script("bin/browser", "echo \"$1\" > ~/opened; gate opened");
    let mut demo = world.terminal(&["sh", "-c", "BROWSER=browser exec agentboard demo"]);
    world.reached("opened").open();
    assert_has(world.read("opened"), &["http://127.0.0.1:", "/board#code="]);
    let tasks: Value = serde_json::from_str(
        &world.sh("AGENTBOARD_HOME=$(ls -d ~/tmp/agentboard-demo-*)/home agentboard task list --json"),
    )
    .unwrap();
    for status in ["backlog", "todo", "in_progress", "in_review", "done"] {
        assert!(tasks.as_array().unwrap().iter().any(|task| task["status"] == status), "{status}: {tasks:#}");
    }
    let working =
        world.sh("AGENTBOARD_HOME=$(ls -d ~/tmp/agentboard-demo-*)/home agentboard session list --json");
    let sessions: Value = serde_json::from_str(&working).unwrap();
    demo.await_text("Ctrl+C");
    demo.press("\x03");
    assert_eq!(demo.finish(), 0);
    assert!(sessions.as_array().unwrap().iter().all(|session| !world.is_alive(&session["pid"])));
    assert_eq!(world.sh("ls -A ~/tmp"), "");
}

#[test]
fn the_inbox_and_the_filter_take_the_words_that_the_list_shows() {
    let world = shop(&[]);
    assert_has(world.ok(&["inbox"]), &["Nothing needs you"]);
    let (ready, failed) = (world.ready("touch a"), world.add("exit 3"));
    world.await_phase(&failed, "failed");
    assert_eq!(each(&world.json(&["inbox"]), "id"), [&*failed, &ready]);
    assert_has(world.ok(&["inbox"]), &["review", "`agentboard task retry SHOP-2`"]);
    for (word, id) in [("ready", &ready), ("failed", &failed)] {
        assert_eq!(each(&world.json(&["task", "list", "--status", word]), "id"), [&**id]);
    }
    assert_has(world.fails(1, &["task", "move", &ready, "queued"]), &["backlog, todo, in_progress"]);

    world.ok(&[
        "project",
        "statuses",
        "shop",
        "backlog",
        "ready",
        "todo",
        "in_progress",
        "in_review",
        "done",
    ]);
    assert_eq!(world.json(&["task", "list", "--status", "ready"]), json!([]));
    assert_eq!(each(&world.json(&["task", "list", "--priority", "Medium"]), "id").len(), 2);
}

#[test]
fn a_task_in_the_backlog_takes_another_model_and_group_and_its_agent_is_reached_by_its_id() {
    let world = shop(&[]);
    world.ok(&["add", "--backlog", "echo hello $((6 * 7)); gate working #old"]);
    assert_has(world.fails(1, &["task", "attach", "SHOP-1"]), &["no agent here", "task queue"]);
    world.ok(&["task", "edit", "SHOP-1", "--model", "heavy", "--group", "", "--agent", "script"]);
    let task = world.json(&["task", "queue", "SHOP-1"]);
    assert_eq!((&task["run"]["model"], &task["group"]), (&json!("heavy"), &json!(null)));
    let _working = world.reached("working");
    world.await_phase("SHOP-1", "working");
    assert_has(world.fails(3, &["session", "read", "SHOP-1"]), &["agentboard task attach SHOP-1"]);
    world.terminal(&["agentboard", "task", "attach", "SHOP-1"]).await_text("hello 42");
    assert_eq!(world.json(&["session", "list", "--state", "exited"]), json!([]));
}
