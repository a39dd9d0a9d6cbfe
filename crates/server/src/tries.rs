//! Blocking an address that has tried too many wrong codes or tokens.

use std::{
    collections::{HashMap, HashSet},
    net::IpAddr,
    time::{Duration, Instant},
};

use agentboard_model::{Error, ErrorKind, Result, text::counted};
use parking_lot::Mutex;

const MAX_WRONG: usize = 10;
/// Since the last wrong try: for how long they count, and a block lasts.
const MEMORY: Duration = Duration::from_mins(15);

/// The digests of each address's, and the time of its last. A page that repeats its revoked token counts once.
#[derive(Default)]
pub struct Tries(Mutex<HashMap<IpAddr, (HashSet<u64>, Instant)>>);

impl Tries {
    pub fn require_unblocked(&self, address: IpAddr, now: Instant) -> Result<()> {
        let all = self.0.lock();
        let last = all.get(&address).filter(|(wrong, _)| wrong.len() >= MAX_WRONG).map(|(_, last)| *last);
        let Some(left) = last.and_then(|last| MEMORY.checked_sub(now - last)) else { return Ok(()) };
        Err(Error::new(ErrorKind::TooOften, "This address has had too many wrong tries.")
            .hint(format!("Try again in {}.", counted(left.as_secs().div_ceil(60) as usize, "minute"))))
    }

    /// Returns whether this one has blocked it.
    pub fn note_wrong(&self, address: IpAddr, secret: &str, now: Instant) -> bool {
        let mut all = self.0.lock();
        all.retain(|_, (_, last)| now - *last < MEMORY);
        let (wrong, last) = all.entry(address).or_insert((HashSet::new(), now));
        *last = now;
        wrong.insert(agentboard_os::short_digest(secret)) && wrong.len() == MAX_WRONG
    }
}

#[test]
fn ten_different_wrong_tries_block_one_address_for_a_while() {
    let (tries, now, [one, other]) =
        (Tries::default(), Instant::now(), [[10, 0, 0, 1], [10, 0, 0, 2]].map(IpAddr::from));
    assert!((0..50).all(|_| !tries.note_wrong(one, "revoked", now)));
    assert_eq!((1..=9).position(|guess| tries.note_wrong(one, &guess.to_string(), now)), Some(8));
    let is_blocked =
        |address, minutes| tries.require_unblocked(address, now + Duration::from_mins(minutes)).is_err();
    assert_eq!([is_blocked(one, 14), is_blocked(one, 16), is_blocked(other, 0)], [true, false, false]);
}
