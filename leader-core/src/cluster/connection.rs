//! The sockets as timely gets them. Its panics do not say which peer failed, so these keep note.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use timely::communication::allocator::zero_copy::stream::Stream;

use super::Hosts;
use super::peer_table::Sockets;

/// The connection to one peer.
#[derive(Clone)]
pub struct Connection {
    socket: Arc<TcpStream>,
    health: Arc<Mutex<Health>>,
}

#[derive(Clone, Copy)]
struct Health {
    heard: Instant,
    broke: Option<Instant>,
}

/// A connection to each process but this one.
#[derive(Clone)]
pub struct Connections(pub Vec<Option<Connection>>);

impl Connections {
    pub fn new(sockets: Sockets) -> Connections {
        let health = Health { heard: Instant::now(), broke: None };
        let connection = |socket| Connection { socket, health: Arc::new(Mutex::new(health)) };
        Connections(sockets.into_iter().map(|socket| socket.map(connection)).collect())
    }

    /// Makes every read and write fail, so that timely's threads end.
    pub fn cut(&self) {
        self.0.iter().flatten().for_each(|connection| drop(connection.socket.shutdown(Shutdown::Both)));
    }

    /// Says which peer failed. Silence comes first, as a peer that hangs up may only have been the
    /// first to notice it.
    pub fn diagnose(&self, hosts: &Hosts, timeout: Duration) -> String {
        let peers = || {
            self.0
                .iter()
                .enumerate()
                .filter_map(|(at, connection)| Some((at, *connection.as_ref()?.health())))
        };
        let silent = peers().map(|(process, health)| (health.heard, process)).min();
        let broken = peers().filter_map(|(process, health)| Some((health.broke?, process))).min();
        match (silent.filter(|(heard, _)| heard.elapsed() > timeout / 4 * 3), broken) {
            (Some((_, process)), _) => format!("{} was silent for {timeout:?}", hosts.title(process)),
            (None, Some((_, process))) => format!("the connection to {} was lost", hosts.title(process)),
            (None, None) => "the exchange between the processes failed".to_owned(),
        }
    }
}

impl Connection {
    fn health(&self) -> MutexGuard<'_, Health> {
        self.health.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note_break(&self) {
        self.health().broke.get_or_insert_with(Instant::now);
    }
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = (&*self.socket).read(buffer);
            match &read {
                // Any signal interrupts a read that has a timeout, and timely would not try again.
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok(0) | Err(_) => self.note_break(),
                Ok(_) => self.health().heard = Instant::now(),
            }
            return read;
        }
    }
}

impl Write for Connection {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self.socket).write(bytes).inspect_err(|_| self.note_break())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Connection {
    fn try_clone(&self) -> io::Result<Connection> {
        Ok(self.clone())
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.socket.set_nonblocking(nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        self.socket.shutdown(how)
    }
}
