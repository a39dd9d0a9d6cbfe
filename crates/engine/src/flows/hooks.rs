//! Webhooks. Each shows its trigger's secret, or GitHub's signature by it, before anything else is looked at.

use std::time::Duration;

use agentboard_model::{
    Error, ErrorKind, Result, Time,
    flow::{FlowInput, FlowTrigger, FlowTrouble, HookReceipt, TriggerKind},
    text::listed,
};
use agentboard_os::digest;
use ring::hmac;
use serde_json::Value;

use super::{Flows, starting::Occurrence};

const MINUTE: Duration = Duration::from_secs(60);
const MAX_PER_MINUTE: usize = 60;
const ID_HEADERS: [&str; 4] = ["x-github-delivery", "idempotency-key", "webhook-id", "x-webhook-id"];
const INSIDERS: [&str; 3] = ["OWNER", "MEMBER", "COLLABORATOR"];

pub struct Hook<'a> {
    /// By its name in lower case.
    pub header: &'a (dyn Fn(&str) -> Option<String> + Sync),
    pub body: &'a [u8],
}

impl Flows {
    pub async fn take_hook(&self, name: &str, id: &str, hook: Hook<'_>) -> Result<HookReceipt> {
        let flow = self.files.get(name).ok().and_then(|file| file.definition).unwrap_or_default();
        let trigger =
            flow.triggers.get(id).filter(|it| matches!(it.kind, TriggerKind::Webhook | TriggerKind::Github));
        let (trigger, secret) =
            trigger.and_then(|it| Some((it, it.secret.as_ref()?))).ok_or_else(unproven)?;
        ["authorization", "x-hub-signature-256"].into_iter().find_map(hook.header).ok_or_else(unproven)?;
        let secret = match self.secrets.value(secret, MINUTE).await {
            Ok(secret) => secret,
            Err(error) => {
                self.note_trouble(
                    name,
                    FlowTrouble::new(format!("It cannot take a webhook. {error}"), None, false),
                )
                .await?;
                return Err(Error::failed("The webhook cannot be checked now.").hint("Send it again later."));
            }
        };
        if !is_proven(trigger.kind, &secret, &hook) {
            return Err(unproven());
        }
        self.count_delivery(name)?;
        let header = |name| (hook.header)(name).unwrap_or_default();
        let (cause, input) = match trigger.kind {
            TriggerKind::Github => match from_github(trigger, &header("x-github-event"), hook.body)? {
                Ok(heard) => heard,
                Err(reason) => return Ok(HookReceipt { run: None, reason }),
            },
            _ => {
                let (sender, subject, text) = (
                    header("x-webhook-sender"),
                    header("x-webhook-subject"),
                    String::from_utf8_lossy(hook.body).into(),
                );
                ("A webhook".into(), FlowInput { sender, subject, text, ..FlowInput::default() })
            }
        };
        let delivery = ID_HEADERS.into_iter().map(header).find(|id| !id.is_empty());
        self.fire(name, id, Occurrence { id: delivery, cause, input, payload: Some(hook.body.into()) }).await
    }

    /// Only proven ones count, so that nobody can use up another's.
    fn count_delivery(&self, name: &str) -> Result<()> {
        let (now, mut deliveries) = (Time::now(), self.deliveries.lock());
        let times = deliveries.entry(name.into()).or_default();
        times.retain(|time| now.since(*time) < MINUTE);
        if times.len() >= MAX_PER_MINUTE {
            return Err(Error::new(
                ErrorKind::TooOften,
                format!("A flow takes {MAX_PER_MINUTE} webhooks a minute."),
            )
            .hint("Send it again later."));
        }
        times.push(now);
        Ok(())
    }
}

fn is_proven(kind: TriggerKind, secret: &str, Hook { header, body }: &Hook) -> bool {
    if kind == TriggerKind::Github {
        let signature =
            header("x-hub-signature-256").and_then(|it| hex::decode(it.strip_prefix("sha256=")?).ok());
        return signature.is_some_and(|it| {
            hmac::verify(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), body, &it).is_ok()
        });
    }
    // Comparing hashes tells a guesser nothing, however long it takes.
    let credentials = header("authorization").unwrap_or_default();
    credentials.split_once(' ').is_some_and(|(scheme, token)| {
        scheme.eq_ignore_ascii_case("bearer") && digest(token.trim()) == digest(secret)
    })
}

/// The same for a flow that is not there, so that nobody learns which are.
fn unproven() -> Error {
    Error::new(ErrorKind::Unauthorized, "This is no webhook's address, or its secret or signature is wrong.")
        .hint("Send the secret as `Authorization: Bearer SECRET`, or have GitHub sign with it. `agentboard flow show` has the address.")
}

/// Its cause and its input, or why it sets nothing off.
fn from_github(
    trigger: &FlowTrigger,
    event: &str,
    body: &[u8],
) -> Result<Result<(String, FlowInput), String>> {
    let form = || url::form_urlencoded::parse(body).find(|(name, _)| name == "payload").map(|(_, json)| json);
    let payload: Value = serde_json::from_slice(body)
        .ok()
        .or_else(|| serde_json::from_str(&form()?).ok())
        .ok_or_else(|| {
            Error::usage("The payload is no JSON.")
                .hint("Choose application/json as the webhook's content type.")
        })?;
    let whole = payload["action"].as_str().map_or(event.into(), |action| format!("{event}.{action}"));
    let first = |names: &[&str]| {
        names.iter().map(|name| &payload[name]).find(|it| it.is_object()).unwrap_or(&Value::Null)
    };
    let item = first(&["issue", "pull_request", "discussion", "release", "workflow_run", "head_commit"]);
    let words = Some(first(&["comment", "review"])).filter(|it| !it.is_null()).unwrap_or(item);
    // A workflow's run names no author, but has the title of a fork's pull request.
    let is_outsiders = |it: &Value| {
        it["author_association"].as_str().is_some_and(|it| !INSIDERS.contains(&it))
            || it.get("head_repository").is_some_and(|head| head["id"] != payload["repository"]["id"])
    };
    if event == "ping" {
        return Ok(Err("The signature is right.".into()));
    } else if !trigger.events.is_empty() && !trigger.events.iter().any(|it| it == event || *it == whole) {
        return Ok(Err(format!("This is {whole}, and the trigger is for {}.", listed(&trigger.events))));
    } else if [item, words].into_iter().any(is_outsiders) && trigger.outsiders != Some(true) {
        return Ok(Err("An outsider wrote it.".into()));
    }
    let text_of = |of: &Value, names: &[&str]| {
        names.iter().find_map(|name| of[name].as_str()).unwrap_or_default().to_owned()
    };
    let input = FlowInput {
        sender: text_of(&payload["sender"], &["login"]),
        subject: text_of(item, &["title", "display_title", "name", "url"]),
        text: text_of(words, &["body", "message", "conclusion"]),
        issue: payload["issue"]["number"].as_u64().filter(|_| payload["issue"]["pull_request"].is_null()),
        ..FlowInput::default()
    };
    let number = item["number"].as_u64().map_or(String::new(), |number| format!(" of #{number}"));
    Ok(Ok((format!("GitHub's {whole}{number}"), input)))
}
