//! The routes of phones and backups.

use agentboard_model::{Backup, Grant, NewBackup, NewPairing, Pairing, PhoneAccess, PhoneSwitch, Result};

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

    pub fn back_up(&self, new: &NewBackup) -> Result<Backup> {
        self.post(&["backups"], new)
    }
}
