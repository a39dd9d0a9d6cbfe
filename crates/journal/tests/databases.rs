//! Every statement of the journal, on SQLite and on PostgreSQL.

use agentboard_journal::*;
use agentboard_model::{usage::*, *};
use agentboard_testkit::postgres::Postgres;

#[tokio::test]
async fn sqlite_keeps_everything() {
    let dir = tempfile::tempdir().unwrap();
    keeps_everything(async || Journal::open(&dir.path().join("journal.db")).await.unwrap()).await;
}

#[tokio::test]
async fn postgresql_takes_the_same_sql() {
    let postgres = Postgres::start();
    keeps_everything(async || Journal::connect(&postgres.url).await.unwrap()).await;

    let (journal, dir) = (Journal::connect(&postgres.url).await.unwrap(), tempfile::tempdir().unwrap());
    assert!(
        Journal::connect(&postgres.url).await.err().unwrap().message.contains("Another agentboard daemon")
    );
    assert_eq!(journal.session(&"a\0".into()).await.unwrap(), None);
    let file = Journal::open(&dir.path().join("journal.db")).await.unwrap();
    let rows = journal.copy_to(&file).await.unwrap();
    assert_eq!(file.copy_to(&journal).await.unwrap(), rows);
    for copy in [file, journal] {
        assert_eq!(copy.runs_in("v", "shop").await.unwrap()[0].title, "語\0'");
        assert_eq!(copy.book().await.unwrap().of_session(&"s".into()).unwrap().output_tokens, 7);
        forgets_the_old(&copy).await;
    }
}

#[tokio::test]
async fn a_journal_from_a_newer_version_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("journal.db");
    Journal::open(&path).await.unwrap();
    let pool = sqlx::AnyPool::connect(&format!("sqlite:{}", path.display())).await.unwrap();
    sqlx::query("INSERT INTO migrations VALUES (99)").execute(&pool).await.unwrap();
    assert!(Journal::open(&path).await.err().unwrap().message.contains("newer agentboard"));
}

async fn keeps_everything(open: impl AsyncFn() -> Journal) {
    let task =
        TaskRef { vault: "v".into(), project: "shop".into(), id: "SHOP-1".into(), created: Time::now() };
    let first = RunRecord {
        id: "r1".into(),
        number: 1,
        task: task.clone(),
        title: "語\0'".into(),
        ..Default::default()
    };
    let (failed, second) = (
        RunRecord { phase: Phase::Failed, ..first.clone() },
        RunRecord { id: "r2".into(), number: 2, ..first.clone() },
    );
    let session = SessionRecord { id: "s".into(), created: Time::now(), ..Default::default() };
    let (state, created, text) = (MessageState::Queued, Time::now(), String::from("hi"));
    let message = Message {
        id: "m".into(),
        session: "s".into(),
        text: text.clone(),
        state,
        reason: String::new(),
        created,
        sent: None,
    };
    let state = ApprovalState::Pending;
    let approval = Approval {
        id: "a".into(),
        session: "s".into(),
        task: None,
        tool: "Bash".into(),
        text,
        kind: ToolKind::Command,
        dangerous: true,
        rules: Vec::new(),
        state,
        created,
        settled: None,
    };
    let token = Token { name: "ci".into(), scopes: vec![Scope::Read], created, ..Token::default() };

    let mut batch = Batch::default();
    batch
        .run(&first)
        .run(&failed)
        .run(&second)
        .session(&session)
        .message(&message)
        .approval(&approval)
        .token("hash", &token);
    assert_eq!(
        open().await.commit(batch).await.unwrap().iter().map(|event| event.seq).collect::<Vec<_>>(),
        [1, 2]
    );

    let journal = open().await;
    assert_eq!(journal.run(&"r1".into()).await.unwrap().as_ref(), Some(&failed));
    assert_eq!(journal.runs_of("v", "shop", &task.id).await.unwrap(), [failed, second.clone()]);
    assert_eq!(journal.latest_runs("v", "shop").await.unwrap(), std::slice::from_ref(&second));
    assert_eq!(journal.runs_in("v", "shop").await.unwrap().len(), 2);
    assert_eq!(journal.unsettled_runs("v").await.unwrap(), [second]);
    assert_eq!(journal.tasks_with_runs("v", "shop").await.unwrap(), [task.id]);
    assert_eq!(journal.latest_sessions().await.unwrap(), journal.sessions().await.unwrap());
    assert_eq!(journal.live_sessions().await.unwrap(), journal.sessions().await.unwrap());
    assert_eq!(journal.session(&session.id).await.unwrap().as_ref(), Some(&session));
    assert_eq!(journal.outbox(&session.id).await.unwrap(), std::slice::from_ref(&message));
    assert_eq!(journal.pending_approvals().await.unwrap(), std::slice::from_ref(&approval));
    assert_eq!(journal.token("hash").await.unwrap().unwrap().scopes, token.scopes);

    let mut batch = Batch::default();
    batch
        .approval(&Approval { state: ApprovalState::Denied, ..approval })
        .forget_session(&session)
        .forget_token("ci");
    journal.commit(batch).await.unwrap();
    assert_eq!(journal.approval(&"a".into()).await.unwrap().unwrap().state, ApprovalState::Denied);
    assert!(
        journal.pending_approvals().await.unwrap().is_empty() && journal.tokens().await.unwrap().is_empty()
    );
    assert_eq!(journal.message(&message.id).await.unwrap(), None);
    assert_eq!((journal.last_event().await.unwrap(), journal.events_after(1).await.unwrap().len()), (3, 2));

    let added = LogEntry::new("the owner", Deed::AddedRule, "ls");
    let merged = LogEntry { project: Some("shop".into()), ..LogEntry::new("the owner", Deed::Merged, "It") };
    let mut batch = Batch::default();
    batch.log(&added).log(&merged);
    journal.commit(batch).await.unwrap();
    let latest = journal.activity(None, None, i64::MAX, 1).await.unwrap();
    let rest = journal.activity(None, None, latest.next.unwrap(), 1).await.unwrap();
    assert_eq!((&latest.entries[..], &rest.entries[..], rest.next), (&[merged][..], &[added][..], None));
    assert_eq!(
        journal.activity(Some(Deed::Merged), Some("shop"), i64::MAX, 9).await.unwrap().entries,
        latest.entries
    );
    assert_eq!(journal.rule_changes().await.unwrap(), rest.entries);

    let account = AccountState { id: "work".into(), strikes: 2, ..AccountState::default() };
    let owner = Owner { conversation: "c".into(), session: "s".into(), ..Owner::default() };
    let call = Call { key: u64::MAX, tokens: Tokens { output: 7, ..Tokens::default() }, ..Call::default() };
    let (mut book, mut batch) = (Book::default(), Batch::default());
    book.enter(Log { conversation: "c".into(), ..Log::default() }, vec![Found { call, original: None }]);
    for _ in 0..2 {
        batch.account(&account).usage_owner(&owner).usage_log(0, book.log(0)).usage_sheet(&book.sheet(0, 0));
    }
    batch.forget_run(&first);
    journal.commit(batch).await.unwrap();
    assert_eq!(journal.accounts().await.unwrap(), [account]);
    let (bars, mut batch) = (Piece::SideBars(Default::default()), Batch::default());
    let place = Piece::Place { tab: "shop".into(), of: "card:s".into(), place: Default::default() };
    batch.piece(&bars).piece(&place).piece(&bars).forget_piece(&place);
    journal.commit(batch).await.unwrap();
    assert_eq!(journal.pieces().await.unwrap(), [bars]);
    assert_eq!(journal.book().await.unwrap().of_session(&"s".into()).unwrap().output_tokens, 7);
    assert_eq!(journal.run(&first.id).await.unwrap(), None);
    keeps_automations(&journal).await;
}

async fn keeps_automations(journal: &Journal) {
    use flow::{FlowRun, FlowRunRow, FlowState::*};
    let run = |id: &str, state| FlowRun {
        row: FlowRunRow { id: id.into(), flow: "f".into(), state, ..Default::default() },
        ..Default::default()
    };
    let (runs, mut batch) = ([run("c", Passed), run("b", Running), run("a", Waiting)], Batch::default());
    let dispatches = ["sent", "kept"].map(|id| Dispatch { id: id.into(), ..Dispatch::default() });
    runs.iter().chain(&runs[..1]).fold(&mut batch, Batch::flow_run);
    dispatches.iter().fold(&mut batch, Batch::dispatch).forget_dispatch(&dispatches[0]);
    batch.mark("m", &1).mark("m", &2).mark("gone", &3).forget_mark("gone").delivery("d").delivery("d");
    journal.commit(batch).await.unwrap();
    let ids = |rows: Vec<FlowRunRow>| String::from_iter(rows.iter().map(|it| it.id.as_str()));
    assert_eq!(
        [ids(journal.flow_runs("f").await.unwrap()), ids(journal.open_flow_runs().await.unwrap())],
        ["abc", "ba"]
    );
    assert_eq!(journal.latest_flow_run("f").await.unwrap().as_ref(), Some(&runs[1].row));
    assert_eq!(journal.flow_run(&"a".into()).await.unwrap().as_ref(), Some(&runs[2]));
    assert_eq!([journal.mark::<u8>("m").await.unwrap(), journal.mark("gone").await.unwrap()], [2, 0]);
    assert_eq!(
        [journal.has_delivery("d").await.unwrap(), journal.has_delivery("e").await.unwrap()],
        [true, false]
    );
    assert_eq!(journal.dispatches().await.unwrap(), dispatches[1..]);

    let mut batch = Batch::default();
    batch.forget_flow_run(&"a".into()).flow_run(&run("b", Failed));
    journal.commit(batch).await.unwrap();
    assert_eq!(journal.latest_flow_run("f").await.unwrap().unwrap().state, Failed);
}

async fn forgets_the_old(journal: &Journal) {
    let entry = |deed, at| LogEntry { at: Time::from_millis(at), ..LogEntry::new("the owner", deed, "x") };
    let (later, mut batch) = (Time::now().millis() + 10_000, Batch::default());
    batch.log(&entry(Deed::Denied, later)).log(&entry(Deed::Allowed, later + 1));
    let last = journal.commit(batch).await.unwrap().pop().unwrap().seq;
    journal.forget_activity(Time::from_millis(later)).await.unwrap();
    let kept = journal.activity(None, None, i64::MAX, 9).await.unwrap().entries;
    assert_eq!(Vec::from_iter(kept.iter().map(|it| it.deed)), [Deed::Allowed, Deed::Denied, Deed::AddedRule]);
    journal.forget_events(Time::from_millis(later)).await.unwrap();
    assert_eq!(Vec::from_iter(journal.events_after(0).await.unwrap().iter().map(|it| it.seq)), [last]);
}
