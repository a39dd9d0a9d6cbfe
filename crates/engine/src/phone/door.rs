//! Where phones reach us: one address of this machine, a port, and a certificate that is made here.

use std::{
    fs, io,
    net::{IpAddr, TcpListener},
    sync::Arc,
    time::Duration,
};

use agentboard_config::HostName;
use agentboard_model::{Context, Error, Network, NetworkAddress, Result, text::listed};
use agentboard_os::{digest, files};
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair};
use url::Host;

use crate::Machine;

const USUAL_PORT: u16 = 4281;
/// Apple's systems refuse a certificate that lasts more than 825 days.
const CERTIFICATE_LIFE: Duration = Duration::from_hours(800 * 24);
const RENEWAL: Duration = Duration::from_hours(700 * 24);
/// Those of containers and virtual machines lead to no phone.
const VIRTUAL_INTERFACES: [&str; 7] = ["docker", "br-", "veth", "virbr", "podman", "vmnet", "lxdbr"];

pub struct Door {
    pub host: HostName,
    pub port: u16,
    pub url: String,
    pub listener: Arc<TcpListener>,
    /// Both in DER.
    pub certificate: Vec<u8>,
    pub key: Vec<u8>,
}

impl Door {
    pub(super) async fn open(
        machine: &Machine,
        host: HostName,
        last_port: Option<u16>,
        present: Option<Arc<Self>>,
    ) -> Result<Arc<Self>> {
        let (address, set) =
            (own_address(&host).await?, machine.settings().phone.port.filter(|port| *port > 0));
        let is_there = |door: &Arc<Self>| {
            door.listener
                .local_addr()
                .is_ok_and(|it| it.ip() == address && set.is_none_or(|port| port == it.port()))
        };
        let listener = match present.filter(is_there) {
            Some(door) if door.host == host => return Ok(door),
            Some(door) => door.listener.clone(),
            None => {
                let ports = set.map_or(vec![last_port.unwrap_or(USUAL_PORT), 0], |port| vec![port]);
                let addresses =
                    Vec::from_iter(ports.into_iter().map(|port| std::net::SocketAddr::new(address, port)));
                let bound = TcpListener::bind(&addresses[..]).context(format!("listen at {}", addresses[0]));
                bound
                    .map_err(|error| error.hint("Set another `phone.port`, or choose another address."))?
                    .into()
            }
        };
        let port = listener.local_addr().context("read the address for phones")?.port();
        let (certificate, key) = certificate(machine, &host).context("make a certificate")?;
        let url = if port == 443 { format!("https://{host}") } else { format!("https://{host}:{port}") };
        Ok(Arc::new(Self { url, host, port, listener, certificate, key }))
    }

    /// As browsers show it.
    pub fn fingerprint(&self) -> String {
        let digits = digest(&self.certificate).to_uppercase();
        Vec::from_iter((0..digits.len()).step_by(2).map(|at| &digits[at..at + 2])).join(":")
    }
}

/// Never a public one.
pub fn addresses() -> Vec<NetworkAddress> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let real = interfaces.filter(|it| !VIRTUAL_INTERFACES.iter().any(|start| it.name.starts_with(start)));
    let address = |address: IpAddr| {
        Some(NetworkAddress { network: network_of(address)?, address: address.to_string() })
    };
    let mut all = Vec::from_iter(real.filter_map(|interface| address(interface.ip())));
    all.sort_by_key(|it| it.network);
    all
}

pub fn usual_address() -> Result<HostName> {
    addresses().first().and_then(|first| first.address.parse().ok()).ok_or_else(|| {
        Error::refused("This machine is on no local network or tailnet.")
            .hint("Join one, or name an address.")
    })
}

fn network_of(address: IpAddr) -> Option<Network> {
    match address {
        IpAddr::V4(address) if address.is_private() => Some(Network::Local),
        IpAddr::V4(address) if matches!(address.octets(), [100, 64..128, ..]) => Some(Network::Tailnet),
        _ => None,
    }
}

/// The one at which to listen for that name.
async fn own_address(HostName(host): &HostName) -> Result<IpAddr> {
    let meant: Vec<IpAddr> = match host {
        Host::Ipv4(address) => vec![(*address).into()],
        Host::Ipv6(address) => vec![(*address).into()],
        Host::Domain(name) => tokio::net::lookup_host((name.as_str(), 0))
            .await
            .into_iter()
            .flatten()
            .map(|it| it.ip())
            .collect(),
    };
    let own =
        Vec::from_iter(if_addrs::get_if_addrs().unwrap_or_default().iter().map(if_addrs::Interface::ip));
    let mut ours = Vec::from_iter(meant.into_iter().filter(|it| own.contains(it) || it.is_loopback()));
    ours.sort_by_key(|address| (address.is_loopback(), address.is_ipv6()));
    // To itself, a machine's own name often means loopback.
    let is_own_name = matches!(host, Host::Domain(name) if name != "localhost");
    let on_network = || addresses().first()?.address.parse().ok();
    match ours.first() {
        Some(first) if first.is_loopback() && is_own_name => Ok(on_network().unwrap_or(*first)),
        Some(first) => Ok(*first),
        None => {
            let others = Vec::from_iter(addresses().into_iter().map(|it| it.address));
            let hint = if others.is_empty() {
                "It is on no network.".into()
            } else {
                format!("It has {}.", listed(&others))
            };
            Err(Error::refused(format!("{host} is not an address of this machine.")).hint(hint))
        }
    }
}

/// The same one each time, so that a phone has to accept it only once.
fn certificate(machine: &Machine, host: &HostName) -> io::Result<(Vec<u8>, Vec<u8>)> {
    let name = host.to_string().trim_matches(['[', ']']).to_owned();
    let [certificate, key] = ["crt", "key"]
        .map(|kind| machine.home.certificates().join(format!("{}.{kind}", name.replace(':', "-"))));
    let is_fresh = certificate
        .metadata()
        .and_then(|it| it.modified())
        .is_ok_and(|made| made.elapsed().unwrap_or_default() < RENEWAL);
    if !is_fresh || !key.exists() {
        let pair = KeyPair::generate().map_err(io::Error::other)?;
        let mut wanted = CertificateParams::new([name]).map_err(io::Error::other)?;
        wanted.distinguished_name.push(DnType::CommonName, "agentboard");
        wanted.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
        // A phone's clock may be behind.
        wanted.not_before = (std::time::SystemTime::now() - Duration::from_hours(24)).into();
        wanted.not_after = wanted.not_before + CERTIFICATE_LIFE;
        files::create_private_dir(&machine.home.certificates())?;
        let _ = fs::remove_file(&certificate);
        files::write_private(&key, pair.serialize_der())?;
        files::write_private(&certificate, wanted.self_signed(&pair).map_err(io::Error::other)?.der())?;
    }
    Ok((fs::read(certificate)?, fs::read(key)?))
}

#[test]
fn only_private_and_tailnet_addresses_are_offered() {
    let networks = ["192.168.1.9", "100.101.2.3", "100.128.0.1", "8.8.8.8", "127.0.0.1"]
        .map(|it| network_of(it.parse().unwrap()));
    assert_eq!(networks, [Some(Network::Local), Some(Network::Tailnet), None, None, None]);
}
