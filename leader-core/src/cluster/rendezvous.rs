//! Connects every pair of processes: each calls those before it in the list, and listens for those
//! after it. Every handshake has a thread of its own, so one that stalls holds up no other.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::net::{Shutdown, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Weak};
use std::thread::{Builder, sleep};
use std::time::{Duration, Instant};

use super::handshake::{Credentials, Introduction, Role};
use super::roll::{Meeting, Roll, Sockets};
use super::{Error, Membership};

/// With more unproven connections than this, the oldest is dropped.
const MAX_STRANGERS: usize = 64;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);

/// What the threads of the handshakes share.
struct Desk {
    credentials: Credentials,
    timeout: Duration,
    began: Instant,
    meetings: Sender<Meeting>,
}

pub fn connect(membership: &Membership, stop: &AtomicBool) -> Result<Sockets, Error> {
    let &Membership { ref hosts, process, timeout, .. } = membership;
    let address = &hosts.0[process];
    let listener = TcpListener::bind(address)
        .and_then(|listener| listener.set_nonblocking(true).map(|()| listener))
        .map_err(|cause| Error::Listen { address: address.clone(), cause })?;
    let own = Introduction { process, terms: membership.terms.clone().with_platform(hosts.0.len()) };
    let mut roll = Roll::new(hosts, own.clone());
    let (meetings, met) = channel();
    let credentials = Credentials { key: membership.key.clone(), own };
    let desk = Arc::new(Desk { credentials, timeout, began: Instant::now(), meetings });
    for (called, address) in hosts.0[..process].iter().cloned().enumerate() {
        let desk = Arc::clone(&desk);
        Builder::new().spawn(move || desk.call(called, &address)).map_err(Error::System)?;
    }
    let mut strangers = Strangers::default();
    while roll.absent().next().is_some() && desk.began.elapsed() < timeout {
        if stop.load(Relaxed) {
            return Err(Error::Cancelled);
        }
        // A connection that fails, or finds no thread, is just dropped: a peer will call again.
        let mut wait = Duration::ZERO;
        match listener.accept() {
            Ok((socket, _)) => drop(desk.answer(strangers.admit(socket))),
            Err(_) => wait = desk.pause(),
        }
        for meeting in met.recv_timeout(wait).into_iter().chain(met.try_iter()) {
            meeting.outcome.iter().for_each(|(_, socket)| strangers.recognise(socket));
            roll.note(meeting);
        }
    }
    roll.close(timeout)
}

impl Desk {
    /// How long to wait between tries: hardly at all while the others are likely to be starting.
    fn pause(&self) -> Duration {
        (self.began.elapsed() / 8).clamp(Duration::from_micros(500), Duration::from_millis(100))
    }

    /// Calls a process until it answers, or nobody cares any longer.
    fn call(&self, called: usize, address: &str) {
        loop {
            let outcome = dial(address).and_then(|socket| self.shake(Arc::new(socket), Role::Caller));
            let answered = outcome.is_ok();
            if self.meetings.send(Meeting { called: Some(called), outcome }).is_err() || answered {
                return;
            }
            sleep(self.pause());
        }
    }

    fn answer(self: &Arc<Desk>, socket: Arc<TcpStream>) -> io::Result<()> {
        let desk = Arc::clone(self);
        let answer = move || {
            let _ = desk.meetings.send(Meeting { called: None, outcome: desk.shake(socket, Role::Listener) });
        };
        Builder::new().spawn(answer).map(drop)
    }

    fn shake(&self, socket: Arc<TcpStream>, role: Role) -> io::Result<(Introduction, Arc<TcpStream>)> {
        socket.set_nonblocking(false)?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(self.timeout))?;
        Ok((self.credentials.shake(&*socket, role)?, socket))
    }
}

/// Like `TcpStream::connect`, which would wait for minutes on a host that is down.
fn dial(address: &str) -> io::Result<TcpStream> {
    let connect = |address| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT);
    let none = Err(ErrorKind::AddrNotAvailable.into());
    address.to_socket_addrs()?.fold(none, |socket, address| socket.or_else(|_| connect(address)))
}

/// The connections that have proved nothing yet, oldest first. They are cut when this is dropped.
#[derive(Default)]
struct Strangers(VecDeque<Weak<TcpStream>>);

impl Strangers {
    fn admit(&mut self, socket: TcpStream) -> Arc<TcpStream> {
        self.0.retain(|stranger| stranger.strong_count() > 0);
        self.keep_newest(MAX_STRANGERS - 1);
        let socket = Arc::new(socket);
        self.0.push_back(Arc::downgrade(&socket));
        socket
    }

    fn recognise(&mut self, socket: &Arc<TcpStream>) {
        self.0.retain(|stranger| stranger.as_ptr() != Arc::as_ptr(socket));
    }

    fn keep_newest(&mut self, most: usize) {
        for socket in self.0.drain(..self.0.len().saturating_sub(most)).filter_map(|weak| weak.upgrade()) {
            let _ = socket.shutdown(Shutdown::Both);
        }
    }
}

impl Drop for Strangers {
    fn drop(&mut self) {
        self.keep_newest(0);
    }
}
