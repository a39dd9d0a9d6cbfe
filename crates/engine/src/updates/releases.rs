//! Reading a release address. No request says who asks, or from which version or system, but for the name of a file.

use std::{
    io::{self, Read, Write},
    time::Duration,
};

use agentboard_model::{
    Error, Result,
    release::{INDEX, Index, Package},
};
use ring::digest::{Context as Hash, SHA256};
use url::{Host, Url};

const INDEX_PATIENCE: Duration = Duration::from_secs(20);
const DOWNLOAD_PATIENCE: Duration = Duration::from_mins(30);
const MAX_INDEX_BYTES: u64 = 1 << 20;
pub const MAX_PACKAGE_BYTES: u64 = 1 << 30;

pub struct Releases {
    address: Address,
    index: Index,
    pub latest: String,
}

struct Address {
    base: String,
    is_local: bool,
}

impl Releases {
    pub fn read(address: &str) -> Result<Self> {
        let address = Address::parse(address)?;
        let failed = |cause: &dyn std::fmt::Display| {
            Error::failed(format!("Could not check for updates at {}: {cause}.", address.base))
                .hint("Check the network, and `updates.address`.")
        };
        let text = address.open(INDEX, INDEX_PATIENCE, MAX_INDEX_BYTES).and_then(io::read_to_string);
        let index = Index(text.map_err(|cause| failed(&cause))?);
        let latest = index.latest().ok_or_else(|| failed(&"it lists no release"))?.into();
        Ok(Self { address, index, latest })
    }

    /// None if the release has no such file.
    pub fn link(&self, package: Package) -> Option<String> {
        let file = package.file(&self.latest);
        self.index.checksum(&file).map(|_| format!("{}/{file}", self.address.base))
    }

    /// Fails unless what it has written is what the index lists.
    pub fn download(&self, package: Package, to: &mut impl Write) -> io::Result<()> {
        let file = package.file(&self.latest);
        let mut body = self.address.open(&file, DOWNLOAD_PATIENCE, MAX_PACKAGE_BYTES)?;
        let (mut hash, mut buffer) = (Hash::new(&SHA256), vec![0; 64 << 10]);
        while let count @ 1.. = body.read(&mut buffer)? {
            hash.update(&buffer[..count]);
            to.write_all(&buffer[..count])?;
        }
        match self
            .index
            .checksum(&file)
            .is_some_and(|it| it.eq_ignore_ascii_case(&hex::encode(hash.finish())))
        {
            true => Ok(()),
            false => Err(io::Error::other("the download does not match its checksum")),
        }
    }
}

impl Address {
    /// The checksums come from there too, so they prove nothing over plain HTTP.
    fn parse(text: &str) -> Result<Self> {
        let url = Url::parse(text.trim()).ok();
        let is_local = url.as_ref().is_some_and(|url| match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        });
        let url = url
            .filter(|url| url.scheme() == "https" || (url.scheme() == "http" && is_local))
            .ok_or_else(|| {
                Error::usage(format!("`{text:.200}` is no release address."))
                    .hint("`updates.address` must begin with https://.")
            })?;
        Ok(Self { base: url.as_str().trim_end_matches(INDEX).trim_end_matches('/').into(), is_local })
    }

    fn open(&self, file: &str, patience: Duration, limit: u64) -> io::Result<impl Read + use<>> {
        let request = ureq::get(format!("{}/{file}", self.base)).config().user_agent("agentboard");
        let request = request
            .https_only(!self.is_local)
            .timeout_global(Some(patience))
            .timeout_connect(Some(INDEX_PATIENCE));
        let response = request.build().call().map_err(ureq::Error::into_io)?;
        Ok(response.into_body().into_with_config().limit(limit).reader())
    }
}
