//! Files of the vault, as anyone may have written them. What follows a zero byte is a text that is saved into one.

use std::fs;

use agentboard_model::{Comment, ProjectFile, TaskChange, Time};
use agentboard_vault::{Edit, NoteEdit, Revision, Vault};

use crate::Subject;

pub const TASKS: Subject = Subject { name: "tasks", samples: task_samples, check: check_task };
pub const NOTES: Subject = Subject { name: "notes", samples: note_samples, check: check_note };

const NOW: Time = Time::from_millis(1_800_000_000_000);
const SAVED: &str = "\0New\n## Comments\n```\n### v2 — x\n```\n\\## Body\n<<<<<<< ours";

fn task_samples() -> Vec<String> {
    let whole = "---\nid: SHOP-1\ntitle: 'Fix: it'\nstatus: todo # next\npriority: high\nblockedBy:\n  - SHOP-2\nlabels: [a, b]\n\
        created: '2026-01-05T09:00:00.000Z'\nversion: 1\nblocked: false\nother: {a: &x 1, b: *x}\n---\n## Description\nText\n\n\
        ## Updates\n### v1 — 2026-01-05T09:00:00.000Z — human\nSummary: Task created.\n\nTask text at this point:\nText\n\n\
        ## Comments\n### 2026-01-05T09:00:00.000Z — agent\n~~~\ncode\n~~~\n\n## Activity\n\n## Subtasks\n- [ ] SHOP-3 — Part (todo)\n";
    let by_hand = "\u{feff}---\r\n\"title\": >\r\n  Two\r\n  lines\r\n---\r\nNo heading\r\n```";
    [whole, by_hand].map(|file| format!("{file}{SAVED}")).into()
}

fn note_samples() -> Vec<String> {
    let whole = "---\ntitle: Exports\nsources:\n  - SHOP-1\nversion: 1\n---\n## Body\nSee [[other]].\n\n\
        ## History\n### v1 — 2026-01-05T09:00:00.000Z — agent\nSummary: Written.\n\nNote text at this point:\nSee [[other]].\n";
    [whole, "# By hand\r\n\r\nText"].map(|file| format!("{file}{SAVED}")).into()
}

/// A vault with this file, and the text to save.
fn vault_with(file: &str, input: &[u8]) -> (tempfile::TempDir, Vault, ProjectFile, String) {
    let folder = tempfile::tempdir().expect("there is a scratch folder");
    let (content, text) = input.split_at(input.iter().position(|byte| *byte == 0).unwrap_or(input.len()));
    for (file, content) in [("project.md", &b"---\nname: Shop\nkey: SHOP\n---\n"[..]), (file, content)] {
        let path = folder.path().join("projects/shop").join(file);
        fs::create_dir_all(path.parent().expect("it is in a folder"))
            .and_then(|()| fs::write(path, content))
            .expect("there is room");
    }
    let vault = Vault::open(folder.path()).expect("it opens");
    let project = vault.project("shop").ok().flatten().expect("its file is good");
    (folder, vault, project, String::from_utf8_lossy(text).replace('\0', ""))
}

/// Apart from white space, and from the backslashes that keep text from being structure.
fn essence(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c == '\\', "")
}

/// An edit is refused, or else it is made and loses nothing.
fn check_task(input: &[u8]) {
    let (_folder, vault, project, text) = vault_with("tasks/SHOP-1.md", input);
    let Ok(Some(old)) = vault.task(&project, &"SHOP-1".into()) else { return };
    let edit = Edit {
        at: NOW,
        author: "human".into(),
        status: Some("done".into()),
        fields: TaskChange {
            title: Some(text.clone()),
            labels: Some(vec![text.clone()]),
            ..TaskChange::default()
        },
        description: Some(Revision { text: text.clone(), summary: "Why.".into() }),
        comments: vec![Comment { timestamp: NOW, author: "fuzzer".into(), text: text.clone() }],
        ..Edit::default()
    };
    let Ok(Some(new)) = vault.edit_task(&project, &old.fields.id, |_| Ok(edit)) else { return };
    assert_eq!((&new.fields.title, essence(&new.body.description)), (&text, essence(&text)));
    let versions = Vec::from_iter(
        new.body
            .updates
            .iter()
            .map(|it| &it.description)
            .chain([&new.body.description])
            .map(|it| essence(it)),
    );
    for was in
        old.body.updates.iter().map(|it| &it.description).chain([&old.body.description]).map(|it| essence(it))
    {
        assert!(was.is_empty() || versions.contains(&was), "the text {was:?} is lost");
    }
    let comments = Vec::from_iter(new.body.comments.iter().map(|it| essence(&it.text)));
    for was in old.body.comments.iter().map(|it| &it.text).chain([&text]) {
        assert!(comments.contains(&essence(was)), "the comment {was:?} is lost");
    }
}

fn check_note(input: &[u8]) {
    let (_folder, vault, _, text) = vault_with("memory/note.md", input);
    let Ok(Some(old)) = vault.note("shop", "note") else { return };
    let body = Revision { text: text.clone(), summary: "Why.".into() };
    let edit = NoteEdit {
        at: NOW,
        author: "agent".into(),
        title: None,
        body,
        sources: vec!["SHOP-7".into()],
        previous: None,
    };
    let Ok((new, _)) = vault.save_note("shop", "note", &edit) else { return };
    assert_eq!(essence(&new.body), essence(&text));
    let versions =
        Vec::from_iter(new.history.iter().map(|it| &it.description).chain([&new.body]).map(|it| essence(it)));
    assert!(essence(&old.body).is_empty() || versions.contains(&essence(&old.body)), "its text is lost");
}
