use agentboard_model::{Comment, Model, TaskChange, TaskFields, TaskOptions, Time};
use proptest::prelude::*;

use super::*;

const CREATED: Time = Time::from_millis(1_798_675_200_000);
const LATER: Time = Time::from_millis(1_798_675_260_000);

fn shop() -> ProjectFile {
    let (slug, name, key) = ("shop".into(), "Shop: № 1".into(), "SHOP".into());
    ProjectFile {
        slug,
        name,
        key,
        statuses: ProjectFile::default_statuses(),
        labels: vec![],
        created: CREATED,
    }
}

fn fields(title: &str) -> TaskFields {
    let text = format!("---\ntitle: x\ncreated: {CREATED}\n---\n");
    TaskFields { title: title.into(), ..task::parse(&shop(), &"SHOP-1".into(), &text).unwrap().fields }
}

fn draft(fields: TaskFields) -> Draft<'static> {
    Draft { fields, order: None, description: "", author: "human" }
}

fn vault() -> (tempfile::TempDir, Vault) {
    let dir = tempfile::tempdir().unwrap();
    let vault = Vault::open(dir.path()).unwrap();
    vault.create_project(&shop()).unwrap();
    (dir, vault)
}

fn edit(status: &str, comment: &str) -> Edit {
    let comments = vec![Comment { timestamp: LATER, author: "human".into(), text: comment.into() }];
    Edit {
        at: LATER,
        author: "agent".into(),
        status: Some(status.into()),
        blocked: Some(true),
        comments,
        ..Edit::default()
    }
}

fn edited(text: &str, edit: &Edit) -> String {
    edit::apply(&shop(), &"SHOP-1".into(), text, edit).unwrap()
}

#[test]
fn a_task_is_written_in_the_vault_format() {
    let options =
        TaskOptions { agent: Some("claude".into()), model: Some(Model::Light), ..Default::default() };
    let fields = TaskFields { blocked_by: vec!["SHOP-9".into()], order: 10.0, options, ..fields("Fix it") };
    let text = edited(&task::render(&fields, "Details.", "human"), &edit("todo", "Why?"));
    let expected = "---
id: SHOP-1
title: Fix it
status: todo
priority: medium
assignee: agent
parent: null
order: 10
blockedBy:
  - SHOP-9
labels: []
created: '2026-12-31T00:00:00.000Z'
updated: '2026-12-31T00:01:00.000Z'
version: 1
blocked: true
agent: claude
model: light
---
## Description
Details.

## Updates
### v1 — 2026-12-31T00:00:00.000Z — human
Summary: Task created.

Task text at this point:
Details.

## Comments
### 2026-12-31T00:01:00.000Z — human
Why?

## Activity
### 2026-12-31T00:01:00.000Z — agent
Flagged: needs human input

### 2026-12-31T00:01:00.000Z — agent
Status changed: backlog → todo

## Subtasks
";
    assert_eq!(text, expected);
    assert_eq!(edited(&text, &edit("todo", "Why?")), text, "an edit can be repeated");
}

#[test]
fn an_edit_leaves_what_a_person_added_as_it_was() {
    let by_hand = "\u{feff}---\r\n# mine\r\ntitle:   \"no\"\r\nstatus: Backlog # soon\r\nmine: [1,  2]\r\n\
                   updated: 2026-01-01\r\nblocked: false\r\n---\r\nIntro\r\n\r\n## Comments\r\n";
    let text = edited(by_hand, &Edit { blocked: None, ..edit("todo", "Hi") });
    let expected = "\u{feff}---\r\n# mine\r\ntitle:   \"no\"\r\nstatus: todo # soon\r\nmine: [1,  2]\r\n\
                    updated: '2026-12-31T00:01:00.000Z'\r\nblocked: false\r\n---\r\nIntro\r\n\r\n## Comments\r\n\
                    ### 2026-12-31T00:01:00.000Z — human\r\nHi\r\n\r\n## Activity\r\n\
                    ### 2026-12-31T00:01:00.000Z — agent\r\nStatus changed: backlog → todo\r\n\r\n";
    assert_eq!(text, expected);
    assert_eq!(task::parse(&shop(), &"SHOP-1".into(), &text).unwrap().body.description, "Intro");
}

#[test]
fn fields_are_changed_added_and_removed_in_place_however_they_were_written() {
    let by_hand = "---\r\ntitle: >\r\n  Old\r\n  title\r\n# mine\r\nlabels:\r\n- a\r\n- b\r\nagent: claude\r\nmine:\r\n  order: 1\r\n---\r\nIntro\r\n";
    let options = TaskOptions { worktree: Some(false), ..TaskOptions::default() };
    let fields = TaskChange {
        title: Some("New: title".into()),
        labels: Some(vec!["c".into()]),
        order: Some(12.5),
        options: Some(options),
        ..TaskChange::default()
    };
    let description = Some(Revision { text: "One\nTwo".into(), summary: "Clearer.".into() });
    let change = Edit { at: LATER, author: "human".into(), fields, description, ..Edit::default() };
    let text = edited(by_hand, &change);
    let (head, body) = text.rsplit_once("---\r\n").unwrap();
    let kept = "---\r\ntitle: 'New: title'\r\n# mine\r\nlabels:\r\n  - c\r\nmine:\r\n  order: 1\r\n";
    assert!(
        head.starts_with(kept) && head.ends_with("order: 12.5\r\nversion: 3\r\nworktree: false\r\n"),
        "{head}"
    );
    assert!(body.starts_with("## Description\r\nOne\r\nTwo\r\n\r\n## Updates\r\n### v3 — "), "{body}");
    assert!(body.contains("Edited in the file.\r\n\r\nTask text at this point:\r\nIntro"), "{body}");
    assert!(body.contains("Fields updated: title, agent, worktree, labels"), "{body}");
    assert_eq!(edited(&text, &change), text);
}

#[test]
fn a_fence_left_open_by_hand_swallows_nothing() {
    let by_hand = "---\ntitle: 2024\n---\n```\ncode\n## Comments\n### 2026-01-01 — me\nOld";
    for comment in ["Plain", "```\nFenced\n```"] {
        let file = task::parse(&shop(), &"SHOP-1".into(), &edited(by_hand, &edit("done", comment))).unwrap();
        assert_eq!((file.fields.title.as_str(), file.body.description.as_str()), ("2024", "```\ncode"));
        assert_eq!(
            file.body.comments.iter().map(|it| it.text.as_str()).collect::<Vec<_>>(),
            ["Old", comment]
        );
    }
}

#[test]
fn white_space_at_the_ends_of_lines_is_no_part_of_a_description() {
    let text = "--- \ntitle: x \n--- \n## Description \n \n    code \n \n## Comments \n";
    assert_eq!(task::parse(&shop(), &"SHOP-1".into(), text).unwrap().body.description, "    code");
}

#[test]
fn legacy_russian_markers_are_read() {
    let text = "---\ntitle: x\n---\n## Updates\n### v2 — 2026-01-02T00:00:00Z — agent\nРезюме: Короче\n\n\
                Текст задачи на этот момент:\nТекст\n\n## Активность\n### 2026-01-01T00:00:00Z — human\nстарое\n\n\
                ### 2026-01-03T00:00:00Z — human\nновое\n";
    let body = task::parse(&shop(), &"SHOP-1".into(), text).unwrap().body;
    assert_eq!((body.updates[0].summary.as_str(), body.updates[0].description.as_str()), ("Короче", "Текст"));
    assert_eq!(
        body.activity.iter().map(|entry| entry.note.as_str()).collect::<Vec<_>>(),
        ["новое", "старое"]
    );
}

#[test]
fn a_damaged_file_is_named_with_its_line_while_the_others_load() {
    let (dir, vault) = vault();
    vault.create_task(&shop(), 0, draft(fields("fine"))).unwrap();
    let tasks = dir.path().join("projects/shop/tasks");
    fs::write(tasks.join("SHOP-2.md"), "---\ntitle: x\norder: soon\n---\n").unwrap();
    fs::write(tasks.join(".SHOP-1.md.swp"), [0xff]).unwrap();
    let listing = vault.tasks(&shop()).unwrap();
    assert_eq!(listing.items.len(), 1);
    let [damaged] = listing.damaged.try_into().unwrap();
    assert!(damaged.message.contains("SHOP-2.md") && damaged.message.contains("line 3"), "{damaged}");
}

#[test]
fn an_edit_that_keeps_a_files_size_and_time_is_still_listed_at_once() {
    let (dir, vault) = vault();
    let path = dir.path().join("projects/shop/tasks/SHOP-1.md");
    for title in ["one", "two", "one"] {
        fs::write(&path, format!("---\ntitle: {title}\n---\n")).unwrap();
        fs::File::open(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        assert_eq!(vault.tasks(&shop()).unwrap().items[0].fields.title, title);
    }
}

#[test]
fn writers_at_the_same_moment_get_numbers_of_their_own() {
    let (_dir, vault) = vault();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| vault.create_task(&shop(), 4, draft(fields("x"))).unwrap());
        }
    });
    let numbers: Vec<u64> =
        vault.tasks(&shop()).unwrap().items.iter().map(|it| it.fields.id.number()).collect();
    assert_eq!(numbers, (5..=12).collect::<Vec<_>>());
}

#[test]
fn a_project_reads_back_and_is_never_overwritten() {
    let (_dir, vault) = vault();
    assert!(vault.create_project(&ProjectFile { key: "NEW".into(), ..shop() }).is_err());
    assert_eq!(vault.projects().unwrap().items, [shop()]);
}

#[test]
fn a_file_as_people_keep_it_reads_like_a_clean_one() {
    let read = |text: &str| task::parse(&shop(), &"SHOP-1".into(), text);
    let clean = "---\ntitle: x\nstatus: in_progress\nassignee: human\nblockedBy:\n  - SHOP-2\nlabels: [a, '7']\n\
                 created: '2026-01-02T00:00:00.000Z'\n---\n## Description\nOne\nTwo\n\n## Comments\n";
    for kept in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace("'2026-01-02T00:00:00.000Z'", "2026-01-02"),
        clean.replace("in_progress", "In Progress").replace("human", "Human"),
        clean.replace("\n  - SHOP-2", " shop-2").replace("[a, '7']", "a, 7"),
        clean.replace("'7'", "7").replace("## Description\n", "").replace("## Comments\n", ""),
    ] {
        assert_eq!(read(&kept), read(clean), "{kept}");
    }
    let unmerged = clean.replace("One\n", "<<<<<<< HEAD\nOne\n=======\nUno\n>>>>>>> theirs\n");
    assert_eq!(read(&unmerged).unwrap_err(), "it has merge conflict markers, from line 11");
}

#[test]
fn a_parents_list_of_subtasks_follows_them_and_keeps_what_a_person_wrote_there() {
    let (dir, vault) = vault();
    let path = dir.path().join("projects/shop/tasks/SHOP-1.md");
    let by_hand = "---\r\ntitle: Parent\r\n---\r\n## Subtasks\r\nAsk first.\r\n";
    fs::write(&path, by_hand).unwrap();
    let child = TaskFields { parent: Some("SHOP-1".into()), ..fields("Child") };
    let id = vault.create_task(&shop(), 0, draft(child)).unwrap().fields.id;
    vault.edit_task(&shop(), &id, |_| Ok(edit("done", "Seen"))).unwrap();
    assert_eq!(
        fs::read_to_string(&path).unwrap(),
        by_hand.replace("Ask", "- [x] SHOP-2 — Child (done)\r\nAsk")
    );
    let fields = TaskChange { parent: Some(None), ..TaskChange::default() };
    vault.edit_task(&shop(), &id, |_| Ok(Edit { fields, ..Edit::default() })).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), by_hand);
}

fn note_edit(text: &str) -> NoteEdit {
    let body = Revision { text: text.into(), summary: "Quotes Note text at this point: too.".into() };
    NoteEdit {
        at: LATER,
        author: "agent".into(),
        title: None,
        body,
        sources: vec!["SHOP-1".into()],
        previous: None,
    }
}

#[test]
fn a_fence_left_open_above_the_description_does_not_swallow_a_new_one() {
    let description = Some(Revision { text: "```\ncode\n```".into(), summary: "Why.".into() });
    let text = edited(
        "---\ntitle: x\n---\n```\n## Description\nOld\n",
        &Edit { description, ..edit("todo", "Seen") },
    );
    assert_eq!(task::parse(&shop(), &"SHOP-1".into(), &text).unwrap().body.description, "```\ncode\n```");
}

#[test]
fn a_note_keeps_stray_keys_and_text_typed_into_its_file_and_is_marked_used_once_a_day() {
    let (dir, vault) = vault();
    let path = dir.path().join("projects/shop/memory/zones.md");
    fs::create_dir(path.parent().unwrap()).unwrap();
    fs::write(&path, "---\ntitle: Zones\nbody: |-\n  Stale\n\n  version: 9\n---\nTyped\n").unwrap();
    let (note, is_new) = vault.save_note("shop", "zones", &note_edit("## Description\nNew")).unwrap();
    let history: Vec<_> = note.history.iter().map(|it| (it.version, it.description.as_str())).collect();
    assert_eq!((history, is_new), (vec![(3, "## Description\nNew"), (2, "Typed")], false));
    assert!(
        fs::read_to_string(&path)
            .unwrap()
            .starts_with("---\ntitle: Zones\nbody: |-\n  Stale\n\n  version: 9\n")
    );

    let hours = |count: u64| LATER + std::time::Duration::from_secs(count * 3600);
    for (now, last_used) in [(hours(1), LATER), (hours(25), hours(25)), (hours(26), hours(25))] {
        vault.note_use("shop", &vault.note("shop", "zones").unwrap().unwrap(), now);
        assert_eq!(vault.note("shop", "zones").unwrap().unwrap().last_used, last_used);
    }
}

/// A task's file, in any of the ways in which people and programs write one.
fn kept_file() -> impl Strategy<Value = String> {
    let keys = vec![
        "status:   Todo   # soon",
        "labels: [a,  b]",
        "blockedBy:\n- SHOP-9",
        "created: 2026-01-01",
        "'order': 1.50",
        "# a remark",
        "mine:\n  status: x\n  list: [1, 2]",
        "notes: |\n  labels: no\n\n  more",
    ];
    let keys = prop::sample::subsequence(keys, 0..=8).prop_shuffle();
    (keys, markdown(), markdown(), any::<[bool; 2]>()).prop_map(|(keys, intro, description, [crlf, mark])| {
        let keys: String = keys.iter().map(|key| format!("{key}\n")).collect();
        let text = format!("---\ntitle: \"A task\"\n{keys}---\n{intro}\n## Description\n{description}")
            .replace("<<<", "");
        format!(
            "{}{}",
            if mark { "\u{feff}" } else { "" },
            if crlf { text.replace('\n', "\r\n") } else { text }
        )
    })
}

fn markdown() -> impl Strategy<Value = String> {
    let line = prop::sample::select(vec![
        "## Comments",
        "\\## Activity",
        "### 2026-01-01 — me",
        "### v3 — x",
        "## History",
        "<<<<<<< HEAD",
        "Note text at this point:",
        "```",
        "  ````rust",
        "\\```",
        "~~~",
        "---",
        "Task text at this point:",
        "",
        "текст 語",
    ]);
    prop::collection::vec(line, 0..10).prop_map(|lines| lines.join("\n").trim_matches('\n').to_owned())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_title_description_and_comment_read_back_whole(
        title in prop_oneof![any::<String>(), "[-:#'\"\\\\ a-c0-9~\\x00-\\x1f\u{85}\u{2028}]{0,8}", "(?i)no|null|1e3|nan"],
        description in markdown(),
        comment in markdown(),
    ) {
        let text = edited(&task::render(&fields(&title), &description, "human"), &edit("done", &comment));
        let file = task::parse(&shop(), &"SHOP-1".into(), &text).unwrap();
        prop_assert_eq!(file.fields.title, title);
        prop_assert_eq!(&file.body.description, &description);
        prop_assert_eq!(file.body.updates.into_iter().map(|it| it.description).collect::<Vec<_>>(), [description]);
        prop_assert_eq!(file.body.comments.into_iter().map(|it| it.text).collect::<Vec<_>>(), [comment]);
        prop_assert_eq!(file.body.activity.len(), 2);
    }

    #[test]
    fn any_new_title_and_description_read_back_whole_beside_the_old(title in any::<String>(), old in markdown(), new in markdown()) {
        prop_assume!(old != new);
        let description = Some(Revision { text: new.clone(), summary: "Why.".into() });
        let change = Edit { fields: TaskChange { title: Some(title.clone()), ..TaskChange::default() }, description, ..edit("done", "Seen") };
        let text = edited(&task::render(&fields("x"), &old, "human"), &change);
        let file = task::parse(&shop(), &"SHOP-1".into(), &text).unwrap();
        prop_assert_eq!((file.fields.title, &file.body.description, file.body.comments.len()), (title, &new, 1));
        prop_assert_eq!(file.body.updates.into_iter().map(|it| it.description).collect::<Vec<_>>(), [new, old]);
    }

    #[test]
    fn writing_back_what_was_read_changes_no_byte(text in kept_file()) {
        let TaskFile { fields, body } = task::parse(&shop(), &"SHOP-1".into(), &text).unwrap();
        let change = TaskChange {
            title: Some(fields.title),
            priority: Some(fields.priority),
            labels: Some(fields.labels),
            order: Some(fields.order),
            assignee: Some(fields.assignee),
            blocked_by: Some(fields.blocked_by),
            parent: Some(fields.parent),
            archived: Some(fields.archived),
            parallel: fields.parallel,
            options: Some(fields.options),
        };
        let description = Some(Revision { text: body.description, summary: "The same.".into() });
        let (status, blocked, comments) = (Some(fields.status), Some(fields.blocked), body.comments);
        let same = Edit { at: LATER, status, blocked, fields: change, description, comments, ..Edit::default() };
        prop_assert_eq!(edited(&text, &same), text);
    }

    #[test]
    fn a_new_label_only_adds_lines_beside_replacing_the_old_ones(text in kept_file()) {
        let fields = TaskChange { labels: Some(vec!["c".into()]), ..TaskChange::default() };
        let after = edited(&text, &Edit { at: LATER, author: "human".into(), fields, ..Edit::default() });
        let mut lines = after.split_inclusive('\n');
        for line in text.split_inclusive('\n').filter(|line| !line.starts_with("labels") && !line.trim().is_empty()) {
            prop_assert!(lines.any(|kept| kept.starts_with(line)), "{line:?} is not in {after}");
        }
    }

    #[test]
    fn each_version_of_a_note_reads_back_whole(texts in prop::collection::vec(markdown(), 1..3)) {
        let (_dir, vault) = vault();
        let saved = texts.iter().fold(Default::default(), |_, text| vault.save_note("shop", "a", &note_edit(text)).unwrap().0);
        prop_assert_eq!((Some(&saved.body), saved.sources.len()), (texts.last(), 1));
        prop_assert_eq!(&saved.history[0].summary, &note_edit("").body.summary);
        prop_assert_eq!(saved.history.into_iter().rev().map(|it| it.description).collect::<Vec<_>>(), texts);
    }
}
