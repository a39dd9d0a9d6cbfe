use agentboard_model::Size;
use agentboard_terminal::Emulator;

use crate::Subject;

pub const SUBJECT: Subject = Subject { name: "terminal", samples, check };

const SIZE: Size = Size { cols: 20, rows: 6 };

fn samples() -> Vec<String> {
    let samples = [
        "plain \x1b[1;38;2;1;2;3mcolour\x1b[m e\u{301} 横浜 and a line that wraps\r\n\x1b[2A\x1b[K\tx\x1b[3b\x1b[2@",
        "\x1b[?1049h\x1b[2;4r\x1b[?6h\x1b[H\x1b7top\x1bM\x1b[2L\x1b8\x1b(0qq\x1b(B\0ab\x1b[?1049l",
        "\x1b]0;title\x07\x1b]8;;http://a\x1b\\link\x1b]8;;\x1b\\\x1b[6n\x1b[>1u\x1b[?2026h\x1bP+q544e\x1b\\\x1b[?2026l",
    ];
    samples.map(String::from).into()
}

/// No output and no size ends a holder. A zero byte stands for a resize, by the bytes after it.
fn check(input: &[u8]) {
    let mut emulator = Emulator::new(SIZE);
    for part in input.split(|byte| *byte == 0) {
        emulator.feed(part);
        emulator.take_replies();
        let mut viewer = Emulator::new(emulator.size());
        viewer.follow(&emulator.snapshot());
        assert_eq!(emulator.styled_screen().len(), viewer.screen().len());
        emulator.text();
        if let [cols, rows, ..] = part {
            emulator.resize(Size { cols: (cols % 40).into(), rows: (rows % 12).into() });
        }
    }
    Emulator::replay(input, SIZE, 10);
}
