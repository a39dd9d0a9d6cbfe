//! What people install, used outside the checkout. `cargo xtask test-packages` builds it first.

mod desktop;

use std::path::PathBuf;

use agentboard_model::{VERSION, release::Package};
use agentboard_testkit::{ReleaseServer, World, clis_dir};

use crate::support::*;

fn built(path: &str) -> PathBuf {
    let path =
        clis_dir().with_file_name(path.split('/').next().unwrap()).join(path.split_once('/').unwrap().1);
    assert!(path.exists(), "{} is missing; `cargo xtask test-packages` builds it", path.display());
    path
}

fn package(kind: Package) -> String {
    built(&format!("dist/{}", kind.file(VERSION))).display().to_string()
}

fn with_tools(tools: &str) -> World {
    let world = world();
    tools.split(' ').for_each(|tool| world.install(tool));
    world
}

/// The README's own commands, and the web app that the program carries.
fn do_the_main_job(mut world: World, program: &str) {
    world.use_program(program);
    world.ok(&["project", "add", ".", "--agent", "script", "--check", "test -e made"]);
    let id = world.ready("touch made");
    assert_has(world.ok(&["task", "diff", &id]), &["made"]);
    world.ok(&["task", "merge", &id]);
    assert!(world.path("shop/made").exists());
    let fetch = |path: &str| {
        reqwest::blocking::get(world.api().0 + path).unwrap().error_for_status().unwrap().text().unwrap()
    };
    let page = fetch("/");
    let script = page.split('"').find(|it| it.starts_with("/assets/") && it.ends_with(".js")).unwrap();
    assert_has(fetch(script), &["agentboard"]);
}

#[test]
#[ignore = "`cargo xtask test-packages` runs it"]
fn the_archive_has_completions_and_a_manual_and_does_the_main_job() {
    let world = with_tools("tar gzip");
    world.sh(&format!("cd; tar -xzf {}", package(Package::Archive)));
    assert_has(world.read("agentboard/share/man/man1/agentboard-task-merge.1"), &[".TH", "merge"]);
    let complete = "source ~/agentboard/share/bash-completion/completions/agentboard; COMP_WORDS=(agentboard upd); \
                    COMP_CWORD=1; _agentboard agentboard upd agentboard; echo $COMPREPLY";
    assert_eq!(world.sh(&format!("bash -c '{complete}'")), "update");
    do_the_main_job(world, "agentboard/agentboard");
}

#[test]
#[ignore = "`cargo xtask test-packages` runs it"]
fn the_deb_is_installed_by_dpkg_and_does_the_main_job() {
    let (world, deb) = (with_tools("dpkg dpkg-deb dpkg-split tar diff"), package(Package::Debian));
    assert_has(world.sh(&format!("dpkg-deb --field {deb} Depends")), &["git (>= 1:2.39)", "libc6"]);
    world.sh("mkdir -p ~/root/var/lib/dpkg/updates; touch ~/root/var/lib/dpkg/status");
    world
        .sh(&format!("dpkg --root ~/root --log /dev/null --force-depends,not-root,bad-path --install {deb}"));
    assert!(world.path("root/usr/share/man/man1/agentboard.1.gz").exists());
    do_the_main_job(world, "root/usr/bin/agentboard");
}

#[test]
#[ignore = "`cargo xtask test-packages` runs it"]
fn what_cargo_has_installed_from_git_does_the_main_job() {
    let world = world();
    world.sh(&format!("cp {} ~/from-git", built("installed/bin/agentboard").display()));
    do_the_main_job(world, "from-git");
}

#[test]
#[ignore = "`cargo xtask test-packages` runs it"]
fn the_install_script_takes_only_a_whole_download_and_the_formula_names_the_same() {
    let world = with_tools("curl gzip mktemp sha256sum tar");
    let (server, archive) = (ReleaseServer::start(world.path("release")), Package::Archive.file(VERSION));
    let index = concat!(env!("CARGO_MANIFEST_DIR"), "/../../packaging/index.sh");
    world.sh(&format!(
        "mkdir ~/release; cp {} ~/release; {index} ~/release {}",
        package(Package::Archive),
        server.url
    ));
    let checksum = &world.sh(&format!("sha256sum ~/release/{archive}"))[..64];
    let formula = [
        format!("url \"{}/{archive}\"", server.url),
        format!("sha256 \"{checksum}\""),
        format!("version \"{VERSION}\""),
    ];
    assert_has(world.read("release/agentboard.rb"), &formula.each_ref().map(String::as_str));

    let install = format!("curl -fsS {}/install.sh | sh 2>&1", server.url);
    assert_has(world.sh(&install), &["Installed agentboard", "to your PATH"]);
    world.sh(&format!("echo >> ~/release/{archive}"));
    assert_has(world.sh(&format!("! {install}")), &["does not match its checksum"]);
    assert_eq!(world.sh("ls -A ~/.local/bin"), "agentboard");
    do_the_main_job(world, ".local/bin/agentboard");
}
