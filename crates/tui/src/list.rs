//! Rows with a cursor, which stays on its row as others come and go.

use ratatui::layout::Rect;

#[derive(Debug, Clone, Copy)]
pub enum Step {
    By(isize),
    Pages(isize),
    To(usize),
}

pub struct List<T> {
    pub rows: Vec<T>,
    index: usize,
    top: usize,
    page: usize,
    /// The cursor goes there as soon as there is such a row.
    wanted: Option<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), index: 0, top: 0, page: 1, wanted: None }
    }
}

impl<T: PartialEq> List<T> {
    pub fn of(rows: impl IntoIterator<Item = T>) -> Self {
        Self { rows: rows.into_iter().collect(), ..Self::default() }
    }

    pub fn set(&mut self, rows: Vec<T>) {
        let place = |row: Option<&T>| row.and_then(|row| rows.iter().position(|other| other == row));
        let wanted = place(self.wanted.as_ref());
        self.index = wanted.or(place(self.current())).unwrap_or(self.index).min(rows.len().saturating_sub(1));
        self.wanted.take_if(|_| wanted.is_some());
        self.rows = rows;
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn current(&self) -> Option<&T> {
        self.rows.get(self.index)
    }

    pub fn want(&mut self, row: T) {
        self.wanted = Some(row);
    }

    pub fn go(&mut self, step: Step) {
        let index = match step {
            Step::By(count) => self.index.saturating_add_signed(count),
            Step::Pages(count) => self.index.saturating_add_signed(count * self.page.cast_signed()),
            Step::To(index) => index,
        };
        (self.index, self.wanted) = (index.min(self.rows.len().saturating_sub(1)), None);
    }

    pub fn scroll_to_cursor(&mut self) {
        self.top = self.index;
    }

    /// The rows that show, each with its place. It scrolls as little as it can, and measures only those near.
    pub fn lay_out(&mut self, area: Rect, height: impl Fn(&T) -> usize) -> Vec<(usize, Rect)> {
        let first_that_fits = |end: usize| {
            let mut room = usize::from(area.height);
            let fits = |row: &&T| room.checked_sub(height(row)).map(|left| room = left).is_some();
            end - self.rows[..end].iter().rev().take_while(fits).count()
        };
        let count = self.rows.len();
        self.top = self
            .top
            .min(first_that_fits(count))
            .max(first_that_fits(count.min(self.index + 1)))
            .min(self.index);
        let (mut places, mut y) = (Vec::new(), area.y);
        for (index, row) in self.rows.iter().enumerate().skip(self.top) {
            if y >= area.bottom() {
                break;
            }
            let height = u16::try_from(height(row)).unwrap_or(u16::MAX).min(area.bottom() - y);
            places.push((index, Rect { y, height, ..area }));
            y += height;
        }
        self.page = places.len().saturating_sub(1).max(1);
        places
    }
}

/// For a row that moves one step: the row that it then is above, if any. None if it cannot move.
pub fn place_after<'a, T: PartialEq>(rows: &'a [T], row: &T, step: isize) -> Option<Option<&'a T>> {
    let place =
        rows.iter().position(|it| it == row)?.checked_add_signed(step).filter(|at| *at < rows.len())?;
    Some(rows.get(place + usize::from(step > 0)))
}
