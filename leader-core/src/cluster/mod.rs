//! One search across several processes, for state spaces that outgrow a machine.
//!
//! Each process stores and expands the states that a hash gives it, and timely dataflow carries the
//! other successors to their owners. Every process calls [`Cluster::join`] and then
//! [`Checker::run_on`](crate::Checker::run_on), and each gets the whole report. This
//! program starts a second copy of itself, which stands in for another machine:
//!
//! ```standalone_crate
//! use leader_core::cluster::{Cluster, Error, Membership, Terms};
//! use leader_core::{Checker, Report, rules};
//!
//! rules! {
//!     mod counter;
//!     var n: 0 .. 99;
//!     startstate n := 0; end;
//!     rule n := (n + 1) % 100; end;
//! }
//!
//! fn take_part(process: usize) -> Result<Report, Error> {
//!     let membership = Membership {
//!         hosts: "127.0.0.1:19101\n127.0.0.1:19102".parse().unwrap(),
//!         process,
//!         key: b"a long random secret".to_vec(),
//!         timeout: std::time::Duration::from_secs(20),
//!         terms: Terms::default().with("model", "counter, first draft"),
//!     };
//!     Checker::new(counter::Model).run_on(Cluster::join(membership, Default::default())?)
//! }
//!
//! let is_second = std::env::args().any(|argument| argument == "--second");
//! let mut copy = std::process::Command::new(std::env::current_exe()?);
//! let second = if is_second { None } else { Some(copy.arg("--second").spawn()?) };
//!
//! let report = take_part(usize::from(is_second))?;
//! report.assert_holds();
//! assert_eq!(report.states(), 100);
//! if let Some(mut second) = second {
//!     assert!(second.wait()?.success());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Traffic is not encrypted. Timely reports a lost peer by panicking, so the program must unwind
//! on a panic, and joining wraps the panic hook to keep those panics from being printed.

mod connection;
mod dataflow;
mod epochs;
mod error;
mod handshake;
mod hosts;
mod message;
mod network;
mod peer_table;
mod rendezvous;
mod router;
mod session;
mod terms;

pub use error::Error;
pub use hosts::{Hosts, HostsError};
pub use terms::Terms;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::description::Description;
use crate::report::title;
use crate::settings::Settings;
use crate::{Limit, Report};
use session::Session;

/// A few heartbeats fit in it.
const MIN_TIMEOUT: Duration = Duration::from_secs(1);

/// What a process needs to know to join a cluster.
#[derive(Clone)]
pub struct Membership {
    /// Where each process listens.
    pub hosts: Hosts,
    /// This one's position among them, from 0.
    pub process: usize,
    /// The secret that they share. It must not be empty.
    pub key: Vec<u8>,
    /// How long to wait for a process to arrive, and later for a sign of life: a second or more.
    pub timeout: Duration,
    /// What must be the same in all. Put the model's source here: the checker compares its own
    /// version, its settings and the model's declarations, but it cannot compare code.
    pub terms: Terms,
}

/// A process's connections to all the others. Dropping it unused tells them to give up.
pub struct Cluster(Session);

impl Cluster {
    /// Waits for the other processes. From then on a thread keeps in touch with them, so this one
    /// may take as long as it needs to get ready.
    ///
    /// Setting `stop` ends the wait, and later the search in every process. The cluster sets it
    /// too, when another process gives up or is lost.
    pub fn join(membership: Membership, stop: Arc<AtomicBool>) -> Result<Cluster, Error> {
        membership.validate().map_err(Error::Invalid)?;
        let sockets = rendezvous::connect(&membership, &stop)?;
        Session::open(membership, sockets, stop).map(Cluster)
    }

    /// Leaves without searching. If another process gave up first or was lost, says which and why.
    pub fn leave(mut self) -> Option<String> {
        self.0.abort_reason()
    }
}

impl Membership {
    fn validate(&self) -> Result<(), String> {
        let (process, last) = (self.process, self.hosts.0.len() - 1);
        if process > last {
            Err(format!("there is no process {process}: the hosts are numbered from 0 to {last}"))
        } else if self.key.is_empty() {
            Err("the cluster's key is empty".to_owned())
        } else if self.timeout < MIN_TIMEOUT {
            Err(format!("the timeout for peers must be at least {MIN_TIMEOUT:?}"))
        } else {
            Ok(())
        }
    }
}

impl Cluster {
    /// Makes sure that every process has the same model and settings, and then runs `search`.
    pub(crate) fn run(
        self,
        description: &Arc<Description>,
        settings: &Settings,
        search: impl FnOnce(&Settings, &mut Session) -> Report,
    ) -> Result<Report, Error> {
        let Cluster(mut session) = self;
        let cancel = Some(Arc::clone(&session.stop));
        let settings = Settings { cancel, keep_graph: false, ..settings.clone() };
        let own = Terms::of_search(description, &settings);
        let mut report = match session.gather(&own) {
            Ok(all) => {
                refuse_differences(&mut session, &own, &all)?;
                search(&settings, &mut session)
            }
            Err(limit) => {
                session.finish(None, Some(limit));
                Report { incomplete: Some(limit), ..Report::new(description) }
            }
        };
        if let Some(abort) = session.abort.take() {
            report.incomplete = Some(abort.limit);
            report.warnings.push(abort.reason);
        } else if report.incomplete == Some(Limit::Unchecked) {
            report.warnings.extend(unchecked(description));
        }
        Ok(report)
    }
}

fn refuse_differences(session: &mut Session, own: &Terms, all: &[Terms]) -> Result<(), Error> {
    let differing = |(process, theirs)| Some((process, own.difference(theirs)?));
    let Some((process, difference)) = all.iter().enumerate().find_map(differing) else { return Ok(()) };
    // If any two differ, each differs from some other, so all come this way.
    session.finish(None, None);
    Err(Error::Mismatch { peer: session.hosts.title(process), difference })
}

fn unchecked(description: &Description) -> impl Iterator<Item = String> {
    let liveness =
        description.liveness.iter().map(|one| title(description, "liveness", one.name.as_deref(), one.line));
    let formulas = description.equations.iter().map(|one| title(description, "formula", Some(&one.name), 0));
    liveness.chain(formulas).map(|property| format!("{property} was not checked"))
}
