//! An address at which a browser reaches the daemon.

use std::{fmt, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};
use url::Url;

#[derive(Debug, Clone, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Origin(Url);

impl Origin {
    /// Without the port, as a proxy may leave that out of `Host`.
    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }
}

impl FromStr for Origin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_bare = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.as_str() == format!("{}/", url.origin().ascii_serialization())
        };
        let url = Url::parse(text).ok().filter(is_bare);
        url.map(Self)
            .ok_or_else(|| format!("`{text}` is not an address such as https://board.example, with no path"))
    }
}

/// As a browser writes it in `Origin`.
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.origin().ascii_serialization())
    }
}

/// A name or an address of a machine, without a port, as in a URL.
#[derive(Debug, Clone, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct HostName(pub url::Host);

impl FromStr for HostName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bare = text.trim().parse().map(url::Host::Ipv6).or_else(|_| url::Host::parse(text.trim()));
        let bare = bare.ok().filter(|_| !text.contains('*'));
        bare.map(Self)
            .ok_or_else(|| format!("`{text}` is not a name such as board.example, with no port or path"))
    }
}

impl fmt::Display for HostName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
