use super::{StepContext, DISABLED, DONE, FAULT, REFUTED, Scalarsets, Status, Step};

/// The most members that are put in every order, and the most orders in which one step is run.
const MOST_MEMBERS: usize = 6;
const MOST_ORDERS: u32 = 720;

/// What the checks on order keep while a job runs.
#[derive(Default)]
pub(super) struct OrderCheck {
    /// The scalarsets of the loops whose iterations have been seen to conflict in this step.
    conflicts: Scalarsets,
    /// The scalarsets whose loops are in another order than their own, and that order's number.
    reordered: Scalarsets,
    order: u32,
    /// The members of each scalarset.
    sizes: &'static [u32],
    /// A bit for each truth slot that this run of a step has covered. The last stands for the rest.
    pub covered: u64,
}

/// Checks that one run of a loop over scalarsets would end alike in any order of their members. If
/// the search reduces by one of them, the loop goes on past the point where it would have stopped.
pub struct Watch {
    /// The scalarsets whose order is in question.
    watched: Scalarsets,
    /// Whether an iteration has ended the loop, by deciding it or by returning.
    pub ended: bool,
    abandoned: bool,
    failed: bool,
    /// The first fault or abandonment, or else [`DONE`].
    fault: Status,
    /// The iterations that did something of which there may be only one.
    pub conflicting: u32,
}

impl Watch {
    /// Begins a loop over these scalarsets.
    #[inline(always)]
    pub fn new(cx: &StepContext<'_>, scalarsets: Scalarsets) -> Watch {
        let watched = cx.watched & scalarsets;
        Watch { watched, ended: false, abandoned: false, failed: false, fault: DONE, conflicting: 0 }
    }

    /// Begins a loop that takes its members from [`StepContext::reorder`].
    #[inline(always)]
    pub fn reorderable(cx: &StepContext<'_>, scalarsets: Scalarsets) -> Watch {
        Watch::new(cx, scalarsets & !cx.order.reordered)
    }

    /// Takes an iteration's status, where [`REFUTED`] means that it ends the loop, and says whether
    /// to stop.
    #[inline(always)]
    pub fn stops(&mut self, status: Status) -> bool {
        if status == REFUTED {
            self.ended = true;
        } else if status != DONE {
            self.abandoned |= status == DISABLED;
            self.failed |= status >= FAULT;
            self.fault = if self.fault == DONE { status } else { self.fault };
        }
        status != DONE && self.watched == 0
    }

    /// The fault of the whole loop, if any: `dependence` if some order might end otherwise.
    #[inline(always)]
    pub fn fault(&self, cx: &mut StepContext<'_>, is_reorderable: bool, dependence: Status) -> Status {
        let endings = self.ended as u32 + self.abandoned as u32 + self.failed as u32;
        if self.watched == 0 || self.conflicting <= 1 && endings <= 1 {
            return self.fault;
        }
        if is_reorderable {
            cx.order.conflicts |= self.watched;
        }
        cx.depends_on_order(dependence)
    }
}

impl StepContext<'_> {
    /// Notes that order matters. That outranks any fault with which the step goes on to end.
    #[cold]
    pub fn depends_on_order(&mut self, status: Status) -> Status {
        *self.order_dependence.get_or_insert(status)
    }

    /// The value that a loop takes in place of `value`, where the members of the scalarset at a
    /// position are the values from `first` on.
    #[inline(always)]
    pub fn reorder(&self, scalarset: u32, first: i64, value: i64) -> i64 {
        if self.order.reordered >> scalarset & 1 == 0 { value } else { first + self.order.member(scalarset, value - first) }
    }
}

impl OrderCheck {
    /// How many orders the reordered scalarsets before a position have together; saturating.
    fn orders_before(&self, end: u32) -> u32 {
        let reordered = (0..end).filter(|scalarset| self.reordered >> scalarset & 1 != 0);
        let factors = reordered.flat_map(|scalarset| 1..=self.sizes[scalarset as usize]);
        factors.fold(1, u32::saturating_mul)
    }

    /// The member at a position. The order's number gives the choices of a Fisher-Yates shuffle.
    #[cold]
    #[inline(never)]
    fn member(&self, scalarset: u32, position: i64) -> i64 {
        let size = self.sizes[scalarset as usize];
        if !(0..i64::from(size)).contains(&position) {
            return position;
        }
        let mut members: [i64; MOST_MEMBERS] = std::array::from_fn(|member| member as i64);
        let mut choices = self.order / self.orders_before(scalarset);
        for last in 1..size {
            members.swap(last as usize, (last - choices % (last + 1)) as usize);
            choices /= last + 1;
        }
        members[position as usize]
    }
}

/// Runs a step. If the iterations of a loop in it conflict, it runs again in every order of that
/// loop's members, and depends on order unless they all end alike. `sizes` are those of the
/// scalarsets.
#[inline(always)]
pub fn in_every_order<const WORDS: usize>(
    cx: &mut StepContext<'_>,
    state: &[u64; WORDS],
    next: &mut [u64; WORDS],
    instance: u32,
    step: Step<WORDS>,
    sizes: &'static [u32],
) -> Status {
    cx.order.covered = 0;
    let status = step(cx, state, next, instance);
    if cx.order.conflicts == 0 {
        return status;
    }
    cx.order.sizes = sizes;
    compare_orders(cx, next, &mut [0; WORDS], &mut |cx, next| step(cx, state, &mut next.as_chunks_mut().0[0], instance))
}

/// The last order to be run is the model's own, so its successor and its fault are the ones left.
#[cold]
#[inline(never)]
fn compare_orders(
    cx: &mut StepContext<'_>,
    next: &mut [u64],
    previous: &mut [u64],
    step: &mut dyn FnMut(&mut StepContext<'_>, &mut [u64]) -> Status,
) -> Status {
    let dependence = cx.order_dependence.take().unwrap_or(FAULT);
    // The runs that were cut short have recorded their covers too.
    let mut ever_covered = cx.order.covered;
    let status = 'widen: loop {
        cx.order.reordered |= std::mem::take(&mut cx.order.conflicts);
        let orders = cx.order.orders_before(Scalarsets::BITS);
        if orders > MOST_ORDERS {
            break None;
        }
        let mut ending = None;
        for order in (0..orders).rev() {
            (cx.order.order, cx.order.covered) = (order, 0);
            let status = step(cx, next);
            ever_covered |= cx.order.covered;
            if cx.order.conflicts != 0 {
                cx.order_dependence = None;
                continue 'widen;
            }
            let same_state = ending.is_none() || !matches!(status, DONE | REFUTED) || next == previous;
            if !same_state || *ending.get_or_insert((status, ever_covered)) != (status, cx.order.covered) || cx.order_dependence.is_some() {
                break 'widen None;
            }
            previous.copy_from_slice(next);
        }
        break ending.filter(|_| ever_covered >> 63 == 0).map(|(status, _)| status);
    };
    cx.order.reordered = 0;
    status.unwrap_or_else(|| cx.depends_on_order(dependence))
}
