//! Releases of agentboard. A release address serves `SHA256SUMS`, and beside it the files that this lists.

use std::env::consts::{ARCH, OS};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Error, Time};

pub const INDEX: &str = "SHA256SUMS";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct UpdateStatus {
    /// The one that runs.
    pub version: String,
    /// Without a release address nothing can be checked.
    pub has_address: bool,
    /// When that last answered.
    pub checked: Option<Time>,
    pub newer: Option<Release>,
    /// Why the last check failed.
    pub trouble: Option<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Release {
    pub version: String,
    /// Of its file for this machine, if it has one.
    pub download: Option<String>,
    /// How to get it. Null when agentboard can install it.
    pub by_hand: Option<String>,
    /// Installing it restarts the daemon. Otherwise that waits for the desktop app's next start.
    pub restarts: bool,
    pub installed: bool,
}

impl std::fmt::Display for Release {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "agentboard {} is out. ", self.version)?;
        match (&self.by_hand, &self.download) {
            _ if self.installed => f.write_str("It is installed, and runs from the next start."),
            (None, _) => f.write_str("`agentboard update` installs it."),
            (Some(how), None) => f.write_str(how),
            (Some(how), Some(download)) => write!(f, "{how} {download}"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Package {
    Archive,
    Debian,
    Desktop,
}

impl Package {
    /// Its file for this machine.
    pub fn file(self, version: &str) -> String {
        let (app, ending) = match (self, OS) {
            (Self::Archive, _) => ("", "tar.gz"),
            (Self::Debian, _) => ("", "deb"),
            (Self::Desktop, "macos") => ("-desktop", "dmg"),
            (Self::Desktop, "windows") => ("-desktop", "exe"),
            (Self::Desktop, _) => ("-desktop", "AppImage"),
        };
        format!("agentboard{app}-{version}-{ARCH}-{OS}.{ending}")
    }
}

/// What `sha256sum` has printed of a release's files.
pub struct Index(pub String);

impl Index {
    /// A version with more than three numbers, such as a release candidate, is not offered.
    pub fn latest(&self) -> Option<&str> {
        let versions = self.files().filter_map(|(_, file)| {
            let rest = file.strip_prefix("agentboard-")?;
            let [version, _arch, _os] = Vec::from_iter(rest.splitn(4, '-'))[..] else { return None };
            Some((numbers(version)?, version))
        });
        versions.max().map(|(_, version)| version)
    }

    pub fn checksum(&self, file: &str) -> Option<&str> {
        self.files().find(|(_, name)| *name == file).map(|(checksum, _)| checksum)
    }

    fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let lines =
            self.0.trim_start_matches('\u{feff}').lines().filter_map(|line| line.trim().split_once(' '));
        lines.map(|(checksum, name)| (checksum, name.trim_start_matches([' ', '*']).trim_start_matches("./")))
    }
}

pub fn is_newer(version: &str, than: &str) -> bool {
    numbers(version) > numbers(than.split('-').next().unwrap_or(than))
}

fn numbers(version: &str) -> Option<[u32; 3]> {
    let number = |part: &str| part.parse().ok().filter(|_| !part.starts_with('+'));
    version.split('.').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_is_the_highest_by_its_numbers_and_never_a_candidate() {
        let index = Index(
            "\u{feff}a  agentboard-0.9.0-x86_64-linux.tar.gz\r\nb *./agentboard-0.10.0-aarch64-macos.tar.gz\r\n\
             c  agentboard-1.0.0-rc.1-x86_64-linux.tar.gz\r\nd  install.sh\r\n"
                .into(),
        );
        assert_eq!(index.latest(), Some("0.10.0"));
        assert_eq!(index.checksum("agentboard-0.10.0-aarch64-macos.tar.gz"), Some("b"));
        assert_eq!(Index("<html>Sign in to the network</html>".into()).latest(), None);
        assert!(
            is_newer("0.10.0", "0.9.1") && !is_newer("0.9.1", "0.9.1") && !is_newer("0.9.0", "1.0.0-rc.1")
        );
    }
}
