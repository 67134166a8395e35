//! Changing to another codec, when keys grow too long or a better plan shows itself.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::codec::{Codec, Encoder, Plan, Sample, StateBatch};
use super::log::Log;
use super::{KEYS_PER_THREAD, MAX_ADD, Store, batch_size};
use crate::Limit;
use crate::pool::{Queue, ThreadPool};

const MAX_SAMPLE: usize = 2048;
/// A sample may have a batch of states for each so many bytes of the budget.
const SAMPLE_SHARE: u64 = 128 << 20;
/// A plan whose parts all have fewer values than this is good enough.
const FEW_VALUES: usize = 256;

/// One thread's share of a change of codec.
#[derive(Default)]
struct Recoder {
    batch: StateBatch,
    encoder: Encoder,
}

impl Store {
    /// Changes to a plan with fewer parts in the key, as `states` do not fit the present one. The
    /// table must be rebuilt afterwards.
    pub(super) fn shorten_keys(&mut self, states: &[u64], pool: ThreadPool) -> Result<(), Limit> {
        let sample = self.sample(states);
        self.planner.rule_out(&self.codec.plan);
        self.recode(self.planner.plan(&sample), &sample, pool)
    }

    /// Changes to a better plan, if there is one that is worth it. The table must be rebuilt
    /// afterwards.
    pub(super) fn review_plan(&mut self, pool: ThreadPool) -> Result<(), Limit> {
        if self.codec.most_values() < FEW_VALUES {
            return Ok(());
        }
        let sample = self.sample(&[]);
        let plan = self.planner.plan(&sample);
        // A change costs more as the store grows.
        let least_gain = if self.len() < 1 << 17 { 1.05 } else { 1.3 };
        if sample.cost(&self.codec.plan) > least_gain * sample.cost(&plan) {
            self.recode(plan, &sample, pool)?;
        }
        Ok(())
    }

    /// Studies some of the stored states, and some of `more`.
    fn sample(&self, more: &[u64]) -> Sample {
        let words = self.codec.words;
        // A sample of wide states is briefly held twice, which a small budget cannot afford.
        let batches = (self.budget.limit() / SAMPLE_SHARE).clamp(2, 8) as usize;
        let most = batches * batch_size(words, MAX_SAMPLE);
        let (first, held) = (self.log.forgotten(), self.len() - self.log.forgotten());
        let size = (self.len() / 8).clamp(256, MAX_SAMPLE).min(most).min(held);
        let mut batch = StateBatch::default();
        self.pick((0..size).map(|index| first + index * (held / size)), &mut batch);
        Sample::new(words, [batch.states(), &more[..more.len().min(64 * words)]].concat())
    }

    fn recode(&mut self, mut plan: Plan, sample: &Sample, pool: ThreadPool) -> Result<(), Limit> {
        self.restore_log(self.budget.clone().stop())?;
        self.reservation.resize(self.log.bytes() + self.log.bytes_of(self.len()))?;
        loop {
            if let Some(recoded) = self.try_recode(plan.clone(), pool)? {
                (self.codec, self.log) = recoded;
                return Ok(());
            }
            self.planner.rule_out(&plan);
            plan = self.planner.plan(sample);
        }
    }

    fn read_with_links(&self, positions: Range<usize>, batch: &mut StateBatch) {
        self.log.read_with_links(positions, &mut batch.keys);
        self.codec.decode(batch);
    }

    /// The codec and the log for `plan`, unless its keys would be too long. Threads encode the
    /// stored states until one meets a misfit, as they do in the search.
    fn try_recode(&self, plan: Plan, pool: ThreadPool) -> Result<Option<(Codec, Log)>, Limit> {
        let (mut codec, log) =
            (Codec::new(self.codec.words, plan, &self.budget)?, Log::new(self.len(), self.has_links())?);
        let queue = Queue::new(0..self.len(), batch_size(codec.words, MAX_ADD / 4));
        let mut recoders = Vec::new();
        while queue.position() < self.len() {
            // Misfits come thick and fast at first, so threads join as the work goes on.
            recoders.resize_with(pool.size(queue.position() / KEYS_PER_THREAD), Recoder::default);
            let misfits: Mutex<Vec<Range<usize>>> = Mutex::default();
            let lock = || misfits.lock().unwrap_or_else(PoisonError::into_inner);
            pool.for_each(&mut recoders, |Recoder { batch, encoder }| {
                while let Some(positions) =
                    { lock().is_empty() && self.budget.interrupted().is_ok() }.then(|| queue.take()).flatten()
                {
                    self.read_with_links(positions.clone(), batch);
                    match codec.encode(batch.states(), None, encoder) {
                        Ok(()) => log.write_with_links(positions, &encoder.keys),
                        Err(_) => lock().push(positions),
                    }
                }
            });
            let Recoder { batch, encoder } = &mut recoders[0];
            for positions in lock().drain(..) {
                self.read_with_links(positions.clone(), batch);
                if codec.admit(batch.states(), encoder)?.is_err() {
                    return Ok(None);
                }
                log.write_with_links(positions, &encoder.keys);
            }
            self.budget.interrupted()?;
            codec.settle(&self.budget)?;
        }
        Ok(Some((codec, log)))
    }
}
