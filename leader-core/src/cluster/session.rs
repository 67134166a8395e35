//! The search's end of the exchange: rounds, and the final messages that end them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Acquire};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::Thread;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::connection::Connections;
use super::message::{Abort, FinalMessage, Message, StateBlock};
use super::network::{Command, Event, EventSender, NetworkThread};
use super::peer_table::Sockets;
use super::{Error, Hosts, Membership};
use crate::Limit;
use crate::engine::Counts;

/// How often a waiting process looks at the flag to stop.
const POLL: Duration = Duration::from_millis(50);
/// How long a process that has given up waits for the others' counts, and then for their leaving.
const GRACE: Duration = Duration::from_secs(3);

/// What a round brought: one note from each process in their order, and states for this one.
pub struct Round<T> {
    pub notes: Vec<T>,
    pub blocks: Vec<StateBlock>,
}

pub struct Session {
    pub hosts: Hosts,
    pub process: usize,
    pub stop: Arc<AtomicBool>,
    /// The first reason to give up that this process learnt of.
    pub abort: Option<Abort>,
    connections: Connections,
    network: Thread,
    /// Gone once the network thread is told to end.
    commands: Option<Sender<Command>>,
    events: Receiver<Event>,
    rounds: VecDeque<Vec<Message>>,
    /// From each final message so far, this process's own among them.
    all_counts: Vec<Option<Counts>>,
    finished: bool,
    network_ended: bool,
}

impl Session {
    pub fn open(membership: Membership, sockets: Sockets, stop: Arc<AtomicBool>) -> Result<Session, Error> {
        let Membership { hosts, process, timeout, .. } = membership;
        let (connections, (command, commands), (events, heard)) =
            (Connections::new(sockets), channel(), channel());
        let events_out = EventSender { events, stop: Arc::clone(&stop) };
        let network = NetworkThread {
            hosts: hosts.clone(),
            process,
            timeout,
            connections: connections.clone(),
            commands,
            events_out,
        };
        Ok(Session {
            network: network.spawn().map_err(Error::System)?.thread().clone(),
            hosts,
            process,
            stop,
            abort: None,
            connections,
            commands: Some(command),
            events: heard,
            rounds: VecDeque::new(),
            all_counts: Vec::new(),
            finished: false,
            network_ended: false,
        })
    }

    pub fn processes(&self) -> usize {
        self.hosts.0.len()
    }

    /// Sends this process's part of the next round: a note for all, and blocks for their owners.
    pub fn post(&self, note: &impl Serialize, blocks: impl IntoIterator<Item = (usize, StateBlock)>) {
        let note = Message::Note(self.process, serde_json::to_string(note).expect("a note has no map"));
        let blocks = blocks.into_iter().map(|(to, block)| (to, Message::StateBlock(block)));
        self.command(Command::Post(
            (0..self.processes()).map(|to| (to, note.clone())).chain(blocks).collect(),
        ));
    }

    /// Waits for the oldest round that was posted and not yet collected.
    pub fn collect<T: DeserializeOwned>(&mut self) -> Result<Round<T>, Limit> {
        let messages = loop {
            match self.rounds.pop_front() {
                Some(messages) => break messages,
                None if self.stop.load(Acquire) => return Err(Limit::Cancelled),
                None if self.network_ended => return Err(Limit::Peer),
                None => drop(self.listen(POLL)),
            }
        };
        let (mut notes, mut blocks) = (Vec::from_iter((0..self.processes()).map(|_| None)), Vec::new());
        for message in messages {
            match message {
                Message::Note(from, note) => notes[from] = serde_json::from_str(&note).ok(),
                Message::StateBlock(block) => blocks.push(block),
            }
        }
        // A round also ends without the part of a process that has sent its final message.
        Ok(Round { notes: notes.into_iter().collect::<Option<_>>().ok_or(Limit::Peer)?, blocks })
    }

    /// A round of notes alone.
    pub fn gather<T: Serialize + DeserializeOwned>(&mut self, own: &T) -> Result<Vec<T>, Limit> {
        self.post(own, []);
        Ok(self.collect()?.notes)
    }

    /// Sends the final message, with the limit that this process alone has met, and returns the counts that
    /// come back. Unless `abort` is then set, every process has finished.
    pub fn finish(&mut self, counts: Option<Counts>, limit: Option<Limit>) -> Vec<Counts> {
        self.send_final(counts, limit.map(|limit| (limit, limit.to_string())));
        let mut stopped = None;
        while self.all_counts.len() < self.processes() {
            if self.abort.is_some() || self.stop.load(Acquire) {
                stopped.get_or_insert_with(Instant::now);
            }
            if self.network_ended || stopped.is_some_and(|since| since.elapsed() > GRACE) {
                self.note_abort(Limit::Cancelled, "it stopped waiting for the others to finish");
                break;
            }
            self.listen(POLL);
        }
        self.all_counts.drain(..).flatten().collect()
    }

    /// The reason for an abort, if one has been heard of by now.
    pub fn abort_reason(&mut self) -> Option<String> {
        while self.listen(Duration::ZERO) {}
        self.abort.as_ref().map(|abort| abort.reason.clone())
    }

    fn send_final(&mut self, counts: Option<Counts>, abort: Option<(Limit, String)>) {
        // If a peer's abort is what stopped this process, it is the one to pass on.
        if let Some((limit, what)) = abort.filter(|_| self.abort_reason().is_none()) {
            self.note_abort(limit, &what);
        }
        self.command(Command::Finish(FinalMessage { abort: self.abort.clone(), counts }));
        self.finished = true;
    }

    fn note_abort(&mut self, limit: Limit, what: &str) {
        let reason = format!("{}: {what}", self.hosts.title(self.process));
        self.abort.get_or_insert(Abort { limit, reason });
    }

    fn command(&self, command: Command) {
        // A network thread that takes no commands has sent its reason.
        let _ = self.commands.as_ref().map(|commands| commands.send(command));
        self.network.unpark();
    }

    /// Takes in one event, and returns whether there was one.
    fn listen(&mut self, longest: Duration) -> bool {
        let abort = match self.events.recv_timeout(longest) {
            Ok(Event::Round(messages)) => {
                self.rounds.push_back(messages);
                None
            }
            Ok(Event::FinalMessage(FinalMessage { abort, counts })) => {
                self.all_counts.push(counts);
                abort
            }
            Ok(Event::Lost(abort)) => Some(abort),
            Err(error) => {
                self.network_ended = error == RecvTimeoutError::Disconnected;
                return false;
            }
        };
        self.abort = self.abort.take().or(abort);
        true
    }
}

/// Leaves in good order, so that no peer sees the connection break before it has read the final message.
impl Drop for Session {
    fn drop(&mut self) {
        if !self.finished {
            self.send_final(None, Some((Limit::Peer, "it gave up".to_owned())));
        }
        self.commands = None;
        self.network.unpark();
        let began = Instant::now();
        while !self.network_ended && began.elapsed() < GRACE {
            self.listen(POLL);
        }
        self.connections.cut();
    }
}
