//! The versions of a description or a note, for people.

use agentboard_model::Update;
use anstream::println;
use similar::{ChangeTag, TextDiff};

use crate::output::{BAD, BOLD, DIM, GOOD, PLAIN, styled};

/// The latest first, each with what it changed.
pub fn print(versions: &[Update]) {
    for (index, Update { version, timestamp, author, summary, description }) in versions.iter().enumerate() {
        let heading = styled(BOLD, format!("v{version} {summary}"));
        println!(
            "{}{heading}  {}",
            if index == 0 { "" } else { "\n" },
            styled(DIM, format!("{author}, {}", timestamp.local_stamp()))
        );
        let before = versions.get(index + 1).map_or("", |earlier| &earlier.description);
        let (old, new): (Vec<&str>, Vec<&str>) = (before.lines().collect(), description.lines().collect());
        let diff = TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_slices(&old, &new);
        for change in diff.grouped_ops(2).iter().flatten().flat_map(|op| diff.iter_changes(op)) {
            let style = match change.tag() {
                ChangeTag::Insert => GOOD,
                ChangeTag::Delete => BAD,
                ChangeTag::Equal => PLAIN,
            };
            println!("{}", styled(style, format!("{} {}", change.tag(), change.value())));
        }
    }
}
