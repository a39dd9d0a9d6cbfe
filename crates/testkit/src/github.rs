//! A stand-in for GitHub's REST API, which the real `gh` reaches over a socket. `~/hub.git` is its repository.
//!
//! Tests act on it with `gh api` too. A POST adds an item, or an array of them, to the list at that path, with usual
//! values for what is left out. While `~/refusal` holds a status and a message, that is every answer.

use std::{collections::HashMap, fs, path::PathBuf, process::Command, sync::Arc};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{Path, Query, State},
    http::{HeaderMap, Method, StatusCode},
    response::{IntoResponse, Response},
    routing::any,
};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::World;

/// The one name for which `gh` speaks plain HTTP.
const HOST: &str = "github.localhost";

pub struct GitHub {
    _server: tokio::runtime::Runtime,
}

struct Hub {
    home: PathBuf,
    lists: HashMap<String, Vec<Value>>,
    /// Numbers what is added, and dates it.
    count: u64,
}

impl GitHub {
    /// `shop` becomes a clone of `team/shop`.
    pub fn start(world: &mut World) -> Self {
        let socket = world.path("run/github");
        world.install("gh");
        world.set_env("GH_HOST", HOST);
        world
            .write(".config/gh/config.yml", &format!("version: 1\nhttp_unix_socket: {}\n", socket.display()));
        world.write(".config/gh/hosts.yml", &format!("{HOST}:\n  user: me\n  oauth_token: made-up\n"));
        world.sh(&format!(
            "git init -q --bare ~/hub.git; git config --global url.$HOME/hub.git.insteadOf https://{HOST}/team/shop.git; \
             git remote add origin https://{HOST}/team/shop.git; git push -qu origin main"
        ));
        let hub = Hub { home: world.path(""), lists: HashMap::new(), count: 0 };
        let router =
            Router::new().route("/repos/team/shop/{*path}", any(serve)).with_state(Arc::new(Mutex::new(hub)));
        let server =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = server.block_on(async { tokio::net::UnixListener::bind(socket) }).unwrap();
        server.spawn(async { axum::serve(listener, router).await });
        Self { _server: server }
    }
}

async fn serve(
    State(hub): State<Arc<Mutex<Hub>>>,
    method: Method,
    headers: HeaderMap,
    Path(path): Path<String>,
    Query(query): Query<HashMap<String, String>>,
    body: Bytes,
) -> Response {
    let (mut hub, body) = (hub.lock(), serde_json::from_slice(&body).unwrap_or(json!({})));
    if let Some((status, message)) =
        fs::read_to_string(hub.home.join("refusal")).unwrap_or_default().split_once(' ')
    {
        return (status.parse::<StatusCode>().unwrap(), Json(json!({"message": message}))).into_response();
    }
    if !headers.contains_key("authorization") {
        return (StatusCode::UNAUTHORIZED, Json(json!({"message": "Requires authentication"})))
            .into_response();
    }
    let parts: Vec<&str> = path.split('/').collect();
    let answer = match (method.as_str(), &parts[..]) {
        ("GET", ["actions", "jobs", job, "logs"]) => {
            return fs::read(hub.home.join(format!("job-{job}.log")))
                .map_err(|_| StatusCode::GONE)
                .into_response();
        }
        ("GET", ["commits", _, "check-runs"]) => Some(json!({"check_runs": hub.page(&path, &query)})),
        ("GET", ["commits", _, "status"]) => Some(json!({"statuses": hub.page(&path, &query)})),
        ("GET" | "PATCH", [list @ ("pulls" | "issues"), number]) => hub.change(list, number, body),
        ("GET", _) => Some(hub.page(&path, &query).into()),
        ("PUT", ["pulls", number, "merge"]) => hub.merge(number, body["merge_method"] == "squash"),
        ("POST", _) => body
            .as_array()
            .cloned()
            .unwrap_or(vec![body])
            .into_iter()
            .map(|it| hub.add(&path, it))
            .fold(None, |_, it| Some(it)),
        _ => None,
    };
    answer.map(Json).ok_or((StatusCode::NOT_FOUND, Json(json!({"message": "Not Found"})))).into_response()
}

impl Hub {
    fn add(&mut self, path: &str, mut given: Value) -> Value {
        self.count += 1;
        let (id, at) = (self.count, self.now());
        let mut item = json!({
            "id": id, "number": id, "state": "open", "html_url": format!("https://{HOST}/team/shop/{path}/{id}"),
            "user": {"login": "me", "type": "User"}, "author_association": "OWNER", "body": null, "labels": [],
            "assignees": [], "comments": 0, "created_at": at, "updated_at": at,
        });
        if let Some(label) = given["head"].as_str() {
            given["head"] = json!({"label": label, "ref": label.trim_start_matches("team:")});
        }
        overwrite(&mut item, given);
        self.lists.entry(path.into()).or_default().push(item.clone());
        if let ["pulls" | "issues", number, _] = path.split('/').collect::<Vec<_>>()[..] {
            let comments = self.lists.get(&format!("issues/{number}/comments")).map_or(0, Vec::len);
            for list in ["pulls", "issues"] {
                self.change(list, number, json!({"updated_at": at, "comments": comments}));
            }
        }
        self.completed(item)
    }

    fn change(&mut self, list: &str, number: &str, change: Value) -> Option<Value> {
        let item =
            self.lists.get_mut(list)?.iter_mut().find(|it| it["number"].as_u64() == number.parse().ok())?;
        overwrite(item, change);
        let item = item.clone();
        Some(self.completed(item))
    }

    fn page(&self, path: &str, query: &HashMap<String, String>) -> Vec<Value> {
        let has =
            |list: &Value, key, wanted: &str| list.as_array().unwrap().iter().any(|it| it[key] == wanted);
        let admits = |item: &Value| {
            query.iter().all(|(name, value)| match name.as_str() {
                "labels" => value.split(',').all(|label| has(&item["labels"], "name", label)),
                "assignee" => has(&item["assignees"], "login", value),
                "creator" => item["user"]["login"] == **value,
                "head" => item["head"]["label"] == **value,
                _ => true,
            })
        };
        let mut items: Vec<&Value> =
            self.lists.get(path).into_iter().flatten().filter(|it| admits(it)).collect();
        if !path.contains('/') {
            items.retain(|it| it["state"] == "open");
            items.reverse();
        }
        let number = |name, usual| query.get(name).map_or(usual, |it| it.parse().unwrap());
        let size: usize = number("per_page", 30).min(100);
        items
            .into_iter()
            .skip((number("page", 1) - 1) * size)
            .take(size)
            .map(|it| self.completed(it.clone()))
            .collect()
    }

    /// A pull request gets what its branches say now.
    fn completed(&self, mut item: Value) -> Value {
        if let (Some(head), Some(base)) = (item["head"]["ref"].as_str(), item["base"].as_str()) {
            let (sha, mergeable) =
                (self.git(&["rev-parse", head]), self.git(&["merge-tree", base, head]).is_some());
            item["base"] = json!({"ref": base, "label": format!("team:{base}"), "sha": self.git(&["rev-parse", base]).unwrap_or_default()});
            (item["head"]["sha"], item["mergeable"]) = (sha.unwrap_or_default().into(), mergeable.into());
        }
        item
    }

    fn merge(&mut self, number: &str, squashes: bool) -> Option<Value> {
        let pull = self.change("pulls", number, json!({}))?;
        let (base, head) = (pull["base"]["ref"].as_str()?, pull["head"]["ref"].as_str()?);
        let tree = self.git(&["merge-tree", base, head])?;
        let parents = ["-p", base, "-p", if squashes { base } else { head }];
        let commit =
            self.git(&[&["commit-tree", "-m", pull["title"].as_str()?, &tree], &parents[..]].concat())?;
        self.git(&["branch", "--force", base, &commit])?;
        self.change(
            "pulls",
            number,
            json!({"state": "closed", "merged_at": self.now(), "merge_commit_sha": commit}),
        )
    }

    fn now(&self) -> Value {
        json!(agentboard_model::Time::from_millis(1_790_000_000_000 + 1000 * self.count as i64))
    }

    fn git(&self, args: &[&str]) -> Option<String> {
        let mut git = Command::new(self.home.join("bin/git"));
        let output = git
            .env_clear()
            .env("HOME", &self.home)
            .current_dir(self.home.join("hub.git"))
            .args(args)
            .output()
            .unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

fn overwrite(item: &mut Value, change: Value) {
    item.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
}
