//! A level as processes share it.
//!
//! It takes several epochs, each a round in which a process sends the successors that it has
//! collected for the others. Its last epoch is the first in which none says that it has more. A
//! process with more knows that this is not the last, so it goes on without waiting for the round,
//! though only so far: that bounds what is under way.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::letter::Parcel;
use super::router::Sorter;
use super::session::Session;
use crate::Limit;
use crate::search::{Level, Search, Share, Tally, Team};
use crate::store::{MAX_ADD, batch_size};

/// The most epochs that a process sends before it takes in the first of them.
const WINDOW: usize = 4;

/// What a process says of itself at the end of an epoch.
#[derive(Serialize, Deserialize)]
struct Status {
    more: bool,
    failed: bool,
    share: Share,
}

impl Team for Session {
    type Router = Sorter;

    const HOLDS_EVERY_STATE: bool = false;

    fn router(&self, words: usize) -> Sorter {
        Sorter::new(words, self.process, self.processes())
    }

    fn combine<T: Serialize + DeserializeOwned>(&mut self, own: T, join: fn(T, T) -> T) -> Result<T, Limit> {
        Ok(self.gather(&own)?.into_iter().reduce(join).unwrap_or(own))
    }

    fn expand(search: &mut Search<Session>, level: &mut Level) -> Result<(), Limit> {
        let (mut more, mut under_way) = (true, 0);
        loop {
            if under_way == 0 || more && under_way < WINDOW {
                more = more && search.advance(level)?;
                let status =
                    Status { more, failed: level.failed.load(Relaxed), share: level.share(&search.store) };
                let parcels = search.workers.iter_mut().flat_map(|worker| worker.router.parcels());
                search.team.post(&status, parcels);
                under_way += 1;
            } else if take_in(search, level)? {
                under_way -= 1;
            } else {
                return Ok(());
            }
        }
    }

    fn conclude(&mut self, mut tally: Tally, limit: Option<Limit>) -> (Tally, Option<Limit>) {
        // All reach the depth limit together, so it must not disturb those still on their way.
        let tallies = self.part(Some(tally.clone()), limit.filter(|&limit| limit != Limit::Depth));
        tally = tallies.into_iter().reduce(add_up).unwrap_or(tally);
        (tally, self.trouble.as_ref().map(|trouble| trouble.limit).or(limit))
    }
}

fn add_up(mut sum: Tally, tally: Tally) -> Tally {
    sum.firings.iter_mut().zip(tally.firings).for_each(|(sum, count)| *sum += count);
    sum.ever_true.iter_mut().zip(tally.ever_true).for_each(|(anywhere, here)| *anywhere |= here);
    Tally { states: sum.states + tally.states, depth: sum.depth.max(tally.depth), ..sum }
}

/// Takes in the oldest epoch that is under way, and returns whether the level has more.
fn take_in(search: &mut Search<Session>, level: &mut Level) -> Result<bool, Limit> {
    let round = search.team.collect::<Status>()?;
    let others = round.notes.iter().enumerate().filter(|&(process, _)| process != search.team.process);
    level.elsewhere = others.map(|(_, status)| status.share).fold(Share::default(), Share::join);
    *level.failed.get_mut() |= round.notes.iter().any(|status| status.failed);
    if !level.failed.load(Relaxed) {
        store(search, &round.parcels)?;
    }
    Ok(round.notes.iter().any(|status| status.more))
}

fn store(search: &mut Search<Session>, parcels: &[Parcel]) -> Result<(), Limit> {
    let (context, words) = (search.context, search.context.words());
    let threads = search.hire(parcels.iter().map(|parcel| parcel.0.len() / words).sum())?;
    let pieces = parcels.iter().flat_map(|parcel| parcel.0.chunks(batch_size(words, MAX_ADD) * words));
    let pieces = Mutex::new(pieces.peekable());
    let pieces = || pieces.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || pieces().next();
    while pieces().peek().is_some() {
        let store = &search.store;
        context.crew.each(&mut search.workers[..threads], |worker| {
            while !worker.writer.is_blocked()
                && let Some(states) = next()
            {
                worker.writer.add(store, states, None);
            }
            worker.writer.flush(store);
        });
        search.make_room(threads)?;
    }
    Ok(())
}
