use proptest::prelude::*;

use super::*;

const SIZE: Size = Size { cols: 12, rows: 5 };

/// Everything that a person or a program could tell two terminals apart by.
fn state(emulator: &Emulator) -> String {
    let grid = emulator.term.grid();
    let look = |cell: &Cell| {
        let link = cell.hyperlink().map(|link| link.uri().to_owned());
        format!("{:?} {:?} {:?} {link:?}", cell.fg, cell.bg, cell.flags - Flags::WRAPLINE)
    };
    let rows = (grid.topmost_line().0..=grid.bottommost_line().0).map(|line| {
        let row = &grid[Line(line)];
        let looks: Vec<_> = row[..].iter().filter(|cell| !is_spacer(cell)).map(look).collect();
        format!("{:?} {looks:?}\n", row_text(row, Flags::empty()))
    });
    let cursor = (grid.cursor.point, grid.cursor.input_needs_wrap, look(&grid.cursor.template));
    let modes = (emulator.term.mode(), emulator.term.cursor_style(), &emulator.tracker.key_flags);
    format!("{}{cursor:?} {modes:?} {}", rows.collect::<String>(), emulator.heard.0.lock().title)
}

fn output() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(vec![
        "word ",
        "twelve chars",
        "e\u{301}",
        "\r\n",
        "\r\n\x1b[2K横浜",
        "\x1b[1;31m",
        "\x1b[44m",
        "\x1b[38;2;1;2;3;4:3m",
        "\x1b[102m",
        "\x1b[0m",
        "\x1b[H\x1b[2K",
        "\x1b[4;7H",
        "\x1b[K",
        "\x1b[2J",
        "\x1b[2;4r",
        "\x1b[r",
        "\x1bM",
        "\x1b7",
        "\x1b[?1049h",
        "\x1b[?1049l",
        "\x1b[?25l",
        "\x1b[?2004h\x1b[?1002h\x1b[?1006h",
        "\x1b[?2026h",
        "\x1b[>7u",
        "\x1b[5 q",
        "\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\",
        "\x1b]0;title\x07",
    ]);
    prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn a_viewer_who_joins_at_any_byte_sees_what_one_who_never_left_sees(output in output(), at in any::<prop::sample::Index>()) {
        let (before, after) = output.as_bytes().split_at(at.index(output.len() + 1));
        let (mut held, mut late) = (Emulator::new(SIZE), Emulator::new(SIZE));
        held.feed(before);
        late.feed(&held.snapshot());
        prop_assert_eq!(state(&late), state(&held));

        late.feed(&held.feed(after));
        let mut never_left = Emulator::new(SIZE);
        never_left.feed(output.as_bytes());
        prop_assert_eq!(state(&late), state(&never_left));
    }

    #[test]
    fn a_flood_taken_at_once_leaves_what_it_leaves_line_by_line(before in output(), odd in output(), lines in prop::collection::vec(0..6usize, 10..40)) {
        let kinds = ["plain", "\x1b[1;44mcoloured", "\x1b[0m", "\x1b[3m\x1b[K", "a line that has to wrap", "\x1b[m語\tx"];
        let flood: String = lines.iter().map(|kind| format!("{}\r\n", kinds[*kind])).collect();
        let (mut at_once, mut by_line) = (Emulator::with_history(SIZE, 4), Emulator::with_history(SIZE, 4));
        for output in [before, flood.clone(), odd + &flood] {
            at_once.feed(output.as_bytes());
            output.split_inclusive('\n').for_each(|line| drop(by_line.feed(line.as_bytes())));
            prop_assert_eq!(state(&at_once), state(&by_line));
        }
    }

    #[test]
    fn resting_changes_nothing(steps in prop::collection::vec((output(), 0..9usize), 0..5), cols in 2..20u16, rows in 2..8u16) {
        let (mut rested, mut busy) = (Emulator::with_history(SIZE, 12), Emulator::with_history(SIZE, 12));
        for (text, lines) in steps {
            for emulator in [&mut rested, &mut busy] {
                emulator.feed((text.clone() + &"\r\n".repeat(lines)).as_bytes());
            }
            rested.rest();
            prop_assert!(!rested.could_rest());
        }
        // Each link gets an id of its own, so the snapshots differ as bytes.
        let [ours, theirs] = [rested, busy].map(|mut emulator| {
            let mut viewer = Emulator::new(emulator.resize(Size { cols, rows }));
            viewer.feed(&emulator.snapshot());
            let text = emulator.text();
            emulator.wake();
            (text, state(&viewer), state(&emulator))
        });
        prop_assert_eq!(ours, theirs);
    }

    #[test]
    fn no_bytes_and_no_size_break_it(steps in prop::collection::vec((output(), any::<Vec<u8>>(), 0..20u16, 0..8u16), 0..4)) {
        let mut emulator = Emulator::new(SIZE);
        for (text, bytes, cols, rows) in steps {
            emulator.feed(text.as_bytes());
            emulator.feed(&bytes);
            let size = emulator.resize(Size { cols, rows });
            prop_assert!(!emulator.snapshot().is_empty());
            prop_assert_eq!(emulator.screen().len(), usize::from(size.rows));
        }
    }
}

#[test]
fn a_query_is_answered_once_and_never_shown_however_it_is_cut() {
    let output = b"a\x1b[6n\x1b]11;?\x1b\\b\x1b[c\x1b[?u\x1b[>0q\x1b]10;?\x07\x1b[?2026$p\x1b[1mc";
    for size in 1..=output.len() {
        let mut emulator = Emulator::new(SIZE);
        let shown: Vec<u8> =
            output.chunks(size).flat_map(|chunk| without_queries(&emulator.feed(chunk)).to_vec()).collect();
        assert_eq!(shown, b"ab\x1b[1mc");
        let replies = String::from_utf8(emulator.take_replies()).unwrap();
        assert_eq!((replies.matches("\x1b[1;2R").count(), replies.matches("]11;rgb:").count()), (1, 1));
    }
}

#[test]
fn resetting_leaves_no_mode_on() {
    let mut emulator = Emulator::new(SIZE);
    emulator.feed(b"\x1b[?1049h\x1b[?1003h\x1b[?1006h\x1b[?2004h\x1b[?1h\x1b[?25l\x1b[>7u\x1b[>4;2m\x1b[2;3r\x1b[?1004h");
    emulator.feed(RESET_MODES.as_bytes());
    assert_eq!((*emulator.term.mode(), &emulator.tracker), (TermMode::default(), &Tracker::default()));
}

#[test]
fn a_log_gives_back_lines_that_have_left_memory() {
    let lines: Vec<String> = (0..5000).map(|n| format!("line number {n} wraps")).collect();
    let replayed = Emulator::replay(lines.join("\r\n").as_bytes(), SIZE, 3000);
    assert_eq!(replayed[replayed.len() - 3000..], lines[2000..]);
}
