//! Flows to start from.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::FlowDefinition;

pub const FIX_ISSUE: &str = "fix-issue";

macro_rules! templates {
    ($($name:literal $title:literal,)*) => {
        /// Each one's name, title and text.
        pub const ALL: &[(&str, &str, &str)] = &[$(($name, $title, include_str!(concat!("../../flows/", $name, ".toml")))),*];
    };
}

templates! {
    "fix-issue" "Fix an issue and open a pull request",
    "nightly-tests" "Nightly tests that fix themselves",
    "review-changes" "Review my changes before I commit",
    "update-dependencies" "Update dependencies safely",
    "current-docs" "Keep the docs current",
    "triage-issues" "Triage open issues",
    "daily-summary" "Send a daily summary",
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct FlowTemplate {
    pub name: String,
    pub title: String,
    pub text: String,
    pub definition: FlowDefinition,
}
