//! Files that go with a description, a comment or a message.

use std::sync::LazyLock;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Error, Result};

pub const MAX_ATTACHMENT_BYTES: usize = 25 << 20;

/// From a task's file to the vault's attachments, so that a link works in any editor.
const PREFIX: &str = "../../../attachments";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
const MAX_NAME_BYTES: usize = 200;

static LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r"\]\({}/([0-9a-f]+)/([^\s/()]+)\)", regex::escape(PREFIX))).expect("valid")
});

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Attachment {
    pub name: String,
    /// Its path from a task's file, percent-encoded.
    pub link: String,
    /// What to put in a description or comment.
    pub markdown: String,
}

/// A file that a session's program can read.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct SessionFile {
    pub path: String,
}

impl Attachment {
    pub fn new(folder: &str, name: String) -> Self {
        let link = format!("{PREFIX}/{folder}/{}", utf8_percent_encode(&name, ESCAPED));
        let is_image =
            [".png", ".jpg", ".jpeg", ".gif", ".webp"].iter().any(|it| name.to_lowercase().ends_with(it));
        let escape = |c: char| if r"\[]<>*`&~".contains(c) { format!("\\{c}") } else { c.into() };
        let label: String = name.chars().map(escape).collect();
        Self { markdown: format!("{}[{label}]({link})", if is_image { "!" } else { "" }), name, link }
    }
}

/// A name that is one harmless part of a path on any system, and keeps its ending.
pub fn file_name(given: &str) -> String {
    let last = given.rsplit(['/', '\\']).next().unwrap_or_default();
    let name = last.replace(|c: char| c.is_control() || r#"<>:"|?*"#.contains(c), "_");
    let name = name[name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME_BYTES))..].trim();
    if name.chars().all(|c| c == '.') { "file".into() } else { name.into() }
}

pub fn within_size(name: &str, bytes: usize) -> Result<()> {
    if bytes <= MAX_ATTACHMENT_BYTES {
        return Ok(());
    }
    Err(Error::usage(format!("{name} is over the limit of 25 MiB for one file."))
        .hint("Put it somewhere that the agent can read, and name its path instead."))
}

/// The text with each link to an attachment pointing where `place`, given its folder and name, says.
pub fn relinked(text: &str, mut place: impl FnMut(&str, &str) -> Option<String>) -> String {
    let replace = |link: &Captures| match place(&link[1], &percent_decode_str(&link[2]).decode_utf8_lossy()) {
        Some(path) => format!("]({path})"),
        None => link[0].to_owned(),
    };
    LINK.replace_all(text, replace).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_makes_one_link_that_leads_back_to_the_file() {
        let long = format!("{}.png", "語".repeat(200));
        for given in ["shot 1 (new).png", "../../etc/passwd", "a](x)<b>.txt", "..", "", "C:\\a\nb", &long] {
            let name = file_name(given);
            assert!(!name.contains(['/', '\\', '\n']) && name != ".." && (1..=200).contains(&name.len()));
            let mut found = Vec::new();
            relinked(&Attachment::new("0a1b", name.clone()).markdown, |folder, name| {
                found.push(format!("{folder}/{name}"));
                None
            });
            assert_eq!(found, [format!("0a1b/{name}")]);
        }
    }
}
