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
    let layout = || world.sh("tmux -L own list-panes -F '#{pane_active} #{pane_width} #{pane_height}'");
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
