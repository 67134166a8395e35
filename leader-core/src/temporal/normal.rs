//! LTL in negation normal form, and the rewritings that keep its automata small.

use super::schema::{operands, slot};
use crate::description::{Claim, Description, Ltl};
use crate::kernel::Lanes;

/// The most operators in one formula, so that a set of its temporal terms is a `u64`.
pub(crate) const MAX_OPERATORS: usize = 64;

/// A state expression, as each instance of a property sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Atom {
    /// Its position in the description.
    pub predicate: usize,
    /// The number of ways to fill the quantifiers around it.
    stride: u32,
    /// Which of those ways this is.
    offset: u32,
}

impl Atom {
    /// An atom that no quantifier stands around.
    pub fn plain(predicate: usize) -> Atom {
        Atom { predicate, stride: 1, offset: 0 }
    }

    /// The truth slot that an instance of the property asks about.
    pub fn slot(self, description: &Description, instance: u32) -> usize {
        slot(description, self.predicate, instance * self.stride + self.offset)
    }
}

/// The values of the quantifiers around a subformula, as one number of so many.
#[derive(Clone, Copy)]
struct Binding {
    stride: u32,
    offset: u32,
}

impl Binding {
    const NONE: Binding = Binding { stride: 1, offset: 0 };

    /// The bindings within one more quantifier, of so many values.
    fn each(self, count: u32) -> impl Iterator<Item = Binding> {
        (0..count)
            .map(move |value| Binding { stride: self.stride * count, offset: self.offset * count + value })
    }
}

/// A formula with negation only on atoms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Normal {
    /// The atom has this value.
    Literal(Atom, bool),
    /// All of these hold, or one does. With no operands it is the constant `all`.
    Junction {
        all: bool,
        operands: Vec<Normal>,
    },
    Until(Box<Normal>, Box<Normal>),
    /// The second holds up to and including a point where the first does, or for ever.
    Release(Box<Normal>, Box<Normal>),
}

impl Normal {
    /// The formula that says that `formula` has `value`.
    pub fn new(formula: &Ltl, value: bool) -> Normal {
        Normal::bound(formula, value, Binding::NONE)
    }

    pub const fn constant(value: bool) -> Normal {
        Normal::Junction { all: value, operands: Vec::new() }
    }

    fn bound(formula: &Ltl, value: bool, binding: Binding) -> Normal {
        let convert = |operand, value| Normal::bound(operand, value, binding);
        match formula {
            &Ltl::Atom(predicate) => {
                Normal::Literal(Atom { predicate, stride: binding.stride, offset: binding.offset }, value)
            }
            Ltl::Not(a) => convert(a, !value),
            Ltl::And(a, b) => Normal::junction(value, [convert(a, value), convert(b, value)]),
            Ltl::Or(a, b) => Normal::junction(!value, [convert(a, value), convert(b, value)]),
            Ltl::Implies(a, b) => Normal::junction(!value, [convert(a, !value), convert(b, value)]),
            Ltl::Until(a, b) => {
                let temporal = if value { Normal::Until } else { Normal::Release };
                temporal(Box::new(convert(a, value)), Box::new(convert(b, value)))
            }
            Ltl::Forall(count, body) => Normal::junction(
                value,
                binding.each(*count).map(|binding| Normal::bound(body, value, binding)),
            ),
            Ltl::Always(a) => Normal::future(value, convert(a, value)),
            Ltl::Eventually(a) => Normal::future(!value, convert(a, value)),
        }
    }

    /// `ALWAYS operand` if `all`, and else `EVENTUALLY operand`.
    pub fn future(all: bool, operand: Normal) -> Normal {
        // Neither operator changes a formula that begins with itself, or one about a run's end.
        if operand.under_future(all).is_some() || operand.under_limit(!all).is_some() {
            return operand;
        }
        let temporal = if all { Normal::Release } else { Normal::Until };
        temporal(Box::new(Normal::constant(!all)), Box::new(operand))
    }

    /// `f`, if this is `ALWAYS f` for `all`, or else `EVENTUALLY f`.
    pub fn under_future(&self, all: bool) -> Option<&Normal> {
        match (self, all) {
            (Normal::Release(a, b), true) | (Normal::Until(a, b), false) => {
                (**a == Normal::constant(!all)).then_some(b)
            }
            _ => None,
        }
    }

    /// `f`, if this is `ALWAYS EVENTUALLY f` for `all`, or else `EVENTUALLY ALWAYS f`.
    fn under_limit(&self, all: bool) -> Option<&Normal> {
        self.under_future(all)?.under_future(!all)
    }

    /// An automaton guesses when each `EVENTUALLY ALWAYS` begins. A conjunction of them can share
    /// one guess, so they are merged, as is a disjunction of `ALWAYS EVENTUALLY`.
    fn junction(all: bool, parts: impl IntoIterator<Item = Normal>) -> Normal {
        let (mut operands, mut merged) = (Vec::new(), Vec::new());
        for part in parts.into_iter().flat_map(|part| part.into_operands(all)) {
            match part.under_limit(!all) {
                Some(inner) => merged.push(inner.clone()),
                None if operands.contains(&part) => {}
                None => operands.push(part),
            }
        }
        if !merged.is_empty() {
            operands.push(Normal::future(!all, Normal::future(all, Normal::junction(all, merged))));
        }
        match <[Normal; 1]>::try_from(operands) {
            Ok([only]) => only,
            Err(operands) => Normal::Junction { all, operands },
        }
    }

    /// The operands, if this is such a junction, and else the formula itself.
    fn into_operands(self, all: bool) -> Vec<Normal> {
        match self {
            Normal::Junction { all: own, operands } if own == all => operands,
            other => vec![other],
        }
    }

    fn is_temporal(&self) -> bool {
        match self {
            Normal::Literal(..) => false,
            Normal::Junction { operands, .. } => operands.iter().any(Normal::is_temporal),
            Normal::Until(..) | Normal::Release(..) => true,
        }
    }

    /// Formulas such that a run satisfies this one just if it satisfies one of them. Each can be
    /// checked alone, with a smaller automaton.
    pub fn alternatives(self) -> Vec<Normal> {
        match (self.under_future(false), &self) {
            (Some(operand), _) if operand.is_temporal() => {
                operand.clone().alternatives().into_iter().map(|part| Normal::future(false, part)).collect()
            }
            (_, Normal::Junction { all: false, operands }) if self.is_temporal() => {
                operands.iter().cloned().flat_map(Normal::alternatives).collect()
            }
            _ => vec![self],
        }
    }

    /// The formula that says that a predicate holds at some time.
    pub fn awaiting(predicate: usize) -> Normal {
        Normal::future(false, Normal::Literal(Atom::plain(predicate), true))
    }

    /// The atom, if the formula says just that an atom holds at some time.
    pub fn awaited_atom(&self) -> Option<Atom> {
        if let Normal::Literal(atom, true) = *self.under_future(false)? { Some(atom) } else { None }
    }

    /// Given where each atom holds among some states, those states such that the formula holds on
    /// any run that ends by repeating one of them, whatever came before. It may leave some out.
    pub fn assured_by_ending(&self, truth: &impl Fn(Atom) -> Lanes) -> Lanes {
        self.ending(truth).1
    }

    /// Where it holds once the run repeats, and where it holds at every point of the run.
    fn ending(&self, truth: &impl Fn(Atom) -> Lanes) -> (Lanes, Lanes) {
        match self {
            &Normal::Literal(atom, value) => (if value { truth(atom) } else { !truth(atom) }, 0),
            Normal::Junction { all, operands } => {
                let endings = operands.iter().map(|operand| operand.ending(truth));
                match all {
                    true => endings.fold((Lanes::MAX, Lanes::MAX), |a, b| (a.0 & b.0, a.1 & b.1)),
                    false => endings.fold((0, 0), |a, b| (a.0 | b.0, a.1 | b.1)),
                }
            }
            Normal::Until(a, b) => {
                let (at_end, always) = b.ending(truth);
                (at_end, always | a.ending(truth).1 & at_end)
            }
            Normal::Release(_, b) => b.ending(truth),
        }
    }
}

/// For each implication in a claim, a formula for the runs on which its premise holds when it is
/// asked about.
pub(crate) fn premises(claim: &Claim) -> Vec<Normal> {
    fn collect(formula: &Ltl, binding: Binding, at_any_time: bool, premises: &mut Vec<Normal>) {
        if let Ltl::Forall(count, body) = formula {
            return binding.each(*count).for_each(|binding| collect(body, binding, at_any_time, premises));
        } else if let Ltl::Implies(premise, _) = formula {
            let premise = Normal::bound(premise, true, binding);
            premises.push(if at_any_time { Normal::future(false, premise) } else { premise });
        }
        let is_temporal = matches!(formula, Ltl::Always(_) | Ltl::Eventually(_) | Ltl::Until(..));
        for operand in operands(formula) {
            collect(operand, binding, at_any_time || is_temporal, premises);
        }
    }
    let mut premises = Vec::new();
    match claim {
        Claim::CanGetTo { from, .. } => premises.extend(from.map(Normal::awaiting)),
        Claim::Ltl(formula) => collect(formula, Binding::NONE, false, &mut premises),
    }
    premises
}
