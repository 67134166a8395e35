//! What can keep a cluster from starting.

use std::fmt::{self, Display, Formatter};
use std::io;
use std::time::Duration;

/// Why a cluster did not start. What goes wrong later makes its report incomplete.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The [`Membership`](super::Membership) makes no sense, for this reason.
    Invalid(String),
    /// Another process was asked to do something else.
    Mismatch {
        /// Its number and address.
        peer: String,
        /// What differs, and how.
        difference: String,
    },
    /// This process cannot listen on its address.
    Listen {
        /// The address, as it is listed.
        address: String,
        /// What the system said.
        cause: io::Error,
    },
    /// Some processes did not arrive in time.
    Absent {
        /// Each one's number and address, with the reason if that is known.
        peers: Vec<String>,
        /// The timeout.
        waited: Duration,
    },
    /// The flag to stop was set.
    Cancelled,
    /// The system refused a thread.
    System(io::Error),
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Error::Invalid(reason) => f.write_str(reason),
            Error::Mismatch { peer, difference } => write!(f, "{peer} differs from this one in {difference}"),
            Error::Listen { address, cause } => write!(f, "cannot listen on {address}: {cause}"),
            Error::Absent { peers, waited } => {
                write!(f, "waited {waited:?} in vain for {}", peers.join("; "))
            }
            Error::Cancelled => f.write_str("cancelled while waiting for the other processes"),
            Error::System(cause) => write!(f, "cannot start the cluster's threads: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
