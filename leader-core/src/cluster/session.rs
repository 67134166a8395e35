//! The search's end of the exchange: rounds, and the farewells that end them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Acquire};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::Thread;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::courier::{Courier, Event, Herald, Order};
use super::letter::{Farewell, Letter, Parcel, Trouble};
use super::line::Lines;
use super::roll::Sockets;
use super::{Error, Hosts, Membership};
use crate::Limit;
use crate::search::Tally;

/// How often a waiting process looks at the flag to stop.
const POLL: Duration = Duration::from_millis(50);
/// How long a process that has given up waits for the others' counts, and then for their leaving.
const GRACE: Duration = Duration::from_secs(3);

/// What a round brought: one note from each process in their order, and states for this one.
pub struct Round<T> {
    pub notes: Vec<T>,
    pub parcels: Vec<Parcel>,
}

pub struct Session {
    pub hosts: Hosts,
    pub process: usize,
    pub stop: Arc<AtomicBool>,
    /// The first reason to give up that this process learnt of.
    pub trouble: Option<Trouble>,
    lines: Lines,
    courier: Thread,
    /// Gone once the courier is dismissed.
    orders: Option<Sender<Order>>,
    events: Receiver<Event>,
    rounds: VecDeque<Vec<Letter>>,
    /// From each farewell so far, this process's own among them.
    tallies: Vec<Option<Tally>>,
    parted: bool,
    courier_ended: bool,
}

impl Session {
    pub fn open(membership: Membership, sockets: Sockets, stop: Arc<AtomicBool>) -> Result<Session, Error> {
        let Membership { hosts, process, timeout, .. } = membership;
        let (lines, (order, orders), (events, heard)) = (Lines::new(sockets), channel(), channel());
        let herald = Herald { events, stop: Arc::clone(&stop) };
        let courier =
            Courier { hosts: hosts.clone(), process, timeout, lines: lines.clone(), orders, herald };
        Ok(Session {
            courier: courier.spawn().map_err(Error::System)?.thread().clone(),
            hosts,
            process,
            stop,
            trouble: None,
            lines,
            orders: Some(order),
            events: heard,
            rounds: VecDeque::new(),
            tallies: Vec::new(),
            parted: false,
            courier_ended: false,
        })
    }

    pub fn processes(&self) -> usize {
        self.hosts.0.len()
    }

    /// Sends this process's part of the next round: a note for all, and parcels for their owners.
    pub fn post(&self, note: &impl Serialize, parcels: impl IntoIterator<Item = (usize, Parcel)>) {
        let note = Letter::Note(self.process, serde_json::to_string(note).expect("a note has no map"));
        let parcels = parcels.into_iter().map(|(to, parcel)| (to, Letter::Parcel(parcel)));
        self.order(Order::Post((0..self.processes()).map(|to| (to, note.clone())).chain(parcels).collect()));
    }

    /// Waits for the oldest round that was posted and not yet collected.
    pub fn collect<T: DeserializeOwned>(&mut self) -> Result<Round<T>, Limit> {
        let letters = loop {
            match self.rounds.pop_front() {
                Some(letters) => break letters,
                None if self.stop.load(Acquire) => return Err(Limit::Cancelled),
                None if self.courier_ended => return Err(Limit::Peer),
                None => drop(self.listen(POLL)),
            }
        };
        let (mut notes, mut parcels) = (Vec::from_iter((0..self.processes()).map(|_| None)), Vec::new());
        for letter in letters {
            match letter {
                Letter::Note(from, note) => notes[from] = serde_json::from_str(&note).ok(),
                Letter::Parcel(parcel) => parcels.push(parcel),
            }
        }
        // A round also ends without the part of a process that has said farewell.
        Ok(Round { notes: notes.into_iter().collect::<Option<_>>().ok_or(Limit::Peer)?, parcels })
    }

    /// A round of notes alone.
    pub fn gather<T: Serialize + DeserializeOwned>(&mut self, own: &T) -> Result<Vec<T>, Limit> {
        self.post(own, []);
        Ok(self.collect()?.notes)
    }

    /// Says farewell, with the limit that this process alone has met, and returns the tallies that
    /// come back. Unless `trouble` is then set, every process has finished.
    pub fn part(&mut self, tally: Option<Tally>, limit: Option<Limit>) -> Vec<Tally> {
        self.say_farewell(tally, limit.map(|limit| (limit, limit.to_string())));
        let mut stopped = None;
        while self.tallies.len() < self.processes() {
            if self.trouble.is_some() || self.stop.load(Acquire) {
                stopped.get_or_insert_with(Instant::now);
            }
            if self.courier_ended || stopped.is_some_and(|since| since.elapsed() > GRACE) {
                self.note_trouble(Limit::Cancelled, "it stopped waiting for the others to finish");
                break;
            }
            self.listen(POLL);
        }
        self.tallies.drain(..).flatten().collect()
    }

    /// The story of the trouble that has been heard of by now.
    pub fn news_of_trouble(&mut self) -> Option<String> {
        while self.listen(Duration::ZERO) {}
        self.trouble.as_ref().map(|trouble| trouble.story.clone())
    }

    fn say_farewell(&mut self, tally: Option<Tally>, trouble: Option<(Limit, String)>) {
        // If a peer's trouble is what stopped this process, it is the one to pass on.
        if let Some((limit, what)) = trouble.filter(|_| self.news_of_trouble().is_none()) {
            self.note_trouble(limit, &what);
        }
        self.order(Order::Part(Farewell { trouble: self.trouble.clone(), tally }));
        self.parted = true;
    }

    fn note_trouble(&mut self, limit: Limit, what: &str) {
        let story = format!("{}: {what}", self.hosts.title(self.process));
        self.trouble.get_or_insert(Trouble { limit, story });
    }

    fn order(&self, order: Order) {
        // A courier that takes no orders has sent its reason.
        let _ = self.orders.as_ref().map(|orders| orders.send(order));
        self.courier.unpark();
    }

    /// Takes in one event, and returns whether there was one.
    fn listen(&mut self, longest: Duration) -> bool {
        let trouble = match self.events.recv_timeout(longest) {
            Ok(Event::Round(letters)) => {
                self.rounds.push_back(letters);
                None
            }
            Ok(Event::Farewell(Farewell { trouble, tally })) => {
                self.tallies.push(tally);
                trouble
            }
            Ok(Event::Lost(trouble)) => Some(trouble),
            Err(error) => {
                self.courier_ended = error == RecvTimeoutError::Disconnected;
                return false;
            }
        };
        self.trouble = self.trouble.take().or(trouble);
        true
    }
}

/// Leaves in good order, so that no peer sees the line break before it has read the farewell.
impl Drop for Session {
    fn drop(&mut self) {
        if !self.parted {
            self.say_farewell(None, Some((Limit::Peer, "it gave up before the search".to_owned())));
        }
        self.orders = None;
        self.courier.unpark();
        let began = Instant::now();
        while !self.courier_ended && began.elapsed() < GRACE {
            self.listen(POLL);
        }
        self.lines.cut();
    }
}
