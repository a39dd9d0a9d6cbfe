//! Slips in the name of a GitHub event, with which a trigger would wait for ever. GitHub keeps adding events, so a
//! name is only taken for a slip if it is close to a common one.

const EVENTS: [&str; 15] = [
    "check_run",
    "check_suite",
    "create",
    "delete",
    "deployment",
    "discussion",
    "issues",
    "issue_comment",
    "pull_request",
    "pull_request_review",
    "pull_request_review_comment",
    "push",
    "release",
    "workflow_job",
    "workflow_run",
];
const ACTIONS: [&str; 13] = [
    "assigned",
    "closed",
    "completed",
    "created",
    "deleted",
    "edited",
    "labeled",
    "opened",
    "published",
    "ready_for_review",
    "reopened",
    "submitted",
    "synchronize",
];

/// What was meant, if `name` is a slip. It is an event, or an event and its action: `issues.opened`.
pub fn meant(name: &str) -> Option<String> {
    let plain = name.trim().to_lowercase().replace(['-', ' '], "_");
    let meant = match plain.split_once(['.', ':']) {
        Some((event, action)) => {
            format!("{}.{}", near(event, &EVENTS)?, near(action, &ACTIONS).unwrap_or(action))
        }
        None => near(&plain, &EVENTS)?.into(),
    };
    (meant != name).then_some(meant)
}

fn near(word: &str, common: &[&'static str]) -> Option<&'static str> {
    let is_near = |it: &&str| it.strip_suffix("ed") == Some(word) || strsim::osa_distance(it, word) <= 1;
    common.iter().copied().find(is_near)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_corrected() {
        for (slip, right) in [
            ("issue.opened", "issues.opened"),
            ("issues.open", "issues.opened"),
            ("issues:labelled", "issues.labeled"),
            ("Pull-Request.close", "pull_request.closed"),
            ("psuh", "push"),
        ] {
            assert_eq!(meant(slip).as_deref(), Some(right));
        }
    }

    #[test]
    fn a_right_or_rare_name_is_left_alone() {
        for name in ["push", "issues.unlabeled", "release.released", "sub_issues", "repository_dispatch.Open"]
        {
            assert_eq!(meant(name), None, "{name}");
        }
    }
}
