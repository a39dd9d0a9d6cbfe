use agentboard_testkit::{Sshd, World};

use super::*;

/// The host `box`, and this board with `shop`. They end in the opposite order, so that no daemon is started anew.
fn linked(flags: &[&str]) -> (World, World, Sshd) {
    let (here, there) = (shop(flags), world());
    let link = Sshd::start(&here, &there);
    here.ok(&["remote", "add", "box", "far@box", "--parallel", "1"]);
    (there, here, link)
}

fn add_on_box(world: &World, todo: &str) -> String {
    text(&world.json(&["add", "--host", "box", todo])[0]["id"])
}

#[test]
fn a_task_goes_on_while_the_link_is_cut_and_is_collected_once_reviewed_and_landed_here() {
    let (there, here, link) = linked(&["--check", "test -e ~/at-home && grep -q far made"]);
    here.write("at-home", "");
    let script =
        "if test -e note; then cat note >> made; else gate work; id -un > made; git rm -q README; fi";
    let id = add_on_box(&here, script);
    let second = add_on_box(&here, "echo far > made");
    let gate = there.reached("work");
    let session = here.session_of(&id);
    here.await_reason(&second, "box runs 1 at a time");
    assert_eq!(here.call("GET", "/queue", json!({}))["running"], 0);
    assert_eq!((session.split_once('@').unwrap().1, &here.session(&session)["task"]), ("box", &json!(id)));

    link.cut();
    here.await_reason(&id, "The host box is unreachable");
    assert_has(&here.await_state(&session, "unreachable")["reason"], &["when last seen"]);
    assert_eq!((here.phase(&id), &here.task(&id)["run"]["unreachable"]), ("working".into(), &json!(true)));
    assert_has(here.fails(3, &["remote", "drain", "box"]), &["unreachable"]);
    assert_has(here.fails(1, &["remote", "remove", "box"]), &["has not come back", &id]);
    here.ok(&["task", "stop", &second]);
    gate.open();
    let guests = || there.json(&["task", "list"]);
    there.ok(&["task", "wait", &each(&guests(), "id")[0]]);
    here.ok(&["daemon", "restart"]);
    assert_has(
        here.run(&["doctor"]).stdout + &here.run(&["session", "list"]).stderr,
        &["Warning: The host box is unreachable"],
    );
    assert_eq!(here.ok(&["status"]).trim(), "✕ 1 host unreachable");

    link.mend();
    let drained = || {
        Vec::from_iter(
            here.json(&["remote", "drain", "box"])
                .as_array()
                .unwrap()
                .iter()
                .map(|it| text(&it["task"]["id"])),
        )
    };
    assert_eq!([drained(), drained()], [vec![id.clone()], vec![]]);
    here.ok(&["task", "wait", &id]);
    assert_has(here.ok(&["task", "diff", &id]), &["+far", "-A shop."]);

    here.write(here.worktree(&id) + "/note", "by hand\n");
    here.ok(&["task", "comment", &id, script, "--send"]);
    here.ok(&["task", "wait", &id]);
    here.ok(&["task", "merge", &id]);
    assert_eq!(here.sh("cat made; ls; git status --short"), "far\nby hand\nmade\nnote");
    there.until(&["task", "list"], |tasks| *tasks == json!([]));
}

#[test]
fn a_stop_while_the_link_is_down_is_carried_out_later_and_loses_nothing() {
    let (there, here, link) = linked(&[]);
    let id = add_on_box(&here, "test -e begun || { touch begun; gate work; }; touch ended");
    let _gate = there.reached("work");
    here.session_of(&id);
    link.cut();
    here.ok(&["task", "stop", &id]);
    assert_has(&here.task(&id)["run"]["warning"], &["may still be at work"]);
    for action in ["discard", "retry", "check"] {
        assert_has(here.fails(1, &["task", action, &id]), &["has not come back", "--force"]);
    }

    link.mend();
    here.ok(&["remote", "drain", "box"]);
    assert_eq!(
        (&here.task(&id)["run"]["warning"], &there.json(&["session", "list"])[0]["state"]),
        (&Value::Null, &json!("exited"))
    );
    assert_eq!(here.sh(&format!("ls {}", here.worktree(&id))), "README\nbegun");
    here.ok(&["task", "retry", &id]);
    here.ok(&["task", "wait", &id]);
    assert_has(here.ok(&["task", "diff", &id]), &["begun", "ended"]);
    there.until(&["task", "list"], |tasks| tasks.as_array().unwrap().len() == 1);
}

#[test]
fn a_hosts_sessions_and_approvals_are_this_boards_too_within_the_callers_scopes() {
    let (there, here, _link) = linked(&[]);
    let shell = here.start("shell", &["--host", "box", "--dir", "~/shop"]);
    let mut terminal = here.attach(&shell);
    terminal.press("echo $(id -un) in $(basename $PWD)\r");
    terminal.await_text("far in shop");
    terminal.detach();
    assert_has(here.ok(&["session", "read", &shell]), &["far in shop"]);
    here.ok(&["session", "rename", &shell, "Over there"]);
    let live = here.call("GET", "/live", json!({}));
    assert_has(
        json!([live["sessions"], live["previews"], live["hosts"]]),
        &["Over there", "far in shop", r#""linked":true"#],
    );

    there.configure("[agents.fake]\ncommand = ['acp-agent']\nacp = true");
    let agent = there.start("fake", &["run 'echo asked'"]) + "@box";
    let approval = here.await_approval("echo asked");
    assert_eq!(
        (&approval["session"], &here.await_state(&agent, "waiting")["attention"]),
        (&json!(agent), &json!("approval"))
    );
    let holder = |scope| {
        Caller::new(
            &here.api().0,
            &here.ok(&["token", "create", &str::replace(scope, ':', "-"), "--scope", scope]),
        )
    };
    let (watcher, path) = (holder("read"), format!("/api/approvals/{}", text(&approval["id"])));
    let refused = [
        watcher.post(&path, json!({"allow": true})),
        watcher.post(&format!("/api/sessions/{shell}/stop"), Value::Null),
    ];
    assert_eq!(refused.map(|it| it.status), [403, 403]);
    let (url, owner) = here.api();
    assert_eq!(
        Caller::new(&url, &owner)
            .with("agentboard-agent", "claude")
            .get(&format!("/api/sessions/{shell}/output"))
            .status,
        403
    );
    assert_eq!(holder("approvals:answer").post(&path, json!({"allow": true})).body["state"], "allowed");
    here.await_state(&agent, "idle");
    here.ok(&["session", "send", &agent, "say 'Heard there'", "--wait"]);
    assert_has(here.ok(&["session", "show", &agent]), &["Heard there"]);
    assert_has(there.json(&["activity"]), &["on another board"]);

    here.ok(&["group", "set", "risky", "--sandbox", "true"]);
    let risky = here.start("script", &["--host", "box", "--group", "risky", "--dir", "~/shop", "true"]);
    assert_eq!(here.json(&["session", "remove", &risky, "--stop"])["sandboxed"], true);

    here.ok(&["remote", "remove", "box"]);
    assert_eq!(
        (here.json(&["session", "list"]), there.json(&["session", "list"]).as_array().unwrap().len()),
        (json!([]), 2)
    );
}

#[test]
fn what_has_no_room_here_goes_to_a_host_only_if_that_takes_the_overflow() {
    let (_there, here, _link) = linked(&[]);
    here.ok(&["config", "set", "queue.parallel", "1"]);
    here.add("gate here");
    let _gate = here.reached("here");
    let id = here.add("id -un > made");
    here.await_reason(&id, "the queue runs 1 at a time");
    here.ok(&["remote", "add", "box", "far@box", "--overflow"]);
    here.ok(&["task", "wait", &id]);
    assert_eq!(
        (here.read(here.worktree(&id) + "/made"), &here.task(&id)["run"]["host"]),
        ("far\n".into(), &json!("box"))
    );
}

#[test]
fn a_host_is_added_only_with_a_known_key_and_agentboard_is_installed_only_when_asked() {
    let (there, here) = (world(), shop(&[]));
    let _link = Sshd::start(&here, &there);
    let add = |code, target| here.fails(code, &["remote", "add", "box", "--", target]);
    assert_has(add(2, "-oProxyCommand=x"), &["is not USER@HOST"]);
    assert_has(here.fails(3, &["add", "--host", "box", "true"]), &["There is no host box"]);
    let known = here.read("known-hosts");
    here.write("known-hosts", "");
    assert_has(add(1, "far@box"), &["host key is not known", "`ssh far@box` once"]);
    here.write("known-hosts", &format!("box {}", here.read("key.pub")));
    assert_has(add(1, "far@box"), &["host key has changed"]);
    here.write("known-hosts", &known);
    there.sh("rm ~/bin/agentboard");
    assert_has(add(1, "far@box"), &["not installed there", "--install"]);
    assert_eq!(here.json(&["remote", "list"]), json!([]));

    assert_eq!(here.json(&["remote", "add", "box", "far@box", "--install"])["linked"], true);
    assert_eq!(there.sh("ls ~/.local/bin"), "agentboard");
}

#[test]
fn a_task_on_a_host_is_paused_and_resumed_and_has_its_conflicts_resolved_there() {
    let (there, here, _link) = linked(&["--check", "test -e fixed"]);
    here.write("shop/work.sh", "if grep -q '<<<' README; then echo both > README; elif test -e fixed; then :; elif test -e begun; then touch fixed; else echo far > README; touch begun; gate work; fi");
    here.sh("git add work.sh; git commit -qm Work");
    there.write(
        ".agentboard/config.toml",
        "[agents.script]\ncommand = ['sh', '-c', 'sh work.sh', '{prompt}']",
    );
    let id = add_on_box(&here, "the job");
    let gate = there.reached("work");
    here.session_of(&id);
    here.ok(&["queue", "pause"]);
    gate.open();
    assert_eq!(
        (here.phase(&id), here.read(here.worktree(&id) + "/README")),
        ("queued".into(), "far\n".into())
    );
    here.ok(&["queue", "resume"]);
    here.ok(&["task", "wait", &id]);

    here.sh("echo near > README; git commit -qam Near");
    here.ok(&["task", "update", &id]);
    here.ok(&["task", "wait", &id]);
    here.ok(&["task", "merge", &id]);
    assert_eq!(here.sh("cat README; ls fixed"), "both\nfixed");
}

#[test]
fn edits_made_here_meanwhile_conflict_as_in_a_merge_and_nothing_goes_on_without_all_the_work() {
    let (there, here, _link) = linked(&[]);
    let work = "if test -e inner; then rm -rf inner; elif grep -q '<<<' README; then echo both > README; \
                else echo far > README; touch kept; git init -q inner; touch inner/file; gate work; fi";
    there.write("work.sh", work);
    there.write(
        ".agentboard/config.toml",
        "[agents.script]\ncommand = ['sh', '-c', 'sh ~/work.sh', '{prompt}']",
    );
    let id = add_on_box(&here, "the job");
    let gate = there.reached("work");
    here.write(here.worktree(&id) + "/README", "near\n");
    gate.open();
    assert_has(here.fails(1, &["task", "wait", &id]), &["On box", "inner"]);
    for action in ["retry", "check"] {
        assert_has(here.fails(1, &["task", action, &id]), &["has not come back from box", "inner"]);
    }

    here.ok(&["task", "comment", &id, "Remove it.", "--send"]);
    here.ok(&["task", "wait", &id]);
    assert_has(here.ok(&["task", "diff", &id]), &["+both", "kept"]);

    here.ok(&["remote", "remove", "box"]);
    assert_has(here.fails(3, &["task", "retry", &id]), &["--host ''"]);
    here.ok(&["task", "edit", &id, "--host", ""]);
    here.ok(&["task", "retry", &id]);
    assert_eq!(here.task(&id)["run"]["host"], Value::Null);
}
