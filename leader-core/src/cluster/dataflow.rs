//! The dataflow: two inputs, each exchanged by address. An epoch of the first is a round, and
//! timely's frontier says when all of a round has arrived.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use timely::communication::Allocator;
use timely::container::CapacityContainerBuilder;
use timely::dataflow::InputHandle;
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::generic::Operator;
use timely::worker::{Config, ProgressMode, Worker};

use super::message::{FinalMessage, Message, Signal};

/// Takes items, each with the process that it is for.
type Input<T> = InputHandle<u64, CapacityContainerBuilder<Vec<(usize, T)>>>;

pub struct Dataflow {
    /// Closed by the final message, so that nobody waits for a round that will not come.
    rounds: Option<Input<Message>>,
    signals: Input<Signal>,
    worker: Worker,
}

impl Dataflow {
    pub fn new(
        allocator: Allocator,
        on_round: impl Fn(Vec<Message>) + 'static,
        on_final: impl Fn(FinalMessage) + 'static,
    ) -> Dataflow {
        // The search needs the cores, and it needs to hear of a round's end soon.
        let config = Config::default().idle_spin(Duration::ZERO).progress_mode(ProgressMode::Eager);
        // A worker with no clock never sleeps.
        let mut worker = Worker::new(config, allocator, Some(Instant::now()));
        let (mut rounds, mut signals) = (Input::new(), Input::new());
        worker.dataflow(|scope| {
            signals.to_stream(scope).sink(Exchange::new(address), "Signals", move |(input, _)| {
                input.for_each(|_, signals| {
                    for (_, signal) in signals.drain(..) {
                        if let Signal::FinalMessage(last) = signal {
                            on_final(last);
                        }
                    }
                });
            });
            let mut open = BTreeMap::<u64, Vec<Message>>::new();
            rounds.to_stream(scope).sink(Exchange::new(address), "Rounds", move |(input, frontier)| {
                input.for_each(|epoch, messages| {
                    open.entry(*epoch.stamp().expect_singleton())
                        .or_default()
                        .extend(messages.drain(..).map(|(_, message)| message));
                });
                while let Some(round) = open.first_entry().filter(|round| !frontier.less_equal(round.key())) {
                    on_round(round.remove());
                }
            });
        });
        Dataflow { rounds: Some(rounds), signals, worker }
    }

    pub fn post(&mut self, messages: Vec<(usize, Message)>) {
        if let Some(rounds) = &mut self.rounds {
            send(rounds, messages);
        }
    }

    /// Sends a signal to every process, this one included.
    pub fn broadcast(&mut self, signal: &Signal) {
        send(&mut self.signals, (0..self.worker.peers()).map(|to| (to, signal.clone())).collect());
        if let Signal::FinalMessage(_) = signal {
            self.rounds = None;
        }
    }

    /// Delivers what has arrived, or else sleeps until something does or the thread is unparked.
    pub fn step(&mut self, longest: Duration) {
        self.worker.step_or_park(Some(longest));
    }
}

fn address<T>(&(to, _): &(usize, T)) -> u64 {
    to as u64
}

/// Sends the whole of an epoch.
fn send<T: Clone + 'static>(input: &mut Input<T>, mut items: Vec<(usize, T)>) {
    input.send_batch(&mut items);
    input.advance_to(input.time() + 1);
}
