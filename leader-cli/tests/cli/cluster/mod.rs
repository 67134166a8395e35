//! Real processes on the loopback interface.

mod losses;
mod results;
mod starting;

use std::net::{SocketAddr, TcpListener};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Desk, Ran};

/// A desk with a file `hosts`.
struct Rack {
    desk: Desk,
    addresses: Vec<SocketAddr>,
}

/// A process that does not outlive its test.
struct Member(Option<Child>);

impl Rack {
    fn new(model: impl AsRef<[u8]>, processes: usize) -> Rack {
        Rack::on(Desk::with(model), processes)
    }

    fn on(desk: Desk, processes: usize) -> Rack {
        let addresses: Vec<_> = (0..processes).map(|_| free_address()).collect();
        desk.write("hosts", addresses.iter().map(|address| format!("{address}\n")).collect::<String>());
        Rack { desk, addresses }
    }

    /// `arguments` begin with the model.
    fn command(&self, process: usize, arguments: &str) -> Command {
        let mut leader =
            self.desk.leader(&format!("check {arguments} --hosts hosts --process {process} --json"));
        leader.env("LEADER_CLUSTER_KEY", "for tests").env("RUST_BACKTRACE", "1");
        leader
    }

    fn start(&self, process: usize, arguments: &str) -> Member {
        Member::start(&mut self.command(process, arguments))
    }

    fn start_all(&self, arguments: &str) -> Vec<Member> {
        (0..self.addresses.len()).map(|process| self.start(process, arguments)).collect()
    }

    /// Builds the model once, and not in every process.
    fn compile(self) -> Rack {
        self.desk.run("check model.m --max-depth 0");
        self
    }
}

/// The system hands out higher ports by itself, so none of these is taken before it is used.
fn free_address() -> SocketAddr {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let port = || 20_000 + (std::process::id() % 40 * 300 + TRIED.fetch_add(1, Relaxed)) % 12_000;
    let mut addresses = std::iter::repeat_with(|| SocketAddr::from(([127, 0, 0, 1], port() as u16)));
    addresses.find(|address| TcpListener::bind(address).is_ok()).unwrap()
}

impl Member {
    fn start(command: &mut Command) -> Member {
        Member(Some(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    fn pid(&self) -> Pid {
        Pid::from_child(self.0.as_ref().unwrap())
    }

    fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    #[track_caller]
    fn exits(mut self, code: i32) -> Ran {
        let ran = Ran::from(self.0.take().unwrap().wait_with_output().unwrap());
        assert!(!ran.stderr.contains("panicked") && !ran.stderr.contains("backtrace"), "{}", ran.stderr);
        ran.exits(code)
    }

    #[track_caller]
    fn exits_saying(self, code: i32, words: &str) {
        let Ran { stdout, stderr, .. } = self.exits(code);
        assert!(stdout.contains(words) || stderr.contains(words), "no {words:?} in {stdout}{stderr}");
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}
