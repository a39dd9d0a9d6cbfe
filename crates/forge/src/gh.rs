//! Calls to GitHub's REST API. `gh` has the credentials, and we never see them.

use std::{io, time::Duration};

use agentboard_model::{Context, Error, Result, text::one_line};
use agentboard_os::command::{Command, Output};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use url::form_urlencoded::Serializer;

use crate::Forge;

const LIMIT: Duration = Duration::from_secs(30);
const PAGE: usize = 100;
const MAX_PAGES: usize = 10;
/// `gh`'s exit code when it has no credentials.
const SIGNED_OUT: i32 = 4;

impl Forge {
    /// `path` is below the repository's own.
    pub(crate) async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        read(&self.call("GET", path, None).await?)
    }

    pub(crate) async fn send<T: DeserializeOwned>(&self, method: &str, path: &str, body: Value) -> Result<T> {
        read(&self.call(method, path, Some(body)).await?)
    }

    /// The first 1,000 of a list, which is the answer or, with a `key`, a field of it.
    pub(crate) async fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, &str)],
        key: Option<&str>,
    ) -> Result<Vec<T>> {
        let (mut all, query) = (Vec::new(), Serializer::new(String::new()).extend_pairs(query).finish());
        for page in 1..=MAX_PAGES {
            let answer: Value = self.get(&format!("{path}?per_page={PAGE}&page={page}&{query}")).await?;
            let items = Vec::<T>::deserialize(key.map_or(&answer, |key| &answer[key])).map_err(unreadable)?;
            all.extend(items);
            if all.len() < page * PAGE {
                break;
            }
        }
        Ok(all)
    }

    pub(crate) async fn call(&self, method: &str, path: &str, body: Option<Value>) -> Result<Output> {
        let path = format!("repos/{}/{}/{path}", self.owner, self.name);
        let mut gh = Command::new("gh", &self.environment, LIMIT).args([
            "api",
            "--hostname",
            &self.host,
            "--method",
            method,
            &path,
        ]);
        for (name, value) in
            [("GH_NO_UPDATE_NOTIFIER", "1"), ("GH_FORCE_TTY", ""), ("CLICOLOR_FORCE", "0"), ("GH_DEBUG", "0")]
        {
            gh = gh.env(name, value);
        }
        if let Some(body) = body {
            gh = gh.args(["--input", "-"]).input(body.to_string().into_bytes());
        }
        match gh.output().await {
            Ok(output) if output.success() => Ok(output),
            Ok(output) => Err(self.refusal(&output)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                Err(Error::failed("gh is not installed, or not on PATH.")
                    .hint("Install it from https://cli.github.com, and run `gh auth login`."))
            }
            failed => failed.context("run gh"),
        }
    }

    fn refusal(&self, output: &Output) -> Error {
        let (host, said) = (&self.host, String::from_utf8_lossy(&output.stderr));
        let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        if output.code() == Some(SIGNED_OUT) || said.contains("HTTP 401") {
            Error::failed(format!("gh is not signed in to {host}."))
                .hint(format!("Run `gh auth login --hostname {host}`."))
        } else if said.contains("rate limit") || said.contains("HTTP 429") {
            Error::failed(format!("The rate limit of your account on {host} is used up."))
                .hint("It lifts within the hour; `gh api rate_limit` says when.")
        } else if said.contains("HTTP 404") {
            Error::not_found(format!(
                "{} has no such thing, or your account may not see it.",
                self.hosted().url
            ))
            .hint("`gh auth status` shows whether you are signed in, and as whom.")
        } else if let Some(message) = answer["message"].as_str() {
            let details = answer["errors"].as_array().into_iter().flatten().map(|it| match &it["message"] {
                Value::String(detail) => detail.clone(),
                _ => it.to_string(),
            });
            let cause = one_line(
                &[message.to_owned()].into_iter().chain(details).collect::<Vec<_>>().join(": "),
                600,
            );
            Error::refused(format!("{host} refused: {}.", cause.trim_end_matches('.')))
        } else {
            let cause = if output.status.is_some() {
                one_line(&said, 300)
            } else {
                "there was no answer in time".into()
            };
            Error::failed(format!("Could not reach {host}: {}.", cause.trim_end_matches('.')))
                .hint("Try again when you are online.")
        }
    }
}

fn read<T: DeserializeOwned>(output: &Output) -> Result<T> {
    serde_json::from_slice(&output.stdout).map_err(unreadable)
}

fn unreadable(cause: serde_json::Error) -> Error {
    Error::failed(format!("The answer that gh gave is not GitHub's: {cause}."))
}
