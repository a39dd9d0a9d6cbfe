//! Agents in the user's own tmux. The real CLIs there are in `real_agents`.

use crate::support::*;

#[test]
fn an_agent_in_any_pane_is_mirrored_and_no_message_reaches_the_shell_behind_it() {
    let world = world();
    world.install("tmux");
    // Any program of a built-in agent's name counts.
    world.sh("cp $(readlink -f ~/bin/bash) ~/bin/aider");
    world.write("agent", "seq 100; gate up; read -rp '> ' line; echo \"$line\" > ~/got; gate done");
    world.sh("tmux -L own new -d -s work -x 200 -y 20 'bash --norc' ';' splitw -h -d 'aider ~/agent; gate after; bash --norc'");
    world.reached("up").open();
    // Not as an editor's helper, whose keys would go to the editor.
    world.sh("tmux -L own new -d -s editor 'cat | aider -c \"gate helper; cat; true\"'");
    world.reached("helper").open();
    let layout =
        || world.sh("tmux -L own list-panes -t work -F '#{pane_active} #{pane_width} #{pane_height}'");
    let (before, listed) = (layout(), world.json(&["session", "list"]));
    let id = each(&listed, "id").concat();
    assert_eq!(
        (text(&listed[0]["agent"]), text(&listed[0]["pane"]["name"])),
        ("aider".into(), "work:0.1".into())
    );
    world.await_state(&id, "idle");
    assert_eq!(world.ok(&["session", "read", &id, "--lines", "200"]), world.sh("seq 100") + "\n>\n");
    assert_has(world.fails(1, &["session", "restart", &id]), &["runs in your tmux", "attach -t '%1'"]);

    world.sh("tmux -L own copy-mode -t %1 ';' setw synchronize-panes on ';' detach-client -s work");
    world.ok(&["session", "send", &id, "it's \"$HOME\" ; ~ 語 #{pid}"]);
    let gate = world.reached("done");
    assert_eq!(world.read("got"), "it's \"$HOME\" ; ~ 語 #{pid}\n");
    assert_eq!(layout(), before);
    assert!(!world.sh("tmux -L own capture-pane -p -t %0").contains("HOME"));

    gate.open();
    world.reached("after").open();
    assert_has(&world.await_state(&id, "exited")["reason"], &["has ended or been suspended in tmux"]);
    world.fails(1, &["session", "send", &id, "touch ~/ran"]);
}

#[test]
fn an_agent_in_a_folder_that_is_no_accounts_is_not_started_again_on_another() {
    let world = world();
    world.install("tmux");
    world.sh("cp $(readlink -f ~/bin/bash) ~/bin/claude");
    world.sh("tmux new -d 'CLAUDE_CONFIG_DIR=~/firm claude -c \"gate up; true\"'");
    let _running = world.reached("up");
    let session = world.json(&["session", "list"])[0].clone();
    assert_eq!(text(&session["account"]), world.path("firm").display().to_string());
    assert_has(world.run(&["session", "duplicate", &text(&session["id"])]).stderr, &["firm"]);
    assert_eq!(each(&world.json(&["session", "list"]), "id").len(), 1);
}
