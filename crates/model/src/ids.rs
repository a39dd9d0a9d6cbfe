//! Each kind of id is its own type. Ids ignore case, so each has one case in which it is kept.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $case:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
        #[serde(from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                text.as_str().into()
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.trim().$case())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

id!(
    /// A project's key and a number: `SHOP-12`.
    TaskId,
    to_ascii_uppercase
);
id!(RunId, to_ascii_lowercase);
id!(FlowRunId, to_ascii_lowercase);
id!(SessionId, to_ascii_lowercase);
id!(ApprovalId, to_ascii_lowercase);
id!(MessageId, to_ascii_lowercase);

impl TaskId {
    pub fn new(key: &str, number: u64) -> Self {
        format!("{key}-{number}").into()
    }

    /// 0 for a malformed id.
    pub fn number(&self) -> u64 {
        self.parts().map_or(0, |(_, number)| number)
    }

    /// The key and number of a well-formed id. Only such an id may become a file or branch name.
    pub fn parts(&self) -> Option<(&str, u64)> {
        let (key, number) = self.0.split_once('-')?;
        let plain = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
        (plain(key) && plain(number)).then_some((key, number.parse().ok()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_key_and_a_number_make_a_task_id() {
        assert_eq!(TaskId::from("shop-12").parts(), Some(("SHOP", 12)));
        for text in ["../A-1", "A-1/..", "A-+1", "-1", "A-", "A"] {
            assert_eq!(TaskId::from(text).parts(), None, "{text}");
        }
    }
}
