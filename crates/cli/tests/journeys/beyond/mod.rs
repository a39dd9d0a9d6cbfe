//! The board from a phone, from other programs, on a server, and with agents elsewhere.

mod addresses;
mod hosts;
mod orchestration;
mod phone;
mod sandbox;
mod storage;

use serde_json::{Value, json};
use ureq::{
    Agent,
    http::{HeaderMap, Request},
    tls::TlsConfig,
};

use crate::support::*;

/// A program or a browser that calls the API.
#[derive(Clone)]
struct Caller {
    http: Agent,
    url: String,
    headers: Vec<(&'static str, String)>,
}

struct Answer {
    status: u16,
    headers: HeaderMap,
    body: Value,
}

impl Caller {
    fn new(url: &str, token: &str) -> Self {
        Self::over(TlsConfig::default(), url).with("authorization", format!("Bearer {}", token.trim()))
    }

    fn over(tls: TlsConfig, url: &str) -> Self {
        let config = Agent::config_builder().proxy(None).http_status_as_error(false).tls_config(tls);
        Self { http: config.build().into(), url: url.into(), headers: Vec::new() }
    }

    fn with(&self, name: &'static str, value: impl ToString) -> Self {
        let mut caller = self.clone();
        caller.headers.retain(|(other, _)| *other != name);
        caller.headers.push((name, value.to_string()));
        caller
    }

    fn send(
        &self,
        method: &str,
        path: &str,
        body: &Value,
    ) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let request =
            self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        match body {
            Value::Null => self.http.run(request.body(()).unwrap()),
            body => self
                .http
                .run(request.header("content-type", "application/json").body(body.to_string()).unwrap()),
        }
    }

    #[track_caller]
    fn call(&self, method: &str, path: &str, body: Value) -> Answer {
        let (head, mut body) = self.send(method, path, &body).unwrap().into_parts();
        let body = body.read_to_string().unwrap();
        Answer {
            status: head.status.as_u16(),
            headers: head.headers,
            body: serde_json::from_str(&body).unwrap_or(json!(body)),
        }
    }

    #[track_caller]
    fn get(&self, path: &str) -> Answer {
        self.call("GET", path, Value::Null)
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Answer {
        self.call("POST", path, body)
    }
}
