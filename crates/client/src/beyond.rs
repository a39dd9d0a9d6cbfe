//! The routes of phones, backups and hosts.

use agentboard_model::{
    Backup, DaemonStatus, Grant, NewBackup, NewPairing, Pairing, PhoneAccess, PhoneSwitch, Result,
    host::{Collected, Greeting, Host, NewHost},
};
use reqwest::Method;

use crate::Client;

impl Client {
    pub fn phone(&self) -> Result<PhoneAccess> {
        self.get(&["phone"])
    }

    pub fn switch_phone(&self, switch: &PhoneSwitch) -> Result<PhoneAccess> {
        self.put(&["phone"], switch)
    }

    pub fn offer_pairing(&self, new: &NewPairing) -> Result<Pairing> {
        self.post(&["phone", "pairings"], new)
    }

    pub fn grant_device(&self, name: &str, grant: Grant) -> Result<PhoneAccess> {
        self.put(&["phone", "devices", name], &grant)
    }

    pub fn unpair_device(&self, name: &str) -> Result<PhoneAccess> {
        self.delete(&["phone", "devices", name])
    }

    pub fn hosts(&self) -> Result<Vec<Host>> {
        self.get(&["hosts"])
    }

    pub fn add_host(&self, name: &str, new: &NewHost) -> Result<Host> {
        self.put(&["hosts", name], new)
    }

    pub fn remove_host(&self, name: &str, force: bool) -> Result<Host> {
        self.fetch(self.request(Method::DELETE, &["hosts", name]).query(&[("force", force)]))
    }

    pub fn drain_host(&self, name: &str) -> Result<Vec<Collected>> {
        self.fetch(self.request(Method::POST, &["hosts", name, "drain"]))
    }

    /// How another machine reaches this daemon, with this client's token.
    pub fn greeting(&self) -> Result<Greeting> {
        let port = self.url.rsplit(':').next().and_then(|port| port.parse().ok()).unwrap_or_default();
        Ok(Greeting {
            version: self.get::<DaemonStatus>(&["daemon"])?.version,
            port,
            token: self.token.clone(),
        })
    }

    pub fn back_up(&self, new: &NewBackup) -> Result<Backup> {
        self.post(&["backups"], new)
    }
}
