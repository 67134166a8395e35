//! The store alone: states a second from a kernel that does almost nothing but scatter them.

mod support;

use std::sync::Arc;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use leader_core::description::{Description, Rule};
use leader_core::kernel::{Job, Kernel, Lanes, Origin, Outcome, Tasks};
use leader_core::{Checker, Compiled};

const NUMBER_BITS: usize = 22;
const SUCCESSORS: u64 = 4;

/// Steps from each number to a few far-off ones. A state is a number, cut into `words` pieces.
struct Scatter {
    words: usize,
}

impl Scatter {
    fn piece_bits(&self) -> usize {
        NUMBER_BITS.div_ceil(self.words)
    }

    /// Each piece fills its word, so that only interning can make a key of a wide state.
    fn write(&self, number: u64, state: &mut [u64]) {
        let bits = self.piece_bits();
        for (index, word) in state.iter_mut().enumerate() {
            let piece = number >> (index * bits) & ((1 << bits) - 1);
            *word = if self.words == 1 {
                piece
            } else {
                piece.wrapping_mul(0x9e37_79b9_7f4a_7c15) << bits | piece
            };
        }
    }

    fn read(&self, state: &[u64]) -> u64 {
        let bits = self.piece_bits();
        state.iter().rev().fold(0, |number, word| number << bits | word & ((1 << bits) - 1))
    }
}

impl Kernel for Scatter {
    fn run(&self, job: Job<'_>) -> Outcome {
        let start = job.tasks.has(Tasks::START).then_some(0);
        let parents = start.into_iter().chain(job.states.chunks(self.words).map(|state| self.read(state)));
        let mut count = 0;
        for (lane, number) in parents.enumerate() {
            for choice in 0..SUCCESSORS {
                if count == job.origins.len() {
                    job.sink.successors(&mut job.successors[..count * self.words], job.origins);
                    count = 0;
                }
                let next = (number * SUCCESSORS + choice) % (1 << NUMBER_BITS);
                self.write(next, &mut job.successors[count * self.words..][..self.words]);
                job.origins[count] = Origin::new(lane, 0, 0);
                count += 1;
            }
        }
        job.sink.successors(&mut job.successors[..count * self.words], &job.origins[..count]);
        Outcome { enabled: Lanes::MAX, moved: Lanes::MAX, fault: None }
    }
}

fn store(criterion: &mut Criterion) {
    let mut group = support::group(criterion, "store");
    group.throughput(Throughput::Elements(1 << NUMBER_BITS));
    for words in [1, 2, 11] {
        let (starts, rules) = (vec![Rule::default()], vec![Rule::default()]);
        let description = Arc::new(Description { words, starts, rules, ..Description::default() });
        let kernel = Scatter { words };
        let checker = Checker::new(Compiled::new(&kernel, description));
        group.bench_function(format!("{words} words"), |bencher| {
            bencher.iter(|| assert_eq!(checker.run().states(), 1 << NUMBER_BITS));
        });
    }
}

criterion_group!(benches, store);
criterion_main!(benches);
