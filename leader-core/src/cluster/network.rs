//! The thread that runs timely. It does nothing else, so its heartbeat goes on however long the
//! search or the compiler is busy.
//!
//! When a read or a write fails, the socket's thread panics and poisons its queue, which makes this
//! thread panic at its next step. That is caught here, and none of those panics is printed.

use std::cell::Cell;
use std::io;
use std::panic::{self, AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Release};
use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::sync::{Arc, Once};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::allocator::TcpBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};

use super::connection::Connections;
use super::dataflow::Dataflow;
use super::message::{Abort, FinalMessage, Message, Signal};
use super::{Hosts, MIN_TIMEOUT};
use crate::Limit;

const HEARTBEAT: Duration = MIN_TIMEOUT.checked_div(4).unwrap();

/// What the search asks of the network thread, which it then unparks.
pub enum Command {
    Post(Vec<(usize, Message)>),
    Finish(FinalMessage),
}

/// What the network thread tells the search.
pub enum Event {
    Round(Vec<Message>),
    FinalMessage(FinalMessage),
    /// Nothing more will come.
    Lost(Abort),
}

/// Passes events on, and raises the flag to stop if one aborts the search.
#[derive(Clone)]
pub struct EventSender {
    pub events: Sender<Event>,
    pub stop: Arc<AtomicBool>,
}

impl EventSender {
    fn send(&self, event: Event) {
        let is_abort =
            matches!(event, Event::Lost(_) | Event::FinalMessage(FinalMessage { abort: Some(_), .. }));
        if self.events.send(event).is_ok() && is_abort {
            self.stop.store(true, Release);
        }
    }
}

pub struct NetworkThread {
    pub hosts: Hosts,
    pub process: usize,
    pub timeout: Duration,
    pub connections: Connections,
    pub commands: Receiver<Command>,
    pub events_out: EventSender,
}

impl NetworkThread {
    /// Starts the threads. They end when the commands do and the peers have left, or the connections are cut.
    pub fn spawn(self) -> io::Result<JoinHandle<()>> {
        // Each of timely's threads begins by asking for its logger.
        let no_logger = |_| {
            silence_panics();
            None
        };
        let hooks = Hooks { log_fn: Arc::new(no_logger), ..Hooks::default() };
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        Builder::new().name("leader-network".into()).spawn(move || {
            silence_panics();
            // Dropping what timely gives panics too, once a connection has failed.
            let _ = catch_unwind(AssertUnwindSafe(|| {
                let sockets = self.connections.0.clone();
                match initialize_networking_from_sockets(local, sockets, self.process, 1, hooks) {
                    Ok((mut builders, threads)) => {
                        self.run(builders.remove(0));
                        drop(threads);
                    }
                    Err(_) => self.fail(),
                }
            }));
        })
    }

    /// Never unwinds, as the guard of timely's threads would then panic within a panic.
    fn run(&self, builder: TcpBuilder) {
        let mut dataflow = None;
        let served = catch_unwind(AssertUnwindSafe(|| {
            let (rounds, finals) = (self.events_out.clone(), self.events_out.clone());
            self.serve(dataflow.insert(Dataflow::new(
                Allocator::Tcp(builder.build()),
                move |messages| rounds.send(Event::Round(messages)),
                move |last| finals.send(Event::FinalMessage(last)),
            )));
        }));
        if served.is_err() {
            self.fail();
        }
        let _ = catch_unwind(AssertUnwindSafe(|| drop(dataflow)));
    }

    fn serve(&self, dataflow: &mut Dataflow) {
        let mut beat = Instant::now();
        loop {
            match self.commands.try_recv() {
                Ok(Command::Post(messages)) => dataflow.post(messages),
                Ok(Command::Finish(last)) => dataflow.broadcast(&Signal::FinalMessage(last)),
                Err(TryRecvError::Empty) => dataflow.step(HEARTBEAT.saturating_sub(beat.elapsed())),
                Err(TryRecvError::Disconnected) => return,
            }
            if beat.elapsed() >= HEARTBEAT {
                beat = Instant::now();
                dataflow.broadcast(&Signal::Heartbeat);
            }
        }
    }

    fn fail(&self) {
        let reason = self.connections.diagnose(&self.hosts, self.timeout);
        self.events_out.send(Event::Lost(Abort { limit: Limit::Peer, reason }));
        self.connections.cut();
    }
}

/// Keeps this thread's panics from the panic hook, which goes on serving the others.
fn silence_panics() {
    thread_local!(static SILENT: Cell<bool> = const { Cell::new(false) });
    static WRAP_HOOK: Once = Once::new();
    WRAP_HOOK.call_once(|| {
        let hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !SILENT.get() {
                hook(panic);
            }
        }));
    });
    SILENT.set(true);
}
