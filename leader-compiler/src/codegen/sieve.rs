//! Sieves: conditions evaluated on a whole batch at once, one bit of a word for each state.
//!
//! A sieve need not decide every lane, but where it does, evaluating that state alone would give
//! the same answer with no fault and no effect. So it can give up on anything, by leaving the
//! current attempt. Generated code keeps the lanes that it is working on in `live`.
//!
//! A comparison of a leaf with a value that all lanes share takes a few word operations. Any other
//! read of the state splits the lanes into groups that agree on it, and the ordinary code for the
//! rest of the attempt runs once for each group.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::emitter::{Emitter, Label};
use super::expression::Operand;
use super::integer::{Int, Width};
use super::location::{Location, Owner};
use super::loops::most_iterations;
use super::unit::{Plan, Unit};
use crate::ir::{
    Binder, Call, Comparison, Expr, ExprKind, Quantifier, SlotTest, StatementKind, TypeId, Types,
};
use crate::layout::mask;

/// The widest leaf that is compared in sliced form.
const WIDEST_COMPARED: usize = 24;
/// The widest leaf that splits lanes. More groups would cost more than the lanes by themselves.
const WIDEST_SPLIT: usize = 6;
/// The most splits that are open at once.
const DEEPEST_SPLIT: usize = 4;
/// The most iterations of nested loops.
const MOST_ITERATIONS: u128 = 1 << 14;
/// The most calls that one sieve expands.
const MOST_CALLS: usize = 32;

/// The state of a sieve that is being written.
pub struct Sifting {
    /// The loops over groups of lanes that are still open, outermost first.
    splits: Vec<Split>,
    iterations: u128,
    calls: usize,
}

struct Split {
    before: TokenStream,
    header: TokenStream,
    take_group: TokenStream,
    label: Label,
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
    emitter
        .finish(quote!(fn #name(planes: &mut rt::Planes, live: rt::Lanes, instance: u32) -> rt::Verdict), 1);
}

impl<'a> Emitter<'a> {
    fn sifting(&mut self) -> &mut Sifting {
        self.sifting.as_mut().expect("only sieves sift")
    }

    fn give_up(&mut self) {
        self.leave(TokenStream::new());
    }

    fn give_up_if(&mut self, condition: TokenStream) {
        self.when(super::integer::Condition::Code(condition), Self::give_up);
    }

    /// Runs `decide` as an attempt, and gathers its verdicts on the groups that it splits into.
    fn gather(&mut self, decide: impl FnOnce(&mut Self, &Ident) -> TokenStream) -> TokenStream {
        let verdict = self.bind_mutable(quote!(rt::Verdict::UNKNOWN));
        self.attempt(|this| {
            let outer_splits = this.sifting().splits.len();
            let part = decide(this, &verdict);
            this.emit(quote!(#verdict.extend(#part);));
            for Split { before, header, take_group, label } in
                this.sifting().splits.split_off(outer_splits).into_iter().rev()
            {
                let inside = this.replace_code(before);
                this.emit(quote!(#header { #take_group #label: { #inside } }));
            }
        });
        quote!(#verdict)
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
                ExprKind::Call(call) => match this.expand(call) {
                    Some(result) => this.sift(result),
                    None => quote!(rt::Verdict::UNKNOWN),
                },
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

    fn sift_atom(&mut self, condition: &Expr) -> TokenStream {
        let sliced = match &condition.kind {
            ExprKind::Read(_) => {
                let truth = Expr { kind: ExprKind::Constant(1), ty: Types::BOOLEAN, span: condition.span };
                self.sift_comparison(Comparison::Equal, condition, &truth)
            }
            ExprKind::Compare(comparison, left, right) => (self.sift_comparison(*comparison, left, right))
                .or_else(|| self.sift_comparison(comparison.mirrored(), right, left)),
            ExprKind::IsUndefined(place) if self.is_sliced(place) => {
                let leaf = self.locate(place);
                let field = self.slice(&leaf, self.plan.layout[leaf.ty].bits);
                Some(quote!(rt::Verdict::new(live, #field.undefined())))
            }
            _ => None,
        };
        sliced.unwrap_or_else(|| {
            let holds = self.condition(condition);
            quote!(rt::Verdict::new(live, -(#holds as i64) as u64))
        })
    }

    /// Whether a place is a leaf of the state that is narrow enough to compare in sliced form.
    fn is_sliced(&self, place: &crate::ir::Place) -> bool {
        let in_state = match &place.root {
            crate::ir::Root::Variable(_) => true,
            crate::ir::Root::Local(local) => {
                matches!(self.bindings.get(local), Some(Operand::Packed(at)) if matches!(at.memory.owner, Owner::State(_)))
            }
            crate::ir::Root::Value(_) => false,
        };
        in_state
            && self.plan.model.types.is_simple(place.ty)
            && self.plan.layout[place.ty].bits <= WIDEST_COMPARED
    }

    /// Compares a leaf with any value; `None`, with nothing emitted, if `leaf` is not fit for that.
    fn sift_comparison(&mut self, comparison: Comparison, leaf: &Expr, other: &Expr) -> Option<TokenStream> {
        let ExprKind::Read(place) = &leaf.kind else { return None };
        if !self.is_sliced(place) {
            return None;
        }
        let tolerant = self.plan.tolerates_undefined(leaf.ty) || self.plan.tolerates_undefined(other.ty);
        let (low, high) = self.plan.bounds(leaf.ty);
        let bits = self.plan.layout[leaf.ty].bits;
        let code = if tolerant {
            let operand = self.operand(other);
            let other = self.unpack(operand);
            let (value, missing) = self.renumber(&other.value, other.ty, leaf.ty);
            let undefined = mask(bits) as i64;
            other.undefined.select(quote!(#undefined), missing.select(quote!(-1i64), value.at(Width::I64)))
        } else {
            let value = self.integer(other);
            if value.width == Width::I128 || Width::of(low, high) == Width::I128 {
                self.give_up();
                return Some(quote!(rt::Verdict::UNKNOWN));
            }
            value.minus(low).at(Width::I64)
        };
        let at = self.locate(place);
        let field = self.slice(&at, bits);
        let holding = match comparison {
            Comparison::Equal => quote!(#field.equal(#code)),
            Comparison::NotEqual => quote!(!#field.equal(#code)),
            Comparison::Less => quote!(#field.below(#code)),
            Comparison::LessOrEqual => quote!(#field.below(#code + 1i64)),
            Comparison::Greater => quote!(!#field.below(#code + 1i64)),
            Comparison::GreaterOrEqual => quote!(!#field.below(#code)),
        };
        let known = if tolerant { quote!(live) } else { quote!(live & !#field.undefined()) };
        Some(quote!(rt::Verdict::new(#known, #holding)))
    }

    fn slice(&mut self, at: &Location, bits: usize) -> Ident {
        let (word, shift) = (&at.word, &at.shift);
        self.bind(quote!(planes.field::<#bits>(#word, #shift)))
    }

    pub fn keep_occupied_lanes(&mut self, cell: &Location) {
        let empty = self.empty_lanes(cell);
        self.emit(quote!(let live = live & !#empty;));
    }

    fn empty_lanes(&mut self, cell: &Location) -> TokenStream {
        if !matches!(cell.memory.owner, Owner::State(_)) {
            self.give_up();
            return quote!(0u64);
        }
        let flag = self.slice(&self.empty_flag(cell), 1);
        quote!(#flag.0[0])
    }

    /// Reads bits of the state: the rest of the attempt runs once for each value that they have.
    pub fn split_lanes_by(&mut self, at: &Location, bits: usize) -> TokenStream {
        if bits > WIDEST_SPLIT {
            self.give_up();
            return quote!(0u64);
        }
        let field = self.slice(at, bits);
        let value = self.split(&field);
        quote!(#value)
    }

    fn split(&mut self, field: &Ident) -> Ident {
        if self.sifting().splits.len() >= DEEPEST_SPLIT {
            self.give_up();
            return self.bind(0u64);
        }
        let (rest, value, label) = (self.bind_mutable(quote!(live)), self.name(), self.label());
        let split = Split {
            before: self.replace_code(TokenStream::new()),
            header: quote!(while #rest != 0u64),
            take_group: quote!(let (live, #value) = #field.take_group(&mut #rest);),
            label: label.clone(),
        };
        self.sifting().splits.push(split);
        self.escape = Some(label);
        value
    }

    /// The value of an expression whose ordinary code would not do in a sieve, since it branches,
    /// calls or reads whole words; `None` for any other.
    pub fn sifted_operand(&mut self, expression: &Expr) -> Option<Operand> {
        let is_plain = |ty: TypeId| self.plan.model.types.is_simple(ty) && self.plan.layout[ty].is_narrow();
        let operand = match &expression.kind {
            ExprKind::Constant(_) | ExprKind::Arithmetic(..) => return None,
            ExprKind::Undefined | ExprKind::Read(_) if is_plain(expression.ty) => return None,
            ExprKind::MultisetCount(test) => self.sifted_count(test),
            ExprKind::Call(call) if is_plain(expression.ty) => self.expand(call).map(|result| {
                let value = self.returned(result, expression.ty);
                Operand::Packed(self.converted(value, expression.ty, result.span))
            }),
            _ => None,
        };
        Some(operand.unwrap_or_else(|| {
            self.give_up();
            Operand::Undefined(expression.ty)
        }))
    }

    /// If a function only returns an expression, binds its parameters and gives that expression.
    fn expand(&mut self, call: &Call) -> Option<&'a Expr> {
        let plan = self.plan;
        let routine = &plan.model.routines[call.routine];
        let [only] = &routine.body.statements[..] else { return None };
        let StatementKind::Return(Some(result)) = &only.kind else { return None };
        let needs_no_copy = |(parameter, argument): (&crate::ir::Parameter, &Expr)| {
            let ty = plan.model.locals[parameter.local].ty;
            plan.model.types.identical(ty, argument.ty)
                || plan.model.types.is_simple(ty) && plan.layout[argument.ty].is_narrow()
                || argument.ty == Types::INTEGER
        };
        if !routine.body.variables.is_empty()
            || plan.effects.of_routine(call.routine).recursive
            || self.sifting().calls >= MOST_CALLS
            || !routine.parameters.iter().zip(&call.arguments).all(needs_no_copy)
        {
            return None;
        }
        self.sifting().calls += 1;
        for (parameter, argument) in routine.parameters.iter().zip(self.arguments(call)) {
            self.bindings.insert(parameter.local, Operand::Packed(argument));
        }
        Some(result)
    }

    fn sifted_count(&mut self, test: &SlotTest) -> Option<Operand> {
        let multiset = self.locate(&test.multiset);
        let slots = self.plan.layout[multiset.ty].cells.count;
        let bits = slots.ilog2() as usize + 1;
        if bits > WIDEST_SPLIT {
            return None;
        }
        let (count, known) =
            (self.bind_mutable(quote!(rt::Sliced([0u64; #bits]))), self.bind_mutable(quote!(live)));
        let last = Int::constant(slots as i128 - 1);
        self.sifted_loop(&Int::constant(0), &last, &Int::constant(1), |this, slot| {
            this.bind_integer(test.slot, slot);
            let cell = this.cell(&multiset, slot);
            let empty = this.empty_lanes(&cell);
            let (code, verdict) = this.capture(|this| this.sift(&test.test));
            this.emit(quote! {
                let live = live & !#empty;
                if live != 0u64 {
                    #code
                    #count.increment(#verdict.yes);
                    #known &= !live | #verdict.yes | #verdict.no;
                }
            });
        });
        self.emit(quote!(let live = #known;));
        let count = self.split(&count);
        Some(Operand::Defined(
            Int::new(quote!((#count as i64)), Width::I64, 0, slots as i128),
            Types::INTEGER,
        ))
    }
}

fn opposite_if(opposite: bool, verdict: TokenStream) -> TokenStream {
    if opposite { quote!(#verdict.opposite()) } else { verdict }
}
