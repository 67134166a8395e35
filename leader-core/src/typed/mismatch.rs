//! What model-based testing finds.

use std::fmt::{self, Debug, Display, Formatter};

use super::support::instance;
use super::{StepError, Typed};
use crate::{Step, Trace};

/// How much was tried, with no divergence found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tested {
    /// The runs, each with a new system.
    pub runs: u64,
    /// The rules that were applied, over all runs.
    pub steps: u64,
    /// The times that a system was offered a rule which the model disables, and stayed as it was.
    pub refusals: u64,
}

/// A run at whose end the system and the model disagree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Divergence {
    /// The model's side of the run.
    pub trace: Trace,
    /// What the comparison or a panic said.
    pub message: String,
    /// The disabled instance that the system was offered after the last step, and its text.
    pub(super) offered: Option<Box<(Step, String)>>,
    /// Whether it shows only if disabled instances are offered along the way.
    pub(super) needs_earlier_offers: bool,
}

impl Divergence {
    /// The rule that the model disables at the end of the trace and the system did not refuse, if
    /// that is the divergence.
    ///
    /// # Panics
    /// If the trace is of another model.
    #[track_caller]
    pub fn disabled_rule<M: Typed>(&self, model: M) -> Option<M::Rule> {
        let description = self.trace.description_of(&model);
        instance(description, &description.rules, &self.offered.as_ref()?.0)
    }

    /// The rules that it takes to show it.
    pub(super) fn len(&self) -> usize {
        self.trace.len() + usize::from(self.offered.is_some())
    }
}

impl Display for Divergence {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Divergence { trace, message, offered, needs_earlier_offers } = self;
        match offered.as_deref() {
            Some((_, rule)) => {
                write!(f, "the system does not refuse {rule}, which the model disables after step ")?
            }
            None => f.write_str("the system diverges from the model at step ")?,
        }
        write!(f, "{}: {message}\n\n{trace}", trace.len())?;
        if *needs_earlier_offers {
            f.write_str("\nThis shows only if disabled rules are offered in the states before, so one of them changes something that `compare` does not see.")?;
        }
        if offered.is_some() || *needs_earlier_offers {
            f.write_str(
                "\nIf only a bound of the model disables the rule, move that test from its guard to a `bound` statement.\n\
                 If the real system can never be asked for it there, say so in `Implementation::can_arise`.",
            )?;
        }
        Ok(())
    }
}

/// Why a system did not pass. It shows the same under `Debug` as under `Display`.
#[derive(Clone)]
#[non_exhaustive]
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
            Mismatch::Diverged(divergence) => Display::fmt(divergence, f),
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
