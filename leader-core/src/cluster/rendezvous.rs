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

use super::handshake::{Credentials, Hello, Role};
use super::peer_table::{Attempt, PeerTable, Sockets};
use super::{Error, Membership};

/// With more unproven connections than this, the oldest is dropped.
const MAX_UNPROVEN: usize = 64;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);

/// What the threads of the handshakes share.
struct Handshaker {
    credentials: Credentials,
    timeout: Duration,
    began: Instant,
    attempts: Sender<Attempt>,
}

pub fn connect(membership: &Membership, stop: &AtomicBool) -> Result<Sockets, Error> {
    let &Membership { ref hosts, process, timeout, .. } = membership;
    let address = &hosts.0[process];
    let listener = TcpListener::bind(address)
        .and_then(|listener| listener.set_nonblocking(true).map(|()| listener))
        .map_err(|cause| Error::Listen { address: address.clone(), cause })?;
    let own = Hello { process, terms: membership.terms.clone().with_platform(hosts.0.len()) };
    let mut table = PeerTable::new(hosts, own.clone());
    let (attempts, met) = channel();
    let credentials = Credentials { key: membership.key.clone(), own };
    let handshaker = Arc::new(Handshaker { credentials, timeout, began: Instant::now(), attempts });
    for (called, address) in hosts.0[..process].iter().cloned().enumerate() {
        let handshaker = Arc::clone(&handshaker);
        Builder::new().spawn(move || handshaker.call(called, &address)).map_err(Error::System)?;
    }
    let mut unproven = Unproven::default();
    while table.absent().next().is_some() && handshaker.began.elapsed() < timeout {
        if stop.load(Relaxed) {
            return Err(Error::Cancelled);
        }
        // A connection that fails, or finds no thread, is just dropped: a peer will call again.
        let mut wait = Duration::ZERO;
        match listener.accept() {
            Ok((socket, _)) => drop(handshaker.answer(unproven.admit(socket))),
            Err(_) => wait = handshaker.pause(),
        }
        for attempt in met.recv_timeout(wait).into_iter().chain(met.try_iter()) {
            attempt.outcome.iter().for_each(|(_, socket)| unproven.recognise(socket));
            table.note(attempt);
        }
    }
    table.close(timeout)
}

impl Handshaker {
    /// How long to wait between tries: hardly at all while the others are likely to be starting.
    fn pause(&self) -> Duration {
        (self.began.elapsed() / 8).clamp(Duration::from_micros(500), Duration::from_millis(100))
    }

    /// Calls a process until it answers, or nobody cares any longer.
    fn call(&self, called: usize, address: &str) {
        loop {
            let outcome = dial(address).and_then(|socket| self.shake(Arc::new(socket), Role::Caller));
            let answered = outcome.is_ok();
            if self.attempts.send(Attempt { called: Some(called), outcome }).is_err() || answered {
                return;
            }
            sleep(self.pause());
        }
    }

    fn answer(self: &Arc<Handshaker>, socket: Arc<TcpStream>) -> io::Result<()> {
        let handshaker = Arc::clone(self);
        let answer = move || {
            let _ = handshaker
                .attempts
                .send(Attempt { called: None, outcome: handshaker.shake(socket, Role::Listener) });
        };
        Builder::new().spawn(answer).map(drop)
    }

    fn shake(&self, socket: Arc<TcpStream>, role: Role) -> io::Result<(Hello, Arc<TcpStream>)> {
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
struct Unproven(VecDeque<Weak<TcpStream>>);

impl Unproven {
    fn admit(&mut self, socket: TcpStream) -> Arc<TcpStream> {
        self.0.retain(|socket| socket.strong_count() > 0);
        self.keep_newest(MAX_UNPROVEN - 1);
        let socket = Arc::new(socket);
        self.0.push_back(Arc::downgrade(&socket));
        socket
    }

    fn recognise(&mut self, socket: &Arc<TcpStream>) {
        self.0.retain(|other| other.as_ptr() != Arc::as_ptr(socket));
    }

    fn keep_newest(&mut self, most: usize) {
        for socket in self.0.drain(..self.0.len().saturating_sub(most)).filter_map(|weak| weak.upgrade()) {
            let _ = socket.shutdown(Shutdown::Both);
        }
    }
}

impl Drop for Unproven {
    fn drop(&mut self) {
        self.keep_newest(0);
    }
}
