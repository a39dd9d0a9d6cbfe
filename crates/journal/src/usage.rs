//! The book of usage, and the states of accounts.

use agentboard_model::{
    AccountState, Change, Result,
    usage::{Book, Log, Owner, Sheet},
};
use sqlx::query;

use crate::{Batch, Journal};

impl Batch {
    /// Also announces it.
    pub fn account(&mut self, state: &AccountState) -> &mut Self {
        let sql = "INSERT INTO accounts (id, data) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET data = excluded.data";
        self.push(query(sql).bind(state.id.clone()), state).announce(Change::Accounts)
    }

    pub fn usage_log(&mut self, number: usize, log: &Log) -> &mut Self {
        let sql = "INSERT INTO usage_logs (number, data) VALUES ($1, $2) \
                   ON CONFLICT (number) DO UPDATE SET data = excluded.data";
        self.push(query(sql).bind(number as i64), log)
    }

    pub fn usage_sheet(&mut self, sheet: &Sheet) -> &mut Self {
        let sql = "INSERT INTO usage_sheets (place, data) VALUES ($1, $2) \
                   ON CONFLICT (place) DO UPDATE SET data = excluded.data";
        self.push(query(sql).bind(place(sheet)), sheet)
    }

    pub fn usage_owner(&mut self, owner: &Owner) -> &mut Self {
        let sql = "INSERT INTO usage_owners (conversation, data) VALUES ($1, $2) \
                   ON CONFLICT (conversation) DO UPDATE SET data = excluded.data";
        self.push(query(sql).bind(owner.conversation.clone()), owner)
    }
}

impl Journal {
    pub async fn accounts(&self) -> Result<Vec<AccountState>> {
        self.select("SELECT data FROM accounts", &[]).await
    }

    /// Without prices.
    pub async fn book(&self) -> Result<Book> {
        let (mut book, mut after) = (Book::default(), -1);
        for log in self.select("SELECT data FROM usage_logs ORDER BY number", &[]).await? {
            book.place(log);
        }
        for owner in self.select("SELECT data FROM usage_owners", &[]).await? {
            book.own(owner);
        }
        loop {
            let sql = "SELECT data FROM usage_sheets WHERE place > $1 ORDER BY place LIMIT 200";
            let sheets: Vec<Sheet> = self.records(query(sql).bind(after)).await?;
            let Some(last) = sheets.last() else { break };
            after = place(last);
            sheets.into_iter().for_each(|sheet| book.restore(sheet));
        }
        book.take_unsaved();
        Ok(book)
    }
}

fn place(sheet: &Sheet) -> i64 {
    ((sheet.log as i64) << 32) + sheet.number as i64
}
