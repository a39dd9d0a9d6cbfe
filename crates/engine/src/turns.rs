//! One lock per key, so that work on one task or session happens in order while others go on.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use tokio::sync::{Mutex, OwnedMutexGuard};

pub type Turn = OwnedMutexGuard<()>;

#[derive(Clone, Default)]
pub struct Turns(Arc<parking_lot::Mutex<HashMap<String, Weak<Mutex<()>>>>>);

impl Turns {
    pub async fn take(&self, key: impl ToString) -> Turn {
        let lock = {
            let mut locks = self.0.lock();
            locks.retain(|_, lock| lock.strong_count() > 0);
            let key = key.to_string();
            let lock = locks.get(&key).and_then(Weak::upgrade).unwrap_or_default();
            locks.insert(key, Arc::downgrade(&lock));
            lock
        };
        lock.lock_owned().await
    }
}
