//! A Paxos acceptor, which knows nothing of the model or of any network.

pub type Ballot = usize;

/// A value that was proposed in a ballot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proposal<V> {
    pub ballot: Ballot,
    pub value: V,
}

/// The answer to a request from a ballot that has been overtaken.
#[derive(Debug)]
pub struct Stale;

pub struct Acceptor<V> {
    /// The highest ballot that it has heard of; 0 for none.
    pub promised: Ballot,
    pub accepted: Option<Proposal<V>>,
    /// Without this check, it has the bug that the example looks for.
    keeps_promises: bool,
}

impl<V: Copy> Acceptor<V> {
    pub fn new(keeps_promises: bool) -> Acceptor<V> {
        Acceptor { promised: 0, accepted: None, keeps_promises }
    }

    /// Promises to ignore lower ballots, and tells what it accepted last.
    pub fn prepare(&mut self, ballot: Ballot) -> Result<Option<Proposal<V>>, Stale> {
        if ballot <= self.promised {
            return Err(Stale);
        }
        self.promised = ballot;
        Ok(self.accepted)
    }

    pub fn accept(&mut self, proposal: Proposal<V>) -> Result<(), Stale> {
        if self.keeps_promises && proposal.ballot < self.promised {
            return Err(Stale);
        }
        self.promised = self.promised.max(proposal.ballot);
        self.accepted = Some(proposal);
        Ok(())
    }
}
