//! The queue, and a run from its start until it is ready.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_list_of_todos_becomes_tasks_with_their_markers() {
    let world = shop(&[]);
    world.sh("git clone -q . ../Café-Site");
    world.ok(&["project", "add", "../Café-Site"]);
    world.write("todos", "\u{feff}- [ ] fix #123 in totals #money-bugs !!\r\n- > document it @script\r\n\r\n+cafe-site\r\nnew menu\r\n");
    let tasks: Value =
        serde_json::from_str(&world.sh("agentboard add --json --backlog - < ../todos")).unwrap();
    let seen: Vec<Value> = tasks
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["id"], it["title"], it["group"], it["model"], it["blockedBy"], it["run"]]))
        .collect();
    let expected = [
        json!(["SHOP-1", "fix #123 in totals", "money bugs", "heavy", [], null]),
        json!(["SHOP-2", "document it", null, null, ["SHOP-1"], null]),
        json!(["CAF-1", "new menu", null, null, [], null]),
    ];
    assert_eq!(seen, expected);
    assert_eq!(
        world.json(&["task", "list"]).as_array().unwrap().len(),
        2,
        "inside a project, only its tasks"
    );
    assert_eq!(world.json(&["task", "list", "--all"]).as_array().unwrap().len(), 3);
}

#[test]
fn any_title_reaches_the_agent_the_vault_and_git_as_it_was_typed() {
    let world = shop(&[]);
    world.configure(
        "[agents.keep]\ncommand = ['sh', '-c', 'head -n 1 \"$0\" > $AGENTBOARD_TASK.txt', '{prompt_file}']",
    );
    for title in [
        "--force $(touch ~/ran) `touch ~/ran` 'a' \"b\" \\",
        "إصلاح 横浜 🌊 Ёж: {prompt} %s",
        "## Comments",
        "```",
        "null",
    ] {
        let id = world.ready(&format!("{title} @keep"));
        world.ok(&["task", "merge", &id]);
        assert_eq!(world.task(&id)["title"], title);
        assert_eq!(world.sh(&format!("cat {id}.txt; git log -1 --format=%s")), format!("{title}\n{title}"));
    }
    assert!(!world.path("ran").exists());
}

#[test]
fn no_more_run_at_once_than_the_limit_and_higher_priority_goes_first() {
    let world = shop(&[]);
    world.ok(&["queue", "off", "--parallel", "1"]);
    let (low, _) = (world.add("gate low"), world.ok(&["add", "gate high", "--priority", "urgent"]));
    assert_has(&world.task(&low)["reason"], &["queue is off"]);

    world.ok(&["queue", "on"]);
    let high = world.reached("high");
    let waiting = world.task(&low);
    assert_eq!((&waiting["status"], &waiting["run"]["phase"]), (&json!("todo"), &json!("queued")));
    assert_has(&waiting["reason"], &["free slot"]);
    high.open();
    world.reached("low").open();
    world.ok(&["task", "wait", &low]);
}

#[test]
fn an_edit_of_the_settings_wakes_the_queue() {
    let world = shop(&[]);
    world.ok(&["queue", "off"]);
    world.add("gate started");
    world.sh("sed -i 's/enabled = false/enabled = true/' ~/.agentboard/config.toml");
    world.reached("started").open();
}

#[test]
fn a_failed_prerequisite_flags_its_dependant_until_it_is_retried() {
    let world = shop(&[]);
    world.ok(&["add", "test -f ~/fixed && touch first\n> test -f first"]);
    world.fails(1, &["task", "wait", "SHOP-1"]);
    assert_has(world.fails(1, &["task", "wait", "SHOP-2"]), &["SHOP-1, which failed"]);

    world.write("fixed", "");
    world.ok(&["task", "retry", "SHOP-1"]);
    assert_eq!(world.task("SHOP-2")["blocked"], false);
    world.ok(&["task", "wait", "SHOP-1"]);
    world.ok(&["task", "merge", "SHOP-1"]);
    world.ok(&["task", "wait", "SHOP-2"]);
}

#[test]
fn finishing_a_prerequisite_by_hand_frees_a_task_but_no_edit_queues_one() {
    let world = shop(&[]);
    world.ok(&["add", "--backlog", "by hand\ntouch ~/never"]);
    world.ok(&["add", "gate freed", "--after", "shop-1"]);
    world.sh("cd ~/.agentboard/vault/projects/shop/tasks; sed -i 's/^status: .*/status: todo/' SHOP-2.md; sed -i 's/^status: .*/status: done/' SHOP-1.md");
    world.reached("freed").open();
    assert_eq!(world.task("SHOP-2")["run"], json!(null));
}

#[test]
fn set_up_runs_first_and_what_it_and_the_check_make_is_not_committed() {
    let world = shop(&[
        "--setup",
        "echo deps > installed; echo lock >> README",
        "--check",
        "test -f installed; echo $$ > report",
    ]);
    let id = world.ready("cp installed used");
    assert_eq!(world.task(&id)["run"]["generated"], json!(["README", "installed", "report"]));
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["used"]));
    world.sh("git commit -q --allow-empty -m Moved");
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh("ls; cat README"), "README\nused\nA shop.");
}

#[test]
fn a_failed_set_up_fails_the_run_with_its_output_and_starts_no_agent() {
    let world = shop(&["--setup", "echo no lock file; exit 3"]);
    let id = world.add("touch ~/started");
    assert_has(world.fails(1, &["task", "wait", &id]), &["set-up command", "code 3", "no lock file"]);
    assert!(!world.path("started").exists());
    world.ok(&["project", "add", ".", "--setup", ""]);
    world.ok(&["task", "retry", &id]);
    world.ok(&["task", "wait", &id]);
}

#[test]
fn a_failing_check_goes_back_twice_and_can_then_be_overridden_on_the_record() {
    let world = shop(&["--check", "echo totals are off; exit 1"]);
    let id = world.add("echo \"$PROMPT\" > ~/prompt; echo try >> tries");
    assert_has(world.fails(1, &["task", "wait", &id]), &["exited with code 1", "totals are off"]);
    let task = world.task(&id);
    assert_eq!((&task["status"], &task["blocked"]), (&json!("in_progress"), &json!(true)));
    assert_eq!(world.read(format!("{}/tries", world.worktree(&id))), "try\n".repeat(3));
    assert_has(world.read("prompt"), &["check failed", "totals are off"]);
    assert_has(world.fails(1, &["task", "merge", &id]), &["not merged", "totals are off"]);
    world.fails(1, &["task", "check", &id]);

    world.ok(&["task", "check", &id, "--override", "main fails too"]);
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.read("shop/tries"), "try\n".repeat(3));
    assert_has(
        world.read(".agentboard/vault/projects/shop/tasks/SHOP-1.md"),
        &["was overridden: main fails too"],
    );
}

#[test]
fn a_check_is_told_the_base_and_the_changed_files() {
    let world = shop(&[
        "--check",
        "echo \"$AGENTBOARD_BASE $AGENTBOARD_BASE_COMMIT $AGENTBOARD_CHANGED_FILES\" > ~/told; cat \"$AGENTBOARD_CHANGED_FILES_LIST\" >> ~/told",
    ]);
    world.ready("touch 'é b' a");
    assert_eq!(world.read("told"), format!("main {} a\né b\na\né b\n", world.sh("git rev-parse HEAD")));
}

#[test]
fn checks_have_a_parallel_limit_of_their_own() {
    let world = shop(&["--check", "gate $AGENTBOARD_TASK"]);
    world.configure("[checks]\nparallel = 1");
    world.add("touch a");
    let first = world.reached("SHOP-1");
    let second = world.add("touch b");
    world.until(&["task", "show", &second], |task| text(&task["reason"]).contains("Waiting for its turn"));
    first.open();
    world.reached("SHOP-2").open();
    world.ok(&["task", "wait", &second]);
}

#[test]
fn a_check_that_hangs_is_ended_at_its_time_limit() {
    let world = shop(&["--check", "echo $$ > ~/pid; exec gate never"]);
    world.configure("[checks]\ntimeout_seconds = 1");
    let id = world.add("touch a");
    assert_has(world.fails(1, &["task", "wait", &id]), &["did not finish within 1 second"]);
    assert_eq!(world.task(&id)["run"]["check"]["result"], "timed_out");
    assert!(!world.is_alive(world.read("pid")));
}

#[test]
fn work_changed_after_its_check_is_checked_again_before_it_lands() {
    let world = shop(&["--check", "! grep -q bug code"]);
    let id = world.ready("echo fine > code");
    let code = format!("{}/code", world.worktree(&id));
    world.write(&code, "bug\n");
    assert_has(world.fails(1, &["task", "merge", &id]), &["The check"]);
    world.write(&code, "better\n");
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.read("shop/code"), "better\n");
}

#[test]
fn an_agent_that_says_it_is_blocked_is_flagged_frees_its_slot_and_takes_an_answer() {
    let world = shop(&[]);
    world.ok(&["queue", "--parallel", "1"]);
    let id =
        world.add("case $PROMPT in *Use*[e]uros*) touch answered;; *) echo BLOCKED: which currency;; esac");
    assert_has(world.fails(1, &["task", "wait", &id]), &["which currency"]);
    world.ready("true");
    assert_has(world.fails(1, &["task", "merge", &id]), &["task comment"]);

    world.ok(&["task", "comment", &id, "Use euros.", "--send"]);
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["answered"]));
}

#[test]
fn a_task_with_no_changes_says_so_and_can_be_accepted() {
    let world = shop(&[]);
    let (unchanged, changed) = (world.ready("echo DONE: it already works"), world.ready("touch a"));
    assert_has(&world.task(&unchanged)["reason"], &["no changes"]);
    assert_has(world.fails(1, &["task", "accept", &changed]), &["has changes"]);
    assert_eq!(world.json(&["task", "accept", &unchanged])["status"], "done");
    assert_eq!(world.sh("git rev-list --count main"), "1");
}

#[test]
fn an_agent_that_dies_fails_its_run_frees_its_slot_and_is_retried_with_its_work() {
    let world = shop(&[]);
    world.ok(&["queue", "--parallel", "1"]);
    let id = world.add("test -f half && exit; touch half; echo last words; gate working");
    let _working = world.reached("working");
    let next = world.add("true");
    world.sh(&format!("kill -9 {}", world.json(&["session", "show", &world.session_of(&id)])["pid"]));
    assert_has(world.fails(1, &["task", "wait", &id]), &["signal", "last words"]);
    world.ok(&["task", "wait", &next]);

    world.ok(&["task", "retry", &id]);
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["half"]));
}

#[test]
fn a_worktree_deleted_from_outside_fails_the_run_which_can_be_retried_or_discarded() {
    let world = shop(&[]);
    for (gate, then) in [("a", "retry"), ("b", "discard")] {
        let id = world
            .add(&format!("test -f kept && exit; touch kept; git add .; git commit -qm Kept; gate {gate}"));
        let _working = world.reached(gate);
        world.sh(&format!("rm -rf {}", world.worktree(&id)));
        assert_has(world.fails(1, &["task", "wait", &id]), &["has been deleted"]);
        world.ok(&["task", then, &id]);
    }
    world.ok(&["task", "wait", "SHOP-1"]);
    assert_eq!(world.json(&["task", "diff", "SHOP-1"])["files"], json!(["kept"]));
    assert_eq!(world.sh("git branch --list 'agentboard/*' --format='%(refname:short)'"), "agentboard/SHOP-1");
}

#[test]
fn stopping_ends_every_child_even_detached_and_stubborn_ones_and_no_other_process() {
    let world = shop(&[]);
    world.script("bin/stubborn", "trap '' TERM HUP; echo $$ >> ~/pids; gate $1; while :; do sleep 1; done");
    let mut bystander = world.command(world.path("bin/gate")).arg("bystander").spawn().unwrap();
    for action in ["stop", "discard"] {
        let id = world.add("(env -i HOME=$HOME PATH=$PATH setsid stubborn one &); stubborn two & wait");
        world.reached("one").open();
        world.reached("two").open();
        assert_eq!(world.json(&["task", action, &id])["status"], "backlog");
        assert!(world.read("pids").lines().all(|pid| !world.is_alive(pid)));
    }
    assert_eq!(world.read("pids").lines().count(), 4);
    world.reached("bystander").open();
    assert!(bystander.wait().unwrap().success());
}

#[test]
fn the_time_limit_ends_a_run_but_does_not_count_waiting_for_a_person() {
    use agentboard_testkit::{RealAgent, model::*};
    let (mut world, model) =
        (world(), ScriptedModel::start([("asks", vec![Step::Ask("touch a"), Step::Say("DONE: a")])]));
    world.install_agent(RealAgent::Claude, &model, true);
    world.configure("[agents.claude]\npermissions = 'ask'");
    world.ok(&["project", "add", "."]);
    world.ok(&["add", "asks @claude", "--time-limit", "1"]);
    let approval = world.await_approval("touch a");
    // This one starts later, so when its minute is up the first has had more than one.
    world.ok(&["add", "touch half; gate never @script", "--time-limit", "1"]);
    assert_has(world.fails(1, &["task", "wait", "SHOP-2"]), &["time limit of 1 minute"]);
    assert_eq!(world.json(&["task", "diff", "SHOP-2"])["files"], json!(["half"]));

    world.ok(&["approval", "allow", &text(&approval["id"])]);
    world.ok(&["task", "wait", "SHOP-1"]);
    for minutes in ["0", "241"] {
        assert_has(world.fails(2, &["add", "x", "--time-limit", minutes]), &["1 to 240"]);
    }
}

#[test]
fn an_interactive_custom_agent_finishes_each_turn_by_its_marker() {
    let world = shop(&[]);
    world.script("bin/chat", "while read -r line; do case $line in make*) touch \"${line#make }\";; BLOCKED*) echo DONE: made it;; esac; done");
    world.configure("[agents.chat]\ncommand = ['chat']");
    let id = world.ready("make one @chat");
    world.ok(&["task", "comment", &id, "make two", "--send"]);
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.json(&["task", "diff", &id])["files"], json!(["one", "two"]));

    // A message after the finish reopens the run.
    world.ok(&["session", "send", &world.session_of(&id), "make three\nBLOCKED"]);
    assert_eq!(world.json(&["task", "wait", &id])["run"]["changedFiles"], 3);
}

#[test]
fn the_demo_lands_a_fix_says_that_it_is_scripted_and_leaves_nothing() {
    let world = world();
    let files = || world.sh("ls -AR ~/tmp ~/.agentboard");
    let before = files();
    assert_has(
        world.ok(&["demo"]),
        &[
            "scripted agent",
            "went back to the agent",
            "+  echo $(( ($1 * $2 + 50) / 100 ))",
            "Merged into main",
        ],
    );
    assert_eq!(files(), before);
}

#[test]
fn a_check_that_rewrites_files_each_time_can_still_be_overridden() {
    let world = shop(&["--check", "echo $$ > README; false"]);
    let id = world.add("touch a");
    world.fails(1, &["task", "wait", &id]);
    world.ok(&["task", "check", &id, "--override", "known"]);
    world.ok(&["task", "merge", &id]);
}

#[test]
fn a_worktree_deleted_during_its_check_is_made_set_up_and_checked_again() {
    let world = shop(&[
        "--setup",
        "touch installed",
        "--check",
        "test -f ~/again || gate checking; test -f installed -a -f a",
    ]);
    let id = world.add("touch a");
    let checking = world.reached("checking");
    world.sh(&format!("touch ~/again; rm -rf {}", world.worktree(&id)));
    checking.open();
    assert_eq!(world.json(&["task", "wait", &id])["run"]["check"]["result"], "passed");
}

#[test]
fn a_comment_that_an_agent_exits_without_taking_starts_it_again() {
    let world = shop(&[]);
    world.script("bin/once", "sed '/^BLOCKED/q' > ~/prompt; test -f ~/again || gate busy");
    world.configure("[agents.once]\ncommand = ['once']\n[agents.deaf]\ncommand = ['sh', '-c', ':']");
    let id = world.add("first words @once");
    let busy = world.reached("busy");
    world.ok(&["task", "comment", &id, "second words", "--send"]);
    world.until(&["session", "show", &world.session_of(&id)], |session| {
        session["outbox"].to_string().contains("second words")
    });
    world.write("again", "");
    busy.open();
    world.ok(&["task", "wait", &id]);
    assert_has(world.read("prompt"), &["first words", "second words"]);

    assert_has(&world.task(&world.ready("x @deaf"))["run"]["warning"], &["without reading"]);
}

#[test]
fn each_attempt_is_listed_and_the_last_check_is_printed() {
    let world = shop(&["--check", "echo all is well"]);
    let id = world.add("mkdir ~/tried && exit 3; touch a");
    world.await_phase(&id, "failed");
    world.ok(&["task", "retry", &id]);
    world.ok(&["task", "wait", &id]);
    assert_eq!(world.ok(&["task", "runs", &id]).lines().count(), 3);
    assert_has(world.ok(&["task", "runs", &id]), &["code 3", "ready"]);
    assert_has(world.ok(&["task", "output", &id]), &["all is well"]);
}

#[test]
fn a_marker_that_names_nothing_is_pointed_out() {
    let warnings = shop(&[]).run(&["add", "--backlog", "fix it +stie @cluade +1"]).stderr;
    assert_has(&warnings, &["`+stie` is no project's name", "`@cluade` is no agent's"]);
    assert!(!warnings.contains("+1"), "{warnings}");
}
