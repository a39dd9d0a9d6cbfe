//! The whole task, the bin, templates and the summary, and files that others write.

use std::{fs, thread};

use serde_json::json;

use crate::support::*;

const TASKS: &str = ".agentboard/vault/projects/shop/tasks";

fn backlog(todos: &str) -> agentboard_testkit::World {
    let world = shop(&[]);
    world.ok(&["add", todos, "--backlog"]);
    world
}

#[test]
fn subtasks_go_to_any_depth_and_to_the_bin_and_back_with_their_parent() {
    let world = backlog("Top\nOther");
    world.ok(&["add", "Middle", "--parent", "SHOP-1", "--backlog"]);
    world.call("POST", "/projects/shop/tasks/SHOP-3/subtasks", json!({"title": "Deep"}));
    world.ok(&["task", "status", "SHOP-4", "Done"]);
    assert_eq!(world.task("SHOP-3")["subtaskProgress"], json!({"done": 1, "total": 1}));
    let files = || world.sh(&format!("cat ~/{TASKS}/*"));
    let before = files();
    assert_has(&before, &["- [ ] SHOP-3 — Middle (backlog)", "- [x] SHOP-4 — Deep (done)"]);

    assert_has(world.ok(&["task", "delete", "SHOP-3"]), &["with 1 subtask"]);
    assert!(!files().contains("Middle") && !files().contains("Deep"));
    world.ok(&["bin", "restore", "shop-3"]);
    assert_eq!((files(), world.json(&["bin", "list"])), (before, json!([])));

    world.ok(&["task", "delete", "SHOP-1"]);
    assert_eq!(world.json(&["add", "New", "--backlog"])[0]["id"], "SHOP-5");
    world.write(format!("{TASKS}/SHOP-4.md"), "---\ntitle: By another program\n---\n");
    assert_has(world.fails(1, &["bin", "restore", "SHOP-1"]), &["already", "SHOP-4.md"]);
    assert_eq!(each(&world.json(&["task", "list"]), "id"), ["SHOP-2", "SHOP-4", "SHOP-5"]);
    assert_eq!(each(&world.json(&["activity"]), "deed"), ["deleted", "restored", "deleted"]);
}

#[test]
fn a_deleted_project_comes_back_with_its_settings_until_the_bin_is_emptied() {
    let world = shop(&["--check", "true"]);
    let id = world.ready("touch a");
    assert_has(world.fails(1, &["project", "delete", "shop"]), &["Nothing was deleted", &id]);
    assert_has(world.fails(1, &["task", "delete", &id]), &["Merge or discard"]);
    world.ok(&["task", "merge", &id]);
    world.ok(&["project", "delete", "shop"]);
    assert_eq!(world.json(&["project", "list"]), json!([]));
    world.ok(&["bin", "restore", "shop"]);
    assert_eq!(
        (&world.json(&["project", "list"])[0]["check"], world.phase(&id)),
        (&json!("true"), "landed".into())
    );

    world.ok(&["project", "delete", "shop"]);
    assert_has(world.fails(1, &["project", "create", "other", "--key", "SHOP"]), &["in the bin"]);
    world.fails(2, &["bin", "empty"]);
    world.ok(&["bin", "empty", "--yes"]);
    assert_eq!(world.json(&["project", "create", "shop"])["check"], json!(null));
    assert!(world.path("shop/a").exists());
}

#[test]
fn a_cycle_of_prerequisites_or_parents_is_refused() {
    let world = backlog("One\n> Two\n> Three");
    let refusal = world.fails(1, &["task", "edit", "SHOP-1", "--after", "SHOP-3"]);
    assert_has(refusal, &["cycle: SHOP-1 waits for SHOP-3 waits for SHOP-2 waits for SHOP-1"]);
    world.fails(1, &["task", "edit", "SHOP-1", "--after", "SHOP-1"]);
    world.fails(3, &["task", "edit", "SHOP-1", "--after", "SHOP-9"]);
    world.ok(&["task", "edit", "SHOP-2", "--parent", "SHOP-1"]);
    assert_has(world.fails(1, &["task", "edit", "SHOP-1", "--parent", "SHOP-2"]), &["cycle"]);

    world
        .write(format!("{TASKS}/SHOP-1.md"), "---\ntitle: By hand\nparent: SHOP-2\nblockedBy: SHOP-2\n---\n");
    world.ok(&["task", "list"]);
    assert_has(world.fails(1, &["task", "queue", "SHOP-1"]), &["cycle"]);
    assert_eq!(world.json(&["task", "delete", "SHOP-1"])["subtasks"], json!(["SHOP-2"]));
}

#[test]
fn a_waiting_run_takes_up_new_prerequisites() {
    let world = backlog("Never");
    let id = text(&world.json(&["add", "true", "--after", "SHOP-1"])[0]["id"]);
    world.ok(&["task", "delete", "SHOP-1"]);
    world.await_phase(&id, "blocked");
    world.ok(&["task", "edit", &id, "--after", ""]);
    world.await_phase(&id, "ready");
}

#[test]
fn a_project_has_statuses_of_its_own_and_none_in_use_can_go() {
    let world = backlog("One");
    assert_has(
        world.fails(1, &["project", "statuses", "shop", "Idea", "Shipped"]),
        &["`backlog` is in use, by SHOP-1"],
    );
    let project = world.json(&["project", "statuses", "shop", "backlog", "On hold", "Shipped"]);
    assert_eq!(each(&project["statuses"], "id"), ["backlog", "on_hold", "shipped"]);
    assert_has(world.fails(2, &["task", "status", "SHOP-1", "done"]), &["backlog, on_hold, shipped"]);
    assert_eq!(world.json(&["task", "status", "SHOP-1", "Shipped"])["finished"], true);
}

#[test]
fn a_flag_carries_its_question_and_its_answer_is_kept() {
    let world = backlog("One");
    world.ok(&["task", "flag", "SHOP-1", "Euros or\npounds?"]);
    let listed = &world.json(&["task", "list", "--status", "blocked"])[0];
    assert_eq!(
        (&listed["reason"], &listed["attention"]),
        (&json!("Needs your answer: Euros or pounds?"), &json!("question"))
    );
    let task = world.json(&["task", "answer", "SHOP-1", "Euros."]);
    assert_eq!(
        (&task["question"], each(&task["comments"], "text")),
        (&json!(null), vec!["Euros or\npounds?".into(), "Euros.".into()])
    );
}

#[test]
fn changing_one_label_leaves_the_rest_of_a_hand_written_file_as_it_was() {
    let world = shop(&[]);
    let (head, body) =
        ("---\n# mine\ntitle:  \"Odd\"\nsprint: {n: 4}\n", "---\nIntro\n\n## Notes\n*  kept\n");
    world.write(format!("{TASKS}/SHOP-7.md"), &format!("{head}labels: [a]\n{body}"));
    let updated = text(&world.json(&["task", "edit", "SHOP-7", "--label", "b"])["updated"]);
    let activity = format!("## Activity\n### {updated} — human\nFields updated: labels\n\n");
    assert_eq!(
        world.read(format!("{TASKS}/SHOP-7.md")),
        format!("{head}labels:\n  - b\nupdated: '{updated}'\n{body}{activity}")
    );
}

#[test]
fn twenty_writers_at_once_lose_nothing() {
    let world = backlog("Shared");
    let agents: Vec<_> = (0..20).map(|_| world.mcp()).collect();
    thread::scope(|scope| {
        for (number, mut agent) in agents.into_iter().enumerate() {
            scope.spawn(move || {
                let change = match number {
                    0 => json!({"project": "shop", "id": "SHOP-1", "priority": "high"}),
                    1 => json!({"project": "shop", "id": "SHOP-1", "title": "Renamed"}),
                    _ => json!({"project": "shop", "id": "SHOP-1", "labels": ["one"]}),
                };
                agent.call("update_task", change);
                agent.call("add_comment", json!({"project": "shop", "id": "SHOP-1", "text": "The same words"}));
                let child = agent.call("create_subtask", json!({"project": "shop", "parentId": "SHOP-1", "title": "Part"}));
                let sources = [&child["id"]];
                agent.call("upsert_note", json!({"project": "shop", "id": "n", "title": "N", "body": format!("{number}"), "summary": "s", "sources": sources}));
            });
        }
    });
    let (task, note) = (world.task("SHOP-1"), world.json(&["note", "show", "n"]));
    assert_eq!(json!([task["priority"], task["title"], task["labels"]]), json!(["high", "Renamed", ["one"]]));
    let counts = [&task["comments"], &task["subtasks"], &note["history"], &note["sources"]];
    assert_eq!(counts.map(|list| list.as_array().unwrap().len()), [20; 4]);
    assert_eq!(world.read(format!("{TASKS}/SHOP-1.md")).matches("— Part (backlog)").count(), 20);
}

#[test]
fn a_write_waits_for_another_programs_lock_and_keeps_what_that_wrote() {
    let world = backlog("One");
    let (file, lock) = (format!("{TASKS}/SHOP-1.md"), world.path(format!("{TASKS}/SHOP-1.md.lock")));
    let held = fs::File::create_new(&lock).unwrap();
    held.set_modified(std::time::SystemTime::now() + agentboard_testkit::PATIENCE).unwrap();
    // The other program is half way through its write.
    let theirs = world.read(&file).replace("title: One", "title: Theirs");
    world.write(&file, &theirs[..10]);
    assert_has(world.fails(1, &["task", "comment", "SHOP-1", "Refused"]), &["keeps", "locked"]);
    let waiting = world.spawn(&["task", "comment", "SHOP-1", "Ours"]);
    world.write(&file, &theirs);
    fs::remove_file(lock).unwrap();
    assert_eq!(world.finish(waiting).code, 0);
    assert_has(world.read(&file), &["title: Theirs", "Ours"]);
}

#[test]
fn a_pull_of_the_vault_shows_by_itself_and_its_conflicts_are_named() {
    let world = backlog("One\nTwo");
    world.sh("cd ~/.agentboard/vault; git init -q; git add .; git commit -qm One; git clone -q . ~/theirs");
    let edit = |vault: &str, change: &str| {
        world.sh(&format!("cd ~/{vault}/projects/shop; {change}; git add .; git commit -qm Change"));
    };
    let pull = || world.sh("cd ~/.agentboard/vault; git pull -q --no-rebase ~/theirs main || true");
    edit(
        "theirs",
        "sed -i 's/^order: 20/order: 1/' tasks/SHOP-2.md; mkdir memory; printf -- '---\\n---\\nHi' > memory/hi.md",
    );
    pull();
    world.until(&["task", "next"], |next| next["id"] == "SHOP-2");
    assert_eq!(world.json(&["note", "list"])[0]["hook"], "Hi");

    edit("theirs", "sed -i 's/Task created/Theirs/' tasks/SHOP-2.md");
    edit(
        ".agentboard/vault",
        "sed -i 's/Task created/Ours/' tasks/SHOP-2.md; cp tasks/SHOP-1.md 'tasks/SHOP-1 (copy).md'; touch tasks/.SHOP-1.md.swp tasks/SHOP-1.md~",
    );
    pull();
    let listed = world.run(&["task", "list"]);
    assert_has(&listed.stderr, &["SHOP-2.md: it has merge conflict markers", "SHOP-1 (copy).md"]);
    assert_eq!((listed.stderr.lines().count(), listed.stdout.lines().count()), (2, 2));
    world.fails(1, &["task", "comment", "SHOP-2", "Not into that"]);
}

#[test]
fn no_id_slug_or_entry_of_the_bin_reaches_outside_the_vault() {
    let world = backlog("One");
    world.write(".agentboard/secret.md", "---\ntitle: Secret\n---\nSecret");
    let mut agent = world.mcp();
    for (project, id) in
        [("shop", "../../../../secret"), ("../..", "secret"), ("shop", "/etc/passwd"), ("..", "..")]
    {
        for tool in ["get_task", "get_note", "delete_task"] {
            assert!(!agent.refused(tool, json!({"project": project, "id": id})).contains("Secret"));
        }
        agent.refused(
            "upsert_note",
            json!({"project": project, "id": id, "title": "t", "body": "b", "summary": "s"}),
        );
    }
    assert_eq!(agent.call("create_project", json!({"name": "../../out"}))["slug"], "out");
    world.sh(
        "cd ~/.agentboard/vault/projects/shop; mkdir memory; ln -s ~/.agentboard/secret.md memory/link.md",
    );
    assert_has(agent.refused("get_note", json!({"project": "shop", "id": "link"})), &["symbolic link"]);

    world.write(
        ".agentboard/vault/bin/x/about.md",
        "---\nkind: project\nid: x\ntitle: x\nproject: ../../flows\ndeleted: 2026-01-01\nby: x\n---\n",
    );
    world.write(".agentboard/vault/bin/x/flows/evil.toml", "");
    assert_has(world.fails(1, &["bin", "restore", "x"]), &["names no file of the vault"]);
}

#[test]
fn a_template_fills_in_a_task_and_can_be_changed_and_deleted() {
    let world = shop(&[]);
    world.write("steps", "Bump it.\n");
    let steps = world.path("steps").display().to_string();
    world.ok(&[
        "template",
        "save",
        "Weekly bump",
        "Update: packages",
        "--agent",
        "script",
        "--worktree",
        "false",
        "--description-file",
        &steps,
    ]);
    world.ok(&["template", "save", "weekly-bump", "--priority", "high"]);
    let task = &world.json(&["add", "--template", "weekly bump", "--backlog"])[0];
    let filled = ["title", "description", "agent", "priority", "worktree"].map(|field| &task[field]);
    assert_eq!(json!(filled), json!(["Update: packages", "Bump it.", "script", "high", false]));
    let own = &world.json(&["add", "Mine", "--template", "weekly-bump", "--priority", "low", "--backlog"])[0];
    assert_eq!(json!([own["title"], own["priority"], own["agent"]]), json!(["Mine", "low", "script"]));

    world.ok(&["template", "save", "chores", "lint !\n> test", "--line"]);
    assert_eq!(each(&world.json(&["add", "--template", "chores", "--backlog"]), "title"), ["lint", "test"]);
    world.ok(&["template", "delete", "chores"]);
    assert_has(world.fails(3, &["add", "--template", "chores"]), &["weekly-bump"]);
}

#[test]
fn the_summary_has_what_was_done_today_and_what_is_pending() {
    let world = backlog("Ask <b>me</b>\nLater");
    world.write(
        format!("{TASKS}/SHOP-3.md"),
        "---\ntitle: Old\nstatus: done\n---\n## Activity\n### 2020-01-01 — human\nStatus changed: todo → done\n",
    );
    world.ok(&["task", "comment", "SHOP-3", "Still done."]);
    world.ok(&["task", "flag", "SHOP-1", "Which?"]);
    let id = world.ready("touch a; echo DONE: made a");
    world.ok(&["task", "merge", &id]);
    let summary = world.ok(&["summary", "--since", "2021-01-01"]);
    let expected = "## shop\n\n### Done (1)\n\n- **SHOP-4** touch a; echo DONE: made a: made a\n\n### Needs you (1)\n\n\
                    - **SHOP-1** Ask \\<b\\>me\\</b\\>: Which?\n\n### Pending (1)\n\n- **SHOP-2** Later\n";
    assert!(summary.ends_with(expected), "{summary}");
}

#[test]
fn edits_still_show_after_the_vault_is_replaced_or_a_project_is_linked_into_it() {
    let world = backlog("One");
    let await_next =
        |project: &str, id: &str| world.until(&["task", "next", "-p", project], |next| next["id"] == id);
    let write = |folder: &str, id: &str, order: i32| {
        world.write(format!("{folder}/{id}.md"), &format!("---\ntitle: x\norder: {order}\n---\n"))
    };
    world.sh("cd ~/.agentboard; cp -r vault new; mv vault old; mv new vault");
    world.write("linked/project.md", "---\nkey: LIN\n---\n");
    write("linked/tasks", "LIN-0", 0);
    world.sh("ln -s ~/linked ~/.agentboard/vault/projects/linked");
    for number in 1..=3 {
        for (project, folder, key) in [("shop", TASKS, "SHOP"), ("linked", "linked/tasks", "LIN")] {
            let (events, id) = (world.events(), format!("{key}-{}", number + 1));
            write(folder, &id, -number);
            while !events.recv_timeout(agentboard_testkit::PATIENCE).unwrap().starts_with("data:") {}
            await_next(project, &id);
        }
    }
}
