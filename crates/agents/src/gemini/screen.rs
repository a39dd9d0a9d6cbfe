//! Reading Gemini CLI's screen.

use std::ops::Range;

use agentboard_model::{
    ToolKind,
    status::{Composer, Request},
};

use crate::typing::squeezed;

/// A message that has been sent stays on the screen in the same frame, but a dialog then comes below it.
pub fn composer(lines: &[String]) -> Option<(Range<usize>, Composer)> {
    let is_edge = |at: &usize| ["▄▄▄▄", "▀▀▀▀", "────"].iter().any(|edge| lines[*at].starts_with(edge));
    let mut edges = (0..lines.len()).rev().filter(is_edge);
    let (below, above) = edges.next().zip(edges.next())?;
    let first = &lines[above + 1];
    if has_choices(&lines[below..]) || ![" >", " *", " !"].iter().any(|sign| first.starts_with(sign)) {
        return None;
    }
    let is_empty = first.ends_with("Type your message or @path/to/file");
    Some((above + 1..below, if is_empty { Composer::Empty } else { Composer::Draft }))
}

/// Whether the screen ends in a box, as it does while a dialog has the composer's place.
pub fn has_choices(lines: &[String]) -> bool {
    lines.iter().rfind(|line| !line.trim().is_empty()).is_some_and(|line| line.trim_start().starts_with('╰'))
}

pub fn shows(request: &Request, lines: &[String]) -> bool {
    let bare = |text: &str| squeezed(text).replace(['│', '─'], "");
    let opening = lines.iter().rposition(|line| line.starts_with('╭')).unwrap_or(0);
    let dialog = bare(&lines[opening..].concat());
    let is_that_one = match request.tool.kind {
        ToolKind::Question => return has_choices(lines) && dialog.contains("Esctocancel"),
        ToolKind::Plan => return has_choices(lines) && dialog.contains("Readytostartimplementation?"),
        ToolKind::Command => shows_command(&dialog, &bare(&request.text)),
        ToolKind::Edit => dialog.contains("Applythischange?"),
        _ => !dialog.contains("Applythischange?") && !dialog.contains("[Shell]"),
    };
    has_choices(lines) && is_that_one && dialog.contains("1.Allowonce")
}

/// The command is in a box of its own, where a note stands for the lines that do not fit.
fn shows_command(dialog: &str, command: &str) -> bool {
    let shown = dialog.rsplit_once("╭╮").and_then(|(_, rest)| rest.split_once("╰╯"));
    shown.is_some_and(|(shown, _)| match shown.split_once("hidden") {
        _ if shown == command => true,
        Some((before, after)) => {
            let start = before.rsplit_once("...").map_or("", |(start, _)| start);
            let end = after.split_once("...").map_or("", |(_, end)| end);
            start.len() + end.len() > 40 && command.starts_with(start) && command.ends_with(end)
        }
        None => false,
    })
}
