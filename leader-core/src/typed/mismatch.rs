//! What model-based testing finds.

use std::fmt::{self, Debug, Display, Formatter};

use super::StepError;
use crate::Trace;

/// How much was tried, with no divergence found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tested {
    /// The runs, each with a new system.
    pub runs: u64,
    /// The rules that were applied, over all runs.
    pub steps: u64,
}

/// A run after whose last step the system and the model disagree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Divergence {
    /// The model's side of the run.
    pub trace: Trace,
    /// What the comparison or a panic said.
    pub message: String,
}

/// Why a system did not pass. It shows the same under `Debug` as under `Display`.
#[derive(Clone)]
pub enum Mismatch {
    /// The system does not do what the model does.
    Diverged(Divergence),
    /// The model could not give the runs.
    Model(StepError),
}

impl Mismatch {
    /// The divergence, unless the trouble is the model's.
    pub fn divergence(&self) -> Option<&Divergence> {
        if let Mismatch::Diverged(divergence) = self { Some(divergence) } else { None }
    }
}

impl From<Divergence> for Mismatch {
    fn from(divergence: Divergence) -> Mismatch {
        Mismatch::Diverged(divergence)
    }
}

impl From<StepError> for Mismatch {
    fn from(error: StepError) -> Mismatch {
        Mismatch::Model(error)
    }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Mismatch::Diverged(Divergence { trace, message }) => {
                write!(f, "the system diverges from the model at step {}: {message}\n\n{trace}", trace.len())
            }
            Mismatch::Model(error) => Display::fmt(error, f),
        }
    }
}

impl Debug for Mismatch {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Mismatch {}
