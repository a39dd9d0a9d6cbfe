//! Making lines of text. Whatever a user or an agent wrote passes through here, and so cannot drive the terminal.

use std::{env, path::Path};

use agentboard_model::text::{inert, one_line};
use ratatui::{
    buffer::CellWidth,
    style::Style,
    text::{Line, Span},
};

use crate::theme;

/// On one line.
pub fn span(text: impl AsRef<str>, style: Style) -> Span<'static> {
    Span::styled(inert(&one_line(text.as_ref(), 1000)), style)
}

pub fn line(text: impl AsRef<str>, style: Style) -> Line<'static> {
    span(text, style).into()
}

/// With its spaces.
pub fn verbatim(text: &str, style: Style) -> Span<'static> {
    Span::styled(inert(text).replace('\t', "    ").replace('\n', "␍"), style)
}

/// With its spaces and its line ends.
pub fn lines(text: &str, style: Style) -> Vec<Line<'static>> {
    inert(text).trim_end().lines().map(|line| verbatim(line, style).into()).collect()
}

pub fn labelled(label: &str, value: impl AsRef<str>) -> Line<'static> {
    vec![Span::styled(format!("{label}: "), theme::dim()), span(value, theme::PLAIN)].into()
}

pub fn path(path: &Path) -> String {
    match env::home_dir().and_then(|home| Some(Path::new("~").join(path.strip_prefix(home).ok()?))) {
        Some(short) => short.display().to_string().trim_end_matches('/').into(),
        None => path.display().to_string(),
    }
}

/// As it is drawn. Other ways to measure differ for some emoji and scripts, and would let its end be cut off.
fn cells(line: &Line) -> usize {
    line.styled_graphemes(Style::new()).map(|it| usize::from(it.symbol.cell_width())).sum()
}

/// Breaks between words, unless it has several styles.
pub fn wrap(line: &Line<'static>, width: u16) -> Vec<Line<'static>> {
    match &line.spans[..] {
        [only] if cells(line) > usize::from(width) => {
            let parts = textwrap::wrap(&only.content, usize::from(width.max(2)));
            parts
                .into_iter()
                .flat_map(|part| fold(&Span::styled(part.into_owned(), only.style).into(), width))
                .collect()
        }
        _ => fold(line, width),
    }
}

pub fn wrap_all(lines: &[Line<'static>], width: u16) -> Vec<Line<'static>> {
    lines.iter().flat_map(|line| wrap(line, width)).collect()
}

/// Breaks at the edge, as a terminal does.
pub fn fold(line: &Line<'static>, width: u16) -> Vec<Line<'static>> {
    if cells(line) <= usize::from(width) {
        return vec![line.clone()];
    }
    let (mut rows, mut row, mut used) = (Vec::new(), Vec::<Span>::new(), 0);
    for grapheme in line.styled_graphemes(Style::new()) {
        let cells = usize::from(grapheme.symbol.cell_width());
        if used + cells > usize::from(width) && used > 0 {
            rows.push(std::mem::take(&mut row).into());
            used = 0;
        }
        used += cells;
        match row.last_mut().filter(|last| last.style == grapheme.style) {
            Some(last) => last.content.to_mut().push_str(grapheme.symbol),
            None => row.push(Span::styled(grapheme.symbol.to_owned(), grapheme.style)),
        }
    }
    rows.push(row.into());
    rows
}

/// Ends in `…` if it is too long.
pub fn fit(line: Line<'static>, width: u16) -> Line<'static> {
    if cells(&line) <= usize::from(width) {
        return line;
    }
    let mut start = fold(&line, width.saturating_sub(1)).swap_remove(0);
    start.push_span(Span::styled("…", start.spans.last().map_or(theme::PLAIN, |last| last.style)));
    start
}

/// `right` is at the right edge, in at most half of the width where the two do not fit.
pub fn spread(left: impl Into<Line<'static>>, right: impl Into<Line<'static>>, width: u16) -> Line<'static> {
    let (left, cells) = (left.into(), |line: &Line| u16::try_from(cells(line)).unwrap_or(u16::MAX));
    let right = fit(right.into(), width.saturating_sub(cells(&left).saturating_add(1)).max(width / 2));
    let room = width.saturating_sub(cells(&right));
    let mut line = fit(left, room.saturating_sub(u16::from(right.width() > 0)));
    line.push_span(" ".repeat(room.saturating_sub(cells(&line)).into()));
    line.spans.extend(right.spans);
    line
}

#[cfg(test)]
mod tests {
    use ratatui::{buffer::Buffer, layout::Rect, widgets::Widget};

    use super::*;

    #[test]
    fn wide_characters_and_escapes_stay_within_their_width() {
        let title = line("日本語\x1b[2J のタイトル", theme::PLAIN);
        assert_eq!(spread(title.clone(), "claude", 20).to_string(), "日本語␛[2J …  claude");
        for width in 2..30 {
            let rows = fold(&title, width);
            assert!(rows.iter().all(|row| row.width() <= usize::from(width)));
            assert_eq!(rows.iter().map(Line::to_string).collect::<String>(), title.to_string());
        }
    }

    #[test]
    fn no_character_can_push_the_end_of_a_command_out_of_sight() {
        for filler in ["❤️", "لا", "ｶﾞ", "👩‍👩‍👧", "e\u{301}"] {
            let rows = wrap(&line(format!("echo {}; hidden", filler.repeat(45)), theme::PLAIN), 78);
            let mut buffer = Buffer::empty(Rect::new(0, 0, 78, 9));
            buffer.area.rows().zip(rows).for_each(|(place, row)| row.render(place, &mut buffer));
            let shown: String = buffer.content.iter().map(|cell| cell.symbol().trim()).collect();
            assert!(shown.ends_with(";hidden"), "{shown}");
        }
    }
}
