//! The address of a PostgreSQL database, which may hold its password.

use std::{fmt, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};
use url::Url;

pub const DATABASE_VARIABLE: &str = "AGENTBOARD_DATABASE_URL";

#[derive(Clone, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Database(Url);

impl Database {
    /// Without its password, for people and for logs.
    pub fn shown(&self) -> String {
        let mut url = self.0.clone();
        let _ = url.set_password(None);
        let kept = self.0.query().into_iter().flat_map(|query| query.split('&'));
        let kept = Vec::from_iter(kept.filter(|pair| !pair.starts_with("password="))).join("&");
        url.set_query(Some(kept.as_str()).filter(|kept| !kept.is_empty()));
        url.into()
    }
}

impl FromStr for Database {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url =
            Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "postgres" | "postgresql"));
        url.map(Self).ok_or("that is not an address such as postgres://USER:PASSWORD@HOST/DATABASE")
    }
}

/// All of it.
impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown())
    }
}
