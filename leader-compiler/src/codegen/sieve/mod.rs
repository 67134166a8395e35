//! Sieves: conditions evaluated on a whole batch at once, one bit of a word for each state.
//!
//! A sieve need not decide every lane, but where it does, evaluating that state alone would give
//! the same answer with no fault and no effect. So it can give up on anything, by leaving the
//! current attempt. Generated code keeps the lanes that it is working on in `live`.
//!
//! A comparison of a leaf with a value that all lanes share takes a few word operations. Any other
//! read of the state splits the lanes into groups that agree on it, and the ordinary code for the
//! rest of the attempt runs once for each group.

mod function;
mod leaf;
mod operand;
mod split;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use self::split::Split;
use super::emitter::Emitter;
use super::integer::{Condition, Int};
use super::loops::most_iterations;
use super::unit::{Plan, Unit};
use crate::ir::{Binder, Expr, ExprKind, Quantifier};

/// Past this size, as the emitter counts it, a sieve gives up: it would take long to build.
const LARGEST: usize = 600;
/// The most iterations of nested loops.
const MOST_ITERATIONS: u128 = 1 << 14;

/// The state of a sieve that is being written.
pub struct Sifting {
    /// The loops over groups of lanes that are still open, outermost first.
    splits: Vec<Split>,
    iterations: u128,
    calls: usize,
}

/// Writes the sieve for a condition in its context. `absent` is whether it is false where a chosen
/// slot is empty.
pub fn sieve(
    plan: &Plan,
    unit: &mut Unit,
    name: &Ident,
    context: &[Binder],
    condition: Option<&Expr>,
    absent: bool,
) {
    let mut emitter = Emitter::new(plan, unit, 0);
    emitter.sifting = Some(Sifting { splits: Vec::new(), iterations: 1, calls: 0 });
    let verdict = emitter.gather(|this, verdict| {
        this.enter(context, |this, _, cell| {
            let empty = this.empty_lanes(&cell);
            if absent {
                this.emit(quote!(#verdict.no |= live & #empty;));
            }
            this.emit(quote!(let live = live & !#empty;));
            this.give_up_if(quote!(live == 0u64));
        });
        condition.map_or(quote!(rt::Verdict::new(live, live)), |condition| this.sift(condition))
    });
    emitter.emit(verdict);
    emitter.finish(
        quote!(pub fn #name(planes: &mut rt::Planes, live: rt::Lanes, instance: u32) -> rt::Verdict),
        1,
    );
}

impl Emitter<'_> {
    fn sifting(&mut self) -> &mut Sifting {
        self.sifting.as_mut().expect("only sieves sift")
    }

    fn give_up(&mut self) {
        self.leave(TokenStream::new());
    }

    fn give_up_if(&mut self, condition: TokenStream) {
        self.when(Condition::Code(condition), Self::give_up);
    }

    /// The verdict on a condition in the `live` lanes.
    fn sift(&mut self, condition: &Expr) -> TokenStream {
        match &condition.kind {
            ExprKind::Not(operand) => opposite_if(true, self.sift(operand)),
            ExprKind::And(operands) => self.sift_until(false, operands),
            ExprKind::Or(operands) => self.sift_until(true, operands),
            _ => self.gather(|this, verdict| match &condition.kind {
                ExprKind::Forall(quantifier, body) => this.sift_quantified(false, quantifier, body),
                ExprKind::Exists(quantifier, body) => this.sift_quantified(true, quantifier, body),
                ExprKind::Call(call) => {
                    this.sift_call(call, verdict);
                    quote!(rt::Verdict::UNKNOWN)
                }
                ExprKind::Conditional(test, first, second) => {
                    let test = this.sift(test);
                    let first = this.sift_within(quote!(#test.yes), first);
                    this.emit(quote!(#verdict.extend(#first);));
                    this.sift_within(quote!(#test.no), second)
                }
                _ => this.sift_atom(condition),
            }),
        }
    }

    fn sift_within(&mut self, lanes: TokenStream, condition: &Expr) -> TokenStream {
        let (code, verdict) = self.capture(|this| this.sift(condition));
        self.bind_code(quote!({ let live = #lanes; #code #verdict }))
    }

    fn sift_until(&mut self, deciding: bool, operands: &[Expr]) -> TokenStream {
        let verdict = self.bind_mutable(quote!(rt::Verdict::new(live, live)));
        self.labelled(|this, done| {
            for operand in operands {
                if this.size > LARGEST {
                    return this.emit(quote!(#verdict.and_then(rt::Verdict::UNKNOWN);));
                }
                let (code, next) = this.capture(|this| opposite_if(deciding, this.sift(operand)));
                this.emit(quote!({
                    let live = #verdict.yes;
                    if live == 0u64 { break #done; }
                    #code
                    #verdict.and_then(#next);
                }));
            }
        });
        opposite_if(deciding, quote!(#verdict))
    }

    /// Decides only the lanes in which every iteration is decided, so their order cannot matter.
    fn sift_quantified(&mut self, deciding: bool, quantifier: &Quantifier, body: &Expr) -> TokenStream {
        let (from, to, by) = self.steps(quantifier);
        let verdict = self.bind_mutable(quote!(rt::Verdict::new(live, live)));
        self.sifted_loop(&from, &to, &by, |this, value| {
            this.bind_integer(quantifier.local, value);
            let next = opposite_if(deciding, this.sift(body));
            this.emit(quote!(#verdict.and(#next);));
        });
        opposite_if(deciding, quote!(#verdict))
    }

    fn sifted_loop(&mut self, from: &Int, to: &Int, by: &Int, body: impl FnOnce(&mut Self, &Int)) {
        let outer = self.sifting().iterations;
        let iterations = outer.saturating_mul(most_iterations(from, to, by));
        if iterations > MOST_ITERATIONS {
            return self.give_up();
        }
        self.sifting().iterations = iterations;
        self.count(from, to, by, body);
        self.sifting().iterations = outer;
    }
}

fn opposite_if(opposite: bool, verdict: TokenStream) -> TokenStream {
    if opposite { quote!(#verdict.opposite()) } else { verdict }
}
