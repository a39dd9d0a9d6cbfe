//! A worktree is trusted exactly when its repository is.
//!
//! Gemini CLI trusts by path, so it would ask in every worktree, and would run the prompt behind its dialog.
//! So a launch gets a list of its own, and for a repository that is not on the user's list we ask first.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use agentboard_model::text::inert;
use agentboard_os::files::canonicalize;
use agentboard_os::{files, process};
use jsonc_parser::cst::CstRootNode;
use serde_json::Value;

use super::read_json;
use crate::{Launch, Program};

const LIST_VARIABLE: &str = "GEMINI_CLI_TRUSTED_FOLDERS_PATH";
const TRUSTED: &str = "TRUST_FOLDER";

type List = BTreeMap<PathBuf, String>;

pub(super) fn equip(home: &Path, launch: &Launch, program: &mut Program) -> io::Result<()> {
    let users =
        program.environment.get(LIST_VARIABLE).map_or(home.join("trustedFolders.json"), PathBuf::from);
    let (mut list, own) =
        (read_json::<List>(&users).unwrap_or_default(), launch.folder.join("trustedFolders.json"));
    let settings = read_json(&home.join("settings.json"));
    let never_asks = settings.is_some_and(|it: Value| it["security"]["folderTrust"]["enabled"] == false)
        || program.environment.get("GEMINI_CLI_TRUST_WORKSPACE").is_some_and(|it| it == "true");
    let is_trusted = never_asks || trusts(&list, launch.repository);

    list.extend([launch.dir, launch.files].map(|folder| (folder.to_owned(), TRUSTED.into())));
    files::write_private(&own, serde_json::to_vec(&list)?)?;
    program.environment.set(LIST_VARIABLE, own);
    program.command.push(format!("--include-directories={}", launch.files.display()));
    if !is_trusted {
        let ask = [launch.binary, Path::new("gemini-trust"), &users, launch.repository, Path::new("--")];
        program.command.splice(..0, ask.map(|word| word.display().to_string()));
    }
    Ok(())
}

/// Asks in the terminal, adds the repository to the user's list as Gemini CLI would, and becomes `command`.
pub fn ask(list_file: &Path, repository: &Path, command: &[String]) -> io::Result<()> {
    let shown = inert(&repository.display().to_string());
    println!(
        "Trust this repository in Gemini CLI?\n\n  {shown}\n\nIts settings can then run code without asking."
    );
    println!("Enter trusts it, with its worktrees. Ctrl+C exits.");
    let mut answer = String::new();
    if io::stdin().read_line(&mut answer)? == 0 || !["", "y", "yes"].contains(&answer.trim()) {
        return Err(io::Error::other("it was not trusted"));
    }
    // A list that we cannot read is left as it is.
    if let Some(edited) = files::read_if_present(list_file).ok().and_then(|text| with_trust(text, repository))
    {
        files::write_private(list_file, edited)?;
    }
    println!("\x1b[2J\x1b[H");
    Err(process::become_program(command))
}

/// Its comments stay.
fn with_trust(list: Option<String>, repository: &Path) -> Option<String> {
    let root = CstRootNode::parse(&list.unwrap_or_default(), &Default::default()).ok()?;
    let (folders, name) = (root.object_value_or_create()?, repository.to_str()?);
    match folders.get(name) {
        Some(entry) => entry.set_value(TRUSTED.into()),
        None => drop(folders.append(name, TRUSTED.into())),
    }
    Some(root.to_string())
}

/// The longest path that holds the folder decides.
fn trusts(list: &List, folder: &Path) -> bool {
    let holds = |(path, level): &(&PathBuf, &String)| {
        let path = path.parent().filter(|_| *level == "TRUST_PARENT").unwrap_or(path);
        canonicalize(path).is_ok_and(|path| folder.starts_with(path))
    };
    let deciding = list.iter().filter(holds).max_by_key(|(path, _)| path.as_os_str().len());
    deciding.is_some_and(|(_, level)| level.starts_with("TRUST_"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_with_comments_is_read_and_added_to() {
        let dir = tempfile::tempdir().unwrap();
        let (file, shop) = (dir.path().join("list.json"), canonicalize(dir.path()).unwrap());
        let edited = with_trust(Some("{\n  // mine\n  \"/a\": \"TRUST_FOLDER\"\n}".into()), &shop).unwrap();
        assert!(edited.contains("// mine"));
        files::write(&file, edited).unwrap();
        let list: List = read_json(&file).unwrap();
        assert!(list.len() == 2 && trusts(&list, &shop));
    }
}
