//! Leader against Stateright on one Rust model, whose state has vectors and a set on the heap.
//! Both checkers get the same structs and the same functions.

use std::collections::BTreeSet;

use leader_core::{Deadlock, from_fn_with_serde};
use serde::{Deserialize, Serialize};
use stateright::{Model, Property};

const ACCEPTORS: u8 = 3;
/// Each proposer has one ballot, and would like its own number to be chosen.
const PROPOSERS: u8 = 3;
const QUORUM: usize = ACCEPTORS as usize / 2 + 1;
/// At most one message is on its way between each proposer and each acceptor, for each phase.
const MOST_ACTIONS: usize = PROPOSERS as usize * (1 + 2 * ACCEPTORS as usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
struct Vote {
    ballot: u8,
    value: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Message {
    Prepare { ballot: u8, to: u8 },
    Promise { ballot: u8, from: u8, last: Option<Vote> },
    Accept { vote: Vote, to: u8 },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Acceptor {
    promised: Option<u8>,
    accepted: Option<Vote>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Proposer {
    has_begun: bool,
    promises: u8,
    latest: Option<Vote>,
    votes: u8,
}

/// Single-decree Paxos, over a network that reorders messages.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct State {
    acceptors: Vec<Acceptor>,
    proposers: Vec<Proposer>,
    chosen: Vec<u8>,
    network: BTreeSet<Message>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Begin { ballot: u8 },
    Deliver(Message),
}

impl State {
    fn start() -> State {
        State {
            acceptors: vec![Acceptor::default(); ACCEPTORS.into()],
            proposers: vec![Proposer::default(); PROPOSERS.into()],
            chosen: Vec::new(),
            network: BTreeSet::new(),
        }
    }

    fn actions(&self) -> impl Iterator<Item = Action> {
        let idle = (0..PROPOSERS).filter(|&ballot| !self.proposers[usize::from(ballot)].has_begun);
        idle.map(|ballot| Action::Begin { ballot }).chain(self.network.iter().copied().map(Action::Deliver))
    }

    fn after(&self, action: Action) -> State {
        let mut next = self.clone();
        match action {
            Action::Begin { ballot } => {
                next.proposers[usize::from(ballot)].has_begun = true;
                next.network.extend((0..ACCEPTORS).map(|to| Message::Prepare { ballot, to }));
            }
            Action::Deliver(message) => {
                next.network.remove(&message);
                next.handle(message);
            }
        }
        next
    }

    fn handle(&mut self, message: Message) {
        match message {
            Message::Prepare { ballot, to } => {
                let acceptor = &mut self.acceptors[usize::from(to)];
                if acceptor.promised < Some(ballot) {
                    acceptor.promised = Some(ballot);
                    self.network.insert(Message::Promise { ballot, from: to, last: acceptor.accepted });
                }
            }
            Message::Promise { ballot, last, .. } => {
                let proposer = &mut self.proposers[usize::from(ballot)];
                if usize::from(proposer.promises) < QUORUM {
                    proposer.promises += 1;
                    proposer.latest = proposer.latest.max(last);
                    if usize::from(proposer.promises) == QUORUM {
                        let vote = Vote { ballot, value: proposer.latest.map_or(ballot, |vote| vote.value) };
                        self.network.extend((0..ACCEPTORS).map(|to| Message::Accept { vote, to }));
                    }
                }
            }
            Message::Accept { vote, to } => {
                let acceptor = &mut self.acceptors[usize::from(to)];
                if acceptor.promised <= Some(vote.ballot) {
                    *acceptor = Acceptor { promised: Some(vote.ballot), accepted: Some(vote) };
                    let votes = &mut self.proposers[usize::from(vote.ballot)].votes;
                    *votes += 1;
                    if usize::from(*votes) == QUORUM {
                        self.chosen.push(vote.value);
                    }
                }
            }
        }
    }

    fn agrees(&self) -> bool {
        self.chosen.windows(2).all(|pair| pair[0] == pair[1])
    }
}

pub fn in_leader(threads: usize) -> u64 {
    let model = from_fn_with_serde(|m| {
        m.start(State::start());
        m.steps("act", "action", MOST_ACTIONS, |state, steps| {
            state
                .actions()
                .enumerate()
                .for_each(|(instance, action)| steps.push(instance, state.after(action)));
        });
        m.invariant("agreement", State::agrees);
    });
    let report = leader_core::Checker::new(model).deadlock(Deadlock::Off).threads(threads).run();
    report.assert_holds();
    report.states()
}

struct Paxos;

impl Model for Paxos {
    type State = State;
    type Action = Action;

    fn init_states(&self) -> Vec<State> {
        vec![State::start()]
    }

    fn actions(&self, state: &State, actions: &mut Vec<Action>) {
        actions.extend(state.actions());
    }

    fn next_state(&self, state: &State, action: Action) -> Option<State> {
        Some(state.after(action))
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("agreement", |_, state: &State| state.agrees())]
    }
}

pub fn in_stateright(depth_first: bool, threads: usize) -> u64 {
    crate::in_stateright::run(Paxos, depth_first, threads)
}
