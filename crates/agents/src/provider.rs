//! What a provider's error means, where a CLI passes on only its words. Never give it an agent's own words.

use std::sync::LazyLock;

use agentboard_model::status::Ending;
use regex::RegexSet;

static MEANINGS: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new([
        r"(?i)\b429\b|rate.?limit|usage.?limit|quota|exhausted your",
        r"(?i)\b401\b|unauthori[sz]ed|unauthenticated|api key (?:not valid|expired)|not signed in",
        r"(?i)\b5(?:0[0234]|29)\b|overloaded|unavailable|fetch failed|connection (?:error|refused)|unable to connect|\bE(?:CONN|NOTFOUND|TIMEDOUT|AI_AGAIN)|timed out|stream disconnected",
    ])
    .expect("valid")
});

pub fn ending(error: String) -> Ending {
    match MEANINGS.matches(&error).into_iter().next() {
        Some(0) => Ending::Limited(error),
        Some(1) => Ending::SignedOut(error),
        Some(_) => Ending::Unavailable(error),
        None => Ending::Failed(error),
    }
}

/// For an error that a CLI prints as its agent's message. The agent may have written it, so only the status
/// with which it opens counts.
pub fn ending_of_message(message: String) -> Ending {
    match message.split_whitespace().nth(1).filter(|_| message.lines().count() == 1) {
        Some("429") => Ending::Limited(message),
        Some("401") => Ending::SignedOut(message),
        Some("500" | "502" | "503" | "504" | "529") => Ending::Unavailable(message),
        _ => Ending::Failed(message),
    }
}
