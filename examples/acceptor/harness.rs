//! Real acceptors. The model plays the proposers and the network.

use std::collections::{BTreeMap, BTreeSet};

use leader_core::rules;
use leader_core::typed::Implementation;

use super::acceptor::{Acceptor, Ballot, Proposal};
use paxos::{Rule, State, Value, Vote};

rules! { pub mod paxos = "examples/acceptor/paxos.m"; }

pub struct Cell {
    acceptors: Vec<Acceptor<Value>>,
    /// The requests that have been sent.
    opened: Ballot,
    proposed: BTreeMap<Ballot, Value>,
    /// The acceptors' answers, by ballot and acceptor.
    promises: BTreeMap<(Ballot, usize), Option<Proposal<Value>>>,
    votes: BTreeSet<(Ballot, usize)>,
}

impl Cell {
    pub fn new(keeps_promises: bool) -> Cell {
        let acceptors = (0..paxos::ACCEPTORS).map(|_| Acceptor::new(keeps_promises)).collect();
        Cell {
            acceptors,
            opened: 0,
            proposed: BTreeMap::new(),
            promises: BTreeMap::new(),
            votes: BTreeSet::new(),
        }
    }
}

fn proposal(Vote { ballot, value }: Vote) -> Option<Proposal<Value>> {
    (ballot > 0).then_some(Proposal { ballot, value })
}

impl Implementation<paxos::Model> for Cell {
    fn apply(&mut self, rule: Rule) {
        match rule {
            Rule::Open => self.opened += 1,
            Rule::Propose { b, v } => drop(self.proposed.insert(b, v)),
            Rule::Prepare { a, b } => {
                if let Ok(last) = self.acceptors[a].prepare(b) {
                    self.promises.insert((b, a), last);
                }
            }
            Rule::Accept { a, b } => {
                if self.acceptors[a].accept(Proposal { ballot: b, value: self.proposed[&b] }).is_ok() {
                    self.votes.insert((b, a));
                }
            }
        }
    }

    /// An acceptor can get any request that was sent, however late. Proposers are not under test.
    fn can_arise(&self, rule: &Rule) -> bool {
        match rule {
            Rule::Open => true,
            Rule::Propose { .. } => false,
            Rule::Prepare { b, .. } => *b <= self.opened,
            Rule::Accept { b, .. } => self.proposed.contains_key(b),
        }
    }

    fn compare(&self, state: &State) -> Result<(), String> {
        if self.opened != state.opened {
            return Err(format!("{} ballots are open", self.opened));
        }
        for (a, Acceptor { promised, accepted, .. }) in self.acceptors.iter().enumerate() {
            if (*promised, *accepted) != (state.promised[a], proposal(state.accepted[a])) {
                return Err(format!("acceptor {a} has promised {promised} and accepted {accepted:?}"));
            }
            for b in 1..=paxos::MAX_BALLOT {
                let promise = state.promises[b][a];
                let answers = (self.promises.get(&(b, a)).copied(), self.votes.contains(&(b, a)));
                if answers != (promise.sent.then(|| proposal(promise.last)), state.voted[b][a]) {
                    return Err(format!("acceptor {a} has answered ballot {b} with {answers:?}"));
                }
            }
        }
        Ok(())
    }
}
