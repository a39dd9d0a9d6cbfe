//! Finding room for a run: in the queue, its group and its batch, and on an account.

use super::{Limit, Slots, Verdict, Waiting};
use crate::{Account, Error, Time, Trouble, text::listed};

impl Slots {
    /// Takes the room, if there is any.
    pub(super) fn seat(&mut self, run: &Waiting) -> Verdict {
        if let Some(host) = &run.host {
            return self.place(run, host);
        }
        let chosen = match self.choose(run) {
            Ok(chosen) => chosen,
            Err(verdict) => return self.overflow(run).unwrap_or(verdict),
        };
        self.overall.taken += 1;
        self.take_shares(run);
        self.checkouts.extend(run.checkout.clone().map(|checkout| (checkout, run.task.clone())));
        let account = &mut self.accounts[chosen];
        account.running += 1;
        Verdict::Start { agent: account.agent.clone(), account: account.id.clone() }
    }

    fn place(&mut self, run: &Waiting, name: &str) -> Verdict {
        let full_share = self.full_share(run);
        let Some((host, taken)) = self.hosts.iter_mut().find(|(host, _)| host.name == name) else {
            return Verdict::Flag(format!(
                "It is to run on {name}, which is no host. Add that; or run `agentboard task edit {} --host ''`, and retry it.",
                run.task
            ));
        };
        if !host.linked {
            return Verdict::Held(
                host.trouble.clone().unwrap_or(Error::refused(format!("Linking to {name}."))),
            );
        } else if let Some(verdict) =
            full_share.or((*taken >= host.parallel && !run.at_once).then(|| no_slot(name, host.parallel)))
        {
            return verdict;
        }
        *taken += 1;
        self.take_shares(run);
        Verdict::Place(name.into())
    }

    /// To the host with the most room.
    fn overflow(&mut self, run: &Waiting) -> Option<Verdict> {
        let agent = run.overflows_as.as_ref()?;
        let willing =
            self.hosts.iter().filter(|(host, _)| host.overflow && host.linked && host.agents.contains(agent));
        let name =
            willing.rev().max_by_key(|(host, taken)| host.parallel.saturating_sub(*taken))?.0.name.clone();
        Some(self.place(run, &name)).filter(|verdict| verdict.reason().is_none())
    }

    fn full_share(&self, run: &Waiting) -> Option<Verdict> {
        let mut shares = run.shares.iter().filter_map(|share| Some((share, self.shares.get(share)?)));
        let (what, limit) = shares.find(|(_, limit)| limit.taken >= limit.parallel && !run.at_once)?;
        Some(no_slot(what, limit.parallel))
    }

    fn take_shares(&mut self, run: &Waiting) {
        for (_, limit) in self.shares.iter_mut().filter(|(share, _)| run.shares.contains(share)) {
            limit.taken += 1;
        }
    }

    fn choose(&self, run: &Waiting) -> Result<usize, Verdict> {
        let named = |ids: &[String]| -> Vec<(usize, &Account)> {
            self.accounts
                .iter()
                .enumerate()
                .filter(|(_, it)| ids.contains(&it.id) && it.parallel != Some(0))
                .collect()
        };
        let unparked = |ids: &Vec<String>| {
            let mut accounts = named(ids);
            accounts.retain(|(_, account)| account.returns(self.now).is_none());
            (!accounts.is_empty()).then_some(accounts)
        };
        let Some(accounts) = run.accounts.iter().find_map(unparked) else {
            let parked: Vec<&Account> = named(&run.accounts.concat()).into_iter().map(|it| it.1).collect();
            let reason = first_back(&parked, self.now).unwrap_or(NO_ACCOUNT.into());
            return Err(match parked.first().filter(|_| parked.iter().all(|it| it.is_signed_out())) {
                Some(first) => Verdict::SignIn { account: first.id.clone(), reason },
                None => Verdict::Wait(reason),
            });
        };

        let is_full = |limit: &Limit| limit.taken >= limit.parallel && !run.at_once;
        if let Some(verdict) = self
            .full_share(run)
            .or(is_full(&self.overall).then(|| no_slot("the queue", self.overall.parallel)))
        {
            return Err(verdict);
        }
        let has_seat = |(_, it): &&(usize, &Account)| {
            !it.parallel.is_some_and(|parallel| is_full(&Limit { parallel, taken: it.running }))
        };
        // An agent of which little is known counts as the best, so that it gets known.
        let best = run.scores.values().copied().fold(0.0, f64::max);
        let merit = |account: &Account| {
            let score = run.scores.get(&account.agent).copied().unwrap_or(best);
            let room = (1.0 - account.fullness()).max(0.0) / (account.running + 1) as f64;
            (room > 0.0, best - score < NOTABLY_WORSE, (room * 1e6) as u32)
        };
        let chosen = accounts.iter().filter(has_seat).rev().max_by_key(|(_, account)| merit(account));
        let reason = || match &accounts[..] {
            [(_, only)] => {
                format!(
                    "Waiting for a free slot; {} runs {} at a time.",
                    only.label,
                    only.parallel.unwrap_or(0)
                )
            }
            all => format!(
                "Waiting for a free slot on one of {}.",
                listed(&Vec::from_iter(all.iter().map(|it| &it.1.label)))
            ),
        };
        chosen.map(|(at, _)| *at).ok_or_else(|| Verdict::Wait(reason()))
    }
}

/// A smaller difference in score is taken for chance.
const NOTABLY_WORSE: f64 = 0.15;
const NO_ACCOUNT: &str =
    "Waiting for an account: each that could run it has a limit of 0, or is not on this project's list.";

/// Says which of these parked accounts returns first.
pub fn first_back(parked: &[&Account], now: Time) -> Option<String> {
    let with_trouble = parked.iter().filter_map(|account| Some((account, account.parked.as_ref()?)));
    let (account, first) = with_trouble.min_by_key(|(_, it)| (it.trouble == Trouble::SignedOut, it.until))?;
    Some(match parked.len() {
        1 => first.reason.clone(),
        _ if first.trouble == Trouble::SignedOut => format!("Every account is parked. {}", first.reason),
        _ => format!(
            "Every account is parked. {} is back first, at {}.",
            account.label,
            first.until.local_clock(now)
        ),
    })
}

fn no_slot(what: &str, parallel: usize) -> Verdict {
    Verdict::Wait(format!("Waiting for a free slot; {what} runs {parallel} at a time."))
}
