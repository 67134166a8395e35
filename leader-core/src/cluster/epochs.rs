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

use super::message::StateBlock;
use super::router::Outboxes;
use super::session::Session;
use crate::Limit;
use crate::budget::Budget;
use crate::engine::Counts;
use crate::explicit::{Level, Peers, Search, Share};
use crate::store::{MAX_ADD, batch_size};

/// The most epochs that a process sends before it takes in the first of them.
pub const WINDOW: usize = 4;

/// What a process says of itself at the end of an epoch.
#[derive(Serialize, Deserialize)]
struct Status {
    more: bool,
    failed: bool,
    share: Share,
}

impl Peers for Session {
    type Router = Outboxes;

    const HOLDS_EVERY_STATE: bool = false;

    fn router(&self, words: usize, budget: &Budget) -> Outboxes {
        Outboxes::new(words, self.process, self.processes(), budget)
    }

    fn combine<T: Serialize + DeserializeOwned>(&mut self, own: T, join: fn(T, T) -> T) -> Result<T, Limit> {
        Ok(self.gather(&own)?.into_iter().reduce(join).unwrap_or(own))
    }

    fn expand(search: &mut Search<Session>, level: &mut Level) -> Result<(), Limit> {
        let (mut more, mut under_way) = (true, 0);
        loop {
            if under_way == 0 || more && under_way < WINDOW {
                more = more && search.advance(level)?;
                if search.workers.iter().any(|worker| worker.router.overflowed) && !level.failed.load(Relaxed)
                {
                    return Err(Limit::Memory);
                }
                let status =
                    Status { more, failed: level.failed.load(Relaxed), share: level.share(&search.store) };
                let blocks = search.workers.iter_mut().flat_map(|worker| worker.router.blocks());
                search.peers.post(&status, blocks);
                under_way += 1;
            } else if take_in(search, level)? {
                under_way -= 1;
            } else {
                return Ok(());
            }
        }
    }

    fn conclude(&mut self, mut counts: Counts, limit: Option<Limit>) -> (Counts, Option<Limit>) {
        // All reach the depth limit together, so it must not disturb those still on their way.
        let all_counts = self.finish(Some(counts.clone()), limit.filter(|&limit| limit != Limit::Depth));
        counts = all_counts.into_iter().reduce(add_up).unwrap_or(counts);
        (counts, self.abort.as_ref().map(|abort| abort.limit).or(limit))
    }
}

fn add_up(mut sum: Counts, counts: Counts) -> Counts {
    sum.firings.iter_mut().zip(counts.firings).for_each(|(sum, count)| *sum += count);
    sum.ever_true.iter_mut().zip(counts.ever_true).for_each(|(anywhere, here)| *anywhere |= here);
    Counts { states: sum.states + counts.states, depth: sum.depth.max(counts.depth), ..sum }
}

/// Takes in the oldest epoch that is under way, and returns whether the level has more.
fn take_in(search: &mut Search<Session>, level: &mut Level) -> Result<bool, Limit> {
    let round = search.peers.collect::<Status>()?;
    let others = round.notes.iter().enumerate().filter(|&(process, _)| process != search.peers.process);
    level.elsewhere = others.map(|(_, status)| status.share).fold(Share::default(), Share::join);
    *level.failed.get_mut() |= round.notes.iter().any(|status| status.failed);
    if !level.failed.load(Relaxed) {
        store(search, &round.blocks)?;
    }
    Ok(round.notes.iter().any(|status| status.more))
}

fn store(search: &mut Search<Session>, blocks: &[StateBlock]) -> Result<(), Limit> {
    let (context, words) = (search.context, search.context.words());
    let threads = search.ensure_workers(blocks.iter().map(|block| block.0.len() / words).sum())?;
    let pieces = blocks.iter().flat_map(|block| block.0.chunks(batch_size(words, MAX_ADD) * words));
    let pieces = Mutex::new(pieces.peekable());
    let pieces = || pieces.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || pieces().next();
    while pieces().peek().is_some() {
        let store = &search.store;
        context.pool.for_each(&mut search.workers[..threads], |worker| {
            while !worker.writer.is_blocked()
                && let Some(states) = next()
            {
                assert!(worker.writer.add(store, states), "a writer that is not blocked has room");
            }
            worker.writer.flush(store);
        });
        search.make_room(threads)?;
    }
    Ok(())
}
