//! One task: where it stands, what was asked and said, and its changes with the reviewer's comments.

use std::{collections::BTreeSet, sync::Arc};

use agentboard_model::{
    Task, TaskBody, TaskName,
    review::{FileChange, FileStatus, LineComment},
    text::counted,
};
use ratatui::{
    layout::Rect,
    text::{Line, Span},
};

use super::{
    details,
    diff::{Diff, PatchLine},
};
use crate::{
    canvas::Canvas,
    list::{List, Step},
    text, theme,
};

/// A longer line is several rows, since a row that is taller than the screen could not be read.
const ROW_BYTES: usize = 280;

pub struct Review {
    pub name: TaskName,
    pub list: List<Row>,
    pub diff: Diff,
    pub since_review: bool,
    /// The task as the store had it when this was last read.
    pub read_for: Option<Arc<Task>>,
    pub is_reading: bool,
    pub folded: BTreeSet<String>,
    facts: Vec<Line<'static>>,
    /// So many of them come before the changes.
    facts_above: usize,
    /// Each fact, at this width.
    wrapped: Vec<Vec<Line<'static>>>,
    width: u16,
    comments: Vec<LineComment>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Row {
    /// One line of it on the screen.
    Fact(usize, usize),
    File(usize),
    Line {
        file: usize,
        line: usize,
        part: usize,
    },
    Comment(usize),
}

impl Review {
    pub fn of(name: TaskName) -> Self {
        let (list, diff, folded, facts, facts_above, comments) = Default::default();
        Self {
            name,
            list,
            diff,
            since_review: false,
            read_for: None,
            is_reading: false,
            folded,
            facts,
            facts_above,
            wrapped: Vec::new(),
            width: 78,
            comments,
        }
    }

    /// `trouble` is why its changes could not be read.
    pub fn tell(&mut self, task: &Task, trouble: Option<String>) {
        self.facts = details::of_task(task);
        let said = |heading: &str, words: &str| {
            [vec![Line::default(), text::line(heading, theme::BOLD)], text::lines(words, theme::PLAIN)]
                .concat()
        };
        let TaskBody { description, comments, .. } = task.body.clone().unwrap_or_default();
        if !description.trim().is_empty() {
            self.facts.extend(said("Description", &description));
        }
        let subtasks = task.subtasks.iter().flatten();
        self.facts.extend(subtasks.map(|it| {
            text::line(format!("{} {} {}", if it.done { "✓" } else { "○" }, it.id, it.title), theme::PLAIN)
        }));
        self.facts.extend(trouble.map(|it| text::line(it, theme::bad())));
        if self.since_review {
            let files = counted(self.diff.changes.files.len(), "file");
            self.facts.extend([
                Line::default(),
                text::line(format!("Only what is new since your review: {files}."), theme::needs_you()),
            ]);
        }
        self.facts.push(Line::default());
        self.facts_above = self.facts.len();
        self.facts
            .extend(comments.iter().flat_map(|it| said(&format!("Comment by {}", it.author), &it.text)));
    }

    /// A comment whose line is not on show comes before the files.
    pub fn arrange(&mut self, comments: &[LineComment]) {
        let (mut rows, mut unplaced) = (Vec::new(), (0..comments.len()).collect::<Vec<_>>());
        for (file, (change, patch)) in self.diff.changes.files.iter().zip(&self.diff.patches).enumerate() {
            rows.push(Row::File(file));
            for (line, content) in
                patch.iter().flatten().enumerate().filter(|_| !self.folded.contains(&change.path))
            {
                let length = if let PatchLine::Code { code, .. } = content { code.len() } else { 0 };
                rows.extend((0..length.div_ceil(ROW_BYTES).max(1)).map(|part| Row::Line {
                    file,
                    line,
                    part,
                }));
                rows.extend(
                    unplaced.extract_if(.., |at| is_on(&comments[*at], change, content)).map(Row::Comment),
                );
            }
        }
        self.wrapped = self.facts.iter().map(|fact| text::wrap(fact, self.width)).collect();
        let fact = |at: usize| (0..self.wrapped[at].len()).map(move |line| Row::Fact(at, line));
        let first = (0..self.facts_above).flat_map(fact).chain(unplaced.into_iter().map(Row::Comment));
        self.list.set(first.chain(rows).chain((self.facts_above..self.facts.len()).flat_map(fact)).collect());
        self.comments = comments.into();
    }

    /// The one under the cursor, or an empty one for the line there.
    pub fn comment_here(&self) -> Option<LineComment> {
        let (change, content) = match *self.list.current()? {
            Row::Comment(at) => return self.comments.get(at).cloned(),
            Row::Line { file, line, .. } => {
                (&self.diff.changes.files[file], &self.diff.patches[file].as_ref()?[line])
            }
            _ => return None,
        };
        let PatchLine::Code { side, number, code, .. } = content else { return None };
        let new = LineComment {
            path: change.path.clone(),
            side: *side,
            line: *number,
            code: code.clone(),
            text: String::new(),
        };
        Some(self.comments.iter().find(|it| is_on(it, change, content)).cloned().unwrap_or(new))
    }

    pub fn step_to_file(&mut self, forward: bool) {
        let (index, mut files) =
            (self.list.index(), (0..).zip(&self.list.rows).filter(|(_, row)| matches!(row, Row::File(_))));
        let next = if forward {
            files.find(|(at, _)| *at > index)
        } else {
            files.take_while(|(at, _)| *at < index).last()
        };
        if let Some(at) = next.map(|(at, _)| at).or((!forward).then_some(0)) {
            self.list.go(Step::To(at));
            self.list.scroll_to_cursor();
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        if std::mem::replace(&mut self.width, area.width - 2) != self.width {
            self.arrange(&self.comments.clone());
        }
        let mut list = std::mem::take(&mut self.list);
        canvas.list(area, &mut list, |row, width| self.lines(*row, width));
        self.list = list;
    }

    fn lines(&self, row: Row, width: u16) -> Vec<Line<'static>> {
        match row {
            Row::Fact(at, line) => vec![self.wrapped[at][line].clone()],
            Row::File(at) => {
                let file = &self.diff.changes.files[at];
                vec![heading(
                    file,
                    self.diff.patches[at].is_some() && !self.folded.contains(&file.path),
                    width,
                )]
            }
            Row::Line { file, line, part } => {
                self.diff.patches[file].iter().flat_map(|patch| code(&patch[line], part, width)).collect()
            }
            Row::Comment(at) => {
                let LineComment { path, line, text, .. } = &self.comments[at];
                let heading = text::line(format!("{path}:{line}, not sent yet"), theme::dim());
                let lines = text::wrap_all(
                    &[vec![heading], text::lines(text, theme::needs_you())].concat(),
                    width - 8,
                );
                lines
                    .into_iter()
                    .map(|it| [vec![Span::styled("      ┃ ", theme::needs_you())], it.spans].concat().into())
                    .collect()
            }
        }
    }
}

fn is_on(comment: &LineComment, file: &FileChange, line: &PatchLine) -> bool {
    matches!(line, PatchLine::Code { side, number, code, .. }
        if (*number, *side, code, &file.path) == (comment.line, comment.side, &comment.code, &comment.path))
}

fn heading(file: &FileChange, is_open: bool, width: u16) -> Line<'static> {
    let kind = match (&file.old_path, file.status) {
        (Some(old), _) => format!("was {old}"),
        (_, FileStatus::Added) => "new".into(),
        (_, FileStatus::Deleted) => "deleted".into(),
        _ => String::new(),
    };
    let kind = text::span(format!("{kind} {}", if file.generated { "generated" } else { "" }), theme::dim());
    let size = [
        Span::styled(format!(" +{}", file.added), theme::good()),
        Span::styled(format!(" −{}", file.removed), theme::bad()),
    ];
    let name = vec![
        Span::styled(if is_open { "▾ " } else { "▸ " }, theme::dim()),
        text::span(&file.path, theme::BOLD),
    ];
    text::spread(name, [kind].into_iter().chain(size).collect::<Vec<_>>(), width)
}

fn code(line: &PatchLine, part: usize, width: u16) -> Vec<Line<'static>> {
    let (sign, number, code) = match line {
        PatchLine::Remark(remark) => return text::wrap(&text::line(remark, theme::dim()), width),
        PatchLine::Code { sign, number, code, .. } => (*sign, number, code.as_str()),
    };
    let style = match sign {
        '+' => theme::good(),
        '-' => theme::bad(),
        _ => theme::PLAIN,
    };
    let bound = |part: usize| code.floor_char_boundary(part * ROW_BYTES);
    let whole = Line::from(text::verbatim(&code[bound(part)..bound(part + 1)], style));
    let row = |(at, row): (usize, Line<'static>)| {
        let number =
            Span::styled(if at + part == 0 { format!("{number:>5} ") } else { " ".repeat(6) }, theme::dim());
        [vec![number, Span::styled(format!("{sign} "), style)], row.spans].concat().into()
    };
    text::fold(&whole, width - 8).into_iter().enumerate().map(row).collect()
}
