//! What depends on the operating system: spawning, environment, locks, sockets and private files.

pub mod command;
pub mod environment;
pub mod files;
pub mod lock;
pub mod log;
pub mod login;
pub mod process;
pub mod shim;
pub mod signals;
pub mod socket;
pub mod tty;

use sha2::{Digest, Sha256};

/// Random bytes from the system, in hexadecimal.
pub fn random_hex(bytes: usize) -> String {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random).expect("the system has a source of randomness");
    hex::encode(random)
}

/// SHA-256, in hexadecimal.
pub fn digest(data: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(data))
}

/// The first eight bytes of [`digest`].
pub fn short_digest(data: impl AsRef<[u8]>) -> u64 {
    u64::from_be_bytes(*Sha256::digest(data).first_chunk().expect("a digest has 32 bytes"))
}
