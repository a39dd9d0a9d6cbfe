use agentboard_model::Time;
use serde_json::json;

use crate::{Cursor, Failure, Incoming, MARK, Outcome, Post, Service, fit, http, socket::Socket, text_of};

/// A longer message would become an attachment.
const MAX_BYTES: usize = 4000;

pub async fn send(service: &Service, post: &Post) -> Outcome {
    let (mut server, topic) = topic(service)?;
    server.path_segments_mut().iter_mut().for_each(|path| _ = path.pop());
    // Without a message ntfy would show the word "triggered".
    let text = if post.text.is_empty() { &post.link } else { &post.text };
    let message = fit(text, MAX_BYTES, char::len_utf8, String::from);
    let body = json!({"topic": topic, "title": post.heading, "message": message, "click": post.link, "tags": [MARK]});
    http::call(server, authorization(service), Some(body)).await.map(drop)
}

#[derive(Default)]
pub struct Subscription(Option<Socket>);

impl Subscription {
    /// The cursor is a time. An id that the server has forgotten would bring all that it has kept.
    pub async fn next(&mut self, service: &Service, cursor: &mut Cursor) -> Outcome<Option<Incoming>> {
        let mut socket = match self.0.take() {
            Some(socket) => socket,
            None => {
                let (mut url, _) = topic(service)?;
                url.path_segments_mut().iter_mut().for_each(|path| _ = path.push("ws"));
                let since = cursor.0.get_or_insert((Time::now().millis() / 1000).to_string());
                url.query_pairs_mut().append_pair("since", since);
                Socket::open(&url.as_str().replacen("http", "ws", 1), authorization(service)).await?
            }
        };
        let heard = loop {
            let event = socket.next().await?;
            let is_ours = event["tags"].as_array().is_some_and(|tags| tags.contains(&MARK.into()));
            match event["event"].as_str() {
                Some("open") => break None,
                Some("message") if !is_ours => {
                    cursor.0 = Some(text_of(&event["time"]));
                    let [id, subject, text] = ["id", "title", "message"].map(|name| text_of(&event[name]));
                    break Some(Incoming { id, subject, text, is_bot: true, ..Incoming::default() });
                }
                _ => {}
            }
        };
        self.0 = Some(socket);
        Ok(heard)
    }
}

/// Its address, without a slash at the end, and its name.
pub fn topic(service: &Service) -> Outcome<(url::Url, String)> {
    let mut url = service.address()?;
    url.path_segments_mut().iter_mut().for_each(|path| _ = path.pop_if_empty());
    let topic = url.path_segments().and_then(Iterator::last).filter(|it| !it.is_empty()).map(String::from);
    topic.map(|topic| (url, topic)).ok_or_else(|| Failure::Refused("its address names no topic".into()))
}

fn authorization(service: &Service) -> Option<String> {
    service.token.as_deref().and_then(http::bearer)
}
