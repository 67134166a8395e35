//! The table of peers: which have connected, and why the others have not.

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::Duration;

use super::handshake::Hello;
use super::{Error, Hosts};

/// A proven connection to each process but this one.
pub type Sockets = Vec<Option<Arc<TcpStream>>>;

/// How a handshake ended.
pub struct Attempt {
    /// The process that was called, if this one did the calling.
    pub called: Option<usize>,
    pub outcome: io::Result<(Hello, Arc<TcpStream>)>,
}

pub struct PeerTable<'a> {
    hosts: &'a Hosts,
    own: Hello,
    sockets: Sockets,
    /// For each process, the likeliest reason for its absence.
    reasons: Vec<Option<String>>,
    mismatch: Option<Error>,
}

impl<'a> PeerTable<'a> {
    pub fn new(hosts: &'a Hosts, own: Hello) -> PeerTable<'a> {
        let processes = hosts.0.len();
        PeerTable {
            hosts,
            own,
            sockets: vec![None; processes],
            reasons: vec![None; processes],
            mismatch: None,
        }
    }

    pub fn absent(&self) -> impl Iterator<Item = usize> {
        (0..self.sockets.len()).filter(|&other| other != self.own.process && self.sockets[other].is_none())
    }

    /// A mismatch does not end the wait, so that every process gets to hear of it.
    pub fn note(&mut self, Attempt { called, outcome }: Attempt) {
        let (other, socket) = match outcome {
            Ok(met) => met,
            Err(error) => return self.reason(called, &error),
        };
        let in_place = called.map_or(other.process > self.own.process, |called| called == other.process);
        let misplaced = || (!in_place).then(|| "the order of the hosts".to_owned());
        let process = called.unwrap_or(other.process);
        if let Some(difference) = self.own.terms.difference(&other.terms).or_else(misplaced) {
            self.mismatch.get_or_insert(Error::Mismatch { peer: self.hosts.title(process), difference });
        }
        if let Some(place) = self.sockets.get_mut(process) {
            *place = Some(socket);
        }
    }

    fn reason(&mut self, called: Option<usize>, error: &io::Error) {
        match (called, error.kind()) {
            (None, ErrorKind::PermissionDenied) => {
                let reason = "a caller with another key was refused".to_owned();
                self.reasons[self.own.process..].fill(Some(reason));
            }
            (None, _) => {}
            (Some(called), ErrorKind::UnexpectedEof) => {
                self.reasons[called] = Some("it hung up, as it does if the keys differ".to_owned());
            }
            // A process that gave up on this one refuses further calls, which says less.
            (Some(called), _) => drop(self.reasons[called].get_or_insert_with(|| error.to_string())),
        }
    }

    pub fn close(self, waited: Duration) -> Result<Sockets, Error> {
        let describe = |process: usize| match &self.reasons[process] {
            Some(reason) => format!("{}: {reason}", self.hosts.title(process)),
            None => self.hosts.title(process),
        };
        let peers: Vec<String> = self.absent().map(describe).collect();
        match self.mismatch {
            Some(mismatch) => Err(mismatch),
            None if peers.is_empty() => Ok(self.sockets),
            None => Err(Error::Absent { peers, waited }),
        }
    }
}
