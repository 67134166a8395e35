//! Bit-sliced guards: conditions evaluated on a whole batch at once, one bit of a word for each state.
//!
//! Such a guard need not decide every lane, but where it does, evaluating that state alone would
//! give the same answer with no fault and no effect. So it can give up on anything, by leaving the
//! current attempt. Generated code keeps the lanes that it is working on in `live`.
//!
//! A comparison of a leaf with a value that all lanes share takes a few word operations. Any other
//! read of the state splits the lanes into groups that agree on it, and the ordinary code for the
//! rest of the attempt runs once for each group.

mod function;
mod leaf;
mod memo;
mod split;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use self::split::Split;
use super::emitter::Emitter;
use super::evaluate::Evaluate;
use super::integer::{Condition, Int};
use super::interval::Interval;
use super::unit::{Plan, Unit};
use crate::ir::{Binder, Expr, ExprKind, Quantifier};

/// Past this many expressions, a function gives up on the rest: it would take long to build.
const LARGEST: usize = 256;
/// The most iterations of nested loops.
const MOST_ITERATIONS: u128 = 1 << 14;
/// The most expressions that one guard evaluates, which is well within the fuel of a firing.
const MOST_WORK: u128 = 1 << 20;

/// Writes one bit-sliced function.
struct Slicer<'a> {
    out: Emitter<'a>,
    /// The loops over groups of lanes that are still open, outermost first.
    splits: Vec<Split>,
    /// How often the current code can run.
    iterations: u128,
    /// The expressions that it has met.
    size: usize,
    /// The expressions that it can evaluate, in its loops and calls too.
    work: u128,
    /// The calls on the way from a guard to this function.
    depth: usize,
}

/// Writes the bit-sliced form of a condition in its context. `absent` is whether it is false where
/// a chosen slot is empty.
pub fn guard(
    plan: &Plan,
    unit: &mut Unit,
    name: &Ident,
    context: &[Binder],
    condition: Option<&Expr>,
    absent: bool,
) {
    let mut slicer = Slicer::new(plan, unit, 0);
    let unchosen = slicer.out.bind_mutable(0u64);
    let result = slicer.attempt(|this| {
        this.enter(context, |this, _, cell| {
            let empty = this.empty_lanes(&cell);
            let recorded = absent.then(|| quote!(#unchosen |= live & #empty;));
            this.out.emit(quote!(#recorded let live = live & !#empty;));
            this.out.when(Condition::Code(quote!(live == 0u64)), Emitter::give_up);
        });
        condition.map_or(constant(true), |condition| this.test(condition))
    });
    slicer.finish(name, quote!(instance: u32), quote!(#result.false_in(#unchosen)));
}

impl<'a> Slicer<'a> {
    fn new(plan: &'a Plan<'a>, unit: &'a mut Unit, depth: usize) -> Self {
        Slicer {
            out: Emitter::new(plan, unit, 0),
            splits: Vec::new(),
            iterations: 1,
            size: 0,
            work: 0,
            depth,
        }
    }

    fn finish(mut self, name: &Ident, parameters: TokenStream, result: TokenStream) {
        self.out.emit(result);
        let (unit, body) = self.out.into_body(1);
        unit.sliced.push(quote! {
            pub fn #name(planes: &mut rt::Planes, live: u64, #parameters) -> rt::SlicedBool { #body }
        });
    }

    /// Counts an expression that takes so much work, and says whether there is still room for it.
    fn admit(&mut self, work: u128) -> bool {
        let work = self.work + work * self.iterations;
        let fits = self.size < LARGEST && work <= MOST_WORK;
        (self.size, self.work) = if fits { (self.size + 1, work) } else { (LARGEST, self.work) };
        fits
    }

    /// An expression for the value of a condition in the `live` lanes. Nothing else is emitted.
    fn test(&mut self, condition: &Expr) -> TokenStream {
        match &condition.kind {
            _ if !self.admit(1) => unknown(),
            &ExprKind::Constant(value) => constant(value != 0),
            ExprKind::Not(operand) => negated_if(true, self.test(operand)),
            ExprKind::And(operands) => self.until(false, operands),
            ExprKind::Or(operands) => self.until(true, operands),
            ExprKind::Forall(quantifier, body) => self.quantified(false, quantifier, body),
            ExprKind::Exists(quantifier, body) => self.quantified(true, quantifier, body),
            ExprKind::Call(call) if self.can_remember(call) => self.remembered(call, condition),
            ExprKind::Call(call) => self.attempt(|this| this.call(call).unwrap_or_else(unknown)),
            ExprKind::Conditional(test, first, second) => {
                let [test, first, second] = [test, first, second].map(|part| self.test(part));
                quote!(({
                    let test = #test;
                    let mut result = { let live = test.yes; #first };
                    let live = test.no;
                    result.extend(#second);
                    result
                }))
            }
            _ => self.attempt(|this| this.test_atom(condition)),
        }
    }

    fn until(&mut self, deciding: bool, operands: &[Expr]) -> TokenStream {
        let mut tests = Vec::new();
        for operand in operands {
            let is_last = self.size >= LARGEST;
            tests.push(negated_if(deciding, self.test(operand)));
            if is_last {
                break;
            }
        }
        let first = tests.remove(0);
        let all = quote!(({
            let mut all = #first;
            #(if let live @ 1u64.. = all.yes { all.and_then(#tests); })*
            all
        }));
        negated_if(deciding, all)
    }

    /// Decides only the lanes in which every iteration is decided, so their order cannot matter.
    fn quantified(&mut self, deciding: bool, quantifier: &Quantifier, body: &Expr) -> TokenStream {
        self.attempt(|this| {
            let (steps, all) = (this.steps(quantifier), this.out.bind_mutable(constant(true)));
            this.repeat(&steps, |this, value| {
                this.out.bind_integer(quantifier.local, value);
                let next = negated_if(deciding, this.test(body));
                this.out.emit(quote!(#all.and(#next);));
            });
            negated_if(deciding, quote!(#all))
        })
    }

    fn repeat(&mut self, steps: &[Int; 3], body: impl FnOnce(&mut Self, &Int)) {
        let most = Interval::most_iterations(steps.each_ref().map(|step| step.range));
        let (outer, inner) = (self.iterations, self.iterations.saturating_mul(most));
        if inner > MOST_ITERATIONS {
            return self.out.give_up();
        }
        self.iterations = inner;
        self.count(steps, body);
        self.iterations = outer;
    }
}

fn unknown() -> TokenStream {
    quote!(rt::SlicedBool::UNKNOWN)
}

fn constant(value: bool) -> TokenStream {
    if value {
        quote!((rt::SlicedBool { yes: live, no: 0u64 }))
    } else {
        quote!((rt::SlicedBool { yes: 0u64, no: live }))
    }
}

fn negated_if(negated: bool, test: TokenStream) -> TokenStream {
    if negated { quote!(#test.negated()) } else { test }
}
