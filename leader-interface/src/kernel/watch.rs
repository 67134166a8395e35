use super::{Context, DONE, FAULT, REFUTED, Scalarsets, Status};

/// Checks that one run of a loop over scalarsets would end alike in any order of their members. If
/// the search reduces by one of them, the loop goes on past the point where it would have stopped.
pub struct Watch {
    watching: bool,
    /// Whether an iteration has ended the loop, by deciding it or by returning.
    pub ended: bool,
    /// The first fault, or else [`DONE`].
    fault: Status,
    /// The iterations that did something of which there may be only one.
    pub actors: u32,
}

impl Watch {
    /// Begins a loop over these scalarsets.
    #[inline(always)]
    pub fn new(cx: &Context<'_>, scalarsets: Scalarsets) -> Watch {
        Watch { watching: cx.watched & scalarsets != 0, ended: false, fault: DONE, actors: 0 }
    }

    /// Takes an iteration's status, where [`REFUTED`] means that it ends the loop, and says whether
    /// to stop.
    #[inline(always)]
    pub fn stops(&mut self, status: Status) -> bool {
        if status == REFUTED {
            self.ended = true;
        } else if self.fault == DONE {
            self.fault = status;
        }
        status != DONE && !self.watching
    }

    /// The fault of the whole loop, if any: `disorder` if some order would end otherwise.
    #[inline(always)]
    pub fn fault(&self, cx: &mut Context<'_>, disorder: Status) -> Status {
        if self.watching && (self.actors > 1 || self.ended && self.fault >= FAULT) {
            cx.find_disorder(disorder)
        } else {
            self.fault
        }
    }
}

impl Context<'_> {
    /// Notes that order matters. That outranks any fault with which the step goes on to end.
    #[cold]
    pub fn find_disorder(&mut self, status: Status) -> Status {
        *self.disorder.get_or_insert(status)
    }
}
