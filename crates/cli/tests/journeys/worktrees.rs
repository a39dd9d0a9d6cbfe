//! Worktrees that work at once.

use serde_json::json;

use crate::support::*;

#[test]
fn a_new_worktree_gets_the_included_files_that_git_ignores_and_none_is_committed() {
    let world = shop(&["--check", "test -x keys/run"]);
    world.sh("printf '.env*\\nkeys/\\nbuild/\\n' > .gitignore; git add .; git commit -qm Ignore; echo late >> .gitignore");
    world.write("shop/.worktreeinclude", "\u{feff}.env*\r\nkeys/\r\nlate\r\nnotes\r\n");
    world.sh("mkdir keys build; echo 1 > .env; ln -s .env .env.local; touch build/big late notes keys/run; chmod +x keys/run");
    let id = world.ready("LC_ALL=C ls -A > ~/seen; cat .env.local > a");
    assert_eq!(world.read("seen"), ".env\n.env.local\n.git\n.gitignore\nREADME\nkeys\n");
    // The merge's own worktree needs them too.
    world.sh("git commit -qm Late .gitignore");
    world.ok(&["task", "merge", &id]);
    assert_eq!(world.sh("git ls-files; cat a"), ".gitignore\nREADME\na\n1");
}

#[test]
fn a_repositorys_scripts_run_only_as_they_were_allowed() {
    let world = shop(&["--setup", "echo own >> ~/ran", "--teardown", "echo down >> ~/ran; exit 1"]);
    world.write(
        "shop/.agent-deck/worktree-setup.sh",
        "test $AGENT_DECK_WORKTREE_PATH = $PWD; echo $(ls $AGENT_DECK_REPO_ROOT) >> ~/ran",
    );
    world.script("shop/.agentboard/worktree-teardown.sh", "echo $(ls) >> ~/ran");
    world.sh("git add .; git commit -qm Scripts");
    let id = world.add("echo 'touch ~/agents' > .agentboard/worktree-teardown.sh; touch a");
    assert_has(
        world.fails(1, &["task", "wait", &id]),
        &["neither allowed nor denied", "project scripts shop"],
    );
    assert_has(
        world.ok(&["project", "scripts", "shop"]),
        &["worktree-setup.sh", "echo $(ls) >> ~/ran", "--allow"],
    );
    assert_has(
        world.refused("POST", "/projects/shop/scripts", json!({"allow": true, "version": "old"})),
        &["have changed"],
    );
    world.ok(&["project", "scripts", "shop", "--allow"]);
    world.ok(&["task", "wait", &id]);
    world.ok(&["task", "discard", &id]);
    assert_eq!(world.read("ran"), "README\nown\ndown\nREADME a\n");
    assert_has(&world.task(&id)["comments"], &["teardown command `echo down >> ~/ran; exit 1` failed"]);

    // Once the agent's version has landed, it is a script that nobody has read.
    world.ok(&["task", "undo", &id]);
    world.ok(&["project", "set", "shop", "--check", "true"]);
    let behind = world.ready("touch b");
    assert_has(
        world.fails(1, &["task", "merge", &id, &behind]),
        &["SHOP-2 was not merged", "neither allowed"],
    );
    let next = world.add("true");
    world.await_reason(&next, "neither allowed nor denied");
    world.ok(&["project", "scripts", "shop", "--deny"]);
    world.ok(&["task", "wait", &next]);
    world.ok(&["task", "discard", &next]);
    world.ok(&["task", "merge", &behind]);
    assert!(!world.path("agents").exists());
}

#[test]
fn a_script_that_hangs_is_ended_and_named_and_the_work_stays() {
    let world = shop(&[]);
    world.configure("[checks]\ntimeout_seconds = 2");
    let id = world.ready("touch a");
    for kind in ["setup", "teardown"] {
        world.script(format!("shop/.agentboard/worktree-{kind}.sh"), "echo Installing; sleep 600");
    }
    world.ok(&["project", "scripts", "shop", "--allow"]);
    let failure = world.fails(1, &["task", "wait", &world.add("true")]);
    assert_has(failure, &["worktree-setup.sh` did not finish within 2 seconds", "Installing"]);
    assert_has(&world.json(&["task", "merge", &id])["comments"], &["worktree-teardown.sh` did not finish"]);
    assert!(world.path("shop/a").exists());
}

#[test]
fn a_sparse_checkout_is_inherited_and_what_it_leaves_out_is_not_deleted() {
    let world = shop(&["--check", "test ! -e far", "--merge", "squash"]);
    world.sh(
        "mkdir near far; touch near/a far/b; git add .; git commit -qm Two; git sparse-checkout set near",
    );
    let id = world.ready("ls > near/seen");
    world.sh("git commit -q --allow-empty -m Moved; touch near/c; git add .; git commit -qm C");
    for action in ["discard", "undo", "merge"] {
        world.ok(&["task", action, &id]);
    }
    assert_eq!(
        world.sh("cat near/seen; git ls-files"),
        "README\nnear\nREADME\nfar/b\nnear/a\nnear/c\nnear/seen"
    );
}

#[test]
fn submodules_are_filled_without_the_network_follow_the_base_and_keep_their_commits() {
    let world = shop(&["--check", "test -f lib/code"]);
    world.sh("git init -q ~/lib; cd ~/lib; echo 1 > code; git add .; git commit -qm One");
    world.sh("for it in lib unused; do git -c protocol.file.allow=always submodule -q add ~/lib $it; done; git commit -qm Libs");
    world.sh("git submodule -q deinit unused; mv ~/lib ~/offline");
    let plain = world.ready("cp lib/code a");
    assert_has(&world.task(&plain)["run"]["warning"], &["submodules are empty", "unused"]);

    let inner = world.ready("cd lib; echo 2 > code; git commit -qam Two");
    world.ok(&["task", "discard", &inner]);
    world.ok(&["task", "undo", &inner]);
    assert_eq!(world.read(format!("{}/lib/code", world.worktree(&inner))), "2\n");
    assert_eq!(world.json(&["task", "merge", &inner])["run"]["worktree"], json!(null));
    assert_eq!(world.sh("git submodule -q update --no-fetch lib; cat lib/code"), "2");

    world.ok(&["task", "update", &plain]);
    assert_eq!(world.json(&["task", "diff", &plain])["files"], json!(["a"]));
    world.write(format!("{}/lib/code", world.worktree(&plain)), "3");
    for action in ["discard", "merge"] {
        assert_has(world.fails(1, &["task", action, &plain]), &["lib"]);
    }
}

#[test]
fn lfs_files_are_filled_in_or_skipped_and_a_missing_lfs_is_explained() {
    let world = shop(&[]);
    world.install("git-lfs");
    world.sh("git lfs install; git lfs track '*.bin'; seq 200000 > big.bin; git add .; git commit -qm Big");
    let whole = world.ready("tail -1 big.bin > ~/seen; echo new > new.bin");
    world.ok(&["project", "set", "shop", "--lfs", "false"]);
    let light = world.ready("head -c 7 big.bin >> ~/seen; touch a");
    assert_eq!(world.read("seen"), "200000\nversion");
    let sizes = world.json(&["clean"]);
    assert_eq!([0, 1].map(|at| sizes[at]["bytes"].as_u64() > Some(1_000_000)), [true, false]);
    world.ok(&["task", "merge", &whole, &light]);
    assert_eq!(
        world.sh("cat new.bin; tail -1 big.bin; git show main:new.bin | head -c 7"),
        "new\n200000\nversion"
    );

    world.sh("rm ~/bin/git-lfs");
    assert_has(world.fails(1, &["task", "wait", &world.add("true")]), &["git-lfs", "Install"]);
}

#[test]
fn a_project_may_be_one_folder_and_keep_its_worktrees_where_it_likes() {
    let world = world();
    world
        .sh("mkdir -p apps/web apps/api; touch apps/web/page apps/api/route; git add .; git commit -qm Apps");
    world.ok(&["project", "add", "apps/api", "--subfolder"]);
    world.ok(&[
        "project",
        "add",
        "apps/web",
        "--subfolder",
        "--check",
        "test -f page",
        "--worktrees",
        ".worktrees",
    ]);
    world.sh("cd apps/web; echo /.env > .worktreeinclude; echo '.[ew]*' > .gitignore; touch .env; git add .; git commit -qm Env");
    world.sh("cd apps/web; agentboard add 'cp .env a'; agentboard task wait WEB-1");
    assert_eq!(
        world.ok(&["task", "path", "WEB-1"]).trim(),
        world.path("shop/.worktrees/agentboard-web/WEB-1/apps/web").to_str().unwrap()
    );
    assert_eq!(world.sh("git status --porcelain"), "");
    world.sh("cd $(agentboard task path WEB-1); agentboard add 'touch b' --backlog; cd ~/shop/apps/api; agentboard add 'touch c'");
    world.ok(&["task", "wait", "API-1"]);
    world.ok(&["task", "merge", "API-1", "WEB-1"]);
    assert_eq!(world.sh("ls apps/*/?"), "apps/api/c\napps/web/a");
    assert_eq!(world.task("WEB-2")["title"], "touch b");
}

#[test]
fn worktrees_beside_or_in_the_repository_never_take_a_folder_of_the_users() {
    let world = shop(&[]);
    world.sh("mkdir shop; echo mine > .gitignore; touch shop/new");
    for place in ["..", "."] {
        world.ok(&["project", "set", "shop", "--worktrees", place]);
        world.ready("touch a");
        assert_eq!(world.sh("cat .gitignore; git status --porcelain"), "mine\n?? .gitignore\n?? shop/");
    }
    assert_eq!(world.call("GET", "/projects/shop/disk-use", json!(null)).as_array().unwrap().len(), 2);
}

#[test]
fn a_task_carries_on_an_existing_branch_which_is_put_back_by_a_discard_and_never_deleted() {
    let world = shop(&[]);
    world.sh("git switch -qc begun; touch half; git add .; git commit -qm Half");
    assert_has(world.fails(1, &["add", "x", "--on", "begun"]), &["checked out in"]);
    assert_has(world.fails(1, &["add", "x", "--on", "nothing"]), &["no branch `nothing`"]);
    let before = world.sh("git switch -q main; git rev-parse begun");
    world.ok(&["add", "cp half rest", "--on", "begun"]);
    assert_eq!(world.json(&["task", "wait", "SHOP-1"])["run"]["branch"], "begun");
    assert_eq!(world.json(&["task", "diff", "SHOP-1"])["files"], json!(["half", "rest"]));
    let after = world.sh("git rev-parse begun");
    for (action, tip) in [("discard", &before), ("undo", &after), ("merge", &after)] {
        world.ok(&["task", action, "SHOP-1"]);
        assert_eq!(world.sh("git rev-parse begun"), *tip);
    }
    world.ok(&["clean", "--yes"]);
    assert_eq!(world.sh("git rev-parse begun; ls"), format!("{after}\nREADME\nhalf\nrest"));
}

#[test]
fn a_clean_worktree_goes_by_itself_and_comes_back_at_the_same_path() {
    let world = shop(&["--setup", "echo >> ~/set-up"]);
    let landed = world.ready("touch a");
    let path = world.worktree(&landed);
    world.sh(&format!("echo .env > .git/info/exclude; echo mine > {path}/.env"));
    world.ok(&["task", "merge", &landed]);
    assert!(!world.path(&path).exists());
    assert_eq!(world.json(&["task", "diff", &landed])["files"], json!(["a"]));
    assert_eq!(world.ok(&["task", "path", &landed]).trim(), path);
    assert_eq!(world.read(format!("{path}/.env")), "mine\n");
    world.ok(&["task", "delete", &landed]);

    let [clean, dirty] = ["test -f b && touch c; touch b", "touch d"].map(|todo| world.ready(todo));
    world.write(format!("{}/afterthought", world.worktree(&dirty)), "");
    for id in [&clean, &dirty] {
        world.ok(&["task", "stop", id]);
        world.ok(&["task", "archive", id]);
    }
    assert_eq!(world.sh("ls ~/.agentboard/worktrees/shop; git branch | wc -l"), "SHOP-3\n4");
    for action in ["restore", "retry", "wait"] {
        world.ok(&["task", action, &clean]);
    }
    assert!(world.worktree(&clean).ends_with("/SHOP-2"));
    assert_eq!(
        (world.json(&["task", "diff", &clean])["files"].take(), world.read("set-up").len()),
        (json!(["b", "c"]), 4)
    );
}
