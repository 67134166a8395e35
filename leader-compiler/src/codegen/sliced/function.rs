//! Calls in a bit-sliced guard, of functions that only test and return.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{LARGEST, Slicer, unknown};
use crate::codegen::evaluate::Evaluate;
use crate::codegen::expression::Operand;
use crate::codegen::location::Location;
use crate::codegen::routine::Passing;
use crate::codegen::unit::SlicedFunction;
use crate::ir::{Call, Expr, ExprKind, Parameter, RoutineId, Statement, StatementKind, TypeId};

/// The longest chain of calls from a guard.
const DEEPEST_CALL: usize = 8;
/// The most ways in which one function's arguments may be passed.
const MOST_VARIANTS: usize = 4;

impl Slicer<'_> {
    /// The result of a function that begins with its `return`, which is evaluated in place.
    pub(super) fn expand(&mut self, call: &Call, ty: TypeId) -> Option<Operand> {
        let routine = &self.out.plan.model.routines[call.routine];
        let StatementKind::Return(Some(result)) = &routine.body.statements.first()?.kind else { return None };
        for (parameter, argument) in routine.parameters.iter().zip(self.arguments(call)?) {
            self.out.bindings.insert(parameter.local, Operand::Packed(argument));
        }
        self.depth += 1;
        let value = self.returned(result, ty);
        self.depth -= 1;
        Some(Operand::Packed(self.out.converted(value, ty, result.span)))
    }

    /// An expression for what a boolean function returns in the `live` lanes.
    pub(super) fn call(&mut self, call: &Call) -> Option<TokenStream> {
        let arguments = self.arguments(call)?;
        let passing = arguments.iter().map(|at| if at.in_state() { Passing::InState } else { Passing::Bits });
        let SlicedFunction { name, work, passing } = self.function(call.routine, passing.collect())?;
        let values = arguments.iter().zip(passing).map(|(at, passing)| self.out.argument(at, passing));
        let call = quote!(#name(planes, live, #(#values),*));
        self.admit(work).then_some(call)
    }

    /// Each argument as a place in the state or as a shared value, if the function is simple enough.
    pub(super) fn arguments(&mut self, call: &Call) -> Option<Vec<Location>> {
        let plan = self.out.plan;
        let routine = &plan.model.routines[call.routine];
        let is_simple = routine.body.variables.is_empty() && !plan.effects.of_routine(call.routine).recursive;
        if !is_simple || self.depth >= DEEPEST_CALL {
            return None;
        }
        let evaluate = |(parameter, argument): (&Parameter, &Expr)| {
            let ty = plan.model.locals[parameter.local].ty;
            let operand = match &argument.kind {
                ExprKind::Read(place)
                    if self.in_state(place) && plan.model.types.identical(ty, argument.ty) =>
                {
                    self.resolve(place)
                }
                _ if self.is_plain(ty) => self.operand(argument),
                _ => return None,
            };
            Some(self.out.converted(operand, ty, argument.span))
        };
        routine.parameters.iter().zip(&call.arguments).map(evaluate).collect()
    }

    /// A function's bit-sliced form, which is written when it is first called in this way.
    pub(super) fn function(&mut self, id: RoutineId, passing: Vec<Passing>) -> Option<SlicedFunction> {
        let written = self.out.unit.sliced_functions.entry(id).or_default();
        let found = written.iter().find(|function| function.passing == passing);
        if found.is_some() || written.len() == MOST_VARIANTS {
            return found.cloned();
        }
        let routine = &self.out.plan.model.routines[id];
        let mut slicer = Slicer::new(self.out.plan, self.out.unit, self.depth + 1);
        let parameters = slicer.out.bind_parameters(routine, &passing, &[]);
        let result = slicer.out.bind_mutable(unknown());
        slicer.follow(&routine.body.statements, &result);
        let (name, work) = (format_ident!("function_{}", slicer.out.unit.sliced.len()), slicer.work);
        slicer.finish(&name, quote!(#(#parameters),*), quote!(#result));
        let function = SlicedFunction { name, passing, work };
        self.out.unit.sliced_functions.entry(id).or_default().push(function.clone());
        Some(function)
    }

    /// Follows statements for as long as they do nothing but decide what to return.
    fn follow(&mut self, mut statements: &[Statement], result: &Ident) {
        while let [first, rest @ ..] = statements
            && self.size < LARGEST
        {
            statements = rest;
            match &first.kind {
                StatementKind::Return(Some(value)) => {
                    let value = self.test(value);
                    return self.out.emit(quote!(#result.extend(#value);));
                }
                StatementKind::If(arms, otherwise) if arms.len() <= LARGEST => {
                    for (condition, body) in arms {
                        let test = self.test(condition);
                        self.branch(test, body, result);
                    }
                    if !otherwise.is_empty() {
                        statements = otherwise;
                    }
                }
                StatementKind::For(quantifier, body) => {
                    let Some((condition, found)) = search(body) else { return };
                    let test = self.quantified(true, quantifier, condition);
                    self.branch(test, found, result);
                }
                _ => return,
            }
        }
    }

    /// Follows `body` where a test holds, and leaves live the lanes where it does not.
    fn branch(&mut self, test: TokenStream, body: &[Statement], result: &Ident) {
        let test = self.out.bind(test);
        let outer = self.out.replace_code(quote!());
        self.follow(body, result);
        let code = self.out.replace_code(outer);
        self.out.emit(quote!(if let live @ 1u64.. = #test.yes { #code } let live = #test.no;));
    }
}

/// The condition and the arm of a loop's body that is `if condition then return constant; end`.
fn search(body: &[Statement]) -> Option<(&Expr, &[Statement])> {
    let [Statement { kind: StatementKind::If(arms, otherwise), .. }] = body else { return None };
    let ([(condition, found)], []) = (&arms[..], &otherwise[..]) else { return None };
    let StatementKind::Return(Some(result)) = &found.first()?.kind else { return None };
    matches!(result.kind, ExprKind::Constant(_)).then_some((condition, found))
}
