//! In the library's grid a row costs 24 bytes for each column, and rows come a thousand at a time. While a program is
//! quiet its history is kept as text with runs of styles, which is a thirtieth of that.

use alacritty_terminal::{grid::Dimensions, index::Line, term::cell::Cell};

use super::Emulator;

#[derive(Default)]
pub(super) struct Packed {
    pub rows: usize,
    text: String,
    /// Each is a cell without its character, and how many in a row are like it.
    runs: Vec<(Cell, u32)>,
}

impl Emulator {
    /// The history under a full-screen program cannot be reached.
    pub(crate) fn could_rest(&self) -> bool {
        self.term.history_size() > 0
    }

    pub(crate) fn rest(&mut self) {
        if !self.could_rest() {
            return;
        }
        let grid = self.term.grid_mut();
        let mut packed = Packed { rows: grid.history_size(), ..Packed::default() };
        for cell in (grid.topmost_line().0..0).flat_map(|line| &grid[Line(line)][..]) {
            let style = Cell { c: ' ', ..cell.clone() };
            packed.text.push(cell.c);
            match packed.runs.last_mut() {
                Some((last, count)) if *last == style => *count += 1,
                _ => packed.runs.push((style, 1)),
            }
        }
        packed.text.shrink_to_fit();
        packed.runs.shrink_to_fit();
        grid.clear_history();
        grid.truncate();
        self.packed = Some(packed);
        agentboard_os::process::return_memory();
    }

    /// Returns whether it was resting.
    pub(super) fn wake(&mut self) -> bool {
        let Some(Packed { rows, text, runs }) = self.packed.take() else { return false };
        let grid = self.term.grid_mut();
        grid.update_history(rows);
        grid.initialize_all();
        grid.update_history(self.history_rows);
        let styles = runs.iter().flat_map(|(style, count)| std::iter::repeat_n(style, *count as usize));
        let mut cells = styles.zip(text.chars()).map(|(style, c)| Cell { c, ..style.clone() });
        for line in grid.topmost_line().0..0 {
            grid[Line(line)][..].iter_mut().zip(&mut cells).for_each(|(place, cell)| *place = cell);
        }
        true
    }

    /// For what needs the history for a moment.
    pub(super) fn awake<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_resting = self.wake();
        let done = work(self);
        if was_resting {
            self.rest();
        }
        done
    }
}
