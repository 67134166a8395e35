//! The entries of a trace, stored in a few bytes each.

use std::fmt::{self, Debug, Formatter};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::Step;
use crate::budget::Reservation;
use crate::containers::StateLog;
use crate::description::Description;
use crate::kernel::Origin;
use crate::{Limit, Value};

/// The entries of a [`Trace`](super::Trace), which read as a slice of [`Step`]s.
///
/// The first use as a slice unpacks them all, at a few hundred bytes each. To go through a very long
/// trace, use [`Trace::step`](super::Trace::step), which unpacks one.
#[derive(Clone)]
pub struct Entries(Box<Contents>);

/// These are boxed to keep the errors that hold a trace small.
#[derive(Clone)]
struct Contents {
    description: Arc<Description>,
    /// Each state, with its step's rule and instance, its [`ending`], and then each of its notes
    /// as a position, a length and the words of its value.
    log: StateLog,
    /// The states, if the description cannot decode them.
    shown: Vec<Value>,
    unpacked: OnceLock<Vec<Step>>,
}

/// The [`ending`] of a start state that failed before it was made.
const NO_STATE: u64 = 2;

/// 0 for a step that succeeded, and else 1 or [`NO_STATE`].
fn ending(step: &Step) -> u64 {
    if step.failed && step.state.is_empty() { NO_STATE } else { step.failed.into() }
}

impl Entries {
    pub(super) fn new(description: &Arc<Description>) -> Entries {
        let (log, description) = (StateLog::new(description.words), description.clone());
        Entries(Box::new(Contents { description, log, shown: Vec::new(), unpacked: OnceLock::new() }))
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.0.log.len()
    }

    /// Whether there is no entry, not even a start state.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Makes room for `step` in the log, which `reservation` is to cover.
    pub(crate) fn make_room(&mut self, step: &Step, reservation: &mut Reservation) -> Result<(), Limit> {
        self.0
            .log
            .make_room(3 + step.notes.iter().map(|(_, words)| 2 + words.len()).sum::<usize>(), reservation)
    }

    /// Adds an entry. Its names and texts are not read, as they follow from its origin and its notes.
    pub(crate) fn push(&mut self, step: Step) {
        let mut numbers = vec![step.origin.rule().into(), step.origin.instance().into(), ending(&step)];
        for (note, words) in &step.notes {
            numbers.extend([u64::from(*note), words.len() as u64].iter().chain(words));
        }
        self.0.log.push(&step.state, &numbers);
        self.0.shown.extend(step.shown);
        if let Some(mut unpacked) = self.0.unpacked.take() {
            unpacked.push(self.unpack(self.len() - 1));
            self.0.unpacked = unpacked.into();
        }
    }

    /// The packed state of an entry. A start that failed has no words.
    pub(crate) fn state(&self, index: usize) -> Vec<u64> {
        let (state, numbers) = self.0.log.get(index);
        if numbers[2] == NO_STATE { Vec::new() } else { state }
    }

    pub(crate) fn shown(&self, index: usize) -> Option<&Value> {
        self.0.shown.get(index)
    }

    #[track_caller]
    pub(super) fn unpack(&self, index: usize) -> Step {
        let (state, numbers) = self.0.log.get(index);
        let (origin, failed) = (Origin::new(0, numbers[0] as u32, numbers[1] as u32), numbers[2] != 0);
        let mut rest = &numbers[3..];
        let notes = std::iter::from_fn(|| {
            let &[note, length] = rest.split_off(..2)? else { return None };
            Some((note as u32, rest.split_off(..length as usize)?))
        });
        let description = &self.0.description;
        let rules = if index == 0 { &description.starts } else { &description.rules };
        Step {
            origin,
            failed,
            state: if numbers[2] == NO_STATE { Vec::new() } else { state },
            shown: self.shown(index).cloned(),
            ..Step::new(description, &rules[origin.rule() as usize], origin.instance(), notes)
        }
    }
}

impl Deref for Entries {
    type Target = [Step];

    fn deref(&self) -> &[Step] {
        self.0.unpacked.get_or_init(|| (0..self.len()).map(|index| self.unpack(index)).collect())
    }
}

impl<'a> IntoIterator for &'a Entries {
    type Item = &'a Step;
    type IntoIter = std::slice::Iter<'a, Step>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl PartialEq for Entries {
    fn eq(&self, other: &Entries) -> bool {
        self.len() == other.len() && (0..self.len()).all(|index| self.unpack(index) == other.unpack(index))
    }
}

impl Eq for Entries {}

impl Debug for Entries {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_list().entries((0..self.len()).map(|index| self.unpack(index))).finish()
    }
}
