//! The prices in use: those shipped, under any that were fetched, under the user's own.

use std::{fs, time::Duration};

use agentboard_model::{
    Change, Context, Error, ErrorKind, Result, Time,
    calendar::{Calendar, Period},
    usage::Prices,
};
use agentboard_os::files;
use tokio::task::block_in_place;

use super::Ledger;
use crate::events::sleep_until;

const PATIENCE: Duration = Duration::from_secs(60);
const MAX_LIST_BYTES: u64 = 64 << 20;
const RETRY: Duration = Duration::from_secs(3600);

impl Ledger {
    pub fn prices(&self) -> Prices {
        self.apply_prices();
        self.book().prices.clone()
    }

    /// The request says nothing about the user.
    pub async fn refresh_prices(&self) -> Result<Prices> {
        let url = &self.machine.settings().prices.url;
        let failed = |cause: &dyn std::fmt::Display| {
            Error::new(ErrorKind::Unavailable, format!("Could not fetch prices from {url}: {cause}."))
                .hint("The earlier ones stay in use.")
        };
        let fetch = || {
            let mut response = ureq::get(url).config().timeout_global(Some(PATIENCE)).build().call()?;
            response.body_mut().with_config().limit(MAX_LIST_BYTES).read_to_string()
        };
        let list = block_in_place(fetch).map_err(|cause| failed(&cause))?;
        let fetched = Prices::from_list(&list, Time::now().local_date())
            .ok_or_else(|| failed(&"it is no list of prices"))?;
        let (path, json) = (self.machine.home.prices(), serde_json::to_vec(&fetched).unwrap_or_default());
        files::write_private(&path, json).context(format!("write {}", path.display()))?;
        let prices = self.prices();
        self.events.announce(Change::Settings).await;
        Ok(prices)
    }

    /// Takes up changed settings, and fetches prices once a day if they ask for that.
    pub(crate) async fn keep_prices_fresh(self) {
        let (mut listener, mut not_before) = (self.events.listen(), Time::default());
        loop {
            if self.apply_prices() {
                self.events.announce(Change::Settings).await;
            }
            let now = Time::now();
            let is_fresh = self.fetched().is_some_and(|fetched| fetched.date == now.local_date());
            let due = if is_fresh { Calendar::local().around(Period::Day, now).1 } else { not_before };
            tokio::select! {
                () = listener.until(|change| *change == Change::Settings) => {}
                () = sleep_until(self.machine.settings().prices.refresh.then_some(due)) => {
                    not_before = Time::now() + RETRY;
                    let _ = self.refresh_prices().await.inspect_err(|error| tracing::warn!("{error}"));
                }
            }
        }
    }

    /// Returns whether they have changed.
    pub(super) fn apply_prices(&self) -> bool {
        let mut prices = Prices::shipped();
        if let Some(fetched) = self.fetched().filter(|fetched| fetched.date >= prices.date) {
            prices.date = fetched.date;
            prices.models.extend(fetched.models);
        }
        prices.models.extend(
            self.machine.settings().prices.models.clone().into_iter().filter(|(_, price)| price.is_valid()),
        );
        let has_changed = self.book().prices != prices;
        if has_changed {
            self.book.write().prices = prices;
        }
        has_changed
    }

    fn fetched(&self) -> Option<Prices> {
        serde_json::from_slice(&fs::read(self.machine.home.prices()).ok()?).ok()
    }
}
