//! Changes as a reviewer reads them: a list of files, and one file's patch at a time.

use std::{
    collections::HashSet,
    path::{Component, Path},
};

use agentboard_model::{
    Error,
    review::{FileChange, FileStatus, is_generated},
};

use crate::{Repository, Result};

const MAX_PATCH_LINES: usize = 100_000;
const MAX_PATCH_BYTES: usize = 8 << 20;

impl Repository {
    pub async fn file_changes(&self, from: &str, to: &str) -> Result<Vec<FileChange>> {
        let list = self.call(["diff-tree", "-r", "-z", "-M", "--raw", "--numstat", from, to]);
        let fields = list.fields("list the changes").await?;
        let mut files = parse(fields.iter().map(|field| String::from_utf8_lossy(field).into_owned()))
            .ok_or_else(|| Error::failed("git listed the changes in a form that is not known."))?;

        // The attributes are the user's checkout's, so that work cannot have itself folded away.
        let paths = files.iter().flat_map(|file| [file.path.as_bytes(), b"\0"].concat()).collect();
        let ask = self.call(["check-attr", "-z", "--stdin", "linguist-generated"]).input(paths);
        let answers = ask.fields("read .gitattributes").await?;
        let marked = answers.chunks_exact(3).filter(|answer| answer[2] == b"set" || answer[2] == b"true");
        let marked: HashSet<&[u8]> = marked.map(|answer| &answer[0][..]).collect();
        files.iter_mut().for_each(|file| file.generated |= marked.contains(file.path.as_bytes()));
        Ok(files)
    }

    /// `paths` are one file's names: two if it was renamed.
    pub async fn patch(&self, from: &str, to: &str, paths: &[&str]) -> Result<String> {
        self.require_tree(from).await?;
        self.require_tree(to).await?;
        let is_outside = |path: &str| {
            let mut parts = Path::new(path).components().peekable();
            parts.peek().is_none()
                || path.contains('\0')
                || parts.any(|it| !matches!(it, Component::Normal(_)))
        };
        if let Some(path) = paths.iter().find(|path| is_outside(path)) {
            return Err(Error::usage(format!("{path:?} is not a path inside the repository."))
                .hint("Name the file as the list of changes does.")
                .into());
        }
        let options = ["--literal-pathspecs", "-c", "core.quotePath=false", "diff-tree", "-r", "-p", "-M"];
        let patch = self.call(options).args([from, to, "--"]).args(paths).run("make the diff").await?.stdout;
        if patch.len() > MAX_PATCH_BYTES || patch.split(|byte| *byte == b'\n').count() > MAX_PATCH_LINES {
            return Err(Error::refused("This file's changes are over the limit of 100,000 lines or 8 MiB.")
                .hint("Read them in its worktree, or with `agentboard task diff`.")
                .into());
        }
        Ok(String::from_utf8_lossy(&patch).into_owned())
    }

    /// Only a whole object id passes, so that a caller's text can never be an option.
    pub async fn require_tree(&self, id: &str) -> Result<()> {
        let is_id = id.len() >= 40 && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        if is_id && self.tree_of(id).await.is_ok() {
            return Ok(());
        }
        Err(Error::not_found("That version of the work is not in the repository.")
            .hint("Load the changes again.")
            .into())
    }
}

/// Git prints a `--raw` record for every file, and then a `--numstat` record for each in the same order.
fn parse(fields: impl Iterator<Item = String>) -> Option<Vec<FileChange>> {
    let (mut fields, mut files) = (fields.peekable(), Vec::new());
    while let Some(raw) = fields.next_if(|field| field.starts_with(':')) {
        let (version, letters) = raw.rsplit_once(' ')?;
        let status = match letters.chars().next()? {
            'A' => FileStatus::Added,
            'D' => FileStatus::Deleted,
            'R' => FileStatus::Renamed,
            _ => FileStatus::Modified,
        };
        let old_path = if status == FileStatus::Renamed { fields.next() } else { None };
        let (path, version) = (fields.next()?, agentboard_os::digest(version)[..16].to_owned());
        let generated = is_generated(&path);
        files.push(FileChange {
            path,
            old_path,
            status,
            added: 0,
            removed: 0,
            binary: false,
            generated,
            version,
        });
    }
    for file in &mut files {
        let record = fields.next()?;
        let mut counts = record.split('\t').map(str::parse::<usize>);
        match (counts.next()?, counts.next()?) {
            (Ok(added), Ok(removed)) => (file.added, file.removed) = (added, removed),
            _ => file.binary = true,
        }
        if file.old_path.is_some() {
            fields.nth(1)?;
        }
    }
    Some(files)
}
