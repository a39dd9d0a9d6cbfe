use serde_json::json;

use crate::{Failure, Outcome, Post, Service, fit, http, unmentioning};

/// A whole message may have 28 KB, and JSON can double a text.
const MAX_BYTES: usize = 12_000;

/// A Workflows webhook takes only cards. Unlike a text block, a text run is no Markdown.
pub async fn send(service: &Service, post: &Post) -> Outcome {
    let block = |text: &str, weight| {
        let text = fit(text, MAX_BYTES, char::len_utf8, unmentioning);
        json!({"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text, "weight": weight}]})
    };
    let text = (!post.text.is_empty()).then(|| block(&post.text, "Default"));
    let card = json!({
        "type": "AdaptiveCard",
        "version": "1.4",
        "body": Vec::from_iter([block(&post.heading, "Bolder")].into_iter().chain(text)),
        "actions": [{"type": "Action.OpenUrl", "title": "Open in agentboard", "url": post.link}],
    });
    let attachment = json!({"contentType": "application/vnd.microsoft.card.adaptive", "content": card});
    let answer =
        http::call(service.address()?, None, Some(json!({"type": "message", "attachments": [attachment]})))
            .await?;
    // An older connector says so with the status 200.
    match answer.as_str().filter(|text| text.contains("HTTP error 429")) {
        Some(_) => Err(Failure::Down("it takes no more messages for now".into())),
        None => Ok(()),
    }
}
