//! A task's changes, read into numbered lines.

use agentboard_client::Client;
use agentboard_model::{
    Result, TaskName,
    review::{Changes, FileChange, Side},
};

/// Files beyond these are read when they are unfolded.
const FILES_AT_FIRST: usize = 50;
const LINES_AT_FIRST: usize = 20_000;
/// How those of git's own lines start that tell a reviewer something: also of a new program, link or submodule.
const REMARKS: [&str; 7] =
    ["\\", "Binary ", "old mode", "new mode", "new file mode 1007", "new file mode 12", "new file mode 16"];

#[derive(Default)]
pub struct Diff {
    pub changes: Changes,
    /// For each file, once it has been read.
    pub patches: Vec<Option<Vec<PatchLine>>>,
}

#[derive(Debug, PartialEq)]
pub enum PatchLine {
    /// A hunk's header, or a remark such as one on the file's mode.
    Remark(String),
    Code {
        sign: char,
        side: Side,
        number: u32,
        code: String,
    },
}

impl Diff {
    pub fn read(client: &Client, task: &TaskName, changes: Changes) -> Self {
        let mut lines = 0;
        let patch = |(at, file): (usize, &FileChange)| {
            let size = if file.generated { 0 } else { file.added + file.removed };
            let is_wanted = !file.generated && at < FILES_AT_FIRST && lines + size <= LINES_AT_FIRST;
            lines += if is_wanted { size } else { 0 };
            let unread = |error: agentboard_model::Error| vec![PatchLine::Remark(error.to_string())];
            is_wanted
                .then(|| read_patch(client, task, &changes.from, &changes.to, file).unwrap_or_else(unread))
        };
        Self { patches: changes.files.iter().enumerate().map(patch).collect(), changes }
    }
}

pub fn read_patch(
    client: &Client,
    task: &TaskName,
    from: &str,
    to: &str,
    file: &FileChange,
) -> Result<Vec<PatchLine>> {
    client.patch_of(task, from, to, file).map(|patch| parse(&patch.text))
}

fn parse(patch: &str) -> Vec<PatchLine> {
    let (mut lines, mut next) = (Vec::new(), None::<(u32, u32)>);
    // A carriage return at a line's end is part of the change.
    for line in patch.split_terminator('\n') {
        match (line.chars().next(), &mut next) {
            (Some('@'), _) => {
                let start = |sign| line.split_once(sign)?.1.split([',', ' ']).next()?.parse().ok();
                next = start('-').zip(start('+'));
                lines.push(PatchLine::Remark(line.into()));
            }
            (Some(sign @ ('+' | '-' | ' ')), Some((old, new))) => {
                let (side, number) = if sign == '-' { (Side::Old, *old) } else { (Side::New, *new) };
                (*old, *new) = (*old + u32::from(sign != '+'), *new + u32::from(sign != '-'));
                lines.push(PatchLine::Code { sign, side, number, code: line[1..].into() });
            }
            _ if line.starts_with("diff ") => next = None,
            _ if REMARKS.iter().any(|start| line.starts_with(start)) => {
                lines.push(PatchLine::Remark(line.into()))
            }
            _ => {}
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_look_like_headers_are_code_and_each_has_the_number_of_its_side() {
        let patch = "diff --git a/x b/x\nold mode 100644\nnew mode 100755\nindex 1..2\n--- a/x\n+++ b/x\n\
            @@ -7,2 +9,2 @@ a+b\n same\n--- gone\n+++ new\r\n\\ No newline at end of file\n";
        let shown = |line| match line {
            PatchLine::Remark(remark) => remark,
            PatchLine::Code { sign, side, number, code } => format!("{side:?} {number} {sign}{code}"),
        };
        assert_eq!(
            parse(patch).into_iter().map(shown).collect::<Vec<_>>(),
            [
                "old mode 100644",
                "new mode 100755",
                "@@ -7,2 +9,2 @@ a+b",
                "New 9  same",
                "Old 8 --- gone",
                "New 10 +++ new\r",
                "\\ No newline at end of file"
            ]
        );
    }
}
