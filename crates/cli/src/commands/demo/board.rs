//! The demo in the browser: a board with something in every column, each brought there by a real run.

use agentboard_model::Result;

use super::{
    agent::{COUPONS, REFUNDS, SEARCH, TAX},
    stage::Stage,
};

/// Returns a link to it.
pub fn fill(stage: &Stage) -> Result<String> {
    let steps: [(i32, &[&str]); 13] = [
        (0, &["project", "add", ".", "--check", "sh test.sh"]),
        (0, &["add", COUPONS, "--label", "tidying"]),
        (0, &["task", "wait", "SHOP-1"]),
        (0, &["task", "merge", "SHOP-1"]),
        (0, &["add", REFUNDS, "--priority", "high"]),
        (0, &["add", TAX]),
        (0, &["add", SEARCH]),
        (0, &["add", "Document the refund rules", "--after", "SHOP-2", "--label", "docs"]),
        (0, &["add", "Show the refund on the receipt", "--after", "SHOP-2", "--after", "SHOP-3"]),
        (0, &["add", "Replace the date picker", "--backlog", "--label", "frontend", "--priority", "low"]),
        (0, &["add", "Cache currency rates", "--backlog", "--label", "backend"]),
        (0, &["task", "wait", "SHOP-2"]),
        // This one has a question.
        (1, &["task", "wait", "SHOP-3"]),
    ];
    for (code, arguments) in steps {
        stage.ask(code, arguments)?;
    }
    Ok(stage.ask(0, &["url"])?.replacen("/#", "/board#", 1))
}
