//! Telling from a remote's address which forge has it.

use std::time::Duration;

use agentboard_os::{command::Command, environment::Environment};
use url::Url;

use crate::Forge;

const GITHUB: &str = "github.com";
const LIMIT: Duration = Duration::from_secs(10);

impl Forge {
    /// None unless the host is GitHub, or one that `gh` is set up for: no other is to be sent a token.
    pub async fn at(address: &str, environment: &Environment) -> Option<Self> {
        let Address { mut host, is_ssh, owner, name } = parse(address)?;
        let ask = async |program, args: &[&str]| {
            let output = Command::new(program, environment, LIMIT).args(args).output().await;
            output.ok().filter(|output| output.success()).map(|output| output.text()).unwrap_or_default()
        };
        if is_ssh && host != GITHUB {
            // People with two accounts have an alias for each.
            let settings = ask("ssh", &["-G", "--", &host]).await;
            host = settings.lines().find_map(|line| line.strip_prefix("hostname ")).map_or(host, Into::into);
        }
        if host.ends_with(".github.com") {
            host = GITHUB.into();
        }
        let is_known = host == GITHUB
            || environment.get("GH_HOST").is_some_and(|chosen| *chosen == *host)
            || !ask("gh", &["config", "get", "--host", &host, "user"]).await.is_empty();
        is_known.then(|| Self { environment: environment.clone(), host, owner, name })
    }
}

#[derive(Debug, PartialEq)]
struct Address {
    host: String,
    is_ssh: bool,
    owner: String,
    name: String,
}

fn parse(address: &str) -> Option<Address> {
    let url = match address.split_once(':')? {
        (_, rest) if rest.starts_with("//") => Url::parse(address),
        (host, path) => Url::parse(&format!("ssh://{host}/{}", path.trim_start_matches('/'))),
    };
    let url = url.ok()?;
    let path = url.path().trim_matches('/');
    let (owner, name) = path.strip_suffix(".git").unwrap_or(path).split_once('/')?;
    let is_name =
        |it: &str| !it.is_empty() && it.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    let (host, is_ssh) = (url.host_str()?.to_lowercase(), url.scheme().contains("ssh"));
    (is_name(owner) && is_name(name)).then(|| Address {
        host,
        is_ssh,
        owner: owner.into(),
        name: name.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn every_way_to_write_a_remote_names_the_same_repository() {
        for address in [
            "https://github.com/team/shop.js",
            "https://user:secret@GitHub.com/team/shop.js.git/",
            "git@github.com:team/shop.js.git",
            "github.com:/team/shop.js",
            "ssh://git@github.com:22/team/shop.js.git",
        ] {
            let found = parse(address).unwrap();
            assert_eq!([found.host, found.owner, found.name], ["github.com", "team", "shop.js"], "{address}");
        }
        for address in
            ["/srv/team/shop.git", "file:///team/shop", "https://example.com/group/team/shop", "a:b/c%20d"]
        {
            assert_eq!(parse(address), None, "{address}");
        }
    }
}
